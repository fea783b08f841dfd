//! The classic facts about the queen's graph. Every figure is computed as it is printed.

use std::fmt::Display;

use quadrille::Settings;
use quadrille::graph::{Board, Graph, Piece, Topology};
use quadrille::queens::{
    Boundary, Colouring, Domination, Independence, Irredundance, Kind, Pursuit, Question,
    hamiltonian_cycle,
};

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() -> Result {
    let chessboard = Board::square(8)?;
    structure()?;
    independence(chessboard)?;
    domination(chessboard)?;
    centres()?;
    domination_numbers()?;
    diagonal_domination()?;

    println!("\nColouring, irredundance and pursuit");
    println!("  8x8 needs {} colours.", optimum(Colouring::new(chessboard))?);
    let sizes = (5..=8).map(|n| optimum(Irredundance::new(Board::square(n)?)));
    println!("  IR(5..8) = {}.", list(sizes.collect::<Result<Vec<_>>>()?));
    let game = Pursuit::new(chessboard)?;
    match game.winner().zip(game.plies()) {
        Some((side, plies)) => println!("  {side:?} wins the pursuit on 8x8, in {plies} plies."),
        None => println!("  The pursuit on 8x8 is a draw."),
    }
    Ok(())
}

fn structure() -> Result {
    let mut complete = vec![];
    let mut not_biconnected = vec![];
    let mut not_hamiltonian = vec![];
    for (rows, columns) in (1..=8).flat_map(|rows| (rows..=8).map(move |columns| (rows, columns))) {
        let board = Board::new(rows, columns)?;
        let graph = Graph::from(board);
        let cycle = hamiltonian_cycle(&graph, &Settings::new())?;
        if graph.is_complete() {
            complete.push(board);
        }
        if !graph.is_biconnected() {
            not_biconnected.push(board);
        }
        if cycle.solution().is_none() {
            not_hamiltonian.push(board);
        }
    }
    println!("The graphs of the boards up to 8x8");
    println!("  These are complete: {}.", list(complete));
    println!("  All are biconnected but {}.", list(not_biconnected));
    println!("  All are Hamiltonian but {}.", list(not_hamiltonian));
    Ok(())
}

fn independence(board: Board) -> Result {
    let all = Independence::new(board).size(8).count()?;
    let dominating = Domination::new(board).independent().size(8).count()?;
    println!("\nIndependence on 8x8");
    println!("  There are {all} placements of eight queens, and {dominating} of them dominate.");
    Ok(())
}

fn domination(board: Board) -> Result {
    let five = || Domination::new(board).size(5);
    println!("\nDomination on 8x8");
    let attacked = optimum(Boundary::outer(board, 4).maximise())?;
    let missed = Graph::from(board).vertex_count() as i64 - 4 - attacked;
    println!("  Four queens leave at least {missed} squares unattacked.");
    println!("  Five queens dominate in {} ways. Of these sets,", five().count()?);
    println!("    independent:          {}", five().independent().count()?);
    println!("    total:                {}", five().total().count()?);
    println!("    on the main diagonal: {}", five().diagonal(0).count()?);
    println!("    on the next diagonal: {}", five().diagonal(1).count()?);
    for topology in [Topology::Torus, Topology::Cylinder] {
        let queens = optimum(Domination::new(board.with_topology(topology)))?;
        println!("  On the {topology}, {queens} queens suffice.");
    }
    Ok(())
}

fn centres() -> Result {
    println!("\nOne queen in the centre");
    for n in [3, 5] {
        let board = Board::square(n)?;
        let centre = n * n / 2;
        let graph = Graph::from(board);
        let knights = Graph::from(board.with_piece(Piece::Knight));
        let is_missed = |&square: &usize| square != centre && !graph.is_adjacent(centre, square);
        let missed: Vec<usize> = (0..n * n).filter(is_missed).collect();
        println!(
            "  On {board} it misses {} squares. Are they just those a knight's move away? {}",
            missed.len(),
            yes(knights.neighbours(centre).eq(missed)),
        );
    }
    Ok(())
}

fn domination_numbers() -> Result {
    let mut plain = vec![];
    let mut independent = vec![];
    for n in 1..=11 {
        plain.push(optimum(Domination::new(Board::square(n)?))?);
        independent.push(optimum(Domination::new(Board::square(n)?).independent())?);
    }
    let within = (1..).zip(&plain).all(|(n, &d)| n - 1 <= 2 * d && d <= n - n / 3);
    let under = (1..).zip(&independent).all(|(n, &i)| 1000 * i < 705 * n + 895);
    println!("\nDomination numbers");
    println!("  d(1..11) = {}.", list(plain));
    println!("  Is (n - 1)/2 <= d(n) <= n - floor(n/3)? {}", yes(within));
    println!("  Independent: i(1..11) = {}.", list(independent));
    println!("  Is i(n) < 0.705n + 0.895? {}", yes(under));
    Ok(())
}

fn diagonal_domination() -> Result {
    let mut queens = vec![];
    let mut numbers = vec![];
    for n in 2..=20 {
        queens.push(optimum(Domination::new(Board::square(n)?).diagonal(0))?);
        numbers.push(n as i64 - i64::from(progression_free(n)));
    }
    println!("\nDiagonal domination");
    println!("  dd(8) = {} and dd(11) = {}.", queens[8 - 2], queens[11 - 2]);
    println!("  dd(n),    n = 2..20: {}.", list(&queens));
    println!("  n - K(n), n = 2..20: {}.", list(&numbers));
    println!("  Are they equal? {}", yes(queens == numbers));
    Ok(())
}

/// K(n): the most numbers of one parity from 1 to n with no three in arithmetic progression.
/// Halving keeps progressions, and there are at least as many odd numbers as even ones.
fn progression_free(n: usize) -> u32 {
    let odd = n.div_ceil(2);
    let is_free = |&set: &u64| (1..odd).all(|step| set & (set >> step) & (set >> (2 * step)) == 0);
    (0..1 << odd).filter(is_free).map(u64::count_ones).max().unwrap_or(0)
}

fn optimum<K: Kind>(question: Question<K>) -> Result<i64> {
    Ok(question.optimum()?.ok_or("there is no solution")?)
}

fn list<T: Display>(items: impl IntoIterator<Item = T>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

fn yes(holds: bool) -> &'static str {
    if holds { "Yes." } else { "No." }
}
