//! A problem as a graph whose automorphisms are its symmetries.
//!
//! There is a vertex for each option, each item, and each colour of an item. An option is joined to
//! its items, or to the colours that it gives them, and a colour to its item. An amount is like a colour
//! that cannot be renamed. Vertices have
//! *classes*, which hold bounds and costs. *Twins*, which have the same class and neighbours, are one
//! vertex: they would only give a huge and dull group. So an automorphism is known by what it does
//! to the options.

use std::collections::hash_map::Entry::{Occupied, Vacant};

use foldhash::{HashMap, HashMapExt};

use crate::problem::{Item, Model, NO_COLOUR, UNBOUNDED};
use crate::work::WorkBudget;

const NONE: u32 = u32::MAX;

/// The work of an entry, and of an item or option, in each of the passes that build a graph.
const ENTRY_WORK: usize = 8;
const VERTEX_WORK: usize = 64;

/// Only vertices of one class may be exchanged. Options sort first.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum Class {
    Option {
        mark: (i64, u8),
        twins: u32,
    },
    /// `amounts` numbers the list of its different amounts above 1, and is 0 if there is none.
    Item {
        need: u64,
        room: u64,
        primary: bool,
        twins: u32,
        amounts: u32,
    },
    Colour,
    /// The place of an amount in that list.
    Amount(u32),
}

pub(crate) struct Graph {
    /// By vertex. Those of the options come first.
    pub(super) classes: Vec<Class>,
    neighbours: Lists<u32>,
    /// By vertex of an option: the twins that it stands for, ascending.
    members: Lists<u32>,
    /// By option and by item: its vertex, or `NONE`.
    of_option: Vec<u32>,
    of_item: Vec<u32>,
}

impl Graph {
    /// The graph of a whole problem, with every distinction that its statement makes. Options with
    /// different marks are kept apart.
    pub fn of_problem(
        model: &Model,
        mark: &dyn Fn(u32) -> (i64, u8),
        budget: &mut WorkBudget<'_>,
    ) -> Option<Graph> {
        Graph::new(model, &model.options().collect::<Vec<_>>(), None, mark, budget)
    }

    /// The graph of what is left to choose among the `live` options, ascending, once each item has
    /// been `used` so often. It leaves out whatever cannot matter to a solution.
    pub fn of_residual(
        model: &Model,
        (live, used): (&[u32], &[u64]),
        mark: &dyn Fn(u32) -> (i64, u8),
        budget: &mut WorkBudget<'_>,
    ) -> Option<Graph> {
        Graph::new(model, live, Some(used), mark, budget)
    }

