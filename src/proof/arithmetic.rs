//! Refuting by residues: every option weighs a multiple of some number, and the items do not.
//!
//! The weighted sum of the items is an equation. Divided by that number, it is rounded up in one
//! direction and down in the other, and the two contradict each other.

use super::log::Log;
use super::prover::{Claim, Outcome, Prover};
use crate::analysis::modular;
use crate::analysis::weights::by_residues;
use crate::problem::Model;
use crate::work::WorkBudget;

/// The most bytes of an elimination.
const MOST_BYTES: usize = 1 << 28;

struct Residues<'p> {
    model: &'p Model,
    /// Those that are left.
    moduli: &'static [(u16, u16)],
}

pub(super) fn start<'c>(claim: &'c Claim<'c>) -> Box<dyn Prover + 'c> {
    let fits = modular::bytes(claim.model) <= MOST_BYTES;
    Box::new(Residues { model: claim.model, moduli: if fits { &modular::MODULI } else { &[] } })
}

impl Prover for Residues<'_> {
    fn run(&mut self, log: &mut Log<'_>, budget: &mut WorkBudget, _: &mut u64) -> Option<Outcome> {
        while let Some((&modulus, rest)) = self.moduli.split_first() {
            let Some((weights, modulus)) = by_residues(self.model, modulus, budget)? else {
                self.moduli = rest;
                continue;
            };
            if weights.iter().zip(self.model.supplies()).any(|(&w, supply)| w != 0 && supply == 0) {
                // An item that no option holds may have no constraint. Backtracking sees to it.
                break;
            }
            let prices = |sign: i128| Vec::from_iter(weights.iter().map(|&w| sign * i128::from(w)));
            log.sum(&prices(-1), 0, modulus.unwrap_or(1));
            if let Some(modulus) = modulus {
                log.sum(&prices(1), 0, modulus);
                log.add_last_two();
            }
            log.clause([]);
            return Some(Outcome::Proved(0));
        }
        Some(Outcome::GaveUp)
    }
}
