//! An order of the items in which those of an option lie close together.
//!
//! Each item moves, again and again, to the mean of the middles of its options, and the items are then spread
//! out evenly. That is the FORCE heuristic of Aloul, Markov and Sakallah.

use crate::problem::Model;
use crate::random::Random;
use crate::sort;
use crate::work::WorkBudget;

const ROUNDS: usize = 48;

/// The shorter of the problem's own order and the one that is found.
pub(super) fn arrange(model: &Model, mut random: Random, budget: &mut WorkBudget<'_>) -> Vec<u32> {
    let own: Vec<u32> = (0..model.items.len() as u32).collect();
    let mut line = own.clone();
    random.shuffle(&mut line);
    let mut sizes = vec![0u64; line.len()];
    for entry in &model.entries {
        sizes[entry.item as usize] += 1;
    }
    for _ in 0..ROUNDS {
        let places = places(&line);
        let mut pulls = vec![0; line.len()];
        for row in model.options().map(|option| model.row(option)) {
            let sum: u64 = row.iter().map(|entry| u64::from(places[entry.item as usize])).sum();
            let middle = 16 * sum / row.len() as u64;
            for entry in row {
                pulls[entry.item as usize] += middle;
            }
        }
        sort::by_number(&mut line, |&item| pulls[item as usize] / sizes[item as usize].max(1));
        budget.spend(6 * model.entries.len() + 40 * line.len());
        if budget.is_halted {
            break;
        }
    }
    if length(model, &line) < length(model, &own) { line } else { own }
}

/// By item: its place in a line.
pub(super) fn places(line: &[u32]) -> Vec<u32> {
    let mut places = vec![0; line.len()];
    for (place, &item) in (0..).zip(line) {
        places[item as usize] = place;
    }
    places
}

/// The sum, over the options, of the distance from the first item to the last.
fn length(model: &Model, line: &[u32]) -> u64 {
    let places = places(line);
    let mut length = 0;
    for option in model.options() {
        let held = || model.row(option).iter().map(|entry| places[entry.item as usize]);
        length += u64::from(held().max().unwrap_or(0) - held().min().unwrap_or(0));
    }
    length
}
