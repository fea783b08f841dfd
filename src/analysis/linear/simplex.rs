//! The dual simplex method, with steepest-edge pricing (Forrest and Goldfarb) and long steps (Fourer).
//!
//! The variables are the options and then a *slack* for each row, which is minus the row's sum. All are
//! bounded on both sides, so any basis is a start: each variable outside it rests at the bound that its
//! reduced cost prefers. That is why one node's basis serves the next.

use super::Matrix;
use super::factors::{Elimination, Factors, TINY};
use super::matrix::{Cut, RowBounds};
use crate::random::Random;
use crate::sort;
use crate::work::WorkBudget;

/// How far a value may be out of its bounds, and a reduced cost of the wrong sign.
const SLACK: f64 = 1e-7;
const DUAL_SLACK: f64 = 1e-10;
const LEAST_PIVOT: f64 = 1e-7;

/// The rounds of a ratio test after which its rivals are sorted.
const SHORT_STEP: usize = 16;

/// Each cost, in units of the grain, is moved by up to this much to break ties.
const JITTER: f64 = 2e-5;

const OUTSIDE: u32 = u32::MAX;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Outcome {
    Optimal,
    /// The objective has passed the cutoff.
    Costly,
    /// The [ray](Simplex::ray) should show that there is no solution.
    Infeasible,
    /// The pivots or the budget have run out.
    Unfinished,
}

/// All that it takes to go back to a vertex.
#[derive(Clone)]
pub(crate) struct Basis {
    /// By place: its variable, and the squared length of its row of the inverse.
    heads: Vec<u32>,
    weights: Vec<f64>,
    factors: Factors,
}

#[derive(Clone, Copy)]
struct Variable {
    lower: f64,
    /// The upper bound, less the lower.
    range: f64,
    cost: f64,
    reduced: f64,
    /// Its place in the basis, if it has one. If not, whether it rests at its upper bound.
    place: u32,
    is_high: bool,
}

impl Variable {
    fn rest(&self) -> f64 {
        self.lower + if self.is_high { self.range } else { 0.0 }
    }

    fn can_enter(&self) -> bool {
        self.place == OUTSIDE && self.range > 0.0
    }
}

pub(crate) struct Simplex {
    pub matrix: Matrix,
    variables: Vec<Variable>,
    basis: Basis,
    /// By place: the value of its variable, and that one's bounds.
    values: Vec<f64>,
    limits: Vec<(f64, f64)>,
    /// In units of the matrix's scale. It only rises.
    pub objective: f64,
    /// The options of the node, and the entries of the live ones.
    chosen: Vec<u32>,
    live: Vec<u32>,
    live_entries: usize,
    pub pivots: u64,
    // Scratch space: a row of the inverse, the same row of the tableau, and columns.
    inverse: Vec<f64>,
    tableau: Vec<(u32, f64)>,
    sums: Vec<f64>,
    /// The variables that may enter, each with its ratio and the size of its pivot.
    rivals: Vec<(u32, f64, f64)>,
    column: Vec<f64>,
    support: Vec<u32>,
    elimination: Elimination,
    work: usize,
}

impl Simplex {
    pub fn new(matrix: Matrix) -> Simplex {
        let options = matrix.costs.len();
        let rows = matrix.rows.len();
        let blank = Variable {
            lower: 0.0,
            range: 0.0,
            cost: 0.0,
            reduced: 0.0,
            place: OUTSIDE,
            is_high: false,
        };
        let slack = |(row, place): (&RowBounds, u32)| Variable {
            lower: -(row.hi as f64) / row.scale as f64,
            range: (row.hi - row.lo) as f64 / row.scale as f64,
            place,
            ..blank
        };
        let slacks = matrix.bounds.iter().zip(0..).map(slack);
        let heads = (options as u32..).take(rows).collect();
        let mut simplex = Simplex {
            variables: std::iter::repeat_n(blank, options).chain(slacks).collect(),
            basis: Basis { heads, weights: vec![1.0; rows], factors: Factors::default() },
            values: vec![0.0; rows],
            limits: Vec::new(),
            objective: 0.0,
            chosen: Vec::new(),
            live: Vec::new(),
            live_entries: 0,
            pivots: 0,
            inverse: vec![0.0; rows],
            tableau: Vec::new(),
            sums: vec![0.0; options],
            rivals: Vec::new(),
            column: vec![0.0; rows],
            support: Vec::new(),
            elimination: Elimination::default(),
            work: 4 * matrix.columns.entries(),
            matrix,
        };
        simplex.reprice();
        simplex
    }

