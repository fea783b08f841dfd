//! What the rest of a sweep will take, going by its order and by the steps so far.
//!
//! A step's doubt is nearly a bound on the logarithm of its records. The forecast supposes that they stay
//! in proportion, and takes the *slope* that would have given as many records as there have been.

use super::approximate::exp2;

/// The work of starting and ending a step.
pub(super) const STEP_WORK: u64 = 400;

/// Greater doubts count as this one.
const MOST_DOUBT: usize = 255;

#[derive(Default)]
pub(super) struct Forecast {
    /// By doubt, rounded: the number of steps that this run has done, and that are left.
    done: Vec<f64>,
    left: Vec<f64>,
    /// The sums, over the steps that are done, of their work and of the records in store after them.
    work: f64,
    records: f64,
}

impl Forecast {
    /// A forecast for the steps with these doubts.
    pub fn new(doubts: &[f32]) -> Forecast {
        let mut left = Vec::new();
        for &doubt in doubts {
            left.resize(left.len().max(class(doubt) + 1), 0.0);
            left[class(doubt)] += 1.0;
        }
        Forecast { done: vec![0.0; left.len()], left, work: 0.0, records: 0.0 }
    }

    pub fn note_step(&mut self, doubt: f32, work: u64, records: usize) {
        self.done[class(doubt)] += 1.0;
        self.left[class(doubt)] -= 1.0;
        self.work += work as f64;
        self.records += records as f64 + 1.0;
    }

    /// Guesses at the work left, and at the most records in store.
    pub fn guess(&self) -> (f64, f64) {
        let mut slope = 0.0;
        let mut stride = 0.5;
        while stride > 0.002 {
            if records(&self.done, slope + stride) <= self.records {
                slope += stride;
            }
            stride /= 2.0;
        }
        let each = (self.work + STEP_WORK as f64) / (self.records + 2.0);
        let widest = self.left.iter().rposition(|&steps| steps > 0.0).unwrap_or(0);
        (each * records(&self.left, slope), exp2(slope * (widest + 1) as f64))
    }
}

fn class(doubt: f32) -> usize {
    ((doubt + 0.5) as usize).min(MOST_DOUBT)
}

/// The records of some steps, which are counted by doubt.
fn records(steps: &[f64], slope: f64) -> f64 {
    let mut sum = 0.0;
    for (doubt, steps) in steps.iter().enumerate() {
        sum += steps * exp2(slope * (doubt + 1) as f64);
    }
    sum
}

/// Whether a sweep that holds this many bytes is to be given up, since its peak is far out of reach.
pub(super) fn is_hopeless(bytes: usize, peak_records: f64, memory: usize) -> bool {
    bytes > memory / 32 && peak_records > 16.0 * memory as f64
}
