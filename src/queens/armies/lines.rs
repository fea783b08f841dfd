//! Whether two armies of queens exist, decided line by line.
//!
//! Each line is an item with two options, white and black. A square all of whose lines have one
//! colour can hold a queen of that colour, and the hook counts these squares, exactly at a leaf.
//! So the problem holds no queens at all, and a node costs little more than its bound.

use std::array::from_fn;

use super::cut::Cut;
use crate::Error;
use crate::graph::{Board, Topology};
use crate::queens::question::{Choice, Groups, Hook, Label, Plan, Query};
use crate::sort;

/// The role of the option that gives a line to an army.
const LINE: &str = "line";

const ROWS: usize = 0;
const COLUMNS: usize = 1;
const RISING: usize = 2;
const FALLING: usize = 3;

/// A line, and where it would lie on a flat board: a wrapped diagonal is several flat ones.
pub(super) struct Line {
    pub squares: Vec<u32>,
    pub family: usize,
    pub places: u64,
}

impl Line {
    fn new(board: Board, squares: Vec<u32>) -> Line {
        let positions = || squares.iter().filter_map(|&square| board.position(square as usize));
        let places = |family: usize| {
            let place = |(r, c): (usize, usize)| [r, c, board.rows() - 1 - r + c, r + c][family];
            positions().fold(0u64, |set, position| set | 1 << place(position))
        };
        let is_straight = |&family: &usize| places(family).is_power_of_two();
        let mut rising = Shades::default();
        rising.paint(0, RISING, places(RISING));
        let rises = rising.counts(board)[1] as usize + squares.len() == board.squares();
        let diagonal = if rises { RISING } else { FALLING };
        let family = [ROWS, COLUMNS].into_iter().find(is_straight).unwrap_or(diagonal);
        Line { family, places: places(family), squares }
    }

    pub fn is_straight(&self) -> bool {
        self.family <= COLUMNS
    }
}

/// The lines of a board that [fits](Cut::fits) the bound, in the best order to decide them.
///
/// Rows and columns go from the centre outward, in turn at first, so that symmetries are broken
/// early. The outer rows come last, because the bound can do without them, but not without a column.
pub(super) fn in_order(query: &Query, board: Board) -> Vec<Line> {
    let mut lines: Vec<_> =
        query.graph.cliques().into_iter().map(|c| Line::new(board, c)).collect();
    let longest = board.rows().max(board.columns());
    sort::by_key(&mut lines, |line| {
        if !line.is_straight() {
            let stage = if line.squares.len() > longest { 0 } else { 3 };
            return (stage, board.squares() - line.squares.len(), 0);
        }
        let side = [board.rows(), board.columns()][line.family];
        let offset = (2 * line.places.trailing_zeros() as usize).abs_diff(side - 1);
        (1 + usize::from(line.family == ROWS && 2 * offset > side), offset, line.family)
    });
    lines
}

/// The lines that each army has been given, by family.
#[derive(Clone, Copy, Default)]
pub(super) struct Shades([[u64; 4]; 2]);

impl Shades {
    #[inline]
    pub fn paint(&mut self, army: usize, family: usize, places: u64) {
        self.0[army][family] |= places;
    }

    #[inline]
    fn with(self, other: &Shades) -> Shades {
        Shades(from_fn(|army| from_fn(|family| self.0[army][family] | other.0[army][family])))
    }

    /// For each army, the squares of a row that lie on no line of the other.
    #[inline]
    fn candidates(&self, board: Board, row: usize) -> [u32; 2] {
        let all = u32::MAX >> (32 - board.columns());
        [&self.0[1], &self.0[0]].map(|other| {
            let crossing = other[RISING] >> (board.rows() - 1 - row) | other[FALLING] >> row;
            let along = (other[ROWS] >> row & 1).wrapping_neg();
            all & !(other[COLUMNS] | crossing | along) as u32
        })
    }

    /// The number of candidates of each army.
    #[inline]
    fn counts(&self, board: Board) -> [u32; 2] {
        [0, 1].map(|army| match self.0[1 - army] {
            [rows, columns, 0, 0] => {
                (board.rows() as u32 - rows.count_ones())
                    * (board.columns() as u32 - columns.count_ones())
            }
            _ => (0..board.rows()).map(|row| self.candidates(board, row)[army].count_ones()).sum(),
        })
    }

    /// Whether the bound shows that no way to decide the other lines leaves room for the armies.
    #[inline]
    pub fn is_refuted(&self, board: Board, cut: &mut Cut) -> bool {
        cut.refutes(self.counts(board), |row| self.candidates(board, row))
    }
}

/// A problem that, with its hook, has a solution exactly if armies of these sizes fit.
pub(super) fn encode(query: &Query, board: Board, sizes: [usize; 2]) -> Result<Plan, Error> {
    let lines = in_order(query, board);
    let small = usize::from(sizes[1] < sizes[0]);
    // The smaller army needs no line on which it has no queen. Wrapped diagonals are left alone,
    // since on a narrow board their two families are not distinct.
    let is_scarce = |family: usize| {
        sizes[0] != sizes[1]
            && (family <= COLUMNS || board.topology() == Topology::Flat)
            && sizes[small] < lines.iter().filter(|line| line.family == family).count()
    };
    let ration = |family| is_scarce(family).then_some(Label::new("family", family));

    let count = lines.len() as u64;
    let mut draft = query.draft(count + 4, 2 * count, 3 * count)?;
    draft.primary(Label::range(LINE, lines.len()));
    draft.primary_times((ROWS..=FALLING).filter_map(ration), ..=sizes[small]);
    let mut paints = Vec::new();
    for (number, line) in lines.iter().enumerate() {
        for army in [1 - small, small] {
            let choice = Choice::helper(LINE).over(line.squares.iter().copied()).tagged(army);
            let ration = ration(line.family).filter(|_| army == small);
            draft.option(choice, [Label::new(LINE, number)]).items(ration);
            let mut shades = Shades::default();
            shades.paint(army, line.family, line.places);
            paints.push(shades);
        }
    }

    let mut plan = Plan::new(draft)?;
    plan.first = Label::range(LINE, lines.len()).collect();
    let make = move || -> Hook {
        let paints = paints.clone();
        let mut cut = Cut::new(board, sizes);
        Box::new(move |node| {
            let shades = node.chosen().fold(Shades::default(), |all, o| all.with(&paints[o]));
            shades.is_refuted(board, &mut cut)
        })
    };
    plan.hook = Some(("minimum cut over lines", Box::new(make)));
    Ok(plan)
}

/// The largest armies that a solution allows, or `None` if it is not one of this encoding.
pub(super) fn decode(vertices: usize, choices: &[&Choice]) -> Option<Groups> {
    if choices.first()?.role != LINE {
        return None;
    }
    let mut barred = [vec![false; vertices], vec![false; vertices]];
    for choice in choices {
        for &v in &choice.set {
            barred[1 - choice.tag as usize][v as usize] = true;
        }
    }
    Some(barred.iter().map(|barred| (0..vertices).filter(|&v| !barred[v]).collect()).collect())
}
