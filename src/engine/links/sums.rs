//! What follows from the amounts of an item, besides that an option must fit.
//!
//! An item's *supply* is what its live options could still add. If that is short of its need, the node
//! is dead, and an option without which it would be short is in. Where the room is small, the sums that
//! the options can reach are worked out as a bitset, and an option that is in none that fits is out
//! (Trick). The links are right without any of this, so a search asks for it.

use super::Links;
use crate::engine::live::LiveList;
use crate::engine::{Cube, Decision, Step};
use crate::problem::{Model, Remainder};

/// The words of a set of sums.
const WORDS: usize = 4;

/// With more options than this, nearly every sum can be reached.
const MOST_OPTIONS: u32 = 64;

pub(super) struct Sums {
    /// By item.
    pub largest: Vec<u64>,
    supplies: Vec<u64>,
    budget: Option<u32>,
    /// The items with amounts that have changed since they were last looked at, and by item, whether
    /// it is one.
    stale: Vec<u32>,
    is_stale: Vec<bool>,
    // Scratch space: an item's options with their amounts, and the sums of those before each.
    column: Vec<(u32, u64)>,
    reached: Vec<SumSet>,
}

impl Sums {
    pub fn new(model: &Model, live: &LiveList) -> Sums {
        let largest = model.largest_amounts();
        let mut sums = Sums {
            supplies: vec![0; largest.len()],
            budget: super::budget::find(model),
            stale: (0..largest.len() as u32).filter(|&item| largest[item as usize] > 1).collect(),
            is_stale: vec![true; largest.len()],
            largest,
            column: Vec::new(),
            reached: Vec::new(),
        };
        for option in live.iter() {
            sums.restore(model, option);
        }
        sums
    }

    /// An item without amounts is marked as stale for good, and so is never listed.
    pub fn remove(&mut self, model: &Model, option: u32) {
        for (entry, amount) in model.terms(option) {
            self.supplies[entry.item as usize] -= amount;
            if !self.is_stale[entry.item as usize] {
                self.is_stale[entry.item as usize] = true;
                self.stale.push(entry.item);
            }
        }
    }

    pub fn restore(&mut self, model: &Model, option: u32) {
        for (entry, amount) in model.terms(option) {
            self.supplies[entry.item as usize] += amount;
        }
    }

    /// What all the sets of the options of `column` agree on whose sums lie from `need` to `room`, or `None`
    /// if there is no such set.
    fn by_reachable_sums(&mut self, Remainder { need, room }: Remainder) -> Option<Vec<Decision>> {
        self.reached.clear();
        let mut reached = SumSet::between(0, 0);
        for &(_, amount) in &self.column {
            self.reached.push(reached);
            reached = reached.union(reached.raised(amount));
        }
        // The sums from which the options after the one in hand can finish.
        let mut good = SumSet::between(need, room);
        if !reached.meets(good) {
            return None;
        }
        let mut implied = Vec::new();
        for (&(option, amount), before) in self.column.iter().zip(&self.reached).rev() {
            let good_with = good.lowered(amount);
            if !before.meets(good_with) {
                implied.push(Decision::Out(option));
            } else if !before.meets(good) {
                implied.push(Decision::In(option));
            }
            good = good.union(good_with);
        }
        Some(implied)
    }
}

impl Links<'_> {
    /// Applies what the amounts imply, and adds it to the cube, which has been followed. The error is an
    /// item that cannot be met.
    #[inline]
    pub fn settle_sums(&mut self, cube: &mut Cube) -> Result<(), u32> {
        let Some(sums) = &self.sums else { return Ok(()) };
        if let Some(budget) = sums.budget {
            for decision in self.implied_by_budget(budget).ok_or(budget)? {
                self.apply(decision);
                cube.push(Step::forced(decision));
            }
        }
        self.settle(cube, true)
    }

    /// The same. Unless it `tabulates`, all that it finds follows from one inequality at a time.
    pub fn settle(&mut self, cube: &mut Cube, tabulates: bool) -> Result<(), u32> {
        while let Some(sums) = &mut self.sums
            && let Some(item) = sums.stale.pop()
        {
            sums.is_stale[item as usize] = false;
            for decision in self.implied(item, tabulates).ok_or(item)? {
                if !self.apply(decision) {
                    return Err(item);
                }
                cube.push(Step::forced(decision));
            }
        }
        Ok(())
    }

    /// What follows for an item's options, or `None` if it cannot be met.
    fn implied(&mut self, item: u32, tabulates: bool) -> Option<Vec<Decision>> {
        let head = self.head(item);
        let sums = self.sums.as_mut()?;
        let left = self.model.items[item as usize].after(self.used[item as usize]);
        let largest = sums.largest[item as usize];
        let size = self.size[item as usize];
        let spare = sums.supplies[item as usize].checked_sub(left.need)?;
        // Through a range as wide as any amount, no sum can jump.
        let is_narrow = left.need > 0 && left.room - left.need < largest - 1;
        let is_tabulated =
            tabulates && is_narrow && left.room < SumSet::END && size <= MOST_OPTIONS;
        if !is_tabulated && (spare >= largest || left.need == 0) {
            return Some(Vec::new());
        }
        sums.column.clear();
        let mut node = self.links[head as usize].down;
        while node != head {
            sums.column.push((self.owner[node as usize], self.model.amount(node as usize)));
            node = self.links[node as usize].down;
        }
        self.updates += u64::from(size);
        if is_tabulated {
            return sums.by_reachable_sums(left);
        }
        let needed = sums.column.iter().filter(|&&(_, amount)| amount > spare);
        Some(needed.map(|&(option, _)| Decision::In(option)).collect())
    }
}

/// A set of numbers below [`END`](Self::END).
#[derive(Clone, Copy)]
struct SumSet([u64; WORDS]);

impl SumSet {
    const END: u64 = 64 * WORDS as u64;

    fn between(least: u64, most: u64) -> SumSet {
        let all = SumSet([u64::MAX; WORDS]);
        all.lowered(SumSet::END - 1 - (most - least)).raised(least)
    }

    fn union(self, other: SumSet) -> SumSet {
        SumSet(std::array::from_fn(|word| self.0[word] | other.0[word]))
    }

    fn meets(self, other: SumSet) -> bool {
        (0..WORDS).any(|word| self.0[word] & other.0[word] != 0)
    }

    /// With `by` added to each number.
    fn raised(self, by: u64) -> SumSet {
        let words = (by / 64) as usize;
        let bits = by % 64;
        SumSet(std::array::from_fn(|word| {
            let from = word.wrapping_sub(words);
            self.word(from) << bits | self.word(from.wrapping_sub(1)) >> 1 >> (63 - bits)
        }))
    }

    fn lowered(self, by: u64) -> SumSet {
        let words = (by / 64) as usize;
        let bits = by % 64;
        SumSet(std::array::from_fn(|word| {
            self.word(word + words) >> bits | self.word(word + words + 1) << 1 << (63 - bits)
        }))
    }

    fn word(self, word: usize) -> u64 {
        self.0.get(word).copied().unwrap_or(0)
    }
}
