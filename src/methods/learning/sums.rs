//! Limits on the sum of the amounts of the true literals.
//!
//! Such a limit rules its literals out at different times, so the reason for each is only the literals
//! that had been counted by then.

use super::Literal;
use crate::sort;

pub(super) struct Sum {
    /// The largest amount is first.
    terms: Vec<(Literal, u64)>,
    most: u64,
    /// The true literals that have been propagated, in order, and the sum of their amounts.
    counted: Vec<Literal>,
    total: u64,
}

impl Sum {
    pub fn new(mut terms: Vec<(Literal, u64)>, most: u64) -> Sum {
        sort::by_number(&mut terms, |&(_, amount)| !amount);
        Sum { terms, most, counted: Vec::new(), total: 0 }
    }

    /// The literals that no longer fit, or `None` if the limit is broken.
    pub fn too_large(&self) -> Option<&[(Literal, u64)]> {
        let room = self.most.checked_sub(self.total)?;
        Some(&self.terms[..self.terms.partition_point(|&(_, amount)| amount > room)])
    }

    pub fn counted(&self) -> &[Literal] {
        &self.counted
    }
}

#[derive(Default)]
pub(super) struct Sums {
    pub all: Vec<Sum>,
    /// By literal: its sums, each with its amount there.
    pub holders: Vec<Vec<(u32, u64)>>,
    /// By variable, if a sum has implied it: how many literals that had counted.
    pub depths: Vec<u32>,
}

impl Sums {
    pub fn new(all: Vec<Sum>, variables: usize) -> Sums {
        if all.is_empty() {
            return Sums::default();
        }
        let mut holders = vec![Vec::new(); 2 * variables];
        for (number, sum) in (0..).zip(&all) {
            for &(literal, amount) in &sum.terms {
                holders[literal as usize].push((number, amount));
            }
        }
        Sums { all, holders, depths: vec![0; variables] }
    }

    /// Counts a literal that has become true.
    pub fn add(&mut self, literal: Literal) {
        for &(sum, amount) in &self.holders[literal as usize] {
            self.all[sum as usize].counted.push(literal);
            self.all[sum as usize].total += amount;
        }
    }

    /// Takes back one of the literals that were counted last.
    pub fn remove(&mut self, literal: Literal) {
        for &(sum, amount) in &self.holders[literal as usize] {
            self.all[sum as usize].counted.pop();
            self.all[sum as usize].total -= amount;
        }
    }

    /// The literals that made a sum imply a variable, or with no such variable, that broke it.
    pub fn causes(&self, sum: u32, variable: u32) -> &[Literal] {
        let counted = self.all[sum as usize].counted();
        self.depths.get(variable as usize).map_or(counted, |&depth| &counted[..depth as usize])
    }
}
