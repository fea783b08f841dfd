//! The question as JSON repeats it, so that a saved result explains itself. What is not set is left out.

use quadrille::Goal;
use quadrille::graph::Board;

use crate::arguments::{Cover, Maximal, Measure, Question, Tile};
use crate::flags::{Flags, Place};
use crate::json::Object;

pub fn cover(cover: &Cover) -> Object {
    let object =
        Object::default().with("command", "cover").with("file", cover.file.to_string_lossy());
    let object = flags(
        object,
        [("min", cover.min), ("max", cover.max), ("up_to_symmetry", cover.up_to_symmetry)],
    );
    let object =
        flags(object, [("at_least_once", cover.at_least_once), ("amounts", cover.amounts)]);
    let object = object.maybe("times", cover.times);
    action(
        object.maybe("given", some(&cover.given)).maybe("forbid", some(&cover.forbid)),
        &cover.flags,
    )
}

pub fn tile(tile: &Tile) -> Object {
    let object = Object::default()
        .with("command", "tile")
        .with("region", tile.region.to_string_lossy())
        .with("pieces", tile.pieces.to_string_lossy())
        .maybe("copies", tile.copies);
    let set = [("one_sided", tile.one_sided), ("up_to_symmetry", tile.up_to_symmetry)];
    action(flags(object, set), &tile.flags)
}

pub fn question(name: &str, question: &Question, board: Option<Board>) -> Object {
    let asked = question.asked();
    let object = place(name, &asked.place, board);
    let object = match *question {
        Question::Independent { maximal: Maximal { maximal, min }, .. }
        | Question::Irredundant { maximal: Maximal { maximal, min }, .. } => {
            flags(object, [("maximal", maximal), ("min", min)])
        }
        Question::Dominate { independent, total, connected, minimal, max, diagonal, .. } => {
            let object = flags(
                object,
                [("independent", independent), ("total", total), ("connected", connected)],
            );
            flags(object, [("minimal", minimal), ("max", max)]).maybe("diagonal", diagonal)
        }
        Question::Armies { black, .. } => object.maybe("black", black),
        Question::Boundary { kind, min, max, .. } => {
            let kind = match kind {
                Measure::Edge => "edge",
                Measure::Outer => "outer",
                Measure::Inner => "inner",
            };
            flags(object.with("kind", kind), [("min", min), ("max", max)])
        }
        Question::Colour(_) | Question::Unattacked(_) => object,
    };
    let object = object
        .maybe("size", asked.size)
        .maybe("given", some(&asked.given))
        .maybe("forbid", some(&asked.forbid));
    action(flags(object, [("up_to_symmetry", asked.up_to_symmetry)]), &asked.flags)
}

pub fn place(command: &str, place: &Place, board: Option<Board>) -> Object {
    let object =
        board.map_or(Object::default().with("command", command), |board| on_board(command, board));
    let object = object.maybe("graph", place.graph.as_ref().map(|path| path.to_string_lossy()));
    flags(object, [("unweighted", place.unweighted)])
}

pub fn on_board(command: &str, board: Board) -> Object {
    let words = board.description();
    let fields = ["board", "piece", "surface"].into_iter().zip(words.split(' '));
    fields.fold(Object::default().with("command", command), |object, (name, word)| {
        object.with(name, word)
    })
}

fn action(object: Object, Flags { action, run, .. }: &Flags) -> Object {
    let goal = match action.goal() {
        Goal::All => "all",
        Goal::Count => "count",
        Goal::BySize => "by-size",
        Goal::ByCost => "by-cost",
        Goal::Marginals => "marginals",
        Goal::Best(_) => "best",
        Goal::Sample(_) => "sample",
        Goal::Random => "random",
        _ => "first",
    };
    object
        .with("goal", goal)
        .maybe("limit", action.limit)
        .maybe("best", action.best)
        .maybe("sample", action.sample)
        .maybe("gap", run.gap)
}

fn flags<const N: usize>(object: Object, flags: [(&str, bool); N]) -> Object {
    flags
        .into_iter()
        .fold(object, |object, (name, is_set)| object.maybe(name, is_set.then_some(true)))
}

fn some<T>(list: &[T]) -> Option<&[T]> {
    (!list.is_empty()).then_some(list)
}
