//! Moving chosen bits of many sets together, which is most of the work of shrinking a table.

use super::simd::Simd;

/// The `pext` instruction for one mask, in six shifts (Warren, Hacker's Delight, section 7-4).
pub(super) struct Squeeze {
    mask: u64,
    /// In round `k`, the bits that move down by `2^k` places.
    moves: [u64; 6],
}

impl Squeeze {
    #[inline(always)]
    pub fn new(mask: u64) -> Squeeze {
        let (mut moves, mut kept, mut gaps) = ([0; 6], mask, !mask << 1);
        for (round, moving) in moves.iter_mut().enumerate() {
            // The places that have an odd number of the remaining gaps below them.
            let odd = (0..6).fold(gaps, |parity, k| parity ^ parity << (1 << k));
            *moving = odd & kept;
            kept = kept ^ *moving | *moving >> (1 << round);
            gaps &= !odd;
        }
        Squeeze { mask, moves }
    }

    #[inline(always)]
    pub fn apply(&self, word: u64) -> u64 {
        let mut word = word & self.mask;
        for (round, moves) in self.moves.iter().enumerate() {
            word = word & !moves | (word & moves) >> (1 << round);
        }
        word
    }
}

/// `sets` are as wide as `keep`. Those at the `picked` places are cut down to the members of `keep`,
/// which are renumbered from 0, and are written to `packed`, `width` words each.
#[inline(always)]
pub(super) fn pack(
    simd: impl Simd,
    sets: &[u64],
    picked: &[u32],
    keep: &[u64],
    packed: &mut Vec<u64>,
    width: usize,
) {
    packed.clear();
    packed.resize(picked.len() * width, 0);
    // A few sets at a time stay in the cache while their words are gone through.
    for (picked, packed) in picked.chunks(64).zip(packed.chunks_mut(64 * width)) {
        pack_some(simd, sets, picked, keep, packed, width);
    }
}

#[inline(always)]
fn pack_some(
    simd: impl Simd,
    sets: &[u64],
    picked: &[u32],
    keep: &[u64],
    packed: &mut [u64],
    width: usize,
) {
    let (fast, mut offset) = (simd.extracts_fast(), 0);
    for (at, &mask) in keep.iter().enumerate() {
        if mask == 0 {
            continue;
        }
        let (word, shift) = (offset / 64, offset % 64);
        offset += mask.count_ones() as usize;
        let crosses = offset > 64 * (word + 1);
        let squeeze = if fast { None } else { Some(Squeeze::new(mask)) };
        for (&place, packed) in picked.iter().zip(packed.chunks_exact_mut(width)) {
            let bits = sets[place as usize * keep.len() + at];
            let bits = match &squeeze {
                Some(squeeze) => squeeze.apply(bits),
                None => simd.extract(bits, mask),
            };
            packed[word] |= bits << shift;
            if crosses {
                packed[word + 1] = bits >> (64 - shift);
            }
        }
    }
}
