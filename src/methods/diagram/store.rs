//! States and their counts in memory.
//!
//! A *record* is a state of `W` words and then a count, least limb first. Records are appended to
//! the bucket of their step, and equal states are merged only when that step's turn comes. So the
//! size of the hash table and of the counts is known beforehand, and neither ever has to grow.

/// The words at which a bucket starts another run.
const RUN: usize = 1 << 10;

/// The most emptied runs that are kept.
const SPARE: usize = 256;

/// The records whose slots are fetched together, so that their cache misses overlap.
const BATCH: usize = 32;

/// Records whose counts have the same number of limbs.
#[derive(Default)]
pub(super) struct Records {
    pub words: Vec<u64>,
    /// The words of a state, and of a count.
    width: usize,
    pub limbs: usize,
    /// No count has more bits.
    pub bits: usize,
}

impl Records {
    pub fn len(&self) -> usize {
        self.words.len().checked_div(self.width + self.limbs).unwrap_or(0)
    }

    /// The state and the count of a record.
    pub fn get(&self, place: usize) -> (&[u64], &[u64]) {
        let (state, rest) = self.rest(place).1.split_at(self.width);
        (state, &rest[..self.limbs])
    }

    /// The limbs of a count, and the words of the records from this one on.
    pub fn rest(&self, from: usize) -> (usize, &[u64]) {
        (self.limbs, self.words.get(from * (self.width + self.limbs)..).unwrap_or_default())
    }

    /// The records from this one on, with counts cut to the limbs that any of them needs.
    #[inline]
    pub fn records<const W: usize>(
        &self,
        from: usize,
    ) -> impl Iterator<Item = (&[u64; W], &[u64])> {
        let stride = W + self.limbs;
        let limbs = self.bits.div_ceil(64);
        let records = self.words[from * stride..].chunks_exact(stride);
        records.filter_map(<[u64]>::split_first_chunk).map(move |(s, count)| (s, &count[..limbs]))
    }
}

/// Emptied runs, to be filled again while they are still in the processor's cache.
#[derive(Default)]
pub(super) struct Pool {
    spare: Vec<Vec<u64>>,
    spare_words: usize,
    /// The words of the records that it has put into buckets, less those that it has taken out.
    pub words: isize,
}

impl Pool {
    pub fn bytes(&self) -> isize {
        8 * self.words.saturating_add_unsigned(self.spare_words)
    }

    fn recycle(&mut self, mut words: Vec<u64>) {
        self.words -= words.len() as isize;
        if (1..=2 * RUN).contains(&words.capacity()) && self.spare.len() < SPARE {
            words.clear();
            self.spare_words += words.capacity();
            self.spare.push(words);
        }
    }
}

#[derive(Default)]
pub(super) struct Bucket {
    sealed: Vec<Records>,
    tail: Records,
    pub records: usize,
    /// How many records the last merge left, if there was one.
    pub merged: usize,
}

impl Bucket {
    pub fn of(mut run: Records, pool: &mut Pool) -> Bucket {
        run.words.shrink_to_fit();
        pool.words += run.words.len() as isize;
        let records = run.len();
        Bucket { sealed: vec![run], tail: Records::default(), records, merged: records }
    }

    pub fn append(&mut self, other: Bucket) {
        self.sealed.extend(other.sealed.into_iter().chain([other.tail]));
        self.records += other.records;
    }

    /// Its records, as in [`Records::rest`].
    pub fn runs(&self) -> impl Iterator<Item = (usize, &[u64])> {
        self.sealed.iter().chain([&self.tail]).map(|run| run.rest(0))
    }

    /// Adds a record whose count has at most `bits` bits.
    #[inline(always)]
    pub fn push(&mut self, state: &[u64], count: &[u64], bits: usize, pool: &mut Pool) {
        let stride = state.len() + count.len();
        if self.tail.limbs != count.len() || self.tail.words.len() + stride > RUN {
            self.seal(state.len(), count.len(), pool);
        }
        self.tail.words.extend_from_slice(state);
        for &limb in count {
            self.tail.words.push(limb);
        }
        self.tail.bits = self.tail.bits.max(bits);
        self.records += 1;
        pool.words += stride as isize;
    }

    #[cold]
    fn seal(&mut self, width: usize, limbs: usize, pool: &mut Pool) {
        let fresh = || Vec::with_capacity(if self.records > 0 { self.tail.words.len() } else { 0 });
        let words = pool.spare.pop();
        pool.spare_words -= words.as_ref().map_or(0, Vec::capacity);
        let words = words.unwrap_or_else(fresh);
        let run = std::mem::replace(&mut self.tail, Records { words, width, limbs, bits: 0 });
        if !run.words.is_empty() {
            self.sealed.push(run);
        }
    }
}

/// A hash of a state, but for some bits of its first word.
#[inline(always)]
pub(super) fn hash(state: &[u64], ignored: u64) -> u64 {
    const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
    let fold = |hash: u64, &word: &u64| {
        let product = u128::from(hash ^ word) * u128::from(ODD);
        product as u64 ^ (product >> 64) as u64
    };
    state[1..].iter().fold(fold(ODD, &(state[0] & !ignored)), fold).wrapping_mul(ODD)
}

/// The part in which a state belongs, out of a power of two. The merger uses other bits of the hash.
#[inline(always)]
pub(super) fn part_of(state: &[u64], ignored: u64, parts: usize) -> usize {
    if parts == 1 { 0 } else { (hash(state, ignored) >> 32) as usize & (parts - 1) }
}

