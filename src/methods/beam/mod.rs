//! Beam search for a cheap partition or packing. It finds good solutions, and proves nothing.
//!
//! The items are put in a line, so that those of an option lie close together. A sweep goes along it, and at each
//! item keeps only the partial solutions that look cheapest. Those have covered different items, so they are
//! compared by reduced cost, at the prices of the linear programme. Each sweep is wider than the last, and each
//! line is swept in both directions.
//!
//! Where options are local, as flights and shifts are in time, a narrow sweep already comes near the optimum.

mod line;
mod sweep;

use sweep::Sweep;

use super::engine::Engine;
use super::goal::Goal;
use super::method::{Method, Slice, Status};
use super::task::{Residual, Task};
use crate::analysis::linear::{Matrix, Outcome, Simplex};
use crate::engine::linear::PATIENCE;
use crate::engine::{Budget, Cube, Halt, Sink};
use crate::problem::NO_COLOUR;
use crate::work::WorkBudget;

/// The work, for each entry, of setting up and of the linear programme.
pub(crate) const ENTRY_WORK: u64 = 400;

/// The partial solutions that are kept at each item: in the first sweep, and at most.
const FIRST_WIDTH: usize = 16;
const MOST_WIDTH: usize = 1 << 14;

/// It gives up after this many sweeps in a row whose solution is not the best that is known.
const IDLE_SWEEPS: u32 = 5;

struct Beam<'p> {
    task: Task<'p>,
    /// It is `None` before the first run.
    state: Option<State>,
    /// The oriented cost of its own best solution.
    record: i128,
    idle_sweeps: u32,
}

struct State {
    residual: Residual,
    /// Until the prices are known.
    simplex: Option<Simplex>,
    /// By item.
    prices: Vec<f64>,
    sweep: Option<Sweep>,
    /// The width of the next sweep, and its items in order. A new line is drawn if that is empty.
    width: usize,
    line: Vec<u32>,
}

/// A partial solution must be no more than the set of its items.
pub(crate) fn serves(task: &Task<'_>) -> bool {
    let model = task.setup.model;
    task.goal == Goal::Best(1)
        && task.pruners.is_empty()
        && !model.has_amounts()
        && model.items.iter().all(|item| item.hi <= 1)
        && model.entries.iter().all(|entry| entry.colour == NO_COLOUR)
        && most_width(task) >= FIRST_WIDTH
}

pub(crate) fn start<'p>(task: &Task<'p>) -> Box<dyn Method + 'p> {
    Box::new(Beam { task: task.clone(), state: None, record: i128::MAX, idle_sweeps: 0 })
}

fn most_width(task: &Task<'_>) -> usize {
    let bytes = Sweep::bytes_per_width(task.setup.model.items.len());
    MOST_WIDTH.min(task.memory / 4 / bytes)
}

impl Method for Beam<'_> {
    fn run(&mut self, cube: &mut Cube, budget: Budget, sink: &mut dyn Sink) -> Slice {
        let task = &self.task;
        let Some(state) = &mut self.state else {
            self.state = task.residual(cube).map(|residual| State::new(task, residual));
            let status = if self.state.is_some() { Status::Running(None) } else { Status::GaveUp };
            return Slice::of(ENTRY_WORK / 4 * task.setup.model.entries.len() as u64, status);
        };
        let halt = &mut || sink.poll() == Halt::Now;
        let mut work_budget = WorkBudget::new(budget.work, halt);
        let ended = state.advance(task, &mut work_budget);
        let mut slice = Slice { nodes: 1, ..Slice::of(work_budget.spent, Status::Running(None)) };
        let Some(sweep) = ended else { return slice };
        if let Some(options) = sweep.into_cheapest() {
            let solution = state.residual.solution(&options);
            debug_assert!(task.setup.model.is_solution(&solution));
            let cost = task.cost(&solution);
            self.record = self.record.min(cost);
            if cost <= sink.cost_limit() {
                sink.found(&solution);
            }
        }
        let is_best = sink.best().is_some_and(|best| self.record <= task.cost(&best));
        self.idle_sweeps = if is_best { 0 } else { self.idle_sweeps + 1 };
        if self.idle_sweeps == IDLE_SWEEPS {
            slice.status = Status::GaveUp;
        }
        slice
    }
}

impl State {
    fn new(task: &Task<'_>, residual: Residual) -> State {
        let model = &residual.part.model;
        let mut simplex = Simplex::new(Matrix::new(model, task.setup.sense, true));
        simplex.load(&[], model.options());
        State {
            simplex: Some(simplex),
            prices: vec![0.0; model.items.len()],
            sweep: None,
            width: FIRST_WIDTH,
            line: Vec::new(),
            residual,
        }
    }

    /// Works until a sweep ends, and gives that. It is `None` if the budget ends first.
    fn advance(&mut self, task: &Task<'_>, budget: &mut WorkBudget<'_>) -> Option<Sweep> {
        self.find_prices(budget)?;
        let model = &self.residual.part.model;
        if self.sweep.is_none() {
            let is_new = self.line.is_empty();
            if is_new {
                self.line = line::arrange(model, task.random(Engine::Beam), budget);
            }
            budget.spend(32 * model.entries.len());
            let sense = task.setup.sense;
            self.sweep = Some(Sweep::new(model, sense, &self.prices, &self.line, self.width));
            self.width = most_width(task).min(2 * self.width);
            if is_new {
                self.line.reverse();
            } else {
                self.line.clear();
            }
        }
        self.sweep.as_mut()?.run(budget)?;
        self.sweep.take()
    }

    fn find_prices(&mut self, budget: &mut WorkBudget<'_>) -> Option<()> {
        let Some(simplex) = &mut self.simplex else { return Some(()) };
        let most_pivots = PATIENCE * (self.prices.len() + simplex.node().1.len()) as u64;
        let outcome = simplex.solve(f64::INFINITY, budget);
        if outcome == Outcome::Unfinished && simplex.pivots < most_pivots {
            return None;
        }
        let (prices, simplex) = simplex.prices();
        for (price, row) in prices.iter().zip(&simplex.matrix.inequalities) {
            self.prices[row.item as usize] = price * simplex.matrix.scale;
        }
        self.simplex = None;
        Some(())
    }
}
