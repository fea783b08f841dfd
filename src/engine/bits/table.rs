//! A residual problem as tables of bits and bytes.
//!
//! Options are renumbered from 0, in their order. A *lane* is something that has to be counted: an
//! item that still needs options or can be overfilled, or a colour that may be branched on. Items
//! that only keep two options apart have no lane: they vanish into the table `fits`.

use std::marker::PhantomData;

use super::allies::Allies;
use super::set;
use super::shape::{Buffer, Kind, Shape, Size};
use super::simd::{Block, Simd, byte};
use crate::problem::{Entry, NO_COLOUR};

/// The room of a lane that cannot be overfilled.
pub(super) const UNLIMITED: u8 = u8::MAX;

/// The greatest need or limited room. It leaves a margin below a count that has stopped at 255.
pub(super) const MOST: u32 = 250;

/// Byte tables have a row of zeros after every 64, which an empty word of a set points at.
pub(super) const STRIDE: usize = 65;

#[derive(Default)]
pub(in crate::engine) struct Table {
    pub(super) size: Size,
    pub(super) kind: Kind,
    /// What a node is charged.
    pub(super) node_work: u64,
    /// By option: its number in the problem. They ascend.
    pub(super) options: Vec<u32>,
    /// By lane: its item, and its colour if it is the lane of one.
    pub(super) lanes: Vec<Entry>,
    /// By option: the set of the other options that can be chosen with it, if there is room.
    /// A `wide` table has `allies` in its place.
    pub(super) fits: Vec<u64>,
    pub(super) wide: bool,
    pub(super) allies: Allies,
    /// By lane, up to a whole block: the set of its options. For a colour, also those that hold its item otherwise.
    pub(super) columns: Vec<u64>,
    pub(super) clashes: Vec<u64>,
    /// By option: the set of its lanes.
    pub(super) holds: Vec<u64>,
    /// `holds` and `columns` again, with a byte for each bit. Only a covering search has `spans`.
    pub(super) rows: Vec<Block>,
    pub(super) spans: Vec<Block>,
    /// By lane, at the root of the table: how many options it needs, and how many it may have.
    pub(super) need: Vec<Block>,
    pub(super) room: Vec<Block>,
    /// By lane: its rank in the order of branching. It is empty if all rank alike.
    pub(super) ranks: Vec<Block>,
    /// The lanes that have limited room for more than one option.
    pub(super) shared: Vec<u64>,
    /// The lanes of colours.
    pub(super) colours: Vec<u64>,
    /// The projected options. It is empty if nothing is projected.
    pub(super) shown: Vec<u64>,
    /// A lane of limited room, and the other lanes all of whose options spend it.
    pub(super) budget: Option<usize>,
    pub(super) budgeted: Vec<u64>,
    /// Whether every count of a lane's options fits a byte.
    pub(super) counts_fit: bool,
    /// Whether an option rules out more options than there are lanes, on average.
    pub(super) dense: bool,
    /// Whether no two options conflict in `fits`. It may be false though none do.
    pub(super) peaceful: bool,
}

impl Table {
    pub(super) fn column(&self, lane: usize) -> &[u64] {
        &self.columns[lane * self.size.words..][..self.size.words]
    }

    /// Keeps those of some options that fit with this one.
    #[inline(always)]
    pub(super) fn restrict(&self, options: &mut [u64], option: usize) {
        if self.wide {
            self.allies.restrict(options, option);
        } else {
            set::intersect(options, nth(&self.fits, option, options.len()));
        }
    }

    /// What a node is charged.
    pub(super) fn price_nodes(&mut self) {
        let claims = if self.wide { self.allies.claims_per_option() } else { 0 };
        self.node_work = self.kind.node_work(self.size) + (claims * self.size.words / 2) as u64;
    }

    /// The place of one of the problem's options.
    pub(super) fn place(&self, option: u32) -> Option<usize> {
        if self.options.get(option as usize) == Some(&option) {
            return Some(option as usize);
        }
        self.options.binary_search(&option).ok()
    }

