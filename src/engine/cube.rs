//! Cubes, which are subproblems, and the compact form in which a search keeps those that are open.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::Guide;
use crate::Count;
use crate::problem::Entry;
use crate::random::Random;

/// A restriction of a problem. A decision and its opposite partition the solutions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Decision {
    /// The option is chosen.
    In(u32),
    /// The option is not chosen.
    Out(u32),
    /// Some chosen option gives the item this colour.
    Gives(Entry),
    /// None does.
    Withholds(Entry),
}

impl Decision {
    /// A decision on an option, as the number that hashes take.
    pub fn code(self) -> u64 {
        match self {
            Decision::In(option) => 2 * u64::from(option),
            Decision::Out(option) => 2 * u64::from(option) + 1,
            Decision::Gives(_) | Decision::Withholds(_) => unreachable!("only options are hashed"),
        }
    }

    pub fn opposite(self) -> Decision {
        match self {
            Decision::In(option) => Decision::Out(option),
            Decision::Out(option) => Decision::In(option),
            Decision::Gives(entry) => Decision::Withholds(entry),
            Decision::Withholds(entry) => Decision::Gives(entry),
        }
    }
}

/// A decision on the way down a search tree.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Step {
    pub decision: Decision,
    /// Whether the opposite branch is still to be searched.
    pub open: bool,
    /// A guess at this branch's part of its parent's subtree. It only serves progress reports.
    pub share: f32,
}

impl Step {
    /// A step whose opposite has no solution, or is none of this cube's business.
    pub fn forced(decision: Decision) -> Step {
        Step { decision, open: false, share: 1.0 }
    }

    /// The first of `degree` branches of about equal size.
    pub fn first_of(degree: u32, decision: Decision) -> Step {
        Step { decision, open: degree > 1, share: 1.0 / degree as f32 }
    }

    /// The step into the other branch, once this one is done.
    pub fn other_branch(self) -> Step {
        Step { decision: self.decision.opposite(), open: false, share: 1.0 - self.share }
    }
}

/// The symmetries under which a subproblem's solutions may still have an earlier image.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Ties {
    /// How many leading steps of the cube define "earlier".
    pub prefix: usize,
    /// Places in the group's list of elements. It is empty if every solution is canonical.
    pub elements: Arc<[u32]>,
}

/// A subproblem, as a path of decisions from the root.
///
/// Each *open* step carries one more cube along: the decisions before it, and its opposite. So one
/// path holds all that a depth-first search has left. The *current* cube is that of all the steps.
#[derive(Clone, Debug)]
pub(crate) struct Cube {
    steps: Vec<Step>,
    /// The part of the whole search that the cube's root stands for.
    pub mass: f64,
    /// How many solutions each one here stands for. If it is `None`, and the question has a listed
    /// group, that follows from the ties.
    pub weight: Option<Count>,
    pub ties: Ties,
    /// An oriented cost that no solution of interest here is known to beat.
    pub bound: i128,
    /// The leading steps whose decisions have not changed since `take_unchanged`.
    unchanged: usize,
    /// The run that last searched it, or 0.
    stamp: usize,
}

impl Cube {
    pub fn new(steps: Vec<Step>, mass: f64, ties: Ties) -> Cube {
        Cube { steps, mass, weight: None, ties, bound: i128::MIN, unchanged: 0, stamp: 0 }
    }

    /// The cube of a single subproblem.
    pub fn of(decisions: impl IntoIterator<Item = Decision>) -> Cube {
        Cube::new(decisions.into_iter().map(Step::forced).collect(), 1.0, Ties::default())
    }

    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    /// The current subproblem.
    pub fn decisions(&self) -> impl Iterator<Item = Decision> {
        self.steps.iter().map(|step| step.decision)
    }

    pub fn len(&self) -> usize {
        self.steps.len()
    }

    pub fn push(&mut self, step: Step) {
        self.steps.push(step);
    }

    pub fn truncate(&mut self, length: usize) {
        self.steps.truncate(length);
        self.unchanged = self.unchanged.min(length);
    }

