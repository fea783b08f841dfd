//! The bit-sliced search: 512 nodes at a time, one in each bit of a vector.
//!
//! A subtree's residual problem is compiled to a Boolean circuit, which finds a node's live options,
//! counts them for each item, and picks the item with the fewest. A pass over the circuit takes a
//! few instructions for each entry of the problem, has no jump to guess, and serves a whole batch.
//! The idea of slicing is Biham's ("A fast new DES implementation in software").
//!
//! Waiting nodes lie on a stack. The top 512 are evaluated, and replaced by their children. So only
//! the first and last few batches of a subtree are not full, and a subtree must have some thousands
//! of nodes to gain.
//!
//! Invariant: the subtrees of the waiting nodes partition the solutions not yet met. They are too
//! scattered for a cube, so a search is all or nothing: one that is given up has reported nothing.

mod batch;
mod circuit;
mod gates;
mod paths;
mod sanity;
mod trials;

pub(super) use batch::WIDTH;
use batch::{Batch, nodes_of};
use circuit::{Circuit, Compiler};
use paths::Paths;
use trials::Trials;

use super::context::Context;
use super::simd::{Instructions, Portable};
use super::{Halt, Step};
use crate::bitset;

/// The most words in the waiting nodes, and the most nodes whose paths are kept.
const MOST_WAITING: usize = 1 << 22;
const MOST_PATHS: usize = 1 << 21;

/// About how many cycles it takes to make the circuit of this many entries.
pub(super) fn compile_work(entries: usize) -> u64 {
    2000 + 64 * entries as u64
}

/// About how many cycles a batch takes in such a circuit.
pub(super) fn batch_work(options: usize, entries: usize) -> u64 {
    (2000 + 8 * options + 4 * entries) as u64
}

/// How the search of a subtree ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Ending {
    /// All its solutions have been reported.
    Done,
    /// The sink ended the run. The steps to what remains have been pushed, the deepest first.
    Stopped,
    /// It was too large, or there was no time for it. Nothing has been reported.
    GivenUp,
}

#[derive(Default)]
pub(super) struct Sliced {
    /// The live options at the root of the search.
    live: Vec<u32>,
    compiler: Compiler,
    circuit: Circuit,
    batch: Batch,
    /// By word of the state: that word of each waiting node. Only the first `waiting` count.
    stack: Vec<Vec<u64>>,
    waiting: usize,
    /// If the sink listens: each waiting node's number in `paths`, and those of the batch.
    numbers: Vec<u32>,
    parents: Vec<u32>,
    paths: Paths,
    trials: Trials,
}

impl Sliced {
    /// Searches the node with these `chosen` options and these `live` ones, which ascend, for about
    /// this much work. Every unmet item must have a live option, and no colour may be owed.
    pub fn search(
        &mut self,
        context: &mut Context<'_, '_>,
        chosen: &mut Vec<u32>,
        live: &mut dyn Iterator<Item = u32>,
        most_work: u64,
        steps: &mut Vec<Step>,
    ) -> Ending {
        self.live.clear();
        self.live.extend(live);
        let weighs = self.trials.weighs;
        let before = context.meter.work();
        let Some(solutions) = self.explore(context, chosen, weighs, most_work, context.listing)
        else {
            return Ending::GivenUp;
        };
        let work = context.meter.work() - before;
        if !context.listing {
            context.found += solutions;
        } else if !self.paths.report(context, chosen, steps) {
            return Ending::Stopped;
        }
        if self.trials.wants_trial(work, context.tuning.trial_spacing) {
            let nodes = context.meter.nodes;
            let before = context.meter.work();
            let again = self.explore(context, chosen, !weighs, work + work / 2, false);
            debug_assert!(again.is_none_or(|again| again == solutions));
            self.trials.judge([work, again.map_or(2 * work, |_| context.meter.work() - before)]);
            context.meter.nodes = nodes;
        }
        Ending::Done
    }

    /// The live options of such a node that starve an item, at once or by the moves that they force.
    /// It may miss some. A promised colour is ignored.
    pub fn probe(
        &mut self,
        context: &mut Context<'_, '_>,
        chosen: &[u32],
        live: &mut dyn Iterator<Item = u32>,
    ) -> Vec<u32> {
        let mut starving = Vec::new();
        self.live.clear();
        self.live.extend(live);
        if !self.compile(context, chosen, false) {
            return starving;
        }
        let Circuit { options, root, adds, effects, moves, .. } = &self.circuit;
        for (word, (stack, effects)) in
            self.stack.iter_mut().zip(effects.chunks(moves.len())).enumerate()
        {
            debug_assert!(adds[word] || root[word] == 0);
            stack.clear();
            stack.extend(effects[..options.len()].iter().map(|effect| root[word] + effect));
        }
        self.numbers.clone_from(options);
        self.waiting = options.len();
        self.batch.probing = true;
        // The longest chains of forced moves would have whole batches to themselves.
        let few = self.waiting.min(WIDTH) / 8;
        let mut polled = context.meter.work();
        while self.waiting > few && self.advance(context, &mut polled) {
            let Sliced { circuit, batch, numbers, parents, .. } = self;
            if let Some(weights) = &mut context.weights {
                for (item, count) in batch.failures(circuit) {
                    weights.blame(item, 8 * count);
                }
            }
            parents.clear();
            parents.extend(numbers.drain(self.waiting..));
            starving.extend(nodes_of(&batch.dead).map(|node| parents[node]));
            numbers.extend(batch.children().iter().map(|child| parents[child.parent()]));
            self.push_children();
        }
        starving
    }

