//! Random problems and settings, and the solutions by brute force.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use quickcheck::{Arbitrary, Gen};

use crate::engine::Tuning;
use crate::random::Random;
use crate::{Bounds, Builder, Engine, Problem, Settings, Solver};

pub type Numbers = Problem<usize, (), usize>;
pub type Sets = BTreeSet<Vec<usize>>;

/// The seed of one case. It does not shrink: a failure is replayed from the number.
#[derive(Clone, Copy, Debug)]
pub struct Seed(pub u64);

impl Arbitrary for Seed {
    fn arbitrary(seeds: &mut Gen) -> Seed {
        let seed = Seed(Random::new(u64::arbitrary(seeds)).next() ^ u64::arbitrary(seeds));
        // The output is shown if the test fails, and then the last seed is the culprit.
        println!("{seed:?}");
        seed
    }
}

/// An option: its items, each with its colour or if it is primary its amount, and its cost.
pub type Row = (Vec<(usize, Option<usize>)>, i64);

/// The makings of a problem. An item without bounds is secondary.
pub struct Draft {
    pub items: Vec<Option<Bounds>>,
    pub rows: Vec<Row>,
}

impl Draft {
    /// A problem of one of several families, each of which calls on other rules of the engines.
    pub fn random(random: &mut Random, most_options: usize) -> Draft {
        match random.below(9) {
            6 | 7 => Draft::with_amounts(random, most_options),
            8 => Draft::packing(random, most_options),
            family => Draft::of_family(family, random, most_options),
        }
    }

    /// Amounts and bounds are small, or near multiples of something large.
    fn with_amounts(random: &mut Random, most_options: usize) -> Draft {
        let mut draft = Draft::of_family(random.below(6), random, most_options);
        for item in 0..draft.items.len() {
            if draft.items[item].is_none() || random.below(3) == 0 {
                continue;
            }
            let scale = [1, 1, 2, 29, 1 << 32, 1 << 50][random.below(6)];
            let most = 2 + random.below(5);
            let noise = 1 + random.below(2);
            // Some set of options has the sum round which the bounds lie.
            let mut sum = 0;
            for entry in draft.rows.iter_mut().flat_map(|row| &mut row.0).filter(|e| e.0 == item) {
                let amount = (1 + random.below(most)) * scale + random.below(noise);
                entry.1 = Some(amount);
                sum += if random.below(3) == 0 { amount } else { 0 };
            }
            draft.items[item] = Some(match random.below(5) {
                0 => sum.into(),
                1 => (sum..).into(),
                2 => (..=sum).into(),
                _ => (sum.saturating_sub(random.below(3) * scale)..=sum + random.below(3) * scale)
                    .into(),
            });
        }
        draft
    }

    /// Only the number of options is bounded, besides their conflicts.
    fn packing(random: &mut Random, most_options: usize) -> Draft {
        let mut draft = Draft::of_family(1, random, most_options);
        for bounds in draft.items.iter_mut().flatten() {
            *bounds = (..=1).into();
        }
        let least = random.below(4);
        let counter = draft.items.len();
        if random.below(3) > 0 {
            draft.items.push(Some((least..=least + 3 * random.below(3)).into()));
            for row in &mut draft.rows {
                row.0.push((counter, None));
            }
        }
        draft
    }

