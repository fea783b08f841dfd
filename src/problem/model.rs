//! A problem in numbers alone: all that engines and solvers see of it.

use std::ops::Range;
use std::sync::OnceLock;

use crate::digest::Digest;
use crate::limits;

/// The upper bound of an item that has none.
pub(crate) const UNBOUNDED: u64 = u64::MAX;

/// The colour of an entry that gives none. Real colours are numbered from 1.
pub(crate) const NO_COLOUR: u32 = 0;

/// An item, with the bounds on the sum of its chosen entries' amounts. A secondary item has `lo = 0` and
/// `hi = 1`. Only its entries can have colours, and only those of a primary item an amount other than 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Item {
    pub lo: u64,
    pub hi: u64,
    pub primary: bool,
}

impl Item {
    pub const SECONDARY: Item = Item { lo: 0, hi: 1, primary: false };

    /// What the item still asks once the chosen options hold it `used` times. It ignores colours.
    #[inline]
    pub fn after(self, used: u64) -> Remainder {
        let room = if self.hi == UNBOUNDED { UNBOUNDED } else { self.hi.saturating_sub(used) };
        Remainder { need: self.lo.saturating_sub(used), room }
    }

    /// The need and the room of an item without amounts, which this many `live` options hold. Room for
    /// several that they cannot overfill is `u32::MAX`. A secondary item keeps its room of 1, since its
    /// live options agree with any colour that it has.
    #[inline]
    pub fn left_among(self, used: u64, live: u32) -> Remainder<u32> {
        let left = self.after(if self.primary { used } else { 0 });
        let [need, room] = [left.need, left.room].map(|n| n.try_into().unwrap_or(u32::MAX));
        Remainder { need, room: if room > 1 && room >= live { u32::MAX } else { room } }
    }
}

/// How many more times an item must be held, and may be, which may be `UNBOUNDED`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Remainder<N = u64> {
    pub need: N,
    pub room: N,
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
    /// By entry: how many times it holds its item. Entries past the end hold it once, so it is empty
    /// if all do.
    pub amounts: Vec<u64>,
    /// Costs by option. Options past the end cost nothing, so it is empty if there are no costs.
    pub costs: Vec<i64>,
    pub(super) fingerprint: OnceLock<u128>,
}

