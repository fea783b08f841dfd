//! Tabu search among partial solutions. It finds a solution, and proves nothing.
//!
//! The chosen options never conflict. Each step takes an unmet item at random, chooses the option of it that
//! displaces least, and drops those in its way. A dropped option may not come back for a few steps. That is
//! Stinson's hill-climbing for designs, and the partial colouring of Blöchliger and Zufferey.
//!
//! A step that loses ground is taken only by chance. The best chance differs from problem to problem, so
//! several take turns.

use smallvec::SmallVec;

use super::engine::Engine;
use super::method::{Method, Slice, Status, most_steps};
use super::task::Task;
use crate::analysis::{Lists, Part, SparseSet};
use crate::engine::{Budget, Cube, Halt, Links, Sink};
use crate::problem::{Entry, NO_COLOUR};
use crate::random::Random;

/// The work, for each entry, of setting up.
pub(crate) const ENTRY_WORK: u64 = 60;

/// The chances, in turn, of a step that loses ground.
const CHANCES: [f64; 3] = [1.0, 0.2, 0.04];

/// The most options that a step compares, and the most steps for which a dropped one stays out.
const SAMPLE: usize = 256;
const TENURE: usize = 8;

struct Tabu<'p> {
    task: Task<'p>,
    walk: Option<Walk>,
}

/// A step is judged as if each option were needed for all its items, which is far out in a covering problem.
pub(crate) fn serves(task: &Task<'_>) -> bool {
    let Task { setup, pruners, goal, .. } = task;
    goal.finds() && pruners.is_empty() && setup.sense.is_none() && !setup.model.is_mostly_covering()
}

pub(crate) fn start<'p>(task: &Task<'p>) -> Box<dyn Method + 'p> {
    Box::new(Tabu { task: task.clone(), walk: None })
}

impl Method for Tabu<'_> {
    fn run(&mut self, cube: &mut Cube, budget: Budget, sink: &mut dyn Sink) -> Slice {
        let setup = &self.task.setup;
        if self.walk.is_none() {
            let mut links = Links::new(setup.model, &setup.guide);
            if links.follow(cube.steps()) && links.make_forced_moves() {
                let part = Part::residual(setup.model, &links.live_options(), links.used());
                self.walk = Some(Walk::new(part, links.chosen(), self.task.random(Engine::Tabu)));
                return Slice::of(
                    ENTRY_WORK * setup.model.entries.len() as u64,
                    Status::Running(None),
                );
            }
        }
        let Some(walk) = &mut self.walk else { return Slice::of(0, Status::GaveUp) };
        let mut slice = Slice::of(0, Status::Running(None));
        while slice.work < budget.work && slice.nodes < budget.nodes && sink.poll() != Halt::Now {
            walk.work = 0;
            while walk.work < setup.tuning.poll
                && slice.nodes < budget.nodes
                && !walk.unmet.is_empty()
            {
                walk.step();
                slice.nodes += 1;
            }
            slice.work += walk.work;
            if walk.unmet.is_empty() {
                let solution = walk.solution();
                debug_assert!(setup.model.is_solution(&solution));
                sink.found(&solution);
            }
            if walk.unmet.is_empty() || walk.steps > most_steps(&walk.part.model) {
                return Slice { status: Status::GaveUp, ..slice };
            }
        }
        slice
    }
}

/// What the chosen options make of an item.
#[derive(Clone, Default)]
struct Holding {
    /// Those that hold it, the oldest first, and the colour that they give it.
    options: SmallVec<[u32; 4]>,
    colour: u32,
    used: u64,
}

/// What is known of an option.
#[derive(Clone, Copy, Default)]
struct Record {
    /// The number of its items that call for an option.
    worth: u32,
    /// The first step at which it may be chosen, or `CHOSEN`.
    free_from: u64,
    /// The last appraisal that found it in the way.
    appraisal: u64,
}

const CHOSEN: u64 = u64::MAX;

struct Walk {
    given: Vec<u32>,
    part: Part,
    columns: Lists,
    holdings: Vec<Holding>,
    records: Vec<Record>,
    unmet: SparseSet,
    random: Random,
    steps: u64,
    appraisals: u64,
    work: u64,
}

