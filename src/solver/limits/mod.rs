//! The user's limits, as any thread or any stretch of work can look at them.

mod account;
mod clock;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

pub(super) use account::Account;
pub(super) use clock::Clock;

use crate::solver::api::{Error, Settings, Stop};
use crate::work::WorkBudget;

/// What is left of a [`Session`](crate::adapter::Session)'s limits, for work that is no search of its own,
/// such as writing an encoding. The default has none.
#[derive(Clone, Debug, Default)]
pub struct Limits {
    clock: Clock,
    time: Option<Duration>,
    cancel: Option<Arc<AtomicBool>>,
    nodes: Option<u64>,
}

impl Limits {
    pub(in crate::solver) fn start(settings: &Settings) -> Limits {
        let time = settings.time_limit;
        let cancel = settings.cancel.clone();
        Limits { clock: Clock::start(), time, cancel, nodes: None }
    }

    /// Looks at the limits. It is cheap enough to call every few microseconds.
    ///
    /// # Errors
    /// [`Error::Stopped`], if one has been reached.
    pub fn check(&self) -> Result<(), Error> {
        self.reached().map_or(Ok(()), |reason| Err(Error::stopped(reason)))
    }

    /// Pays for the nodes of a search under [`apply`](Self::apply), and then checks the limits.
    ///
    /// # Errors
    /// [`Error::Stopped`], if one has been reached.
    pub fn spend(&mut self, nodes: u64) -> Result<(), Error> {
        self.nodes = self.nodes.map(|left| left.saturating_sub(nodes));
        self.check()
    }

    /// Settings under which a search keeps within these limits too.
    pub fn apply(&self, settings: Settings) -> Settings {
        let time = self.time.map(|limit| limit.saturating_sub(self.clock.elapsed()));
        Settings {
            time_limit: settings.time_limit.into_iter().chain(time).min(),
            node_limit: settings.node_limit.into_iter().chain(self.nodes).min(),
            cancel: self.cancel.clone().or(settings.cancel),
            ..settings
        }
    }

    /// Runs an analysis on a budget of work, which also ends at a limit.
    pub(in crate::solver) fn analyse<T>(
        &self,
        work: u64,
        analysis: impl FnOnce(&mut WorkBudget) -> T,
    ) -> T {
        analysis(&mut WorkBudget::new(work, &mut || self.reached().is_some()))
    }

    /// The error for work that was halted. A cancellation flag may have been cleared since.
    pub(in crate::solver) fn halted(&self) -> Error {
        Error::stopped(self.reached().unwrap_or(Stop::Cancelled))
    }

    pub(in crate::solver) fn reached(&self) -> Option<Stop> {
        if self.cancel.as_ref().is_some_and(|flag| flag.load(Ordering::Relaxed)) {
            Some(Stop::Cancelled)
        } else if self.time.is_some_and(|limit| self.clock.elapsed() >= limit) {
            Some(Stop::Time)
        } else {
            (self.nodes == Some(0)).then_some(Stop::Nodes)
        }
    }
}
