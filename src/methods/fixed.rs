//! Looking for a solution among those that some symmetry fixes.
//!
//! They are the solutions of a far smaller problem, and that is how large designs and colourings are
//! found. Each round draws a subgroup at random, and searches its problem for a while. Failure proves
//! nothing.

use std::sync::Arc;

use foldhash::HashSet;

use super::engine::Engine;
use super::method::{Method, Slice, Status};
use super::task::Task;
use crate::analysis::Lists;
use crate::analysis::symmetry::{Graph, detect, fixed, orbits};
use crate::digest::Digest;
use crate::engine::{Backtracker, Budget, Cube, Guide, Halt, Links, Reply, Setup, Sink};
use crate::random::{Random, luby};
use crate::work::WorkBudget;

/// The work, for each entry, of the first try at finding the group, and of making a smaller problem.
pub(crate) const ENTRY_WORK: u64 = 1 << 10;
const BUILDING_WORK: u64 = 100;

/// The unit of a round's length, as a multiple of the work of making its problem.
const ROUND: u64 = 4;

/// It gives up after this many subgroups, or after this many in a row that were of no use.
const MOST_TRIES: u64 = 1 << 16;
const MOST_MISSES: u32 = 64;

/// The fewest elements that random ones are mixed from, and the steps for each before the first.
const POOL: usize = 8;
const MIXING: usize = 12;

struct Subgroups<'p> {
    setup: Setup<'p>,
    random: Random,
    /// The work of the next try at finding the group.
    allowance: u64,
    /// Permutations of the options that generate it, once it is found.
    pool: Vec<Vec<u32>>,
    /// The rounds that have run out of work, and all rounds.
    round: u64,
    tries: u64,
    /// Hashes of the orbits of the subgroups whose solutions have all been met.
    exhausted: HashSet<u128>,
    /// How many draws in a row have been of no use.
    misses: u32,
    memory: usize,
}

/// The smaller problems have no hooks, no projection and no costs.
pub(crate) fn serves(task: &Task<'_>) -> bool {
    let Task { setup, pruners, goal, .. } = task;
    pruners.is_empty() && !setup.guide.projects() && setup.sense.is_none() && goal.finds()
}

pub(crate) fn start<'p>(task: &Task<'p>) -> Box<dyn Method + 'p> {
    let setup = task.setup.clone();
    let random = task.random(Engine::Fixed);
    let allowance = setup.tuning.first_slice + ENTRY_WORK * setup.model.entries.len() as u64;
    Box::new(Subgroups {
        setup,
        random,
        allowance,
        pool: Vec::new(),
        round: 0,
        tries: 0,
        exhausted: HashSet::default(),
        misses: 0,
        memory: task.memory,
    })
}

impl Method for Subgroups<'_> {
    fn run(&mut self, cube: &mut Cube, budget: Budget, sink: &mut dyn Sink) -> Slice {
        let mut links = Links::new(self.setup.model, &self.setup.guide);
        if !links.follow(cube.steps()) || self.tries == MOST_TRIES || self.misses == MOST_MISSES {
            Slice::of(0, Status::GaveUp)
        } else if self.pool.is_empty() {
            self.find_group(&links, sink)
        } else {
            self.tries += 1;
            self.try_subgroup(&links, budget, sink)
        }
    }
}

