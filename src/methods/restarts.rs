//! Short searches for a solution, in random orders. A bad early choice then costs one short
//! search, and not the whole run.

use super::engine::Engine;
use super::method::{Method, Slice};
use super::task::Task;
use crate::engine::{Backtracker, Budget, Cube, Sink};
use crate::random::{Random, luby};

/// The unit of length, for each entry, leaves room for several descents through the whole problem.
pub(crate) const ENTRY_WORK: u64 = 256;

struct Restarts<'p> {
    backtracker: Backtracker<'p>,
    random: Random,
    unit: u64,
    round: u64,
}

pub(crate) fn serves(task: &Task<'_>) -> bool {
    task.goal.finds()
}

pub(crate) fn start<'p>(task: &Task<'p>) -> Box<dyn Method + 'p> {
    let entries = task.setup.model.entries.len() as u64;
    let unit = task.setup.tuning.first_slice / 4 + ENTRY_WORK * entries;
    let backtracker = task.backtracker();
    let random = task.random(Engine::Restarts);
    Box::new(Restarts { backtracker, random, unit, round: 0 })
}

impl Method for Restarts<'_> {
    fn run(&mut self, cube: &mut Cube, budget: Budget, sink: &mut dyn Sink) -> Slice {
        self.round += 1;
        self.backtracker.shake(Random::new(self.random.next()));
        let budget = Budget { work: luby(self.round).saturating_mul(self.unit), ..budget };
        self.backtracker.run(&mut cube.clone(), budget, sink).into()
    }

    fn save(&self) -> Option<Vec<u64>> {
        Some(vec![self.round])
    }

    fn restore(&mut self, saved: &[u64]) {
        if let &[round @ ..=0xffff_ffff] = saved {
            self.round = round;
            self.random = Random::new(self.random.next() ^ round);
        }
    }
}
