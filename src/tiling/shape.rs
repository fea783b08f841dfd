//! Sets of cells.

use std::io::Read;
use std::str::FromStr;

use crate::format::ReadError;
use crate::format::picture::{Picture, read_pictures, second_picture};
use crate::{Error, limits, sort};

/// A square, or a cube. Each number is from 0, and rows go downward, as in a picture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[expect(missing_docs, reason = "the fields say it")]
pub struct Cell {
    pub layer: usize,
    pub row: usize,
    pub column: usize,
}

/// A cell of a flat shape, from its row and column.
impl From<(usize, usize)> for Cell {
    fn from((row, column): (usize, usize)) -> Cell {
        Cell { layer: 0, row, column }
    }
}

impl Cell {
    pub(super) fn axes(self) -> [usize; 3] {
        [self.layer, self.row, self.column]
    }

    pub(super) fn at([layer, row, column]: [usize; 3]) -> Cell {
        Cell { layer, row, column }
    }

    /// The cells that share a side with it, unless a number would be negative.
    pub(super) fn neighbours(self) -> impl Iterator<Item = Cell> {
        (0..6).filter_map(move |side| {
            let mut axes = self.axes();
            axes[side / 2] = axes[side / 2].checked_add_signed([-1, 1][side % 2])?;
            Some(Cell::at(axes))
        })
    }
}

/// A region or a piece: some cells, which need not be connected. It is pushed into the corner, so that
/// its first layer, row and column are 0.
///
/// It parses from a [picture](crate::tiling#pictures).
///
/// ```
/// let ell: quadrille::tiling::Shape = "  #.\n  ##".parse()?;
/// assert_eq!(ell.cells(), [(0, 0).into(), (1, 0).into(), (1, 1).into()]);
/// # Ok::<(), quadrille::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Shape {
    /// Ascending.
    cells: Vec<Cell>,
}

impl Shape {
    /// The shape of some cells, in any order.
    ///
    /// # Errors
    /// If there is none, or they or their numbers are past [`limits::CELLS`].
    pub fn new(cells: impl IntoIterator<Item = impl Into<Cell>>) -> Result<Shape, Error> {
        let shape = Shape::of(cells.into_iter().take(limits::CELLS + 1).map(Into::into).collect());
        if shape.cells.is_empty()
            || shape.cells.len() > limits::CELLS
            || shape.far_corner().into_iter().any(|end| end >= limits::CELLS)
        {
            return Err(Error::invalid(format!(
                "a shape has from 1 to {} cells, and is no wider",
                limits::CELLS
            )));
        }
        Ok(shape)
    }

    /// A flat rectangle.
    ///
    /// # Errors
    /// Those of [`new`](Self::new).
    pub fn rectangle(rows: usize, columns: usize) -> Result<Shape, Error> {
        Shape::block(rows, columns, 1)
    }

    /// A solid box.
    ///
    /// # Errors
    /// Those of [`new`](Self::new).
    pub fn block(rows: usize, columns: usize, layers: usize) -> Result<Shape, Error> {
        let cell = |number: usize| {
            Cell::at([number / columns / rows, number / columns % rows, number % columns])
        };
        Shape::new((0..rows.saturating_mul(columns).saturating_mul(layers)).map(cell))
    }

    /// Reads one [picture](crate::tiling#pictures).
    ///
    /// # Errors
    /// If the text is wrong or ambiguous, or `source` fails.
    pub fn read(mut source: impl Read) -> Result<Shape, ReadError> {
        let pictures = read_pictures(&mut source)?;
        match pictures.get(1) {
            Some(second) => Err(second_picture(second)),
            None => Ok(Shape::pictured(&pictures[0])),
        }
    }

    /// Its cells, by layer, then by row, then by column.
    pub fn cells(&self) -> &[Cell] {
        &self.cells
    }

    /// Whether it has one layer.
    pub fn is_flat(&self) -> bool {
        self.cells.last().is_none_or(|cell| cell.layer == 0)
    }

    pub(super) fn of(mut cells: Vec<Cell>) -> Shape {
        let mut least = [usize::MAX; 3];
        for cell in &cells {
            least = std::array::from_fn(|axis| least[axis].min(cell.axes()[axis]));
        }
        for cell in &mut cells {
            *cell = Cell::at(std::array::from_fn(|axis| cell.axes()[axis] - least[axis]));
        }
        sort::by(&mut cells, Cell::cmp);
        cells.dedup();
        Shape { cells }
    }

    pub(super) fn pictured(picture: &Picture) -> Shape {
        Shape::of(picture.cells.iter().map(|&(axes, _)| Cell::at(axes)).collect())
    }

    /// The last layer, row and column.
    pub(super) fn far_corner(&self) -> [usize; 3] {
        std::array::from_fn(|axis| {
            self.cells.iter().fold(0, |most, cell| cell.axes()[axis].max(most))
        })
    }

    /// The place of a cell among its [`cells`](Self::cells).
    pub(super) fn place(&self, cell: Cell) -> Option<usize> {
        self.cells.binary_search(&cell).ok()
    }
}

impl FromStr for Shape {
    type Err = ReadError;

    fn from_str(picture: &str) -> Result<Shape, ReadError> {
        Shape::read(picture.as_bytes())
    }
}
