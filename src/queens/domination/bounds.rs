//! Numbers of pieces that no dominating set goes below.

use bitvec::vec::BitVec;

use super::DominationKind;
use crate::analysis::budget;
use crate::graph::{Piece, Topology};
use crate::queens::question::Query;

impl DominationKind {
    /// A number of pieces that theory says is needed, and why.
    pub(super) fn theorem(&self, query: &Query) -> Option<(usize, String)> {
        let board = query.graph.board()?;
        let short = board.rows().min(board.columns());
        let long = board.rows().max(board.columns());
        // Unless a torus is oblong, a line meets another at most once.
        let is_simple = short == long || board.topology() == Topology::Flat;
        let by_line = short.min(long.div_ceil(3));
        let by_frame = (short - 1).min((short + long - 2).div_ceil(4));
        let (fewest, why) = match (board.piece(), board.topology()) {
            (Piece::Rook, _) => (short, "rooks, since fewer leave a row and a column empty"),
            (Piece::Bishop, Topology::Flat) if short == long => {
                (short, "bishops, by the theorem of Yaglom and Yaglom")
            }
            _ if !query.techniques.theorems => return None,
            (Piece::Queen, Topology::Flat) if by_frame > by_line => (
                by_frame,
                "queens, since each meets only 8 of the border of a frame (Raghavan and Venkatesan)",
            ),
            (Piece::Queen, _) if is_simple => {
                (by_line, "queens, since each attacks only 3 squares of an empty line")
            }
            _ => return None,
        };
        Some((fewest, format!("it takes at least {fewest} {why}")))
    }

    /// A number of pieces that no solution goes below, with a note on it, or `None` if there is
    /// plainly no solution. Once a limit is reached, it is only what theory says.
    pub(super) fn lower_bound(&self, query: &Query) -> Option<(usize, Option<String>)> {
        let graph = &query.graph;
        if self.total && self.independent {
            return None;
        }
        let mut dominable: BitVec = BitVec::repeat(false, graph.vertex_count());
        let mut by_gain = vec![0; graph.vertex_count() + 1];
        for vertex in query.allowed() {
            if query.heed().is_err() {
                return Some(self.theorem(query).map_or((0, None), |(n, why)| (n, Some(why))));
            }
            let reached = self.reach(graph, vertex);
            by_gain[reached.len()] += 1;
            for other in reached {
                dominable.set(other, true);
            }
        }
        if !dominable.all() {
            return None;
        }
        // Even the pieces that dominate most must reach as many vertices as there are.
        let sizes: Vec<usize> = (1..=graph.vertex_count()).collect();
        let too_few =
            |&size: &usize| budget::least_gain_among(sizes.len(), size, &by_gain).is_none();
        let by_gains = *sizes.get(sizes.partition_point(too_few))?;
        // Vertices of which no two can share a piece need one each.
        let mut apart = 0;
        let mut near: BitVec = BitVec::repeat(false, graph.vertex_count());
        for vertex in 0..graph.vertex_count() {
            if !near[vertex] {
                apart += 1;
                for piece in self.reach(graph, vertex).filter(|&piece| query.allows(piece)) {
                    for other in self.reach(graph, piece) {
                        near.set(other, true);
                    }
                }
            }
        }
        let (fewest, why) = match by_gains {
            pieces if pieces >= apart => (pieces, "fewer do not reach enough vertices"),
            _ => (apart, "of so many vertices no two can share a piece"),
        };
        let counted = (fewest, format!("it takes at least {fewest} pieces, since {why}"));
        let theorem =
            self.theorem(query).filter(|theorem| query.techniques.theorems && theorem.0 > fewest);
        let (fewest, note) = theorem.unwrap_or(counted);
        let given = query.given.len();
        Some((fewest.max(given), (fewest > given.max(1)).then_some(note)))
    }
}
