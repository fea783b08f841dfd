//! The clauses that say what a solution is.

use super::clauses::{Clauses, chosen};
use super::count;
use crate::problem::{Model, NO_COLOUR};

pub(super) fn encode(clauses: &mut Clauses<'_>, model: &Model) {
    // For each item, the colour that each option gives it, and that option.
    let mut columns = vec![Vec::new(); model.items.len()];
    for option in model.options() {
        if !model.is_choosable(option) {
            clauses.add([-chosen(option)]);
            continue;
        }
        for entry in model.row(option) {
            columns[entry.item as usize].push((entry.colour, option));
        }
    }
    for (item, mut column) in model.items.iter().zip(columns) {
        if item.primary {
            let options: Vec<_> = column.iter().map(|&(_, option)| chosen(option)).collect();
            count::between(clauses, &options, item.lo as usize, item.hi as usize);
            continue;
        }
        // A secondary item has at most one use: a colour, or an option that gives it none.
        column.sort_unstable();
        let uses = column.chunk_by(|a, b| a.0 == b.0 && a.0 != NO_COLOUR).map(|group| {
            if let [(_, option)] = group {
                return chosen(*option);
            }
            let colour = clauses.fresh();
            group.iter().for_each(|&(_, option)| clauses.add([-chosen(option), colour]));
            colour
        });
        let uses: Vec<_> = uses.collect();
        count::at_most_one(clauses, &uses);
    }
}
