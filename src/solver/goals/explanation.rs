//! Why there is no solution: weights if arithmetic shows it, and otherwise a small core.

use std::sync::Arc;

use super::within;
use crate::analysis::modular;
use crate::analysis::weights::{Fractions, Weights, by_residues};
use crate::engine::{Branching, Budget, Decision, Links};
use crate::methods::Goal;
use crate::solver::api::Error;
use crate::solver::query::Query;
use crate::solver::session::Session;
use crate::work::WorkBudget;

/// Besides this many times the work of the refutation, the work for each kind of weights, for one try at a
/// smaller core, and for all such tries.
const WEIGHTS: (u64, u64) = (2, 1 << 28);
const TRY: (u64, u64) = (2, 1 << 23);
const TRIES: (u64, u64) = (4, 1 << 32);

pub(in crate::solver) enum Reason {
    Weights(Weights),
    /// Items whose lower bounds, with these givens, cannot all be met.
    Core(Vec<u32>, Vec<Decision>),
}

#[derive(Clone, Copy)]
enum Demand {
    Item(u32),
    Given(Decision),
}

/// The result is `None` if there is a solution.
pub(in crate::solver) fn explain(
    query: &Query<'_>,
    session: &mut Session,
) -> Result<Option<Reason>, Error> {
    let query = Query { sense: None, ..query.narrowed([]) };
    let explain = |side: &mut Session| {
        if let Some(demands) = plain_core(&query) {
            return core(&query, side, demands, 0).map(Some);
        }
        if within::search(&query, side, Goal::First, i128::MAX)?.complete()?.solution().is_some() {
            return Ok(None);
        }
        let work = side.account.total_work();
        match weights(&query, side, WEIGHTS.0 * work + WEIGHTS.1) {
            Some(weights) => Ok(Some(Reason::Weights(weights))),
            None => {
                let items = (0..).zip(&query.model.items).filter(|(_, item)| item.lo > 0);
                let demands = items.map(|(item, _)| Demand::Item(item)).chain(givens(&query));
                core(&query, side, demands.collect(), work).map(Some)
            }
        }
    };
    session.aside(|side| side.assisted(explain))
}

fn givens(query: &Query<'_>) -> impl Iterator<Item = Demand> {
    query.givens.iter().copied().map(Demand::Given)
}

/// The givens, if they clash; or with them an item that they leave too few options.
fn plain_core(query: &Query<'_>) -> Option<Vec<Demand>> {
    if query.givens.is_empty() {
        return None;
    }
    let mut links = Links::new(query.model, &query.guide);
    if !links.follow(query.root().steps()) {
        return Some(givens(query).collect());
    }
    let Branching::Dead(item) = links.least_degree() else { return None };
    Some([Demand::Item(item)].into_iter().chain(givens(query)).collect())
}

fn weights(Query { model, .. }: &Query<'_>, session: &Session, work: u64) -> Option<Weights> {
    let halt = &mut || session.account.limits.reached().is_some();
    let moduli =
        modular::MODULI.iter().filter(|_| modular::bytes(model) <= session.settings.memory);
    let mut found = None;
    for &modulus in moduli {
        match by_residues(model, modulus, &mut WorkBudget::new(work, halt)).flatten() {
            Some(whole @ (_, None)) => return Some(whole),
            residues => found = found.or(residues),
        }
    }
    found.or_else(|| {
        let mut fractions = Fractions::new(model);
        fractions.is_refuted(&mut WorkBudget::new(work, halt))?.then(|| fractions.weights(model))?
    })
}

/// Drops runs of demands, ever shorter ones, wherever what is left is still refuted within a budget.
fn core(
    query: &Query<'_>,
    session: &mut Session,
    mut core: Vec<Demand>,
    work: u64,
) -> Result<Reason, Error> {
    let end = session.account.total_work() + TRIES.0 * work + TRIES.1;
    let mut run = core.len();
    let budget = Budget::work(TRY.0 * work + TRY.1);
    while run > 1 {
        run = run.div_ceil(2);
        let mut start = 0;
        while start < core.len()
            && session.account.total_work() < end
            && session.account.check().is_none()
        {
            let rest = [&core[..start], &core[core.len().min(start + run)..]].concat();
            if session.attempt_for(budget, |side| is_refuted(query, side, &rest))? {
                core = rest
            } else {
                start += run
            }
        }
    }
    let (items, givens) = sorted(&core);
    Ok(Reason::Core(items, givens))
}

fn sorted(demands: &[Demand]) -> (Vec<u32>, Vec<Decision>) {
    let mut items = Vec::new();
    let mut givens = Vec::new();
    for demand in demands {
        match *demand {
            Demand::Item(item) => items.push(item),
            Demand::Given(given) => givens.push(given),
        }
    }
    (items, givens)
}

fn is_refuted(query: &Query<'_>, session: &mut Session, demands: &[Demand]) -> Result<bool, Error> {
    let (items, givens) = sorted(demands);
    let mut model = query.model.unhashed();
    for item in &mut model.items {
        item.lo = 0;
    }
    for &item in &items {
        model.items[item as usize] = query.model.items[item as usize];
    }
    session.account.spend("explanation", 0, 200 * model.entries.len() as u64);
    let relaxed = Query { model: &model, compiled: Arc::default(), givens, ..query.clone() };
    let report = within::search(&relaxed, session, Goal::First, i128::MAX)?;
    Ok(report.is_complete() && report.solution().is_none())
}
