//! Blocks and planes as pairs of AVX2 registers.
//!
//! Safety: an [`Avx2`] exists only if the processor has every feature that is used here, and no
//! intrinsic here touches memory. A block, a plane and two registers are the same 64 plain bytes.
#![allow(unsafe_code)]

use std::arch::x86_64::*;
use std::mem::transmute;
use std::sync::OnceLock;

use super::{Bitwise, Block, Bytewise, Plane};

/// Proof that the processor has AVX2, BMI1, BMI2, LZCNT and POPCNT.
#[derive(Clone, Copy)]
pub(in crate::engine) struct Avx2(());

impl Avx2 {
    pub fn detect() -> Option<Avx2> {
        let present = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("lzcnt")
            && is_x86_feature_detected!("popcnt");
        present.then_some(Avx2(()))
    }
}

#[inline(never)]
#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
fn with_features<A, B, C, R>(f: impl FnOnce(A, B, C) -> R, a: A, b: B, c: C) -> R {
    f(a, b, c)
}

#[inline(always)]
fn halves(block: Block) -> [__m256i; 2] {
    unsafe { transmute(block) }
}

#[inline(always)]
fn whole(halves: [__m256i; 2]) -> Block {
    unsafe { transmute(halves) }
}

macro_rules! bytewise {
    ($($name:ident = $intrinsic:ident;)*) => {$(
        #[inline(always)]
        fn $name(self, a: Block, b: Block) -> Block {
            let (a, b) = (halves(a), halves(b));
            whole(unsafe { [$intrinsic(a[0], b[0]), $intrinsic(a[1], b[1])] })
        }
    )*};
}

macro_rules! bitwise {
    ($($name:ident = |$a:ident, $b:ident| $half:expr;)*) => {$(
        #[inline(always)]
        fn $name(self, a: Plane, b: Plane) -> Plane {
            unsafe {
                let [a, b]: [[__m256i; 2]; 2] = transmute([a, b]);
                let ($a, $b) = (a[0], b[0]);
                let low = $half;
                let ($a, $b) = (a[1], b[1]);
                transmute([low, $half])
            }
        }
    )*};
}

macro_rules! shifts {
    ($($name:ident = $intrinsic:ident;)*) => {$(
        #[inline(always)]
        fn $name(self, plane: Plane, places: u32) -> Plane {
            unsafe {
                let [low, high]: [__m256i; 2] = transmute(plane);
                let places = _mm_cvtsi32_si128(places as i32);
                transmute([$intrinsic(low, places), $intrinsic(high, places)])
            }
        }
    )*};
}

impl Bitwise for Avx2 {
    #[inline(always)]
    fn call<A, B, C, R>(self, f: impl FnOnce(A, B, C) -> R, a: A, b: B, c: C) -> R {
        unsafe { with_features(f, a, b, c) }
    }

    bitwise! {
        and = |a, b| _mm256_and_si256(a, b);
        or = |a, b| _mm256_or_si256(a, b);
        xor = |a, b| _mm256_xor_si256(a, b);
        and_not = |a, b| _mm256_andnot_si256(b, a);
    }

    shifts! {
        shift_up = _mm256_sll_epi64;
        shift_down = _mm256_srl_epi64;
    }

    #[inline(always)]
    fn occupied(self, plane: Plane) -> u8 {
        unsafe {
            let [low, high]: [__m256i; 2] = transmute(plane);
            let zero = _mm256_setzero_si256();
            let low = _mm256_movemask_pd(_mm256_castsi256_pd(_mm256_cmpeq_epi64(low, zero)));
            let high = _mm256_movemask_pd(_mm256_castsi256_pd(_mm256_cmpeq_epi64(high, zero)));
            !(low | high << 4) as u8
        }
    }
}

impl Bytewise for Avx2 {
    const UNROLLS: bool = true;

    bytewise! {
        add = _mm256_adds_epu8;
        sub = _mm256_subs_epu8;
        min = _mm256_min_epu8;
        max = _mm256_max_epu8;
        eq = _mm256_cmpeq_epi8;
    }

    #[inline(always)]
    fn splat(self, byte: u8) -> Block {
        whole([unsafe { _mm256_set1_epi8(byte as i8) }; 2])
    }

