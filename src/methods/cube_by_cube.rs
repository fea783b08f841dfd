//! Taking a method that keeps its own account through several cubes, such as those of a shard.
//!
//! Each cube gets a new instance, once the last one is finished.

use std::sync::Arc;

use super::method::{Method, Slice, Start, Status};
use super::task::Task;
use crate::engine::{Backtracker, Budget, Cube, Sink};

/// The work, for each entry, of setting up an instance.
const ENTRY_WORK: u64 = 200;

struct CubeByCube<'p> {
    task: Task<'p>,
    start: Start,
    instance: Option<Box<dyn Method + 'p>>,
    saved: Vec<u64>,
    /// It takes the cubes whose solutions must be weighed one by one.
    backtracker: Option<Backtracker<'p>>,
}

/// The result must be given each cube again and again, until that is finished.
pub(crate) fn start<'p>(task: &Task<'p>, start: Start) -> Box<dyn Method + 'p> {
    let task = Task { may_split: false, ..task.clone() };
    Box::new(CubeByCube { task, start, instance: None, saved: Vec::new(), backtracker: None })
}

impl Method for CubeByCube<'_> {
    fn run(&mut self, cube: &mut Cube, budget: Budget, sink: &mut dyn Sink) -> Slice {
        if sink.weighs_each() {
            let backtracker = self.backtracker.get_or_insert_with(|| self.task.backtracker());
            return backtracker.run(cube, budget, sink).into();
        }
        let mut setup_work = 0;
        let instance = self.instance.get_or_insert_with(|| {
            setup_work = ENTRY_WORK * self.task.setup.model.entries.len() as u64;
            let mut instance = (self.start)(&Task { shared: Arc::default(), ..self.task.clone() });
            instance.restore(&std::mem::take(&mut self.saved));
            instance
        });
        let mut slice = instance.run(cube, budget, sink);
        slice.work += setup_work;
        if matches!(slice.status, Status::Finished) {
            self.instance = None;
        }
        slice
    }

    fn save(&self) -> Option<Vec<u64>> {
        self.instance.as_ref()?.save()
    }

    fn restore(&mut self, saved: &[u64]) {
        self.saved = saved.into();
    }
}
