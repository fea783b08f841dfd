//! The search of a covering table: choose a given number of options that together hold every column.
//!
//! Here the budget rule (see `analysis::budget`) does most of the work, so a node keeps the gains of all
//! options, as bytes, and no counts of columns. It branches on a column's options, or on all options
//! if few are strong enough to be the strongest of a solution. The strongest go first, because
//! doing without them tightens the bound for the rest.
//!
//! If some columns are to be branched on before others, the rule is also applied to those alone. An item
//! that is stated twice counts twice, so that gives the rule any set of items with any weights.

use super::descent::{Descent, Flow};
use super::forecast::Forecast;
use super::policy::Outline;
use super::shape::{Buffer, Kind, Shape};
use super::table::{Residual, UNLIMITED};
use super::view::View;
use crate::analysis::budget;
use crate::bitset::{self, Ones};
use crate::engine::simd::{Block, Bytewise, byte, byte_mut};

/// With less room, it does not pay to try the strongest options first.
const ORDERED_ROOM: usize = 5;

/// The fewest and the most options that may still be chosen.
#[derive(Clone, Copy)]
struct Allowance {
    need: usize,
    room: usize,
}

struct CoverNode<S: Shape> {
    live: S::Set,
    unmet: S::Mask,
    /// By option: how many unmet columns it holds. With room for one option, it is not kept up.
    gains: S::ByOption,
    /// The same for the urgent columns, if the table has any.
    urgent: S::ByOption,
    allowance: Allowance,
}

