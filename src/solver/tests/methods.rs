//! Each method forced in turn, and what is said of a problem that has no solution.

use super::cases::{Case, Draft, Seed, Sets, favouring, methods, settings, visited};
use super::check;
use crate::analysis::weights::Fractions;
use crate::random::Random;
use crate::work::WorkBudget;
use crate::{Builder, Engine, Error, Goal, Node, Settings, Uniqueness};

fn forcing(random: &mut Random, method: Engine) -> Settings {
    favouring(settings(random, Engine::Auto).seed(random.next()), method)
}

/// A problem of up to 60 options that is made of exact items, most of which have a planted solution.
fn sparse_draft(random: &mut Random) -> Draft {
    let primary = 6 + random.below(14);
    let secondary = random.below(8);
    let is_planted = random.below(4) > 0;
    let most = [1, 1, 2, usize::MAX][random.below(4)];
    let bounds = if most == usize::MAX { (1..).into() } else { (1..=most).into() };
    let items = [vec![Some(bounds); primary], vec![None; secondary]].concat();
    let mut order: Vec<usize> = (0..primary).collect();
    let mut rows = Vec::new();
    for round in 0..3 + random.below(4) {
        random.shuffle(&mut order);
        for part in order.chunks(2 + random.below(2)).skip(usize::from(round > 0 || !is_planted)) {
            let mut row: Vec<_> = part.iter().map(|&item| (item, None)).collect();
            if secondary > 0 && round > 0 {
                row.push((primary + random.below(secondary), random.below(4).checked_sub(1)));
            }
            rows.push((row, random.below(30) as i64 - 5));
        }
    }
    Draft { items, rows }
}

#[test]
fn every_method_finds_refutes_and_optimises() {
    fn property(seed: Seed) {
        let mut case = Case::new(seed);
        let mut costs: Vec<_> =
            case.solutions.iter().map(|set| i128::from(case.draft.cost(set))).collect();
        costs.sort_unstable();
        for &method in methods() {
            let settings = forcing(&mut case.random, method);
            let solver = case.solver(settings);
            let all = &case.solutions;
            let found = match solver.uniqueness().unwrap() {
                Uniqueness::None => vec![],
                Uniqueness::One(one) => vec![one],
                Uniqueness::Several(one, other) => vec![one, other],
            };
            assert_eq!(found.len(), all.len().min(2), "{method}");
            let random = solver.solve(Goal::Random).unwrap().into_solutions().pop();
            let others = [solver.first().unwrap(), random];
            assert!(others.iter().all(|other| other.is_none() == all.is_empty()), "{method}");
            assert!(
                found.iter().chain(others.iter().flatten()).all(|s| all.contains(s.options())),
                "{method}"
            );
            assert_eq!(solver.count().unwrap(), all.len() as u64, "{method}");
            assert!(visited(&solver).iter().eq(all), "{method}");
            let best = solver.solve(Goal::Best(3)).unwrap();
            assert!(
                best.solutions().iter().map(|s| s.cost()).eq(costs.iter().copied().take(3)),
                "{method}"
            );
            let costliest = solver.clone().maximise().first().unwrap();
            assert_eq!(
                costliest.map(|solution| solution.cost()),
                costs.last().copied(),
                "{method}"
            );
            let optima = costs.iter().filter(|&&cost| cost == costs[0]).count();
            let cheapest = solver.minimise();
            assert_eq!(cheapest.count().unwrap(), optima as u64, "{method}");
            assert_eq!(visited(&cheapest).len(), optima, "{method}");
        }
    }
    check(600, property as fn(Seed));
}

#[test]
fn every_method_agrees_with_dancing_links_on_larger_problems() {
    fn property(seed: Seed) {
        let mut random = Random::new(seed.0);
        let problem = sparse_draft(&mut random).build();
        let plain =
            problem.solver().with(Settings::new().engine(Engine::Links).no_symmetry().threads(1));
        let least = plain.minimise().first().unwrap().map(|solution| solution.cost());
        for &method in methods() {
            let solver = problem.solver().with(forcing(&mut random, method));
            assert_eq!(solver.first().unwrap().is_some(), least.is_some(), "{method}");
            let best = solver.minimise().first().unwrap();
            assert_eq!(best.as_ref().map(|solution| solution.cost()), least, "{method}");
            assert!(
                best.is_none_or(|solution| problem.check(solution.options()).is_ok()),
                "{method}"
            );
        }
    }
    check(400, property as fn(Seed));
}

/// An answer, or `None` if the engines have said that they cannot give one.
fn unless_refused<T>(answer: Result<T, Error>) -> Option<T> {
    match answer {
        Err(Error::Invalid { message }) if message.contains("no engine") => None,
        answer => Some(answer.unwrap()),
    }
}

