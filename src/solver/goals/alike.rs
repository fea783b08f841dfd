//! Options that a symmetry of the problem exchanges. They are in equally many solutions.

use crate::Count;
use crate::analysis::symmetry::{Graph, detect, orbits};
use crate::engine::Links;
use crate::solver::query::Query;
use crate::solver::session::Session;

/// The most work that goes into the group, besides this much for each entry.
const WORK: u64 = 1 << 20;
const ENTRY_WORK: u64 = 1 << 14;

/// As much of the symmetry of a cube as a fixed effort finds.
pub(super) struct Alike {
    /// By option: one of its orbit, the same for all of that.
    pub representatives: Vec<u32>,
    /// The order of the group, without the exchanges of equal options.
    pub order: Count,
}

impl Alike {
    /// For what the links have left. The result is `None` if no symmetry is found.
    pub fn find(query: &Query<'_>, session: &Session, links: &Links<'_>) -> Option<Alike> {
        let model = query.model;
        let live = links.live_options();
        let mark = |option| (query.sense.map_or(0, |_| model.cost(option)), 0);
        let work = WORK + ENTRY_WORK * model.entries.len() as u64;
        let (graph, group) = session.account.limits.analyse(work, |budget| {
            budget.cap_memory(session.settings.memory / 2);
            let graph = Graph::of_residual(model, (&live, links.used()), &mark, budget)?;
            let group = detect(&graph, None, budget);
            Some((graph, group))
        })?;
        if group.is_trivial() && graph.options() == live.len() {
            return None;
        }
        let least = orbits(graph.vertices(), &group.generators);
        let mut representatives: Vec<u32> = model.options().collect();
        for option in live {
            let vertex = least[graph.of_option(option)? as usize];
            representatives[option as usize] = graph.twins(vertex)[0];
        }
        Some(Alike { representatives, order: group.order() })
    }
}
