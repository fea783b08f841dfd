//! Boards, graphs, and pictures of them.
//!
//! A [`Board`] is a rectangle of squares with a [`Piece`] and a [`Topology`]. Its [`Graph`] joins
//! the squares that attack each other; a graph can also be given by its edges. A [`Picture`] draws
//! pieces, armies, a colouring or a tour on either, as text or as SVG.

mod adjacency;
mod attacks;
mod biconnected;
mod board;
mod cliques;
mod cycle;
mod error;
mod greedy;
mod lines;
mod matching;
mod picture;
mod sets;
mod symmetry;
#[cfg(test)]
mod tests;

use std::fmt;
use std::sync::Arc;

use adjacency::Adjacency;
pub use board::{Board, Piece, Topology};
pub use error::GraphError;
pub use picture::Picture;
pub(crate) use symmetry::Motion;

/// Some vertices, in turn.
pub(crate) type Vertices = std::vec::IntoIter<usize>;

/// An undirected graph without loops, on vertices numbered from 0. It has at least one vertex.
///
/// The graph of a [`Board`] stores no edges, so it is made at once at any size. Any graph is cheap
/// to clone and can be shared between threads.
///
/// ```
/// use quadrille::graph::{Board, Graph};
///
/// let queens = Graph::from(Board::square(8)?);
/// assert_eq!(queens.edge_count(), 728);
/// assert!(queens.is_biconnected());
///
/// let path = Graph::from_edges(3, [(0, 1), (1, 2)])?;
/// assert_eq!(path.neighbours(1).collect::<Vec<_>>(), [0, 2]);
/// assert!(!path.is_biconnected());
/// # Ok::<(), quadrille::graph::GraphError>(())
/// ```
#[derive(Clone)]
pub struct Graph {
    shape: Shape,
    /// By vertex, unless each weighs 1.
    weights: Option<Arc<[i64]>>,
}

#[derive(Clone)]
enum Shape {
    Board(Board),
    Listed(Arc<Adjacency>),
}

impl Graph {
    /// The graph on `0..vertices` with these edges. An edge may be given more than once, and
    /// either way round. A loop is dropped, since no vertex is its own neighbour.
    ///
    /// # Errors
    ///
    /// If there are no vertices, if an edge ends outside the graph, or if more vertices or edges
    /// are given than the [`limits`](crate::limits) allow.
    pub fn from_edges(
        vertices: usize,
        edges: impl IntoIterator<Item = (usize, usize)>,
    ) -> Result<Graph, GraphError> {
        let lists = Adjacency::new(vertices, edges.into_iter())?;
        Ok(Graph { shape: Shape::Listed(Arc::new(lists)), weights: None })
    }

    /// The same graph with a weight for each vertex. [`Independence`](crate::queens::Independence) and
    /// [`Domination`](crate::queens::Domination) then optimise the total weight, and other questions
    /// refuse the graph. A board with weights is only the graph of its edges.
    ///
    /// # Errors
    ///
    /// If there is not one weight for each vertex, or a total could overflow.
    pub fn with_weights(self, weights: impl IntoIterator<Item = i64>) -> Result<Graph, GraphError> {
        let vertices = self.vertex_count();
        let weights: Arc<[i64]> = weights.into_iter().take(vertices + 1).collect();
        let total: u128 = weights.iter().map(|weight| u128::from(weight.unsigned_abs())).sum();
        if weights.len() != vertices || i64::try_from(total).is_err() {
            return Err(GraphError::BadWeights);
        }
        if weights.iter().all(|&weight| weight == 1) {
            return Ok(Graph { weights: None, ..self });
        }
        let graph = match self.shape {
            Shape::Board(_) => Graph::from_edges(vertices, self.edges())?,
            Shape::Listed(_) => self,
        };
        Ok(Graph { weights: Some(weights), ..graph })
    }

    /// The weight of each vertex, or `None` if each weighs 1.
    pub fn weights(&self) -> Option<&[i64]> {
        self.weights.as_deref()
    }

    /// The board that the graph was made from, if any.
    pub fn board(&self) -> Option<Board> {
        match self.shape {
            Shape::Board(board) => Some(board),
            Shape::Listed(_) => None,
        }
    }

    /// The number of vertices.
    pub fn vertex_count(&self) -> usize {
        match &self.shape {
            Shape::Board(board) => board.squares(),
            Shape::Listed(lists) => lists.vertex_count(),
        }
    }

