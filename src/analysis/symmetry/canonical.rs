//! The whole group of a problem, and a canonical image for each set of options, however large the
//! group is.
//!
//! With the set marked, individualisation and refinement lead to orders of the vertices that depend on
//! nothing but the set's class (McKay). For each such order, one element of the group brings the earliest
//! vertices to the base points of the chain. The least of the set's images under those is canonical.

use std::collections::VecDeque;

use super::descent;
use super::detect::{detect, keeping};
use super::graph::Graph;
use super::group::{Group, Words, orbits, words};
use super::partition::Partition;
use crate::Count;
use crate::problem::Model;
use crate::random::Random;
use crate::work::WorkBudget;

/// The work of a step of one vertex towards its image.
const STEP_WORK: usize = 3;

/// A graph is wide if it has more options than this for each other vertex.
const WIDE: usize = 32;

/// A set of options: their vertices, ascending, each as often as the set has twins of it.
type Set = Vec<u32>;

/// The class of a set of options.
pub(crate) struct Class {
    /// The set that stands for it, ascending.
    pub image: Vec<u32>,
    pub size: Count,
    /// Whether more than the exchanges of twins keep the set, and some automorphisms that do.
    pub is_symmetric: bool,
    keepers: Vec<Vec<u32>>,
}

pub(crate) struct Isomorphisms {
    graph: Graph,
    group: Group,
    /// With the exchanges of twins.
    order: Count,
    inverses: Vec<Vec<u32>>,
    /// From the top of the chain down.
    cosets: Vec<Words>,
    /// If the graph is too wide to refine for each set: the labels for [`descent`].
    labels: Option<Vec<Vec<u64>>>,
}

impl Isomorphisms {
    /// All the permutations of the options that keep the problem and the marks, or `None` if the budget
    /// or the memory does not suffice to be sure of them.
    pub fn of(
        model: &Model,
        mark: &dyn Fn(u32) -> (i64, u8),
        budget: &mut WorkBudget,
    ) -> Option<Self> {
        let graph = Graph::of_problem(model, mark, budget)?;
        let group = Some(detect(&graph, None, budget)).filter(|group| group.is_whole)?;
        let invert = |map: &Vec<u32>| {
            let mut inverse = map.clone();
            for (point, &image) in (0..).zip(map) {
                inverse[image as usize] = point;
            }
            inverse
        };
        let inverses = group.generators.iter().map(invert).collect();
        let mut cosets = Vec::new();
        for link in group.links.iter().rev() {
            budget.spend(STEP_WORK * link.orbit as usize * link.generators)?;
            cosets.push(words(link.base, &group.generators[..link.generators]));
        }
        let label = |link: usize| {
            let below = link.checked_sub(1).map_or(0, |below| group.links[below].generators);
            let least = orbits(graph.options(), &group.generators[..below]);
            least.into_iter().map(|orbit| Random::new(orbit.into()).next()).collect()
        };
        let is_wide = graph.options() > WIDE * (graph.vertices() - graph.options());
        let labels = is_wide.then(|| (0..cosets.len()).rev().map(label).collect());
        let order = whole_order(&graph, &group, budget)?;
        Some(Isomorphisms { graph, group, order, inverses, cosets, labels })
    }

    pub fn order(&self) -> Count {
        self.order.clone()
    }

    /// Generators, as permutations of the options.
    pub fn generators(&self) -> impl Iterator<Item = Vec<u32>> {
        let swap = |pair: &[u32]| {
            let mut map = self.graph.lift(&[]);
            map.swap(pair[0] as usize, pair[1] as usize);
            map
        };
        let swaps = self.twins().flat_map(|twins| twins.windows(2)).map(swap);
        self.group.generators.iter().map(|map| self.graph.lift(map)).chain(swaps)
    }

    pub fn has_twin(&self, option: u32) -> bool {
        self.graph.of_option(option).is_some_and(|vertex| self.graph.twins(vertex).len() > 1)
    }

    /// By option: a number that it shares with the options of its orbit under a class's stabiliser, as long
    /// as they are outside the set.
    pub fn orbits(&self, class: &Class) -> impl Fn(u32) -> Option<u32> {
        let least = orbits(self.graph.vertices(), &class.keepers);
        move |option| self.graph.of_option(option).map(|vertex| least[vertex as usize])
    }