    #[inline(always)]
    fn spread(self, bits: u64) -> Block {
        const EACH: i64 = 0x0101_0101_0101_0101;
        unsafe {
            let all = _mm256_set1_epi64x(bits as i64);
            let low = _mm256_setr_epi64x(0, EACH, 2 * EACH, 3 * EACH);
            let high = _mm256_setr_epi64x(4 * EACH, 5 * EACH, 6 * EACH, 7 * EACH);
            let bit = _mm256_set1_epi64x(0x8040_2010_0804_0201_u64 as i64);
            let low = _mm256_and_si256(_mm256_shuffle_epi8(all, low), bit);
            let high = _mm256_and_si256(_mm256_shuffle_epi8(all, high), bit);
            self.eq(whole([low, high]), whole([bit; 2]))
        }
    }

    #[inline(always)]
    fn bits(self, block: Block) -> u64 {
        let [low, high] = halves(block);
        let (low, high) = unsafe { (_mm256_movemask_epi8(low), _mm256_movemask_epi8(high)) };
        u64::from(low as u32) | u64::from(high as u32) << 32
    }

    #[inline(always)]
    fn least(self, block: Block) -> u8 {
        let [low, high] = halves(block);
        unsafe {
            let half = _mm256_min_epu8(low, high);
            let low = _mm256_castsi256_si128(half);
            let high = _mm256_extracti128_si256::<1>(half);
            let quarter = _mm_min_epu8(low, high);
            let pairs = _mm_min_epu8(quarter, _mm_srli_epi16::<8>(quarter));
            _mm_cvtsi128_si32(_mm_minpos_epu16(pairs)) as u8
        }
    }

    #[inline(always)]
    fn most(self, block: Block) -> u8 {
        !self.least(self.sub(self.splat(u8::MAX), block))
    }

    /// Looks up the count of each half of each byte (Muła's method).
    #[inline(always)]
    fn common(self, set: &[u64], other: &[u64]) -> usize {
        if !set.len().is_multiple_of(4) {
            return crate::bitset::common(set, other);
        }
        let (set, other) = (set.as_chunks::<4>().0, other[..set.len()].as_chunks::<4>().0);
        unsafe {
            let low = 0x0302_0201_0201_0100;
            let high = 0x0403_0302_0302_0201;
            let ones = _mm256_setr_epi64x(low, high, low, high);
            let half = _mm256_set1_epi8(15);
            let zero = _mm256_setzero_si256();
            let mut total = _mm256_setzero_si256();
            // A byte can hold the bits of 31 bytes.
            for (set, other) in set.chunks(31).zip(other.chunks(31)) {
                let mut bytes = zero;
                for (&a, &b) in set.iter().zip(other) {
                    let a = transmute::<[u64; 4], __m256i>(a);
                    let b = transmute::<[u64; 4], __m256i>(b);
                    let low = _mm256_and_si256(_mm256_and_si256(a, half), b);
                    let high = _mm256_and_si256(_mm256_srli_epi16::<4>(a), half);
                    let high = _mm256_and_si256(high, _mm256_srli_epi16::<4>(b));
                    bytes = _mm256_add_epi8(bytes, _mm256_shuffle_epi8(ones, low));
                    bytes = _mm256_add_epi8(bytes, _mm256_shuffle_epi8(ones, high));
                }
                total = _mm256_add_epi64(total, _mm256_sad_epu8(bytes, zero));
            }
            let two =
                _mm_add_epi64(_mm256_castsi256_si128(total), _mm256_extracti128_si256::<1>(total));
            _mm_cvtsi128_si64(_mm_add_epi64(two, _mm_unpackhi_epi64(two, two))) as usize
        }
    }

    #[inline(always)]
    fn extract(self, word: u64, mask: u64) -> u64 {
        unsafe { _pext_u64(word, mask) }
    }

    /// Before Zen 3, AMD's processors (and Hygon's) take hundreds of cycles over `pext`.
    fn extracts_fast(self) -> bool {
        static FAST: OnceLock<bool> = OnceLock::new();
        // Older compilers hold `__cpuid` to be unsafe. Every x86-64 processor has it.
        #[allow(unused_unsafe)]
        *FAST.get_or_init(|| {
            let (vendor, version) = unsafe { (__cpuid(0).ebx, __cpuid(1).eax) };
            let family = (version >> 8 & 0xf) + (version >> 20 & 0xff);
            !matches!(&vendor.to_le_bytes(), b"Auth" | b"Hygo") || family >= 0x19
        })
    }
}