    fn of_family(family: usize, random: &mut Random, most_options: usize) -> Draft {
        let bounds = |random: &mut Random| -> Bounds {
            let low = random.below(3);
            match (family, random.below(8)) {
                (0 | 1, _) => 1.into(),
                (2, 0) => (2..).into(),
                (2, 1) => (1..=2).into(),
                (2, _) => (1..).into(),
                (3, 0..=5) => (2 + low..=2 + low + random.below(2)).into(),
                (_, 0) => (low..).into(),
                (_, 1..=3) => (low..=low + random.below(3)).into(),
                _ => 1.into(),
            }
        };
        let primary = 1 + random.below([8, 5, 9, 2, 5, 5][family]);
        let secondary = random.below([4, 6, 3, 7, 4, 1][family]);
        let mut items: Vec<_> = (0..primary).map(|_| Some(bounds(random))).collect();
        if family == 2 {
            // The first item is a budget.
            let most = 1 + random.below(4);
            items[0] = Some((most - random.below(2) * random.below(most + 1)..=most).into());
        }
        items.resize(primary + secondary, None);
        let density = 0.1 + 0.35 * random.fraction();
        let colours = random.below(4);
        let mut rows: Vec<Row> = Vec::new();
        for _ in 0..random.below(most_options + 1).max(random.below(most_options + 1)) {
            let anchor =
                if family == 2 && random.below(30) > 0 { 0 } else { random.below(primary) };
            let mut row = Vec::new();
            for (item, bounds) in items.iter().enumerate() {
                if item == anchor && random.below(30) > 0 || random.fraction() < density {
                    let coloured = bounds.is_none() && colours > 0 && random.below(8) > 0;
                    row.push((item, coloured.then(|| random.below(colours))));
                }
            }
            rows.push(match rows.last().filter(|_| random.below(12) == 0) {
                Some(last) => last.clone(),
                None => (row, random.below(14) as i64 - 4),
            });
        }
        Draft { items, rows }
    }

    pub fn build(&self) -> Numbers {
        let mut builder = Builder::with_colours();
        for (item, bounds) in self.items.iter().enumerate() {
            match bounds {
                Some(bounds) => builder.primary_times([item], *bounds),
                None => builder.secondary([item]),
            };
        }
        for (row, cost) in &self.rows {
            let mut option = builder.option((), []).cost(*cost);
            for &(item, value) in row {
                option = match value {
                    None => option.items([item]),
                    Some(amount) if self.items[item].is_some() => option.amount(item, amount),
                    Some(colour) => option.colour(item, colour),
                };
            }
        }
        builder.build().unwrap()
    }

    /// Tries every set of options that breaks no upper bound, and asks the checker about each.
    pub fn solutions(&self) -> Sets {
        let problem = self.build();
        let mut found = Sets::new();
        let mut sets = vec![Vec::new()];
        while let Some(set) = sets.pop() {
            let entries = |item| {
                set.iter().flat_map(|&o: &usize| &self.rows[o].0).filter(move |e| e.0 == item)
            };
            let has_room = |&(item, colour): &(usize, Option<usize>)| match self.items[item] {
                Some(bounds) => {
                    let used: usize = entries(item).map(|entry| entry.1.unwrap_or(1)).sum();
                    bounds.upper().is_none_or(|upper| used + colour.unwrap_or(1) <= upper)
                }
                None => entries(item).all(|entry| colour.is_some() && entry.1 == colour),
            };
            for next in set.last().map_or(0, |last| last + 1)..self.rows.len() {
                if self.rows[next].0.iter().all(has_room) {
                    sets.push([&set[..], &[next]].concat());
                }
            }
            if problem.check(&set).is_ok() {
                found.insert(set);
            }
        }
        found
    }

    pub fn some_primary_items(&self, random: &mut Random) -> Vec<usize> {
        (0..self.items.len()).filter(|&i| self.items[i].is_some() && random.below(3) == 0).collect()
    }

    pub fn cost(&self, options: &[usize]) -> i64 {
        options.iter().map(|&option| self.rows[option].1).sum()
    }

    /// The options that hold one of the items.
    pub fn project(&self, options: &[usize], items: &[usize]) -> Vec<usize> {
        let shows = |&o: &usize| self.rows[o].0.iter().any(|entry| items.contains(&entry.0));
        options.iter().copied().filter(shows).collect()
    }
}

/// A problem, with givens and a branching order, and its solutions under them.
pub struct Case {
    pub random: Random,
    pub draft: Draft,
    pub problem: Numbers,
    pub given: Vec<usize>,
    pub forbidden: Vec<usize>,
    tiers: [Vec<usize>; 2],
    pub solutions: Sets,
}

