//! The front of a sweep: the step in hand, and the records that wait for it and for later ones.
//!
//! A step with many records is cut into *parts* by the hashes of their states. Each part is merged
//! and expanded on its own, so it stays in the processor's cache, and threads can share the step.
//! The next step begins when all its parts are done.

use std::collections::VecDeque;
use std::sync::Arc;

use super::approximate::{exp2, log2};
use super::lookahead::Lookahead;
use super::stepper::Stepper;
use super::store::{Bucket, Records, part_of};
use super::worker::{self, Done, Worker};

/// The work of starting and ending a step.
const STEP_WORK: u64 = 400;

/// The work of getting a byte from the system.
const FRESH_BYTE_WORK: u64 = 3;

const MOST_PARTS: usize = 256;

/// The sizes at which the rarer means come into play.
#[derive(Clone, Copy)]
pub(super) struct Thresholds {
    /// The fewest records of a step for which a lookahead is made.
    pub lookahead: usize,
    /// The fewest new records for which a step's buckets are merged before their turn.
    pub crowd: usize,
    /// The records in store for each part of a step.
    pub part: usize,
}

/// Some records, as (step, limbs of a count, words).
pub(super) type Run<'a> = (usize, usize, &'a [u64]);

#[derive(Default)]
pub(super) struct Front {
    pub step: usize,
    /// The buckets of this step that nobody has begun, and how many there were.
    buckets: Vec<Bucket>,
    pub breadth: usize,
    /// The workers that are not running, and the number that are.
    #[allow(clippy::vec_box, reason = "a worker is large, and changes hands under a lock")]
    resting: Vec<Box<Worker>>,
    pub running: usize,
    /// By step ahead: its number of parts. Then that for the steps beyond.
    shape: VecDeque<usize>,
    pub parts: usize,
    /// The items that are open after this step.
    open: Vec<u32>,
    pub lookahead: Arc<Lookahead>,
    /// How many states the lookahead has tested and dropped in this step.
    tested: u64,
    dropped: u64,
    /// The first step at which a lookahead is tried again.
    next_sieve: usize,
    /// The words of the records in buckets, and the limbs of a count as of late.
    pub words: isize,
    limbs: usize,
    /// The bytes that the workers hold, now and at the most.
    pub bytes: isize,
    most_bytes: isize,
    /// The work in this step.
    work: u64,
    /// Running means, over the last few steps, of their work and of the records in store.
    mean_work: f64,
    mean_records: f64,
}

impl Front {
    /// A front of these records, none of which is before `step`.
    pub fn new(program: &dyn Stepper, thresholds: Thresholds, step: usize, runs: &[Run]) -> Front {
        let (layout, width) = (program.layout(), program.width());
        let records: usize =
            runs.iter().map(|(_, limbs, words)| words.len() / (width + limbs)).sum();
        let (parts, mut worker) = (parts_for(records, thresholds), Box::new(Worker::default()));
        for &(at, limbs, words) in runs {
            worker::extend(&mut worker.outbox, at - step + 1, parts);
            for (state, count) in words.chunks_exact(width + limbs).map(|r| r.split_at(width)) {
                let part = part_of(state, layout.state_weight.ignored, parts);
                worker.outbox[at - step][part].push(state, count, 64 * limbs, &mut worker.pool);
            }
        }
        let is_open = |&item: &u32| {
            let field = layout.fields[item as usize];
            field.width > 0 && (field.first as usize) < step && step <= field.last as usize
        };
        let mut front = Front {
            step,
            parts,
            open: layout.residual.items().filter(is_open).collect(),
            words: worker.pool.words,
            bytes: worker.bytes(),
            resting: vec![worker],
            mean_records: records as f64,
            ..Front::default()
        };
        front.begin_step(program, thresholds);
        front
    }

    /// A worker with something to do in this step, if there is anything.
    pub fn lend(&mut self) -> Option<Box<Worker>> {
        let worker = match self.resting.iter().position(|worker| worker.is_busy()) {
            Some(place) => self.resting.swap_remove(place),
            None => {
                let inbox = self.buckets.pop()?;
                let mut worker = self.resting.pop().unwrap_or_default();
                fit(&mut worker, &self.shape);
                worker.inbox = inbox;
                worker
            }
        };
        self.running += 1;
        Some(worker)
    }

    /// Takes back a worker, which had this many words and bytes. The result is the work of its run.
    pub fn take_back(&mut self, worker: Box<Worker>, had: (isize, isize), done: &Done) -> u64 {
        self.words += worker.pool.words - had.0;
        self.bytes += worker.bytes() - had.1;
        self.limbs = worker.layer.limbs;
        self.resting.push(worker);
        self.running -= 1;
        (self.tested, self.dropped) = (self.tested + done.tested, self.dropped + done.dropped);
        let fresh = (self.bytes - self.most_bytes).max(0);
        self.most_bytes += fresh;
        let work = done.work + FRESH_BYTE_WORK * fresh as u64;
        self.work += work;
        work
    }

