//! Thresholds for tests and fuzzers, so low that a problem of a dozen options meets them.

use super::Tuning;
use super::bits::Policy;
use crate::random::Random;

impl Tuning {
    /// The same, but it shrinks, hands over and simplifies whenever it can.
    pub fn eager(self) -> Tuning {
        Tuning {
            policy: &Policy::BY_TURNS,
            table_price: 0,
            least_dispute: 0,
            trial_spacing: 0,
            blame_every: 1,
            least_credit: f64::NEG_INFINITY,
            first_conflicts: 1,
            least_orbit: 1,
            least_factor: 1,
            lookahead_records: 1,
            part_records: 1,
            crowd_records: 1,
            negligible_mass: -1.0,
            prefix_work: self.first_slice << 4,
            most_listed: 1,
            longest_stride: 2.0,
            ..self
        }
    }

    /// Random sizes of tables and slices.
    pub fn resized(seed: u64) -> Tuning {
        let mut random = Random::new(seed);
        let mut pick = |values: &[u64]| values[random.below(values.len())];
        let first_slice = pick(&[1, 100, 1000, 1 << 20]);
        Tuning {
            table_options: pick(&[4, 10, 1 << 14, 1 << 14]) as usize,
            square_options: pick(&[5, 1 << 13, 1 << 13]) as usize,
            depth: pick(&[1, 3, 100, 100]) as u32,
            portable: pick(&[0, 1]) == 1,
            poll: pick(&[1, 200, 1 << 18]),
            first_slice,
            last_slice: first_slice * pick(&[8, 64]),
            solo: pick(&[0, 1, 500]),
            symmetry_share: Some(1.0 / pick(&[1, 3, 20, 1000]) as f64),
            tree_price: [0.0, f64::INFINITY][pick(&[0, 1]) as usize],
            sweep_patience: [0.0, 1.0, f64::INFINITY][pick(&[0, 1, 2]) as usize],
            ..Tuning::default()
        }
    }

    /// Random sizes, and more often than not [eager](Self::eager).
    pub fn scrambled(seed: u64) -> Tuning {
        let tuning = Tuning::resized(seed);
        if seed.is_multiple_of(3) { tuning } else { tuning.eager() }
    }
}
