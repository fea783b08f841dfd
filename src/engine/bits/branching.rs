//! What to branch on, and in which order.

use super::descent::Descent;
use super::shape::{Buffer, Shape};
use super::state::State;
use super::survey::MANY;
use super::table::{Table, UNLIMITED};
use super::view::View;
use crate::bitset::{self, Ones};
use crate::engine::Guide;
use crate::engine::simd::{Bytewise, byte};

pub(super) enum Branch<S: Shape> {
    /// Live options, and how many of them every solution holds at least.
    Options(S::Set, usize),
    Colour(usize),
    /// The solutions here have been counted without a visit.
    Counted,
}

impl<S: Shape, X: Bytewise> View<'_, S, X> {
    /// The state has no forced move, and has this many `live` options.
    #[inline(always)]
    pub fn choose<const GENERAL: bool>(
        self,
        descent: &mut Descent<'_, '_, '_>,
        state: &State<S>,
        live: usize,
    ) -> Branch<S> {
        let mut options = S::Set::of(&state.live);
        if !GENERAL {
            let degree = self.simd.least(self.least_degree::<false>(state));
            let column = match degree {
                u8::MAX => self.best_of(descent, state, &self.unmet(state)),
                // Every live option covers every column.
                _ if usize::from(degree) == live && !descent.context.listing => {
                    descent.count_unvisited(live);
                    return Branch::Counted;
                }
                _ => bitset::first(&self.columns_with::<false>(state, degree)),
            };
            bitset::intersect(&mut options, self.members(column));
            return Branch::Options(options, 1);
        }

        let (candidates, rank) = self.first_rank(state);
        let projecting = !self.table.shown.is_empty() && !descent.context.meter.completing;
        if projecting && rank >= Guide::HIDDEN {
            bitset::intersect(&mut options, &self.table.shown);
            return Branch::Options(options, 0);
        } else if descent.only_counts() && self.count_free_choices(descent, state, live) {
            return Branch::Counted;
        } else if bitset::is_empty(&candidates) {
            return Branch::Options(options, 0);
        }
        let column = match self.first_with_fewest_ways(state, &candidates) {
            Some(column) if descent.context.weights.is_none() => column,
            _ => self.best_of(descent, state, &candidates),
        };
        bitset::intersect(&mut options, self.members(column));
        let need = byte(&state.need, column);
        let size = bitset::size(&options);
        if size == live && self.is_last(state, column) && descent.only_counts() {
            for column in Ones::new(&self.unmet(state)) {
                bitset::intersect(&mut options, self.members(column));
                if byte(&state.need, column) > 1 {
                    return Branch::Counted;
                }
            }
            descent.count_unvisited(bitset::size(&options));
            return Branch::Counted;
        }
        if need >= MANY
            && let Some(colour) =
                self.most_disputed_colour(state, descent.context.tuning.least_dispute)
        {
            return Branch::Colour(colour);
        }
        Branch::Options(options, need.into())
    }

    /// Counts the solutions by binomials, if no two live options clash and at most one column matters.
    #[inline(always)]
    fn count_free_choices(
        self,
        descent: &mut Descent<'_, '_, '_>,
        state: &State<S>,
        live: usize,
    ) -> bool {
        let mut unmet = self.unmet(state);
        let mut bounds = (0, live);
        if live < 3 || bitset::size(&unmet) > 1 {
            return false;
        }
        let mut columns = self.columns_that_matter::<true>(state);
        bitset::subtract(&mut columns, &self.table.colours);
        bitset::unite(&mut unmet, &columns);
        for (number, column) in Ones::new(&unmet).enumerate() {
            if number > 0 || !bitset::is_subset(&state.live, self.members(column)) {
                return false;
            }
            let room = byte(&state.room, column);
            bounds = (
                byte(&state.need, column).into(),
                if room == UNLIMITED { live } else { room.into() },
            );
        }
        if !self.table.conflict_free {
            for option in Ones::new(&state.live) {
                let mut others = S::Set::of(&state.live);
                self.restrict(&mut others, option);
                descent.context.meter.charge(4 * self.words() as u64);
                if bitset::size(&others) + 1 < live {
                    return false;
                }
            }
        }
        descent.count_subsets(live, bounds.0, bounds.1);
        true
    }

    /// Whether an unmet column has room for just one more option.
    #[inline(always)]
    fn is_last(self, state: &State<S>, column: usize) -> bool {
        byte(&state.room, column) == 1
    }

    /// The unmet columns of the first rank, and that rank.
    #[inline(always)]
    fn first_rank(self, state: &State<S>) -> (S::Mask, u8) {
        let simd = self.simd;
        let mut columns = self.unmet(state);
        if self.table.ranks.is_empty() {
            return (columns, 0);
        }
        let ranks = &self.table.ranks[..self.blocks()];
        let mut least = simd.splat(u8::MAX);
        for (block, &ranks) in ranks.iter().enumerate() {
            least = simd.min(least, simd.max(ranks, self.met(state, block)));
        }
        let rank = simd.least(least);
        for (block, &ranks) in ranks.iter().enumerate() {
            columns[block] &= simd.places(ranks, rank);
        }
        (columns, rank)
    }

    /// It is `None` if the winner's count has stopped at 255, and so may be too low.
    #[inline(always)]
    fn first_with_fewest_ways(self, state: &State<S>, candidates: &[u64]) -> Option<usize> {
        let simd = self.simd;
        let mut fewest = self.simd.splat(u8::MAX);
        for (block, &columns) in candidates.iter().enumerate() {
            fewest = simd
                .min(fewest, simd.max(self.degree::<true>(state, block), simd.spread(!columns)));
        }
        let mut columns = self.columns_with::<true>(state, simd.least(fewest));
        bitset::intersect(&mut columns, candidates);
        let column = bitset::first(&columns);
        (byte(&state.counts, column) < u8::MAX).then_some(column)
    }

    /// The candidate with the least branching degree, for its weight if the search learns.
    #[inline(always)]
    fn best_of(
        self,
        descent: &mut Descent<'_, '_, '_>,
        state: &State<S>,
        candidates: &[u64],
    ) -> usize {
        // The score, and below it the column.
        let mut best = u64::MAX;
        for column in Ones::new(candidates) {
            let size = match byte(&state.counts, column) {
                u8::MAX => bitset::common(&state.live, self.members(column)) as u32,
                size => size.into(),
            };
            let mut score = size + 1 - u32::from(byte(&state.need, column));
            if let Some(weights) = &descent.context.weights {
                score = weights.score(self.table.columns[column].item, score).to_bits();
            }
            best = best.min(u64::from(score) << 32 | column as u64);
        }
        descent.context.meter.charge(8 * bitset::size(candidates) as u64);
        best as u32 as usize
    }
}

impl Descent<'_, '_, '_> {
    /// Whether nobody needs to see the solutions.
    #[inline(always)]
    fn only_counts(&self) -> bool {
        let context = &self.context;
        !context.listing
            && context.hook.is_none()
            && context.bound.is_none()
            && !context.guide.projects()
    }

    /// Whether options are tried in another order than their own.
    #[inline(always)]
    pub fn orders_options(&self) -> bool {
        self.context.bound.is_some()
            || self.context.weights.as_ref().is_some_and(|l| l.shuffle.is_some())
    }

    /// Takes out the option to try next, of the `left` that are untried.
    #[inline(never)]
    pub fn pick(&mut self, table: &Table, untried: &mut [u64], left: usize) -> usize {
        let place =
            self.context.next_option(Ones::new(untried), left, |place| table.options[place]);
        self.context.meter.charge(4 * left as u64);
        bitset::remove(untried, place.unwrap_or(0));
        place.unwrap_or(0)
    }
}
