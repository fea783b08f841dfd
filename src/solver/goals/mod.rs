//! Each goal, as a sequence of searches.

mod alike;
mod answer;
mod backbone;
mod breakdown;
mod classes;
mod estimate;
mod explanation;
mod factors;
mod graph;
mod ladder;
mod optimum;
#[cfg(feature = "proof")]
pub(super) mod proved;
mod sample;
mod shuffle;
mod within;

pub(super) use answer::{answer, run, subject};
pub use backbone::Backbone;
pub(super) use backbone::backbone;
pub use estimate::Estimate;
pub(super) use estimate::estimate;
pub(super) use explanation::{Reason, explain};
pub(super) use graph::{Ranked, compile};
pub use ladder::{Ladder, Rung};
pub(super) use optimum::best_for;
