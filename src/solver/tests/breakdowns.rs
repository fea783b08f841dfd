//! Counts by size, by cost and by option.

use std::collections::BTreeMap;

use super::cases::{Case, Seed};
use super::check;
use super::symmetry::symmetric_case;
use crate::{Count, Goal};

fn histogram(keys: impl Iterator<Item = i64>) -> Vec<(i64, Count)> {
    let mut times = BTreeMap::new();
    keys.for_each(|key| *times.entry(key).or_insert(0u64) += 1);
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
        let by_layers = super::cases::favouring(case.settings()[2].clone(), crate::Engine::Layers);
        for settings in case.settings().into_iter().chain([by_layers]) {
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
