//! Limits on the sum of the amounts of the true literals.
//!
//! Such a limit rules its literals out at different times, so the reason for each is only the literals
//! that had been counted by then.

use super::Literal;
use super::assignment::{Assignment, Conflict, Reason};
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
    fn too_large(&self) -> Option<&[(Literal, u64)]> {
        let room = self.most.checked_sub(self.total)?;
        Some(&self.terms[..self.terms.partition_point(|&(_, amount)| amount > room)])
    }
}

#[derive(Default)]
pub(super) struct Sums {
    all: Vec<Sum>,
    /// By literal: its sums, each with its amount there. It is empty if there is no sum.
    holders: Vec<Vec<(u32, u64)>>,
    /// By variable, if a sum has implied it: how many literals that had counted.
    depths: Vec<u32>,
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
    #[inline]
    pub fn add(&mut self, literal: Literal) {
        let Some(holders) = self.holders.get(literal as usize) else { return };
        for &(sum, amount) in holders {
            self.all[sum as usize].counted.push(literal);
            self.all[sum as usize].total += amount;
        }
    }

    /// Takes back the literals that were counted last.
    pub fn remove(&mut self, literals: &[Literal]) {
        for &literal in literals {
            let Some(holders) = self.holders.get(literal as usize) else { return };
            for &(sum, amount) in holders {
                self.all[sum as usize].counted.pop();
                self.all[sum as usize].total -= amount;
            }
        }
    }

    /// Makes false the literals that no longer fit beside this one.
    #[inline]
    pub fn propagate(
        &mut self,
        literal: Literal,
        now: &mut Assignment,
        work: &mut u64,
    ) -> Result<(), Conflict> {
        let Some(holders) = self.holders.get(literal as usize) else { return Ok(()) };
        for &(number, _) in holders {
            let sum = &self.all[number as usize];
            let reason = Reason::Sum(number);
            let too_large = sum.too_large().ok_or(Conflict { reason, literal: None })?;
            *work += 20 + 4 * too_large.len() as u64;
            // If one is true and not yet counted, its turn will come, and that is the conflict.
            for &(other, _) in too_large {
                if now.is_free(other) {
                    self.depths[other as usize / 2] = sum.counted.len() as u32;
                    now.set(other ^ 1, reason);
                }
            }
        }
        Ok(())
    }

    /// The literals that made a sum imply one, or else that broke it.
    pub fn causes(&self, sum: u32, implied: Option<Literal>) -> &[Literal] {
        let counted = &self.all[sum as usize].counted;
        implied.map_or(counted, |literal| &counted[..self.depths[literal as usize / 2] as usize])
    }
}
