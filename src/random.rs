//! Seeded random numbers (SplitMix64, by Steele, Lea and Flood).
//!
//! They are made here so that no new version of a dependency can change what a seed gives.

use crate::Count;

#[derive(Clone, Debug)]
pub(crate) struct Random(u64);

impl Random {
    pub fn new(seed: u64) -> Random {
        Random(seed)
    }

    pub fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mut z = self.0;
        z = (z ^ z >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        z = (z ^ z >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        z ^ z >> 31
    }

    /// A number in `0..bound`, with a bias under `bound / 2^64`.
    pub fn below(&mut self, bound: usize) -> usize {
        ((u128::from(self.next()) * bound as u128) >> 64) as usize
    }

    pub fn shuffle<T>(&mut self, values: &mut [T]) {
        for place in 0..values.len() {
            values.swap(place, self.below(place + 1));
        }
    }

    /// A number in `[0, 1)`.
    pub fn fraction(&mut self) -> f64 {
        (self.next() >> 11) as f64 / (1u64 << 53) as f64
    }

    /// An exactly uniform number in `0..bound`, which must not be empty.
    pub fn below_count(&mut self, bound: &Count) -> Count {
        let mut limbs = bound.limbs();
        let top = limbs.len() - 1;
        let spare_bits = limbs[top].leading_zeros();
        loop {
            limbs.fill_with(|| self.next());
            limbs[top] >>= spare_bits;
            let drawn = Count::from_limbs(&limbs);
            if drawn < *bound {
                return drawn;
            }
        }
    }
}

/// Term `n`, from 1, of 1, 1, 2, 1, 1, 2, 4, and so on: the lengths for restarts, by Luby,
/// Sinclair and Zuckerman.
pub(crate) fn luby(mut n: u64) -> u64 {
    while !(n + 1).is_power_of_two() {
        n -= (1 << n.ilog2()) - 1;
    }
    n.div_ceil(2)
}
