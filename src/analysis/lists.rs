//! Many short lists of numbers in one block.

use std::ops::{Index, Range};

use crate::problem::Model;

#[derive(Clone)]
pub(crate) struct Lists {
    starts: Vec<u32>,
    values: Vec<u32>,
}

impl Lists {
    pub fn new() -> Lists {
        Lists { starts: vec![0], values: Vec::new() }
    }

    /// By item: its options, ascending.
    pub fn columns(model: &Model) -> Lists {
        Lists::rows(model).transposed(model.items.len())
    }

    /// The same, with their amounts in that order, if there are any.
    pub fn columns_with_amounts(model: &Model) -> (Lists, Vec<u64>) {
        let rows = Lists::rows(model);
        let columns = rows.transposed(model.items.len());
        let mut amounts = model.amounts.clone();
        if model.has_amounts() {
            amounts.resize(model.entries.len(), 1);
        }
        let amounts = rows.transpose_values(&columns, &amounts);
        (columns, amounts)
    }

    fn rows(model: &Model) -> Lists {
        let values = model.entries.iter().map(|entry| entry.item).collect();
        Lists { starts: model.starts.clone(), values }
    }

    pub fn push(&mut self, list: impl IntoIterator<Item = u32>) {
        self.values.extend(list);
        self.starts.push(self.values.len() as u32);
    }

    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    /// Where a list lies among all the numbers.
    #[inline]
    pub fn span(&self, list: u32) -> Range<usize> {
        self.starts[list as usize] as usize..self.starts[list as usize + 1] as usize
    }

    /// Rearranges a value for each number, as [`transposed`](Self::transposed) did those to give `columns`.
    pub fn transpose_values<T: Copy>(&self, columns: &Lists, values: &[T]) -> Vec<T> {
        let mut transposed = values.to_vec();
        let mut places = columns.starts.clone();
        for (&column, &value) in self.values.iter().zip(values) {
            transposed[places[column as usize] as usize] = value;
            places[column as usize] += 1;
        }
        transposed
    }

    /// The sum of their lengths.
    pub fn entries(&self) -> usize {
        self.values.len()
    }

    /// For each number below `bound`: the lists that hold it, ascending.
    pub fn transposed(&self, bound: usize) -> Lists {
        let mut starts = vec![0; bound + 2];
        for &value in &self.values {
            starts[value as usize + 2] += 1;
        }
        for value in 2..starts.len() {
            starts[value] += starts[value - 1];
        }
        let mut values = vec![0; self.values.len()];
        for list in 0..self.len() as u32 {
            for &value in &self[list] {
                values[starts[value as usize + 1] as usize] = list;
                starts[value as usize + 1] += 1;
            }
        }
        starts.pop();
        Lists { starts, values }
    }
}

impl Index<u32> for Lists {
    type Output = [u32];

    #[inline]
    fn index(&self, list: u32) -> &[u32] {
        &self.values[self.span(list)]
    }
}
