//! Boards: their size, piece and topology, and the names of their squares.

use std::fmt;
use std::str::FromStr;

use super::GraphError;
use crate::limits;

/// The chess piece whose attacks are the edges of a board's graph.
///
/// Pieces do not block each other, and none attacks its own square.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Piece {
    /// Any distance along a row, a column or a diagonal.
    #[default]
    Queen,
    /// One step along a row, a column or a diagonal.
    King,
    /// Any distance along a row or a column.
    Rook,
    /// Any distance along a diagonal.
    Bishop,
    /// Two steps along a row or a column, and one step across.
    Knight,
    /// Any other jump: see [`Board::with_leaper`]. Unless that says otherwise it is the camel, 1 by 3.
    Leaper,
}

/// The name in lower case, such as `queen`.
impl fmt::Display for Piece {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Piece::Queen => "queen",
            Piece::King => "king",
            Piece::Rook => "rook",
            Piece::Bishop => "bishop",
            Piece::Knight => "knight",
            Piece::Leaper => "leaper",
        })
    }
}

/// Which edges of a board are joined. A line runs on until it leaves the board or closes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Topology {
    /// No edges are joined.
    #[default]
    Flat,
    /// The left edge is joined to the right.
    Cylinder,
    /// The left edge is joined to the right, and the top to the bottom.
    Torus,
}

/// The name in lower case, such as `torus`.
impl fmt::Display for Topology {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Topology::Flat => "flat",
            Topology::Cylinder => "cylinder",
            Topology::Torus => "torus",
        })
    }
}

/// A rectangle of squares, with a [`Piece`] and a [`Topology`].
///
/// A square is a vertex of the board's [`Graph`](super::Graph), numbered
/// `row * columns + column`. Its name is the column's letter (`a` to `z`, then `aa`, `ab` and so
/// on) and the row's number from 1. So `a1` is row 0, column 0, which diagrams draw bottom left.
///
/// ```
/// use quadrille::graph::{Board, Piece, Topology};
///
/// let board = Board::new(8, 12)?.with_piece(Piece::Knight).with_topology(Topology::Torus);
/// let square = board.parse_square("c2")?;
/// assert_eq!(square, 14);
/// assert_eq!(board.position(square), Some((1, 2)));
/// assert_eq!("8".parse::<Board>()?, Board::square(8)?);
/// # Ok::<(), quadrille::graph::GraphError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    /// From 1 to `limits::BOARD_SIDE`, as is `columns`.
    rows: usize,
    columns: usize,
    piece: Piece,
    /// The shorter and the longer leg of the jump of a knight or a leaper.
    legs: (u16, u16),
    topology: Topology,
}

impl Board {
    /// A flat board for queens. Each side must be from 1 to [`limits::BOARD_SIDE`].
    pub fn new(rows: usize, columns: usize) -> Result<Board, GraphError> {
        if rows == 0 || columns == 0 {
            Err(GraphError::EmptyBoard)
        } else if rows.max(columns) > limits::BOARD_SIDE {
            Err(GraphError::BoardTooLarge)
        } else {
            Ok(Board { rows, columns, piece: Piece::Queen, legs: (1, 2), topology: Topology::Flat })
        }
    }

    /// A flat `n` by `n` board for queens.
    pub fn square(n: usize) -> Result<Board, GraphError> {
        Board::new(n, n)
    }

    /// The same board for another piece.
    #[must_use]
    pub fn with_piece(self, piece: Piece) -> Board {
        Board { piece, legs: (1, if piece == Piece::Leaper { 3 } else { 2 }), ..self }
    }

    /// The same board for a piece that jumps this many squares one way, and this many across. 1 by 2 is the
    /// [`Knight`](Piece::Knight).
    ///
    /// # Errors
    /// If both legs are 0, or one is longer than [`limits::BOARD_SIDE`].
    pub fn with_leaper(self, one: usize, other: usize) -> Result<Board, GraphError> {
        if !(1..=limits::BOARD_SIDE).contains(&one.max(other)) {
            return Err(GraphError::BadLeap);
        }
        let legs = (one.min(other) as u16, one.max(other) as u16);
        Ok(Board {
            piece: if legs == (1, 2) { Piece::Knight } else { Piece::Leaper },
            legs,
            ..self
        })
    }

