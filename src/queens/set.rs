//! Sets of vertices that fit in registers, for hooks.

use std::array;

/// A set of up to `64 * W` vertices.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Set<const W: usize>([u64; W]);

impl<const W: usize> Set<W> {
    pub const EMPTY: Self = Set([0; W]);

    #[inline]
    pub fn of(vertices: impl IntoIterator<Item = usize>) -> Self {
        let mut set = Self::EMPTY;
        vertices.into_iter().for_each(|v| set.0[v / 64] |= 1 << (v % 64));
        set
    }

    #[inline]
    pub fn and(self, other: Self) -> Self {
        Set(array::from_fn(|i| self.0[i] & other.0[i]))
    }

    #[inline]
    pub fn or(self, other: Self) -> Self {
        Set(array::from_fn(|i| self.0[i] | other.0[i]))
    }

    #[inline]
    pub fn without(self, other: Self) -> Self {
        Set(array::from_fn(|i| self.0[i] & !other.0[i]))
    }

    #[inline]
    pub fn len(self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    #[inline]
    pub fn for_each(self, mut visit: impl FnMut(usize)) {
        for (i, mut word) in self.0.into_iter().enumerate() {
            while word != 0 {
                visit(64 * i + word.trailing_zeros() as usize);
                word &= word - 1;
            }
        }
    }

    #[inline]
    pub fn first(self) -> Option<usize> {
        let i = self.0.iter().position(|&word| word != 0)?;
        Some(64 * i + self.0[i].trailing_zeros() as usize)
    }

    /// Adds or removes a vertex, if `flips` is true.
    #[inline]
    pub fn flip(&mut self, vertex: usize, flips: bool) {
        self.0[vertex / 64] ^= u64::from(flips) << (vertex % 64);
    }
}
