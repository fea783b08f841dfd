//! The limits, checkpoint and shard that the stages of one call share.

use std::sync::atomic::Ordering;
use std::time::Duration;

use super::checkpoint::{Answer, Checkpoint, Record};
use super::clock::Clock;
use super::settings::Shard;
use super::{Error, Report, Sense, Settings, Stop};
use crate::engine::{Budget, Engine};

/// The limits that any thread can look at.
#[derive(Clone, Copy)]
pub(super) struct Watch<'s> {
    pub settings: &'s Settings,
    pub clock: Clock,
}

impl Watch<'_> {
    pub fn stop(&self) -> Option<Stop> {
        if self.settings.cancel.as_ref().is_some_and(|flag| flag.load(Ordering::Relaxed)) {
            return Some(Stop::Cancelled);
        }
        self.settings.time_limit.filter(|&limit| self.clock.elapsed() >= limit).map(|_| Stop::Time)
    }
}

pub(crate) struct Job<'s> {
    pub(super) watch: Watch<'s>,
    pub(super) checkpoint: Option<Checkpoint<'s>>,
    saved_at: Duration,
    fingerprint: u128,
    /// All nodes so far, and those that this run may still visit.
    nodes: u64,
    nodes_left: u64,
    /// In a side search: what it may still spend, over all the runs of a checkpoint.
    side: Option<Budget>,
    stop: Option<Stop>,
    /// The best value so far, for progress reports.
    pub(super) value: Option<i64>,
    /// How many solutions a merge is to keep.
    pub(super) keep: usize,
}

