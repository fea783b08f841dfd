//! Two rules for multiplicities. Each only drops options that no solution holds.
//!
//! *Budget.* Suppose that all options of some columns spend a column with room for `r` more. An option's
//! gain is the number of those columns that it holds and that are unmet. The rule is that of
//! `analysis::budget`.
//!
//! *Slack.* A column's slack is the number of its live options that it can do without. If more than
//! that give an item one colour, some chosen option does, so the item can have no other. If more
//! than that deny it the colour, no chosen option gives it.

use super::descent::Descent;
use super::shape::{Buffer, Shape};
use super::state::State;
use super::survey::MANY;
use super::view::View;
use crate::analysis::budget;
use crate::bitset::{self, Ones};
use crate::engine::simd::{Bytewise, byte};

impl<S: Shape, X: Bytewise> View<'_, S, X> {
    /// Drops options, and leaves the counts as they were. If the result is false, there is no
    /// solution.
    #[inline(always)]
    pub fn apply_rules(self, descent: &mut Descent<'_, '_, '_>, state: &mut State<S>) -> bool {
        if let Some(budget) = self.table.budget
            && !self.apply_budget(descent, state, budget)
        {
            return false;
        }
        if !self.table.clashes.is_empty() {
            self.apply_slack(descent, state);
        }
        true
    }

    #[inline(always)]
    fn apply_budget(
        self,
        descent: &mut Descent<'_, '_, '_>,
        state: &mut State<S>,
        budget: usize,
    ) -> bool {
        let mut unmet = self.unmet(state);
        let room = usize::from(byte(&state.room, budget));
        bitset::intersect(&mut unmet, &self.table.budgeted);
        let mut need = 0;
        for column in Ones::new(&unmet) {
            need += usize::from(byte(&state.need, column));
        }
        if need == 0 || room == 0 {
            return need == 0;
        }
        let mut spending = S::Set::of(&state.live);
        bitset::intersect(&mut spending, self.members(budget));
        // By gain: how many options have it.
        let gains = &mut descent.memory.gains;
        let mut least = usize::MAX;
        gains.clear();
        gains.resize(bitset::size(&unmet) + 1, 0);
        for option in Ones::new(&spending) {
            let gain = bitset::common(&unmet, self.holds(option));
            gains[gain] += 1;
            least = least.min(gain);
        }
        descent
            .context
            .meter
            .charge((gains.len() * 4 + bitset::size(&spending) * (4 + self.blocks())) as u64);
        let Some(weakest) = budget::least_gain_among(need, room, gains) else { return false };
        if weakest > least {
            for option in Ones::new(&spending) {
                if bitset::common(&unmet, self.holds(option)) < weakest {
                    bitset::remove(&mut state.live, option);
                }
            }
        }
        true
    }

    /// The colours that some live option gives.
    #[inline(always)]
    fn live_colours(self, state: &State<S>) -> S::Mask {
        let mut colours = S::Mask::of(&self.table.colours);
        for block in 0..self.blocks() {
            colours[block] &= !self.simd.places(state.counts[block], 0);
        }
        colours
    }

    #[inline(always)]
    fn apply_slack(self, descent: &mut Descent<'_, '_, '_>, state: &mut State<S>) {
        let mut needy = self.no_columns();
        for block in 0..self.blocks() {
            needy[block] = self.simd.places_from(state.need[block], MANY - 1);
        }
        let colours = self.live_colours(state);
        for column in Ones::new(&needy) {
            let mut options = S::Set::of(&state.live);
            bitset::intersect(&mut options, self.members(column));
            let slack = bitset::size(&options).saturating_sub(byte(&state.need, column).into());
            for colour in Ones::new(&colours) {
                if bitset::common(&options, self.members(colour)) > slack {
                    bitset::subtract(&mut state.live, self.clashes(colour));
                }
                if bitset::common(&options, self.clashes(colour)) > slack {
                    bitset::subtract(&mut state.live, self.members(colour));
                }
            }
            descent.context.meter.charge((bitset::size(&colours) * (4 + 2 * self.words())) as u64);
        }
    }

    /// The colour whose two branches rule out the most, if both rule out several options.
    #[inline(always)]
    pub fn most_disputed_colour(self, state: &State<S>, least: usize) -> Option<usize> {
        let mut best = (least, None);
        for colour in Ones::new(&self.live_colours(state)) {
            let against = bitset::common(&state.live, self.clashes(colour));
            let score = against * usize::from(byte(&state.counts, colour));
            if score > best.0 {
                best = (score, Some(colour));
            }
        }
        best.1
    }
}
