//! Counts by size, by cost and by option.

use std::collections::BTreeMap;

use super::cases::{Case, Seed};
use super::check;
use super::symmetry::symmetric_case;
use crate::{Count, Goal};

pub fn histogram<K: Ord>(keys: impl Iterator<Item = K>) -> Vec<(K, Count)> {
    let mut times = BTreeMap::new();
    for key in keys {
        *times.entry(key).or_insert(0u64) += 1;
    }
    times.into_iter().map(|(key, times)| (key, times.into())).collect()
}

#[test]
fn distributions_and_marginals_agree_with_brute_force() {
    fn property(seed: Seed) {
        let (mut case, group) = match seed.0 % 3 {
            0 => Some(symmetric_case(seed)).map(|(case, group)| (case, Some(group))).unwrap(),
            _ => (Case::new(seed), None),
        };
        let minimises = case.random.below(3) == 0;
        let least = case.solutions.iter().map(|set| case.draft.cost(set)).min();
        let mut all: Vec<_> = case.solutions.iter().cloned().collect();
        all.retain(|set| !minimises || Some(case.draft.cost(set)) == least);
        let by_diagram =
            super::cases::favouring(case.settings()[2].clone(), crate::Engine::Diagram);
        for settings in case.settings().into_iter().chain([by_diagram]) {
            let solver = group.iter().fold(case.solver(settings), |solver, g| solver.symmetry(g));
            let solver = if minimises { solver.minimise() } else { solver };
            let [sizes, costs, marginals] = [Goal::BySize, Goal::ByCost, Goal::Marginals]
                .map(|goal| solver.solve(goal).unwrap());
            assert_eq!(sizes.counts().unwrap(), histogram(all.iter().map(|set| set.len() as i64)));
            assert_eq!(costs.counts().unwrap(), histogram(all.iter().map(|s| case.draft.cost(s))));
            let holding = |option| all.iter().filter(|set| set.contains(&option)).count() as u64;
            let expected: Vec<_> = (0..case.problem.option_count()).map(holding).collect();
            assert_eq!(marginals.marginals().unwrap(), expected);
            for report in [sizes, costs, marginals] {
                assert_eq!(*report.count().unwrap(), all.len() as u64);
            }
        }
    }
    check(1000, property as fn(Seed));
}

#[test]
fn what_symmetry_makes_easy_to_count_is_easy_to_break_down_and_to_sample() {
    let mut builder = crate::Builder::new();
    builder.primary(0..40);
    for (row, column) in (0..20).flat_map(|row| (20..40).map(move |column| (row, column))) {
        builder.option((), [row, column]).cost(1);
    }
    let problem = builder.build().unwrap();
    let settings = crate::Settings::new().threads(1).memory(1 << 22).node_limit(500_000_000);
    let solve =
        |goal| problem.solver().with(settings.clone()).solve(goal).unwrap().complete().unwrap();
    let factorial = |n| Count::from((1..=n).product::<u64>());
    for goal in [Goal::BySize, Goal::ByCost] {
        assert_eq!(solve(goal).counts().unwrap(), [(20, factorial(20))]);
    }
    assert_eq!(solve(Goal::Marginals).marginals().unwrap(), vec![factorial(19); 400]);
    let drawn = solve(Goal::Sample(2)).into_solutions();
    assert!(drawn[0] != drawn[1] && drawn.iter().all(|one| problem.check(one.options()).is_ok()));
}