    /// The shorter and the longer leg of the piece's jump, if it is a knight or another leaper.
    pub fn leap(self) -> Option<(usize, usize)> {
        matches!(self.piece, Piece::Knight | Piece::Leaper)
            .then_some((self.legs.0.into(), self.legs.1.into()))
    }

    /// The size, the piece and the topology as checkpoints name them, such as `8x8 queen flat` or
    /// `8x8 1,3 torus`.
    pub fn description(self) -> String {
        match self.legs {
            (short, long) if self.piece == Piece::Leaper => {
                format!("{self} {short},{long} {}", self.topology)
            }
            _ => format!("{self} {} {}", self.piece, self.topology),
        }
    }

    /// The same board with another topology.
    #[must_use]
    pub fn with_topology(self, topology: Topology) -> Board {
        Board { topology, ..self }
    }

    /// The number of rows.
    pub fn rows(self) -> usize {
        self.rows
    }

    /// The number of columns.
    pub fn columns(self) -> usize {
        self.columns
    }

    /// The piece.
    pub fn piece(self) -> Piece {
        self.piece
    }

    /// Which edges are joined.
    pub fn topology(self) -> Topology {
        self.topology
    }

    /// The vertex at a row and a column, both from 0, or `None` if that is off the board.
    pub fn vertex(self, row: usize, column: usize) -> Option<usize> {
        (row < self.rows && column < self.columns).then(|| row * self.columns + column)
    }

    /// The row and the column of a vertex, or `None` if there is no such vertex.
    pub fn position(self, vertex: usize) -> Option<(usize, usize)> {
        (vertex < self.squares()).then(|| self.split(vertex))
    }

    /// The name of a vertex, such as `d4`, or `None` if there is no such vertex.
    pub fn name(self, vertex: usize) -> Option<String> {
        self.position(vertex).map(|(row, column)| square_name(row, column))
    }

    /// The vertex with a name such as `d4`. Case and surrounding white space do not matter.
    pub fn parse_square(self, name: &str) -> Result<usize, GraphError> {
        let text = name.trim();
        let (letters, digits) =
            text.split_at(text.bytes().take_while(u8::is_ascii_alphabetic).count());
        let Some(rank) = number(digits).filter(|_| !letters.is_empty()) else {
            return Err(GraphError::BadSquare { text: text.to_owned() });
        };
        let file = letters.bytes().fold(0, |file: usize, letter| {
            let digit = letter.to_ascii_lowercase() - b'a' + 1;
            file.saturating_mul(26).saturating_add(digit.into())
        });
        rank.checked_sub(1)
            .and_then(|row| self.vertex(row, file - 1))
            .ok_or_else(|| GraphError::OffBoard { text: text.to_owned(), board: self })
    }

    /// The number of squares.
    pub(crate) fn squares(self) -> usize {
        self.rows * self.columns
    }

    /// The row and the column of a vertex that is known to be on the board.
    pub(super) fn split(self, vertex: usize) -> (usize, usize) {
        (vertex / self.columns, vertex % self.columns)
    }

    /// The name of the corner opposite `a1`.
    pub(super) fn last_name(self) -> String {
        square_name(self.rows - 1, self.columns - 1)
    }
}

/// Reads `8`, or `8x12` for 8 rows and 12 columns, as a flat board for queens.
impl FromStr for Board {
    type Err = GraphError;

    fn from_str(text: &str) -> Result<Board, GraphError> {
        let (rows, columns) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
        match (number(rows.trim()), number(columns.trim())) {
            (Some(rows), Some(columns)) => Board::new(rows, columns),
            _ => Err(GraphError::BadSize { text: text.to_owned() }),
        }
    }
}

/// The size alone, rows first, such as `8x12`.
impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{}x{}", self.rows, self.columns))
    }
}

/// The letters of a column: `a` to `z`, then `aa`, `ab` and so on.
pub(super) fn column_name(column: usize) -> String {
    let mut name = if column < 26 { String::new() } else { column_name(column / 26 - 1) };
    name.push(char::from(b'a' + (column % 26) as u8));
    name
}

fn square_name(row: usize, column: usize) -> String {
    format!("{}{}", column_name(column), row + 1)
}

/// Reads digits alone. A number that overflows saturates, so that it is refused as too large.
fn number(digits: &str) -> Option<usize> {
    let valid = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
    valid.then(|| digits.parse().unwrap_or(usize::MAX))
}
