//! The best solutions, by branch and bound.

use super::within;
use crate::analysis::LagrangianBound;
use crate::engine::{Decision, Links};
use crate::methods::Goal;
use crate::problem::Sense;
use crate::solver::api::{Error, Report};
use crate::solver::query::Query;
use crate::solver::search::{Outcome, Search};
use crate::solver::session::Session;
use crate::solver::store::Found;

/// The `k` best solutions.
pub(super) fn best(
    query: &Query,
    session: &mut Session,
    k: usize,
) -> Result<Report<Vec<u32>>, Error> {
    search(query, session, k, 0.0)
}

/// A solution that is within the session's gap of the best.
pub(super) fn good_enough(query: &Query, session: &mut Session) -> Result<Report<Vec<u32>>, Error> {
    let gap = session.gap();
    search(query, session, 1, gap)
}

fn search(
    query: &Query,
    session: &mut Session,
    k: usize,
    gap: f64,
) -> Result<Report<Vec<u32>>, Error> {
    let sense = query.sense.unwrap_or(Sense::Least);
    // Only one completion of a projected solution is seen, and it need not be the cheapest.
    if query.hides_costs() {
        return match k {
            1 => search(&query.unprojected(), session, 1, gap),
            _ => Err(Error::invalid("to rank projected solutions, only their options may cost")),
        };
    }
    // With more than one to keep, the incumbent's class or projection could be kept twice.
    let start = if k == 1 { checked_incumbent(query, session)? } else { None };
    // A saved search must leave out nothing, since a later run may have another gap.
    let skips = !session.store.is_saved();
    let search = Search { gap, skips, ..Search::new(query, session, Goal::Best(k), i128::MAX) };
    let Outcome { totals, stop, bound, is_approximate, .. } = search.run(session, start, None)?;
    let value = |cost: i128| i64::try_from(sense.orient(cost)).map_err(|_| Error::Overflow);
    let costs = totals.kept.iter().map(|kept| value(kept.cost)).collect::<Result<Vec<_>, _>>()?;
    let unseen = match stop {
        Some(_) => root_bound(query, sense).map(|root| root.max(bound)),
        None => is_approximate.then_some(bound),
    };
    let skipped = totals
        .kept
        .first()
        .map(|best| best.cost.min(search.cost_limit_after(&totals).saturating_add(1)));
    let bound = unseen.into_iter().chain(skipped).min().and_then(|bound| value(bound).ok());
    session.store.is_approximate |= is_approximate;
    let solutions = totals.kept.into_iter().map(|kept| kept.options).collect();
    Ok(Report { stop, solutions, value: costs.first().copied(), bound, costs, ..Report::default() })
}

/// The best solution, for a search among the best that follows with this goal.
pub(in crate::solver) fn best_for(
    query: &Query<'_>,
    session: &mut Session,
    goal: Goal,
) -> Result<Report<Vec<u32>>, Error> {
    // A shard's best must be that of the very part that it will search. Parts depend on the
    // projection, and on the symmetry, which only a count looks for.
    match session.shard() {
        Some(_) if query.hides_costs() => session.attempt(u64::MAX, |side| best(query, side, 1)),
        Some(_) if goal == Goal::All => best_to_list(query, session),
        Some(_) if goal != Goal::Count => {
            best(&Query { detects: false, ..query.clone() }, session, 1)
        }
        _ => best(query, session, 1),
    }
}

/// A merge drops the counts of worse shards, but cannot take back what they have listed. So a shard
/// that lists finds the best of the whole first. It gives none if its own part has nothing as good.
fn best_to_list(query: &Query<'_>, session: &mut Session) -> Result<Report<Vec<u32>>, Error> {
    let whole = session.attempt(u64::MAX, |side| best(query, side, 1))?;
    let Some(solution) = whole.solution().filter(|_| whole.is_complete()) else { return Ok(whole) };
    // A list uses no symmetry, unless it is of classes.
    let part = if query.classes { query.clone() } else { query.narrowed([]) };
    let own =
        best(&Query { detects: false, incumbent: Some(solution.clone()), ..part }, session, 1)?;
    Ok(if own.value == whole.value || !own.is_complete() { own } else { Report::default() })
}

/// The user's incumbent, if it is a solution under the givens and the hooks too.
fn checked_incumbent(query: &Query<'_>, session: &mut Session) -> Result<Option<Found>, Error> {
    let Some(options) = &query.incumbent else { return Ok(None) };
    let mut decisions: Vec<_> = query.model.options().map(Decision::Out).collect();
    for &option in options {
        decisions[option as usize] = Decision::In(option);
    }
    let only = query.narrowed(decisions);
    // Each run may bring another incumbent, so the check is not saved.
    let check = |side: &mut Session| within::search(&only, side, Goal::First, i128::MAX);
    let report = session.aside(|side| side.assisted(check))?;
    Ok(report.solution().map(|options| Found::new(query, options)))
}

fn root_bound(query: &Query<'_>, sense: Sense) -> Option<i128> {
    let mut links = Links::new(query.model, &query.guide);
    links.follow(query.root().steps()).then(|| {
        let live = links.live_options().into_iter();
        LagrangianBound::new(query.model, sense).bound(query.model, links.chosen(), live)
    })
}
