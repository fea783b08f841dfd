use quadrille::graph::{Board, Graph, Topology};
use quadrille::queens::Armies;
use quadrille::{Goal, Settings};

use crate::cases::{Case, Dice, Pair, cases, subsets};

fn placements(case: &Case, white: usize, black: usize) -> Vec<Pair> {
    let with = |w| subsets(case.spared(w), black).into_iter().map(move |b| [w, b]);
    let pairs = subsets(case.all, white).into_iter().flat_map(with);
    pairs.filter(|&[white, black]| case.admits(white | black)).collect()
}

/// Checks the largest white army, against so many black pieces or else as many.
fn check_optimum(case: &Case, black: Option<usize>) {
    let sizes = (0..=case.graph.vertex_count()).rev();
    let mut all =
        sizes.map(|white| (white as i64, placements(case, white, black.unwrap_or(white))));
    let (value, expected) = all.find(|(_, pairs)| !pairs.is_empty()).unzip();
    let armies = Armies::new(&case.graph);
    let armies = black.into_iter().fold(armies, Armies::black);
    case.check(armies, value, &expected.unwrap_or_default(), black.is_none());
}

#[test]
fn the_largest_armies_are_those_of_enumeration() {
    let mut dice = Dice(1);
    for case in cases(&mut dice) {
        check_optimum(&case, None);
        check_optimum(&case, Some(dice.below(4)));
    }
}

#[test]
fn armies_of_set_sizes_are_those_of_enumeration() {
    let mut dice = Dice(2);
    for case in cases(&mut dice) {
        let (white, black) = (dice.below(4), dice.below(3));
        let expected = placements(&case, white, black);
        let value = (!expected.is_empty()).then_some(white as i64);
        let armies = Armies::new(&case.graph).size(white).black(black);
        case.check(armies, value, &expected, white == black);
    }
}

/// The exported problem has no hook, so this is the search with the bound off.
#[test]
fn the_bound_changes_no_answer() {
    let settings = Settings::new().threads(1);
    for topology in [Topology::Flat, Topology::Cylinder, Topology::Torus] {
        for (rows, columns) in [(5, 5), (6, 6), (7, 5), (3, 9), (4, 6)] {
            let board = Board::new(rows, columns).unwrap().with_topology(topology);
            let equal = Armies::new(board).with(settings.clone());
            for armies in [equal.clone(), equal.clone().black(2), equal.black(4)] {
                let unbounded = |size: usize| {
                    let encoding = armies.clone().size(size).encode().unwrap();
                    encoding.problem().solver().with(settings.clone()).count().unwrap()
                };
                let best = armies.optimum().unwrap().unwrap() as usize;
                assert_eq!(armies.count().unwrap(), unbounded(best), "{armies:?}");
                assert_ne!(unbounded(best), 0u64, "{armies:?}");
                assert_eq!(unbounded(best + 1), 0u64, "{armies:?}");
            }
        }
    }
}

/// OEIS A250000, A260680 and A279405.
#[test]
fn published_values() {
    let armies = |side| Armies::new(Board::square(side).unwrap());
    for (side, value) in (1..).zip([0, 0, 1, 2, 4, 5, 7, 9, 12, 14, 17]) {
        assert_eq!(armies(side).optimum().unwrap(), Some(value), "{side}");
    }
    assert_eq!(armies(6).up_to_symmetry().count().unwrap(), 35u64);
    assert_eq!(armies(8).up_to_symmetry().count().unwrap(), 71u64);
    assert_eq!(armies(8).count().unwrap(), 1136u64);
    let torus = Board::square(8).unwrap().with_topology(Topology::Torus);
    assert_eq!(Armies::new(torus).optimum().unwrap(), Some(8));
}

#[test]
fn a_stopped_search_has_found_armies_but_not_proved_them() {
    let armies = Armies::new(Board::square(17).unwrap());
    let report = armies.with(Settings::new().node_limit(1000)).solve(Goal::First).unwrap();
    assert!(!report.is_complete());
    assert_eq!(report.value(), Some(42));
    assert!(report.bound().is_none_or(|bound| bound > 42));
    assert!(report.notes().iter().any(|note| note.contains("Ainley")));
}

#[test]
fn absurd_sizes_have_no_solution() {
    for graph in [Board::square(4).unwrap().into(), Graph::from_edges(3, [(0, 1)]).unwrap()] {
        let armies = Armies::new(graph);
        assert!(armies.clone().size(usize::MAX).first().unwrap().is_none());
        assert_eq!(armies.clone().size(usize::MAX).count().unwrap(), 0u64);
        assert_eq!(armies.black(usize::MAX).optimum().unwrap(), None);
    }
}

/// The problems of two sizes can differ in their hooks alone, and must not share a record.
#[test]
fn checkpoints_and_shards_keep_the_sizes_apart() {
    let folder = tempfile::tempdir().unwrap();
    let armies = Armies::new(Board::square(9).unwrap());
    let settings = Settings::new().checkpoint(folder.path().join("whole")).node_limit(2000);
    let resumed =
        std::iter::repeat_with(|| armies.clone().with(settings.clone()).solve(Goal::First));
    let report = resumed.map(Result::unwrap).take(1000).find(|report| report.is_complete());
    assert_eq!(report.unwrap().value(), Some(12));

    let files = [1, 2, 3].map(|part| {
        let file = folder.path().join(part.to_string());
        let settings = Settings::new().shard(part, 3).checkpoint(&file);
        assert!(armies.clone().with(settings).solve(Goal::First).unwrap().is_complete());
        file
    });
    assert_eq!(quadrille::merge(files).unwrap().report().value(), Some(12));
}
