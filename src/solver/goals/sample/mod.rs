//! Uniform random samples of the solutions.
//!
//! A draw is a uniform rank below the count, which is turned into the solution of that rank. The
//! solutions have one order, whichever way that is done, so a seed gives the same sample under any
//! engine, threads and memory.
//!
//! - Where layers could serve, the order is by a *ranking* of the options: of two solutions, the
//!   earlier is the one that has the first option on which they differ. Ranks are looked up in a
//!   diagram of all solutions if that fits, and otherwise followed down the tree by exact counts.
//! - With a hook, a projection or classes, it is the order in which one thread lists them.

mod descent;
mod list;
mod ranking;

use std::ops::ControlFlow;
use std::sync::Arc;

use descent::{Descent, Ranks};
use list::List;
use ranking::Ranking;

use super::classes;
use crate::methods::Engine;
use crate::random::Random;
use crate::solver::api::{Error, Report, Stop};
use crate::solver::query::Query;
use crate::solver::search::Visitor;
use crate::solver::session::Session;
use crate::{Count, limits};

/// The most draws that are followed together. Sorting them cannot be stopped.
const MOST_IN_BATCH: usize = 1 << 19;

/// The bytes that a list or a batch may take under any cap.
const LEAST_ROOM: usize = 1 << 14;

/// The bytes of a draw or of a listed solution, besides its options.
const DRAW_BYTES: usize = 128;

/// What a solution that is held counts for against [`limits::SAMPLED_OPTIONS`], besides its options.
const HELD_OPTIONS: usize = 16;

/// Draws `n` of the solutions whose oriented cost is at most `limit`, and keeps them.
pub(super) fn sample(
    query: &Query<'_>,
    session: &mut Session,
    n: usize,
    limit: i128,
) -> Result<Report<Vec<u32>>, Error> {
    let (mut held, mut size, mut smallest) = (List::default(), 0, usize::MAX);
    let mut keep = |options: &[u32]| {
        smallest = smallest.min(options.len() + HELD_OPTIONS);
        size += options.len() + HELD_OPTIONS;
        if smallest.saturating_mul(n - held.len() - 1)
            > limits::SAMPLED_OPTIONS.saturating_sub(size)
        {
            return ControlFlow::Break(());
        }
        held.push(options.iter().copied());
        ControlFlow::Continue(())
    };
    let report = draw(query, session, n, limit, &mut keep)?;
    match report.stop {
        None => Ok(Report { solutions: held.iter().map(Vec::from).collect(), ..report }),
        Some(Stop::Visitor) => Err(Error::invalid(format!(
            "a sample of {n} such solutions is too large to hold: have the draws shown one at a \
             time, without a checkpoint"
        ))),
        Some(_) => Ok(report),
    }
}

/// Shows `n` draws from the solutions whose oriented cost is at most `limit`.
pub(super) fn draw(
    query: &Query<'_>,
    session: &mut Session,
    n: usize,
    limit: i128,
    visitor: &mut Visitor<'_>,
) -> Result<Report<Vec<u32>>, Error> {
    let is_ranked = query.pruners.is_empty() && !query.guide.projects() && !query.has_classes();
    let ranking = is_ranked.then(|| Ranking::new(query, session));
    let layered = ranking.as_ref().and_then(|ranking| ranking.diagram(query, session, limit));
    let total = match &layered {
        Some((_, total)) => Some(total.clone()),
        None => session.attempt(u64::MAX, |side| descent::count(query, side, limit))?,
    };
    let Some(total) = total.filter(|total| !total.is_zero() && n > 0) else {
        return Ok(Report { stop: session.account.stop, ..Report::default() });
    };
    let random = Random::new(session.settings.seed);
    let mut draws = Draws { random, total, left: n, visitor, stop: None };
    session.aside(|side| match layered {
        Some((diagram, _)) => {
            draws.look_up(side, &|rank, options| diagram.unrank(rank, options));
            Ok(())
        }
        None => side.assisted(|side| draws.search(query, side, limit, ranking.as_ref())),
    })?;
    Ok(Report { stop: draws.stop.or(session.account.stop), ..Report::default() })
}

