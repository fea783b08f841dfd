//! The bitset kernel.

mod set;

pub(super) use set::{Ones, has};

use super::Tuning;

pub(super) struct Table;

impl Table {
    pub fn fits(_: usize, _: usize, _: &Tuning) -> bool {
        false
    }

    pub fn build_work(_: usize, _: usize, _: usize, _: &Tuning) -> u64 {
        0
    }
}
