//! What a search has found so far.

use std::collections::{BTreeMap, BTreeSet};

use crate::Count;
use crate::solver::query::Query;

#[derive(Clone, Debug, Default, PartialEq)]
pub(in crate::solver) struct Totals {
    pub count: Count,
    pub nodes: u64,
    pub kept: BTreeSet<Found>,
    pub tally: Tally,
}

/// The number of solutions by size, by cost or by option, or that of classes by size. It has no zeros.
#[derive(Clone, Debug, Default, PartialEq)]
pub(in crate::solver) struct Tally(pub BTreeMap<i128, Count>);

impl Tally {
    pub fn add(&mut self, key: i128, count: &Count) {
        *self.0.entry(key).or_default() += count;
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::solver) struct Found {
    /// Oriented.
    pub cost: i128,
    /// Ascending.
    pub options: Vec<u32>,
}

impl Found {
    pub fn new(query: &Query<'_>, options: &[u32]) -> Found {
        let mut options = options.to_vec();
        options.sort_unstable();
        Found { cost: query.cost(&options), options }
    }
}

impl Totals {
    /// Keeps a solution if it is among the `most` cheapest. It may have been kept before: a
    /// checkpoint can hold both a solution and the subproblem in which it was found.
    pub fn keep(&mut self, query: &Query<'_>, new: Found, most: usize) {
        let shows = |option: &&u32| query.guide.shows(**option);
        let is_same =
            |old: &Found| old.options.iter().filter(shows).eq(new.options.iter().filter(shows));
        if !(query.guide.projects() && self.kept.iter().any(is_same)) {
            self.kept.insert(new);
        }
        while self.kept.len() > most {
            self.kept.pop_last();
        }
    }
}
