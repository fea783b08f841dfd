//! What a node gets before the kernel branches on it.
//!
//! Three things cost time at once and save it below: *probing* drops the options that would starve
//! an item, *slicing* hands the subtree to the sliced search, and *shrinking* makes a narrower table.
//! Each is done if the forecast says that it pays. With nothing to go by, a subtree is taken to be
//! as large as the search so far, which therefore risks no more than it has spent.

use super::descent::{Descent, Flow};
use super::forecast::Effort;
use super::shape::Kind;
use super::shrink::Layout;
use super::table::Table;
use crate::bitset::{self, Ones};
use crate::engine::sliced::{self, Ending};

/// No subtree of so few nodes pays for anything.
const SMALL: f32 = 8.0;

/// A search that has cost less, about half a millisecond, is not probed. It would be over before it had
/// learned where probing pays.
const SHORT_SEARCH: u64 = 1 << 21;

/// The most work of one probe or sliced search, neither of which can be split among threads.
pub(super) const MOST_WORK: u64 = 1 << 28;

/// A larger subtree is better cut up first: its parts have smaller circuits, and still fill them.
const MOST_SLICED: f32 = 1e5;

/// To drop a share of the options is taken to save this many times that share of the work.
const WORTH_OF_PROBING: f32 = 2.0;

/// Probing is tried now and then even where it has dropped next to nothing. Where it has dropped a
/// rich share, the same node may be probed again.
const LEAST_YIELD: f32 = 1.0 / 256.0;
const RICH_YIELD: f32 = 1.0 / 8.0;

