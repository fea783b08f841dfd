//! What can be wrong with a board, a graph or a picture.

use super::Board;
use crate::limits;

/// A board, graph, square or picture that cannot be made.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum GraphError {
    /// A board has no rows or no columns.
    #[error("a board needs at least one row and one column")]
    EmptyBoard,
    /// A board has more rows or columns than [`limits::BOARD_SIDE`].
    #[error("the board is too large: the limit is {0} rows and {0} columns", limits::BOARD_SIDE)]
    BoardTooLarge,
    /// A text is not the size of a board.
    #[error("{text:?} is not a board size: write 8, or 8x12 for 8 rows and 12 columns")]
    #[non_exhaustive]
    BadSize {
        /// The text.
        text: String,
    },
    /// A text is not the name of a square.
    #[error("{text:?} is not a square: write the column's letter and the row's number, as in d4")]
    #[non_exhaustive]
    BadSquare {
        /// The text.
        text: String,
    },
    /// A named square lies outside the board.
    #[error("square {text} is off the {board} board, which runs from a1 to {}", .board.last_name())]
    #[non_exhaustive]
    OffBoard {
        /// The square's name.
        text: String,
        /// The board.
        board: Board,
    },
    /// A graph has no vertices.
    #[error("a graph needs at least one vertex")]
    EmptyGraph,
    /// A graph has more vertices than [`limits::VERTICES`].
    #[error("the graph has too many vertices: the limit is {}", limits::VERTICES)]
    TooManyVertices,
    /// A graph was given more edges than [`limits::EDGES`].
    #[error("the graph has too many edges: the limit is {}", limits::EDGES)]
    TooManyEdges,
    /// The weights are too few, too many or too large.
    #[error("a graph needs one weight for each vertex, and their total must fit in 64 bits")]
    BadWeights,
    /// A number is not a vertex of the graph.
    #[error("there is no vertex {vertex}: the graph has {vertices}, numbered from 0")]
    #[non_exhaustive]
    UnknownVertex {
        /// The number.
        vertex: usize,
        /// How many vertices the graph has.
        vertices: usize,
    },
    /// A picture was given the same vertex twice.
    #[error("vertex {vertex} is listed twice")]
    #[non_exhaustive]
    RepeatedVertex {
        /// The vertex.
        vertex: usize,
    },
    /// A leaper's legs are both 0, or too long.
    #[error("a leaper's longer leg must be from 1 to {}", limits::BOARD_SIDE)]
    BadLeap,
}
