//! Batches of Sudokus, each with exactly one solution. A puzzle is a list of option numbers.

use quadrille::{Settings, Uniqueness};

use crate::instance::Instance;
use crate::problems::{grid, latin_square};
use crate::random::Random;

/// Puzzles that are well known for being hard: Arto Inkala's of 2012, Easter Monster, Golden Nugget
/// and Platinum Blonde.
const HARD: [&str; 4] = [
    "8..........36......7..9.2...5...7.......457.....1...3...1....68..85...1..9....4..",
    "1.......2.9.4...5...6...7...5.9.3.......7.......85..4.7.....6...3...9.8...2.....1",
    ".......39.....1..5..3.5.8....8.9...6.7...2...1..4.......9.8..5..2....6..4..7.....",
    ".......12........3..23..4....18....5.6..7.8.......9.....85.....9...4.5..47...6...",
];

/// The rules for boxes of `side` by `side` cells.
pub fn rules(side: usize) -> Instance {
    let n = side * side;
    let mut problem = latin_square(n);
    let first = problem.primary(n * n);
    for (cell, (r, c)) in grid(n, n).enumerate() {
        for digit in 0..n {
            let item = first + n * (r / side * side + c / side) + digit;
            problem.options[n * cell + digit].push((item, 0));
        }
    }
    problem
}

/// The same puzzle in disguise: bands, stacks, rows, columns and digits are shuffled.
fn disguise(puzzle: &[usize], side: usize, random: &mut Random) -> Vec<usize> {
    let n = side * side;
    let [rows, columns] = [(); 2].map(|()| {
        let bands = random.permutation(side).into_iter();
        let band = |band| random.permutation(side).into_iter().map(move |i| side * band + i);
        bands.flat_map(band).collect::<Vec<_>>()
    });
    let digits = random.permutation(n);
    puzzle.iter().map(|o| n * (n * rows[o / n / n] + columns[o / n % n]) + digits[o % n]).collect()
}

/// A full grid, in random order.
fn full(side: usize, random: &mut Random) -> Vec<usize> {
    let n = side * side;
    let clue = |cell: usize| n * cell + (side * (cell / n) + cell / n / side + cell) % n;
    let clues: Vec<_> = random.permutation(n * n).into_iter().map(clue).collect();
    disguise(&clues, side, random)
}

pub fn hard(puzzles: usize) -> Vec<Vec<usize>> {
    let mut random = Random::new(1);
    let puzzle = |text: &&str| {
        let clues = text.bytes().enumerate().filter(|&(_, clue)| clue != b'.');
        let clues: Vec<_> = clues.map(|(cell, clue)| 9 * cell + usize::from(clue - b'1')).collect();
        disguise(&clues, 3, &mut random)
    };
    HARD.iter().cycle().take(puzzles).map(puzzle).collect()
}

/// Random puzzles from which no clue can be removed. Most need little search, so set-up shows.
pub fn minimal(puzzles: usize) -> Vec<Vec<usize>> {
    let rules = rules(3).build();
    let mut random = Random::new(1);
    let solver = rules.solver().with(Settings::new().threads(1));
    let puzzle = |_| {
        let mut clues = full(3, &mut random);
        for place in (0..clues.len()).rev() {
            let clue = clues.remove(place);
            if !matches!(solver.clone().given(clues.clone()).uniqueness(), Ok(Uniqueness::One(_))) {
                clues.push(clue);
            }
        }
        clues
    };
    (0..puzzles).map(puzzle).collect()
}

/// A large grid with so many blanks, and as a rule many solutions.
pub fn large(side: usize, blanks: usize) -> Instance {
    rules(side).after(&full(side, &mut Random::new(1))[blanks..])
}
