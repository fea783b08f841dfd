//! What the searches of one call share: an account, a store, and what is known so far.

use std::borrow::Cow;
use std::fmt;

use super::api::{Error, Report, Settings, Shard};
use super::limits::{Account, Limits};
use super::store::{Answer, Checkpoint, Scheme, Store};
use crate::engine::Budget;
use crate::methods::Engine;

/// What a [`Session`] is about, as its checkpoint records it.
#[derive(Clone, Debug)]
pub struct Subject {
    name: Cow<'static, str>,
    pub(super) problem: u128,
    question: u128,
    encoding: u32,
}

impl Subject {
    /// A subject with this name, whose first word names its encoding. The `fingerprint` is a hash
    /// of all that the answer depends on. Reports show it, and a checkpoint with another is refused.
    pub fn new(name: impl Into<Cow<'static, str>>, fingerprint: u128) -> Subject {
        Subject { name: name.into(), problem: fingerprint, question: fingerprint, encoding: 1 }
    }

    /// Whether it is a solver's own question.
    pub(super) fn is_cover(&self) -> bool {
        self.name == "cover"
    }

    /// Gives checkpoints a hash of their own, which also covers what is asked, such as the goal.
    pub fn question(self, question: u128) -> Subject {
        Subject { question, ..self }
    }

    /// Sets the newest version of the encoding, which is otherwise 1. Raise it whenever the problems
    /// that are searched change, and keep the old ones for [`Session::encoding`] to ask for.
    pub fn encoding(self, encoding: u32) -> Subject {
        Subject { encoding, ..self }
    }
}

/// Several searches that answer one question, under one set of limits and with one checkpoint.
/// See [`adapter`](crate::adapter).
pub struct Session {
    pub(super) settings: Settings,
    pub(super) subject: Subject,
    pub(super) account: Account,
    pub(super) store: Store,
    pub(super) known: Known,
}

/// What a session has found out, for its progress reports and its last report.
#[derive(Clone, Copy, Default)]
pub(super) struct Known {
    /// The best value so far, and the proved bound.
    pub value: Option<i64>,
    pub bound: Option<i64>,
    /// The method that finished the last search.
    pub method: Option<&'static str>,
}

impl Session {
    /// Starts a session, or resumes it if the settings name a checkpoint that exists.
    ///
    /// # Errors
    /// If the settings make no sense, or the checkpoint cannot be used.
    pub fn open(settings: &Settings, subject: Subject) -> Result<Session, Error> {
        let mut session = Session::unsaved(settings, subject)?;
        if let Some(path) = &settings.checkpoint {
            let store = &mut session.store;
            let question = session.subject.question;
            let checkpoint = Checkpoint::open(path, question, settings, store.scheme.clone())?;
            store.scheme = checkpoint.scheme().clone();
            store.checkpoint = Some(checkpoint);
        }
        Ok(session)
    }

    /// Starts a session that leaves the settings' checkpoint alone.
    ///
    /// # Errors
    /// If the settings make no sense.
    pub fn unsaved(settings: &Settings, subject: Subject) -> Result<Session, Error> {
        settings.check()?;
        let encoding = subject.name.split_whitespace().next().unwrap_or("unnamed");
        let shards = settings.shard.map_or(1, |shard| shard.parts);
        Ok(Session {
            settings: settings.clone(),
            store: Store::new(Scheme::new(encoding, subject.encoding, shards, settings.symmetry)),
            subject,
            account: Account::open(settings),
            known: Known::default(),
        })
    }

    /// The version of the encoding to search: that of the checkpoint, or else the newest.
    pub fn encoding(&self) -> u32 {
        self.store.scheme.encoding.version
    }

    /// The answer that an earlier run saved on [closing](Self::close), with that run's seed.
    pub fn saved(&self) -> Option<Report<Vec<Vec<usize>>>> {
        Some(self.store.checkpoint.as_ref()?.answer()?.report.clone())
    }

    /// The solution that an earlier run [kept to start from](Self::keep_start).
    pub fn saved_start(&self) -> Option<&[Vec<usize>]> {
        self.store.checkpoint.as_ref()?.start()
    }

