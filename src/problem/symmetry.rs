//! Groups of permutations that map a problem to itself.
//!
//! A symmetry is stored as a permutation of the options. It is valid if it keeps every cost, and
//! if renaming items, and renaming each item's colours, turns the permuted problem back into the
//! original. That holds exactly when both have the same columns, colours being numbered by first
//! appearance down each column.

use std::collections::BTreeSet;
use std::fmt::{self, Debug};
use std::hash::Hash;
use std::sync::Arc;

use foldhash::{HashMap, HashMapExt};

use super::{Entry, Item, Model, NO_COLOUR, Names, Problem};
use crate::limits;
use crate::sort;
use crate::work::WorkBudget;

/// Why a permutation is no symmetry of a problem. Generators are numbered from 0.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SymmetryError {
    /// A generator takes an option to something that is not an option, or two options to one.
    #[error(
        "generator {generator} has no image for option {option} ({items}): that must be an option \
         of the same cost, and no other's image"
    )]
    #[non_exhaustive]
    NoImage {
        /// The generator.
        generator: usize,
        /// The option's number.
        option: usize,
        /// The option's first few items, in their `Debug` form.
        items: String,
    },
    /// A generator takes an option to one with another cost.
    #[error("generator {generator} changes the cost of option {option}")]
    #[non_exhaustive]
    ChangesCost {
        /// The generator.
        generator: usize,
        /// The option's number.
        option: usize,
    },
    /// A generator takes the options of an item to a set that belongs to no item of the same kind.
    #[error("generator {generator} does not take item {item} to an item of the same kind")]
    #[non_exhaustive]
    BreaksItem {
        /// The generator.
        generator: usize,
        /// The item, in its `Debug` form.
        item: String,
    },
    /// The group is past [`limits::GROUP_CELLS`].
    #[error("the group has more than {limit} elements, the limit for a problem of this size")]
    #[non_exhaustive]
    TooLarge {
        /// The largest order allowed for this problem.
        limit: usize,
    },
}

/// A group of permutations that has been checked to map a problem to itself.
///
/// Make one with [`Problem::symmetry`], and give it to
/// [`Solver::symmetry`](crate::Solver::symmetry). It is cheap to clone.
#[derive(Clone)]
pub struct Symmetry {
    /// The fingerprint of the problem.
    pub(crate) problem: u128,
    /// Every element as a permutation of the options, in ascending order: the identity is first.
    pub(crate) elements: Arc<[Vec<u32>]>,
}

impl Symmetry {
    /// The number of distinct permutations of the options, the identity included.
    pub fn order(&self) -> usize {
        self.elements.len()
    }

    /// The largest order of a group on this many options. Short permutations pay for their overhead.
    pub(crate) fn most_elements(options: usize) -> usize {
        limits::GROUP_CELLS / options.max(32)
    }

    /// Lists the products of some permutations that are known to keep a problem. The result is `None`
    /// if the budget runs out, or the group is past the limit.
    pub(crate) fn generated(
        model: &Model,
        generators: &[Vec<u32>],
        budget: &mut WorkBudget,
    ) -> Option<Symmetry> {
        let work = 8 * model.option_count() + 200;
        let mut group: Names<Vec<u32>> = Names::default();
        group.insert(model.options().collect());
        let mut next = 0;
        while next < group.len() {
            for generator in generators {
                budget.spend(work)?;
                group.insert(group[next].iter().map(|&o| generator[o as usize]).collect());
                if group.len() > Symmetry::most_elements(model.option_count()) {
                    return None;
                }
            }
            next += 1;
        }
        // Unlike a sort, this can be stopped.
        let mut sorted = BTreeSet::new();
        for element in group {
            budget.spend(4 * work)?;
            sorted.insert(element);
        }
        Some(Symmetry { problem: model.fingerprint(), elements: sorted.into_iter().collect() })
    }
}

impl Debug for Symmetry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Symmetry").field("order", &self.order()).finish_non_exhaustive()
    }
}