impl<'s> Job<'s> {
    /// Reports show the fingerprint `problem`. A checkpoint must have the fingerprint `question`.
    pub fn open(settings: &'s Settings, problem: u128, question: u128) -> Result<Job<'s>, Error> {
        settings.check()?;
        let open = |path| Checkpoint::open(path, question, settings.shard);
        Ok(Job {
            watch: Watch { settings, clock: Clock::start() },
            checkpoint: settings.checkpoint.as_deref().map(open).transpose()?,
            saved_at: Duration::ZERO,
            fingerprint: problem,
            nodes: 0,
            nodes_left: settings.node_limit.unwrap_or(u64::MAX),
            side: None,
            stop: None,
            value: None,
            keep: 1,
        })
    }

    /// Why the whole job has been stopped, if it has.
    pub fn stop(&self) -> Option<Stop> {
        self.stop
    }

    pub fn has_checkpoint(&self) -> bool {
        self.checkpoint.is_some()
    }

    pub fn is_sharded(&self) -> bool {
        self.shard().is_some()
    }

    /// Sets the best value so far, for progress reports.
    pub fn show(&mut self, value: impl Into<Option<i64>>) {
        self.value = value.into();
    }

    /// Runs side searches. They are never sharded, may use any engine, and have no solution limit.
    /// When they have visited so many nodes they are stopped, but the job is not.
    pub fn attempt<T>(&mut self, nodes: u64, run: impl FnOnce(&mut Job<'s>) -> T) -> T {
        self.attempt_for(Budget { work: u64::MAX, nodes }, run)
    }

    pub(super) fn attempt_for<T>(&mut self, budget: Budget, run: impl FnOnce(&mut Self) -> T) -> T {
        let (outer, nodes_before) = (self.side.replace(budget), self.nodes);
        let result = run(self);
        let spent = self.nodes - nodes_before;
        self.side = outer.map(|side| Budget { nodes: side.nodes.saturating_sub(spent), ..side });
        result
    }

    /// Runs side searches under other settings, with no checkpoint, but within this job's limits.
    pub(super) fn aside<T>(
        &mut self,
        settings: &Settings,
        run: impl FnOnce(&mut Job<'_>) -> T,
    ) -> T {
        let watch = Watch { settings, ..self.watch };
        let side = Some(Budget::work(u64::MAX));
        let mut inner = Job { watch, checkpoint: None, side, ..*self };
        let result = run(&mut inner);
        (self.nodes, self.nodes_left, self.stop) = (inner.nodes, inner.nodes_left, inner.stop);
        result
    }

    /// Ends the job. A complete answer is saved for `merge`, with each solution as `groups` of
    /// numbers. `sense` says how the values of shards compare.
    pub fn close<S>(
        &mut self,
        report: Report<S>,
        sense: Option<Sense>,
        subject: &str,
        groups: impl Fn(&S) -> Vec<Vec<usize>>,
    ) -> Result<Report<S>, Error> {
        let report = Report { nodes: self.nodes, fingerprint: self.fingerprint, ..report };
        if let Some(checkpoint) = &mut self.checkpoint {
            if report.is_complete() {
                let solutions = report.solutions.iter().map(groups).collect();
                let (costs, notes) = (report.costs.clone(), report.notes.clone());
                let Report { value, bound, nodes, fingerprint, .. } = report;
                let (stop, count) = (None, report.count.clone());
                let report = Report {
                    stop,
                    solutions,
                    costs,
                    count,
                    value,
                    bound,
                    nodes,
                    fingerprint,
                    notes,
                };
                checkpoint.finish(Answer {
                    subject: subject.into(),
                    sense,
                    keep: self.keep,
                    report,
                });
            }
            checkpoint.save()?;
        }
        Ok(report)
    }

    pub(super) fn nodes(&self) -> u64 {
        self.nodes
    }

    pub(super) fn shard(&self) -> Option<Shard> {
        self.watch.settings.shard.filter(|_| self.side.is_none())
    }

    pub(super) fn engine(&self) -> Engine {
        match self.watch.settings.engine {
            Engine::Memo if self.side.is_some() => Engine::Auto,
            engine => engine,
        }
    }

    pub(super) fn solution_limit(&self) -> Option<u64> {
        self.watch.settings.solution_limit.filter(|_| self.side.is_none())
    }

    /// What may still be spent. Neither figure is 0 unless a limit has been reached.
    pub(super) fn budget(&self) -> Budget {
        let side = self.side.unwrap_or(Budget::work(u64::MAX));
        Budget { nodes: side.nodes.min(self.nodes_left), ..side }
    }

    /// Accounts for nodes that an earlier run visited.
    pub(super) fn recall(&mut self, nodes: u64) {
        self.nodes = self.nodes.saturating_add(nodes);
        if let Some(side) = &mut self.side {
            side.nodes = side.nodes.saturating_sub(nodes);
        }
    }

    pub(super) fn spend(&mut self, nodes: u64, work: u64) {
        self.recall(nodes);
        self.nodes_left = self.nodes_left.saturating_sub(nodes);
        if let Some(side) = &mut self.side {
            side.work = side.work.saturating_sub(work);
        }
    }

    /// The limit that has been reached, if any.
    pub fn limit_reached(&self) -> Option<Stop> {
        let Budget { work, nodes } = self.budget();
        self.stop.or_else(|| self.watch.stop()).or((work == 0 || nodes == 0).then_some(Stop::Nodes))
    }

    /// Notes that a stage was stopped.
    pub fn stopped(&mut self, stop: Stop) {
        let by_side = self.side.is_some_and(|side| side.nodes == 0 || side.work == 0);
        let only_side = match stop {
            Stop::Nodes => by_side,
            Stop::Visitor => self.side.is_some(),
            _ => false,
        };
        if !only_side {
            self.stop.get_or_insert(stop);
        }
    }

    pub(super) fn is_save_due(&self) -> bool {
        let interval = self.watch.settings.checkpoint_every;
        self.checkpoint.is_some() && self.watch.clock.elapsed() - self.saved_at >= interval
    }

    /// Notes the state of a stage, and writes the file if that is due or the job is stopped.
    pub(super) fn record(
        &mut self,
        key: u128,
        record: impl FnOnce() -> Record,
    ) -> Result<(), Error> {
        let save = self.stop.is_some() || self.is_save_due();
        if let Some(checkpoint) = &mut self.checkpoint {
            checkpoint.put(key, record());
            if save {
                checkpoint.save()?;
                self.saved_at = self.watch.clock.elapsed();
            }
        }
        Ok(())
    }
}
