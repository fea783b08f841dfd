//! Backtracking, by dancing links and by bitsets, and the terms in which all methods work.
//!
//! A [`Cube`] is a subproblem: a list of [`Decision`]s in the problem's own numbering.
//! [`Backtracker::run`] searches one for a budget, feeds a [`Sink`], and leaves what remains as the
//! cube's open steps.
//!
//! Budgets are in units of *work*, which stand for processor cycles but are computed from sizes
//! alone. No choice here looks at a clock or at the processor, so a run can be repeated anywhere.

mod backtracker;
mod best;
mod bits;
mod context;
mod cube;
mod guide;
pub(crate) mod linear;
mod links;
mod live;
#[cfg(any(test, fuzzing))]
mod lowered;
mod node;
mod sanity;
mod simd;
mod sliced;
mod tuning;
mod weights;

pub(crate) use crate::analysis::LagrangianBound;
pub(crate) use crate::problem::Sense;
pub(crate) use backtracker::{Backtracker, Compiled, Setup};
pub(crate) use best::Best;
pub(crate) use context::{Budget, Context, Halt, Reply, Sink, Spent};
pub(crate) use cube::{Cube, Decision, Step, Ties};
pub(crate) use guide::{Guide, Tier};
pub(crate) use links::{Branching, Ending, Links};
pub(crate) use node::Hook;
pub use node::Node;
pub(crate) use tuning::Tuning;
pub(crate) use weights::FailureWeights;
