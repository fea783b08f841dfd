//! Problems: items, options, their builder, their symmetries, and a checker for solutions.

mod bounds;
mod builder;
mod check;
mod model;
mod names;
mod sense;
#[cfg(feature = "serde")]
mod stored;
mod symmetry;
mod warning;

use std::any::Any;
use std::fmt;
use std::hash::Hash;
use std::sync::{Arc, OnceLock};

pub use bounds::Bounds;
pub use builder::{BuildError, Builder, OptionBuilder};
pub use check::Violation;
pub(crate) use model::{Entry, Item, Model, NO_COLOUR, Remainder, UNBOUNDED};
pub(crate) use names::{ItemNames, Names, Packed};
pub use sense::Sense;
pub use symmetry::{Symmetry, SymmetryBuilder, SymmetryError};
pub use warning::Warning;

/// An exact-cover problem over items `I`, whose options carry payloads `P` and give colours `C`.
///
/// Options are numbered from 0, in the order in which they were added. A *solution* is a set of
/// options such that
///
/// - each primary item is held as many times as its [`Bounds`] allow, and
/// - each secondary item is in at most one of them, or in several that give it the same colour.
///
/// Equal options are different options. An option with no primary item is never chosen. A problem
/// with no primary item has one solution, the empty one.
///
/// A problem comes from a [`Builder`] or from a reader in [`format`](crate::format). It is
/// immutable, so it can be shared between threads and solved any number of times: start with
/// [`solver`](Self::solver). With the feature `serde`, it can be [stored](crate::format#serde).
#[derive(Clone)]
pub struct Problem<I, P = (), C = ()> {
    pub(crate) model: Model,
    pub(crate) items: ItemNames<I>,
    /// Colour number `c` is `colours[c - 1]`.
    pub(crate) colours: Names<C>,
    pub(crate) payloads: Vec<P>,
    /// What a solver compiled from `model` and wants back next time.
    pub(crate) compiled: OnceLock<Arc<dyn Any + Send + Sync>>,
}

impl<I, P, C> Problem<I, P, C> {
    /// The number of options.
    pub fn option_count(&self) -> usize {
        self.model.option_count()
    }

    /// Every item with its bounds, in order of declaration. A secondary item has no bounds.
    pub fn items(&self) -> impl ExactSizeIterator<Item = (&I, Option<Bounds>)> {
        self.items.iter().zip(&self.model.items).map(|(name, item)| (name, item.bounds()))
    }

    /// The items of an option, each with the colour that the option gives it, or `None` if there
    /// is no such option.
    pub fn option(&self, option: usize) -> Option<impl ExactSizeIterator<Item = (&I, Option<&C>)>> {
        let entries = (option < self.option_count()).then(|| self.model.row(option as u32))?;
        Some(entries.iter().map(|e| (&self.items[e.item as usize], self.colour_name(e.colour))))
    }

    /// How many times an option holds each of its items, in the order of [`option`](Self::option), or
    /// `None` if there is no such option.
    pub fn amounts(&self, option: usize) -> Option<impl ExactSizeIterator<Item = usize>> {
        let terms = (option < self.option_count()).then(|| self.model.terms(option as u32))?;
        Some(terms.map(|(_, amount)| amount as usize))
    }

    /// The payload of every option, by option number.
    pub fn payloads(&self) -> &[P] {
        &self.payloads
    }

    /// The cost of an option, or `None` if there is no such option.
    pub fn cost(&self, option: usize) -> Option<i64> {
        (option < self.option_count()).then(|| self.model.cost(option as u32))
    }

    /// A hash of the bounds, options, colours, amounts and costs. It ignores names and payloads, and is the
    /// same on every machine and in every release.
    pub fn fingerprint(&self) -> u128 {
        self.model.fingerprint()
    }

    /// Turns the problem back into a builder, to add constraints to it. Options keep their numbers.
    ///
    /// ```
    /// let mut builder = quadrille::Builder::new();
    /// builder.primary(["Ann", "Bob"]);
    /// for (who, drives) in [("Ann", true), ("Ann", false), ("Bob", true), ("Bob", false)] {
    ///     builder.option(drives, [who]);
    /// }
    /// let trips = builder.build()?;
    /// assert_eq!(trips.solver().count()?, 4);
    ///
    /// // There is only one car.
    /// let mut builder = trips.into_builder();
    /// builder.secondary(["car"]);
    /// for option in 0..builder.payloads().len() {
    ///     if builder.payloads()[option] {
    ///         builder.amend(option).items(["car"]);
    ///     }
    /// }
    /// assert_eq!(builder.build()?.solver().count()?, 3);
    /// # Ok::<(), quadrille::Error>(())
    /// ```
    pub fn into_builder(self) -> Builder<I, P, C> {
        Builder::resume(self)
    }

    pub(crate) fn colour_name(&self, colour: u32) -> Option<&C> {
        colour.checked_sub(1).map(|c| &self.colours[c as usize])
    }
}

impl<I: Eq + Hash, P, C> Problem<I, P, C> {
    pub(crate) fn item_number(&self, item: &I) -> Option<u32> {
        self.items.get_index_of(item).map(|i| i as u32)
    }
}

impl<I, P, C> fmt::Debug for Problem<I, P, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Problem")
            .field("items", &self.model.items.len())
            .field("options", &self.option_count())
            .finish_non_exhaustive()
    }
}
