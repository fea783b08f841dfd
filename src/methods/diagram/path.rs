//! Finding a path: an order of the options in which few items are half decided at any time.
//!
//! An order is made by taking one *pivot* item after another, with all its remaining rows. An item
//! is *open* from its first row to its last. Its *doubt* is a guess at the logarithm of the number
//! of states that it adds, and the greedy rule keeps the total doubt low.
//!
//! A saved front holds no order, so one that is found here must not change.

use super::bit_field::{self, MOST_BITS};
use super::order::{Move, Order, step_cost};
use super::residual::Residual;
use crate::random::Random;
use crate::sort;

/// The most orders that are tried, and how many once the search has taken `AMPLE_WORK`.
const TRIALS: u32 = 24;
const COSTLY_TRIALS: u32 = 6;
const AMPLE_WORK: u64 = 1 << 23;

/// How many rows of an open secondary item are searched for pivots.
const LOOK: usize = 16;

const ENTRY_WORK: u64 = 12;

/// How one trial picks its pivots.
#[derive(Clone, Copy)]
enum Rule {
    /// In the problem's own order.
    Given,
    /// By the least rise in doubt, less this much for each pivot that an item has been open for.
    Greedy { ageing: f32 },
}

#[derive(Clone, Copy, Default)]
struct Progress {
    /// The item's doubt when half its rows are taken.
    weight: f32,
    size: u32,
    taken: u32,
    /// The rows of its column before this place are all taken.
    head: u32,
    /// The number of pivots before it was opened.
    opened: u32,
    /// Scratch: its rows under the pivot in question, and when it was last a candidate.
    hits: u32,
    seen: u32,
}

impl Progress {
    fn doubt(&self, taken: u32) -> f32 {
        self.weight * 2.0 * (taken as f32 * (self.size - taken) as f32).sqrt() / self.size as f32
    }
}

/// By item: whether it may be a pivot. Those are the primary items that matter, and in a row that
/// has none, all that matter.
fn leaders(residual: &Residual) -> Vec<bool> {
    let matters = |item| !residual.demand(item).is_idle() && residual.size(item) > 0;
    let leads = |item| residual.demand(item).leads && matters(item);
    let mut leaders: Vec<_> = residual.items().map(leads).collect();
    for row in (0..residual.options.len() as u32).map(|row| residual.row(row)) {
        if !row.iter().any(|entry| leads(entry.item)) {
            for entry in row {
                leaders[entry.item as usize] = matters(entry.item);
            }
        }
    }
    leaders
}

/// The search for an order. It can be paused after any pivot.
pub(super) struct PathPlanner {
    items: Vec<Progress>,
    /// The residual's columns, each permuted to bring taken rows to the front.
    columns: Vec<u32>,
    is_taken: Vec<bool>,
    /// By item: whether it may be a pivot.
    leads: Vec<bool>,
    /// The items that may be pivots, in the order in which they start a component.
    starts: Vec<u32>,
    next_start: usize,
    open: Vec<u32>,
    touched: Vec<u32>,
    candidates: Vec<u32>,
    pivots: u32,
    last_pivot: u32,
    bits: u32,
    doubt: f32,
    rule: Rule,
    order: Order,
    /// Guesses at the work of counting in this order, and in the best.
    cost: f64,
    pub to_beat: f64,
    pub trials: u32,
    random: Random,
    pub best: Option<Order>,
    pub work: u64,
}

