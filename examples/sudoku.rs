//! Solves the Sudokus on the command line, each 81 characters with dots for blanks, or a hard one.
//! The rules are built and compiled once, and each puzzle is a set of givens.

use quadrille::{Builder, Uniqueness};

const HARD: &str =
    "8..........36......7..9.2...5...7.......457.....1...3...1....68..85...1..9....4..";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let pairs = || (0..81).map(|i| (i / 9, i % 9));
    let mut rules = Builder::new();
    for kind in ["cell", "row", "column", "box"] {
        rules.primary(pairs().map(|(a, b)| (kind, a, b)));
    }
    for ((r, c), (d, digit)) in pairs().flat_map(|at| (0..).zip('1'..='9').map(move |d| (at, d))) {
        let items =
            [("cell", r, c), ("row", r, d), ("column", c, d), ("box", r / 3 * 3 + c / 3, d)];
        rules.option((9 * r + c, digit), items);
    }
    let rules = rules.build()?;

    let puzzles: Vec<String> = std::env::args().skip(1).collect();
    for puzzle in if puzzles.is_empty() { vec![HARD.into()] } else { puzzles } {
        let clues: Vec<char> = puzzle.chars().collect();
        if clues.len() != 81 || !clues.iter().all(|&clue| clue == '.' || clue.is_ascii_digit()) {
            return Err(format!("a puzzle is 81 digits and dots, which {puzzle} is not").into());
        }
        match rules.solver().given_where(|&(cell, digit)| clues[cell] == digit).uniqueness()? {
            Uniqueness::None => println!("no solution"),
            Uniqueness::One(grid) => {
                println!("{}", String::from_iter(grid.payloads().map(|p| p.1)))
            }
            Uniqueness::Several(..) => println!("more than one solution"),
        }
    }
    Ok(())
}
