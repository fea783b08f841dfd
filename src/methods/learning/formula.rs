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
    pub fn solution(&self, is_true: &dyn Fn(Literal) -> bool) -> Vec<u32> {
        let mut solution = Vec::new();
        for (option, literal) in (0..).zip(&self.options) {
            if literal.is_some_and(is_true) {
                solution.push(option);
            }
        }
        for (options, cubes) in &self.eliminated {
            let holds = |cube: &Vec<Literal>| cube.iter().all(|&literal| is_true(literal));
            solution.extend(cubes.iter().position(holds).map(|place| options[place]));
        }
        solution
    }

    /// The literals of the colours that an option gives.
    fn cube(&self, model: &Model, option: u32) -> Vec<Literal> {
        let mut cube = Vec::new();
        for entry in model.row(option) {
            if entry.colour != NO_COLOUR {
                cube.push(self.colours[entry]);
            }
        }
        cube
    }
}

impl Formula {
    /// An option with no primary item is free to be chosen here. If it `eliminates`, some solutions are
    /// lost, but never the last.
    pub fn new(model: &Model, eliminates: bool) -> (Formula, Meaning) {
        let (columns, amounts) = Lists::columns_with_amounts(model);
        let largest = model.largest_amounts();
        let mut formula = Formula {
            variables: 0,
            clauses: Lists::new(),
            members: Lists::new(),
            most: Vec::new(),
            sums: Vec::new(),
        };
        let (colours, mut rivals) = formula.colours(model);
        let options = vec![Some(0); model.option_count()];
        let mut meaning = Meaning { options, colours, eliminated: Vec::new() };
        let mut items = Vec::new();
        for (item, bounds) in (0..).zip(&model.items) {
            let suits = eliminates && bounds.lo == 1 && largest[item as usize] == 1;
            if !suits || !formula.eliminate(model, &columns[item], &mut meaning) {
                items.push(item);
            }
        }
        for option in model.options() {
            if meaning.options[option as usize].is_none() {
                continue;
            }
            let literal = formula.variable();
            meaning.options[option as usize] = Some(literal);
            for entry in model.row(option) {
                if entry.colour == NO_COLOUR {
                    rivals[entry.item as usize].push(literal);
                } else {
                    formula.clauses.push([literal ^ 1, meaning.colours[entry]]);
                }
            }
        }
        for item in items {
            let bounds = model.items[item as usize];
            let literals = &rivals[item as usize];
            if largest[item as usize] > 1 {
                formula.sum(literals, &amounts[columns.span(item)], bounds);
            } else {
                formula.at_least(literals, bounds.lo);
                formula.at_most(literals, bounds.hi);
            }
        }
        (formula, meaning)
    }

    /// States an item that needs one of these options by their colours alone, if it can.
    fn eliminate(&mut self, model: &Model, options: &[u32], meaning: &mut Meaning) -> bool {
        let only_colours = |&option: &u32| {
            model.row(option).iter().filter(|entry| entry.colour == NO_COLOUR).count() == 1
        };
        if options.len() > MOST_CUBES || !options.iter().all(only_colours) {
            return false;
        }
        let cubes: Vec<_> = options.iter().map(|&option| meaning.cube(model, option)).collect();
        let Some(clauses) = multiply_out(&cubes) else { return false };
        for clause in clauses {
            self.clauses.push(clause);
        }
        for &option in options {
            meaning.options[option as usize] = None;
        }
        meaning.eliminated.push((options.to_vec(), cubes));
        true
    }

    /// The literal of each coloured entry, and by item, those of its colours that must be kept apart.
    fn colours(&mut self, model: &Model) -> (HashMap<Entry, Literal>, Vec<Vec<Literal>>) {
        let mut entries: Vec<Entry> = model.entries.clone();
        entries.retain(|entry| !model.items[entry.item as usize].primary);
        entries.sort_unstable();
        entries.dedup();
        let mut colours = HashMap::default();
        let mut rivals = vec![Vec::new(); model.items.len()];
        for palette in entries.chunk_by(|a, b| a.item == b.item) {
            if let &[one, other] = palette
                && one.colour != NO_COLOUR
            {
                // Two colours are the two values of one variable.
                let literal = self.variable();
                colours.insert(one, literal);
                colours.insert(other, literal ^ 1);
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
                if amount > most {
                    self.clauses.push([literal ^ negation ^ 1])
                } else {
                    terms.push((literal ^ negation, amount))
                }
            }
            if most < supply {
                self.sums.push(Sum::new(terms, most));
            }
        }
    }

    fn at_least(&mut self, literals: &[Literal], least: u64) {
        match (literals.len() as u64).checked_sub(least) {
            None => self.clauses.push([]),
            Some(0) => {
                for &literal in literals {
                    self.clauses.push([literal]);
                }
            }
            Some(_) if least == 1 => self.clauses.push(literals.iter().copied()),
            Some(spare) => {
                let negations: Vec<Literal> = literals.iter().map(|literal| literal ^ 1).collect();
                self.at_most(&negations, spare);
            }
        }
    }

    fn at_most(&mut self, literals: &[Literal], most: u64) {
        if most == 1 && literals.len() <= PAIRED {
            for (place, one) in literals.iter().enumerate() {
                for other in &literals[..place] {
                    self.clauses.push([one ^ 1, other ^ 1]);
                }
            }
        } else if (literals.len() as u64).checked_sub(most) == Some(1) {
            self.clauses.push(literals.iter().map(|literal| literal ^ 1));
        } else if literals.len() as u64 > most {
            self.members.push(literals.iter().copied());
            self.most.push(most as u32);
        }
    }
}