    /// Keeps a solution that the user gave, as groups of numbers, for the later runs of a checkpoint.
    pub fn keep_start(&mut self, groups: &[Vec<usize>]) {
        if let Some(checkpoint) = &mut self.store.checkpoint {
            checkpoint.set_start(groups);
        }
    }

    /// What is left of the limits, for work besides the session's searches.
    ///
    /// Such work is done anew by each run of a checkpoint. So there it has no limit on nodes, and
    /// none at all if it only leads to a saved answer.
    pub fn limits(&self) -> Limits {
        match &self.store.checkpoint {
            Some(checkpoint) if checkpoint.is_finished() => Limits::default(),
            Some(_) => self.account.limits.clone(),
            None => self.account.limits_left(),
        }
    }

    /// Runs side searches, such as for a good start. They are never sharded, and have no solution
    /// limit. When they have visited this many nodes they are stopped, but the session is not.
    pub fn attempt<T>(&mut self, nodes: u64, run: impl FnOnce(&mut Session) -> T) -> T {
        self.attempt_for(Budget { work: u64::MAX, nodes }, run)
    }

    /// Ends the session with its answer, and gives that back with the totals of all its searches.
    /// A complete answer is saved for [`merge`](crate::merge), with each solution as `groups` of numbers.
    ///
    /// # Errors
    /// If the checkpoint cannot be saved.
    pub fn close<S>(
        self,
        mut report: Report<S>,
        groups: impl Fn(&S) -> Vec<Vec<usize>>,
    ) -> Result<Report<S>, Error> {
        let solutions = std::mem::take(&mut report.solutions);
        let saved = if self.store.is_saved() { &solutions[..] } else { &[] };
        let report = self.finish(report.with_solutions(saved.iter().map(groups).collect()))?;
        Ok(report.with_solutions(solutions))
    }

    fn finish(self, report: Report<Vec<Vec<usize>>>) -> Result<Report<Vec<Vec<usize>>>, Error> {
        let report = Report {
            nodes: self.account.nodes,
            work: self.account.work,
            method: self.known.method.filter(|_| report.is_complete()),
            fingerprint: self.subject.problem,
            seed: Some(self.settings.seed),
            ..report
        };
        let Store { checkpoint, sense, ranks, is_approximate, .. } = self.store;
        if let Some(mut checkpoint) = checkpoint {
            if report.is_complete() && !is_approximate {
                let subject = self.subject.name.into();
                checkpoint.finish(Answer { subject, sense, ranks, report: report.clone() });
            }
            checkpoint.save()?;
        }
        Ok(report)
    }

    pub(super) fn attempt_for<T>(&mut self, budget: Budget, run: impl FnOnce(&mut Self) -> T) -> T {
        let before = self.account.begin_side(budget);
        let result = run(self);
        self.account.end_side(before);
        result
    }

    /// Runs side searches that the checkpoint does not see.
    pub(super) fn aside<T>(&mut self, run: impl FnOnce(&mut Session) -> T) -> T {
        let checkpoint = self.store.checkpoint.take();
        let result = self.attempt(u64::MAX, run);
        self.store.checkpoint = checkpoint;
        result
    }

    /// Runs searches for what the user did not ask, such as the witness of a count. The engines that
    /// were forced may be unable to do them, so backtracking joins those.
    pub(super) fn assisted<T>(&mut self, run: impl FnOnce(&mut Session) -> T) -> T {
        let engines = self.settings.engines;
        self.settings.engines = engines.with(Engine::Backtracking);
        let result = run(self);
        self.settings.engines = engines;
        result
    }

    /// How far a value may be from the bound. A shard must be exact, for the merge.
    pub(super) fn gap(&self) -> f64 {
        if self.settings.shard.is_some() || self.is_side() { 0.0 } else { self.settings.gap }
    }

    pub(super) fn is_side(&self) -> bool {
        self.account.is_side()
    }

    pub(super) fn shard(&self) -> Option<Shard> {
        self.settings.shard.filter(|_| !self.is_side())
    }

    pub(super) fn solution_limit(&self) -> Option<u64> {
        self.settings.solution_limit.filter(|_| !self.is_side())
    }
}

impl fmt::Debug for Session {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Session").field(&self.subject).field(&self.settings).finish()
    }
}
