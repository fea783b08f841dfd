//! The 48 rotations and reflections of a cube.

use super::shape::{Cell, Shape};
use crate::sort;

/// Axis `a` of an image is axis `axes[a]` of the original, and backwards if bit `a` of `flips` is set.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Motion {
    axes: [usize; 3],
    flips: u32,
}

/// The even permutations come first.
const PERMUTATIONS: [[usize; 3]; 6] =
    [[0, 1, 2], [1, 2, 0], [2, 0, 1], [0, 2, 1], [1, 0, 2], [2, 1, 0]];

impl Motion {
    /// The mirror between left and right.
    pub const MIRROR: Motion = Motion { axes: [0, 1, 2], flips: 0b100 };

    /// The identity is first.
    pub fn all() -> impl Iterator<Item = Motion> {
        (0..48).map(|number| Motion { axes: PERMUTATIONS[number / 8], flips: number as u32 % 8 })
    }

    pub fn is_rotation(self) -> bool {
        PERMUTATIONS[..3].contains(&self.axes) == self.flips.count_ones().is_multiple_of(2)
    }

    /// The image of a cell of a shape with this far corner.
    pub fn cell(self, cell: Cell, corner: [usize; 3]) -> Cell {
        Cell::at(std::array::from_fn(|axis| {
            let from = self.axes[axis];
            let number = cell.axes()[self.axes[axis]];
            if self.flips >> axis & 1 == 1 { corner[from] - number } else { number }
        }))
    }

    pub fn shape(self, shape: &Shape) -> Shape {
        let corner = shape.far_corner();
        Shape::of(shape.cells().iter().map(|&cell| self.cell(cell, corner)).collect())
    }
}

/// The different ways to hold a piece, ascending. A flat one that is `one_sided` stays face up.
pub(super) fn orientations(piece: &Shape, one_sided: bool) -> Vec<Shape> {
    let keeps_face = |motion: &Motion| motion.axes[0] == 0 && motion.flips & 1 == 0;
    let is_allowed = |motion: &Motion| {
        motion.is_rotation() && (!one_sided || !piece.is_flat() || keeps_face(motion))
    };
    distinct(Motion::all().filter(is_allowed).map(|motion| motion.shape(piece)).collect())
}

pub(super) fn distinct(mut shapes: Vec<Shape>) -> Vec<Shape> {
    sort::by(&mut shapes, Shape::cmp);
    shapes.dedup();
    shapes
}