    /// Turns to the node with these chosen and live options.
    pub fn load(&mut self, chosen: &[u32], live: impl Iterator<Item = u32>) {
        let mut set = |options: &[u32], lower, range| {
            for &option in options {
                let variable = &mut self.variables[option as usize];
                variable.lower = lower;
                variable.range = range;
            }
        };
        set(&self.chosen, 0.0, 0.0);
        set(&self.live, 0.0, 0.0);
        chosen.clone_into(&mut self.chosen);
        self.live.clear();
        self.live.extend(live);
        set(&self.chosen, 1.0, 0.0);
        set(&self.live, 0.0, 1.0);
        self.live_entries = self.live.iter().map(|&o| self.matrix.columns[o].len() + 2).sum();
        self.refresh();
    }

    /// Adds cuts, and drops the earlier ones that have come loose. It stays at its node and its vertex.
    pub(super) fn add_cuts(&mut self, cuts: &[Cut]) {
        let options = self.sums.len() as u32;
        let items = self.matrix.inequalities.len() as u32;
        let is_basic = |variable: u32| self.variables[variable as usize].place != OUTSIDE;
        let rows = 0..self.values.len() as u32;
        let kept: Vec<u32> = rows.filter(|&row| row < items || !is_basic(options + row)).collect();
        let mut new = Simplex::new(self.matrix.with_cuts(&kept, cuts));
        let mut old = (0..options).chain(kept.iter().map(|row| options + row));
        new.basis.heads.clear();
        for (number, variable) in (0..).zip(&mut new.variables) {
            let old = old.next().map(|old| self.variables[old as usize]);
            variable.place = OUTSIDE;
            if old.is_none_or(|old| old.place != OUTSIDE) {
                variable.place = new.basis.heads.len() as u32;
                new.basis.heads.push(number);
                let weight = old.map_or(1.0, |old| self.basis.weights[old.place as usize]);
                new.basis.weights[variable.place as usize] = weight;
            }
        }
        new.load(&self.chosen, self.live.iter().copied());
        for (variable, old) in new.variables.iter_mut().zip(&self.variables[..options as usize]) {
            variable.is_high = old.is_high;
        }
        for (variable, row) in new.variables[options as usize..].iter_mut().zip(kept) {
            variable.is_high = self.variables[(options + row) as usize].is_high;
        }
        new.factorise();
        new.pivots = self.pivots;
        new.work += self.work + 40 * new.matrix.columns.entries();
        *self = new;
    }

    /// The weights of the rows whose sum is the row of the tableau for an option in the basis.
    pub(super) fn tableau_weights(&mut self, option: u32) -> (&[f64], &Simplex) {
        self.inverse.fill(0.0);
        if let Some(own) = self.inverse.get_mut(self.variables[option as usize].place as usize) {
            *own = 1.0;
        }
        self.basis.factors.solve_transposed(&mut self.inverse);
        self.work += 2 * self.basis.factors.size() + 4 * self.values.len();
        (&self.inverse, self)
    }

    /// A row's sum, in its own units.
    pub(super) fn row_sum(&self, row: u32) -> f64 {
        -self.value(self.sums.len() as u32 + row) * self.matrix.bounds[row as usize].scale as f64
    }

    /// The chosen options, and the live ones.
    pub fn node(&self) -> (&[u32], &[u32]) {
        (&self.chosen, &self.live)
    }

    /// The present basis, factorised anew if that is nearly due.
    pub fn basis(&mut self) -> Basis {
        if self.basis.factors.is_stale() {
            self.factorise();
        }
        self.work += 2 * self.values.len();
        self.basis.clone()
    }

    /// Goes back to a basis. A node must be loaded next.
    pub fn restore(&mut self, basis: &Basis) {
        for &head in &self.basis.heads {
            self.variables[head as usize].place = OUTSIDE;
        }
        self.basis.clone_from(basis);
        for (place, &head) in (0..).zip(&basis.heads) {
            self.variables[head as usize].place = place;
        }
        self.work += 4 * self.values.len();
    }

