//! Blocks in plain Rust, in loops that compilers turn into NEON or SSE2.

use super::{Block, Simd};

#[derive(Clone, Copy)]
pub(in crate::engine::bits) struct Portable;

/// The lowest bit of each byte.
const LOW: u64 = u64::MAX / 255;

#[inline(always)]
fn zip(mut a: Block, b: Block, f: impl Fn(u8, u8) -> u8) -> Block {
    for at in 0..64 {
        a.0[at] = f(a.0[at], b.0[at]);
    }
    a
}

impl Simd for Portable {
    // Nearly every x86 processor has AVX2, so there the fallback is not worth its compile time.
    const UNROLLS: bool = cfg!(any(quadrille_portable, not(target_arch = "x86_64")));

    #[inline(never)]
    fn call<A, B, C, R>(self, f: impl FnOnce(A, B, C) -> R, a: A, b: B, c: C) -> R {
        f(a, b, c)
    }

    #[inline(always)]
    fn splat(self, byte: u8) -> Block {
        Block([byte; 64])
    }

    #[inline(always)]
    fn spread(self, bits: u64) -> Block {
        let mut block = Block::default();
        for (bytes, bits) in block.0.as_chunks_mut::<8>().0.iter_mut().zip(bits.to_le_bytes()) {
            *bytes = ((u64::from(bits) * LOW) & 0x8040_2010_0804_0201).to_le_bytes();
        }
        zip(block, block, |bit, _| u8::from(bit != 0).wrapping_neg())
    }

    #[inline(always)]
    fn bits(self, block: Block) -> u64 {
        let mut bits = [0; 8];
        for (bits, &bytes) in bits.iter_mut().zip(block.0.as_chunks::<8>().0) {
            let gathered = (u64::from_le_bytes(bytes) & LOW).wrapping_mul(0x0102_0408_1020_4080);
            *bits = (gathered >> 56) as u8;
        }
        u64::from_le_bytes(bits)
    }

    #[inline(always)]
    fn add(self, a: Block, b: Block) -> Block {
        zip(a, b, u8::saturating_add)
    }

    #[inline(always)]
    fn sub(self, a: Block, b: Block) -> Block {
        zip(a, b, u8::saturating_sub)
    }

    #[inline(always)]
    fn min(self, a: Block, b: Block) -> Block {
        zip(a, b, u8::min)
    }

    #[inline(always)]
    fn max(self, a: Block, b: Block) -> Block {
        zip(a, b, u8::max)
    }

    #[inline(always)]
    fn eq(self, a: Block, b: Block) -> Block {
        zip(a, b, |a, b| u8::from(a == b).wrapping_neg())
    }

    #[inline(always)]
    fn least(self, block: Block) -> u8 {
        block.0.iter().fold(u8::MAX, |least, &byte| least.min(byte))
    }

    #[inline(always)]
    fn most(self, block: Block) -> u8 {
        block.0.iter().fold(0, |most, &byte| most.max(byte))
    }

    #[inline(always)]
    fn extract(self, word: u64, mask: u64) -> u64 {
        crate::engine::bits::pack::Squeeze::new(mask).apply(word)
    }

    #[inline(always)]
    fn extracts_fast(self) -> bool {
        false
    }
}
