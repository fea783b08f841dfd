//! The bound of a search that was stopped: what the linear programme proves in a moment.

use super::cut::Cut;
use super::log::Log;
use super::programme::Programme;
use super::prover::Claim;
use crate::work::WorkBudget;

/// The work that the simplex method gets, about a tenth of a second.
const WORK: u64 = 1 << 28;

/// Proves an oriented cost that no solution beats, and gives it. It is at most the claim's limit plus one,
/// in units of the grain.
pub(crate) fn prove_bound(claim: &Claim<'_>, log: &mut Log<'_>) -> i128 {
    let Some(objective) = &claim.objective else { return 0 };
    let mut cut = Cut::new(claim);
    let mut bound = objective.limit + 1;
    if let Some(links) = claim.links() {
        Programme::new(claim).set_prices(
            &links,
            &mut cut,
            &mut WorkBudget::new(WORK, &mut || false),
        );
        if cut.cost_price == 0 {
            cut.prices.fill(0);
            cut.cost_price = 1;
        }
        bound = bound.min(-(-cut.bound(&links).0).div_euclid(cut.cost_price));
    }
    log.suppose_below(&objective.costs, objective.grain, bound * objective.grain);
    log.sum(&cut.prices, cut.cost_price, 1);
    log.clause([]);
    log.discharge();
    bound * objective.grain
}
