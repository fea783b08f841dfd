//! The clauses that say what a solution is.

use super::clauses::{Clauses, chosen};
use super::count;
use crate::problem::{Model, NO_COLOUR};
use crate::sort;

pub(super) fn encode(clauses: &mut Clauses<'_>, model: &Model) {
    // For each item, the colour that each option gives it, that option, and its amount.
    let mut columns = vec![Vec::new(); model.items.len()];
    for option in model.options() {
        if !model.is_choosable(option) {
            clauses.add([-chosen(option)]);
            continue;
        }
        for (entry, amount) in model.terms(option) {
            columns[entry.item as usize].push((entry.colour, option, amount));
        }
    }
    for (item, mut column) in model.items.iter().zip(columns) {
        if item.primary {
            let terms: Vec<_> = column.iter().map(|entry| (chosen(entry.1), entry.2)).collect();
            count::sum_between(clauses, &terms, item.lo, item.hi);
            continue;
        }
        // A secondary item has at most one use: a colour, or an option that gives it none.
        sort::by_key(&mut column, |entry| entry.0);
        let uses = column.chunk_by(|a, b| a.0 == b.0 && a.0 != NO_COLOUR).map(|group| {
            if let [(_, option, _)] = group {
                return chosen(*option);
            }
            let colour = clauses.fresh();
            for &(_, option, _) in group {
                clauses.add([-chosen(option), colour]);
            }
            colour
        });
        let uses: Vec<_> = uses.collect();
        count::at_most_one(clauses, &uses);
    }
}
