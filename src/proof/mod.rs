//! Proofs that VeriPB checks (Gocht, McCreesh and Nordström), about a problem's [formula](crate::format::Opb).
//!
//! The solver finds an answer by any means. What is left to prove is that there is no *other* solution:
//! none at all, none that is cheaper, or none but those of a list. The *provers* race for that in
//! silence, and the winner then does it again with the log open. So the checker reads no loser's lines.
//!
//! | file | job |
//! | --- | --- |
//! | `log` | every line that is written |
//! | `prover` | what is to be shown, and what a prover does |
//! | `arithmetic`, `clauses`, `tree` | the provers: by residues, by clause learning and by backtracking |
//! | `cut`, `budget`, `programme` | what backtracking cuts by: any prices, those of the budget rule, and those of the simplex method |
//! | `bound` | the bound of a search that was stopped |

mod arithmetic;
mod bound;
mod budget;
mod clauses;
mod cut;
mod log;
mod programme;
mod prover;
mod tree;

pub(crate) use bound::prove_bound;
pub(crate) use log::{Conclusion, Log};
pub(crate) use prover::{Claim, Objective, Outcome, Prover};

use crate::methods::Engine;

/// Makes a prover.
pub(crate) type Start = for<'c> fn(&'c Claim<'c>) -> Box<dyn Prover + 'c>;

/// Each prover, under the name of the method whose reasons it writes, and whether it can list.
pub(crate) const PROVERS: [(Engine, Start, bool); 4] = [
    (Engine::Backtracking, tree::with_budget_rule, true),
    (Engine::Arithmetic, arithmetic::start, false),
    (Engine::Simplex, tree::with_simplex, true),
    (Engine::Learning, clauses::start, false),
];
