//! Packs the twelve pentominoes into each rectangle that they can fill, and counts the packings up
//! to rotation and reflection.

use std::collections::BTreeSet;

use quadrille::{Builder, Error, Problem};

/// Each piece, with a slash between its rows.
const PIECES: [(char, &str); 12] = [
    ('F', ".##/##./.#."),
    ('I', "#####"),
    ('L', "####/#..."),
    ('N', "###./..##"),
    ('P', "###/##."),
    ('T', "###/.#./.#."),
    ('U', "#.#/###"),
    ('V', "###/#../#.."),
    ('W', "##./.##/..#"),
    ('X', ".#./###/.#."),
    ('Y', "####/.#.."),
    ('Z', "##./.#./.##"),
];

type Cells = Vec<(usize, usize)>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Item {
    Piece(char),
    Cell(usize, usize),
}

/// The distinct ways to turn and flip a piece, each pushed into the top left corner.
fn orientations(picture: &str) -> BTreeSet<Cells> {
    let rows = picture.split('/').enumerate();
    let mut cells: Cells =
        rows.flat_map(|(r, row)| row.match_indices('#').map(move |(c, _)| (r, c))).collect();
    let mut found = BTreeSet::new();
    // Two mirrors, taken in turn, go through all eight positions.
    for step in 0..8 {
        let last = cells.iter().map(|&(r, _)| r).max().unwrap_or(0);
        for (r, c) in &mut cells {
            (*r, *c) = if step % 2 == 0 { (*c, *r) } else { (last - *r, *c) };
        }
        cells.sort_unstable();
        found.insert(cells.clone());
    }
    found
}

/// Each piece is used once, and each cell is covered once. An option puts a piece somewhere.
fn packing(rows: usize, columns: usize) -> Result<Problem<Item, (char, Cells)>, Error> {
    let board = || (0..rows).flat_map(|r| (0..columns).map(move |c| (r, c)));
    let mut builder = Builder::new();
    builder.primary(PIECES.map(|(name, _)| Item::Piece(name)));
    builder.primary(board().map(|(r, c)| Item::Cell(r, c)));
    for (name, picture) in PIECES {
        for shape in orientations(picture) {
            for (top, left) in board() {
                let cells: Cells = shape.iter().map(|(r, c)| (top + r, left + c)).collect();
                if cells.iter().all(|&(r, c)| r < rows && c < columns) {
                    let covered = cells.iter().map(|&(r, c)| Item::Cell(r, c));
                    builder.option((name, cells.clone()), [Item::Piece(name)]).items(covered);
                }
            }
        }
    }
    Ok(builder.build()?)
}

fn main() -> Result<(), Error> {
    for (rows, columns) in [(3, 20), (4, 15), (5, 12), (6, 10)] {
        let problem = packing(rows, columns)?;
        let mirror = |flip: fn(usize, usize, usize, usize) -> (usize, usize)| {
            move |item: &Item| match *item {
                Item::Cell(r, c) => {
                    let (r, c) = flip(r, c, rows - 1, columns - 1);
                    Item::Cell(r, c)
                }
                piece => piece,
            }
        };
        // The two mirrors of a rectangle also give its half turn.
        let group = problem
            .symmetry()
            .map_items(mirror(|r, c, last_row, _| (last_row - r, c)))
            .map_items(mirror(|r, c, _, last_column| (r, last_column - c)))
            .build()?;
        let solver = problem.solver().symmetry(&group).up_to_symmetry();
        println!("{rows} x {columns}: {} packings, such as\n", solver.count()?);

        let mut grid = vec![vec!['.'; columns]; rows];
        for (name, cells) in solver.first()?.iter().flat_map(|packing| packing.payloads()) {
            cells.iter().for_each(|&(r, c)| grid[r][c] = *name);
        }
        for row in grid {
            println!("   {}", String::from_iter(row.into_iter().flat_map(|name| [' ', name])));
        }
        println!();
    }
    Ok(())
}
