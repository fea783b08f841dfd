//! The inverse of a basis: sparse LU factors, by Markowitz's rule, and one eta for each later pivot.
//!
//! A variable's place in the basis is the row of its pivot. A slack has its own row, and costs nothing.

use std::sync::Arc;

use super::Matrix;

/// Smaller numbers are taken to be 0.
pub(super) const TINY: f64 = 1e-11;

/// A pivot must be at least this part of the largest entry of its column.
const STABLE: f64 = 0.1;

type Sparse = Vec<(u32, f64)>;

/// The identity matrix with one column replaced, whose other entries are `start..end` of some list.
#[derive(Clone, Copy)]
struct Eta {
    row: u32,
    /// The reciprocal of the entry on the diagonal.
    scale: f64,
    start: u32,
    end: u32,
}

/// A product of the inverses of etas.
#[derive(Default)]
struct Product {
    etas: Vec<Eta>,
    entries: Sparse,
}

#[derive(Clone, Default)]
pub(super) struct Factors {
    /// The first is L and U.
    products: Vec<Arc<Product>>,
    /// The work of making that one, and the entries of the others.
    effort: usize,
    added: usize,
    size: usize,
}

impl Product {
    fn push(&mut self, row: u32, pivot: f64, others: impl IntoIterator<Item = (u32, f64)>) {
        let start = self.entries.len() as u32;
        self.entries.extend(others);
        let end = self.entries.len() as u32;
        if end > start || pivot != 1.0 {
            self.etas.push(Eta { row, scale: 1.0 / pivot, start, end });
        }
    }

    fn others(&self, eta: &Eta) -> &[(u32, f64)] {
        &self.entries[eta.start as usize..eta.end as usize]
    }
}

impl Factors {
    /// The work of a solve.
    pub fn size(&self) -> usize {
        self.size
    }

    /// Whether factorising anew would cost less than the etas have.
    pub fn is_stale(&self) -> bool {
        self.products.len() > 100 || 2 * self.products.len() * self.added > self.effort
    }

    /// Turns a column into its coordinates in the basis.
    pub fn solve(&self, vector: &mut [f64]) {
        for product in &self.products {
            for eta in &product.etas {
                let value = &mut vector[eta.row as usize];
                if value.abs() > TINY {
                    *value *= eta.scale;
                    let value = *value;
                    for &(r, x) in product.others(eta) {
                        vector[r as usize] -= x * value;
                    }
                } else {
                    *value = 0.0;
                }
            }
        }
    }

    /// The same for the transpose.
    pub fn solve_transposed(&self, vector: &mut [f64]) {
        for product in self.products.iter().rev() {
            for eta in product.etas.iter().rev() {
                let (pairs, odd) = product.others(eta).as_chunks();
                let term = |&(row, entry): &(u32, f64)| entry * vector[row as usize];
                let first = (odd.first().map_or(0.0, term), 0.0);
                let sums = pairs.iter().fold(first, |(s, t), [a, b]| (s + term(a), t + term(b)));
                let value = &mut vector[eta.row as usize];
                *value = (*value - sums.0 - sums.1) * eta.scale;
            }
        }
    }

    /// Puts the column with these coordinates, whose `support` is given, in a place of the basis.
    pub fn update(&mut self, place: u32, column: &[f64], support: &[u32]) {
        let mut product = Product::default();
        let others = support.iter().filter(|&&row| row != place);
        product.entries.reserve(support.len());
        product.push(place, column[place as usize], others.map(|&r| (r, column[r as usize])));
        self.added += support.len();
        self.size += support.len() + 8;
        self.products.push(Arc::new(product));
    }

    /// Factorises the basis of some options and of the slacks of all rows that are not `open`. It gives
    /// the row of each option, or `None` for one that the others span, and the work.
    pub fn new(
        matrix: &Matrix,
        options: &[u32],
        is_open: &[bool],
        space: &mut Elimination,
    ) -> (Factors, Vec<Option<u32>>, usize) {
        let mut product = Product::default();
        let mut places = vec![None; options.len()];
        space.load(matrix, options, is_open);
        let mut pivots = Vec::with_capacity(options.len());
        while let Some((column, row)) = space.choose() {
            let pivot = space.eliminate(column, row);
            product.push(row, 1.0, space.active[column as usize].iter().copied());
            places[column as usize] = Some(row);
            pivots.push((column, row, pivot));
        }
        for &(column, row, pivot) in pivots.iter().rev() {
            product.push(row, pivot, space.upper[column as usize].iter().copied());
        }
        let size = product.entries.len() + 2 * product.etas.len();
        let effort = space.work + 4 * size + 2 * is_open.len();
        (Factors { products: vec![Arc::new(product)], effort, added: 0, size }, places, effort)
    }
}

/// The space in which Gaussian elimination works.
#[derive(Default)]
pub(super) struct Elimination {
    /// By column: its entries in the rows that have no pivot yet, and in the others.
    active: Vec<Sparse>,
    upper: Vec<Sparse>,
    is_done: Vec<bool>,
    /// The columns that are not done, and some that are.
    waiting: Vec<u32>,
    /// By row: its columns, some of which may be done, and how many are not.
    holders: Vec<Vec<u32>>,
    counts: Vec<u32>,
    /// Columns and rows that may have a single entry.
    lone_columns: Vec<u32>,
    lone_rows: Vec<u32>,
    /// By row: its entry in the pivot's column, and the last column that was seen to have it.
    multipliers: Vec<f64>,
    seen: Vec<u32>,
    stamp: u32,
    work: usize,
}

