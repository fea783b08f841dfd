//! One entry into the kernel: its stack, and how that unwinds into subproblems.

use super::forecast::{Effort, Experience, Forecast};
use super::shape::Kind;
use super::shrink::Shrunk;
use super::table::Table;
use crate::Count;
use crate::bitset::Ones;
use crate::engine::context::Context;
use crate::engine::cube::{Decision, Step};
use crate::engine::sliced::Sliced;

/// The most stack that the kernel takes. Only the frames of an unoptimised build come near it.
const STACK: usize = 640 << 10;

/// WebAssembly keeps most of a frame on its host's stack, which cannot be measured from within. Node.js
/// has room for twelve unoptimised frames.
const LEVELS: Option<u32> =
    if cfg!(all(debug_assertions, target_family = "wasm")) { Some(4) } else { None };

/// How the search of a node ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub(super) enum Flow {
    Done,
    /// The projected solution has been completed, and no other completion is wanted.
    Completed,
    /// The search is unwinding. Each level notes what it leaves undone.
    Stopped,
}

/// What outlasts a descent.
#[derive(Default)]
pub(super) struct Memory {
    /// The problem's numbers of the chosen options.
    pub chosen: Vec<u32>,
    /// The steps to where the search stopped, the deepest first.
    pub unwound: Vec<Step>,
    /// Whether the root of the table has been probed for the last time.
    pub root_probed: bool,
    pub forecast: Forecast,
    pub experience: Experience,
    /// Added to what the meter shows, it gives the effort of all descents.
    pub base: Effort<u64>,
    // Scratch space.
    #[expect(clippy::vec_box, reason = "a spare is moved in and out for every shrink")]
    pub spares: Vec<Box<Shrunk>>,
    pub sliced: Sliced,
    pub gains: Vec<u32>,
}

pub(super) struct Descent<'r, 'p, 'h> {
    pub context: &'r mut Context<'p, 'h>,
    pub memory: &'r mut Memory,
    /// How many more levels the search may descend.
    pub levels: u32,
    /// Whether it stopped for want of levels, and whether that was in the middle of a completion.
    pub too_deep: bool,
    pub incomplete: bool,
    /// Whether the node being entered has just been probed.
    pub probed: bool,
    /// The policy's size of a subtree that gets nothing.
    pub small: f32,
    /// Whether a hook, a cost or learning has a say in the search.
    pub advised: bool,
    stack_base: usize,
}

impl<'r, 'p, 'h> Descent<'r, 'p, 'h> {
    pub fn new(context: &'r mut Context<'p, 'h>, memory: &'r mut Memory) -> Self {
        let advised =
            context.hook.is_some() || context.bound.is_some() || context.weights.is_some();
        let levels = LEVELS.unwrap_or(context.tuning.depth);
        let small = context.tuning.policy.small;
        memory.base = shifted(memory.base, context, u64::wrapping_sub);
        Descent {
            context,
            memory,
            levels,
            too_deep: false,
            incomplete: false,
            probed: false,
            small,
            advised,
            stack_base: stack_position(),
        }
    }

    /// The search that takes this table.
    pub fn kind(&self, table: &Table) -> Kind {
        if self.advised { Kind::General } else { table.kind }
    }

    /// Whether the search has to unwind rather than go a level further down.
    #[inline(always)]
    pub fn is_too_deep(&mut self) -> bool {
        let too_deep = self.levels == 0
            || cfg!(debug_assertions) && self.stack_base.abs_diff(stack_position()) > STACK;
        self.too_deep |= too_deep;
        too_deep
    }

    /// Leaves the effort so far in the memory.
    pub fn end(self) {
        self.memory.base = self.effort();
    }

    /// Pays for a round of forced moves, which is no node to the user, but is one to the forecast.
    #[inline(always)]
    pub fn charge_move(&mut self, work: u64) {
        self.context.meter.charge(work);
        let base = &mut self.memory.base;
        base.nodes = base.nodes.wrapping_add(1);
        base.unsliced = base.unsliced.wrapping_add(1);
    }

    /// All that this kernel has done.
    #[inline(always)]
    pub fn effort(&self) -> Effort<u64> {
        shifted(self.memory.base, self.context, u64::wrapping_add)
    }

    /// Notes the size of a subtree that began when the effort was as `before`.
    #[inline(always)]
    pub fn record(&mut self, class: usize, before: Effort<u64>, flow: Flow) {
        if flow != Flow::Stopped {
            let effort = self.effort().since(before);
            self.memory.forecast.record(class, effort);
        }
    }

    /// Counts this many solutions without a visit. Up to 16 cost the sliced search no more than one
    /// node costs this one.
    #[inline(always)]
    pub fn count_unvisited(&mut self, solutions: usize) {
        self.context.found += solutions as u64;
        self.memory.experience.shortcuts += solutions as u64 / 16;
    }

    /// Reports the chosen options.
    #[inline(always)]
    pub fn report(&mut self) -> Flow {
        if self.context.report(&self.memory.chosen) { Flow::Done } else { Flow::Stopped }
    }

    /// Counts the subsets of `fewest` to `most` out of `n` options.
    pub fn count_subsets(&mut self, n: usize, fewest: usize, most: usize) {
        self.context.meter.charge((20 * if most < n { most } else { fewest + n / 64 }) as u64);
        let count = Count::subsets(n, fewest, most);
        self.memory.experience.shortcuts +=
            count.to_u64().map_or(1 << 24, |count| (count / 16).min(1 << 24));
        self.context.multiplied += &count;
    }

    /// Notes a level at which the options `tried` are done with, and `current` (if any) is not.
    /// With it, `left` options remain, of which a solution holds `need`.
    #[cold]
    pub fn unwind(
        &mut self,
        table: &Table,
        tried: &[u64],
        current: Option<usize>,
        left: usize,
        need: usize,
    ) {
        // The chance that a solution holds one option, when this many are left.
        let share =
            |left: usize| if need == 0 { 0.5 } else { (need as f32 / left as f32).min(1.0) };
        if let Some(place) = current {
            let decision = Decision::In(table.options[place]);
            self.memory.unwound.push(Step { decision, open: left > need, share: share(left) });
        }
        for (before, place) in Ones::new(tried).enumerate() {
            let decision = Decision::Out(table.options[place]);
            let share = 1.0 - share(left + before + 1);
            self.memory.unwound.push(Step { decision, open: false, share });
        }
    }
}

/// An effort with what the meter shows added or taken off.
#[inline(always)]
fn shifted(effort: Effort<u64>, context: &Context<'_, '_>, by: fn(u64, u64) -> u64) -> Effort<u64> {
    let nodes = context.meter.nodes;
    let work = context.meter.work();
    Effort {
        nodes: by(effort.nodes, nodes),
        unsliced: by(effort.unsliced, nodes),
        work: by(effort.work, work),
    }
}

#[inline(always)]
fn stack_position() -> usize {
    let local = 0u8;
    std::ptr::from_ref(&local).addr()
}