impl PathPlanner {
    pub fn new(residual: &Residual) -> PathPlanner {
        let progress = |item| Progress {
            weight: residual.demand(item).bits(),
            size: residual.size(item),
            ..Progress::default()
        };
        let leads = leaders(residual);
        let mut planner = PathPlanner {
            items: residual.items().map(progress).collect(),
            columns: residual.columns.clone(),
            is_taken: vec![false; residual.options.len()],
            starts: residual.items().filter(|&item| leads[item as usize]).collect(),
            leads,
            next_start: 0,
            open: Vec::new(),
            touched: Vec::new(),
            candidates: Vec::new(),
            pivots: 0,
            last_pivot: 0,
            bits: 0,
            doubt: 0.0,
            rule: Rule::Given,
            order: Order::default(),
            cost: 0.0,
            to_beat: f64::INFINITY,
            trials: 0,
            random: Random::new(0),
            best: None,
            work: 0,
        };
        planner.reset(residual);
        planner
    }

    /// Takes one more pivot. The result is false once `best` is final.
    pub fn advance(&mut self, residual: &Residual) -> bool {
        if self.bits <= MOST_BITS && self.cost < self.to_beat {
            if let Some(pivot) = self.choose(residual) {
                self.take(residual, pivot);
                return true;
            }
            // No item has a say in the rows that are left.
            for row in (0..residual.options.len()).filter(|&row| !self.is_taken[row]) {
                self.order.rows.push(row as u32);
                self.order.end_step(Move::Rows, 0.0);
            }
            self.best = Some(std::mem::take(&mut self.order));
            self.to_beat = self.cost;
        }
        self.trials += 1;
        let most = if self.work < AMPLE_WORK { TRIALS } else { COSTLY_TRIALS };
        let worth_more = match &self.best {
            Some(_) => self.trials < most && (self.work as f64) < self.to_beat / 8.0,
            None => self.trials < 3,
        };
        if worth_more {
            self.vary(residual);
            self.reset(residual);
        }
        worth_more
    }

    /// Sets the rule and the first pivot of the next trial.
    fn vary(&mut self, residual: &Residual) {
        let ageing = [0.0, 0.01, 0.05, 0.002][(self.trials as usize - 1) / 2 % 4];
        self.rule = Rule::Greedy { ageing };
        sort::by_key(&mut self.starts, |&item| {
            (residual.demand(item).lo == 0, residual.size(item))
        });
        // Where the last trial ended is likely to be an extremity.
        let first = match self.trials {
            1 => 0,
            trial if trial % 2 == 0 => {
                self.starts.iter().position(|&item| item == self.last_pivot).unwrap_or(0)
            }
            trial => self.random.below(self.starts.len().min(trial as usize * 2)),
        };
        self.starts[..=first].rotate_right(1);
    }

    fn reset(&mut self, residual: &Residual) {
        for (progress, &head) in self.items.iter_mut().zip(&residual.column_starts) {
            *progress = Progress {
                weight: progress.weight,
                size: progress.size,
                head,
                ..Progress::default()
            };
        }
        self.is_taken.fill(false);
        self.open.clear();
        self.order = Order::default();
        self.cost = 0.0;
        self.next_start = 0;
        self.pivots = 0;
        self.bits = 0;
        self.doubt = 0.0;
        self.work += 2 * ENTRY_WORK * self.items.len() as u64;
    }

    fn left(&self, item: u32) -> u32 {
        self.items[item as usize].size - self.items[item as usize].taken
    }

    /// Where in `columns` the item's first remaining rows lie, up to `most` of them.
    fn remaining(&mut self, item: u32, most: usize) -> std::ops::Range<usize> {
        let wanted = most.min(self.left(item) as usize);
        let mut head = self.items[item as usize].head as usize;
        let mut place = head;
        while place - head < wanted {
            if self.is_taken[self.columns[place] as usize] {
                self.columns.swap(head, place);
                head += 1;
            }
            place += 1;
        }
        self.items[item as usize].head = head as u32;
        self.work += ENTRY_WORK + 2 * wanted as u64;
        head..place
    }

