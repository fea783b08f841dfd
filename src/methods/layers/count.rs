//! The phases of one job: planning an order, compiling it, sweeping, and going back.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::bit_field;
use super::diagram::Backward;
use super::front::{Kept, Thresholds};
use super::job::{Answer, Job, Outlook};
use super::order::Order;
use super::planner::Planner;
use super::program::Layout;
use super::residual::{Allowance, Residual};
use super::stepper::{self, Stepper};
use super::store::Records;
use super::sweep::{Course, Keep, Sweep};
use super::trace::Trace;
use super::weight::StateWeight;
use crate::Count;
use crate::engine::{Budget, Links, Setup, Step};
use crate::methods::goal::Goal;

/// The work, for each entry and item, of the stages of the set-up, which cannot be paused.
const READING_WORK: u64 = 72;
const COMPILING_WORK: u64 = 40;

enum Phase {
    Fresh(Vec<Step>),
    Planning(Residual, Box<Planner>),
    Planned(Residual, Order),
    Sweeping(Arc<Sweep>),
    Tracing(Arc<Sweep>, Box<Trace>),
    Reversing(Arc<Sweep>, Box<Backward>, Count),
    Done(Box<Answer>),
    GaveUp,
}

/// A job on one subproblem, which goes on only as far as it is paid for. Threads may share it.
pub(crate) struct Layers {
    job: Job,
    state: Mutex<State>,
}

struct State {
    phase: Phase,
    /// The work paid towards the next stage of the set-up.
    paid: u64,
    left: f64,
    /// The options that the subproblem's decisions chose.
    chosen: Vec<u32>,
    /// The item that has been set aside from the residual, if one has.
    allowance: Option<Allowance>,
    saved: Vec<u64>,
}

/// What each call is told: the problem, and the highest oriented cost that is still of interest.
pub(crate) type Terms<'t, 'p> = (&'t Setup<'p>, i128);

impl Layers {
    pub fn new(steps: &[Step], job: Job) -> Layers {
        let (phase, (chosen, allowance, saved)) = (Phase::Fresh(steps.into()), Default::default());
        let state = State { phase, paid: 0, left: f64::INFINITY, chosen, allowance, saved };
        Layers { job, state: Mutex::new(state) }
    }

    /// Goes on for at most about a budget, and says what it spent. Its nodes are the states that it
    /// expands on the way forward. Work too little for a stage of the set-up is saved up.
    pub fn advance(&self, terms: Terms<'_, '_>, budget: Budget) -> (Outlook, Budget) {
        let (mut state, mut spent) = (self.lock(), Budget { work: 0, nodes: 0 });
        let mut threads = 1;
        if let Phase::Sweeping(sweep) = &state.phase {
            let sweep = sweep.clone();
            drop(state);
            let course = sweep.advance(budget, &mut spent);
            state = self.lock();
            match course {
                Course::Running(left, room) => (state.left, threads) = (left, room),
                Course::Taken => return (Outlook::Taken, spent),
                Course::Ended(ends, kept) => {
                    state.phase = self.conclude(&mut state, terms, sweep, &ends, kept);
                }
                Course::Failed => state.phase = Phase::GaveUp,
            }
        } else {
            let phase = std::mem::replace(&mut state.phase, Phase::GaveUp);
            let next = self.proceed(&mut state, phase, terms, budget.work, &mut spent.work);
            state.phase = next.unwrap_or(Phase::GaveUp);
        }
        let left = state.left;
        let outlook = match &mut state.phase {
            Phase::Done(answer) => Outlook::Done(std::mem::take(answer)),
            Phase::GaveUp => Outlook::GaveUp,
            _ => Outlook::Running { left, threads },
        };
        (outlook, spent)
    }

    /// The work of a sweep, by its order.
    pub fn cost(&self) -> Option<f64> {
        let Phase::Sweeping(sweep) = &self.lock().phase else { return None };
        let doubts = sweep.program.layout().order.doubts.iter();
        Some(doubts.map(|&doubt| 64.0 * super::approximate::exp2(0.8 * f64::from(doubt))).sum())
    }

    /// What has been swept so far, if that can be saved.
    pub fn save(&self) -> Option<Vec<u64>> {
        let state = self.lock();
        let Phase::Sweeping(sweep) = &state.phase else { return None };
        let (sweep, is_tight) = (sweep.clone(), state.allowance.is_some());
        drop(state);
        let mut saved = sweep.save()?;
        saved.push(is_tight.into());
        Some(saved)
    }

