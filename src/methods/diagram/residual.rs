//! What is left of a problem after some decisions, with every idle constraint taken out.

use super::approximate::log2;
use crate::engine::Links;
use crate::problem::{Entry, Model, NO_COLOUR, UNBOUNDED};
use crate::sort;

/// What an item still asks of the live options.
#[derive(Clone, Copy)]
pub(super) struct Demand {
    pub lo: u64,
    /// It is `UNBOUNDED` if the live options cannot exceed it.
    pub hi: u64,
    /// The largest amount of a live option.
    pub largest: u64,
    /// The number of colours that several live options give. They are renumbered from 1.
    pub colours: u32,
    /// Whether the item is primary or has been promised a colour.
    pub leads: bool,
}

impl Demand {
    /// An item that is covered just once.
    pub const ONCE: Demand = Demand { lo: 1, hi: 1, largest: 1, colours: 0, leads: true };
    /// A secondary item with two colours.
    pub const LINK: Demand = Demand { lo: 0, hi: 1, largest: 1, colours: 2, leads: false };

    /// About the logarithm of the number of its states.
    pub fn bits(self) -> f32 {
        let most = if self.hi == UNBOUNDED { self.lo } else { self.hi };
        log2((most.max(self.colours.into()) + 1) as f64) as f32
    }

    pub fn is_idle(self) -> bool {
        self.lo == 0 && self.hi == UNBOUNDED
    }

    /// Whether its state is a number, and not only "covered" or a colour.
    pub fn is_counted(self) -> bool {
        self.lo > 1 || (self.hi > 1 && self.hi != UNBOUNDED)
    }

    pub fn is_exclusive(self) -> bool {
        self.hi == 1 && self.colours == 0
    }
}

/// A counted item that is set aside, such as a number of pieces, with a weight for each use.
///
/// Its bound is often *tight*: no solution of the other items has a weight below the limit. Then
/// the lightest are just the solutions, and a state needs only its least weight, not every one.
#[derive(Clone, Copy)]
pub(super) struct Allowance {
    item: u32,
    demand: Demand,
    weight: i128,
    pub limit: i128,
}

/// The live options, by rows and by columns. Items keep their numbers, and rows are renumbered.
#[derive(Clone)]
pub(super) struct Residual {
    pub demands: Vec<Demand>,
    /// The entry of a primary item has no colour. In its place it has 0, or an index from 1 into this list.
    pub amounts: Vec<u64>,
    /// By row: its option, which a piece of a row may lack.
    pub options: Vec<u32>,
    row_starts: Vec<u32>,
    entries: Vec<Entry>,
    /// Item `i` has the rows `columns[column_starts[i]..column_starts[i + 1]]`.
    pub column_starts: Vec<u32>,
    pub columns: Vec<u32>,
}

impl Residual {
    /// With a tree and its pieces, it takes up to this many times its [`bytes`](Self::bytes).
    pub const TREE_BYTES: usize = 8;

    /// About the most bytes that a residual takes, with the search for its order.
    pub fn bytes(model: &Model) -> usize {
        let counts =
            [(model.entries.len(), 16), (model.option_count(), 32), (model.items.len(), 52)];
        counts
            .iter()
            .fold(0, |sum, &(count, bytes)| sum.saturating_add(count.saturating_mul(bytes)))
    }

    /// What is left after the decisions applied to `links`, unless some item has too few options.
    pub fn new(model: &Model, links: &Links<'_>) -> Option<Residual> {
        let used = links.used();
        let mut residual = Residual::without_rows(Vec::new(), Vec::new());
        let mut supplies = vec![0; used.len()];
        let mut largest = vec![1; used.len()];
        let mut row = Vec::new();
        for option in links.live_options() {
            row.clear();
            for (mut entry, amount) in model.terms(option) {
                let item = entry.item as usize;
                supplies[item] += amount;
                largest[item] = amount.max(largest[item]);
                if amount > 1 {
                    residual.amounts.push(amount);
                    entry.colour = residual.amounts.len() as u32;
                }
                row.push(entry);
            }
            residual.add_row(option, &row);
        }
        let mut places = residual.transpose(model.items.len());
        let Residual { entries, column_starts, .. } = &mut residual;

        let mut demands = Vec::with_capacity(used.len());
        for (number, (item, span)) in model.items.iter().zip(column_starts.windows(2)).enumerate() {
            let places = &mut places[span[0] as usize..span[1] as usize];
            let left = item.after(used[number]);
            let (hi, colours) = match item.primary {
                true if left.room >= supplies[number] => (UNBOUNDED, 0),
                true => (left.room, 0),
                false => renumber_colours(entries, places),
            };
            let largest = largest[number];
            demands.push(Demand { lo: left.need, hi, largest, colours, leads: item.primary });
        }
        // All the live options of such an item give the promised colour.
        for debt in links.debts() {
            demands[debt.item as usize] = Demand { hi: UNBOUNDED, ..Demand::ONCE };
        }
        residual.demands = demands;
        let served = |item: u32| residual.demand(item).lo <= supplies[item as usize];
        residual.items().all(served).then_some(residual)
    }

