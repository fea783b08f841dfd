//! Reading the user's files, with `FILE:LINE` in every message.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use quadrille::Problem;
use quadrille::format::{self, MatrixReader, ReadError, ReadWarning};
use quadrille::graph::Graph;

use crate::arguments::{Cover, Format};
use crate::console;
use crate::failure::Failure;
use crate::flags::Place;
use crate::values::Boards;

pub type TextProblem = Problem<String, (), String>;

pub fn problem(cover: &Cover) -> Result<TextProblem, Failure> {
    let path = &cover.file;
    let ending = path.extension().unwrap_or_default().to_ascii_lowercase();
    let format = cover.format.unwrap_or(match ending.to_str() {
        Some("csv" | "tsv") => Format::Matrix,
        Some("hgr") => Format::Hgr,
        Some("scp") => Format::Scp,
        Some("spp") => Format::Spp,
        _ => Format::Dlx,
    });
    let is_for_matrix = cover.header.or(cover.index).is_some() || cover.blank_is_zero;
    let sets_columns = cover.at_least_once || cover.times.is_some() || cover.amounts;
    if format != Format::Matrix && (is_for_matrix || sets_columns) {
        return Err(Failure::input(
            "--header, --index, --blank-is-zero, --at-least-once, --times and --amounts go with \
             --format matrix",
        ));
    }
    let loaded = read(path, |source| match format {
        Format::Dlx => format::read_dlx(source),
        Format::Matrix => matrix_reader(cover).read(source),
        Format::Hgr => format::read_hgr(source),
        Format::Scp => format::read_scp(source),
        Format::Spp => format::read_spp(source),
        Format::Rail => format::read_rail(source),
    })?;
    warn(path, loaded.warnings());
    Ok(loaded.into_problem())
}

fn matrix_reader(cover: &Cover) -> MatrixReader {
    let mut reader = MatrixReader::new();
    if let Some(present) = cover.header {
        reader = reader.header(present);
    }
    if let Some(present) = cover.index {
        reader = reader.index(present);
    }
    if cover.blank_is_zero {
        reader = reader.blank_is_zero();
    }
    if cover.at_least_once {
        reader = reader.at_least_once();
    }
    if let Some(times) = cover.times {
        reader = reader.times(times);
    }
    if cover.amounts {
        reader = reader.amounts();
    }
    reader
}

pub fn graph(place: &Place, is_weighted: bool) -> Result<Graph, Failure> {
    match (&place.graph, place.board) {
        (Some(path), _) => {
            let (graph, warnings) = if is_weighted {
                read(path, format::read_graph)?
            } else {
                read(path, format::read_unweighted_graph)?
            };
            warn(path, &warnings);
            Ok(graph)
        }
        (None, Some(Boards::One(board))) => Ok(place.moves.on(board).into()),
        (None, Some(Boards::Range(..))) => {
            Err(Failure::input("give one board here, and not a range"))
        }
        (None, None) => Err(Failure::input("give a board, or --graph FILE")),
    }
}

pub fn read<T>(
    path: &Path,
    reader: impl FnOnce(Box<dyn Read>) -> Result<T, ReadError>,
) -> Result<T, Failure> {
    let refuse = |line: Option<usize>, cause: &str| match line {
        Some(line) => Failure::Input(format!("{}:{line}: {cause}", name(path))),
        None => Failure::Input(format!("{}: {cause}", name(path))),
    };
    let source: Box<dyn Read> = if path == Path::new("-") {
        Box::new(io::stdin().lock())
    } else {
        Box::new(File::open(path).map_err(|error| refuse(None, &error.to_string()))?)
    };
    reader(source).map_err(|error| refuse(error.line(), error.message()))
}

/// The readers cap a flood of warnings.
fn warn(path: &Path, warnings: &[ReadWarning]) {
    for warning in warnings {
        console::warn(format_args!("{}:{}: {}", name(path), warning.line(), warning.message()));
    }
}

pub fn name(path: &Path) -> String {
    if path == Path::new("-") { "<stdin>".into() } else { path.display().to_string() }
}
