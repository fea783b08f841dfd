//! The classic questions about the queen's graph, on any board.

mod pursuit;

pub use pursuit::{Position, Pursuit, PursuitError, Side};
