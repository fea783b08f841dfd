//! Building a problem from the user's own types.

use std::fmt::{self, Debug};
use std::hash::Hash;
use std::sync::OnceLock;

use super::{Bounds, Entry, Item, ItemNames, Model, NO_COLOUR, Names, Problem};
use crate::limits;
use crate::sort;

/// A mistake in a problem. Items are named by their `Debug` form.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BuildError {
    /// An item was declared twice.
    #[error("item {item} is declared twice")]
    #[non_exhaustive]
    DuplicateItem {
        /// The item.
        item: String,
    },
    /// An item's lower bound is above its upper bound.
    #[error("item {item} has a lower bound above its upper bound")]
    #[non_exhaustive]
    BackwardBounds {
        /// The item.
        item: String,
    },
    /// An option holds an item that had not been declared.
    #[error("option {option} holds item {item}, which has not been declared")]
    #[non_exhaustive]
    UnknownItem {
        /// The option's number.
        option: usize,
        /// The item.
        item: String,
    },
    /// An option holds an item twice.
    #[error("option {option} holds item {item} twice")]
    #[non_exhaustive]
    RepeatedItem {
        /// The option's number.
        option: usize,
        /// The item.
        item: String,
    },
    /// An option gives a colour to a primary item.
    #[error("option {option} gives a colour to {item}, but only a secondary item can take one")]
    #[non_exhaustive]
    ColouredPrimary {
        /// The option's number.
        option: usize,
        /// The item.
        item: String,
    },
    /// An option holds an item 0 times, or gives an amount to a secondary item.
    #[error(
        "option {option} holds item {item} {amount} times, but an amount is 1 or more, and only a \
         primary item can take one"
    )]
    #[non_exhaustive]
    BadAmount {
        /// The option's number.
        option: usize,
        /// The item.
        item: String,
        /// The amount.
        amount: usize,
    },
    /// The amounts of one item add up to more than [`limits::AMOUNTS`].
    #[error("with option {option}, the amounts of item {item} add up to more than 2^60")]
    #[non_exhaustive]
    AmountOverflow {
        /// The number of the option with which they pass it.
        option: usize,
        /// The item.
        item: String,
    },
    /// [`Builder::amend`] was given a number that no option has.
    #[error("there is no option {option}")]
    #[non_exhaustive]
    UnknownOption {
        /// The number.
        option: usize,
    },
    /// The costs of one option add up to more than an `i64` holds.
    #[error("the cost of option {option} does not fit in 64 bits")]
    #[non_exhaustive]
    CostOverflow {
        /// The option's number.
        option: usize,
    },
    /// The problem is past one of the [`limits`].
    #[error("the problem has more than {limit} {what}, which is the limit")]
    #[non_exhaustive]
    TooLarge {
        /// What there is too much of.
        what: &'static str,
        /// The most that is allowed.
        limit: usize,
    },
}

impl BuildError {
    /// Refuses a problem of this size if it is past the limits.
    pub(crate) fn check_size(items: usize, options: usize, entries: usize) -> Result<(), Self> {
        let sizes = [
            (items, "items", limits::ITEMS),
            (options, "options", limits::OPTIONS),
            (entries, "entries", limits::ENTRIES),
        ];
        match sizes.into_iter().find(|&(size, _, limit)| size > limit) {
            Some((_, what, limit)) => Err(BuildError::TooLarge { what, limit }),
            None => Ok(()),
        }
    }
}

