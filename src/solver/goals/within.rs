//! The goals that take one search: over the solutions whose oriented cost is within a limit.

use crate::methods::Goal;
use crate::solver::api::{Error, Report};
use crate::solver::query::Query;
use crate::solver::search::{OneAtATime, Outcome, Search, Visitor};
use crate::solver::session::Session;

pub(super) fn search(
    query: &Query<'_>,
    session: &mut Session,
    goal: Goal,
    limit: i128,
) -> Result<Report<Vec<u32>>, Error> {
    let search = Search::new(query, session, goal, limit);
    let Outcome { totals, stop, .. } = search.run(session, None, None)?;
    let count = goal.counts().then_some(totals.count);
    let solutions = totals.kept.into_iter().map(|kept| kept.options).collect();
    let report = Report { stop, solutions, count, ..Report::default() };
    if !query.tallies_classes {
        return Ok(report);
    }
    let by_size = totals.tally.0.into_iter().map(|(size, classes)| (size as i64, classes));
    Ok(report.with_counts(by_size.collect()))
}

pub(super) fn visit(
    query: &Query<'_>,
    session: &mut Session,
    visitor: &mut Visitor<'_>,
    limit: i128,
) -> Result<Report<Vec<u32>>, Error> {
    let refuses = session.settings.refuses && !session.is_side();
    let visitor = OneAtATime::new(visitor, session.solution_limit(), refuses);
    let search = Search::new(query, session, Goal::All, limit);
    let Outcome { totals, stop, .. } = search.run(session, None, Some(&visitor))?;
    // What a list keeps is what it has shown ahead of its count.
    let count = totals.count + (totals.kept.len() as u64).into();
    Ok(Report { stop, count: Some(count), ..Report::default() })
}
