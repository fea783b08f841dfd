//! A problem in plain numbers, from which each solver builds its own structures.

use std::collections::HashMap;

use quadrille::{Builder, Problem};

/// An item, and its colour or 0.
pub type Entry = (usize, u32);

/// Items are numbered from 0, the primary ones first.
#[derive(Clone, Default)]
pub struct Instance {
    /// The least and the most times for each primary item.
    pub bounds: Vec<(usize, usize)>,
    pub secondary: usize,
    pub options: Vec<Vec<Entry>>,
    /// By option, or empty.
    pub costs: Vec<i64>,
}

impl Instance {
    /// Adds primary items that are covered once, and returns the number of the first.
    pub fn primary(&mut self, items: usize) -> usize {
        self.primary_times(items, 1, 1)
    }

    pub fn primary_times(&mut self, items: usize, least: usize, most: usize) -> usize {
        assert_eq!(self.secondary, 0, "primary items come first");
        self.bounds.resize(self.bounds.len() + items, (least, most));
        self.bounds.len() - items
    }

    pub fn secondary(&mut self, items: usize) -> usize {
        self.secondary += items;
        self.items() - items
    }

    pub fn option(&mut self, items: impl IntoIterator<Item = usize>) {
        self.coloured(items, []);
    }

    /// Adds an option. Its colours are numbered from 0.
    pub fn coloured(
        &mut self,
        items: impl IntoIterator<Item = usize>,
        colours: impl IntoIterator<Item = (usize, usize)>,
    ) {
        let colours = colours.into_iter().map(|(item, colour)| (item, colour as u32 + 1));
        self.options.push(items.into_iter().map(|item| (item, 0)).chain(colours).collect());
    }

    pub fn items(&self) -> usize {
        self.bounds.len() + self.secondary
    }

    pub fn has_colours(&self) -> bool {
        self.options.iter().flatten().any(|&(_, colour)| colour != 0)
    }

    pub fn has_multiplicities(&self) -> bool {
        self.bounds.iter().any(|&bounds| bounds != (1, 1))
    }

    /// What is left of a problem without colours or bounds once these options are chosen.
    pub fn after(&self, chosen: &[usize]) -> Instance {
        assert!(self.secondary == 0 && !self.has_multiplicities());
        let mut is_open = vec![true; self.items()];
        for entry in chosen.iter().flat_map(|&o| &self.options[o]) {
            is_open[entry.0] = false;
        }
        let numbers: HashMap<usize, usize> =
            (0..self.items()).filter(|&item| is_open[item]).zip(0..).collect();
        let mut rest = Instance::default();
        rest.primary(numbers.len());
        for option in self.options.iter().filter(|option| option.iter().all(|e| is_open[e.0])) {
            rest.option(option.iter().map(|entry| numbers[&entry.0]));
        }
        rest
    }

    pub fn build(&self) -> Problem<usize, (), u32> {
        let mut builder = Builder::with_colours();
        for (item, &(least, most)) in self.bounds.iter().enumerate() {
            builder.primary_times([item], least..=most);
        }
        builder.secondary(self.bounds.len()..self.items());
        for (number, entries) in self.options.iter().enumerate() {
            let plain = entries.iter().filter(|entry| entry.1 == 0).map(|entry| entry.0);
            let coloured = entries.iter().copied().filter(|entry| entry.1 != 0);
            let cost = self.costs.get(number).copied().unwrap_or(0);
            builder.option((), plain).colours(coloured).cost(cost);
        }
        builder.build().unwrap()
    }
}