/// The draws that are still to be shown.
struct Draws<'d, 'v> {
    random: Random,
    total: Count,
    left: usize,
    visitor: &'d mut Visitor<'v>,
    stop: Option<Stop>,
}

impl Draws<'_, '_> {
    /// Whether another is to be shown.
    fn goes_on(&mut self, session: &mut Session) -> bool {
        self.stop = self.stop.or_else(|| session.account.check().filter(|_| self.left > 0));
        self.left > 0 && self.stop.is_none()
    }

    fn show(&mut self, options: &[u32]) {
        self.left -= 1;
        self.stop = (self.visitor)(options).break_value().map(|()| Stop::Visitor);
    }

    fn look_up(&mut self, session: &mut Session, unrank: &dyn Fn(&Count, &mut Vec<u32>)) {
        let mut options = Vec::new();
        while self.goes_on(session) {
            unrank(&self.random.below_count(&self.total), &mut options);
            self.show(&options);
        }
    }

    /// Lists all solutions if they are few, and otherwise searches for a batch of draws at a time.
    fn search(
        &mut self,
        query: &Query<'_>,
        session: &mut Session,
        limit: i128,
        ranking: Option<&Ranking>,
    ) -> Result<(), Error> {
        let primary = query.model.items.iter().filter(|item| item.primary);
        let most_options = primary.fold(0, |sum: usize, item| sum.saturating_add(item.hi as usize));
        let bytes = DRAW_BYTES + 4 * most_options.min(query.model.option_count());
        let room = ((session.settings.memory / 4).max(LEAST_ROOM) / bytes).max(1);
        let listed = room.min(session.settings.tuning.most_listed) as u64;
        if self.total <= listed {
            let list = match ranking {
                Some(ranking) => ranking.list(query, session, limit)?,
                None => {
                    let mut list = List::default();
                    in_passing(query, session, limit, &mut |options| {
                        list.push(options.iter().copied());
                        ControlFlow::Continue(())
                    })?;
                    list
                }
            };
            self.look_up(session, &|rank, options| list.unrank(rank, options));
        }
        while self.goes_on(session) {
            let size = self.left.min(room).min(MOST_IN_BATCH);
            let ranks = (0..size).map(|place| (self.random.below_count(&self.total), place));
            let (ranks, mut batch) = (ranks.collect(), vec![Vec::new(); size]);
            match ranking {
                Some(ranking) => Descent { query, ranking, limit, listed }.pick(
                    session,
                    self.total.clone(),
                    ranks,
                    &mut batch,
                )?,
                None => pick_in_passing(query, session, limit, ranks, &mut batch)?,
            }
            for options in batch {
                if self.goes_on(session) {
                    self.show(&options);
                }
            }
        }
        Ok(())
    }
}

fn pick_in_passing(
    query: &Query<'_>,
    session: &mut Session,
    limit: i128,
    mut ranks: Ranks,
    batch: &mut [Vec<u32>],
) -> Result<(), Error> {
    ranks.sort_unstable_by(|a, b| b.0.cmp(&a.0));
    let mut seen = 0;
    in_passing(query, session, limit, &mut |options| {
        while let Some((_, place)) = ranks.pop_if(|(rank, _)| *rank == seen) {
            batch[place] = options.to_vec();
        }
        seen += 1;
        if ranks.is_empty() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    })
}

/// Lists the solutions in an order that no setting changes.
fn in_passing(
    query: &Query<'_>,
    session: &mut Session,
    limit: i128,
    visitor: &mut Visitor<'_>,
) -> Result<(), Error> {
    // Tables left by earlier questions would change the work, and so the order.
    let query = Query { compiled: Arc::default(), ..query.clone() };
    let fixed = session.settings.clone().threads(1).engine(Engine::Backtracking);
    let settings = std::mem::replace(&mut session.settings, fixed);
    let visited = classes::visit(&query, session, visitor, limit);
    session.settings = settings;
    visited.map(drop)
}
