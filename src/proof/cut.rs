//! Cutting by [prices](crate::analysis::PriceBound).
//!
//! The prices are the multipliers of a sum of constraints. Once that is in the log, unit propagation
//! on it finds all that is found here.

use super::log::Log;
use super::prover::Claim;
use crate::analysis::PriceBound;
use crate::engine::{Decision, Links};
use crate::problem::NO_COLOUR;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Effect {
    None,
    /// Some options are now in or out.
    Narrowed,
    Closed,
}

pub(super) struct Cut<'c> {
    claim: &'c Claim<'c>,
    /// By item, and of the objective.
    pub prices: Vec<i128>,
    pub cost_price: i128,
    supplies: Vec<u64>,
    /// By option: its reduced cost, if it is live or chosen.
    reduced: Vec<i128>,
    pub work: usize,
}

impl<'c> Cut<'c> {
    pub fn new(claim: &'c Claim<'c>) -> Cut<'c> {
        let supplies = claim.model.supplies();
        let prices = vec![0; supplies.len()];
        Cut {
            claim,
            prices,
            cost_price: 0,
            supplies,
            reduced: vec![0; claim.model.option_count()],
            work: 0,
        }
    }

    /// A bound on `cost_price` times the cost of the solutions below a node.
    pub fn bound(&mut self, links: &Links<'_>) -> PriceBound {
        let model = self.claim.model;
        let mut bound = PriceBound::default();
        for ((price, item), &supply) in self.prices.iter_mut().zip(&model.items).zip(&self.supplies)
        {
            // A bound that says nothing may have no constraint, and its price gains nothing.
            let says_nothing = if *price > 0 { item.lo == 0 } else { item.hi >= supply };
            if says_nothing {
                *price = 0;
            }
            bound.add_item(*price, item.lo.min(supply + 1), item.hi);
        }
        // Few items have a price, as a rule, so the sums go by columns.
        let costs = self.claim.objective.as_ref().map(|objective| &objective.costs);
        for option in links.live().chain(links.chosen().iter().copied()) {
            self.reduced[option as usize] =
                costs.map_or(0, |costs| costs[option as usize] * self.cost_price);
        }
        for &option in links.chosen() {
            for (entry, amount) in model.terms(option).filter(|term| term.0.colour == NO_COLOUR) {
                self.reduced[option as usize] -=
                    self.prices[entry.item as usize] * i128::from(amount);
            }
            bound.add_chosen(self.reduced[option as usize]);
        }
        for (item, &price) in (0..).zip(&self.prices).filter(|(_, price)| **price != 0) {
            for (option, place) in links.entries(item) {
                if model.entries[place].colour == NO_COLOUR {
                    self.reduced[option as usize] -= price * i128::from(model.amount(place));
                }
                self.work += 8;
            }
        }
        for option in links.live() {
            bound.add_live(self.reduced[option as usize]);
            self.work += 24;
        }
        self.work += 8 * model.items.len();
        bound
    }

    /// Applies what the prices prove of a node, and logs their sum if that is anything.
    pub fn apply(&mut self, links: &mut Links<'_>, log: &mut Log<'_>) -> Effect {
        let bound = self.bound(links);
        let limit = self.claim.objective.as_ref().map_or(0, |objective| objective.limit);
        let limit = self.cost_price * limit;
        let mut effect = if bound.0 > limit { Effect::Closed } else { Effect::None };
        let is_fixed = |&option: &u32| bound.against(self.reduced[option as usize]) > limit;
        let fixed: Vec<u32> =
            links.live().filter(|_| effect == Effect::None).filter(is_fixed).collect();
        for option in fixed {
            let is_in = self.reduced[option as usize] < 0;
            if !links.apply(if is_in { Decision::In(option) } else { Decision::Out(option) }) {
                effect = Effect::Closed;
                break;
            }
            effect = Effect::Narrowed;
        }
        if effect != Effect::None {
            log.sum(&self.prices, self.cost_price, 1);
        }
        effect
    }
}
