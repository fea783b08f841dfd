//! The pursuit game, against known values and a plain minimax.

mod moves;

use std::collections::{BTreeSet, HashMap};

use quadrille::graph::Board;
use quadrille::graph::Piece::{Bishop, King, Knight, Queen, Rook};
use quadrille::graph::Topology::{Cylinder, Flat, Torus};
use quadrille::queens::{Position, Pursuit, PursuitError, Side};

fn board(size: &str) -> Board {
    size.parse().unwrap()
}

/// The squares along each direction from a square, nearest first.
fn rays(board: Board, from: usize) -> Vec<Vec<usize>> {
    let (rows, columns) = (board.rows() as i64, board.columns() as i64);
    let (lengths, reach) = moves::of(board);
    let square = |up: i64, right: i64| {
        let (row, column) = (from as i64 / columns + up, from as i64 % columns + right);
        let row = if board.topology() == Torus { row.rem_euclid(rows) } else { row };
        let column = if board.topology() == Flat { column } else { column.rem_euclid(columns) };
        board.vertex(row.try_into().ok()?, column.try_into().ok()?).filter(|&to| to != from)
    };
    let steps = (-2..=2).flat_map(|a| (-2..=2).map(move |b| (a, b)));
    (steps.filter(|(a, b)| lengths.contains(&(a * a + b * b))))
        .map(|(a, b)| (1..=reach).map_while(|k| square(k * a, k * b)).collect())
        .collect()
}

fn legal_moves(board: Board, position: Position) -> Vec<usize> {
    let (mover, other) = match position.turn() {
        Side::White => (position.white(), position.black()),
        _ => (position.black(), position.white()),
    };
    let attacked = rays(board, other).concat();
    let is_safe = |square: &usize| *square != other && !attacked.contains(square);
    let moves = rays(board, mover).into_iter().flat_map(|ray| ray.into_iter().take_while(is_safe));
    Vec::from_iter(BTreeSet::from_iter(moves))
}

fn positions(board: Board) -> impl Iterator<Item = Position> {
    let n = board.rows() * board.columns();
    let pairs = (0..n).flat_map(move |w| (0..n).filter(move |&b| b != w).map(move |b| (w, b)));
    pairs.flat_map(|(w, b)| [Side::White, Side::Black].map(|turn| Position::new(w, b, turn)))
}

/// Minimax with a horizon that recedes by one ply a round, until that changes nothing.
fn minimax(board: Board) -> HashMap<Position, (Side, usize)> {
    let moves: Vec<_> = positions(board).map(|p| (p, legal_moves(board, p))).collect();
    let mut known = HashMap::new();
    loop {
        let value = |(position, moves): &(Position, Vec<usize>)| {
            let mover = position.turn();
            let other = if mover == Side::White { Side::Black } else { Side::White };
            let replies = moves.iter().filter_map(|&to| known.get(&position.after(to)));
            let won_by =
                |side| replies.clone().filter(move |(w, _)| *w == side).map(|(_, n)| n + 1);
            match won_by(mover).min() {
                Some(plies) => Some((*position, (mover, plies))),
                None => (won_by(other).count() == moves.len())
                    .then(|| (*position, (other, won_by(other).max().unwrap_or(0)))),
            }
        };
        let deeper: HashMap<Position, (Side, usize)> = moves.iter().filter_map(value).collect();
        if deeper == known {
            return known;
        }
        known = deeper;
    }
}

#[test]
fn known_games() {
    for (size, winner, plies) in [
        ("8", Side::White, 17),
        ("5", Side::White, 9),
        ("4x7", Side::Black, 16),
        ("2", Side::Black, 0),
    ] {
        let game = Pursuit::new(board(size)).unwrap();
        assert_eq!((game.winner(), game.plies()), (Some(winner), Some(plies)), "{size}");
    }
    // Bishops on squares of different colours never meet.
    let draw = Pursuit::new(board("4x5").with_piece(Bishop)).unwrap();
    assert_eq!((draw.winner(), draw.plies()), (None, None));
}

