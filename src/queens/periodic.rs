//! Colourings of a board that repeat, whose colours are also large independent sets.

use crate::graph::{Board, Piece};

/// Along a line, 2 * row + column steps by 1, 2 or 3, so it needs a period prime to 6.
pub(super) fn period(board: Board) -> usize {
    let side = board.rows().max(board.columns());
    side + [1, 0, 3, 2, 1, 0][side % 6]
}

/// The colour of a square, from 0.
pub(super) fn periodic_colour(board: Board, square: usize) -> usize {
    let rows = board.rows();
    let columns = board.columns();
    let side = rows.max(columns);
    let row = square / columns;
    let column = square % columns;
    match board.piece() {
        Piece::Queen => (2 * row + column) % period(board),
        Piece::Rook => (row + column) % side,
        Piece::King => row % 2 * 2 + column % 2,
        Piece::Knight | Piece::Leaper => {
            // In blocks as large as the power of 2 in both legs, one leg is odd.
            let (short, long) = board.leap().unwrap_or((1, 2));
            let shift = (short | long).trailing_zeros();
            ((row >> shift) + (column >> shift) * ((short + long) >> shift)) % 2
        }
        Piece::Bishop if rows <= columns => row,
        Piece::Bishop => column,
    }
}
