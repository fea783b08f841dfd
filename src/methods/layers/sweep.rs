//! The forward pass: one layer of states after another, each with the number of ways to reach it.
//!
//! Any number of threads may advance one sweep. Each borrows a worker from the front for a fraction
//! of a millisecond at a time, and holds the lock only to do so.

use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::front::{Front, Kept, Thresholds};
use super::saved;
use super::stepper::Stepper;
use super::store::Records;
use super::worker::{Shift, Worker};
use crate::engine::Budget;

/// The longest that a thread waits for the others at the end of a step, before it polls its sink.
const PATIENCE: Duration = Duration::from_millis(2);

/// The parts of a step for each thread that is worth having.
const PARTS_EACH: usize = 4;

/// Whether the layers are kept for a backward pass.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Keep {
    No,
    /// They are dropped if they do not fit.
    IfRoom,
    Yes,
}

pub(super) struct Sweep {
    pub program: Box<dyn Stepper>,
    thresholds: Thresholds,
    /// The bytes that records may take.
    pub memory: usize,
    keep: Keep,
    state: Mutex<State>,
    /// It is signalled when a worker comes back, and when a step or a save ends.
    changed: Condvar,
}

#[derive(Default)]
struct State {
    front: Front,
    kept: Option<Kept>,
    /// The states after the last step.
    ends: Vec<Records>,
    /// The threads that wait for a change, and those of them that wait to save.
    waiting: usize,
    saving: usize,
    is_over: bool,
}

/// How a sweep stands.
pub(super) enum Course {
    /// With a guess at the work still needed, and the number of threads that could share it.
    Running(f64, usize),
    /// Another thread has all that there is to do.
    Taken,
    /// With the states after the last step, and the layers before it. One thread is told.
    Ended(Vec<Records>, Option<Kept>),
    /// It needs more memory than it may have. One thread is told.
    Failed,
}

impl Sweep {
    /// A sweep from the start, or from what was [saved](Self::save) if that belongs to it.
    pub fn new(
        program: Box<dyn Stepper>,
        thresholds: Thresholds,
        (memory, keep): (usize, Keep),
        saved: &[u64],
    ) -> Sweep {
        let mut start = vec![0; program.width() + 1];
        (start[0], start[program.width()]) = (program.layout().state_weight.start(), 1);
        let saved = saved::read(&*program, saved).filter(|_| keep == Keep::No);
        let (step, runs) = saved.unwrap_or_else(|| (0, vec![(0, 1, &start[..])]));
        let front = Front::new(&*program, thresholds, step, &runs);
        let kept = (keep != Keep::No).then(Kept::default);
        let state = Mutex::new(State { front, kept, ..State::default() });
        Sweep { program, thresholds, memory, keep, state, changed: Condvar::new() }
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
            } else if let Some(work) = state.front.next_step(&*self.program, self.thresholds) {
                spent.work += work;
                self.signal(&state);
            } else {
                let over = State { is_over: true, waiting: state.waiting, ..State::default() };
                let State { ends, kept, .. } = std::mem::replace(&mut *state, over);
                self.signal(&state);
                return Course::Ended(ends, kept);
            }
        }
        if state.is_over {
            return Course::Taken;
        }
        let (left, peak) = state.front.forecast(&self.program.layout().order.doubts);
        let is_large = state.front.bytes as usize > self.memory / 32;
        state.is_over = is_large && peak > 16.0 * self.memory as f64;
        match state.is_over {
            true => Course::Failed,
            false => Course::Running(left, (state.front.breadth / PARTS_EACH).max(1)),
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
        let Front { step, parts, bytes, .. } = state.front;
        let (lookahead, had) = (state.front.lookahead.clone(), (worker.pool.words, worker.bytes()));
        let taken = bytes as usize + state.kept.as_ref().map_or(0, |kept| kept.bytes);
        let most_bytes = had.1.saturating_add_unsigned(self.memory.saturating_sub(taken));
        drop(state);

        let crowd = self.thresholds.crowd;
        let shift = Shift { step, lookahead: &lookahead, parts, crowd, most_bytes, budget };
        let done = self.program.run(&mut worker, &shift);

        state = self.lock();
        let mut work = 0;
        if !worker.is_busy() && step == self.program.layout().order.steps() {
            state.ends.push(std::mem::take(&mut worker.layer));
        } else if let Some(kept) = state.kept.as_mut().filter(|_| !worker.is_busy()) {
            work = 24 * worker.layer.words.len() as u64;
            kept.add(step, std::mem::take(&mut worker.layer));
        }
        spent.work += work + state.front.take_back(worker, had, &done);
        spent.nodes += done.nodes;
        self.signal(&state);
        let has_room = !done.is_short || self.keep == Keep::IfRoom && state.kept.take().is_some();
        (state, has_room)
    }

    /// The records that are still to be expanded, unless they would not be enough.
    pub fn save(&self) -> Option<Vec<u64>> {
        let mut state = self.lock();
        if self.keep != Keep::No {
            return None;
        }
        state.saving += 1;
        while state.front.running > 0 && !state.is_over {
            state = self.wait(state).0;
        }
        state.saving -= 1;
        self.signal(&state);
        let is_whole = !state.is_over && state.ends.is_empty();
        is_whole.then(|| saved::write(&*self.program, state.front.step, state.front.runs()))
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