    fn new(
        model: &Model,
        options: &[u32],
        used: Option<&[u64]>,
        mark: &dyn Fn(u32) -> (i64, u8),
        budget: &mut WorkBudget<'_>,
    ) -> Option<Graph> {
        let entries: usize = options.iter().map(|&option| model.row(option).len()).sum();
        let mut pay = || {
            budget.spend(ENTRY_WORK * entries + VERTEX_WORK * (options.len() + model.items.len()))
        };
        pay()?;
        let mut columns = Lists::grouped(model.items.len(), || {
            let row = |(place, &option)| {
                model.row(option).iter().map(move |e| (e.item, (place, e.colour)))
            };
            (0..).zip(options).flat_map(row)
        });
        let amounts =
            Lists::grouped(if model.has_amounts() { model.items.len() } else { 0 }, || {
                let terms =
                    options.iter().filter(|_| model.has_amounts()).flat_map(|&o| model.terms(o));
                terms.map(|(entry, amount)| (entry.item, amount))
            });
        let mut amount_lists = HashMap::new();
        let mut items = Vec::new();
        for item in 0..model.items.len() {
            let amounts = if model.has_amounts() { amounts.get(item) } else { &[] };
            let column = columns.get_mut(item);
            items.push(if !amounts.iter().any(|&amount| amount > 1) {
                item_class(model, item, used, column)
            } else {
                sum_class(model, item, used, (column, amounts), &mut amount_lists)
            });
        }

        // The vertices of items and colours are numbered from 0, until the options have been counted.
        pay()?;
        let mut others = Vec::new();
        let mut of_item = vec![NONE; items.len()];
        let mut firsts = HashMap::new();
        let mut kept = Vec::new();
        for (item, class) in items.into_iter().enumerate() {
            let Some((class, colours)) = class else { continue };
            of_item[item] = match firsts.entry((class, columns.get(item))) {
                Occupied(first) => *first.get(),
                Vacant(first) => {
                    kept.push((item, others.len() as u32, colours));
                    others.push(class);
                    let has_amounts = matches!(class, Class::Item { amounts: 1.., .. });
                    for place in 0..colours {
                        others.push(if has_amounts { Class::Amount(place) } else { Class::Colour });
                    }
                    *first.insert(others.len() as u32 - colours - 1)
                }
            };
            if let (Class::Item { twins, .. }, None) = (&mut others[of_item[item] as usize], used) {
                *twins += 1;
            }
        }
        let rows = Lists::grouped(options.len(), || {
            kept.iter().flat_map(|&(item, vertex, _)| {
                columns.get(item).iter().map(move |&(place, colour)| (place, vertex + colour))
            })
        });

        pay()?;
        let mut firsts = HashMap::with_capacity(options.len());
        let mut places = Vec::new();
        let mut of_option = vec![NONE; model.option_count()];
        for (place, &option) in options.iter().enumerate() {
            of_option[option as usize] =
                *firsts.entry((mark(option), rows.get(place))).or_insert_with(|| {
                    places.push(place);
                    places.len() as u32 - 1
                });
        }
        let members =
            Lists::grouped(places.len(), || options.iter().map(|&o| (of_option[o as usize], o)));
        let class = |vertex| {
            let twins = members.get(vertex);
            Class::Option { mark: mark(twins[0]), twins: twins.len() as u32 }
        };
        let classes: Vec<Class> = (0..places.len()).map(class).chain(others).collect();

        pay()?;
        let shift = places.len() as u32;
        for vertex in &mut of_item {
            *vertex = vertex.saturating_add(shift);
        }
        let neighbours = Lists::grouped(classes.len(), || {
            let row = |(vertex, &place)| {
                rows.get(place).iter().map(move |&other| (vertex, other + shift))
            };
            let colours =
                |&(_, item, colours)| (1..=colours).map(move |c| (item + shift, item + shift + c));
            let edges = (0..).zip(&places).flat_map(row).chain(kept.iter().flat_map(colours));
            edges.flat_map(|(a, b): (u32, u32)| [(a, b), (b, a)])
        });
        Some(Graph { classes, neighbours, members, of_option, of_item })
    }

    pub fn vertices(&self) -> usize {
        self.classes.len()
    }

    /// The number of vertices that stand for options.
    pub fn options(&self) -> usize {
        self.members.starts.len() - 1
    }

    /// The number of edges, each counted from both ends.
    pub fn size(&self) -> usize {
        self.neighbours.values.len()
    }

    #[inline]
    pub fn neighbours(&self, vertex: u32) -> &[u32] {
        self.neighbours.get(vertex as usize)
    }

    /// The vertices of the options that hold a primary item, by any amount.
    pub fn holders(&self, item: u32) -> Vec<u32> {
        let is_option = |&vertex: &u32| (vertex as usize) < self.options();
        let mut holders = Vec::new();
        for vertex in self.neighbours(item) {
            if is_option(vertex) {
                holders.push(*vertex)
            } else {
                holders.extend(self.neighbours(*vertex).iter().copied().filter(is_option))
            }
        }
        holders
    }

    /// The options that a vertex stands for.
    pub fn twins(&self, vertex: u32) -> &[u32] {
        self.members.get(vertex as usize)
    }

    pub fn of_option(&self, option: u32) -> Option<u32> {
        Some(self.of_option[option as usize]).filter(|&vertex| vertex != NONE)
    }

    pub fn of_item(&self, item: u32) -> Option<u32> {
        Some(self.of_item[item as usize]).filter(|&vertex| vertex != NONE)
    }

    /// An automorphism as a permutation of all the problem's options. Twins keep their order, and
    /// options that the graph lacks stay where they are.
    pub fn lift(&self, map: &[u32]) -> Vec<u32> {
        let mut images: Vec<u32> = (0..self.of_option.len() as u32).collect();
        for (vertex, &image) in (0..self.options() as u32).zip(map) {
            let pairs = self.twins(vertex).iter().zip(self.twins(image));
            for (&option, &image) in pairs {
                images[option as usize] = image;
            }
        }
        images
    }
}

