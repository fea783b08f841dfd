use std::sync::{Arc, Mutex};

use super::cached::{self, Cache};
use super::layers::{Answer, Job, Layers, Outlook};
use super::{Goal, Status, Task};
use crate::Count;
use crate::engine::{Budget, Cube, Decision, Guide, Reply, Setup, Sink, Tuning};
use crate::problem::{Entry, Item, Model, NO_COLOUR, UNBOUNDED};
use crate::random::Random;

const ONCE: Item = Item { lo: 1, hi: 1, primary: true };
const AMPLE: usize = 1 << 28;

fn add_option(model: &mut Model, row: impl IntoIterator<Item = (usize, u32)>) {
    model.entries.extend(row.into_iter().map(|(item, colour)| Entry { item: item as u32, colour }));
    model.starts.push(model.entries.len() as u32);
}

/// Options hold items that lie near each other, so that parts fall apart and states recur.
fn random_model(random: &mut Random, items: usize, options: usize) -> Model {
    let mut model = Model::new();
    let kinds = 1 + random.below(8);
    model.items.extend((0..items).map(|_| {
        let lo = random.below(3) as u32;
        match random.below(kinds) {
            0 | 6 => ONCE,
            1 | 2 | 7 => Item::SECONDARY,
            3 => Item { lo: lo / 2, hi: 1, primary: true },
            4 => Item { lo, hi: lo + random.below(3) as u32, primary: true },
            _ => Item { lo, hi: UNBOUNDED, primary: true },
        }
    }));
    let (reach, colours) = (2 + random.below(5), 1 + random.below(5));
    for option in 0..options {
        let first = if option < items { option } else { random.below(items) };
        let mut row = Vec::new();
        for item in (first..first + reach.min(items)).map(|item| item % items) {
            let colour = if model.items[item].primary { 0 } else { random.below(colours + 1) };
            if item == first || random.below(reach) == 0 {
                row.push((item, colour as u32));
            }
        }
        add_option(&mut model, row);
    }
    model
}

fn random_decisions(random: &mut Random, model: &Model) -> Vec<Decision> {
    let coloured: Vec<_> = model.entries.iter().filter(|e| e.colour != NO_COLOUR).collect();
    let mut decisions = Vec::new();
    for _ in 0..random.below(4) {
        let decision = match coloured.get(random.below(2 * coloured.len())) {
            Some(&&entry) => Decision::Gives(entry),
            None => Decision::In(random.below(model.option_count()) as u32),
        };
        decisions.push(if random.below(3) == 0 { decision.opposite() } else { decision });
    }
    decisions
}

/// Every solution that obeys the decisions, from the definition, in ascending order.
fn brute_force(model: &Model, decisions: &[Decision]) -> Vec<Vec<u32>> {
    fn extend(model: &Model, chosen: &mut Vec<u32>, sets: &mut Vec<Vec<u32>>) {
        sets.push(chosen.clone());
        for option in model.options().skip(chosen.last().map_or(0, |&last| last as usize + 1)) {
            let fits = |new: &Entry| {
                let rivals =
                    chosen.iter().flat_map(|&o| model.row(o)).filter(|e| e.item == new.item);
                let rivals = rivals.filter(|e| e.colour == NO_COLOUR || e.colour != new.colour);
                (rivals.count() as u32) < model.items[new.item as usize].hi
            };
            if model.is_choosable(option) && model.row(option).iter().all(fits) {
                chosen.push(option);
                extend(model, chosen, sets);
                chosen.pop();
            }
        }
    }
    let mut sets = Vec::new();
    extend(model, &mut Vec::new(), &mut sets);
    sets.retain(|set| {
        let entries = || set.iter().flat_map(|&option| model.row(option));
        let met =
            |(item, i): (&Item, u32)| entries().filter(|e| e.item == i).count() as u32 >= item.lo;
        let obeyed = |decision: &Decision| match decision {
            Decision::In(option) => set.contains(option),
            Decision::Out(option) => !set.contains(option),
            Decision::Gives(entry) => entries().any(|e| e == entry),
            Decision::Withholds(entry) => entries().all(|e| e != entry),
        };
        model.items.iter().zip(0..).all(met) && decisions.iter().all(obeyed)
    });
    sets
}

fn setup(model: &Model, eager: bool) -> Setup<'_> {
    let guide = Guide::default();
    let tuning = if eager { Tuning::default().eager() } else { Tuning::default() };
    Setup { model, guide, compiled: Arc::default(), tuning, uses_kernel: false, sense: None }
}

