//! Dominating sets that come from a greedy rule, or from a search on the even squares.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use bitvec::vec::BitVec;

use super::DominationKind;
use super::connected::is_connected;
use crate::adapter::{Sense, Session};
use crate::graph::{Piece, Topology};
use crate::queens::question::{Choice, Draft, Known, Label, Plan, Query, Rules};
use crate::{Error, Goal};

/// The sides of the boards on which the even squares are searched, and for how long.
const EVEN_SIDES: std::ops::RangeInclusive<usize> = 13..=64;
const EVEN_NODES: u64 = 50_000_000;

impl DominationKind {
    /// The best set that is tried. It may break the definition.
    pub(super) fn best_known(&self, query: &Query, session: &mut Session) -> Result<Known, Error> {
        let goes_on = || query.heed().is_ok();
        let mut source = "a greedy construction";
        let mut held =
            if self.connected { greedy_tree(query, goes_on) } else { self.greedy(query, goes_on) };
        if self.minimal || self.connected && query.size.is_none() && self.sense == Sense::Least {
            self.drop_spares(query, &mut held);
        }
        let is_wanted =
            self.sense == Sense::Least && query.size.is_none_or(|size| size < held.count_ones());
        if is_wanted && let Some(set) = self.on_even_squares(query, session)? {
            held.fill(false);
            for square in set {
                held.set(square, true);
            }
            source = "a search among the even squares";
        }
        let spare = query.size.map_or(0, |size| size.saturating_sub(held.count_ones()));
        let set = held.iter_ones().chain(query.allowed().filter(|&v| !held[v]).take(spare));
        Ok(Known {
            groups: vec![set.collect()],
            note: format!("the placement comes from {source}"),
        })
    }

    /// With queens on all even rows and columns, their diagonals need only cover the squares that are odd
    /// both ways. One queen more than half the side is tried, and then two.
    fn on_even_squares(
        &self,
        query: &Query,
        session: &mut Session,
    ) -> Result<Option<Vec<usize>>, Error> {
        let Some(board) = query.graph.board() else { return Ok(None) };
        let n = board.rows();
        let suits = (board.piece(), board.topology(), board.columns())
            == (Piece::Queen, Topology::Flat, n)
            && EVEN_SIDES.contains(&n)
            && !(self.total || self.connected || self.independent && n % 2 == 0);
        if !suits || !query.is_free() || !query.techniques.constructions {
            return Ok(None);
        }
        // A queen in the last corner turns an odd board into the next.
        let odd = n - 1 + n % 2;
        let corner = (n % 2 == 0).then_some(n * n - 1);
        for (side, queens, corner) in [(odd, odd / 2 + 1, corner), (n, odd / 2 + 2, None)] {
            if query.size.is_none_or(|size| size >= queens + corner.iter().len()) {
                let plan = Plan::new(self.even_squares(query, side, queens)?)?;
                let report = session
                    .attempt(EVEN_NODES, |side| side.solve(&plan.problem.solver(), Goal::First))?;
                if let Some(found) = report.solution() {
                    let squares = found.payloads().filter_map(Choice::vertex);
                    return Ok(Some(
                        squares
                            .map(|square| square / side * n + square % side)
                            .chain(corner)
                            .collect(),
                    ));
                }
            }
        }
        Ok(None)
    }

    fn even_squares(&self, query: &Query, side: usize, queens: usize) -> Result<Draft, Error> {
        let squares = |first| {
            (first..side)
                .step_by(2)
                .flat_map(move |r| (first..side).step_by(2).map(move |c| (r, c)))
        };
        let odd = |(row, column): (usize, usize)| Label::new("odd", row * side + column);
        let lines = side.div_ceil(2);
        let pieces = Label::new("pieces", 0);
        let most = if self.independent { 1 } else { 1 + queens - lines };
        let mut draft = query.draft(0, 0, 0)?;
        draft
            .primary_times(Label::range("line", 2 * lines), 1..=most)
            .primary_times([pieces], queens);
        draft.primary_times(squares(1).map(odd), 1..).secondary(Label::range("diagonal", 4 * side));
        for (row, column) in squares(0) {
            let is_reached = |&(r, c): &(usize, usize)| r.abs_diff(row) == c.abs_diff(column);
            let diagonals = [row + column, 3 * side + row - column]
                .map(|number| Label::new("diagonal", number));
            draft
                .option(
                    Choice::piece(row * side + column, 0),
                    [row, column + 1].map(|line| Label::new("line", line)),
                )
                .items(squares(1).filter(is_reached).map(odd).chain([pieces]))
                .items(diagonals.into_iter().filter(|_| self.independent));
        }
        Ok(draft)
    }

