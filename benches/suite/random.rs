//! Random choices that are the same in every run.

use oorandom::Rand32;

pub struct Random(Rand32);

impl Random {
    pub fn new(seed: u64) -> Random {
        Random(Rand32::new(seed))
    }

    pub fn below(&mut self, end: usize) -> usize {
        self.0.rand_range(0..end as u32) as usize
    }

    /// The numbers below `end`, shuffled.
    pub fn permutation(&mut self, end: usize) -> Vec<usize> {
        let mut numbers: Vec<usize> = (0..end).collect();
        for last in (1..end).rev() {
            numbers.swap(last, self.below(last + 1));
        }
        numbers
    }

    /// So many different numbers below `end`.
    pub fn distinct(&mut self, count: usize, end: usize) -> Vec<usize> {
        let mut numbers = Vec::new();
        while numbers.len() < count {
            let number = self.below(end);
            if !numbers.contains(&number) {
                numbers.push(number);
            }
        }
        numbers
    }
}
