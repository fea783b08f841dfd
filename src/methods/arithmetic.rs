//! Refuting a problem by its equations alone: modulo small numbers, and as a linear programme.
//!
//! If that fails, the linear programme may still show that many options are in no solution.

use super::method::{Method, Slice, Status};
use super::task::{Residual, Task};
use crate::analysis::weights::{Fractions, by_residues};
use crate::analysis::{Part, modular};
use crate::engine::{Budget, Cube, Decision, Halt, Sink, Step};
use crate::work::WorkBudget;

/// The work, for each entry, of setting up.
pub(crate) const ENTRY_WORK: u64 = 100;

/// Dropping options is worth a new start if one in this many goes.
const WORTH: usize = 16;

struct Arithmetic<'p> {
    task: Task<'p>,
    state: Option<State>,
}

struct State {
    part: Part,
    /// The moduli that are left, and the work that they have had. An elimination cannot be resumed, so
    /// each try has twice the work of the last.
    moduli: &'static [(u16, u16)],
    modular_work: u64,
    allowance: u64,
    /// Until it has no more to say.
    fractions: Option<Fractions>,
    linear_work: u64,
    /// Once the programme has a solution: the options that may be in none.
    unseen: Option<Vec<u32>>,
}

pub(crate) fn start<'p>(task: &Task<'p>) -> Box<dyn Method + 'p> {
    Box::new(Arithmetic { task: task.clone(), state: None })
}

impl Method for Arithmetic<'_> {
    fn run(&mut self, cube: &mut Cube, budget: Budget, sink: &mut dyn Sink) -> Slice {
        let Task { setup, memory, .. } = &self.task;
        let Some(state) = &mut self.state else {
            let Some(Residual { part, .. }) = self.task.residual(cube) else {
                return Slice::of(0, Status::Finished);
            };
            let entries = part.model.entries.len() as u64;
            let bytes = modular::bytes(&part.model);
            self.state = Some(State {
                moduli: if bytes <= (*memory).max(1 << 16) { &modular::MODULI } else { &[] },
                modular_work: 0,
                allowance: (entries * part.model.items.len() as u64 / 2)
                    .saturating_add(16 * bytes as u64),
                fractions: Some(Fractions::new(&part.model)),
                linear_work: 0,
                unseen: None,
                part,
            });
            return Slice::of(ENTRY_WORK * setup.model.entries.len() as u64, Status::Running(None));
        };
        let may_drop = self.task.may_split;
        let halt = &mut || sink.poll() == Halt::Now;
        // The programme has half as much work as the moduli, but a short elimination goes first.
        let credit = 2 * state.linear_work + 4 * setup.tuning.first_slice;
        let is_owed = credit >= state.modular_work + state.allowance / 2;
        let is_urgent = state.fractions.is_some() && state.unseen.is_none() && !is_owed;
        if let Some((&modulus, rest)) = state.moduli.split_first().filter(|_| !is_urgent) {
            let mut work_budget = WorkBudget::new(state.allowance, halt);
            let found = by_residues(&state.part.model, modulus, &mut work_budget);
            state.modular_work += work_budget.spent;
            match found {
                Some(Some(_)) => return Slice::of(work_budget.spent, Status::Finished),
                Some(None) => state.moduli = rest,
                None => state.allowance = state.allowance.saturating_mul(4).min(1 << 60) + 1000,
            }
            return Slice::of(work_budget.spent, Status::Running(None));
        }
        let Some(fractions) = &mut state.fractions else { return Slice::of(0, Status::GaveUp) };
        let mut work_budget =
            WorkBudget::new(budget.work.max(64 * state.part.model.entries.len() as u64), halt);
        let mut status = Status::Running(None);
        if let Some(unseen) = &mut state.unseen {
            let options = state.part.options.len();
            let is_over = fractions.useless(unseen, &mut work_budget).is_some();
            if is_over && WORTH * unseen.len() > options {
                let mut cube = cube.clone();
                for option in state.part.lift(unseen) {
                    cube.push(Step::forced(Decision::Out(option)));
                }
                // A guess: the tree shrinks as a high power of the options.
                cube.mass = (0..16)
                    .fold(1.0, |mass, _| mass * (1.0 - unseen.len() as f64 / (options + 1) as f64));
                cube.weight = Some(1.into());
                status = Status::Split(vec![cube]);
            }
            state.fractions.take_if(|_| is_over || WORTH * unseen.len() <= options);
        } else {
            match fractions.is_refuted(&mut work_budget) {
                Some(true) => status = Status::Finished,
                Some(false) if may_drop => {
                    state.unseen = Some(state.part.model.options().collect())
                }
                Some(false) => state.fractions = None,
                None => {}
            }
        }
        state.linear_work += work_budget.spent;
        Slice::of(work_budget.spent, status)
    }
}
