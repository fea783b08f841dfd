//! The search among mirrored colourings that the checkpoints of earlier encodings may hold.

use crate::adapter::Session;
use crate::graph::{Graph, Piece, Topology};
use crate::queens::cliques::Cliques;
use crate::queens::question::{Choice, Groups, Label, Plan, Query, gather};
use crate::{Error, Goal};

/// The sides of the boards that are searched, and for how long.
const SIDES: std::ops::RangeInclusive<usize> = 12..=32;
const NODES: u64 = 20_000_000;

/// `n` colours for queens on `n` by `n`, in which the mirrors map colours to other colours. With
/// both mirrors only a quarter of the colours are searched for, and with one a half. Failure proves
/// nothing. The idea is Vasquez's.
pub(super) fn search(graph: &Graph, session: &mut Session) -> Result<Option<Groups>, Error> {
    let Some(board) = graph.board() else { return Ok(None) };
    let n = board.rows();
    let suits = board.piece() == Piece::Queen && board.topology() == Topology::Flat;
    if !suits || board.columns() != n || n % 2 == 1 || !SIDES.contains(&n) {
        return Ok(None);
    }
    let copies = if n.is_multiple_of(4) { 4 } else { 2 };
    let image = |square: usize, copy: usize| {
        let mirror = |i: usize, mirrored: bool| if mirrored { n - 1 - i } else { i };
        mirror(square / n, copy & 1 != 0) * n + mirror(square % n, copy & 2 != 0)
    };
    let orbit =
        |square: usize| (0..copies).map(|copy| image(square, copy)).fold(square, usize::min);
    let colours = n / copies;
    let lines = Cliques::new(graph, graph.cliques());
    let has = |line: usize, colour: usize| Label::new("has", line * colours + colour);
    let query = Query::new(graph.clone(), None);
    let mut draft = query.draft(0, 0, 0)?;
    draft.primary((0..n * n).filter(|&v| orbit(v) == v).map(|v| Label::new("orbit", v)));
    for (line, squares) in lines.members.iter().enumerate() {
        let items = (0..colours).map(|colour| has(line, colour));
        if squares.len() == n {
            draft.primary(items)
        } else {
            draft.secondary(items)
        };
    }
    for (square, colour) in (0..n * n).flat_map(|v| (0..colours).map(move |colour| (v, colour))) {
        // A colour can be swapped for an image. So its square in the first column is in the lower
        // half, and the colours are named in the order of those squares.
        let row = square / n;
        let column = square % n;
        let rows = colour..=if copies == 2 { colour } else { 2 * colour };
        if column > 0 || rows.contains(&row) {
            draft
                .option(Choice::piece(square, colour), [Label::new("orbit", orbit(square))])
                .items(lines.through(square).map(|line| has(line, colour)));
        }
    }
    let plan = Plan::new(draft)?;
    let report = session.attempt(NODES, |side| side.solve(&plan.problem.solver(), Goal::First))?;
    Ok(report.solution().map(|solution| {
        let classes = gather(&solution.payloads().collect::<Vec<_>>(), 0);
        let copy =
            |copy| classes.iter().map(move |class| class.iter().map(|&v| image(v, copy)).collect());
        (0..copies).flat_map(copy).collect()
    }))
}
