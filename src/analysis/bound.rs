//! A lower bound on the cost of every solution below a node, by Lagrangian relaxation.
//!
//! Any [prices](super::prices) give a bound. Here they are improved one item at a time, starting from
//! those of the previous node. Coloured entries and items with amounts are ignored, which only weakens the bound. All
//! arithmetic is in integers, and rounds down.

use super::PriceBound;
use crate::problem::{Entry, Model, NO_COLOUR, Sense};

/// Costs are scaled to this many bits, and prices kept within 16 times that. An option has fewer
/// than 2^26 items, so a reduced cost fits an `i64`.
const COST_BITS: i32 = 30;
const MAX_PRICE: i64 = 1 << (COST_BITS + 4);

/// An item of the node being examined.
struct Column {
    item: u32,
    need: usize,
    room: usize,
    /// Its live options are `members[start..end]`.
    start: usize,
    end: usize,
}

pub(crate) struct LagrangianBound {
    pub sense: Sense,
    /// Costs are multiplied by 2 to this power.
    shift: i32,
    /// By item.
    prices: Vec<i64>,
    largest_amounts: Vec<u64>,
    /// By option: its reduced cost when it was last live.
    reduced: Vec<i64>,
    /// The live options that no solution within the limit holds, at the last node examined.
    pub too_costly: Vec<u32>,
    /// Nodes seen and nodes cut off, to tell whether the bound earns its keep.
    seen: u64,
    pruned: u64,
    // Scratch space. `place` is by item: its place in `columns` plus one, or 0.
    live: Vec<u32>,
    place: Vec<u32>,
    columns: Vec<Column>,
    members: Vec<u32>,
    values: Vec<i64>,
}

impl LagrangianBound {
    pub fn new(model: &Model, sense: Sense) -> LagrangianBound {
        let largest = model.costs.iter().map(|cost| cost.unsigned_abs()).max().unwrap_or(0);
        LagrangianBound {
            sense,
            shift: COST_BITS - (64 - largest.leading_zeros() as i32),
            prices: vec![0; model.items.len()],
            largest_amounts: if model.has_amounts() { model.largest_amounts() } else { Vec::new() },
            reduced: vec![0; model.option_count()],
            too_costly: Vec::new(),
            seen: 0,
            pruned: 0,
            live: Vec::new(),
            place: vec![0; model.items.len()],
            columns: Vec::new(),
            members: Vec::new(),
            values: Vec::new(),
        }
    }

    /// The order in which to try an item's options: least first.
    pub fn rank(&self, option: u32) -> i64 {
        self.reduced[option as usize]
    }

    /// An oriented cost that no solution beats if it is made of `chosen` and some of `live`.
    pub fn bound(
        &mut self,
        model: &Model,
        chosen: &[u32],
        live: impl Iterator<Item = u32>,
    ) -> i128 {
        self.load(model, chosen, live);
        let sweeps = ((1 << 21) / (self.members.len() + 1)).clamp(1, 32);
        for _ in 0..sweeps {
            self.sweep();
        }
        self.sense.orient(model.total_cost(chosen)) + self.unscale(self.scaled_bound())
    }

    /// Says whether a node is over its cost limit, and how much work that took. A search with a
    /// hook may have a better bound there, so then this one runs seldom unless it often prunes.
    pub fn examine(
        &mut self,
        model: &Model,
        chosen: &[u32],
        live: impl Iterator<Item = u32>,
        cost_limit: i128,
        hook: bool,
    ) -> (bool, u64) {
        self.too_costly.clear();
        self.seen += 1;
        if hook && self.pruned * 16 + 256 < self.seen && !self.seen.is_multiple_of(32) {
            return (false, 0);
        }
        self.load(model, chosen, live);
        let spare = cost_limit.saturating_sub(self.sense.orient(model.total_cost(chosen)));
        let most = if self.seen == 1 { 32 } else { 6 };
        let mut bound = self.scaled_bound();
        let mut sweeps = 0;
        while self.unscale(bound) <= spare && sweeps < most {
            self.sweep();
            sweeps += 1;
            let before = std::mem::replace(&mut bound, self.scaled_bound());
            // Stop when, at this rate, the remaining sweeps would not reach the limit.
            let hope = bound + (bound - before) * (most - sweeps);
            if self.seen > 1 && self.unscale(hope) <= spare {
                break;
            }
        }
        let prunes = self.unscale(bound) > spare;
        self.pruned += u64::from(prunes);
        if !prunes {
            for &option in &self.live {
                let reduced = self.reduced[option as usize];
                if reduced > 0 && self.unscale(PriceBound(bound).against(reduced.into())) > spare {
                    self.too_costly.push(option);
                }
            }
        }
        let size = self.members.len() + self.live.len() + chosen.len();
        (prunes, 8 * (sweeps as u64 + 3) * size as u64)
    }

