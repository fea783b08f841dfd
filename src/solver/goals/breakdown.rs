//! The count, broken down by size, by cost or by option.

use std::ops::ControlFlow;

use super::classes;
use crate::Count;
use crate::methods::Goal;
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
    let Outcome { totals, stop, .. } = search.run(session, None, None)?;
    let report = Report { stop, count: Some(totals.count), ..Report::default() };
    add(report, query, goal, totals.tally)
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
