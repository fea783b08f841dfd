//! Local search with weights on the items: good solutions to covering problems, and no proof.
//!
//! It walks among the sets of options that are cheaper than the best solution. Each step mends one item
//! that is out of its bounds, and pays for that by the flips that do least harm for what they save. Every
//! item that stays out of bounds gains weight, which drives the walk out of any hollow. That is the row
//! weighting of Gao, Yao, Weise and Li.

use super::goal::Goal;
use super::method::{Method, Slice, Status};
use super::task::Task;
use crate::analysis::{Lists, Part};
use crate::engine::{Budget, Cube, Halt, Links, Sink};
use crate::problem::{Item, Model, NO_COLOUR, Sense};
use crate::random::Random;

/// The most flips that are compared when one must save.
const SAMPLE: usize = 64;

/// The work, for each entry, of setting up.
pub(crate) const ENTRY_WORK: u64 = 100;

struct Weighting<'p> {
    task: Task<'p>,
    walk: Option<Walk>,
}

/// Where items have upper bounds too, neighbourhood search does better.
pub(crate) fn serves(task: &Task<'_>) -> bool {
    let model = task.setup.model;
    let is_open = |item: &&Item| item.lo > 0 && item.hi / 4 > item.lo;
    let others = model.items.len() - model.items.iter().filter(is_open).count();
    task.goal == Goal::Best(1)
        && task.pruners.is_empty()
        && 8 * others <= model.items.len()
        && model.entries.iter().all(|entry| entry.colour == NO_COLOUR)
}

pub(crate) fn start<'p>(task: &Task<'p>) -> Box<dyn Method + 'p> {
    Box::new(Weighting { task: task.clone(), walk: None })
}

impl Method for Weighting<'_> {
    fn run(&mut self, cube: &mut Cube, budget: Budget, sink: &mut dyn Sink) -> Slice {
        let (setup, sense) = (&self.task.setup, self.task.setup.sense.unwrap_or(Sense::Least));
        if self.walk.is_none() {
            let mut links = Links::new(setup.model, &setup.guide);
            self.walk = links
                .follow(cube.steps())
                .then(|| Walk::new(setup.model, &links, sense, self.task.random()));
        }
        let Some(walk) = &mut self.walk else { return Slice::of(0, Status::GaveUp) };
        let (mut work, mut limit) = (0, sink.cost_limit());
        while work < budget.work && sink.poll() != Halt::Now {
            while walk.work < setup.tuning.poll {
                if walk.faults.members.is_empty() && walk.cost <= limit {
                    let solution = walk.solution();
                    debug_assert!(setup.model.is_solution(&solution));
                    sink.found(&solution);
                    limit = walk.cost - 1;
                }
                if walk.step(limit).is_none() {
                    return Slice::of(work + walk.work, Status::GaveUp);
                }
            }
            (work, limit) = (work + std::mem::take(&mut walk.work), limit.min(sink.cost_limit()));
        }
        Slice::of(work, Status::Running(None))
    }
}

/// A set of numbers that can be listed.
struct Set {
    members: Vec<u32>,
    places: Vec<u32>,
}

impl Set {
    fn new(bound: usize) -> Set {
        Set { members: Vec::new(), places: vec![u32::MAX; bound] }
    }

    fn put(&mut self, number: u32, is_in: bool) {
        let place = self.places[number as usize];
        if is_in && place == u32::MAX {
            self.places[number as usize] = self.members.len() as u32;
            self.members.push(number);
        } else if !is_in && place != u32::MAX {
            self.members.swap_remove(place as usize);
            self.members.get(place as usize).inspect(|&&moved| self.places[moved as usize] = place);
            self.places[number as usize] = u32::MAX;
        }
    }
}

struct Walk {
    given: Vec<u32>,
    part: Part,
    columns: Lists,
    /// In the order of `columns`, if there are any.
    amounts: Vec<u64>,
    random: Random,
    /// By option. A score is by how much its flip would lessen the weighted excess and shortfall.
    costs: Vec<i128>,
    prices: Vec<f32>,
    is_in: Vec<bool>,
    scores: Vec<i64>,
    flipped: Vec<u64>,
    /// By item.
    counts: Vec<u64>,
    weights: Vec<i64>,
    /// The items that are out of bounds, and the options whose flips would save.
    faults: Set,
    savers: Set,
    cost: i128,
    steps: u64,
    work: u64,
}

