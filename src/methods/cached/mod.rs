//! Counting depth first, with independent parts multiplied and their counts cached.
//!
//! It branches as backtracking does, so its cubes can be split, saved and resumed alike.

mod cache;
mod counter;
mod parts;

pub(super) use cache::Cache;
use counter::Counter;

use super::goal::Goal;
use super::method::{Method, Slice};
use super::task::Task;
use crate::engine::{Backtracker, Budget, Context, Cube, Ending, Links, Mode, Setup, Sink};

struct Cached<'p> {
    task: Task<'p>,
    links: Links<'p>,
    counter: Counter<'p>,
    /// It takes over while the sink must see solutions.
    lister: Option<Backtracker<'p>>,
    /// The stamp of the last run.
    following: usize,
}

pub(crate) fn serves(task: &Task<'_>) -> bool {
    task.goal == Goal::Count && task.is_plain()
}

pub(crate) fn start<'p>(task: &Task<'p>) -> Box<dyn Method + 'p> {
    let (model, cache) = (task.setup.model, task.shared(|| Cache::new(task.memory)));
    let (links, counter) = (Links::new(model, &task.setup.guide), Counter::new(model, cache));
    Box::new(Cached { task: task.clone(), links, counter, lister: None, following: 0 })
}

impl Method for Cached<'_> {
    fn run(&mut self, cube: &mut Cube, budget: Budget, sink: &mut dyn Sink) -> Slice {
        let Cached { task, links, counter, lister, following } = self;
        if sink.listens() {
            let lister = lister.get_or_insert_with(|| task.backtracker());
            return lister.run(cube, Mode::Plain, budget, sink).into();
        }
        let Setup { model, guide, tuning, .. } = &task.setup;
        let mut context = Context::new((model, guide, tuning), budget, sink);
        cube.claim(following);
        loop {
            links.undo_to(cube.take_unchanged());
            let is_suspended = links.follow(cube.steps())
                && counter.run(links, &mut context, cube) == Ending::Suspended;
            links.undo_to(cube.len());
            cube.take_unchanged();
            if is_suspended || !cube.backtrack(0) {
                return context.spent(!is_suspended).into();
            }
        }
    }
}
