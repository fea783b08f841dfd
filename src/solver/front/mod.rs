//! The typed calls, which turn the user's items and payloads into numbers and back.

mod answers;
mod automorphisms;
mod diagram;
mod explanation;
mod iterator;
mod question;
mod solver;

pub use automorphisms::Automorphisms;
pub use diagram::Diagram;
pub use explanation::Explanation;
pub use iterator::{Solutions, TrySolutions};
pub use solver::Solver;
