//! The search of an exact or a general table. A child is a copy, so there is nothing to undo.

use super::branching::Branch;
use super::descent::{Descent, Flow};
use super::forecast::Forecast;
use super::policy::{Advice, Outline};
use super::shape::{Buffer, Kind, Shape};
use super::state::State;
use super::table::{Residual, UNLIMITED};
use super::view::View;
use crate::bitset;
use crate::engine::node::Live;
use crate::engine::simd::{Bytewise, byte, byte_mut};
use crate::engine::{Decision, Step};

impl<S: Shape, X: Bytewise> View<'_, S, X> {
    #[inline(never)]
    pub fn start<const GENERAL: bool>(
        self,
        descent: &mut Descent<'_, '_, '_>,
        node: Residual<'_>,
    ) -> Flow {
        let mut state = self.blank::<GENERAL>();
        state.live.copy_from_slice(node.live);
        state.need.copy_from_slice(node.need);
        if GENERAL {
            state.room.copy_from_slice(node.room);
        }
        self.simd.call(
            #[inline(always)]
            |view: Self, state: &mut State<S>, ()| {
                view.sum_rows(&view.table.rows, &state.live, &mut state.counts, false);
            },
            self,
            &mut state,
            (),
        );
        self.resume::<GENERAL>(descent, &mut state, node.live)
    }

    /// Searches a state whose counts hold for the options `counted`.
    #[inline(never)]
    fn resume<const GENERAL: bool>(
        self,
        descent: &mut Descent<'_, '_, '_>,
        state: &mut State<S>,
        counted: &[u64],
    ) -> Flow {
        let alive = self.propagate_apart::<GENERAL>(descent, state, counted);
        if alive { self.visit::<GENERAL>(descent, state) } else { Flow::Done }
    }

    /// Searches a state that has no forced move. The caller takes back the options that this chooses.
    #[inline(always)]
    fn visit<const GENERAL: bool>(
        self,
        descent: &mut Descent<'_, '_, '_>,
        state: &mut State<S>,
    ) -> Flow {
        self.simd.call(
            #[inline(always)]
            |view: Self, descent: &mut Descent<'_, '_, '_>, state: &mut State<S>| {
                if descent.is_too_deep() {
                    return Flow::Stopped;
                }
                if GENERAL && !view.prune(descent, state) {
                    return Flow::Done;
                }
                if descent.is_checked() {
                    descent.check(
                        view.table,
                        &state.live,
                        if GENERAL { &state.need } else { &[] },
                        &state.counts,
                    );
                }
                let decided = GENERAL && view.is_decided(descent, state);
                descent.context.meter.completing |= decided;
                let flow = view.expand::<GENERAL>(descent, state);
                if decided { descent.end_completion(flow) } else { flow }
            },
            self,
            descent,
            state,
        )
    }

    /// Whether the last projected option has just been decided.
    #[inline(always)]
    fn is_decided(self, descent: &Descent<'_, '_, '_>, state: &State<S>) -> bool {
        let shown = &self.table.shown;
        !shown.is_empty()
            && !descent.context.meter.completing
            && bitset::common(&state.live, shown) == 0
    }

    /// Applies the rules, the hook and the costs until they find nothing more. If the result is
    /// false, no solution here is of interest.
    #[inline(always)]
    fn prune(self, descent: &mut Descent<'_, '_, '_>, state: &mut State<S>) -> bool {
        loop {
            let counted = S::Set::of(&state.live);
            if !self.apply_rules(descent, state) {
                descent.memory.experience.shortcuts += 1;
                return false;
            }
            if *state.live != *counted {
                descent.memory.experience.shortcuts += 1;
            } else {
                let chosen = &descent.memory.chosen;
                let is_leaf = bitset::is_empty(&counted);
                let live = Live::Bits { set: &counted, options: &self.table.options };
                if is_leaf && descent.context.is_too_costly(chosen)
                    || descent.context.hook_prunes(chosen, live)
                {
                    return false;
                } else if is_leaf {
                    return true;
                } else if descent.context.cost_prunes(chosen, live) {
                    return false;
                } else if descent.context.dropped.is_empty() {
                    return true;
                }
                for place in descent.context.dropped.iter().filter_map(|&o| self.table.place(o)) {
                    bitset::remove(&mut state.live, place);
                }
                if descent.context.bound.is_none() {
                    // The hook need not see the same choices again, unless they are a solution.
                    let before = chosen.len();
                    if !self.propagate_apart::<true>(descent, state, &counted) {
                        return false;
                    } else if descent.memory.chosen.len() == before
                        && !bitset::is_empty(&state.live)
                    {
                        return true;
                    }
                    continue;
                }
            }
            if !self.propagate_apart::<true>(descent, state, &counted) {
                return false;
            }
        }
    }

    /// Reports a leaf, or gets ready for the subtree as far as its expected size pays for that.
    #[inline(always)]
    fn expand<const GENERAL: bool>(
        self,
        descent: &mut Descent<'_, '_, '_>,
        state: &mut State<S>,
    ) -> Flow {
        let live = bitset::size(&state.live);
        if live == 0 {
            let flow = descent.report();
            let completes = GENERAL && flow == Flow::Done && descent.context.meter.completing;
            return if completes { Flow::Completed } else { flow };
        }
        let class = Forecast::class(live);
        let before = descent.effort();
        let flow = 'search: {
            let may_cover = GENERAL && self.table.budget.is_some() && !self.table.ranks.is_empty();
            if (may_cover || !descent.expects_little(class))
                && let Some(flow) = self.take_advice::<GENERAL>(descent, state, class, live)
            {
                break 'search flow;
            }
            descent.levels -= 1;
            let flow = match self.choose::<GENERAL>(descent, state, live) {
                Branch::Colour(column) if GENERAL => self.branch_on_colour(descent, state, column),
                Branch::Options(options, need) => {
                    self.branch::<GENERAL>(descent, state, options, need)
                }
                Branch::Colour(_) | Branch::Counted => Flow::Done,
            };
            descent.levels += 1;
            flow
        };
        descent.record(class, before, flow);
        flow
    }

    /// Does what the policy advises. It is `None` if that is to branch.
    #[inline(always)]
    fn take_advice<const GENERAL: bool>(
        self,
        descent: &mut Descent<'_, '_, '_>,
        state: &mut State<S>,
        class: usize,
        options: usize,
    ) -> Option<Flow> {
        let keep = self.columns_that_matter::<GENERAL>(state);
        let counted = S::Set::of(&state.live);
        if GENERAL
            && !descent.advised
            && let Some(keep) = self.table.covering_columns(state.as_residual(), &keep)
        {
            return Some(descent.shrink(
                self.simd,
                (self.table, Kind::Covering),
                state.as_residual(),
                &keep,
            ));
        }
        let owes = GENERAL && bitset::common(&self.unmet(state), &self.table.colours) > 0;
        let outline = Outline { class, options, columns: bitset::size(&keep), owes };
        match descent.advise(self.table, &mut state.live, outline) {
            Advice::Branch => None,
            Advice::Shrink => Some(descent.shrink(
                self.simd,
                (self.table, descent.kind(self.table)),
                state.as_residual(),
                &keep,
            )),
            Advice::Propagate => Some(self.resume::<GENERAL>(descent, state, &counted)),
            Advice::Searched(flow) => Some(flow),
        }
    }

    /// The columns that need an option, could be overfilled, or are colours still in dispute.
    #[inline(always)]
    pub fn columns_that_matter<const GENERAL: bool>(self, state: &State<S>) -> S::Mask {
        let simd = self.simd;
        let mut columns = self.unmet(state);
        for block in 0..if GENERAL { self.blocks() } else { 0 } {
            let counts = state.counts[block];
            let room = state.room[block];
            let roomy = simd.places(simd.sub(counts, room), 0) | simd.places(room, UNLIMITED);
            let in_use = !simd.places(counts, 0);
            columns[block] |=
                !roomy & self.table.shared[block] | in_use & self.table.colours[block];
        }
        columns
    }

    /// Tries each of some live options in turn, and then does without it. Every solution holds at
    /// least `need` of them. If that is 0, there is a last branch that holds none.
    #[inline(always)]
    fn branch<const GENERAL: bool>(
        self,
        descent: &mut Descent<'_, '_, '_>,
        state: &mut State<S>,
        options: S::Set,
        need: usize,
    ) -> Flow {
        let mut child = self.blank::<GENERAL>();
        let mut untried = S::Set::of(&options);
        let mut left = bitset::size(&options);
        let chosen = descent.memory.chosen.len();
        let ordered = GENERAL && descent.orders_options();
        while left >= need.max(1) {
            let option = if ordered {
                descent.pick(self.table, &mut untried, left)
            } else {
                bitset::pop(&mut untried)
            };
            let mut flow = Flow::Stopped;
            if descent.context.begin_node(self.node_work()) {
                child.copy_from::<GENERAL>(state);
                self.take::<GENERAL>(&mut child, option);
                descent.memory.chosen.push(self.table.options[option]);
                let alive = self.propagate::<GENERAL>(descent, &mut child, &state.live);
                flow = if alive { self.visit::<GENERAL>(descent, &mut child) } else { Flow::Done };
                descent.memory.chosen.truncate(chosen);
            }
            if flow != Flow::Done {
                let mut tried = options;
                bitset::subtract(&mut tried, &untried);
                bitset::remove(&mut tried, option);
                descent.unwind(self.table, &tried, Some(option), left, need);
                return flow;
            }
            left -= 1;
            // In an exact table, the options of one column exclude each other anyway.
            if GENERAL && !self.exclude(state, option) {
                return Flow::Done;
            }
        }
        if !GENERAL || need > 0 {
            return Flow::Done;
        }
        let flow = self.last_branch(descent, state, &S::Set::of(&state.live));
        if flow != Flow::Done {
            descent.unwind(self.table, &options, None, 0, 0);
        }
        flow
    }

    /// Does without a live option. If the result is false, some column cannot be met.
    #[inline(always)]
    fn exclude(self, state: &mut State<S>, option: usize) -> bool {
        bitset::remove(&mut state.live, option);
        for (block, &row) in self.row(option).iter().enumerate() {
            state.counts[block] = self.simd.sub(state.counts[block], row);
        }
        // Until the next recount, the count of a crowded column may be too low.
        !self.table.crowded.is_empty() || self.simd.places(self.least_degree::<true>(state), 0) == 0
    }

    #[inline(always)]
    fn last_branch(
        self,
        descent: &mut Descent<'_, '_, '_>,
        state: &mut State<S>,
        counted: &[u64],
    ) -> Flow {
        let paid = descent.context.begin_node(self.node_work());
        if paid { self.resume::<true>(descent, state, counted) } else { Flow::Stopped }
    }

    /// First some option gives the colour, and then none does.
    #[inline(always)]
    fn branch_on_colour(
        self,
        descent: &mut Descent<'_, '_, '_>,
        state: &mut State<S>,
        column: usize,
    ) -> Flow {
        debug_assert_eq!(byte(&state.need, column), 0);
        descent.memory.experience.shortcuts += 1;
        let mut child = self.blank::<true>();
        let chosen = descent.memory.chosen.len();
        let gives = Step::first_of(2, Decision::Gives(self.table.columns[column]));
        for (step, lost, need) in
            [(gives, self.clashes(column), 1), (gives.other_branch(), self.members(column), 0)]
        {
            child.copy_from::<true>(state);
            bitset::subtract(&mut child.live, lost);
            *byte_mut(&mut child.need, column) = need;
            let flow = self.last_branch(descent, &mut child, &state.live);
            descent.memory.chosen.truncate(chosen);
            if flow != Flow::Done {
                descent.memory.unwound.push(step);
                return flow;
            }
        }
        Flow::Done
    }
}

impl Descent<'_, '_, '_> {
    /// A search for a completion cannot be split, or it would find several. So if it was stopped,
    /// the whole of it remains.
    fn end_completion(&mut self, flow: Flow) -> Flow {
        self.context.meter.completing = false;
        self.memory.unwound.clear();
        self.incomplete = self.too_deep;
        if flow == Flow::Completed { Flow::Done } else { flow }
    }
}