/// Numbers the colours of an item's column from 1, as they first appear, and gives the item's class
/// and number of colours, unless it needs no vertex.
fn item_class(
    model: &Model,
    item: usize,
    used: Option<&[u64]>,
    column: &mut [(u32, u32)],
) -> Option<(Class, u32)> {
    let bounds = model.items[item];
    let size = column.len() as u64;
    // By colour: how many options give it, and its new number.
    let mut colours = HashMap::<u32, (u32, u32)>::new();
    for e in column.iter().filter(|e| e.1 != NO_COLOUR) {
        colours.entry(e.1).or_default().0 += 1;
    }
    let agree = colours.values().any(|&(times, _)| u64::from(times) == size);
    let mut count = 0;
    for (_, colour) in column.iter_mut().filter(|entry| entry.1 != NO_COLOUR) {
        let (times, number) = colours.entry(*colour).or_default();
        // In a residual problem, a colour that only one option gives is as good as none.
        if *number == NO_COLOUR && (*times > 1 || used.is_none()) {
            count += 1;
            *number = count;
        }
        *colour = *number;
    }
    let class = class(bounds, used.map(|used| used[item]), if agree { 0 } else { size }, 0)?;
    (size > 0).then_some((class, count))
}

/// The same for an item with amounts, which are numbered like colours, but by size. `lists` numbers
/// the lists of different amounts.
fn sum_class(
    model: &Model,
    item: usize,
    used: Option<&[u64]>,
    (column, amounts): (&mut [(u32, u32)], &[u64]),
    lists: &mut HashMap<Vec<u64>, u32>,
) -> Option<(Class, u32)> {
    let mut different = amounts.to_vec();
    different.retain(|&amount| amount > 1);
    different.sort_unstable();
    different.dedup();
    for (entry, amount) in column.iter_mut().zip(amounts) {
        entry.1 = different.partition_point(|other| other <= amount) as u32;
    }
    let count = different.len() as u32;
    let next = lists.len() as u32 + 1;
    let list = *lists.entry(different).or_insert(next);
    Some((
        class(model.items[item], used.map(|used| used[item]), amounts.iter().sum(), list)?,
        count,
    ))
}

/// The class of an item of which the options can take up at most `supply`.
fn class(bounds: Item, used: Option<u64>, supply: u64, amounts: u32) -> Option<Class> {
    let Some(left) = used.map(|used| bounds.after(used)) else {
        let Item { lo: need, hi: room, primary } = bounds;
        return Some(Class::Item { need, room, primary, twins: 0, amounts });
    };
    let room = if left.room >= supply { UNBOUNDED } else { left.room };
    let matters = left.need > 0 || room != UNBOUNDED;
    matters.then_some(Class::Item { need: left.need, room, primary: true, twins: 0, amounts })
}

/// Lists in one array.
struct Lists<T> {
    starts: Vec<u32>,
    values: Vec<T>,
}

impl<T: Copy + Default> Lists<T> {
    /// Sorts values into this many lists, by two passes over (list, value).
    fn grouped<I: Iterator<Item = (u32, T)>>(lists: usize, pairs: impl Fn() -> I) -> Lists<T> {
        let mut starts = vec![0; lists + 2];
        for (list, _) in pairs() {
            starts[list as usize + 2] += 1;
        }
        for list in 1..starts.len() {
            starts[list] += starts[list - 1];
        }
        let mut values = vec![T::default(); starts[lists + 1] as usize];
        for (list, value) in pairs() {
            values[starts[list as usize + 1] as usize] = value;
            starts[list as usize + 1] += 1;
        }
        starts.pop();
        Lists { starts, values }
    }

    #[inline]
    fn get(&self, list: usize) -> &[T] {
        &self.values[self.starts[list] as usize..self.starts[list + 1] as usize]
    }

    fn get_mut(&mut self, list: usize) -> &mut [T] {
        &mut self.values[self.starts[list] as usize..self.starts[list + 1] as usize]
    }
}
