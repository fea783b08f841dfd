//! `merge`: the answer from the checkpoints of shards, printed as their command would print it.

use std::path::PathBuf;

use quadrille::Goal;
use quadrille::graph::{Board, Picture, Topology};
use serde::Serialize;

use crate::answer::{Answer, Scene, draw};
use crate::cover::{NO_OPTIONS, NO_PICTURE};
use crate::failure::{Ending, Failure};
use crate::flags::Output;
use crate::json::{self, Either, Object};
use crate::values::{self, vertex, words};

pub fn run(files: &[PathBuf], output: &Output) -> Result<Ending, Failure> {
    let merged = quadrille::merge(files)?;
    let scene = &Subject::read(merged.subject());
    let report = merged.report();
    if output.svg.is_some() && scene.board.is_none() {
        let no_graph = "--svg needs the graph, and a checkpoint does not hold it";
        return Err(Failure::input(if scene.name == "cover" { NO_PICTURE } else { no_graph }));
    }
    let goal = match () {
        () if report.marginals().is_some() => Goal::Marginals,
        () if report.counts().is_some() => Goal::BySize,
        () if report.count().is_some() => Goal::Count,
        () if merged.is_ranking() => Goal::Best(merged.values().len()),
        () => Goal::First,
    };
    let solution = report.solution();
    let values = Some(merged.values().to_vec());
    let optimises = report.bound().is_some() && report.bound() == report.value();
    let (shard, is_streamed, sheet, reason_svg) = Default::default();
    let more = Object::default();
    let more = more.with(
        "question",
        Object::default().with("command", "merge").with("subject", merged.subject()),
    );
    Answer {
        scene,
        report,
        goal,
        solution,
        values,
        optimises,
        shard,
        is_streamed,
        sheet,
        reason_svg,
        more,
    }
    .print(output)?;
    Ok(Ending::Finished)
}

/// What the shards were about.
struct Subject<'a> {
    /// The subcommand.
    name: &'a str,
    board: Option<Board>,
}

impl Subject<'_> {
    /// Reads `cover`, `colour on a graph` or `dominate total on 8x8 queen flat`.
    fn read(subject: &str) -> Subject<'_> {
        let words: Vec<&str> = subject.split(' ').collect();
        let board = || {
            let [.., "on", size, piece, topology] = words[..] else { return None };
            let mut topologies = [Topology::Flat, Topology::Cylinder, Topology::Torus].into_iter();
            let topology = topologies.find(|known| known.to_string() == topology)?;
            let board = size.parse::<Board>().ok()?.with_topology(topology);
            Some(values::piece(piece).ok()?.on(board))
        };
        Subject { name: words[0], board: board() }
    }
}

impl Scene for Subject<'_> {
    type Solution = Vec<Vec<usize>>;

    fn text(&self, out: &mut String, groups: &Self::Solution) {
        if let Some(picture) = self.picture(groups) {
            return out.push_str(&format!("{picture}\n"));
        }
        let (noun, first) = if self.name == "cover" { ("options", 0) } else { ("vertices", 1) };
        for group in groups {
            if group.is_empty() && self.name == "cover" {
                return out.push_str(NO_OPTIONS);
            }
            let numbers = group.iter().map(|number| format!(" {}", number.saturating_add(first)));
            out.push_str(&format!("{noun}:{}\n", numbers.collect::<String>()));
        }
    }

    fn json(&self, groups: &Self::Solution) -> impl Serialize {
        match self.name {
            "cover" => Either::Left(groups.concat()),
            _ => Either::Right(json::groups(self.board, groups)),
        }
    }

    fn words(&self, value: i64) -> String {
        words(self.name, self.board, value)
    }

    fn name(&self, number: usize) -> String {
        if self.name == "cover" { number.to_string() } else { vertex(self.board, number) }
    }

    fn svg(&self, solutions: &[&Self::Solution], title: &str) -> Option<String> {
        draw(solutions.iter().filter_map(|groups| self.picture(groups)).collect(), title)
    }
}

impl Subject<'_> {
    fn picture(&self, groups: &[Vec<usize>]) -> Option<Picture> {
        let board = self.board?;
        let picture = match (self.name, groups) {
            ("colour", _) => Picture::colouring(board, groups),
            ("graph", [cycle]) => Picture::cycle(board, cycle),
            (_, [white, black]) => Picture::armies(board, white, black),
            _ => Picture::pieces(board, &groups.concat()),
        };
        picture.ok()
    }
}
