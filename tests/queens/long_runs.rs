//! Stops, checkpoints and shards, across the several searches of an optimum.

use std::ops::ControlFlow;

use quadrille::graph::{Board, Piece, Topology};
use quadrille::queens::{
    Armies, Boundary, Colouring, Domination, Independence, Irredundance, Kind, Question, Unattacked,
};
use quadrille::{Error, Goal, Settings, merge};

use crate::brute::graphs;

fn board(size: &str) -> Board {
    size.parse().unwrap()
}

/// Calls a generic function on questions of every kind.
macro_rules! for_questions {
    ($check:ident) => {
        $check(Domination::new(board("6")));
        $check(Domination::new(board("7")).independent().up_to_symmetry());
        $check(Domination::new(board("5x6")).given([7]).size(4));
        $check(Independence::new(board("6").with_topology(Topology::Torus)));
        $check(Independence::new(board("5x4").with_piece(Piece::Bishop)));
        $check(Irredundance::new(board("4")));
        $check(Colouring::new(board("5")));
        $check(Colouring::new(board("3x4")).up_to_symmetry());
        $check(Armies::new(board("6")));
        $check(Armies::new(board("5").with_topology(Topology::Cylinder)).black(2));
        $check(Armies::new(board("4x5").with_piece(Piece::King)));
        $check(Unattacked::new(board("6"), 4));
        $check(Boundary::outer(board("5"), 3));
        $check(Boundary::outer(board("4"), 3).maximise());
        $check(Boundary::outer(board("6"), 2).maximise());
        $check(Boundary::edge(board("4"), 12).maximise());
        $check(Boundary::inner(board("4").with_piece(Piece::Knight), 6));
        for graph in graphs(11).into_iter().rev().take(3) {
            $check(Independence::new(&graph));
            $check(Colouring::new(&graph));
        }
    };
}

#[test]
fn shards_merge_to_the_whole_answer() {
    fn check<K: Kind>(question: Question<K>) {
        for goal in [Goal::First, Goal::Count] {
            let (whole, folder) = (question.solve(goal).unwrap(), tempfile::tempdir().unwrap());
            let paths: Vec<_> = (1..=3).map(|i| folder.path().join(format!("{i}"))).collect();
            for (i, path) in (1..).zip(&paths) {
                let settings = Settings::new().shard(i, 3).checkpoint(path);
                assert!(question.clone().with(settings).solve(goal).unwrap().is_complete());
            }
            let merged = merge(&paths).unwrap();
            assert_eq!(merged.report().value(), whole.value(), "{question:?}");
            assert_eq!(merged.report().count(), whole.count(), "{question:?}");
        }
    }
    for_questions!(check);
}

#[test]
fn a_search_resumed_again_and_again_lists_everything_once() {
    fn check<K: Kind>(question: Question<K>) {
        let (whole, folder) = (question.solve(Goal::Count).unwrap(), tempfile::tempdir().unwrap());
        let settings = |name| {
            Settings::new().node_limit(whole.nodes() / 4 + 5).checkpoint(folder.path().join(name))
        };
        let (counting, listing) = (settings("count"), settings("list"));
        let (counting, listing) = (question.clone().with(counting), question.clone().with(listing));
        let mut counts = (0..1000).map(|_| counting.solve(Goal::Count).unwrap());
        let last = counts.find(|report| report.is_complete()).unwrap();
        assert_eq!((last.value(), last.count()), (whole.value(), whole.count()), "{question:?}");

        let mut seen = std::collections::HashSet::new();
        let mut visit = |placement: &quadrille::queens::Placement| {
            assert!(seen.insert(placement.groups().to_vec()), "{question:?}");
            ControlFlow::Continue(())
        };
        assert!((0..1000).any(|_| listing.visit(&mut visit).unwrap().is_complete()));
        assert_eq!(listing.visit(&mut visit).unwrap().value(), whole.value(), "{question:?}");
        assert_eq!(*whole.count().unwrap(), seen.len() as u64, "{question:?}");
    }
    for_questions!(check);
}

#[test]
fn a_stopped_search_keeps_its_best_placement_and_its_bound() {
    let short = || Settings::new().node_limit(50);
    let question = Domination::new(board("12")).with(short());
    let report = question.solve(Goal::First).unwrap();
    assert!(!report.is_complete() && report.notes()[0].contains("greedy"));
    assert!(report.bound() <= Some(6) && report.bound() > Some(0) && report.value() > Some(6));
    assert_eq!(report.solution().map(|queens| queens.value()), report.value());
    assert!(matches!(question.optimum(), Err(Error::Stopped { .. })));
    assert!(matches!(question.count(), Err(Error::Stopped { .. })));
    assert!(question.solutions().is_err());

    let report = Irredundance::new(board("8")).with(short()).solve(Goal::Count).unwrap();
    assert!(!report.is_complete() && report.value() >= Some(8) && report.bound() >= Some(11));
}

#[test]
fn a_checkpoint_is_for_one_question() {
    let folder = tempfile::tempdir().unwrap();
    let settings = Settings::new().checkpoint(folder.path().join("saved"));
    let question = Domination::new(board("5")).with(settings);
    assert_eq!(question.count().unwrap(), 186);
    assert_eq!(question.count().unwrap(), 186);
    assert!(question.first().is_err());
    let others = [Domination::total, Domination::independent, Domination::up_to_symmetry];
    assert!(others.iter().all(|other| other(question.clone()).count().is_err()));
    assert!(question.clone().forbid([0]).count().is_err() && question.size(3).count().is_err());
}
