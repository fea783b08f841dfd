//! Colouring as an exact cover of the vertices by whole colour classes.
//!
//! With `k` colours, each class meets every clique of `k` vertices, and exactly one class, perhaps
//! empty, misses a clique of `k - 1`. That is an item too. If `k` independent sets of the largest
//! size only just hold all the vertices, every class has that size: for `n` colours on the `n` by
//! `n` board it is a set of `n` queens with one on each long diagonal. Such sets are few.

use std::ops::ControlFlow;

use crate::queens::independence;
use crate::queens::question::{Choice, Label, Plan, Purpose, Query};
use crate::sort;
use crate::{Error, Settings};

const CLASS: &str = "class";

/// Classes are listed only on graphs of at most this many vertices, and for this many nodes. With more
/// classes than this, a count is far quicker by the direct encoding.
const MOST_VERTICES: usize = 169;
const MOST_NODES: u64 = 2_000_000;
const MOST_CLASSES: u64 = 16_000;

/// The encoding, if the colours are tight and the classes are few.
pub(super) fn encode(
    query: &Query,
    colours: usize,
    purpose: Purpose,
) -> Result<Option<Plan>, Error> {
    let graph = &query.graph;
    let vertices = query.graph.vertex_count();
    if vertices > MOST_VERTICES || purpose == Purpose::Export {
        return Ok(None);
    }
    let largest = graph.independence_bound();
    let mut cliques = query.cliques();
    cliques.retain(|clique| clique.len() == colours || clique.len() + 1 == colours);
    let most =
        if purpose == Purpose::Exists { query.techniques.most_classes } else { MOST_CLASSES };
    let classes = match (colours * largest).checked_sub(vertices) {
        None => Some(Vec::new()),
        Some(0) => list(query, colours, largest..=largest, most)?,
        // With room for a whole class, a colour may go unused.
        Some(spare) if spare == largest && query.exact => None,
        // With room to spare, it takes one of the cliques to limit the number of classes.
        Some(spare) if spare <= largest && purpose == Purpose::All && !cliques.is_empty() => {
            list(query, colours, largest - spare..=largest, most)?
        }
        Some(_) => None,
    };
    let Some(classes) = classes else { return Ok(None) };
    cliques.retain(|clique| clique.len() < colours);

    let mut draft = query.draft(0, 0, 0)?;
    draft.primary(Label::range("vertex", vertices)).primary(Label::range("misses", cliques.len()));
    // Each class short of the largest size uses up some spare room. The others are few, so an item
    // that asks for them gives the search a narrow start.
    let spare = (colours * largest).saturating_sub(vertices);
    let full = (1..colours).contains(&spare).then_some(Label::new("full", 0));
    draft.primary_times(full, colours.saturating_sub(spare)..);
    for class in classes {
        let misses = |&c: &usize| !cliques[c].iter().any(|vertex| class.set.contains(vertex));
        draft
            .option(class.clone(), class.set.iter().map(|&v| Label::new("vertex", v as usize)))
            .items((0..cliques.len()).filter(misses).map(|clique| Label::new("misses", clique)))
            .items(full.filter(|_| class.set.len() == largest));
    }
    Plan::new(draft).map(Some)
}

/// The possible classes of these sizes, the largest first, unless they are more than `most`.
fn list(
    query: &Query,
    colours: usize,
    sizes: std::ops::RangeInclusive<usize>,
    most: u64,
) -> Result<Option<Vec<Choice>>, Error> {
    let plain = Query::new(query.graph.clone(), None);
    let mut classes = Vec::new();
    let mut nodes = MOST_NODES;
    let mut limits = query.limits.clone();
    for size in sizes.rev() {
        // Every shard and every resumed run needs the same list, so this is no search of the session.
        let room = most.saturating_sub(classes.len() as u64);
        let settings = Settings::new().threads(1).node_limit(nodes).solution_limit(room);
        let sets = independence::encode(&plain, size, Purpose::All, |c| c.len() == colours)?;
        let report = sets.problem.solver().with(limits.apply(settings)).visit(|set| {
            let members = set.payloads().filter_map(Choice::vertex);
            classes.push(Choice::helper(CLASS).over(members.map(|vertex| vertex as u32)));
            ControlFlow::Continue(())
        })?;
        limits.spend(report.nodes())?;
        if !report.is_complete() {
            return Ok(None);
        }
        nodes = nodes.saturating_sub(report.nodes());
    }
    sort::by(&mut classes, |a, b| b.set.len().cmp(&a.set.len()).then(a.set.cmp(&b.set)));
    Ok(Some(classes))
}

pub(super) fn decode(choice: &Choice) -> Option<Vec<usize>> {
    (choice.role == CLASS).then(|| choice.set.iter().map(|&vertex| vertex as usize).collect())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::graph::Board;

    #[test]
    fn a_count_does_without_classes_that_are_many() {
        let query = Query::new(Board::square(7).unwrap().into(), Some(8));
        assert!(encode(&query, 8, Purpose::All).unwrap().is_none());
        assert!(encode(&query, 7, Purpose::All).unwrap().is_some());
    }
}
