//! A problem in numbers alone: all that engines and solvers see of it.

use std::ops::Range;
use std::sync::OnceLock;

use crate::digest::Digest;

/// The upper bound of an item that has none.
pub(crate) const UNBOUNDED: u32 = u32::MAX;

/// The colour of an entry that gives none. Real colours are numbered from 1.
pub(crate) const NO_COLOUR: u32 = 0;

/// An item. A secondary item has `lo = 0` and `hi = 1`, and only its entries can have colours.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Item {
    pub lo: u32,
    pub hi: u32,
    pub primary: bool,
}

impl Item {
    pub const SECONDARY: Item = Item { lo: 0, hi: 1, primary: false };

    /// What the item still asks once `used` chosen options hold it. It ignores colours.
    #[inline]
    pub fn after(self, used: u32) -> Remainder {
        let room = if self.hi == UNBOUNDED { UNBOUNDED } else { self.hi.saturating_sub(used) };
        Remainder { need: self.lo.saturating_sub(used), room }
    }

    /// The same, for an item that this many `live` options hold. Room for several that they cannot
    /// overfill is `UNBOUNDED`. A secondary item keeps its room of 1, since its live options agree
    /// with any colour that it has.
    #[inline]
    pub fn left_among(self, used: u32, live: u32) -> Remainder {
        let Remainder { need, room } = self.after(if self.primary { used } else { 0 });
        Remainder { need, room: if room > 1 && room >= live { UNBOUNDED } else { room } }
    }
}

/// How many more options an item needs, and how many more it allows, which may be `UNBOUNDED`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Remainder {
    pub need: u32,
    pub room: u32,
}

/// One item of one option.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Entry {
    pub item: u32,
    pub colour: u32,
}

/// The sparse matrix of a problem, by rows. No item appears twice in a row.
#[derive(Clone, Debug)]
pub(crate) struct Model {
    pub items: Vec<Item>,
    /// Option `o` is `entries[starts[o]..starts[o + 1]]`.
    pub starts: Vec<u32>,
    pub entries: Vec<Entry>,
    /// Costs by option. Options past the end cost nothing, so it is empty if there are no costs.
    pub costs: Vec<i64>,
    pub(super) fingerprint: OnceLock<u128>,
}

impl Model {
    pub fn new() -> Model {
        let fingerprint = OnceLock::new();
        Model { items: vec![], starts: vec![0], entries: vec![], costs: vec![], fingerprint }
    }

    /// A copy that may be changed.
    pub fn unhashed(&self) -> Model {
        Model { fingerprint: OnceLock::new(), ..self.clone() }
    }

    pub fn option_count(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn options(&self) -> Range<u32> {
        0..self.option_count() as u32
    }

    /// Where an option's entries lie in `entries`.
    #[inline]
    pub fn span(&self, option: u32) -> Range<usize> {
        self.starts[option as usize] as usize..self.starts[option as usize + 1] as usize
    }

    #[inline]
    pub fn row(&self, option: u32) -> &[Entry] {
        &self.entries[self.span(option)]
    }

    #[inline]
    pub fn cost(&self, option: u32) -> i64 {
        self.costs.get(option as usize).copied().unwrap_or(0)
    }

    /// The cost of a set of options. It cannot overflow.
    pub fn total_cost(&self, options: &[u32]) -> i128 {
        options.iter().map(|&o| i128::from(self.cost(o))).sum()
    }

    /// Whether the option has a primary item. One that has none is never chosen.
    pub fn is_choosable(&self, option: u32) -> bool {
        self.row(option).iter().any(|e| self.items[e.item as usize].primary)
    }

    /// Whether the option is choosable, and holds no item whose upper bound is 0.
    pub fn is_usable(&self, option: u32) -> bool {
        self.is_choosable(option)
            && self.row(option).iter().all(|e| self.items[e.item as usize].hi > 0)
    }

    /// Whether distinct options are a solution, by the definition.
    pub fn is_solution(&self, options: &[u32]) -> bool {
        let mut held = vec![(0, NO_COLOUR); self.items.len()];
        for &Entry { item, colour } in options.iter().flat_map(|&option| self.row(option)) {
            let (times, last) = held[item as usize];
            held[item as usize] =
                (times + u32::from(colour == NO_COLOUR || colour != last), colour);
        }
        let is_met =
            |(item, &(times, _)): (&Item, &(u32, u32))| (item.lo..=item.hi).contains(&times);
        self.items.iter().zip(&held).all(is_met) && options.iter().all(|&o| self.is_choosable(o))
    }

    /// The most that the weights of a solution's entries can add up to, which is huge if it is unbounded.
    pub fn capacity(&self, weights: &[i64]) -> i128 {
        let most = |(item, &weight): (&Item, &i64)| match weight {
            1.. if item.hi == UNBOUNDED => i128::MAX,
            _ => i128::from(weight) * i128::from(if weight > 0 { item.hi } else { item.lo }),
        };
        self.items.iter().zip(weights).map(most).fold(0, |sum, most| {
            if sum == i128::MAX || most == i128::MAX { i128::MAX } else { sum + most }
        })
    }

    /// Whether a weight for each item shows that there is no solution. See
    /// [`Problem::is_refuted_by`](crate::Problem::is_refuted_by).
    pub fn is_refuted_by(&self, weights: &[i64], modulus: Option<u64>) -> bool {
        let weight = |entry: &Entry| i128::from(weights[entry.item as usize]);
        if self.entries.iter().any(|entry| entry.colour != NO_COLOUR && weight(entry) != 0) {
            return false;
        }
        let usable = self.options().filter(|&option| self.is_choosable(option));
        let mut sums = usable.map(|option| self.row(option).iter().map(weight).sum::<i128>());
        let mut weighed = self.items.iter().zip(weights).filter(|(_, weight)| **weight != 0);
        let total = self.capacity(weights);
        match modulus.map(i128::from) {
            None => total < 0 && sums.all(|sum| sum >= 0),
            Some(modulus) => {
                modulus > 0
                    && total % modulus != 0
                    && sums.all(|sum| sum % modulus == 0)
                    && weighed.all(|(item, _)| item.lo == item.hi)
            }
        }
    }

    /// Checkpoints store this hash, so what goes into it must never change.
    pub fn fingerprint(&self) -> u128 {
        *self.fingerprint.get_or_init(|| {
            let mut digest = Digest::new("problem");
            digest.number(self.items.len() as u64);
            for item in &self.items {
                digest.pair(item.lo, item.hi).number(item.primary.into());
            }
            for option in self.options() {
                let row = self.row(option);
                digest.number(row.len() as u64).number(self.cost(option) as u64);
                for entry in row {
                    digest.pair(entry.item, entry.colour);
                }
            }
            digest.finish()
        })
    }
}
