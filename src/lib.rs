//! Exact cover with colours, multiplicities and costs.

mod problem;

pub mod graph;
pub mod limits;

pub use problem::{
    Bounds, BuildError, Builder, OptionBuilder, Problem, Symmetry, SymmetryBuilder, SymmetryError,
    Violation, Warning,
};
