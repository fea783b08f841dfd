//! The definition of a solution, written out. It shares no code with the engines.

use std::collections::HashSet;
use std::fmt::Debug;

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
    /// Two options share a secondary item, and do not give it the same colour.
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
        let model = &self.model;
        let name = |item: usize| format!("{:?}", self.items[item]);
        let mut seen = HashSet::new();
        let mut times = vec![0; model.items.len()];
        let mut holder = vec![None; model.items.len()];
        for &option in options {
            if option >= model.option_count() {
                return Err(Violation::UnknownOption { option });
            }
            if !seen.insert(option) {
                return Err(Violation::RepeatedOption { option });
            }
            if !model.is_choosable(option as u32) {
                return Err(Violation::NoPrimaryItem { option });
            }
            for entry in model.row(option as u32) {
                let item = entry.item as usize;
                times[item] += 1;
                if !model.items[item].primary
                    && let Some((first, colour)) = holder[item].replace((option, entry.colour))
                    && (colour == NO_COLOUR || colour != entry.colour)
                {
                    return Err(Violation::Clash { item: name(item), first, second: option });
                }
            }
        }
        for (item, &times) in times.iter().enumerate() {
            if let Some(bounds) = model.items[item].bounds().filter(|b| !b.contains(times)) {
                return Err(Violation::OutOfBounds { item: name(item), times, bounds });
            }
        }
        Ok(())
    }
}
