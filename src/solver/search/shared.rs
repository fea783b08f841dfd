//! What the threads of a search share.
//!
//! After a slice, a thread publishes under one lock both what it found and what is left. So the
//! state is always a true account of the search, and a checkpoint is only a copy of it. No code of
//! the user's and no file is waited for under that lock.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};

use super::definition::Search;
use super::listing::Listing;
use super::progress::Reporter;
use super::race::{Answer, Race};
use super::visitor::Receiver;
use crate::engine::Halt;
use crate::methods::Goal;
use crate::solver::api::{Error, Settings, Stop};
use crate::solver::limits::{Account, Clock};
use crate::solver::session::Session;
use crate::solver::store::{Checkpoint, Found};

pub(super) struct Shared<'s, 'p> {
    pub search: &'s Search<'p>,
    pub settings: &'s Settings,
    /// In a list: what has been shown, and to whom.
    pub list: Option<(Arc<Listing>, &'s dyn Receiver)>,
    solution_limit: Option<u64>,
    state: Mutex<State<'s, 'p>>,
    pub wake: Condvar,
    /// Whether `state.end` is set.
    ended: AtomicBool,
    /// Whether a thread is idle, and no cube is waiting for it.
    pub hungry: AtomicBool,
    /// Whether other threads have been asked to help.
    pub has_company: AtomicBool,
}

pub(super) struct State<'s, 'p> {
    pub race: &'s mut Race<'p>,
    pub account: &'s mut Account,
    /// With the key of the stage. The thread that saves takes it away meanwhile.
    checkpoint: Option<(&'s mut Checkpoint, u128)>,
    reporter: Reporter,
    pub busy: usize,
    pub idle: usize,
    pub end: Option<End>,
}

pub(super) type Guard<'g, 's, 'p> = MutexGuard<'g, State<'s, 'p>>;

pub(super) enum End {
    Answered(Answer),
    Stopped(Stop),
    /// This method has come within the gap.
    NearEnough(&'static str),
    Failed(Error),
    Panicked,
}

impl<'s, 'p> Shared<'s, 'p> {
    pub fn new(
        search: &'s Search<'p>,
        session: &'s mut Session,
        race: &'s mut Race<'p>,
        key: Option<u128>,
        receiver: Option<&'s dyn Receiver>,
    ) -> Shared<'s, 'p> {
        let solution_limit = session.solution_limit();
        let list = race.listing.clone().zip(receiver);
        let state = State {
            race,
            reporter: Reporter::new(session),
            account: &mut session.account,
            checkpoint: session.store.checkpoint.as_mut().zip(key),
            busy: 0,
            idle: 0,
            end: None,
        };
        Shared {
            search,
            settings: &session.settings,
            list,
            solution_limit,
            state: Mutex::new(state),
            wake: Condvar::new(),
            ended: AtomicBool::new(false),
            hungry: AtomicBool::new(false),
            has_company: AtomicBool::new(false),
        }
    }

    pub fn lock(&self) -> Guard<'_, 's, 'p> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn into_end(self) -> Option<End> {
        self.state.into_inner().unwrap_or_else(PoisonError::into_inner).end
    }

    /// Ends the search if there is nothing to do.
    pub fn begin(&self) {
        let state = &mut self.lock();
        match state.race.answer_at_once() {
            Some(answer) => self.end(state, End::Answered(answer)),
            None => self.review(state, "checkpoint"),
        }
    }

    /// Ends the search. The first reason stands, except that an answer overrides a stop. A list that
    /// was stopped on its very last solution was stopped all the same.
    pub fn end(&self, state: &mut State<'s, 'p>, end: End) {
        let overrides = matches!((&state.end, &end), (Some(End::Stopped(_)), End::Answered(_)));
        if state.end.is_none() || overrides && self.search.goal() != Goal::All {
            state.end = Some(end);
        }
        self.ended.store(true, Relaxed);
        if state.idle > 0 {
            self.wake.notify_all();
        }
    }