    /// Takes up what was saved, if it turns out to belong to this job.
    pub fn restore(&self, saved: &[u64]) {
        self.lock().saved = saved.into();
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Works on a phase that takes one thread. The result is `None` if the job is given up.
    fn proceed(
        &self,
        state: &mut State,
        phase: Phase,
        terms @ (setup, _): Terms<'_, '_>,
        budget: u64,
        work: &mut u64,
    ) -> Option<Phase> {
        let size = (setup.model.entries.len() + setup.model.items.len()) as u64;
        let price = match phase {
            Phase::Fresh(_) => READING_WORK * size,
            Phase::Planned(..) => COMPILING_WORK * size,
            _ => 0,
        };
        *work = budget.min(price - state.paid);
        state.paid += *work;
        if state.paid < price {
            return Some(phase);
        }
        state.paid = 0;
        Some(match phase {
            Phase::Fresh(steps) => self.read(state, setup, &steps)?,
            Phase::Planning(residual, mut planner) => {
                let (start, mut more) = (planner.work, true);
                while more && planner.work - start < budget {
                    more = planner.advance(&residual);
                }
                *work = planner.work - start;
                if more {
                    Phase::Planning(residual, planner)
                } else if self.job.goal.is_none() {
                    let order =
                        planner.best?.renumbered(|row| Some(residual.options[row as usize]));
                    Phase::Done(Box::new(Answer { order: Some(order), ..Answer::default() }))
                } else {
                    Phase::Planned(residual, planner.best?)
                }
            }
            Phase::Planned(residual, order) => self.compile(state, terms, residual, order)?,
            Phase::Tracing(sweep, mut trace) => {
                if !trace.advance(&*sweep.program, budget, work) {
                    return Some(Phase::Tracing(sweep, trace));
                }
                let solution = Some([&state.chosen[..], &trace.options].concat());
                Phase::Done(Box::new(Answer { solution, ..Answer::default() }))
            }
            Phase::Reversing(sweep, mut backward, count) => {
                if backward.advance(&*sweep.program, budget, work) {
                    Phase::Done(Box::new(reversed(*backward, count, &state.chosen)))
                } else if backward.exceeds(sweep.memory) {
                    return None;
                } else {
                    Phase::Reversing(sweep, backward, count)
                }
            }
            other => other,
        })
    }

    fn read(&self, state: &mut State, setup: &Setup<'_>, steps: &[Step]) -> Option<Phase> {
        if Residual::bytes(setup.model) > self.job.memory {
            return None;
        }
        let mut links = Links::new(setup.model, &setup.guide);
        let residual = links.follow(steps).then(|| Residual::new(setup.model, &links));
        let Some(mut residual) = residual.flatten() else {
            return Some(Phase::Done(Box::default()));
        };
        state.chosen = links.chosen().to_vec();
        state.allowance = residual.set_allowance_aside();
        let Some(order) = &self.job.order else {
            let planner = Box::new(Planner::new(&residual));
            return Some(Phase::Planning(residual, planner));
        };
        let mut rows = vec![None; setup.model.option_count()];
        (0..).zip(&residual.options).for_each(|(row, &option)| rows[option as usize] = Some(row));
        Some(Phase::Planned(residual, order.renumbered(|option| rows[option as usize])))
    }

    fn compile(
        &self,
        state: &mut State,
        (setup, limit): Terms<'_, '_>,
        mut residual: Residual,
        order: Order,
    ) -> Option<Phase> {
        let (model, goal) = (setup.model, self.job.goal);
        let (was_tight, saved) = state.saved.split_last().unwrap_or((&1, &[]));
        let weighs = setup.sense.is_some() || matches!(goal, Some(Goal::BySize | Goal::ByCost));
        if let Some(allowance) = state.allowance.take_if(|_| weighs || *was_tight == 0) {
            residual.put_back(allowance);
        }
        let costs = residual.options.iter().map(|&option| i128::from(model.cost(option)));
        let state_weight = match (goal, setup.sense, state.allowance) {
            (Some(Goal::BySize), ..) => StateWeight::of_all(costs.map(|_| 1).collect(), &order)?,
            (Some(Goal::ByCost), ..) => StateWeight::of_all(costs.collect(), &order)?,
            (_, Some(sense), _) => {
                let limit = limit.saturating_sub(sense.orient(model.total_cost(&state.chosen)));
                StateWeight::of_least(
                    costs.map(|cost| sense.orient(cost)).collect(),
                    &order,
                    limit,
                )?
            }
            (_, _, Some(allowance)) => {
                StateWeight::of_least(residual.weights(allowance), &order, allowance.limit)?
            }
            _ => StateWeight::default(),
        };
        let (fields, words) = bit_field::lay_out(&residual, &order, state_weight.width)?;
        let mut memory = self.job.memory;
        let layout = Layout::new(residual, order, fields, state_weight);
        let program = stepper::compile(layout, words, &mut memory)?;
        let thresholds = Thresholds {
            lookahead: setup.tuning.lookahead_records,
            crowd: (memory >> 9).max(1 << 10).min(setup.tuning.crowd_records),
            part: setup.tuning.part_records,
        };
        let keep = match goal {
            Some(Goal::First) => Keep::IfRoom,
            Some(Goal::Sample(_) | Goal::Marginals) => Keep::Yes,
            _ => Keep::No,
        };
        Some(Phase::Sweeping(Arc::new(Sweep::new(program, thresholds, (memory, keep), saved))))
    }

    /// The phase after a sweep that came to these states.
    fn conclude(
        &self,
        state: &mut State,
        (setup, limit): Terms<'_, '_>,
        sweep: Arc<Sweep>,
        ends: &[Records],
        kept: Option<Kept>,
    ) -> Phase {
        let (program, goal): (&dyn Stepper, _) = (&*sweep.program, self.job.goal);
        let Layout { residual, order, state_weight, .. } = program.layout();
        let cost = setup.model.total_cost(&state.chosen);
        let mut ends = ends.iter().flat_map(|part| (0..).map_while(|place| part.get(place)));
        if let Some(Goal::BySize | Goal::ByCost) = goal {
            let base = if goal == Some(Goal::BySize) { state.chosen.len() as i128 } else { cost };
            let tally =
                ends.map(|(end, ways)| (base + state_weight.read(end[0]), Count::from_limbs(ways)));
            let tally: Vec<_> = tally.collect();
            let count = tally.iter().map(|(_, count)| count.clone()).sum();
            return Phase::Done(Box::new(Answer { count, tally, ..Answer::default() }));
        }
        let limit = match setup.sense {
            Some(sense) => limit.saturating_sub(sense.orient(cost)),
            None => state.allowance.map_or(0, |allowance| allowance.limit),
        };
        let Some((end, ways)) = ends.next().filter(|(end, _)| state_weight.read(end[0]) <= limit)
        else {
            return Phase::Done(Box::default());
        };
        let (has_slack, count) = (state_weight.read(end[0]) < limit, Count::from_limbs(ways));
        if let Some(allowance) = state.allowance.take_if(|_| has_slack) {
            let mut residual = residual.clone();
            residual.put_back(allowance);
            return Phase::Planned(residual, order.clone());
        }
        state.left = 0.0;
        match (goal, kept) {
            (Some(Goal::First), Some(kept)) => {
                let trace = Box::new(Trace::new(program, kept, end));
                Phase::Tracing(sweep, trace)
            }
            _ if has_slack => Phase::GaveUp,
            (Some(Goal::Count), _) => Phase::Done(Box::new(Answer { count, ..Answer::default() })),
            (_, Some(kept)) => {
                let options = (goal == Some(Goal::Marginals)).then(|| setup.model.option_count());
                let backward = Box::new(Backward::new(program, kept, end, options));
                Phase::Reversing(sweep, backward, count)
            }
            (_, None) => Phase::GaveUp,
        }
    }
}

/// The answer of a backward pass that is done.
fn reversed(
    Backward { mut diagram, marginals, .. }: Backward,
    count: Count,
    chosen: &[u32],
) -> Answer {
    let Some(marginals) = marginals else {
        diagram.chosen = chosen.into();
        return Answer { count, diagram: Some(diagram), ..Answer::default() };
    };
    let free = (0..).zip(marginals).map(|(option, limbs)| (option, Count::from_limbs(&limbs)));
    let chosen = chosen.iter().map(|&option| (option.into(), count.clone()));
    let tally = free.filter(|(_, count)| !count.is_zero()).chain(chosen).collect();
    Answer { count, tally, ..Answer::default() }
}
