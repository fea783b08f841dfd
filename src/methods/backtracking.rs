//! Depth-first search on the item with the fewest options, which serves every question.

use super::method::{Method, Slice};
use super::task::Task;
use crate::engine::{Backtracker, Budget, Cube, Sink};

struct Backtracking<'p>(Backtracker<'p>);

pub(crate) fn start<'p>(task: &Task<'p>) -> Box<dyn Method + 'p> {
    Box::new(Backtracking(task.backtracker()))
}

impl Method for Backtracking<'_> {
    fn run(&mut self, cube: &mut Cube, budget: Budget, sink: &mut dyn Sink) -> Slice {
        self.0.run(cube, budget, sink).into()
    }
}
