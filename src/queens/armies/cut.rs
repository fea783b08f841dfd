//! The minimum-cut bound on two armies of queens.
//!
//! Call a square a *candidate* of a colour if a queen of that colour may still stand there. Give
//! each white candidate a weight `p` and each black one a weight `q`, and let each share its weight
//! out among the lines through it. A line holds queens of one colour only, so armies of `W` and `B`
//! queens have
//!
//! ```text
//! pW + qB  <=  sum over lines of max(white weight, black weight)
//!           =  (all weight + sum over lines of |white weight - black weight|) / 2.
//! ```
//!
//! This holds for any sharing. A sharing is a flow, and the best one gives the minimum cut by which
//! J. Davies (2026) bounds a complete choice of rows and columns. Here undecided rows take shares
//! too, so partial choices are bounded as well.
//!
//! The best sharing is approached by levelling: each square in turn evens out the balances of its
//! lines. The squares of a row lie on different diagonals, so a row is levelled in a few vector
//! instructions. The sharing is kept from one node to the next, and one sweep usually settles a node.

use std::array::from_fn;

use crate::graph::{Board, Piece, Topology};
use crate::sort;

/// The most rows, and the most columns: a row is a `u32`.
pub(super) const SIDE: usize = 32;

/// `p + q`. A line has at most `SIDE` squares, so three balances add up within an `i16`.
const WEIGHT: i32 = 256;

const SWEEPS: usize = 20;
const LANES: usize = 8;

/// A number for each of this many squares of a row. White weight is positive, and black negative.
type Lanes = [i16; LANES];

#[derive(Clone, Copy, Default)]
struct Block {
    /// All ones at the candidates of each colour.
    candidates: [Lanes; 2],
    /// What each square gives to its two diagonals. The rest stays with the row.
    shares: [Lanes; 2],
}

#[derive(Clone, Copy, Default)]
struct Row {
    candidates: [u32; 2],
    blocks: [Block; SIDE / LANES],
    /// The balance up to which the squares fill their diagonals, if the row can take the rest.
    level: i16,
}

pub(super) struct Cut {
    columns: usize,
    wraps: bool,
    sizes: [i32; 2],
    rows: Vec<Row>,
    /// The rows from the edges inward. The outer ones are decided last, so they have changed most.
    order: Vec<usize>,
    /// The sum of the shares of each rising diagonal, and of each falling one.
    balances: [[i16; 2 * SIDE]; 2],
}

impl Cut {
    /// Whether the bound is made for this board.
    pub fn fits(board: Board) -> bool {
        let sides = [board.rows(), board.columns()];
        board.piece() == Piece::Queen && sides.iter().all(|side| (2..=SIDE).contains(side))
    }

    /// The bound for armies of these sizes, on a board that [`fits`](Cut::fits).
    pub fn new(board: Board, sizes: [usize; 2]) -> Cut {
        let mut order: Vec<usize> = (0..board.rows()).collect();
        sort::by_key(&mut order, |&row| row.min(board.rows() - 1 - row));
        Cut {
            columns: board.columns(),
            wraps: board.topology() != Topology::Flat,
            sizes: sizes.map(|size| size.min(SIDE * SIDE + 1) as i32),
            rows: vec![Row::default(); board.rows()],
            order,
            balances: [[0; 2 * SIDE]; 2],
        }
    }

    /// Whether the candidates are shown to be too few for the armies. `counts` is their number by
    /// colour, and `candidates` gives those of a row, as sets of columns.
    #[inline]
    pub fn refutes(&mut self, counts: [u32; 2], candidates: impl Fn(usize) -> [u32; 2]) -> bool {
        let [white, black] = self.sizes;
        let [whites, blacks] = counts.map(|count| count as i32);
        if whites < white || blacks < black {
            return true;
        }
        // At best each army keeps a part of its candidates, and the two parts add up to one.
        if white * blacks + black * whites <= whites * blacks {
            return false;
        }
        for (number, row) in self.rows.iter_mut().enumerate() {
            row.set(candidates(number), self.columns);
        }
        // The colours get equal weight in all, or one of them would be left over.
        let p = (WEIGHT * blacks + (whites + blacks) / 2) / (whites + blacks);
        let q = WEIGHT - p;
        let target = 2 * (p * white + q * black) - (p * whites + q * blacks);
        self.levels_below(target, [p as i16, q as i16])
    }

