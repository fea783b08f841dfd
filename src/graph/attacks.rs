//! How pieces attack: the edges of a board's graph, computed on demand and never stored.
//!
//! Every vertex passed to this module is on the board.

use std::iter::successors;

use smallvec::SmallVec;

use super::{Board, Piece, Topology};

/// A displacement, in rows and columns.
pub(crate) type Step = (isize, isize);

/// A list that stays off the heap for the neighbours of any square of a chessboard.
pub(super) type Squares = SmallVec<[u32; 32]>;

/// Along a row, along a column, and along the two diagonals.
const LINES: [Step; 4] = [(0, 1), (1, 0), (1, 1), (1, -1)];

impl Piece {
    /// Whether the piece may repeat its step within one move.
    pub(crate) fn slides(self) -> bool {
        matches!(self, Piece::Queen | Piece::Rook | Piece::Bishop)
    }
}

impl Board {
    /// One of each pair of the piece's opposite steps.
    pub(super) fn axes(self) -> impl Iterator<Item = Step> + Clone {
        let (a, b) = self.leap().map_or((0, 0), |(short, long)| (short as isize, long as isize));
        let (steps, range) = match self.piece() {
            Piece::Queen | Piece::King => (LINES, 0..4),
            Piece::Rook => (LINES, 0..2),
            Piece::Bishop => (LINES, 2..4),
            _ if a == 0 => ([(0, b), (b, 0), (0, 0), (0, 0)], 0..2),
            _ => ([(a, b), (a, -b), (b, a), (b, -a)], 0..if a == b { 2 } else { 4 }),
        };
        range.map(move |place| steps[place])
    }

    /// Every step. With each comes its opposite.
    pub(crate) fn steps(self) -> impl Iterator<Item = Step> {
        self.axes().flat_map(|(up, right)| [(up, right), (-up, -right)])
    }

    /// Whether the top edge is joined to the bottom, and whether the left is to the right.
    pub(super) fn wraps(self) -> (bool, bool) {
        (self.topology() == Topology::Torus, self.topology() != Topology::Flat)
    }

    /// The position one step away, unless that is off the board.
    fn advance(self, (row, column): (usize, usize), (up, right): Step) -> Option<(usize, usize)> {
        let shift = |from: usize, by: isize, length: usize, wraps: bool| {
            let to = from as isize + by;
            let length = length as isize;
            if (0..length).contains(&to) {
                Some(to as usize)
            } else {
                wraps.then(|| to.rem_euclid(length) as usize)
            }
        };
        let (vertically, horizontally) = self.wraps();
        let row = shift(row, up, self.rows(), vertically)?;
        Some((row, shift(column, right, self.columns(), horizontally)?))
    }

    /// The square one step away, unless that is off the board. On a tiny wrapped board it can be
    /// the same square.
    pub(super) fn step(self, from: usize, step: Step) -> Option<usize> {
        self.advance(self.split(from), step).map(|(row, column)| row * self.columns() + column)
    }

    /// The squares that the piece reaches in one direction, nearest first.
    pub(crate) fn ray(self, from: usize, step: Step) -> impl Iterator<Item = usize> {
        let start = self.split(from);
        successors(self.advance(start, step), move |&at| self.advance(at, step))
            .take_while(move |&at| at != start)
            .take(if self.piece().slides() { usize::MAX } else { 1 })
            .map(move |(row, column)| row * self.columns() + column)
    }

    /// The squares that a piece attacks, ascending.
    pub(super) fn attacked_from(self, from: usize) -> Squares {
        if self.topology() == Topology::Flat && self.piece().slides() {
            return self.attacked_by_rows(from);
        }
        let rays = self.steps().flat_map(|step| self.ray(from, step));
        let mut squares: Squares = rays.map(|square| square as u32).collect();
        // The stable sort merges the runs that the rays form.
        squares.sort();
        squares.dedup();
        squares
    }

    /// The same for a sliding piece on a flat board, row by row, so that there is nothing to sort.
    fn attacked_by_rows(self, from: usize) -> Squares {
        let (row, column) = self.split(from);
        let columns = self.columns();
        let straight = self.piece() != Piece::Bishop;
        let diagonal = self.piece() != Piece::Rook;
        let mut squares = Squares::with_capacity(2 * (self.rows() + columns));
        for other in 0..self.rows() {
            let start = other * columns;
            let gap = other.abs_diff(row);
            let mut take = |column: usize, attacked: bool| {
                if attacked && column < columns {
                    squares.push((start + column) as u32);
                }
            };
            if gap == 0 {
                for c in 0..columns {
                    take(c, straight && c != column);
                }
            } else {
                take(column.wrapping_sub(gap), diagonal);
                take(column, straight);
                take(column + gap, diagonal);
            }
        }
        squares
    }

    /// Whether a piece on one square attacks another, without walking along the lines.
    pub(crate) fn attacks(self, from: usize, to: usize) -> bool {
        if from == to {
            return false;
        }
        let a = self.split(from);
        let b = self.split(to);
        let up = b.0 as isize - a.0 as isize;
        let right = b.1 as isize - a.1 as isize;
        let straight = up == 0 || right == 0;
        match self.piece() {
            Piece::Queen => straight || self.is_diagonal(up, right),
            Piece::Rook => straight,
            Piece::Bishop => self.is_diagonal(up, right),
            _ => self.steps().any(|step| self.advance(a, step) == Some(b)),
        }
    }

    fn is_diagonal(self, up: isize, right: isize) -> bool {
        // On a torus, k = up modulo the rows and k = ±right modulo the columns have a common
        // solution exactly when they agree modulo the greatest common divisor.
        let period = match self.topology() {
            Topology::Flat => return up.abs() == right.abs(),
            Topology::Cylinder => self.columns(),
            Topology::Torus => gcd(self.rows(), self.columns()),
        } as isize;
        (up - right) % period == 0 || (up + right) % period == 0
    }

    /// The number of pairs of squares that attack each other.
    pub(super) fn edge_count(self) -> u64 {
        let rows = self.rows();
        let columns = self.columns();
        let degree = |row: usize| self.attacked_from(row * columns).len() as u64;
        match self.topology() {
            // Each displacement fits a rectangle of squares, and no two give the same edge.
            Topology::Flat => {
                let reach = if self.piece().slides() { rows.max(columns) } else { 1 };
                let fits = |(up, right): Step, k: usize| {
                    let high = rows.saturating_sub(k * up.unsigned_abs());
                    (high * columns.saturating_sub(k * right.unsigned_abs())) as u64
                };
                let axes = self.axes();
                axes.flat_map(|step| (1..=reach).map(move |k| fits(step, k))).sum()
            }
            // Squares that a shift maps to each other have the same degree.
            Topology::Cylinder => (0..rows).map(degree).sum::<u64>() * columns as u64 / 2,
            Topology::Torus => degree(0) * self.squares() as u64 / 2,
        }
    }
}

fn gcd(a: usize, b: usize) -> usize {
    if b == 0 { a } else { gcd(b, a % b) }
}
