//! Two armies, decided vertex by vertex: each is white, black or empty.
//!
//! This suits sparse graphs. Large armies leave few vertices empty there, and a third
//! counting item holds the search to that. It has no hook, so the solver may count it by a diagram.

use crate::Error;
use crate::graph::Graph;
use crate::queens::cliques::Cliques;
use crate::queens::question::{Choice, Label, Plan, Query};

/// The role of the option that gives a vertex to neither army.
pub(super) const EMPTY: &str = "empty";

/// Whether the graph is about as sparse as a king's or a knight's.
pub(super) fn suits(graph: &Graph) -> bool {
    graph.board().map_or(graph.mean_degree() <= 8, |board| !board.piece().slides())
}

/// The problem whose solutions are the pairs of armies of these sizes.
pub(super) fn encode(query: &Query, sizes: [usize; 2]) -> Result<Plan, Error> {
    let vertices = query.graph.vertex_count();
    let cliques = Cliques::new(&query.graph, query.cliques());
    let items = (vertices + cliques.len() + 3) as u64;
    let options = 3 * vertices as u64;
    let mut draft = query.draft(items, options, 2 * (cliques.entries() + options))?;

    let empties = Label::new(EMPTY, 0);
    draft.primary(Label::range("vertex", vertices));
    draft.primary_times([empties], vertices.saturating_sub(sizes[0]).saturating_sub(sizes[1]));
    for (army, size) in sizes.into_iter().enumerate() {
        draft.primary_times([Label::new("army", army)], size);
    }
    draft.secondary(Label::range("line", cliques.len()));
    for vertex in 0..vertices {
        let own = Label::new("vertex", vertex);
        for army in 0..2 {
            if let Some(option) = query.place(&mut draft, vertex, army)? {
                let lines = cliques.through(vertex).map(|c| (Label::new("line", c), army as u32));
                option.items([own, Label::new("army", army)]).colours(lines);
            }
        }
        draft.option(Choice::helper(EMPTY).at(vertex), [own, empties]);
    }
    Plan::new(draft)
}
