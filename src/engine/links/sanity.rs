//! The invariants of dancing links, checked where debug assertions are on.

use super::Links;
use crate::engine::sanity::all_fit;

/// A larger problem is not checked, since that takes time for all of it.
const MOST_ENTRIES: usize = 1 << 10;

impl Links<'_> {
    /// The columns hold just the live options, in order, and every count is right.
    #[cold]
    pub(super) fn check(&self) {
        let model = self.model;
        if model.entries.len() + model.items.len() > MOST_ENTRIES {
            return;
        }
        assert!(all_fit(model, &self.chosen, &mut self.live.iter()));
        assert_eq!(self.live.iter().count(), self.live.len());
        let mut entries = 0;
        for (item, bounds) in (0..).zip(&model.items) {
            let holds = |option: u32| model.row(option).iter().any(|entry| entry.item == item);
            let terms = self.chosen.iter().flat_map(|&option| model.terms(option));
            let used = terms.filter(|term| term.0.item == item).map(|term| term.1).sum();
            assert_eq!((self.used[item as usize], self.need(item) > 0), (used, used < bounds.lo));
            assert!(self.column(item).is_sorted());
            assert!(self.column(item).all(|option| self.is_live(option) && holds(option)));
            assert_eq!(self.column(item).count(), self.size[item as usize] as usize);
            entries += self.size[item as usize] as usize;
        }
        assert_eq!(entries, self.live.iter().map(|option| model.row(option).len()).sum::<usize>());
        assert_eq!(self.unmet, self.need.iter().filter(|&&need| need > 0).count());
    }
}
