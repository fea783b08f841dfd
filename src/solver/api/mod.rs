//! The values that users give to a search, and get from it.

mod error;
mod progress;
mod report;
mod settings;
mod solution;
mod sorting;

pub use error::{CheckpointError, Error};
pub use progress::Progress;
pub use report::{Report, Stop};
pub use settings::Settings;
pub(super) use settings::Shard;
pub use solution::{OwnedSolution, Solution, Uniqueness};
