//! A problem while it is being read.
//!
//! Unlike a [`Builder`](crate::Builder), a draft takes borrowed names, and finds each mistake at
//! once, while the reader still knows the line.

use std::fmt::Display;
use std::hash::BuildHasher;
use std::hint::black_box;
use std::sync::OnceLock;

use foldhash::fast::RandomState;
use hashbrown::HashTable;

use super::error::quote;
use super::loaded::Warnings;
use super::{Loaded, ReadError};
use crate::problem::{Entry, Item, Model, NO_COLOUR, Names, Packed};
use crate::{BuildError, Problem, Warning};

/// Searching so few entries for a repeat is quicker than a visit to a table that may be huge.
const SHORT_OPTION: usize = 16;

/// With fewer items the tables stay in the processor's cache.
const MANY_ITEMS: usize = 1 << 16;

/// The most names of one option that are fetched ahead.
const PREFETCHED: usize = 32;

pub(super) struct Draft {
    model: Model,
    names: Packed,
    /// The number of each item, by the hash of its name.
    numbers: HashTable<u32>,
    hasher: RandomState,
    colours: Names<String>,
    /// For each item, one more than the number of the last long option that held it.
    last_holder: Vec<u32>,
    /// Each option that is not on the line after the one before it, with its line.
    jumps: Vec<(u32, usize)>,
    warnings: Warnings,
    /// Whether equal options are usual in this format, and so no cause for a warning.
    pub expects_equals: bool,
}

impl Draft {
    pub fn new() -> Draft {
        Draft {
            model: Model::new(),
            names: Packed::default(),
            numbers: HashTable::new(),
            hasher: RandomState::default(),
            colours: Names::default(),
            last_holder: Vec::new(),
            jumps: Vec::new(),
            warnings: Warnings::default(),
            expects_equals: false,
        }
    }

    pub fn names(&self) -> &Packed {
        &self.names
    }

    /// The number of an item.
    #[inline]
    pub fn find(&self, name: &str) -> Option<u32> {
        self.numbers.find(self.hasher.hash_one(name), |&item| self.names.get(item) == name).copied()
    }

