//! An order of the options, and the solutions of a cube in the order that it gives them.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::list::List;
use crate::Count;
use crate::engine::{Budget, Mode};
use crate::methods::layers::{Answer, Diagram, Job, Layers, Order, Outlook};
use crate::methods::{Engine, Engines, Goal, Task};
use crate::solver::api::Error;
use crate::solver::goals::within;
use crate::solver::query::Query;
use crate::solver::search::{Collector, Search};
use crate::solver::session::Session;

pub(super) struct Ranking {
    /// All that a solution can hold, but for the givens.
    pub options: Vec<u32>,
    /// The same for layers, unless they have found no narrow order.
    order: Option<Arc<Order>>,
}

impl Ranking {
    /// It depends on the question alone.
    pub fn new(query: &Query<'_>, session: &mut Session) -> Ranking {
        let task = query.task(&session.settings, Engines::AUTO, Goal::Count);
        // Like a search, planning takes memory in proportion to the problem.
        let job = Job { goal: None, memory: usize::MAX, order: None };
        let answer = run(query, &task, session, (job, i128::MAX), f64::INFINITY);
        if let Some(order) = answer.and_then(|answer| answer.order) {
            return Ranking { options: order.rows.clone(), order: Some(Arc::new(order)) };
        }
        let (model, mut options) = (query.model, query.model.options().collect::<Vec<_>>());
        let items = |option| model.row(option).iter().map(|entry| entry.item);
        let is_primary = |&item: &u32| model.items[item as usize].primary;
        options.sort_by_cached_key(|&option| items(option).filter(is_primary).min());
        Ranking { options, order: None }
    }

    /// The diagram of a cube and its count, unless a search looks quicker or it does not fit.
    pub fn diagram(
        &self,
        query: &Query<'_>,
        session: &mut Session,
        limit: i128,
    ) -> Option<(Diagram, Count)> {
        let (query, order) = (query.narrowed([]), Some(self.order.clone()?));
        let task = query.task(&session.settings, Engines::AUTO, Goal::Count);
        let tuning = &task.setup.tuning;
        let engines = session.settings.engines;
        // The names of the two backtracking engines only say how to count.
        let names_one = engines.names(Engine::Links) || engines.names(Engine::Bits);
        if !(engines.allows(Engine::Layers) || names_one) || session.account.check().is_some() {
            return None;
        }
        let mut search = f64::INFINITY;
        if engines.allows(Engine::Backtracking) {
            let counting = Search::new(&query, session, Goal::Count, limit);
            let budget = Budget { work: 8 * tuning.first_slice, ..session.account.budget() };
            let (mut cube, mut sink) = (query.root(), Collector::counting(&counting));
            let spent = task.backtracker().run(&mut cube, Mode::Plain, budget, &mut sink);
            session.account.spend("backtracking", spent.nodes, spent.work);
            let left = if spent.finished { 0.0 } else { cube.remaining() };
            search = spent.work as f64 * left / (1.0 - left).max(1e-30);
        }
        // A quarter is left for a batch of draws.
        let job =
            Job { goal: Some(Goal::Sample(0)), memory: session.settings.memory / 4 * 3, order };
        let Answer { diagram, count, .. } = *run(&query, &task, session, (job, limit), search)?;
        session.known.method = Some("layers");
        Some((diagram.unwrap_or_default(), count))
    }

    /// Lists the solutions of a cube on any number of threads, and sorts them.
    pub fn list(
        &self,
        query: &Query<'_>,
        session: &mut Session,
        limit: i128,
    ) -> Result<List, Error> {
        // The givens are in every solution, so any places will do for them.
        let (mut options, mut places) =
            (self.options.clone(), vec![None; query.model.option_count()]);
        (0..).zip(&options).for_each(|(place, &option)| places[option as usize] = Some(place));
        let mut list = List::default();
        let mut keep = |solution: &[u32]| {
            list.push(solution.iter().map(|&option| {
                *places[option as usize].get_or_insert_with(|| {
                    options.push(option);
                    options.len() as u32 - 1
                })
            }));
            ControlFlow::Continue(())
        };
        if within::visit(query, session, &mut keep, limit)?.stop.is_none() {
            list.sort(&options);
        }
        Ok(list)
    }
}

/// Works on a job under a cost limit, while it looks like taking less work than `search`.
fn run(
    query: &Query<'_>,
    task: &Task<'_>,
    session: &mut Session,
    (job, limit): (Job, i128),
    search: f64,
) -> Option<Box<Answer>> {
    let (layers, mut work) = (Layers::new(query.root().steps(), job), 0.0);
    while session.account.check().is_none() && work < search {
        let budget = Budget { work: task.setup.tuning.first_slice, ..session.account.budget() };
        let (outlook, spent) = layers.advance((&task.setup, limit), budget);
        session.account.spend("layers", spent.nodes, spent.work);
        work += spent.work as f64;
        match outlook {
            Outlook::Running { left, .. } if left < search || 8.0 * work < search => {}
            Outlook::Done(answer) => return Some(answer),
            _ => break,
        }
    }
    None
}