#[test]
fn a_method_alone_is_right_in_every_shard_or_says_that_it_cannot_answer() {
    fn property(seed: Seed) {
        let mut case = Case::new(seed);
        let parts = 1 + case.random.below(3);
        let least = case.solutions.iter().map(|set| case.draft.cost(set)).min();
        for &method in methods() {
            let mut settings = settings(&mut case.random, Engine::Bits).memory(1 << 20);
            settings = settings.engines(&[method, Engine::Orbits][..1 + case.random.below(2)]);
            let shards = |goal, minimises: bool| -> Option<Vec<_>> {
                let solve = |part| {
                    let sharded = settings.clone().shard(part, parts);
                    let solver = case.solver(if parts == 1 { settings.clone() } else { sharded });
                    unless_refused(if minimises { solver.minimise() } else { solver }.solve(goal))
                };
                (1..=parts).map(solve).collect()
            };
            let counts = shards(Goal::Count, false);
            let lists = shards(Goal::All, false);
            let counters = [Engine::Backtracking, Engine::Simplex, Engine::Diagram];
            assert!(counts.is_some() || !counters.contains(&method), "{method}");
            if let Some(reports) = counts {
                let total: u64 = reports.iter().map(|r| r.count().unwrap().to_u64().unwrap()).sum();
                assert_eq!(total, case.solutions.len() as u64, "{method}");
            }
            if let Some(reports) = lists {
                let listed = reports.iter().flat_map(|report| report.solutions());
                let mut listed: Vec<_> = listed.map(|found| found.options().to_vec()).collect();
                listed.sort();
                assert!(listed.iter().eq(&case.solutions), "{method}");
            }
            let firsts = shards(Goal::First, false);
            assert!(firsts.is_some() || ![Engine::Learning, Engine::Restarts].contains(&method));
            if let Some(reports) = firsts {
                let has_one = reports.iter().any(|report| report.solution().is_some());
                assert_eq!(has_one, !case.solutions.is_empty(), "{method}");
            }
            if let Some(reports) = shards(Goal::First, true) {
                assert_eq!(reports.iter().filter_map(|r| r.value()).min(), least, "{method}");
            }
        }
    }
    check(300, property as fn(Seed));
}

#[test]
fn a_gap_is_kept_and_its_bound_is_true() {
    fn property(seed: Seed) {
        let mut random = Random::new(seed.0);
        let problem = sparse_draft(&mut random).build();
        let Some(least) = problem.solver().minimise().solve(Goal::First).unwrap().value() else {
            return;
        };
        let gap = random.fraction() / 2.0;
        let folder = tempfile::tempdir().unwrap();
        let mut settings = settings(&mut random, Engine::Auto);
        if seed.0.is_multiple_of(8) {
            settings = settings.checkpoint(folder.path().join("saved"));
        }
        let solve =
            |settings| problem.solver().minimise().with(settings).solve(Goal::First).unwrap();
        let report = solve(settings.clone().gap(gap));
        let (value, bound) = report.value().zip(report.bound()).unwrap();
        assert!(report.is_complete() && bound <= least && least <= value);
        assert!((value - bound) as f64 <= gap * value.abs() as f64);
        assert!(solve(settings.clone().node_limit(5)).bound().is_none_or(|bound| bound <= least));
        assert_eq!(solve(settings).value(), Some(least));
    }
    check(400, property as fn(Seed));
}

/// With a slice for each node, the bound is taken wherever a dive may end.
#[test]
fn the_bound_of_the_simplex_method_is_true_after_every_node() {
    fn property(seed: Seed) {
        let problem = sparse_draft(&mut Random::new(seed.0)).build();
        let solve = |settings: Settings| {
            problem.solver().minimise().with(settings.threads(1)).solve(Goal::First).unwrap()
        };
        let Some(least) = solve(Settings::new().engine(Engine::Links)).value() else { return };
        let mut settings = Settings::new().engine(Engine::Simplex);
        settings.tuning.first_slice = 1;
        settings.tuning.last_slice = 1;
        for gap in [0.02, 0.1, 0.3] {
            assert!(solve(settings.clone().gap(gap)).bound().unwrap() <= least);
        }
    }
    check(4000, property as fn(Seed));
}