impl Walk {
    fn new(model: &Model, links: &Links<'_>, sense: Sense, random: Random) -> Walk {
        let part = Part::residual(model, &links.live_options(), links.used());
        let (options, items) = (part.options.len(), part.model.items.len());
        let costs: Vec<_> =
            part.options.iter().map(|&o| sense.orient(model.cost(o).into())).collect();
        let (columns, amounts) = Lists::columns_with_amounts(&part.model);
        let mut walk = Walk {
            given: links.chosen().to_vec(),
            columns,
            amounts,
            random,
            prices: costs.iter().map(|cost| 1.0 / (cost.abs() as f32).max(0.5)).collect(),
            is_in: vec![false; options],
            scores: vec![0; options],
            flipped: vec![0; options],
            counts: vec![0; items],
            weights: vec![1; items],
            faults: Set::new(items),
            savers: Set::new(options),
            cost: sense.orient(model.total_cost(links.chosen())),
            steps: 4,
            work: ENTRY_WORK * model.entries.len() as u64,
            costs,
            part,
        };
        (0..options).for_each(|option| walk.savers.put(option as u32, walk.costs[option] < 0));
        for item in 0..items as u32 {
            walk.faults.put(item, walk.part.model.items[item as usize].lo > 0);
            walk.credit(item, None, 1);
        }
        walk
    }

    fn solution(&self) -> Vec<u32> {
        let chosen = self.part.options.iter().zip(&self.is_in).filter(|pair| *pair.1);
        chosen.map(|pair| *pair.0).chain(self.given.iter().copied()).collect()
    }

    /// Adds `weight` times an item's worth to the scores of its options, and takes off its worth at an
    /// `earlier` count.
    fn credit(&mut self, item: u32, earlier: Option<u64>, weight: i64) {
        let (count, bounds) = (self.counts[item as usize], self.part.model.items[item as usize]);
        let change = |amount, is_in| {
            let before = earlier.map_or(0, |count| worth(bounds, count, amount, is_in));
            weight * (worth(bounds, count, amount, is_in) - before)
        };
        let options = &self.columns[item];
        if self.amounts.is_empty() {
            let changes = [change(1, false), change(1, true)];
            if changes == [0, 0] {
                return;
            }
            for &option in options {
                self.scores[option as usize] += changes[usize::from(self.is_in[option as usize])];
            }
        } else {
            for (&option, &amount) in options.iter().zip(&self.amounts[self.columns.span(item)]) {
                self.scores[option as usize] += change(amount, self.is_in[option as usize]);
            }
        }
        self.work += 12 + 3 * options.len() as u64;
    }

    fn flip(&mut self, option: u32) {
        let place = option as usize;
        let (score, was_in) = (self.scores[place], self.is_in[place]);
        for entry in self.part.model.span(option) {
            let item = self.part.model.entries[entry].item;
            let amount = self.part.model.amount(entry);
            let (before, bounds) =
                (self.counts[item as usize], self.part.model.items[item as usize]);
            let count = if was_in { before - amount } else { before + amount };
            self.counts[item as usize] = count;
            self.faults.put(item, !(bounds.lo..=bounds.hi).contains(&count));
            self.credit(item, Some(before), self.weights[item as usize]);
            self.work += 30;
        }
        (self.scores[place], self.is_in[place], self.flipped[place]) =
            (-score, !was_in, self.steps);
        let change = if was_in { -self.costs[place] } else { self.costs[place] };
        self.cost += change;
        self.savers.put(option, change > 0);
    }

    /// The flip with the best score for its cost, the older first, but for those just made.
    fn best(&self, options: impl Iterator<Item = u32>, tenure: u64) -> Option<u32> {
        let merit = |option: u32| {
            let flipped = self.flipped[option as usize];
            let rate = self.scores[option as usize] as f32 * self.prices[option as usize];
            ((flipped + tenure < self.steps, rate, !flipped), option)
        };
        options.map(merit).reduce(|a, b| if b.0 > a.0 { b } else { a }).map(|best| best.1)
    }

    /// The result is `None` if it has nowhere to go.
    fn step(&mut self, limit: i128) -> Option<()> {
        self.steps += 1;
        if let Some(&item) = self.faults.members.get(self.random.below(self.faults.members.len())) {
            let is_over = self.counts[item as usize] > self.part.model.items[item as usize].hi;
            let options =
                self.columns[item].iter().copied().filter(|&o| self.is_in[o as usize] == is_over);
            let tenure = 1 + self.random.below(3) as u64;
            self.work += 40 + 8 * self.columns[item].len() as u64;
            self.flip(self.best(options, tenure)?);
        }
        while self.cost > limit {
            let (savers, mut random) = (&self.savers.members, Random::new(self.random.next()));
            let pick = |turn| {
                savers[if savers.len() <= SAMPLE { turn } else { random.below(savers.len()) }]
            };
            self.work += 40 + 12 * savers.len().min(SAMPLE) as u64;
            self.flip(self.best((0..savers.len().min(SAMPLE)).map(pick), 0)?);
        }
        for place in 0..self.faults.members.len() {
            let item = self.faults.members[place];
            self.weights[item as usize] += 1;
            self.credit(item, None, 1);
        }
        self.work += 20;
        Some(())
    }
}

/// Whether flipping an option of this amount would bring an item nearer to its bounds, or further.
#[inline]
fn worth(bounds: Item, count: u64, amount: u64, is_in: bool) -> i64 {
    let miss = |count: u64| bounds.lo.saturating_sub(count).max(count.saturating_sub(bounds.hi));
    let flipped = if is_in { count.saturating_sub(amount) } else { count + amount };
    miss(count).cmp(&miss(flipped)) as i64
}
