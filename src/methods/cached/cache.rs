//! The counts of residual problems, under their exact keys, within a cap on memory.
//!
//! A full shard keeps its better half by the GreedyDual rule (N. Young): an entry's priority is
//! the work that it saves, plus the priority at which entries were being evicted when it was last
//! used. So costly entries stay long, but not for ever.

use std::hash::BuildHasher;
use std::sync::{Mutex, MutexGuard, PoisonError};

use foldhash::quality::FixedState;

use crate::Count;

/// The most shards, and the fewest bytes for each if there are several.
const SHARDS: usize = 64;
const SHARD_BYTES: usize = 1 << 20;

/// The words of an entry before its key and count: their lengths, its worth, and its priority.
const HEADER: usize = 3;

pub(crate) struct Cache {
    shards: Vec<Mutex<Shard>>,
    /// The most words of entries in a shard.
    room: usize,
}

#[derive(Default)]
struct Shard {
    words: Vec<u64>,
    /// Open addressing. A slot is 0, or the low half of a hash over an entry's place from 1.
    slots: Vec<u64>,
    entries: usize,
    floor: u64,
}

fn hash(key: &[u64]) -> u64 {
    FixedState::default().hash_one(key)
}

impl Cache {
    pub fn new(memory: usize) -> Cache {
        let shards = (memory / SHARD_BYTES).clamp(1, SHARDS);
        // The slots never take more than the entries.
        let room = (memory / shards / 16).min(1 << 30);
        Cache { shards: (0..shards).map(|_| Mutex::default()).collect(), room }
    }

    fn shard(&self, hash: u64) -> MutexGuard<'_, Shard> {
        let shard = &self.shards[(hash >> 32) as usize % self.shards.len()];
        shard.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn get(&self, key: &[u64]) -> Option<Count> {
        let hash = hash(key);
        let shard = &mut *self.shard(hash);
        let place = shard.find(hash, key)?;
        shard.words[place + 2] = shard.floor.saturating_add(shard.words[place + 1]);
        Some(Count::from_limbs(shard.entry(place).1))
    }

    /// Stores a count that took `worth` to find.
    pub(super) fn put(&self, key: &[u64], count: &Count, worth: u64) {
        let (hash, limbs) = (hash(key), count.limbs());
        let length = HEADER + key.len() + limbs.len();
        let shard = &mut *self.shard(hash);
        if length > self.room / 2 || shard.find(hash, key).is_some() {
            return;
        }
        while shard.words.len() + length > self.room {
            shard.evict();
        }
        let place = shard.words.len();
        if place + length > shard.words.capacity() {
            shard.words.reserve_exact((2 * (place + length)).min(self.room) - place);
        }
        let lengths = (key.len() as u64) << 32 | limbs.len() as u64;
        shard.words.extend([lengths, worth, shard.floor.saturating_add(worth)]);
        shard.words.extend(key.iter().chain(&limbs));
        shard.entries += 1;
        if 2 * shard.entries > shard.slots.len() {
            let old = std::mem::replace(&mut shard.slots, vec![0; (4 * shard.entries - 4).max(2)]);
            old.into_iter().filter(|&slot| slot != 0).for_each(|slot| shard.index(slot));
        }
        shard.index(hash << 32 | (place as u64 + 1));
    }

    #[cfg(test)]
    pub fn bytes(&self) -> usize {
        let words = |shard: MutexGuard<'_, Shard>| shard.words.capacity() + shard.slots.capacity();
        8 * self.shards.iter().map(|shard| words(shard.lock().unwrap())).sum::<usize>()
    }
}

impl Shard {
    /// The key and the count of the entry at this place.
    fn entry(&self, place: usize) -> (&[u64], &[u64]) {
        let (key, limbs) = ((self.words[place] >> 32) as usize, self.words[place] as u32 as usize);
        self.words[place + HEADER..][..key + limbs].split_at(key)
    }

    fn end_of(&self, place: usize) -> usize {
        let (key, limbs) = self.entry(place);
        place + HEADER + key.len() + limbs.len()
    }

    /// The slots, whose number is a power of two, in the order in which a hash tries them.
    fn probes(&self, hash: u32) -> impl Iterator<Item = usize> + use<> {
        let length = self.slots.len();
        (0..length).map(move |probe| (hash as usize).wrapping_add(probe) & (length - 1))
    }

    fn find(&self, hash: u64, key: &[u64]) -> Option<usize> {
        let held = self.probes(hash as u32).map(|slot| self.slots[slot]).take_while(|&s| s != 0);
        let alike = held.filter(|&slot| (slot >> 32) as u32 == hash as u32);
        alike.map(|slot| slot as u32 as usize - 1).find(|&place| self.entry(place).0 == key)
    }

    fn index(&mut self, slot: u64) {
        if let Some(free) = self.probes((slot >> 32) as u32).find(|&free| self.slots[free] == 0) {
            self.slots[free] = slot;
        }
    }

    /// Drops the entries whose priority is at most the median. There must be one.
    fn evict(&mut self) {
        // The slots are about to be made anew, so they can hold the priorities meanwhile.
        let mut kept = 0;
        for slot in 0..self.slots.len() {
            self.slots[kept] = self.slots[slot];
            kept += usize::from(self.slots[kept] != 0);
        }
        let priorities = &mut self.slots[..self.entries];
        priorities.iter_mut().for_each(|slot| *slot = self.words[*slot as u32 as usize + 1]);
        self.floor = *priorities.select_nth_unstable(self.entries / 2).1;
        self.slots.fill(0);
        self.entries = 0;
        let (mut place, mut kept) = (0, 0);
        while place < self.words.len() {
            let end = self.end_of(place);
            if self.words[place + 2] > self.floor {
                self.index(hash(self.entry(place).0) << 32 | (kept as u64 + 1));
                self.words.copy_within(place..end, kept);
                (kept, self.entries) = (kept + end - place, self.entries + 1);
            }
            place = end;
        }
        self.words.truncate(kept);
    }
}
