//! Backtracking, with a line for each node that it leaves.
//!
//! Invariant: unit propagation from the options that were branched on, with the constraints in the log,
//! gives all that the links have been told. So once a node is closed, "not all of those options" follows
//! by it. That clause then puts the last of them out, and the lines below it are dropped.

use super::budget::Budget;
use super::cut::{Cut, Effect};
use super::log::Log;
use super::programme::Programme;
use super::prover::{Claim, Objective, Outcome, Prover};
use crate::analysis::linear::Basis;
use crate::engine::{Branching, Cube, Decision, Links};
use crate::work::WorkBudget;

/// The work of a node, and of a link that changes.
const NODE_WORK: usize = 200;
const UPDATE_WORK: usize = 16;

/// The most places of all the bases that are kept for going back to.
const SAVED_PLACES: usize = 1 << 22;

struct Tree<'c> {
    claim: &'c Claim<'c>,
    /// It is `None` if the givens clash.
    links: Option<Links<'c>>,
    forks: Vec<Fork>,
    cut: Cut<'c>,
    budget_rule: Option<Budget>,
    programme: Option<Programme>,
    solutions: u64,
}

struct Fork {
    option: u32,
    /// The depth of the links before it.
    depth: usize,
    basis: Option<Basis>,
}

/// What became of a node.
enum Visit {
    Closed,
    Solved,
    /// It is to be visited again.
    Unfinished,
    Forked(Fork),
}

pub(super) fn with_budget_rule<'c>(claim: &'c Claim<'c>) -> Box<dyn Prover + 'c> {
    Box::new(Tree { budget_rule: Budget::of(claim), ..Tree::new(claim) })
}

pub(super) fn with_simplex<'c>(claim: &'c Claim<'c>) -> Box<dyn Prover + 'c> {
    Box::new(Tree { programme: Some(Programme::new(claim)), ..Tree::new(claim) })
}

impl Prover for Tree<'_> {
    fn run(
        &mut self,
        log: &mut Log<'_>,
        budget: &mut WorkBudget,
        nodes: &mut u64,
    ) -> Option<Outcome> {
        let Some(mut links) = self.links.take() else {
            log.clause([]);
            return Some(Outcome::Proved(0));
        };
        let outcome = loop {
            *nodes += 1;
            if let Some(outcome) = self.step(&mut links, log, budget) {
                break Some(outcome);
            }
            let updates = UPDATE_WORK * links.take_updates() as usize;
            if budget.spend(NODE_WORK + updates + std::mem::take(&mut self.cut.work)).is_none() {
                break None;
            }
        };
        self.links = Some(links);
        outcome
    }
}

impl<'c> Tree<'c> {
    fn new(claim: &'c Claim<'c>) -> Tree<'c> {
        Tree {
            claim,
            links: claim.links(),
            forks: Vec::new(),
            cut: Cut::new(claim),
            budget_rule: None,
            programme: None,
            solutions: 0,
        }
    }

    /// Visits a node, and moves on to the next.
    fn step(
        &mut self,
        links: &mut Links<'_>,
        log: &mut Log<'_>,
        budget: &mut WorkBudget,
    ) -> Option<Outcome> {
        match self.visit(links, log, budget) {
            Visit::Unfinished => return None,
            Visit::Forked(fork) => {
                links.apply(Decision::In(fork.option));
                self.forks.push(fork);
                log.set_level(self.forks.len());
                return None;
            }
            Visit::Solved if !self.claim.lists => {
                return Some(Outcome::Counterexample(links.chosen().to_vec()));
            }
            Visit::Solved => {
                log.listed_solution(links.chosen());
                self.solutions += 1;
            }
            Visit::Closed => {}
        }
        log.set_level(self.forks.len().saturating_sub(1));
        log.clause(self.forks.iter().map(|fork| (fork.option + 1, false)));
        let Some(fork) = self.forks.pop() else { return Some(Outcome::Proved(self.solutions)) };
        log.wipe_above();
        links.undo_to(fork.depth);
        links.apply(Decision::Out(fork.option));
        if let (Some(programme), Some(basis)) = (&mut self.programme, &fork.basis) {
            programme.go_back(basis);
        }
        None
    }

    fn visit(
        &mut self,
        links: &mut Links<'_>,
        log: &mut Log<'_>,
        budget: &mut WorkBudget,
    ) -> Visit {
        let mut next = match propagate(links) {
            Branching::Dead(_) => return Visit::Closed,
            Branching::Leaf => {
                let is_costly = |all: &Objective| all.cost(links.chosen()) > all.limit;
                let is_costly = self.claim.objective.as_ref().is_some_and(is_costly);
                return if is_costly { Visit::Closed } else { Visit::Solved };
            }
            Branching::Item { item, .. } => links.column(item).next(),
            Branching::Free(option) => Some(option),
        };
        let has_prices = if let Some(programme) = &mut self.programme {
            if !programme.set_prices(links, &mut self.cut, budget) {
                return Visit::Unfinished;
            }
            true
        } else if let Some(rule) = self.budget_rule {
            rule.set_prices(self.claim, links, &mut self.cut);
            true
        } else {
            self.cut.cost_price = 1;
            self.claim.objective.is_some()
        };
        match if has_prices { self.cut.apply(links, log) } else { Effect::None } {
            Effect::Closed => return Visit::Closed,
            Effect::Narrowed => return Visit::Unfinished,
            Effect::None => {}
        }
        let mut basis = None;
        if let Some(programme) = &mut self.programme {
            let (fraction, at) = programme.branch(links, budget);
            next = fraction.or(next);
            basis = (self.forks.len() * self.claim.model.items.len() < SAVED_PLACES).then_some(at);
        }
        next.map_or(Visit::Closed, |option| {
            Visit::Forked(Fork { option, depth: links.depth(), basis })
        })
    }
}

/// Makes the forced moves, and gives what is to be done then.
fn propagate(links: &mut Links<'_>) -> Branching {
    loop {
        if let Err(item) = links.settle(&mut Cube::of([]), false) {
            return Branching::Dead(item);
        }
        let choice = links.quick_choice(None);
        let Branching::Item { item, degree: 1 } = choice else { return choice };
        let Some(option) = links.column(item).next() else { return Branching::Dead(item) };
        links.apply(Decision::In(option));
    }
}
