//! The bitset kernel: a depth-first search with nothing to undo.
//!
//! The live options are a bitset, and each option has the bitset of those that fit with it, so a
//! step is one AND. The options of all items are counted at once, a byte each, in vector registers.
//! Before it branches, a node may get what its subtree is expected to pay for (see `policy`): a
//! narrower table, a probe of its options, or the sliced search in place of this one.
//!
//! Invariant: the solutions below a node are the chosen options with some of its live ones. The
//! kernel recurses, to a bounded depth. When it has to stop, it unwinds into the cube.

mod branching;
mod build;
#[cfg(any(test, fuzzing))]
mod by_turns;
mod claims;
mod covering;
mod descent;
mod dispatch;
mod forecast;
mod general;
mod pack;
mod policy;
mod replay;
mod rules;
mod sanity;
mod scan;
mod shape;
mod shrink;
mod state;
mod sums;
mod survey;
mod table;
mod view;

use descent::{Descent, Flow, Memory};
pub(crate) use policy::Policy;
use replay::{Refusal, Replay};
pub(super) use survey::Remains;
pub(super) use table::Table;

use super::Cube;
use super::context::{Context, NODE_WORK};

/// How a run on the current subproblem ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Outcome {
    /// It has been searched, and the cube is as it was.
    Done,
    /// The run is over, and the cube holds what remains.
    Suspended,
    /// The cube holds what remains, and the run may go on with it.
    Deepened,
    /// The cube holds what remains, and its current subproblem is a completion too deep to recurse.
    Incomplete,
    /// Nothing was done, because the table has no column for a colour that the cube decides.
    Declined,
}

/// What one worker keeps from run to run, and so from cube to cube.
#[derive(Default)]
pub(super) struct Kernel {
    memory: Memory,
    /// How many options were chosen before the table was made.
    base: usize,
    replay: Replay,
}

impl Kernel {
    /// Turns to a table that was made after these options had been chosen.
    pub fn rebase(&mut self, chosen: &[u32]) {
        self.memory.chosen.clear();
        self.memory.chosen.extend(chosen);
        self.base = chosen.len();
        self.replay = Replay::default();
        self.memory.root_probed = false;
    }

    /// Searches the cube's current subproblem. The table stands for its first `depth` steps.
    pub fn run(
        &mut self,
        table: &Table,
        depth: usize,
        context: &mut Context<'_, '_>,
        cube: &mut Cube,
    ) -> Outcome {
        let Kernel { memory, base, replay } = self;
        memory.chosen.truncate(*base);
        let mut descent = Descent::new(context, memory);
        descent.probe_root(table, replay.root(table));
        descent.end();
        let steps = &cube.steps()[depth..];
        let node = match replay.follow(context.model, table, steps, &mut memory.chosen) {
            Err(Refusal::NoColumn) => return Outcome::Declined,
            _ if !context.begin_node(NODE_WORK + steps.len() as u64 * table.node_work / 4) => {
                return Outcome::Suspended;
            }
            Err(Refusal::Clash) => return Outcome::Done,
            Ok(node) => node,
        };
        let mut descent = Descent::new(context, memory);
        let outcome = match descent.start(table, node) {
            Flow::Done | Flow::Completed => Outcome::Done,
            Flow::Stopped if descent.incomplete => Outcome::Incomplete,
            Flow::Stopped if descent.too_deep => Outcome::Deepened,
            Flow::Stopped => Outcome::Suspended,
        };
        descent.end();
        for step in memory.unwound.drain(..).rev() {
            cube.push(step);
        }
        outcome
    }
}
