//! A front that has been set aside, and how a state of the next front is joined with its states.
//!
//! Most bits that the two fronts share are simply united. Some decide which states can fit at all: those
//! of a colour that both have given, and those of an item that just one of them must have covered. The
//! states are hashed by these, so that a join looks at few pairs in vain.

use super::bit_field::{BitField, MOST_WORDS};
use super::layout::Layout;
use super::order::Move;
use super::store::hash;
use crate::problem::UNBOUNDED;

type Mask = [u64; MOST_WORDS];

/// The work of setting a record aside, besides its words.
const RECORD_WORK: u64 = 60;

pub(super) struct Table {
    /// The step at which it was set aside.
    pub step: usize,
    /// Each record is a state and then its value: a count, or a node.
    words: Vec<u64>,
    width: usize,
    pub limbs: usize,
    /// No value has more bits.
    pub bits: usize,
    /// The records of slot `s` are `starts[s]..starts[s + 1]`. The slots are a power of two.
    starts: Vec<u32>,
    /// The bits that are hashed, and those of them that differ in states that fit.
    key: Mask,
    opposite: Mask,
    /// The bits that both states may not have.
    exclusive: Mask,
    colours: Vec<BitField>,
    counters: Vec<Counter>,
    /// The bits of the first word that hold a weight, and their value before any row is taken.
    weight_mask: u64,
    no_weight: u64,
}

/// A counted item that both fronts have.
struct Counter {
    field: BitField,
    hi: u64,
    /// Larger numbers are written as this one.
    most_written: u64,
}

impl Table {
    /// The table of the runs of records that came to a step that branches. Each run has its limbs.
    pub fn new(layout: &Layout, step: usize, width: usize, runs: &[(usize, &[u64])]) -> Table {
        let limbs = runs.iter().map(|&(limbs, _)| limbs).max().unwrap_or(1);
        let mut records = Vec::new();
        for &(limbs, words) in runs {
            records.extend(words.chunks_exact(width + limbs));
        }
        let mut table = Table {
            step,
            words: vec![0; records.len() * (width + limbs)],
            width,
            limbs,
            bits: 1,
            starts: vec![0; records.len().next_power_of_two() + 2],
            key: Mask::default(),
            opposite: Mask::default(),
            exclusive: Mask::default(),
            colours: Vec::new(),
            counters: Vec::new(),
            weight_mask: layout.state_weight.mask(),
            no_weight: layout.state_weight.start(),
        };
        if let Move::Branch(join) = layout.order.moves[step] {
            table.note_shared_items(layout, join as usize, &records);
        }
        table.fill(&records);
        table
    }

    /// The work of making it.
    pub fn work(&self) -> u64 {
        400 + RECORD_WORK * self.starts.len() as u64 + 2 * self.words.len() as u64
    }

    pub fn bytes(&self) -> usize {
        size_of::<Table>() + size_of_val(&self.words[..]) + size_of_val(&self.starts[..])
    }

    pub fn words(&self) -> &[u64] {
        &self.words
    }

    /// The records that may fit with a state.
    #[inline]
    pub fn candidates(&self, state: &[u64]) -> std::slice::ChunksExact<'_, u64> {
        let stride = self.width + self.limbs;
        let is_open = |field: &BitField| {
            let word = usize::from(field.word);
            self.key[word] & field.mask() != 0 && state[word] & field.mask() == 0
        };
        // A state that has given no colour to an item fits with any.
        if self.colours.iter().any(is_open) {
            return self.words.chunks_exact(stride);
        }
        let slot = self.slot(state, &self.opposite);
        let span = self.starts[slot] as usize * stride..self.starts[slot + 1] as usize * stride;
        self.words[span].chunks_exact(stride)
    }

    /// The state of both fronts together, unless they clash.
    #[inline]
    pub fn combine<const W: usize>(&self, one: &[u64; W], other: &[u64]) -> Option<[u64; W]> {
        let mut joined = [0; W];
        for word in 0..W {
            if one[word] & other[word] & self.exclusive[word] != 0 {
                return None;
            }
            joined[word] = one[word] | other[word];
        }
        for field in &self.colours {
            let one = field.read(one);
            let other = field.read(other);
            let is_colourless = one == field.mask() >> field.shift;
            if one != 0 && other != 0 && (one != other || is_colourless) {
                return None;
            }
        }
        for &Counter { field, hi, most_written } in &self.counters {
            let number = (1 << (field.width - 1)) - 1;
            let sum = (field.read(one) & number) + (field.read(other) & number);
            if sum > hi {
                return None;
            }
            let word = &mut joined[usize::from(field.word)];
            *word = *word & !field.mask() | sum.min(most_written) << field.shift;
        }
        let weights = (one[0] & self.weight_mask).wrapping_add(other[0] & self.weight_mask);
        joined[0] = joined[0] & !self.weight_mask | weights.wrapping_sub(self.no_weight);
        Some(joined)
    }

    fn note_shared_items(&mut self, layout: &Layout, join: usize, records: &[&[u64]]) {
        for touch in layout.touches.of(join) {
            let demand = layout.residual.demand(touch.item);
            let field = layout.fields[touch.item as usize];
            let word = usize::from(field.word);
            if demand.is_counted() {
                let most_written = if demand.hi == UNBOUNDED { demand.lo } else { demand.hi };
                self.counters.push(Counter { field, hi: demand.hi, most_written });
            } else if demand.colours > 0 {
                self.colours.push(field);
                if records.iter().all(|record| field.read(record) != 0) {
                    self.key[word] |= field.mask();
                }
            } else if demand.hi == 1 {
                self.exclusive[word] |= field.mask();
                if demand.lo == 1 && touch.outside == 0 {
                    self.key[word] |= field.mask();
                    self.opposite[word] |= field.mask();
                }
            }
        }
    }

    /// Sorts the records into their slots.
    fn fill(&mut self, records: &[&[u64]]) {
        let same = Mask::default();
        for record in records {
            let slot = self.slot(record, &same);
            self.starts[slot + 2] += 1;
        }
        for slot in 2..self.starts.len() {
            self.starts[slot] += self.starts[slot - 1];
        }
        let stride = self.width + self.limbs;
        for record in records {
            let slot = self.slot(record, &same);
            let place = self.starts[slot + 1] as usize;
            self.starts[slot + 1] += 1;
            self.words[place * stride..][..record.len()].copy_from_slice(record);
            self.bits = self.bits.max(super::limbs::bits(&record[self.width..]));
        }
    }

    #[inline]
    fn slot(&self, state: &[u64], flipped: &Mask) -> usize {
        let mut key = Mask::default();
        for word in 0..self.width {
            key[word] = (state[word] ^ flipped[word]) & self.key[word];
        }
        (hash(&key[..self.width], 0) >> 32) as usize & (self.starts.len() - 3)
    }
}
