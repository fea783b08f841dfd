//! All the solutions of a question, as one value that answers many more.

use std::fmt;
use std::sync::Arc;

use crate::Count;
use crate::dag::{Counts, Dag, Detours, Walk};
use crate::random::Random;
use crate::solver::api::{Error, OwnedSolution};
use crate::solver::goals::Ranked;
use crate::work::WorkBudget;

/// All the solutions of a question, as a decision diagram. See [`Solver::diagram`](crate::Solver::diagram).
///
/// It can hold vastly more solutions than could be listed. Each call takes at most one or two passes
/// over it, unless it says otherwise. It owns its payloads, is cheap to clone, and can be shared between
/// threads.
///
/// ```
/// use quadrille::{Builder, Count};
///
/// // Climb 90 stairs, by one or two at a time.
/// let mut builder = Builder::new();
/// builder.primary(0..90);
/// for (from, stairs) in (0..90).flat_map(|from| [(from, 1), (from, 2)]) {
///     if from + stairs <= 90 {
///         builder.option((from, stairs), from..from + stairs);
///     }
/// }
/// let climbs = builder.build()?.solver().diagram()?;
///
/// assert_eq!(*climbs.count(), 4_660_046_610_375_530_309);
/// assert_eq!(*climbs.forbid_where(|&(from, stairs)| from >= 2 && stairs == 2).count(), 3);
///
/// let millionth = climbs.nth(&Count::from(999_999)).expect("there are more");
/// assert_eq!(climbs.rank(millionth.options()), Some(Count::from(999_999)));
///
/// let by_steps = climbs.with_costs(|_, _| 1);
/// assert_eq!(by_steps.best(1)[0].cost(), 45);
/// assert_eq!(by_steps.count_within(46), 1 + 1035);
/// # Ok::<(), quadrille::Error>(())
/// ```
#[doc(alias = "zdd", alias = "bdd")]
pub struct Diagram<P = ()> {
    family: Family,
    payloads: Arc<[P]>,
}

/// A diagram without its payloads, so that what follows is compiled once.
#[derive(Clone)]
struct Family {
    graph: Arc<Ranked>,
    /// By option.
    costs: Arc<[i64]>,
}

impl<P> Diagram<P> {
    pub(super) fn new(graph: Ranked, payloads: Arc<[P]>, costs: &[i64]) -> Diagram<P> {
        let mut costs = costs.to_vec();
        costs.resize(payloads.len(), 0);
        Diagram { family: Family { graph: Arc::new(graph), costs: costs.into() }, payloads }
    }

    /// The number of solutions. It takes no time.
    pub fn count(&self) -> &Count {
        self.family.graph.counts.total()
    }

    /// The number of its edges, with which the time of a call grows.
    pub fn size(&self) -> usize {
        self.family.graph.dag.edge_count()
    }

    /// The payload of every option of the problem, by option number.
    pub fn payloads(&self) -> &[P] {
        &self.payloads
    }

    /// The solutions that hold all the options with these numbers.
    ///
    /// # Errors
    /// If the problem has no such option.
    pub fn given(&self, options: impl IntoIterator<Item = usize>) -> Result<Diagram<P>, Error> {
        let marks = self.family.marks(&mut options.into_iter())?;
        Ok(self.with(self.family.holding(&marks, true)))
    }

    /// The solutions that hold none of the options with these numbers.
    ///
    /// # Errors
    /// If the problem has no such option.
    pub fn forbid(&self, options: impl IntoIterator<Item = usize>) -> Result<Diagram<P>, Error> {
        let marks = self.family.marks(&mut options.into_iter())?;
        Ok(self.with(self.family.holding(&marks, false)))
    }

    /// Like [`given`](Self::given), for every option whose payload passes the test.
    #[must_use]
    pub fn given_where(&self, test: impl FnMut(&P) -> bool) -> Diagram<P> {
        let marks: Vec<bool> = self.payloads.iter().map(test).collect();
        self.with(self.family.holding(&marks, true))
    }

    /// Like [`forbid`](Self::forbid), for every option whose payload passes the test.
    #[must_use]
    pub fn forbid_where(&self, test: impl FnMut(&P) -> bool) -> Diagram<P> {
        let marks: Vec<bool> = self.payloads.iter().map(test).collect();
        self.with(self.family.holding(&marks, false))
    }

