//! Cliques for encodings and bounds: a board's own where it has them, and greedy ones elsewhere.
//!
//! Every clique is sorted, and every result depends on the graph alone.

use indexmap::IndexSet;

use super::{Graph, Piece, Shape, greedy, matching};

/// On a board of more squares, a large clique is not looked for beyond the lines and blocks.
const SEARCHED_SQUARES: usize = 1024;

impl Graph {
    /// Distinct cliques of two vertices or more that together cover every edge.
    ///
    /// For a sliding piece they are the rows, the columns, the rising diagonals and the falling
    /// ones, in that order; for a king the 2x2 blocks; for a knight the edges. Every symmetry of a
    /// board maps this family to itself. Two of the cliques may share an edge.
    pub(crate) fn cliques(&self) -> Vec<Vec<u32>> {
        let board = match &self.shape {
            Shape::Board(board) => board,
            Shape::Listed(lists) => return greedy::edge_cover(lists),
        };
        let mut cliques: Vec<_> = match board.piece() {
            Piece::King => board.overlapping_blocks(),
            Piece::Knight | Piece::Leaper => {
                self.edges().map(|(u, v)| vec![u as u32, v as u32]).collect()
            }
            // On a wrapped board, two directions can give the same line.
            Piece::Queen | Piece::Rook | Piece::Bishop => {
                let lines: IndexSet<_, foldhash::fast::FixedState> =
                    board.line_families().flatten().collect();
                lines.into_iter().collect()
            }
        };
        cliques.retain(|clique| clique.len() > 1);
        cliques
    }

    /// One or more partitions of all the vertices into few cliques, single vertices included. No
    /// independent set is larger than any of them.
    ///
    /// For a queen or a rook they are the rows and the columns, then a queen's diagonals where
    /// those are fewer, as on a torus that is not square. For a bishop they are the two families
    /// of diagonals, for a king the aligned 2x2 blocks, and for a knight a matching.
    pub(crate) fn clique_partitions(&self) -> Vec<Vec<Vec<u32>>> {
        let Some(board) = self.board() else {
            return vec![greedy::partition(self)];
        };
        match board.piece() {
            Piece::King => vec![board.aligned_blocks()],
            Piece::Knight | Piece::Leaper => vec![matching::pairs(self)],
            Piece::Queen | Piece::Rook | Piece::Bishop => {
                let side = board.rows().min(board.columns());
                let families = board.line_families().enumerate();
                families.filter(|(i, lines)| *i < 2 || lines.len() < side).map(|f| f.1).collect()
            }
        }
    }

    /// A size that no independent set passes: that of the smallest of the partitions.
    pub(crate) fn independence_bound(&self) -> usize {
        self.clique_partitions().iter().map(Vec::len).fold(self.vertex_count(), usize::min)
    }

    /// A large clique, which need not be the largest. On a board no line or block is larger.
    pub(crate) fn large_clique(&self) -> Vec<u32> {
        let Some(board) = self.board() else {
            return greedy::larger_clique(self, vec![0]);
        };
        let natural = match board.piece() {
            Piece::Knight | Piece::Leaper => {
                self.edges().next().map(|(u, v)| vec![u as u32, v as u32])
            }
            // The first of the largest, so that a row is preferred.
            _ => self.cliques().into_iter().rev().max_by_key(Vec::len),
        };
        let natural = natural.unwrap_or_else(|| vec![0]);
        if board.squares() > SEARCHED_SQUARES {
            natural
        } else {
            greedy::larger_clique(self, natural)
        }
    }
}
