//! A problem as constraints on literals.
//!
//! Each option has a variable, and so has each colour of an item, which its options imply. An item is then
//! a clause, and a limit on how many of its literals are true. Limits are not spelt out as clauses, unless
//! they are tiny. The bounds of an item with amounts are limits on sums.

use foldhash::HashMap;

use super::Literal;
use super::elimination::{MOST_CUBES, multiply_out};
use super::sums::Sum;
use crate::analysis::Lists;
use crate::problem::{Entry, Item, Model, NO_COLOUR};

/// Up to this many literals of which one may be true are kept apart in pairs.
const PAIRED: usize = 4;

pub(super) struct Formula {
    pub variables: usize,
    pub clauses: Lists,
    /// At most `most[limit]` of the literals `members[limit]` are true.
    pub members: Lists,
    pub most: Vec<u32>,
    pub sums: Vec<Sum>,
}

/// The way back from an assignment to options.
pub(super) struct Meaning {
    /// By option: its literal, unless it has been eliminated.
    pub options: Vec<Option<Literal>>,
    /// The literal of each coloured entry.
    pub colours: HashMap<Entry, Literal>,
    /// For each item that has been eliminated: its options, and the colours that each asks for.
    pub eliminated: Vec<(Vec<u32>, Vec<Vec<Literal>>)>,
}

impl Meaning {
    pub fn solution(&self, is_true: impl Fn(Literal) -> bool) -> Vec<u32> {
        let own = (0..).zip(&self.options).filter(|(_, literal)| literal.is_some_and(&is_true));
        let first = |(options, cubes): &(Vec<u32>, Vec<Vec<Literal>>)| {
            Some(options[cubes.iter().position(|cube| cube.iter().all(|&l| is_true(l)))?])
        };
        own.map(|(option, _)| option).chain(self.eliminated.iter().filter_map(first)).collect()
    }
}

impl Formula {
    /// An option with no primary item is free to be chosen here. If it `eliminates`, some solutions are lost, but never the last.
    pub fn new(model: &Model, eliminates: bool) -> (Formula, Meaning) {
        let (columns, amounts) = Lists::columns_with_amounts(model);
        let largest = model.largest_amounts();
        let (clauses, members) = (Lists::new(), Lists::new());
        let mut formula =
            Formula { variables: 0, clauses, members, most: Vec::new(), sums: Vec::new() };
        let (colours, mut rivals) = formula.colours(model);
        let options = vec![Some(0); model.option_count()];
        let mut meaning = Meaning { options, colours, eliminated: Vec::new() };
        let colours = &meaning.colours;
        let cube = |option: u32| model.row(option).iter().filter_map(|e| colours.get(e).copied());
        let mut items = Vec::new();
        for (item, bounds) in (0..).zip(&model.items) {
            let only_colours = |&option: &u32| cube(option).count() + 1 == model.row(option).len();
            let options = &columns[item];
            let suits = eliminates
                && bounds.lo == 1
                && largest[item as usize] == 1
                && options.len() <= MOST_CUBES;
            let cubes = (suits && options.iter().all(only_colours))
                .then(|| Vec::from_iter(options.iter().map(|&option| cube(option).collect())));
            let Some((clauses, cubes)) =
                cubes.and_then(|cubes| Some((multiply_out(&cubes)?, cubes)))
            else {
                items.push(item);
                continue;
            };
            clauses.into_iter().for_each(|clause| formula.clauses.push(clause));
            options.iter().for_each(|&option| meaning.options[option as usize] = None);
            meaning.eliminated.push((options.to_vec(), cubes));
        }
        for (option, literal) in (0..).zip(&mut meaning.options) {
            let Some(literal) = literal else { continue };
            *literal = formula.variable();
            cube(option).for_each(|colour| formula.clauses.push([*literal ^ 1, colour]));
            for entry in model.row(option).iter().filter(|entry| entry.colour == NO_COLOUR) {
                rivals[entry.item as usize].push(*literal);
            }
        }
        for item in items {
            let (bounds, literals) = (model.items[item as usize], &rivals[item as usize]);
            if largest[item as usize] > 1 {
                formula.sum(literals, &amounts[columns.span(item)], bounds);
                continue;
            }
            match (literals.len() as u64).checked_sub(bounds.lo) {
                None => formula.clauses.push([]),
                Some(0) => literals.iter().for_each(|&literal| formula.clauses.push([literal])),
                Some(_) if bounds.lo == 1 => formula.clauses.push(literals.iter().copied()),
                Some(spare) => {
                    formula.limit(&Vec::from_iter(literals.iter().map(|l| l ^ 1)), spare)
                }
            }
            formula.limit(literals, bounds.hi);
        }
        (formula, meaning)
    }

    /// The literal of each coloured entry, and by item, those of its colours that must be kept apart.
    fn colours(&mut self, model: &Model) -> (HashMap<Entry, Literal>, Vec<Vec<Literal>>) {
        let mut entries: Vec<Entry> = model.entries.clone();
        entries.retain(|entry| !model.items[entry.item as usize].primary);
        entries.sort_unstable();
        entries.dedup();
        let (mut colours, mut rivals) = (HashMap::default(), vec![Vec::new(); model.items.len()]);
        for palette in entries.chunk_by(|a, b| a.item == b.item) {
            if let &[one, other] = palette
                && one.colour != NO_COLOUR
            {
                // Two colours are the two values of one variable.
                let literal = self.variable();
                colours.extend([(one, literal), (other, literal ^ 1)]);
                continue;
            }
            for &entry in palette.iter().filter(|entry| entry.colour != NO_COLOUR) {
                let literal = self.variable();
                colours.insert(entry, literal);
                rivals[entry.item as usize].push(literal);
            }
        }
        (colours, rivals)
    }

    fn variable(&mut self) -> Literal {
        self.variables += 1;
        2 * (self.variables as u32 - 1)
    }

    pub fn sum(&mut self, literals: &[Literal], amounts: &[u64], bounds: Item) {
        let supply: u64 = amounts.iter().sum();
        let Some(spare) = supply.checked_sub(bounds.lo) else { return self.clauses.push([]) };
        for (negation, most) in [(0, bounds.hi), (1, spare)] {
            let mut terms = Vec::new();
            for (literal, &amount) in literals.iter().zip(amounts) {
                match amount > most {
                    true => self.clauses.push([literal ^ negation ^ 1]),
                    false => terms.push((literal ^ negation, amount)),
                }
            }
            if most < supply {
                self.sums.push(Sum::new(terms, most));
            }
        }
    }

    fn limit(&mut self, literals: &[Literal], most: u64) {
        if most == 1 && literals.len() <= PAIRED {
            for (place, a) in literals.iter().enumerate() {
                literals[..place].iter().for_each(|b| self.clauses.push([a ^ 1, b ^ 1]));
            }
        } else if (literals.len() as u64).checked_sub(most) == Some(1) {
            self.clauses.push(literals.iter().map(|literal| literal ^ 1));
        } else if literals.len() as u64 > most {
            self.members.push(literals.iter().copied());
            self.most.push(most as u32);
        }
    }
}
