//! The symmetries of a board, as permutations of its squares.

use super::{Board, Topology};

impl Board {
    /// Generators of the rotations and reflections: the two mirrors, and the transposition of a
    /// square board that is not a cylinder. Each lists the image of every square. None is the
    /// identity, so the 1x1 board has none.
    pub(crate) fn point_symmetries(self) -> Vec<Vec<u32>> {
        let (rows, columns) = (self.rows(), self.columns());
        let mut generators = Vec::new();
        generators.extend(self.permutation(|row, column| (rows - 1 - row, column)));
        generators.extend(self.permutation(|row, column| (row, columns - 1 - column)));
        if rows == columns && self.topology() != Topology::Cylinder {
            generators.extend(self.permutation(|row, column| (column, row)));
        }
        generators
    }

    /// The [`point_symmetries`](Board::point_symmetries), then a shift along each side that wraps.
    pub(crate) fn symmetry_generators(self) -> Vec<Vec<u32>> {
        let (rows, columns) = (self.rows(), self.columns());
        let (vertically, horizontally) = self.wraps();
        let mut generators = self.point_symmetries();
        // Along a side of two, the shift is the mirror.
        if horizontally && columns > 2 {
            generators.extend(self.permutation(|row, column| (row, (column + 1) % columns)));
        }
        if vertically && rows > 2 {
            generators.extend(self.permutation(|row, column| ((row + 1) % rows, column)));
        }
        generators
    }

    /// The image of every square under a map of positions, unless that is the identity.
    fn permutation(self, map: impl Fn(usize, usize) -> (usize, usize)) -> Option<Vec<u32>> {
        let images: Vec<u32> = (0..self.squares())
            .map(|square| self.split(square))
            .map(|(row, column)| map(row, column))
            .map(|(row, column)| (row * self.columns() + column) as u32)
            .collect();
        (!images.is_sorted()).then_some(images)
    }
}
