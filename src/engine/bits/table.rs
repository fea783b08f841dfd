//! A residual problem as tables of bits and bytes.
//!
//! Options are renumbered from 0, in their order. A *column* is something that has to be counted: an
//! item that still needs options or can be overfilled, or a colour that may be branched on. Items
//! that only keep two options apart have no column: they vanish into the table `fits`.

use super::claims::Claims;
use super::shape::{Kind, Size};
use crate::bitset;
use crate::engine::simd::{Block, Bytewise, byte};
use crate::problem::{Entry, NO_COLOUR};

/// The room of a column that cannot be overfilled.
pub(super) const UNLIMITED: u8 = u8::MAX;

/// The greatest need or limited room. It leaves a margin below a count that has stopped at 255.
pub(super) const MOST: u32 = 250;

/// Byte tables have a row of zeros after every 64, which an empty word of a set points at.
pub(super) const STRIDE: usize = 65;

/// A node, as any table and any search can state it.
#[derive(Clone, Copy)]
pub(super) struct Residual<'a> {
    pub live: &'a [u64],
    pub need: &'a [Block],
    pub room: &'a [Block],
}

#[derive(Default)]
pub(in crate::engine) struct Table {
    pub(super) size: Size,
    pub(super) kind: Kind,
    /// What a node is charged.
    pub(super) node_work: u64,
    /// The mean length of an option in the problem, rounded up.
    pub(super) entries_per_option: usize,
    /// By option: its number in the problem. They ascend.
    pub(super) options: Vec<u32>,
    /// By column: its item, and its colour if it is the column of one.
    pub(super) columns: Vec<Entry>,
    /// By option: the set of the other options that can be chosen with it, if there is room.
    /// A `wide` table has `claims` in its place.
    pub(super) fits: Vec<u64>,
    pub(super) wide: bool,
    pub(super) claims: Claims,
    /// By column, up to a whole block: the set of its options. For a colour, also those that hold its item otherwise.
    pub(super) members: Vec<u64>,
    pub(super) clashes: Vec<u64>,
    /// By option: the set of its columns.
    pub(super) holds: Vec<u64>,
    /// `holds` and `members` again, with a byte for each bit. Only a covering search has `spans`.
    pub(super) rows: Vec<Block>,
    pub(super) spans: Vec<Block>,
    /// By column, at the root of the table: how many options it needs, and how many it may have.
    pub(super) need: Vec<Block>,
    pub(super) room: Vec<Block>,
    /// By column: its rank in the order of branching. It is empty if all rank alike.
    pub(super) ranks: Vec<Block>,
    /// The columns that have limited room for more than one option.
    pub(super) shared: Vec<u64>,
    /// The columns of colours.
    pub(super) colours: Vec<u64>,
    /// The projected options. It is empty if nothing is projected.
    pub(super) shown: Vec<u64>,
    /// A column of limited room, and the other columns all of whose options spend it.
    pub(super) budget: Option<usize>,
    pub(super) budgeted: Vec<u64>,
    /// In a covering table whose columns differ in rank: those of the first, which have a budget rule of
    /// their own. Otherwise it is empty.
    pub(super) urgent: Vec<u64>,
    /// The columns whose options are too many for a byte.
    pub(super) crowded: Vec<u32>,
    /// Whether an option rules out more options than there are columns, on average.
    pub(super) dense: bool,
    /// Whether no two options conflict in `fits`. It may be false though none do.
    pub(super) conflict_free: bool,
}

impl Table {
    pub(super) fn members(&self, column: usize) -> &[u64] {
        &self.members[column * self.size.words..][..self.size.words]
    }

    /// Keeps those of some options that fit with this one.
    #[inline(always)]
    pub(super) fn restrict(&self, options: &mut [u64], option: usize) {
        if self.wide {
            self.claims.restrict(options, option);
        } else {
            bitset::intersect(options, nth(&self.fits, option, options.len()));
        }
    }

    /// What a node is charged.
    pub(super) fn price_nodes(&mut self) {
        let claims = if self.wide { self.claims.claims_per_option() } else { 0 };
        self.node_work = self.kind.node_work(self.size) + (claims * self.size.words / 2) as u64;
    }

    /// The place of one of the problem's options.
    pub(super) fn place(&self, option: u32) -> Option<usize> {
        if self.options.get(option as usize) == Some(&option) {
            return Some(option as usize);
        }
        self.options.binary_search(&option).ok()
    }