    /// The objective after a few pivots from the present `basis`, with a live option in or out. A node
    /// must be loaded before anything else is asked.
    pub fn probe(
        &mut self,
        basis: &Basis,
        (option, is_in): (u32, bool),
        terms: (f64, u64),
        budget: &mut WorkBudget,
    ) -> f64 {
        let old = self.variables[option as usize];
        self.variables[option as usize] = Variable { lower: is_in.into(), range: 0.0, ..old };
        self.refresh();
        let mut outcome = Outcome::Unfinished;
        for _ in 0..terms.1 {
            outcome = self.step(terms.0);
            if outcome != Outcome::Unfinished {
                break;
            }
        }
        self.restore(basis);
        self.variables[option as usize] = old;
        budget.spend(std::mem::take(&mut self.work));
        if outcome == Outcome::Infeasible { f64::INFINITY } else { self.objective }
    }

    /// Pivots until the objective is optimal or past a cutoff, or the budget has run out.
    pub fn solve(&mut self, cutoff: f64, budget: &mut WorkBudget) -> Outcome {
        loop {
            if self.basis.factors.is_stale() {
                self.factorise();
            }
            let outcome = self.step(cutoff);
            if budget.spend(std::mem::take(&mut self.work)).is_none()
                || outcome != Outcome::Unfinished
            {
                return outcome;
            }
        }
    }

    /// The fraction by which a live option is taken.
    pub fn value(&self, option: u32) -> f64 {
        let variable = &self.variables[option as usize];
        self.values.get(variable.place as usize).copied().unwrap_or_else(|| variable.rest())
    }

    /// The price of each row.
    pub fn prices(&mut self) -> (&[f64], &Simplex) {
        let slacks = &self.variables[self.sums.len()..];
        for (price, slack) in self.column.iter_mut().zip(slacks) {
            *price = -slack.reduced;
        }
        self.work += 3 * self.live_entries + 8 * slacks.len();
        (&self.column, self)
    }

    /// After [`Outcome::Infeasible`]: a weight for each row.
    pub fn ray(&self) -> &[f64] {
        &self.inverse
    }

    /// Takes up the matrix's costs. A node must be loaded next.
    pub fn reprice(&mut self) {
        let Matrix { costs, grain, scale, .. } = &self.matrix;
        let mut random = Random::new(0);
        let jitter = (JITTER * *grain as f64 / scale).max(20.0 * DUAL_SLACK);
        for (variable, &cost) in self.variables.iter_mut().zip(costs) {
            variable.cost = cost as f64 / scale + jitter * (1.0 + random.fraction()) / 2.0;
        }
    }

    /// Adds a multiple of a variable's column to a vector.
    fn add(matrix: &Matrix, variable: u32, times: f64, vector: &mut [f64]) {
        match variable.checked_sub(matrix.costs.len() as u32) {
            Some(row) => vector[row as usize] += times,
            None => matrix.add_column(variable, times, vector),
        }
    }

    fn factorise(&mut self) {
        let options = self.sums.len();
        let Basis { heads, weights, factors } = &mut self.basis;
        let basic: Vec<u32> = heads.iter().copied().filter(|&head| head < options as u32).collect();
        let is_open: Vec<_> =
            self.variables[options..].iter().map(|v| v.place == OUTSIDE).collect();
        let (new, places, work) =
            Factors::new(&self.matrix, &basic, &is_open, &mut self.elimination);
        *factors = new;
        self.work += 2 * work;
        for (row, head) in (0..).zip(heads.iter_mut()) {
            *head = options as u32 + row;
        }
        for (&option, place) in basic.iter().zip(places) {
            match place {
                Some(place) => heads[place as usize] = option,
                None => self.variables[option as usize].place = OUTSIDE,
            }
        }
        let old = std::mem::take(weights);
        for (place, &head) in (0..).zip(heads.iter()) {
            let before = std::mem::replace(&mut self.variables[head as usize].place, place);
            weights.push(old.get(before as usize).copied().unwrap_or(1.0));
        }
        self.refresh();
    }

