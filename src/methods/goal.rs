//! What a search is asked for: one type, from the front door to the methods.
//!
//! A method never meets `Sample` or `Random`, which the solver answers by other goals.

/// What to find out. When there is an optimum to look for, all but `Best` range over the optimal
/// solutions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Goal {
    /// One solution.
    First,
    /// The number of solutions, and one of them.
    Count,
    /// This many of the cheapest solutions (or the costliest, when maximising), the best first.
    Best(usize),
    /// This many solutions, each drawn uniformly and independently, as the seed decides.
    Sample(usize),
    /// The number of solutions with each number of options: see [`Report::counts`](crate::Report::counts).
    #[doc(alias = "distribution", alias = "polynomial")]
    BySize,
    /// The number of solutions of each cost: see [`Report::counts`](crate::Report::counts).
    ByCost,
    /// The number of solutions that hold each option: see [`Report::marginals`](crate::Report::marginals).
    Marginals,
    /// One solution, in about the time of the first, and another for another seed. Unlike a sample, it
    /// is not uniform.
    Random,
    /// Up to this many solutions, all different.
    Several(usize),
    /// Every solution, and their number. A run that resumes from a checkpoint has only those that the
    /// earlier runs did not. To take them one at a time, [`visit`](crate::Solver::visit) them.
    All,
}

impl Goal {
    /// Whether its report has a count.
    pub(crate) fn counts(self) -> bool {
        matches!(self, Goal::Count | Goal::All) || self.is_breakdown()
    }

    /// Whether it is a count that is broken down.
    pub(crate) fn is_breakdown(self) -> bool {
        matches!(self, Goal::BySize | Goal::ByCost | Goal::Marginals)
    }

    /// Whether any one solution that is good enough will do.
    pub(crate) fn is_single(self) -> bool {
        matches!(self, Goal::First | Goal::Best(1))
    }

    /// Whether a solution that is found out of turn is of use.
    pub(crate) fn finds(self) -> bool {
        matches!(self, Goal::First | Goal::Several(_) | Goal::All)
    }

    /// The name and the number that checkpoints hash for it. They must never change.
    pub(crate) fn stored(self) -> (&'static str, usize) {
        match self {
            Goal::First => ("find", 1),
            Goal::Several(n) => ("find", n),
            Goal::Count => ("count", 0),
            Goal::All => ("visit", 0),
            Goal::Best(k) => ("best", k),
            Goal::Sample(n) => ("sample", n),
            Goal::Random => ("random", 0),
            Goal::BySize => ("by size", 0),
            Goal::ByCost => ("by cost", 0),
            Goal::Marginals => ("marginals", 0),
        }
    }
}
