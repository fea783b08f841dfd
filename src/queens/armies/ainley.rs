//! Stephen Ainley's construction (1977): each army fills two pentagons, 7/48 of the board.
//!
//! Eight straight cuts bound the pentagons. Each falls between two squares, and every way of
//! rounding them is tried.

use std::ops::Range;

use crate::graph::Board;
use crate::queens::question::Groups;

/// The longest side on which cuts are also tried further from their places.
const THOROUGH_SIDE: isize = 128;

/// The cuts on a square board. White has the rows below `row`, the falling diagonals (`x + y`)
/// below `falling`, the first and third bands of columns, and the second and fourth bands of rising
/// diagonals (`x - y`). Black has the other lines.
#[derive(Clone, Copy)]
struct Cuts {
    side: isize,
    row: isize,
    falling: isize,
    columns: [isize; 3],
    rising: [isize; 3],
}

impl Cuts {
    /// Each pair of bits of `rounding` moves one cut, from one down to two up.
    fn new(side: isize, rounding: u16) -> Cuts {
        let up = |cut: u8| (rounding >> (2 * cut) & 3) as isize - 1;
        let mut columns = [side / 4 + up(0), side / 2 + up(1), 3 * side / 4 + up(2)];
        let mut rising = [(-side).div_euclid(3) + up(3), up(4), side / 3 + up(5)];
        columns.sort_unstable();
        rising.sort_unstable();
        Cuts { side, row: side / 2 + up(6), falling: side - 1 + up(7), columns, rising }
    }

    /// The army of a row, and the columns on which it stands.
    fn spans(self, y: isize) -> (usize, [Range<isize>; 2]) {
        let [a, b, c] = self.columns;
        let [d, e, f] = self.rising.map(|cut| cut + y);
        let edge = self.falling - y;
        if y < self.row {
            (0, [d.max(0)..a.min(e).min(edge), b.max(f)..c.min(edge)])
        } else {
            (1, [a.max(edge)..b.min(d), c.max(e).max(edge)..self.side.min(f)])
        }
    }

    fn smaller_army(self) -> usize {
        let mut sizes = [0; 2];
        for (army, [left, right]) in (0..self.side).map(|y| self.spans(y)) {
            sizes[army] += left.len() + right.len();
        }
        sizes[0].min(sizes[1])
    }
}

/// Two peaceable armies of queens, of about equal size, in the largest square of a flat board.
pub(super) fn armies(board: Board, is_thorough: bool) -> Groups {
    let side = board.rows().min(board.columns()) as isize;
    // Unless it is thorough, a cut moves up by 0 or 1.
    let near = (0..256).map(|ups: u16| (0..8).map(|cut| (1 + (ups >> cut & 1)) << (2 * cut)).sum());
    let far = (0..=u16::MAX).filter(|_| is_thorough && side <= THOROUGH_SIDE);
    let roundings = far.chain(near).map(|rounding| Cuts::new(side, rounding));
    let mut armies = vec![Vec::new(); 2];
    if let Some(cuts) = roundings.max_by_key(|cuts| cuts.smaller_army()) {
        for y in 0..side {
            let (army, spans) = cuts.spans(y);
            let columns = spans.into_iter().flatten();
            armies[army].extend(columns.filter_map(|x| board.vertex(y as usize, x as usize)));
        }
    }
    armies
}