    /// Goes from a step that is done to the next, and gives the work. It is `None` if no record is
    /// left.
    pub fn next_step(&mut self, program: &dyn Stepper, thresholds: Thresholds) -> Option<u64> {
        if self.words == 0 {
            return None;
        }
        if self.lookahead.work() > 0 {
            self.next_sieve = self.step + if self.dropped * 64 < self.tested { 8 } else { 0 };
            self.lookahead = Arc::default();
        }
        (self.tested, self.dropped) = (0, 0);
        let records = self.words as usize / (program.width() + self.limbs.max(1));
        self.mean_records += (records as f64 - self.mean_records) / 4.0;
        self.mean_work += (self.work as f64 - self.mean_work) / 4.0;
        self.step += 1;
        self.begin_step(program, thresholds);
        self.parts = parts_for(records, thresholds);
        Some(self.work)
    }

    fn begin_step(&mut self, program: &dyn Stepper, thresholds: Thresholds) {
        let ahead = self.resting.iter().map(|worker| worker.outbox.len()).max().unwrap_or(0);
        self.shape.resize(ahead.max(self.shape.len()), self.parts);
        self.shape.pop_front();
        for buckets in self.resting.iter_mut().filter_map(|worker| worker.outbox.pop_front()) {
            if self.buckets.is_empty() {
                self.buckets = buckets;
            } else {
                self.buckets.iter_mut().zip(buckets).for_each(|(all, more)| all.append(more));
            }
        }
        self.buckets.retain(|bucket| bucket.records > 0);
        (self.breadth, self.work) = (self.buckets.len(), STEP_WORK);

        let (layout, step) = (program.layout(), self.step);
        if step == layout.order.steps() {
            return;
        }
        for entry in layout.order.step(step).iter().flat_map(|&row| layout.residual.row(row)) {
            let field = layout.fields[entry.item as usize];
            if field.first as usize == step && field.width > 0 && !self.open.contains(&entry.item) {
                self.open.push(entry.item);
            }
            self.work += 8;
        }
        self.open.retain(|&item| layout.fields[item as usize].last as usize > step);
        self.work += 2 * self.open.len() as u64;
        let records: usize = self.buckets.iter().map(|bucket| bucket.records).sum();
        if step >= self.next_sieve && records >= thresholds.lookahead {
            let (lookahead, work) = program.lookahead(step, &self.open);
            (self.lookahead, self.work) = (Arc::new(lookahead), self.work + work);
        }
    }

    /// Every record that is still to be expanded. No worker may be running.
    pub fn runs(&self) -> impl Iterator<Item = Run<'_>> {
        let own =
            self.buckets.iter().flat_map(Bucket::runs).map(|(limbs, words)| (0, limbs, words));
        let runs = own.chain(self.resting.iter().flat_map(|worker| worker.holdings()));
        let runs = runs.filter(|(_, _, words)| !words.is_empty());
        runs.map(|(ahead, limbs, words)| (self.step + ahead, limbs, words))
    }

    /// Guesses at the work left and at the most records in store, supposing that the logarithm of
    /// the records stays in proportion to the doubt.
    pub fn forecast(&self, doubts: &[f32]) -> (f64, f64) {
        let past = doubts[..self.step].iter().rev().take(8);
        let doubt = past.clone().sum::<f32>() / past.len().max(1) as f32;
        let slope = (log2(self.mean_records + 2.0) / f64::from(doubt + 1.0)).min(1.0);
        let stride = (doubts.len() - self.step) / 64 + 1;
        let (mut sum, mut peak) = (0.0, 0.0);
        for &doubt in doubts[self.step..].iter().step_by(stride) {
            let records = exp2(slope * f64::from(doubt + 1.0));
            (sum, peak) = (sum + records, records.max(peak));
        }
        let each = (self.mean_work + STEP_WORK as f64) / (self.mean_records + 2.0);
        (sum * stride as f64 * each, peak)
    }
}

fn parts_for(records: usize, thresholds: Thresholds) -> usize {
    1 << (records / thresholds.part).clamp(1, MOST_PARTS).ilog2()
}

/// Gives a worker buckets for every step that has its number of parts.
fn fit(worker: &mut Worker, shape: &VecDeque<usize>) {
    while let Some(&parts) = shape.get(worker.outbox.len()) {
        let steps = worker.outbox.len() + 1;
        worker::extend(&mut worker.outbox, steps, parts);
    }
}

/// By step: the merged states of each of its parts.
#[derive(Default)]
pub(super) struct Kept {
    pub layers: Vec<Vec<Records>>,
    pub bytes: usize,
}

impl Kept {
    pub fn add(&mut self, step: usize, mut part: Records) {
        part.words.shrink_to_fit();
        self.bytes += 8 * part.words.len() + 2 * size_of::<Records>();
        self.layers.resize_with(self.layers.len().max(step + 1), Vec::new);
        self.layers[step].reserve_exact(1);
        self.layers[step].push(part);
    }

    /// Takes away a part of the last step that has any.
    pub fn pop(&mut self) -> Option<(usize, Records)> {
        while self.layers.pop_if(|parts| parts.is_empty()).is_some() {}
        let part = self.layers.last_mut()?.pop()?;
        self.bytes -= 8 * part.words.len() + 2 * size_of::<Records>();
        Some((self.layers.len() - 1, part))
    }
}
