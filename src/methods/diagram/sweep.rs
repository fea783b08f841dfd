//! A count: one front of states after another, each with the number of ways to reach it.
//!
//! Any number of threads may advance one sweep. Each borrows a worker from the front for a fraction
//! of a millisecond at a time, and holds the lock only to do so.

use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::forecast;
use super::front::{Front, Thresholds};
use super::join::Table;
use super::order::Move;
use super::saved;
use super::stepper::Stepper;
use super::store::Records;
use super::worker::{Shift, Worker};
use crate::engine::Budget;

/// The longest that a thread waits for the others at the end of a step, before it polls its sink.
const PATIENCE: Duration = Duration::from_millis(2);

/// The parts of a step for each thread that is worth having.
const PARTS_EACH: usize = 4;

pub(super) struct Sweep {
    pub program: Box<dyn Stepper>,
    thresholds: Thresholds,
    /// The bytes that records may take.
    memory: usize,
    state: Mutex<State>,
    /// It is signalled when a worker comes back, and when a step or a save ends.
    changed: Condvar,
}

#[derive(Default)]
struct State {
    front: Front,
    /// The fronts that wait to be joined, the latest last.
    tables: Vec<Arc<Table>>,
    /// The merged states of a step that sets them aside.
    ends: Vec<Records>,
    /// The threads that wait for a change, and those of them that wait to save.
    waiting: usize,
    saving: usize,
    is_over: bool,
}

impl State {
    fn bytes(&self) -> usize {
        let mut bytes = self.front.bytes as usize;
        for table in &self.tables {
            bytes += table.bytes();
        }
        for part in &self.ends {
            bytes += size_of_val(&part.words[..]);
        }
        bytes
    }
}

/// How a sweep stands.
pub(super) enum Course {
    /// With a guess at the work still needed, and the number of threads that could share it.
    Running(f64, usize),
    /// Another thread has all that there is to do.
    Taken,
    /// With the states after the last step. One thread is told.
    Ended(Vec<Records>),
    /// It needs more memory than it may have. One thread is told.
    Failed,
}

impl Sweep {
    /// A sweep from the start, or from what was [saved](Self::save) if that belongs to it.
    pub fn new(
        program: Box<dyn Stepper>,
        thresholds: Thresholds,
        memory: usize,
        saved: &[u64],
    ) -> Sweep {
        let mut start = program.start();
        start.push(1);
        let (step, mut runs) =
            saved::read(&*program, saved).unwrap_or((0, vec![(0, 1, &start[..])]));
        let mut tables = Vec::new();
        for &(at, limbs, words) in runs.iter().filter(|run| run.0 < step) {
            let table = Table::new(program.layout(), at, program.width(), &[(limbs, words)]);
            tables.push(Arc::new(table));
        }
        runs.retain(|run| run.0 >= step);
        let front = Front::new(&*program, thresholds, step, &runs);
        let state = Mutex::new(State { front, tables, ..State::default() });
        Sweep { program, thresholds, memory, state, changed: Condvar::new() }
    }

    /// Goes on for about a budget, and adds what it spends to `spent`.
    pub fn advance(&self, budget: Budget, spent: &mut Budget) -> Course {
        let mut state = self.lock();
        while spent.work < budget.work && spent.nodes < budget.nodes && !state.is_over {
            let lent = (state.saving == 0).then(|| state.front.lend()).flatten();
            if let Some(worker) = lent {
                let has_room;
                let left =
                    Budget { work: budget.work - spent.work, nodes: budget.nodes - spent.nodes };
                (state, has_room) = self.employ(state, worker, left, spent);
                if !has_room && !std::mem::replace(&mut state.is_over, true) {
                    return Course::Failed;
                }
            } else if state.front.running + state.saving > 0 {
                if state.front.breadth < 2 * PARTS_EACH {
                    return Course::Taken;
                }
                let is_late;
                (state, is_late) = self.wait(state);
                if is_late {
                    break;
                }
            } else if let Some(work) = self.next_step(&mut state) {
                spent.work += work;
                self.signal(&state);
            } else {
                let over = State { is_over: true, waiting: state.waiting, ..State::default() };
                let State { ends, .. } = std::mem::replace(&mut *state, over);
                self.signal(&state);
                return Course::Ended(ends);
            }
        }
        if state.is_over {
            return Course::Taken;
        }
        let (left, peak) = state.front.forecast.guess();
        state.is_over = forecast::is_hopeless(state.bytes(), peak, self.memory);
        if state.is_over {
            Course::Failed
        } else {
            Course::Running(left, (state.front.breadth / PARTS_EACH).max(1))
        }
    }

