//! A region and its pieces.
//!
//! Each cell is an item to cover once, and each piece an item to use as often as it has copies. An option
//! lays a piece, in one orientation, on some cells.

use std::sync::Arc;

use super::motion::orientations;
use super::packing::{Kind, Packing};
use super::pieces::Pieces;
use super::shape::{Cell, Shape};
use super::solution::{Item, Placement};
use crate::{Bounds, Builder, Error, limits, sort};

/// A region to fill with pieces.
///
/// A piece may be turned in any way, and so a flat one may be turned over. A solid one is never mirrored.
///
/// ```
/// use quadrille::tiling::{Pieces, Puzzle, Shape};
///
/// // Straight trominoes on a chessboard leave one square empty.
/// let bars: Pieces = "bar: any\n###".parse()?;
/// let packing = Puzzle::new(Shape::rectangle(8, 8)?, bars).leave_empty(1).encode()?;
/// assert_eq!(packing.solver().count()?, 1424);
/// # Ok::<(), quadrille::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Puzzle {
    region: Shape,
    pieces: Pieces,
    copies: Bounds,
    is_one_sided: bool,
    empty: Bounds,
    placed: Vec<(String, Vec<Cell>)>,
}

impl Puzzle {
    /// The puzzle of covering each cell of `region` once.
    pub fn new(region: Shape, pieces: Pieces) -> Puzzle {
        Puzzle {
            region,
            pieces,
            copies: 1.into(),
            is_one_sided: false,
            empty: 0.into(),
            placed: Vec::new(),
        }
    }

    /// Gives this many copies to each piece that has no number of its own: `2`, `..=1`, or `..` for any.
    pub fn copies(self, copies: impl Into<Bounds>) -> Puzzle {
        Puzzle { copies: copies.into(), ..self }
    }

    /// Flat pieces are not turned over, and a set of [polyominoes](Pieces::polyominoes) has both mirror
    /// images. The region must be flat.
    pub fn one_sided(self) -> Puzzle {
        Puzzle { is_one_sided: true, ..self }
    }

    /// Leaves this many cells empty, anywhere: `4`, or `..` for any number.
    pub fn leave_empty(self, cells: impl Into<Bounds>) -> Puzzle {
        Puzzle { empty: cells.into(), ..self }
    }

    /// Lays a copy of a piece on these cells of the region in advance.
    pub fn place(
        mut self,
        piece: &str,
        cells: impl IntoIterator<Item = impl Into<Cell>>,
    ) -> Puzzle {
        self.placed.push((piece.into(), cells.into_iter().map(Into::into).collect()));
        self
    }

    /// Makes its exact-cover problem.
    ///
    /// # Errors
    /// If two pieces have one name, a piece cannot lie where it is placed, one-sided pieces are to fill a
    /// solid, or the problem is past the [`limits`].
    pub fn encode(&self) -> Result<Packing, Error> {
        let kinds = self.kinds()?;
        let mut builder = Builder::new();
        builder.primary(self.region.cells().iter().map(|&cell| Item::Cell(cell)));
        let mut entries = 0;
        for (number, kind) in kinds.iter().enumerate() {
            let piece = Item::Piece(kind.name.clone());
            builder.primary_times([piece.clone()], kind.copies);
            for shape in &kind.orientations {
                for cells in self.region.cells().iter().filter_map(|&cell| self.laid(shape, cell)) {
                    entries += cells.len() + 1;
                    if entries > limits::ENTRIES {
                        return Err(Error::invalid(
                            "the puzzle is past the limit on a problem's entries",
                        ));
                    }
                    let items: Vec<_> = cells.iter().map(|&cell| Item::Cell(cell)).collect();
                    let placement = Placement { piece: Some((number, kind.name.clone())), cells };
                    builder.option(placement, items).items([piece.clone()]);
                }
            }
        }
        if self.empty != 0.into() {
            builder.primary_times([Item::Empty], self.empty);
            for &cell in self.region.cells() {
                builder.option(
                    Placement { piece: None, cells: vec![cell] },
                    [Item::Cell(cell), Item::Empty],
                );
            }
        }
        let problem = builder.build()?;
        let mut given = Vec::new();
        for (name, cells) in &self.placed {
            given.push(find(problem.payloads(), name, cells.clone())?);
        }
        given.sort_unstable();
        given.dedup();
        Ok(Packing {
            problem,
            region: Arc::new(self.region.clone()),
            kinds,
            empty: self.empty,
            given,
        })
    }

    fn kinds(&self) -> Result<Vec<Kind>, Error> {
        if self.is_one_sided && !self.region.is_flat() {
            return Err(Error::invalid(
                "in a solid any flat piece can be turned over, so none is one-sided",
            ));
        }
        let pieces =
            if self.is_one_sided { self.pieces.one_sided() } else { self.pieces.list.clone() };
        let mut kinds = Vec::new();
        for piece in pieces {
            let mut orientations = orientations(&piece.shape, self.is_one_sided);
            if self.region.is_flat() && orientations.iter().any(Shape::is_flat) {
                orientations.retain(Shape::is_flat);
            }
            kinds.push(Kind {
                name: piece.name.into(),
                orientations,
                copies: piece.copies.unwrap_or(self.copies),
            });
        }
        Ok(kinds)
    }

    /// The cells of a shape whose first lies on `anchor`, if all are in the region.
    fn laid(&self, shape: &Shape, anchor: Cell) -> Option<Vec<Cell>> {
        let first = shape.cells()[0].axes();
        let mut cells = Vec::new();
        for cell in shape.cells() {
            let mut axes = anchor.axes();
            for axis in 0..3 {
                axes[axis] = (axes[axis] + cell.axes()[axis]).checked_sub(first[axis])?;
            }
            self.region.place(Cell::at(axes))?;
            cells.push(Cell::at(axes));
        }
        Some(cells)
    }
}

/// The option that lays a piece on some cells.
fn find(placements: &[Placement], name: &str, mut cells: Vec<Cell>) -> Result<usize, Error> {
    sort::by(&mut cells, Cell::cmp);
    let is_it = |placement: &Placement| placement.piece() == Some(name) && placement.cells == cells;
    placements.iter().position(is_it).ok_or_else(|| {
        let wanted = Placement { piece: Some((0, name.into())), cells: cells.clone() };
        Error::invalid(format!("no such piece can lie there: {wanted:?}"))
    })
}