impl<S: Shape, X: Bytewise> View<'_, S, X> {
    pub fn start_covering(self, descent: &mut Descent<'_, '_, '_>, start: Residual<'_>) -> Flow {
        self.simd.call(
            #[inline(always)]
            |view: Self, descent, start: Residual<'_>| {
                let budget = view.table.budget.unwrap_or(0);
                let need = byte(start.need, budget).into();
                let room = byte(start.room, budget).into();
                let mut node = view.blank_node(Allowance { need, room });
                node.live.copy_from_slice(start.live);
                for block in 0..view.blocks() {
                    node.unmet[block] = view.simd.places_from(start.need[block], 1);
                }
                bitset::remove(&mut node.unmet, budget);
                view.sum_rows(&view.table.spans, &node.unmet, &mut node.gains, false);
                if view.has_urgent() {
                    let urgent = view.urgent_among(&node.unmet);
                    view.sum_rows(&view.table.spans, &urgent, &mut node.urgent, false);
                }
                view.cover(descent, &mut node)
            },
            self,
            descent,
            start,
        )
    }

    #[inline(always)]
    fn blank_node(self, allowance: Allowance) -> CoverNode<S> {
        let gains = Buffer::zeros(self.words());
        let urgent = Buffer::zeros(if self.has_urgent() { self.words() } else { 0 });
        CoverNode { live: self.no_options(), unmet: self.no_columns(), gains, urgent, allowance }
    }

    #[inline(always)]
    fn has_urgent(self) -> bool {
        !self.table.urgent.is_empty()
    }

    #[inline(always)]
    fn urgent_among(self, columns: &[u64]) -> S::Mask {
        let mut urgent = S::Mask::of(columns);
        bitset::intersect(&mut urgent, &self.table.urgent);
        urgent
    }

    #[inline(always)]
    fn cover(self, descent: &mut Descent<'_, '_, '_>, node: &mut CoverNode<S>) -> Flow {
        self.simd.call(
            #[inline(always)]
            |view: Self, descent: &mut Descent<'_, '_, '_>, node: &mut CoverNode<S>| {
                let unmet = bitset::size(&node.unmet);
                if node.allowance.room > 2 && unmet > 0 && !view.drop_weak(node, unmet) {
                    return Flow::Done;
                } else if descent.is_too_deep() {
                    return Flow::Stopped;
                }
                let live = bitset::size(&node.live);
                if live < node.allowance.need
                    || unmet == 0 && view.count_leftovers(descent, node, live)
                {
                    return Flow::Done;
                }
                // Subtrees differ more by their room than by their live options.
                let class = Forecast::class(node.allowance.room);
                let before = descent.effort();
                if descent.is_checked() {
                    descent.check(view.table, &node.live, &[], &[]);
                }
                let outline = Outline { class, options: live, columns: unmet + 1, owes: false };
                let flow = if !descent.expects_little(class) && descent.shrinks(view.table, outline)
                {
                    view.shrink_node(descent, node)
                } else {
                    descent.levels -= 1;
                    let flow = view.branch_by_gain(descent, node, unmet);
                    descent.levels += 1;
                    flow
                };
                descent.record(class, before, flow);
                flow
            },
            self,
            descent,
            node,
        )
    }

    #[inline(always)]
    fn shrink_node(self, descent: &mut Descent<'_, '_, '_>, node: &CoverNode<S>) -> Flow {
        let budget = self.table.budget.unwrap_or(0);
        let mut columns = S::Mask::of(&node.unmet);
        let [mut need, mut room] = [(); 2].map(|()| S::ByColumn::zeros(self.blocks()));
        need.fill(self.simd.splat(1));
        room.fill(self.simd.splat(UNLIMITED));
        *byte_mut(&mut need, budget) = node.allowance.need as u8;
        *byte_mut(&mut room, budget) = node.allowance.room as u8;
        bitset::insert(&mut columns, budget);
        descent.shrink(
            self.simd,
            (self.table, Kind::Covering),
            Residual { live: &node.live, need: &need, room: &room },
            &columns,
        )
    }

    /// Those of some options that gain at least this much.
    #[inline(always)]
    fn gaining(self, gains: &[Block], options: &[u64], least: usize) -> S::Set {
        let mut strong = S::Set::of(options);
        for word in 0..self.words() {
            strong[word] &= self.simd.places_from(gains[word], least.min(255) as u8);
        }
        strong
    }

    /// The greatest gain of some options.
    #[inline(always)]
    fn best_gain(self, gains: &[Block], options: &[u64]) -> usize {
        let simd = self.simd;
        let mut best = self.simd.splat(0);
        for (&gains, &options) in gains.iter().zip(options) {
            best = simd.max(best, simd.min(gains, simd.spread(options)));
        }
        simd.most(best).into()
    }

    /// The budget rule. If the result is false, there is no solution.
    #[inline(always)]
    fn drop_weak(self, node: &mut CoverNode<S>, unmet: usize) -> bool {
        let CoverNode { live, gains, urgent, allowance, .. } = node;
        let urgent =
            self.has_urgent().then(|| (&*urgent, bitset::common(&node.unmet, &self.table.urgent)));
        for (gains, unmet) in urgent.into_iter().chain([(&*gains, unmet)]) {
            let least = budget::least_gain(
                unmet,
                allowance.room,
                self.best_gain(gains, live),
                #[inline(always)]
                |gain| bitset::size(&self.gaining(gains, live, gain)),
            );
            let Some(least) = least else { return false };
            *live = self.gaining(gains, live, least);
        }
        true
    }

    /// With every column covered: counts the ways to spend the rest of the budget, if that needs no
    /// search.
    #[inline(always)]
    fn count_leftovers(
        self,
        descent: &mut Descent<'_, '_, '_>,
        node: &CoverNode<S>,
        live: usize,
    ) -> bool {
        let Allowance { need, room } = node.allowance;
        if descent.context.listing || room > 1 && live > 1 && !self.table.conflict_free {
            return false;
        }
        descent.count_subsets(live, need, room);
        true
    }

    /// Options of which every solution holds one.
    #[inline(always)]
    fn candidates(
        self,
        descent: &mut Descent<'_, '_, '_>,
        node: &CoverNode<S>,
        unmet: usize,
    ) -> S::Set {
        let strong =
            self.gaining(&node.gains, &node.live, unmet.div_ceil(node.allowance.room.max(1)));
        let size = bitset::size(&strong);
        if unmet == 0 || node.allowance.room <= 2 && size <= 8 {
            return strong;
        }
        // The fewest options of a column, and below that the column.
        let mut fewest = u64::MAX;
        let urgent = self
            .has_urgent()
            .then(|| self.urgent_among(&node.unmet))
            .filter(|u| !bitset::is_empty(u));
        for column in Ones::new(urgent.as_ref().unwrap_or(&node.unmet)) {
            let size = bitset::common(&node.live, self.members(column));
            fewest = fewest.min((size as u64) << 32 | column as u64);
        }
        descent.context.meter.charge((unmet * (2 + self.words())) as u64);
        if size as u64 <= fewest >> 32 {
            return strong;
        }
        let mut options = S::Set::of(&node.live);
        bitset::intersect(&mut options, self.members(fewest as u32 as usize));
        options
    }

    #[inline(always)]
    fn branch_by_gain(
        self,
        descent: &mut Descent<'_, '_, '_>,
        node: &mut CoverNode<S>,
        unmet: usize,
    ) -> Flow {
        let Allowance { need, room } = node.allowance;
        let mut child = self
            .blank_node(Allowance { need: need.saturating_sub(1), room: room.saturating_sub(1) });
        let mut untried = self.candidates(descent, node, unmet);
        let mut tried = self.no_options();
        // Whether the options chosen so far are a solution already. It is reported last.
        let is_solution = unmet == 0 && need == 0;
        while !bitset::is_empty(&untried) {
            let gain = if room >= ORDERED_ROOM { self.best_gain(&node.gains, &untried) } else { 0 };
            for option in Ones::new(&self.gaining(&node.gains, &untried, gain)) {
                let paid = descent.context.begin_node(self.node_work());
                if !paid || self.try_option(descent, node, &mut child, option) == Flow::Stopped {
                    descent.unwind(
                        self.table,
                        &tried,
                        Some(option),
                        bitset::size(&untried),
                        (!is_solution).into(),
                    );
                    return Flow::Stopped;
                }
                bitset::remove(&mut node.live, option);
                bitset::remove(&mut untried, option);
                bitset::insert(&mut tried, option);
            }
        }
        if !is_solution {
            return Flow::Done;
        }
        let paid = bitset::is_empty(&tried) || descent.context.begin_node(self.node_work());
        if paid && descent.report() == Flow::Done {
            return Flow::Done;
        }
        descent.unwind(self.table, &tried, None, 0, 0);
        Flow::Stopped
    }

    /// Gives a child with this many unmet columns its gains. If the result is false, they are too small.
    #[inline(always)]
    fn find_gains(
        self,
        descent: &mut Descent<'_, '_, '_>,
        node: &CoverNode<S>,
        child: &mut CoverNode<S>,
        unmet: usize,
    ) -> bool {
        let room = child.allowance.room;
        let mut covered = S::Mask::of(&node.unmet);
        bitset::subtract(&mut covered, &child.unmet);
        if self.has_urgent() {
            let urgent = self.urgent_among(&child.unmet);
            child.urgent.copy_from_slice(&node.urgent);
            let covered = self.urgent_among(&covered);
            self.update_gains(descent, &mut child.urgent, &child.live, &urgent, &covered);
            if !self.keep_strong(&child.urgent, &mut child.live, bitset::size(&urgent), room) {
                return false;
            }
        }
        child.gains.copy_from_slice(&node.gains);
        self.update_gains(descent, &mut child.gains, &child.live, &child.unmet, &covered);
        unmet == 0
            || !bitset::is_empty(&self.gaining(&child.gains, &child.live, unmet.div_ceil(room)))
    }

    /// A quick form of the budget rule: each of `room` options must gain what the others cannot, though
    /// they were all the best. If the result is false, they cannot gain what is needed.
    #[inline(always)]
    fn keep_strong(self, gains: &[Block], live: &mut S::Set, need: usize, room: usize) -> bool {
        let best = self.best_gain(gains, live);
        let others = room.saturating_sub(1) * best;
        if need > others {
            *live = self.gaining(gains, live, need - others);
        }
        need <= room * best
    }

    /// Brings the gains of the live options up to date, now that some columns are `covered`. They are
    /// counted anew if they are few.
    #[inline(always)]
    fn update_gains(
        self,
        descent: &mut Descent<'_, '_, '_>,
        gains: &mut [Block],
        live: &[u64],
        unmet: &[u64],
        covered: &[u64],
    ) {
        let counting = bitset::size(live) * (self.blocks() + 4) / 2;
        let taking = bitset::size(covered) * self.words();
        if counting < taking {
            for option in Ones::new(live) {
                *byte_mut(gains, option) = bitset::common(unmet, self.holds(option)) as u8;
            }
        } else {
            self.sum_rows(&self.table.spans, covered, gains, true);
        }
        descent.context.meter.charge(counting.min(taking) as u64);
    }

    #[inline(always)]
    fn try_option(
        self,
        descent: &mut Descent<'_, '_, '_>,
        node: &CoverNode<S>,
        child: &mut CoverNode<S>,
        option: usize,
    ) -> Flow {
        child.live.copy_from_slice(&node.live);
        self.restrict(&mut child.live, option);
        child.unmet.copy_from_slice(&node.unmet);
        bitset::subtract(&mut child.unmet, self.holds(option));
        let unmet = bitset::size(&child.unmet);
        let room = child.allowance.room;
        if room == 0 {
            child.live.fill(0);
        } else if room == 1 && unmet > 0 {
            // The last option holds every unmet column.
            child.live = self.gaining(&node.gains, &child.live, unmet);
            let mut columns = Ones::new(&child.unmet);
            while !bitset::is_empty(&child.live)
                && let Some(column) = columns.next()
            {
                bitset::intersect(&mut child.live, self.members(column));
            }
            if !descent.context.listing || bitset::is_empty(&child.live) {
                descent.context.found += bitset::size(&child.live) as u64;
                return Flow::Done;
            }
            child.gains.fill(self.simd.splat(u8::MAX));
        } else if !self.find_gains(descent, node, child, unmet) {
            return Flow::Done;
        }
        descent.memory.chosen.push(self.table.options[option]);
        let flow = self.cover(descent, child);
        descent.memory.chosen.pop();
        flow
    }
}