    fn choose(&mut self, residual: &Residual) -> Option<u32> {
        if let Rule::Greedy { ageing } = self.rule {
            self.gather(residual);
            let fewest = self.candidates.iter().map(|&item| self.left(item)).min().unwrap_or(0);
            let mut best = None;
            for place in 0..self.candidates.len() {
                let item = self.candidates[place];
                // An item with far more rows than others is no good pivot, and is costly to try.
                if self.left(item) <= 8 * fewest + 64 {
                    let age = self.pivots - self.items[item as usize].opened;
                    let score = self.rise(residual, item) - ageing * age as f32;
                    if best.is_none_or(|(least, _)| score < least - 1e-4) {
                        best = Some((score, item));
                    }
                }
            }
            if let Some((_, item)) = best {
                return Some(item);
            }
        }
        while self.left(*self.starts.get(self.next_start)?) == 0 {
            self.next_start += 1;
        }
        Some(self.starts[self.next_start])
    }

    /// Lists the open items that may be pivots, and such items next to the other open ones.
    fn gather(&mut self, residual: &Residual) {
        self.candidates.clear();
        for place in 0..self.open.len() {
            let item = self.open[place];
            if self.leads[item as usize] {
                self.candidates.push(item);
                continue;
            }
            let opened = self.items[item as usize].opened;
            for place in self.remaining(item, LOOK) {
                let row = residual.row(self.columns[place]);
                self.work += ENTRY_WORK / 4 * row.len() as u64;
                for entry in row.iter().filter(|entry| self.leads[entry.item as usize]) {
                    let progress = &mut self.items[entry.item as usize];
                    if progress.taken == 0 && progress.seen != self.pivots {
                        progress.seen = self.pivots;
                        progress.opened = opened;
                        self.candidates.push(entry.item);
                    }
                }
            }
        }
    }

    /// The change in doubt if this item were the next pivot.
    fn rise(&mut self, residual: &Residual, pivot: u32) -> f32 {
        for place in self.remaining(pivot, usize::MAX) {
            let row = residual.row(self.columns[place]);
            self.work += ENTRY_WORK / 2 * row.len() as u64;
            for entry in row {
                let hits = &mut self.items[entry.item as usize].hits;
                if *hits == 0 {
                    self.touched.push(entry.item);
                }
                *hits += 1;
            }
        }
        self.work += ENTRY_WORK * self.touched.len() as u64;
        let rise = |item: u32| {
            let progress = &mut self.items[item as usize];
            let hits = std::mem::take(&mut progress.hits);
            progress.doubt(progress.taken + hits) - progress.doubt(progress.taken)
        };
        self.touched.drain(..).map(rise).sum()
    }

    fn take(&mut self, residual: &Residual, pivot: u32) {
        let span = self.remaining(pivot, usize::MAX);
        self.columns[span.clone()].sort_unstable();
        for place in span.clone() {
            let row = self.columns[place];
            self.is_taken[row as usize] = true;
            self.order.rows.push(row);
            self.work += 3 * ENTRY_WORK * residual.row(row).len() as u64;
            for entry in residual.row(row) {
                let progress = &mut self.items[entry.item as usize];
                let demand = residual.demand(entry.item);
                self.doubt += progress.doubt(progress.taken + 1) - progress.doubt(progress.taken);
                progress.taken += 1;
                if progress.taken == 1 && !demand.is_idle() {
                    progress.opened = self.pivots;
                    self.open.push(entry.item);
                    self.bits += bit_field::width(demand);
                }
            }
            if place + 1 == span.end || !residual.demand(pivot).is_exclusive() {
                self.order.end_step(Move::Rows, self.doubt);
                self.cost += step_cost(self.doubt);
            }
        }
        self.work += 4 * self.open.len() as u64;
        self.open.retain(|&item| {
            let Progress { size, taken, .. } = self.items[item as usize];
            self.bits -= if taken == size { bit_field::width(residual.demand(item)) } else { 0 };
            taken < size
        });
        if self.open.is_empty() {
            self.doubt = 0.0;
        }
        self.pivots += 1;
        self.last_pivot = pivot;
    }
}
