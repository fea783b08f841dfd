//! Domination by rooks or bishops, whose squares lie on two lines at most.
//!
//! A set dominates exactly if no square has all its lines empty. So each line is an item, covered by
//! its pieces or else by an option "empty", which colours all that cross it "held". The
//! solver then remembers which lines are in use, rather than which squares are covered.

use crate::Error;
use crate::graph::{Graph, Piece};
use crate::queens::cliques::Cliques;
use crate::queens::question::{Choice, Label, Plan, Purpose, Query};

const EMPTY: u32 = 0;
const HELD: u32 = 1;

pub(super) fn suits(graph: &Graph) -> bool {
    graph.board().is_some_and(|board| matches!(board.piece(), Piece::Rook | Piece::Bishop))
}

/// The dominating sets of a size, on a graph that [`suits`].
pub(super) fn encode(
    query: &Query,
    size: usize,
    purpose: Purpose,
    independent: bool,
) -> Result<Plan, Error> {
    let vertices = query.graph.vertex_count();
    let lines = Cliques::new(&query.graph, query.graph.cliques());
    let [line, state, square] =
        ["line", "state", "square"].map(|family| move |number| Label::new(family, number));
    let pieces = Label::new("pieces", 0);
    let crossings = |vertex: usize| lines.through(vertex).count();

    let mut draft = query.draft(0, 0, 0)?;
    draft.primary_times([pieces], purpose.sizes(size)).secondary((0..lines.len()).map(state));
    if independent {
        draft.primary((0..lines.len()).map(line))
    } else {
        draft.primary_times((0..lines.len()).map(line), 1..)
    };
    // A square on no line needs a piece of its own.
    draft.primary((0..vertices).filter(|&vertex| crossings(vertex) == 0).map(square));
    for vertex in query.allowed() {
        if let Some(option) = query.place(&mut draft, vertex, 0)? {
            option
                .cost(query.cost(vertex, purpose))
                .items([pieces].into_iter().chain((crossings(vertex) == 0).then(|| square(vertex))))
                .items(lines.through(vertex).map(line))
                .colours(lines.through(vertex).map(|number| (state(number), HELD)));
        }
    }
    for (number, members) in lines.members.iter().enumerate() {
        let squares = || members.iter().map(|&vertex| vertex as usize);
        if squares().all(|vertex| crossings(vertex) == 2) {
            let mut crossed: Vec<_> = squares().flat_map(|vertex| lines.through(vertex)).collect();
            crossed.sort_unstable();
            crossed.dedup();
            let colour = |other| (state(other), if other == number { EMPTY } else { HELD });
            draft
                .option(Choice::helper("empty").over(members.iter().copied()), [line(number)])
                .colours(crossed.into_iter().map(colour));
        }
    }
    // Lines can be swapped in more ways than the board has, and the solver finds those.
    Ok(Plan {
        symmetric: !query.techniques.detected_lines || query.group.is_some(),
        ..Plan::new(draft)?
    })
}
