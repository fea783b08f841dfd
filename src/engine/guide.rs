//! What the user says about branching: which items come first, and which options are projected.

use std::sync::Arc;

use crate::problem::Model;

/// When an item is branched on. Moves that are forced are made at once, whatever the tier.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tier {
    First,
    Usual,
    Last,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Guide {
    /// By item; lower ranks are branched on first. It is empty if all items rank alike.
    ranks: Arc<[u8]>,
    /// By option: whether it holds a projected item. `None` if nothing is projected.
    shown: Option<Arc<[bool]>>,
}

impl Guide {
    /// The number of ranks.
    pub const RANKS: usize = 6;
    /// Items of this rank and above are outside the projection.
    pub const HIDDEN: u8 = 3;

    pub fn new(model: &Model, tiers: &[(u32, Tier)], projection: Option<&[u32]>) -> Guide {
        if tiers.is_empty() && projection.is_none() {
            return Guide::default();
        }
        let mut ranks = vec![Tier::Usual as u8; model.items.len()];
        for &(item, tier) in tiers {
            ranks[item as usize] = tier as u8;
        }
        let shown = projection.map(|items| {
            for rank in &mut ranks {
                *rank += Guide::HIDDEN;
            }
            for &item in items {
                ranks[item as usize] %= Guide::HIDDEN;
            }
            let shows = |o| model.row(o).iter().any(|e| ranks[e.item as usize] < Guide::HIDDEN);
            model.options().map(shows).collect()
        });
        Guide { ranks: ranks.into(), shown }
    }

    /// The same order of branching, with no projection.
    pub fn unprojected(&self) -> Guide {
        Guide { ranks: self.ranks.clone(), shown: None }
    }

    /// Whether the guide says nothing.
    pub fn is_blank(&self) -> bool {
        self.ranks.is_empty() && self.shown.is_none()
    }

    #[inline]
    pub fn rank(&self, item: u32) -> u8 {
        self.ranks.get(item as usize).copied().unwrap_or(0)
    }

    #[inline]
    pub fn projects(&self) -> bool {
        self.shown.is_some()
    }

    /// Whether an option is part of what tells solutions apart.
    #[inline]
    pub fn shows(&self, option: u32) -> bool {
        self.shown.as_ref().is_none_or(|shown| shown[option as usize])
    }
}
