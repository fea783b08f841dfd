//! The classic questions about the queen's graph, on any board or graph.
//!
//! | question | asks for |
//! | --- | --- |
//! | [`Independence`] | pieces of which none attacks another: N-queens |
//! | [`Domination`] | pieces that attack or occupy every square |
//! | [`Colouring`] | a partition of the squares into independent sets |
//! | [`Irredundance`] | pieces that each have a square to themselves |
//! | [`Armies`] | white and black pieces, none of which attacks the other colour |
//! | [`Unattacked`] | pieces that leave the most squares unattacked |
//! | [`Boundary`] | pieces with the least or the greatest edge, outer or inner boundary |
//! | [`hamiltonian_cycle`] | a closed tour of the squares |
//! | [`Pursuit`] | best play in the pursuit game |
//!
//! All but the last two are a [`Question`], and are narrowed and solved in the same way.

mod armies;
mod boundary;
mod cliques;
mod colouring;
mod domination;
mod hamiltonian;
mod independence;
mod irredundance;
mod periodic;
mod pursuit;
mod question;
mod small_set;

pub use armies::{Armies, ArmiesKind};
pub use boundary::{Boundary, BoundaryKind, Unattacked, UnattackedKind};
pub use colouring::{Colouring, ColouringKind};
pub use domination::{Domination, DominationKind};
pub use hamiltonian::hamiltonian_cycle;
pub use independence::{Independence, IndependenceKind};
pub use irredundance::{Irredundance, IrredundanceKind};
pub use pursuit::{Position, Pursuit, PursuitError, Side};
pub use question::{Choice, Encoding, Kind, Label, Placement, Question};

#[cfg(doctest)]
#[doc = include_str!("../../docs/queens.md")]
#[doc = include_str!("../../docs/armies.md")]
struct Manual;
