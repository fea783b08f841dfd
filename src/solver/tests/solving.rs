//! Listing, counting, optimising, projecting and pruning.

use super::cases::{Case, Seed, Sets, iterated, settings, visited};
use super::check;
use crate::{Engine, Goal, Node, Uniqueness};

#[test]
fn every_engine_lists_and_counts_the_solutions() {
    fn property(seed: Seed) {
        let mut case = Case::new(seed);
        let memo = settings(&mut case.random, Engine::Memo);
        assert_eq!(case.solver(memo).count().unwrap(), case.solutions.len() as u64);
        for settings in case.settings() {
            let solver = case.solver(settings);
            assert!(visited(&solver).iter().eq(&case.solutions));
            assert!(iterated(&solver).iter().eq(&case.solutions));
            let report = solver.solve(Goal::Count).unwrap();
            assert_eq!(*report.count().unwrap(), case.solutions.len() as u64);
            for found in [report.solution().cloned(), solver.first().unwrap()] {
                assert!(
                    found.map_or(case.solutions.is_empty(), |s| case
                        .solutions
                        .contains(s.options()))
                );
            }
        }
    }
    check(3000, property as fn(Seed));
}

#[test]
fn uniqueness_and_backbones_follow_from_the_solutions() {
    fn property(seed: Seed) {
        let mut case = Case::new(seed);
        for settings in case.settings() {
            let solver = case.solver(settings);
            let all = &case.solutions;
            let found = match solver.uniqueness().unwrap() {
                Uniqueness::None => vec![],
                Uniqueness::One(one) => vec![one],
                Uniqueness::Several(one, other) => vec![one, other],
            };
            let found: Sets = found.iter().map(|solution| solution.options().to_vec()).collect();
            assert!(found.len() == all.len().min(2) && found.is_subset(all));

            let held_by = |times: usize| -> Vec<usize> {
                let held = |o: &usize| all.iter().filter(|set| set.contains(o)).count() == times;
                (0..case.problem.option_count()).filter(held).collect()
            };
            let backbone = solver.backbone().unwrap();
            let backbone = backbone.map(|b| (b.always().to_vec(), b.never().to_vec()));
            assert_eq!(backbone, (!all.is_empty()).then(|| (held_by(all.len()), held_by(0))));
        }
    }
    check(500, property as fn(Seed));
}

#[test]
fn the_cost_bound_cuts_off_no_optimum() {
    fn property(seed: Seed) {
        let mut case = Case::new(seed);
        let scale = [1, 1, 1 << 50][case.random.below(3)];
        for row in &mut case.draft.rows {
            row.1 = row.1 * scale + row.1 % 3;
        }
        case.problem = case.draft.build();
        for settings in case.settings() {
            let sign = [1, -1][case.random.below(2)];
            let k = 1 + case.random.below(5);
            let mut costs: Vec<_> = case.solutions.iter().map(|set| case.draft.cost(set)).collect();
            costs.sort_by_key(|cost| sign * cost);
            let mut solver = case.solver(settings);
            solver = if sign == 1 { solver.minimise() } else { solver.maximise() };
            if let Some(start) = case.draft.solutions().first().filter(|_| k.is_multiple_of(2)) {
                solver = solver.incumbent(start.clone());
            }

            let report = solver.solve(Goal::Best(k)).unwrap();
            let best: Sets = report.solutions().iter().map(|s| s.options().to_vec()).collect();
            assert!(best.len() == k.min(costs.len()) && best.is_subset(&case.solutions));
            assert!(
                report.solutions().iter().zip(&costs).all(|(s, &cost)| s.cost() == cost.into())
            );

            let optimal = |set: &&Vec<usize>| case.draft.cost(set) == costs[0];
            assert!(visited(&solver).iter().eq(case.solutions.iter().filter(optimal)));
            assert_eq!(iterated(&solver), visited(&solver));
            let report = solver.solve(Goal::Count).unwrap();
            assert_eq!(
                *report.count().unwrap(),
                case.solutions.iter().filter(optimal).count() as u64
            );
            assert_eq!([report.value(), report.bound()], [costs.first().copied(); 2]);
        }
    }
    check(1000, property as fn(Seed));
}

#[test]
fn a_projection_gives_each_image_once() {
    fn property(seed: Seed) {
        let mut case = Case::new(seed);
        let items = case.draft.some_primary_items(&mut case.random);
        for settings in case.settings() {
            let project = |set: &Vec<usize>| case.draft.project(set, &items);
            let solver = case.solver(settings).project(items.clone());
            let least = case.solutions.iter().map(|set| case.draft.cost(set)).min();
            for (solver, cost) in [(solver.clone(), None), (solver.minimise(), least)] {
                let counts =
                    |set: &&Vec<usize>| cost.is_none_or(|cost| case.draft.cost(set) == cost);
                let expected: Sets = case.solutions.iter().filter(counts).map(project).collect();
                let listed = visited(&solver);
                assert!(listed.iter().all(|set| case.solutions.contains(set) && counts(&set)));
                assert_eq!(listed.iter().map(project).collect::<Sets>(), expected);
                assert_eq!(listed.len(), expected.len());
                assert_eq!(solver.count().unwrap(), expected.len() as u64);
            }
        }
    }
    check(1500, property as fn(Seed));
}

#[test]
fn a_hook_sees_the_chosen_and_the_live_options() {
    fn property(seed: Seed) {
        let mut case = Case::new(seed);
        let most = 1 + case.random.below(5);
        let needed = case.random.below(case.draft.rows.len() + 1);
        let hook = move |node: &Node| {
            assert_eq!(node.is_live(needed), node.live().any(|option| option == needed));
            assert!(node.chosen().all(|option| !node.is_live(option)));
            let lacks = !node.is_live(needed) && node.chosen().all(|option| option != needed);
            node.chosen().len() > most || lacks && most.is_multiple_of(2)
        };
        case.solutions.retain(|set| set.len() <= most && (most % 2 == 1 || set.contains(&needed)));
        for settings in case.settings() {
            let solver = case.solver(settings).prune("test", || hook);
            assert!(visited(&solver).iter().eq(&case.solutions));
            assert_eq!(solver.count().unwrap(), case.solutions.len() as u64);
        }
    }
    check(1000, property as fn(Seed));
}
