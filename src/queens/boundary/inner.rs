//! The inner boundary by costs.
//!
//! Each vertex is in or out, and is *sheltered* or not. A sheltered vertex colours itself and its
//! neighbours "in", and takes one off the boundary. Any other needs one of them to be out, so a set
//! is encoded in exactly one way.

use std::sync::Arc;

use super::{outside, size};
use crate::Error;
use crate::adapter::Sense;
use crate::queens::question::{Choice, Hook, Label, Plan, Query};

const OUT: u32 = 0;
const IN: u32 = 1;

/// The problem whose cost, with the plan's offset, is the inner boundary.
pub(super) fn encode(query: &Query, sense: Sense) -> Result<Plan, Error> {
    let graph = &query.graph;
    let vertices = query.graph.vertex_count();
    let size = size(query);
    // A vertex with as many neighbours as the set has members cannot be sheltered.
    let few_neighbours = |vertex: usize| graph.degree(vertex) < size;
    let count = vertices as u64;
    let mut draft = query.draft(4 * count + 2, 4 * count, 4 * graph.edge_count() + 13 * count)?;
    let can_shelter: Vec<bool> = (0..vertices).map(few_neighbours).collect();
    let candidates = || (0..vertices).filter(|&vertex| can_shelter[vertex]);
    let [vertex, side, shelter, excuse] =
        ["vertex", "side", "shelter", "excuse"].map(|family| move |v| Label::new(family, v));
    let members = Label::new("size", 0);
    let others = Label::new("size", 1);
    draft.primary_times([members], size).primary_times([others], outside(query));
    draft.primary((0..vertices).map(vertex)).secondary((0..vertices).map(side));
    draft.primary(candidates().map(shelter)).primary_times(candidates().map(excuse), 1..);

    for v in candidates() {
        let sheltered = draft.option(Choice::helper("sheltered").at(v), [shelter(v), excuse(v)]);
        sheltered.colours(graph.closed_neighbours(v).map(|u| (side(u), IN))).cost(-1);
    }
    for v in candidates() {
        draft.option(Choice::helper("unsheltered").at(v), [shelter(v)]);
    }
    for v in 0..vertices {
        if let Some(piece) = query.place(&mut draft, v, 0)? {
            piece.items([vertex(v), members]).colour(side(v), IN);
        }
        let excused = graph.closed_neighbours(v).filter(|&u| can_shelter[u]).map(excuse);
        let out = draft.option(Choice::helper("out").at(v), [vertex(v), others]);
        out.items(excused).colour(side(v), OUT);
    }

    let mut plan = Plan::new(draft)?;
    plan.offset = size as i64;
    if sense == Sense::Least {
        plan.first = candidates().map(shelter).collect();
        let needs: Arc<[_]> = candidates().map(|v| graph.closed_neighbours(v).collect()).collect();
        plan.hook =
            Some(("room to shelter", Box::new(move || hook(needs.clone(), vertices, size))));
    }
    Ok(plan)
}

/// The problem whose solutions are all the sets of the query's size.
pub(super) fn any_set(query: &Query) -> Result<Plan, Error> {
    let vertices = query.graph.vertex_count();
    let members = Label::new("size", 0);
    let mut draft = query.draft(1, vertices as u64, 2 * vertices as u64)?;
    draft.primary_times([members], size(query));
    for vertex in 0..vertices {
        if let Some(piece) = query.place(&mut draft, vertex, 0)? {
            piece.items([members]);
        }
    }
    Plan::new(draft)
}

/// A vertex can yet be sheltered only if the set has room for the members that this needs. `needs`
/// gives them for the first options.
fn hook(needs: Arc<[Vec<usize>]>, vertices: usize, size: usize) -> Hook {
    let mut is_in = vec![false; vertices];
    Box::new(move |node| {
        is_in.fill(false);
        let mut members = 0;
        let mut sheltered = 0;
        for needed in node.chosen().filter_map(|option| needs.get(option)) {
            members += needed.iter().filter(|&&v| !std::mem::replace(&mut is_in[v], true)).count();
            sheltered += 1;
        }
        let fits = |needed: &&Vec<usize>| {
            members + needed.iter().filter(|&&vertex| !is_in[vertex]).count() <= size
        };
        sheltered += node.live().filter_map(|option| needs.get(option)).filter(fits).count();
        !node.admits(-(sheltered.min(size) as i64))
    })
}
