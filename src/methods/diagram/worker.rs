//! One share of a step: merging a bucket, and expanding its states into later buckets.

use std::collections::VecDeque;

use super::join::Table;
use super::limbs;
use super::lookahead::Lookahead;
use super::program::Program;
use super::store::{Bucket, Merger, Pool, Records, part_of};
use crate::engine::Budget;

/// The work of storing a record, besides its words.
const RECORD_WORK: u64 = 24;

/// The work of expanding states between two looks at the budget and at the memory.
const STRETCH: u64 = 1 << 13;

/// By step, the next one first, and then by part: the records that wait for it.
pub(super) type Outbox = VecDeque<Vec<Bucket>>;

#[derive(Default)]
pub(super) struct Worker {
    /// The bucket to begin on.
    pub inbox: Bucket,
    pub outbox: Outbox,
    pub pool: Pool,
    merger: Merger,
    merging: Option<Home>,
    /// A bucket of the outbox that should be merged before its turn.
    crowded: Option<(usize, usize)>,
    /// The merged states of the bucket in hand, and how many of them have been expanded.
    pub layer: Records,
    expanded: usize,
    /// Scratch space.
    product: Vec<u64>,
}

/// Where merged records go.
#[derive(Clone, Copy)]
enum Home {
    Layer,
    Outbox(usize, usize),
}

/// The terms of one run of a worker.
pub(super) struct Shift<'a> {
    pub step: usize,
    pub lookahead: &'a Lookahead,
    /// What the step joins, if it does.
    pub table: Option<&'a Table>,
    /// The number of parts for a step that has no buckets yet.
    pub parts: usize,
    /// The fewest new records for which a step's buckets are merged before their turn.
    pub crowd: usize,
    /// The most that [`Worker::bytes`] may come to.
    pub most_bytes: isize,
    pub budget: Budget,
}

/// The account of one run.
#[derive(Default)]
pub(super) struct Done {
    pub work: u64,
    /// The states that were expanded, that the lookahead tested, and that it dropped.
    pub nodes: u64,
    pub tested: u64,
    pub dropped: u64,
    /// Whether it ended for lack of memory.
    pub is_short: bool,
}

impl Worker {
    pub fn is_busy(&self) -> bool {
        self.inbox.records > 0
            || self.merging.is_some()
            || self.crowded.is_some()
            || self.expanded < self.layer.len()
    }

    /// What it has added to the memory in use. It is less than 0 if others made what it has freed.
    pub fn bytes(&self) -> isize {
        self.pool.bytes() + (self.merger.bytes() + 8 * self.layer.words.capacity()) as isize
    }

    /// The records that it holds, as (steps ahead, limbs of a count, words).
    pub fn holdings(&self) -> Vec<(usize, usize, &[u64])> {
        let mut runs = Vec::new();
        let mut add = |ahead, (limbs, words)| runs.push((ahead, limbs, words));
        for run in self.inbox.runs() {
            add(0, run);
        }
        add(0, self.layer.rest(self.expanded));
        if let Some(home) = self.merging {
            let ahead = match home {
                Home::Layer => 0,
                Home::Outbox(ahead, _) => ahead + 1,
            };
            for run in self.merger.holdings() {
                add(ahead, run);
            }
        }
        for (ahead, buckets) in (1..).zip(&self.outbox) {
            for bucket in buckets {
                for run in bucket.runs() {
                    add(ahead, run);
                }
            }
        }
        runs
    }

    /// Goes on until it is no longer busy, or the budget or the memory is used up.
    pub fn run<const W: usize>(&mut self, program: &Program<W>, shift: &Shift<'_>) -> Done {
        let mut done = Done::default();
        let ignored = program.layout.state_weight.ignored;
        while done.work < shift.budget.work && done.nodes < shift.budget.nodes && !done.is_short {
            if let Some(home) = self.merging {
                match self.merger.advance::<W>(&mut self.pool, ignored) {
                    Some(work) => done.work += work,
                    None => self.end_merge(home, program.layout.order.sets_aside(shift.step)),
                }
            } else if let Some((ahead, part)) = self.crowded {
                done.is_short = !self.begin_merge(Home::Outbox(ahead, part), W, shift);
            } else if self.inbox.records > 0 {
                done.is_short = !self.begin_merge(Home::Layer, W, shift);
            } else if self.expanded < self.layer.len() {
                match shift.table {
                    Some(table) => self.join(program, table, shift, &mut done),
                    None => self.expand(program, shift, &mut done),
                }
                done.is_short = self.bytes() > shift.most_bytes;
            } else {
                break;
            }
        }
        done
    }

