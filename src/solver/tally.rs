//! What a stage has found so far.

use std::collections::BTreeSet;

use super::query::Query;
use crate::Count;

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Tally {
    pub count: Count,
    pub nodes: u64,
    pub kept: BTreeSet<Kept>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Kept {
    /// Oriented.
    pub cost: i128,
    /// Ascending.
    pub options: Vec<u32>,
}

impl Kept {
    pub fn new(query: &Query<'_>, options: &[u32]) -> Kept {
        let mut options = options.to_vec();
        options.sort_unstable();
        Kept { cost: query.cost(&options), options }
    }
}

impl Tally {
    /// Keeps a solution if it is among the `most` cheapest. It may have been kept before: a
    /// checkpoint can hold both a solution and the subproblem in which it was found.
    pub fn keep(&mut self, query: &Query<'_>, new: Kept, most: usize) {
        let shows = |option: &&u32| query.guide.shows(**option);
        let is_same =
            |old: &Kept| old.options.iter().filter(shows).eq(new.options.iter().filter(shows));
        if !(query.guide.projects() && self.kept.iter().any(is_same)) {
            self.kept.insert(new);
        }
        while self.kept.len() > most {
            self.kept.pop_last();
        }
    }
}
