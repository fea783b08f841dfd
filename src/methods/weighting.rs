//! Local search with weights on the items, for covering and packing. It finds solutions, and proves nothing.
//!
//! It walks among the sets of options that are cheaper than the best solution. Each step mends one item
//! that is out of its bounds, and makes room and pays for that by the flips that do least harm. Every
//! item that stays out of bounds gains weight, which drives the walk out of any hollow. That is the row
//! weighting of Gao, Yao, Weise and Li.

use super::engine::Engine;
use super::goal::Goal;
use super::method::{Method, Slice, Status, most_steps};
use super::task::{Residual, Task};
use crate::analysis::{Lists, SparseSet};
use crate::engine::{Budget, Cube, Halt, Sink};
use crate::problem::{Item, NO_COLOUR};
use crate::random::Random;

/// The most flips that are compared when one must save.
const SAMPLE: usize = 64;

/// The most steps for which a flip is not undone.
const TENURE: usize = 3;

/// The work, for each entry, of setting up.
pub(crate) const ENTRY_WORK: u64 = 100;

struct Weighting<'p> {
    task: Task<'p>,
    walk: Option<Walk>,
}

/// Where most items have bounds on both sides, `tabu` and `neighbourhood` do better.
pub(crate) fn serves(task: &Task<'_>) -> bool {
    let model = task.setup.model;
    let is_wanted = task.goal == Goal::Best(1) || task.goal.finds() && task.setup.sense.is_none();
    let is_packing = task.setup.sense.is_some() && model.items.iter().all(|item| item.lo == 0);
    is_wanted
        && task.pruners.is_empty()
        && (model.is_mostly_covering() || is_packing)
        && model.entries.iter().all(|entry| entry.colour == NO_COLOUR)
}

pub(crate) fn start<'p>(task: &Task<'p>) -> Box<dyn Method + 'p> {
    Box::new(Weighting { task: task.clone(), walk: None })
}

impl Method for Weighting<'_> {
    fn run(&mut self, cube: &mut Cube, budget: Budget, sink: &mut dyn Sink) -> Slice {
        let setup = &self.task.setup;
        if self.walk.is_none()
            && let Some(residual) = self.task.residual(cube)
        {
            self.walk = Some(Walk::new(&self.task, residual));
        }
        let Some(walk) = &mut self.walk else { return Slice::of(0, Status::GaveUp) };
        let mut work = 0;
        let mut limit = i128::MAX;
        while work < budget.work && sink.poll() != Halt::Now {
            limit = limit.min(sink.cost_limit());
            while walk.work < setup.tuning.poll {
                if walk.faults.is_empty() && walk.cost <= limit {
                    let solution = walk.solution();
                    debug_assert!(setup.model.is_solution(&solution));
                    sink.found(&solution);
                    // Without costs, that leaves it nowhere to go.
                    limit = walk.cost - 1;
                }
                if walk.step(limit).is_none() {
                    return Slice::of(work + walk.work, Status::GaveUp);
                }
            }
            work += std::mem::take(&mut walk.work);
            if setup.sense.is_none() && walk.steps > most_steps(&walk.residual.part.model) {
                return Slice::of(work, Status::GaveUp);
            }
        }
        Slice::of(work, Status::Running(None))
    }
}

struct Walk {
    residual: Residual,
    columns: Lists,
    /// In the order of `columns`, if there are any.
    amounts: Vec<u64>,
    random: Random,
    /// By option: its oriented cost, and one over the size of that.
    costs: Vec<i128>,
    rates: Vec<f32>,
    is_in: Vec<bool>,
    /// By option: how much its flip would lessen the weighted excess and shortfall, and its last step.
    scores: Vec<i64>,
    flipped: Vec<u64>,
    /// By item.
    counts: Vec<u64>,
    weights: Vec<i64>,
    /// The items that are out of bounds, and the options whose flips would save.
    faults: SparseSet,
    savers: SparseSet,
    cost: i128,
    steps: u64,
    work: u64,
    /// Scratch space: the options that may be flipped next.
    candidates: Vec<u32>,
}

impl Walk {
    fn new(task: &Task<'_>, residual: Residual) -> Walk {
        let Residual { chosen, part } = &residual;
        let options = part.options.len();
        let items = part.model.items.len();
        let costs: Vec<i128> = part.options.iter().map(|&option| task.cost(&[option])).collect();
        let (columns, amounts) = Lists::columns_with_amounts(&part.model);
        let mut walk = Walk {
            columns,
            amounts,
            random: task.random(Engine::Weighting),
            rates: costs.iter().map(|cost| 1.0 / (cost.abs() as f32).max(0.5)).collect(),
            is_in: vec![false; options],
            scores: vec![0; options],
            flipped: vec![0; options],
            counts: vec![0; items],
            weights: vec![1; items],
            faults: SparseSet::new(items),
            savers: SparseSet::new(options),
            cost: task.cost(chosen),
            steps: TENURE as u64 + 1,
            work: ENTRY_WORK * task.setup.model.entries.len() as u64,
            candidates: Vec::new(),
            costs,
            residual,
        };
        for option in 0..options {
            walk.savers.put(option as u32, walk.costs[option] < 0);
        }
        for item in 0..items as u32 {
            walk.faults.put(item, walk.residual.part.model.items[item as usize].lo > 0);
            walk.credit(item, None, 1);
        }
        walk
    }