    /// The result is false, and nothing changes, if there is no room.
    fn begin_merge(&mut self, home: Home, width: usize, shift: &Shift<'_>) -> bool {
        let room = usize::try_from(shift.most_bytes.saturating_sub(self.bytes())).unwrap_or(0);
        let (source, words) = match home {
            Home::Layer => (&mut self.inbox, &mut self.layer.words),
            Home::Outbox(ahead, part) => (&mut self.outbox[ahead][part], &mut Vec::new()),
        };
        if source.records > Merger::MOST || self.merger.growth(source, width, words) > room {
            return false;
        }
        self.merger.start(std::mem::take(source), width, std::mem::take(words));
        self.merging = Some(home);
        self.crowded = None;
        true
    }

    fn end_merge(&mut self, home: Home, sets_aside: bool) {
        let merged = std::mem::take(&mut self.merger.merged);
        self.merging = None;
        match home {
            Home::Layer => {
                self.expanded = if sets_aside { merged.len() } else { 0 };
                self.layer = merged;
            }
            Home::Outbox(ahead, part) => {
                self.outbox[ahead][part] = Bucket::of(merged, &mut self.pool);
            }
        }
    }

    fn expand<const W: usize>(&mut self, program: &Program<W>, shift: &Shift<'_>, done: &mut Done) {
        let Worker { layer, outbox, pool, crowded, .. } = self;
        let ignored = program.layout.state_weight.ignored;
        let mut post = Post { outbox, pool, crowded, shift, ignored, work: 0 };
        let mut run = Done::default();
        for (state, count) in layer.records::<W>(self.expanded) {
            let viable = |state: &[u64; W]| {
                let passes = shift.lookahead.passes(state);
                run.tested += 1;
                run.dropped += u64::from(!passes);
                passes
            };
            run.work += program.expand(shift.step, state, viable, |_, next, state| {
                post.send(next, &state, count, layer.bits);
            });
            run.nodes += 1;
            if run.work + post.work > STRETCH || done.nodes + run.nodes == shift.budget.nodes {
                break;
            }
        }
        self.expanded += run.nodes as usize;
        done.work += run.work + post.work + run.tested * shift.lookahead.work();
        done.nodes += run.nodes;
        done.tested += run.tested;
        done.dropped += run.dropped;
    }

    /// Joins the next state with those of a table.
    fn join<const W: usize>(
        &mut self,
        program: &Program<W>,
        table: &Table,
        shift: &Shift<'_>,
        done: &mut Done,
    ) {
        let Worker { layer, outbox, pool, crowded, product, .. } = self;
        let ignored = program.layout.state_weight.ignored;
        let mut post = Post { outbox, pool, crowded, shift, ignored, work: 0 };
        let Some((state, count)) = layer.records::<W>(self.expanded).next() else { return };
        let bits = layer.bits + table.bits;
        let table_limbs = table.bits.div_ceil(64);
        done.work += program.join(shift.step, state, table, |other, next, state| {
            limbs::multiply(product, count, &other[..table_limbs]);
            post.work += 16 + 2 * (count.len() * table_limbs) as u64;
            post.send(next, &state, &product[..bits.div_ceil(64)], bits);
        });
        done.work += post.work;
        done.nodes += 1;
        self.expanded += 1;
    }
}

/// The way of records into a worker's outbox.
struct Post<'a> {
    outbox: &'a mut Outbox,
    pool: &'a mut Pool,
    crowded: &'a mut Option<(usize, usize)>,
    shift: &'a Shift<'a>,
    ignored: u64,
    work: u64,
}

impl Post<'_> {
    /// Sends a record, whose count has at most this many bits, to a later step.
    #[inline(always)]
    fn send(&mut self, step: usize, state: &[u64], count: &[u64], bits: usize) {
        let ahead = step - self.shift.step - 1;
        if ahead >= self.outbox.len() {
            extend(self.outbox, ahead + 1, self.shift.parts);
        }
        let buckets = &mut self.outbox[ahead];
        let parts = buckets.len();
        let part = part_of(state, self.ignored, parts);
        let bucket = &mut buckets[part];
        bucket.push(state, count, bits, self.pool);
        self.work += RECORD_WORK + 4 * (state.len() + count.len()) as u64;
        if bucket.records > 4 * bucket.merged + (self.shift.crowd >> parts.trailing_zeros()) {
            *self.crowded = Some((ahead, part));
        }
    }
}

/// Gives an outbox at least this many steps, each new one with this many parts.
#[cold]
pub(super) fn extend(outbox: &mut Outbox, steps: usize, parts: usize) {
    let buckets = || std::iter::repeat_with(Bucket::default).take(parts).collect();
    outbox.resize_with(steps.max(outbox.len()), buckets);
}
