//! Facts about a problem. An analysis does not search, and its result can be checked.

mod bound;
pub(crate) mod budget;
mod dominance;
pub(crate) mod elimination;
pub(crate) mod linear;
mod lists;
pub(crate) mod modular;
pub(crate) mod parts;
mod prices;
mod sparse_set;
pub(crate) mod symmetry;
pub(crate) mod weights;

pub(crate) use bound::LagrangianBound;
pub(crate) use dominance::{Reduced, reduce};
pub(crate) use lists::Lists;
pub(crate) use parts::Part;
pub(crate) use prices::PriceBound;
pub(crate) use sparse_set::SparseSet;
