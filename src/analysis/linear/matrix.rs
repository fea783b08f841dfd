//! A problem as inequalities, and what the [prices](crate::analysis::prices) of its rows prove.

use super::inequality::{Inequality, gcd, inequalities};
use crate::analysis::{Lists, PriceBound};
use crate::problem::{Model, NO_COLOUR, Sense};

/// A price is in fixed point, with this many bits more than the largest coefficient has, as far as the
/// costs leave room. A price times a coefficient has at most the other many, so no sum overflows.
const FRACTION_BITS: u32 = 20;
const PRODUCT_BITS: u32 = 92;

pub(crate) struct Matrix {
    /// By option: its rows. By row: its options.
    pub columns: Lists,
    pub rows: Lists,
    /// By row. Those of the items come first, and any others are [cuts](super::cuts).
    pub inequalities: Vec<Inequality>,
    pub bounds: Vec<RowBounds>,
    /// The coefficients in the order of `columns`; and those divided by their rows' scales, in both
    /// orders. All three are empty if every coefficient is 1.
    coefficients: Vec<i64>,
    column_values: Vec<f64>,
    row_values: Vec<f64>,
    /// The bits after the point.
    pub fraction_bits: u32,
    /// By option, oriented.
    pub costs: Vec<i128>,
    /// The largest size of a cost, and the greatest divisor of all. Both are at least 1.
    pub scale: f64,
    pub grain: i128,
    /// Whether nothing costs.
    pub is_free: bool,
}

/// The least and the most of a row's sum, and the largest size of a coefficient.
#[derive(Clone, Copy)]
pub(crate) struct RowBounds {
    pub lo: i64,
    pub hi: i64,
    pub scale: u64,
}

/// A further row, which every solution obeys. Its terms are options with their coefficients.
pub(super) struct Cut {
    pub terms: Vec<(u32, i64)>,
    pub bounds: RowBounds,
}

/// What some prices prove about a node.
#[derive(Default)]
pub(crate) struct Proof {
    /// The bound, and the reduced cost of each live option, in fixed point.
    bound: PriceBound,
    reduced: Vec<i128>,
    /// By row.
    pub prices: Vec<i128>,
}

impl Matrix {
    /// Without a sense, nothing costs. Unless it `rounds`, each row is an item as it stands.
    pub fn new(model: &Model, sense: Option<Sense>, rounds: bool) -> Matrix {
        let inequalities = inequalities(model, rounds);
        let mut first_rows = vec![inequalities.len(); model.items.len()];
        for (row, inequality) in inequalities.iter().enumerate().rev() {
            first_rows[inequality.item as usize] = row;
        }
        let mut columns = Lists::new();
        let mut column = Vec::new();
        let mut coefficients = Vec::new();
        let mut column_values = Vec::new();
        for option in model.options() {
            for (entry, amount) in model.terms(option) {
                let first = first_rows[entry.item as usize];
                for (row, inequality) in (first as u32..).zip(&inequalities[first..]) {
                    if inequality.item != entry.item || entry.colour != NO_COLOUR {
                        break;
                    }
                    let coefficient = inequality.coefficient(amount);
                    if coefficient > 0 {
                        column.push(row);
                    }
                    if coefficient > 0 && model.has_amounts() {
                        coefficients.push(coefficient as i64);
                        column_values.push(coefficient as f64 / inequality.scale as f64);
                    }
                }
            }
            columns.push(column.drain(..));
        }
        let rows = columns.transposed(inequalities.len());
        let cost = |option| sense.map_or(0, |sense| sense.orient(model.cost(option).into()));
        let costs: Vec<i128> = model.options().map(cost).collect();
        let sizes = || costs.iter().map(|cost| cost.unsigned_abs() as u64);
        let largest_cost = sizes().fold(1, u64::max);
        let bounds =
            |row: &Inequality| RowBounds { lo: row.lo as i64, hi: row.hi as i64, scale: row.scale };
        let bounds: Vec<_> = inequalities.iter().map(bounds).collect();
        Matrix {
            row_values: columns.transpose_values(&rows, &column_values),
            fraction_bits: fraction_bits(largest_cost, &bounds),
            scale: largest_cost as f64,
            grain: sizes().fold(0, gcd).max(1).into(),
            is_free: sizes().all(|size| size == 0),
            columns,
            rows,
            inequalities,
            bounds,
            coefficients,
            column_values,
            costs,
        }
    }

    /// The same with only the `kept` rows, which are ascending and include those of the items, and then
    /// more cuts.
    pub(super) fn with_cuts(&self, kept: &[u32], cuts: &[Cut]) -> Matrix {
        let mut new_rows = vec![None; self.bounds.len()];
        let mut bounds = Vec::new();
        for &row in kept {
            new_rows[row as usize] = Some(bounds.len() as u32);
            bounds.push(self.bounds[row as usize]);
        }
        let mut further = vec![Vec::new(); self.costs.len()];
        for cut in cuts {
            for &(option, coefficient) in &cut.terms {
                further[option as usize].push((bounds.len() as u32, coefficient));
            }
            bounds.push(cut.bounds);
        }
        let mut columns = Lists::new();
        let mut column = Vec::new();
        let mut coefficients = Vec::new();
        let mut column_values = Vec::new();
        for (option, further) in (0..).zip(further) {
            let places = self.columns[option].iter().zip(self.columns.span(option));
            let old = places.filter_map(|(&row, place)| {
                Some((new_rows[row as usize]?, self.coefficients.get(place).copied().unwrap_or(1)))
            });
            for (row, coefficient) in old.chain(further) {
                column.push(row);
                coefficients.push(coefficient);
                column_values.push(coefficient as f64 / bounds[row as usize].scale as f64);
            }
            columns.push(column.drain(..));
        }
        let rows = columns.transposed(bounds.len());
        let largest_cost = self.costs.iter().fold(1, |most, cost| most.max(cost.unsigned_abs()));
        Matrix {
            row_values: columns.transpose_values(&rows, &column_values),
            fraction_bits: fraction_bits(largest_cost as u64, &bounds),
            inequalities: self.inequalities.clone(),
            costs: self.costs.clone(),
            columns,
            rows,
            bounds,
            coefficients,
            column_values,
            ..*self
        }
    }