/// The choices that are made at a node.
#[derive(Debug)]
pub(crate) struct Policy {
    /// A subtree that is forecast to have at most this many nodes gets nothing.
    pub(super) small: f32,
    /// Whether to probe the root of a table, for this much work.
    pub(super) probes_root: fn(&Descent<'_, '_, '_>, f32) -> bool,
    pub(super) probes: fn(&Descent<'_, '_, '_>, &Table, Outline) -> bool,
    /// The work that a sliced search of the node may take, or 0 if it is not to be started.
    pub(super) slicing_work: fn(&Descent<'_, '_, '_>, &Table, Outline) -> u64,
    pub(super) shrinks: fn(&Descent<'_, '_, '_>, &Table, Outline) -> bool,
}

impl Policy {
    pub const BY_FORECAST: Policy = Policy {
        small: SMALL,
        probes_root: |descent, work| {
            work < MOST_WORK as f32 && work < 4.0 * descent.effort().work as f32
        },
        probes: |descent, table, outline| descent.probing_pays(table, outline),
        slicing_work: |descent, table, outline| descent.work_for_slicing(table, outline),
        shrinks: |descent, table, outline| descent.shrinking_pays(table, outline),
    };
}

/// The size of a node.
#[derive(Clone, Copy)]
pub(super) struct Outline {
    /// Its class in the forecast.
    pub class: usize,
    /// Its live options, and its columns that matter.
    pub options: usize,
    pub columns: usize,
    /// Whether a colour has been promised that no chosen option gives.
    pub owes: bool,
}

pub(super) enum Advice {
    Branch,
    Shrink,
    /// Some live options have been dropped, which may force moves.
    Propagate,
    /// The subtree has been searched, as far as the run allowed.
    Searched(Flow),
}

impl Descent<'_, '_, '_> {
    /// Whether a node of this class needs no advice.
    #[inline(always)]
    pub fn expects_little(&self, class: usize) -> bool {
        self.memory.forecast.is_within(class, self.small)
    }

    /// What to do at a node that has no forced move.
    #[inline(never)]
    pub fn advise(&mut self, table: &Table, live: &mut [u64], outline: Outline) -> Advice {
        let policy = self.context.tuning.policy;
        if !self.context.meter.completing {
            let was_probed = std::mem::take(&mut self.probed);
            let entries = outline.options * table.entries_per_option;
            if !was_probed
                && (policy.probes)(self, table, outline)
                && self.probe(table, live, outline.options, entries)
            {
                return Advice::Propagate;
            }
            let may_slice = !outline.owes && self.can_slice();
            let work = if may_slice { (policy.slicing_work)(self, table, outline) } else { 0 };
            if work > 0
                && let Some(flow) = self.slice(table, live, work)
            {
                return Advice::Searched(flow);
            }
        }
        if self.shrinks(table, outline) { Advice::Shrink } else { Advice::Branch }
    }

    /// Whether a node is to get a narrower table.
    #[inline(always)]
    pub fn shrinks(&self, table: &Table, outline: Outline) -> bool {
        (self.context.tuning.policy.shrinks)(self, table, outline)
    }

    fn shrinking_pays(&self, table: &Table, outline: Outline) -> bool {
        let Outline { class, options, columns, .. } = outline;
        let nodes = self.expected(class).unsliced;
        let kind = self.kind(table);
        nodes > SMALL
            && self.layout((table, kind), options, columns).pays(table, kind, columns, nodes)
    }

    fn expected(&self, class: usize) -> Effort<f32> {
        self.memory.forecast.guess(class).unwrap_or_else(|| self.effort().since(Effort::default()))
    }

    /// The table that a node would get by shrinking.
    pub fn layout(&self, (table, kind): (&Table, Kind), options: usize, columns: usize) -> Layout {
        Layout::new(table, kind, options, columns, self.context.tuning.square_options)
    }

    fn probing_pays(&self, table: &Table, Outline { class, options, .. }: Outline) -> bool {
        if self.effort().work < SHORT_SEARCH {
            return false;
        }
        let entries = options * table.entries_per_option;
        let experience = &self.memory.experience;
        let context = &self.context;
        // Solutions are no waste, and probing can only save nodes that lead to none.
        let waste = 1.0 - 2.0 * context.found as f32 / (context.meter.nodes + 1) as f32;
        let share = (experience.yields[options.ilog2() as usize] * waste).max(LEAST_YIELD);
        let work = self.probe_work(options, entries);
        work < MOST_WORK as f32 && WORTH_OF_PROBING * share * self.expected(class).work > work
    }

    /// Drops each option that would starve an item, at once or by the moves that it forces, and says
    /// whether there was one.
    fn probe(&mut self, table: &Table, live: &mut [u64], options: usize, entries: usize) -> bool {
        let memory = &mut *self.memory;
        let before = self.context.meter.work();
        let mut numbers = Ones::new(live).map(|place| table.options[place]);
        let starving = memory.sliced.probe(self.context, &memory.chosen, &mut numbers);
        for place in starving.iter().filter_map(|&option| table.place(option)) {
            bitset::remove(live, place);
        }
        // If probes counted in full as the work of a subtree, they would justify each other.
        memory.base.work = memory.base.work.wrapping_sub((self.context.meter.work() - before) / 2);
        let share = starving.len() as f32 / options as f32;
        let work =
            (self.context.meter.work() - before).saturating_sub(sliced::compile_work(entries));
        let experience = &mut memory.experience;
        let mean = &mut experience.yields[options.ilog2() as usize];
        *mean += (share - *mean) / 4.0;
        experience.passes += (work as f32 / pass_work(options, entries) - experience.passes) / 4.0;
        self.probed = share > 0.0 && share < RICH_YIELD;
        share > 0.0
    }

    /// Probes the root of the table, once the search has cost a quarter of what that will. What it drops is
    /// dropped from every cube, which would otherwise each have to find it again.
    pub fn probe_root(&mut self, table: &Table, live: &mut [u64]) {
        loop {
            let options = bitset::size(live);
            let entries = options * table.entries_per_option;
            let work = self.probe_work(options, entries);
            let affordable = (self.context.tuning.policy.probes_root)(self, work);
            if self.memory.root_probed
                || options == 0
                || !affordable
                || self.kind(table) == Kind::Covering
            {
                return;
            }
            self.memory.root_probed = !self.probe(table, live, options, entries) || self.probed;
            self.probed = false;
        }
    }

    fn probe_work(&self, options: usize, entries: usize) -> f32 {
        sliced::compile_work(entries) as f32
            + self.memory.experience.passes * pass_work(options, entries)
    }

    /// The sliced search knows no hook, cost or order of branching.
    fn can_slice(&self) -> bool {
        let context = &self.context;
        context.hook.is_none() && context.bound.is_none() && context.guide.is_blank()
    }

    fn work_for_slicing(&self, table: &Table, outline: Outline) -> u64 {
        let Some(Effort { nodes, .. }) = self.memory.forecast.guess(outline.class) else {
            return 0;
        };
        let experience = &self.memory.experience;
        let so_far = self.effort();
        let options = outline.options;
        let entries = options * table.entries_per_option;
        // About one batch in each level of the tree is wasted. A node here costs about a cycle for
        // every four options at the root of its subtree.
        let batches =
            nodes / sliced::WIDTH as f32 + (2 + outline.columns * options / entries / 2) as f32;
        let work = sliced::compile_work(entries) as f32
            + batches * sliced::batch_work(options, entries) as f32;
        let worth = nodes < MOST_SLICED
            && work < nodes * (80 + options / 4) as f32
            && experience.shortcuts < so_far.unsliced / 8
            && 4 * experience.wasted < so_far.work
            && 8.0 * nodes < self.context.meter.nodes_left() as f32;
        if worth { (4 * so_far.work).min(MOST_WORK) } else { 0 }
    }

    /// It is `None` if the search was given up.
    fn slice(&mut self, table: &Table, live: &[u64], most_work: u64) -> Option<Flow> {
        let memory = &mut *self.memory;
        let context = &mut *self.context;
        let nodes = context.meter.nodes;
        let work = context.meter.work();
        let mut numbers = Ones::new(live).map(|place| table.options[place]);
        let chosen = &mut memory.chosen;
        let unwound = &mut memory.unwound;
        let ending = memory.sliced.search(context, chosen, &mut numbers, most_work, unwound);
        memory.base.unsliced = memory.base.unsliced.wrapping_sub(context.meter.nodes - nodes);
        match ending {
            Ending::Done => return Some(Flow::Done),
            Ending::Stopped => return Some(Flow::Stopped),
            Ending::GivenUp => memory.experience.wasted += context.meter.work() - work,
        }
        None
    }
}

/// The work of evaluating one child for each option.
fn pass_work(options: usize, entries: usize) -> f32 {
    options.div_ceil(sliced::WIDTH) as f32 * sliced::batch_work(options, entries) as f32
}
