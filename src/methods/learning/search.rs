//! Decisions, restarts and phases.
//!
//! As in Biere's CaDiCaL, two modes take turns. The *focused* one restarts whenever clauses get worse,
//! which suits refutations. The *stable* one seldom does, and heads for the longest assignment that has
//! met no conflict, which suits solutions. Its turns are eight times as long.

use super::Literal;
use super::analysis::Analysis;
use super::formula::Formula;
use super::order::Order;
use super::propagator::{Conflict, Propagator, Reason};
use super::walk::Walk;
use crate::random::{Random, luby};
use crate::work::WorkBudget;

/// In conflicts: the first turn of a mode, and the units of the times between stable restarts, between
/// changes of phase, and between rounds of forgetting.
const MODE: u64 = 1000;
const STABLE_RESTART: u64 = 256;
const REPHASE: u64 = 1000;
const FORGET: u64 = 25;

/// Local search has an equal share for this much work, and then less. It works in turns of this length.
const WALK_GRACE: u64 = 1 << 27;
const WALK_TURN: i64 = 1 << 17;

/// A focused search restarts when recent glue exceeds the usual by this factor.
const MARGIN: f64 = 1.1;

pub(crate) enum Verdict {
    Satisfied,
    Refuted,
    Unknown,
}

pub(super) struct Search {
    pub propagator: Propagator,
    analysis: Analysis,
    order: Order,
    /// Local search, with the work that it is owed.
    walk: Option<(Walk, i64)>,
    work: u64,
    random: Random,
    /// By variable, as literals: its last value, and that in the longest good assignment.
    saved: Vec<Literal>,
    target: Vec<Literal>,
    target_length: usize,
    pub conflicts: u64,
    /// Moving averages of the glue.
    recent: f64,
    usual: f64,
    /// For each of these: how often it has happened, and the conflict at which it is next due.
    modes: (u64, u64),
    restarts: (u64, u64),
    rephasings: (u64, u64),
    forgettings: (u64, u64),
}

impl Search {
    /// The result is `None` if the formula is plainly false.
    pub fn new(formula: Formula, mut random: Random, first_conflicts: u64) -> Option<Search> {
        let variables = formula.variables;
        let saved: Vec<Literal> = (0..variables as u32).map(|variable| 2 * variable).collect();
        let due = |conflicts: u64| (0, conflicts.min(first_conflicts));
        Some(Search {
            walk: Walk::new(&formula, &mut random).map(|walk| (walk, 0)),
            work: 0,
            propagator: Propagator::new(formula)?,
            analysis: Analysis::new(variables),
            order: Order::new(variables, &mut random),
            random,
            target: saved.clone(),
            saved,
            target_length: 0,
            conflicts: 0,
            recent: 0.0,
            usual: 0.0,
            modes: due(MODE),
            restarts: due(2),
            rephasings: due(REPHASE),
            forgettings: due(1000),
        })
    }

    /// Searches until there is a verdict, the budget runs out, or there have been this many conflicts in all.
    pub fn run(&mut self, budget: &mut WorkBudget<'_>, conflicts: u64) -> Verdict {
        loop {
            if let Err(conflict) = self.propagator.propagate() {
                if self.propagator.now.starts.is_empty() {
                    return Verdict::Refuted;
                }
                self.learn(conflict);
            } else if !self.is_restarted() && !self.decide() {
                return Verdict::Satisfied;
            }
            let mut work = std::mem::take(&mut self.propagator.work);
            work += self.walk(work);
            if budget.spend(work as usize).is_none() || self.conflicts >= conflicts {
                return Verdict::Unknown;
            }
        }
    }

    pub fn is_true(&self, literal: Literal) -> bool {
        self.propagator.now.values[literal as usize] == 1
    }

    /// Gives local search its share beside this much other work, and says what it took. If it finds a
    /// solution, the next descent goes straight there.
    fn walk(&mut self, beside: u64) -> u64 {
        let Some((walk, owed)) = &mut self.walk else { return 0 };
        self.work += beside;
        *owed += beside as i64 / if self.work < WALK_GRACE { 1 } else { 8 };
        let mut work = 0;
        while *owed > WALK_TURN && work < WALK_TURN && !walk.is_satisfied() {
            work += walk.flip(&mut self.random) as i64;
        }
        *owed -= work;
        if let Some((walk, _)) = self.walk.take_if(|(walk, _)| walk.is_satisfied()) {
            self.undo_to(0);
            (self.saved, self.target) = (walk.phases.clone(), walk.phases);
        }
        work as u64
    }

