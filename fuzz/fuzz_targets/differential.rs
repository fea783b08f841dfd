//! Every engine against brute force, on problems with colours, bounds, costs, givens and symmetry.

#![no_main]

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use arbitrary::{Result, Unstructured};
use quadrille::{Engine, Goal, Node, Settings, Solution, Solver, Uniqueness};
use quadrille_fuzz::case::Case;

type Asked<'p> = Solver<'p, usize, (), usize>;

fn run(bytes: &mut Unstructured<'_>) -> Result<()> {
    let seed: u64 = bytes.arbitrary::<u16>()?.into();
    let threads = if bytes.ratio(1, 16)? { 2 } else { 1 };
    let memory = *bytes.choose(&[1 << 20, 300])?;
    let [scrambled, symmetric, ordered]: [bool; 3] = bytes.arbitrary()?;
    let (question, masks): (u8, [u16; 3]) = bytes.arbitrary()?;
    let mut givens = Unstructured::new(bytes.bytes(8)?);
    let case = Case::draw(bytes)?;
    let (given, forbidden) = (case.some_options(&mut givens)?, case.some_options(&mut givens)?);

    let Some(mut all) = case.solutions() else { return Ok(()) };
    all.retain(|s| given.iter().all(|o| s.contains(o)) && !forbidden.iter().any(|o| s.contains(o)));

    let problem = case.build();
    let mut solver = problem.solver().given(given.clone()).forbid(forbidden.clone());
    if symmetric {
        solver = solver.symmetry(&case.symmetry(&problem));
    }
    if ordered {
        solver = solver.branch_first(case.primary_items(masks[0]));
        solver = solver.branch_last(case.primary_items(masks[1]));
    }
    for engine in [Engine::Links, Engine::Bits, Engine::Memo, Engine::Auto] {
        let settings = Settings::new().engine(engine).threads(threads).memory(memory).seed(seed);
        let settings = if scrambled { settings.scramble(seed) } else { settings };
        let solver = solver.clone().with(settings.clone());
        assert_eq!(solver.count().unwrap(), all.len() as u64, "{engine:?}: {case:?}");
        match question % 8 {
            0 => samples(&solver, &all),
            1 => shards(&solver, &settings, all.len()),
            2 => lists(&solver, &all),
            3 => optima(&solver, &case, &all),
            4 => backbone(&solver, &case, &all),
            5 => projection(&solver, &case, &all, case.primary_items(masks[2])),
            6 => hook(&solver, &all, usize::from(masks[2] % 6)),
            _ if symmetric && given.is_empty() && forbidden.is_empty() => {
                classes(&solver, &case, &all);
            }
            _ => {}
        }
    }
    Ok(())
}

fn is_among(all: &[Vec<usize>], solution: &Solution<'_, usize, (), usize>) -> bool {
    all.binary_search(&solution.options().to_vec()).is_ok()
}

fn listed(solver: &Asked<'_>) -> Vec<Vec<usize>> {
    let mut found: Vec<_> = solver.solutions().unwrap().map(|s| s.options().to_vec()).collect();
    found.sort();
    found
}

fn samples(solver: &Asked<'_>, all: &[Vec<usize>]) {
    let drawn = solver.solve(Goal::Sample(3)).unwrap().into_solutions();
    assert_eq!(drawn.len(), if all.is_empty() { 0 } else { 3 });
    assert!(drawn.iter().all(|solution| is_among(all, solution)));
}

fn shards(solver: &Asked<'_>, settings: &Settings, count: usize) {
    let part = |part| solver.clone().with(settings.clone().shard(part, 2)).count().unwrap();
    assert_eq!(part(1) + part(2), count as u64);
}

