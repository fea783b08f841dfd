//! Samples are solutions, are uniform and independent, and depend on the seed alone.

use std::collections::BTreeMap;

use super::cases::{Case, Seed, settings};
use super::check;
use super::memoising::dominoes;
use crate::engine::Tuning;
use crate::{Engine, Goal, Settings, Solver, Stop};

fn sample(solver: Solver<'_, usize, (), usize>, n: usize) -> Vec<Vec<usize>> {
    let report = solver.solve(Goal::Sample(n)).unwrap();
    assert!(report.is_complete());
    report.solutions().iter().map(|solution| solution.options().to_vec()).collect()
}

/// Settings under which a small problem is sampled by a sweep, by descent, and from a list.
fn ways() -> [Settings; 3] {
    let tunings = [
        Tuning { sweep_patience: f64::INFINITY, ..Tuning::default() },
        Tuning { most_listed: 1, ..Tuning::default() },
        Tuning::default(),
    ];
    tunings.map(|tuning| Settings { tuning, ..Settings::new().threads(1) })
}

/// Whether the draws fit a uniform law on this many outcomes, by Pearson's test at five deviations.
pub fn is_uniform<T: Ord>(draws: impl ExactSizeIterator<Item = T>, outcomes: usize) -> bool {
    let mean = draws.len() as f64 / outcomes as f64;
    let mut times = BTreeMap::new();
    for draw in draws {
        *times.entry(draw).or_insert(0.0) += 1.0;
    }
    let chi_squared: f64 = times.values().map(|times| (times - mean) * (times - mean) / mean).sum();
    let freedom = outcomes as f64 - 1.0;
    times.len() == outcomes && (chi_squared - freedom).abs() <= 5.0 * (2.0 * freedom).sqrt()
}

#[test]
fn samples_reach_every_solution_and_nothing_else_under_any_settings() {
    fn property(seed: Seed) {
        let mut case = Case::new(seed);
        let engine = [Engine::Auto, Engine::Memo, Engine::Links][case.random.below(3)];
        let settings = settings(&mut case.random, engine).seed(seed.0);
        let few = case.solutions.len() <= 40;
        let n = if few { 1 + 20 * case.solutions.len() } else { 20 };
        let drawn = sample(case.solver(settings.clone().threads(1)), n);
        assert_eq!(drawn.len(), if case.solutions.is_empty() { 0 } else { n });
        assert!(drawn.iter().all(|solution| case.solutions.contains(solution)));
        assert!(!few || case.solutions.iter().all(|solution| drawn.contains(solution)));
        let others = settings.threads(3).memory(case.random.below(2000)).engine(Engine::Bits);
        assert_eq!(sample(case.solver(others), n), drawn);
    }
    check(600, property as fn(Seed));
}

#[test]
fn draws_are_uniform_and_independent() {
    let problem = dominoes(4, 4).build();
    let samples = ways().map(|settings| sample(problem.solver().with(settings), 80_000));
    for drawn in &samples {
        assert!(is_uniform(drawn.iter(), 36));
        assert!(is_uniform(drawn.chunks(2), 36 * 36));
    }
}

#[test]
fn a_seed_gives_its_own_sample_of_a_vast_count() {
    let problem = dominoes(14, 14).build();
    let draw = |seed, n| sample(problem.solver().with(Settings::new().seed(seed)), n);
    let drawn = draw(1, 2000);
    assert!(drawn.iter().all(|solution| problem.check(solution).is_ok()));
    // By symmetry, the domino in the first corner lies across half of the time.
    assert!(is_uniform(drawn.iter().map(|solution| solution[0] == 0), 2));
    assert_eq!(draw(1, 5), drawn[..5]);
    assert_ne!(draw(2, 5), drawn[..5]);
}

#[test]
fn a_stopped_sample_says_so_and_is_empty() {
    let problem = dominoes(6, 6).build();
    for settings in ways() {
        let report = problem.solver().with(settings.node_limit(3)).solve(Goal::Sample(9)).unwrap();
        assert_eq!((report.stop(), report.solutions().len()), (Some(Stop::Nodes), 0));
    }
}