    pub fn without_rows(demands: Vec<Demand>, amounts: Vec<u64>) -> Residual {
        Residual {
            demands,
            amounts,
            options: Vec::new(),
            row_starts: vec![0],
            entries: Vec::new(),
            column_starts: Vec::new(),
            columns: Vec::new(),
        }
    }

    pub fn add_item(&mut self, demand: Demand) -> u32 {
        self.demands.push(demand);
        self.demands.len() as u32 - 1
    }

    pub fn add_row(&mut self, option: u32, entries: &[Entry]) {
        self.options.push(option);
        self.entries.extend_from_slice(entries);
        self.row_starts.push(self.entries.len() as u32);
    }

    /// Makes the columns, once all rows have been added.
    pub fn index_columns(&mut self) {
        self.transpose(self.demands.len());
    }

    /// Makes the columns of this many items, and gives the place of each of their entries.
    fn transpose(&mut self, items: usize) -> Vec<u32> {
        let mut starts = vec![0; items + 1];
        for entry in &self.entries {
            starts[entry.item as usize] += 1;
        }
        for item in 0..items {
            starts[item + 1] += starts[item];
        }
        self.columns = vec![0; self.entries.len()];
        let mut places = vec![0; self.entries.len()];
        for row in (0..self.options.len()).rev() {
            for place in self.row_starts[row]..self.row_starts[row + 1] {
                let start = &mut starts[self.entries[place as usize].item as usize];
                *start -= 1;
                self.columns[*start as usize] = row as u32;
                places[*start as usize] = place;
            }
        }
        self.column_starts = starts;
        places
    }

    /// Makes an item idle if it is the only counted one, or is counted and in most rows.
    pub fn set_allowance_aside(&mut self) -> Option<Allowance> {
        let counted = || self.items().filter(|&item| self.demand(item).is_counted());
        let item = counted().max_by_key(|&item| self.size(item))?;
        let demand = self.demand(item);
        let is_minor = counted().count() > 1 && 2 * self.column(item).len() <= self.options.len();
        // A bound on a sum of amounts is seldom tight.
        if is_minor || demand.largest > 1 {
            return None;
        }
        // Items that must be covered press against its upper bound, and others against its lower.
        let covers = self.items().any(|other| other != item && self.demand(other).lo > 0);
        let (weight, limit) = if demand.hi != UNBOUNDED && (covers || demand.lo == 0) {
            (1, demand.hi.into())
        } else {
            (-1, -i128::from(demand.lo))
        };
        self.demands[item as usize] = Demand { lo: 0, hi: UNBOUNDED, ..demand };
        Some(Allowance { item, demand, weight, limit })
    }

    pub fn put_back(&mut self, allowance: Allowance) {
        self.demands[allowance.item as usize] = allowance.demand;
    }

    /// By row: what it takes of an allowance.
    pub fn weights(&self, allowance: Allowance) -> Vec<i128> {
        let mut weights = vec![0; self.options.len()];
        for &row in self.column(allowance.item) {
            weights[row as usize] = allowance.weight;
        }
        weights
    }

    pub fn items(&self) -> std::ops::Range<u32> {
        0..self.demands.len() as u32
    }

    #[inline]
    pub fn demand(&self, item: u32) -> Demand {
        self.demands[item as usize]
    }

    #[inline]
    pub fn amount(&self, entry: Entry) -> u64 {
        match entry.colour as usize {
            index @ 1.. if self.demand(entry.item).largest > 1 => self.amounts[index - 1],
            _ => 1,
        }
    }

    #[inline]
    pub fn row(&self, row: u32) -> &[Entry] {
        let span = &self.row_starts[row as usize..][..2];
        &self.entries[span[0] as usize..span[1] as usize]
    }

    #[inline]
    pub fn column(&self, item: u32) -> &[u32] {
        let span = &self.column_starts[item as usize..][..2];
        &self.columns[span[0] as usize..span[1] as usize]
    }

    #[inline]
    pub fn size(&self, item: u32) -> u32 {
        self.column(item).len() as u32
    }
}

/// Renumbers the colours of one secondary item, and gives its upper bound and its number of
/// colours. A colour that only one option gives is as good as none.
fn renumber_colours(entries: &mut [Entry], places: &mut [u32]) -> (u64, u32) {
    sort::by_key(places, |&place| entries[place as usize].colour);
    let mut rest = &*places;
    let mut colours = 0;
    let mut rivals = 0;
    while let Some(&first) = rest.first() {
        let colour = entries[first as usize].colour;
        let run = rest.iter().take_while(|&&p| entries[p as usize].colour == colour).count();
        let shared = colour != NO_COLOUR && run > 1;
        colours += u32::from(shared);
        rivals += if shared { 1 } else { run };
        for &place in &rest[..run] {
            entries[place as usize].colour = if shared { colours } else { NO_COLOUR };
        }
        rest = &rest[run..];
    }
    if rivals > 1 { (1, colours) } else { (UNBOUNDED, 0) }
}
