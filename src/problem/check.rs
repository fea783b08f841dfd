//! The definition of a solution, written out. It shares no code with the engines.

use std::collections::HashSet;
use std::fmt::Debug;
use std::hash::Hash;

use super::{Bounds, NO_COLOUR, Problem};

/// Why a set of options is not a solution. Items are named by their `Debug` form.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Violation {
    /// The problem has no option with this number.
    #[error("there is no option {option}")]
    #[non_exhaustive]
    UnknownOption {
        /// The number.
        option: usize,
    },
    /// An option is listed twice.
    #[error("option {option} is listed twice")]
    #[non_exhaustive]
    RepeatedOption {
        /// The option's number.
        option: usize,
    },
    /// An option has no primary item, and so cannot be chosen.
    #[error("option {option} has no primary item")]
    #[non_exhaustive]
    NoPrimaryItem {
        /// The option's number.
        option: usize,
    },
    /// A primary item is covered too seldom or too often.
    #[error("item {item} is in {times} of the options, and should be in {bounds}")]
    #[non_exhaustive]
    OutOfBounds {
        /// The item.
        item: String,
        /// How many of the options hold it.
        times: usize,
        /// How many should.
        bounds: Bounds,
    },
    /// The amounts of a primary item add up to too little or too much.
    #[error("the amounts of item {item} add up to {sum}, and that should be {bounds}")]
    #[non_exhaustive]
    WrongSum {
        /// The item.
        item: String,
        /// The sum of its amounts in the options.
        sum: usize,
        /// What that should be.
        bounds: Bounds,
    },
    /// Two options share an item that takes one, and do not give it the same colour.
    #[error("options {first} and {second} clash on item {item}")]
    #[non_exhaustive]
    Clash {
        /// The item.
        item: String,
        /// One option's number.
        first: usize,
        /// The other's.
        second: usize,
    },
}

impl<I: Debug, P, C> Problem<I, P, C> {
    /// Checks that the options with these numbers, in any order, are a solution.
    ///
    /// # Errors
    /// The first reason found why they are not.
    pub fn check(&self, options: &[usize]) -> Result<(), Violation> {
        self.find_violations(options, false).into_iter().next().map_or(Ok(()), Err)
    }

    /// Every reason why these options, such as a partial answer made by hand, are not a solution: first
    /// the pairs that clash, and then the items that are unmet or overfull.
    ///
    /// ```
    /// let mut builder = quadrille::Builder::new();
    /// builder.primary('a'..='d');
    /// for pair in ["ab", "bc", "cd"] {
    ///     builder.option((), pair.chars());
    /// }
    /// let faults = builder.build()?.violations(&[0, 1]);
    /// assert_eq!(faults[0].to_string(), "options 0 and 1 clash on item 'b'");
    /// assert_eq!(faults[1].to_string(), "item 'd' is in 0 of the options, and should be in exactly 1");
    /// # Ok::<(), quadrille::Error>(())
    /// ```
    pub fn violations(&self, options: &[usize]) -> Vec<Violation> {
        self.find_violations(options, true)
    }

    /// With `in_pairs`, a primary item that takes one option has clashes, as a secondary one does.
    fn find_violations(&self, options: &[usize], in_pairs: bool) -> Vec<Violation> {
        let model = &self.model;
        let name = |item: usize| format!("{:?}", self.items[item]);
        let mut seen = HashSet::new();
        let mut found = Vec::new();
        let mut times = vec![0; model.items.len()];
        let mut holder = vec![None; model.items.len()];
        for &option in options {
            if option >= model.option_count() {
                found.push(Violation::UnknownOption { option });
                continue;
            } else if !seen.insert(option) {
                found.push(Violation::RepeatedOption { option });
                continue;
            } else if !model.is_choosable(option as u32) {
                found.push(Violation::NoPrimaryItem { option });
            }
            for (entry, amount) in model.terms(option as u32) {
                let item = entry.item as usize;
                let bounds = model.items[entry.item as usize];
                if (!bounds.primary || in_pairs && bounds.hi == 1)
                    && let Some((first, colour)) = holder[item].replace((option, entry.colour))
                    && (colour == NO_COLOUR || colour != entry.colour)
                {
                    found.push(Violation::Clash { item: name(item), first, second: option });
                } else {
                    times[item] = usize::saturating_add(times[item], amount as usize);
                }
            }
        }
        let largest = model.largest_amounts();
        for (item, &times) in times.iter().enumerate() {
            if let Some(bounds) = model.items[item].bounds().filter(|b| !b.contains(times)) {
                found.push(match largest[item] {
                    1 => Violation::OutOfBounds { item: name(item), times, bounds },
                    _ => Violation::WrongSum { item: name(item), sum: times, bounds },
                });
            }
        }
        found
    }
}

impl<I: Eq + Hash, P, C> Problem<I, P, C> {
    /// Checks that weights show that there is no solution, in exact arithmetic and without any search.
    ///
    /// An option weighs the sum of its items' weights, each times its amount. An item that is left out has 0, as must one that
    /// is given a colour. A secondary item has the bounds 0 and 1.
    ///
    /// - Without a modulus: every option weighs 0 or more, yet the items take in less than 0, even with each
    ///   at the bound that makes that most.
    /// - With one: only items with equal bounds have weights, every option weighs a multiple of the
    ///   modulus, and the items, each as often as it is held, do not.
    ///
    /// It is false if an item is unknown, or is named twice.
    pub fn is_refuted_by<'i>(
        &self,
        weights: impl IntoIterator<Item = (&'i I, i64)>,
        modulus: Option<u64>,
    ) -> bool
    where
        I: 'i,
    {
        let mut all = vec![None; self.model.items.len()];
        let is_named = weights.into_iter().all(|(item, weight)| {
            self.item_number(item).is_some_and(|item| all[item as usize].replace(weight).is_none())
        });
        let all: Vec<i64> = all.into_iter().map(Option::unwrap_or_default).collect();
        is_named && self.model.is_refuted_by(&all, modulus)
    }
}