    /// The number of edges. On a large board it passes 2<sup>32</sup>.
    pub fn edge_count(&self) -> u64 {
        match &self.shape {
            Shape::Board(board) => board.edge_count(),
            Shape::Listed(lists) => lists.slot_count() as u64 / 2,
        }
    }

    /// The vertices adjacent to a vertex, ascending. There are none if there is no such vertex.
    #[doc(alias = "neighbors")]
    pub fn neighbours(&self, vertex: usize) -> impl ExactSizeIterator<Item = usize> + use<> {
        self.neighbour_list(vertex)
    }

    /// The number of neighbours of a vertex, or 0 if there is no such vertex.
    pub fn degree(&self, vertex: usize) -> usize {
        match &self.shape {
            _ if vertex >= self.vertex_count() => 0,
            Shape::Board(board) => board.attacked_from(vertex).len(),
            Shape::Listed(lists) => lists.slots(vertex).len(),
        }
    }

    /// Whether an edge joins two vertices. It is false if either is not a vertex.
    pub fn is_adjacent(&self, u: usize, v: usize) -> bool {
        match &self.shape {
            _ if u.max(v) >= self.vertex_count() => false,
            Shape::Board(board) => board.attacks(u, v),
            Shape::Listed(lists) => lists.is_adjacent(u, v),
        }
    }

    /// Every edge once, as `(u, v)` with `u < v`, ascending.
    pub fn edges(&self) -> impl Iterator<Item = (usize, usize)> + use<> {
        let graph = self.clone();
        (0..self.vertex_count())
            .flat_map(move |u| graph.neighbours(u).filter(move |&v| u < v).map(move |v| (u, v)))
    }

    /// Whether every two vertices are adjacent. A single vertex is complete.
    pub fn is_complete(&self) -> bool {
        let vertices = self.vertex_count() as u64;
        self.edge_count() == vertices * (vertices - 1) / 2
    }

    /// Numbers that identify the graph, the same on every machine and in every release. A board
    /// differs from the graph given by the same edges, because it is encoded differently.
    pub(crate) fn fingerprint_words(&self) -> impl Iterator<Item = u64> + use<> {
        let head = match self.board() {
            None => [0, 0, self.vertex_count() as u64, self.edge_count()],
            Some(board) => {
                let piece = match board.piece() {
                    Piece::Queen => 1,
                    Piece::King => 2,
                    Piece::Rook => 3,
                    Piece::Bishop => 4,
                    Piece::Knight => 5,
                    Piece::Leaper => board.leap().map_or(0, |(a, b)| (b << 16 | a) as u64),
                };
                let topology = match board.topology() {
                    Topology::Flat => 1,
                    Topology::Cylinder => 2,
                    Topology::Torus => 3,
                };
                [piece, topology, board.rows() as u64, board.columns() as u64]
            }
        };
        let edges = self.board().is_none().then(|| self.edges()).into_iter().flatten();
        let weights = Vec::from(self.weights().unwrap_or_default());
        let edges = edges.map(|(u, v)| (u as u64) << 32 | v as u64);
        head.into_iter().chain(edges).chain(weights.into_iter().map(|weight| weight as u64))
    }

    fn neighbour_list(&self, vertex: usize) -> Vertices {
        let widened =
            |vertices: &[u32]| -> Vec<_> { vertices.iter().map(|&v| v as usize).collect() };
        let vertices = match &self.shape {
            _ if vertex >= self.vertex_count() => Vec::new(),
            Shape::Board(board) => widened(&board.attacked_from(vertex)),
            Shape::Listed(lists) => widened(lists.neighbours(vertex)),
        };
        vertices.into_iter()
    }
}

impl From<Board> for Graph {
    fn from(board: Board) -> Graph {
        Graph { shape: Shape::Board(board), weights: None }
    }
}

impl From<&Graph> for Graph {
    fn from(graph: &Graph) -> Graph {
        graph.clone()
    }
}

impl fmt::Debug for Graph {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.board() {
            Some(board) => f.debug_tuple("Graph").field(&board).finish(),
            None => f
                .debug_struct("Graph")
                .field("vertices", &self.vertex_count())
                .field("edges", &self.edge_count())
                .finish_non_exhaustive(),
        }
    }
}
