//! What is allowed in a problem, but seldom meant.

use std::fmt::{self, Debug};

use super::Problem;

/// Something doubtful about a problem. See [`Problem::warnings`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Warning<'p, I> {
    /// A primary item is in fewer options than its lower bound, so there is no solution.
    #[non_exhaustive]
    TooFewOptions {
        /// The item.
        item: &'p I,
        /// How many options hold it.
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
                "item {item:?} needs {needed} options but is in {options}, so there is no solution"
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
        let mut sizes = vec![0u32; model.items.len()];
        for entry in &model.entries {
            sizes[entry.item as usize] += 1;
        }
        let starved = (0..sizes.len()).filter(|&i| sizes[i] < model.items[i].lo).map(|i| {
            let (options, needed) = (sizes[i] as usize, model.items[i].lo as usize);
            Warning::TooFewOptions { item: &self.items[i], options, needed }
        });
        let idle = model.options().filter(|&option| !model.is_choosable(option));
        starved.chain(idle.map(|o| Warning::NoPrimaryItem { option: o as usize })).collect()
    }
}
