//! The solutions that a group fixes, as a smaller problem (Kramer and Mesner).
//!
//! Such a solution is a union of orbits, so each orbit becomes one option, whose amounts are the sums
//! of its members'.

use foldhash::{HashSet, HashSetExt};

use crate::analysis::Lists;
use crate::problem::{Entry, Item, Model, NO_COLOUR, UNBOUNDED};
use crate::sort;

/// The problem of what is left to choose among the `live` options, once each item has been `used` so
/// often. By option, `least` names its orbit under a group of symmetries of that. It also gives the members
/// of each new option.
pub(crate) fn fixed(
    whole: &Model,
    (live, used): (&[u32], &[u64]),
    least: &[u32],
) -> (Model, Lists) {
    let left = |(item, &used): (&Item, &u64)| {
        let left = item.after(used);
        if item.primary { Item { lo: left.need, hi: left.room, primary: true } } else { *item }
    };
    let mut model = Model::new();
    model.items = whole.items.iter().zip(used).map(left).collect();
    let mut members = Lists::new();
    let mut live = live.to_vec();
    sort::by_number(&mut live, |&option| least[option as usize].into());
    for orbit in live.chunk_by(|&a, &b| least[a as usize] == least[b as usize]) {
        let mut terms: Vec<_> = orbit.iter().flat_map(|&option| whole.terms(option)).collect();
        sort::by_key(&mut terms, |(entry, _)| entry.item);
        let runs = terms.chunk_by(|a, b| a.0.item == b.0.item);
        if let Some(sums) = runs.map(|run| sum(&model, run)).collect::<Option<Vec<_>>>() {
            for (entry, amount) in sums {
                model.push_term(entry, amount);
            }
            model.end_option();
            members.push(orbit.iter().copied());
        }
    }
    (without_twin_items(&model), members)
}

/// An orbit's entries for one item as one, unless they clash.
fn sum(model: &Model, run: &[(Entry, u64)]) -> Option<(Entry, u64)> {
    let first = run[0].0;
    let Item { lo, hi, .. } = model.items[first.item as usize];
    match run.iter().map(|&(_, amount)| amount).sum::<u64>() {
        _ if first.colour != NO_COLOUR && run.iter().all(|term| term.0 == first) => {
            Some((first, 1))
        }
        sum if hi == UNBOUNDED => Some((first, sum.min(lo.max(1)))),
        sum => (sum <= hi).then_some((first, sum)),
    }
}

/// The items of one orbit have the same options, so the first says all.
fn without_twin_items(old: &Model) -> Model {
    let mut model = Model::new();
    let columns = old.columns(&old.options().collect::<Vec<_>>());
    let mut seen = HashSet::new();
    let mut numbers = Vec::new();
    for column in &columns {
        let is_first = seen.insert(column);
        numbers.push(is_first.then_some(model.items.len() as u32));
        if is_first {
            model.items.push(column.0);
        }
    }
    for option in old.options() {
        for (entry, amount) in old.terms(option) {
            if let Some(item) = numbers[entry.item as usize] {
                model.push_term(Entry { item, ..entry }, amount);
            }
        }
        model.end_option();
    }
    model
}
