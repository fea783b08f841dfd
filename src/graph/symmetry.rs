//! The symmetries of a board: its rotations and reflections, and shifts where it wraps.

use super::{Board, Topology};

/// A symmetry: a transposition or none, then mirrors, then a shift.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Motion {
    board: Board,
    /// Bit 0 mirrors the rows, bit 1 the columns, and bit 2 transposes.
    turn: u8,
    up: usize,
    right: usize,
}

impl Motion {
    pub fn image(self, square: usize) -> usize {
        let rows = self.board.rows();
        let columns = self.board.columns();
        let (row, column) = self.board.split(square);
        let (row, column) = if self.turn & 4 == 0 { (row, column) } else { (column, row) };
        let row = if self.turn & 1 == 0 { row } else { rows - 1 - row };
        let column = if self.turn & 2 == 0 { column } else { columns - 1 - column };
        (row + self.up) % rows * columns + (column + self.right) % columns
    }
}

impl Board {
    /// Every symmetry, perhaps some twice on a tiny board.
    pub(crate) fn motions(self) -> impl Iterator<Item = Motion> {
        self.turns().flat_map(move |turn| self.shifted(turn, true))
    }

    /// Generators of the symmetries that keep every square's mark, each as the list of the images
    /// of the squares. None is the identity.
    pub(crate) fn stabiliser(self, marks: &[u8], shifts: bool) -> Vec<Vec<u32>> {
        // A permutation that keeps all other marks keeps the commonest too.
        let mut tally = [0; 256];
        for &mark in marks {
            tally[usize::from(mark)] += 1;
        }
        let common = (0..=u8::MAX).max_by_key(|&mark| tally[usize::from(mark)]);
        let marked: Vec<usize> = (0..marks.len()).filter(|&v| Some(marks[v]) != common).collect();
        let keeps = |motion: &Motion| marked.iter().all(|&v| marks[motion.image(v)] == marks[v]);
        // The shifts in the group form a lattice, which its least step along a row and its least
        // step to another row generate. The rest is one coset of it for each turn that occurs.
        let steps = || self.shifted(0, shifts).skip(1);
        let along = steps().take_while(|motion| motion.up == 0).find(keeps);
        let across = steps().filter(|motion| motion.up > 0).find(keeps);
        let mut turns: Vec<Motion> = Vec::new();
        for turn in self.turns().skip(1) {
            // The two mirrors and the transposition generate every other turn.
            let parts = turns.iter().map(|motion| motion.turn).filter(|t| t.is_power_of_two());
            if turn & !parts.sum::<u8>() != 0 {
                turns.extend(self.shifted(turn, shifts).find(keeps));
            }
        }
        (turns.into_iter().chain(along).chain(across))
            .map(|motion| (0..self.squares()).map(|v| motion.image(v) as u32).collect::<Vec<_>>())
            .filter(|images| !images.is_sorted())
            .collect()
    }

    fn turns(self) -> impl Iterator<Item = u8> {
        let transposes = self.rows() == self.columns() && self.topology() != Topology::Cylinder;
        0..if transposes { 8 } else { 4 }
    }

    /// A turn with each shift, or with none, ascending.
    fn shifted(self, turn: u8, shifts: bool) -> impl Iterator<Item = Motion> {
        let (vertically, horizontally) = self.wraps();
        let ups = if shifts && vertically { self.rows() } else { 1 };
        let rights = if shifts && horizontally { self.columns() } else { 1 };
        (0..ups).flat_map(move |up| {
            (0..rights).map(move |right| Motion { board: self, turn, up, right })
        })
    }
}
