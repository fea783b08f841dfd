//! The count, broken down by size, by cost or by option.

use std::ops::ControlFlow;

use super::alike::Alike;
use super::classes;
use crate::Count;
use crate::engine::{Decision, Links};
use crate::methods::{Engine, Goal};
use crate::solver::api::{Error, Report};
use crate::solver::query::Query;
use crate::solver::search::{Outcome, Search, Tallier};
use crate::solver::session::Session;
use crate::solver::store::Tally;

/// Refuses what would depend on which solution stands for others.
pub(super) fn check(query: &Query<'_>, goal: Goal) -> Result<(), Error> {
    match goal {
        Goal::Marginals if query.has_classes() => Err(Error::invalid(
            "marginals cannot be counted up to symmetry: the solutions of a class hold different \
             options",
        )),
        Goal::ByCost if query.hides_costs() => {
            Err(Error::invalid("to count projected solutions by cost, only their options may cost"))
        }
        _ => Ok(()),
    }
}

/// Counts the solutions whose oriented cost is at most `limit`.
pub(super) fn count(
    query: &Query<'_>,
    session: &mut Session,
    goal: Goal,
    limit: i128,
) -> Result<Report<Vec<u32>>, Error> {
    if query.unlisted.is_some() {
        let mut tallier = Tallier::new(query, goal);
        let tally = &mut |options: &[u32]| {
            tallier.add(options, 1);
            ControlFlow::Continue(())
        };
        return add(classes::visit(query, session, tally, limit)?, query, goal, tallier.take());
    }
    let search = Search::new(query, session, goal, limit);
    // The orbits that are found may differ from run to run, so stored work does without them.
    let is_whole = session.shard().is_none() && !session.store.is_saved();
    if goal == Goal::Marginals
        && is_whole
        && search.detects
        && search.engines.allows(Engine::Orbits)
        && session.solution_limit().is_none()
        && let Some(orbits) = few_orbits(query, session)
    {
        return marginals_by_orbits(query, session, limit, orbits);
    }
    let Outcome { totals, stop, .. } = search.run(session, None, None)?;
    let report = Report { stop, count: Some(totals.count), ..Report::default() };
    add(report, query, goal, totals.tally)
}

/// The orbits of the options that a solution may hold, if they are few and large.
fn few_orbits(query: &Query<'_>, session: &Session) -> Option<Vec<Vec<u32>>> {
    const MOST_ORBITS: usize = 32;
    let mut links = Links::new(query.model, &query.guide);
    if query.guide.projects() || !query.pruners.is_empty() || !links.follow(query.root().steps()) {
        return None;
    }
    let representatives = Alike::find(query, session, &links)?.representatives;
    let live = links.live_options();
    let most = MOST_ORBITS.min(live.len() / session.settings.tuning.least_orbit);
    let mut orbits: Vec<Vec<u32>> = Vec::new();
    for option in live {
        let representative = representatives[option as usize];
        match orbits.iter().position(|orbit| representatives[orbit[0] as usize] == representative) {
            Some(orbit) => orbits[orbit].push(option),
            None if orbits.len() < most => orbits.push(vec![option]),
            None => return None,
        }
    }
    if !links.chosen().is_empty() {
        orbits.push(links.chosen().to_vec());
    }
    Some(orbits)
}

/// Counts the solutions that hold one option of each orbit. Such counts can use all the symmetry, which
/// a search that must see each solution cannot.
fn marginals_by_orbits(
    query: &Query<'_>,
    session: &mut Session,
    limit: i128,
    orbits: Vec<Vec<u32>>,
) -> Result<Report<Vec<u32>>, Error> {
    let mut report = classes::count(query, session, limit, false)?;
    report.solutions.clear();
    let mut marginals = vec![Count::ZERO; query.model.option_count()];
    for orbit in orbits {
        if !report.is_complete() {
            break;
        }
        let holding =
            classes::count(&query.narrowed([Decision::In(orbit[0])]), session, limit, false)?;
        report.stop = holding.stop;
        for option in orbit {
            marginals[option as usize] = holding.count.clone().unwrap_or_default();
        }
    }
    Ok(report.with_marginals(marginals))
}

/// Puts a tally into a report.
pub(super) fn add<S>(
    report: Report<S>,
    query: &Query<'_>,
    goal: Goal,
    Tally(mut tally): Tally,
) -> Result<Report<S>, Error> {
    if goal == Goal::Marginals {
        let marginal = |option: u32| tally.remove(&option.into()).unwrap_or(Count::ZERO);
        return Ok(report.with_marginals(query.model.options().map(marginal).collect()));
    }
    let narrow = |(key, count)| Ok((i64::try_from(key).map_err(|_| Error::Overflow)?, count));
    Ok(report.with_counts(tally.into_iter().map(narrow).collect::<Result<_, Error>>()?))
}
