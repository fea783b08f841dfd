//! What a processor can do to 64 bytes at once.
//!
//! The sliced search is written once over [`Bitwise`], and the bitset kernel over [`Bytewise`].
//! Invariant: every implementation gives the same results.
//!
//! `avx2` and `avx512` are the crate's only unsafe code, since instructions that are chosen at run time
//! cannot be called from generic code without it. Their gains are measured in `docs/performance.md`.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod portable;

#[cfg(target_arch = "x86_64")]
use avx2::Avx2;
#[cfg(target_arch = "x86_64")]
pub(super) use avx512::Avx512;
pub(super) use portable::{Portable, Squeeze};

/// The instructions that a search may use.
#[derive(Clone, Copy)]
pub(super) enum Instructions {
    #[cfg(target_arch = "x86_64")]
    Avx2(Avx2),
    Portable,
}

impl Instructions {
    /// The widest that the processor has, unless they must be `portable`.
    #[inline]
    pub fn best(portable: bool) -> Instructions {
        if !portable {
            #[cfg(target_arch = "x86_64")]
            if let Some(avx2) = Avx2::detect() {
                return Instructions::Avx2(avx2);
            }
        }
        Instructions::Portable
    }
}

/// 512 bits, as eight words.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(align(64))]
pub(super) struct Plane(pub [u64; 8]);

impl Plane {
    pub const EMPTY: Plane = Plane([0; 8]);
    pub const FULL: Plane = Plane([u64::MAX; 8]);
}

pub(super) trait Bitwise: Copy {
    /// Calls `f` as a function of its own that may use these instructions. They are only used in
    /// what is inlined into it, which is why the engines inline this much, and avoid closures.
    fn call<A, B, C, R>(self, f: impl FnOnce(A, B, C) -> R, a: A, b: B, c: C) -> R;

    fn and(self, a: Plane, b: Plane) -> Plane;
    fn or(self, a: Plane, b: Plane) -> Plane;
    fn xor(self, a: Plane, b: Plane) -> Plane;
    /// The bits of `a` that are not in `b`.
    fn and_not(self, a: Plane, b: Plane) -> Plane;
    /// Shifts each word by less than 64 places.
    fn shift_up(self, plane: Plane, places: u32) -> Plane;
    fn shift_down(self, plane: Plane, places: u32) -> Plane;
    /// Which words are not zero.
    fn occupied(self, plane: Plane) -> u8;

    /// `a` where `mask` is set, and `b` elsewhere.
    #[inline(always)]
    fn select(self, mask: Plane, a: Plane, b: Plane) -> Plane {
        self.xor(self.and(self.xor(a, b), mask), b)
    }

    /// A full adder: the sum and the carry of three bits.
    #[inline(always)]
    fn add_bits(self, a: Plane, b: Plane, c: Plane) -> (Plane, Plane) {
        let odd = self.xor(a, b);
        (self.xor(odd, c), self.or(self.and(a, b), self.and(odd, c)))
    }

    /// Whether `a - b - borrow` is negative.
    #[inline(always)]
    fn borrow(self, a: Plane, b: Plane, borrow: Plane) -> Plane {
        self.or(self.and_not(b, a), self.and_not(borrow, self.xor(a, b)))
    }
}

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

pub(super) trait Bytewise: Bitwise {
    /// Whether the kernel is compiled for each fixed shape, or only for the flexible one.
    const UNROLLS: bool;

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
        crate::bitset::common(set, other)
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

    fn results(
        simd: impl Bytewise,
        a: Block,
        b: Block,
        [x, y]: [u64; 2],
    ) -> ([Block; 7], [u64; 6]) {
        let blocks = [
            simd.splat(x as u8),
            simd.spread(x),
            simd.add(a, b),
            simd.sub(a, b),
            simd.min(a, b),
            simd.max(a, b),
            simd.eq(a, b),
        ];
        let least = simd.least(a).into();
        let most = simd.most(b).into();
        let same = simd.places(a, a.0[5]);
        let from = simd.places_from(a, x as u8);
        (blocks, [least, most, same, from, simd.bits(simd.spread(y)), simd.extract(x, y)])
    }

    fn planes(simd: impl Bitwise, [a, b, c]: [Plane; 3], places: u32) -> ([Plane; 10], u8) {
        let (sum, carry) = simd.add_bits(a, b, c);
        let up = simd.shift_up(a, places);
        let down = simd.shift_down(a, places);
        let and = simd.and(a, b);
        let or = simd.or(a, b);
        let xor = simd.xor(a, b);
        let and_not = simd.and_not(a, b);
        (
            [
                and,
                or,
                xor,
                and_not,
                up,
                down,
                sum,
                carry,
                simd.select(a, b, c),
                simd.borrow(a, b, c),
            ],
            simd.occupied(a),
        )
    }

    #[test]
    fn vector_instructions_agree_with_portable_code() {
        let Some(avx2) = Avx2::detect() else {
            return eprintln!("this processor has no vector instructions to compare");
        };
        let mut random = Random::new(1);
        for round in 0..2000 {
            let mut block = || Block([(); 64].map(|()| (random.next() << (round % 8)) as u8));
            let a = block();
            let b = block();
            let words = [random.next(), random.next()];
            let sets = [(); 2].map(|()| {
                (0..round % 300).map(|_| random.next() | random.next()).collect::<Vec<_>>()
            });
            assert_eq!(avx2.common(&sets[0], &sets[1]), Portable.common(&sets[0], &sets[1]));
            let three =
                [(); 3].map(|()| Plane([(); 8].map(|()| random.next() * (random.next() & 1))));
            let places = round as u32 % 64;
            let expected = planes(Portable, three, places);
            assert_eq!(planes(avx2, three, places), expected);
            if let Some(avx512) = Avx512::detect(avx2) {
                assert_eq!(planes(avx512, three, places), expected);
            }
            assert_eq!(results(avx2, a, b, words), results(Portable, a, b, words));
        }
    }
}
