//! Depth-first search, which serves every question.

use super::method::{Method, Slice};
use super::task::Task;
use crate::engine::{Backtracker, Budget, Cube, Mode, Sink};

struct Backtracking<'p>(Backtracker<'p>, Mode);

/// Branches on the item with the fewest options.
pub(crate) fn plain<'p>(task: &Task<'p>) -> Box<dyn Method + 'p> {
    Box::new(Backtracking(task.backtracker(), Mode::Plain))
}

/// Weighs that by how often each item has failed.
pub(crate) fn weighted<'p>(task: &Task<'p>) -> Box<dyn Method + 'p> {
    Box::new(Backtracking(task.backtracker(), Mode::Weighted))
}

impl Method for Backtracking<'_> {
    fn run(&mut self, cube: &mut Cube, budget: Budget, sink: &mut dyn Sink) -> Slice {
        self.0.run(cube, self.1, budget, sink).into()
    }
}
