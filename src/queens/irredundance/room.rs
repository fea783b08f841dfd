//! A hook that rejects a set that is not irredundant, and bounds the pieces that can still join it.
//!
//! A *candidate* is an undecided vertex on which a piece would leave every other piece a private
//! vertex. Each piece to come is a candidate, and has its private vertex among the *open* ones,
//! which nothing dominates yet. It dominates none of the other newcomers' private vertices, and
//! its own is dominated by none of them. So with `r` to come, a candidate must reach an open vertex
//! and miss `r - 1`, and an open vertex must be reached by a candidate and missed by `r - 1`. Those
//! that fail are struck out, until none does or too few are left.

use std::cmp::Reverse;
use std::sync::Arc;

use super::{PIECES, Terms};
use crate::graph::Graph;
use crate::queens::question::{HookMaker, Plan, Purpose, Query};
use crate::queens::small_set::SmallSet;
use crate::sort;
use crate::{Error, Node};

pub(super) const MOST_VERTICES: usize = 512;

/// A problem that, with its hook, has the irredundant sets of a size as its solutions.
pub(super) fn encode(
    query: &Query,
    size: usize,
    purpose: Purpose,
    terms: Terms,
) -> Result<Plan, Error> {
    // A piece that dominates much is soon refuted, and its absence then tightens the bound.
    let mut order: Vec<usize> = query.allowed().collect();
    sort::by_key(&mut order, |&vertex| Reverse(query.graph.degree(vertex)));
    let mut draft = query.draft(0, 0, 0)?;
    terms.declare(&mut draft, &query.graph, size, purpose);
    for &vertex in &order {
        if let Some(option) = query.place(&mut draft, vertex, 0)? {
            option
                .items([PIECES])
                .items(terms.covered(&query.graph, vertex))
                .cost(query.cost(vertex, purpose));
        }
    }
    let hook = match query.graph.vertex_count() {
        ..=64 => Room::<1>::maker(query, order, size, terms),
        65..=128 => Room::<2>::maker(query, order, size, terms),
        _ => Room::<{ MOST_VERTICES / 64 }>::maker(query, order, size, terms),
    };
    Ok(Plan { hook: Some(("irredundance", hook)), ..Plan::new(draft)? })
}

/// Keeps the sets that no piece can join.
pub(super) fn keep_maximal(plan: Plan, graph: &Graph) -> Plan {
    fn small<const W: usize>(plan: Plan, graph: &Graph) -> Plan {
        let vertices = 0..graph.vertex_count();
        let reach = vertices.clone().map(|v| SmallSet::of(graph.closed_neighbours(v))).collect();
        let room = Arc::new(Room::<W> { size: 0, all: SmallSet::of(vertices), reach });
        plan.keeping(move || {
            let room = room.clone();
            move |set: &[usize]| {
                let found = room.candidates(|| set.iter().copied(), room.all);
                found.is_some_and(|(candidates, _)| candidates == SmallSet::EMPTY)
            }
        })
    }
    let whole = graph.clone();
    match graph.vertex_count() {
        ..=64 => small::<1>(plan, graph),
        65..=128 => small::<2>(plan, graph),
        _ => plan.keeping(move || {
            let graph = whole.clone();
            move |set: &[usize]| super::is_maximal(&graph, set)
        }),
    }
}

/// Vertices are renumbered, so that each option has the number of its own.
struct Room<const W: usize> {
    size: usize,
    all: SmallSet<W>,
    /// By vertex: what it dominates.
    reach: Vec<SmallSet<W>>,
}

impl<const W: usize> Room<W> {
    fn maker(query: &Query, mut order: Vec<usize>, size: usize, terms: Terms) -> HookMaker {
        let vertices = 0..query.graph.vertex_count();
        order.extend(vertices.clone().filter(|&vertex| !query.allows(vertex)));
        let mut places = vec![0; order.len()];
        for (place, &vertex) in order.iter().enumerate() {
            places[vertex] = place;
        }
        let reach = |&v: &usize| SmallSet::of(terms.reach(&query.graph, v).map(|v| places[v]));
        let reach = order.iter().map(reach).collect();
        let room = Arc::new(Room::<W> { size, all: SmallSet::of(vertices), reach });
        Box::new(move || {
            let room = room.clone();
            Box::new(move |node| room.is_too_small(node))
        })
    }

    /// Those of some vertices on which a piece could join, and the open vertices, if the pieces are irredundant.
    #[inline]
    fn candidates<I: Iterator<Item = usize>>(
        &self,
        pieces: impl Fn() -> I,
        mut among: SmallSet<W>,
    ) -> Option<(SmallSet<W>, SmallSet<W>)> {
        let mut once = SmallSet::EMPTY;
        let mut twice = SmallSet::EMPTY;
        for reach in pieces().map(|piece| self.reach[piece]) {
            (once, twice) = (once.or(reach), twice.or(once.and(reach)));
        }
        let open = self.all.without(once);
        for mut private in pieces().map(|piece| self.reach[piece].without(twice)) {
            if !(private != SmallSet::EMPTY) {
                return None;
            }
            let mut robbers = among;
            while robbers != SmallSet::EMPTY
                && let Some(vertex) = private.first()
            {
                robbers = robbers.and(self.reach[vertex]);
                private.flip(vertex, true);
            }
            among = among.without(robbers);
        }
        let before = among;
        for vertex in before.members() {
            among.flip(vertex, self.reach[vertex].and(open) == SmallSet::EMPTY);
        }
        Some((among, open))
    }

    fn is_too_small(&self, node: &Node<'_>) -> bool {
        let live = SmallSet::of(node.live());
        let to_come = self.size.saturating_sub(node.chosen().len());
        let Some((mut candidates, mut open)) = self.candidates(|| node.chosen(), live) else {
            return true;
        };
        let mut before = SmallSet::EMPTY;
        while to_come > 1 && open != before && open.len().min(candidates.len()) >= to_come {
            candidates = self.strike(candidates, open, to_come);
            before = open;
            open = self.strike(open, candidates, to_come);
        }
        if open.len().min(candidates.len()) < to_come {
            return true;
        }
        for vertex in live.without(candidates).members() {
            node.rule_out(vertex);
        }
        false
    }

    /// The members of a set that reach one of the others, and miss at least `to_come - 1`.
    fn strike(&self, set: SmallSet<W>, others: SmallSet<W>, to_come: usize) -> SmallSet<W> {
        let mut kept = set;
        let most = (others.len() + 1).saturating_sub(to_come);
        for v in set.members() {
            let fits = (1..=most).contains(&others.and(self.reach[v]).len());
            kept.flip(v, !fits);
        }
        kept
    }
}