    /// The same solutions under other costs. `cost` is given each option's number and payload. For the
    /// costliest solutions, negate them.
    #[must_use]
    pub fn with_costs(&self, cost: impl FnMut(usize, &P) -> i64) -> Diagram<P> {
        self.with(Family { graph: self.family.graph.clone(), costs: self.by_option(cost).into() })
    }

    /// The number of solutions with each number of options, ascending and without zeros. It takes a pass
    /// for each size.
    pub fn by_size(&self) -> Vec<(usize, Count)> {
        self.family.by_size()
    }

    /// The number of solutions of each cost, ascending and without zeros. Time and memory grow with the
    /// number of different costs.
    pub fn by_cost(&self) -> Vec<(i128, Count)> {
        self.family.by_cost(i128::MAX)
    }

    /// The number of solutions that cost at most `ceiling`. Time and memory grow with the number of
    /// different costs up to that.
    pub fn count_within(&self, ceiling: i128) -> Count {
        self.family.by_cost(ceiling).into_iter().map(|(_, count)| count).sum()
    }

    /// By option: the number of solutions that hold it.
    pub fn marginals(&self) -> Vec<Count> {
        self.family.marginals()
    }

    /// The place of a solution in the order of [`iter`](Self::iter), from 0, or `None` if these options
    /// are not one.
    pub fn rank(&self, options: &[usize]) -> Option<Count> {
        self.family.rank(options)
    }

    /// The sum, over all solutions, of the product of their options' weights. `weight` is given each
    /// option's number and payload.
    #[doc(alias = "partition_function")]
    pub fn total_weight(&self, weight: impl FnMut(usize, &P) -> u64) -> Count {
        self.family.weighed(self.by_option(weight)).total().clone()
    }

    fn with(&self, family: Family) -> Diagram<P> {
        Diagram { family, payloads: self.payloads.clone() }
    }

    fn by_option<T>(&self, mut value: impl FnMut(usize, &P) -> T) -> Vec<T> {
        self.payloads.iter().enumerate().map(|(option, payload)| value(option, payload)).collect()
    }
}

impl<P: Clone> Diagram<P> {
    /// The solution at this place in the order of [`iter`](Self::iter), from 0, or `None` if there are
    /// too few. It follows one way down the diagram.
    pub fn nth(&self, rank: &Count) -> Option<OwnedSolution<P>> {
        let counts = &self.family.graph.counts;
        (rank < self.count()).then(|| self.solution(&self.family.unrank(counts, rank.clone())))
    }

    /// Every solution, in an order that depends on the question alone.
    pub fn iter(&self) -> impl Iterator<Item = OwnedSolution<P>> + use<P> {
        self.walk(Walk::new())
    }

    /// The solutions that cost at most `ceiling`, in the same order. It meets no others on the way.
    pub fn iter_within(&self, ceiling: i128) -> impl Iterator<Item = OwnedSolution<P>> + use<P> {
        self.walk(Walk::within(self.family.detours(), ceiling))
    }

    /// Up to `most` of the cheapest solutions, the cheapest first.
    pub fn best(&self, most: usize) -> Vec<OwnedSolution<P>> {
        self.family.best(most).iter().map(|options| self.solution(options)).collect()
    }

    /// Solutions that are drawn uniformly and independently, without end, unless there is none.
    pub fn samples(&self, seed: u64) -> impl Iterator<Item = OwnedSolution<P>> + use<P> {
        self.draws(None, seed)
    }

    /// Like [`samples`](Self::samples), but a solution's chance is in proportion to the product of its
    /// options' weights.
    pub fn weighted_samples<W: FnMut(usize, &P) -> u64>(
        &self,
        weight: W,
        seed: u64,
    ) -> impl Iterator<Item = OwnedSolution<P>> + use<P, W> {
        self.draws(Some(self.family.weighed(self.by_option(weight))), seed)
    }

    fn walk(&self, mut walk: Walk) -> impl Iterator<Item = OwnedSolution<P>> + use<P> {
        let diagram = self.clone();
        std::iter::from_fn(move || Some(diagram.solution(walk.next(&diagram.family.graph.dag)?)))
    }

