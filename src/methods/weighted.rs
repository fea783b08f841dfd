//! Backtracking that branches on the items that have often failed: see `engine::weights`.
//!
//! A node costs more than in plain backtracking, but where few items cause most failures, the tree can be
//! far smaller. The first choices matter most, so some short searches in random orders come before them.

use super::engine::Engine;
use super::method::{Method, Slice, Status};
use super::task::Task;
use crate::engine::{Backtracker, Budget, Cube, Halt, Reply, Sink};
use crate::random::Random;

/// The work, for each entry, of one of the short searches.
pub(crate) const ENTRY_WORK: u64 = 256;

/// Their number.
const TRIALS: u32 = 32;

struct Weighted<'p> {
    backtracker: Backtracker<'p>,
    random: Random,
    trials_left: u32,
    trial_work: u64,
}

/// For one solution, `restarts` does the same and more.
pub(crate) fn serves(task: &Task<'_>) -> bool {
    task.goal.counts() && task.setup.sense.is_none()
}

pub(crate) fn start<'p>(task: &Task<'p>) -> Box<dyn Method + 'p> {
    let entries = task.setup.model.entries.len() as u64;
    Box::new(Weighted {
        backtracker: task.backtracker(),
        random: task.random(Engine::Weighted),
        trials_left: TRIALS,
        trial_work: task.setup.tuning.first_slice + ENTRY_WORK * entries,
    })
}

impl Method for Weighted<'_> {
    fn run(&mut self, cube: &mut Cube, budget: Budget, sink: &mut dyn Sink) -> Slice {
        if self.trials_left == 0 {
            self.backtracker.weigh(None);
            return self.backtracker.run(cube, budget, sink).into();
        }
        // A trial ignores the budget, and its nodes do not count, so a run under a small limit still advances.
        self.trials_left -= 1;
        self.backtracker.weigh(Some(Random::new(self.random.next())));
        let budget = Budget::work(self.trial_work);
        let spent = self.backtracker.run(&mut cube.clone(), budget, &mut Deaf(sink));
        if spent.finished {
            self.trials_left = 0;
        }
        Slice::of(spent.work, Status::Running(None))
    }
}

/// A sink that wants no solution, and stops when another does.
struct Deaf<'s>(&'s mut dyn Sink);

impl Sink for Deaf<'_> {
    fn listens(&self) -> bool {
        false
    }

    fn found(&mut self, _: &[u32]) -> Reply {
        Reply::Count
    }

    fn poll(&mut self) -> Halt {
        self.0.poll()
    }
}
