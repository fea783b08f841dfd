//! The families of problems, each stated in the usual way.

use std::collections::BTreeSet;

use crate::instance::Instance;
use crate::random::Random;

/// Shapes, with a slash between rows.
const PENTOMINOES: &str = ".##/##./.#. ##### ####/#... ###./..## ###/##. ###/.#./.#. #.#/### \
    ###/#../#.. ##./.##/..# .#./###/.#. ####/.#.. ##./.#./.##";
const TETROMINOES: &str = "#### ##/## ###/.#. ###/#.. ##./.##";

pub fn grid(rows: usize, columns: usize) -> impl Iterator<Item = (usize, usize)> + Clone {
    (0..rows).flat_map(move |r| (0..columns).map(move |c| (r, c)))
}

/// A square's row, column and two diagonals, among the `6n - 2` lines of a board.
fn lines(n: usize, (r, c): (usize, usize)) -> [usize; 4] {
    [r, n + c, 2 * n + r + c, 5 * n - 2 + r - c]
}

pub fn queens(n: usize) -> Instance {
    let mut problem = Instance::default();
    problem.primary(2 * n);
    problem.secondary(4 * n - 2);
    for square in grid(n, n) {
        problem.option(lines(n, square));
    }
    problem
}

/// Two copies each of 1 to `n` in a row, with `k` places between the copies of `k`.
pub fn langford(n: usize) -> Instance {
    let mut problem = Instance::default();
    let digit = problem.primary(n);
    let place = problem.primary(2 * n);
    for (k, at) in grid(n, 2 * n).filter(|(k, at)| at + k + 2 < 2 * n) {
        problem.option([digit + k, place + at, place + at + k + 2]);
    }
    problem
}

/// The partitions of a set: few items, and every option there can be.
pub fn partitions(n: usize) -> Instance {
    let mut problem = Instance::default();
    problem.primary(n);
    for set in 1..1 << n {
        problem.option((0..n).filter(|i| set >> i & 1 == 1));
    }
    problem
}

/// The cells of every way to lay a shape on a board, turned or flipped.
fn placements(shape: &str, rows: usize, columns: usize) -> BTreeSet<Vec<usize>> {
    let strips = shape.split('/').enumerate();
    let mut cells: Vec<_> =
        strips.flat_map(|(r, strip)| strip.match_indices('#').map(move |(c, _)| (r, c))).collect();
    let mut found = BTreeSet::new();
    for step in 0..8 {
        let last = cells.iter().map(|&(r, _)| r).max().unwrap();
        for (r, c) in &mut cells {
            (*r, *c) = if step % 2 == 0 { (*c, *r) } else { (last - *r, *c) };
        }
        cells.sort_unstable();
        for (top, left) in grid(rows, columns) {
            if cells.iter().all(|(r, c)| top + r < rows && left + c < columns) {
                found.insert(cells.iter().map(|(r, c)| (top + r) * columns + left + c).collect());
            }
        }
    }
    found
}

fn packing(shapes: &str, copies: usize, rows: usize, columns: usize) -> Instance {
    let mut problem = Instance::default();
    problem.primary(rows * columns);
    for shape in shapes.split_whitespace() {
        let piece = problem.primary_times(1, copies, copies);
        for cells in placements(shape, rows, columns) {
            problem.option(cells.into_iter().chain([piece]));
        }
    }
    problem
}

pub fn pentominoes(rows: usize, columns: usize) -> Instance {
    packing(PENTOMINOES, 1, rows, columns)
}

/// The X stays in the top left quarter, which is the usual way to skip most mirror images.
pub fn pentominoes_with_x_confined(rows: usize, columns: usize) -> Instance {
    let mut problem = pentominoes(rows, columns);
    let x =
        rows * columns + PENTOMINOES.split_whitespace().position(|s| s == ".#./###/.#.").unwrap();
    problem.options.retain(|option| {
        let centre = option[2].0;
        let piece = option[5].0;
        piece != x || (2 * (centre / columns) < rows && 2 * (centre % columns) < columns)
    });
    problem
}

/// Equally many copies of each of the five tetrominoes.
pub fn tetrominoes(rows: usize, columns: usize) -> Instance {
    packing(TETROMINOES, rows * columns / 20, rows, columns)
}

/// Any number of copies of one shape.
pub fn tiling(shape: &str, rows: usize, columns: usize) -> Instance {
    let mut problem = Instance::default();
    problem.primary(rows * columns);
    for cells in placements(shape, rows, columns) {
        problem.option(cells);
    }
    problem
}

/// Option `n * cell + symbol` puts a symbol in a cell.
pub fn latin_square(n: usize) -> Instance {
    let mut problem = Instance::default();
    let [cell, row, column] = [(); 3].map(|()| problem.primary(n * n));
    for ((r, c), symbol) in grid(n, n).flat_map(|at| (0..n).map(move |symbol| (at, symbol))) {
        problem.option([cell + n * r + c, row + n * r + symbol, column + n * c + symbol]);
    }
    problem
}

