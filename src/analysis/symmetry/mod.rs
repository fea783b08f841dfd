//! The symmetries of a problem: the automorphisms of its graph.

mod canonical;
mod descent;
mod detect;
mod fixed;
mod graph;
mod group;
mod partition;

pub(crate) use canonical::{Class, Isomorphisms};
pub(crate) use detect::detect;
pub(crate) use fixed::fixed;
pub(crate) use graph::Graph;
pub(crate) use group::{Group, orbits};
