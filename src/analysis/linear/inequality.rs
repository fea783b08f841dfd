//! The rows of a linear programme: one for each item, and for an item with amounts, its *roundings*.
//!
//! Whole options obey more than fractions do. If shifts of 6, 8 and 10 hours must add up to 30, then
//! there are at least four, counting a long one as four thirds. That is a mixed-integer rounding
//! (Nemhauser and Wolsey), here by each of an item's amounts, if it has few different ones.

use crate::problem::{Model, NO_COLOUR};

/// The most different amounts of an item that has roundings.
const MOST_AMOUNTS: usize = 4;

/// Bounds on the sum, over the chosen options, of a function of their amounts of one item.
#[derive(Clone, Copy)]
pub(crate) struct Inequality {
    pub item: u32,
    /// The upper bound is at most what all the options add up to, or else the lower.
    pub lo: u64,
    pub hi: u64,
    /// The largest coefficient. The simplex method sees the row divided by it.
    pub scale: u64,
    rounding: Rounding,
}

#[derive(Clone, Copy)]
enum Rounding {
    /// By a divisor of all the amounts, which may be 1.
    Exact(u64),
    /// Of the lower bound, or of the upper, which leaves this `rest` on division.
    Up {
        divisor: u64,
        rest: u64,
    },
    Down {
        divisor: u64,
        rest: u64,
    },
}

impl Inequality {
    #[inline]
    pub fn coefficient(&self, amount: u64) -> u64 {
        match self.rounding {
            Rounding::Exact(1) => amount,
            Rounding::Exact(divisor) => amount / divisor,
            Rounding::Up { divisor, rest } => {
                rest * (amount / divisor) + rest.min(amount % divisor)
            }
            Rounding::Down { divisor, rest } => {
                (divisor - rest) * (amount / divisor) + (amount % divisor).saturating_sub(rest)
            }
        }
    }
}

/// The inequalities of a problem, by ascending item. Coloured entries are left out, which only admits
/// more solutions. So are the items that can be neither missed nor overfilled.
pub(super) fn inequalities(model: &Model, rounds: bool) -> Vec<Inequality> {
    let mut sizes = vec![0; model.items.len()];
    let mut amounts = vec![Vec::new(); if model.has_amounts() { sizes.len() } else { 0 }];
    for (place, entry) in model.entries.iter().enumerate() {
        if entry.colour == NO_COLOUR {
            sizes[entry.item as usize] += 1;
            if let Some(amounts) = amounts.get_mut(entry.item as usize) {
                amounts.push(model.amount(place));
            }
        }
    }
    let mut rows = Vec::new();
    for (item, bounds) in (0..).zip(&model.items) {
        let amounts = amounts.get(item as usize).map_or(&[][..], Vec::as_slice);
        let divisor = if rounds { amounts.iter().copied().fold(0, gcd).max(1) } else { 1 };
        let lo = bounds.lo.div_ceil(divisor) * divisor;
        let hi = bounds.hi / divisor * divisor;
        let mut add = |rounding, lo: u64, hi: u64| {
            let mut row = Inequality { item, lo, hi, scale: 1, rounding };
            let mut supply = if amounts.is_empty() { sizes[item as usize] } else { 0 };
            for &amount in amounts {
                supply += row.coefficient(amount);
                row.scale = row.scale.max(row.coefficient(amount));
            }
            if lo > 0 || hi < supply {
                let lo = lo.min(supply + 1);
                rows.push(Inequality { lo, hi: hi.min(supply).max(lo), ..row });
            }
        };
        add(Rounding::Exact(divisor), lo / divisor, hi / divisor);
        if rounds {
            for divisor in few_different(amounts) {
                let rest = lo % divisor;
                if rest > 0 {
                    add(Rounding::Up { divisor, rest }, rest * lo.div_ceil(divisor), u64::MAX);
                }
                let rest = hi % divisor;
                if rest > 0 {
                    add(Rounding::Down { divisor, rest }, 0, (divisor - rest) * (hi / divisor));
                }
            }
        }
    }
    rows
}

/// The different amounts, or none if they are too many.
fn few_different(amounts: &[u64]) -> Vec<u64> {
    let mut different = Vec::new();
    for amount in amounts {
        if different.contains(amount) {
            continue;
        } else if different.len() == MOST_AMOUNTS {
            return Vec::new();
        }
        different.push(*amount);
    }
    different
}

pub(crate) fn gcd(a: u64, b: u64) -> u64 {
    if b == 0 || a == 1 { a } else { gcd(b, a % b) }
}
