//! The ways to work on a cube, behind one trait.
//!
//! A method knows nothing of threads, clocks, files or the other methods. It may use `engine`
//! and the floors below it. To take part in searches it needs a name in [`Engine`], and one entry in
//! the solver's table of methods.

pub(crate) mod arithmetic;
pub(crate) mod backtracking;
pub(crate) mod beam;
pub(crate) mod cliques;
pub(crate) mod cube_by_cube;
pub(crate) mod diagram;
mod engine;
pub(crate) mod fixed;
mod goal;
pub(crate) mod learning;
mod method;
pub(crate) mod neighbourhood;
pub(crate) mod orbits;
pub(crate) mod restarts;
pub(crate) mod simplex;
pub(crate) mod tabu;
mod task;
pub(crate) mod weighted;
pub(crate) mod weighting;

pub use engine::Engine;
pub(crate) use engine::Engines;
pub use goal::Goal;
pub(crate) use method::{Method, Slice, Start, Status};
pub(crate) use task::{Factory, Pruner, Task};
