//! Dynamic programming along a tree decomposition. On a path it is the frontier method, as in transfer
//! matrices and Knuth's SIMPATH.
//!
//! The options are decided in a narrow order. After each step, all that matters of the choices so far
//! is the *state* of the items that have options on both sides. Choices that reach the same state are
//! merged, so the time goes with the number of states and not of solutions. The states after a step are
//! its *front*. Where the tree branches, two fronts are made apart and then joined.
//!
//! With the cost in the state, that gives the number of solutions of each cost. With only the least
//! cost of each state kept, it gives the optimum and the number of optima.
//!
//! | phase | files |
//! | --- | --- |
//! | what is left of the problem | `residual` |
//! | an order of steps | `plan`, which picks a `tree` or a `path`; `order` |
//! | states as bits, and steps as masks | `layout`, `bit_field`, `weight`, `program`, `join`, `lookahead`, `scout`, `stepper` |
//! | a count, on all threads, which keeps only its fronts | `sweep`, `front`, `worker`, `store`, `saved` |
//! | the [graph](crate::dag) of the solutions, for any other goal | `builder` |
//!
//! `job` takes a cube through these.

mod approximate;
mod bit_field;
mod builder;
mod forecast;
mod front;
mod job;
mod join;
mod layout;
mod limbs;
mod lookahead;
mod order;
mod path;
mod plan;
mod program;
mod residual;
mod saved;
mod scout;
mod stepper;
mod store;
mod sweep;
#[cfg(test)]
mod tests;
mod tree;
mod weight;
mod worker;

use std::sync::Arc;

pub(crate) use job::{Answer, Job, Outlook, Terms};

use super::goal::Goal;
use super::method::{Method, Slice, Status};
use super::task::Task;
use crate::Count;
use crate::dag::{Counts, Dag, Detours, Walk};
use crate::engine::{Budget, Cube, Halt, Reply, Sink};
use crate::problem::Sense;
use crate::work::WorkBudget;

/// The work, for each entry, of reading a problem.
pub(crate) const ENTRY_WORK: u64 = 100;

/// The work of offering a solution, for each of its options.
const OPTION_WORK: u64 = 64;

struct Diagram<'p> {
    task: Task<'p>,
    /// All instances share it.
    job: Option<Arc<Job>>,
    saved: Vec<u64>,
    /// The last guess at the work still needed, and the number of threads that could share it.
    left: Option<f64>,
    threads: usize,
    /// The solutions that are being offered one by one.
    listing: Option<(Dag, Walk)>,
}

pub(crate) fn serves(task: &Task<'_>) -> bool {
    task.pruners.is_empty() && !task.setup.guide.projects()
}

pub(crate) fn start<'p>(task: &Task<'p>) -> Box<dyn Method + 'p> {
    let task = task.clone();
    Box::new(Diagram { task, job: None, saved: Vec::new(), left: None, threads: 1, listing: None })
}

impl Method for Diagram<'_> {
    fn run(&mut self, cube: &mut Cube, budget: Budget, sink: &mut dyn Sink) -> Slice {
        let job = self.job(cube);
        let mut slice = Slice::of(0, Status::Running(self.left));
        while slice.work < budget.work && slice.nodes < budget.nodes && self.listing.is_none() {
            let work = self.task.setup.tuning.poll.min(budget.work - slice.work);
            let portion = Budget { work, nodes: budget.nodes - slice.nodes };
            let terms = Terms { setup: &self.task.setup, limit: sink.cost_limit() };
            let (outlook, spent) = job.advance(terms, portion, &mut || sink.poll() == Halt::Now);
            slice.work += spent.work;
            slice.nodes += spent.nodes;
            match outlook {
                Outlook::Running { left, threads } => {
                    self.left = Some(left).filter(|left| left.is_finite());
                    self.threads = threads;
                    slice.status = Status::Running(self.left);
                }
                Outlook::Taken => {
                    self.threads = 1;
                    return slice;
                }
                Outlook::Done(Answer::Counted(count, tally)) => {
                    sink.tallied(&count, &tally);
                    return Slice { solutions: count, status: Status::Finished, ..slice };
                }
                Outlook::Done(Answer::Graph(dag)) => {
                    if self.task.goal.is_breakdown() || matches!(self.task.goal, Goal::Best(2..)) {
                        return self.report(&dag, slice, sink);
                    }
                    self.listing = Some((dag, Walk::new()));
                }
                Outlook::GaveUp => return Slice { status: Status::GaveUp, ..slice },
            }
            if sink.poll() == Halt::Now {
                return slice;
            }
        }
        self.list(budget, slice, sink)
    }

    fn threads(&self) -> usize {
        self.threads
    }

    fn cost(&self) -> Option<f64> {
        self.job.as_ref()?.cost()
    }

    fn save(&self) -> Option<Vec<u64>> {
        self.job.as_ref()?.save()
    }

    fn restore(&mut self, saved: &[u64]) {
        self.saved = saved.into();
    }
}

