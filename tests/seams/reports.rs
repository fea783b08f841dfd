//! A report says what its answer rests on.

use quadrille::graph::{Board, Piece};
use quadrille::queens::{Armies, Colouring, Independence, Placement};
use quadrille::{Builder, Engine, Goal, Report, Settings};

use crate::{pairings, queens};

#[test]
fn a_bound_does_not_pass_for_a_search() {
    let board = Board::square(8).unwrap();
    let says = |report: Report<Placement>, words: &str| {
        assert!(report.notes().iter().any(|note| note.contains(words)), "{:?}", report.notes());
    };
    for goal in [Goal::First, Goal::Count] {
        says(Independence::new(board).size(9).solve(goal).unwrap(), "at most 8 pieces fit");
        says(Independence::new(board).solve(goal).unwrap(), "at most 8 pieces fit");
        says(Colouring::new(board).size(7).solve(goal).unwrap(), "at least 8 colours");
    }
    says(Armies::new(board.with_piece(Piece::Rook)).solve(Goal::First).unwrap(), "a quarter");
    assert!(Independence::new(board).size(8).solve(Goal::Count).unwrap().notes().is_empty());
}

#[test]
fn a_report_names_the_methods_that_ran_and_the_one_that_answered() {
    let settings = Settings::new().threads(1);
    let problem = queens(8, 0..64);
    let report = problem.solver().with(settings.clone().engine(Engine::Links)).solve(Goal::Count);
    let report = report.unwrap();
    assert_eq!(report.method(), Some("backtracking"));
    assert!(report.methods().any(|(name, share)| name == "backtracking" && share > 0.5));

    // Dominoes on a long strip have far too many tilings to list.
    let mut builder = Builder::new();
    builder.primary(0..800);
    for cell in 0..800 {
        (cell % 8 < 7).then(|| builder.option((), [cell, cell + 1]));
        (cell < 792).then(|| builder.option((), [cell, cell + 8]));
    }
    let problem = builder.build().unwrap();
    let report = problem.solver().with(settings.clone()).solve(Goal::Count).unwrap();
    assert_eq!(report.method(), Some("diagram"));
    assert!(report.methods().len() > 1);
    assert!((report.methods().map(|(_, share)| share).sum::<f64>() - 1.0).abs() < 1e-9);

    let problem = pairings(40);
    let stopped = problem.solver().with(settings.node_limit(5)).solve(Goal::Count).unwrap();
    assert_eq!(stopped.method(), None);
}

#[test]
fn an_owned_solution_outlives_its_problem_and_its_thread() {
    let cheapest = || pairings(6).solver().minimise().first().unwrap().unwrap().into_owned();
    let solution = std::thread::spawn(cheapest).join().unwrap();
    assert_eq!((solution.options().len(), solution.cost()), (3, 2));
    let mut players: Vec<_> = solution.into_iter().flat_map(|(a, b)| [a, b]).collect();
    players.sort_unstable();
    assert_eq!(players, [0, 1, 2, 3, 4, 5]);
}