    /// The least integer cost that is no less than a scaled one.
    fn unscale(&self, scaled: i128) -> i128 {
        if self.shift >= 0 { -(-scaled >> self.shift) } else { scaled << -self.shift }
    }

    /// Builds the columns of a node, and the reduced costs under the present prices.
    fn load(&mut self, model: &Model, chosen: &[u32], live: impl Iterator<Item = u32>) {
        for column in self.columns.drain(..) {
            self.place[column.item as usize] = 0;
        }
        self.live.clear();
        self.live.extend(live);
        let is_plain = |entry: &&Entry| {
            let largest = self.largest_amounts.get(entry.item as usize);
            entry.colour == NO_COLOUR && largest.is_none_or(|&amount| amount == 1)
        };
        let plain = |option| model.row(option).iter().filter(is_plain);
        for entry in self.live.iter().flat_map(|&option| plain(option)) {
            let place = &mut self.place[entry.item as usize];
            if *place == 0 {
                let item = model.items[entry.item as usize];
                let [need, room] =
                    [item.lo, item.hi].map(|times| times.min(u32::MAX.into()) as usize);
                self.columns.push(Column { item: entry.item, need, room, start: 0, end: 0 });
                *place = self.columns.len() as u32;
            }
            self.columns[*place as usize - 1].end += 1;
        }
        for entry in chosen.iter().flat_map(|&option| plain(option)) {
            if let Some(place) = self.place[entry.item as usize].checked_sub(1) {
                let column = &mut self.columns[place as usize];
                column.need = column.need.saturating_sub(1);
                column.room -= 1;
            }
        }
        let mut total = 0;
        for column in &mut self.columns {
            let size = column.end;
            column.start = total;
            column.end = total;
            column.room = column.room.min(size);
            total += size;
        }
        self.members.resize(total, 0);
        for &option in &self.live {
            let cost = self.sense.orient(model.cost(option).into());
            let scaled = if self.shift >= 0 { cost << self.shift } else { cost >> -self.shift };
            let mut reduced = scaled as i64;
            for entry in plain(option) {
                let column = &mut self.columns[self.place[entry.item as usize] as usize - 1];
                self.members[column.end] = option;
                column.end += 1;
                reduced -= self.prices[entry.item as usize];
            }
            self.reduced[option as usize] = reduced;
        }
    }

    /// Gives each item in turn its best price, the others being fixed.
    fn sweep(&mut self) {
        for column in &self.columns {
            let members = &self.members[column.start..column.end];
            let old = self.prices[column.item as usize];
            self.values.clear();
            self.values.extend(members.iter().map(|&o| self.reduced[o as usize] + old));
            let new = best_price(&mut self.values, column).clamp(-MAX_PRICE, MAX_PRICE);
            self.prices[column.item as usize] = new;
            for &option in members {
                self.reduced[option as usize] += old - new;
            }
        }
    }

    fn scaled_bound(&self) -> i128 {
        let mut bound = PriceBound::default();
        for column in &self.columns {
            let price = self.prices[column.item as usize];
            bound.add_item(price.into(), column.need as u64, column.room as u64);
        }
        for &option in &self.live {
            bound.add_live(self.reduced[option as usize].into());
        }
        bound.0
    }
}

/// The best prices of an item form an interval. Its middle leaves the other items the most freedom.
/// `values` are the reduced costs of its options, without its own price.
fn best_price(values: &mut [i64], column: &Column) -> i64 {
    // The `k`th least value and the next, for k from 1.
    let mut around = |k: usize| {
        if k == 1 {
            let two = |(a, b): (i64, i64), &v: &i64| (a.min(v), b.min(a.max(v)));
            let (least, next) = values.iter().fold((i64::MAX, i64::MAX), two);
            return (least, if next == i64::MAX { least } else { next });
        }
        let (_, &mut kth, above) = values.select_nth_unstable(k.min(values.len()) - 1);
        (kth, above.iter().copied().min().unwrap_or(kth))
    };
    if column.need > 0 {
        let (low, high) = around(column.need);
        if column.need >= column.room {
            return low.midpoint(high);
        } else if high > 0 {
            return low.max(0).midpoint(high);
        }
    }
    let (low, high) = around(column.room);
    if low < 0 && column.room < column.end - column.start { low.midpoint(high.min(0)) } else { 0 }
}
