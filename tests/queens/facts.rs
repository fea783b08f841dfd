//! Published values, each under its number in the OEIS.

use quadrille::graph::{Board, Piece, Topology};
use quadrille::queens::{
    Colouring, Domination, Independence, Irredundance, Kind, Question, hamiltonian_cycle,
};
use quadrille::{Goal, Settings};

fn board(n: usize) -> Board {
    Board::square(n).unwrap()
}

/// Checks the optima for the boards from 1x1 on.
fn assert_optima<K: Kind>(ask: impl Fn(Board) -> Question<K>, optima: &[i64]) {
    let found = (1..=optima.len()).map(|n| ask(board(n)).optimum().unwrap().unwrap());
    assert_eq!(found.collect::<Vec<_>>(), optima);
}

fn answer<K: Kind>(question: Question<K>) -> (i64, u64) {
    let report = question.solve(Goal::Count).unwrap();
    (report.value().unwrap(), report.count().unwrap().to_u64().unwrap())
}

#[test]
fn independent_queens() {
    assert_optima(Independence::new, &[1, 1, 2, 4, 5, 6, 7, 8]);
    assert_eq!(answer(Independence::new(board(8))), (8, 92), "A000170");
    assert_eq!(answer(Independence::new(board(8)).up_to_symmetry()), (8, 12), "A002562");
    assert_eq!(answer(Independence::new(board(8)).size(5)), (5, 46_736), "A348129");
    assert_eq!(answer(Domination::new(board(8)).independent().size(8)), (8, 92));
    let torus = board(7).with_topology(Topology::Torus);
    assert_eq!(answer(Independence::new(torus)), (7, 28), "A051906");
}

#[test]
fn any_number_of_queens_is_placed_without_search() {
    for n in (4..40).chain([200, 201]) {
        let report = Independence::new(board(n)).solve(Goal::First).unwrap();
        assert_eq!((report.value(), report.nodes()), (Some(n as i64), 0));
    }
}

#[test]
fn other_pieces() {
    let pieces = [Piece::King, Piece::Rook, Piece::Bishop, Piece::Knight];
    let most = pieces.map(|piece| Independence::new(board(8).with_piece(piece)).optimum().unwrap());
    assert_eq!(most, [16, 8, 14, 32].map(Some));
    let tour = |n| hamiltonian_cycle(&board(n).with_piece(Piece::Knight).into(), &Settings::new());
    let closed = [4, 5, 6, 7, 8].map(|n| tour(n).unwrap().solution().is_some());
    assert_eq!(closed, [false, false, true, false, true]);
}

#[test]
fn dominating_queens() {
    assert_optima(Domination::new, &[1, 1, 1, 2, 3, 3, 4, 5, 5, 5, 5]);
    let queens = || Domination::new(board(8));
    assert_eq!(answer(queens()), (5, 4860), "A002564");
    assert_eq!(answer(queens().up_to_symmetry()), (5, 638), "A002563");
    assert_eq!(answer(queens().independent()), (5, 728), "A002568");
    assert_eq!(answer(queens().total()), (5, 352), "A002566");
    assert_eq!(answer(queens().diagonal(0)), (5, 4));
    assert_eq!(answer(queens().diagonal(1)), (5, 1));
    for topology in [Topology::Cylinder, Topology::Torus] {
        assert_eq!(Domination::new(board(8).with_topology(topology)).optimum().unwrap(), Some(4));
    }
}

/// The board's group would have to weigh millions of solutions one by one.
#[test]
fn many_dominating_sets_are_counted_without_a_visit() {
    let settings = Settings::new().threads(1).node_limit(10_000_000);
    assert_eq!(answer(Domination::new(board(8)).size(7).with(settings)), (7, 64_759_120));
}

#[test]
fn classes_take_no_more_search_than_their_solutions() {
    let queens = || Domination::new(board(9)).size(5).with(Settings::new().threads(1));
    let solutions = queens().solve(Goal::Count).unwrap();
    let classes = queens().up_to_symmetry().solve(Goal::Count).unwrap();
    assert_eq!(*classes.count().unwrap(), 21, "A002563");
    assert!(classes.nodes() <= solutions.nodes());
}

#[test]
fn diagonal_domination_is_about_arithmetic_progressions() {
    for n in 2..=14 {
        let is_free = |set: u32| (1..8).all(|step| set & set >> step & set >> (2 * step) == 0);
        // The odd numbers up to n, halved.
        let most =
            (0..1 << usize::div_ceil(n, 2)).filter(|&set| is_free(set)).map(u32::count_ones).max();
        let expected = most.map(|most| n as i64 - i64::from(most));
        assert_eq!(Domination::new(board(n)).diagonal(0).optimum().unwrap(), expected);
    }
}

#[test]
fn chromatic_numbers() {
    assert_optima(Colouring::new, &[1, 4, 5, 5, 5, 7, 7, 9]);
    for (n, colours) in [(10, 11), (11, 11), (12, 12), (13, 13), (25, 25)] {
        assert_eq!(Colouring::new(board(n)).optimum().unwrap(), Some(colours), "A088202");
    }
    assert_eq!(Colouring::new(board(7)).count().unwrap(), 4);
    assert_eq!(Colouring::new(board(7)).size(8).count().unwrap(), 110_968);
}

#[test]
fn irredundant_queens() {
    assert_optima(Irredundance::new, &[1, 1, 2, 4, 5, 7, 9, 11]);
    assert_eq!(answer(Irredundance::new(board(6))), (7, 64));
    assert_eq!(answer(Irredundance::new(board(5)).size(4)), (4, 4115));
}

/// The exported problem does not know the theorems, so its search confirms them.
#[test]
fn queens_on_a_torus() {
    let torus = |board: Board| Independence::new(board.with_topology(Topology::Torus));
    let optima = [1, 1, 1, 2, 5, 4, 7, 6, 7, 9, 11, 10];
    assert_optima(torus, &optima);
    for (n, most) in (1..).zip(optima) {
        let encoding = torus(board(n)).size(most as usize + 1).encode().unwrap();
        let solver = encoding.problem().solver().symmetry(&encoding.symmetry().unwrap());
        assert!(solver.first().unwrap().is_none(), "A085801 at {n}");
    }
    let report = torus(board(24)).solve(Goal::First).unwrap();
    assert!(report.value() == Some(22) && report.notes().iter().any(|n| n.contains("Monsky")));
}

#[test]
fn dominating_rooks_and_bishops() {
    let ask = |n, piece| Domination::new(board(n).with_piece(piece));
    assert_eq!(answer(ask(8, Piece::Rook)), (8, 33_514_112), "A248744");
    assert_eq!(answer(ask(12, Piece::Rook)), (12, 17_831_721_894_912), "A248744");
    assert_eq!(answer(ask(8, Piece::Bishop)), (8, 11_664), "A182333");
    for piece in [Piece::Rook, Piece::Bishop] {
        assert_eq!(ask(20, piece).optimum().unwrap(), Some(20));
        // The exported problem does not know the theorems.
        for n in 1..=6 {
            let encoding = ask(n, piece).size(n - 1).encode().unwrap();
            assert!(encoding.problem().solver().first().unwrap().is_none());
        }
    }
}
