//! Pictures of pieces, armies, colourings and tours.

mod shapes;
mod svg;
mod text;

use bitvec::vec::BitVec;

use super::{Graph, GraphError};

/// Something drawn on a board or a graph: as text by `Display`, or as an image by
/// [`svg`](Picture::svg).
///
/// A board is drawn with `a1` at the bottom left, and in SVG its joined edges are dashed. Any other
/// graph is drawn as a list, or with its vertices on a circle; both number the vertices from 1, as
/// DIMACS files do.
///
/// A picture shows what it is given, whether or not that solves anything. Every constructor fails
/// if a vertex is not in the graph, or is listed twice.
///
/// ```
/// use quadrille::graph::{Board, Picture};
///
/// let board = Board::new(3, 4)?;
/// let picture = Picture::pieces(board, &[board.parse_square("b2")?])?;
/// assert_eq!(
///     picture.to_string(),
///     "3 . . . o\n\
///      2 . Q . .\n\
///      1 . . . o\n  a b c d"
/// );
/// assert!(picture.with_title("One queen").svg().starts_with("<svg"));
/// # Ok::<(), quadrille::graph::GraphError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Picture {
    graph: Graph,
    style: Style,
    /// What each vertex shows.
    marks: Vec<Mark>,
    title: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Style {
    Pieces,
    Armies,
    Colouring,
    Route { closed: bool },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Mark {
    Empty,
    /// A member of a set of pieces.
    Piece,
    Attacked,
    Unattacked,
    White,
    Black,
    /// A colour, from 0.
    Colour(usize),
    /// A place in a route, from 0.
    Stop(usize),
}

impl Picture {
    /// A set of pieces. In text a piece is its letter (`N` for a knight), an attacked square is
    /// `.`, and an unattacked one is `o`. In SVG they are a dot, and a ring on orange.
    pub fn pieces(graph: impl Into<Graph>, pieces: &[usize]) -> Result<Picture, GraphError> {
        let marks = pieces.iter().map(|&vertex| (vertex, Mark::Piece));
        let mut picture = Picture::new(graph.into(), Style::Pieces, marks)?;
        let attacked = picture.attacked(pieces);
        for (vertex, mark) in picture.marks.iter_mut().enumerate() {
            let attacked = attacked[vertex];
            if *mark == Mark::Empty {
                *mark = if attacked { Mark::Attacked } else { Mark::Unattacked };
            }
        }
        Ok(picture)
    }

    /// Two armies. In text White's pieces are capitals and Black's are in lower case.
    pub fn armies(
        graph: impl Into<Graph>,
        white: &[usize],
        black: &[usize],
    ) -> Result<Picture, GraphError> {
        let white = white.iter().map(|&vertex| (vertex, Mark::White));
        let black = black.iter().map(|&vertex| (vertex, Mark::Black));
        Picture::new(graph.into(), Style::Armies, white.chain(black))
    }

    /// A colouring, given as the vertices of each colour. Vertices may be left without one.
    ///
    /// Each vertex shows its colour's number, from 1, so nothing depends on telling hues apart.
    /// The hues are chosen for colour-blind readers, and repeat after sixteen.
    #[doc(alias = "coloring", alias = "color")]
    pub fn colouring(
        graph: impl Into<Graph>,
        colours: &[impl AsRef<[usize]>],
    ) -> Result<Picture, GraphError> {
        let marks = colours.iter().enumerate().flat_map(|(colour, vertices)| {
            vertices.as_ref().iter().map(move |&vertex| (vertex, Mark::Colour(colour)))
        });
        Picture::new(graph.into(), Style::Colouring, marks)
    }

    /// A path through some vertices in order. A board numbers its stops from 1.
    pub fn path(graph: impl Into<Graph>, stops: &[usize]) -> Result<Picture, GraphError> {
        Picture::route(graph.into(), stops, false)
    }

    /// A [`path`](Picture::path) that returns from its last stop to its first.
    pub fn cycle(graph: impl Into<Graph>, stops: &[usize]) -> Result<Picture, GraphError> {
        Picture::route(graph.into(), stops, true)
    }

    /// Sets a heading for the SVG image. It may be any text.
    #[must_use]
    pub fn with_title(self, title: impl Into<String>) -> Picture {
        Picture { title: Some(title.into()), ..self }
    }

    /// The picture as an SVG document that needs no other file and no chess font.
    pub fn svg(&self) -> String {
        svg::document(self).text
    }

    /// One SVG document with several pictures, in rows.
    pub fn sheet<'p>(pictures: impl IntoIterator<Item = &'p Picture>) -> String {
        crate::svg::sheet(&Vec::from_iter(pictures.into_iter().map(svg::document)))
    }

    fn new(
        graph: Graph,
        style: Style,
        marked: impl Iterator<Item = (usize, Mark)>,
    ) -> Result<Picture, GraphError> {
        let vertices = graph.vertex_count();
        let mut marks = vec![Mark::Empty; vertices];
        for (vertex, mark) in marked {
            match marks.get_mut(vertex) {
                None => return Err(GraphError::UnknownVertex { vertex, vertices }),
                Some(slot @ Mark::Empty) => *slot = mark,
                Some(_) => return Err(GraphError::RepeatedVertex { vertex }),
            }
        }
        Ok(Picture { graph, style, marks, title: None })
    }

    fn route(graph: Graph, stops: &[usize], closed: bool) -> Result<Picture, GraphError> {
        let marks = stops.iter().enumerate().map(|(place, &vertex)| (vertex, Mark::Stop(place)));
        Picture::new(graph, Style::Route { closed }, marks)
    }

    /// Which of the empty vertices the pieces attack.
    fn attacked(&self, pieces: &[usize]) -> BitVec {
        let mut attacked: BitVec = BitVec::repeat(false, self.marks.len());
        if let Some(board) = self.graph.board().filter(|board| board.piece().slides()) {
            // Going by lines takes linear time, however many pieces share them.
            for line in board.line_families().flatten() {
                if line.iter().any(|&vertex| self.marks[vertex as usize] == Mark::Piece) {
                    for vertex in line {
                        attacked.set(vertex as usize, true);
                    }
                }
            }
        } else {
            for &piece in pieces {
                for vertex in self.graph.neighbours(piece) {
                    attacked.set(vertex, true);
                }
            }
        }
        attacked
    }

    /// The vertices of the route in order, with the first one again if it is closed.
    fn stops(&self) -> Vec<usize> {
        let mut stops = self.sorted_by(|mark| match mark {
            Mark::Stop(place) => Some(place),
            _ => None,
        });
        if self.style == (Style::Route { closed: true }) && stops.len() > 1 {
            stops.push(stops[0]);
        }
        stops.into_iter().map(|(_, vertex)| vertex).collect()
    }

    /// The vertices whose marks have a key, each after its key, ascending.
    fn sorted_by(&self, key: impl Fn(Mark) -> Option<usize>) -> Vec<(usize, usize)> {
        let marks = self.marks.iter().enumerate();
        let mut keyed: Vec<_> = marks.filter_map(|(v, &mark)| Some((key(mark)?, v))).collect();
        keyed.sort_unstable();
        keyed
    }
}
