//! Tabu search among partial solutions. It finds solutions, and proves nothing.
//!
//! The chosen options never conflict. Each step takes an unmet item at random, chooses the option of it that
//! displaces least, and drops those in its way. A dropped option may not come back for a few steps. That is
//! Stinson's hill-climbing for designs, and the partial colouring of Blöchliger and Zufferey.
//!
//! A step that loses ground is taken only by chance. The best chance differs from problem to problem, so
//! several take turns, and the one that has lately left fewest items unmet gets most.

use super::engine::Engine;
use super::method::{Method, Slice, Status, most_steps};
use super::task::{Residual, Task};
use crate::analysis::{Lists, SparseSet};
use crate::engine::{Budget, Cube, Halt, Sink};
use crate::problem::{Entry, NO_COLOUR};
use crate::random::Random;

/// The work, for each entry, of setting up.
pub(crate) const ENTRY_WORK: u64 = 60;

/// The chances of a step that loses ground.
const CHANCES: [f64; 3] = [0.2, 0.04, 1.0];

/// Once each chance has had a turn, one turn in this many still goes to them in rotation.
const TRIAL_EVERY: usize = 4;

/// The steps of a turn, for each item. Later turns are longer.
const TURN: usize = 8;

/// The most options that a step compares, and the most steps for which a dropped one stays out.
const SAMPLE: usize = 256;
const TENURE: usize = 8;

/// In a list it offers at most this many solutions, some of which may be the same.
const MOST_SOLUTIONS: u32 = 256;

struct Tabu<'p> {
    task: Task<'p>,
    walk: Option<Walk>,
}

/// Covering problems are left out, since a step assumes that to drop an option leaves all its items unmet.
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
        if self.walk.is_none()
            && let Some(residual) = self.task.residual(cube)
        {
            self.walk = Some(Walk::new(residual, self.task.random(Engine::Tabu)));
            return Slice::of(ENTRY_WORK * setup.model.entries.len() as u64, Status::Running(None));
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
                let solution = walk.residual.solution(&walk.chosen());
                debug_assert!(setup.model.is_solution(&solution));
                sink.found(&solution);
                walk.solutions += 1;
                let is_enough = self.task.goal.is_single() || walk.solutions == MOST_SOLUTIONS;
                if is_enough || !walk.move_on() {
                    slice.status = Status::GaveUp;
                }
                return slice;
            }
            if walk.steps > most_steps(&walk.residual.part.model) {
                return Slice { status: Status::GaveUp, ..slice };
            }
        }
        slice
    }
}

/// Which of the chances is in force.
#[derive(Default)]
struct Rotation {
    number: usize,
    steps_left: usize,
    chance: usize,
    /// By chance: the fewest items that were unmet late in its last turn.
    fewest: [usize; CHANCES.len()],
    length: usize,
}

impl Rotation {
    /// The chance for the next step.
    fn step(&mut self, unmet: usize, items: usize) -> f64 {
        if self.steps_left == 0 {
            let best = (0..CHANCES.len()).min_by_key(|&chance| self.fewest[chance]).unwrap_or(0);
            let is_due = self.number > TRIAL_EVERY && self.number % TRIAL_EVERY == TRIAL_EVERY - 1;
            let is_trial = self.number < CHANCES.len() || is_due;
            self.chance = if is_trial { self.number % CHANCES.len() } else { best };
            self.fewest[self.chance] = usize::MAX;
            self.number += 1;
            self.length = TURN * items * self.number.isqrt();
            self.steps_left = self.length;
        }
        self.steps_left -= 1;
        if 2 * self.steps_left < self.length {
            self.fewest[self.chance] = unmet.min(self.fewest[self.chance]);
        }
        CHANCES[self.chance]
    }
}

/// What the chosen options make of an item.
#[derive(Clone)]
struct Holding {
    /// Those that hold it, the oldest first, and the colour that they give it.
    options: Vec<u32>,
    colour: u32,
    /// How much more it may be held. Options that share a colour take no room.
    room: u64,
    /// It is unmet while it has more room than this.
    spare: u64,
}

