//! The state of a node, and the moves that are forced in it.
//!
//! `GENERAL` is false for an exact table. Then no column has a need above 1, `fits` alone keeps the
//! upper bounds, and `room` is not looked at.

use super::descent::Descent;
use super::shape::{Buffer, Shape};
use super::table::{Residual, UNLIMITED};
use super::view::View;
use crate::bitset::{self, Ones};
use crate::engine::simd::{Block, Bytewise, byte_mut};

pub(super) struct State<S: Shape> {
    pub live: S::Set,
    /// By column: the options that it still needs, that it may still take, and that are live. The
    /// last stops at 255.
    pub need: S::ByColumn,
    pub room: S::ByColumn,
    pub counts: S::ByColumn,
}

impl<S: Shape> State<S> {
    #[inline(always)]
    pub fn copy_from<const GENERAL: bool>(&mut self, other: &State<S>) {
        self.live.copy_from_slice(&other.live);
        self.need.copy_from_slice(&other.need);
        self.counts.copy_from_slice(&other.counts);
        if GENERAL {
            self.room.copy_from_slice(&other.room);
        }
    }

    #[inline(always)]
    pub fn as_residual(&self) -> Residual<'_> {
        Residual { live: &self.live, need: &self.need, room: &self.room }
    }
}

impl<S: Shape, X: Bytewise> View<'_, S, X> {
    #[inline(always)]
    pub fn blank<const GENERAL: bool>(self) -> State<S> {
        let blocks = self.blocks();
        State {
            live: self.no_options(),
            need: Buffer::zeros(blocks),
            room: Buffer::zeros(if GENERAL { blocks } else { 0 }),
            counts: Buffer::zeros(blocks),
        }
    }

    /// 255 in the columns that need nothing.
    #[inline(always)]
    pub fn met(self, state: &State<S>, block: usize) -> Block {
        self.simd.eq(state.need[block], self.simd.splat(0))
    }

    /// By column: how many of its options could be the first that it takes, or 255 if it is met.
    #[inline(always)]
    pub fn degree<const GENERAL: bool>(self, state: &State<S>, block: usize) -> Block {
        let simd = self.simd;
        let mut degree = state.counts[block];
        if GENERAL {
            degree = simd.sub(simd.add(degree, simd.splat(1)), state.need[block]);
        }
        simd.max(degree, self.met(state, block))
    }

    /// The columns that have this branching degree.
    #[inline(always)]
    pub fn columns_with<const GENERAL: bool>(self, state: &State<S>, degree: u8) -> S::Mask {
        let mut columns = self.no_columns();
        for block in 0..self.blocks() {
            columns[block] = self.simd.places(self.degree::<GENERAL>(state, block), degree);
        }
        columns
    }

    /// The columns that need an option.
    #[inline(always)]
    pub fn unmet(self, state: &State<S>) -> S::Mask {
        let mut columns = self.no_columns();
        for block in 0..self.blocks() {
            columns[block] = !self.simd.bits(self.met(state, block));
        }
        columns
    }

    /// A block whose least byte is the least branching degree of any column.
    #[inline(always)]
    pub fn least_degree<const GENERAL: bool>(self, state: &State<S>) -> Block {
        let mut fewest = self.degree::<GENERAL>(state, 0);
        for block in 1..self.blocks() {
            fewest = self.simd.min(fewest, self.degree::<GENERAL>(state, block));
        }
        fewest
    }

    /// Chooses a live option. The counts are left as they were.
    #[inline(always)]
    pub fn take<const GENERAL: bool>(self, state: &mut State<S>, option: usize) {
        let simd = self.simd;
        let row = self.row(option);
        self.restrict(&mut state.live, option);
        for (block, &row) in row.iter().enumerate() {
            state.need[block] = simd.sub(state.need[block], row);
            if GENERAL && self.table.shared[block] != 0 {
                let room = state.room[block];
                let room = simd.max(simd.sub(room, row), simd.eq(room, simd.splat(UNLIMITED)));
                state.room[block] = room;
                let mut filled =
                    simd.places(room, 0) & self.holds(option)[block] & self.table.shared[block];
                while filled != 0 {
                    bitset::subtract(
                        &mut state.live,
                        self.members(64 * block + filled.trailing_zeros() as usize),
                    );
                    filled &= filled - 1;
                }
            }
        }
    }

    /// Brings the counts up to date. `counted` is the set for which they hold, and is used up. They
    /// are added up anew, or the options that have gone are taken off, whichever are fewer.
    #[inline(always)]
    pub fn recount(
        self,
        descent: &mut Descent<'_, '_, '_>,
        state: &mut State<S>,
        counted: &mut S::Set,
    ) {
        let mut away = false;
        // A count that has stopped at 255 cannot be taken from, so it is made anew.
        let crowded = if self.words() < 4 { &[] } else { &self.table.crowded[..] };
        if self.words() > 2 || self.blocks() > 1 {
            bitset::subtract(counted, &state.live);
            let row_work = self.blocks() + 1;
            let taking = bitset::size(counted) * row_work + crowded.len() * (8 + self.words());
            let adding = bitset::size(&state.live) * row_work;
            away = taking < adding;
            if self.words() > 4 {
                descent.context.meter.charge(taking.min(adding) as u64);
            }
        }
        if !away {
            counted.copy_from_slice(&state.live);
        }
        self.sum_rows(&self.table.rows, counted, &mut state.counts, away);
        if away {
            for &column in crowded {
                let count = bitset::common(&state.live, self.members(column as usize));
                *byte_mut(&mut state.counts, column as usize) = count.min(255) as u8;
            }
        }
    }

    /// Recounts, and makes all forced moves. If the result is false, some column cannot be met.
    ///
    /// The moves that are forced at one time are made together, for the price of one recount.
    #[inline(always)]
    pub fn propagate<const GENERAL: bool>(
        self,
        descent: &mut Descent<'_, '_, '_>,
        state: &mut State<S>,
        counted: &[u64],
    ) -> bool {
        let mut counted = S::Set::of(counted);
        loop {
            self.recount(descent, state, &mut counted);
            let fewest = self.least_degree::<GENERAL>(state);
            if self.simd.places(fewest, 0) != 0 {
                if GENERAL && descent.context.weights.is_some() {
                    self.blame(descent, bitset::first(&self.columns_with::<GENERAL>(state, 0)));
                }
                return false;
            } else if self.simd.places(fewest, 1) == 0 {
                return true;
            }
            let columns = self.columns_with::<GENERAL>(state, 1);
            let mut forced = self.no_options();
            for column in Ones::new(&columns) {
                bitset::unite(&mut forced, self.members(column));
            }
            bitset::intersect(&mut forced, &state.live);
            counted.copy_from_slice(&state.live);
            for option in Ones::new(&forced) {
                if !bitset::has(&state.live, option) {
                    if GENERAL && descent.context.weights.is_some() {
                        let holds = self.holds(option);
                        self.blame(
                            descent,
                            Ones::new(&columns).find(|&l| bitset::has(holds, l)).unwrap_or(0),
                        );
                    }
                    return false;
                }
                self.take::<GENERAL>(state, option);
                descent.memory.chosen.push(self.table.options[option]);
            }
            descent.charge_move(self.node_work());
        }
    }

    /// `propagate`, for the places that are too rare to have a copy of their own.
    #[inline(always)]
    pub fn propagate_apart<const GENERAL: bool>(
        self,
        descent: &mut Descent<'_, '_, '_>,
        state: &mut State<S>,
        counted: &[u64],
    ) -> bool {
        self.simd.call(
            #[inline(always)]
            |(view, counted): (Self, _), descent, state| {
                view.propagate::<GENERAL>(descent, state, counted)
            },
            (self, counted),
            descent,
            state,
        )
    }

    #[inline(always)]
    fn blame(self, descent: &mut Descent<'_, '_, '_>, column: usize) {
        if let Some(weights) = &mut descent.context.weights {
            weights.blame(self.table.columns[column].item, 1);
        }
    }
}