    /// Runs a worker without the lock, and says whether the memory is still enough.
    fn employ<'s>(
        &'s self,
        mut state: MutexGuard<'s, State>,
        mut worker: Box<Worker>,
        budget: Budget,
        spent: &mut Budget,
    ) -> (MutexGuard<'s, State>, bool) {
        let order = &self.program.layout().order;
        let Front { step, parts, .. } = state.front;
        let lookahead = state.front.scout.lookahead.clone();
        let joins = order.moves.get(step) == Some(&Move::Join);
        let table = state.tables.last().filter(|_| joins).cloned();
        let had = (worker.pool.words, worker.bytes());
        let most_bytes = had.1.saturating_add_unsigned(self.memory.saturating_sub(state.bytes()));
        drop(state);

        let shift = Shift {
            step,
            lookahead: &lookahead,
            table: table.as_deref(),
            parts,
            crowd: self.thresholds.crowd,
            most_bytes,
            budget,
        };
        let done = self.program.run(&mut worker, &shift);

        state = self.lock();
        if !worker.is_busy() && order.sets_aside(step) {
            state.ends.push(std::mem::take(&mut worker.layer));
        }
        spent.work += state.front.take_back(worker, had, &done);
        spent.nodes += done.nodes;
        self.signal(&state);
        (state, !done.is_short)
    }

    /// Goes from a step that is done to the next, and gives the work. It is `None` if no record is left.
    fn next_step(&self, state: &mut State) -> Option<u64> {
        let layout = self.program.layout();
        let step = state.front.step;
        let mut work = 0;
        match layout.order.moves.get(step)? {
            Move::Rows => {}
            Move::Branch(_) if state.ends.is_empty() => return None,
            Move::Branch(_) => {
                let runs: Vec<_> = state.ends.iter().map(|part| part.rest(0)).collect();
                let table = Table::new(layout, step, self.program.width(), &runs);
                work = table.work();
                state.tables.push(Arc::new(table));
                state.ends.clear();
                state.front.begin_anew(&*self.program);
            }
            Move::Join => drop(state.tables.pop()),
        }
        Some(work + state.front.next_step(&*self.program, self.thresholds)?)
    }

    /// The records that are still to be expanded, unless they would not be enough.
    pub fn save(&self) -> Option<Vec<u64>> {
        let mut state = self.lock();
        state.saving += 1;
        while state.front.running > 0 && !state.is_over {
            state = self.wait(state).0;
        }
        state.saving -= 1;
        self.signal(&state);
        if state.is_over {
            return None;
        }
        let mut runs = state.front.runs();
        for table in &state.tables {
            runs.push((table.step, table.limbs, table.words()));
        }
        for part in state.ends.iter().filter(|part| !part.words.is_empty()) {
            runs.push((state.front.step, part.limbs, &part.words));
        }
        Some(saved::write(&*self.program, state.front.step, &runs))
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Waits for a change, and says whether none came.
    fn wait<'s>(&self, mut state: MutexGuard<'s, State>) -> (MutexGuard<'s, State>, bool) {
        state.waiting += 1;
        let woken = self.changed.wait_timeout(state, PATIENCE);
        let (mut state, outcome) = woken.unwrap_or_else(PoisonError::into_inner);
        state.waiting -= 1;
        (state, outcome.timed_out())
    }

    fn signal(&self, state: &State) {
        if state.waiting > 0 {
            self.changed.notify_all();
        }
    }
}
