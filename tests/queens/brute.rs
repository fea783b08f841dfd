//! The definitions, tried on every set and every partition, and seeded graphs to try them on.

use std::collections::BTreeSet;

use quadrille::graph::{Board, Graph, Piece, Topology};

pub type Groups = Vec<Vec<usize>>;

/// SplitMix64.
pub struct Random(pub u64);

impl Random {
    pub fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
        ((mixed ^ mixed >> 31) % bound as u64) as usize
    }

    pub fn vertices(&mut self, graph: &Graph, most: usize) -> Vec<usize> {
        (0..self.below(most + 1)).map(|_| self.below(graph.vertex_count())).collect()
    }
}

/// Boards of every piece and topology, and random graphs, of at most so many vertices.
pub fn graphs(most: usize) -> Vec<Graph> {
    let mut graphs = Vec::new();
    for size in ["1", "1x2", "4x1", "2", "2x3", "4x2", "3", "2x5", "3x4", "5x3", "4"] {
        let board: Board = size.parse().unwrap();
        for piece in [Piece::Queen, Piece::King, Piece::Rook, Piece::Bishop, Piece::Knight] {
            for topology in [Topology::Flat, Topology::Cylinder, Topology::Torus] {
                graphs.push(Graph::from(board.with_piece(piece).with_topology(topology)));
            }
        }
    }
    graphs.retain(|graph| graph.vertex_count() <= most);
    let mut random = Random(1);
    for _ in 0..60 {
        let (vertices, density) = (1 + random.below(most.min(11)), random.below(10));
        let pairs = (0..vertices).flat_map(|u| (0..u).map(move |v| (u, v)));
        let edges = pairs.filter(|_| random.below(10) <= density);
        graphs.push(Graph::from_edges(vertices, edges).unwrap());
    }
    graphs
}

pub fn mask(vertices: impl IntoIterator<Item = usize>) -> u32 {
    vertices.into_iter().fold(0, |mask, vertex| mask | 1 << vertex)
}

pub fn members(mask: u32) -> impl Iterator<Item = usize> {
    (0..32 - mask.leading_zeros() as usize).filter(move |vertex| mask >> vertex & 1 == 1)
}

/// The neighbours of each vertex, as masks.
pub struct Attacks(Vec<u32>);

impl Attacks {
    pub fn new(graph: &Graph) -> Attacks {
        Attacks((0..graph.vertex_count()).map(|vertex| mask(graph.neighbours(vertex))).collect())
    }

    pub fn all(&self) -> u32 {
        (1 << self.0.len()) - 1
    }

    pub fn by(&self, set: u32) -> u32 {
        members(set).fold(0, |attacked, vertex| attacked | self.0[vertex])
    }

    pub fn is_independent(&self, set: u32) -> bool {
        self.by(set) & set == 0
    }

    pub fn is_irredundant(&self, set: u32) -> bool {
        let dominated = |set: u32| self.by(set) | set;
        members(set).all(|vertex| dominated(1 << vertex) & !dominated(set ^ 1 << vertex) != 0)
    }

    /// Every partition into independent sets.
    pub fn colourings(&self) -> Vec<Groups> {
        let mut partitions = vec![Groups::new()];
        for vertex in 0..self.0.len() {
            for groups in std::mem::take(&mut partitions) {
                for colour in 0..=groups.len() {
                    let mut groups = groups.clone();
                    groups.resize(groups.len().max(colour + 1), Vec::new());
                    groups[colour].push(vertex);
                    if self.is_independent(mask(groups[colour].iter().copied())) {
                        partitions.push(groups);
                    }
                }
            }
        }
        partitions
    }

    /// Whether a path from vertex 0 that ends at `end` and has visited `seen` closes to a cycle.
    pub fn closes(&self, end: usize, seen: u32) -> bool {
        (seen == self.all() && self.0.len() > 2 && self.0[end] & 1 == 1)
            || members(self.0[end] & !seen).any(|next| self.closes(next, seen | 1 << next))
    }
}

/// The rotations, reflections and shifts of a board that keep each of some sets.
pub fn symmetries(graph: &Graph, kept: &[u32]) -> Vec<Vec<usize>> {
    let Some(board) = graph.board() else { return vec![(0..graph.vertex_count()).collect()] };
    let (rows, columns, topology) = (board.rows(), board.columns(), board.topology());
    let mut group = Vec::new();
    for turn in 0..if rows == columns && topology != Topology::Cylinder { 8 } else { 4 } {
        for up in 0..if topology == Topology::Torus { rows } else { 1 } {
            for right in 0..if topology == Topology::Flat { 1 } else { columns } {
                let image = |square: usize| {
                    let (r, c) = ((square / columns + up) % rows, (square + right) % columns);
                    let r = if turn & 1 == 0 { r } else { rows - 1 - r };
                    let c = if turn & 2 == 0 { c } else { columns - 1 - c };
                    if turn < 4 { r * columns + c } else { c * columns + r }
                };
                if kept.iter().all(|&set| mask(members(set).map(image)) == set) {
                    group.push((0..rows * columns).map(image).collect());
                }
            }
        }
    }
    group
}

/// Of each placement, its least image.
pub fn classes(placements: &[Groups], group: &[Vec<usize>]) -> BTreeSet<Vec<u32>> {
    let image = |groups: &Groups, map: &Vec<usize>| {
        let mut masks: Vec<_> = groups.iter().map(|g| mask(g.iter().map(|&v| map[v]))).collect();
        masks.sort_unstable();
        masks
    };
    placements
        .iter()
        .filter_map(|groups| group.iter().map(|map| image(groups, map)).min())
        .collect()
}