/// Adds up the counts of the equal states of a bucket, a little at a time.
#[derive(Default)]
pub(super) struct Merger {
    source: Bucket,
    /// The records of the source's tail that are done.
    done: usize,
    /// Open addressing. A slot is 0, or a record's number from 1 under some bits of its hash.
    slots: Vec<u32>,
    pub merged: Records,
    /// The union of the bits in the top two limbs of the merged counts.
    top: u128,
}

impl Merger {
    /// The most records in a bucket.
    pub const MOST: usize = 1 << 30;

    fn shape(bucket: &Bucket) -> (usize, usize) {
        let bits = bucket.sealed.iter().fold(bucket.tail.bits, |bits, run| bits.max(run.bits));
        let limbs = (bits + bucket.records.ilog2() as usize + 1).div_ceil(64);
        ((2 * bucket.records).next_power_of_two(), limbs)
    }

    pub fn bytes(&self) -> usize {
        4 * self.slots.capacity() + 8 * self.merged.words.capacity()
    }

    /// The records of a merge that is under way, as in [`Records::rest`].
    pub fn holdings(&self) -> impl Iterator<Item = (usize, &[u64])> {
        let sealed = self.source.sealed.iter().map(|run| run.rest(0));
        sealed.chain([self.source.tail.rest(self.done), self.merged.rest(0)])
    }

    /// The most bytes that `start` would add to those in use, with `words`.
    pub fn growth(&self, bucket: &Bucket, width: usize, words: &Vec<u64>) -> usize {
        let (slots, limbs) = Merger::shape(bucket);
        let words = bucket.records.saturating_mul(width + limbs).saturating_sub(words.capacity());
        slots.saturating_mul(4).saturating_sub(self.bytes()).saturating_add(words.saturating_mul(8))
    }

    /// Starts on a bucket that is not empty. The result is written over `words`.
    pub fn start(&mut self, bucket: Bucket, width: usize, mut words: Vec<u64>) {
        let (slots, limbs) = Merger::shape(&bucket);
        if slots > self.slots.capacity() || slots > 1 << 24 {
            self.slots = Vec::new();
            self.slots = vec![0; slots];
        } else {
            self.slots.clear();
            self.slots.resize(slots, 0);
        }
        words.clear();
        words.reserve_exact(bucket.records * (width + limbs));
        self.merged = Records { words, width, limbs, bits: 0 };
        self.source = bucket;
        self.done = 0;
        self.top = 0;
    }

    /// Merges some more records, and gives the work. It is `None` once `merged` is complete.
    ///
    /// Of states that differ only in the `ignored` bits of the first word, the least is kept.
    pub fn advance<const W: usize>(&mut self, pool: &mut Pool, ignored: u64) -> Option<u64> {
        while self.done * (W + self.source.tail.limbs) == self.source.tail.words.len() {
            let next = self.source.sealed.pop();
            let more = next.is_some();
            pool.recycle(std::mem::replace(&mut self.source.tail, next.unwrap_or_default()).words);
            self.done = 0;
            if !more {
                self.merged.bits = 64 * self.merged.limbs - self.top.leading_zeros() as usize;
                return None;
            }
        }
        let run = std::mem::take(&mut self.source.tail);
        let shift = u64::BITS - self.slots.len().ilog2();
        let mut hashes = [0; BATCH];
        let mut length = 0;
        let mut fetched = 0;
        for (slot, (state, _)) in hashes.iter_mut().zip(run.records::<W>(self.done)) {
            *slot = hash(state, ignored);
            fetched |= self.slots[(*slot >> shift) as usize];
            length += 1;
        }
        std::hint::black_box(fetched);
        for (&hash, (state, count)) in hashes.iter().zip(run.records::<W>(self.done)) {
            self.insert((hash >> shift) as usize, hash as u32, ignored, state, count);
        }
        self.done += length;
        self.source.tail = run;
        let misses = 8 * self.slots.len().ilog2().saturating_sub(18) as usize;
        Some((length * (36 + misses + 4 * (W + self.merged.limbs))) as u64)
    }

    #[inline(always)]
    fn insert<const W: usize>(
        &mut self,
        mut slot: usize,
        tag: u32,
        ignored: u64,
        state: &[u64; W],
        count: &[u64],
    ) {
        let Records { words, limbs, .. } = &mut self.merged;
        let mask = self.slots.len() as u32 - 1;
        let stride = W + *limbs;
        let sum = loop {
            let held = self.slots[slot];
            if held == 0 {
                let start = words.len();
                self.slots[slot] = tag & !mask | ((start / stride) as u32 + 1);
                words.extend_from_slice(state);
                for limb in 0..*limbs {
                    words.push(count.get(limb).copied().unwrap_or(0));
                }
                break &words[start + W..];
            }
            if (held ^ tag) & !mask == 0 {
                let start = ((held & mask) as usize - 1) * stride;
                if words[start..start + W] == *state {
                    let sum = &mut words[start + W..start + stride];
                    let mut carry = 0;
                    for (place, limb) in sum.iter_mut().enumerate() {
                        carry += u128::from(*limb) + u128::from(*count.get(place).unwrap_or(&0));
                        *limb = carry as u64;
                        carry >>= 64;
                    }
                    break &*sum;
                } else if (words[start] ^ state[0]) & !ignored == 0
                    && words[start + 1..start + W] == state[1..]
                {
                    if state[0] > words[start] {
                        return;
                    }
                    words[start] = state[0];
                    let sum = &mut words[start + W..start + stride];
                    sum.fill(0);
                    sum[..count.len()].copy_from_slice(count);
                    break &*sum;
                }
            }
            slot = (slot + 1) & mask as usize;
        };
        self.top |= match *sum {
            [.., low, high] => u128::from(high) << 64 | u128::from(low | 1),
            [only] => u128::from(only) << 64,
            [] => 0,
        };
    }
}
