//! The leaves into which symmetry has split a question so far.
//!
//! Invariant: the count of the question is the sum, over the leaves, of a leaf's weight times its
//! count. Where one solution will do, a leaf only stands for others that are no better.
//!
//! Each leaf that is split has the symmetry of its own residual problem found anew. That is at least
//! the stabiliser of its decisions, and often more: it no longer matters in which order they came.

use std::cmp::Ordering;
use std::collections::BinaryHeap;

use super::branching::{Branch, Node};
use crate::Count;
use crate::analysis::symmetry::{Graph, detect};
use crate::engine::{Branching, Cube, Decision, Links, Setup};
use crate::sort;
use crate::work::WorkBudget;

/// The work, for each entry, of bringing the links to a leaf.
const ENTRY_WORK: usize = 16;

/// The most decisions in all its leaves.
const MOST_DECISIONS: usize = 1 << 21;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Growth {
    Grown,
    /// The budget ran out, and the tree is as it was.
    Starved,
    Done,
}

struct Leaf {
    decisions: Vec<Decision>,
    weight: Count,
    /// A guess at its part of a search without symmetry.
    mass: f64,
    /// The part of that which its known symmetry could save.
    promise: f64,
    /// It breaks ties between leaves.
    number: usize,
}

pub(super) struct Tree<'p> {
    setup: Setup<'p>,
    links: Links<'p>,
    is_single: bool,
    /// It stops growing when it could lose no more than this part of its mass.
    negligible: f64,
    /// See [`Node::most_orbits`].
    most_orbits: usize,
    leaves: BinaryHeap<Leaf>,
    // Sums over the leaves, and the number that there have been.
    mass: f64,
    promise: f64,
    decisions: usize,
    made: usize,
}

impl<'p> Tree<'p> {
    pub fn new(
        setup: &Setup<'p>,
        root: &Cube,
        is_single: bool,
        negligible: f64,
        most_orbits: usize,
    ) -> Tree<'p> {
        let mut tree = Tree {
            setup: setup.clone(),
            links: Links::new(setup.model, &setup.guide),
            is_single,
            negligible,
            most_orbits,
            leaves: BinaryHeap::new(),
            mass: 0.0,
            promise: 0.0,
            decisions: 0,
            made: 0,
        };
        tree.add(root.decisions().collect(), 1.into(), 1.0, f64::INFINITY);
        tree
    }

    pub fn len(&self) -> usize {
        self.leaves.len()
    }

    pub fn mass(&self) -> f64 {
        self.leaves.iter().map(|leaf| leaf.mass).sum()
    }

    /// The leaves, the largest last.
    pub fn cubes(&self) -> Vec<Cube> {
        let mut leaves: Vec<_> = self.leaves.iter().collect();
        sort::by(&mut leaves, |a, b| a.mass.total_cmp(&b.mass).then(b.number.cmp(&a.number)));
        let cube = |leaf: &Leaf| {
            let mut cube = Cube::of(leaf.decisions.iter().copied());
            cube.mass = leaf.mass;
            cube.weight = Some(leaf.weight.clone());
            cube
        };
        leaves.into_iter().map(cube).collect()
    }

    /// Splits the leaf that promises most. Unless it `settles` for a subgroup, it needs the budget to
    /// find the whole group.
    pub fn grow(&mut self, budget: &mut WorkBudget<'_>, settles: bool) -> Growth {
        let is_worth_it = self.promise > self.negligible * self.mass;
        let goes_on = is_worth_it && self.decisions < MOST_DECISIONS;
        let Some(leaf) = self.leaves.peek().filter(|leaf| goes_on && leaf.promise > 0.0) else {
            return Growth::Done;
        };
        let mut path = leaf.decisions.clone();
        let Some(branches) = self.branch(&mut path, budget, settles) else {
            return Growth::Starved;
        };
        let Some(leaf) = self.leaves.pop() else { return Growth::Done };
        self.mass -= leaf.mass;
        self.promise -= leaf.promise;
        self.decisions -= leaf.decisions.len();
        for Branch { decisions, weight, share, order } in branches {
            let decisions = [&path[..], &decisions].concat();
            let weight = leaf.weight.clone() * weight.into();
            self.add(decisions, weight, (leaf.mass * share).max(1e-280), order);
        }
        if self.mass < leaf.mass / 1024.0 {
            // The running sums have lost their digits.
            self.mass = self.mass();
            self.promise = self.leaves.iter().map(|leaf| leaf.promise).sum();
        }
        Growth::Grown
    }

    /// Adds a leaf that is known to have a group of this order.
    fn add(&mut self, decisions: Vec<Decision>, weight: Count, mass: f64, order: f64) {
        let promise = if order > 1.5 { mass - mass / order } else { 0.0 };
        self.mass += mass;
        self.promise += promise;
        self.decisions += decisions.len();
        self.made += 1;
        self.leaves.push(Leaf { decisions, weight, mass, promise, number: self.made });
    }

    /// Extends a path by its forced moves, and gives the branches below it.
    fn branch(
        &mut self,
        path: &mut Vec<Decision>,
        budget: &mut WorkBudget,
        settles: bool,
    ) -> Option<Vec<Branch>> {
        let Setup { model, guide, sense, .. } = &self.setup;
        let links = &mut self.links;
        budget.spend(ENTRY_WORK * model.entries.len())?;
        links.undo_to(0);
        if !path.iter().all(|&decision| links.apply(decision)) {
            return Some(Vec::new());
        }
        loop {
            match links.least_degree() {
                Branching::Dead(_) => return Some(Vec::new()),
                Branching::Item { item, degree: 1 } => {
                    path.push(Decision::In(links.column(item).min()?))
                }
                _ => break,
            }
            links.apply(path[path.len() - 1]);
        }
        let mark = |option| (sense.map_or(0, |_| model.cost(option)), guide.shows(option).into());
        let graph =
            Graph::of_residual(model, (&links.live_options(), links.used()), &mark, budget)?;
        let group = detect(&graph, None, budget);
        if !group.is_whole {
            if !settles || budget.is_halted {
                return None;
            }
            budget.limit = budget.limit.saturating_mul(2);
        }
        let most_orbits = self.most_orbits;
        Node { model, guide, links, graph: &graph, budget, most_orbits }
            .branches(group, self.is_single)
    }
}

impl Ord for Leaf {
    fn cmp(&self, other: &Leaf) -> Ordering {
        self.promise.total_cmp(&other.promise).then(other.number.cmp(&self.number))
    }
}

impl PartialOrd for Leaf {
    fn partial_cmp(&self, other: &Leaf) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Leaf {
    fn eq(&self, other: &Leaf) -> bool {
        self.number == other.number
    }
}

impl Eq for Leaf {}
