//! Counting, by factors if the problem is several problems side by side.
//!
//! Each is counted as a question of its own, by whichever way suits it, and on every thread. A diagram
//! multiplies narrow parts by itself, but a wide one needs backtracking and its own symmetry.

use std::sync::Arc;

use super::within;
use crate::Count;
use crate::analysis::{Part, parts};
use crate::engine::Guide;
use crate::methods::{Engine, Goal};
use crate::problem::Model;
use crate::solver::api::{Error, Report};
use crate::solver::query::Query;
use crate::solver::search::Search;
use crate::solver::session::Session;
use crate::sort;

/// The question about one factor.
fn about<'f>(factor: &'f Part, whole: &Query<'f>) -> Query<'f> {
    let model = &factor.model;
    let compiled = Arc::default();
    let guide = Guide::default();
    Query { model, compiled, guide, incumbent: None, ..whole.narrowed([]) }
}

/// Counts the solutions whose oriented cost is at most `limit`, and with `witness` shows one.
pub(super) fn count(
    query: &Query<'_>,
    session: &mut Session,
    limit: i128,
    witness: bool,
) -> Result<Report<Vec<u32>>, Error> {
    if let Some(factors) = factors(query, session) {
        return multiply(query, session, &factors);
    }
    let mut report = within::search(query, session, Goal::Count, limit)?;
    // A count by a diagram meets no solution.
    let is_counted = report.is_complete() && report.count().is_some_and(|count| !count.is_zero());
    if witness && is_counted && report.solutions.is_empty() {
        let counter = session.known.method;
        report.solutions =
            session.assisted(|s| within::search(query, s, Goal::First, limit))?.solutions;
        session.known.method = counter;
    }
    Ok(report)
}

/// The factors, smallest first, if there are several and the count is to go by them. A saved count
/// goes on as it began, whatever the engine.
fn factors(query: &Query<'_>, session: &Session) -> Option<Vec<Part>> {
    let plain = query.is_memoisable() && query.givens.is_empty() && query.guide.is_blank();
    let is_saved =
        |query: &Query<'_>, goal| Search::new(query, session, goal, i128::MAX).is_saved(session);
    let may_be_saved = session.store.is_saved();
    let is_wanted =
        session.solution_limit().is_none() && session.settings.engines.allows(Engine::Diagram);
    if !plain || session.shard().is_some() || !(is_wanted || may_be_saved) {
        return None;
    }
    let factors = split(query.model, session.settings.tuning.least_factor)?;
    // The first factor may also be one of another count of the session.
    let is_begun = is_saved(&about(&factors[0], query), Goal::First);
    ((is_begun || is_wanted) && !is_saved(query, Goal::Count)).then_some(factors)
}

fn multiply(
    query: &Query<'_>,
    session: &mut Session,
    factors: &[Part],
) -> Result<Report<Vec<u32>>, Error> {
    let ask = |session: &mut Session, factor: &Part, goal| {
        within::search(&about(factor, query), session, goal, i128::MAX)
    };
    // A factor without a solution must be met before any long count is begun.
    let mut witness = Vec::new();
    for factor in factors {
        let found = session.assisted(|session| ask(session, factor, Goal::First))?;
        let Some(options) = found.solution() else {
            return Ok(Report { stop: found.stop, count: Some(Count::ZERO), ..Report::default() });
        };
        witness.extend(options.iter().map(|&option| factor.options[option as usize]));
    }
    witness.sort_unstable();
    // Every factor has a solution, so at any stop the product is a true lower bound.
    let mut product = Count::from(1);
    let mut stop = None;
    for factor in factors {
        let counted = ask(session, factor, Goal::Count)?;
        product = product * counted.count.unwrap_or_default().max(1.into());
        stop = counted.stop;
        if stop.is_some() {
            break;
        }
    }
    Ok(Report { stop, count: Some(product), solutions: vec![witness], ..Report::default() })
}

fn split(model: &Model, smallest: usize) -> Option<Vec<Part>> {
    let roots = parts::components(model);
    let root_of = |option| Some(roots[model.row(option).first()?.item as usize] as usize);
    let mut homes = vec![0; roots.len()];
    for root in model.options().filter_map(root_of) {
        homes[root] += 1;
    }
    // Sizes give way to the numbers of factors. Factor 0 takes all the small components.
    let mut large = 0;
    for home in &mut homes {
        large += usize::from(*home >= smallest);
        *home = if *home >= smallest { large } else { 0 };
    }
    if large < 2 {
        return None;
    }
    let homes: Vec<usize> = roots.iter().map(|&root| homes[root as usize]).collect();
    let mut factors = parts::deal(model, &homes, large + 1);
    // Stored counts name their factors without costs.
    for factor in &mut factors {
        factor.model.costs.clear();
    }
    sort::by_key(&mut factors, |factor| factor.options.len());
    Some(factors)
}