/// Collects the generators of a [`Symmetry`]. Describe each in whichever way is easiest.
///
/// Each call adds one generator, and the group holds all their products: a quarter turn and one
/// mirror give the eight symmetries of a square.
///
/// ```
/// use quadrille::Builder;
///
/// // Dominoes on a strip of six cells, which can be turned round.
/// let mut builder = Builder::new();
/// builder.primary(0..6);
/// for cell in 0..5 {
///     builder.option((), [cell, cell + 1]);
/// }
/// let strip = builder.build()?;
///
/// assert_eq!(strip.symmetry().map_items(|cell| 5 - cell).build()?.order(), 2);
/// assert!(strip.symmetry().map_items(|cell| (cell + 1) % 6).build().is_err());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[must_use]
pub struct SymmetryBuilder<'p, I, P = (), C = ()> {
    problem: &'p Problem<I, P, C>,
    /// Unchecked images of the options.
    generators: Vec<Vec<u32>>,
}

impl<I, P, C> Debug for SymmetryBuilder<'_, I, P, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SymmetryBuilder")
            .field("problem", self.problem)
            .field("generators", &self.generators.len())
            .finish()
    }
}

/// Stands for an image that is not an option.
const MISSING: u32 = u32::MAX;

impl<I, P, C> Problem<I, P, C> {
    /// Starts a group of symmetries of this problem.
    pub fn symmetry(&self) -> SymmetryBuilder<'_, I, P, C> {
        SymmetryBuilder { problem: self, generators: Vec::new() }
    }
}

impl<I: Eq + Hash + Debug, P, C: Eq + Hash> SymmetryBuilder<'_, I, P, C> {
    /// Adds the generator that takes each option number to `map` of it.
    pub fn map_options(mut self, map: impl FnMut(usize) -> usize) -> Self {
        let images = (0..self.problem.option_count()).map(map);
        self.generators.push(images.map(|o| o.try_into().unwrap_or(MISSING)).collect());
        self
    }

    /// Adds the generator that takes each option to the one whose payload is `map` of its own.
    /// Options with equal payloads are matched in order.
    pub fn map_payloads(mut self, mut map: impl FnMut(&P) -> P) -> Self
    where
        P: Eq + Hash,
    {
        let payloads = &self.problem.payloads;
        let images: Vec<P> = payloads.iter().map(&mut map).collect();
        self.generators.push(match_up(payloads.iter(), images.iter().map(Some)));
        self
    }

    /// Adds the generator that takes each item to `map` of it, and keeps colours.
    pub fn map_items(self, mut map: impl FnMut(&I) -> I) -> Self {
        let problem = self.problem;
        let images: Vec<_> = problem.items.iter().map(|i| problem.item_number(&map(i))).collect();
        self.map_entries(|e| Some(Entry { item: images[e.item as usize]?, colour: e.colour }))
    }

    /// Adds the generator that takes each item to `items` of it, and each colour of an item to
    /// `colours` of the two.
    #[doc(alias = "map_items_and_colors")]
    pub fn map_items_and_colours(
        self,
        mut items: impl FnMut(&I) -> I,
        mut colours: impl FnMut(&I, &C) -> C,
    ) -> Self {
        let problem = self.problem;
        self.map_entries(|entry| {
            let item = &problem.items[entry.item as usize];
            let colour = match problem.colour_name(entry.colour) {
                Some(colour) => problem.colours.get_index_of(&colours(item, colour))? as u32 + 1,
                None => NO_COLOUR,
            };
            Some(Entry { item: problem.item_number(&items(item))?, colour })
        })
    }

    /// Checks the generators, and lists the group that they generate.
    ///
    /// # Errors
    /// If a generator does not map the problem to itself, or the group is too large.
    pub fn build(self) -> Result<Symmetry, SymmetryError> {
        let model = &self.problem.model;
        let identity: Vec<u32> = model.options().collect();
        let original = model.columns(&identity);
        for (generator, images) in self.generators.iter().enumerate() {
            let inverse = invert(self.problem, generator, images)?;
            let permuted = model.columns(&inverse);
            let matched = match_up(original.iter(), permuted.iter().map(Some));
            if let Some(item) = matched.iter().position(|&image| image == MISSING) {
                let item = format!("{:?}", self.problem.items[item]);
                return Err(SymmetryError::BreaksItem { generator, item });
            }
        }
        let limit = Symmetry::most_elements(model.option_count());
        Symmetry::generated(model, &self.generators, &mut WorkBudget::new(u64::MAX, &mut || false))
            .ok_or(SymmetryError::TooLarge { limit })
    }

    fn map_entries(mut self, mut map: impl FnMut(Entry) -> Option<Entry>) -> Self {
        let model = &self.problem.model;
        let key = |option: u32, mut row: Vec<(Entry, u64)>| {
            sort::by_key(&mut row, |(entry, _)| entry.item);
            (row, model.cost(option))
        };
        let keys = model.options().map(|o| key(o, model.terms(o).collect()));
        let images = model.options().map(|o| {
            let terms = model.terms(o).map(|(entry, amount)| Some((map(entry)?, amount)));
            Some(key(o, terms.collect::<Option<_>>()?))
        });
        self.generators.push(match_up(keys, images));
        self
    }
}

