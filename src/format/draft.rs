//! A problem while it is being read.
//!
//! Unlike a [`Builder`](crate::Builder), a draft takes borrowed names, and finds each mistake at
//! once, while the reader still knows the line.

use std::fmt::Display;
use std::sync::OnceLock;

use super::error::quote;
use super::{Loaded, ReadWarning};
use crate::problem::{Entry, Item, Model, NO_COLOUR, Names};
use crate::{BuildError, Problem, Warning};

/// The most warnings that are spelt out for the reader's guesses, and again for the problem.
const MOST_WARNINGS: usize = 100;

/// Searching so few entries for a repeat is quicker than a visit to a table that may be huge.
const SHORT_OPTION: usize = 16;

pub(super) struct Draft {
    problem: Problem<String, (), String>,
    /// For each item, one more than the number of the last long option that held it.
    last_holder: Vec<u32>,
    /// The line of each option that has no primary item.
    idle_lines: Vec<usize>,
    warnings: Vec<ReadWarning>,
    /// The warnings that were left out: the line of one of them, and their number.
    left_out: Option<(usize, usize)>,
}

impl Draft {
    pub fn new() -> Draft {
        let problem = Problem {
            model: Model::new(),
            items: Names::default(),
            colours: Names::default(),
            payloads: Vec::new(),
            compiled: OnceLock::new(),
        };
        Draft { problem, last_holder: vec![], idle_lines: vec![], warnings: vec![], left_out: None }
    }

    pub fn names(&self) -> &Names<String> {
        &self.problem.items
    }

    /// Adds an item, and returns its number.
    pub fn declare(&mut self, name: &str, item: Item) -> Result<u32, String> {
        check_size(self.problem.items.len() + 1, 0, 0)?;
        let (number, true) = self.problem.items.insert_full(name.to_owned()) else {
            return Err(format!("item {} is declared twice", quote(name)));
        };
        self.problem.model.items.push(item);
        self.last_holder.push(0);
        Ok(number as u32)
    }

    /// Adds an item to the option that the next `end_option` closes.
    pub fn entry(&mut self, item: u32, colour: Option<&str>) -> Result<(), String> {
        let Problem { model, items, colours, .. } = &mut self.problem;
        let name = || quote(&items[item as usize]);
        let holder = model.starts.len() as u32;
        let row = &model.entries[model.starts[holder as usize - 1] as usize..];
        if row.len() == SHORT_OPTION {
            row.iter().for_each(|entry| self.last_holder[entry.item as usize] = holder);
        }
        let repeated = match row.len() {
            ..SHORT_OPTION => row.iter().any(|entry| entry.item == item),
            _ => std::mem::replace(&mut self.last_holder[item as usize], holder) == holder,
        };
        if repeated {
            return Err(format!("item {} is in this option twice", name()));
        }
        let colour = match colour {
            None => NO_COLOUR,
            Some(_) if model.items[item as usize].primary => {
                return Err(format!("item {} is primary, so it cannot take a colour", name()));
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

    pub fn end_option(&mut self, line: usize, cost: i64) -> Result<(), String> {
        let Problem { model, payloads, .. } = &mut self.problem;
        let option = model.option_count();
        check_size(0, option + 1, 0)?;
        model.starts.push(model.entries.len() as u32);
        payloads.push(());
        if cost != 0 {
            model.costs.resize(option, 0);
            model.costs.push(cost);
        }
        if !model.is_choosable(option as u32) {
            self.idle_lines.push(line);
        }
        Ok(())
    }

    pub fn warn(&mut self, line: usize, message: impl Display) {
        if self.warnings.len() < MOST_WARNINGS {
            self.warnings.push(ReadWarning { line, message: message.to_string() });
        } else {
            self.left_out.get_or_insert((line, 0)).1 += 1;
        }
    }

    /// Finishes the problem, whose items were declared on `item_line`.
    pub fn finish(self, item_line: usize) -> Loaded {
        let Draft { mut problem, idle_lines, mut warnings, mut left_out, .. } = self;
        problem.model.entries.shrink_to_fit();
        let mut idle_lines = idle_lines.into_iter();
        for (count, warning) in problem.warnings().iter().enumerate() {
            let line = match warning {
                Warning::NoPrimaryItem { .. } => idle_lines.next().unwrap_or(item_line),
                Warning::TooFewOptions { .. } => item_line,
            };
            if count < MOST_WARNINGS {
                warnings.push(ReadWarning { line, message: warning.to_string() });
            } else {
                left_out.get_or_insert((line, 0)).1 += 1;
            }
        }
        warnings.sort_by_key(ReadWarning::line);
        if let Some((line, count)) = left_out {
            let message = format!("further warnings are left out: {count} in all");
            warnings.push(ReadWarning { line, message });
        }
        Loaded { problem, warnings }
    }
}

#[inline]
pub(super) fn check_size(items: usize, options: usize, entries: usize) -> Result<(), String> {
    BuildError::check_size(items, options, entries).map_err(|error| error.to_string())
}
