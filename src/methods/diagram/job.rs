//! The phases of one job: reading a cube, planning an order, compiling it, and sweeping.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::builder::{Build, Builder};
use super::front::Thresholds;
use super::layout::Layout;
use super::order::Order;
use super::plan::Planner;
use super::residual::{Allowance, Residual};
use super::stepper::{self, Stepper};
use super::store::Records;
use super::sweep::{Course, Sweep};
use super::weight::StateWeight;
use crate::Count;
use crate::dag::{Dag, NO_OPTION};
use crate::engine::{Budget, Links, Setup, Step};
use crate::methods::goal::Goal;
use crate::problem::Sense;
use crate::work::WorkBudget;

/// The work, for each entry and item, of the stages of the set-up, which cannot be paused.
const READING_WORK: u64 = 72;
const COMPILING_WORK: u64 = 40;

/// The bits of the last word of what is saved: whether an allowance was set aside, and whether the
/// order follows a tree.
const SAVED_ASIDE: u64 = 1;
const SAVED_TREE: u64 = 2;

/// A goal on one cube, which goes on only as far as it is paid for. Threads may share it.
///
/// If costs have a sense, one solution is a cheapest one within the limit, and `Best` gets all solutions.
/// The other goals range over all within the limit, and are given up if some are below it.
pub(crate) struct Job {
    goal: Goal,
    /// The bytes that may be used.
    memory: usize,
    progress: Mutex<Progress>,
}

pub(crate) enum Answer {
    /// For a count: its breakdown too, if that is the goal.
    Counted(Count, Vec<(i128, Count)>),
    /// The solutions, or for a goal that needs just one, that one.
    Graph(Dag),
}

/// How a job stands.
pub(crate) enum Outlook {
    /// With a guess at the work still needed, which is infinite until there is an order, and the
    /// number of threads that could share it.
    Running {
        left: f64,
        threads: usize,
    },
    /// Another thread has all that there is to do, or has been given the answer.
    Taken,
    Done(Answer),
    GaveUp,
}

enum Phase {
    Fresh(Vec<Step>),
    Planning(Residual, Box<Planner>),
    Planned(Residual, Order),
    Sweeping(Arc<Sweep>),
    Building(Box<Builder>),
    Done(Answer),
    Answered,
    GaveUp,
}

struct Progress {
    phase: Phase,
    /// The work paid towards the next stage of the set-up.
    paid: u64,
    left: f64,
    /// What the order said that the sweep would cost.
    cost: Option<f64>,
    is_tree: bool,
    /// The options that the cube's decisions chose.
    chosen: Vec<u32>,
    /// The item that has been set aside from the residual, if one has.
    allowance: Option<Allowance>,
    saved: Vec<u64>,
}

/// What each call is told.
#[derive(Clone, Copy)]
pub(crate) struct Terms<'t, 'p> {
    pub setup: &'t Setup<'p>,
    /// The highest oriented cost that is still of interest.
    pub limit: i128,
}

impl Job {
    pub fn new(steps: &[Step], goal: Goal, memory: usize) -> Job {
        let progress = Progress {
            phase: Phase::Fresh(steps.into()),
            paid: 0,
            left: f64::INFINITY,
            cost: None,
            is_tree: false,
            chosen: Vec::new(),
            allowance: None,
            saved: Vec::new(),
        };
        Job { goal, memory, progress: Mutex::new(progress) }
    }

