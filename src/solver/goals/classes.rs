//! Classes of solutions: counted by Burnside's lemma, or listed under a group of any size.

use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::sync::Arc;

use super::{factors, within};
use crate::Count;
use crate::analysis::symmetry::{Class, Isomorphisms, fixed, orbits};
use crate::engine::{Guide, Links};
use crate::methods::Goal;
use crate::methods::orbits::prefixes;
use crate::solver::api::{Error, Report, Stop};
use crate::solver::query::{Group, Query};
use crate::solver::search::{OneAtATime, Search, Visitor};
use crate::solver::session::Session;
use crate::solver::store::{fixed_problem, identity_query};
use crate::work::WorkBudget;

/// The most that the square of a group's order, times the options, may be for Burnside's lemma.
const CONJUGATIONS: usize = 1 << 30;

/// The nodes that a list may spend on learning when it will be complete.
const TOTAL_NODES: u64 = 1 << 20;

/// Counts the solutions, or their classes, whose oriented cost is at most `limit`.
pub(super) fn count(
    query: &Query<'_>,
    session: &mut Session,
    limit: i128,
    witness: bool,
) -> Result<Report<Vec<u32>>, Error> {
    if let Some(group) = &query.unlisted {
        let mut first = None;
        let keep = &mut |options: &[u32]| {
            first.get_or_insert_with(|| options.to_vec());
            ControlFlow::Continue(())
        };
        let report = sift(query, group, session, (limit, u64::MAX), keep)?;
        return Ok(Report { solutions: first.into_iter().collect(), ..report });
    }
    let is_whole = session.shard().is_none()
        && (session.solution_limit().is_none() || session.store.is_saved());
    let is_small = |group: &&Arc<Group>| {
        group.order().pow(2).saturating_mul(query.model.option_count()) <= CONJUGATIONS
    };
    match query.group.as_ref().filter(is_small) {
        Some(group)
            if query.classes && query.is_plain() && is_whole && session.store.scheme.detects() =>
        {
            burnside(query, group, session, witness)
        }
        _ => factors::count(query, session, limit, witness),
    }
}

/// Shows the solutions, or one of each class, whose oriented cost is at most `limit`.
pub(super) fn visit(
    query: &Query<'_>,
    session: &mut Session,
    visitor: &mut Visitor<'_>,
    limit: i128,
) -> Result<Report<Vec<u32>>, Error> {
    match &query.unlisted {
        Some(group) => sift(query, group, session, (limit, TOTAL_NODES), visitor),
        None => within::visit(query, session, visitor, limit),
    }
}