#[test]
fn every_explanation_checks() {
    fn property(seed: Seed) {
        let mut case = Case::new(seed);
        let settings = settings(&mut case.random, Engine::Auto);
        let why = case.solver(settings).explain().unwrap();
        assert_eq!(why.is_none(), !case.solutions.is_empty());
        let Some(why) = why else { return };
        if let Some(weights) = why.weights() {
            assert!(case.problem.is_refuted_by(weights, why.modulus()));
            return assert!(case.draft.solutions().is_empty());
        }
        let mut relaxed = Draft { items: case.draft.items.clone(), rows: case.draft.rows.clone() };
        for (_, bounds) in
            (0..).zip(&mut relaxed.items).filter(|(item, _)| !why.items().contains(&item))
        {
            *bounds =
                bounds.map(|bounds| bounds.upper().map_or((..).into(), |upper| (..=upper).into()));
        }
        let obeys = |set: &Vec<usize>| {
            why.given().iter().all(|o| set.contains(o))
                && !why.forbidden().iter().any(|o| set.contains(o))
        };
        assert!(!relaxed.solutions().iter().any(obeys));
    }
    check(1500, property as fn(Seed));
}

#[test]
fn no_weights_refute_a_problem_that_has_a_solution() {
    fn property(seed: Seed) {
        let mut case = Case::new(seed);
        let items: Vec<usize> = (0..case.draft.items.len()).collect();
        for _ in 0..if case.solutions.is_empty() { 0 } else { 200 } {
            let modulus = case.random.below(8).checked_sub(3).map(|modulus| modulus as u64);
            let weights = items.iter().map(|item| (item, case.random.below(5) as i64 - 2));
            assert!(!case.problem.is_refuted_by(weights, modulus));
        }
    }
    check(300, property as fn(Seed));
}

#[test]
fn a_hook_may_rule_options_out_or_see_solutions_alone() {
    fn property(seed: Seed) {
        let mut case = Case::new(seed);
        let clash = |a: usize, b: usize| a != b && (a + b).is_multiple_of(5);
        let hook = move |node: &Node| {
            for b in node.live().filter(|&b| node.chosen().any(|a| clash(a, b))) {
                node.rule_out(b);
            }
            node.chosen().any(|a| node.chosen().any(|b| clash(a, b)))
        };
        case.solutions.retain(|set| !set.iter().any(|&a| set.iter().any(|&b| clash(a, b))));
        for settings in case.settings() {
            let solver = case.solver(settings);
            for solver in
                [solver.clone().prune("early", || hook), solver.prune_solutions("late", || hook)]
            {
                assert!(visited(&solver).iter().eq(&case.solutions));
                assert_eq!(solver.count().unwrap(), case.solutions.len() as u64);
                let random = solver.solve(Goal::Random).unwrap().into_solutions().pop();
                assert!(
                    random.map_or(case.solutions.is_empty(), |s| case
                        .solutions
                        .contains(s.options()))
                );
            }
        }
    }
    check(800, property as fn(Seed));
}

/// Half of the pigeons like only half of the holes, which the others must then leave alone.
#[test]
fn options_that_no_fractional_solution_takes_are_dropped() {
    let mut builder = Builder::new();
    builder.primary(0..24);
    for (pigeon, hole) in
        (0..12).flat_map(|pigeon| (0..if pigeon < 6 { 6 } else { 12 }).map(move |h| (pigeon, h)))
    {
        builder.option((), [pigeon, 12 + hole]);
    }
    let problem = builder.build().unwrap();
    let settings = favouring(Settings::new().no_symmetry(), Engine::Arithmetic);
    assert_eq!(problem.solver().with(settings).count().unwrap(), 720 * 720);
    let mut fractions = Fractions::new(&problem.model);
    let mut unseen = Vec::from_iter(problem.model.options());
    fractions.useless(&mut unseen, &mut WorkBudget::new(u64::MAX, &mut || false)).unwrap();
    assert!(unseen.iter().copied().eq((36..108).filter(|option| (option - 36) % 12 < 6)));
}

#[test]
fn each_seed_gives_another_solution() {
    let mut builder = Builder::new();
    builder.primary(0..40).primary_times([40], ..);
    for cell in 0..400 {
        builder.option((), [cell / 20, 20 + cell % 20]);
    }
    for _ in 0..40 {
        builder.option((), [40]);
    }
    let problem = builder.build().unwrap();
    let draw = |seed| {
        let report = problem
            .solver()
            .with(Settings::new().seed(seed).threads(1))
            .solve(Goal::Random)
            .unwrap();
        report.solution().unwrap().options().to_vec()
    };
    let drawn: Vec<_> = (0..100).map(draw).collect();
    for part in [0..400, 400..440] {
        let within = |set: &Vec<usize>| set.iter().copied().filter(|o| part.contains(o)).collect();
        assert_eq!(drawn.iter().map(within).collect::<Sets>().len(), 100);
    }
    assert_eq!(draw(7), drawn[7]);
}
