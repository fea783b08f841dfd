//! A solution of very many options takes neither a deep stack nor quadratic time.

use std::ops::ControlFlow;

use quadrille::{Builder, Problem, Settings, Uniqueness};

use crate::{LISTERS, on_a_new_thread};

/// Dominoes on a strip, which they tile in one way. Every step is forced.
fn strip(dominoes: usize) -> Problem<usize> {
    let mut builder = Builder::new();
    builder.primary(0..2 * dominoes);
    for cell in 1..2 * dominoes {
        builder.option((), [cell - 1, cell]).cost(1);
    }
    builder.build().unwrap()
}

/// Switches, each off or on, which one item of unbounded multiplicity ties together. Every step is
/// a choice.
fn switches(count: usize) -> Problem<usize> {
    let mut builder = Builder::new();
    builder.primary(0..count).primary_times([count], ..);
    for switch in 0..count {
        builder.option((), [switch]);
        builder.option((), [switch, count]);
    }
    builder.build().unwrap()
}

#[test]
fn a_million_forced_options() {
    on_a_new_thread(|| {
        let problem = strip(1_000_000);
        let solution = problem.solver().first().unwrap().unwrap();
        assert!(solution.options().iter().copied().eq((0..2_000_000).step_by(2)));
        assert_eq!(problem.solver().count().unwrap(), 1);
    });
}

#[test]
fn a_million_choices() {
    on_a_new_thread(|| {
        let problem = switches(1_000_000);
        let solution = problem.solver().first().unwrap().unwrap();
        assert_eq!(solution.options().len(), 1_000_000);
        problem.check(solution.options()).unwrap();
    });
}

#[test]
fn every_question_and_engine_goes_deep() {
    const DEPTH: usize = 100_000;
    on_a_new_thread(|| {
        let (forced, free) = (strip(DEPTH), switches(DEPTH));
        for engine in LISTERS {
            let solver = forced.solver().with(Settings::new().engine(engine));
            assert!(matches!(solver.uniqueness().unwrap(), Uniqueness::One(_)));
            assert_eq!(solver.backbone().unwrap().unwrap().always().len(), DEPTH);
            assert_eq!(solver.minimise().first().unwrap().unwrap().cost(), DEPTH as i128);

            let solver = free.solver().with(Settings::new().engine(engine));
            assert!(matches!(solver.uniqueness().unwrap(), Uniqueness::Several(..)));
            assert_eq!(solver.solutions().unwrap().nth(9).unwrap().options().len(), DEPTH);
            let mut length = 0;
            let report = solver.visit(|solution| {
                length = solution.options().len();
                ControlFlow::Break(())
            });
            assert_eq!((report.unwrap().is_complete(), length), (false, DEPTH));
        }
    });
}