/// The answer of layers, unless they give up.
fn finish(setup: &Setup<'_>, root: &Cube, job: Job, slice: u64) -> Option<Box<Answer>> {
    let layers = Layers::new(root.steps(), job);
    loop {
        match layers.advance((setup, i128::MAX), Budget::work(slice)).0 {
            Outlook::Running { left, .. } => assert!(left >= 0.0),
            Outlook::Done(answer) => return Some(answer),
            Outlook::Taken | Outlook::GaveUp => return None,
        }
    }
}

fn by_layers(model: &Model, memory: usize, eager: bool) -> Option<Count> {
    let job = Job { goal: Some(Goal::Count), memory, order: None };
    finish(&setup(model, eager), &Cube::of([]), job, 1 << 16).map(|answer| answer.count)
}

struct Deaf;

impl Sink for Deaf {
    fn listens(&self) -> bool {
        false
    }

    fn found(&mut self, _: &[u32]) -> Reply {
        unreachable!("the counter never lists")
    }
}

/// The count and the number of nodes, in runs of this budget.
fn by_counter(
    model: &Model,
    decisions: &[Decision],
    cache: &Arc<Cache>,
    budget: Budget,
) -> (Count, u64) {
    let setup = setup(model, true);
    let shared = Arc::new(Mutex::new(vec![cache.clone() as _]));
    let task = Task {
        setup,
        pruners: Vec::new(),
        goal: Goal::Count,
        may_split: false,
        memory: 0,
        seed: 0,
        shared,
    };
    let mut method = cached::start(&task);
    let (mut cube, mut count, mut nodes) = (Cube::of(decisions.iter().copied()), Count::ZERO, 0);
    loop {
        let slice = method.run(&mut cube, budget, &mut Deaf);
        count += &slice.solutions;
        nodes += slice.nodes;
        if matches!(slice.status, Status::Finished) {
            return (count, nodes);
        }
    }
}

fn node_budget(nodes: u64) -> Budget {
    Budget { work: u64::MAX, nodes }
}

/// Separate boards of `rows` by `columns` cells, to be covered by dominoes.
fn dominoes(boards: usize, rows: usize, columns: usize) -> Model {
    let mut model = Model::new();
    model.items = vec![ONCE; boards * rows * columns];
    for cell in 0..model.items.len() {
        if (cell + 1) % columns != 0 {
            add_option(&mut model, [(cell, 0), (cell + 1, 0)]);
        }
        if cell / columns % rows < rows - 1 {
            add_option(&mut model, [(cell, 0), (cell + columns, 0)]);
        }
    }
    model
}

fn power(base: u64, exponent: usize) -> Count {
    (0..exponent).fold(Count::from(1), |power, _| power * base.into())
}

#[test]
fn counts_and_ranks_agree_with_brute_force() {
    let mut solvable = 0;
    for seed in 0..4000 {
        let random = &mut Random::new(seed);
        let (items, options) = (1 + random.below(8), 1 + random.below(14));
        let model = random_model(random, items, options);
        // One cache serves several subproblems.
        let cache = Arc::new(Cache::new([0, 300, 1000, AMPLE][seed as usize % 4]));
        for _ in 0..3 {
            let decisions = random_decisions(random, &model);
            let solutions = brute_force(&model, &decisions);
            let count = Count::from(solutions.len() as u64);
            solvable += usize::from(solutions.len() > 1);
            let budgets = [node_budget(1), node_budget(5), Budget::work(1), Budget::work(u64::MAX)];
            let budget = budgets[random.below(4)];
            assert_eq!(by_counter(&model, &decisions, &cache, budget).0, count, "seed {seed}");

            let job = Job { goal: Some(Goal::Sample(1)), memory: AMPLE, order: None };
            let answer = finish(&setup(&model, seed % 3 == 0), &Cube::of(decisions), job, 500);
            let answer = answer.unwrap();
            assert_eq!(answer.count, count, "seed {seed}");
            let mut ranked = vec![Vec::new(); solutions.len()];
            for (rank, solution) in (0..).zip(&mut ranked) {
                answer.diagram.as_ref().unwrap().unrank(&rank.into(), solution);
                solution.sort_unstable();
            }
            ranked.sort();
            assert_eq!(ranked, solutions, "seed {seed}");
        }
    }
    assert!(solvable > 2000, "{solvable}");
}

