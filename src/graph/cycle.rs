//! Hamiltonian cycles that need no search, and the check of any cycle.

use bitvec::vec::BitVec;

use super::{Board, Graph, Piece};

impl Graph {
    /// A Hamiltonian cycle from vertex 0, in linear time. `None` only says that no construction
    /// applies. There is one for every queen, rook and king board that has a cycle at all, and for
    /// every complete graph on three vertices or more.
    pub(crate) fn constructed_cycle(&self) -> Option<Vec<usize>> {
        let cycle = match self.board() {
            Some(board)
                if matches!(board.piece(), Piece::Queen | Piece::Rook | Piece::King)
                    && board.rows().min(board.columns()) > 1 =>
            {
                snake(board)
            }
            _ => (0..self.vertex_count()).collect(),
        };
        self.is_hamiltonian_cycle(&cycle).then_some(cycle)
    }

    /// Whether a list holds every vertex once, each adjacent to the next and the last to the
    /// first. A cycle has at least three vertices.
    pub(crate) fn is_hamiltonian_cycle(&self, cycle: &[usize]) -> bool {
        let vertices = self.vertex_count();
        if vertices < 3 || cycle.len() != vertices {
            return false;
        }
        let mut seen: BitVec = BitVec::repeat(false, vertices);
        for (place, &vertex) in cycle.iter().enumerate() {
            if !self.is_adjacent(vertex, cycle[(place + 1) % vertices]) || seen[vertex] {
                return false;
            }
            seen.set(vertex, true);
        }
        true
    }
}

/// Winds up the board through all columns but the first, and comes home down the first.
///
/// An odd number of rows ends on the far side. A queen or a rook crosses back along the top row;
/// a king zigzags back through the top two.
fn snake(board: Board) -> Vec<usize> {
    let rows = board.rows();
    let columns = board.columns();
    let zigzags = board.piece() == Piece::King && rows % 2 == 1;
    let mut cycle = Vec::with_capacity(board.squares());
    cycle.push(0);
    for row in 0..if zigzags { rows - 2 } else { rows } {
        let squares = row * columns + 1..(row + 1) * columns;
        if row % 2 == 0 { cycle.extend(squares) } else { cycle.extend(squares.rev()) }
    }
    if zigzags {
        let below = (rows - 2) * columns;
        cycle.extend((1..columns).rev().flat_map(|c| [below + c, below + columns + c]));
    }
    cycle.extend((1..rows).rev().map(|row| row * columns));
    cycle
}
