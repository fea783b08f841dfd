//! Refuting by clause learning. Each learnt clause follows by unit propagation.

use super::log::{Literal, Log};
use super::prover::{Claim, Outcome, Prover};
use crate::methods::learning::{Change, Refuter, Subject, Verdict};
use crate::work::WorkBudget;

/// The most work between two writings, so that few clauses wait.
const PORTION: u64 = 1 << 24;

/// It is `None` if the learner does not take the problem.
struct Clauses(Option<Refuter>);

pub(super) fn start<'c>(claim: &'c Claim<'c>) -> Box<dyn Prover + 'c> {
    let objective =
        claim.objective.as_ref().map(|objective| (&objective.costs[..], objective.limit));
    Box::new(Clauses(Refuter::new(claim.model, claim.givens, objective, claim.tuning)))
}

impl Prover for Clauses {
    fn run(
        &mut self,
        log: &mut Log<'_>,
        budget: &mut WorkBudget,
        nodes: &mut u64,
    ) -> Option<Outcome> {
        let Some(refuter) = &mut self.0 else { return Some(Outcome::GaveUp) };
        let limit = budget.limit;
        loop {
            budget.limit = limit.min(budget.spent + PORTION);
            let verdict = refuter.run(budget, nodes);
            budget.limit = limit;
            for (change, clause) in refuter.take_lessons() {
                let literal = |(subject, is_true)| match subject {
                    Subject::Option(option) => (option + 1, is_true),
                    Subject::Colour(entry) => (log.colour(entry), is_true),
                };
                let clause: Vec<Literal> = clause.into_iter().map(literal).collect();
                match change {
                    Change::Learnt => log.clause(clause),
                    Change::Forgotten => log.forget(clause),
                }
            }
            match verdict {
                // It may be only the portion that has run out.
                Verdict::Unknown => budget.spend(0)?,
                Verdict::Satisfied => return Some(Outcome::Counterexample(refuter.solution())),
                Verdict::Refuted => {
                    log.clause([]);
                    return Some(Outcome::Proved(0));
                }
            }
        }
    }
}
