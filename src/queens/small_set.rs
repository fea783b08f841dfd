//! Sets of a few hundred vertices, which fit in registers. Hooks work on these at every node.

use std::array;

use crate::bitset::{Ones, insert, size};

/// A set of up to `64 * W` members.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct SmallSet<const W: usize>([u64; W]);

impl<const W: usize> SmallSet<W> {
    pub const EMPTY: Self = SmallSet([0; W]);

    #[inline]
    pub fn of(members: impl IntoIterator<Item = usize>) -> Self {
        let mut set = Self::EMPTY;
        for member in members {
            insert(&mut set.0, member);
        }
        set
    }

    #[inline]
    pub fn and(self, other: Self) -> Self {
        SmallSet(array::from_fn(|i| self.0[i] & other.0[i]))
    }

    #[inline]
    pub fn or(self, other: Self) -> Self {
        SmallSet(array::from_fn(|i| self.0[i] | other.0[i]))
    }

    #[inline]
    pub fn without(self, other: Self) -> Self {
        SmallSet(array::from_fn(|i| self.0[i] & !other.0[i]))
    }

    #[inline]
    pub fn len(self) -> usize {
        size(&self.0)
    }

    #[inline]
    pub fn members(&self) -> Ones<'_> {
        Ones::new(&self.0)
    }

    #[inline]
    pub fn first(self) -> Option<usize> {
        Ones::new(&self.0).next()
    }

    /// Adds or removes a member, if `flips` is true.
    #[inline]
    pub fn flip(&mut self, member: usize, flips: bool) {
        self.0[member / 64] ^= u64::from(flips) << (member % 64);
    }
}