    /// Fills in `budget` and `budgeted`: of the shared columns, the one with the most options.
    pub(super) fn find_budget(&mut self) {
        let shared =
            (0..self.columns.len()).filter(|&l| (2..UNLIMITED).contains(&byte(&self.room, l)));
        self.budget = shared.max_by_key(|&l| (bitset::size(self.members(l)), !byte(&self.room, l)));
        let mut budgeted = std::mem::take(&mut self.budgeted);
        budgeted.clear();
        budgeted.resize(self.size.blocks, 0);
        if let Some(budget) = self.budget {
            let spends =
                |&column: &usize| bitset::is_subset(self.members(column), self.members(budget));
            for column in (0..self.columns.len()).filter(|&column| column != budget).filter(spends)
            {
                bitset::insert(&mut budgeted, column);
            }
        }
        self.budget.take_if(|_| self.kind == Kind::General && bitset::is_empty(&budgeted));
        self.budgeted = budgeted;
    }

    /// Fills in `urgent`, from the ranks of this many columns.
    pub(super) fn mark_urgent(&mut self, columns: usize) {
        self.urgent.clear();
        let others =
            || (0..columns).filter(|&column| !self.ranks.is_empty() && Some(column) != self.budget);
        let first = others().map(|column| byte(&self.ranks, column)).min();
        if others().any(|column| Some(byte(&self.ranks, column)) != first) {
            let mut urgent = vec![0; self.size.blocks];
            for l in others().filter(|&l| Some(byte(&self.ranks, l)) == first) {
                bitset::insert(&mut urgent, l);
            }
            self.urgent = urgent;
        }
    }

    /// The columns that a covering table of a node would have, if the node of this general table is one.
    pub(super) fn covering_columns(&self, node: Residual<'_>, keep: &[u64]) -> Option<Vec<u64>> {
        let budget =
            self.budget.filter(|&budget| bitset::is_subset(node.live, self.members(budget)))?;
        let mut columns = keep.to_vec();
        bitset::remove(&mut columns, budget);
        let asks = |column| (byte(node.need, column), bitset::has(&self.colours, column));
        let is_plain = |column| matches!(asks(column), (1, false) | (0, true));
        let is_covering = self.shown.is_empty()
            && bitset::common(&columns, &self.shared) == 0
            && bitset::Ones::new(&columns).all(is_plain);
        if !is_covering {
            return None;
        }
        bitset::subtract(&mut columns, &self.colours);
        bitset::insert(&mut columns, budget);
        let gain = |option| bitset::common(nth(&self.holds, option, self.size.blocks), &columns);
        bitset::Ones::new(node.live).all(|option| gain(option) < 255).then_some(columns)
    }

    /// Fills in `crowded`.
    pub(super) fn find_crowded(&mut self) {
        self.crowded.clear();
        if self.options.len() >= 255 {
            for (column, members) in (0..).zip(self.members.chunks_exact(self.size.words)) {
                if bitset::size(members) >= 255 {
                    self.crowded.push(column);
                }
            }
        }
    }

    /// Fills in `shared` and `colours`.
    pub(super) fn mark_columns(&mut self) {
        for columns in [&mut self.shared, &mut self.colours] {
            columns.clear();
            columns.resize(self.size.blocks, 0);
        }
        for (column, entry) in self.columns.iter().enumerate() {
            if entry.colour != NO_COLOUR {
                bitset::insert(&mut self.colours, column);
            } else if (2..UNLIMITED).contains(&byte(&self.room, column)) {
                bitset::insert(&mut self.shared, column);
            }
        }
    }
}

/// Writes sets of `width` words as rows of bytes, 0 or 1. There is room for `words` times 64 rows.
pub(super) fn spread(
    simd: impl Bytewise,
    sets: &[u64],
    width: usize,
    words: usize,
    rows: &mut Vec<Block>,
) {
    if rows.len() < words * STRIDE * width {
        rows.resize(words * STRIDE * width, Block::default());
    }
    simd.call(
        #[inline(always)]
        |sets: &[u64], rows: &mut [Block], ()| {
            for (sets, rows) in sets.chunks(64 * width).zip(rows.chunks_exact_mut(STRIDE * width)) {
                rows[64 * width..].fill(Block::default());
                for (&bits, block) in sets.iter().zip(rows) {
                    *block = simd.min(simd.spread(bits), simd.splat(1));
                }
            }
        },
        sets,
        &mut rows[..],
        (),
    );
}

#[inline(always)]
pub(super) fn nth<T>(values: &[T], n: usize, width: usize) -> &[T] {
    &values[n * width..n * width + width]
}
