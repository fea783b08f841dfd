//! What every engine's live options must satisfy, from the definition of a solution.

use foldhash::{HashMap, HashMapExt};

use crate::problem::{Entry, Model, NO_COLOUR};

/// Whether the `chosen` options overfill no item, alone or with any one of the `live` ones.
pub(super) fn all_fit(model: &Model, chosen: &[u32], live: &mut dyn Iterator<Item = u32>) -> bool {
    // By item: the times that it is held, and the colour that it is given.
    let mut held = HashMap::<u32, (u64, u32)>::new();
    let fits = |held: &HashMap<u32, (u64, u32)>, (Entry { item, colour }, amount): (Entry, u64)| {
        let (used, given) = held.get(&item).copied().unwrap_or_default();
        used + amount <= model.items[item as usize].hi || colour != NO_COLOUR && colour == given
    };
    for (entry, amount) in chosen.iter().flat_map(|&option| model.terms(option)) {
        if !fits(&held, (entry, amount)) {
            return false;
        }
        let (used, given) = held.entry(entry.item).or_default();
        *used += amount;
        *given = entry.colour;
    }
    live.take(256).all(|option| {
        !chosen.contains(&option) && model.terms(option).all(|term| fits(&held, term))
    })
}
