//! The loop of each thread: take a turn in the race, run it, and publish the result.
//!
//! A thread with nothing to do says so. The others end their slices of the lead, and the first of
//! them gives away the largest of its open cubes.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, PoisonError};

use super::collector::Collector;
use super::race::Turn;
use super::shared::{End, Guard, Shared};
use super::{contestant, threads};
use crate::engine::Budget;
use crate::methods::{Slice, Status};

/// Searches alone for a moment, and then with every thread, until the search has ended.
pub(super) fn schedule(shared: &Shared<'_, '_>) {
    let settings = shared.settings;
    let is_alone = !cfg!(feature = "parallel") || settings.threads == Some(1);
    guarded(shared, 0, if is_alone { u64::MAX } else { settings.tuning.solo });
    if !shared.has_ended() {
        shared.has_company.store(threads::count(settings.threads) > 1, Relaxed);
        threads::together(settings.threads, &|thread| guarded(shared, thread, u64::MAX));
    }
}

/// Searches alone, until the search has ended or its receiver holds a solution.
pub(super) fn until_one_is_waiting(shared: &Shared<'_, '_>) {
    work(shared, 0, u64::MAX);
}

/// The user's code runs in here. If it panics, the other threads are sent home.
fn guarded(shared: &Shared<'_, '_>, thread: usize, until: u64) {
    if let Err(panic) = catch_unwind(AssertUnwindSafe(|| work(shared, thread, until))) {
        shared.end(&mut shared.lock(), End::Panicked);
        resume_unwind(panic);
    }
}

/// Takes turns until the search has ended, or this thread has done this much work.
fn work(shared: &Shared<'_, '_>, thread: usize, until: u64) {
    let search = shared.search;
    let mut collector = Collector::new(search, Some(shared));
    let mut work = 0;
    let mut state = shared.lock();
    while state.end.is_none() && work < until && !shared.is_waiting() {
        let Some(mut turn) = state.race.next_turn(search, thread) else {
            state = rest(shared, state);
            continue;
        };
        state.busy += 1;
        shared.hungry.store(state.idle > state.race.available(), Relaxed);
        if state.idle > 0 && state.race.pick(search).is_some() {
            shared.wake.notify_one();
        }
        let allowed = state.account.budget();
        let nodes = allowed.nodes.div_ceil(state.busy as u64);
        let budget = Budget { work: turn.work.min(allowed.work), nodes };
        collector.begin_turn(&turn, &state.race.stage.totals);
        drop(state);

        let (slice, done) = run(shared, &mut turn, budget, &mut collector);
        let name = turn.entrant.engine.name();
        work += slice.work;

        state = shared.lock();
        state.busy -= 1;
        state.account.spend(name, slice.nodes, slice.work);
        let idle = state.idle;
        match state.race.end_turn(search, (thread, turn), (&slice, done), idle) {
            Ok(Some(answer)) => shared.end(&mut state, End::Answered(answer)),
            Ok(None) => shared.review(&mut state, name),
            Err(error) => shared.end(&mut state, End::Failed(error)),
        }
        state = shared.report(shared.save(state));
    }
}

/// Runs a turn, and gives its account and the part of the tree that it did.
fn run<'p>(
    shared: &Shared<'_, 'p>,
    turn: &mut Turn<'p>,
    budget: Budget,
    collector: &mut Collector<'_, '_, 'p>,
) -> (Slice, f64) {
    let method = turn.method.get_or_insert_with(|| {
        let mut method = contestant::start(turn.entrant, turn.ground, shared.search);
        if let Some(state) = &turn.state {
            method.restore(state);
        }
        method
    });
    collector.begin(&turn.cube);
    let before = turn.cube.remaining();
    let mut slice = method.run(&mut turn.cube, budget, collector);
    slice.solutions = collector.end(slice.solutions);
    turn.tally = collector.take_tally();
    turn.judging = collector.take_judging();
    slice.work += turn.judging;
    turn.state = if turn.saves { method.save().map(Arc::new) } else { None };
    let after = if matches!(slice.status, Status::Finished) { 0.0 } else { turn.cube.remaining() };
    (slice, before - after)
}

fn rest<'g, 's, 'p>(shared: &Shared<'s, 'p>, mut state: Guard<'g, 's, 'p>) -> Guard<'g, 's, 'p> {
    state.idle += 1;
    shared.hungry.store(true, Relaxed);
    state = shared.wake.wait(state).unwrap_or_else(PoisonError::into_inner);
    state.idle -= 1;
    state
}
