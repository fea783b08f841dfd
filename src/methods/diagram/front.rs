//! The front of a sweep: the step in hand, and the records that wait for it and for later ones.
//!
//! A step with many records is cut into *parts* by the hashes of their states. Each part is merged
//! and expanded on its own, so it stays in the processor's cache, and threads can share the step.
//! The next step begins when all its parts are done.

use std::collections::VecDeque;

use super::forecast::{Forecast, STEP_WORK};
use super::scout::Scout;
use super::stepper::Stepper;
use super::store::{Bucket, part_of};
use super::worker::{self, Done, Worker};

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
    pub scout: Scout,
    /// The words of the records in buckets, and the limbs of a count as of late.
    pub words: isize,
    limbs: usize,
    /// The bytes that the workers hold, now and at the most.
    pub bytes: isize,
    most_bytes: isize,
    /// The work in this step.
    work: u64,
    pub forecast: Forecast,
}

impl Front {
    /// A front of these records, none of which is before `step`.
    pub fn new(program: &dyn Stepper, thresholds: Thresholds, step: usize, runs: &[Run]) -> Front {
        let layout = program.layout();
        let width = program.width();
        let records: usize =
            runs.iter().map(|(_, limbs, words)| words.len() / (width + limbs)).sum();
        let parts = parts_for(records, thresholds);
        let mut worker = Box::new(Worker::default());
        for &(at, limbs, words) in runs {
            worker::extend(&mut worker.outbox, at - step + 1, parts);
            for (state, count) in words.chunks_exact(width + limbs).map(|r| r.split_at(width)) {
                let part = part_of(state, layout.state_weight.ignored, parts);
                worker.outbox[at - step][part].push(state, count, 64 * limbs, &mut worker.pool);
            }
        }
        let mut front = Front {
            step,
            parts,
            scout: Scout::new(layout, step, thresholds.lookahead),
            words: worker.pool.words,
            bytes: worker.bytes(),
            resting: vec![worker],
            forecast: Forecast::new(&layout.order.doubts[step..]),
            ..Front::default()
        };
        front.begin_step(program);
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
        self.scout.tested += done.tested;
        self.scout.dropped += done.dropped;
        let fresh = (self.bytes - self.most_bytes).max(0);
        self.most_bytes += fresh;
        let work = done.work + FRESH_BYTE_WORK * fresh as u64;
        self.work += work;
        work
    }

    /// Sends the state before any row to the next step, once this one is done.
    pub fn begin_anew(&mut self, program: &dyn Stepper) {
        let Some(mut worker) = self.resting.pop() else { return };
        let had = (worker.pool.words, worker.bytes());
        fit(&mut worker, &self.shape);
        worker::extend(&mut worker.outbox, 1, self.parts);
        let state = program.start();
        let part = part_of(&state, program.layout().state_weight.ignored, worker.outbox[0].len());
        worker.outbox[0][part].push(&state, &[1], 1, &mut worker.pool);
        self.running += 1;
        self.take_back(worker, had, &Done::default());
    }

    /// Goes from a step that is done to the next, and gives the work. It is `None` if no record is
    /// left.
    pub fn next_step(&mut self, program: &dyn Stepper, thresholds: Thresholds) -> Option<u64> {
        if self.words == 0 {
            return None;
        }
        let records = self.words as usize / (program.width() + self.limbs.max(1));
        self.forecast.note_step(program.layout().order.doubts[self.step], self.work, records);
        self.step += 1;
        self.begin_step(program);
        self.parts = parts_for(records, thresholds);
        Some(self.work)
    }

    fn begin_step(&mut self, program: &dyn Stepper) {
        let ahead = self.resting.iter().map(|worker| worker.outbox.len()).max().unwrap_or(0);
        self.shape.resize(ahead.max(self.shape.len()), self.parts);
        self.shape.pop_front();
        for buckets in self.resting.iter_mut().filter_map(|worker| worker.outbox.pop_front()) {
            if self.buckets.is_empty() {
                self.buckets = buckets;
            } else {
                for (all, more) in self.buckets.iter_mut().zip(buckets) {
                    all.append(more);
                }
            }
        }
        self.buckets.retain(|bucket| bucket.records > 0);
        self.breadth = self.buckets.len();
        let records = self.buckets.iter().map(|bucket| bucket.records).sum();
        self.work = STEP_WORK + program.begin_step(&mut self.scout, self.step, records);
    }

    /// Every record that is still to be expanded. No worker may be running.
    pub fn runs(&self) -> Vec<Run<'_>> {
        let mut runs = Vec::new();
        for bucket in &self.buckets {
            for (limbs, words) in bucket.runs() {
                runs.push((self.step, limbs, words));
            }
        }
        for worker in &self.resting {
            for (ahead, limbs, words) in worker.holdings() {
                runs.push((self.step + ahead, limbs, words));
            }
        }
        runs.retain(|(_, _, words)| !words.is_empty());
        runs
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
