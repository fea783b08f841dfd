//! The inner boundary by costs: each vertex is out, sheltered or exposed.
//!
//! A sheltered member colours its neighbours "in", and takes one off the boundary. An exposed one
//! needs a neighbour that is out. So a set is encoded in exactly one way.

use super::size;
use crate::Error;
use crate::queens::question::{Choice, Label, Plan, Query};

const OUT: u32 = 0;
const IN: u32 = 1;

/// The problem whose cost, with the plan's offset, is the inner boundary.
pub(super) fn encode(query: &Query) -> Result<Plan, Error> {
    let (graph, vertices, size) = (&query.graph, query.graph.vertex_count(), size(query));
    let count = vertices as u64;
    let mut draft = query.draft(3 * count + 1, 3 * count, 4 * graph.edge_count() + 13 * count)?;
    // A member with as many neighbours as the set has members is exposed in any case.
    let can_shelter: Vec<bool> = (0..vertices).map(|v| graph.degree(v) < size).collect();
    let (budget, side) = (Label::new("size", 0), |vertex| Label::new("side", vertex));
    let excuse = |vertex: usize| can_shelter[vertex].then_some(Label::new("excuse", vertex));
    draft.primary_times([budget], size).primary(Label::range("vertex", vertices));
    draft.primary_times((0..vertices).filter_map(excuse), 1..);
    draft.secondary(Label::range("side", vertices));

    for vertex in 0..vertices {
        let (own, near) = (Label::new("vertex", vertex), || graph.closed_neighbours(vertex));
        if can_shelter[vertex]
            && let Some(sheltered) = query.place(&mut draft, vertex, 0)
        {
            let sheltered = sheltered.items([own, budget]).items(excuse(vertex));
            sheltered.colours(near().map(|v| (side(v), IN))).cost(-1);
        }
        if let Some(exposed) = query.place(&mut draft, vertex, 0) {
            exposed.items([own, budget]).colour(side(vertex), IN);
        }
        let out = draft.option(Choice::helper("out").at(vertex), [own]);
        out.items(near().filter_map(excuse)).colour(side(vertex), OUT);
    }
    let mut plan = Plan::new(draft)?;
    plan.offset = size as i64;
    Ok(plan)
}