/// Builds a [`Problem`] from items `I`, payloads `P` and colours `C`.
///
/// Declare an item before an option uses it. No step fails on its own: the first mistake is kept,
/// and [`build`](Self::build) returns it. All items have one type, so where there are several kinds
/// of them, make it an enum. The [modelling guide](crate::modelling) has examples.
///
/// ```
/// use quadrille::Builder;
///
/// let mut builder = Builder::with_colours();
/// builder.primary(["starter", "main"]).secondary(["wine"]);
/// builder.option("oysters", ["starter"]).colour("wine", "white").cost(12);
/// builder.option("sole", ["main"]).colour("wine", "white").cost(25);
/// builder.option("venison", ["main"]).colour("wine", "red").cost(22);
/// let menu = builder.build()?;
///
/// assert!(menu.check(&[0, 1]).is_ok());
/// assert!(menu.check(&[0, 2]).is_err());
/// # Ok::<(), quadrille::BuildError>(())
/// ```
#[derive(Clone)]
pub struct Builder<I, P = (), C = ()> {
    problem: Problem<I, P, C>,
    /// Entries and amounts for options other than the last, which `build` moves into their rows.
    amendments: Vec<(u32, Entry, u64)>,
    mistake: Option<BuildError>,
}

impl<I, P> Builder<I, P> {
    /// Starts a problem that has no colours. For one that has, see
    /// [`with_colours`](Self::with_colours).
    pub fn new() -> Self {
        Builder::with_colours()
    }
}

impl<I, P, C> Default for Builder<I, P, C> {
    fn default() -> Self {
        Builder::with_colours()
    }
}

impl<I, P, C> Builder<I, P, C> {
    /// Starts a problem whose options may give colours to secondary items.
    #[doc(alias = "with_colors")]
    pub fn with_colours() -> Self {
        Builder::resume(Problem {
            model: Model::new(),
            items: ItemNames::Set(Names::default()),
            colours: Names::default(),
            payloads: Vec::new(),
            compiled: OnceLock::new(),
        })
    }

    pub(super) fn resume(mut problem: Problem<I, P, C>) -> Self {
        problem.compiled.take();
        problem.model.fingerprint.take();
        Builder { problem, amendments: Vec::new(), mistake: None }
    }

    /// The payload of every option so far, by option number.
    pub fn payloads(&self) -> &[P] {
        &self.problem.payloads
    }

    /// Keeps the mistake of a step, unless an earlier one has failed.
    fn note(&mut self, step: Result<(), BuildError>) {
        if self.mistake.is_none() {
            self.mistake = step.err();
        }
    }
}

impl<I: Eq + Hash + Debug, P, C: Eq + Hash> Builder<I, P, C> {
    /// Declares items that a solution covers exactly once.
    pub fn primary(&mut self, items: impl IntoIterator<Item = I>) -> &mut Self {
        self.primary_times(items, 1)
    }

    /// Declares items that a solution covers this many times: `2`, `1..=3`, `..=5` or `1..`.
    #[doc(alias = "multiplicity")]
    pub fn primary_times(
        &mut self,
        items: impl IntoIterator<Item = I>,
        times: impl Into<Bounds>,
    ) -> &mut Self {
        self.declare(items, times.into().item())
    }

    /// Declares items that a solution covers at most once, or several times in one colour.
    pub fn secondary(&mut self, items: impl IntoIterator<Item = I>) -> &mut Self {
        self.declare(items, Some(Item::SECONDARY))
    }

