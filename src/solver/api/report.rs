//! What a search tells.

use std::fmt;

use crate::Count;
#[cfg(doc)]
use crate::Goal;
use crate::sort;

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
    pub(in crate::solver) stop: Option<Stop>,
    pub(in crate::solver) solutions: Vec<S>,
    /// For [`Goal::Best`]: the cost of each solution.
    pub(in crate::solver) costs: Vec<i64>,
    pub(in crate::solver) count: Option<Count>,
    pub(in crate::solver) counts: Option<Vec<(i64, Count)>>,
    pub(in crate::solver) marginals: Option<Vec<Count>>,
    pub(in crate::solver) value: Option<i64>,
    pub(in crate::solver) bound: Option<i64>,
    pub(in crate::solver) nodes: u64,
    pub(in crate::solver) fingerprint: u128,
    pub(in crate::solver) notes: Vec<String>,
    pub(in crate::solver) seed: Option<u64>,
    pub(in crate::solver) method: Option<&'static str>,
    pub(in crate::solver) has_proof: bool,
    /// By method.
    pub(in crate::solver) work: Vec<(&'static str, u64)>,
}

/// A complete report of nothing.
impl<S> Default for Report<S> {
    fn default() -> Report<S> {
        Report {
            stop: None,
            solutions: Vec::new(),
            costs: Vec::new(),
            count: None,
            counts: None,
            marginals: None,
            value: None,
            bound: None,
            nodes: 0,
            fingerprint: 0,
            notes: Vec::new(),
            seed: None,
            method: None,
            has_proof: false,
            work: Vec::new(),
        }
    }
}

impl<S> Report<S> {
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

    /// For [`Goal::BySize`] and [`Goal::ByCost`]: each size or cost that a solution has, ascending,
    /// with the number of such solutions. Under a projection, only projected options have a size.
    pub fn counts(&self) -> Option<&[(i64, Count)]> {
        self.counts.as_deref()
    }

    /// For [`Goal::Marginals`]: by option, or by vertex for a question about a graph, the number of
    /// solutions that hold it. An option outside a projection has 0.
    pub fn marginals(&self) -> Option<&[Count]> {
        self.marginals.as_deref()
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

    /// The seed under which the answer was found. For a sample that comes from the checkpoint of an
    /// earlier release, it is not known.
    pub fn seed(&self) -> Option<u64> {
        self.seed
    }

    /// The name of the [method](crate::Engine) that gave the answer. It is `None` if the search was
    /// stopped, or if a checkpoint or a construction made a search needless. The names may change
    /// between releases.
    pub fn method(&self) -> Option<&'static str> {
        self.method
    }

    /// Whether a proof of this report has been written, as was asked.
    pub fn has_proof(&self) -> bool {
        self.has_proof
    }

    /// The methods that ran, each with its share of the work of this run, the largest first.
    pub fn methods(&self) -> impl ExactSizeIterator<Item = (&'static str, f64)> + use<S> {
        let mut methods = self.work.clone();
        sort::by_key(&mut methods, |&(_, work)| std::cmp::Reverse(work));
        let total = methods.iter().map(|&(_, work)| work as f64).sum::<f64>().max(1.0);
        methods.into_iter().map(move |(name, work)| (name, work as f64 / total))
    }

    /// The same report, with each solution turned into something else.
    pub fn map<T>(mut self, map: impl FnMut(S) -> T) -> Report<T> {
        let solutions = std::mem::take(&mut self.solutions);
        self.with_solutions(solutions.into_iter().map(map).collect())
    }

    pub(in crate::solver) fn with_solutions<T>(self, solutions: Vec<T>) -> Report<T> {
        let Report { stop, costs, count, value, bound, nodes, fingerprint, .. } = self;
        let Report { counts, marginals, notes, seed, method, has_proof, work, .. } = self;
        Report {
            stop,
            solutions,
            costs,
            count,
            counts,
            marginals,
            value,
            bound,
            nodes,
            fingerprint,
            notes,
            seed,
            method,
            has_proof,
            work,
        }
    }
}

/// For an [adapter](crate::adapter), to tell an answer in its own terms.
impl<S> Report<S> {
    /// Adds a solution.
    pub fn with_solution(mut self, solution: S) -> Report<S> {
        self.solutions.push(solution);
        self
    }

    /// Puts a solution in the place of those that it has.
    pub fn with_best(self, solution: S) -> Report<S> {
        Report { solutions: vec![solution], ..self }
    }

    /// Sets the [`counts`](Self::counts).
    pub fn with_counts(self, counts: Vec<(i64, Count)>) -> Report<S> {
        Report { counts: Some(counts), ..self }
    }

    /// Sets the [`marginals`](Self::marginals).
    pub fn with_marginals(self, marginals: Vec<Count>) -> Report<S> {
        Report { marginals: Some(marginals), ..self }
    }

    /// Adds notes, unless it has them.
    pub fn with_notes(mut self, notes: impl IntoIterator<Item = String>) -> Report<S> {
        for note in notes {
            if !self.notes.contains(&note) {
                self.notes.push(note);
            }
        }
        self
    }

    /// Gives each solution its value. An optimum or a bound that is known only as a cost has
    /// `offset` added.
    pub fn valued(self, offset: i64, value: impl Fn(&S) -> i64) -> Report<S> {
        let shift = |cost: Option<i64>| cost.map(|cost| cost.saturating_add(offset));
        Report {
            costs: self.solutions.iter().take(self.costs.len()).map(&value).collect(),
            value: self.solution().map(&value).or(shift(self.value)),
            bound: shift(self.bound),
            ..self
        }
    }
}
