//! Colouring as an exact cover of the vertices by whole colour classes.
//!
//! If `k` independent sets of the largest possible size only just hold all the vertices, then each
//! class has that size. It also meets every clique of `k` vertices: for `n` colours on the `n` by
//! `n` board, it is a set of `n` queens with one on each long diagonal. Such sets are few.

use std::ops::ControlFlow;

use crate::queens::independence;
use crate::queens::question::{Choice, Label, Plan, Purpose, Query};
use crate::{Error, Settings};

const CLASS: &str = "class";

/// Classes are listed only on graphs of at most so many vertices, up to so many, and for so long.
const MOST_VERTICES: usize = 169;
const MOST_CLASSES: u64 = 30_000;
const MOST_NODES: u64 = 2_000_000;

/// The encoding, if it applies and the classes are few.
pub(super) fn encode(query: &Query, colours: usize) -> Result<Option<Plan>, Error> {
    let (graph, vertices) = (&query.graph, query.graph.vertex_count());
    if vertices > MOST_VERTICES {
        return Ok(None);
    }
    let size = graph.independence_bound();
    if colours * size > vertices {
        return Ok(None);
    }
    let mut classes = Vec::new();
    if colours * size == vertices {
        // Every shard and every resumed run needs the same list, so this is no stage of the job.
        let settings =
            Settings::new().threads(1).node_limit(MOST_NODES).solution_limit(MOST_CLASSES);
        let plain = Query::new(graph.clone(), Some(size));
        let sets = independence::encode(&plain, size, Purpose::All, |c| c.len() == colours)?;
        let report = sets.problem.solver().with(settings).visit(|set| {
            let members = set.payloads().filter_map(Choice::vertex);
            classes.push(Choice::helper(CLASS).over(members.map(|vertex| vertex as u32)));
            ControlFlow::Continue(())
        })?;
        if !report.is_complete() {
            return Ok(None);
        }
    }
    classes.sort_unstable_by(|a, b| a.set.cmp(&b.set));
    let mut draft = query.draft(0, 0, 0)?;
    draft.primary(Label::range("vertex", vertices));
    for class in classes {
        let items = class.set.clone().into_iter().map(|v| Label::new("vertex", v as usize));
        draft.option(class, items);
    }
    Plan::new(draft).map(Some)
}

pub(super) fn decode(choice: &Choice) -> Option<Vec<usize>> {
    (choice.role == CLASS).then(|| choice.set.iter().map(|&vertex| vertex as usize).collect())
}
