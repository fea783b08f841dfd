//! The paths to the solutions of a sliced search, for a sink that listens.
//!
//! Batches meet solutions in no useful order. They are handed over afterwards, depth first with each
//! node's options ascending and the node itself last, so that what a sink leaves is a cube.

use crate::engine::context::Context;
use crate::engine::{Decision, Halt, Step};

/// The sink is asked whether to go on after this many solutions.
const POLL: u64 = 256;

/// A node on the way to a solution. Places are in the trie, where 0 is the root, or none.
#[derive(Clone, Copy, Default)]
struct Branch {
    option: u32,
    parent: u32,
    first_child: u32,
    next_sibling: u32,
    solved: bool,
}

#[derive(Default)]
pub(super) struct Paths {
    /// By node, in the order of their birth: its parent, and the option that leads to it.
    pub nodes: Vec<(u32, u32)>,
    pub solutions: Vec<u32>,
    trie: Vec<Branch>,
    /// By node: its place in the trie, or 0.
    places: Vec<u32>,
    climb: Vec<u32>,
}

impl Paths {
    /// Leaves only the root.
    pub fn clear(&mut self) {
        self.nodes.clear();
        self.nodes.push((0, 0));
        self.solutions.clear();
    }

    /// Reports each solution with the `chosen` options. If the result is false the run must end, and
    /// the steps to what remains have been pushed, the deepest first.
    pub fn report(
        &mut self,
        context: &mut Context<'_, '_>,
        chosen: &mut Vec<u32>,
        steps: &mut Vec<Step>,
    ) -> bool {
        if self.solutions.is_empty() {
            return true;
        }
        self.grow_trie();
        let depth = chosen.len();
        let mut at = 0;
        let mut entering = true;
        loop {
            let Branch { parent, first_child, next_sibling, solved, .. } = self.trie[at];
            if entering && first_child != 0 {
                at = first_child as usize;
                chosen.push(self.trie[at].option);
                continue;
            }
            let halted = context.found % POLL == POLL - 1 && context.sink.poll() == Halt::Now;
            if solved && (halted || context.is_paused() || !context.report(chosen)) {
                chosen.truncate(depth);
                self.unwind(at, steps);
                return false;
            } else if at == 0 {
                return true;
            }
            chosen.pop();
            entering = next_sibling != 0;
            at = if entering { next_sibling } else { parent } as usize;
            if entering {
                chosen.push(self.trie[at].option);
            }
        }
    }

    fn grow_trie(&mut self) {
        let Paths { nodes, solutions, trie, places, climb } = self;
        trie.clear();
        trie.push(Branch::default());
        places.clear();
        places.resize(nodes.len(), 0);
        for &solution in solutions.iter() {
            let mut node = solution;
            while node != 0 && places[node as usize] == 0 {
                climb.push(node);
                node = nodes[node as usize].0;
            }
            let mut parent = places[node as usize];
            while let Some(node) = climb.pop() {
                let option = nodes[node as usize].1;
                let place = trie.len() as u32;
                let mut before = 0;
                let mut next_sibling = trie[parent as usize].first_child;
                while next_sibling != 0 && trie[next_sibling as usize].option < option {
                    before = next_sibling;
                    next_sibling = trie[next_sibling as usize].next_sibling;
                }
                match before {
                    0 => trie[parent as usize].first_child = place,
                    _ => trie[before as usize].next_sibling = place,
                }
                trie.push(Branch { option, parent, next_sibling, ..Branch::default() });
                places[node as usize] = place;
                parent = place;
            }
            trie[parent as usize].solved = true;
        }
    }

    /// The steps to the solution at a place in the trie. A solution that holds the option of an
    /// earlier sibling, and those above it, has been reported.
    fn unwind(&self, mut at: usize, steps: &mut Vec<Step>) {
        let exclude_children = |steps: &mut Vec<Step>, parent: usize, end: usize| {
            let mut child = self.trie[parent].first_child as usize;
            while child != end {
                steps.push(Step::forced(Decision::Out(self.trie[child].option)));
                child = self.trie[child].next_sibling as usize;
            }
        };
        exclude_children(steps, at, 0);
        while at != 0 {
            let Branch { option, parent, next_sibling, .. } = self.trie[at];
            let more = next_sibling != 0 || self.trie[parent as usize].solved;
            steps.push(Step::first_of(1 + u32::from(more), Decision::In(option)));
            exclude_children(steps, parent as usize, at);
            at = parent as usize;
        }
    }
}