    /// After the given pieces, each piece dominates as many new vertices as it can, while it `goes_on`.
    pub(super) fn greedy(&self, query: &Query, goes_on: impl Fn() -> bool) -> BitVec {
        let graph = &query.graph;
        let mut open: BitVec = BitVec::repeat(true, graph.vertex_count());
        let mut held: BitVec = BitVec::repeat(false, graph.vertex_count());
        // A vertex's key is at least its gain, which only falls.
        let key = |v| if query.is_given(v) { usize::MAX } else { graph.degree(v) + 1 };
        let mut queue: BinaryHeap<_> =
            query.allowed().take_while(|_| goes_on()).map(|v| (key(v), Reverse(v))).collect();
        while let Some((key, Reverse(vertex))) = queue.pop().filter(|_| goes_on()) {
            let given = key == usize::MAX;
            if self.independent && !given && !open[vertex] {
                continue;
            }
            let gain = self.reach(graph, vertex).filter(|&v| open[v]).count();
            if given || gain == key {
                held.set(vertex, true);
                for other in self.reach(graph, vertex) {
                    open.set(other, false);
                }
            } else if gain > 0 {
                queue.push((gain, Reverse(vertex)));
            }
        }
        held
    }

    /// Takes out the pieces that a set can do without, until a limit is reached.
    fn drop_spares(&self, query: &Query, held: &mut BitVec) {
        let graph = &query.graph;
        let mut set: Vec<usize> = held.iter_ones().collect();
        let mut times = self.times_dominated(graph, &set);
        // In a connected set, a piece may become spare once another has gone.
        let mut place = set.len();
        while place > 0 && query.heed().is_ok() {
            place -= 1;
            let piece = set[place];
            if query.is_given(piece) || self.reach(graph, piece).any(|vertex| times[vertex] < 2) {
                continue;
            }
            set.remove(place);
            if self.connected && !is_connected(graph, &set) {
                set.insert(place, piece);
                continue;
            }
            held.set(piece, false);
            for vertex in self.reach(graph, piece) {
                times[vertex] -= 1;
            }
            if self.connected && self.minimal {
                place = set.len();
            }
        }
    }

    /// Whether the greedy rule shows that there is a dominating set of the query's size.
    pub(in crate::queens) fn is_easy(&self, query: &Query) -> bool {
        let set: Vec<usize> = self.greedy(query, || true).iter_ones().collect();
        query.size.is_some_and(|size| (set.len()..=query.allowed().count()).contains(&size))
            && query.given.iter().all(|&vertex| query.allows(vertex))
            && self.score(&Query::new(query.graph.clone(), None), &[set]).is_some()
    }
}

/// A connected set, after Guha and Khuller: of the vertices next to it, the one that dominates the most
/// new ones joins, while it `goes_on`. The given pieces are next to it in the end.
fn greedy_tree(query: &Query, goes_on: impl Fn() -> bool) -> BitVec {
    let graph = &query.graph;
    let mut open: BitVec = BitVec::repeat(true, graph.vertex_count());
    let mut open_count = graph.vertex_count();
    let mut held: BitVec = BitVec::repeat(false, graph.vertex_count());
    let hub = query.allowed().max_by_key(|&vertex| (query.is_given(vertex), graph.degree(vertex)));
    // A vertex's key is at least its gain, which only falls.
    let mut queue: BinaryHeap<_> =
        hub.map(|hub| (graph.degree(hub) + 1, hub)).into_iter().collect();
    while open_count > 0
        && goes_on()
        && let Some((key, vertex)) = queue.pop()
    {
        let new: Vec<usize> = graph.closed_neighbours(vertex).filter(|&v| open[v]).collect();
        if new.len() < key {
            queue.push((new.len(), vertex));
            continue;
        }
        held.set(vertex, true);
        open_count -= new.len();
        for other in new {
            open.set(other, false);
            if other != vertex && query.allows(other) {
                queue.push((graph.degree(other), other));
            }
        }
    }
    for &vertex in &query.given {
        held.set(vertex, true);
    }
    held
}
