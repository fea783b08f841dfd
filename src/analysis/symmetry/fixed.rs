//! The solutions that a group fixes, as a smaller problem (Kramer and Mesner).
//!
//! Such a solution is a union of orbits, so each orbit becomes one option. An option cannot hold an
//! item twice, so an orbit that does is cut into *pieces*. Each piece has an item of its own, and one
//! more option holds all of those: a solution takes that, or every piece.

use foldhash::{HashSet, HashSetExt};

use crate::problem::{Entry, Item, Model, NO_COLOUR, UNBOUNDED};
use crate::sort;

pub(crate) struct Fixed {
    pub model: Model,
}

impl Fixed {
    /// The problem of what is left to choose among the `live` options, once each item has been `used`
    /// so often. By option, `least` names its orbit under a group of symmetries of that.
    pub fn new(whole: &Model, (live, used): (&[u32], &[u32]), least: &[u32]) -> Fixed {
        let left = |(item, &used): (&Item, &u32)| {
            let left = item.after(used);
            if item.primary { Item { lo: left.need, hi: left.room, primary: true } } else { *item }
        };
        let mut fixed = Fixed { model: Model::new() };
        fixed.model.items = whole.items.iter().zip(used).map(left).collect();
        let (mut live, mut entries) = (live.to_vec(), Vec::new());
        sort::by_number(&mut live, |&option| least[option as usize].into());
        for orbit in live.chunk_by(|&a, &b| least[a as usize] == least[b as usize]) {
            entries.clear();
            entries.extend(orbit.iter().flat_map(|&option| whole.row(option)));
            entries.sort_unstable();
            let held =
                entries.chunk_by(|a: &Entry, b| a.item == b.item).map(|run| fixed.times(run));
            if let Some(held) = held.collect::<Option<Vec<_>>>() {
                fixed.add_orbit(&held);
            }
        }
        fixed.drop_twin_items();
        fixed
    }

    /// How often an orbit's entries for one item count, unless they clash.
    fn times(&self, run: &[Entry]) -> Option<(Entry, u32)> {
        let (first, Item { lo, hi, .. }) = (run[0], self.model.items[run[0].item as usize]);
        match run.len() as u32 {
            _ if first.colour != NO_COLOUR && run.last() == Some(&first) => Some((first, 1)),
            times if hi == UNBOUNDED => Some((first, times.min(lo.max(1)))),
            times => (times <= hi).then_some((first, times)),
        }
    }

    fn add_orbit(&mut self, held: &[(Entry, u32)]) {
        let pieces = held.iter().map(|&(_, times)| times).max().unwrap_or(1);
        let first = self.model.items.len() as u32;
        let own = |piece| (pieces > 1).then_some(Entry { item: first + piece, colour: NO_COLOUR });
        for piece in 0..pieces {
            let entries = held.iter().filter(|&&(_, times)| times > piece).map(|&(entry, _)| entry);
            self.add_option(entries.chain(own(piece)));
        }
        if pieces > 1 {
            self.model.items.extend((0..pieces).map(|_| Item { lo: 1, hi: 1, primary: true }));
            self.add_option((0..pieces).filter_map(own));
        }
    }

    fn add_option(&mut self, entries: impl Iterator<Item = Entry>) {
        self.model.entries.extend(entries);
        self.model.starts.push(self.model.entries.len() as u32);
    }

    /// The items of one orbit now have the same options, so the first says all.
    fn drop_twin_items(&mut self) {
        let old = std::mem::replace(&mut self.model, Model::new());
        let (columns, mut seen) = (old.columns(&old.options().collect::<Vec<_>>()), HashSet::new());
        let (items, mut numbers) = (&mut self.model.items, Vec::new());
        for column in &columns {
            let is_first = seen.insert(column);
            numbers.push(is_first.then_some(items.len() as u32));
            items.extend(is_first.then_some(column.0));
        }
        for option in old.options() {
            let renumber = |e: &Entry| Some(Entry { item: numbers[e.item as usize]?, ..*e });
            self.model.entries.extend(old.row(option).iter().filter_map(renumber));
            self.model.starts.push(self.model.entries.len() as u32);
        }
    }
}
