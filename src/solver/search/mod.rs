//! One search: a race between methods for one goal, from the start or from a checkpoint.
//!
//! | file | job |
//! | --- | --- |
//! | `definition`, `plan` | what is to be done, and the cubes that it begins with |
//! | `run`, `steps` | a search from start to end, with its checkpoint; and one turn at a time, for iterators |
//! | `methods`, `strides` | which methods take part, and the rule that shares out the work |
//! | `race`, `contestant`, `open_cubes` | whose turn it is, and what each has left |
//! | `scheduler`, `shared`, `threads`, `progress` | the loop of each thread, and what the threads share |
//! | `collector`, `tally`, `listing`, `visitor` | where solutions go |

mod collector;
mod contestant;
mod definition;
mod listing;
mod methods;
mod open_cubes;
mod plan;
mod progress;
mod race;
mod run;
mod scheduler;
mod shared;
mod steps;
mod strides;
mod tally;
pub(super) mod threads;
mod visitor;

pub(super) use collector::Collector;
pub(super) use definition::Search;
pub(super) use run::Outcome;
pub(super) use steps::Steps;
pub(super) use tally::Tallier;
pub(super) use visitor::{OneAtATime, Visitor};
