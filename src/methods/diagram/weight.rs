//! The weight of the rows taken so far, such as their cost, as a part of the state.
//!
//! It lies in the top bits of the first word, with a bias that keeps it from being negative. So of
//! two states that differ in nothing else, the lighter has the smaller first word.

use super::order::{Move, Order};

/// The most bits of a weight.
const MOST_BITS: u32 = 62;

/// The default weighs nothing, and takes no bit.
#[derive(Default)]
pub(super) struct StateWeight {
    /// By row.
    weights: Vec<i128>,
    bias: i128,
    pub width: u32,
    /// By step: the highest first word after it from which the limit can still be kept.
    ceilings: Vec<u64>,
    /// The bits of the first word that do not tell states apart. Of states that differ only there,
    /// the lightest alone is kept.
    pub ignored: u64,
}

impl StateWeight {
    /// Keeps every weight apart. The result is `None` if they range too widely.
    pub fn of_all(weights: Vec<i128>, order: &Order) -> Option<StateWeight> {
        let ranges = (0..order.steps()).map(|step| range(&weights, order.step(step)));
        let (least, most) = ranges.fold((0, 0), |sum, (low, high)| (sum.0 + low, sum.1 + high));
        let width = (most - least).max(1).ilog2() + 1;
        (width <= MOST_BITS).then(|| StateWeight {
            weights,
            bias: -least,
            width,
            ..StateWeight::default()
        })
    }

    /// Keeps only the lightest ways to each state, and may drop those that must pass the limit.
    pub fn of_least(weights: Vec<i128>, order: &Order, limit: i128) -> Option<StateWeight> {
        let mut state_weight = StateWeight::of_all(weights, order)?;
        state_weight.ignored = state_weight.mask();
        // The least that the front in hand can weigh, and each that is set aside.
        let mut least = 0;
        let mut waiting = Vec::new();
        for (step, kind) in order.moves.iter().enumerate() {
            match kind {
                Move::Rows => least += range(&state_weight.weights, order.step(step)).0,
                Move::Branch(_) => waiting.push(std::mem::take(&mut least)),
                Move::Join => least += waiting.pop().unwrap_or(0),
            }
            // The most that the steps outside the front can take off.
            let relief = state_weight.bias + least;
            let most = limit
                .saturating_add(state_weight.bias + relief)
                .clamp(0, (1 << state_weight.width) - 1);
            state_weight.ceilings.push(state_weight.shifted(most) | !state_weight.ignored);
        }
        Some(state_weight)
    }

    /// Its bits in the first word.
    pub fn mask(&self) -> u64 {
        !(u64::MAX >> self.width)
    }

    /// The first word before any row is taken.
    pub fn start(&self) -> u64 {
        self.shifted(self.bias)
    }

    /// What a row adds to the first word, wrapping round.
    pub fn addend(&self, row: u32) -> u64 {
        self.weights.get(row as usize).map_or(0, |&weight| self.shifted(weight))
    }

    pub fn ceiling(&self, step: usize) -> u64 {
        self.ceilings.get(step).copied().unwrap_or(u64::MAX)
    }

    /// The weight that a first word holds.
    pub fn read(&self, word: u64) -> i128 {
        (i128::from(word) >> (u64::BITS - self.width)) - self.bias
    }

    fn shifted(&self, weight: i128) -> u64 {
        (weight << (u64::BITS - self.width)) as u64
    }
}

/// The least and the most that a step can add, taking one of these rows or none.
fn range(weights: &[i128], rows: &[u32]) -> (i128, i128) {
    let weights = rows.iter().map(|&row| weights[row as usize]);
    weights.fold((0, 0), |(low, high), weight| (weight.min(low), weight.max(high)))
}