    /// Works out the reduced costs, the values and the objective from the basis.
    fn refresh(&mut self) {
        let Simplex { matrix, variables, basis, values, column: prices, .. } = self;
        let options = matrix.costs.len() as u32;
        for (y, &head) in prices.iter_mut().zip(&basis.heads) {
            *y = variables[head as usize].cost;
        }
        basis.factors.solve_transposed(prices);
        values.fill(0.0);
        self.objective = 0.0;
        let slacks = options..options + prices.len() as u32;
        for number in self.live.iter().chain(&self.chosen).copied().chain(slacks) {
            let variable = &mut variables[number as usize];
            if variable.place != OUTSIDE {
                variable.reduced = 0.0;
                continue;
            }
            variable.reduced = match number.checked_sub(options) {
                Some(row) => -prices[row as usize],
                None => variable.cost - matrix.dot(number, prices),
            };
            if variable.reduced.abs() > 4.0 * DUAL_SLACK {
                variable.is_high = variable.reduced < 0.0;
            }
            if variable.rest() != 0.0 {
                self.objective += variable.cost * variable.rest();
                Simplex::add(matrix, number, -variable.rest(), values);
            }
        }
        basis.factors.solve(values);
        self.limits.clear();
        for (&head, value) in basis.heads.iter().zip(values.iter()) {
            let Variable { lower, range, cost, .. } = variables[head as usize];
            self.limits.push((lower, lower + range));
            self.objective += cost * value;
        }
        self.work += 4 * basis.factors.size() + 3 * self.live_entries + 16 * values.len();
    }

    /// Makes one pivot, if there is one to make.
    fn step(&mut self, cutoff: f64) -> Outcome {
        if self.objective > cutoff {
            return Outcome::Costly;
        }
        let mut worst = 0.0;
        let mut place = 0;
        let mut excess = 0.0;
        let rows = self.values.iter().zip(&self.limits).zip(&self.basis.weights).enumerate();
        for (row, ((&value, &(lower, upper)), &weight)) in rows {
            let miss = if value < lower {
                value - lower
            } else if value > upper {
                value - upper
            } else {
                0.0
            };
            if miss * miss > worst * weight && miss.abs() > SLACK {
                worst = miss * miss / weight;
                place = row;
                excess = miss;
            }
        }
        if excess == 0.0 {
            return Outcome::Optimal;
        }
        self.inverse.fill(0.0);
        self.inverse[place] = excess.signum();
        self.basis.factors.solve_transposed(&mut self.inverse);
        self.price();
        self.work +=
            5 * self.basis.factors.size() + 10 * self.values.len() + 10 * self.tableau.len();
        let Some((entering, flips)) = self.ratio_test(excess.abs()) else {
            return Outcome::Infeasible;
        };
        self.flip(flips);
        self.pivot(place, entering, excess > 0.0);
        Outcome::Unfinished
    }

    /// Works out the row of the tableau, by rows or by columns, whichever is less.
    fn price(&mut self) {
        let Simplex { matrix, variables, inverse, tableau, sums, support, .. } = self;
        support.clear();
        support.extend((0..inverse.len() as u32).filter(|&row| inverse[row as usize].abs() > TINY));
        tableau.clear();
        let slack = |&row: &u32| (sums.len() as u32 + row, inverse[row as usize]);
        tableau.extend(
            support.iter().map(slack).filter(|&(v, _)| variables[v as usize].place == OUTSIDE),
        );
        let by_rows = 2 * support.iter().map(|&row| matrix.rows[row].len()).sum::<usize>();
        self.work += 2 * by_rows.min(self.live_entries);
        let mut note = |option: u32, sum: f64| {
            if sum.abs() > TINY && variables[option as usize].can_enter() {
                tableau.push((option, sum));
            }
        };
        if by_rows >= self.live_entries {
            for &option in &self.live {
                note(option, matrix.dot(option, inverse));
            }
            return;
        }
        for &row in support.iter() {
            matrix.add_row(row, inverse[row as usize], sums);
        }
        for &option in support.iter().flat_map(|&row| &matrix.rows[row]) {
            note(option, std::mem::take(&mut sums[option as usize]));
        }
    }

