//! What is asked of a problem, and who works on it. Each room imports only from those before it.
//!
//! | room | job |
//! | --- | --- |
//! | `api` | the settings, reports, solutions and errors that users see |
//! | `query` | a solver's question, in numbers alone |
//! | `limits` | time, cancellation, and the account of nodes and work |
//! | `store` | checkpoints, shards, and the formats of earlier releases |
//! | `session` | what the searches of one call share |
//! | `search` | one search: its methods, their shares of the work, and the threads |
//! | `goals` | each goal, as a sequence of searches |
//! | `front` | the typed calls |

mod api;
mod front;
mod goals;
mod limits;
mod query;
mod search;
mod session;
mod store;
#[cfg(test)]
mod tests;

pub use api::{
    CheckpointError, Error, OwnedSolution, Progress, Report, Settings, Solution, Stop, Uniqueness,
};
pub use front::{Automorphisms, Diagram, Explanation, Solutions, Solver, TrySolutions};
pub use goals::{Backbone, Estimate, Ladder, Rung};
pub use limits::Limits;
pub use session::{Session, Subject};
#[cfg(fuzzing)]
pub use store::seal;
pub use store::{Merged, merge};