    /// An option's rows, each with its scaled coefficient.
    pub fn column(&self, option: u32) -> impl Iterator<Item = (u32, f64)> {
        let value = |place| self.column_values.get(place).copied().unwrap_or(1.0);
        self.columns[option].iter().copied().zip(self.columns.span(option).map(value))
    }

    /// The product of an option's column and a vector.
    #[inline]
    pub fn dot(&self, option: u32, vector: &[f64]) -> f64 {
        let rows = self.columns[option].iter().map(|&row| vector[row as usize]);
        if self.column_values.is_empty() {
            return rows.sum();
        }
        rows.zip(&self.column_values[self.columns.span(option)]).map(|(a, b)| a * b).sum()
    }

    /// Adds a multiple of an option's column to a vector.
    #[inline]
    pub fn add_column(&self, option: u32, times: f64, vector: &mut [f64]) {
        add(&self.columns, &self.column_values, option, times, vector);
    }

    #[inline]
    pub fn add_row(&self, row: u32, times: f64, vector: &mut [f64]) {
        add(&self.rows, &self.row_values, row, times, vector);
    }

    /// What an option pays at these prices.
    #[inline]
    pub(super) fn paid(&self, option: u32, prices: &[i128]) -> i128 {
        let rows = self.columns[option].iter().map(|&row| prices[row as usize]);
        if self.coefficients.is_empty() {
            return rows.sum();
        }
        let coefficients = &self.coefficients[self.columns.span(option)];
        rows.zip(coefficients).map(|(price, &times)| price * i128::from(times)).sum()
    }
}

fn fraction_bits(largest_cost: u64, bounds: &[RowBounds]) -> u32 {
    let largest_scale = bounds.iter().fold(1, |largest, row| row.scale.max(largest));
    let room = PRODUCT_BITS - 8 - largest_cost.ilog2();
    room.min(FRACTION_BITS + largest_scale.ilog2())
}

#[inline]
fn add(lists: &Lists, values: &[f64], list: u32, times: f64, vector: &mut [f64]) {
    if values.is_empty() {
        for &place in &lists[list] {
            vector[place as usize] += times;
        }
    } else {
        for (&place, value) in lists[list].iter().zip(&values[lists.span(list)]) {
            vector[place as usize] += times * value;
        }
    }
}

impl Proof {
    /// Works out what prices, in units of the matrix's scale, prove of the costs.
    pub fn of_costs(&mut self, matrix: &Matrix, prices: &[f64], node: (&[u32], &[u32])) {
        self.work_out(matrix, (prices, matrix.scale), node, 1 << matrix.fraction_bits);
    }

    /// Whether weights show that a node, which has these chosen and live options, has no solution.
    pub fn refutes(&mut self, matrix: &Matrix, weights: &[f64], node: (&[u32], &[u32])) -> bool {
        self.work_out(matrix, (weights, f64::from(1 << FRACTION_BITS)), node, 0);
        self.bound.0 > 0
    }

    /// An oriented cost that no solution beats.
    pub fn bound(&self, matrix: &Matrix) -> i128 {
        let grain = matrix.grain << matrix.fraction_bits;
        -(-self.bound.0).div_euclid(grain) * matrix.grain
    }

    /// For each live option: whether every solution within a cost limit holds it, or lacks it, if either.
    pub fn fixings(&self, matrix: &Matrix, limit: i128) -> impl Iterator<Item = Option<bool>> {
        let limit =
            (limit - limit.rem_euclid(matrix.grain)).saturating_mul(1 << matrix.fraction_bits);
        let fixing =
            move |&reduced: &i128| (self.bound.against(reduced) > limit).then_some(reduced < 0);
        self.reduced.iter().map(fixing)
    }

    fn work_out(
        &mut self,
        matrix: &Matrix,
        (prices, scale): (&[f64], f64),
        (chosen, live): (&[u32], &[u32]),
        cost_unit: i128,
    ) {
        let scale = scale * (1u128 << matrix.fraction_bits) as f64;
        self.prices.clear();
        for (price, row) in prices.iter().zip(&matrix.bounds) {
            let most = (1u128 << PRODUCT_BITS) as f64;
            self.prices.push(match price * scale {
                small if small.abs() < i64::MAX as f64 && row.scale == 1 => (small as i64).into(),
                large => (large.clamp(-most, most) / row.scale as f64) as i128,
            });
        }
        let prices = &self.prices;
        let reduced =
            |&option: &u32| matrix.costs[option as usize] * cost_unit - matrix.paid(option, prices);
        self.reduced.clear();
        self.reduced.extend(live.iter().map(reduced));
        let mut bound = PriceBound::default();
        for (&price, row) in prices.iter().zip(&matrix.bounds) {
            bound.add_item(price, row.lo, row.hi);
        }
        for option in chosen {
            bound.add_chosen(reduced(option));
        }
        for &reduced in &self.reduced {
            bound.add_live(reduced);
        }
        self.bound = bound;
    }
}
