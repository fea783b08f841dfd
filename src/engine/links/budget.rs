//! The [budget rule](crate::analysis::budget) where there are amounts, which the kernel does not take.
//!
//! A *budget* is an item that every option holds. An option's *gain* is how much of the other items' needs it
//! meets. No option gains more for each unit of the budget than the best, so the room that is left must do all
//! that is needed at that rate.

use super::Links;
use crate::engine::Decision;
use crate::problem::{Item, Model};

/// With more room than this, the rule seldom cuts.
const MOST_ROOM: u64 = 64;

/// The budget with the least room, if that is small.
pub(super) fn find(model: &Model) -> Option<u32> {
    let sizes = model.item_sizes();
    let is_budget = |&item: &usize| {
        let bounds = model.items[item];
        bounds.primary && bounds.hi <= MOST_ROOM && sizes[item] as usize == model.option_count()
    };
    let item = (0..sizes.len()).filter(is_budget).min_by_key(|&item| model.items[item].hi)?;
    Some(item as u32)
}

impl Links<'_> {
    /// The options that gain too little, or `None` if all the room would not do.
    pub(super) fn implied_by_budget(&mut self, budget: u32) -> Option<Vec<Decision>> {
        let model = self.model;
        let need = |(item, &used): (&Item, &u64)| item.lo.saturating_sub(used);
        let mut needs: Vec<u64> = model.items.iter().zip(&self.used).map(need).collect();
        needs[budget as usize] = 0;
        let needed: u128 = needs.iter().map(|&need| u128::from(need)).sum();
        if needed == 0 {
            return Some(Vec::new());
        }
        // Each option with its gain and its amount of the budget, and the same of the best.
        let mut options = Vec::with_capacity(self.live.len());
        let mut best_gain = 0;
        let mut best_amount = 1;
        let mut entries = model.items.len();
        for (option, place) in self.entries(budget) {
            let mut gain = 0;
            for (place, entry) in model.span(option).zip(model.row(option)) {
                gain += u128::from(model.amount(place).min(needs[entry.item as usize]));
            }
            let amount = u128::from(model.amount(place));
            if gain * best_amount > best_gain * amount {
                best_gain = gain;
                best_amount = amount;
            }
            options.push((option, gain, amount));
            entries += model.row(option).len();
        }
        self.updates += entries as u64 / 4;
        let room = u128::from(model.items[budget as usize].hi - self.used[budget as usize]);
        let spare = (room * best_gain).checked_sub(needed * best_amount)?;
        options.retain(|&(_, gain, amount)| amount * best_gain - gain * best_amount > spare);
        Some(options.into_iter().map(|(option, ..)| Decision::Out(option)).collect())
    }
}
