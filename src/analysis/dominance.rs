//! Reductions that keep at least one optimal solution.
//!
//! An item is *needy* if it is short of its lower bound, and *tight* if its options could overfill it.
//!
//! | rule | why it keeps an optimum |
//! | --- | --- |
//! | an option with no needy item and no gain is out | a solution does as well without it |
//! | an option with no tight item and no cost is in | a solution does as well with it |
//! | `b` is out if `a` costs no more, has its needy items, and has no other tight one | `a` can take its place; if both are in, `b` must be spare |
//! | an item is dropped if a subset of its options needs as much, or a superset allows as little | the other implies it |

use std::collections::VecDeque;

use super::{Lists, Part};
use crate::problem::{Entry, Item, Model, NO_COLOUR, Sense};
use crate::work::WorkBudget;

/// The work of looking at an entry.
const WORK: usize = 4;

pub(crate) struct Reduced {
    /// The options that are in. Those that are neither here nor in the rest are out.
    pub chosen: Vec<u32>,
    pub rest: Part,
}

struct Reducer<'m> {
    model: &'m Model,
    sense: Option<Sense>,
    columns: Lists,
    is_live: Vec<bool>,
    chosen: Vec<u32>,
    /// By item: what it still asks, unless it has been dropped, and its live options.
    items: Vec<Option<Item>>,
    sizes: Vec<u64>,
    /// Options, and after them items, that are to be looked at.
    queue: VecDeque<u32>,
    is_queued: Vec<bool>,
    /// By item: scratch space, which is left at 0.
    marks: Vec<u32>,
    work: usize,
}

/// Reduces a problem whose options are all usable, as far as the budget goes. The result is `None` if
/// there is no solution. The rules do not hold of amounts, so a problem with any is left as it is.
pub(crate) fn reduce(
    model: &Model,
    sense: Option<Sense>,
    budget: &mut WorkBudget,
) -> Option<Reduced> {
    let options = model.option_count() as u32;
    let items = model.items.len() as u32;
    let columns = Lists::columns(model);
    let mut reducer = Reducer {
        model,
        sense,
        is_live: vec![true; options as usize],
        chosen: Vec::new(),
        items: model.items.iter().copied().map(Some).collect(),
        sizes: (0..items).map(|item| columns[item].len() as u64).collect(),
        columns,
        queue: (0..options + items).collect(),
        is_queued: vec![true; (options + items) as usize],
        marks: vec![0; items as usize],
        work: 4 * model.entries.len(),
    };
    while !model.has_amounts()
        && let Some(next) = reducer.queue.pop_front()
        && budget.spend(WORK * std::mem::take(&mut reducer.work)).is_some()
    {
        reducer.is_queued[next as usize] = false;
        match next.checked_sub(options) {
            Some(item) => reducer.examine_item(item)?,
            None if reducer.is_live[next as usize] => reducer.examine_option(next),
            None => {}
        }
    }
    let live: Vec<u32> = model.options().filter(|&o| reducer.is_live[o as usize]).collect();
    let rest = Part::of(model, &live, &|item| reducer.items[item]);
    Some(Reduced { chosen: reducer.chosen, rest })
}

