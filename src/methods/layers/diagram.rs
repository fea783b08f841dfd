//! The backward pass: the number of ways to finish from each state.
//!
//! The states that can finish are the nodes of a decision diagram, whose paths are the solutions. An
//! option is in as many solutions as there are ways to its edges, times ways on from them. Under a
//! weight a state holds its least weight, so only the lightest solutions are paths.

use super::front::Kept;
use super::limbs::{add_product, trimmed, try_subtract};
use super::stepper::Stepper;
use super::store::{Records, hash};
use crate::Count;

/// The work of looking a state up, and of adding a node.
const LOOKUP_WORK: u64 = 64;
const NODE_WORK: u64 = 128;

/// The option of an edge that takes none.
const NONE: u32 = u32::MAX;

/// The solutions in order. Of two, the earlier is the one that has the first option, in the order of
/// the layers, on which they differ. Node 0 is the end, and the last node is the start.
#[derive(Default)]
pub(crate) struct Diagram {
    /// The options that every solution has besides.
    pub(super) chosen: Vec<u32>,
    /// By node, and one more: where its edges and the limbs of its count start.
    starts: Vec<(u32, u32)>,
    /// (option, node), in the order of the solutions.
    edges: Vec<(u32, u32)>,
    limbs: Vec<u64>,
}

impl Diagram {
    /// Writes the solution with this rank, which must be less than their number, over `options`.
    pub fn unrank(&self, rank: &Count, options: &mut Vec<u32>) {
        options.clone_from(&self.chosen);
        let (mut rank, mut node) = (rank.limbs(), self.starts.len() - 2);
        while node > 0 {
            let (mut edge, end) = (self.starts[node].0 as usize, self.starts[node + 1].0 as usize);
            while edge + 1 < end && try_subtract(&mut rank, self.count(self.edges[edge].1)) {
                edge += 1;
            }
            let (option, next) = self.edges[edge];
            options.extend(Some(option).filter(|&option| option != NONE));
            node = next as usize;
        }
    }

    fn count(&self, node: u32) -> &[u64] {
        let span = &self.starts[node as usize..][..2];
        &self.limbs[span[0].1 as usize..span[1].1 as usize]
    }

    fn bytes(&self) -> usize {
        8 * (self.starts.len() + self.edges.len() + self.limbs.len())
    }
}

/// The nodes of one step, by their states.
#[derive(Default)]
struct Index {
    first: u32,
    states: Vec<u64>,
    /// Open addressing. A slot is 0, or the place of a state from 1.
    slots: Vec<u32>,
}

impl Index {
    /// An index with room for this many states, which are those of the nodes from `first` on.
    fn new(first: u32, states: usize) -> Index {
        Index { first, states: Vec::new(), slots: vec![0; states + states / 2 + 1] }
    }

    /// The slot that has a state, or else the empty one where it belongs.
    fn slot(&self, state: &[u64]) -> usize {
        let mut slot = (((hash(state, 0) >> 32) * self.slots.len() as u64) >> 32) as usize;
        while let Some(place) = self.slots[slot].checked_sub(1) {
            if self.states[place as usize * state.len()..].starts_with(state) {
                break;
            }
            slot = if slot + 1 == self.slots.len() { 0 } else { slot + 1 };
        }
        slot
    }

    fn insert(&mut self, state: &[u64]) {
        let slot = self.slot(state);
        self.states.extend_from_slice(state);
        self.slots[slot] = (self.states.len() / state.len()) as u32;
    }

    fn node(&self, state: &[u64]) -> Option<u32> {
        self.slots.first()?;
        Some(self.first + self.slots[self.slot(state)].checked_sub(1)?)
    }
}

/// A diagram in the making.
pub(super) struct Backward {
    kept: Kept,
    /// The part in hand, its step, and how many of its states are done.
    part: Records,
    step: usize,
    done: usize,
    /// By step, and then their bytes.
    indexes: Vec<Index>,
    bytes: usize,
    pub diagram: Diagram,
    /// By option: the limbs of its number of solutions. If they are wanted, no edge is kept.
    pub marginals: Option<Vec<Vec<u64>>>,
}

impl Backward {
    /// Starts from the state in which the solutions end. With the number of options, it finds their
    /// marginals.
    pub fn new(program: &dyn Stepper, kept: Kept, end: &[u64], options: Option<usize>) -> Backward {
        let step = program.layout().order.steps();
        let mut indexes: Vec<_> = (0..step).map(|_| Index::default()).collect();
        indexes.push(Index::new(0, 1));
        indexes[step].insert(end);
        let diagram =
            Diagram { starts: vec![(0, 0), (0, 1)], limbs: vec![1], ..Diagram::default() };
        let (part, bytes) = (Records::default(), step * size_of::<Index>());
        let marginals = options.map(|options| vec![Vec::new(); options]);
        Backward { kept, part, step, done: 0, indexes, bytes, diagram, marginals }
    }

    /// Whether it has outgrown this much memory, or its numbers of 32 bits.
    pub fn exceeds(&self, memory: usize) -> bool {
        let own = self.diagram.bytes();
        own + self.bytes + self.kept.bytes > memory || own / 8 > i32::MAX as usize
    }

    /// Goes on until `work` comes to the budget, and says whether all is done.
    pub fn advance(&mut self, program: &dyn Stepper, budget: u64, work: &mut u64) -> bool {
        let mut sum = Vec::new();
        while *work < budget {
            let Some((state, ways)) = self.part.get(self.done) else {
                let Some((step, part)) = self.kept.pop() else { return true };
                if step != self.step {
                    let states = self.kept.layers[step].iter().map(Records::len).sum::<usize>();
                    let first = self.diagram.starts.len() as u32 - 1;
                    self.indexes[step] = Index::new(first, states + part.len());
                    self.bytes += 4 * self.indexes[step].slots.len();
                }
                (self.step, self.part, self.done) = (step, part, 0);
                continue;
            };
            let Backward { indexes, diagram, marginals, .. } = self;
            let (first_edge, mut more) = (diagram.edges.len(), 0);
            sum.clear();
            *work += program.follow(self.step, state, &mut |option, step, state| {
                more += LOOKUP_WORK;
                let Some(node) = indexes[step].node(state) else { return };
                let onward = diagram.count(node);
                add_product(&mut sum, &[1], onward);
                more += 4 * (ways.len() * onward.len()) as u64;
                match (&mut *marginals, option) {
                    (Some(sums), Some(option)) => {
                        add_product(&mut sums[option as usize], ways, onward)
                    }
                    (Some(_), None) => {}
                    (None, _) => diagram.edges.push((option.unwrap_or(NONE), node)),
                }
            });
            if !sum.is_empty() {
                if let edges @ [(NONE, _), ..] = &mut diagram.edges[first_edge..] {
                    edges.rotate_left(1);
                }
                diagram.limbs.extend_from_slice(trimmed(&sum));
                diagram.starts.push((diagram.edges.len() as u32, diagram.limbs.len() as u32));
                indexes[self.step].insert(state);
                (self.bytes, more) = (self.bytes + size_of_val(state), more + NODE_WORK);
            }
            (self.done, *work) = (self.done + 1, *work + more);
        }
        false
    }
}
