//! Branching that learns from failure.
//!
//! An item gains weight whenever it runs out of options, and the search branches on the item with
//! the fewest options per weight. This is the dom/wdeg rule of Boussemart, Hemery, Lecoutre and
//! Sais, which Knuth applies to exact cover in his SSXCC-WTD.

use crate::random::Random;

#[derive(Clone, Debug)]
pub(crate) struct FailureWeights {
    /// By item.
    weights: Vec<f32>,
    /// If present, an item's options are tried in random order.
    pub(super) shuffle: Option<Random>,
}

impl FailureWeights {
    pub fn new(items: usize) -> FailureWeights {
        FailureWeights { weights: vec![1.0; items], shuffle: None }
    }

    /// Prepares a restart: old failures fade, ties fall differently, and options are shuffled.
    pub fn shake(&mut self, mut random: Random) {
        for weight in &mut self.weights {
            *weight = (*weight + 1.0) / 2.0 + random.fraction() as f32 / 64.0;
        }
        self.shuffle = Some(random);
    }

    #[inline]
    pub(super) fn blame(&mut self, item: u32, failures: u32) {
        self.weights[item as usize] += failures as f32;
    }

    /// Lower is better. It is positive, so its bits sort as it does.
    #[inline]
    pub(super) fn score(&self, item: u32, degree: u32) -> f32 {
        degree as f32 / self.weights[item as usize]
    }
}