    /// Adds a clause for good. If the result is false, the formula has become false.
    pub fn require(&mut self, mut clause: Vec<Literal>) -> bool {
        self.undo_to(0);
        self.walk = None;
        clause.retain(|&literal| self.propagator.now.values[literal as usize] >= 0);
        match clause[..] {
            [] => false,
            [unit] => self.propagator.now.imply(unit, Reason::Decision).is_ok(),
            _ => self.propagator.add(&clause, 0) != Reason::Decision,
        }
    }

    fn is_stable(&self) -> bool {
        self.modes.0 % 2 == 1
    }

    fn learn(&mut self, conflict: Conflict) {
        self.conflicts += 1;
        let now = &self.propagator.now;
        let good = &now.trail[..now.starts.last().map_or(0, |&start| start as usize)];
        if self.is_stable() && good.len() > self.target_length {
            good.iter().for_each(|&literal| self.target[literal as usize / 2] = literal);
            self.target_length = good.len();
        }
        let glue = self.analysis.learn(&mut self.propagator, conflict, &mut self.order);
        self.order.decay(if self.is_stable() { 0.96 } else { 0.92 });
        self.recent += (f64::from(glue) - self.recent) / self.conflicts.min(32) as f64;
        self.usual += (f64::from(glue) - self.usual) / self.conflicts.min(16384) as f64;
        let second = self.analysis.clause.get(1);
        self.undo_to(second.map_or(0, |&l| self.propagator.now.levels[l as usize / 2] as usize));
        let clause = &self.analysis.clause;
        self.propagator.note(true, clause);
        let reason =
            if clause.len() == 1 { Reason::Decision } else { self.propagator.add(clause, glue) };
        _ = self.propagator.now.imply(clause[0], reason);
    }

    fn undo_to(&mut self, level: usize) {
        self.propagator.undo_to(level, |literal| {
            self.saved[literal as usize / 2] = literal;
            self.order.insert(literal / 2);
        });
    }

    /// Goes back to level 0 if anything is due, and does that.
    fn is_restarted(&mut self) -> bool {
        let conflicts = self.conflicts;
        let is_worse = self.is_stable() || self.recent > MARGIN * self.usual;
        let due = self.modes.1.min(self.rephasings.1).min(self.forgettings.1);
        if conflicts < due && !(is_worse && conflicts >= self.restarts.1) {
            return false;
        }
        self.undo_to(0);
        let is_due = |event: &mut (u64, u64), wait: &dyn Fn(u64) -> u64| {
            let is_due = conflicts >= event.1;
            *event = if is_due { (event.0 + 1, conflicts + wait(event.0 + 1)) } else { *event };
            is_due
        };
        if is_due(&mut self.modes, &|turn| MODE * (turn / 2 + 1).pow(2) * (1 + 7 * (turn % 2))) {
            self.restarts = (0, 0);
        }
        let is_stable = self.is_stable();
        is_due(&mut self.restarts, &|n| if is_stable { STABLE_RESTART * luby(n) } else { 2 });
        if is_due(&mut self.forgettings, &|_| 300 + FORGET * conflicts.isqrt()) {
            self.propagator.forget();
        }
        if is_due(&mut self.rephasings, &|round| REPHASE * round) {
            for (saved, target) in self.saved.iter_mut().zip(&mut self.target) {
                *saved = match self.rephasings.0 % 4 {
                    0 => *saved & !1,
                    2 => *saved ^ (self.random.next() & 1) as u32,
                    _ => *target,
                };
                *target = *saved;
            }
            self.target_length = 0;
        }
        true
    }

    /// Opens a level, unless every variable has its value.
    fn decide(&mut self) -> bool {
        let phases = if self.is_stable() { &self.target } else { &self.saved };
        let Propagator { now, work, .. } = &mut self.propagator;
        while let Some(variable) = self.order.pop() {
            *work += 80;
            if now.values[2 * variable as usize] == 0 {
                now.starts.push(now.trail.len() as u32);
                return now.imply(phases[variable as usize], Reason::Decision).is_ok();
            }
        }
        false
    }
}
