//! The hook with which earlier searches bounded the independent sets of a dense graph: cover the
//! vertices that may still join by cliques, greedily. Each clique holds at most one piece.

use std::sync::Arc;

use crate::Node;
use crate::queens::question::{Choice, HookMaker, Query};
use crate::queens::small_set::SmallSet;
use crate::sort;

/// Vertices are renumbered by ascending degree, which is the order in which cliques take them.
struct Cover<const W: usize> {
    size: usize,
    /// By option: the vertex on which it puts a piece.
    pieces: Vec<Option<usize>>,
    neighbours: Vec<SmallSet<W>>,
}

/// The hook for an encoding with these options, if the graph suits it.
pub(super) fn hook(query: &Query, choices: &[Choice], size: usize) -> Option<HookMaker> {
    match query.graph.vertex_count() {
        ..=128 => Some(Cover::<2>::maker(query, choices, size)),
        129..=256 => Some(Cover::<4>::maker(query, choices, size)),
        257..=1024 => Some(Cover::<16>::maker(query, choices, size)),
        _ => None,
    }
}

impl<const W: usize> Cover<W> {
    fn maker(query: &Query, choices: &[Choice], size: usize) -> HookMaker {
        let graph = &query.graph;
        let mut order: Vec<usize> = (0..graph.vertex_count()).collect();
        sort::by_key(&mut order, |&vertex| graph.degree(vertex));
        let mut places = vec![0; order.len()];
        for (place, &vertex) in order.iter().enumerate() {
            places[vertex] = place;
        }
        let near = |&vertex: &usize| SmallSet::of(graph.neighbours(vertex).map(|v| places[v]));
        let cover = Arc::new(Cover::<W> {
            size,
            pieces: choices.iter().map(|choice| choice.vertex().map(|v| places[v])).collect(),
            neighbours: order.iter().map(near).collect(),
        });
        Box::new(move || {
            let cover = cover.clone();
            Box::new(move |node| cover.is_too_small(node))
        })
    }

    fn is_too_small(&self, node: &Node<'_>) -> bool {
        let placed = node.chosen().filter_map(|option| self.pieces[option]).count();
        let mut open = SmallSet::EMPTY;
        for v in node.live().filter_map(|option| self.pieces[option]) {
            open.flip(v, true);
        }
        for _ in placed..self.size {
            if open == SmallSet::EMPTY {
                return true;
            }
            let mut candidates = open;
            while let Some(vertex) = candidates.first() {
                open.flip(vertex, true);
                candidates = candidates.and(self.neighbours[vertex]);
            }
        }
        false
    }
}