    /// If the result is false, the node is too large for a circuit.
    fn compile(&mut self, context: &mut Context<'_, '_>, chosen: &[u32], weighs: bool) -> bool {
        self.circuit.options.clone_from(&self.live);
        let fits = self.compiler.compile(
            context.model,
            chosen,
            self.trials.failures(weighs),
            &mut self.circuit,
        );
        context.meter.charge(compile_work(self.compiler.entries()));
        if fits {
            if cfg!(debug_assertions) {
                sanity::check(context.model, chosen, &self.circuit);
            }
            self.batch.prepare(&self.circuit);
            self.stack.resize_with(self.circuit.root.len().max(self.stack.len()), || vec![0]);
        }
        fits
    }

    /// Evaluates the top nodes, unless the sink says to stop. It was last asked at the work `polled`.
    fn advance(&mut self, context: &mut Context<'_, '_>, polled: &mut u64) -> bool {
        if context.meter.work() > *polled + context.tuning.poll {
            *polled = context.meter.work();
            if context.sink.poll() == Halt::Now {
                return false;
            }
        }
        let nodes = self.waiting.min(WIDTH);
        self.pop(nodes);
        self.evaluate(nodes, context.tuning.portable);
        let children = self.batch.children().len() * (6 + 2 * self.circuit.root.len());
        context.meter.charge(self.circuit.batch_work() + children as u64);
        true
    }

    /// Goes through the whole tree of a node, and counts its solutions.
    fn explore(
        &mut self,
        context: &mut Context<'_, '_>,
        chosen: &[u32],
        weighs: bool,
        most_work: u64,
        listing: bool,
    ) -> Option<u64> {
        if !self.compile(context, chosen, weighs) {
            return None;
        }
        let words = self.circuit.root.len();
        for (stack, &word) in self.stack.iter_mut().zip(&self.circuit.root) {
            stack[0] = word;
        }
        self.batch.probing = false;
        self.waiting = 1;
        self.numbers.clear();
        self.numbers.push(0);
        self.paths.clear();
        let mut solutions = 0;
        let mut batches = 0u64;
        let mut polled = context.meter.work();
        let last_work = polled + most_work;
        while self.waiting > 0 {
            let nodes = self.waiting.min(WIDTH);
            if context.meter.work() > last_work
                || nodes as u64 > context.meter.nodes_left()
                || !self.advance(context, &mut polled)
            {
                return None;
            }
            let children = self.batch.children().len();
            context.meter.nodes += nodes as u64;
            batches += 1;
            if batches.is_multiple_of(context.tuning.blame_every) {
                self.trials.blame(context.model.items.len(), self.batch.failures(&self.circuit));
            }
            solutions += bitset::size(&self.batch.solved.0) as u64;
            if (self.waiting + children) * words > MOST_WAITING
                || self.paths.nodes.len() + children > MOST_PATHS
            {
                return None;
            } else if listing {
                self.note_paths();
            }
            self.push_children();
        }
        Some(solutions)
    }

    /// Moves the top nodes into the batch.
    fn pop(&mut self, nodes: usize) {
        self.waiting -= nodes;
        for (stack, states) in
            self.stack[..self.circuit.root.len()].iter().zip(&mut self.batch.states)
        {
            let (full, rest) = stack[self.waiting..][..nodes].as_chunks();
            for (plane, words) in states.iter_mut().zip(full) {
                plane.0 = *words;
            }
            if !rest.is_empty() {
                states[full.len()].0[..rest.len()].copy_from_slice(rest);
            }
        }
    }

    fn evaluate(&mut self, nodes: usize, portable: bool) {
        let Sliced { batch, circuit, .. } = self;
        match Instructions::best(portable) {
            #[cfg(target_arch = "x86_64")]
            Instructions::Avx2(avx2) => match super::simd::Avx512::detect(avx2) {
                Some(avx512) => batch.evaluate(avx512, circuit, nodes),
                None => batch.evaluate(avx2, circuit, nodes),
            },
            Instructions::Portable => batch.evaluate(Portable, circuit, nodes),
        }
    }

    fn push_children(&mut self) {
        let Circuit { effects, adds, moves, .. } = &self.circuit;
        let children = self.batch.children();
        let start = self.waiting;
        let end = self.waiting + children.len();
        for (word, effects) in effects.chunks_exact(moves.len()).enumerate() {
            let stack = &mut self.stack[word];
            let states = &self.batch.states[word];
            if stack.len() < end {
                stack.resize(end, 0);
            }
            let pairs = stack[start..end].iter_mut().zip(children);
            let state = |node: usize| states[node / 8].0[node % 8];
            if adds[word] {
                for (to, child) in pairs {
                    *to = state(child.parent()) + effects[child.step()];
                }
            } else {
                for (to, child) in pairs {
                    *to = state(child.parent()) | effects[child.step()];
                }
            }
        }
        self.waiting = end;
    }

    fn note_paths(&mut self) {
        let Sliced { circuit, batch, numbers, parents, paths, .. } = self;
        parents.clear();
        parents.extend(numbers.drain(self.waiting..));
        paths.solutions.extend(nodes_of(&batch.solved).map(|node| parents[node]));
        let first = paths.nodes.len() as u32;
        paths.nodes.extend(batch.children().iter().map(|child| {
            (parents[child.parent()], circuit.options[circuit.moves[child.step()] as usize])
        }));
        numbers.extend(first..paths.nodes.len() as u32);
    }
}
