//! Two armies on any graph, with an option for each piece.
//!
//! A piece gives its army's colour to the lines through it, which are secondary items, and counts
//! toward an item that holds the army's size. On a graph, the lines are cliques that cover the edges.

use super::cut::{Cut, SIDE};
use super::lines;
use crate::Error;
use crate::graph::Board;
use crate::queens::cliques::Cliques;
use crate::queens::question::{Choice, Hook, Label, Plan, Query};

/// What the second army stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::queens) enum Second {
    /// Black pieces.
    Pieces,
    /// Squares that the first army spares. Givens do not apply to them.
    Spared,
}

/// The problem whose solutions are the pairs of armies of these sizes. If a board is passed, it
/// must [fit](Cut::fits) the bound, and the search will decide rows and columns first and use it.
pub(super) fn encode(
    query: &Query,
    sizes: [usize; 2],
    second: Second,
    bounded: Option<Board>,
) -> Result<Plan, Error> {
    let (lines, straight) = match bounded {
        None => (query.cliques(), Vec::new()),
        Some(board) => {
            let lines = lines::in_order(query, board);
            let straight = (0..lines.len()).filter(|&l| lines[l].is_straight()).collect();
            (lines.into_iter().map(|line| line.squares).collect(), straight)
        }
    };
    let vertices = query.graph.vertex_count();
    let lines = Cliques::new(&query.graph, lines);
    let items = (lines.len() + vertices + 2) as u64;
    let options = 2 * vertices as u64;
    let mut draft = query.draft(items, options, 2 * (lines.entries() + options))?;

    // An army is asked whether it holds a row or a column. Yes must be borne out by a piece.
    let label = |family, line: usize, army: usize| Label::new(family, 2 * line + army);
    let each = |family, army| straight.iter().map(move |&line| label(family, line, army));
    for (army, size) in sizes.into_iter().enumerate() {
        draft.primary_times([Label::new("army", army)], size);
        draft.primary(each("asked", army)).primary_times(each("shown", army), 1..);
        draft.secondary(each("held", army));
    }
    draft.secondary(Label::range("line", lines.len()));
    let lone = |vertex: usize| {
        lines.through(vertex).next().is_none().then_some(Label::new("lone", vertex))
    };
    draft.secondary((0..vertices).filter_map(lone));

    let mut pieces = Vec::new();
    for (army, vertex) in (0..2).flat_map(|army| (0..vertices).map(move |vertex| (army, vertex))) {
        let option = match (army, second) {
            (1, Second::Spared) => Some(draft.option(Choice::helper("spared").at(vertex), None)),
            _ => query.place(&mut draft, vertex, army)?,
        };
        let Some(option) = option else { continue };
        let asked = || lines.through(vertex).filter(|line| straight.contains(line));
        option
            .items([Label::new("army", army)].into_iter().chain(lone(vertex)))
            .colours(lines.through(vertex).map(|line| (Label::new("line", line), army as u32)))
            .items(asked().map(|line| label("shown", line, army)))
            .colours(asked().map(|line| (label("held", line, army), 1)));
        pieces.push((army, vertex));
    }
    for (army, &line) in (0..2).flat_map(|army| straight.iter().map(move |line| (army, line))) {
        let answer =
            |role| Choice::helper(role).over(lines.members[line].iter().copied()).tagged(army);
        let [asked, shown, held] = ["asked", "shown", "held"].map(|f| label(f, line, army));
        draft.option(answer("leaves"), [asked, shown]).colour(held, 0);
        draft.option(answer("holds"), [asked]).colour(Label::new("line", line), army as u32);
    }

    let mut plan = Plan::new(draft)?;
    if let Some(board) = bounded {
        plan.first = each("asked", usize::from(sizes[1] < sizes[0])).collect();
        plan.hook = Some(("minimum cut", Box::new(move || hook(board, sizes, &pieces))));
    } else if second == Second::Spared {
        plan.first = vec![Label::new("army", 0)];
    }
    Ok(plan)
}

/// The bound, whose candidates are the pieces that are chosen or live. `pieces` gives the army and
/// the square of the first options.
fn hook(board: Board, sizes: [usize; 2], pieces: &[(usize, usize)]) -> Hook {
    let pieces: Vec<_> = pieces
        .iter()
        .map(|&(army, v)| (army, (v / board.columns(), v % board.columns())))
        .collect();
    let mut cut = Cut::new(board, sizes);
    Box::new(move |node| {
        let mut rows = [[0; 2]; SIDE];
        let mut counts = [0; 2];
        for option in node.chosen().chain(node.live()) {
            if let Some(&(army, (row, column))) = pieces.get(option) {
                rows[row][army] |= 1 << column;
                counts[army] += 1;
            }
        }
        cut.refutes(counts, |row| rows[row])
    })
}
