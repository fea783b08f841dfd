//! The questions about a board or a graph.

use quadrille::format::{Cnf, Opb};
use quadrille::graph::{Board, Graph};
use quadrille::queens::{self, Domination, Kind, Placement};
use quadrille::{Count, Error, Estimate, Goal, Report, Settings};
use serde::Serialize;

use crate::answer::{Scene, draw};
use crate::arguments::{Asked, Measure, Question};
use crate::emit::{self, Optimum};
use crate::explanation::Why;
use crate::failure::{Ending, Failure};
use crate::flags::Emit;
use crate::json::Object;
use crate::search::{self, Search, Visitor};
use crate::values::Boards;
use crate::{console, echo, input, json, series, values};

pub fn run(question: &Question, threads: Option<usize>) -> Result<Ending, Failure> {
    match question {
        Question::Independent { maximal, .. } => ask("independent", question, threads, |graph| {
            let question = with(
                queens::Independence::new(graph),
                maximal.maximal,
                queens::Independence::maximal,
            );
            with(question, maximal.min, queens::Independence::minimise)
        }),
        Question::Colour(_) => ask("colour", question, threads, queens::Colouring::new),
        Question::Irredundant { maximal, .. } => ask("irredundant", question, threads, |graph| {
            let question = with(
                queens::Irredundance::new(graph),
                maximal.maximal,
                queens::Irredundance::maximal,
            );
            with(question, maximal.min, queens::Irredundance::minimise)
        }),
        Question::Dominate { independent, total, connected, minimal, max, diagonal, .. } => {
            ask("dominate", question, threads, |graph| {
                let question = with(Domination::new(graph), *independent, Domination::independent);
                let question = with(question, *total, Domination::total);
                let question = with(question, *connected, Domination::connected);
                let question = with(question, *minimal, Domination::minimal);
                let question = with(question, *max, Domination::maximise);
                diagonal.iter().copied().fold(question, Domination::diagonal)
            })
        }
        Question::Armies { black, .. } => ask("armies", question, threads, |graph| {
            black.iter().copied().fold(queens::Armies::new(graph), queens::Armies::black)
        }),
        Question::Unattacked(asked) => ask("unattacked", question, threads, |graph| {
            queens::Unattacked::new(graph, asked.size.unwrap_or_default())
        }),
        Question::Boundary { kind, max, asked, .. } => {
            ask("boundary", question, threads, |graph| {
                let size = asked.size.unwrap_or_default();
                let question = match kind {
                    Measure::Edge => queens::Boundary::edge(graph, size),
                    Measure::Outer => queens::Boundary::outer(graph, size),
                    Measure::Inner => queens::Boundary::inner(graph, size),
                };
                if *max { question.maximise() } else { question.minimise() }
            })
        }
    }
}

fn with<T>(question: T, flag: bool, change: fn(T) -> T) -> T {
    if flag { change(question) } else { question }
}

fn ask<K: Kind>(
    name: &'static str,
    question: &Question,
    threads: Option<usize>,
    make: impl Fn(Graph) -> queens::Question<K>,
) -> Result<Ending, Failure> {
    let asked = question.asked();
    check(name, asked)?;
    // These questions have an optimum at every size, which their encodings hold as costs.
    let optimum = match *question {
        Question::Unattacked(_) => Some(Optimum::Greatest),
        Question::Boundary { min, max, .. } => Optimum::of(min, max),
        _ => None,
    };
    let optimises = asked.size.is_none() || optimum.is_some();
    let pose = |graph: Graph| -> Result<Named<K>, Failure> {
        let given = vertices(&graph, &asked.given)?;
        let forbidden = vertices(&graph, &asked.forbid)?;
        let start =
            asked.flags.action.start.as_ref().map(|start| groups(&graph, start)).transpose()?;
        let echo = echo::question(name, question, graph.board());
        let question = asked.size.into_iter().fold(make(graph), queens::Question::size);
        let question = start
            .into_iter()
            .fold(question.given(given).forbid(forbidden), queens::Question::incumbent);
        let question = with(question, asked.up_to_symmetry, queens::Question::up_to_isomorphism);
        let question = asked.flags.action.proof.iter().fold(question, queens::Question::proof);
        Ok(Named { name, question, has_classes: asked.up_to_symmetry, echo })
    };
    if let Some(Boards::Range(first, last)) = asked.place.board {
        let board = |side| pose(asked.place.moves.on(Board::square(side)?).into());
        return series::run(first..=last, board, optimises, &asked.flags, threads);
    }
    let named = pose(input::graph(&asked.place, !asked.place.unweighted)?)?;
    if asked.flags.action.emit == Some(Emit::Opb)
        && let Ok(written) = named.question.write_opb(std::io::stdout().lock())
    {
        return emit::finish(written);
    }
    match asked.flags.action.emit {
        Some(format) => export(&named.question.encode()?, format, optimum, asked.break_symmetry),
        None => search::run(&named, optimises, &asked.flags, threads),
    }
}