    /// Leaves the current subproblem for the deepest other one that shares its first `floor`
    /// steps. If there is none, the cube is cut to those steps and the result is false.
    pub fn backtrack(&mut self, floor: usize) -> bool {
        let Some(open) = self.steps[floor..].iter().rposition(|step| step.open) else {
            self.truncate(floor);
            return false;
        };
        let other = self.steps[floor + open].other_branch();
        self.truncate(floor + open);
        self.push(other);
        true
    }

    /// Takes out the shallowest waiting subproblem, which is likely to be the largest.
    pub fn split(&mut self, guide: &Guide) -> Option<Cube> {
        let open = self.steps.iter().position(|step| step.open)?;
        if self.completion(guide) == Some(open) {
            return None;
        }
        self.steps[open].open = false;
        let mut steps = self.steps[..=open].to_vec();
        steps[open] = steps[open].other_branch();
        let weight = self.weight.clone();
        Some(Cube { weight, bound: self.bound, ..Cube::new(steps, self.mass, self.ties.clone()) })
    }

    /// The same subproblems, each as a cube with no open step. The current one is last.
    pub fn unfolded(mut self, guide: &Guide) -> Vec<Cube> {
        let mut cubes = Vec::new();
        while let Some(cube) = self.split(guide) {
            cubes.push(cube);
        }
        // The search for a completion starts again.
        if let Some(depth) = self.completion(guide) {
            self.truncate(depth);
        }
        cubes.push(self);
        cubes
    }

    /// The first open step on an option outside the projection. The subproblems from there on are
    /// ways to complete one projected solution, so the first that succeeds ends them all.
    pub(super) fn completion(&self, guide: &Guide) -> Option<usize> {
        let is_hidden = |step: &Step| match step.decision {
            Decision::In(option) | Decision::Out(option) => step.open && !guide.shows(option),
            Decision::Gives(_) | Decision::Withholds(_) => false,
        };
        guide.projects().then(|| self.steps.iter().position(is_hidden))?
    }

    /// Keeps one of the subproblems, picked by their shares, and gives the chance that it had.
    pub fn narrow(&mut self, random: &mut Random) -> f64 {
        // A branch that is partly done has less left than its share says.
        let mut left = vec![1.0; self.len() + 1];
        let share = |step: &Step| f64::from(step.share).clamp(0.01, 0.99);
        for (depth, step) in self.steps.iter().enumerate().rev() {
            let waiting = if step.open { 1.0 - share(step) } else { 0.0 };
            let inside = if step.share < 1.0 { share(step) } else { 1.0 };
            left[depth] = (waiting + inside * left[depth + 1]).max(1e-3);
        }
        let mut chance = 1.0;
        for (depth, left) in left[..self.len()].iter().enumerate() {
            let step = self.steps[depth];
            if step.open {
                let turn = ((1.0 - share(&step)) / left).min(0.999);
                if random.fraction() < turn {
                    self.truncate(depth);
                    self.push(step.other_branch());
                    return chance * turn;
                }
                self.steps[depth].open = false;
                chance *= 1.0 - turn;
            }
        }
        chance
    }

    /// A guess at the part of the whole search that these subproblems make up.
    pub fn remaining(&self) -> f64 {
        let mut waiting = 0.0;
        let mut current = self.mass;
        for step in &self.steps {
            let inside = current * f64::from(step.share);
            if step.open {
                waiting += current - inside;
            }
            current = inside;
        }
        waiting + current
    }

    /// How many leading decisions are as they were at the last call. An engine that has applied
    /// them need not do so again, which keeps a search of any depth linear.
    pub fn take_unchanged(&mut self) -> usize {
        std::mem::replace(&mut self.unchanged, self.steps.len())
    }

    /// Starts a worker's run, given the stamp of its last. Unless that was also the last run on this
    /// cube, nothing that the worker's engines have applied counts as unchanged.
    pub fn claim(&mut self, stamp: &mut usize) {
        static RUNS: AtomicUsize = AtomicUsize::new(1);
        if self.stamp != *stamp {
            self.unchanged = 0;
        }
        *stamp = RUNS.fetch_add(1, Ordering::Relaxed);
        self.stamp = *stamp;
    }
}
