//! The graph of all solutions: by the method `diagram`, or else from a list of them.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use super::{classes, optimum};
use crate::dag::{Counts, Dag};
use crate::engine::Budget;
use crate::methods::diagram::{self, Answer, Job, Outlook, Terms};
use crate::methods::{Engine, Engines, Goal};
use crate::solver::api::{Error, Stop};
use crate::solver::query::Query;
use crate::solver::session::Session;
use crate::work::{LEAST_MEMORY, WorkBudget};

/// About the bytes that a listed solution takes for each option, and besides, until it is in the graph.
const LISTED_BYTES: usize = 64;

/// A graph, with the counts that rank its solutions.
pub(in crate::solver) struct Ranked {
    pub dag: Dag,
    pub counts: Counts,
}

/// The solutions of a question, or the optimal ones if it has a sense.
pub(in crate::solver) fn compile(
    query: &Query<'_>,
    session: &mut Session,
) -> Result<Ranked, Error> {
    let mut limit = i128::MAX;
    if query.sense.is_some() {
        let best = optimum::best(query, session, 1)?.complete()?;
        limit = best.solution().map_or(i128::MIN, |options| query.cost(options));
    }
    let memory = session.settings.memory;
    let graph = match by_sweep(query, session, limit, f64::INFINITY) {
        Some(graph) => Some(graph),
        None => by_list(query, session, limit, memory.max(LEAST_MEMORY))?,
    };
    match (graph, session.account.stop) {
        (Some(graph), _) => Ok(graph),
        (None, Some(reason)) => Err(Error::stopped(reason)),
        (None, None) => Err(Error::OutOfMemory { limit: memory }),
    }
}

/// Sweeps for the solutions within a limit on cost, while that looks like taking less work than
/// `patience`. The result is `None` if it does not, if they do not fit, or if the session is stopped.
pub(super) fn by_sweep(
    query: &Query<'_>,
    session: &mut Session,
    limit: i128,
    patience: f64,
) -> Option<Ranked> {
    let task = query.task(&session.settings, Engines::AUTO, Goal::All);
    if !diagram::serves(&task) || query.has_classes() {
        return None;
    }
    let memory = task.memory.max(LEAST_MEMORY);
    let job = Job::new(query.root().steps(), Goal::All, memory);
    let limits = session.account.limits.clone();
    let halt = &mut || limits.reached().is_some();
    let mut work = 0.0;
    while session.account.check().is_none() && work < patience {
        let budget = Budget { work: task.setup.tuning.poll, ..session.account.budget() };
        let (outlook, spent) = job.advance(Terms { setup: &task.setup, limit }, budget, halt);
        session.account.spend(Engine::Diagram.name(), spent.nodes, spent.work);
        work += spent.work as f64;
        match outlook {
            Outlook::Running { left, .. } if left < patience || 8.0 * work < patience => {}
            Outlook::Done(Answer::Graph(dag)) => {
                session.known.method = Some(Engine::Diagram.name());
                return rank(dag, session, memory);
            }
            _ => break,
        }
    }
    None
}

/// Lists the solutions within a limit on cost. The result is `None` if they take more than this many
/// bytes, or if the session is stopped.
pub(super) fn by_list(
    query: &Query<'_>,
    session: &mut Session,
    limit: i128,
    memory: usize,
) -> Result<Option<Ranked>, Error> {
    let mut solutions = BTreeSet::new();
    let mut bytes = 0;
    let keep = &mut |options: &[u32]| {
        let mut options = options.to_vec();
        options.sort_unstable();
        bytes += LISTED_BYTES * (options.len() + 1);
        solutions.insert(options);
        if bytes > memory { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    let list = |side: &mut Session| side.assisted(|side| classes::visit(query, side, keep, limit));
    if session.aside(list)?.stop.is_some() {
        return Ok(None);
    }
    let limits = &session.account.limits;
    let Some(dag) = limits.analyse(u64::MAX, |budget| Dag::of_sets(&solutions, budget)) else {
        session.account.stopped(limits.reached().unwrap_or(Stop::Cancelled));
        return Ok(None);
    };
    Ok(rank(dag, session, memory))
}

fn rank(dag: Dag, session: &mut Session, memory: usize) -> Option<Ranked> {
    let limits = session.account.limits.clone();
    let halt = &mut || limits.reached().is_some();
    let mut budget = WorkBudget::new(u64::MAX, halt).with_memory(memory);
    let counts = Counts::new(&dag, Vec::new(), &mut budget);
    if budget.is_halted {
        session.account.stopped(limits.reached().unwrap_or(Stop::Cancelled));
    }
    Some(Ranked { counts: counts?, dag })
}
