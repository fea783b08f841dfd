use std::sync::Arc;

use super::{Answer, Job, Outlook, Terms};
use crate::Count;
use crate::dag::Walk;
use crate::engine::{Budget, Cube, Decision, Guide, Setup, Tuning};
use crate::methods::Goal;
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
        let lo = random.below(3) as u64;
        match random.below(kinds) {
            0 | 6 => ONCE,
            1 | 2 | 7 => Item::SECONDARY,
            3 => Item { lo: lo / 2, hi: 1, primary: true },
            4 => Item { lo, hi: lo + random.below(3) as u64, primary: true },
            _ => Item { lo, hi: UNBOUNDED, primary: true },
        }
    }));
    let reach = 2 + random.below(5);
    let colours = 1 + random.below(5);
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
                (rivals.count() as u64) < model.items[new.item as usize].hi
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
            |(item, i): (&Item, u32)| entries().filter(|e| e.item == i).count() as u64 >= item.lo;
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

/// The prices of a tree under which one is always taken, and never.
const TREE: f64 = 0.0;
const PATH: f64 = f64::INFINITY;

/// How a job is run.
#[derive(Clone, Copy)]
struct Way {
    tree_price: f64,
    is_eager: bool,
    memory: usize,
    /// The nodes after which it is saved, and goes on as a new job.
    saves_after: u64,
}

impl Way {
    fn by(tree_price: f64) -> Way {
        Way { tree_price, is_eager: false, memory: AMPLE, saves_after: u64::MAX }
    }

    /// The answer and the work, unless the job is given up.
    fn run(self, model: &Model, decisions: &[Decision], goal: Goal) -> Option<(Answer, u64)> {
        let tuning = if self.is_eager { Tuning::default().eager() } else { Tuning::default() };
        let setup = &Setup {
            model,
            guide: Guide::default(),
            compiled: Arc::default(),
            tuning: Tuning { tree_price: self.tree_price, ..tuning },
            uses_kernel: false,
            sense: None,
        };
        let new_job = || Job::new(Cube::of(decisions.iter().copied()).steps(), goal, self.memory);
        let mut job = new_job();
        let mut work = 0;
        let mut nodes = 0;
        loop {
            let budget = Budget { work: 1 << 14, nodes: self.saves_after };
            let (outlook, spent) =
                job.advance(Terms { setup, limit: i128::MAX }, budget, &mut || false);
            work += spent.work;
            nodes += spent.nodes;
            match outlook {
                Outlook::Running { left, .. } => assert!(left >= 0.0),
                Outlook::Done(answer) => return Some((answer, work)),
                Outlook::Taken | Outlook::GaveUp => return None,
            }
            if spent.nodes > 0 && nodes >= self.saves_after {
                let saved = job.save().unwrap();
                job = new_job();
                nodes = 0;
                job.restore(&saved);
                assert!(work < 1 << 32, "what is saved is not taken up");
            }
        }
    }

