//! The prices of the linear programme, and the options that it would branch on.

use super::cut::Cut;
use super::prover::Claim;
use crate::analysis::linear::{Basis, Matrix, Outcome, Proof, Simplex};
use crate::engine::Links;
use crate::engine::linear::{PATIENCE, Pseudocosts, WHOLE, cutoff};
use crate::work::WorkBudget;

pub(super) struct Programme {
    simplex: Simplex,
    proof: Proof,
    pseudocosts: Pseudocosts,
    /// The objective past which a node is over the limit.
    cutoff: f64,
    /// The number of pivots at which the present node is given up.
    last_pivot: Option<u64>,
}

impl Programme {
    pub fn new(claim: &Claim<'_>) -> Programme {
        let objective = claim.objective.as_ref();
        let matrix = Matrix::new(claim.model, objective.map(|objective| objective.sense), false);
        Programme {
            cutoff: objective.map_or(f64::INFINITY, |all| cutoff(&matrix, all.limit * all.grain)),
            simplex: Simplex::new(matrix),
            proof: Proof::default(),
            pseudocosts: Pseudocosts::default(),
            last_pivot: None,
        }
    }

    /// Sets the best prices that it has found for a node, and says whether they are its last word.
    pub fn set_prices(
        &mut self,
        links: &Links<'_>,
        cut: &mut Cut<'_>,
        budget: &mut WorkBudget,
    ) -> bool {
        let simplex = &mut self.simplex;
        simplex.load(links.chosen(), links.live());
        let size = (simplex.matrix.rows.len() + simplex.node().1.len()) as u64;
        let last_pivot = *self.last_pivot.get_or_insert(simplex.pivots + PATIENCE * size);
        let outcome = simplex.solve(self.cutoff, budget);
        let is_final = outcome != Outcome::Unfinished || simplex.pivots >= last_pivot;
        self.last_pivot.take_if(|_| is_final);
        if outcome == Outcome::Infeasible
            && self.proof.refutes(&simplex.matrix, simplex.ray(), simplex.node())
        {
            cut.cost_price = 0;
        } else {
            let (prices, simplex) = simplex.prices();
            self.proof.of_costs(&simplex.matrix, prices, simplex.node());
            let Matrix { is_free, grain, fraction_bits, .. } = simplex.matrix;
            cut.cost_price = if is_free { 0 } else { grain << fraction_bits };
        }
        cut.prices.fill(0);
        for (row, &price) in simplex.matrix.inequalities.iter().zip(&self.proof.prices) {
            cut.prices[row.item as usize] = price;
        }
        is_final
    }

    /// A live option that is taken by a fraction, if any, and the basis to come back to.
    pub fn branch(&mut self, links: &Links<'_>, budget: &mut WorkBudget) -> (Option<u32>, Basis) {
        let simplex = &mut self.simplex;
        let basis = simplex.basis();
        let mut fractions: Vec<_> =
            links.live().map(|option| (option, simplex.value(option))).collect();
        fractions.retain(|(_, value)| (WHOLE..1.0 - WHOLE).contains(value));
        let best = if simplex.matrix.is_free {
            fractions.into_iter().max_by(|a, b| a.1.total_cmp(&b.1))
        } else {
            self.pseudocosts.choose(simplex, &basis, (fractions, self.cutoff), budget)
        };
        (best.map(|(option, _)| option), basis)
    }

    pub fn go_back(&mut self, basis: &Basis) {
        self.simplex.restore(basis);
    }
}
