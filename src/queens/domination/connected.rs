//! Connected domination.
//!
//! Two or more connected pieces protect each other, so the problem is that of total domination, and the sets
//! that fall apart are rejected. Where pieces reach little, a hook rejects them early. Put in order along a
//! spanning tree, each piece still to come adds only what its parent does not reach.

use std::sync::Arc;

use bitvec::vec::BitVec;

use super::DominationKind;
use crate::graph::Graph;
use crate::queens::question::{Choice, HookMaker, Plan, Purpose, Query};
use crate::queens::small_set::SmallSet;
use crate::{Error, Node};

/// The hook is for graphs of at most this mean degree.
const SPARSE: u64 = 12;

/// Up to this many pieces, it is quickest to test every pair for an edge.
const FEW_PIECES: usize = 32;

pub(super) fn encode(
    kind: &DominationKind,
    query: &Query,
    size: usize,
    purpose: Purpose,
) -> Result<Plan, Error> {
    if purpose == Purpose::Export {
        return Err(Error::invalid("connected sets have no encoding that stands without a hook"));
    }
    let is_sized = purpose != Purpose::AllSizes;
    let wider = DominationKind { total: kind.total || is_sized && size > 1, ..kind.clone() };
    let mut plan = wider.covering(query, size, purpose)?;
    let graph = query.graph.clone();
    let choices = plan.problem.payloads();
    let hook = match graph.vertex_count() {
        _ if graph.mean_degree() > SPARSE || !is_sized => None,
        ..=64 => Some(Tree::<1>::maker(&graph, choices, size)),
        65..=256 => Some(Tree::<4>::maker(&graph, choices, size)),
        _ => None,
    };
    plan.hook = hook.map(|hook| ("spanning tree", hook));
    let kind = kind.clone();
    Ok(plan.keeping(move || {
        let kind = kind.clone();
        let graph = graph.clone();
        move |set: &[usize]| {
            is_connected(&graph, set) && !(kind.minimal && kind.has_spare(&graph, set))
        }
    }))
}

pub(super) fn is_connected(graph: &Graph, set: &[usize]) -> bool {
    if set.len() > FEW_PIECES {
        return is_connected_by_edges(graph, set);
    }
    let mut order = smallvec::SmallVec::<[usize; 32]>::from_slice(set);
    let mut reached = 1;
    for next in 0..order.len() {
        if next == reached {
            return false;
        }
        let unreached = reached..order.len();
        for other in unreached {
            if graph.is_adjacent(order[next], order[other]) {
                order.swap(reached, other);
                reached += 1;
            }
        }
    }
    true
}

fn is_connected_by_edges(graph: &Graph, set: &[usize]) -> bool {
    let mut unreached: BitVec = BitVec::repeat(false, graph.vertex_count());
    for &piece in &set[1..] {
        unreached.set(piece, true);
    }
    let mut stack = vec![set[0]];
    while let Some(piece) = stack.pop() {
        for other in graph.neighbours(piece) {
            if unreached[other] {
                unreached.set(other, false);
                stack.push(other);
            }
        }
    }
    unreached.not_any()
}

struct Tree<const W: usize> {
    size: usize,
    /// By option: its vertex. By vertex: its option, and what it dominates.
    vertices: Vec<usize>,
    options: Vec<usize>,
    reach: Vec<SmallSet<W>>,
    all: SmallSet<W>,
}

impl<const W: usize> Tree<W> {
    fn maker(graph: &Graph, choices: &[Choice], size: usize) -> HookMaker {
        let vertices: Vec<usize> = choices.iter().filter_map(Choice::vertex).collect();
        let mut options = vec![0; graph.vertex_count()];
        for (option, &vertex) in vertices.iter().enumerate() {
            options[vertex] = option;
        }
        let reach = (0..options.len()).map(|v| SmallSet::of(graph.closed_neighbours(v))).collect();
        let tree = Arc::new(Tree::<W> {
            size,
            all: SmallSet::of(0..options.len()),
            vertices,
            options,
            reach,
        });
        Box::new(move || {
            let tree = tree.clone();
            Box::new(move |node| tree.is_hopeless(node))
        })
    }

    fn around(&self, set: SmallSet<W>) -> SmallSet<W> {
        let mut around = set;
        for vertex in set.members() {
            around = around.or(self.reach[vertex]);
        }
        around
    }

    /// What can be reached from a set through some vertices.
    fn closure(&self, mut set: SmallSet<W>, through: SmallSet<W>) -> SmallSet<W> {
        let mut new = set;
        while new != SmallSet::EMPTY {
            new = self.around(new).and(through).without(set);
            set = set.or(new);
        }
        set
    }

    fn is_hopeless(&self, node: &Node<'_>) -> bool {
        let chosen = SmallSet::of(node.chosen().map(|option| self.vertices[option]));
        let live = SmallSet::of(node.live().map(|option| self.vertices[option]));
        let Some(root) = chosen.first() else { return false };
        let to_come = self.size - chosen.len();
        // Each round adds the live neighbours, and the pieces that they join.
        let mut near = self.closure(SmallSet::of([root]), chosen);
        let mut rounds = 0;
        while rounds < to_come {
            let new = self.around(near).and(live).without(near);
            if new == SmallSet::EMPTY {
                break;
            }
            near = near.or(self.closure(new, chosen.without(near)));
            rounds += 1;
        }
        if chosen.without(near) != SmallSet::EMPTY || self.around(near) != self.all {
            return true;
        }
        for vertex in live.without(near).members() {
            node.rule_out(self.options[vertex]);
        }
        let open = self.all.without(self.around(chosen));
        let mut by_gain = [0; 256];
        for vertex in live.and(near).members() {
            let own = self.reach[vertex].and(open);
            let mut gain = 0;
            for parent in self.reach[vertex].and(near).members() {
                gain = gain.max(own.without(self.reach[parent]).len());
            }
            by_gain[gain.min(255)] += 1;
        }
        let most = by_gain.iter().rposition(|&count| count > 0).unwrap_or(0);
        crate::analysis::budget::least_gain_among(open.len(), to_come, &by_gain[..=most]).is_none()
    }
}
