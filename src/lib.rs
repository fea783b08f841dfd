//! Exact cover with colours, multiplicities and costs.

mod count;
mod engine;
mod problem;
mod random;
mod solver;

pub mod format;
pub mod graph;
pub mod limits;
pub mod queens;

// A page of the documentation, and no part of the API.
#[cfg(any(doc, doctest))]
#[doc = include_str!("../docs/modelling.md")]
pub mod modelling {}

pub use count::Count;
pub use engine::{Engine, Node};
pub use problem::{
    Bounds, BuildError, Builder, OptionBuilder, Problem, Symmetry, SymmetryBuilder, SymmetryError,
    Violation, Warning,
};
#[cfg(fuzzing)]
#[doc(hidden)]
pub use solver::seal;
pub use solver::{
    Backbone, CheckpointError, Error, Estimate, Goal, Merged, Progress, Report, Settings, Solution,
    Solutions, Solver, Stop, Uniqueness, merge,
};

#[cfg(doctest)]
#[doc = include_str!("../docs/long-runs.md")]
struct LongRuns;
