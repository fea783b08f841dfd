//! A bound on the pieces that can still join an irredundant set.
//!
//! A *candidate* is an undecided vertex on which a piece would leave every other piece a private
//! vertex. Each piece to come is a candidate, and has its private vertex among the *open* ones,
//! which nothing dominates yet. It dominates none of the other newcomers' private vertices, and
//! its own is dominated by none of them. So with `r` to come, a candidate must reach an open vertex
//! and miss `r - 1`, and an open vertex must be reached by a candidate and missed by `r - 1`. Those
//! that fail are struck out, until none does or too few are left.

use std::sync::Arc;

use super::OUTSIDE;
use crate::Node;
use crate::queens::question::{Choice, HookMaker, Query};
use crate::queens::set::Set;

struct Room<const W: usize> {
    size: usize,
    all: Set<W>,
    allowed: Set<W>,
    /// By vertex: what it dominates.
    reach: Vec<Set<W>>,
    /// By option: the vertex that it puts in, and the one that it puts out.
    decides: Vec<(Set<W>, Set<W>)>,
}

/// The hook for an encoding with these options, unless the graph is far too large to exhaust.
pub(super) fn hook(query: &Query, choices: &[Choice], size: usize) -> Option<HookMaker> {
    match query.graph.vertex_count() {
        ..=64 => Some(Room::<1>::maker(query, choices, size)),
        65..=128 => Some(Room::<2>::maker(query, choices, size)),
        129..=512 => Some(Room::<8>::maker(query, choices, size)),
        _ => None,
    }
}

impl<const W: usize> Room<W> {
    fn maker(query: &Query, choices: &[Choice], size: usize) -> HookMaker {
        let vertices = 0..query.graph.vertex_count();
        let out =
            |choice: &Choice| choice.vertex.filter(|_| choice.role == OUTSIDE).map(|v| v as usize);
        let room = Arc::new(Room::<W> {
            size,
            all: Set::of(vertices.clone()),
            allowed: Set::of(query.allowed()),
            reach: vertices.map(|v| Set::of(query.graph.closed_neighbours(v))).collect(),
            decides: choices.iter().map(|c| (Set::of(c.vertex()), Set::of(out(c)))).collect(),
        });
        Box::new(move || {
            let room = room.clone();
            Box::new(move |node| room.is_too_small(node))
        })
    }

    fn is_too_small(&self, node: &Node<'_>) -> bool {
        let (mut pieces, mut out) = (Set::EMPTY, Set::EMPTY);
        for (inside, outside) in node.chosen().map(|option| self.decides[option]) {
            (pieces, out) = (pieces.or(inside), out.or(outside));
        }
        let to_come = self.size.saturating_sub(pieces.len());
        if to_come == 0 {
            return false;
        }
        let (mut once, mut twice) = (Set::EMPTY, Set::EMPTY);
        pieces.for_each(|piece| {
            (once, twice) = (once.or(self.reach[piece]), twice.or(once.and(self.reach[piece])));
        });
        let mut open = self.all.without(once);
        let mut candidates = self.allowed.without(pieces.or(out));
        pieces.for_each(|piece| {
            let mut robbers = self.all;
            self.reach[piece].without(twice).for_each(|v| robbers = robbers.and(self.reach[v]));
            candidates = candidates.without(robbers);
        });
        while open.len().min(candidates.len()) >= to_come {
            candidates = self.strike(candidates, open, to_come);
            let before = open;
            open = self.strike(open, candidates, to_come);
            if open == before {
                return false;
            }
        }
        true
    }

    /// The members of a set that reach one of the others, and miss at least `to_come - 1`.
    fn strike(&self, mut set: Set<W>, others: Set<W>, to_come: usize) -> Set<W> {
        let most = (others.len() + 1).saturating_sub(to_come);
        set.for_each(|v| {
            let fits = (1..=most).contains(&others.and(self.reach[v]).len());
            set.flip(v, !fits);
        });
        set
    }
}