    /// The variable to enter, with Harris's tolerance. Those that go to their other bounds instead are
    /// left in `rivals`, from the place that it also gives.
    fn ratio_test(&mut self, mut slope: f64) -> Option<((u32, f64), usize)> {
        let Simplex { variables, rivals, .. } = self;
        rivals.clear();
        for &(number, entry) in &self.tableau {
            let Variable { reduced, is_high, range, .. } = variables[number as usize];
            let sign = if is_high { -1.0 } else { 1.0 };
            if sign * entry > LEAST_PIVOT && range > 0.0 {
                rivals.push((number, (reduced / entry).max(0.0), sign * entry));
            }
        }
        let mut left = rivals.len();
        // The rivals from `near` to `left` have the least ratios. Most steps end within a few rounds.
        // A long one sorts them, or its time would be quadratic.
        let mut near = 0;
        let mut rounds = 0;
        while left > 0 {
            rounds += 1;
            if rounds == SHORT_STEP {
                sort::by_number(&mut rivals[..left], |rival| !rival.1.abs().to_bits());
                self.work += 64 * left;
            }
            let reach = |&(_, ratio, size): &(u32, f64, f64)| ratio + DUAL_SLACK / size;
            if rounds >= SHORT_STEP {
                let farthest = reach(&rivals[left - 1]);
                near = rivals[..left].partition_point(|rival| rival.1 > farthest);
            }
            self.work += 4 * (left - near);
            let most = rivals[near..left]
                .iter()
                .map(reach)
                .fold(f64::INFINITY, |a, b| if b < a { b } else { a });
            let end = left;
            let mut best = (0, 0.0, 0.0);
            for next in (near..end).rev() {
                let rival @ (number, ratio, size) = rivals[next];
                if ratio <= most {
                    slope -= size * variables[number as usize].range;
                    best = if size > best.2 { rival } else { best };
                    left -= 1;
                    rivals.swap(next, left);
                }
            }
            if left == end {
                break;
            } else if slope <= SLACK {
                return Some(((best.0, best.1), end));
            }
        }
        None
    }

    fn flip(&mut self, from: usize) {
        if from == self.rivals.len() {
            return;
        }
        self.column.fill(0.0);
        for &(number, ..) in &self.rivals[from..] {
            let variable = &mut self.variables[number as usize];
            let change = if variable.is_high { -variable.range } else { variable.range };
            variable.is_high = !variable.is_high;
            self.objective += variable.reduced * change;
            Simplex::add(&self.matrix, number, change, &mut self.column);
        }
        self.basis.factors.solve(&mut self.column);
        for (value, change) in self.values.iter_mut().zip(&self.column) {
            *value -= change;
        }
        self.work += self.basis.factors.size() + 2 * self.values.len();
    }

    fn pivot(&mut self, place: usize, (entering, ratio): (u32, f64), is_high: bool) {
        let Simplex { variables, values, column, inverse, support, basis, .. } = self;
        let length: f64 =
            support.iter().map(|&row| inverse[row as usize] * inverse[row as usize]).sum();
        column.fill(0.0);
        Simplex::add(&self.matrix, entering, 1.0, column);
        basis.factors.solve(column);
        self.pivots += 1;
        let pivot = column[place];
        if pivot.abs() < LEAST_PIVOT / 2.0 || !pivot.is_finite() {
            // The factors have drifted. Another row may do better.
            basis.weights[place] *= 16.0;
            return self.factorise();
        }
        let sign = if is_high { 1.0 } else { -1.0 };
        let (lower, upper) = self.limits[place];
        let step = (values[place] - if is_high { upper } else { lower }) / pivot;
        self.objective += variables[entering as usize].reduced * step;
        for &(v, entry) in &self.tableau {
            variables[v as usize].reduced -= ratio * entry;
        }

        basis.factors.solve(inverse);
        support.clear();
        support.extend((0..column.len() as u32).filter(|&row| column[row as usize].abs() > TINY));
        for row in support.iter().map(|&row| row as usize) {
            let times = column[row] / pivot;
            let weight = &mut basis.weights[row];
            values[row] -= step * column[row];
            *weight = (*weight + times * (times * length - 2.0 * sign * inverse[row])).max(1e-3);
        }
        basis.weights[place] = (length / (pivot * pivot)).max(1e-3);
        basis.factors.update(place as u32, column, support);

        let leaving = &mut variables[std::mem::replace(&mut basis.heads[place], entering) as usize];
        leaving.place = OUTSIDE;
        leaving.is_high = is_high;
        leaving.reduced = -sign * ratio;
        let entering = &mut variables[entering as usize];
        values[place] = entering.rest() + step;
        self.limits[place] = (entering.lower, entering.lower + entering.range);
        entering.place = place as u32;
        entering.reduced = 0.0;
    }
}