#[test]
fn the_two_methods_agree_beyond_brute_force() {
    let mut large = 0;
    for seed in 0..400 {
        let random = &mut Random::new(seed);
        let items = 10 + random.below(12);
        let model = random_model(random, items, 4 * items);
        let (count, _) =
            by_counter(&model, &[], &Arc::new(Cache::new(AMPLE)), Budget::work(1 << 16));
        large += usize::from(count > 100_000);
        assert_eq!(by_layers(&model, AMPLE, seed % 2 == 0), Some(count), "seed {seed}");
    }
    assert!(large > 40, "{large}");
}

#[test]
fn states_of_every_width_are_counted() {
    // Each item has three options, which give one of three colours to every secondary item.
    for secondary in [5, 30, 70, 150, 300, 400] {
        let mut model = Model::new();
        model.items = [vec![ONCE; 4], vec![Item::SECONDARY; secondary]].concat();
        for option in 0..12 {
            let colours = (4..4 + secondary).map(|item| (item, 1 + (option + item) as u32 % 3));
            add_option(&mut model, colours.chain([(option / 3, 0)]));
        }
        let expected = (secondary < 400).then(|| 3.into());
        assert_eq!(by_layers(&model, AMPLE, true), expected, "{secondary}");
    }
}

#[test]
fn counts_are_exact_past_many_limbs() {
    let known: Count = "548943583215388338077567813208427340288".parse().unwrap();
    assert_eq!(by_layers(&dominoes(1, 18, 18), AMPLE, false), Some(known));
    let (model, expected) = (dominoes(90, 6, 6), power(6728, 90));
    assert_eq!(by_layers(&model, AMPLE, true), Some(expected.clone()));
    assert_eq!(
        by_counter(&model, &[], &Arc::new(Cache::new(AMPLE)), Budget::work(1 << 20)).0,
        expected
    );
}

#[test]
fn layers_give_up_at_the_cap() {
    for memory in [0, 300, 100_000, 400_000] {
        assert_eq!(by_layers(&dominoes(1, 18, 18), memory, false), None);
    }
}

#[test]
fn a_narrow_order_is_found_whatever_the_numbering() {
    let mut model = dominoes(1, 8, 60);
    let expected = by_layers(&dominoes(1, 60, 8), AMPLE, false);
    model.entries.iter_mut().for_each(|entry| entry.item = (entry.item * 77 + 200) % 480);
    assert!(expected.is_some());
    assert_eq!(by_layers(&model, 1 << 20, false), expected);
}

#[test]
fn parts_are_multiplied_without_any_cache() {
    let (cache, budget) = (Arc::new(Cache::new(0)), Budget::work(u64::MAX));
    let count = |boards| by_counter(&dominoes(boards, 6, 6), &[], &cache, budget);
    let ((_, one), (count, five)) = (count(1), count(5));
    assert_eq!(count, power(6728, 5));
    assert!(five <= 5 * one, "{five} nodes against {one}");
}

#[test]
fn slicing_does_not_blow_a_count_up() {
    let model = dominoes(3, 8, 8);
    let (count, whole) =
        by_counter(&model, &[], &Arc::new(Cache::new(AMPLE)), Budget::work(u64::MAX));
    assert_eq!(count, power(12_988_816, 3));
    for budget in [Budget::work(1 << 14), node_budget(200)] {
        let (sliced, nodes) = by_counter(&model, &[], &Arc::new(Cache::new(AMPLE)), budget);
        assert_eq!(sliced, count);
        assert!(nodes < 8 * whole, "{nodes} nodes against {whole}");
    }
}

#[test]
fn a_full_cache_stays_exact_and_within_its_cap() {
    for memory in [200, 2_000, 50_000] {
        let cache = Arc::new(Cache::new(memory));
        assert_eq!(by_counter(&dominoes(1, 6, 8), &[], &cache, Budget::work(1 << 18)).0, 167_089);
        assert!((1..=memory).contains(&cache.bytes()), "{} of {memory}", cache.bytes());
    }
}

#[test]
fn long_solutions_need_no_stack() {
    let model = dominoes(1, 1, 200_000);
    assert_eq!(by_layers(&model, AMPLE, false), Some(1.into()));
    assert_eq!(by_counter(&model, &[], &Arc::new(Cache::new(AMPLE)), Budget::work(u64::MAX)).0, 1);
}
