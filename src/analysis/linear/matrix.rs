//! A problem as inequalities, and what the [prices](crate::analysis::prices) of its rows prove.

use crate::analysis::{Lists, PriceBound};
use crate::problem::{Model, NO_COLOUR, Sense};

/// Prices are multiples of 2 to minus this power, and at most 2 to the other, so no sum overflows.
const FRACTION_BITS: u32 = 20;
const MOST_PRICE: f64 = (1u128 << 92) as f64;

/// Coloured entries are left out, which only admits more solutions.
pub(crate) struct Matrix {
    /// By option: its rows. By row: its options.
    pub columns: Lists,
    pub rows: Lists,
    /// By row: its bounds, of which the upper is at most its length, or else the lower.
    pub bounds: Vec<(u32, u32)>,
    /// By row: its item.
    pub items: Vec<u32>,
    /// By option, oriented.
    pub costs: Vec<i128>,
    /// The largest size of a cost, and the greatest divisor of all. Both are at least 1.
    pub scale: f64,
    pub grain: i128,
    /// Whether nothing costs.
    pub is_free: bool,
}

/// What some prices prove about a node.
#[derive(Default)]
pub(crate) struct Proof {
    /// The bound, and the reduced cost of each live option, in fixed point.
    bound: PriceBound,
    reduced: Vec<i128>,
    prices: Vec<i128>,
}

impl Matrix {
    /// Without a sense, nothing costs.
    pub fn new(model: &Model, sense: Option<Sense>) -> Matrix {
        let plain = |option| model.row(option).iter().filter(|entry| entry.colour == NO_COLOUR);
        let mut numbers = vec![0; model.items.len()];
        model.options().flat_map(plain).for_each(|entry| numbers[entry.item as usize] += 1);
        let (mut bounds, mut items, mut columns) = (Vec::new(), Vec::new(), Lists::new());
        for ((number, item), place) in numbers.iter_mut().zip(&model.items).zip(0..) {
            let size = std::mem::replace(number, u32::MAX);
            if item.lo > 0 || item.hi < size {
                *number = items.len() as u32;
                items.push(place);
                bounds.push((item.lo, item.hi.min(size).max(item.lo)));
            }
        }
        for option in model.options() {
            columns
                .push(plain(option).map(|e| numbers[e.item as usize]).filter(|&r| r != u32::MAX));
        }
        let cost = |option| sense.map_or(0, |sense| sense.orient(model.cost(option).into()));
        let costs: Vec<i128> = model.options().map(cost).collect();
        let sizes = || costs.iter().map(|cost| cost.unsigned_abs() as u64);
        let (scale, grain) = (sizes().fold(1, u64::max) as f64, sizes().fold(0, gcd).max(1).into());
        let (rows, is_free) = (columns.transposed(items.len()), sizes().all(|size| size == 0));
        Matrix { rows, columns, bounds, items, costs, scale, grain, is_free }
    }
}

fn gcd(a: u64, b: u64) -> u64 {
    if b == 0 || a == 1 { a } else { gcd(b, a % b) }
}

impl Proof {
    /// Works out what prices, in units of the matrix's scale, prove of the costs.
    pub fn of_costs(&mut self, matrix: &Matrix, prices: &[f64], node: (&[u32], &[u32])) {
        self.work_out(matrix, (prices, matrix.scale), node, 1 << FRACTION_BITS);
    }

    /// Whether weights show that a node, which has these chosen and live options, has no solution.
    pub fn refutes(&mut self, matrix: &Matrix, weights: &[f64], node: (&[u32], &[u32])) -> bool {
        self.work_out(matrix, (weights, f64::from(1 << FRACTION_BITS)), node, 0);
        self.bound.0 > 0
    }

    /// An oriented cost that no solution beats.
    pub fn bound(&self, matrix: &Matrix) -> i128 {
        let grain = matrix.grain << FRACTION_BITS;
        -(-self.bound.0).div_euclid(grain) * matrix.grain
    }

    /// For each live option: whether every solution within a cost limit holds it, or lacks it, if either.
    pub fn fixings(&self, matrix: &Matrix, limit: i128) -> impl Iterator<Item = Option<bool>> {
        let limit = (limit - limit.rem_euclid(matrix.grain)).saturating_mul(1 << FRACTION_BITS);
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
        let scale = scale * f64::from(1 << FRACTION_BITS);
        let round = |price: f64| match price * scale {
            small if small.abs() < i64::MAX as f64 => i128::from(small as i64),
            large => large.clamp(-MOST_PRICE, MOST_PRICE) as i128,
        };
        self.prices.clear();
        self.prices.extend(prices.iter().copied().map(round));
        let prices = &self.prices;
        let reduced = |&option: &u32| {
            let paid: i128 = matrix.columns[option].iter().map(|&row| prices[row as usize]).sum();
            matrix.costs[option as usize] * cost_unit - paid
        };
        self.reduced.clear();
        self.reduced.extend(live.iter().map(reduced));
        let mut bound = PriceBound::default();
        for (&price, &(lo, hi)) in prices.iter().zip(&matrix.bounds) {
            bound.add_item(price, lo, hi);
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