    /// The class of these distinct options.
    pub fn class(&self, options: &[u32], budget: &mut WorkBudget) -> Option<Class> {
        let mut set: Set =
            options.iter().filter_map(|&option| self.graph.of_option(option)).collect();
        set.sort_unstable();
        let ((least, stabiliser), keepers) = if let Some(labels) = &self.labels {
            (
                descent::least_image(set, self.cosets.iter().zip(labels), &self.inverses, budget)?,
                Vec::new(),
            )
        } else {
            let mut times = vec![0; self.graph.options()];
            for &vertex in &set {
                times[vertex as usize] += 1;
            }
            let mut partition = Partition::new(&self.graph, &times);
            partition.refine(|_| true, budget)?;
            let group =
                Some(keeping(&self.graph, partition.clone(), budget)).filter(|g| g.is_whole)?;
            (
                (self.least_image(&set, partition, group.clone(), budget)?, group.order()),
                group.generators,
            )
        };
        let mut size = self.group.order().divided_by(&stabiliser);
        let mut image = Vec::new();
        for run in least.chunk_by(|a, b| a == b) {
            let twins = self.graph.twins(run[0]);
            image.extend(&twins[..run.len()]);
            size = size * Count::subsets(twins.len(), run.len(), run.len());
        }
        image.sort_unstable();
        Some(Class { image, size, is_symmetric: stabiliser > 1, keepers })
    }

    /// Searches below a refined partition, given the automorphisms that keep it. Of each cell it tries one
    /// vertex of each orbit, and goes on with those that leave the least trace.
    fn least_image(
        &self,
        set: &Set,
        partition: Partition<'_>,
        group: Group,
        budget: &mut WorkBudget,
    ) -> Option<Set> {
        let mut waiting = vec![(partition, group)];
        let mut best = None::<Set>;
        while let Some((mut partition, group)) = waiting.pop() {
            let Some(cell) = partition.target() else {
                best = best.into_iter().chain([self.image(set, &partition.row, budget)?]).min();
                continue;
            };
            budget.spend(STEP_WORK * self.graph.vertices() * (group.generators.len() + 8))?;
            let least = orbits(self.graph.vertices(), &group.generators);
            let base = group.links.last().map(|link| link.base);
            let stand_in = |v: u32| base.filter(|&base| least[base as usize] == v).unwrap_or(v);
            let firsts = partition.cell(cell).iter().copied().filter(|&v| least[v as usize] == v);
            let firsts = Vec::from_iter(firsts.map(stand_in));
            let mark = partition.mark();
            let mut kept = Vec::new();
            let mut least_trace = u64::MAX;
            for vertex in firsts {
                let mut trace: u64 = 0;
                partition.single_out(vertex);
                let mix = |step: u64| {
                    trace = (trace.rotate_left(23) ^ step).wrapping_mul(0x9e37_79b9_7f4a_7c15);
                    true
                };
                partition.refine(mix, budget)?;
                if trace < least_trace {
                    kept = Vec::new();
                    least_trace = trace;
                }
                if trace == least_trace {
                    kept.push((vertex, partition.clone()));
                }
                partition.undo_to(mark);
            }
            for (vertex, partition) in kept {
                let mut below = group.clone();
                if base == Some(vertex) {
                    below.descend();
                } else if group.generators.iter().any(|map| map[vertex as usize] != vertex) {
                    below = Some(keeping(&self.graph, partition.clone(), budget))
                        .filter(|g| g.is_whole)?;
                }
                waiting.push((partition, below));
            }
        }
        best
    }

    /// The image of a set under the element that brings the earliest vertices of a row to the base.
    fn image(&self, set: &Set, row: &[u32], budget: &mut WorkBudget) -> Option<Set> {
        let mut set = set.clone();
        let mut row = row.to_vec();
        let mut places = vec![0; row.len()];
        for words in &self.cosets {
            for (place, &vertex) in (0..).zip(&row) {
                places[vertex as usize] = place;
            }
            let (_, word) = words.iter().min_by_key(|(point, _)| places[*point as usize])?;
            budget.spend(STEP_WORK * row.len() * (word.len() + 1))?;
            for inverse in word.iter().map(|&inverse| &self.inverses[inverse]) {
                for vertex in row.iter_mut().chain(&mut set) {
                    *vertex = inverse[*vertex as usize];
                }
            }
        }
        set.sort_unstable();
        Some(set)
    }

    fn twins(&self) -> impl Iterator<Item = &[u32]> {
        (0..self.graph.options() as u32).map(|vertex| self.graph.twins(vertex))
    }
}

/// The order of a graph's group, times the factorial of each number of twins.
fn whole_order(graph: &Graph, group: &Group, budget: &mut WorkBudget) -> Option<Count> {
    let mut factors = VecDeque::from([group.order()]);
    for vertex in 0..graph.options() as u32 {
        factors.extend((2..=graph.twins(vertex).len() as u64).map(Count::from));
    }
    // Factors of like length are multiplied, so that the time is not quadratic.
    loop {
        let one = factors.pop_front()?;
        let Some(other) = factors.pop_front() else { return Some(one) };
        budget.spend(64 * other.limbs().len())?;
        factors.push_back(one * other);
    }
}
