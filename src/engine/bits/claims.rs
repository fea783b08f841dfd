//! Which options fit together, for a table too wide to hold a set for each option.
//!
//! A *claim* is an item with a colour, or without. Each claim has the set of the options that
//! allow it, and the options that fit with an option are those that allow all its claims.

use super::pack::pack;
use crate::bitset;
use crate::engine::simd::Bytewise;
use crate::problem::{Entry, NO_COLOUR};

/// An entry, and the place of its option.
pub(super) type Cell = (Entry, u32);

#[derive(Default)]
pub(super) struct Claims {
    /// By claim: the options that allow it.
    sets: Vec<u64>,
    /// Option `o` makes the claims `claims[starts[o]..starts[o + 1]]`.
    starts: Vec<u32>,
    claims: Vec<u32>,
    // Scratch space. By claim of the parent: its number here, plus one. Then the reverse.
    numbers: Vec<u32>,
    sources: Vec<u32>,
}

/// The cells of each claim on an item.
pub(super) fn on_item(item: &[Cell]) -> impl Iterator<Item = &[Cell]> {
    item.chunk_by(|a, b| a.0 == b.0)
}

/// Calls `visit` with the cells of each claim, the options that deny it, and the words that those
/// lie in. The `items` are those that two options cannot share without a common colour.
pub(super) fn for_each_claim(
    items: &[&[Cell]],
    words: usize,
    mut visit: impl FnMut(&[Cell], &[u64], std::ops::Range<usize>),
) {
    let mut rivals = vec![0; words];
    for item in items {
        let places = || item.iter().map(|cell| cell.1 as usize);
        let span = places().min().unwrap_or(0) / 64..places().max().unwrap_or(0) / 64 + 1;
        for place in places() {
            bitset::insert(&mut rivals, place);
        }
        for claim in on_item(item) {
            let friends = if claim[0].0.colour == NO_COLOUR { &[] } else { claim };
            for cell in friends {
                bitset::remove(&mut rivals, cell.1 as usize);
            }
            visit(claim, &rivals, span.clone());
            for cell in friends {
                bitset::insert(&mut rivals, cell.1 as usize);
            }
        }
        rivals[span].fill(0);
    }
}

impl Claims {
    pub fn new(items: &[&[Cell]], options: usize, words: usize) -> Claims {
        let mut starts = vec![0; options + 1];
        for cell in items.iter().copied().flatten() {
            starts[cell.1 as usize] += 1;
        }
        for option in 0..options {
            starts[option + 1] += starts[option];
        }
        let mut sets = Vec::new();
        let mut claims = vec![0; starts[options] as usize];
        for_each_claim(items, words, |cells, rivals, _| {
            for &(_, place) in cells {
                starts[place as usize] -= 1;
                claims[starts[place as usize] as usize] = (sets.len() / words) as u32;
            }
            sets.extend(rivals.iter().map(|word| !word));
        });
        Claims { sets, starts, claims, ..Claims::default() }
    }

    /// The mean number of an option's claims, rounded up.
    pub fn claims_per_option(&self) -> usize {
        self.claims.len().div_ceil(self.starts.len().max(1))
    }

    pub fn claim_count(&self, words: usize) -> usize {
        self.sets.len() / words
    }

    #[inline(always)]
    fn claims(&self, option: usize) -> &[u32] {
        &self.claims[self.starts[option] as usize..self.starts[option + 1] as usize]
    }

    /// Keeps those of some options that fit with this one.
    #[inline(always)]
    pub fn restrict(&self, options: &mut [u64], option: usize) {
        bitset::remove(options, option);
        for &claim in self.claims(option) {
            bitset::intersect(options, &self.sets[claim as usize * options.len()..]);
        }
    }

    /// Becomes the part of `parent` that concerns the options in `keep`, which `places` lists.
    pub fn shrink(
        &mut self,
        simd: impl Bytewise,
        parent: &Claims,
        places: &[u32],
        keep: &[u64],
        words: usize,
    ) {
        let Claims { sets, starts, claims, numbers, sources } = self;
        numbers.clear();
        numbers.resize(parent.claim_count(keep.len()), 0);
        sources.clear();
        claims.clear();
        starts.clear();
        starts.push(0);
        for &place in places {
            for &claim in parent.claims(place as usize) {
                if numbers[claim as usize] == 0 {
                    sources.push(claim);
                    numbers[claim as usize] = sources.len() as u32;
                }
                claims.push(numbers[claim as usize] - 1);
            }
            starts.push(claims.len() as u32);
        }
        pack(simd, &parent.sets, sources, keep, sets, words);
    }

    /// Writes out the set of each option.
    pub fn tabulate(&self, words: usize, fits: &mut Vec<u64>) {
        let options = self.starts.len() - 1;
        fits.resize(options * words, 0);
        for (option, fits) in fits.chunks_exact_mut(words).enumerate() {
            bitset::fill(fits, options);
            self.restrict(fits, option);
        }
    }
}
