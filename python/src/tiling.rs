//! Regions and pieces.

use std::sync::Arc;

use num_bigint::BigUint;
use pyo3::prelude::*;
use pyo3::types::PyTuple;
use quadrille::tiling::{self, Cell, Item, Pieces, Placement, Puzzle, Shape};
use quadrille::{Error, Goal, Settings, Solver};

use crate::call::{Range, Terms, bounds, integer, raise};
use crate::stream::{Found, Stream};

/// The name of a piece, and its cells.
type Laid<'t, 'py> = (&'t str, Vec<Bound<'py, PyTuple>>);

#[derive(FromPyObject)]
pub enum Region {
    /// The rows, the columns and the layers.
    Block(usize, usize, usize),
    Picture(Vec<u8>),
}

/// The copies, whether pieces are one-sided, the empty cells, and each piece that is placed on its cells.
#[derive(FromPyObject)]
pub struct Rules(Range, bool, Range, Vec<(String, Vec<[usize; 3]>)>);

#[pyclass(frozen, module = "quadrille._native")]
pub struct Packing(Arc<tiling::Packing>);

#[pymethods]
impl Packing {
    /// `pieces` is the name of a set, or pictures.
    #[new]
    fn new(py: Python<'_>, region: Region, pieces: &[u8], rules: Rules) -> PyResult<Packing> {
        let encode = || {
            let region = match region {
                Region::Picture(picture) => Shape::read(&picture[..])?,
                Region::Block(rows, columns, layers) => Shape::block(rows, columns, layers)?,
            };
            let named = str::from_utf8(pieces).ok().and_then(Pieces::named);
            let pieces = named.map_or_else(|| Pieces::read(pieces), Ok)?;
            let Rules(copies, is_one_sided, empty, placed) = rules;
            let mut puzzle =
                Puzzle::new(region, pieces).copies(bounds(copies)).leave_empty(bounds(empty));
            if is_one_sided {
                puzzle = puzzle.one_sided();
            }
            for (piece, cells) in placed {
                puzzle = puzzle.place(
                    &piece,
                    cells.into_iter().map(|[row, column, layer]| Cell { layer, row, column }),
                );
            }
            puzzle.encode()
        };
        Ok(Packing(Arc::new(py.detach(encode).map_err(raise)?)))
    }

    #[classattr]
    #[pyo3(name = "NAMES")]
    fn names() -> Vec<&'static str> {
        Pieces::NAMES.into()
    }

    fn first(&self, py: Python<'_>, terms: Terms) -> PyResult<Option<Tiling>> {
        Ok(self.tilings(py, Goal::First, terms)?.pop())
    }

    fn sample(&self, py: Python<'_>, draws: usize, terms: Terms) -> PyResult<Vec<Tiling>> {
        self.tilings(py, Goal::Sample(draws), terms)
    }

    fn count(&self, py: Python<'_>, has_classes: bool, terms: Terms) -> PyResult<BigUint> {
        terms.run(py, |settings| Ok(integer(&solver(&self.0, has_classes, settings)?.count()?)))
    }

    fn solutions(&self, has_classes: bool, terms: Terms) -> PyResult<Stream> {
        let packing = self.0.clone();
        Stream::new(terms, move |settings, show| {
            let solver = solver(&packing, has_classes, settings)?;
            solver
                .visit(|found| show(Found::Tiling(Tiling::of(&packing, found.options()))))?
                .complete()
                .map(drop)
        })
    }

    /// The reason as text, and as SVG.
    fn explain(&self, py: Python<'_>, terms: Terms) -> PyResult<Option<(String, String)>> {
        terms.run_once(py, |settings| {
            Ok(self.0.explain(settings)?.map(|why| (why.to_string(), why.svg())))
        })
    }
}

impl Packing {
    fn tilings(&self, py: Python<'_>, goal: Goal, terms: Terms) -> PyResult<Vec<Tiling>> {
        terms.run(py, |settings| {
            let report = self.0.solver().with(settings).solve(goal)?.complete()?;
            Ok(report
                .solutions()
                .iter()
                .map(|found| Tiling::of(&self.0, found.options()))
                .collect())
        })
    }
}

fn solver(
    packing: &tiling::Packing,
    has_classes: bool,
    settings: Settings,
) -> Result<Solver<'_, Item, Placement>, Error> {
    Ok(if has_classes { packing.classes()? } else { packing.solver() }.with(settings))
}

/// A region, filled with pieces. It prints as letters, and shows as a picture in a notebook.
#[pyclass(frozen, eq, module = "quadrille")]
#[derive(PartialEq)]
pub struct Tiling {
    tiling: tiling::Tiling,
    is_flat: bool,
}

impl Tiling {
    fn of(packing: &tiling::Packing, options: &[usize]) -> Tiling {
        Tiling { tiling: packing.tiling(options), is_flat: packing.region().is_flat() }
    }
}

#[pymethods]
impl Tiling {
    /// Each piece's name, with its cells as (row, column), or in a solid as (row, column, layer).
    #[getter]
    fn placements<'py>(&self, py: Python<'py>) -> PyResult<Vec<Laid<'_, 'py>>> {
        let axes = if self.is_flat { 2 } else { 3 };
        let tuple = |cell: &Cell| PyTuple::new(py, &[cell.row, cell.column, cell.layer][..axes]);
        let mut placements = Vec::new();
        for placement in self.tiling.placements() {
            let cells = placement.cells().iter().map(tuple).collect::<PyResult<_>>()?;
            placements.push((placement.piece().unwrap_or_default(), cells));
        }
        Ok(placements)
    }

    /// The picture, as an SVG document.
    fn svg(&self) -> String {
        self.tiling.svg()
    }

    fn _repr_svg_(&self) -> String {
        self.svg()
    }

    fn __repr__(&self) -> String {
        self.tiling.to_string()
    }
}