/// For each image, the position of an equal key that no earlier image took, or `MISSING`.
fn match_up<K: Eq + Hash>(
    keys: impl DoubleEndedIterator<Item = K> + ExactSizeIterator,
    images: impl Iterator<Item = Option<K>>,
) -> Vec<u32> {
    let mut places: HashMap<K, smallvec::SmallVec<[u32; 2]>> = HashMap::with_capacity(keys.len());
    for (place, key) in keys.enumerate().rev() {
        places.entry(key).or_default().push(place as u32);
    }
    images.map(|key| key.and_then(|key| places.get_mut(&key)?.pop()).unwrap_or(MISSING)).collect()
}

/// The inverse of a generator, which must permute the options and keep their costs.
fn invert<I: Debug, P, C>(
    problem: &Problem<I, P, C>,
    generator: usize,
    images: &[u32],
) -> Result<Vec<u32>, SymmetryError> {
    let model = &problem.model;
    let mut inverse = vec![MISSING; images.len()];
    for (option, &image) in images.iter().enumerate() {
        match inverse.get_mut(image as usize) {
            Some(source) if *source == MISSING => *source = option as u32,
            _ => {
                let items = describe(problem, option as u32);
                return Err(SymmetryError::NoImage { generator, option, items });
            }
        }
        if model.cost(option as u32) != model.cost(image) {
            return Err(SymmetryError::ChangesCost { generator, option });
        }
    }
    Ok(inverse)
}

/// An option's items, for a message.
fn describe<I: Debug, P, C>(problem: &Problem<I, P, C>, option: u32) -> String {
    const MOST: usize = 8;
    let row = problem.model.row(option);
    let names = row.iter().take(MOST).map(|e| format!("{:?}", problem.items[e.item as usize]));
    names.chain((row.len() > MOST).then(|| "...".into())).collect::<Vec<_>>().join(", ")
}

/// For each option of an item: its place, the place of the first with the same colour, and its amount.
type Column = Vec<(u32, u32, u64)>;

impl Model {
    /// Each item with its column, when the options stand in the given order.
    pub(crate) fn columns(&self, order: &[u32]) -> Vec<(Item, Column)> {
        let mut columns: Vec<_> = self.items.iter().map(|&item| (item, Vec::new())).collect();
        let mut first_place = HashMap::new();
        for (place, &option) in (0..).zip(order) {
            for (entry, amount) in self.terms(option) {
                let first = match entry.colour {
                    NO_COLOUR => MISSING,
                    _ => *first_place.entry(entry).or_insert(place),
                };
                columns[entry.item as usize].1.push((place, first, amount));
            }
        }
        columns
    }
}