    fn solution(&self) -> Vec<u32> {
        let options = self.residual.part.model.options();
        let taken: Vec<u32> = options.filter(|&option| self.is_in[option as usize]).collect();
        self.residual.solution(&taken)
    }

    /// The result is `None` if it has nowhere to go.
    fn step(&mut self, limit: i128) -> Option<()> {
        self.steps += 1;
        self.work += 20;
        let faults = self.faults.members();
        if let Some(&item) = faults.get(self.random.below(faults.len())) {
            let tenure = 1 + self.random.below(TENURE) as u64;
            let option = self.mend(item, tenure)?;
            for place in self.residual.part.model.span(option) {
                let item = self.residual.part.model.entries[place].item;
                if self.is_over(item) {
                    self.mend(item, 0)?;
                }
            }
        }
        while self.cost > limit {
            self.save()?;
        }
        for place in 0..self.faults.members().len() {
            let item = self.faults.members()[place];
            self.weights[item as usize] += 1;
            self.credit(item, None, 1);
        }
        Some(())
    }

    fn is_over(&self, item: u32) -> bool {
        self.counts[item as usize] > self.residual.part.model.items[item as usize].hi
    }

    /// Makes the best of the flips that bring an item nearer to its bounds.
    fn mend(&mut self, item: u32, tenure: u64) -> Option<u32> {
        let is_over = self.is_over(item);
        self.candidates.clear();
        for &option in &self.columns[item] {
            if self.is_in[option as usize] == is_over {
                self.candidates.push(option);
            }
        }
        self.work += 2 * self.columns[item].len() as u64;
        self.flip_best(tenure)
    }

    /// Makes the best of some flips that save.
    fn save(&mut self) -> Option<u32> {
        let savers = self.savers.members();
        self.candidates.clear();
        if savers.len() <= SAMPLE {
            self.candidates.extend_from_slice(savers);
        } else {
            for _ in 0..SAMPLE {
                self.candidates.push(savers[self.random.below(savers.len())]);
            }
        }
        self.flip_best(0)
    }

    /// Flips the candidate with the best score for its cost, the older first. Those that were flipped
    /// within the tenure come last.
    fn flip_best(&mut self, tenure: u64) -> Option<u32> {
        let merit = |option: u32| {
            let flipped = self.flipped[option as usize];
            let gain = self.scores[option as usize] as f32 * self.rates[option as usize];
            (flipped + tenure < self.steps, gain, !flipped)
        };
        let mut best = *self.candidates.first()?;
        let mut most = merit(best);
        for &option in &self.candidates[1..] {
            if merit(option) > most {
                best = option;
                most = merit(option);
            }
        }
        self.work += 40 + 10 * self.candidates.len() as u64;
        self.flip(best);
        Some(best)
    }

    fn flip(&mut self, option: u32) {
        let score = self.scores[option as usize];
        let was_in = self.is_in[option as usize];
        for place in self.residual.part.model.span(option) {
            let item = self.residual.part.model.entries[place].item;
            let amount = self.residual.part.model.amount(place);
            let bounds = self.residual.part.model.items[item as usize];
            let before = self.counts[item as usize];
            let count = if was_in { before - amount } else { before + amount };
            self.counts[item as usize] = count;
            self.faults.put(item, !(bounds.lo..=bounds.hi).contains(&count));
            self.credit(item, Some(before), self.weights[item as usize]);
            self.work += 30;
        }
        self.scores[option as usize] = -score;
        self.is_in[option as usize] = !was_in;
        self.flipped[option as usize] = self.steps;
        let cost = self.costs[option as usize];
        let change = if was_in { -cost } else { cost };
        self.cost += change;
        self.savers.put(option, change > 0);
    }

    /// Adds `weight` times an item's worth to the scores of its options, and takes off its worth at an
    /// `earlier` count.
    fn credit(&mut self, item: u32, earlier: Option<u64>, weight: i64) {
        let count = self.counts[item as usize];
        let bounds = self.residual.part.model.items[item as usize];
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
}

/// Whether flipping an option of this amount would bring an item nearer to its bounds, or further.
#[inline]
fn worth(bounds: Item, count: u64, amount: u64, is_in: bool) -> i64 {
    let miss = |count: u64| bounds.lo.saturating_sub(count).max(count.saturating_sub(bounds.hi));
    let flipped = if is_in { count.saturating_sub(amount) } else { count + amount };
    miss(count).cmp(&miss(flipped)) as i64
}