impl Subgroups<'_> {
    fn find_group(&mut self, links: &Links<'_>, sink: &mut dyn Sink) -> Slice {
        let halt = &mut || sink.poll() == Halt::Now;
        let mut work_budget = WorkBudget::new(self.allowance, halt).with_memory(self.memory / 4);
        let residual = (&links.live_options()[..], links.used());
        let graph = Graph::of_residual(self.setup.model, residual, &|_| (0, 0), &mut work_budget);
        let found = graph.map(|graph| (detect(&graph, None, &mut work_budget), graph));
        self.allowance = self.allowance.saturating_mul(4).min(1 << 60);
        if let Some((group, graph)) = found.filter(|(group, _)| group.is_whole) {
            if group.is_trivial() {
                return Slice::of(work_budget.spent, Status::GaveUp);
            }
            let generators =
                group.generators.iter().cycle().take(POOL.max(group.generators.len() + 1));
            self.pool = generators.map(|map| graph.lift(map)).collect();
            for _ in 0..MIXING * self.pool.len() {
                let length = self.draw().len();
                if work_budget.spend(2 * length).is_none() {
                    break;
                }
            }
        }
        let status =
            if work_budget.is_out_of_memory { Status::GaveUp } else { Status::Running(None) };
        Slice::of(work_budget.spent, status)
    }

    /// A random element, by the product replacement of Celler and others.
    fn draw(&mut self) -> Vec<u32> {
        let one = self.random.below(self.pool.len());
        let other = (one + 1 + self.random.below(self.pool.len() - 1)) % self.pool.len();
        self.pool[one] = product(&self.pool[one], &self.pool[other]);
        self.pool[one].clone()
    }

    /// One element, a power of one, or two: the fewer, the smaller the subgroup.
    fn draw_generators(&mut self) -> Vec<Vec<u32>> {
        let first = self.draw();
        match self.random.below(6) {
            0 => vec![first, self.draw()],
            exponent @ (2 | 3) => {
                vec![(1..exponent).fold(first.clone(), |power, _| product(&power, &first))]
            }
            _ => vec![first],
        }
    }

    fn try_subgroup(&mut self, links: &Links<'_>, budget: Budget, sink: &mut dyn Sink) -> Slice {
        let model = self.setup.model;
        let live = links.live_options();
        let building = BUILDING_WORK * model.entries.len() as u64;
        let least = orbits(model.option_count(), &self.draw_generators());
        let name = Digest::new("orbits").list(least.iter().map(|&option| option.into())).finish();
        // A subgroup that leaves most options alone saves little.
        let orbit_count = live.iter().filter(|&&option| least[option as usize] == option).count();
        if 4 * orbit_count > 3 * live.len() || self.exhausted.contains(&name) {
            self.misses += 1;
            return Slice::of(building / 4, Status::Running(None));
        }
        self.misses = 0;
        let (smaller, members) = &fixed(model, (&live, links.used()), &least);
        let guide = Guide::default();
        let compiled = Arc::default();
        let setup = Setup { model: smaller, guide, compiled, ..self.setup.clone() };
        let mut backtracker = Backtracker::new(setup, None);
        backtracker.shake(Random::new(self.random.next()));
        let unit = self.setup.tuning.first_slice + ROUND * building;
        let budget = Budget { work: luby(self.round + 1).saturating_mul(unit), ..budget };
        let sink = &mut Expander { sink, members, chosen: links.chosen() };
        let spent = backtracker.run(&mut Cube::of([]), budget, sink);
        if spent.finished {
            self.exhausted.insert(name);
        } else {
            self.round += 1;
        }
        Slice { nodes: spent.nodes, ..Slice::of(building + spent.work, Status::Running(None)) }
    }
}

fn product(first: &[u32], then: &[u32]) -> Vec<u32> {
    first.iter().map(|&point| then[point as usize]).collect()
}

/// Passes on the solutions of a smaller problem as those of the whole.
struct Expander<'a> {
    sink: &'a mut dyn Sink,
    members: &'a Lists,
    chosen: &'a [u32],
}

impl Sink for Expander<'_> {
    fn listens(&self) -> bool {
        true
    }

    fn found(&mut self, options: &[u32]) -> Reply {
        let members = options.iter().flat_map(|&orbit| &self.members[orbit]);
        let whole: Vec<u32> = members.chain(self.chosen).copied().collect();
        self.sink.found(&whole)
    }

    fn poll(&mut self) -> Halt {
        self.sink.poll()
    }
}
