//! One sweep along a line of items. Items are known here by their places in the line.

use foldhash::HashSet;

use super::line;
use crate::analysis::Lists;
use crate::problem::{Model, Sense};
use crate::random::Random;
use crate::work::WorkBudget;
use crate::{bitset, sort};

/// A way to settle some items: an option, or to leave one item uncovered.
struct Move {
    option: Option<u32>,
    reduced_cost: f32,
    /// The exclusive or of a random number for each of its items.
    hash: u64,
}

/// A partial solution: an earlier one that was kept, and one more move.
#[derive(Clone, Copy)]
struct Partial {
    parent: u32,
    last_move: u32,
    reduced_cost: f32,
    hash: u64,
}

/// The partial solutions whose first unsettled item is the same.
#[derive(Clone)]
struct Layer {
    partials: Vec<Partial>,
    /// One that costs this much would not be kept.
    ceiling: f32,
}

pub(super) struct Sweep {
    width: usize,
    moves: Vec<Move>,
    /// By move: its items. By item: the moves whose first it is.
    items: Lists,
    starting: Lists,
    /// By item, and then that of the solutions. Those before `next` are done with.
    layers: Vec<Layer>,
    next: usize,
    /// Those of layer `next` that have been kept, and are still to be extended.
    waiting: Vec<Partial>,
    /// Those that have been extended, the empty one first, and for each the set of its settled items.
    kept: Vec<Partial>,
    sets: Vec<u64>,
    words: usize,
}

impl Sweep {
    /// Every item has room for one option.
    pub fn new(
        model: &Model,
        sense: Option<Sense>,
        prices: &[f64],
        line: &[u32],
        width: usize,
    ) -> Sweep {
        let places = line::places(line);
        let mut random = Random::new(0);
        let hashes: Vec<u64> = line.iter().map(|_| random.next()).collect();
        let mut moves = Vec::new();
        let mut items = Lists::new();
        let mut firsts = Lists::new();
        let mut add = |option, mut reduced_cost: f64, held: &[u32]| {
            let mut hash = 0;
            for &item in held {
                reduced_cost -= prices[item as usize];
                hash ^= hashes[item as usize];
            }
            moves.push(Move { option, reduced_cost: reduced_cost as f32, hash });
            items.push(held.iter().map(|&item| places[item as usize]));
            firsts.push(held.iter().map(|&item| places[item as usize]).min());
        };
        for option in model.options() {
            let cost = sense.map_or(0, |sense| sense.orient(model.cost(option).into()));
            let held: Vec<u32> = model.row(option).iter().map(|entry| entry.item).collect();
            add(Some(option), cost as f64, &held);
        }
        for &item in line.iter().filter(|&&item| model.items[item as usize].lo == 0) {
            add(None, 0.0, &[item]);
        }
        let words = line.len() / 64 + 1;
        let mut sweep = Sweep {
            width,
            moves,
            items,
            starting: firsts.transposed(line.len() + 1),
            layers: vec![Layer { partials: Vec::new(), ceiling: f32::INFINITY }; line.len() + 1],
            next: 0,
            waiting: Vec::new(),
            kept: vec![Partial { parent: 0, last_move: 0, reduced_cost: 0.0, hash: 0 }],
            sets: vec![0; words],
            words,
        };
        sweep.extend();
        sweep
    }

    /// About the most bytes that a sweep of this many items takes, for each unit of its width.
    pub fn bytes_per_width(items: usize) -> usize {
        (items + 1) * (items / 8 + 8 + 3 * size_of::<Partial>())
    }

    /// Goes on to the end of the line. It is `None` if the budget runs out first.
    pub fn run(&mut self, budget: &mut WorkBudget<'_>) -> Option<()> {
        loop {
            while let Some(partial) = self.waiting.pop() {
                self.keep(partial);
                let work = self.extend();
                budget.spend(work)?;
            }
            if self.next + 2 >= self.layers.len() {
                return Some(());
            }
            self.next += 1;
            let layer = &mut self.layers[self.next];
            budget.spend(layer.trim(self.width));
            self.waiting = std::mem::take(&mut layer.partials);
            self.waiting.reverse();
        }
    }

    /// The options of the cheapest solution that it has met.
    pub fn into_cheapest(mut self) -> Option<Vec<u32>> {
        let solutions = self.layers.last_mut()?;
        solutions.trim(1);
        let mut partial = *solutions.partials.first()?;
        let mut options = Vec::new();
        loop {
            options.extend(self.moves[partial.last_move as usize].option);
            if partial.parent == 0 {
                return Some(options);
            }
            partial = self.kept[partial.parent as usize];
        }
    }

    fn keep(&mut self, partial: Partial) {
        let parent = partial.parent as usize * self.words;
        let start = self.sets.len();
        self.sets.extend_from_within(parent..parent + self.words);
        for &item in &self.items[partial.last_move] {
            bitset::insert(&mut self.sets[start..], item as usize);
        }
        self.kept.push(partial);
    }

    /// Tries each move on the partial solution that was kept last, and gives the work.
    fn extend(&mut self) -> usize {
        let parent = self.kept.len() - 1;
        let Partial { reduced_cost, hash, .. } = self.kept[parent];
        let settled = &self.sets[parent * self.words..];
        let mut work = 40 + self.words;
        for &number in &self.starting[self.next as u32] {
            let items = &self.items[number];
            work += 16;
            if items.iter().any(|&item| bitset::has(settled, item as usize)) {
                continue;
            }
            let mut open = self.next + 1;
            while bitset::has(settled, open) || items.contains(&(open as u32)) {
                open += 1;
            }
            work += 16 + 4 * (open - self.next);
            let last = &self.moves[number as usize];
            let layer = &mut self.layers[open];
            let reduced_cost = reduced_cost + last.reduced_cost;
            if reduced_cost < layer.ceiling {
                let hash = hash ^ last.hash;
                let parent = parent as u32;
                layer.partials.push(Partial { parent, last_move: number, reduced_cost, hash });
                if layer.partials.len() == 2 * self.width {
                    work += layer.trim(self.width);
                }
            }
        }
        work
    }
}

impl Layer {
    /// Keeps the cheapest, in order, and only one for each set of items. It gives the work.
    fn trim(&mut self, width: usize) -> usize {
        let work = 80 * self.partials.len();
        sort::by(&mut self.partials, |a, b| a.reduced_cost.total_cmp(&b.reduced_cost));
        let mut seen = HashSet::default();
        self.partials.retain(|partial| seen.len() < width && seen.insert(partial.hash));
        if let Some(last) = self.partials.get(width - 1) {
            self.ceiling = last.reduced_cost;
        }
        work
    }
}
