//! A table of item names for files with very many.
//!
//! Finding a name in a set of strings follows three pointers, and once the set has outgrown the
//! processor's cache each is a wait for memory. Here a name lies in its slot, and the slots of a
//! whole line are fetched before any is needed, so that the waits overlap.

use std::hash::BuildHasher;
use std::hint::black_box;

use crate::problem::Names;

/// With fewer items the set itself is as fast.
const FEWEST_ITEMS: usize = 1 << 15;

/// Longer names are left to the set.
const LONGEST_NAME: usize = 43;

/// A slot holds the item's number in four bytes, the name's length (0 if it is free), and the name.
const HEAD: usize = 5;

pub(super) struct Index {
    slots: Vec<u8>,
    /// The bytes in a slot, and the number of slots. At least half of them are free.
    stride: usize,
    count: usize,
    hasher: foldhash::fast::RandomState,
    /// Scratch space: where the search for each name of a line starts.
    homes: Vec<usize>,
}

impl Index {
    /// An index of names, none of them empty, if they are enough to need one.
    pub fn new(names: &Names<String>) -> Option<Index> {
        if names.len() < FEWEST_ITEMS {
            return None;
        }
        let short = || (0u32..).zip(names).filter(|(_, name)| name.len() <= LONGEST_NAME);
        let longest = short().map(|(_, name)| name.len()).max()?;
        let (stride, count) = (HEAD + longest, 2 * names.len());
        let slots = vec![0; stride.checked_mul(count)?];
        let mut index = Index { slots, stride, count, hasher: Default::default(), homes: vec![] };
        for (number, name) in short() {
            let start = index.probe(index.home(name), name) * stride;
            index.slots[start..start + 4].copy_from_slice(&number.to_le_bytes());
            index.slots[start + 4] = name.len() as u8;
            index.slots[start + HEAD..][..name.len()].copy_from_slice(name.as_bytes());
        }
        Some(index)
    }

    /// Starts to fetch the slots of these names.
    pub fn prefetch<'a>(&mut self, names: impl Iterator<Item = &'a str>) {
        let mut homes = std::mem::take(&mut self.homes);
        homes.clear();
        homes.extend(names.map(|name| self.home(name)));
        // The next slot is likely to be needed too.
        let ends = |home: usize| [home * self.stride, (home + 2).min(self.count) * self.stride - 1];
        black_box(
            homes.iter().flat_map(|&home| ends(home)).fold(0, |sum, at| sum ^ self.slots[at]),
        );
        self.homes = homes;
    }

    /// The number of an item, unless its name is long or unknown.
    pub fn get(&self, name: &str) -> Option<u32> {
        let (&[a, b, c, d, length], _) =
            self.slot(self.probe(self.home(name), name)).split_first_chunk()?;
        (length > 0).then(|| u32::from_le_bytes([a, b, c, d]))
    }

    fn home(&self, name: &str) -> usize {
        ((u128::from(self.hasher.hash_one(name)) * self.count as u128) >> 64) as usize
    }

    fn slot(&self, place: usize) -> &[u8] {
        &self.slots[place * self.stride..][..self.stride]
    }

    /// The first slot from `place` on that is free or holds the name.
    fn probe(&self, mut place: usize, name: &str) -> usize {
        loop {
            let slot = self.slot(place);
            let held = &slot[HEAD..][..usize::from(slot[4])];
            if held.is_empty() || held == name.as_bytes() {
                return place;
            }
            place = if place + 1 == self.count { 0 } else { place + 1 };
        }
    }
}