impl Reducer<'_> {
    fn cost(&self, option: u32) -> i128 {
        self.sense.map_or(0, |sense| sense.orient(self.model.cost(option).into()))
    }

    fn need(&self, item: u32) -> u64 {
        self.items[item as usize].map_or(0, |bounds| bounds.lo)
    }

    fn is_tight(&self, item: u32) -> bool {
        self.items[item as usize].is_some_and(|bounds| bounds.hi < self.sizes[item as usize])
    }

    fn live(&mut self, item: u32) -> Vec<u32> {
        self.work += self.columns[item].len() + 16;
        self.columns[item].iter().copied().filter(|&option| self.is_live[option as usize]).collect()
    }

    fn enqueue(&mut self, next: u32) {
        if !std::mem::replace(&mut self.is_queued[next as usize], true) {
            self.queue.push_back(next);
        }
    }

    fn remove(&mut self, option: u32) {
        self.is_live[option as usize] = false;
        for entry in self.model.row(option) {
            self.sizes[entry.item as usize] -= 1;
            self.enqueue(self.is_live.len() as u32 + entry.item);
            self.work += 1;
        }
    }

    fn set(&mut self, item: u32, bounds: Option<Item>) {
        self.items[item as usize] = bounds;
        for option in self.live(item) {
            self.enqueue(option);
        }
    }

    fn choose(&mut self, option: u32) {
        self.chosen.push(option);
        self.remove(option);
        for entry in self.model.row(option) {
            let Some(bounds) = self.items[entry.item as usize] else { continue };
            let left = bounds.after(1);
            if left.room == 0 {
                for other in self.live(entry.item) {
                    if entry.colour == NO_COLOUR || !self.model.row(other).contains(entry) {
                        self.remove(other);
                    }
                }
            }
            let rest = Item { lo: left.need, hi: left.room, ..bounds };
            self.set(entry.item, (left.room > 0).then_some(rest));
        }
    }

    fn examine_item(&mut self, item: u32) -> Option<()> {
        let (Some(bounds), size) = (self.items[item as usize], self.sizes[item as usize]) else {
            return Some(());
        };
        let spare = size.checked_sub(bounds.lo)?;
        if bounds.lo == 0 && !self.is_tight(item) {
            self.set(item, None);
            return Some(());
        }
        let options = self.live(item);
        if spare == 0 {
            self.choose(options[0]);
            return Some(());
        }
        for other in self.supersets(item, &options) {
            let Some(wider) = self.items[other as usize] else { continue };
            if !self.is_tight(other) && wider.lo <= bounds.lo {
                self.set(other, None);
            } else if bounds.lo == 0 && wider.hi <= bounds.hi {
                self.set(item, None);
                break;
            }
        }
        Some(())
    }

    /// The other items that all of an item's live options hold, without a colour.
    fn supersets(&mut self, item: u32, options: &[u32]) -> Vec<u32> {
        for &option in options {
            for entry in self.model.row(option) {
                self.marks[entry.item as usize] += u32::from(entry.colour == NO_COLOUR);
            }
        }
        let mut supersets = Vec::new();
        for entry in self.model.row(options[0]) {
            if entry.item != item && self.marks[entry.item as usize] as usize == options.len() {
                supersets.push(entry.item);
            }
        }
        for &option in options {
            for entry in self.model.row(option) {
                self.marks[entry.item as usize] = 0;
                self.work += 2;
            }
        }
        supersets
    }

    fn examine_option(&mut self, option: u32) {
        let items = || self.model.row(option).iter().map(|entry| entry.item);
        let size = |&item: &u32| self.sizes[item as usize];
        let needy = items().filter(|&item| self.need(item) > 0).min_by_key(size);
        let tight = items().filter(|&item| self.is_tight(item)).min_by_key(size);
        let may_be_spare = items().all(|item| self.need(item) <= 1);
        let may_exclude = items().any(|item| self.items[item as usize].is_some_and(|b| b.hi == 1));
        self.work += 2 * self.model.row(option).len();
        match (needy, tight, self.cost(option)) {
            (None, _, 0..) => self.remove(option),
            (_, None, cost) if cost <= 0 => self.choose(option),
            (Some(_), ..) if !may_be_spare && !may_exclude => {}
            (Some(item), ..) => {
                if self.live(item).into_iter().any(|other| self.dominates(other, option)) {
                    self.remove(option);
                }
            }
            (None, item, _) => {
                for other in item.map_or(Vec::new(), |item| self.live(item)) {
                    if self.dominates(option, other) {
                        self.remove(other);
                    }
                }
            }
        }
    }

    fn dominates(&mut self, a: u32, b: u32) -> bool {
        if a == b || self.cost(a) > self.cost(b) {
            return false;
        }
        let ours = self.model.row(a);
        let theirs = self.model.row(b);
        self.work += 2;
        // Whether a solution that holds both can do without `b`.
        let mut is_spare = self.cost(b) >= 0;
        for entry in theirs {
            let need = self.need(entry.item);
            if need > 0 && !self.holds(ours, entry) {
                return false;
            }
            is_spare &= need <= 1;
        }
        // Whether no solution holds both.
        let mut excludes = false;
        for entry in ours {
            if !self.is_tight(entry.item) {
                continue;
            }
            if !self.holds(theirs, entry) {
                return false;
            }
            let takes_one = self.items[entry.item as usize].is_some_and(|bounds| bounds.hi == 1);
            excludes |= takes_one && entry.colour == NO_COLOUR;
        }
        is_spare || excludes
    }

    fn holds(&mut self, row: &[Entry], entry: &Entry) -> bool {
        self.work += 1 + row.len() / 4;
        row.contains(entry)
    }
}