fn check_against_minimax(board: Board) {
    let game = Pursuit::new(board).unwrap();
    let expected = minimax(board);
    assert_eq!(game.winner().zip(game.plies()), expected.get(&Position::start(board)).copied());
    for position in positions(board) {
        let outcome = expected.get(&position).copied();
        let moves = legal_moves(board, position);
        assert_eq!(position.moves(board).unwrap(), moves, "{board:?} {position:?}");
        assert_eq!(game.outcome(position), Ok(outcome), "{board:?} {position:?}");
        let best = moves.into_iter().find(|&to| {
            expected.get(&position.after(to)).map(|&(winner, plies)| (winner, plies + 1)) == outcome
        });
        assert_eq!(game.best_move(position), Ok(best));
        let line = game.line(position).unwrap();
        assert_eq!(line.len(), outcome.map_or(0, |(_, plies)| plies));
        if let Some((winner, _)) = outcome {
            let end = line.into_iter().fold(position, Position::after);
            assert!(end.turn() != winner && legal_moves(board, end).is_empty());
        }
    }
}

#[test]
fn every_position_of_every_small_board_agrees_with_minimax() {
    for (rows, columns) in (1..=5).flat_map(|rows| (1..=6).map(move |c| (rows, c))).skip(1) {
        for piece in [Queen, King, Rook, Bishop, Knight] {
            for topology in [Flat, Cylinder, Torus] {
                let board = Board::new(rows, columns).unwrap();
                check_against_minimax(board.with_piece(piece).with_topology(topology));
            }
        }
    }
    check_against_minimax(board("8"));
}

/// Plays the strategy against every reply. `won` is false for the positions of the game so far.
fn pairing_wins(board: Board, position: Position, won: &mut HashMap<Position, bool>) {
    if let Some(&finished) = won.get(&position) {
        assert!(finished, "{board}: {position:?} repeats");
        return;
    }
    won.insert(position, false);
    let square = Pursuit::pairing_move(board, position).expect("the strategy has a move");
    assert!(legal_moves(board, position).contains(&square), "{board}: {position:?}");
    let next = position.after(square);
    for reply in legal_moves(board, next) {
        pairing_wins(board, next.after(reply), won);
    }
    won.insert(position, true);
}

#[test]
fn the_pairing_strategy_beats_every_reply() {
    for n in (3..=32).chain([51]) {
        let board = Board::square(n).unwrap();
        pairing_wins(board, Position::start(board), &mut HashMap::new());
    }
}

#[test]
fn the_pairing_strategy_wins_wherever_it_offers_a_move() {
    for board in (3..=10).map(|n| Board::square(n).unwrap()) {
        let mut won = HashMap::new();
        for position in positions(board).filter(|&p| Pursuit::pairing_move(board, p).is_some()) {
            pairing_wins(board, position, &mut won);
        }
    }
    for other in
        [board("2"), board("4x7"), board("5").with_piece(Rook), board("5").with_topology(Torus)]
    {
        assert_eq!(Pursuit::pairing_move(other, Position::start(other)), None);
    }
}

#[test]
fn bad_boards_and_positions_are_refused() {
    assert_eq!(Pursuit::new(board("1")).unwrap_err(), PursuitError::BoardTooSmall);
    for size in ["51", "1024"] {
        assert!(matches!(Pursuit::new(board(size)), Err(PursuitError::BoardTooLarge { .. })));
    }
    let game = Pursuit::new(board("3")).unwrap();
    assert_eq!(game.outcome(Position::new(4, 4, Side::Black)), Err(PursuitError::SameSquare));
    for outside in [Position::new(0, 9, Side::White), Position::new(usize::MAX, 0, Side::White)] {
        assert!(matches!(game.outcome(outside), Err(PursuitError::OffBoard { .. })));
        assert!(game.best_move(outside).is_err() && game.line(outside).is_err());
        assert!(outside.moves(game.board()).is_err());
        assert_eq!(Pursuit::pairing_move(game.board(), outside), None);
    }
}
