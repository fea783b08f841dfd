//! Counting: the number of sets, their ranks, and how many hold each option.
//!
//! The sets of a node are in order of its edges. Those of an edge are in order of the first child's
//! set, and then of the second's.

use std::borrow::Cow;

use super::{Dag, EDGE_WORK, Edge, LEAF, NO_OPTION, Step};
use crate::Count;
use crate::work::WorkBudget;

/// The number of sets below each node of a graph.
pub(crate) struct Counts {
    counts: Vec<Count>,
    /// By option, or empty. A set then counts as often as the product of its options' weights.
    weights: Vec<u64>,
    bytes: usize,
}

impl Counts {
    pub fn new(dag: &Dag, weights: Vec<u64>, budget: &mut WorkBudget) -> Option<Counts> {
        let nodes = dag.root() as usize + 1;
        let bytes = dag.bytes() + nodes * size_of::<Count>();
        budget.hold(bytes)?;
        let mut all = Counts { counts: Vec::with_capacity(nodes), weights, bytes };
        all.counts.push(1.into());
        for node in 1..=dag.root() {
            let mut count = Count::ZERO;
            for edge in &dag.edges[dag.span(node)] {
                count += &all.of_edge(edge);
            }
            all.bytes += count.heap_bytes();
            budget.hold(all.bytes)?;
            budget.spend((2 * EDGE_WORK + count.heap_bytes()) * dag.span(node).len())?;
            all.counts.push(count);
        }
        Some(all)
    }

    pub fn total(&self) -> &Count {
        &self.counts[self.counts.len() - 1]
    }

    /// Writes over `options` the set with this rank, which must be less than the total.
    pub fn unrank(&self, dag: &Dag, rank: Count, options: &mut Vec<u32>) {
        options.clear();
        let mut waiting = vec![(dag.root(), rank)];
        while let Some((node, mut rank)) = waiting.pop() {
            let Some((mut edge, earlier)) = dag.edges[dag.span(node)].split_last() else {
                continue;
            };
            for other in earlier {
                let Some(rest) = rank.checked_sub(&self.of_edge(other)) else {
                    edge = other;
                    break;
                };
                rank = rest;
            }
            if edge.option != NO_OPTION {
                options.push(edge.option);
            }
            if let Some(&weight) = self.weights.get(edge.option as usize) {
                rank = rank.divided_by(&weight.into());
            }
            let [first, second] = edge.children;
            if second != LEAF {
                let remainder = rank.divide(&self.counts[second as usize]);
                waiting.push((second, remainder));
            }
            waiting.push((first, rank));
        }
    }

    /// The rank of the set that takes these steps. There must be no weights.
    pub fn rank(&self, dag: &Dag, steps: &[Step]) -> Count {
        let mut ranks = Vec::new();
        for step in steps.iter().rev() {
            let mut rank = Count::ZERO;
            for child in dag.edges[step.edge].children {
                if child != LEAF {
                    rank =
                        rank.times(&self.counts[child as usize]) + ranks.pop().unwrap_or_default();
                }
            }
            for earlier in &dag.edges[dag.span(step.node).start..step.edge] {
                rank += &self.of_edge(earlier);
            }
            ranks.push(rank);
        }
        ranks.pop().unwrap_or_default()
    }

    /// By option, of this many: the number of sets that hold it. There must be no weights.
    pub fn marginals(
        &self,
        dag: &Dag,
        options: usize,
        budget: &mut WorkBudget,
    ) -> Option<Vec<Count>> {
        budget.hold(2 * self.bytes - dag.bytes())?;
        let mut marginals = vec![Count::ZERO; options];
        // By node: the number of ways to complete one of its sets.
        let mut outside = vec![Count::ZERO; self.counts.len()];
        outside[dag.root() as usize] = 1.into();
        for node in (1..=dag.root()).rev() {
            let around = std::mem::take(&mut outside[node as usize]);
            budget.spend((4 * EDGE_WORK + 4 * around.heap_bytes()) * dag.span(node).len())?;
            for edge in &dag.edges[dag.span(node)] {
                let [first, second] = edge.children.map(|child| child as usize);
                if edge.option != NO_OPTION {
                    marginals[edge.option as usize] += &around.times(&self.of_edge(edge));
                }
                if second == LEAF as usize {
                    outside[first] += &around;
                } else {
                    outside[first] += &around.times(&self.counts[second]);
                    outside[second] += &around.times(&self.counts[first]);
                }
            }
        }
        Some(marginals)
    }

    #[inline]
    fn of_edge(&self, edge: &Edge) -> Cow<'_, Count> {
        let [first, second] = edge.children;
        let mut count = Cow::Borrowed(&self.counts[first as usize]);
        if second != LEAF {
            count = Cow::Owned(count.times(&self.counts[second as usize]));
        }
        match self.weights.get(edge.option as usize) {
            Some(&weight) => Cow::Owned(count.times(&weight.into())),
            None => count,
        }
    }
}
