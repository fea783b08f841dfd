//! A solution, in the user's own terms.

use std::fmt;
use std::hash::Hash;

use crate::Problem;

/// A set of options that solves a [`Problem`].
pub struct Solution<'p, I, P = (), C = ()> {
    problem: &'p Problem<I, P, C>,
    options: Vec<usize>,
}

impl<'p, I, P, C> Solution<'p, I, P, C> {
    pub(in crate::solver) fn new(problem: &'p Problem<I, P, C>, options: &[u32]) -> Self {
        let mut options: Vec<usize> = options.iter().map(|&option| option as usize).collect();
        options.sort_unstable();
        Solution { problem, options }
    }

    /// Turns the solution that was made from the list `old` into that of `new`.
    pub(in crate::solver) fn change(&mut self, old: &mut Vec<u32>, new: &[u32]) {
        super::sorting::resort(&mut self.options, old, new);
    }

    /// The numbers of the options, ascending.
    pub fn options(&self) -> &[usize] {
        &self.options
    }

    /// The payloads of the options, in the same order.
    pub fn payloads(&self) -> impl ExactSizeIterator<Item = &'p P> {
        let payloads = self.problem.payloads();
        self.options.iter().map(move |&option| &payloads[option])
    }

    /// The sum of the options' costs, in a type that it cannot overflow.
    pub fn cost(&self) -> i128 {
        self.options.iter().map(|&option| i128::from(self.problem.model.cost(option as u32))).sum()
    }

    /// A copy that does not borrow the problem, to keep or to send to another thread.
    ///
    /// ```
    /// let solution = {
    ///     let mut builder = quadrille::Builder::new();
    ///     builder.primary(["Monday"]).option("Ann", ["Monday"]).cost(3);
    ///     builder.build()?.solver().first()?.expect("Ann is free").into_owned()
    /// };
    /// assert_eq!((solution.payloads(), solution.cost()), (&["Ann"][..], 3));
    /// # Ok::<(), quadrille::Error>(())
    /// ```
    pub fn into_owned(self) -> OwnedSolution<P>
    where
        P: Clone,
    {
        let payloads = self.payloads().cloned().collect();
        let cost = self.cost();
        OwnedSolution { options: self.options, payloads, cost }
    }

    /// The colour that the solution gives an item, if it gives one. It looks through the whole
    /// solution.
    #[doc(alias = "color")]
    pub fn colour(&self, item: &I) -> Option<&'p C>
    where
        I: Eq + Hash,
    {
        let item = self.problem.item_number(item)?;
        let mut entries = self.options.iter().flat_map(|&o| self.problem.model.row(o as u32));
        self.problem.colour_name(entries.find(|entry| entry.item == item)?.colour)
    }
}

/// It is written as an [`OwnedSolution`], and can be read back as one.
#[cfg(feature = "serde")]
impl<I, P: serde::Serialize, C> serde::Serialize for Solution<'_, I, P, C> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let options = self.options.clone();
        let payloads = self.payloads().collect();
        OwnedSolution::<&P> { options, payloads, cost: self.cost() }.serialize(serializer)
    }
}

/// Gives the payloads, like [`Solution::payloads`].
impl<'p, I, P, C> IntoIterator for Solution<'p, I, P, C> {
    type Item = &'p P;
    type IntoIter = std::vec::IntoIter<&'p P>;

    fn into_iter(self) -> Self::IntoIter {
        self.payloads().collect::<Vec<_>>().into_iter()
    }
}

impl<I, P, C> Clone for Solution<'_, I, P, C> {
    fn clone(&self) -> Self {
        Solution { problem: self.problem, options: self.options.clone() }
    }
}

/// Solutions are equal if they have the same option numbers.
impl<I, P, C> PartialEq for Solution<'_, I, P, C> {
    fn eq(&self, other: &Self) -> bool {
        self.options == other.options
    }
}

impl<I, P, C> Eq for Solution<'_, I, P, C> {}

impl<I, P, C> fmt::Debug for Solution<'_, I, P, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Solution").field(&self.options).finish()
    }
}

/// A solution with its own copies of its payloads. See [`Solution::into_owned`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct OwnedSolution<P = ()> {
    options: Vec<usize>,
    payloads: Vec<P>,
    cost: i128,
}

impl<P> OwnedSolution<P> {
    /// The solution of some options, given the payloads and the costs of all.
    pub(in crate::solver) fn new(options: &[u32], payloads: &[P], costs: &[i64]) -> OwnedSolution<P>
    where
        P: Clone,
    {
        let mut options: Vec<usize> = options.iter().map(|&option| option as usize).collect();
        options.sort_unstable();
        let payloads = options.iter().map(|&option| payloads[option].clone()).collect();
        let cost = options.iter().map(|&option| i128::from(costs[option])).sum();
        OwnedSolution { options, payloads, cost }
    }

    /// The numbers of the options, ascending.
    pub fn options(&self) -> &[usize] {
        &self.options
    }

    /// The payloads of the options, in the same order.
    pub fn payloads(&self) -> &[P] {
        &self.payloads
    }

    /// The sum of the options' costs.
    pub fn cost(&self) -> i128 {
        self.cost
    }
}

/// Gives the payloads.
impl<P> IntoIterator for OwnedSolution<P> {
    type Item = P;
    type IntoIter = std::vec::IntoIter<P>;

    fn into_iter(self) -> Self::IntoIter {
        self.payloads.into_iter()
    }
}

/// Whether a problem has no solution, one or several. See
/// [`Solver::uniqueness`](crate::Solver::uniqueness).
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Uniqueness<S> {
    /// There is no solution.
    None,
    /// This is the only one.
    One(S),
    /// These are two of them.
    Several(S, S),
}