    /// Goes on for at most about a budget, and says what it spent. Its nodes are the states that it
    /// expands. Work too little for a stage of the set-up is saved up. Only the last stage of a graph is
    /// long, and that asks whether to `halt`.
    pub fn advance(
        &self,
        terms: Terms<'_, '_>,
        budget: Budget,
        halt: &mut dyn FnMut() -> bool,
    ) -> (Outlook, Budget) {
        let mut progress = self.lock();
        let mut spent = Budget { work: 0, nodes: 0 };
        let mut threads = 1;
        if let Phase::Sweeping(sweep) = &progress.phase {
            let sweep = sweep.clone();
            drop(progress);
            let course = sweep.advance(budget, &mut spent);
            progress = self.lock();
            match course {
                Course::Running(left, room) => (progress.left, threads) = (left, room),
                Course::Taken => return (Outlook::Taken, spent),
                Course::Ended(ends) => {
                    progress.phase = self.counted(&mut progress, terms, &*sweep.program, &ends);
                }
                Course::Failed => progress.phase = Phase::GaveUp,
            }
        } else {
            progress.phase = match std::mem::replace(&mut progress.phase, Phase::GaveUp) {
                Phase::Building(builder) => {
                    self.build(&mut progress, terms, builder, (budget, &mut spent), halt)
                }
                phase => {
                    let next =
                        self.set_up(&mut progress, terms, phase, budget.work, &mut spent.work);
                    next.unwrap_or(Phase::GaveUp)
                }
            };
        }
        let outlook = match std::mem::replace(&mut progress.phase, Phase::Answered) {
            Phase::Done(answer) => Outlook::Done(answer),
            Phase::Answered => Outlook::Taken,
            Phase::GaveUp => {
                progress.phase = Phase::GaveUp;
                Outlook::GaveUp
            }
            phase => {
                progress.phase = phase;
                Outlook::Running { left: progress.left, threads }
            }
        };
        (outlook, spent)
    }

    /// The work of the sweep by its order, once there is one.
    pub fn cost(&self) -> Option<f64> {
        self.lock().cost
    }

    /// What has been swept so far, if that can be saved.
    pub fn save(&self) -> Option<Vec<u64>> {
        let progress = self.lock();
        let Phase::Sweeping(sweep) = &progress.phase else { return None };
        let sweep = sweep.clone();
        let aside = if progress.allowance.is_some() { SAVED_ASIDE } else { 0 };
        let tree = if progress.is_tree { SAVED_TREE } else { 0 };
        drop(progress);
        let mut saved = sweep.save()?;
        saved.push(aside | tree);
        Some(saved)
    }

    /// Takes up what was saved, if it turns out to belong to this job.
    pub fn restore(&self, saved: &[u64]) {
        self.lock().saved = saved.into();
    }

    fn lock(&self) -> MutexGuard<'_, Progress> {
        self.progress.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Whether the goal needs no more than the number of ways to each state.
    fn only_counts(&self, setup: &Setup<'_>) -> bool {
        self.goal == Goal::Count || self.tallies(setup)
    }

    /// Whether the states tell sizes or costs apart.
    fn tallies(&self, setup: &Setup<'_>) -> bool {
        matches!(self.goal, Goal::BySize | Goal::ByCost) && setup.sense.is_none()
    }

    /// The sense in which only the best ways to each state are kept.
    fn sense(&self, setup: &Setup<'_>) -> Option<Sense> {
        setup.sense.filter(|_| !matches!(self.goal, Goal::Best(2..)))
    }

    fn nothing(&self, setup: &Setup<'_>) -> Phase {
        Phase::Done(if self.only_counts(setup) {
            Answer::Counted(Count::ZERO, Vec::new())
        } else {
            Answer::Graph(Dag::empty())
        })
    }

