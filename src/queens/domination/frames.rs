//! Frames, for queens that are too few to fill the rows and the columns (Rostami, Davies and Chan).
//!
//! The outermost two empty rows and empty columns bound the *frame*. Each square of its border must be
//! dominated from elsewhere, and each line outside it must hold a queen. Let a square weigh 1 and a line 2.
//! Together they weigh 2(m + n) - 4 on a board of m by n, and no queen meets more than 8 of that.
//!
//! So one option picks the two rows, and one the two columns. The squares and the lines get items of their
//! own, which those options hold unless they belong to the frame. These are to be branched on before the
//! plain squares, so the solver gives them a budget rule of their own.

use crate::Error;
use crate::graph::{Board, Piece, Topology};
use crate::queens::question::{Choice, Draft, Label, Plan, Purpose, Query};

/// A board that is large enough has frames if it is this wide, while the queens could meet no more than this
/// much to spare.
const LEAST_SIDE: usize = 10;
const MOST_SLACK: usize = 8;

/// Past this side no search would end, and the encoding is large.
const MOST_SIDE: usize = 40;

const EMPTY: u32 = 0;
const HELD: u32 = 1;

/// A square as part of the side along the rows, of the side along the columns, and as a corner.
const ROLES: [&str; 3] = ["level", "upright", "corner"];

/// The board, if frames are to be added for this size. Queens that are `restricted`, by being independent or
/// by having to be attacked, have less choice anyway. So on a smaller board they get frames only if those are tight.
pub(super) fn suit(
    query: &Query,
    size: usize,
    purpose: Purpose,
    restricted: bool,
) -> Option<Board> {
    let board = query
        .graph
        .board()
        .filter(|b| (b.piece(), b.topology()) == (Piece::Queen, Topology::Flat))?;
    let short = board.rows().min(board.columns());
    let long = board.rows().max(board.columns());
    let may_be_loose = !restricted || short + long >= query.techniques.loose_frames_from;
    let most_slack = if may_be_loose { MOST_SLACK } else { MOST_SLACK / 2 };
    let suits = short + long >= query.techniques.frames_from
        && matches!(purpose, Purpose::Exists | Purpose::All)
        && short >= LEAST_SIDE
        && long <= MOST_SIDE
        && size <= short - 2
        && 8 * size <= 2 * (short + long) - 4 + most_slack;
    suits.then_some(board)
}

/// Adds frames to an encoding whose options are all queens. `reach` gives what a queen dominates.
pub(super) fn add(
    mut draft: Draft,
    board: Board,
    size: usize,
    reach: &dyn Fn(usize) -> Vec<usize>,
) -> Result<Plan, Error> {
    let sides = [board.rows(), board.columns()];
    let squares = board.rows() * board.columns();
    let at = |square: usize| [square / sides[1], square % sides[1]];
    let line = |family, axis: usize, line: usize| Label::new(family, 2 * line + axis);
    let lines =
        |family, axis: usize| (0..sides[axis]).map(move |number| line(family, axis, number));
    let outer = |axis, number| [line("outer", axis, number), line("outer again", axis, number)];
    let borders = |square| ROLES.map(|role| Label::new(role, square));

    draft.primary(Label::range("frame", 2)).primary_times((0..squares).flat_map(borders), 1..);
    for (axis, side) in sides.into_iter().enumerate() {
        draft.primary_times((0..side).flat_map(|number| outer(axis, number)), 1..);
        draft.secondary(lines("state", axis));
    }
    for option in 0..draft.payloads().len() {
        let Some(square) = draft.payloads()[option].vertex() else { continue };
        draft
            .amend(option)
            .items(reach(square).into_iter().flat_map(borders))
            .items((0..2).flat_map(|axis| outer(axis, at(square)[axis])))
            .colours((0..2).map(|axis| (line("state", axis, at(square)[axis]), HELD)));
    }
    for (axis, side) in sides.into_iter().enumerate() {
        let pairs = (0..side).flat_map(|high| (0..high).map(move |low| (low, high)));
        for (low, high) in pairs.filter(|(low, high)| side - (high - low + 1) <= size) {
            let is_on = |square: usize| [low, high].contains(&at(square)[axis]);
            let is_between = |square: usize| (low + 1..high).contains(&at(square)[axis]);
            let is_in = |square, role: usize| {
                if role == 1 - axis { is_between(square) } else { is_on(square) }
            };
            let others = (0..squares).flat_map(|square| (0..3).map(move |role| (square, role)));
            let choice =
                Choice::helper("frame").over((0..squares).filter(|&s| is_on(s)).map(|s| s as u32));
            draft
                .option(choice, [Label::new("frame", axis)])
                .items(
                    others
                        .filter(|&(square, role)| !is_in(square, role))
                        .map(|(s, role)| borders(s)[role]),
                )
                .items((low..=high).flat_map(|number| outer(axis, number)))
                .colours([low, high].map(|number| (line("state", axis, number), EMPTY)));
        }
    }
    let first = Label::range("frame", 2).collect();
    let last = Label::range("vertex", squares).collect();
    Ok(Plan { first, last, ..Plan::new(draft)? })
}
