//! The natural cliques of a board: the lines of a sliding piece, and the blocks of a king.

use std::iter::once;

use bitvec::vec::BitVec;

use super::Board;
use super::attacks::Step;

impl Board {
    /// The partition of the squares into lines, for each direction in which the piece slides.
    pub(super) fn line_families(self) -> impl Iterator<Item = Vec<Vec<u32>>> {
        debug_assert!(self.piece().slides());
        self.axes().map(move |step| self.lines(step))
    }

    fn lines(self, step: Step) -> Vec<Vec<u32>> {
        let mut seen: BitVec = BitVec::repeat(false, self.squares());
        let mut lines = Vec::new();
        for first in 0..self.squares() {
            if seen[first] {
                continue;
            }
            // Every axis points up or to the right, so a line that does not close has its least
            // square at the back, and one ray covers the rest.
            let mut line: Vec<_> =
                once(first).chain(self.ray(first, step)).map(|v| v as u32).collect();
            line.sort_unstable();
            for &square in &line {
                seen.set(square as usize, true);
            }
            lines.push(line);
        }
        lines
    }

    /// Every block of two rows by two columns, across joined edges too. A side of one gives
    /// thinner blocks.
    pub(super) fn overlapping_blocks(self) -> Vec<Vec<u32>> {
        let pairs = |length: usize, wraps: bool| {
            let mut pairs: Vec<_> = (1..length).map(|i| vec![i - 1, i]).collect();
            match length {
                1 => pairs.push(vec![0]),
                3.. if wraps => pairs.push(vec![0, length - 1]),
                _ => {}
            }
            pairs
        };
        let (vertically, horizontally) = self.wraps();
        self.blocks(&pairs(self.rows(), vertically), &pairs(self.columns(), horizontally))
    }

    /// The partition into blocks of two rows by two columns, cut short at the far edges.
    pub(super) fn aligned_blocks(self) -> Vec<Vec<u32>> {
        let pairs = |length: usize| -> Vec<Vec<usize>> {
            (0..length).step_by(2).map(|i| (i..length.min(i + 2)).collect()).collect()
        };
        self.blocks(&pairs(self.rows()), &pairs(self.columns()))
    }

    /// The squares where each set of rows crosses each set of columns.
    fn blocks(self, row_sets: &[Vec<usize>], column_sets: &[Vec<usize>]) -> Vec<Vec<u32>> {
        let block = |rows: &[usize], columns: &[usize]| {
            let starts = rows.iter().map(|row| row * self.columns());
            starts.flat_map(|start| columns.iter().map(move |c| (start + c) as u32)).collect()
        };
        row_sets
            .iter()
            .flat_map(|rows| column_sets.iter().map(|columns| block(rows, columns)))
            .collect()
    }
}
