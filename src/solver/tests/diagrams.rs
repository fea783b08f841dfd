//! Every query of a diagram, against brute force.

use super::breakdowns::histogram;
use super::cases::{Case, Seed, settings};
use super::check;
use super::memoising::dominoes;
use super::sampling::is_uniform;
use crate::random::Random;
use crate::{Count, Diagram, Engine, Error, Node, OwnedSolution, Settings, Stop};

type Set = Vec<usize>;

fn sets(solutions: impl IntoIterator<Item = OwnedSolution>) -> Vec<Set> {
    solutions.into_iter().map(|solution| solution.options().to_vec()).collect()
}

/// Compares a diagram with its solutions, which are sorted, under the costs that it has.
fn compare(diagram: &Diagram, all: &[Set], costs: &[i64], random: &mut Random) {
    assert_eq!(*diagram.count(), all.len() as u64);
    let listed = sets(diagram.iter());
    let mut sorted = listed.clone();
    sorted.sort();
    assert_eq!(sorted, all);
    for (rank, set) in (0..).map(Count::from).zip(&listed).step_by(1 + all.len() / 30) {
        assert_eq!(diagram.nth(&rank).unwrap().options(), set);
        assert_eq!(diagram.rank(set), Some(rank));
    }
    assert_eq!(diagram.nth(diagram.count()), None);
    let other: Set = (0..costs.len()).filter(|_| random.below(3) == 0).collect();
    assert_eq!(diagram.rank(&other).is_some(), all.contains(&other));

    let cost = |set: &Set| set.iter().map(|&option| i128::from(costs[option])).sum::<i128>();
    assert_eq!(diagram.by_size(), histogram(all.iter().map(Vec::len)));
    assert_eq!(diagram.by_cost(), histogram(all.iter().map(cost)));
    let holding = |option| all.iter().filter(|set| set.contains(&option)).count() as u64;
    assert_eq!(diagram.marginals(), (0..costs.len()).map(holding).collect::<Vec<_>>());

    let mut ascending: Vec<i128> = all.iter().map(cost).collect();
    ascending.sort_unstable();
    let most = random.below(12);
    let best = diagram.best(most);
    assert!(best.iter().map(OwnedSolution::cost).eq(ascending.iter().copied().take(most)));
    let best = histogram(sets(best).into_iter());
    assert!(best.iter().all(|(set, times)| all.contains(set) && *times == 1));
    let ceiling = ascending.get(random.below(all.len())).unwrap_or(&0) - random.below(2) as i128;
    let within: Vec<Set> = listed.iter().filter(|set| cost(set) <= ceiling).cloned().collect();
    assert_eq!(diagram.count_within(ceiling), within.len() as u64);
    assert_eq!(sets(diagram.iter_within(ceiling)), within);

    let weights: Vec<u64> = costs.iter().map(|_| random.below(4) as u64).collect();
    let weight = |set: &Set| set.iter().map(|&option| weights[option]).product::<u64>();
    let total: u64 = all.iter().map(weight).sum();
    assert_eq!(diagram.total_weight(|option, ()| weights[option]), total);
    let drawn = sets(diagram.weighted_samples(|option, ()| weights[option], 1).take(5));
    assert_eq!(drawn.len(), if total == 0 { 0 } else { 5 });
    assert!(drawn.iter().all(|set| all.contains(set) && weight(set) > 0));
    let drawn = sets(diagram.samples(1).take(5));
    assert!(drawn.len() == 5.min(5 * all.len()) && drawn.iter().all(|set| all.contains(set)));
}

#[test]
fn every_query_agrees_with_brute_force() {
    fn property(seed: Seed) {
        let mut case = Case::new(seed);
        let settings = settings(&mut case.random, Engine::Auto).memory(1 << 28);
        let mut random = case.random.clone();
        let options = case.problem.option_count();
        let costs: Vec<i64> = case.draft.rows.iter().map(|row| row.1).collect();
        let mut all: Vec<Set> = case.solutions.iter().cloned().collect();
        let mut solver = case.solver(settings);
        match random.below(6) {
            0 => {
                solver = solver
                    .prune_solutions("odd", || |node: &Node| node.chosen().len().is_multiple_of(2));
                all.retain(|set| set.len() % 2 == 1);
            }
            1 => {
                solver = solver.maximise();
                let most = all.iter().map(|set| case.draft.cost(set)).max();
                all.retain(|set| Some(case.draft.cost(set)) == most);
            }
            _ => {}
        }
        let diagram = solver.diagram().unwrap();
        compare(&diagram, &all, &costs, &mut random);

        let [given, forbidden] = [(); 2]
            .map(|()| (0..options).filter(|_| random.below(options) == 0).collect::<Vec<_>>());
        all.retain(|set| given.iter().all(|option| set.contains(option)));
        all.retain(|set| !forbidden.iter().any(|option| set.contains(option)));
        let costs: Vec<i64> = costs.iter().map(|_| random.below(9) as i64 - 4).collect();
        let narrowed = diagram.given(given).unwrap().forbid(forbidden).unwrap();
        compare(&narrowed.with_costs(|option, ()| costs[option]), &all, &costs, &mut random);
    }
    check(2000, property as fn(Seed));
}

#[test]
fn samples_follow_their_weights() {
    let diagram = dominoes(4, 4).build().solver().diagram().unwrap();
    assert!(is_uniform(sets(diagram.samples(7).take(20_000)).iter(), 36));
    // 18 tilings have this domino, so three quarters of the weight is theirs.
    let drawn = diagram.weighted_samples(|option, ()| if option == 0 { 3 } else { 1 }, 7);
    let (with, without): (Vec<_>, Vec<_>) =
        sets(drawn.take(20_000)).into_iter().partition(|set| set[0] == 0);
    assert!(with.len().abs_diff(15_000) < 300);
    assert!(is_uniform(with.iter(), 18) && is_uniform(without.iter(), 18));
}

#[test]
fn ranks_may_be_of_any_size() {
    let problem = dominoes(6, 200).build();
    let diagram = problem.solver().diagram().unwrap();
    assert_eq!(*diagram.count(), problem.solver().count().unwrap());
    let rank = diagram.count().divided_by(&7.into());
    let solution = diagram.nth(&rank).unwrap();
    assert!(rank.bits() > 400 && problem.check(solution.options()).is_ok());
    assert_eq!(diagram.rank(solution.options()), Some(rank));
}

#[test]
fn a_diagram_says_why_it_cannot_be_had() {
    fn is_shared<T: Send + Sync + 'static>(_: &T) {}
    let problem = dominoes(20, 20).build();
    let compile = |settings| problem.solver().with(settings).diagram().unwrap_err();
    assert!(matches!(compile(Settings::new().memory(1 << 22)), Error::OutOfMemory { .. }));
    let stopped = compile(Settings::new().node_limit(100));
    assert!(matches!(stopped, Error::Stopped { reason: Stop::Nodes, .. }));
    assert!(compile(Settings::new().shard(1, 2)).to_string().contains("sharded"));
    let small = dominoes(2, 2).build().solver().diagram().unwrap();
    assert!(small.given([4]).unwrap_err().to_string().contains("no option 4"));
    assert_eq!((small.rank(&[0, 0]), small.rank(&[9])), (None, None));
    is_shared(&small);
}
