//! Costs: the cheapest sets, the next cheapest, and the number of sets of each cost.
//!
//! An edge's *detour* is by how much its cheapest set is costlier than that of its node. A set costs the
//! least cost plus the detours of its edges, and none of those is negative (Eppstein's sidetracks).

use std::collections::{BTreeMap, BTreeSet};

use super::{Dag, EDGE_WORK, LEAF, NO_OPTION, Step};
use crate::Count;
use crate::work::WorkBudget;

/// The work of a term in a product of two tallies.
const TERM_WORK: usize = 160;

/// The number of sets for each key, ascending and without zeros.
type Tally = Vec<(i128, Count)>;

pub(crate) struct Detours {
    /// The cost of the cheapest set, or 0 if there is no set.
    pub least: i128,
    /// By edge.
    detours: Vec<i128>,
}

/// A set that follows an earlier one for some steps, then takes another edge, and then no detour.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Deviation {
    detour: i128,
    earlier: usize,
    shared_steps: usize,
    edge: usize,
}

impl Detours {
    pub fn new(dag: &Dag, cost: &dyn Fn(u32) -> i128, budget: &mut WorkBudget) -> Option<Detours> {
        let nodes = dag.root() as usize + 1;
        budget.hold(dag.bytes() + size_of::<i128>() * (nodes + dag.edges.len()))?;
        let mut cheapest = vec![0; nodes];
        let mut detours = Vec::with_capacity(dag.edges.len());
        for node in 1..=dag.root() {
            budget.spend(2 * EDGE_WORK * dag.span(node).len())?;
            for edge in &dag.edges[dag.span(node)] {
                let own = if edge.option == NO_OPTION { 0 } else { cost(edge.option) };
                let [first, second] = edge.children;
                detours.push(own + cheapest[first as usize] + cheapest[second as usize]);
            }
            let costs = &mut detours[dag.span(node)];
            let least = costs.iter().copied().min().unwrap_or(0);
            for cost in costs {
                *cost -= least;
            }
            cheapest[node as usize] = least;
        }
        Some(Detours { least: cheapest[dag.root() as usize], detours })
    }

    #[inline]
    pub(super) fn of(&self, edge: usize) -> i128 {
        self.detours[edge]
    }

    /// The family of the cheapest sets.
    pub fn cheapest(&self, dag: &Dag, budget: &mut WorkBudget) -> Option<Dag> {
        dag.below(dag.root(), &|edge| self.detours[edge] == 0, budget)
    }

    /// The steps of the set that begins with some steps, and takes no detour after them.
    pub fn complete(&self, dag: &Dag, mut steps: Vec<Step>) -> Vec<Step> {
        let mut waiting = vec![dag.root()];
        let mut taken = 0;
        while let Some(node) = waiting.pop() {
            if node == LEAF {
                continue;
            }
            if taken == steps.len() {
                let Some(edge) = dag.span(node).find(|&edge| self.detours[edge] == 0) else {
                    break;
                };
                steps.push(Step { node, edge });
            }
            let [first, second] = dag.edges[steps[taken].edge].children;
            waiting.extend([second, first]);
            taken += 1;
        }
        steps
    }

    /// Up to `most` sets, the cheapest first (Lawler).
    pub fn best(&self, dag: &Dag, most: usize, budget: &mut WorkBudget) -> Option<Vec<Vec<u32>>> {
        if dag.is_empty() || most == 0 {
            return Some(Vec::new());
        }
        let mut sets = Vec::new();
        let mut found: Vec<Vec<Step>> = Vec::new();
        let mut candidates = BTreeSet::new();
        let mut bytes = 0;
        // The set in hand: its first steps, and their detours.
        let mut begun = Vec::new();
        let mut detour = 0;
        loop {
            let settled = begun.len();
            let steps = self.complete(dag, begun);
            sets.push(dag.options(&steps));
            bytes += 2 * size_of_val(&steps[..]);
            budget.hold(bytes)?;
            for (shared_steps, step) in steps.iter().enumerate().skip(settled) {
                budget.spend(TERM_WORK * dag.span(step.node).len())?;
                for edge in dag.span(step.node).filter(|&edge| edge != step.edge) {
                    let detour = detour + self.detours[edge];
                    candidates.insert(Deviation {
                        detour,
                        earlier: found.len(),
                        shared_steps,
                        edge,
                    });
                    if candidates.len() > most - sets.len() {
                        candidates.pop_last();
                    }
                }
            }
            found.push(steps);
            let Some(next) = candidates.pop_first().filter(|_| sets.len() < most) else {
                return Some(sets);
            };
            begun = found[next.earlier][..=next.shared_steps].to_vec();
            begun[next.shared_steps].edge = next.edge;
            detour = next.detour;
        }
    }

    /// The number of sets of each cost, up to a ceiling.
    pub fn tally(&self, dag: &Dag, ceiling: i128, budget: &mut WorkBudget) -> Option<Tally> {
        let spare = ceiling.saturating_sub(self.least);
        if spare < 0 {
            return Some(Vec::new());
        }
        // By node: its sets by their detours, until its last parent is done.
        let mut tallies = vec![Tally::new(); dag.root() as usize + 1];
        tallies[LEAF as usize].push((0, 1.into()));
        let mut parents = vec![0u32; tallies.len()];
        for edge in &dag.edges {
            for child in edge.children {
                parents[child as usize] += 1;
            }
        }
        let mut terms = 0;
        for node in 1..=dag.root() {
            let mut sums = BTreeMap::<i128, Count>::new();
            for edge in dag.span(node) {
                let [first, second] = dag.edges[edge].children.map(|child| child as usize);
                for (detour, count) in &tallies[first] {
                    budget.spend(TERM_WORK * tallies[second].len())?;
                    for (other_detour, other_count) in &tallies[second] {
                        let all = self.detours[edge] + detour + other_detour;
                        if all > spare {
                            break;
                        }
                        *sums.entry(all).or_default() += &count.times(other_count);
                    }
                    budget.hold(2 * size_of::<(i128, Count)>() * (terms + sums.len()))?;
                }
                for child in [first, second] {
                    parents[child] -= 1;
                    if parents[child] == 0 && child != LEAF as usize {
                        terms -= std::mem::take(&mut tallies[child]).len();
                    }
                }
            }
            terms += sums.len();
            tallies[node as usize].extend(sums);
        }
        let mut tally = tallies.pop().unwrap_or_default();
        for (cost, _) in &mut tally {
            *cost += self.least;
        }
        Some(tally)
    }
}