impl Walk {
    fn new(part: Part, given: &[u32], random: Random) -> Walk {
        let model = &part.model;
        let mut unmet = SparseSet::new(model.items.len());
        for (item, bounds) in (0..).zip(&model.items) {
            unmet.put(item, bounds.lo > 0);
        }
        let mut records = vec![Record::default(); model.option_count()];
        for (option, record) in (0..).zip(&mut records) {
            let calls = |entry: &&Entry| model.items[entry.item as usize].lo > 0;
            record.worth = model.row(option).iter().filter(calls).count() as u32;
        }
        Walk {
            given: given.to_vec(),
            columns: Lists::columns(model),
            holdings: vec![Holding::default(); model.items.len()],
            records,
            unmet,
            random,
            steps: 0,
            appraisals: 0,
            work: 0,
            part,
        }
    }

    fn solution(&self) -> Vec<u32> {
        let mut solution = self.given.clone();
        for (&option, record) in self.part.options.iter().zip(&self.records) {
            if record.free_from == CHOSEN {
                solution.push(option);
            }
        }
        solution
    }

    fn step(&mut self) {
        self.steps += 1;
        self.work += 100;
        let item = self.unmet.members()[self.random.below(self.unmet.members().len())];
        let Some((option, gain)) = self.best_option(item) else { return };
        if gain < 0 && self.random.fraction() >= self.chance() {
            return;
        }
        for place in self.part.model.span(option) {
            while let Some(&rival) = self.in_the_way(place).first() {
                self.drop(rival);
            }
        }
        self.choose(option);
    }

    /// Turns grow with the steps so far.
    fn chance(&self) -> f64 {
        let turn = (self.steps / self.holdings.len() as u64).isqrt() / 4;
        CHANCES[turn as usize % CHANCES.len()]
    }

    /// Of an item's options that are free to be chosen, one that gains most, with that gain.
    fn best_option(&mut self, item: u32) -> Option<(u32, i64)> {
        let size = self.columns[item].len();
        let mut best = None;
        let mut most = i64::MIN;
        let mut ties = 0;
        for turn in 0..size.min(SAMPLE) {
            let place = if size <= SAMPLE { turn } else { self.random.below(size) };
            let option = self.columns[item][place];
            if self.records[option as usize].free_from > self.steps {
                continue;
            }
            let gain = self.appraise(option, most);
            if gain >= most {
                ties = if gain == most { ties + 1 } else { 1 };
                most = gain;
                if ties == 1 || self.random.below(ties) == 0 {
                    best = Some((option, gain));
                }
            }
        }
        best
    }

    /// An option's worth, less that of those in its way. Once that is under `least`, it is not made exact.
    #[inline]
    fn appraise(&mut self, option: u32, least: i64) -> i64 {
        self.appraisals += 1;
        let mut gain = i64::from(self.records[option as usize].worth);
        for place in self.part.model.span(option) {
            self.work += 16;
            let item = self.part.model.entries[place].item as usize;
            for &rival in &self.holdings[item].options[..self.in_the_way(place).len()] {
                let record = &mut self.records[rival as usize];
                if record.appraisal != self.appraisals {
                    record.appraisal = self.appraisals;
                    gain -= i64::from(record.worth);
                }
            }
            if gain < least {
                break;
            }
        }
        gain
    }

    /// The chosen options that must go for the entry at this place: all that give its item another colour,
    /// or the oldest if there is no room.
    #[inline]
    fn in_the_way(&self, place: usize) -> &[u32] {
        let model = &self.part.model;
        let Entry { item, colour } = model.entries[place];
        let holding = &self.holdings[item as usize];
        if colour != holding.colour {
            &holding.options
        } else if colour == NO_COLOUR
            && holding.used + model.amount(place) > model.items[item as usize].hi
        {
            &holding.options[..1]
        } else {
            &[]
        }
    }

    fn choose(&mut self, option: u32) {
        self.records[option as usize].free_from = CHOSEN;
        for (Entry { item, colour }, amount) in self.part.model.terms(option) {
            let holding = &mut self.holdings[item as usize];
            holding.options.push(option);
            holding.colour = colour;
            holding.used += amount;
            self.unmet.put(item, holding.used < self.part.model.items[item as usize].lo);
            self.work += 24;
        }
    }

    fn drop(&mut self, option: u32) {
        self.records[option as usize].free_from = self.steps + 2 + self.random.below(TENURE) as u64;
        for (Entry { item, .. }, amount) in self.part.model.terms(option) {
            let holding = &mut self.holdings[item as usize];
            holding.options.retain(|&mut other| other != option);
            holding.used -= amount;
            self.unmet.put(item, holding.used < self.part.model.items[item as usize].lo);
            self.work += 24 + 2 * holding.options.len() as u64;
        }
    }
}
