//! Searching one branch of each orbit, under the symmetries that the problem turns out to have.
//!
//! This method does not search. It splits its cube into cubes with weights, which hold fewer
//! solutions in all, and goes on to split those while that is paid for.

mod branching;
mod prefixes;
mod tree;

pub(crate) use prefixes::prefixes;
use tree::{Growth, Tree};

use super::goal::Goal;
use super::method::{Method, Slice, Status};
use super::task::Task;
use crate::engine::{Budget, Cube, Halt, Setup, Sink};
use crate::problem::Sense;
use crate::work::WorkBudget;

/// The usual work, for each entry, of finding a small group.
pub(crate) const ENTRY_WORK: u64 = 400;

/// A tree is offered once it has shrunk by this much, or by a little if it is to grow no more.
const STEP: f64 = 0.6;
const LAST_STEP: f64 = 0.9;

/// From this much work for one node on, a subgroup will do.
const PATIENCE: u64 = 1 << 32;

/// An item with more orbits than this would have too many branches by subsets, and each is dear to make.
const MOST_ORBITS: usize = 256;

struct Orbits<'p> {
    setup: Setup<'p>,
    is_single: bool,
    memory: usize,
    tree: Option<Tree<'p>>,
    /// The work that one node may take. It grows whenever that is not enough.
    allowance: u64,
    /// The mass of the last tree that was offered.
    offered: f64,
}

/// A hook need not treat symmetric solutions alike. Several solutions cannot be shown by one, so in a
/// list the cubes only serve to show that there is none.
pub(crate) fn serves(task: &Task<'_>) -> bool {
    task.pruners.is_empty()
        && (matches!(task.goal, Goal::Count | Goal::BySize | Goal::ByCost | Goal::All)
            || task.goal.is_single())
}

pub(crate) fn start<'p>(task: &Task<'p>) -> Box<dyn Method + 'p> {
    let mut setup = task.setup.clone();
    if task.goal == Goal::ByCost {
        // Symmetries keep costs only where those have a sense.
        setup.sense.get_or_insert(Sense::Least);
    }
    let allowance = setup.tuning.first_slice + 2 * ENTRY_WORK * setup.model.entries.len() as u64;
    Box::new(Orbits {
        setup,
        is_single: task.goal.is_single() || task.goal == Goal::All,
        memory: task.memory,
        tree: None,
        allowance,
        offered: 1.0,
    })
}

/// Cubes with weights that stand for all the solutions of `root`, with masses that add up to 1,
/// as far as a fixed effort gets. The result is `None` if it was told to halt.
///
/// Shards are cut from these, and hold them. Those of format 2 do not, so the tests pin them.
pub(crate) fn roots(
    setup: &Setup<'_>,
    root: &Cube,
    halt: &mut dyn FnMut() -> bool,
) -> Option<Vec<Cube>> {
    const WORK: u64 = 1 << 27;
    const ENTRY_WORK: u64 = 1 << 12;
    const LEAVES: usize = 1 << 10;
    const NEGLIGIBLE: f64 = 1.0 / 16.0;
    let work_budget =
        &mut WorkBudget::new(WORK + ENTRY_WORK * setup.model.entries.len() as u64, halt);
    let mut tree = Tree::new(setup, root, false, NEGLIGIBLE, usize::MAX);
    while tree.len() < LEAVES && tree.grow(work_budget, false) == Growth::Grown {}
    let mass = tree.mass();
    let mut cubes = if mass < STEP { tree.cubes() } else { vec![root.clone()] };
    if mass < STEP {
        for cube in &mut cubes {
            cube.mass /= mass;
        }
    }
    (!work_budget.is_halted).then_some(cubes)
}

impl Method for Orbits<'_> {
    fn run(&mut self, cube: &mut Cube, budget: Budget, sink: &mut dyn Sink) -> Slice {
        let tree = self.tree.get_or_insert_with(|| {
            Tree::new(
                &self.setup,
                cube,
                self.is_single,
                self.setup.tuning.negligible_mass,
                MOST_ORBITS,
            )
        });
        let halt = &mut || sink.poll() == Halt::Now;
        let mut work_budget = WorkBudget::new(0, halt).with_memory(self.memory / 2);
        let mut growth = Growth::Grown;
        while growth == Growth::Grown && work_budget.spent < budget.work {
            work_budget.limit = work_budget.spent + self.allowance;
            growth = tree.grow(&mut work_budget, self.allowance >= PATIENCE);
        }
        if growth == Growth::Starved && !work_budget.is_halted {
            self.allowance = self.allowance.saturating_mul(4).min(1 << 60);
        }
        let is_done = growth == Growth::Done || work_budget.is_out_of_memory;
        let mass = tree.mass();
        let status = if mass < self.offered * if is_done { LAST_STEP } else { STEP } {
            self.offered = mass;
            Status::Split(tree.cubes())
        } else if is_done {
            Status::GaveUp
        } else {
            Status::Running(None)
        };
        Slice::of(work_budget.spent, status)
    }
}
