//! Uniform random samples of the solutions.
//!
//! A draw is a uniform rank below the count, which is turned into the solution of that rank:
//!
//! - in the graph of all solutions, if a sweep makes that sooner than a search would count them;
//! - or else by following the rank down the tree with exact counts, to a cube that has a small graph;
//! - with a hook, a projection or classes, by the order in which one thread lists them.
//!
//! The choice looks at neither the engine nor the threads, so those do not change a seed's sample.

mod descent;

use std::ops::ControlFlow;
use std::sync::Arc;

use descent::Descent;

use super::alike::Alike;
use super::classes;
use super::graph::{self, Ranked};
use crate::engine::{Budget, Links};
use crate::methods::{Engine, Engines, Goal};
use crate::random::Random;
use crate::solver::api::{Error, Report, Stop};
use crate::solver::query::Query;
use crate::solver::search::{Collector, Search, Visitor};
use crate::solver::session::Session;
use crate::{Count, limits, sort};

/// The ranks of some draws, each with its place in their batch.
type Ranks = Vec<(Count, usize)>;
type Batch = [Vec<u32>];

/// The most draws that are followed together. Sorting them cannot be stopped.
const MOST_IN_BATCH: usize = 1 << 19;

/// The work, for each entry, of a sweep that is tried before any look for symmetry.
const BRIEF_SWEEP: f64 = 3e4;

/// The bytes that a batch may take under any cap.
const LEAST_ROOM: usize = 1 << 20;

/// The bytes of a draw, besides its options.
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
    let mut held = Vec::new();
    let mut size = 0;
    let mut smallest = usize::MAX;
    let mut keep = |options: &[u32]| {
        smallest = smallest.min(options.len() + HELD_OPTIONS);
        size += options.len() + HELD_OPTIONS;
        if smallest.saturating_mul(n - held.len() - 1)
            > limits::SAMPLED_OPTIONS.saturating_sub(size)
        {
            return ControlFlow::Break(());
        }
        held.push(options.to_vec());
        ControlFlow::Continue(())
    };
    let report = draw(query, session, n, limit, &mut keep)?;
    match report.stop {
        None => Ok(Report { solutions: held, ..report }),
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
    let mut graph = swept(query, session, limit);
    let total = match &graph {
        Some(graph) => Some(graph.counts.total().clone()),
        None => session.attempt(u64::MAX, |side| count(query, side, limit))?,
    };
    let Some(total) = total.filter(|total| !total.is_zero() && n > 0) else {
        return Ok(Report { stop: session.account.stop, ..Report::default() });
    };
    let random = Random::new(session.settings.seed);
    let mut draws = Draws { random, total, left: n, visitor, stop: None };
    if graph.is_none() && is_plain(query) && draws.total <= most_listed(query, session) {
        graph = graph::by_list(query, session, limit, usize::MAX)?;
    }
    session.aside(|side| match graph {
        Some(graph) => {
            draws.look_up(side, &graph);
            Ok(())
        }
        None => side.assisted(|side| draws.search(query, side, limit)),
    })?;
    Ok(Report { stop: draws.stop.or(session.account.stop), ..Report::default() })
}

/// Whether the solutions are the same whoever lists them.
fn is_plain(query: &Query<'_>) -> bool {
    query.pruners.is_empty() && !query.guide.projects() && !query.has_classes()
}

/// The count, unless the session is stopped.
fn count(query: &Query<'_>, session: &mut Session, limit: i128) -> Result<Option<Count>, Error> {
    let report = classes::count(query, session, limit, false)?;
    Ok(report.count.filter(|_| report.stop.is_none()))
}

/// The graph of all solutions, unless a moment's search suggests that counting them is quicker.
fn swept(query: &Query<'_>, session: &mut Session, limit: i128) -> Option<Ranked> {
    if !is_plain(query) || session.account.check().is_some() {
        return None;
    }
    // Tables left by earlier questions would change the work, and so the choice.
    let query = Query { compiled: Arc::default(), ..query.narrowed([]) };
    let task = query.task(&session.settings, Engines::AUTO, Goal::Count);
    let tuning = &task.setup.tuning;
    let search = Search::new(&query, session, Goal::Count, limit);
    let budget = Budget { work: 8 * tuning.first_slice, ..session.account.budget() };
    let mut cube = query.root();
    let spent = task.backtracker().run(&mut cube, budget, &mut Collector::counting(&search));
    session.account.spend(Engine::Backtracking.name(), spent.nodes, spent.work);
    let left = if spent.finished { 1e-30 } else { cube.remaining() };
    let needs = spent.work as f64 * left / (1.0 - left).max(1e-30);
    let patience = tuning.sweep_patience * needs;
    let brief = BRIEF_SWEEP * (query.model.entries.len() + 256) as f64;
    let graph = graph::by_sweep(&query, session, limit, patience.min(brief));
    if graph.is_some() || patience <= brief || has_vast_group(&query, session) {
        return graph;
    }
    graph::by_sweep(&query, session, limit, patience)
}

/// Whether symmetry is likely to make counts far quicker than the size of the tree suggests.
fn has_vast_group(query: &Query<'_>, session: &Session) -> bool {
    let mut links = Links::new(query.model, &query.guide);
    links.follow(query.root().steps())
        && Alike::find(query, session, &links).is_some_and(|alike| alike.order > 1 << 32)
}

/// The most options that a solution could have.
fn most_options(query: &Query<'_>) -> usize {
    let primary = query.model.items.iter().filter(|item| item.primary);
    let room = primary.map(|item| item.hi).fold(0, u64::saturating_add);
    room.min(query.model.option_count() as u64) as usize
}

/// The most solutions that are listed, to be drawn from.
fn most_listed(query: &Query<'_>, session: &Session) -> u64 {
    (session.settings.tuning.most_listed / (most_options(query) + 1)).max(1) as u64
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

    fn look_up(&mut self, session: &mut Session, graph: &Ranked) {
        let mut options = Vec::new();
        while self.goes_on(session) {
            graph.counts.unrank(&graph.dag, self.random.below_count(&self.total), &mut options);
            self.show(&options);
        }
    }

    /// Searches for a batch of draws at a time.
    fn search(
        &mut self,
        query: &Query<'_>,
        session: &mut Session,
        limit: i128,
    ) -> Result<(), Error> {
        let bytes = DRAW_BYTES + 4 * most_options(query);
        let room = ((session.settings.memory / 4).max(LEAST_ROOM) / bytes).max(1);
        let descent = Descent { query, limit, listed: most_listed(query, session) };
        while self.goes_on(session) {
            let size = self.left.min(room).min(MOST_IN_BATCH);
            let mut ranks = Ranks::with_capacity(size);
            for place in 0..size {
                ranks.push((self.random.below_count(&self.total), place));
            }
            let mut batch = vec![Vec::new(); size];
            if is_plain(query) {
                descent.pick(session, self.total.clone(), ranks, &mut batch)?;
            } else {
                pick_in_passing(query, session, limit, ranks, &mut batch)?;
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
    batch: &mut Batch,
) -> Result<(), Error> {
    sort::by(&mut ranks, |a, b| b.0.cmp(&a.0));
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