fn lists(solver: &Asked<'_>, all: &[Vec<usize>]) {
    assert_eq!(listed(solver), all);
    let mut visited = Vec::new();
    let report = solver.visit(|solution| {
        visited.push(solution.options().to_vec());
        ControlFlow::Continue(())
    });
    assert!(report.unwrap().is_complete());
    visited.sort();
    assert_eq!(visited, all);
    assert_eq!(solver.first().unwrap().map(|s| is_among(all, &s)), all.first().map(|_| true));
    assert!(match solver.uniqueness().unwrap() {
        Uniqueness::None => all.is_empty(),
        Uniqueness::One(one) => all == [one.options()],
        Uniqueness::Several(a, b) => a != b && is_among(all, &a) && is_among(all, &b),
    });
}

fn optima(solver: &Asked<'_>, case: &Case, all: &[Vec<usize>]) {
    for (solver, sign) in [(solver.clone().minimise(), 1), (solver.clone().maximise(), -1)] {
        let mut costs: Vec<i64> = all.iter().map(|options| case.cost(options)).collect();
        costs.sort_by_key(|cost| sign * cost);
        let report = solver.solve(Goal::Count).unwrap();
        assert_eq!(report.value(), costs.first().copied());
        let ties = costs.iter().filter(|&cost| *cost == costs[0]).count();
        assert_eq!(*report.count().unwrap(), ties as u64);

        let best = solver.solve(Goal::Best(4)).unwrap().into_solutions();
        assert!(best.iter().map(|s| case.cost(s.options())).eq(costs.into_iter().take(4)));
        assert!(best.iter().all(|solution| is_among(all, solution)));
        assert_eq!(best.iter().map(Solution::options).collect::<BTreeSet<_>>().len(), best.len());
    }
}

fn backbone(solver: &Asked<'_>, case: &Case, all: &[Vec<usize>]) {
    let Some(backbone) = solver.backbone().unwrap() else { return assert!(all.is_empty()) };
    let held_by = |times: usize| -> Vec<usize> {
        let holders = |option: &usize| all.iter().filter(|s| s.contains(option)).count();
        (0..case.rows.len()).filter(|option| holders(option) == times).collect()
    };
    assert_eq!((backbone.always(), backbone.never()), (&held_by(all.len())[..], &held_by(0)[..]));
}

fn projection(solver: &Asked<'_>, case: &Case, all: &[Vec<usize>], items: Vec<usize>) {
    let shows = |&option: &usize| case.rows[option].entries.iter().any(|e| items.contains(&e.0));
    let shadow = |options: &Vec<usize>| options.iter().copied().filter(shows).collect::<Vec<_>>();
    let shadows: BTreeSet<_> = all.iter().map(shadow).collect();
    let solver = solver.clone().project(items.clone());
    assert_eq!(solver.count().unwrap(), shadows.len() as u64);
    let found = listed(&solver);
    assert!(found.len() == shadows.len() && found.iter().all(|s| all.contains(s)));
    assert_eq!(found.iter().map(shadow).collect::<BTreeSet<_>>(), shadows);
}

fn hook(solver: &Asked<'_>, all: &[Vec<usize>], most: usize) {
    let solver = solver.clone().prune("size", || move |node: &Node| node.chosen().len() > most);
    let small: Vec<_> = all.iter().filter(|options| options.len() <= most).cloned().collect();
    assert_eq!(solver.count().unwrap(), small.len() as u64);
    assert_eq!(listed(&solver), small);
}

fn classes(solver: &Asked<'_>, case: &Case, all: &[Vec<usize>]) {
    let least_image = |options: &Vec<usize>| {
        let images = std::iter::successors(Some(options.clone()), |options| {
            let mut image: Vec<_> = options.iter().map(|&option| case.turn(option)).collect();
            image.sort_unstable();
            Some(image)
        });
        images.take(case.period).min()
    };
    let classes: BTreeSet<_> = all.iter().map(least_image).collect();
    let solver = solver.clone().up_to_symmetry();
    assert_eq!(solver.count().unwrap(), classes.len() as u64);
    let found = listed(&solver);
    assert_eq!(found.len(), classes.len());
    assert_eq!(found.iter().map(least_image).collect::<BTreeSet<_>>(), classes);
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let _ = run(&mut Unstructured::new(bytes));
});
