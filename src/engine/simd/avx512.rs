//! Planes as AVX-512 registers, on which any function of three bits is one instruction. Only the
//! sliced search uses them.
//!
//! Safety: an [`Avx512`] exists only if the processor has every feature that is used here, and no
//! intrinsic here touches memory. A plane and a register are the same 64 plain bytes.
#![allow(unsafe_code)]

use std::arch::x86_64::*;
use std::mem::transmute;

use super::{Avx2, Bitwise, Plane};

/// Proof that the processor has AVX-512F, and all that [`Avx2`] stands for.
#[derive(Clone, Copy)]
pub(in crate::engine) struct Avx512(());

impl Avx512 {
    pub fn detect(_: Avx2) -> Option<Avx512> {
        (!cfg!(quadrille_avx2) && is_x86_feature_detected!("avx512f")).then_some(Avx512(()))
    }
}

#[inline(never)]
#[target_feature(enable = "avx512f,avx2,bmi1,bmi2,lzcnt,popcnt")]
fn with_features<A, B, C, R>(f: impl FnOnce(A, B, C) -> R, a: A, b: B, c: C) -> R {
    f(a, b, c)
}

#[inline(always)]
fn register(plane: Plane) -> __m512i {
    unsafe { transmute(plane) }
}

#[inline(always)]
fn plane(register: __m512i) -> Plane {
    unsafe { transmute(register) }
}

/// The function whose value at `a`, `b`, `c` is bit `4a + 2b + c` of `TABLE`.
#[inline(always)]
fn ternary<const TABLE: i32>(_: Avx512, a: Plane, b: Plane, c: Plane) -> Plane {
    plane(unsafe { _mm512_ternarylogic_epi64::<TABLE>(register(a), register(b), register(c)) })
}

impl Bitwise for Avx512 {
    #[inline(always)]
    fn call<A, B, C, R>(self, f: impl FnOnce(A, B, C) -> R, a: A, b: B, c: C) -> R {
        unsafe { with_features(f, a, b, c) }
    }

    #[inline(always)]
    fn and(self, a: Plane, b: Plane) -> Plane {
        plane(unsafe { _mm512_and_si512(register(a), register(b)) })
    }

    #[inline(always)]
    fn or(self, a: Plane, b: Plane) -> Plane {
        plane(unsafe { _mm512_or_si512(register(a), register(b)) })
    }

    #[inline(always)]
    fn xor(self, a: Plane, b: Plane) -> Plane {
        plane(unsafe { _mm512_xor_si512(register(a), register(b)) })
    }

    #[inline(always)]
    fn and_not(self, a: Plane, b: Plane) -> Plane {
        plane(unsafe { _mm512_andnot_si512(register(b), register(a)) })
    }

    #[inline(always)]
    fn shift_up(self, a: Plane, places: u32) -> Plane {
        plane(unsafe { _mm512_sll_epi64(register(a), _mm_cvtsi32_si128(places as i32)) })
    }

    #[inline(always)]
    fn shift_down(self, a: Plane, places: u32) -> Plane {
        plane(unsafe { _mm512_srl_epi64(register(a), _mm_cvtsi32_si128(places as i32)) })
    }

    #[inline(always)]
    fn occupied(self, a: Plane) -> u8 {
        unsafe { _mm512_test_epi64_mask(register(a), register(a)) }
    }

    #[inline(always)]
    fn select(self, mask: Plane, a: Plane, b: Plane) -> Plane {
        ternary::<0b1100_1010>(self, mask, a, b)
    }

    #[inline(always)]
    fn add_bits(self, a: Plane, b: Plane, c: Plane) -> (Plane, Plane) {
        (ternary::<0b1001_0110>(self, a, b, c), ternary::<0b1110_1000>(self, a, b, c))
    }

    #[inline(always)]
    fn borrow(self, a: Plane, b: Plane, borrow: Plane) -> Plane {
        ternary::<0b1000_1110>(self, a, b, borrow)
    }
}