    fn count(self, model: &Model, decisions: &[Decision]) -> Option<Count> {
        let (Answer::Counted(count, _), _) = self.run(model, decisions, Goal::Count)? else {
            panic!()
        };
        Some(count)
    }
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

/// The dominating sets of a tree, in which each vertex but the first has an earlier parent. The vertices
/// are shuffled. The count is by the usual recurrence.
fn dominating_sets(parents: &[usize], random: &mut Random) -> (Model, Count) {
    let mut numbers: Vec<usize> = (0..parents.len()).collect();
    random.shuffle(&mut numbers);
    let mut rows: Vec<Vec<(usize, u32)>> = (0..parents.len()).map(|v| vec![(v, 0)]).collect();
    // By vertex: the sets below it with it, without it, and without it or any child.
    let mut sets = vec![[1.into(), 1.into(), Count::from(1)]; parents.len()];
    let dominated =
        |[with, without, bare]: &[Count; 3]| with.clone() + without.checked_sub(bare).unwrap();
    for (child, &parent) in parents.iter().enumerate().skip(1).rev() {
        rows[numbers[child]].push((numbers[parent], 0));
        rows[numbers[parent]].push((numbers[child], 0));
        let [with, without, bare] = &sets[child];
        let factors = [
            with.clone() + without.clone(),
            dominated(&sets[child]),
            without.checked_sub(bare).unwrap(),
        ];
        for (count, factor) in sets[parent].iter_mut().zip(factors) {
            *count = count.times(&factor);
        }
    }
    let mut model = Model::new();
    model.items = vec![Item::AT_LEAST_ONCE; parents.len()];
    for row in rows {
        add_option(&mut model, row);
    }
    (model, dominated(&sets[0]))
}

#[test]
fn counts_and_graphs_agree_with_brute_force() {
    let mut solvable = 0;
    for seed in 0..4000 {
        let random = &mut Random::new(seed);
        let items = 1 + random.below(9);
        let options = 1 + random.below(14);
        let model = random_model(random, items, options);
        for tree_price in [TREE, TREE, PATH] {
            let decisions = random_decisions(random, &model);
            let solutions = brute_force(&model, &decisions);
            solvable += usize::from(solutions.len() > 1);
            let way = Way { is_eager: seed % 3 == 0, ..Way::by(tree_price) };
            let saves_after = [1, 5, u64::MAX][random.below(3)];
            let count = Way { saves_after, ..way }.count(&model, &decisions);
            assert_eq!(count.unwrap(), solutions.len() as u64, "seed {seed}");

            let Some((Answer::Graph(dag), _)) = way.run(&model, &decisions, Goal::All) else {
                panic!()
            };
            let mut walk = Walk::new();
            let mut listed = Vec::new();
            while let Some(options) = walk.next(&dag) {
                listed.push(options.to_vec());
            }
            for options in &mut listed {
                options.sort_unstable();
            }
            listed.sort();
            assert_eq!(listed, solutions, "seed {seed}");
        }
    }
    assert!(solvable > 2000, "{solvable}");
}

#[test]
fn a_tree_and_a_path_agree_beyond_brute_force() {
    let mut large = 0;
    for seed in 0..400 {
        let random = &mut Random::new(seed);
        let items = 10 + random.below(12);
        let model = random_model(random, items, 4 * items);
        let [tree, path] = [TREE, PATH].map(|price| {
            Way { is_eager: seed % 2 == 0, ..Way::by(price) }.count(&model, &[]).unwrap()
        });
        assert_eq!(tree, path, "seed {seed}");
        large += usize::from(tree > 100_000);
    }
    assert!(large > 40, "{large}");
}

#[test]
fn the_work_on_a_tree_is_linear_in_its_size() {
    let random = &mut Random::new(1);
    let shapes: [fn(usize, &mut Random) -> usize; 3] =
        [|v, _| v.saturating_sub(1) / 2, |v, random| random.below(v), |v, _| v / 100];
    for parent in shapes {
        let [small, large] = [300, 3000].map(|vertices| {
            let parents: Vec<usize> = (0..vertices).map(|v| parent(v, random)).collect();
            let (model, expected) = dominating_sets(&parents, random);
            let answer = Way::by(Tuning::default().tree_price).run(&model, &[], Goal::Count);
            let Some((Answer::Counted(count, _), work)) = answer else { panic!() };
            assert_eq!(count, expected);
            work
        });
        assert!(large < 15 * small, "{large} against {small}");
    }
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
        let way = Way { is_eager: true, ..Way::by(PATH) };
        assert_eq!(way.count(&model, &[]), expected, "{secondary}");
        assert_eq!(Way::by(TREE).count(&model, &[]).unwrap(), 3, "{secondary}");
    }
}

#[test]
fn counts_are_exact_past_many_limbs() {
    let known: Count = "548943583215388338077567813208427340288".parse().unwrap();
    assert_eq!(Way::by(PATH).count(&dominoes(1, 18, 18), &[]), Some(known));
    let expected = (0..90).fold(Count::from(1), |power, _| power * 6728.into());
    for price in [TREE, PATH] {
        let way = Way { is_eager: true, ..Way::by(price) };
        assert_eq!(way.count(&dominoes(90, 6, 6), &[]).unwrap(), expected);
    }
}

#[test]
fn a_job_is_given_up_at_the_cap() {
    for memory in [0, 300, 100_000, 400_000] {
        for (price, goal) in [(TREE, Goal::Count), (PATH, Goal::Count), (PATH, Goal::All)] {
            assert!(
                Way { memory, ..Way::by(price) }.run(&dominoes(1, 18, 18), &[], goal).is_none()
            );
        }
    }
}

#[test]
fn a_narrow_order_is_found_whatever_the_numbering() {
    let mut model = dominoes(1, 8, 60);
    let expected = Way::by(PATH).count(&dominoes(1, 60, 8), &[]);
    for entry in &mut model.entries {
        entry.item = (entry.item * 77 + 200) % 480;
    }
    assert!(expected.is_some());
    assert_eq!(Way { memory: 1 << 20, ..Way::by(PATH) }.count(&model, &[]), expected);
    assert_eq!(Way::by(TREE).count(&model, &[]), expected);
}

#[test]
fn long_solutions_need_no_stack() {
    let model = dominoes(1, 1, 200_000);
    for price in [TREE, PATH] {
        let way = Way { memory: usize::MAX >> 2, ..Way::by(price) };
        assert_eq!(way.count(&model, &[]), Some(1.into()));
        let Some((Answer::Graph(dag), _)) = way.run(&model, &[], Goal::All) else { panic!() };
        assert_eq!(Walk::new().next(&dag).unwrap().len(), 100_000);
    }
}
