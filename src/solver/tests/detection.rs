//! Symmetry that is found unasked, on problems with a planted group.

use std::collections::BTreeSet;

use super::breakdowns::histogram;
use super::cases::{Case, Draft, Seed, Sets, settings, visited};
use super::check;
use super::symmetry::symmetric_case;
use crate::random::Random;
use crate::{Bounds, Count, Engine, Goal, Settings};

/// A problem, and a number that divides the order of its group. Half are made of all the subsets of
/// one or two sizes of some points, so that every permutation of the points keeps them.
pub fn planted_case(seed: Seed) -> (Case, u64) {
    let mut random = Random::new(seed.0);
    if random.below(2) == 0 {
        return (symmetric_case(seed).0, 1);
    }
    let (points, size) = [(4, 2), (5, 2), (6, 2), (5, 3), (4, 3), (12, 1), (7, 1)][random.below(7)];
    let bounds: [Bounds; 5] = [1.into(), 2.into(), (0..=1).into(), (1..=2).into(), (1..).into()];
    let kind = random.below(if points == 6 { 3 } else { 5 });
    let singles = random.below(2) == 0;
    let mut items = vec![Some(bounds[kind]); points];
    items.push(Some((random.below(2)..=2 + random.below(4)).into()));
    let mut rows = Vec::new();
    for set in 1..1u32 << points {
        let members = (0..points).filter(|point| set >> point & 1 == 1).map(|point| (point, None));
        if set.count_ones() == size {
            rows.push((members.chain([(points, None)]).collect(), 3));
        } else if set.count_ones() == 1 && singles && points < 6 {
            rows.push((members.collect(), 2));
        }
    }
    random.shuffle(&mut rows);
    (Case::of(Draft { items, rows }, random), (1..=points as u64).product())
}

/// The images of a set under the group with these generators.
fn orbit(set: &[usize], generators: &[Vec<usize>]) -> Sets {
    let mut seen = Sets::new();
    let mut waiting = vec![set.to_vec()];
    while let Some(set) = waiting.pop() {
        let image =
            |map: &Vec<usize>| Vec::from_iter(BTreeSet::from_iter(set.iter().map(|&o| map[o])));
        if seen.insert(set.clone()) {
            waiting.extend(generators.iter().map(image));
        }
    }
    seen
}

fn with_orbits(random: &mut Random) -> Settings {
    super::cases::favouring(settings(random, Engine::Auto), Engine::Orbits)
}

#[test]
fn detected_symmetry_changes_no_answer() {
    fn property(seed: Seed) {
        let (mut case, _) = planted_case(seed);
        let least = case.solutions.iter().map(|set| case.draft.cost(set)).min();
        let optima = case.solutions.iter().filter(|set| Some(case.draft.cost(set)) == least);
        let optima = optima.count() as u64;
        for settings in [with_orbits(&mut case.random), with_orbits(&mut case.random).no_symmetry()]
        {
            let solver = case.solver(settings);
            assert_eq!(solver.count().unwrap(), case.solutions.len() as u64);
            assert!(visited(&solver).iter().eq(&case.solutions));
            let first = solver.first().unwrap();
            assert!(
                first.map_or(case.solutions.is_empty(), |s| case.solutions.contains(s.options()))
            );
            let holding =
                |option| case.solutions.iter().filter(|set| set.contains(&option)).count();
            let marginals: Vec<_> =
                (0..case.problem.option_count()).map(|o| holding(o) as u64).collect();
            assert_eq!(solver.solve(Goal::Marginals).unwrap().marginals().unwrap(), marginals);
            let sizes = histogram(case.solutions.iter().map(|set| set.len() as i64));
            assert_eq!(solver.solve(Goal::BySize).unwrap().counts().unwrap(), sizes);
            let costs = histogram(case.solutions.iter().map(|set| case.draft.cost(set)));
            assert_eq!(solver.solve(Goal::ByCost).unwrap().counts().unwrap(), costs);
            let report = solver.minimise().solve(Goal::Count).unwrap();
            assert_eq!((report.value(), report.count()), (least, Some(&optima.into())));
        }
    }
    check(1500, property as fn(Seed));
}

#[test]
fn classes_are_the_orbits_under_the_whole_group() {
    fn property(seed: Seed) {
        let (mut case, planted) = planted_case(seed);
        let settings = settings(&mut case.random, Engine::Auto);
        let solver = case.solver(settings).up_to_isomorphism();
        let group = solver.automorphisms().unwrap();
        let is_free = case.given.is_empty() && case.forbidden.is_empty();
        assert!(!is_free || group.order().to_u64().unwrap().is_multiple_of(planted));
        let generators: Vec<_> = group.generators().collect();
        let listed = visited(&solver);
        let mut seen = Sets::new();
        for set in &listed {
            let class = orbit(set, &generators);
            assert_eq!(group.class_size(set), class.len() as u64);
            assert!(
                class.iter().take(5).all(|other| group.canonical(other) == group.canonical(set))
            );
            assert!(class.into_iter().all(|other| seen.insert(other)));
        }
        assert_eq!(seen, case.solutions);
        assert_eq!(solver.count().unwrap(), listed.len() as u64);
        let by_size = solver.solve(Goal::BySize).unwrap();
        let total = by_size.counts().unwrap().iter().fold(Count::ZERO, |sum, n| sum + n.1.clone());
        assert_eq!(total, listed.len() as u64);
        let drawn = solver.solve(Goal::Sample(3)).unwrap();
        assert_eq!(drawn.solutions().len(), if listed.is_empty() { 0 } else { 3 });
    }
    check(800, property as fn(Seed));
}

#[test]
fn the_order_is_that_of_all_permutations_that_keep_the_problem() {
    fn property(seed: Seed) {
        let mut draft = Draft::random(&mut Random::new(seed.0), 6);
        draft.items.truncate(3);
        for (row, cost) in &mut draft.rows {
            row.retain(|entry| entry.0 < 3 && entry.1.is_none());
            *cost %= 2;
        }
        let problem = draft.build();
        let options = draft.rows.len();
        let mut maps = vec![Vec::new()];
        for _ in 0..options {
            let longer = |map: &Vec<usize>| -> Vec<Vec<usize>> {
                (0..options)
                    .filter(|o| !map.contains(o))
                    .map(|o| [&map[..], &[o]].concat())
                    .collect()
            };
            maps = maps.iter().flat_map(longer).collect();
        }
        maps.retain(|map| problem.symmetry().map_options(|option| map[option]).build().is_ok());
        assert_eq!(problem.solver().automorphisms().unwrap().order(), maps.len() as u64);
    }
    check(300, property as fn(Seed));
}

#[test]
fn the_solutions_that_a_subgroup_fixes_are_solutions_of_the_question() {
    fn property(seed: Seed) {
        let (mut case, _) = planted_case(seed);
        let settings = settings(&mut case.random, Engine::Auto);
        let solver = case.solver(super::cases::favouring(settings, Engine::Fixed));
        let first = solver.first().unwrap();
        assert!(first.map_or(case.solutions.is_empty(), |s| case.solutions.contains(s.options())));
        assert!(visited(&solver).iter().eq(&case.solutions));
        let least = case.solutions.iter().map(|set| case.draft.cost(set)).min();
        let optima = case.solutions.iter().filter(|set| Some(case.draft.cost(set)) == least);
        assert!(visited(&solver.minimise()).iter().eq(optima));
    }
    check(300, property as fn(Seed));
}
