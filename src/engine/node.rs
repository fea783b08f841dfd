//! A node of the search tree, as a pruning hook sees it.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, AtomicUsize, Ordering::Relaxed};

use super::live::{Listed, LiveList};
use crate::bitset::{self, Ones};
use crate::problem::Sense;

/// A pruning hook, with the state of one worker.
pub(crate) type Hook<'a> = Box<dyn FnMut(&Node<'_>) -> bool + Send + 'a>;

/// A node of the search tree: the options chosen so far, and those that may still join them.
///
/// See [`Solver::prune`](crate::Solver::prune).
#[derive(Clone, Copy)]
pub struct Node<'a> {
    pub(super) chosen: &'a [u32],
    pub(super) live: Live<'a>,
    pub(super) sense: Sense,
    pub(super) cost_limit: i128,
    pub(super) ruled_out: &'a RuledOut,
}

/// The options that a hook has ruled out. It is atomic only so that a node can be shared.
#[derive(Default)]
pub(super) struct RuledOut {
    options: Vec<AtomicU32>,
    length: AtomicUsize,
}

impl RuledOut {
    /// With room for this many. Further ones are ignored, which only loses speed.
    pub fn new(room: usize) -> RuledOut {
        RuledOut {
            options: (0..room).map(|_| AtomicU32::new(0)).collect(),
            length: AtomicUsize::new(0),
        }
    }

    #[inline]
    pub fn take(&mut self) -> impl Iterator<Item = u32> {
        let length = std::mem::take(self.length.get_mut());
        self.options[..length].iter().map(|option| option.load(Relaxed))
    }
}

#[derive(Clone, Copy)]
pub(super) enum Live<'a> {
    /// A set of places in `options`, which ascends.
    Bits {
        set: &'a [u64],
        options: &'a [u32],
    },
    Links(&'a LiveList),
}

pub(super) enum LiveOptions<'a> {
    Bits(Ones<'a>, &'a [u32]),
    Links(Listed<'a>),
}

impl Iterator for LiveOptions<'_> {
    type Item = u32;

    #[inline]
    fn next(&mut self) -> Option<u32> {
        match self {
            LiveOptions::Bits(places, options) => Some(options[places.next()?]),
            LiveOptions::Links(list) => list.next(),
        }
    }
}

impl<'a> Live<'a> {
    #[inline]
    pub fn iter(self) -> LiveOptions<'a> {
        match self {
            Live::Bits { set, options } => LiveOptions::Bits(Ones::new(set), options),
            Live::Links(list) => LiveOptions::Links(list.iter()),
        }
    }

    #[inline]
    pub fn contains(self, option: u32) -> bool {
        match self {
            Live::Bits { set, options } if options.get(option as usize) == Some(&option) => {
                bitset::has(set, option as usize)
            }
            Live::Bits { set, options } => {
                options.binary_search(&option).is_ok_and(|o| bitset::has(set, o))
            }
            Live::Links(list) => list.contains(option),
        }
    }
}

impl<'a> Node<'a> {
    /// The numbers of the options chosen so far, in no set order.
    #[inline]
    pub fn chosen(&self) -> impl ExactSizeIterator<Item = usize> + use<'a> {
        self.chosen.iter().map(|&option| option as usize)
    }

    /// The numbers of the options that are neither chosen nor ruled out, in no set order. Every
    /// solution below this node is made of the chosen options and some of these.
    #[inline]
    pub fn live(&self) -> impl Iterator<Item = usize> + use<'a> {
        self.live.iter().map(|option| option as usize)
    }

    /// Whether the option with this number is one of [`live`](Self::live).
    pub fn is_live(&self, option: usize) -> bool {
        u32::try_from(option).is_ok_and(|option| self.live.contains(option))
    }

    /// Advises the search that no solution below this node which the hook would accept holds a live
    /// option. The search may ignore that, so the hook must still reject such solutions.
    #[inline]
    pub fn rule_out(&self, option: usize) {
        let length = self.ruled_out.length.load(Relaxed);
        if let (Some(slot), Ok(option)) = (self.ruled_out.options.get(length), option.try_into()) {
            slot.store(option, Relaxed);
            self.ruled_out.length.store(length + 1, Relaxed);
        }
    }

    /// Whether a solution of this total cost would still be of interest. It is always true unless
    /// the search is for the cheapest or the costliest.
    #[inline]
    pub fn admits(&self, cost: i64) -> bool {
        self.sense.orient(cost.into()) <= self.cost_limit
    }
}

impl Node<'_> {
    /// Lets a hook see each option under another number. `numbers` is a permutation.
    pub(crate) fn renumbering(mut hook: Hook<'_>, numbers: Arc<[u32]>) -> Hook<'_> {
        let options: Vec<u32> = (0..numbers.len() as u32).collect();
        let mut chosen = Vec::new();
        let mut set = vec![0u64; numbers.len().div_ceil(64)];
        Box::new(move |node| {
            chosen.clear();
            chosen.extend(node.chosen().map(|option| numbers[option]));
            set.fill(0);
            for option in node.live() {
                bitset::insert(&mut set, numbers[option] as usize);
            }
            let live = Live::Bits { set: &set, options: &options };
            hook(&Node { chosen: &chosen, live, ruled_out: &RuledOut::default(), ..*node })
        })
    }
}

impl fmt::Debug for Node<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Node").field("chosen", &self.chosen).finish_non_exhaustive()
    }
}