    /// Adds an option that holds `items`. The payload is yours: a solution hands it back.
    ///
    /// The result takes further items, colours, amounts and a cost. It needs no finishing call.
    pub fn option(
        &mut self,
        payload: P,
        items: impl IntoIterator<Item = I>,
    ) -> OptionBuilder<'_, I, P, C> {
        let option = self.add_option(payload);
        OptionBuilder { builder: self, option }.items(items)
    }

    /// Reopens an earlier option, to add items or cost to it. See [`Problem::into_builder`].
    pub fn amend(&mut self, option: usize) -> OptionBuilder<'_, I, P, C> {
        if option >= self.problem.option_count() {
            self.note(Err(BuildError::UnknownOption { option }));
        }
        OptionBuilder { builder: self, option }
    }

    /// Finishes the problem. See [`Problem::warnings`] for what is allowed but doubtful.
    ///
    /// # Errors
    /// The first mistake that was made.
    pub fn build(mut self) -> Result<Problem<I, P, C>, BuildError> {
        if let Some(mistake) = self.mistake {
            return Err(mistake);
        }
        if !self.amendments.is_empty() {
            merge(&mut self.problem.model, self.amendments);
        }
        let Problem { model, items, .. } = &self.problem;
        let mut last_option = vec![u32::MAX; model.items.len()];
        for option in model.options() {
            for entry in model.row(option) {
                if std::mem::replace(&mut last_option[entry.item as usize], option) == option {
                    let item = format!("{:?}", items[entry.item as usize]);
                    return Err(BuildError::RepeatedItem { option: option as usize, item });
                }
            }
        }
        if let Some((option, item)) = model.overflow() {
            let item = format!("{:?}", items[item as usize]);
            return Err(BuildError::AmountOverflow { option: option as usize, item });
        }
        self.problem.model.entries.shrink_to_fit();
        Ok(self.problem)
    }

    fn declare(&mut self, names: impl IntoIterator<Item = I>, item: Option<Item>) -> &mut Self {
        let mut names = names.into_iter();
        self.note(BuildError::check_size(names.size_hint().0, 0, 0));
        while self.mistake.is_none()
            && let Some(name) = names.next()
        {
            self.mistake = self.add_item(name, item).err();
        }
        self
    }

    /// `item` is `None` if its bounds are backwards.
    fn add_item(&mut self, name: I, item: Option<Item>) -> Result<(), BuildError> {
        let Problem { model, items, .. } = &mut self.problem;
        let Some(item) = item else {
            return Err(BuildError::BackwardBounds { item: format!("{name:?}") });
        };
        BuildError::check_size(items.len() + 1, 0, 0)?;
        if let (old, false) = items.to_mut().insert_full(name) {
            return Err(BuildError::DuplicateItem { item: format!("{:?}", items[old]) });
        }
        model.items.push(item);
        Ok(())
    }

    /// Adds an option without items, and gives its number.
    fn add_option(&mut self, payload: P) -> usize {
        let option = self.problem.option_count();
        self.note(BuildError::check_size(0, option + 1, 0));
        if self.mistake.is_none() {
            let Problem { model, payloads, .. } = &mut self.problem;
            model.starts.push(model.entries.len() as u32);
            payloads.push(payload);
        }
        option
    }

    /// Says whether all is still well.
    fn try_entry(
        &mut self,
        option: usize,
        name: I,
        colour: Option<C>,
        amount: Option<usize>,
    ) -> bool {
        if self.mistake.is_none() {
            self.mistake = self.add_entry(option, &name, colour, amount).err();
        }
        self.mistake.is_none()
    }

    fn add_entry(
        &mut self,
        option: usize,
        name: &I,
        colour: Option<C>,
        amount: Option<usize>,
    ) -> Result<(), BuildError> {
        let Some(item) = self.problem.item_number(name) else {
            return Err(BuildError::UnknownItem { option, item: format!("{name:?}") });
        };
        let colour = colour.map_or(NO_COLOUR, |c| self.problem.colours.insert_full(c).0 as u32 + 1);
        self.add_numbered(option, Entry { item, colour }, amount)
    }

    fn add_numbered(
        &mut self,
        option: usize,
        entry: Entry,
        amount: Option<usize>,
    ) -> Result<(), BuildError> {
        let Problem { model, items, .. } = &mut self.problem;
        let name = || format!("{:?}", items[entry.item as usize]);
        let is_primary = model.items[entry.item as usize].primary;
        if entry.colour != NO_COLOUR && is_primary {
            return Err(BuildError::ColouredPrimary { option, item: name() });
        } else if let Some(amount) = amount.filter(|&amount| amount == 0 || !is_primary) {
            return Err(BuildError::BadAmount { option, item: name(), amount });
        }
        BuildError::check_size(0, 0, model.entries.len() + self.amendments.len() + 1)?;
        let amount = amount.unwrap_or(1) as u64;
        if option + 1 == model.option_count() {
            model.push_term(entry, amount);
            model.starts[option + 1] += 1;
        } else {
            self.amendments.push((option as u32, entry, amount));
        }
        Ok(())
    }
}

