//! The pursuit game.

mod analysis;
mod pairing;
mod rules;

use std::fmt;

use analysis::Table;
pub use rules::{Position, Side};

use crate::graph::Board;
use crate::limits::PURSUIT_SQUARES;

/// A board or a position on which the [`Pursuit`] game cannot be played or solved.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PursuitError {
    /// The board has a single square.
    #[error("the pursuit game needs a board of at least two squares")]
    BoardTooSmall,
    /// The board has too many squares to analyse.
    #[error(
        "the {board} board is too large for the pursuit game: the limit is {PURSUIT_SQUARES} squares"
    )]
    #[non_exhaustive]
    BoardTooLarge {
        /// The board.
        board: Board,
    },
    /// A position puts a piece outside the board.
    #[error("the {board} board has no square {square}")]
    #[non_exhaustive]
    OffBoard {
        /// The piece's vertex.
        square: usize,
        /// The board.
        board: Board,
    },
    /// A position puts both pieces on one square.
    #[error("both pieces are on the same square")]
    SameSquare,
}

/// The pursuit game on a board, solved for every position.
///
/// White's piece starts on `a1` and Black's in the opposite corner. They move in turn, White
/// first. A piece may not land on or pass over a square that the other attacks or occupies, and
/// the side that cannot move loses. As in chess, a piece cannot retreat along the line on which it
/// is attacked, and a knight passes over nothing. Play that never ends is a draw.
///
/// Under *best play* the winner ends the game as soon as it can, and the loser as late. A *ply* is
/// one move by one side.
///
/// ```
/// use quadrille::graph::Board;
/// use quadrille::queens::{Position, Pursuit, Side};
///
/// let board = Board::square(8)?;
/// let game = Pursuit::new(board)?;
/// assert_eq!((game.winner(), game.plies()), (Some(Side::White), Some(17)));
///
/// let start = Position::start(board);
/// let end = game.line(start)?.into_iter().fold(start, Position::after);
/// assert_eq!(end.turn(), Side::Black);
/// assert!(end.moves(board)?.is_empty());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Pursuit {
    board: Board,
    table: Table,
}

impl Pursuit {
    /// Solves the game by retrograde analysis, for any piece and topology.
    ///
    /// # Errors
    ///
    /// If the board has one square, or more than [`PURSUIT_SQUARES`].
    pub fn new(board: Board) -> Result<Pursuit, PursuitError> {
        match board.squares() {
            1 => Err(PursuitError::BoardTooSmall),
            ..=PURSUIT_SQUARES => Ok(Pursuit { board, table: Table::new(board) }),
            _ => Err(PursuitError::BoardTooLarge { board }),
        }
    }

    /// The board.
    pub fn board(&self) -> Board {
        self.board
    }

    /// Who wins from the start, or `None` if the game is a draw.
    pub fn winner(&self) -> Option<Side> {
        self.plies().map(|plies| winner(Side::White, plies))
    }

    /// The length of the game from the start under best play, or `None` if it is a draw.
    pub fn plies(&self) -> Option<usize> {
        let start = Position::start(self.board);
        self.table.plies(start.white(), start.black())
    }

    /// Who wins from a position and in how many plies, or `None` if it is a draw.
    pub fn outcome(&self, position: Position) -> Result<Option<(Side, usize)>, PursuitError> {
        let (mover, other) = position.pieces(self.board)?;
        Ok(self.table.plies(mover, other).map(|plies| (winner(position.turn(), plies), plies)))
    }

    /// The square to which best play goes, or `None` if the side to move cannot move. Of equally
    /// good moves it is the lowest vertex. In a drawn position it keeps the draw.
    pub fn best_move(&self, position: Position) -> Result<Option<usize>, PursuitError> {
        let (mover, other) = position.pieces(self.board)?;
        let wanted = self.table.plies(mover, other);
        let keeps_value =
            |&to: &usize| self.table.plies(other, to).map(|plies| plies + 1) == wanted;
        Ok(position.moves(self.board)?.into_iter().find(keeps_value))
    }

    /// The squares to which the two sides go in turn under best play, to the end of the game. It
    /// is empty for a draw, which has no end.
    pub fn line(&self, mut position: Position) -> Result<Vec<usize>, PursuitError> {
        let mut line = Vec::new();
        if self.outcome(position)?.is_some() {
            while let Some(square) = self.best_move(position)? {
                line.push(square);
                position = position.after(square);
            }
        }
        Ok(line)
    }
}

impl fmt::Debug for Pursuit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Pursuit").field("board", &self.board).finish_non_exhaustive()
    }
}

/// Who makes the last move of a game that lasts this many plies from the turn of `mover`.
fn winner(mover: Side, plies: usize) -> Side {
    if plies % 2 == 1 { mover } else { mover.opponent() }
}
