//! Sets of small numbers, as slices of words.

#[inline(always)]
pub(in crate::engine) fn has(set: &[u64], member: usize) -> bool {
    set[member / 64] >> (member % 64) & 1 != 0
}

/// The members of a set, ascending.
#[derive(Clone)]
pub(in crate::engine) struct Ones<'a> {
    set: &'a [u64],
    /// What is left of word `at`.
    word: u64,
    at: usize,
}

impl<'a> Ones<'a> {
    #[inline(always)]
    pub fn new(set: &'a [u64]) -> Ones<'a> {
        Ones { set, word: set.first().copied().unwrap_or(0), at: 0 }
    }
}

impl Iterator for Ones<'_> {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        while self.word == 0 {
            self.at += 1;
            self.word = *self.set.get(self.at)?;
        }
        let bit = self.word.trailing_zeros() as usize;
        self.word &= self.word - 1;
        Some(64 * self.at + bit)
    }
}