/// Moves entries into the rows of their options.
fn merge(model: &mut Model, mut amendments: Vec<(u32, Entry, u64)>) {
    sort::by_key(&mut amendments, |&(option, ..)| option);
    let mut amendments = amendments.into_iter().peekable();
    let mut merged = Model::new();
    for option in model.options() {
        for (entry, amount) in model.terms(option) {
            merged.push_term(entry, amount);
        }
        while let Some((_, entry, amount)) = amendments.next_if(|next| next.0 == option) {
            merged.push_term(entry, amount);
        }
        merged.end_option();
    }
    merged.items = std::mem::take(&mut model.items);
    merged.costs = std::mem::take(&mut model.costs);
    *model = merged;
}

impl<I, P, C> Debug for Builder<I, P, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Builder").field(&self.problem).field(&self.mistake).finish()
    }
}

/// An option that has been added to a [`Builder`], and can take more items, colours, amounts and a cost.
#[derive(Debug)]
pub struct OptionBuilder<'b, I, P = (), C = ()> {
    builder: &'b mut Builder<I, P, C>,
    option: usize,
}

impl<I: Eq + Hash + Debug, P, C: Eq + Hash> OptionBuilder<'_, I, P, C> {
    /// Adds items, without colour.
    pub fn items(self, items: impl IntoIterator<Item = I>) -> Self {
        for item in items {
            if !self.builder.try_entry(self.option, item, None, None) {
                break;
            }
        }
        self
    }

    /// Adds a primary item, and holds it `amount` times. The item's bounds apply to the sum of the
    /// amounts in a solution.
    ///
    /// ```
    /// let mut builder = quadrille::Builder::new();
    /// builder.primary_times(["hours"], 14..=17);
    /// for length in [6, 8, 11] {
    ///     builder.option(length, []).amount("hours", length);
    /// }
    /// assert_eq!(builder.build()?.solver().count()?, 2);
    /// # Ok::<(), quadrille::Error>(())
    /// ```
    #[doc(alias = "weight", alias = "coefficient", alias = "times")]
    pub fn amount(self, item: I, amount: usize) -> Self {
        self.builder.try_entry(self.option, item, None, Some(amount));
        self
    }

    /// Adds a secondary item, and gives it a colour.
    #[doc(alias = "color")]
    pub fn colour(self, item: I, colour: C) -> Self {
        self.colours([(item, colour)])
    }

    /// Adds secondary items, and gives each a colour.
    #[doc(alias = "colors")]
    pub fn colours(self, items: impl IntoIterator<Item = (I, C)>) -> Self {
        for (item, colour) in items {
            if !self.builder.try_entry(self.option, item, Some(colour), None) {
                break;
            }
        }
        self
    }

    /// Adds to the option's cost, which starts at 0 and may be negative.
    pub fn cost(self, cost: i64) -> Self {
        let option = self.option;
        let costs = &mut self.builder.problem.model.costs;
        if cost != 0 && self.builder.mistake.is_none() {
            costs.resize(costs.len().max(option + 1), 0);
            match costs[option].checked_add(cost) {
                Some(sum) => costs[option] = sum,
                None => self.builder.mistake = Some(BuildError::CostOverflow { option }),
            }
        }
        self
    }

    /// The option's number.
    pub fn number(&self) -> usize {
        self.option
    }

    /// Adds entries whose items and colours the problem has.
    #[cfg(feature = "serde")]
    pub(super) fn numbered(self, terms: Vec<(Entry, Option<usize>)>) {
        for (entry, amount) in terms {
            if self.builder.mistake.is_none() {
                self.builder.mistake = self.builder.add_numbered(self.option, entry, amount).err();
            }
        }
    }
}
