//! Minimal dominating sets, once each and without a hook, so that a sparse graph's can be swept.
//!
//! A set is minimal if each piece has a *private* vertex, which it alone dominates. So each vertex says
//! two things by colours: whether it has a piece, and whether it is dominated alone or by several. For
//! each vertex and each that reaches it, a *link* option agrees with both:
//!
//! | the one that reaches | the vertex | the link then covers |
//! | --- | --- | --- |
//! | has no piece | | nothing more |
//! | has a piece | is dominated alone | the vertex's one `owner`, and the piece's `private` |
//! | has a piece | is dominated by several | one of the vertex's two or more `rivals` |
//!
//! A vertex covers for itself whichever of these items does not apply to it.

use super::DominationKind;
use crate::Error;
use crate::queens::question::{Choice, Label, Plan, Purpose, Query};

/// Below this many vertices, or above this mean degree, a hook is quicker.
const LEAST_VERTICES: usize = 32;
const MOST_DEGREE: u64 = 6;

const EMPTY: u32 = 0;
const PIECE: u32 = 1;
const ALONE: u32 = 0;
const SEVERAL: u32 = 1;

/// Whether the sets of a graph are likely to be too many to go through one by one, and narrow.
pub(super) fn suits(query: &Query, purpose: Purpose) -> bool {
    let graph = &query.graph;
    query.techniques.swept_minimal_sets
        && matches!(purpose, Purpose::All | Purpose::AllSizes)
        && !query.is_single
        && query.group.is_none()
        && graph.vertex_count() >= LEAST_VERTICES
        && graph.mean_degree() <= MOST_DEGREE
}

pub(super) fn encode(
    kind: &DominationKind,
    query: &Query,
    size: usize,
    purpose: Purpose,
) -> Result<Plan, Error> {
    let graph = &query.graph;
    let vertices = graph.vertex_count();
    let links = 2 * graph.edge_count() + vertices as u64;
    let pieces = Label::new("pieces", 0);
    let mut draft = query.draft(links, 3 * links, 14 * links)?;
    for family in ["vertex", "way", "owner"] {
        draft.primary(Label::range(family, vertices));
    }
    draft.primary_times(Label::range("private", vertices), 1..);
    draft.primary_times(Label::range("rivals", vertices), 2..);
    draft.primary_times([pieces], purpose.sizes(size));
    draft.secondary(Label::range("state", vertices)).secondary(Label::range("dominated", vertices));
    let mut link_count = 0;
    for vertex in 0..vertices {
        let [own, way, owner, private, rivals, state, dominated] =
            ["vertex", "way", "owner", "private", "rivals", "state", "dominated"]
                .map(|family| Label::new(family, vertex));
        if let Some(option) = query.place(&mut draft, vertex, 0)? {
            option.items([own, pieces]).colour(state, PIECE).cost(query.cost(vertex, purpose));
        }
        let helper = Choice::helper;
        draft.option(helper("empty"), [own, private]).colour(state, EMPTY);
        draft.option(helper("alone"), [way, rivals]).colour(dominated, ALONE);
        draft.option(helper("several"), [way, owner]).colour(dominated, SEVERAL);
        for from in kind.reach(graph, vertex) {
            let link = Label::new("link", link_count);
            link_count += 1;
            draft.primary([link]);
            let source = Label::new("state", from);
            draft.option(helper("link"), [link]).colour(source, EMPTY);
            draft
                .option(helper("link"), [link, owner, rivals, Label::new("private", from)])
                .colours([(source, PIECE), (dominated, ALONE)]);
            draft
                .option(helper("link"), [link, rivals])
                .colours([(source, PIECE), (dominated, SEVERAL)]);
        }
    }
    Ok(Plan { symmetric: false, ..Plan::new(draft)? })
}
