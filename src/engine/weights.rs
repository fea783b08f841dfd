//! Branching that learns from failure.
//!
//! An item gains weight whenever it runs out of options, and the search branches on the item with
//! the fewest options per weight. This is the dom/wdeg rule of Boussemart, Hemery, Lecoutre and
//! Sais, which Knuth applies to exact cover in his SSXCC-WTD.
//!
//! The weight counts to the power 3/4. In full it makes the trees of some packing puzzles several times larger,
//! and its square root does the same to problems in which few items cause most failures.

use crate::random::Random;

#[derive(Clone, Debug)]
pub(crate) struct FailureWeights {
    /// By item: its weight, and what that multiplies its degree by.
    weights: Vec<f32>,
    factors: Vec<f32>,
    /// If present, an item's options are tried in random order.
    pub(super) shuffle: Option<Random>,
}

impl FailureWeights {
    pub fn new(items: usize) -> FailureWeights {
        FailureWeights { weights: vec![1.0; items], factors: vec![1.0; items], shuffle: None }
    }

    /// Prepares a restart: old failures fade, ties fall differently, and options are shuffled.
    pub fn shake(&mut self, mut random: Random) {
        for (weight, factor) in self.weights.iter_mut().zip(&mut self.factors) {
            *weight = (*weight + 1.0) / 2.0 + random.fraction() as f32 / 64.0;
            *factor = factor_of(*weight);
        }
        self.shuffle = Some(random);
    }

    #[inline]
    pub(super) fn blame(&mut self, item: u32, failures: u32) {
        let weight = &mut self.weights[item as usize];
        *weight += failures as f32;
        self.factors[item as usize] = factor_of(*weight);
    }

    /// Lower is better. It is positive, so its bits sort as it does.
    #[inline]
    pub(super) fn score(&self, item: u32, degree: u32) -> f32 {
        degree as f32 * self.factors[item as usize]
    }
}

/// Unlike a power, square roots are the same on every machine.
#[inline]
fn factor_of(weight: f32) -> f32 {
    weight.sqrt().sqrt() / weight
}