    /// Sweeps until the imbalance is below the target, or is falling too slowly to get there.
    fn levels_below(&mut self, target: i32, weights: [i16; 2]) -> bool {
        let mut previous = i32::MAX;
        for _ in 0..SWEEPS {
            let imbalance = self.sweep(weights);
            if imbalance < target {
                return true;
            }
            if previous - imbalance < (imbalance - target) / 2 {
                break;
            }
            previous = imbalance;
        }
        false
    }

    /// Shares out every candidate's weight anew, and gives the sum of the lines' absolute balances.
    fn sweep(&mut self, weights: [i16; 2]) -> i32 {
        let columns = self.columns;
        let last = self.rows.len() - 1;
        let [rising, falling] = &mut self.balances;
        let mut imbalance = 0;
        for &number in &self.order {
            let row = &mut self.rows[number];
            let up = last - number;
            let down = number;
            if self.wraps {
                rising[..columns].rotate_left(up % columns);
                falling[..columns].rotate_left(down % columns);
                imbalance += row.level(weights, columns, rising, falling);
                rising[..columns].rotate_right(up % columns);
                falling[..columns].rotate_right(down % columns);
            } else {
                imbalance += row.level(weights, columns, &mut rising[up..], &mut falling[down..]);
            }
        }
        let balances = self.balances.as_flattened().iter();
        imbalance + balances.map(|balance| i32::from(balance.unsigned_abs())).sum::<i32>()
    }
}

impl Row {
    #[inline]
    fn set(&mut self, candidates: [u32; 2], columns: usize) {
        if self.candidates != candidates {
            self.candidates = candidates;
            for (i, block) in self.blocks[..columns.div_ceil(LANES)].iter_mut().enumerate() {
                let bits = candidates.map(|set| (set >> (i * LANES)) as i16);
                block.candidates = bits.map(|bits| from_fn(|j| -i16::from(bits & (1 << j) != 0)));
            }
        }
    }

    /// Levels the row against the balances of the diagonals that start at its first square, and
    /// gives its own absolute balance.
    #[inline]
    fn level(
        &mut self,
        weights: [i16; 2],
        columns: usize,
        rising: &mut [i16],
        falling: &mut [i16],
    ) -> i32 {
        let lines = rising.as_chunks_mut().0.iter_mut().zip(falling.as_chunks_mut().0);
        let blocks = self.blocks[..columns.div_ceil(LANES)].iter_mut().zip(lines);
        // A row of one colour could cancel nothing, so it takes no share.
        if self.candidates.contains(&0) {
            for (block, (rising, falling)) in blocks {
                block.level(weights, rising, falling, |share, _| share);
            }
            return 0;
        }
        let level = self.level;
        let mut balance = 0;
        for (block, (rising, falling)) in blocks {
            let fill = |share, others| part_of(share, level - others);
            balance += block.level(weights, rising, falling, fill).iter().sum::<i16>();
        }
        // All the squares follow the level at once, so it must move gently.
        self.level = balance >> 6;
        balance.abs().into()
    }
}

impl Block {
    /// Splits each square's weight so as to even out its diagonals, and gives what stays with the
    /// row. `trim` may lessen a share, knowing the balance that the other squares give the line.
    #[inline]
    fn level(
        &mut self,
        [p, q]: [i16; 2],
        rising: &mut Lanes,
        falling: &mut Lanes,
        trim: impl Fn(i16, i16) -> i16,
    ) -> Lanes {
        let Block { candidates: [white, black], shares: [old_up, old_down] } = *self;
        // A candidate of both colours cancels the lesser weight on the spot.
        let weight: Lanes = from_fn(|j| (white[j] & p) - (black[j] & q));
        let above: Lanes = from_fn(|j| rising[j] - old_up[j]);
        let below: Lanes = from_fn(|j| falling[j] - old_down[j]);
        let even: Lanes = from_fn(|j| part_of(weight[j], (weight[j] + below[j] - above[j]) >> 1));
        let up: Lanes = from_fn(|j| trim(even[j], above[j]));
        let down: Lanes = from_fn(|j| trim(weight[j] - even[j], below[j]));
        self.shares = [up, down];
        *rising = from_fn(|j| above[j] + up[j]);
        *falling = from_fn(|j| below[j] + down[j]);
        from_fn(|j| weight[j] - up[j] - down[j])
    }
}

/// The number between 0 and `whole`, which may be negative, that is nearest to `wanted`.
#[inline]
fn part_of(whole: i16, wanted: i16) -> i16 {
    wanted.max(whole.min(0)).min(whole.max(0))
}