impl Case {
    pub fn new(seed: Seed) -> Case {
        let mut random = Random::new(seed.0);
        let mut draft = Draft::random(&mut random, 26);
        // Without upper bounds, brute force would meet every subset.
        let is_loose = |b: &Bounds| b.upper().is_none_or(|upper| upper > 2);
        if draft.items.iter().flatten().any(is_loose) {
            draft.rows.truncate(12);
        }
        draft.rows.truncate(if draft.items.iter().flatten().all(|&b| b == 1.into()) {
            26
        } else {
            16
        });
        Case::of(draft, random)
    }

    pub fn of(draft: Draft, mut random: Random) -> Case {
        let options = draft.rows.len();
        let mut some = || -> Vec<usize> {
            (0..random.below(7).saturating_sub(4).min(options))
                .map(|_| random.below(options))
                .collect()
        };
        let given = some();
        let forbidden = some();
        let tiers = [(); 2].map(|()| match random.below(4) {
            0 => draft.some_primary_items(&mut random),
            _ => Vec::new(),
        });
        let mut solutions = draft.solutions();
        solutions.retain(|set| {
            given.iter().all(|o| set.contains(o)) && !forbidden.iter().any(|o| set.contains(o))
        });
        Case { random, problem: draft.build(), draft, given, forbidden, tiers, solutions }
    }

    pub fn solver(&self, settings: Settings) -> Solver<'_, usize, (), usize> {
        let solver = self.problem.solver().with(settings);
        let solver = solver.given(self.given.clone()).forbid(self.forbidden.clone());
        solver.branch_first(self.tiers[0].clone()).branch_last(self.tiers[1].clone())
    }

    /// Settings for each engine that lists, with random thresholds and threads.
    pub fn settings(&mut self) -> [Settings; 3] {
        [Engine::Links, Engine::Bits, Engine::Auto].map(|engine| settings(&mut self.random, engine))
    }
}

/// The engines that are single methods.
pub fn methods() -> &'static [Engine] {
    &Engine::ALL[4..]
}

/// A row that gives its items no colour.
pub fn plain(items: impl IntoIterator<Item = usize>) -> Row {
    (items.into_iter().map(|item| (item, None)).collect(), 0)
}

/// Random thresholds, threads and memory. Half of the time, `Auto` is some method that is favoured.
pub fn settings(random: &mut Random, engine: Engine) -> Settings {
    let tuning = Tuning::scrambled(random.next());
    let threads = [1, 1, 2, 3][random.below(4)];
    let memory = [300, 1 << 20][random.below(2)];
    let settings = Settings { tuning, ..Settings::new().threads(threads).memory(memory) };
    match methods().get(random.below(2 * methods().len())) {
        Some(&method) if engine == Engine::Auto => favouring(settings, method),
        _ => settings.engine(engine),
    }
}

/// Gives one method nearly all the work. Backtracking does the rest, since that method may give up.
pub fn favouring(mut settings: Settings, method: Engine) -> Settings {
    settings.tuning.longest_stride = 1.0;
    settings.tuning.lead_strides = 256.0;
    settings.tuning.first_slice = settings.tuning.first_slice.min(100);
    settings.tuning.last_slice = settings.tuning.last_slice.max(1 << 14);
    settings.engines(&[Engine::Backtracking, method])
}

/// Every solution that a visit shows, sorted.
pub fn visited(solver: &Solver<'_, usize, (), usize>) -> Vec<Vec<usize>> {
    let mut all = Vec::new();
    let report = solver.visit(|solution| {
        all.push(solution.options().to_vec());
        ControlFlow::Continue(())
    });
    assert_eq!(*report.unwrap().complete().unwrap().count().unwrap(), all.len() as u64);
    all.sort();
    all
}

/// Every solution that the iterator gives, sorted.
pub fn iterated(solver: &Solver<'_, usize, (), usize>) -> Vec<Vec<usize>> {
    let mut all: Vec<_> = solver.solutions().unwrap().map(|s| s.options().to_vec()).collect();
    all.sort();
    all
}
