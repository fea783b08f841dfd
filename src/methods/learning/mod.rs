//! Conflict-driven clause learning, with items and colours propagated directly.
//!
//! Each dead end teaches a clause that rules out every other with the same cause. That finds solutions
//! and refutations which backtracking never reaches. It does not count, but in a count it can still
//! show that there is no solution.

mod analysis;
mod assignment;
mod clauses;
mod elimination;
mod formula;
mod limits;
mod order;
mod phases;
mod propagator;
#[cfg(feature = "proof")]
mod refuter;
mod schedule;
mod search;
mod sums;
mod walk;

#[cfg(feature = "proof")]
pub(crate) use clauses::Change;
use formula::{Formula, Meaning};
#[cfg(feature = "proof")]
pub(crate) use refuter::{Refuter, Subject};
use search::Search;
pub(crate) use search::Verdict;

use super::engine::Engine;
use super::goal::Goal;
use super::method::{Method, Slice, Status};
use super::task::{Residual, Task};
use crate::engine::{Budget, Cube, Halt, Sink};
use crate::work::WorkBudget;

/// Twice a variable, and 1 more if it is negated.
type Literal = u32;

/// The work, for each entry, of setting up.
pub(crate) const ENTRY_WORK: u64 = 200;

/// The learnt clauses may take this many bytes under any cap.
const LEAST_MEMORY: usize = 1 << 24;

struct Learning<'p> {
    task: Task<'p>,
    /// Whether the formula has a variable for each option, so that a solution can be ruled out.
    enumerates: bool,
    state: Option<Translation>,
}

/// A cube as a formula, and the search of that.
struct Translation {
    residual: Residual,
    meaning: Meaning,
    search: Search,
}

pub(crate) fn start<'p>(task: &Task<'p>) -> Box<dyn Method + 'p> {
    let enumerates = matches!(task.goal, Goal::Several(_));
    Box::new(Learning { task: task.clone(), enumerates, state: None })
}

impl Method for Learning<'_> {
    fn run(&mut self, cube: &mut Cube, budget: Budget, sink: &mut dyn Sink) -> Slice {
        if self.state.is_none() {
            self.state = self.translate(cube);
        }
        let Some(Translation { search, .. }) = &mut self.state else {
            return Slice::of(0, Status::Finished);
        };
        let halt = &mut || sink.poll() == Halt::Now;
        let mut work_budget = WorkBudget::new(budget.work, halt);
        let before = search.conflicts();
        let verdict = search.run(&mut work_budget, before.saturating_add(budget.nodes));
        let nodes = search.conflicts() - before;
        let work = work_budget.spent;
        let is_too_large =
            search.propagator.clauses.learnt_bytes > LEAST_MEMORY.max(self.task.memory);
        let status = match verdict {
            Verdict::Refuted => Status::Finished,
            Verdict::Unknown if is_too_large => Status::GaveUp,
            Verdict::Unknown => Status::Running(None),
            Verdict::Satisfied => self.offer(sink),
        };
        Slice { nodes, ..Slice::of(work, status) }
    }
}

impl Learning<'_> {
    /// The result is `None` if there is plainly no solution.
    fn translate(&self, cube: &Cube) -> Option<Translation> {
        let setup = &self.task.setup;
        let residual = self.task.residual(cube)?;
        let (formula, meaning) = Formula::new(&residual.part.model, !self.enumerates);
        let search =
            Search::new(formula, self.task.random(Engine::Learning), setup.tuning.first_conflicts)?;
        Some(Translation { residual, meaning, search })
    }

    /// Offers the solution that the search has come to, and prepares for the next if one is wanted.
    fn offer(&mut self, sink: &mut dyn Sink) -> Status {
        let Task { setup, pruners, goal, .. } = &self.task;
        let Some(Translation { residual, meaning, search }) = &mut self.state else {
            return Status::GaveUp;
        };
        let chosen = meaning.solution(&|literal| search.is_true(literal));
        let options = residual.solution(&chosen);
        let cost = self.task.cost(&options);
        let is_wanted = (goal.finds() || goal.is_single()) && sink.takes_solutions();
        let is_right = pruners.is_empty() && setup.model.is_solution(&options);
        if !is_wanted || !is_right || cost > sink.cost_limit() {
            return Status::GaveUp;
        }
        sink.found(&options);
        if goal.is_single() {
            return Status::GaveUp;
        }
        if !self.enumerates {
            // A list begins with the smaller formula, which is quicker to satisfy.
            self.enumerates = true;
            self.state = None;
            return Status::Running(None);
        }
        let mut differs = Vec::new();
        for (&literal, &option) in meaning.options.iter().zip(&residual.part.options) {
            if let Some(literal) = literal.filter(|_| setup.guide.shows(option)) {
                differs.push(literal ^ u32::from(search.is_true(literal)));
            }
        }
        if search.require(differs) { Status::Running(None) } else { Status::Finished }
    }
}
