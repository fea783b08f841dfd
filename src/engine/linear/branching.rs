//! Reliability branching (Achterberg, Koch and Martin).
//!
//! An option's *pseudocosts* are how much the objective has risen, for each unit of change, when it was
//! put out and in. Until they are known, a few pivots on each side try it out.

use crate::analysis::linear::{Basis, Simplex};
use crate::sort;
use crate::work::WorkBudget;

/// The observations on each side that make pseudocosts reliable.
const RELIABLE: f32 = 2.0;

/// The pivots of a trial, and the trials in a row that may fail to beat the best.
const PIVOTS: u64 = 6;
const LOOKAHEAD: u32 = 4;

#[derive(Default)]
pub(crate) struct Pseudocosts {
    /// By option, for out and in: the sum of the observations, and their number.
    seen: Vec<[(f32, f32); 2]>,
    all: [(f64, f64); 2],
}

impl Pseudocosts {
    /// Notes the rise when an option of some fraction was put in or out.
    pub fn note(&mut self, (option, value): (u32, f64), is_in: bool, rise: f64) {
        let change = if is_in { 1.0 - value } else { value };
        let side = usize::from(is_in);
        if change > 1e-3 && rise.is_finite() {
            self.seen.resize(self.seen.len().max(option as usize + 1), Default::default());
            let seen = &mut self.seen[option as usize][side];
            let all = &mut self.all[side];
            let rate = rise.max(0.0) / change;
            *seen = (seen.0 + rate as f32, seen.1 + 1.0);
            *all = (all.0 + rate, all.1 + 1.0);
        }
    }

    /// The best of some options with their fractions. The simplex must be at the basis.
    pub fn choose(
        &mut self,
        simplex: &mut Simplex,
        basis: &Basis,
        (mut fractions, cutoff): (Vec<(u32, f64)>, f64),
        budget: &mut WorkBudget<'_>,
    ) -> Option<(u32, f64)> {
        let objective = simplex.objective;
        let floor = 1e-3 * simplex.matrix.grain as f64 / simplex.matrix.scale;
        let score = |[out, within]: [f64; 2]| out.max(floor) * within.max(floor);
        sort::by_number(&mut fractions, |&option| !score(self.guess(option)).to_bits());
        let mut best = None::<((u32, f64), f64)>;
        let mut failures = 0;
        for option in fractions {
            let mut rises = self.guess(option);
            if self.seen(option.0).iter().any(|seen| seen.1 < RELIABLE) && !budget.is_halted {
                for is_in in [true, false] {
                    let after = simplex.probe(basis, (option.0, is_in), (cutoff, PIVOTS), budget);
                    rises[usize::from(is_in)] = after - objective;
                    self.note(option, is_in, after - objective);
                    if after > cutoff || after.is_infinite() {
                        return Some(option);
                    }
                }
            }
            failures += 1;
            if best.is_none_or(|best| score(rises) > best.1) {
                best = Some((option, score(rises)));
                failures = 0;
            } else if failures >= LOOKAHEAD {
                break;
            }
        }
        best.map(|best| best.0)
    }

    fn seen(&self, option: u32) -> [(f32, f32); 2] {
        self.seen.get(option as usize).copied().unwrap_or_default()
    }

    fn guess(&self, (option, value): (u32, f64)) -> [f64; 2] {
        let rate = |side: usize| match (self.seen(option)[side], self.all[side]) {
            ((sum, times @ 1.0..), _) => f64::from(sum / times),
            (_, (sum, times)) => (sum + 1e-3) / (times + 1e-3),
        };
        [rate(0) * value, rate(1) * (1.0 - value)]
    }
}
