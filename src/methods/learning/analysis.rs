//! From a conflict to a clause: the first unique implication point (Marques-Silva and Sakallah), less the
//! literals that the others imply (Sörensson and Biere).

use super::Literal;
use super::assignment::{Assignment, Conflict, Reason};
use super::order::Order;
use super::propagator::Propagator;

/// How deep the causes of a literal are followed.
const DEPTH: u32 = 64;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Mark {
    None,
    /// It is in the clause, was resolved away, or follows from the clause.
    Seen,
    /// It does not follow from the clause.
    Needed,
}

pub(super) struct Analysis {
    /// Its first literal is of the conflict's level, and its second of the highest other.
    pub clause: Vec<Literal>,
    /// By variable.
    marks: Vec<Mark>,
    marked: Vec<u32>,
    /// The marked literals of the conflict's level that have not been resolved away.
    unresolved: usize,
    levels: Levels,
    work: u64,
}

impl Analysis {
    pub fn new(variables: usize) -> Analysis {
        Analysis {
            clause: Vec::new(),
            marks: vec![Mark::None; variables],
            marked: Vec::new(),
            unresolved: 0,
            levels: Levels { stamps: vec![0; variables + 1], stamp: 0 },
            work: 0,
        }
    }

    /// Finds the clause of a conflict above level 0, and gives its glue. The variables on the way
    /// become more active.
    pub fn learn(
        &mut self,
        propagator: &mut Propagator,
        conflict: Conflict,
        order: &mut Order,
    ) -> u32 {
        let implication_point = self.resolve(propagator, conflict);
        for &variable in &self.marked {
            order.bump(variable);
        }
        self.work += 50 * self.marked.len() as u64;
        let glue = self.levels.gather(&self.clause, &propagator.now);
        self.minimise(propagator);

        let clause = &mut self.clause;
        clause.insert(0, implication_point ^ 1);
        let highest = (1..clause.len()).max_by_key(|&place| propagator.now.level_of(clause[place]));
        if let Some(highest) = highest {
            clause.swap(1, highest);
        }
        for variable in self.marked.drain(..) {
            self.marks[variable as usize] = Mark::None;
        }
        propagator.work += std::mem::take(&mut self.work);
        glue
    }

    /// Resolves until one literal of the conflict's level is left, and gives that. Those of the lower
    /// levels are left in the clause.
    fn resolve(&mut self, propagator: &mut Propagator, conflict: Conflict) -> Literal {
        self.clause.clear();
        if let Some(literal) = conflict.literal {
            self.add_cause(literal ^ 1, &propagator.now);
        }
        self.add_causes(propagator, conflict.reason, conflict.literal);
        let mut place = propagator.now.trail.len();
        loop {
            place -= 1;
            let literal = propagator.now.trail[place];
            if self.marks[literal as usize / 2] == Mark::Seen {
                self.unresolved -= 1;
                if self.unresolved == 0 {
                    return literal;
                }
                self.add_causes(propagator, propagator.now.reason_for(literal), Some(literal));
            }
        }
    }

    fn add_causes(&mut self, propagator: &mut Propagator, reason: Reason, of: Option<Literal>) {
        let Propagator { clauses, now, .. } = propagator;
        if let Reason::Clause(clause) = reason
            && clauses.may_rise(clause)
        {
            let levels = self.levels.gather(clauses.literals(clause), now);
            clauses.touch(clause, levels - 1);
        }
        propagator.all_causes(reason, of, |cause| {
            self.add_cause(cause, &propagator.now);
            true
        });
    }

    #[inline]
    fn add_cause(&mut self, cause: Literal, now: &Assignment) {
        self.work += 8;
        let level = now.level_of(cause);
        if level == 0 || self.marks[cause as usize / 2] != Mark::None {
            return;
        }
        self.mark(cause, Mark::Seen);
        if level == now.level() {
            self.unresolved += 1;
        } else {
            self.clause.push(cause ^ 1);
        }
    }

    #[inline]
    fn mark(&mut self, literal: Literal, mark: Mark) {
        self.marks[literal as usize / 2] = mark;
        self.marked.push(literal / 2);
    }

    /// Drops the literals that follow from the others. The clause's levels must have been gathered.
    fn minimise(&mut self, propagator: &Propagator) {
        let mut kept = 0;
        for place in 0..self.clause.len() {
            let literal = self.clause[place];
            if !self.follows(propagator, literal ^ 1, DEPTH) {
                self.clause[kept] = literal;
                kept += 1;
            }
        }
        self.clause.truncate(kept);
    }

    /// Whether the causes of a true literal follow from the clause.
    fn follows(&mut self, propagator: &Propagator, literal: Literal, depth: u32) -> bool {
        propagator.all_causes(propagator.now.reason_for(literal), Some(literal), |cause| {
            self.work += 14;
            let level = propagator.now.level_of(cause);
            let mark = self.marks[cause as usize / 2];
            if level == 0 || mark != Mark::None {
                return mark != Mark::Needed;
            }
            let follows =
                self.levels.has(level) && depth > 0 && self.follows(propagator, cause, depth - 1);
            self.mark(cause, if follows { Mark::Seen } else { Mark::Needed });
            follows
        })
    }
}

/// A set of levels: those that bear the latest stamp.
struct Levels {
    stamps: Vec<u64>,
    stamp: u64,
}

impl Levels {
    /// Becomes the levels of some literals, and gives their number.
    fn gather(&mut self, literals: &[Literal], now: &Assignment) -> u32 {
        self.stamp += 1;
        let mut count = 0;
        for &literal in literals {
            let stamp = &mut self.stamps[now.level_of(literal)];
            count += u32::from(*stamp != self.stamp);
            *stamp = self.stamp;
        }
        count
    }

    fn has(&self, level: usize) -> bool {
        self.stamps[level] == self.stamp
    }
}
