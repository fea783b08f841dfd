//! How each piece moves, stated apart from the library.

use quadrille::graph::Board;
use quadrille::graph::Piece::{Bishop, King, Queen, Rook};

/// The squared lengths of a piece's steps, and how many times it may repeat one.
pub fn of(board: Board) -> (&'static [i64], i64) {
    let far = board.rows() as i64 * board.columns() as i64;
    match board.piece() {
        Queen => (&[1, 2], far),
        Rook => (&[1], far),
        Bishop => (&[2], far),
        King => (&[1, 2], 1),
        _ => (&[5], 1),
    }
}
