//! The questions about a board.

use std::ops::ControlFlow;
use std::sync::Arc;

use num_bigint::BigUint;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use quadrille::graph::{Board, Piece, Topology};
use quadrille::queens::{self, Armies, Colouring, Domination, Independence, Irredundance, Kind};
use quadrille::{Error, Goal, Report, Settings};

use crate::call::{Terms, integer, raise};
use crate::stream::{Found, Stream};

type Square = (usize, usize);
type Answer = Result<Report<queens::Placement>, Error>;
type Visitor<'v> = &'v mut (dyn FnMut(&queens::Placement) -> ControlFlow<()> + Send);

/// A question of any kind.
trait Asked: Send + Sync {
    fn solve(&self, settings: Settings, goal: Goal) -> Answer;
    fn visit(&self, settings: Settings, visitor: Visitor<'_>) -> Answer;
}

impl<K: Kind> Asked for queens::Question<K> {
    fn solve(&self, settings: Settings, goal: Goal) -> Answer {
        queens::Question::solve(&self.clone().with(settings), goal)?.complete()
    }

    fn visit(&self, settings: Settings, visitor: Visitor<'_>) -> Answer {
        queens::Question::visit(&self.clone().with(settings), visitor)?.complete()
    }
}

/// The rows, the columns, the piece, and whether it is a torus.
#[derive(FromPyObject)]
pub struct Place(usize, usize, String, bool);

/// The size, the given squares, the forbidden ones, and whether classes are asked for.
#[derive(FromPyObject)]
pub struct Narrowing(Option<usize>, Vec<String>, Vec<String>, bool);

#[pyclass(frozen, module = "quadrille._native")]
pub struct Question {
    asked: Arc<dyn Asked>,
    board: Board,
}

#[pymethods]
impl Question {
    #[new]
    fn new(
        kind: &str,
        flags: Vec<String>,
        place: Place,
        narrowing: Narrowing,
    ) -> PyResult<Question> {
        let board = board(place)?;
        let has = |flag: &str| flags.iter().any(|other| other == flag);
        let asked = match kind {
            "independence" => narrow(
                with(Independence::new(board), has("maximal"), Independence::maximal),
                board,
                narrowing,
            ),
            "domination" => {
                let question =
                    with(Domination::new(board), has("independent"), Domination::independent);
                let question = with(question, has("total"), Domination::total);
                let question = with(question, has("connected"), Domination::connected);
                narrow(with(question, has("minimal"), Domination::minimal), board, narrowing)
            }
            "irredundance" => narrow(
                with(Irredundance::new(board), has("maximal"), Irredundance::maximal),
                board,
                narrowing,
            ),
            "colouring" => narrow(Colouring::new(board), board, narrowing),
            "armies" => narrow(Armies::new(board), board, narrowing),
            _ => Err(Error::invalid(format!("there is no question {kind:?}"))),
        };
        Ok(Question { asked: asked.map_err(raise)?, board })
    }

    fn first(&self, py: Python<'_>, terms: Terms) -> PyResult<Option<Placement>> {
        Ok(self.placements(py, Goal::First, terms)?.pop())
    }

    fn sample(&self, py: Python<'_>, draws: usize, terms: Terms) -> PyResult<Vec<Placement>> {
        self.placements(py, Goal::Sample(draws), terms)
    }

    fn count(&self, py: Python<'_>, terms: Terms) -> PyResult<BigUint> {
        let report = terms.run(py, |settings| self.asked.solve(settings, Goal::Count))?;
        Ok(report.count().map(integer).unwrap_or_default())
    }

    fn solutions(&self, terms: Terms) -> PyResult<Stream> {
        let asked = self.asked.clone();
        let board = self.board;
        Stream::new(terms, move |settings, show| {
            let show = &mut |found: &queens::Placement| {
                show(Found::Placement(Placement(found.clone(), board)))
            };
            asked.visit(settings, show).map(drop)
        })
    }
}

impl Question {
    fn placements(&self, py: Python<'_>, goal: Goal, terms: Terms) -> PyResult<Vec<Placement>> {
        let report = terms.run(py, |settings| self.asked.solve(settings, goal))?;
        Ok(report.into_solutions().into_iter().map(|found| Placement(found, self.board)).collect())
    }
}

fn board(Place(rows, columns, piece, is_torus): Place) -> PyResult<Board> {
    let pieces = [Piece::Queen, Piece::King, Piece::Rook, Piece::Bishop, Piece::Knight];
    let Some(piece) = pieces.into_iter().find(|known| known.to_string() == piece) else {
        return Err(PyValueError::new_err(format!(
            "{piece:?} is not queen, king, rook, bishop or knight"
        )));
    };
    let topology = if is_torus { Topology::Torus } else { Topology::Flat };
    Ok(Board::new(rows, columns).map_err(raise)?.with_piece(piece).with_topology(topology))
}

fn with<T>(question: T, flag: bool, change: fn(T) -> T) -> T {
    if flag { change(question) } else { question }
}

fn narrow<K: Kind>(
    question: queens::Question<K>,
    board: Board,
    narrowing: Narrowing,
) -> Result<Arc<dyn Asked>, Error> {
    let Narrowing(size, given, forbidden, has_classes) = narrowing;
    let squares = |names: Vec<String>| {
        names.iter().map(|name| board.parse_square(name)).collect::<Result<Vec<_>, _>>()
    };
    let mut question = question.given(squares(given)?).forbid(squares(forbidden)?);
    if let Some(size) = size {
        question = question.size(size);
    }
    Ok(Arc::new(with(question, has_classes, queens::Question::up_to_symmetry)))
}

/// Pieces on a board: one set, two armies, or a colouring. It prints as a diagram, and shows as a picture
/// in a notebook.
#[pyclass(frozen, eq, hash, module = "quadrille")]
#[derive(PartialEq, Hash)]
pub struct Placement(queens::Placement, Board);

#[pymethods]
impl Placement {
    /// The squares as (row, column): one group for a set, two for armies, and one for each colour.
    #[getter]
    fn groups(&self) -> Vec<Vec<Square>> {
        let squares = |group: &Vec<usize>| {
            group.iter().filter_map(|&vertex| self.1.position(vertex)).collect()
        };
        self.0.groups().iter().map(squares).collect()
    }

    /// The squares of the first group: for a set of pieces, all of them.
    #[getter]
    fn squares(&self) -> Vec<Square> {
        self.groups().into_iter().next().unwrap_or_default()
    }

    /// What the question measures, such as the number of pieces or of colours.
    #[getter]
    fn value(&self) -> i64 {
        self.0.value()
    }

    /// The picture, as an SVG document.
    fn svg(&self) -> String {
        self.0.picture().svg()
    }

    fn _repr_svg_(&self) -> String {
        self.svg()
    }

    fn __str__(&self) -> String {
        self.0.to_string()
    }

    fn __repr__(&self) -> String {
        format!("Placement({:?})", self.groups())
    }
}
