//! The loop of the clause learner: propagate, and then learn, restart or decide.

use super::Literal;
use super::analysis::Analysis;
use super::assignment::{Conflict, Reason};
use super::clauses::Change;
use super::formula::Formula;
use super::order::Order;
use super::phases::Phases;
use super::propagator::Propagator;
use super::schedule::{Restart, Schedule};
use super::walk::Walk;
use crate::random::Random;
use crate::work::WorkBudget;

/// The work of taking a variable off the heap.
const POP_WORK: u64 = 80;

pub(crate) enum Verdict {
    Satisfied,
    Refuted,
    Unknown,
}

pub(super) struct Search {
    pub propagator: Propagator,
    analysis: Analysis,
    order: Order,
    phases: Phases,
    schedule: Schedule,
    walk: Option<Walk>,
    random: Random,
}

impl Search {
    /// The result is `None` if the formula is plainly false.
    pub fn new(formula: Formula, mut random: Random, first_conflicts: u64) -> Option<Search> {
        let variables = formula.variables;
        Some(Search {
            walk: Walk::new(&formula, &mut random),
            propagator: Propagator::new(formula)?,
            analysis: Analysis::new(variables),
            order: Order::new(variables, &mut random),
            phases: Phases::new(variables),
            schedule: Schedule::new(first_conflicts),
            random,
        })
    }

    pub fn conflicts(&self) -> u64 {
        self.schedule.conflicts
    }

    pub fn is_true(&self, literal: Literal) -> bool {
        self.propagator.now.is_true(literal)
    }

    /// Searches until there is a verdict, the budget runs out, or there have been this many conflicts in all.
    pub fn run(&mut self, budget: &mut WorkBudget<'_>, conflicts: u64) -> Verdict {
        loop {
            if let Err(conflict) = self.propagator.propagate() {
                if self.propagator.now.level() == 0 {
                    return Verdict::Refuted;
                }
                self.learn(conflict);
            } else if let Some(restart) = self.schedule.take_restart() {
                self.restart(restart);
            } else if let Some(variable) = self.next_variable() {
                let literal = self.phases.literal(variable, self.schedule.is_stable());
                self.propagator.now.decide(literal);
            } else {
                return Verdict::Satisfied;
            }
            let mut work = std::mem::take(&mut self.propagator.work);
            work += self.walk(work);
            if budget.spend(work as usize).is_none() || self.conflicts() >= conflicts {
                return Verdict::Unknown;
            }
        }
    }

    /// Adds a clause for good. If the result is false, the formula has become false.
    pub fn require(&mut self, mut clause: Vec<Literal>) -> bool {
        self.undo_to(0);
        self.walk = None;
        clause.retain(|&literal| !self.propagator.now.is_false(literal));
        self.propagator.require(&clause)
    }

    /// Gives local search its share beside this much other work, and says what it took. If it finds a
    /// solution, the next descent goes straight there.
    fn walk(&mut self, beside: u64) -> u64 {
        let Some(walk) = &mut self.walk else { return 0 };
        let work = walk.take_share(beside, &mut self.random);
        if let Some(solution) = walk.solution() {
            self.walk = None;
            self.undo_to(0);
            self.phases = Phases::of(solution);
        }
        work
    }

    /// Learns a clause, and goes back to where that implies its first literal.
    fn learn(&mut self, conflict: Conflict) {
        let is_stable = self.schedule.is_stable();
        if is_stable {
            let now = &self.propagator.now;
            self.phases.aim_at(&now.trail[..now.end_of(now.level() - 1)]);
        }
        let glue = self.analysis.learn(&mut self.propagator, conflict, &mut self.order);
        self.order.decay(if is_stable { 0.96 } else { 0.92 });
        self.schedule.note_conflict(glue);
        let second = self.analysis.clause.get(1);
        self.undo_to(second.map_or(0, |&literal| self.propagator.now.level_of(literal)));

        let clause = &self.analysis.clause;
        let Propagator { now, clauses, .. } = &mut self.propagator;
        clauses.note(Change::Learnt, clause);
        let reason = if clause.len() == 1 { Reason::Decision } else { clauses.add(clause, glue) };
        now.set(clause[0], reason);
    }

    fn restart(&mut self, Restart { forgets, rephasing }: Restart) {
        let level = if forgets || rephasing.is_some() { 0 } else { self.levels_that_would_recur() };
        self.undo_to(level);
        if forgets {
            self.propagator.work += self.propagator.clauses.forget(&self.propagator.now);
        }
        if let Some(round) = rephasing {
            self.phases.reset(round, &mut self.random);
        }
    }

    /// The first decisions, as far as they are more active than the next would be. A restart would only
    /// make those again (van der Tak, Ramos and Heule).
    fn levels_that_would_recur(&mut self) -> usize {
        let next = self.next_variable().map_or(0.0, |variable| self.order.activity(variable));
        let now = &self.propagator.now;
        let recurs = |&level: &usize| self.order.activity(now.trail[now.end_of(level)] / 2) > next;
        (0..now.level()).take_while(recurs).count()
    }

    fn undo_to(&mut self, level: usize) {
        let now = &self.propagator.now;
        for &literal in &now.trail[now.end_of(level)..] {
            self.phases.save(literal);
            self.order.insert(literal / 2);
        }
        self.propagator.undo_to(level);
    }

    /// The most active of the free variables.
    fn next_variable(&mut self) -> Option<u32> {
        loop {
            let variable = self.order.most_active()?;
            if self.propagator.now.is_free(2 * variable) {
                return Some(variable);
            }
            self.order.pop();
            self.propagator.work += POP_WORK;
        }
    }
}