impl Elimination {
    fn load(&mut self, matrix: &Matrix, options: &[u32], is_open: &[bool]) {
        let count = options.len();
        let rows = is_open.len();
        for lists in [&mut self.active, &mut self.upper] {
            lists.resize(lists.len().max(count), Vec::new());
            for list in &mut lists[..count] {
                list.clear();
            }
        }
        self.holders.resize(rows, Vec::new());
        for holders in &mut self.holders {
            holders.clear();
        }
        self.multipliers = vec![0.0; rows];
        self.seen = vec![0; rows];
        self.stamp = 0;
        self.is_done = vec![false; count];
        self.work = 0;
        for (column, &option) in options.iter().enumerate() {
            for (row, value) in matrix.column(option) {
                if is_open[row as usize] {
                    self.active[column].push((row, value));
                    self.holders[row as usize].push(column as u32);
                } else {
                    self.upper[column].push((row, value));
                }
            }
            self.work += 24 + 6 * matrix.columns[option].len();
        }
        self.counts = self.holders.iter().map(|holders| holders.len() as u32).collect();
        self.waiting = (0..count as u32).collect();
        self.lone_columns.clone_from(&self.waiting);
        self.lone_rows = (0..rows as u32).filter(|&row| self.counts[row as usize] == 1).collect();
    }

    /// The next pivot's column and row.
    fn choose(&mut self) -> Option<(u32, u32)> {
        while let Some(column) = self.lone_columns.pop() {
            if let &[(row, entry)] = &self.active[column as usize][..]
                && !self.is_done[column as usize]
                && entry.abs() > 1e4 * TINY
            {
                return Some((column, row));
            }
        }
        while let Some(row) = self.lone_rows.pop() {
            let is_left = |&&column: &&u32| !self.is_done[column as usize];
            if let Some(&column) = self.holders[row as usize].iter().find(is_left)
                && self.counts[row as usize] == 1
                && self.stable(column).any(|stable| stable == row)
            {
                return Some((column, row));
            }
        }
        loop {
            self.waiting.retain(|&column| !self.is_done[column as usize]);
            self.work += self.waiting.len();
            let &column = self.waiting.iter().min_by_key(|&&c| self.active[c as usize].len())?;
            if let Some(row) = self.stable(column).min_by_key(|&row| self.counts[row as usize]) {
                return Some((column, row));
            }
            self.finish(column);
        }
    }

    fn stable(&self, column: u32) -> impl Iterator<Item = u32> {
        let entries = &self.active[column as usize];
        let least = STABLE * entries.iter().fold(1e5 * TINY, |most, entry| entry.1.abs().max(most));
        entries.iter().filter(move |entry| entry.1.abs() >= least).map(|entry| entry.0)
    }

    fn finish(&mut self, column: u32) {
        self.is_done[column as usize] = true;
        for &(row, _) in &self.active[column as usize] {
            self.counts[row as usize] -= 1;
            if self.counts[row as usize] == 1 {
                self.lone_rows.push(row);
            }
        }
    }

    /// Clears a row by one of its entries, which it gives. The column is left holding that of L.
    fn eliminate(&mut self, column: u32, row: u32) -> f64 {
        let take = |entries: &mut Sparse| {
            let place = entries.iter().position(|entry| entry.0 == row);
            place.map_or(0.0, |place| entries.swap_remove(place).1)
        };
        let pivot = take(&mut self.active[column as usize]);
        self.finish(column);
        let mut lower = std::mem::take(&mut self.active[column as usize]);
        lower.retain(|entry| entry.1.abs() > TINY);
        for (row, entry) in &mut lower {
            *entry /= pivot;
            self.multipliers[*row as usize] = *entry;
        }
        let holders = std::mem::take(&mut self.holders[row as usize]);
        for &other in holders.iter().filter(|&&other| !self.is_done[other as usize]) {
            let entries = &mut self.active[other as usize];
            let above = take(entries);
            self.work += 8 + 3 * entries.len() + 2 * lower.len();
            if above.abs() > TINY {
                self.upper[other as usize].push((row, above));
                self.stamp += 1;
                if !lower.is_empty() {
                    for (row, entry) in entries.iter_mut() {
                        *entry -= above * self.multipliers[*row as usize];
                        self.seen[*row as usize] = self.stamp;
                    }
                }
                for &(row, entry) in lower.iter().filter(|e| self.seen[e.0 as usize] != self.stamp)
                {
                    entries.push((row, -above * entry));
                    self.holders[row as usize].push(other);
                    self.counts[row as usize] += 1;
                }
            }
            if entries.len() == 1 {
                self.lone_columns.push(other);
            }
        }
        for entry in &lower {
            self.multipliers[entry.0 as usize] = 0.0;
        }
        self.active[column as usize] = lower;
        self.holders[row as usize] = holders;
        self.counts[row as usize] = 0;
        pivot
    }
}
