//! Sets as slices of words, for the inner loops of the kernels, which keep them side by side in tables.
//!
//! A slice of known length unrolls into a few instructions. Everywhere else, sets are `bitvec`'s.

#[inline(always)]
pub(crate) fn has(set: &[u64], member: usize) -> bool {
    set[member / 64] >> (member % 64) & 1 != 0
}

/// The members of a set, ascending.
#[derive(Clone)]
pub(crate) struct Ones<'a> {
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

#[inline(always)]
pub(crate) fn insert(set: &mut [u64], member: usize) {
    set[member / 64] |= 1 << (member % 64);
}

#[inline(always)]
pub(crate) fn remove(set: &mut [u64], member: usize) {
    set[member / 64] &= !(1 << (member % 64));
}

/// Makes the set hold exactly the numbers below `end`.
#[inline(always)]
pub(crate) fn fill(set: &mut [u64], end: usize) {
    for (at, word) in set.iter_mut().enumerate() {
        *word = !u64::MAX.unbounded_shl(end.saturating_sub(64 * at).min(64) as u32);
    }
}

#[inline(always)]
pub(crate) fn size(set: &[u64]) -> usize {
    let mut size = 0;
    for word in set {
        size += word.count_ones() as usize;
    }
    size
}

#[inline(always)]
pub(crate) fn common(set: &[u64], other: &[u64]) -> usize {
    let mut size = 0;
    for (word, other) in set.iter().zip(&other[..set.len()]) {
        size += (word & other).count_ones() as usize;
    }
    size
}

#[inline(always)]
pub(crate) fn is_empty(set: &[u64]) -> bool {
    set.iter().fold(0, |any, word| any | word) == 0
}

#[inline(always)]
pub(crate) fn is_subset(set: &[u64], other: &[u64]) -> bool {
    set.iter().zip(other).all(|(word, other)| word & !other == 0)
}

#[inline(always)]
pub(crate) fn intersect(set: &mut [u64], other: &[u64]) {
    let other = &other[..set.len()];
    for (word, other) in set.iter_mut().zip(other) {
        *word &= other;
    }
}

#[inline(always)]
pub(crate) fn unite(set: &mut [u64], other: &[u64]) {
    let other = &other[..set.len()];
    for (word, other) in set.iter_mut().zip(other) {
        *word |= other;
    }
}

#[inline(always)]
pub(crate) fn subtract(set: &mut [u64], other: &[u64]) {
    let other = &other[..set.len()];
    for (word, other) in set.iter_mut().zip(other) {
        *word &= !other;
    }
}

/// Which of at most 64 words are not zero.
#[inline(always)]
fn occupied(set: &[u64]) -> u64 {
    let mut words = 0;
    for (at, &word) in set.iter().enumerate() {
        words |= u64::from(word != 0) << at;
    }
    words
}

/// The least member of a set that is not empty. It avoids jumps, which would be guessed wrong.
#[inline(always)]
pub(crate) fn first(set: &[u64]) -> usize {
    if set.len() > 4 {
        let at = if set.len() > 64 {
            set.iter().position(|&word| word != 0).unwrap_or(0)
        } else {
            occupied(set).trailing_zeros() as usize
        };
        return 64 * at + set[at].trailing_zeros() as usize;
    }
    let mut base = 0;
    let mut word = 0;
    for at in (0..set.len()).rev() {
        (base, word) =
            std::hint::select_unpredictable(set[at] != 0, (64 * at, set[at]), (base, word));
    }
    base + (word.trailing_zeros() % 64) as usize
}

/// Takes the least member out of a set that is not empty.
#[inline(always)]
pub(crate) fn pop(set: &mut [u64]) -> usize {
    let member = first(set);
    if set.len() > 4 {
        remove(set, member);
    } else {
        // Without a computed index, the words can stay in registers.
        for (at, word) in set.iter_mut().enumerate() {
            *word &= word.wrapping_sub(u64::from(at == member / 64));
        }
    }
    member
}