/// The first solution, or several of which no two are of one class.
pub(super) fn find(
    query: &Query<'_>,
    session: &mut Session,
    goal: Goal,
    limit: i128,
) -> Result<Report<Vec<u32>>, Error> {
    let (Some(group), Goal::Several(most)) = (&query.unlisted, goal) else {
        return within::search(query, session, goal, limit);
    };
    let mut solutions = Vec::new();
    let keep = &mut |options: &[u32]| {
        solutions.push(options.to_vec());
        if solutions.len() < most { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    };
    let report = session.aside(|side| sift(query, group, side, (limit, TOTAL_NODES), keep))?;
    Ok(Report {
        solutions,
        stop: report.stop.filter(|&stop| stop != Stop::Visitor),
        ..Report::default()
    })
}

/// The number of classes is the mean number of solutions that an element fixes. At a stop, the sum so
/// far gives a lower bound.
///
/// The identity comes first, and any method may count its solutions. If the one that does has gone through
/// them class by class, no other element is needed.
fn burnside(
    query: &Query<'_>,
    group: &Group,
    session: &mut Session,
    witness: bool,
) -> Result<Report<Vec<u32>>, Error> {
    let identity = identity_query(&session.store.scheme, query);
    let mut report = factors::count(&identity, session, i128::MAX, witness)?;
    let mut sum = report.count.take().unwrap_or_default();
    let tally = report.counts.take().unwrap_or_default();
    if let Some(classes) = classes_that_hold(&sum, &tally) {
        return Ok(Report { count: Some(classes), ..report });
    }
    let method = session.known.method;
    let mut links = Links::new(query.model, &query.guide);
    if links.follow(query.root().steps()) {
        let live = links.live_options();
        let limits = &session.account.limits;
        let classes = limits.analyse(u64::MAX, |budget| group.conjugacy_classes(budget));
        if classes.is_none() {
            report.stop = session.account.check().or(Some(Stop::Cancelled));
        }
        for (element, alike) in classes.unwrap_or_default() {
            if !report.is_complete() {
                break;
            }
            let least = orbits(query.model.option_count(), &[group.element(element)]);
            let (model, _) = fixed(query.model, (&live, links.used()), &least);
            let model = &fixed_problem(&session.store.scheme, query.model, model);
            let compiled = Arc::default();
            let guide = Guide::default();
            let smaller =
                Query { model, compiled, guide, givens: Vec::new(), ..query.narrowed([]) };
            let counted = factors::count(&smaller, session, i128::MAX, false)?;
            sum += &(counted.count.unwrap_or_default() * (alike as u64).into());
            report.stop = counted.stop;
        }
    }
    let order = Count::from(group.order() as u64);
    let count = sum.divided_by(&order);
    if report.is_complete() && count.clone() * order != sum {
        return Err(Error::internal("the fixed solutions are no multiple of the group's order"));
    }
    session.known.method = method;
    Ok(Report { count: Some(count), ..report })
}

/// The number of classes in a tally by size, if they hold this many solutions.
fn classes_that_hold(solutions: &Count, tally: &[(i64, Count)]) -> Option<Count> {
    let mut classes = Count::ZERO;
    let mut held = Count::ZERO;
    for (size, count) in tally {
        classes += count;
        held += &count.times(&(*size as u64).into());
    }
    (held == *solutions).then_some(classes)
}

/// Lists cubes that meet every class, and shows a solution if its canonical image is new. If so
/// many `nodes` suffice to count all solutions, it ends once the sizes of the classes add up to that.
fn sift(
    query: &Query<'_>,
    group: &Isomorphisms,
    session: &mut Session,
    (limit, nodes): (i128, u64),
    visitor: &mut Visitor<'_>,
) -> Result<Report<Vec<u32>>, Error> {
    let all = query.narrowed([]);
    let limits = session.account.limits.clone();
    let total = session.attempt(nodes, |side| factors::count(&all, side, limit, false))?;
    let mut unseen = total.count.filter(|_| total.stop.is_none());
    let most = session.solution_limit();
    let halt = &mut || limits.reached().is_some();
    let mut seen = BTreeSet::new();
    let mut stop = (most == Some(0)).then_some(Stop::Solutions);
    if stop.is_none() && !unseen.as_ref().is_some_and(Count::is_zero) {
        let setup = all.task(&session.settings, session.settings.engines, Goal::All).setup;
        let work = setup.tuning.prefix_work;
        let roots = prefixes(&setup, &all.root(), group, &mut WorkBudget::new(work, halt));
        let sift = &mut |options: &[u32]| {
            let shown: Vec<u32> = options.iter().copied().filter(|&o| all.guide.shows(o)).collect();
            let Some(Class { image, size, .. }) =
                group.class(&shown, &mut WorkBudget::new(u64::MAX, halt))
            else {
                stop = limits.reached().or(Some(Stop::Cancelled));
                return ControlFlow::Break(());
            };
            if seen.insert(image) {
                unseen = unseen.take().and_then(|unseen| unseen.checked_sub(&size));
                stop = visitor(options).is_break().then_some(Stop::Visitor);
                stop = stop.or((most == Some(seen.len() as u64)).then_some(Stop::Solutions));
            }
            let is_over = stop.is_some() || unseen.as_ref().is_some_and(Count::is_zero);
            if is_over { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let visitor = OneAtATime::new(sift, None, false);
        let list = |side: &mut Session| {
            let search = Search { roots: Some(roots), ..Search::new(&all, side, Goal::All, limit) };
            search.run(side, None, Some(&visitor))
        };
        let listed = session.aside(|side| side.assisted(list))?;
        stop = stop.or(listed.stop.filter(|&stop| stop != Stop::Visitor));
    }
    if let Some(stop) = stop {
        session.account.stopped(stop);
    }
    Ok(Report { stop, count: Some((seen.len() as u64).into()), ..Report::default() })
}
