//! Refutations by arithmetic: a weight for each item, found in any way and checked in integers.

use super::linear::{Matrix, Outcome, Proof, Simplex};
use super::modular;
use crate::problem::{Entry, Model, NO_COLOUR};
use crate::work::WorkBudget;

/// By item, with a modulus or without. See [`Model::is_refuted_by`].
pub(crate) type Weights = (Vec<i64>, Option<u64>);

/// Weights modulo a power of a prime, or else whole ones if those do as well. The result is `None` if the
/// budget runs out.
pub(crate) fn by_residues(
    model: &Model,
    modulus: (u16, u16),
    budget: &mut WorkBudget,
) -> Option<Option<Weights>> {
    Some(modular::refute(model, modulus, budget)?.and_then(|(weights, modulus)| {
        let opposite = weights.iter().map(|weight| -weight).collect();
        let tried = [(weights.clone(), None), (opposite, None), (weights, Some(modulus))];
        tried.into_iter().find(|(weights, modulus)| model.is_refuted_by(weights, *modulus))
    }))
}

/// The question whether a problem's linear programme has a solution.
pub(crate) struct Fractions {
    simplex: Simplex,
}

impl Fractions {
    pub fn new(model: &Model) -> Fractions {
        let mut simplex = Simplex::new(Matrix::new(model, None, false));
        simplex.load(&[], model.options().filter(|&option| model.is_usable(option)));
        Fractions { simplex }
    }

    /// Whether it is proved to have none. The result is `None` if the budget runs out first.
    pub fn is_refuted(&mut self, budget: &mut WorkBudget) -> Option<bool> {
        let simplex = &mut self.simplex;
        match simplex.solve(f64::INFINITY, budget) {
            Outcome::Unfinished => None,
            Outcome::Infeasible => {
                Some(Proof::default().refutes(&simplex.matrix, simplex.ray(), simplex.node()))
            }
            Outcome::Optimal | Outcome::Costly => Some(false),
        }
    }

    /// Once it is refuted: weights that show it, as small as rounding gives.
    pub fn weights(&self, model: &Model) -> Option<Weights> {
        let matrix = &self.simplex.matrix;
        let mut ray = self.simplex.ray().to_vec();
        for (weight, row) in ray.iter_mut().zip(&matrix.inequalities) {
            *weight /= row.scale as f64;
        }
        let largest = ray.iter().fold(0.0, |largest: f64, weight| largest.max(weight.abs()));
        (1..=64).chain((7..40).map(|power| 1i64 << power)).find_map(|scale| {
            let mut weights = vec![0; model.items.len()];
            for (row, weight) in matrix.inequalities.iter().zip(&ray) {
                weights[row.item as usize] = (-weight / largest * scale as f64).round() as i64;
            }
            // An option that sums to less than 0 is made up for on its tightest item.
            for option in model.options() {
                let lack = model.weight(option, &weights)?.min(0).unsigned_abs();
                let price = |(entry, _): &(Entry, u64)| {
                    let item = model.items[entry.item as usize];
                    if weights[entry.item as usize] < 0 { item.lo } else { item.hi }
                };
                let plain = model.terms(option).filter(|(entry, _)| entry.colour == NO_COLOUR);
                if let Some((entry, amount)) = plain.min_by_key(price) {
                    let rise = lack.div_ceil(amount.into()).try_into().ok()?;
                    let weight = &mut weights[entry.item as usize];
                    *weight = weight.checked_add(rise)?;
                }
            }
            model.is_refuted_by(&weights, None).then_some((weights, None))
        })
    }

    /// Once it has a solution: options that it proves to be in none. Each round asks for as much as can
    /// be had of those that no fractional solution has taken yet. The result is `None` if the budget runs out.
    pub fn useless(&mut self, unseen: &mut Vec<u32>, budget: &mut WorkBudget) -> Option<()> {
        let simplex = &mut self.simplex;
        let live = simplex.node().1.to_vec();
        while !unseen.is_empty() {
            simplex.matrix.costs.fill(0);
            for &option in unseen.iter() {
                simplex.matrix.costs[option as usize] = -1;
            }
            simplex.reprice();
            simplex.load(&[], live.iter().copied());
            if simplex.solve(f64::INFINITY, budget) == Outcome::Unfinished {
                return None;
            }
            let mut proof = Proof::default();
            let before = unseen.len();
            let (prices, simplex) = simplex.prices();
            proof.of_costs(&simplex.matrix, prices, simplex.node());
            if proof.bound(&simplex.matrix) >= 0 {
                break;
            }
            unseen.retain(|&option| simplex.value(option) < 1e-6);
            if unseen.len() == before {
                unseen.clear();
            }
        }
        Some(())
    }
}
