//! The [budget rule](crate::analysis::budget) as prices.
//!
//! Each unmet item has the price 1, so an option's *gain* is the number of them that it holds. If there is
//! room for `r` more options, the budget's price is the `r`th largest gain.

use super::cut::Cut;
use super::prover::Claim;
use crate::engine::Links;

/// What limits the number of options in a solution.
#[derive(Clone, Copy)]
pub(super) enum Budget {
    /// An item that every option holds once.
    Item(u32),
    /// The objective, if every option costs the same.
    Objective,
}

impl Budget {
    pub fn of(claim: &Claim<'_>) -> Option<Budget> {
        let model = claim.model;
        if claim.objective.as_ref().is_some_and(|all| all.costs.iter().all(|&cost| cost == 1)) {
            return Some(Budget::Objective);
        }
        let sizes = model.item_sizes();
        let supplies = model.supplies();
        let options = model.option_count() as u64;
        let is_budget = |&item: &usize| {
            let bounds = model.items[item];
            bounds.primary
                && bounds.hi < options
                && [sizes[item].into(), supplies[item]] == [options; 2]
        };
        let item = (0..sizes.len()).filter(is_budget).min_by_key(|&item| model.items[item].hi)?;
        Some(Budget::Item(item as u32))
    }

    pub fn set_prices(self, claim: &Claim<'_>, links: &Links<'_>, cut: &mut Cut<'_>) {
        let model = claim.model;
        for (item, price) in (0..).zip(&mut cut.prices) {
            *price = i128::from(links.need(item) > 0);
        }
        let limit = match self {
            Budget::Item(item) => {
                cut.prices[item as usize] = 0;
                model.items[item as usize].hi.into()
            }
            Budget::Objective => claim.objective.as_ref().map_or(0, |objective| objective.limit),
        };
        let mut by_option = vec![0u64; model.option_count()];
        for (item, _) in (0..).zip(&cut.prices).filter(|(_, price)| **price > 0) {
            for (option, place) in links.entries(item) {
                by_option[option as usize] =
                    by_option[option as usize].saturating_add(model.amount(place));
                cut.work += 6;
            }
        }
        let mut gains: Vec<u64> = links.live().map(|option| by_option[option as usize]).collect();
        cut.work += by_option.len() + 16 * gains.len();
        let room = (limit - links.chosen().len() as i128).max(1) as usize;
        let place = gains.len().checked_sub(room);
        let gain = place.map_or(0, |place| i128::from(*gains.select_nth_unstable(place).1));
        match self {
            Budget::Item(item) => (cut.prices[item as usize], cut.cost_price) = (-gain, 0),
            Budget::Objective => cut.cost_price = gain,
        }
    }
}
