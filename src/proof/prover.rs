//! What is to be shown, and what a prover does.

use super::log::Log;
use crate::analysis::linear::gcd;
use crate::engine::{Decision, Guide, Links};
use crate::problem::{Model, Sense};
use crate::work::WorkBudget;

/// That a problem has no solution under the givens which is within the objective's limit; or, if it
/// `lists`, none but those that the proof logs.
pub(crate) struct Claim<'p> {
    pub model: &'p Model,
    pub givens: &'p [Decision],
    pub objective: Option<Objective>,
    pub lists: bool,
    pub tuning: &'p crate::engine::Tuning,
}

/// A limit on the oriented cost. Costs here are in units of their greatest common divisor, the *grain*.
pub(crate) struct Objective {
    pub sense: Sense,
    pub grain: i128,
    /// By option.
    pub costs: Vec<i128>,
    pub limit: i128,
}

pub(crate) enum Outcome {
    /// The log has come to a contradiction, after this many solutions.
    Proved(u64),
    /// The claim is false.
    Counterexample(Vec<u32>),
    GaveUp,
}

pub(crate) trait Prover {
    /// Goes on until there is an outcome, or the budget runs out. It counts its nodes.
    fn run(
        &mut self,
        log: &mut Log<'_>,
        budget: &mut WorkBudget,
        nodes: &mut u64,
    ) -> Option<Outcome>;
}

impl Objective {
    /// The limit of what is cheaper than an oriented cost, which some solution has.
    pub fn below(model: &Model, sense: Sense, cost: i128) -> Objective {
        let grain =
            i128::from(model.costs.iter().map(|cost| cost.unsigned_abs()).fold(0, gcd).max(1));
        let costs = model.options().map(|option| sense.orient(model.cost(option).into()) / grain);
        Objective { sense, grain, costs: costs.collect(), limit: cost / grain - 1 }
    }

    pub fn cost(&self, options: &[u32]) -> i128 {
        options.iter().map(|&option| self.costs[option as usize]).sum()
    }
}

impl<'p> Claim<'p> {
    /// The links under the givens, or `None` if those clash.
    pub(super) fn links(&self) -> Option<Links<'p>> {
        let mut links = Links::new(self.model, &Guide::default());
        self.givens.iter().all(|&given| links.apply(given)).then_some(links)
    }
}
