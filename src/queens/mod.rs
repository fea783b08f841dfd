//! The classic questions about the queen's graph, on any board.

mod armies;
mod boundary;
mod pursuit;

pub use armies::*;
pub use boundary::*;
pub use pursuit::{Position, Pursuit, PursuitError, Side};
