//! The invariants of a node, checked against the problem itself where debug assertions are on.

use super::descent::Descent;
use super::table::{Table, UNLIMITED};
use crate::bitset::{self, Ones};
use crate::engine::simd::{Block, byte};
use crate::problem::NO_COLOUR;

impl Descent<'_, '_, '_> {
    /// Whether this node is checked. The first ones are, and then ever fewer.
    #[inline(always)]
    pub fn is_checked(&self) -> bool {
        let nodes = self.context.meter.nodes;
        cfg!(debug_assertions)
            && (nodes < 16 || nodes.is_multiple_of(61 * u64::from(nodes.ilog2())))
    }

    /// Every live option fits with the chosen ones. Where they are given, each column has the `need`
    /// that those leave it, and `counts` its live options.
    #[cold]
    pub fn check(&self, table: &Table, live: &[u64], need: &[Block], counts: &[Block]) {
        let model = self.context.model;
        let chosen = &self.memory.chosen;
        let mut options = Ones::new(live).map(|place| table.options[place]);
        assert!(crate::engine::sanity::all_fit(model, chosen, &mut options));
        for (column, members) in
            table.members.chunks(table.size.words).take(64 * counts.len()).enumerate()
        {
            assert_eq!(
                usize::from(byte(counts, column)),
                bitset::common(live, members).min(UNLIMITED.into())
            );
        }
        for (column, entry) in table.columns.iter().enumerate().take(8.min(need.len() * 64)) {
            let used = chosen.iter().filter(|&&option| model.row(option).contains(entry)).count();
            let left = model.items[entry.item as usize].after(used as u64);
            assert!(entry.colour != NO_COLOUR || u64::from(byte(need, column)) == left.need);
        }
    }
}
