//! Counting layer by layer: the frontier method, as in transfer matrices and Knuth's SIMPATH.
//!
//! The options are put in a narrow order. After each step, all that matters of the choices so far
//! is the *state* of the items that have options on both sides. Choices that reach the same state
//! are counted together, so the time goes with the number of states and not of solutions.
//!
//! With the cost in the state, that gives the number of solutions of each cost. With only the least
//! cost of each state kept, it gives the optimum and the number of optima.

mod approximate;
mod bit_field;
mod count;
mod diagram;
mod front;
mod job;
mod limbs;
mod lookahead;
mod order;
mod planner;
mod program;
mod residual;
mod saved;
mod stepper;
mod store;
mod sweep;
mod trace;
mod weight;
mod worker;

use std::sync::Arc;

pub(crate) use count::Layers;
pub(crate) use diagram::Diagram;
pub(crate) use job::{Answer, Job, Outlook};
pub(crate) use order::Order;

use super::goal::Goal;
use super::method::{Method, Slice, Status};
use super::task::Task;
use crate::engine::{Budget, Cube, Halt, Sink};

struct Layered<'p> {
    task: Task<'p>,
    /// All instances share them.
    layers: Option<Arc<Layers>>,
    saved: Vec<u64>,
    /// The last guess at the work still needed, and the number of threads that could share it.
    left: Option<f64>,
    threads: usize,
}

pub(crate) fn serves(task: &Task<'_>) -> bool {
    own_goal(task).is_some() && task.pruners.is_empty() && !task.setup.guide.projects()
}

pub(crate) fn start<'p>(task: &Task<'p>) -> Box<dyn Method + 'p> {
    let task = task.clone();
    Box::new(Layered { task, layers: None, saved: Vec::new(), left: None, threads: 1 })
}

/// The goal of the [`Job`], if layers can serve the task. To a list they add one solution.
fn own_goal(task: &Task<'_>) -> Option<Goal> {
    match task.goal {
        Goal::First | Goal::Best(1) | Goal::All => Some(Goal::First),
        Goal::Count | Goal::Marginals => Some(task.goal),
        Goal::BySize | Goal::ByCost if task.setup.sense.is_none() => Some(task.goal),
        _ => None,
    }
}

impl Method for Layered<'_> {
    fn run(&mut self, cube: &mut Cube, budget: Budget, sink: &mut dyn Sink) -> Slice {
        let Layered { task, layers, saved, left, threads } = self;
        let goal = own_goal(task);
        let layers = layers.get_or_insert_with(|| {
            task.shared(|| {
                let layers =
                    Layers::new(cube.steps(), Job { goal, memory: task.memory, order: None });
                layers.restore(&std::mem::take(saved));
                layers
            })
        });
        let mut slice = Slice::of(0, Status::Running(*left));
        while slice.work < budget.work && slice.nodes < budget.nodes {
            let work = task.setup.tuning.poll.min(budget.work - slice.work);
            let portion = Budget { work, nodes: budget.nodes - slice.nodes };
            let (outlook, spent) = layers.advance((&task.setup, sink.cost_limit()), portion);
            (slice.work, slice.nodes) = (slice.work + spent.work, slice.nodes + spent.nodes);
            match outlook {
                Outlook::Running { left: guess, threads: room } => {
                    (*left, *threads) = (Some(guess).filter(|guess| guess.is_finite()), room);
                    slice.status = Status::Running(*left);
                }
                Outlook::Taken => {
                    *threads = 1;
                    break;
                }
                Outlook::Done(answer) => {
                    if let Some(options) = &answer.solution {
                        sink.found(options);
                    }
                    if task.goal == Goal::All && answer.solution.is_some() {
                        return Slice { status: Status::GaveUp, ..slice };
                    }
                    sink.tallied(&answer.count, &answer.tally);
                    return Slice { solutions: answer.count, status: Status::Finished, ..slice };
                }
                Outlook::GaveUp => return Slice { status: Status::GaveUp, ..slice },
            }
            if sink.poll() == Halt::Now {
                break;
            }
        }
        slice
    }

    fn threads(&self) -> usize {
        self.threads
    }

    fn cost(&self) -> Option<f64> {
        self.layers.as_ref()?.cost()
    }

    fn save(&self) -> Option<Vec<u64>> {
        self.layers.as_ref()?.save()
    }

    fn restore(&mut self, saved: &[u64]) {
        self.saved = saved.into();
    }
}
