//! The account of one run of branch and bound.

use super::Visit;
use crate::engine::{Budget, Halt, Reply, Sink, Spent};
use crate::work::WorkBudget;

/// The work that an analysis gets even if the budget is spent, so that every run advances.
const LEAST_WORK: u64 = 1 << 17;

/// A run of fewer nodes is not spent on a dive, which is not saved.
const AMPLE_NODES: u64 = 1 << 12;

pub(crate) struct Run<'s> {
    pub(super) sink: &'s mut dyn Sink,
    pub(super) budget: Budget,
    pub work: u64,
    pub nodes: u64,
    found: u64,
    is_listing: bool,
    /// Whether the cost limit has fallen by a solution of this run.
    pub(super) has_improved: bool,
    /// That of an aimed dive, while one is under way.
    pub(super) ceiling: Option<i128>,
}

impl<'s> Run<'s> {
    pub fn new(sink: &'s mut dyn Sink, budget: Budget) -> Run<'s> {
        let is_listing = sink.listens() || sink.wants_witness();
        Run {
            sink,
            budget,
            work: 0,
            nodes: 0,
            found: 0,
            is_listing,
            has_improved: false,
            ceiling: None,
        }
    }

    pub fn spent(self, finished: bool) -> Spent {
        Spent { work: self.work, nodes: self.nodes, solutions: self.found.into(), finished }
    }

    /// The oriented cost past which a node is cut off.
    pub(super) fn limit(&self) -> i128 {
        self.sink.cost_limit().min(self.ceiling.unwrap_or(i128::MAX))
    }

    pub(super) fn has_nodes(&self) -> bool {
        self.nodes < self.budget.nodes
    }

    pub(super) fn is_ample(&self) -> bool {
        self.budget.nodes >= AMPLE_NODES
    }

    /// Whether another node is to be visited. Every run gets its first.
    pub(super) fn goes_on(&mut self) -> bool {
        match self.sink.poll() {
            Halt::Now => false,
            _ if self.nodes == 0 => self.has_nodes(),
            halt => halt == Halt::No && self.has_nodes() && self.work < self.budget.work,
        }
    }

    /// Runs an analysis on what is left of the budget.
    pub(super) fn analyse<T>(&mut self, analysis: impl FnOnce(&mut WorkBudget<'_>) -> T) -> T {
        let limit = self.budget.work.saturating_sub(self.work).max(LEAST_WORK);
        let halt = &mut || self.sink.poll() == Halt::Now;
        let mut work_budget = WorkBudget::new(limit, halt);
        let result = analysis(&mut work_budget);
        self.work += work_budget.spent;
        result
    }

    /// Reports a solution, unless its oriented cost is over the limit.
    pub(super) fn report(&mut self, cost: i128, options: &[u32]) -> Visit {
        let limit = self.sink.cost_limit();
        if cost > limit {
            return Visit::Closed;
        }
        match if self.is_listing { self.sink.found(options) } else { Reply::More } {
            Reply::Refuse => return Visit::Suspended,
            Reply::Count => self.is_listing = false,
            Reply::Pause => self.budget.work = 0,
            Reply::More => {}
        }
        self.found += 1;
        self.has_improved |= self.sink.cost_limit() < limit;
        Visit::Closed
    }
}
