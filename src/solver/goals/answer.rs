//! From a goal to the searches that answer it.

use std::ops::ControlFlow;

use super::{breakdown, classes, optimum, sample, shuffle};
use crate::limits;
use crate::methods::Goal;
use crate::problem::Sense;
use crate::solver::api::{Error, Report, Settings};
use crate::solver::limits::Limits;
use crate::solver::query::Query;
use crate::solver::search::Visitor;
use crate::solver::session::{Session, Subject};
use crate::solver::store::Tally;

/// The subject of a session that consists of one query, and the goal with this name and number.
pub(in crate::solver) fn subject(
    query: &Query,
    settings: &Settings,
    goal: (&str, usize),
) -> Result<Subject, Error> {
    let subject = Subject::new("cover", query.model.fingerprint());
    if settings.checkpoint.is_none() {
        return Ok(subject);
    }
    let limits = Limits::start(settings);
    let digest = limits.analyse(u64::MAX, |budget| query.digest(goal, budget));
    Ok(subject.question(digest.ok_or_else(|| limits.halted())?.finish()))
}

/// Pursues a goal in a session of its own. See [`answer`].
pub(in crate::solver) fn run(
    query: &Query<'_>,
    settings: &Settings,
    goal: Goal,
    visitor: Option<&mut Visitor<'_>>,
) -> Result<Report<Vec<u32>>, Error> {
    let stored = match goal {
        Goal::Sample(n) if visitor.is_some() => ("draw", n),
        goal => goal.stored(),
    };
    let mut session = Session::open(settings, subject(query, settings, stored)?)?;
    // Draws are not saved as stages, and another release may draw others.
    let keeps_draws = matches!(goal, Goal::Sample(_)) && visitor.is_none();
    if let Some(saved) = session.saved().filter(|_| keeps_draws) {
        let option =
            |&option: &usize| (option < query.model.option_count()).then_some(option as u32);
        return Ok(saved.map(|groups| groups.iter().flatten().filter_map(option).collect()));
    }
    let report = answer(query, &mut session, goal, visitor)?;
    session.close(report, |options| {
        let mut options: Vec<usize> = options.iter().map(|&option| option as usize).collect();
        options.sort_unstable();
        vec![options]
    })
}

/// Pursues a goal. With a visitor, the solutions of [`Goal::All`] or of [`Goal::Sample`] are shown to it,
/// and not kept.
pub(in crate::solver) fn answer(
    query: &Query<'_>,
    session: &mut Session,
    goal: Goal,
    visitor: Option<&mut Visitor<'_>>,
) -> Result<Report<Vec<u32>>, Error> {
    let goal = if goal == Goal::Several(1) { Goal::First } else { goal };
    check(query, session, goal, visitor.is_some())?;
    let nodes_before = session.account.nodes;
    let sense = query.sense.or(matches!(goal, Goal::Best(_)).then_some(Sense::Least));
    if !session.is_side() {
        session.store.sense = session.store.sense.or(sense);
    }
    let report = match goal {
        Goal::Best(k) => {
            session.store.ranks = Some(k);
            optimum::best(&Query { sense, ..query.clone() }, session, k)?
        }
        Goal::First if sense.is_some() => optimum::good_enough(query, session)?,
        _ if sense.is_some() => among_the_best(query, session, goal, visitor)?,
        _ => under(query, session, goal, visitor, i128::MAX)?,
    };
    Ok(Report {
        nodes: session.account.nodes - nodes_before,
        fingerprint: query.model.fingerprint(),
        method: session.known.method,
        ..report
    })
}

fn check(query: &Query<'_>, session: &Session, goal: Goal, is_shown: bool) -> Result<(), Error> {
    match goal {
        Goal::Sample(n) if n > limits::SAMPLES && !is_shown => {
            Err(Error::invalid(format!("at most {} samples can be drawn", limits::SAMPLES)))
        }
        Goal::Sample(_) | Goal::Random if session.shard().is_some() => {
            Err(Error::invalid("a sample cannot be sharded"))
        }
        Goal::Best(0) => Err(Error::invalid("ask for at least one of the best solutions")),
        Goal::Several(0) => Err(Error::invalid("ask for at least one solution")),
        _ => breakdown::check(query, goal),
    }
}

/// Pursues a goal among the solutions whose oriented cost is at most `limit`.
fn under(
    query: &Query<'_>,
    session: &mut Session,
    goal: Goal,
    visitor: Option<&mut Visitor<'_>>,
    limit: i128,
) -> Result<Report<Vec<u32>>, Error> {
    match (goal, visitor) {
        (Goal::Random, _) => shuffle::find(query, session, limit),
        (Goal::Count, _) => classes::count(query, session, limit, query.wants_witness),
        (Goal::BySize | Goal::ByCost | Goal::Marginals, _) => {
            breakdown::count(query, session, goal, limit)
        }
        (Goal::Sample(n), Some(visitor)) => sample::draw(query, session, n, limit, visitor),
        (Goal::Sample(n), None) => sample::sample(query, session, n, limit),
        (Goal::All, Some(visitor)) => classes::visit(query, session, visitor, limit),
        (Goal::All, None) => {
            let mut solutions = Vec::new();
            let keep = &mut |options: &[u32]| {
                solutions.push(options.to_vec());
                ControlFlow::Continue(())
            };
            Ok(classes::visit(query, session, keep, limit)?.with_solutions(solutions))
        }
        (Goal::First | Goal::Several(_) | Goal::Best(_), _) => {
            classes::find(query, session, goal, limit)
        }
    }
}

/// Finds the best cost, and then pursues a goal among the solutions that have it.
fn among_the_best(
    query: &Query<'_>,
    session: &mut Session,
    goal: Goal,
    visitor: Option<&mut Visitor<'_>>,
) -> Result<Report<Vec<u32>>, Error> {
    let is_kept_list = goal == Goal::All && visitor.is_none();
    let best = optimum::best_for(query, session, goal)?;
    let (Some(solution), None) = (best.solution(), best.stop) else {
        let report = Report { count: goal.counts().then(Default::default), ..best };
        if goal.is_breakdown() {
            return breakdown::add(report, query, goal, Tally::default());
        }
        return Ok(if is_kept_list { report.with_solutions(Vec::new()) } else { report });
    };
    session.known.value = best.value;
    session.known.bound = best.bound;
    let limit = query.cost(solution);
    let query = &Query { wants_witness: false, ..query.clone() };
    let mut report = under(query, session, goal, visitor, limit)?;
    if goal.counts() && !is_kept_list && report.solutions.is_empty() {
        report.solutions = best.solutions;
    }
    Ok(Report { value: best.value, bound: best.bound, ..report })
}
