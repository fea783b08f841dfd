//! Blocks of 64 bytes, and what a processor can do to a whole block at once.
//!
//! The kernel is written once, over [`Simd`]. Every implementation gives the same results.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod portable;

#[cfg(target_arch = "x86_64")]
pub(super) use avx2::Avx2;
pub(super) use portable::Portable;

/// One byte for each bit of a word. A comparison gives 255 for true and 0 for false.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(align(64))]
pub(super) struct Block(pub [u8; 64]);

impl Default for Block {
    #[inline(always)]
    fn default() -> Block {
        Block([0; 64])
    }
}

#[inline(always)]
pub(super) fn byte(blocks: &[Block], at: usize) -> u8 {
    blocks[at / 64].0[at % 64]
}

#[inline(always)]
pub(super) fn byte_mut(blocks: &mut [Block], at: usize) -> &mut u8 {
    &mut blocks[at / 64].0[at % 64]
}

pub(super) trait Simd: Copy {
    /// Whether the kernel is compiled for each fixed shape, or only for the flexible one.
    const UNROLLS: bool;

    /// Calls `f` as a function of its own that may use these instructions. They are only used in
    /// what is inlined into it, which is why the kernel inlines so much, and avoids closures.
    fn call<A, B, C, R>(self, f: impl FnOnce(A, B, C) -> R, a: A, b: B, c: C) -> R;

    fn splat(self, byte: u8) -> Block;
    /// 255 for each bit that is set, and 0 for the others.
    fn spread(self, bits: u64) -> Block;
    /// The bits of a comparison.
    fn bits(self, block: Block) -> u64;
    /// Adds, and stops at 255.
    fn add(self, a: Block, b: Block) -> Block;
    /// Subtracts, and stops at 0.
    fn sub(self, a: Block, b: Block) -> Block;
    fn min(self, a: Block, b: Block) -> Block;
    fn max(self, a: Block, b: Block) -> Block;
    fn eq(self, a: Block, b: Block) -> Block;
    fn least(self, block: Block) -> u8;
    fn most(self, block: Block) -> u8;

    /// The bits of `word` at the places in `mask`, moved together, if one instruction does it fast.
    fn extract(self, word: u64, mask: u64) -> u64;
    fn extracts_fast(self) -> bool;

    /// The number of bits that two sets of the same width share.
    #[inline(always)]
    fn common(self, set: &[u64], other: &[u64]) -> usize {
        super::set::common(set, other)
    }

    /// The places at which a block holds this byte.
    #[inline(always)]
    fn places(self, block: Block, byte: u8) -> u64 {
        self.bits(self.eq(block, self.splat(byte)))
    }

    /// The places at which a block holds this byte or a greater one.
    #[inline(always)]
    fn places_from(self, block: Block, byte: u8) -> u64 {
        self.bits(self.eq(self.max(block, self.splat(byte)), block))
    }
}

#[cfg(all(test, target_arch = "x86_64"))]
mod tests {
    use super::*;
    use crate::random::Random;

    fn results(simd: impl Simd, a: Block, b: Block, [x, y]: [u64; 2]) -> ([Block; 7], [u64; 6]) {
        let blocks = [
            simd.splat(x as u8),
            simd.spread(x),
            simd.add(a, b),
            simd.sub(a, b),
            simd.min(a, b),
            simd.max(a, b),
            simd.eq(a, b),
        ];
        let (least, most) = (simd.least(a).into(), simd.most(b).into());
        let (same, from) = (simd.places(a, a.0[5]), simd.places_from(a, x as u8));
        (blocks, [least, most, same, from, simd.bits(simd.spread(y)), simd.extract(x, y)])
    }

    #[test]
    fn vector_instructions_agree_with_portable_code() {
        let Some(avx2) = Avx2::detect() else { return };
        let mut random = Random::new(1);
        for round in 0..2000 {
            let mut block = || Block([(); 64].map(|()| (random.next() << (round % 8)) as u8));
            let (a, b, words) = (block(), block(), [random.next(), random.next()]);
            let sets = [(); 2].map(|()| {
                (0..round % 300).map(|_| random.next() | random.next()).collect::<Vec<_>>()
            });
            assert_eq!(avx2.common(&sets[0], &sets[1]), Portable.common(&sets[0], &sets[1]));
            assert_eq!(results(avx2, a, b, words), results(Portable, a, b, words));
        }
    }
}
