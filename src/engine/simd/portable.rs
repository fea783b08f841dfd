//! Blocks in plain Rust, in loops that compilers turn into NEON or SSE2.

use super::{Bitwise, Block, Bytewise, Plane};

#[derive(Clone, Copy)]
pub(in crate::engine) struct Portable;

/// The lowest bit of each byte.
const LOW: u64 = u64::MAX / 255;

#[inline]
fn zip(mut a: Block, b: Block, f: impl Fn(u8, u8) -> u8) -> Block {
    for at in 0..64 {
        a.0[at] = f(a.0[at], b.0[at]);
    }
    a
}

macro_rules! wordwise {
    ($($name:ident = $operator:tt;)*) => {$(
        #[inline]
        fn $name(self, mut a: Plane, b: Plane) -> Plane {
            for at in 0..8 {
                a.0[at] $operator b.0[at];
            }
            a
        }
    )*};
}

impl Bitwise for Portable {
    #[inline(never)]
    fn call<A, B, C, R>(self, f: impl FnOnce(A, B, C) -> R, a: A, b: B, c: C) -> R {
        f(a, b, c)
    }

    wordwise! {
        and = &=;
        or = |=;
        xor = ^=;
    }

    #[inline]
    fn and_not(self, a: Plane, b: Plane) -> Plane {
        self.and(a, self.xor(b, Plane::FULL))
    }

    #[inline]
    fn shift_up(self, mut plane: Plane, places: u32) -> Plane {
        for word in &mut plane.0 {
            *word <<= places;
        }
        plane
    }

    #[inline]
    fn shift_down(self, mut plane: Plane, places: u32) -> Plane {
        for word in &mut plane.0 {
            *word >>= places;
        }
        plane
    }

    #[inline]
    fn occupied(self, plane: Plane) -> u8 {
        (0..8).fold(0, |words, at| words | u8::from(plane.0[at] != 0) << at)
    }
}

/// Nearly every x86 processor has AVX2, so there the fallback is not worth much compile time: it has no
/// fixed shapes, and these functions are called.
macro_rules! inline_unless_fallback {
    ($($function:item)*) => {$(
        #[cfg_attr(any(quadrille_portable, not(target_arch = "x86_64")), inline)]
        #[cfg_attr(all(not(quadrille_portable), target_arch = "x86_64"), inline(never))]
        $function
    )*};
}

impl Bytewise for Portable {
    const UNROLLS: bool = cfg!(any(quadrille_portable, not(target_arch = "x86_64")));

    #[inline]
    fn splat(self, byte: u8) -> Block {
        Block([byte; 64])
    }

    #[inline]
    fn add(self, a: Block, b: Block) -> Block {
        zip(a, b, u8::saturating_add)
    }

    inline_unless_fallback! {
        fn spread(self, bits: u64) -> Block {
            let mut block = Block::default();
            for (bytes, bits) in block.0.as_chunks_mut::<8>().0.iter_mut().zip(bits.to_le_bytes()) {
                *bytes = ((u64::from(bits) * LOW) & 0x8040_2010_0804_0201).to_le_bytes();
            }
            zip(block, block, |bit, _| u8::from(bit != 0).wrapping_neg())
        }

        fn bits(self, block: Block) -> u64 {
            let mut bits = [0; 8];
            for (bits, &bytes) in bits.iter_mut().zip(block.0.as_chunks::<8>().0) {
                let gathered = (u64::from_le_bytes(bytes) & LOW).wrapping_mul(0x0102_0408_1020_4080);
                *bits = (gathered >> 56) as u8;
            }
            u64::from_le_bytes(bits)
        }

        fn sub(self, a: Block, b: Block) -> Block {
            zip(a, b, u8::saturating_sub)
        }

        fn min(self, a: Block, b: Block) -> Block {
            zip(a, b, u8::min)
        }

        fn max(self, a: Block, b: Block) -> Block {
            zip(a, b, u8::max)
        }

        fn eq(self, a: Block, b: Block) -> Block {
            zip(a, b, |a, b| u8::from(a == b).wrapping_neg())
        }

        fn least(self, block: Block) -> u8 {
            block.0.iter().fold(u8::MAX, |least, &byte| least.min(byte))
        }

        fn most(self, block: Block) -> u8 {
            block.0.iter().fold(0, |most, &byte| most.max(byte))
        }
    }

    #[inline]
    fn extract(self, word: u64, mask: u64) -> u64 {
        Squeeze::new(mask).apply(word)
    }

    #[inline]
    fn extracts_fast(self) -> bool {
        false
    }
}

/// The `pext` instruction for one mask, in six shifts (Warren, Hacker's Delight, section 7-4).
pub(in crate::engine) struct Squeeze {
    mask: u64,
    /// In round `k`, the bits that move down by `2^k` places.
    moves: [u64; 6],
}

impl Squeeze {
    #[inline]
    pub fn new(mask: u64) -> Squeeze {
        let mut moves = [0; 6];
        let mut kept = mask;
        let mut gaps = !mask << 1;
        for (round, moving) in moves.iter_mut().enumerate() {
            // The places that have an odd number of the remaining gaps below them.
            let odd = (0..6).fold(gaps, |parity, k| parity ^ parity << (1 << k));
            *moving = odd & kept;
            kept = kept ^ *moving | *moving >> (1 << round);
            gaps &= !odd;
        }
        Squeeze { mask, moves }
    }

    #[inline]
    pub fn apply(&self, word: u64) -> u64 {
        let mut word = word & self.mask;
        for (round, moves) in self.moves.iter().enumerate() {
            word = word & !moves | (word & moves) >> (1 << round);
        }
        word
    }
}