    fn draws(
        &self,
        weighed: Option<Counts>,
        seed: u64,
    ) -> impl Iterator<Item = OwnedSolution<P>> + use<P> {
        let diagram = self.clone();
        let mut random = Random::new(seed);
        std::iter::from_fn(move || {
            let counts = weighed.as_ref().unwrap_or(&diagram.family.graph.counts);
            if counts.total().is_zero() {
                return None;
            }
            let rank = random.below_count(counts.total());
            Some(diagram.solution(&diagram.family.unrank(counts, rank)))
        })
    }

    fn solution(&self, options: &[u32]) -> OwnedSolution<P> {
        OwnedSolution::new(options, &self.payloads, &self.family.costs)
    }
}

/// Runs a pass, which nothing stops.
fn whole<T>(pass: impl FnOnce(&mut WorkBudget) -> Option<T>) -> T {
    let never = &mut || false;
    pass(&mut WorkBudget::new(u64::MAX, never).with_memory(usize::MAX)).expect("there is no limit")
}

impl Family {
    /// By option: whether it is one of these.
    fn marks(&self, options: &mut dyn Iterator<Item = usize>) -> Result<Vec<bool>, Error> {
        let count = self.costs.len();
        let mut marks = vec![false; count];
        for option in options {
            *marks.get_mut(option).ok_or_else(|| Error::no_option(option, count))? = true;
        }
        Ok(marks)
    }

    /// The solutions that hold all the marked options, or none. They are the cheapest under costs that
    /// say so, if those are as cheap as can be.
    fn holding(&self, marks: &[bool], holds: bool) -> Family {
        let price = if holds { -1 } else { 1 };
        let detours = self.detours_by(&|option| price * i128::from(marks[option as usize]));
        let marked = marks.iter().filter(|&&mark| mark).count() as i128;
        let dag = if detours.least == (price * marked).min(0) && !self.graph.dag.is_empty() {
            whole(|budget| detours.cheapest(&self.graph.dag, budget))
        } else {
            Dag::empty()
        };
        let counts = whole(|budget| Counts::new(&dag, Vec::new(), budget));
        Family { graph: Arc::new(Ranked { dag, counts }), costs: self.costs.clone() }
    }

    fn by_size(&self) -> Vec<(usize, Count)> {
        let tally =
            whole(|budget| self.detours_by(&|_| 1).tally(&self.graph.dag, i128::MAX, budget));
        tally.into_iter().map(|(size, count)| (size as usize, count)).collect()
    }

    fn by_cost(&self, ceiling: i128) -> Vec<(i128, Count)> {
        whole(|budget| self.detours().tally(&self.graph.dag, ceiling, budget))
    }

    fn marginals(&self) -> Vec<Count> {
        whole(|budget| self.graph.counts.marginals(&self.graph.dag, self.costs.len(), budget))
    }

    fn best(&self, most: usize) -> Vec<Vec<u32>> {
        whole(|budget| self.detours().best(&self.graph.dag, most, budget))
    }

    fn weighed(&self, weights: Vec<u64>) -> Counts {
        whole(|budget| Counts::new(&self.graph.dag, weights, budget))
    }

    fn rank(&self, options: &[usize]) -> Option<Count> {
        let Ranked { dag, counts } = &*self.graph;
        let marks = self.marks(&mut options.iter().copied()).ok()?;
        let detours = self.detours_by(&|option| if marks[option as usize] { -1 } else { 1 });
        let is_solution = detours.least == -(options.len() as i128) && !dag.is_empty();
        is_solution.then(|| counts.rank(dag, &detours.complete(dag, Vec::new())))
    }

    fn unrank(&self, counts: &Counts, rank: Count) -> Vec<u32> {
        let mut options = Vec::new();
        counts.unrank(&self.graph.dag, rank, &mut options);
        options
    }

    fn detours(&self) -> Detours {
        self.detours_by(&|option| self.costs[option as usize].into())
    }

    fn detours_by(&self, cost: &dyn Fn(u32) -> i128) -> Detours {
        whole(|budget| Detours::new(&self.graph.dag, cost, budget))
    }
}

impl<P> Clone for Diagram<P> {
    fn clone(&self) -> Self {
        self.with(self.family.clone())
    }
}

impl<P> fmt::Debug for Diagram<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Diagram")
            .field("count", self.count())
            .field("size", &self.size())
            .finish_non_exhaustive()
    }
}
