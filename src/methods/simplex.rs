//! Branch and bound on the linear programme: see `engine::linear`.

use super::method::{Method, Slice};
use super::task::Task;
use crate::engine::linear::{Run, Solved, Terms, Tree};
use crate::engine::{Budget, Cube, Links, Setup, Sink};
use crate::problem::Model;

/// The work, for each entry, of setting up and of a first programme.
pub(crate) const ENTRY_WORK: u64 = 400;

/// The dead ends that the dive for a first solution may meet.
const DEAD_ENDS: u32 = 64;

struct BranchAndBound<'p> {
    model: &'p Model,
    links: Links<'p>,
    tree: Tree,
}

pub(crate) fn serves(task: &Task<'_>) -> bool {
    task.pruners.is_empty() && !task.setup.guide.projects()
}

pub(crate) fn start<'p>(task: &Task<'p>) -> Box<dyn Method + 'p> {
    let Setup { model, sense, .. } = task.setup;
    let least_credit = task.setup.tuning.least_credit;
    let solved = Solved::clone(&task.shared(Solved::default));
    let terms = Terms {
        sense,
        is_single: task.goal.is_single(),
        least_credit,
        memory: task.memory,
        solved,
    };
    let tree = Tree::new(terms, if sense.is_some() { DEAD_ENDS } else { 0 });
    Box::new(BranchAndBound { model, links: Links::new(model, &task.setup.guide), tree })
}

impl Method for BranchAndBound<'_> {
    fn run(&mut self, cube: &mut Cube, budget: Budget, sink: &mut dyn Sink) -> Slice {
        let mut run = Run::new(sink, budget);
        let finished = self.tree.run((self.model, &mut self.links), cube, &mut run);
        run.spent(finished).into()
    }
}
