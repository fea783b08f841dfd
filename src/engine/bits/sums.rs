//! Counting for every column at once, by adding up rows of bytes.

use super::shape::Shape;
use super::table::STRIDE;
use super::view::View;
use crate::engine::simd::{Block, Bytewise};

impl<S: Shape, X: Bytewise> View<'_, S, X> {
    /// Adds up the rows that `set` names. The sum replaces `totals`, or is taken `away` from them.
    #[inline(always)]
    pub fn sum_rows(self, rows: &[Block], set: &[u64], totals: &mut [Block], away: bool) {
        match S::SIZE {
            Some(_) => sum_rows(self.simd, rows, set, totals, away),
            None => sum_rows_apart(self.simd, rows, set, totals, away),
        }
    }
}

/// The code for all widths is long, so it is compiled once.
#[inline(always)]
fn sum_rows_apart<X: Bytewise>(
    simd: X,
    rows: &[Block],
    set: &[u64],
    totals: &mut [Block],
    away: bool,
) {
    simd.call(
        #[inline(always)]
        |(rows, set), totals, away| sum_rows(simd, rows, set, totals, away),
        (rows, set),
        totals,
        away,
    );
}

#[inline(always)]
fn sum_rows(simd: impl Bytewise, rows: &[Block], set: &[u64], totals: &mut [Block], away: bool) {
    // Four blocks fill half of the vector registers.
    let mut from = 0;
    while from < totals.len() {
        match totals.len() - from {
            1 => part::<1, 4>(simd, rows, set, totals, from, away),
            2 => part::<2, 2>(simd, rows, set, totals, from, away),
            3 => part::<3, 2>(simd, rows, set, totals, from, away),
            _ => part::<4, 2>(simd, rows, set, totals, from, away),
        }
        from += 4;
    }
}

/// Does `N` blocks. A word's members go in batches, because the end of each loop is a jump that the
/// processor guesses wrong. When a word runs out within a batch, it names the row of zeros.
#[inline(always)]
fn part<const N: usize, const BATCH: usize>(
    simd: impl Bytewise,
    rows: &[Block],
    set: &[u64],
    totals: &mut [Block],
    from: usize,
    away: bool,
) {
    let width = totals.len();
    let rows = &rows[..set.len() * STRIDE * width];
    let mut sums = [simd.splat(0); N];
    for (at, mut word) in set.iter().copied().enumerate() {
        let rows = &rows[at * STRIDE * width..][..STRIDE * width];
        while word != 0 {
            for _ in 0..BATCH {
                let start = word.trailing_zeros() as usize * width + from;
                let row = &rows[start..start + N];
                for block in 0..N {
                    sums[block] = simd.add(sums[block], row[block]);
                }
                word &= word.wrapping_sub(1);
            }
        }
    }
    for (total, sum) in totals[from..from + N].iter_mut().zip(sums) {
        *total = if away { simd.sub(*total, sum) } else { sum };
    }
}
