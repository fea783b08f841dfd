//! What is allowed in a problem, but seldom meant.

use std::fmt::{self, Debug};
use std::hash::BuildHasher;

use hashbrown::HashTable;

use super::{Model, Problem};
use crate::sort;

/// Something doubtful about a problem. See [`Problem::warnings`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Warning<'p, I> {
    /// All the options together hold a primary item less often than its lower bound, so there is no
    /// solution.
    #[non_exhaustive]
    TooFewOptions {
        /// The item.
        item: &'p I,
        /// How many times they hold it.
        options: usize,
        /// Its lower bound.
        needed: usize,
    },
    /// An option has no primary item, so it is never chosen. It keeps its number.
    #[non_exhaustive]
    NoPrimaryItem {
        /// The option's number.
        option: usize,
    },
}

impl<I: Debug> fmt::Display for Warning<'_, I> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Warning::TooFewOptions { item, options: 0, .. } => {
                write!(f, "no option covers item {item:?}, so there is no solution")
            }
            Warning::TooFewOptions { item, options, needed } => write!(
                f,
                "item {item:?} must be held {needed} times but can be held only {options}, so there is no solution"
            ),
            Warning::NoPrimaryItem { option } => {
                write!(f, "option {option} has no primary item, so it is never chosen")
            }
        }
    }
}

impl<I, P, C> Problem<I, P, C> {
    /// Items that cannot be covered, then options that cannot be chosen. Look here first when a
    /// problem has fewer solutions than you expect.
    pub fn warnings(&self) -> Vec<Warning<'_, I>> {
        let model = &self.model;
        let starved = model.starved_items().map(|(item, options, needed)| Warning::TooFewOptions {
            item: &self.items[item as usize],
            options,
            needed,
        });
        let idle = model.options().filter(|&option| !model.is_choosable(option));
        starved.chain(idle.map(|o| Warning::NoPrimaryItem { option: o as usize })).collect()
    }
}

impl Model {
    /// The number of options that hold each item.
    pub fn item_sizes(&self) -> Vec<u32> {
        let mut sizes = vec![0; self.items.len()];
        for entry in &self.entries {
            sizes[entry.item as usize] += 1;
        }
        sizes
    }

    /// Each item that is held too seldom, with that number of times and its lower bound.
    pub fn starved_items(&self) -> impl Iterator<Item = (u32, usize, usize)> {
        let items = (0..).zip(self.supplies()).zip(&self.items);
        let starved = items.filter(|((_, size), item)| *size < item.lo);
        starved.map(|((number, size), item)| (number, size as usize, item.lo as usize))
    }

    /// Each choosable option that has the entries and the cost of an earlier one, after the first
    /// such. Only a file is searched for these: in a builder, their payloads tell them apart.
    pub fn equal_options(&self) -> impl Iterator<Item = (u32, u32)> {
        let hasher = foldhash::quality::RandomState::default();
        let hash = move |&option: &u32| {
            let hashes = self.terms(option).map(|term| hasher.hash_one(term));
            hashes.fold(hasher.hash_one(self.cost(option)), u64::wrapping_add)
        };
        let key = |option| {
            let mut terms: Vec<_> = self.terms(option).collect();
            sort::by_key(&mut terms, |(entry, _)| entry.item);
            (terms, self.cost(option))
        };
        let mut firsts = HashTable::with_capacity(self.option_count());
        self.options().filter(|&option| self.is_choosable(option)).filter_map(move |option| {
            let sum = hash(&option);
            let is_equal = |first: &u32| hash(first) == sum && key(*first) == key(option);
            let first = *firsts.entry(sum, is_equal, &hash).or_insert(option).get();
            (first != option).then_some((first, option))
        })
    }
}
