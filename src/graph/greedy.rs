//! Greedy cliques in any graph.
//!
//! A clique grows one vertex at a time. Its *candidates* are the vertices adjacent to all of it.

use std::cmp::Reverse;

use bitvec::vec::BitVec;

use super::{Adjacency, Graph};
use crate::sort;

/// With this many candidates or fewer, it pays to count the edges among them.
const FEW_CANDIDATES: usize = 64;

/// The search for a large clique tries no further start after this many tests of adjacency.
const TESTS: u64 = 5_000_000;

/// Maximal cliques that cover every edge. Each starts from the first uncovered edge, and grows by
/// the candidate that covers the most new edges.
pub(super) fn edge_cover(lists: &Adjacency) -> Vec<Vec<u32>> {
    let mut covered: BitVec = BitVec::repeat(false, lists.slot_count());
    let mut cliques = Vec::new();
    for u in 0..lists.vertex_count() {
        for (slot, &v) in lists.slots(u).zip(lists.neighbours(u)) {
            if v as usize > u && !covered[slot] {
                cliques.push(cover_edge(lists, &mut covered, u as u32, v));
            }
        }
    }
    cliques
}

fn cover_edge(lists: &Adjacency, covered: &mut BitVec, u: u32, v: u32) -> Vec<u32> {
    // Starting from the end of lower degree keeps a hub from being scanned once per edge.
    let degree = |vertex: u32| lists.slots(vertex as usize).len();
    let (first, second) = if degree(u) <= degree(v) { (u, v) } else { (v, u) };
    let gain = |covered: &BitVec, a, b| lists.slot(a, b).map(|slot| u32::from(!covered[slot]));
    // Each candidate, with its number of uncovered edges into the clique.
    let mut candidates: Vec<(u32, u32)> = (lists.neighbours(first as usize).iter())
        .filter(|&&w| lists.is_adjacent(second as usize, w as usize))
        .filter_map(|&w| Some((w, gain(covered, first, w)?)))
        .collect();
    let mut clique = vec![first];
    let mut next = Some(second);
    while let Some(member) = next {
        for slot in clique.iter().filter_map(|&earlier| lists.slot(earlier, member)) {
            covered.set(slot, true);
        }
        clique.push(member);
        candidates
            .retain_mut(|(w, total)| gain(covered, member, *w).map(|g| *total += g).is_some());
        next = candidates.iter().min_by_key(|&&(_, total)| Reverse(total)).map(|&(w, _)| w);
    }
    clique.sort_unstable();
    clique
}

/// A partition of the vertices into cliques, by the better of two rules. One starts with the
/// vertices of low degree, which have the fewest chances. The other goes by the numbering alone,
/// which often follows the graph's structure.
pub(super) fn partition(graph: &Graph) -> Vec<Vec<u32>> {
    let by_degree = partition_by(graph, |v| graph.degree(v), FEW_CANDIDATES);
    std::cmp::min_by_key(by_degree, partition_by(graph, |v| v, 0), Vec::len)
}

fn partition_by(graph: &Graph, rank: impl Fn(usize) -> usize, few: usize) -> Vec<Vec<u32>> {
    let mut order: Vec<usize> = (0..graph.vertex_count()).collect();
    sort::by_key(&mut order, |&v| rank(v));
    let mut used: BitVec = BitVec::repeat(false, order.len());
    let mut cliques = Vec::new();
    for start in order {
        if used[start] {
            continue;
        }
        let mut candidates: Vec<_> = graph.neighbours(start).filter(|&v| !used[v]).collect();
        sort::by_key(&mut candidates, |&v| rank(v));
        let clique = grow(graph, start, candidates, few, &mut 0);
        for &member in &clique {
            used.set(member as usize, true);
        }
        cliques.push(clique);
    }
    cliques
}

/// The largest clique grown from a vertex of high degree, or `best` if none is larger.
pub(super) fn larger_clique(graph: &Graph, mut best: Vec<u32>) -> Vec<u32> {
    let degrees: Vec<usize> = (0..graph.vertex_count()).map(|v| graph.degree(v)).collect();
    let mut order: Vec<usize> = (0..degrees.len()).collect();
    sort::by_key(&mut order, |&v| Reverse(degrees[v]));
    let mut tests = 0;
    for start in order {
        if degrees[start] < best.len() || tests > TESTS {
            break;
        }
        let mut candidates: Vec<_> =
            graph.neighbours(start).filter(|&v| degrees[v] >= best.len()).collect();
        sort::by_key(&mut candidates, |&v| Reverse(degrees[v]));
        let clique = grow(graph, start, candidates, FEW_CANDIDATES, &mut tests);
        if clique.len() > best.len() {
            best = clique;
        }
    }
    best
}

/// Grows a clique from `start` until no candidate is left, and adds its work to `tests`. Of at most
/// `few` candidates it takes the one that keeps the most others; of more, or in a tie, the first.
fn grow(
    graph: &Graph,
    start: usize,
    mut candidates: Vec<usize>,
    few: usize,
    tests: &mut u64,
) -> Vec<u32> {
    let mut clique = vec![start as u32];
    while let Some(mut next) = candidates.first().copied() {
        let count = candidates.len();
        if count <= few {
            let keeps = |v: usize| candidates.iter().filter(|&&w| graph.is_adjacent(v, w)).count();
            next = candidates.iter().copied().min_by_key(|&v| Reverse(keeps(v))).unwrap_or(next);
            *tests += (count * count) as u64;
        }
        *tests += count as u64;
        clique.push(next as u32);
        candidates.retain(|&v| graph.is_adjacent(next, v));
    }
    clique.sort_unstable();
    clique
}
