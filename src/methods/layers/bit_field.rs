//! Where each open item lies in a state, and how it is written there.
//!
//! - An item that is only covered or not has one bit.
//! - A colour is a set of half the field's bits, so that no colour's set holds another's, and an
//!   option clashes exactly if a bit outside its own set is on. No colour at all is every bit.
//! - A counted item has a binary number, and above it a bit that is on when the item is full.

use super::order::Order;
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
        let most = if demand.hi == UNBOUNDED { demand.lo + 1 } else { demand.hi };
        most.ilog2() + 2
    } else if demand.colours > 0 {
        (2..).find(|&n| binomial(n, n / 2) >= demand.colours.into()).unwrap_or(u64::BITS)
    } else {
        u32::from(!demand.is_idle())
    }
}

/// The bits of a colour, counted from 1, by the combinatorial number system.
pub(super) fn colour_bits(width: u32, colour: u32) -> u64 {
    let (mut rank, mut ones, mut bits) = (u64::from(colour - 1), width / 2, 0);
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
    /// The number of steps that hold the item.
    pub steps: u32,
}

impl BitField {
    pub fn mask(self) -> u64 {
        ((1 << self.width) - 1) << self.shift
    }
}

/// Gives each item a field, leaving this many top bits of the first word, and counts the words used.
/// The result is `None` if they are too many.
pub(super) fn lay_out(
    residual: &Residual,
    order: &Order,
    spare: u32,
) -> Option<(Vec<BitField>, usize)> {
    let mut fields = vec![BitField::default(); residual.demands.len()];
    let items = |step| order.step(step).iter().flat_map(|&row| residual.row(row)).map(|e| e.item);
    for step in 0..order.steps() {
        for item in items(step) {
            let field = &mut fields[item as usize];
            if field.steps == 0 {
                field.first = step as u32;
            }
            field.steps += u32::from(field.steps == 0 || field.last != step as u32);
            field.last = step as u32;
        }
    }
    let (mut free, mut words) = ([u64::MAX; MOST_WORDS], 1);
    free[0] >>= spare;
    for step in 0..order.steps() {
        for item in items(step) {
            let (field, demand) = (&mut fields[item as usize], residual.demand(item));
            if field.width == 0 && !demand.is_idle() {
                let width = width(demand);
                let gaps = free.iter().map(|&free| (0..width).fold(free, |g, i| g & free >> i));
                let (word, gaps) = gaps.enumerate().find(|&(_, gaps)| gaps != 0)?;
                (field.word, field.shift) = (word as u8, gaps.trailing_zeros() as u8);
                field.width = width as u8;
                free[word] &= !field.mask();
                words = words.max(word + 1);
            }
        }
        for field in items(step).map(|item| fields[item as usize]) {
            if field.last == step as u32 {
                free[field.word as usize] |= field.mask();
            }
        }
    }
    Some((fields, words))
}
