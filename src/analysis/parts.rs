//! What is left of a problem as a problem of its own, and the independent parts of one.

use crate::problem::{Entry, Item, Model, NO_COLOUR, UNBOUNDED};

/// Some options of a larger problem, with the items that still have a say in them.
pub(crate) struct Part {
    pub model: Model,
    /// By option: its number in the larger problem.
    pub options: Vec<u32>,
}

impl Part {
    /// The problem of choosing among the `live` options, once each item has been `used` so often.
    pub fn residual(whole: &Model, live: &[u32], used: &[u64]) -> Part {
        Part::of(whole, live, &|item| {
            let bounds = whole.items[item];
            let used = used[item];
            let left = bounds.after(used);
            // The live options of a secondary item that is in use agree with its colour.
            (bounds.primary || used == 0).then_some(Item { lo: left.need, hi: left.room, ..bounds })
        })
    }

    /// The problem of some options, under new bounds for each item that is to stay. An item that
    /// they can neither miss nor overfill is left out too.
    pub fn of(whole: &Model, live: &[u32], bounds: &dyn Fn(usize) -> Option<Item>) -> Part {
        let mut model = Model::new();
        let mut supplies = vec![0; whole.items.len()];
        for &option in live {
            for (entry, amount) in whole.terms(option) {
                supplies[entry.item as usize] += amount;
            }
        }
        let mut numbers = vec![u32::MAX; supplies.len()];
        for (number, &supply) in supplies.iter().enumerate() {
            if let Some(item) = bounds(number).filter(|item| item.lo > 0 || item.hi < supply) {
                let is_open = item.hi > 1 && item.hi >= supply.max(item.lo);
                numbers[number] = model.items.len() as u32;
                model.items.push(Item { hi: if is_open { UNBOUNDED } else { item.hi }, ..item });
            }
        }
        for &option in live {
            let mut is_choosable = false;
            for (entry, amount) in whole.terms(option) {
                let item = numbers[entry.item as usize];
                if let Some(bounds) = model.items.get(item as usize) {
                    is_choosable |= bounds.primary;
                    // Without an upper bound, an amount past the lower one does no more than that.
                    let amount =
                        if bounds.hi == UNBOUNDED { amount.min(bounds.lo) } else { amount };
                    model.push_term(Entry { item, ..entry }, amount);
                }
            }
            if !is_choosable {
                model.push_term(Entry { item: model.items.len() as u32, colour: NO_COLOUR }, 1);
                model.items.push(Item { lo: 0, hi: 1, primary: true });
            }
            model.end_option();
        }
        if !whole.costs.is_empty() {
            model.costs = live.iter().map(|&option| whole.cost(option)).collect();
        }
        Part { model, options: live.to_vec() }
    }

    /// Options of this part, by their numbers in the larger problem.
    pub fn lift(&self, options: &[u32]) -> impl Iterator<Item = u32> {
        options.iter().map(|&option| self.options[option as usize])
    }
}

/// By item: the least item of its component.
pub(crate) fn components(model: &Model) -> Vec<u32> {
    let mut parents: Vec<u32> = (0..model.items.len() as u32).collect();
    for row in model.options().map(|option| model.row(option)) {
        let mut joined = None;
        for &Entry { mut item, .. } in row {
            while parents[item as usize] != item {
                parents[item as usize] = parents[parents[item as usize] as usize];
                item = parents[item as usize];
            }
            let other = joined.unwrap_or(item);
            parents[item.max(other) as usize] = item.min(other);
            joined = Some(item.min(other));
        }
    }
    for item in 0..parents.len() {
        parents[item] = parents[parents[item] as usize];
    }
    parents
}

/// Deals a problem's items out to this many parts, each option going with its first item. `homes` is
/// by item, and must not separate the items of an option.
pub(crate) fn deal(model: &Model, homes: &[usize], parts: usize) -> Vec<Part> {
    let empty = |_| Part { model: Model::new(), options: Vec::new() };
    let mut parts: Vec<_> = (0..parts).map(empty).collect();
    let mut numbers = Vec::with_capacity(homes.len());
    for (&item, &home) in model.items.iter().zip(homes) {
        numbers.push(parts[home].model.items.len() as u32);
        parts[home].model.items.push(item);
    }
    for option in model.options() {
        let home = model.row(option).first().map_or(0, |entry| homes[entry.item as usize]);
        let Part { model: part, options } = &mut parts[home];
        for (entry, amount) in model.terms(option) {
            part.push_term(Entry { item: numbers[entry.item as usize], ..entry }, amount);
        }
        part.end_option();
        if !model.costs.is_empty() {
            part.costs.push(model.cost(option));
        }
        options.push(option);
    }
    parts
}

/// The components, unless there is at most one.
pub(crate) fn split(model: &Model) -> Vec<Part> {
    let mut homes = Vec::new();
    let mut parts = 0;
    for (item, root) in components(model).into_iter().enumerate() {
        homes.push(if root as usize == item { parts } else { homes[root as usize] });
        parts += usize::from(root as usize == item);
    }
    if parts > 1 { deal(model, &homes, parts) } else { Vec::new() }
}
