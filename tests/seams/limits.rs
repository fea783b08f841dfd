//! Every kind of work obeys the user's limits.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use quadrille::graph::Board;
use quadrille::queens::{Colouring, Independence};
use quadrille::{Builder, Engine, Error, Goal, Problem, Settings, Stop};

use crate::pairings;

/// Two ways to cover the item 0, and then pigeons that must each have a hole of their own.
fn pigeons(pigeons: usize, holes: usize) -> Problem<usize> {
    let mut builder = Builder::new();
    builder.primary(0..=pigeons).secondary(100..100 + holes);
    (0..2).for_each(|_| _ = builder.option((), [0]));
    for (pigeon, hole) in (1..=pigeons).flat_map(|p| (100..100 + holes).map(move |h| (p, h))) {
        builder.option((), [pigeon, hole]);
    }
    builder.build().unwrap()
}

#[test]
fn a_hard_completion_of_a_projection_keeps_to_the_node_limit() {
    let problem = pigeons(20, 19);
    for engine in [Engine::Links, Engine::Bits] {
        let settings = Settings::new().engine(engine).threads(1).node_limit(5000);
        let solver = problem.solver().project([0]).with(settings);
        let report = solver.solve(Goal::Count).unwrap();
        assert!(report.stop() == Some(Stop::Nodes) && report.nodes() < 6000);
        assert!(matches!(solver.estimate(), Err(Error::Stopped { .. })));
    }
}

#[test]
fn a_completion_that_is_longer_than_any_run_is_finished_by_many() {
    for (engine, holes, count) in
        [(Engine::Links, 7, 0), (Engine::Bits, 7, 0), (Engine::Links, 8, 2)]
    {
        let (problem, folder) = (pigeons(8, holes), tempfile::tempdir().unwrap());
        let settings = Settings::new().engine(engine).node_limit(200);
        let solver =
            problem.solver().project([0]).with(settings.checkpoint(folder.path().join("f")));
        let counted = (0..5000).find_map(|_| solver.count().ok());
        assert_eq!(counted.unwrap(), count);
    }
}

#[test]
fn listing_the_classes_of_a_colouring_keeps_to_the_limits() {
    let colourings = Colouring::new(Board::square(13).unwrap()).size(13);
    let cancelled = Settings::new().cancel_on(Arc::new(AtomicBool::new(true)));
    for (settings, stop) in
        [(Settings::new().node_limit(10), Stop::Nodes), (cancelled, Stop::Cancelled)]
    {
        let report = colourings.clone().with(settings).solve(Goal::Count).unwrap();
        assert_eq!((report.stop(), report.nodes()), (Some(stop), 0));
    }
}

fn reason<T>(item: Option<Result<T, Error>>) -> Option<Stop> {
    if let Some(Err(Error::Stopped { reason, .. })) = item { Some(reason) } else { None }
}

#[test]
fn an_iterator_ends_with_the_reason_for_its_stop() {
    let (problem, flag) = (pairings(40), Arc::new(AtomicBool::new(false)));
    let solutions = |settings| problem.solver().with(settings).try_solutions().unwrap();
    let mut cancelled = solutions(Settings::new().cancel_on(flag.clone()));
    assert!(cancelled.by_ref().take(1000).all(|found| found.is_ok()));
    flag.store(true, Relaxed);
    assert_eq!(reason(cancelled.next()), Some(Stop::Cancelled));
    assert!(cancelled.next().is_none());
    assert_eq!(reason(solutions(Settings::new().solution_limit(7)).nth(7)), Some(Stop::Solutions));
    assert_eq!(reason(solutions(Settings::new().node_limit(100)).last()), Some(Stop::Nodes));

    let hopeless = pigeons(20, 19);
    assert!(hopeless.solver().try_solutions().unwrap().next().is_none());
    let settings = Settings::new().time_limit(std::time::Duration::from_millis(20));
    let settings = settings.engine(quadrille::Engine::Links).no_symmetry();
    let mut nothing = hopeless.solver().with(settings).try_solutions().unwrap();
    assert_eq!(reason(nothing.next()), Some(Stop::Time));
}

#[test]
fn an_iterator_within_its_limits_gives_every_solution() {
    let queens = Independence::new(Board::square(8).unwrap());
    let within = |nodes| queens.clone().with(Settings::new().node_limit(nodes));
    assert_eq!(within(1 << 30).try_solutions().unwrap().map(Result::unwrap).count(), 92);
    assert_eq!(reason(within(20).try_solutions().unwrap().last()), Some(Stop::Nodes));
}