impl Model {
    pub fn new() -> Model {
        Model {
            items: Vec::new(),
            starts: vec![0],
            entries: Vec::new(),
            amounts: Vec::new(),
            costs: Vec::new(),
            fingerprint: OnceLock::new(),
        }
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
    pub fn has_amounts(&self) -> bool {
        !self.amounts.is_empty()
    }

    /// The amount of the entry at this place in `entries`.
    #[inline]
    pub fn amount(&self, place: usize) -> u64 {
        self.amounts.get(place).copied().unwrap_or(1)
    }

    /// An option's entries, each with its amount.
    #[inline]
    pub fn terms(&self, option: u32) -> impl ExactSizeIterator<Item = (Entry, u64)> + Clone {
        self.span(option).map(|place| (self.entries[place], self.amount(place)))
    }

    /// Adds an entry to the option that is being made.
    #[inline]
    pub fn push_term(&mut self, entry: Entry, amount: u64) {
        if amount != 1 {
            self.amounts.resize(self.entries.len(), 1);
            self.amounts.push(amount);
        }
        self.entries.push(entry);
    }

    /// Makes an option of the entries that were added since the last one.
    #[inline]
    pub fn end_option(&mut self) {
        self.starts.push(self.entries.len() as u32);
    }

    /// By item: the sum of its entries' amounts.
    pub fn supplies(&self) -> Vec<u64> {
        let mut supplies = vec![0u64; self.items.len()];
        for (place, entry) in self.entries.iter().enumerate() {
            let supply = &mut supplies[entry.item as usize];
            *supply = supply.saturating_add(self.amount(place));
        }
        supplies
    }

    /// The first option with which the amounts of an item pass their limit, and that item.
    pub fn overflow(&self) -> Option<(u32, u32)> {
        if !self.has_amounts() {
            return None;
        }
        let mut sums = vec![0u64; self.items.len()];
        for option in self.options() {
            for (Entry { item, .. }, amount) in self.terms(option) {
                sums[item as usize] = sums[item as usize].saturating_add(amount);
                if sums[item as usize] > limits::AMOUNTS {
                    return Some((option, item));
                }
            }
        }
        None
    }

    /// By item: the largest of its entries' amounts, or 1.
    pub fn largest_amounts(&self) -> Vec<u64> {
        let mut largest = vec![1; self.items.len()];
        for (entry, &amount) in self.entries.iter().zip(&self.amounts) {
            largest[entry.item as usize] = amount.max(largest[entry.item as usize]);
        }
        largest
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

    /// Whether the option is choosable, and does not overfill an item on its own.
    pub fn is_usable(&self, option: u32) -> bool {
        let fits = |(entry, amount): (Entry, u64)| amount <= self.items[entry.item as usize].hi;
        self.is_choosable(option) && self.terms(option).all(fits)
    }

    /// Whether most of the items that call for options have room for many more than they need.
    pub fn is_mostly_covering(&self) -> bool {
        let needy = self.items.iter().filter(|item| item.lo > 0);
        2 * needy.clone().filter(|item| item.hi / 4 > item.lo).count() > needy.count()
    }

    /// Whether distinct options are a solution, by the definition.
    pub fn is_solution(&self, options: &[u32]) -> bool {
        let mut held = vec![(0, NO_COLOUR); self.items.len()];
        for &option in options {
            for (Entry { item, colour }, amount) in self.terms(option) {
                let (times, last) = held[item as usize];
                let is_shared = colour != NO_COLOUR && colour == last;
                held[item as usize] = (if is_shared { times } else { times + amount }, colour);
            }
        }
        let is_met =
            |(item, &(times, _)): (&Item, &(u64, u32))| (item.lo..=item.hi).contains(&times);
        self.items.iter().zip(&held).all(is_met) && options.iter().all(|&o| self.is_choosable(o))
    }

    /// The sum of the weights of an option's items, each as often as it holds them.
    pub fn weight(&self, option: u32, weights: &[i64]) -> Option<i128> {
        let mut sum = 0i128;
        for (entry, amount) in self.terms(option) {
            sum = sum.checked_add(i128::from(weights[entry.item as usize]) * i128::from(amount))?;
        }
        Some(sum)
    }

    /// The most that the weights of a solution's entries can add up to. It is `None` if that is unbounded,
    /// or too large to work out.
    pub fn capacity(&self, weights: &[i64]) -> Option<i128> {
        let mut sum = 0i128;
        for (item, &weight) in self.items.iter().zip(weights) {
            let times = if weight > 0 { item.hi } else { item.lo };
            if times == UNBOUNDED {
                return None;
            }
            sum = sum.checked_add(i128::from(weight) * i128::from(times))?;
        }
        Some(sum)
    }

    /// Whether a weight for each item shows that there is no solution. See
    /// [`Problem::is_refuted_by`](crate::Problem::is_refuted_by).
    pub fn is_refuted_by(&self, weights: &[i64], modulus: Option<u64>) -> bool {
        let is_weighed_colour =
            |entry: &Entry| entry.colour != NO_COLOUR && weights[entry.item as usize] != 0;
        let Some(total) = self.capacity(weights) else { return false };
        if self.entries.iter().any(is_weighed_colour) {
            return false;
        }
        let choosable = self.options().filter(|&option| self.is_choosable(option));
        let mut sums = choosable.map(|option| self.weight(option, weights));
        let mut weighed = self.items.iter().zip(weights).filter(|(_, weight)| **weight != 0);
        match modulus.map(i128::from) {
            None => total < 0 && sums.all(|sum| sum >= Some(0)),
            Some(modulus) => {
                modulus > 0
                    && total % modulus != 0
                    && sums.all(|sum| sum.is_some_and(|sum| sum % modulus == 0))
                    && weighed.all(|(item, _)| item.lo == item.hi)
            }
        }
    }

    /// Checkpoints store this hash, so what goes into it must never change.
    pub fn fingerprint(&self) -> u128 {
        *self.fingerprint.get_or_init(|| {
            let mut digest = Digest::new("problem");
            digest.number(self.items.len() as u64);
            // Without amounts, all bounds past the limit on options mean the same.
            let most = limits::OPTIONS as u64;
            for item in &self.items {
                let hi = if item.hi > most { u32::MAX } else { item.hi as u32 };
                digest.pair(item.lo.min(most + 1) as u32, hi).number(item.primary.into());
            }
            for option in self.options() {
                let row = self.row(option);
                digest.number(row.len() as u64).number(self.cost(option) as u64);
                for entry in row {
                    digest.pair(entry.item, entry.colour);
                }
            }
            if self.has_amounts() {
                digest.text("amounts").list(self.amounts.iter().copied());
                for item in &self.items {
                    digest.number(item.lo).number(item.hi);
                }
            }
            digest.finish()
        })
    }
}
