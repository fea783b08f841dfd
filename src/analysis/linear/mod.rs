//! The linear programme of a problem: each option is taken by a fraction from 0 to 1.
//!
//! The simplex method works in floating point, and only proposes a *price* for each item. What the
//! prices prove is then worked out in integers, so poor prices are slow and never wrong.

mod cuts;
mod factors;
mod inequality;
mod matrix;
mod simplex;

pub(crate) use cuts::add_cuts;
#[cfg(feature = "proof")]
pub(crate) use inequality::gcd;
pub(crate) use matrix::{Matrix, Proof};
pub(crate) use simplex::{Basis, Outcome, Simplex};