/// Refuses the combinations of flags that depend on their values or on the subcommand.
fn check(name: &str, asked: &Asked) -> Result<(), Failure> {
    let emit = asked.flags.action.emit;
    // Armies can swap colours on any graph.
    let is_rigid = asked.place.graph.is_some() && name != "armies";
    Err(Failure::input(if asked.break_symmetry && emit != Some(Emit::Cnf) {
        "--break-symmetry goes with --emit cnf"
    } else if emit.is_some_and(|emit| emit != Emit::Opb) && asked.size.is_none() {
        "--emit needs --size"
    } else if asked.flags.action.proof.is_some()
        && matches!(asked.place.board, Some(Boards::Range(..)))
    {
        "--proof goes with one board, and not with a range"
    } else if is_rigid && asked.break_symmetry {
        "--break-symmetry goes with a board, and not with a --graph"
    } else {
        return Ok(());
    }))
}

/// Reads the names of squares, or the numbers that a DIMACS file gives to vertices.
fn vertices(graph: &Graph, names: &[String]) -> Result<Vec<usize>, Failure> {
    let last = graph.vertex_count();
    let vertex = |name: &String| match (graph.board(), name.trim().parse::<usize>()) {
        (Some(board), _) => Ok(board.parse_square(name)?),
        (None, Ok(number)) if (1..=last).contains(&number) => Ok(number - 1),
        (None, _) => Err(Failure::Input(format!("{name:?} is not a vertex: give 1 to {last}"))),
    };
    names.iter().map(vertex).collect()
}

/// Reads a placement. A slash stands between two armies or colours.
fn groups(graph: &Graph, names: &[String]) -> Result<Vec<Vec<usize>>, Failure> {
    let names = names.join(",");
    let group = |names: &str| {
        vertices(
            graph,
            &Vec::from_iter(names.split(',').filter(|name| !name.is_empty()).map(String::from)),
        )
    };
    names.split('/').map(group).collect()
}

fn export(
    encoding: &queens::Encoding,
    format: Emit,
    optimum: Option<Optimum>,
    breaks: bool,
) -> Result<Ending, Failure> {
    let symmetry = breaks.then(|| encoding.symmetry()).transpose()?;
    if symmetry.as_ref().is_some_and(|symmetry| symmetry.order() == 1) {
        console::warn("this encoding has no symmetry to break");
    }
    if format != Emit::Cnf && encoding.projection().is_some() {
        return Err(Failure::input(
            "several solutions of this encoding may stand for one answer, and this format cannot say \
             so; --emit cnf can",
        ));
    }
    match format {
        Emit::Dlx => emit::dlx_numbered(encoding.problem(), optimum),
        Emit::Opb => emit::opb(Opb::new(encoding.problem()), optimum),
        Emit::Cnf => emit::cnf(encoding.problem(), optimum, |cnf| {
            let cnf = encoding.projection().into_iter().try_fold(cnf, Cnf::project)?;
            symmetry.iter().try_fold(cnf, |cnf, symmetry| cnf.break_symmetry(symmetry))
        }),
    }
}

/// A question, and its subcommand.
struct Named<K> {
    name: &'static str,
    question: queens::Question<K>,
    has_classes: bool,
    echo: Object,
}

impl<K: Kind> Scene for Named<K> {
    type Solution = Placement;

    fn text(&self, out: &mut String, placement: &Placement) {
        out.push_str(&format!("{placement}\n"));
    }

    fn json(&self, placement: &Placement) -> impl Serialize {
        json::groups(self.question.graph().board(), placement.groups())
    }

    fn words(&self, value: i64) -> String {
        let graph = self.question.graph();
        if graph.weights().is_some() {
            return format!("weight {value}");
        }
        values::words(self.name, graph.board(), value)
    }

    fn name(&self, vertex: usize) -> String {
        values::vertex(self.question.graph().board(), vertex)
    }

    fn class_size(&self, placement: &Placement) -> Option<Count> {
        placement.class_size()
    }

    fn svg(&self, placements: &[&Placement], title: &str) -> Option<String> {
        draw(placements.iter().map(|placement| placement.picture()).collect(), title)
    }
}

impl<K: Kind> Search for Named<K> {
    fn value(placement: &Placement) -> Option<i64> {
        Some(placement.value())
    }

    fn solve(&self, settings: Settings, goal: Goal) -> Result<Report<Placement>, Error> {
        self.question.clone().with(settings).solve(goal)
    }

    fn visit(
        &self,
        settings: Settings,
        draws: Option<usize>,
        visitor: Visitor<'_, Placement>,
    ) -> Result<Report<Placement>, Error> {
        let question = self.question.clone().with(settings);
        match draws {
            Some(draws) => question.sample(draws, visitor),
            None => question.visit(visitor),
        }
    }

    fn explain(&self, settings: Settings, notes: &[String]) -> Result<Option<Why>, Error> {
        if !notes.is_empty() {
            return Ok(Some(Why::in_words(notes)));
        }
        let Ok(encoding) = self.question.encode() else {
            return Ok(Some(Why::in_words(&[
                "no size has a solution: give --size for the reason at one".into(),
            ])));
        };
        Ok(encoding.problem().solver().with(settings).explain()?.as_ref().map(Why::of))
    }

    fn echo(&self) -> &Object {
        &self.echo
    }

    fn group_order(&self, settings: Settings) -> Result<Option<Count>, Error> {
        self.has_classes.then(|| self.question.clone().with(settings).group_order()).transpose()
    }

    fn estimate(&self, settings: Settings, goal: Goal) -> Result<Estimate, Error> {
        self.question.clone().with(settings).estimate_for(goal)
    }
}
