//! Warnings that none of Knuth's programs reads the DLX text that was written.

use std::collections::{HashMap, HashSet};
use std::fmt::Display;
use std::hash::Hash;

use quadrille::{Bounds, Problem};

use crate::console;
use crate::input::TextProblem;

/// Their longest name, in bytes. A colour is one byte.
const LONGEST_NAME: usize = 8;

/// The colours of an item that numbered text can spell in one byte each.
const MOST_COLOURS: usize = 92;

fn warn(cause: impl Display) {
    console::warn(format_args!("no program of Knuth's reads this text: {cause}"));
}

fn colours<I, P, C>(problem: &Problem<I, P, C>) -> impl Iterator<Item = (&I, &C)> {
    let entries = (0..problem.option_count()).filter_map(|option| problem.option(option)).flatten();
    entries.filter_map(|(item, colour)| Some((item, colour?)))
}

fn is_open(bounds: Option<Bounds>) -> bool {
    bounds.is_some_and(|bounds| bounds.upper().is_none())
}

/// Warns of what numbered text would mend.
pub fn warn_of_names(problem: &TextProblem) {
    let long = problem.items().find(|(name, _)| name.len() > LONGEST_NAME);
    let cause = if let Some((name, _)) = long {
        format!("the name {name:?} is longer than {LONGEST_NAME} bytes")
    } else if let Some((_, colour)) = colours(problem).find(|(_, colour)| colour.len() > 1) {
        format!("the colour {colour:?} is longer than one byte")
    } else if let Some((name, _)) = problem.items().find(|&(_, bounds)| is_open(bounds)) {
        format!("item {name:?} has no upper bound")
    } else {
        return;
    };
    warn(format_args!("{cause}; --numbered avoids that"));
}

/// Warns of numbered colours that take several bytes.
pub fn warn_of_palettes<I: Eq + Hash, P, C: Eq + Hash>(problem: &Problem<I, P, C>) {
    let mut palettes = HashMap::<_, HashSet<_>>::new();
    for (item, colour) in colours(problem) {
        let palette = palettes.entry(item).or_default();
        if palette.insert(colour) && palette.len() > MOST_COLOURS {
            return warn(format_args!("an item has more than {MOST_COLOURS} colours"));
        }
    }
}

/// Warns of what they lack under any names.
pub fn warn_of_features<I, P, C>(problem: &Problem<I, P, C>) {
    let mut bounds = problem.items().filter_map(|(_, bounds)| bounds);
    let costs = || (0..problem.option_count()).filter_map(|option| problem.cost(option));
    let mut amounts = (0..problem.option_count()).filter_map(|o| problem.amounts(o)).flatten();
    if amounts.any(|amount| amount > 1) {
        warn("it has amounts");
    } else if costs().any(|cost| cost != 0) && bounds.any(|bounds| bounds != Bounds::from(1)) {
        warn("it has both bounds and costs");
    } else if bounds.any(|bounds| bounds.upper() == Some(0)) {
        warn("an item has an upper bound of 0");
    } else if costs().any(|cost| cost < 0) {
        warn("a cost is negative");
    }
}
