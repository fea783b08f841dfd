//! What the searches of a session have spent, and may still spend.

use super::Limits;
use crate::engine::Budget;
use crate::solver::api::{Settings, Stop};

pub(in crate::solver) struct Account {
    /// The time and the cancellation flag.
    pub limits: Limits,
    /// All nodes so far, those before a checkpoint included.
    pub nodes: u64,
    /// The nodes that this run may still visit.
    nodes_left: Option<u64>,
    /// In a side search: what it may still spend, over all the runs of a checkpoint.
    side: Option<Budget>,
    /// Why the whole session has been stopped, if it has.
    pub stop: Option<Stop>,
    /// By method: its work in this run.
    pub work: Vec<(&'static str, u64)>,
}

/// What an account was when a side search began.
pub(in crate::solver) struct Bookmark {
    side: Option<Budget>,
    nodes: u64,
}

impl Account {
    pub fn open(settings: &Settings) -> Account {
        Account {
            limits: Limits::start(settings),
            nodes: 0,
            nodes_left: settings.node_limit,
            side: None,
            stop: None,
            work: Vec::new(),
        }
    }

    /// What may still be spent. Neither figure is 0 unless a limit has been reached.
    pub fn budget(&self) -> Budget {
        let side = self.side.unwrap_or(Budget::work(u64::MAX));
        Budget { nodes: side.nodes.min(self.nodes_left.unwrap_or(u64::MAX)), ..side }
    }

    /// The limits, with that on nodes.
    pub fn limits_left(&self) -> Limits {
        Limits { nodes: self.nodes_left, ..self.limits.clone() }
    }

    /// The seconds since it was opened, if there is a clock.
    pub fn seconds(&self) -> Option<f64> {
        self.limits.clock.seconds()
    }

    pub fn total_work(&self) -> u64 {
        self.work.iter().map(|&(_, work)| work).sum()
    }

    /// Why no more may be spent, if that is so.
    pub fn exhausted(&self) -> Option<Stop> {
        let Budget { work, nodes } = self.budget();
        let is_spent = work == 0 || nodes == 0;
        self.stop.or_else(|| self.limits.reached()).or(is_spent.then_some(Stop::Nodes))
    }

    /// The limit that has been reached, if any. That stops the session, or its side search.
    pub fn check(&mut self) -> Option<Stop> {
        let stop = self.exhausted()?;
        self.stopped(stop);
        Some(stop)
    }

    /// Accounts for nodes that an earlier run visited.
    pub fn recall(&mut self, nodes: u64) {
        self.nodes = self.nodes.saturating_add(nodes);
        if let Some(side) = &mut self.side {
            side.nodes = side.nodes.saturating_sub(nodes);
        }
    }

    pub fn spend(&mut self, method: &'static str, nodes: u64, work: u64) {
        self.recall(nodes);
        self.nodes_left = self.nodes_left.map(|left| left.saturating_sub(nodes));
        if let Some(side) = &mut self.side {
            side.work = side.work.saturating_sub(work);
        }
        match self.work.iter_mut().find(|(name, _)| *name == method) {
            Some((_, total)) => *total += work,
            None => self.work.push((method, work)),
        }
    }

    /// Notes that a search was stopped. A side search may be stopped alone.
    pub fn stopped(&mut self, stop: Stop) {
        let only_side = match stop {
            Stop::Nodes => self.side.is_some_and(|side| side.nodes == 0 || side.work == 0),
            Stop::Visitor => self.side.is_some(),
            _ => false,
        };
        if !only_side {
            self.stop.get_or_insert(stop);
        }
    }

    pub fn is_side(&self) -> bool {
        self.side.is_some()
    }

    pub fn begin_side(&mut self, budget: Budget) -> Bookmark {
        Bookmark { side: self.side.replace(budget), nodes: self.nodes }
    }

    /// Ends a side search. If it lay within another, that one pays for its nodes.
    pub fn end_side(&mut self, before: Bookmark) {
        let spent = self.nodes - before.nodes;
        let rest = |side: Budget| Budget { nodes: side.nodes.saturating_sub(spent), ..side };
        self.side = before.side.map(rest);
    }
}