    /// Works on a phase before the sweep. The result is `None` if the job is given up.
    fn set_up(
        &self,
        progress: &mut Progress,
        terms: Terms<'_, '_>,
        phase: Phase,
        budget: u64,
        work: &mut u64,
    ) -> Option<Phase> {
        let model = terms.setup.model;
        let price = match &phase {
            Phase::Fresh(_) => READING_WORK * (model.entries.len() + model.items.len()) as u64,
            Phase::Planned(residual, _) => {
                COMPILING_WORK * (residual.columns.len() + residual.demands.len()) as u64
            }
            _ => 0,
        };
        *work = budget.min(price - progress.paid);
        progress.paid += *work;
        if progress.paid < price {
            return Some(phase);
        }
        progress.paid = 0;
        match phase {
            Phase::Fresh(steps) => self.read(progress, terms.setup, &steps),
            Phase::Planning(residual, mut planner) => {
                let start = planner.work();
                let mut has_more = true;
                while has_more && planner.work() - start < budget {
                    has_more = planner.advance(&residual);
                }
                *work = planner.work() - start;
                if has_more {
                    progress.cost = planner.cost_so_far().filter(|cost| cost.is_finite());
                    return Some(Phase::Planning(residual, planner));
                }
                let (residual, order, is_tree) = planner.finish(residual)?;
                progress.is_tree = is_tree;
                progress.cost = Some(order.cost());
                Some(Phase::Planned(residual, order))
            }
            Phase::Planned(residual, order) => self.compile(progress, terms, residual, order),
            other => Some(other),
        }
    }

    fn read(&self, progress: &mut Progress, setup: &Setup<'_>, steps: &[Step]) -> Option<Phase> {
        let bytes = Residual::bytes(setup.model);
        if bytes > self.memory {
            return None;
        }
        let mut links = Links::new(setup.model, &setup.guide);
        let residual = links.follow(steps).then(|| Residual::new(setup.model, &links));
        let Some(mut residual) = residual.flatten() else { return Some(self.nothing(setup)) };
        progress.chosen = links.chosen().to_vec();
        progress.allowance = residual.set_allowance_aside();
        let was_path = progress.saved.last().is_some_and(|flags| flags & SAVED_TREE == 0);
        let has_room_for_tree = Residual::TREE_BYTES * bytes <= self.memory;
        let tree_price =
            if was_path || !has_room_for_tree { f64::INFINITY } else { setup.tuning.tree_price };
        let planner = Box::new(Planner::new(&residual, tree_price));
        Some(Phase::Planning(residual, planner))
    }

    fn compile(
        &self,
        progress: &mut Progress,
        terms: Terms<'_, '_>,
        mut residual: Residual,
        order: Order,
    ) -> Option<Phase> {
        let setup = terms.setup;
        let was_put_back = progress.saved.last().is_some_and(|flags| flags & SAVED_ASIDE == 0);
        let needs_weight = self.sense(setup).is_some() || self.tallies(setup);
        if let Some(allowance) = progress.allowance.take_if(|_| needs_weight || was_put_back) {
            residual.put_back(allowance);
        }
        let state_weight = self.state_weight(progress, terms, &residual, &order)?;
        let mut memory = self.memory;
        let program = stepper::compile(Layout::new(residual, order, state_weight)?, &mut memory)?;
        let lookahead = setup.tuning.lookahead_records;
        if !self.only_counts(setup) {
            let builder = Builder::new(program, self.goal.is_single(), memory, lookahead);
            return Some(Phase::Building(Box::new(builder)));
        }
        let thresholds = Thresholds {
            lookahead,
            crowd: (memory >> 9).max(1 << 10).min(setup.tuning.crowd_records),
            part: setup.tuning.part_records,
        };
        let saved = progress.saved.split_last().map_or(&[][..], |(_, saved)| saved);
        Some(Phase::Sweeping(Arc::new(Sweep::new(program, thresholds, memory, saved))))
    }

    fn state_weight(
        &self,
        progress: &Progress,
        terms: Terms<'_, '_>,
        residual: &Residual,
        order: &Order,
    ) -> Option<StateWeight> {
        let setup = terms.setup;
        let sense = self.sense(setup);
        if let Some(allowance) = progress.allowance {
            return StateWeight::of_least(residual.weights(allowance), order, allowance.limit);
        } else if sense.is_none() && !self.tallies(setup) {
            return Some(StateWeight::default());
        }
        let mut weights = Vec::with_capacity(residual.options.len());
        for &option in &residual.options {
            weights.push(match sense {
                _ if option == NO_OPTION => 0,
                Some(sense) => sense.orient(setup.model.cost(option).into()),
                None if self.goal == Goal::BySize => 1,
                None => setup.model.cost(option).into(),
            });
        }
        match sense {
            Some(_) => StateWeight::of_least(weights, order, self.weight_limit(progress, terms)),
            None => StateWeight::of_all(weights, order),
        }
    }

