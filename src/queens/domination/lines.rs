//! Domination by rooks or bishops, whose squares lie on two lines at most.
//!
//! A set dominates exactly if no square has all its lines empty. So each line is an item, covered by
//! its pieces or else by an option "empty", which says that all that cross it are "held". The
//! solver then remembers which lines are in use, rather than which squares are covered.
//!
//! Lines that are crossed by the same others, as all the rows are for rooks, form a *bundle*. It is enough
//! to remember whether any line of a bundle is empty.

use crate::Error;
use crate::graph::{Graph, Piece};
use crate::queens::cliques::Cliques;
use crate::queens::question::{Choice, Label, Plan, Purpose, Query};

const EMPTY: u32 = 0;
const HELD: u32 = 1;

/// Fewer lines are not worth an item of their own.
const LEAST_BUNDLE: usize = 3;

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
    let [line, state, bundle, square] = ["line", "state", "bundle", "square"]
        .map(|family| move |number| Label::new(family, number));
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
    let crossed: Vec<_> = (0..lines.len()).map(|number| crossing(&lines, number)).collect();
    // By line: the first line of its bundle, if it is in one.
    let mut firsts = vec![None; lines.len()];
    for number in (0..lines.len()).filter(|_| query.techniques.bundles) {
        let mut alike = (0..lines.len()).filter(|&other| crossed[other] == crossed[number]);
        let first = alike.next();
        firsts[number] = first.filter(|_| 1 + alike.count() >= LEAST_BUNDLE);
    }
    draft.secondary((0..lines.len()).filter(|&number| firsts[number] == Some(number)).map(bundle));
    for (number, members) in lines.members.iter().enumerate() {
        if members.iter().any(|&vertex| crossings(vertex as usize) != 2) {
            continue;
        }
        let mut met = crossed[number].clone();
        met.push(number);
        met.sort_unstable();
        let mut colours = Vec::from_iter(firsts[number].map(|first| (bundle(first), EMPTY)));
        for other in met {
            match firsts[other] {
                _ if other == number => colours.push((state(number), EMPTY)),
                None => colours.push((state(other), HELD)),
                Some(first) if first == other => colours.push((bundle(first), HELD)),
                Some(_) => {}
            }
        }
        let empty = Choice::helper("empty").over(members.iter().copied());
        draft.option(empty, [line(number)]).colours(colours);
    }
    // Lines can be swapped in more ways than the board has, and the solver finds those.
    Ok(Plan {
        symmetric: !query.techniques.detected_lines || query.group.is_some(),
        ..Plan::new(draft)?
    })
}

/// The other lines that share a square with one, ascending.
fn crossing(lines: &Cliques, number: usize) -> Vec<usize> {
    let mut others = Vec::new();
    for &vertex in &lines.members[number] {
        others.extend(lines.through(vertex as usize).filter(|&other| other != number));
    }
    others.sort_unstable();
    others.dedup();
    others
}
