//! What a checkpoint holds.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::scheme::Scheme;
use super::totals::Totals;
use crate::engine::{Cube, Decision};
use crate::problem::Sense;
use crate::solver::api::{Report, Shard};
use crate::solver::query::Query;

/// The start of a file's first line, which ends with the format's version.
pub(super) const MAGIC: &str = "quadrille checkpoint ";
pub(super) const VERSION: u32 = 3;

#[derive(Clone, Debug)]
pub(super) struct Contents {
    pub question: u128,
    pub scheme: Scheme,
    pub shard: Option<Shard>,
    /// The best solution that any run was given to start from.
    pub start: Option<Vec<Vec<usize>>>,
    /// By key: a hash of the problem searched, and of what was asked of it.
    pub stages: BTreeMap<u128, Stage>,
    pub answer: Option<Answer>,
}

/// The saved state of one search.
#[derive(Clone, Debug, Default)]
pub(in crate::solver) struct Stage {
    pub totals: Totals,
    /// What remains to be searched, or `None` if the search is done.
    pub cubes: Option<Vec<Cube>>,
    /// Whether it is a side search, which another run may do without.
    pub is_side: bool,
    pub cut: Option<Cut>,
    /// In a shard: the cubes that symmetry gave, from which all the shards are cut.
    pub plan: Vec<Cube>,
    pub hints: Hints,
}

/// What a shard's search is a part of. Shards that have the same role must have the same whole.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::solver) struct Cut {
    /// A hash of the level and of what is asked of it, whatever the encoding.
    pub role: u128,
    /// A hash of the problem and of the cubes that were dealt out.
    pub whole: u128,
}

/// What the methods have found out, by their names. A search is right without it, but slower.
#[derive(Clone, Debug, Default)]
pub(in crate::solver) struct Hints {
    pub lead: Option<String>,
    /// The part of the tree that symmetry had left, when the cubes' masses added up to 1.
    pub scale: Option<f64>,
    pub states: BTreeMap<String, SavedState>,
}

/// What a method has worked out, in its own form.
pub(in crate::solver) type SavedState = Arc<Vec<u64>>;

/// The complete answer of a session, as `merge` needs it.
#[derive(Clone, Debug)]
pub(in crate::solver) struct Answer {
    pub subject: String,
    pub sense: Option<Sense>,
    /// If the best solutions were asked for, how many.
    pub ranks: Option<usize>,
    pub report: Report<Vec<Vec<usize>>>,
}

impl Contents {
    pub fn new(question: u128, scheme: Scheme, shard: Option<Shard>) -> Contents {
        Contents { question, scheme, shard, start: None, stages: BTreeMap::new(), answer: None }
    }
}

impl Stage {
    /// Whether it names only the options, items and symmetries that the query has.
    pub(super) fn fits(&self, query: &Query<'_>) -> bool {
        let is_option = |option: u32| (option as usize) < query.model.option_count();
        let is_valid = |decision| match decision {
            Decision::In(option) | Decision::Out(option) => is_option(option),
            Decision::Gives(entry) | Decision::Withholds(entry) => {
                query.model.items.get(entry.item as usize).is_some_and(|item| !item.primary)
            }
        };
        let members = query.group.as_ref().map_or(&[][..], |group| group.members());
        let fits = |cube: &Cube| {
            cube.decisions().all(is_valid)
                && cube.ties.prefix <= cube.len()
                && cube.ties.elements.iter().all(|element| members.binary_search(element).is_ok())
        };
        self.cubes.iter().flatten().chain(&self.plan).all(fits)
            && self.totals.kept.iter().all(|kept| {
                kept.options.iter().all(|&o| is_option(o)) && kept.cost == query.cost(&kept.options)
            })
    }
}