    /// Ends the search if it has kept enough, or has reached a limit.
    pub fn review(&self, state: &mut State<'s, 'p>, method: &'static str) {
        let search = self.search;
        let race = &*state.race;
        let kept = &race.stage.totals.kept;
        let is_near = |best: &Found| best.cost - search.slack(best.cost) <= race.bound;
        let is_enough = |limit: u64| match search.goal() {
            // The visitor itself stops a list, unless it is never to be called.
            Goal::All => limit == 0,
            goal => goal.counts() && race.furthest().counted >= limit,
        };
        let end = match search.goal() {
            Goal::First | Goal::Several(_) if kept.len() >= search.most_kept() => {
                End::Answered(race.answer_by(method))
            }
            _ if state.end.is_some() => return,
            Goal::Best(1) if search.gap > 0.0 && kept.first().is_some_and(is_near) => {
                End::NearEnough(method)
            }
            _ if self.solution_limit.is_some_and(is_enough) => End::Stopped(Stop::Solutions),
            _ => match state.account.exhausted() {
                Some(stop) => End::Stopped(stop),
                None => return,
            },
        };
        self.end(state, end);
    }

    /// Keeps a solution that a method found, and gives the highest cost that is still of interest.
    pub fn keep(&self, method: &'static str, options: &[u32]) -> i128 {
        let search = self.search;
        let found = Found::new(&search.query, options);
        let state = &mut self.lock();
        state.race.stage.totals.keep(&search.query, found, search.most_kept());
        if search.goal().finds() {
            self.review(state, method);
        }
        search.cost_limit_after(&state.race.stage.totals)
    }

    /// The highest cost that is still of interest, unless another thread holds the lock.
    pub fn cost_limit(&self) -> Option<i128> {
        Some(self.search.cost_limit_after(&self.state.try_lock().ok()?.race.stage.totals))
    }

    pub fn stop(&self, stop: Stop) {
        self.end(&mut self.lock(), End::Stopped(stop));
    }

    pub fn has_ended(&self) -> bool {
        self.ended.load(Relaxed)
    }

    /// Whether the user waits for a solution that has been found.
    pub fn is_waiting(&self) -> bool {
        self.list.as_ref().is_some_and(|(_, receiver)| receiver.is_waiting())
    }

    /// Looks at the clock and the cancellation flag, and says whether the search has ended.
    pub fn is_stopped(&self) -> bool {
        if let Some(stop) = self.search.limits.reached() {
            self.stop(stop);
        }
        self.has_ended()
    }

    /// Says whether a slice is to end. One of the lead ends early to share its work.
    ///
    /// Other threads may be waiting for a part of a depth-first method's cube. So in company, such
    /// a slice ends and hands its cube back before the observer is called.
    pub fn poll(&self, leads: bool, is_depth_first: bool) -> Halt {
        let mut owes_a_report = false;
        if Clock::RUNS
            && self.settings.progress.is_some()
            && let Ok(state) = self.state.try_lock()
        {
            if is_depth_first && self.has_company.load(Relaxed) {
                owes_a_report = state.reporter.is_due();
            } else {
                drop(self.report(state));
            }
        }
        if self.is_stopped() {
            Halt::Now
        } else if leads && self.hungry.load(Relaxed) || self.is_waiting() || owes_a_report {
            Halt::Soon
        } else {
            Halt::No
        }
    }

    /// Saves the checkpoint if that is due, and lets go of the lock meanwhile.
    pub fn save<'g>(&'g self, mut state: Guard<'g, 's, 'p>) -> Guard<'g, 's, 'p> {
        let goes_on = state.end.is_none();
        let Some((file, key)) = state.checkpoint.take_if(|(file, _)| goes_on && file.is_due())
        else {
            return state;
        };
        file.put(key, state.race.open_stage(self.search, false));
        self.step_aside(state);
        let saved = file.save();
        state = self.lock();
        state.checkpoint = Some((file, key));
        if let Err(error) = saved {
            self.end(&mut state, End::Failed(error.into()));
        }
        state
    }

    /// Calls the observer if that is due, and lets go of the lock meanwhile.
    pub fn report<'g>(&'g self, mut state: Guard<'g, 's, 'p>) -> Guard<'g, 's, 'p> {
        let Some(observer) = &self.settings.progress else { return state };
        let State { race, account, reporter, end: None, .. } = &mut *state else { return state };
        let Some(progress) = reporter.take(self.search, race, account.nodes) else { return state };
        self.step_aside(state);
        observer(&progress);
        state = self.lock();
        state.reporter.rest();
        state
    }

    /// Lets go of the lock for what may be a long time, and leaves the work to an idle thread.
    fn step_aside(&self, state: Guard<'_, 's, 'p>) {
        if state.idle > 0 {
            self.wake.notify_one();
        }
    }
}