/// A shuffled cyclic Latin square, with so many cells blanked.
pub fn latin_completion(n: usize, blanks: usize, seed: u64) -> Instance {
    let mut random = Random::new(seed);
    let rows = random.permutation(n);
    let columns = random.permutation(n);
    let clue = |&cell: &usize| n * cell + (rows[cell / n] + columns[cell % n]) % n;
    let clues: Vec<_> = random.permutation(n * n)[blanks..].iter().map(clue).collect();
    latin_square(n).after(&clues)
}

/// An `n` by `n` crossword without blocks, from random words in which early letters are commoner.
pub fn word_square(n: usize, words: usize) -> Instance {
    let mut problem = Instance::default();
    let mut random = Random::new(1);
    let across = problem.primary(n);
    let down = problem.primary(n);
    let cell = problem.secondary(n * n);
    let mut list = BTreeSet::<Vec<usize>>::new();
    while list.len() < words {
        list.insert((0..n).map(|_| random.below(26).min(random.below(26))).collect());
    }
    for (word, i) in list.iter().flat_map(|word| (0..n).map(move |i| (word, i))) {
        problem.coloured([across + i], (0..n).map(|j| (cell + n * i + j, word[j])));
        problem.coloured([down + i], (0..n).map(|j| (cell + n * j + i, word[j])));
    }
    problem
}

/// The orders of `0..n` in which no two steps have the same length.
pub fn all_interval(n: usize) -> Instance {
    let mut problem = Instance::default();
    let length = problem.primary(n - 1);
    let step = problem.primary(n - 1);
    let value = problem.secondary(n);
    let place = problem.secondary(n);
    for i in 0..n - 1 {
        for (a, b) in grid(n, n).filter(|(a, b)| a != b) {
            let ends = [(value + i, a), (value + i + 1, b), (place + a, i), (place + b, i + 1)];
            problem.coloured([length + a.abs_diff(b) - 1, step + i], ends);
        }
    }
    problem
}

/// Random 3-SAT at its hardest ratio. An option is one of the seven ways to satisfy a clause.
pub fn satisfiability(variables: usize) -> Instance {
    let mut problem = Instance::default();
    let mut random = Random::new(1);
    let clauses = variables * 426 / 100;
    problem.primary(clauses);
    let variable = problem.secondary(variables);
    for clause in 0..clauses {
        let members = random.distinct(3, variables);
        let falsifier = random.below(8);
        for values in (0..8).filter(|&values| values != falsifier) {
            problem.coloured([clause], (0..3).map(|i| (variable + members[i], values >> i & 1)));
        }
    }
    problem
}

/// `2n` queens with no three in a line.
pub fn two_per_line(n: usize) -> Instance {
    let mut problem = Instance::default();
    problem.primary_times(2 * n, 2, 2);
    problem.primary_times(4 * n - 2, 0, 2);
    for square in grid(n, n) {
        problem.option(lines(n, square));
    }
    problem
}

/// So many queens attack or occupy every square.
pub fn domination(n: usize, queens: usize) -> Instance {
    let mut problem = Instance::default();
    problem.primary_times(n * n, 1, queens);
    let budget = problem.primary_times(1, queens, queens);
    for from in grid(n, n) {
        let is_seen = |&to: &_| lines(n, from).iter().any(|line| lines(n, to).contains(line));
        problem.option(grid(n, n).filter(is_seen).map(|(r, c)| n * r + c).chain([budget]));
    }
    problem
}

/// Two armies of queens that share no line.
pub fn armies(n: usize, size: usize) -> Instance {
    let mut problem = Instance::default();
    problem.primary_times(2, size, size);
    let first = problem.secondary(6 * n - 2);
    for (army, square) in (0..2).flat_map(|army| grid(n, n).map(move |square| (army, square))) {
        problem.coloured([army], lines(n, square).map(|line| (first + line, army)));
    }
    problem
}

/// Options of two to six random items, some of which make up a solution.
pub fn planted(items: usize, options: usize) -> Instance {
    let mut problem = Instance::default();
    let mut random = Random::new(1);
    problem.primary(items);
    for part in random.permutation(items).chunks(4) {
        problem.option(part.iter().copied());
    }
    while problem.options.len() < options {
        let size = 2 + random.below(5);
        problem.option(random.distinct(size, items));
    }
    let order = random.permutation(options);
    problem.options = order.into_iter().map(|o| std::mem::take(&mut problem.options[o])).collect();
    problem
}

/// Gives each option a random cost, of up to 20 for each of its items.
pub fn priced(mut problem: Instance) -> Instance {
    let mut random = Random::new(2);
    problem.costs = problem.options.iter().map(|o| random.below(20 * o.len()) as i64).collect();
    problem
}
