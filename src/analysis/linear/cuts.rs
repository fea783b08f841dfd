//! Gomory's mixed-integer cuts: further rows that every solution obeys, and the present vertex does not.
//!
//! Add up the rows with any whole weights, and measure each option and each row's sum from its nearer bound.
//! That gives an equation `sum of a(k) y(k) = b` in whole numbers `y(k) >= 0`. If `f(k)` and `f` are what
//! `a(k)` and `b` leave modulo `M`, then
//!
//! ```text
//! sum of min(f(k) (M - f), (M - f(k)) f) y(k)  >=  f (M - f)
//! ```
//!
//! The simplex method only proposes the weights. The rest is in integers, so a cut is true whatever they are.

use super::inequality::gcd;
use super::matrix::{Cut, Matrix, RowBounds};
use super::simplex::Simplex;
use crate::sort;
use crate::work::WorkBudget;

/// `M`. Most small denominators divide it, so most weights are exact.
const MODULUS: i128 = 720_720 << 10;

/// A cut is scaled down until its right side, in the `y(k)`, is this.
const GRAIN: i128 = 2520;

/// No row with a larger coefficient or weight is used, nor made, so that nothing overflows.
const LARGEST: u64 = 1 << 20;

/// An option is tried if its fraction is this far from whole. A cut is taken if it is this far from the
/// vertex, and has at most so many terms.
const LEAST_FRACTION: f64 = 0.05;
const LEAST_DEPTH: f64 = 0.02;
const MOST_TERMS: usize = 200;

/// The most options that are tried in a round.
const MOST_TRIES: usize = 200;

/// Adds a round of cuts at an optimal vertex, and says whether there was any.
pub(crate) fn add_cuts(simplex: &mut Simplex, budget: &mut WorkBudget<'_>) -> bool {
    let from_half = |option: u32| (simplex.value(option) - 0.5).abs();
    let live = simplex.node().1.iter().copied();
    let mut tries: Vec<u32> = live.filter(|&o| from_half(o) < 0.5 - LEAST_FRACTION).collect();
    sort::by_number(&mut tries, |&option| from_half(option).to_bits());
    let mut cuts: Vec<Cut> = Vec::new();
    for option in tries.into_iter().take(MOST_TRIES) {
        let (weights, simplex) = simplex.tableau_weights(option);
        let cut = cut(simplex, weights, budget).filter(|cut| depth(cut, simplex) > LEAST_DEPTH);
        if let Some(cut) = cut.filter(|cut| cuts.iter().all(|other| other.terms != cut.terms)) {
            cuts.push(cut);
        }
        if budget.is_halted {
            break;
        }
    }
    if !cuts.is_empty() {
        simplex.add_cuts(&cuts);
    }
    !cuts.is_empty()
}

fn cut(simplex: &Simplex, weights: &[f64], budget: &mut WorkBudget<'_>) -> Option<Cut> {
    let matrix = &simplex.matrix;
    let mut whole = Vec::new();
    let mut rows = Vec::new();
    for (row, (weight, bounds)) in (0..).zip(weights.iter().zip(&matrix.bounds)) {
        let weight = (weight * MODULUS as f64 / bounds.scale as f64).round() as i64;
        whole.push(if weight == 0 { 0 } else { i128::from(weight) % MODULUS });
        if whole[row as usize] != 0 {
            rows.push(row);
        }
    }
    if rows.iter().any(|&row| matrix.bounds[row as usize].scale > LARGEST) {
        return None;
    }
    let options = options_of(matrix, &rows, budget);

    // Each variable as its coefficient in the equation, its nearer bound, and the sign of its `y`.
    let of_option = |&option: &u32| {
        if simplex.value(option) > 0.5 {
            (matrix.paid(option, &whole), 1, -1)
        } else {
            (matrix.paid(option, &whole), 0, 1)
        }
    };
    let of_row = |&row: &u32| {
        let RowBounds { lo, hi, .. } = matrix.bounds[row as usize];
        if 2.0 * simplex.row_sum(row) > lo as f64 + hi as f64 {
            (-whole[row as usize], hi.into(), -1)
        } else {
            (-whole[row as usize], lo.into(), 1)
        }
    };
    let variables: Vec<(i128, i128, i128)> =
        options.iter().map(of_option).chain(rows.iter().map(of_row)).collect();
    let right: i128 = variables.iter().map(|(coefficient, bound, _)| -coefficient * bound).sum();
    let rest = right.rem_euclid(MODULUS);
    let unit = rest * (MODULUS - rest) / GRAIN;
    if unit == 0 {
        return None;
    }

    // The cut in the variables themselves, and then with each row's sum spelt out.
    let mut least = rest * (MODULUS - rest);
    let mut coefficients = Vec::new();
    for (coefficient, bound, sign) in variables {
        let own = (sign * coefficient).rem_euclid(MODULUS);
        let coefficient = sign * (own * (MODULUS - rest)).min((MODULUS - own) * rest);
        least += coefficient * bound;
        coefficients.push(coefficient);
    }
    for (&row, &coefficient) in rows.iter().zip(&coefficients[options.len()..]) {
        whole[row as usize] = coefficient;
    }
    let terms = options.iter().zip(coefficients);
    scaled_down(
        terms.map(|(&option, own)| (option, own + matrix.paid(option, &whole))),
        least,
        unit,
    )
}

/// The options that any of the rows hold, ascending.
fn options_of(matrix: &Matrix, rows: &[u32], budget: &mut WorkBudget<'_>) -> Vec<u32> {
    let mut options: Vec<u32> = rows.iter().flat_map(|&row| &matrix.rows[row]).copied().collect();
    budget.spend(4 * matrix.bounds.len() + 100 * options.len());
    options.sort_unstable();
    options.dedup();
    options
}

/// The row `sum of terms >= least` in another unit. What a coefficient loses by rounding, the bound loses too.
fn scaled_down(
    terms: impl Iterator<Item = (u32, i128)>,
    mut least: i128,
    unit: i128,
) -> Option<Cut> {
    let mut rounded = Vec::new();
    for (option, coefficient) in terms {
        let units = (coefficient + unit / 2).div_euclid(unit);
        least -= (coefficient - units * unit).max(0);
        if units.unsigned_abs() > LARGEST.into() || rounded.len() > MOST_TERMS {
            return None;
        } else if units != 0 {
            rounded.push((option, units as i64));
        }
    }
    let divisor = rounded.iter().map(|term| term.1.unsigned_abs()).fold(0, gcd).max(1) as i64;
    for term in &mut rounded {
        term.1 /= divisor;
    }
    let lo = i64::try_from(-(-least).div_euclid(unit * i128::from(divisor))).ok()?;
    let hi = rounded.iter().map(|term| term.1.max(0)).sum();
    let scale = rounded.iter().map(|term| term.1.unsigned_abs()).max()?;
    (lo <= hi).then_some(Cut { terms: rounded, bounds: RowBounds { lo, hi, scale } })
}

/// How far the vertex is on the wrong side of a cut.
fn depth(cut: &Cut, simplex: &Simplex) -> f64 {
    let sum: f64 = cut.terms.iter().map(|&(o, times)| times as f64 * simplex.value(o)).sum();
    let square: f64 = cut.terms.iter().map(|&(_, times)| (times * times) as f64).sum();
    (cut.bounds.lo as f64 - sum) / square.sqrt()
}