impl Diagram<'_> {
    fn job(&mut self, cube: &Cube) -> Arc<Job> {
        let Diagram { task, job, saved, .. } = self;
        let make = || {
            let job = Job::new(cube.steps(), task.goal, task.memory);
            job.restore(&std::mem::take(saved));
            job
        };
        job.get_or_insert_with(|| task.shared(make)).clone()
    }

    /// Offers more solutions, if there is a graph of them.
    fn list(&mut self, budget: Budget, mut slice: Slice, sink: &mut dyn Sink) -> Slice {
        let Some((dag, walk)) = &mut self.listing else { return slice };
        slice.status = Status::Running(Some(0.0));
        loop {
            let Some(options) = walk.next(dag) else {
                return Slice { status: Status::Finished, ..slice };
            };
            slice.work += OPTION_WORK * (options.len() as u64 + 1);
            let reply = sink.found(options);
            // A solution is refused only by a search that is over.
            if reply == Reply::Refuse {
                return slice;
            }
            slice.solutions += &1.into();
            if self.task.goal.is_single() {
                return Slice { status: Status::Finished, ..slice };
            } else if reply != Reply::More || slice.work >= budget.work || sink.poll() == Halt::Now
            {
                return slice;
            }
        }
    }

    /// Answers a goal that takes one pass over the graph.
    fn report(&self, dag: &Dag, mut slice: Slice, sink: &mut dyn Sink) -> Slice {
        let halt = &mut || sink.poll() == Halt::Now;
        let mut budget = WorkBudget::new(u64::MAX, halt).with_memory(self.task.memory);
        let summary = self.summarise(dag, &mut budget);
        slice.work += budget.spent;
        slice.status = match summary {
            Some(Summary::Best(solutions)) => {
                for options in solutions {
                    if self.cost_of(&options) <= sink.cost_limit() {
                        sink.found(&options);
                        slice.solutions += &1.into();
                    }
                }
                Status::Finished
            }
            Some(Summary::Tally(count, tally)) => {
                sink.tallied(&count, &tally);
                slice.solutions = count;
                Status::Finished
            }
            None if budget.is_halted => Status::Running(None),
            None => Status::GaveUp,
        };
        slice
    }

    fn summarise(&self, dag: &Dag, budget: &mut WorkBudget) -> Option<Summary> {
        let model = self.task.setup.model;
        let detours = match self.task.goal {
            Goal::Best(most) => {
                let detours = Detours::new(dag, &|option| self.cost_of(&[option]), budget)?;
                return Some(Summary::Best(detours.best(dag, most, budget)?));
            }
            Goal::Marginals => {
                let counts = Counts::new(dag, Vec::new(), budget)?;
                let mut tally = Vec::new();
                for (option, count) in
                    (0..).zip(counts.marginals(dag, model.option_count(), budget)?)
                {
                    if !count.is_zero() {
                        tally.push((option, count));
                    }
                }
                return Some(Summary::Tally(counts.total().clone(), tally));
            }
            Goal::BySize => Detours::new(dag, &|_| 1, budget)?,
            _ => Detours::new(dag, &|option| model.cost(option).into(), budget)?,
        };
        let tally = detours.tally(dag, i128::MAX, budget)?;
        Some(Summary::Tally(tally.iter().map(|(_, count)| count.clone()).sum(), tally))
    }

    /// The oriented cost of some options.
    fn cost_of(&self, options: &[u32]) -> i128 {
        let setup = &self.task.setup;
        setup.sense.unwrap_or(Sense::Least).orient(setup.model.total_cost(options))
    }
}

enum Summary {
    Best(Vec<Vec<u32>>),
    Tally(Count, Vec<(i128, Count)>),
}