    /// The most that the rows of a solution may weigh.
    fn weight_limit(&self, progress: &Progress, terms: Terms<'_, '_>) -> i128 {
        match self.sense(terms.setup) {
            Some(sense) => {
                let chosen = sense.orient(terms.setup.model.total_cost(&progress.chosen));
                terms.limit.saturating_sub(chosen)
            }
            None => progress.allowance.map_or(0, |allowance| allowance.limit),
        }
    }

    /// Judges the first word of the state in which a sweep has ended, if there is one. The result is
    /// the next phase, unless the ways to that state are the answer.
    fn unless_answered(
        &self,
        progress: &mut Progress,
        terms: Terms<'_, '_>,
        layout: &Layout,
        end: Option<u64>,
    ) -> Option<Phase> {
        let limit = self.weight_limit(progress, terms);
        let weight = end.map(|word| layout.state_weight.read(word));
        let Some(weight) = weight.filter(|&weight| weight <= limit) else {
            return Some(self.nothing(terms.setup));
        };
        // Unless the limit is tight, heavier ways that were dropped may have been solutions too.
        if weight == limit {
            None
        } else if let Some(allowance) = progress.allowance.take() {
            let mut residual = layout.residual.clone();
            residual.put_back(allowance);
            Some(Phase::Planned(residual, layout.order.clone()))
        } else if self.goal.is_single() {
            None
        } else {
            Some(Phase::GaveUp)
        }
    }

    /// The phase after a count that came to these states.
    fn counted(
        &self,
        progress: &mut Progress,
        terms: Terms<'_, '_>,
        program: &dyn Stepper,
        ends: &[Records],
    ) -> Phase {
        let layout = program.layout();
        let base = match self.goal {
            Goal::BySize => progress.chosen.len() as i128,
            _ => terms.setup.model.total_cost(&progress.chosen),
        };
        let mut first_word = None;
        let mut total = Count::ZERO;
        let mut tally = Vec::new();
        for part in ends {
            for place in 0..part.len() {
                let (state, ways) = part.get(place);
                let count = Count::from_limbs(ways);
                first_word = Some(state[0]);
                total += &count;
                tally.push((base + layout.state_weight.read(state[0]), count));
            }
        }
        if self.tallies(terms.setup) {
            return Phase::Done(Answer::Counted(total, tally));
        }
        match self.unless_answered(progress, terms, layout, first_word) {
            None => Phase::Done(Answer::Counted(total, Vec::new())),
            Some(phase) => phase,
        }
    }

    fn build(
        &self,
        progress: &mut Progress,
        terms: Terms<'_, '_>,
        mut builder: Box<Builder>,
        (budget, spent): (Budget, &mut Budget),
        halt: &mut dyn FnMut() -> bool,
    ) -> Phase {
        match builder.advance(budget, spent) {
            Build::Ended => {}
            Build::OutOfMemory => return Phase::GaveUp,
            Build::Running(left) => {
                progress.left = left;
                return Phase::Building(builder);
            }
        }
        let end = builder.ends.first().copied();
        if let Some(phase) = self.unless_answered(progress, terms, builder.program.layout(), end) {
            return phase;
        }
        let node = builder.ends[builder.program.width()] as u32;
        let root = builder.dag.with_options(node, &progress.chosen);
        let mut work_budget = WorkBudget::new(u64::MAX, halt);
        let dag = builder.dag.below(root, &|_| true, &mut work_budget);
        spent.work += work_budget.spent;
        dag.map_or(Phase::Building(builder), |dag| Phase::Done(Answer::Graph(dag)))
    }
}
