//! White's winning strategy on square boards, which needs no analysis.

use super::{Position, Pursuit, Side};
use crate::graph::{Board, Piece, Topology};

impl Pursuit {
    /// White's move by the pairing strategy, which wins on every flat n by n queen's board with
    /// n ≥ 3, though not always fastest. It needs no analysis, so the board may be of any size.
    ///
    /// White opens up the first column to the last row but one, which confines Black to the last
    /// row. From then on White moves to a *partner* of Black's square: one of the two squares that
    /// are a knight's move from it towards `a1`.
    ///
    /// Say that Black stands one row up and two columns right of White; the other case is its
    /// mirror image. Black can only go right, up and right, or one step up and left, and White
    /// restores the pair by copying the move. White's row and column, from 0, always add up to at
    /// least n − 2, so the copy stays on the board: when White is in the first column, Black is in
    /// the last row and cannot go up. Every such move takes Black up, or right within its row, so
    /// Black runs out of moves. Black's first move is the one that White does not copy. It can end
    /// with White already on a partner, and White then steps across to the other.
    ///
    /// The answer is `None` on any other board, on Black's turn, and in a position that the
    /// strategy does not cover. It covers all that arise when White follows it from the start.
    ///
    /// ```
    /// use quadrille::graph::Board;
    /// use quadrille::queens::{Position, Pursuit};
    ///
    /// let board = Board::square(100)?;
    /// let opening = Pursuit::pairing_move(board, Position::start(board));
    /// assert_eq!(opening, Some(board.parse_square("a99")?));
    /// # Ok::<(), quadrille::graph::GraphError>(())
    /// ```
    pub fn pairing_move(board: Board, position: Position) -> Option<usize> {
        let n = board.rows();
        let applies = n >= 3
            && board.columns() == n
            && (board.piece(), board.topology()) == (Piece::Queen, Topology::Flat);
        if !applies || position.turn() != Side::White {
            return None;
        }
        if position == Position::start(board) {
            return board.vertex(n - 2, 0);
        }
        let moves = position.moves(board).ok()?;
        let (row, column) = board.position(position.black())?;
        // A partner's row and column add up to three less than Black's.
        if row + column <= n {
            return None;
        }
        let mut partners = [(row - 1, column - 2), (row - 2, column - 1)].into_iter();
        partners.find_map(|(row, column)| board.vertex(row, column).filter(|v| moves.contains(v)))
    }
}