    /// Fills in `budget` and `budgeted`: of the shared lanes, the one with the most options.
    pub(super) fn find_budget(&mut self) {
        let shared =
            (0..self.lanes.len()).filter(|&l| (2..UNLIMITED).contains(&byte(&self.room, l)));
        self.budget = shared.max_by_key(|&l| (set::size(self.column(l)), !byte(&self.room, l)));
        let mut budgeted = std::mem::take(&mut self.budgeted);
        budgeted.clear();
        budgeted.resize(self.size.blocks, 0);
        if let Some(budget) = self.budget {
            let spends = |&lane: &usize| set::is_subset(self.column(lane), self.column(budget));
            for lane in (0..self.lanes.len()).filter(|&lane| lane != budget).filter(spends) {
                set::insert(&mut budgeted, lane);
            }
        }
        self.budget.take_if(|_| self.kind == Kind::General && set::is_empty(&budgeted));
        self.budgeted = budgeted;
    }

    /// Fills in `shared` and `colours`.
    pub(super) fn mark_lanes(&mut self) {
        for lanes in [&mut self.shared, &mut self.colours] {
            lanes.clear();
            lanes.resize(self.size.blocks, 0);
        }
        for (lane, entry) in self.lanes.iter().enumerate() {
            if entry.colour != NO_COLOUR {
                set::insert(&mut self.colours, lane);
            } else if (2..UNLIMITED).contains(&byte(&self.room, lane)) {
                set::insert(&mut self.shared, lane);
            }
        }
    }
}

/// Writes sets of `width` words as rows of bytes, 0 or 1. There is room for `words` times 64 rows.
#[inline(always)]
pub(super) fn spread(
    simd: impl Simd,
    sets: &[u64],
    width: usize,
    words: usize,
    rows: &mut Vec<Block>,
) {
    if rows.len() < words * STRIDE * width {
        rows.resize(words * STRIDE * width, Block::default());
    }
    for (sets, rows) in sets.chunks(64 * width).zip(rows.chunks_exact_mut(STRIDE * width)) {
        rows[64 * width..].fill(Block::default());
        for (&bits, block) in sets.iter().zip(rows) {
            *block = simd.min(simd.spread(bits), simd.splat(1));
        }
    }
}

/// A table whose shape is known, on a processor whose instructions are.
#[derive(Clone, Copy)]
pub(super) struct View<'t, S, X> {
    pub table: &'t Table,
    pub simd: X,
    shape: PhantomData<S>,
}

impl<'t, S: Shape, X: Simd> View<'t, S, X> {
    #[inline(always)]
    pub fn new(table: &'t Table, simd: X) -> Self {
        debug_assert!(S::SIZE.is_none_or(|size| size == table.size));
        View { table, simd, shape: PhantomData }
    }

    #[inline(always)]
    pub fn size(self) -> Size {
        S::SIZE.unwrap_or(self.table.size)
    }

    #[inline(always)]
    pub fn node_work(self) -> u64 {
        self.table.node_work
    }

    #[inline(always)]
    pub fn words(self) -> usize {
        self.size().words
    }

    #[inline(always)]
    pub fn blocks(self) -> usize {
        self.size().blocks
    }

    #[inline(always)]
    pub fn no_options(self) -> S::Set {
        Buffer::zeros(self.words())
    }

    #[inline(always)]
    pub fn no_lanes(self) -> S::Mask {
        Buffer::zeros(self.blocks())
    }

    /// A table of a fixed shape is never wide.
    #[inline(always)]
    pub fn restrict(self, options: &mut [u64], option: usize) {
        match S::SIZE {
            Some(size) => set::intersect(options, nth(&self.table.fits, option, size.words)),
            None => self.table.restrict(options, option),
        }
    }

    #[inline(always)]
    pub fn column(self, lane: usize) -> &'t [u64] {
        nth(&self.table.columns, lane, self.words())
    }

    #[inline(always)]
    pub fn clashes(self, lane: usize) -> &'t [u64] {
        nth(&self.table.clashes, lane, self.words())
    }

    #[inline(always)]
    pub fn holds(self, option: usize) -> &'t [u64] {
        nth(&self.table.holds, option, self.blocks())
    }

    #[inline(always)]
    pub fn row(self, option: usize) -> &'t [Block] {
        nth(&self.table.rows, option + option / 64, self.blocks())
    }
}

#[inline(always)]
fn nth<T>(values: &[T], n: usize, width: usize) -> &[T] {
    &values[n * width..n * width + width]
}
