//! What a search is asked for, and what it tells.

use std::fmt;

use super::Error;
use crate::Count;

/// What to find out. When there is an optimum to look for, all but `Best` range over the optimal
/// solutions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Goal {
    /// One solution.
    First,
    /// The number of solutions, and one of them.
    Count,
    /// So many of the cheapest solutions (or the dearest, when maximising), the best first.
    Best(usize),
    /// So many solutions, each drawn uniformly and independently, as the seed decides.
    Sample(usize),
}

/// Why a search ended before it was complete.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Stop {
    /// The time limit was reached.
    Time,
    /// The node limit was reached.
    Nodes,
    /// The solution limit was reached.
    Solutions,
    /// The cancellation flag was set.
    Cancelled,
    /// The visitor asked for no more.
    Visitor,
}

impl fmt::Display for Stop {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Stop::Time => "the time limit was reached",
            Stop::Nodes => "the node limit was reached",
            Stop::Solutions => "the solution limit was reached",
            Stop::Cancelled => "it was cancelled",
            Stop::Visitor => "the visitor asked for no more",
        })
    }
}

/// The result of a search, complete or not, with solutions of type `S`.
///
/// Look at [`stop`](Self::stop) first. A search that was stopped keeps what it found, but its
/// count is only a lower bound, and its lack of a solution proves nothing.
#[derive(Clone, Debug)]
#[must_use = "a search may have been stopped before it was complete"]
pub struct Report<S> {
    pub(crate) stop: Option<Stop>,
    pub(crate) solutions: Vec<S>,
    /// For [`Goal::Best`]: the cost of each solution.
    pub(crate) costs: Vec<i64>,
    pub(crate) count: Option<Count>,
    pub(crate) value: Option<i64>,
    pub(crate) bound: Option<i64>,
    pub(crate) nodes: u64,
    pub(crate) fingerprint: u128,
    pub(crate) notes: Vec<String>,
}

impl<S> Report<S> {
    /// A complete report of nothing.
    pub(crate) fn default() -> Report<S> {
        Report {
            stop: None,
            solutions: Vec::new(),
            costs: Vec::new(),
            count: None,
            value: None,
            bound: None,
            nodes: 0,
            fingerprint: 0,
            notes: Vec::new(),
        }
    }

    /// Why the search ended early, or `None` if it is complete.
    pub fn stop(&self) -> Option<Stop> {
        self.stop
    }

    /// Whether the search ran to its end.
    pub fn is_complete(&self) -> bool {
        self.stop.is_none()
    }

    /// A solution, if one was found: the best, where that means something.
    pub fn solution(&self) -> Option<&S> {
        self.solutions.first()
    }

    /// The solutions that were kept: several for [`Goal::Best`] and [`Goal::Sample`].
    pub fn solutions(&self) -> &[S] {
        &self.solutions
    }

    /// Takes out the [`solutions`](Self::solutions).
    pub fn into_solutions(self) -> Vec<S> {
        self.solutions
    }

    /// The number of solutions counted or visited, if that was asked.
    pub fn count(&self) -> Option<&Count> {
        self.count.as_ref()
    }

    /// The best value that a solution was found to have, if an optimum was asked.
    pub fn value(&self) -> Option<i64> {
        self.value
    }

    /// A value that no solution beats. It equals [`value`](Self::value) once that is proved best.
    pub fn bound(&self) -> Option<i64> {
        self.bound
    }

    /// The nodes of the search tree that were visited, those before a checkpoint included.
    pub fn nodes(&self) -> u64 {
        self.nodes
    }

    /// A hash of the problem.
    pub fn fingerprint(&self) -> u128 {
        self.fingerprint
    }

    /// The constructions and theorems that the answer rests on besides search, a sentence each.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    pub(crate) fn map<T>(mut self, map: impl FnMut(S) -> T) -> Report<T> {
        let solutions = std::mem::take(&mut self.solutions).into_iter().map(map).collect();
        let Report { stop, costs, count, value, bound, nodes, fingerprint, notes, .. } = self;
        Report { stop, solutions, costs, count, value, bound, nodes, fingerprint, notes }
    }

    /// The report, if it is complete.
    pub(crate) fn complete(self) -> Result<Report<S>, Error> {
        match self.stop {
            Some(reason) => Err(Error::Stopped { reason, report: Box::new(self.map(drop)) }),
            None => Ok(self),
        }
    }
}

/// How far a search has come. See [`Settings::progress`](crate::Settings::progress).
///
/// A question may take several searches, such as one for each size. The fraction, the count and
/// the time left are those of the present one.
#[derive(Clone, Debug)]
pub struct Progress {
    pub(super) fraction: f64,
    pub(super) count: Count,
    pub(super) value: Option<i64>,
    pub(super) nodes: u64,
    pub(super) seconds_left: Option<f64>,
}

impl Progress {
    /// A guess at the part that is done, from 0 to 1.
    pub fn fraction(&self) -> f64 {
        self.fraction
    }

    /// The solutions counted so far.
    pub fn count(&self) -> &Count {
        &self.count
    }

    /// The best value so far, if an optimum was asked.
    pub fn value(&self) -> Option<i64> {
        self.value
    }

    /// The nodes visited so far.
    pub fn nodes(&self) -> u64 {
        self.nodes
    }

    /// A guess at the time left, once there is something to go on.
    pub fn seconds_left(&self) -> Option<f64> {
        self.seconds_left
    }
}
