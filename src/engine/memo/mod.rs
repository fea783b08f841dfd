//! Counting solutions without listing them, in two ways.
//!
//! [`Layers`] goes breadth first in a fixed narrow order. It is by far the faster where such an
//! order exists, but it is all or nothing. [`Counter`] goes depth first with a [`Cache`], branches
//! as the other engines do, and can be split, stopped and resumed like them.

mod cache;
mod counter;
mod layers;
mod parts;
#[cfg(test)]
mod tests;

pub(crate) use cache::Cache;
pub(super) use counter::Counter;
pub(crate) use layers::{Layers, Outlook};
