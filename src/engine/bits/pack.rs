//! Moving chosen bits of many sets together, which is most of the work of shrinking a table.

use crate::engine::simd::{Bytewise, Squeeze};

/// `sets` are as wide as `keep`. Those at the `picked` places are cut down to the members of `keep`,
/// which are renumbered from 0, and are written to `packed`, `width` words each.
#[inline(never)]
pub(super) fn pack(
    simd: impl Bytewise,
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
        simd.call(
            #[inline(always)]
            |(sets, picked), (keep, width), packed| {
                pack_some(simd, sets, picked, keep, packed, width)
            },
            (sets, picked),
            (keep, width),
            packed,
        );
    }
}

#[inline(always)]
fn pack_some(
    simd: impl Bytewise,
    sets: &[u64],
    picked: &[u32],
    keep: &[u64],
    packed: &mut [u64],
    width: usize,
) {
    let fast = simd.extracts_fast();
    let mut offset = 0;
    for (at, &mask) in keep.iter().enumerate() {
        if mask == 0 {
            continue;
        }
        let word = offset / 64;
        let shift = offset % 64;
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