impl Holding {
    /// The options that must go for an entry: all that give another colour, or the oldest if there is no room.
    #[inline]
    fn in_the_way(&self, colour: u32, amount: u64) -> &[u32] {
        let count = if colour != self.colour {
            self.options.len()
        } else {
            usize::from(amount > self.room)
        };
        &self.options[..count]
    }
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
    residual: Residual,
    columns: Lists,
    holdings: Vec<Holding>,
    records: Vec<Record>,
    unmet: SparseSet,
    random: Random,
    rotation: Rotation,
    steps: u64,
    solutions: u32,
    appraisals: u64,
    work: u64,
}

impl Walk {
    fn new(residual: Residual, random: Random) -> Walk {
        let model = &residual.part.model;
        let mut unmet = SparseSet::new(model.items.len());
        let mut holdings = Vec::new();
        for (item, bounds) in (0..).zip(&model.items) {
            holdings.push(Holding {
                options: Vec::new(),
                colour: NO_COLOUR,
                room: bounds.hi,
                spare: bounds.hi - bounds.lo,
            });
            unmet.put(item, bounds.lo > 0);
        }
        let mut records = vec![Record::default(); model.option_count()];
        for (option, record) in (0..).zip(&mut records) {
            let calls = |entry: &&Entry| model.items[entry.item as usize].lo > 0;
            record.worth = model.row(option).iter().filter(calls).count() as u32;
        }
        Walk {
            columns: Lists::columns(model),
            holdings,
            records,
            unmet,
            random,
            rotation: Rotation::default(),
            steps: 0,
            solutions: 0,
            appraisals: 0,
            work: 0,
            residual,
        }
    }

    /// By their numbers in the part.
    fn chosen(&self) -> Vec<u32> {
        let is_chosen = |&option: &u32| self.records[option as usize].free_from == CHOSEN;
        self.residual.part.model.options().filter(is_chosen).collect()
    }

    /// Leaves a solution, by dropping one of its options. The result is false if it has none.
    fn move_on(&mut self) -> bool {
        let chosen = self.chosen();
        let Some(&option) = chosen.get(self.random.below(chosen.len())) else { return false };
        self.unchoose(option);
        true
    }

    fn step(&mut self) {
        self.steps += 1;
        self.work += 100;
        let unmet = self.unmet.members();
        let chance = self.rotation.step(unmet.len(), self.holdings.len());
        let item = unmet[self.random.below(unmet.len())];
        let Some((option, gain)) = self.best_option(item) else { return };
        if gain < 0 && self.random.fraction() >= chance {
            return;
        }
        for place in self.residual.part.model.span(option) {
            let Entry { item, colour } = self.residual.part.model.entries[place];
            let amount = self.residual.part.model.amount(place);
            while let Some(&rival) = self.holdings[item as usize].in_the_way(colour, amount).first()
            {
                self.unchoose(rival);
            }
        }
        self.choose(option);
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
        for (Entry { item, colour }, amount) in self.residual.part.model.terms(option) {
            self.work += 12;
            for &rival in self.holdings[item as usize].in_the_way(colour, amount) {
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

    fn choose(&mut self, option: u32) {
        self.records[option as usize].free_from = CHOSEN;
        for (Entry { item, colour }, amount) in self.residual.part.model.terms(option) {
            let holding = &mut self.holdings[item as usize];
            holding.options.push(option);
            holding.colour = colour;
            holding.room -= if colour == NO_COLOUR { amount } else { 0 };
            self.unmet.put(item, holding.room > holding.spare);
            self.work += 24;
        }
    }

    fn unchoose(&mut self, option: u32) {
        self.records[option as usize].free_from = self.steps + 2 + self.random.below(TENURE) as u64;
        for (Entry { item, colour }, amount) in self.residual.part.model.terms(option) {
            let holding = &mut self.holdings[item as usize];
            holding.options.retain(|&other| other != option);
            holding.room += if colour == NO_COLOUR { amount } else { 0 };
            self.unmet.put(item, holding.room > holding.spare);
            self.work += 24 + 2 * holding.options.len() as u64;
        }
    }
}
