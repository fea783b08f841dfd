use quadrille::Goal;
use quadrille::graph::Board;
use quadrille::queens::{Boundary, Unattacked};

use crate::cases::{Case, Dice, Pair, Set, cases, members, subsets};

/// The greatest score of a set of this size, and the sets that have it.
fn best(case: &Case, size: usize, score: impl Fn(Set) -> i64) -> (Option<i64>, Vec<Pair>) {
    let mut sets = subsets(case.all, size);
    sets.retain(|&set| case.admits(set));
    let value = sets.iter().map(|&set| score(set)).max();
    (value, sets.into_iter().filter(|&set| Some(score(set)) == value).map(|set| [set, 0]).collect())
}

fn size_for(case: &Case, dice: &mut Dice) -> usize {
    let vertices = case.graph.vertex_count();
    dice.below(if vertices > 12 { 6 } else { vertices + 2 })
}

fn check(seed: u64, ask: fn(&Case, usize) -> Boundary, measure: fn(&Case, Set) -> u32) {
    let mut dice = Dice(seed);
    for case in cases(&mut dice) {
        let size = size_for(&case, &mut dice);
        let (most, sets) = best(&case, size, |set| measure(&case, set).into());
        case.check(ask(&case, size).maximise(), most, &sets, false);
        let (least, sets) = best(&case, size, |set| -i64::from(measure(&case, set)));
        case.check(ask(&case, size).minimise(), least.map(|least| -least), &sets, false);
    }
}

#[test]
fn edge_boundaries_are_those_of_enumeration() {
    check(
        3,
        |case, size| Boundary::edge(&case.graph, size),
        |case, set| members(set).map(|vertex| (case.near[vertex] & !set).count_ones()).sum(),
    );
}

#[test]
fn outer_boundaries_are_those_of_enumeration() {
    check(
        4,
        |case, size| Boundary::outer(&case.graph, size),
        |case, set| (case.all & !set & !case.spared(set)).count_ones(),
    );
}

#[test]
fn inner_boundaries_are_those_of_enumeration() {
    check(
        5,
        |case, size| Boundary::inner(&case.graph, size),
        |case, set| members(set).filter(|&vertex| case.near[vertex] & !set != 0).count() as u32,
    );
}

#[test]
fn unattacked_squares_are_those_of_enumeration() {
    let mut dice = Dice(6);
    for case in cases(&mut dice) {
        let size = size_for(&case, &mut dice);
        let (most, sets) = best(&case, size, |set| case.spared(set).count_ones().into());
        case.check(Unattacked::new(&case.graph, size), most, &sets, false);
    }
}

/// An exported problem has every set once, and no hook. Its costs differ from the values by a
/// constant.
#[test]
fn exported_problems_hold_each_set_once() {
    let board = Board::new(3, 4).unwrap();
    let questions =
        [Boundary::edge(board, 3), Boundary::outer(board, 3), Boundary::inner(board, 3)];
    let encodings =
        questions.iter().map(Boundary::encode).chain([Unattacked::new(board, 3).encode()]);
    for encoding in encodings.map(Result::unwrap) {
        let (mut sets, mut offsets) = (Vec::new(), Vec::new());
        for solution in encoding.problem().solver().solutions().unwrap() {
            let placement = encoding.decode(solution.options()).unwrap();
            offsets.push(i128::from(placement.value()) - solution.cost());
            sets.push(placement.vertices().to_vec());
        }
        assert_eq!(sets.len(), 220);
        sets.sort();
        sets.dedup();
        offsets.dedup();
        assert_eq!((sets.len(), offsets.len()), (220, 1));
    }
}

/// OEIS A001366 and A019317, and exhaustive enumeration.
#[test]
fn eight_queens_on_a_chessboard() {
    let board = Board::square(8).unwrap();
    let turton = Unattacked::new(board, 8).solve(Goal::Count).unwrap();
    assert_eq!((turton.value(), turton.count().unwrap().to_string()), (Some(11), "48".into()));
    assert_eq!(Unattacked::new(board, 8).up_to_symmetry().count().unwrap(), 7u64);
    let boundaries =
        [Boundary::edge(board, 8), Boundary::outer(board, 8), Boundary::inner(board, 8)];
    for (boundary, (least, most)) in boundaries.into_iter().zip([(112, 184), (45, 56), (8, 8)]) {
        assert_eq!(boundary.optimum().unwrap(), Some(least));
        assert_eq!(boundary.maximise().optimum().unwrap(), Some(most));
    }
}

#[test]
fn absurd_sizes_have_no_solution() {
    let (board, size) = (Board::square(4).unwrap(), usize::MAX);
    assert_eq!(Unattacked::new(board, size).optimum().unwrap(), None);
    for ask in [Boundary::edge, Boundary::outer, Boundary::inner] {
        assert_eq!(ask(board, size).optimum().unwrap(), None);
        assert_eq!(ask(board, size).maximise().count().unwrap(), 0u64);
    }
}
