//! Where each open item lies in a state, and how it is written there.
//!
//! - An item that is only covered or not has one bit.
//! - A colour is a set of half the field's bits, so that no colour's set holds another's, and an
//!   option clashes exactly if a bit outside its own set is on. No colour at all is every bit.
//! - A counted item has a binary number, with room for one amount too many, and above it a bit that is on when the item is full.

use super::order::Touches;
use super::residual::{Demand, Residual};
use crate::problem::UNBOUNDED;

/// The most words, and bits, of a state.
pub(super) const MOST_WORDS: usize = 16;
pub(super) const MOST_BITS: u32 = 64 * MOST_WORDS as u32;

/// `n` choose `k`.
fn binomial(n: u32, k: u32) -> u64 {
    (0..k).fold(1, |ways, i| ways * u64::from(n.saturating_sub(i)) / u64::from(i + 1))
}

pub(super) fn width(demand: Demand) -> u32 {
    if demand.is_counted() {
        let most = demand.largest + if demand.hi == UNBOUNDED { demand.lo } else { demand.hi - 1 };
        most.ilog2() + 2
    } else if demand.colours > 0 {
        (2..).find(|&n| binomial(n, n / 2) >= demand.colours.into()).unwrap_or(u64::BITS)
    } else {
        u32::from(!demand.is_idle())
    }
}

/// The bits of a colour, counted from 1, by the combinatorial number system.
pub(super) fn colour_bits(width: u32, colour: u32) -> u64 {
    let mut rank = u64::from(colour - 1);
    let mut ones = width / 2;
    let mut bits = 0;
    for bit in (0..width).rev() {
        if ones > 0 && rank >= binomial(bit, ones) {
            rank -= binomial(bit, ones);
            ones -= 1;
            bits |= 1 << bit;
        }
    }
    bits
}

/// The bits of one item, which it holds from its first step to its last.
#[derive(Clone, Copy, Default)]
pub(super) struct BitField {
    pub word: u8,
    pub shift: u8,
    pub width: u8,
    pub first: u32,
    pub last: u32,
}

impl BitField {
    pub fn mask(self) -> u64 {
        ((1 << self.width) - 1) << self.shift
    }

    #[inline]
    pub fn read(self, state: &[u64]) -> u64 {
        (state[usize::from(self.word)] & self.mask()) >> self.shift
    }
}

/// Gives each item a field, leaving this many top bits of the first word, and counts the words used.
/// The result is `None` if they are too many.
pub(super) fn lay_out(
    residual: &Residual,
    touches: &Touches,
    steps: usize,
    spare: u32,
) -> Option<(Vec<BitField>, usize)> {
    let mut fields = vec![BitField::default(); residual.demands.len()];
    let mut free = [u64::MAX; MOST_WORDS];
    free[0] >>= spare;
    let mut words = 1;
    for step in 0..steps {
        for touch in touches.of(step) {
            let field = &mut fields[touch.item as usize];
            if field.width == 0 {
                *field = first_gap(&free, width(residual.demand(touch.item)))?;
                field.first = step as u32;
                free[usize::from(field.word)] &= !field.mask();
                words = words.max(usize::from(field.word) + 1);
            }
        }
        for touch in touches.of(step) {
            if touch.outside == 0 {
                let field = &mut fields[touch.item as usize];
                field.last = step as u32;
                free[usize::from(field.word)] |= field.mask();
            }
        }
    }
    Some((fields, words))
}

/// The first field of this width among the free bits.
fn first_gap(free: &[u64], width: u32) -> Option<BitField> {
    for (word, &free) in free.iter().enumerate() {
        let gaps = (0..width).fold(free, |gaps, bit| gaps & free >> bit);
        if gaps != 0 {
            let word = word as u8;
            let shift = gaps.trailing_zeros() as u8;
            let width = width as u8;
            return Some(BitField { word, shift, width, first: 0, last: 0 });
        }
    }
    None
}