    /// Starts to fetch what `find` will need for these names. Once the tables have outgrown the
    /// processor's cache each step is a wait for memory, and taken together the waits overlap.
    pub fn prefetch<'n>(&self, names: impl Iterator<Item = &'n str>) {
        if self.names.len() < MANY_ITEMS {
            return;
        }
        let mut hashes = [0; PREFETCHED];
        let mut items = [0; PREFETCHED];
        let count =
            hashes.iter_mut().zip(names).map(|(h, name)| *h = self.hasher.hash_one(name)).count();
        for (item, &hash) in items.iter_mut().zip(&hashes[..count]) {
            *item = self.numbers.find(hash, |_| true).copied().unwrap_or(0);
        }
        black_box(items[..count].iter().map(|&item| self.names.get(item).len()).sum::<usize>());
    }

    /// Whether any option holds an item.
    pub fn is_held(&self, item: u32) -> bool {
        self.model.entries.iter().any(|entry| entry.item == item)
    }

    /// The number of options that hold each item.
    pub fn item_sizes(&self) -> Vec<u32> {
        self.model.item_sizes()
    }

    /// Makes room for this many more items.
    pub fn reserve(&mut self, items: usize) -> Result<(), String> {
        check_size(items, 0, 0)?;
        self.model.items.reserve_exact(items);
        self.numbers.reserve(items, |&item| self.hasher.hash_one(self.names.get(item)));
        Ok(())
    }

    /// Adds an item, and returns its number.
    pub fn declare(&mut self, name: &str, item: Item) -> Result<u32, String> {
        check_size(self.names.len() + 1, 0, 0)?;
        if self.find(name).is_some() {
            return Err(format!("item {} is declared twice", quote(name)));
        }
        let number = self.names.push(name).ok_or("the names are past the limit of 4 GiB")?;
        let hash = |&item: &u32| self.hasher.hash_one(self.names.get(item));
        self.numbers.insert_unique(hash(&number), number, hash);
        self.model.items.push(item);
        Ok(number)
    }

    /// Adds an item to the option that the next `end_option` closes.
    pub fn entry(&mut self, item: u32, colour: Option<&str>) -> Result<(), String> {
        let Draft { model, names, colours, last_holder, .. } = self;
        let name = || quote(names.get(item));
        let holder = model.starts.len() as u32;
        let row = &model.entries[model.starts[holder as usize - 1] as usize..];
        if row.len() == SHORT_OPTION {
            last_holder.resize(names.len(), 0);
            for entry in row {
                last_holder[entry.item as usize] = holder;
            }
        }
        let repeated = match row.len() {
            ..SHORT_OPTION => row.iter().any(|entry| entry.item == item),
            _ => std::mem::replace(&mut last_holder[item as usize], holder) == holder,
        };
        if repeated {
            return Err(format!("item {} is in this option twice", name()));
        }
        let colour = match colour {
            None => NO_COLOUR,
            Some(_) if model.items[item as usize].primary => {
                let hint = "an amount is written `a*3`";
                return Err(format!(
                    "item {} is primary, so it cannot take a colour; {hint}",
                    name()
                ));
            }
            Some(colour) => {
                let known = colours.get_index_of(colour);
                known.unwrap_or_else(|| colours.insert_full(colour.to_owned()).0) as u32 + 1
            }
        };
        check_size(0, 0, model.entries.len() + 1)?;
        model.entries.push(Entry { item, colour });
        Ok(())
    }

    /// The same, for an item that is held `amount` times.
    pub fn term(&mut self, item: u32, amount: u64) -> Result<(), String> {
        let name = || quote(self.names.get(item));
        if !self.model.items[item as usize].primary {
            return Err(format!("item {} is secondary, so it cannot take an amount", name()));
        } else if amount == 0 {
            return Err(format!("item {} has an amount of 0; an amount is 1 or more", name()));
        }
        self.entry(item, None)?;
        self.model.entries.pop();
        self.model.push_term(Entry { item, colour: NO_COLOUR }, amount);
        Ok(())
    }

    pub fn end_option(&mut self, line: usize, cost: i64) -> Result<(), String> {
        let option = self.model.option_count();
        check_size(0, option + 1, 0)?;
        self.model.starts.push(self.model.entries.len() as u32);
        if cost != 0 {
            self.model.costs.resize(option, 0);
            self.model.costs.push(cost);
        }
        if self.jumps.last().is_none_or(|&(from, at)| at + (option - from as usize) != line) {
            self.jumps.push((option as u32, line));
        }
        Ok(())
    }

    pub fn warn(&mut self, line: usize, message: impl Display) {
        self.warnings.add(line, message);
    }

    /// Finishes the problem, whose items were declared on `item_line`.
    pub fn finish(mut self, item_line: usize) -> Result<Loaded, ReadError> {
        // The checks below need tables of their own.
        drop((self.numbers, self.last_holder));
        self.model.entries.shrink_to_fit();
        let model = self.model;
        let mut warnings = self.warnings;
        let line = |option: u32| {
            let (from, at) = self.jumps[self.jumps.partition_point(|jump| jump.0 <= option) - 1];
            at + (option - from) as usize
        };
        if let Some((option, item)) = model.overflow() {
            let name = quote(self.names.get(item));
            let cause = format!("the amounts of item {name} add up to more than 2^60");
            return Err(ReadError::at(line(option), cause));
        }
        warnings.renew();
        for (item, options, needed) in model.starved_items() {
            let item = &self.names.get(item);
            warnings.add(item_line, Warning::TooFewOptions { item, options, needed });
        }
        for option in model.options().filter(|&option| !model.is_choosable(option)) {
            warnings
                .add(line(option), Warning::NoPrimaryItem::<'_, ()> { option: option as usize });
        }
        warnings.renew();
        if !self.expects_equals {
            for (first, option) in model.equal_options() {
                let at = line(first);
                let effect = "so a solution with one has a copy with the other";
                let message =
                    format_args!("option {option} equals option {first} on line {at}, {effect}");
                warnings.add(line(option), message);
            }
        }
        let payloads = vec![(); model.option_count()];
        let items = self.names.into();
        let colours = self.colours;
        let compiled = OnceLock::new();
        let problem = Problem { model, items, colours, payloads, compiled };
        Ok(Loaded { problem, warnings: warnings.finish() })
    }
}

#[inline]
pub(super) fn check_size(items: usize, options: usize, entries: usize) -> Result<(), String> {
    BuildError::check_size(items, options, entries).map_err(|error| error.to_string())
}
