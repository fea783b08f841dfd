//! The front of a sweep as words, for a checkpoint.
//!
//! They are the step, then each run of records after its step, limbs and length, and last a seal.
//! A run of an earlier step is a front that was set aside there.
//! The seal is a hash of those words and of all that gives a state its meaning. So what was saved
//! for another problem, order or layout is not taken up.

use super::front::Run;
use super::order::Move;
use super::stepper::Stepper;
use crate::digest::Digest;

/// It must change whenever a field comes to be written in another way.
const VERSION: u64 = 1;

pub(super) fn write(program: &dyn Stepper, step: usize, runs: &[Run<'_>]) -> Vec<u64> {
    let mut saved = vec![step as u64];
    for &(step, limbs, words) in runs {
        saved.extend([step, limbs, words.len()].map(|number| number as u64));
        saved.extend_from_slice(words);
    }
    saved.extend(seal(program, &saved));
    saved
}

/// The step and the records, if they were saved by the same program.
pub(super) fn read<'s>(program: &dyn Stepper, saved: &'s [u64]) -> Option<(usize, Vec<Run<'s>>)> {
    let (body, given) = saved.split_last_chunk()?;
    let (&first, mut rest) = body.split_first().filter(|_| *given == seal(program, body))?;
    let steps = usize::try_from(first).ok()?..=program.layout().order.steps();
    let mut runs = Vec::new();
    while let Some((head, tail)) = rest.split_first_chunk() {
        let [step, limbs, length] = head.map(|number| usize::try_from(number).unwrap_or(0));
        let words;
        (words, rest) = tail.split_at_checked(length)?;
        let is_whole = (1..length).contains(&limbs) && length % (program.width() + limbs) == 0;
        runs.push((is_whole && step <= *steps.end()).then_some((step, limbs, words))?);
    }
    let first = *steps.start();
    if !rest.is_empty() || steps.is_empty() {
        return None;
    }
    // The runs of earlier steps must be just the fronts that wait to be joined, and none that waits for a
    // later step may have passed a branch.
    let order = &program.layout().order;
    let waits =
        |&step: &usize| matches!(order.moves[step], Move::Branch(join) if join as usize >= first);
    let earlier = runs.iter().map(|run| run.0).filter(|&step| step < first);
    let last = (first..).find(|&step| order.sets_aside(step))?;
    let is_sound = earlier.eq((0..first).filter(waits)) && runs.iter().all(|run| run.0 <= last);
    is_sound.then_some((first, runs))
}

fn seal(program: &dyn Stepper, body: &[u64]) -> [u64; 2] {
    // Saved fronts hash this word, so it must not change.
    let mut digest = Digest::new("layers");
    digest.number(VERSION).number(program.width() as u64).wide(program.layout().fingerprint());
    let seal = digest.numbers(body).finish();
    [(seal >> 64) as u64, seal as u64]
}
