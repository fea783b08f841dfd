//! Unit propagation over the three kinds of constraint: clauses, limits and sums.

use super::Literal;
use super::assignment::{Assignment, Conflict, Reason};
use super::clauses::{Clauses, GIVEN};
use super::formula::Formula;
use super::limits::Limits;
use super::sums::Sums;

/// The work of a literal, besides that of its constraints.
const LITERAL_WORK: u64 = 60;

pub(super) struct Propagator {
    pub now: Assignment,
    pub clauses: Clauses,
    limits: Limits,
    sums: Sums,
    /// How much of the trail has been propagated.
    head: usize,
    pub work: u64,
}

impl Propagator {
    /// The result is `None` if the formula is plainly false.
    pub fn new(Formula { variables, clauses, members, most, sums }: Formula) -> Option<Propagator> {
        let mut propagator = Propagator {
            work: 40 * (clauses.entries() + members.entries() + variables) as u64,
            now: Assignment::new(variables),
            clauses: Clauses::new(variables),
            limits: Limits::new(members, &most, variables),
            sums: Sums::new(sums, variables),
            head: 0,
        };
        for clause in 0..clauses.len() as u32 {
            if !propagator.require(&clauses[clause]) {
                return None;
            }
        }
        Some(propagator)
    }

    /// Adds a clause for good, at level 0. None of its literals may have been propagated as false. If the
    /// result is false, so is the formula.
    pub fn require(&mut self, clause: &[Literal]) -> bool {
        match *clause {
            [] => false,
            [unit] => self.now.imply(unit, Reason::Decision).is_ok(),
            _ => {
                self.clauses.add(clause, GIVEN);
                true
            }
        }
    }

    pub fn propagate(&mut self) -> Result<(), Conflict> {
        let Propagator { now, clauses, limits, sums, head, work } = self;
        while let Some(&literal) = now.trail.get(*head) {
            *head += 1;
            *work += LITERAL_WORK;
            // Both kinds must count the literal before either can fail.
            limits.add(literal);
            sums.add(literal);
            limits.propagate(literal, now, work)?;
            sums.propagate(literal, now, work)?;
            clauses.propagate(literal, now, work)?;
        }
        Ok(())
    }

    /// Undoes all levels past this one.
    pub fn undo_to(&mut self, level: usize) {
        let end = self.now.end_of(level).min(self.head);
        let counted = &self.now.trail[end..self.head];
        self.limits.remove(counted);
        self.sums.remove(counted);
        self.head = end;
        self.now.undo_to(level);
    }

    /// Whether all the true literals that a reason rests on pass a test, which sees them until one fails.
    /// A decision has none, and fails. `implied` is the literal that it is the reason for, if any.
    #[inline]
    pub fn all_causes(
        &self,
        reason: Reason,
        implied: Option<Literal>,
        mut test: impl FnMut(Literal) -> bool,
    ) -> bool {
        match reason {
            Reason::Decision => false,
            Reason::Implied(cause) => test(cause),
            Reason::Clause(clause) => {
                let literals = self.clauses.literals(clause);
                literals.iter().all(|&literal| Some(literal) == implied || test(literal ^ 1))
            }
            Reason::Limit(limit) => {
                let members = &self.limits.members[limit];
                members.iter().all(|&literal| !self.now.is_true(literal) || test(literal))
            }
            Reason::Sum(sum) => self.sums.causes(sum, implied).iter().all(|&cause| test(cause)),
        }
    }
}
