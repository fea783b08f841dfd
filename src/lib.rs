//! Exact cover with colours, multiplicities and costs.

mod problem;

pub mod format;
pub mod graph;
pub mod limits;
pub mod queens;

pub use problem::{
    Bounds, BuildError, Builder, OptionBuilder, Problem, Symmetry, SymmetryBuilder, SymmetryError,
    Violation, Warning,
};
