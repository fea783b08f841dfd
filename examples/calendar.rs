//! A calendar puzzle: eight pieces cover a board of months and days, all but today's date.
//!
//! One diagram holds the tilings of every date. Each question about a date is then a pass over it.

use std::collections::BTreeSet;

use quadrille::{Builder, Diagram, Error};

type Cell = (i32, i32);

const MONTHS: [&str; 12] =
    ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];
const DAYS: [i32; 12] = [31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];

/// The pieces of DragonFjord's A-Puzzle-A-Day, with a slash between rows.
const PIECES: [(char, &str); 8] = [
    ('O', "###/###"),
    ('P', "###/##."),
    ('U', "#.#/###"),
    ('V', "###/#../#.."),
    ('L', "####/#..."),
    ('N', "###./..##"),
    ('Y', "####/.#.."),
    ('Z', "##./.#./.##"),
];

#[derive(Debug, PartialEq, Eq, Hash)]
enum Item {
    Cell(Cell),
    Piece(char),
    Month,
    Day,
}

#[derive(Clone, PartialEq)]
enum Choice {
    Place(char, Vec<Cell>),
    Show(Cell),
}

fn month_cell(month: i32) -> Cell {
    (month / 6, month % 6)
}

fn day_cell(day: i32) -> Cell {
    (2 + (day - 1) / 7, (day - 1) % 7)
}

/// Every way to turn, mirror and move a piece, with its first cell on a board of 7 by 7.
fn placements(picture: &str) -> BTreeSet<Vec<Cell>> {
    let mut cells = Vec::new();
    for (row, line) in (0..).zip(picture.split('/')) {
        cells.extend(
            (0..).zip(line.chars()).filter(|&(_, mark)| mark == '#').map(|(c, _)| (row, c)),
        );
    }
    let mut placements = BTreeSet::new();
    for turn in 0..8 {
        for (row, column) in &mut cells {
            (*row, *column) = if turn == 4 { (*column, *row) } else { (*column, -*row) };
        }
        cells.sort();
        for place in 0..49 {
            let down = place / 7 - cells[0].0;
            let right = place % 7 - cells[0].1;
            placements.insert(cells.iter().map(|(r, c)| (r + down, c + right)).collect());
        }
    }
    placements
}

fn all_dates() -> Result<Diagram<Choice>, Error> {
    let months: Vec<Cell> = (0..12).map(month_cell).collect();
    let days: Vec<Cell> = (1..=31).map(day_cell).collect();
    let board = [months.clone(), days.clone()].concat();
    let mut builder = Builder::new();
    builder.primary(board.iter().copied().map(Item::Cell)).primary([Item::Month, Item::Day]);
    builder.primary(PIECES.map(|(name, _)| Item::Piece(name)));
    for cell in months {
        builder.option(Choice::Show(cell), [Item::Cell(cell), Item::Month]);
    }
    for cell in days {
        builder.option(Choice::Show(cell), [Item::Cell(cell), Item::Day]);
    }
    for (name, picture) in PIECES {
        for cells in placements(picture) {
            if cells.iter().all(|cell| board.contains(cell)) {
                let items = cells.clone().into_iter().map(Item::Cell);
                builder.option(Choice::Place(name, cells), items).items([Item::Piece(name)]);
            }
        }
    }
    builder.build()?.solver().diagram()
}

fn main() -> Result<(), Error> {
    let all = all_dates()?;
    let mut dates = Vec::new();
    for (month, name) in (0..).zip(MONTHS) {
        let in_month = all.given_where(|choice| *choice == Choice::Show(month_cell(month)));
        for day in 1..=DAYS[month as usize] {
            let tilings = in_month.given_where(|choice| *choice == Choice::Show(day_cell(day)));
            dates.push((format!("{name} {day}"), tilings));
        }
    }
    dates.sort_by(|a, b| a.1.count().cmp(b.1.count()));
    let hardest = &dates[0];
    let easiest = &dates[dates.len() - 1];
    println!("{} has the most tilings: {}.", easiest.0, easiest.1.count());
    println!("{} has the fewest: {}. Here is one.\n", hardest.0, hardest.1.count());

    let mut picture = [[' '; 7]; 7];
    for choice in hardest.1.samples(0).take(1).flatten() {
        let (mark, cells) = match choice {
            Choice::Place(name, cells) => (name, cells),
            Choice::Show(cell) => ('.', vec![cell]),
        };
        for (row, column) in cells {
            picture[row as usize][column as usize] = mark;
        }
    }
    for row in picture {
        println!("{}", String::from_iter(row).trim_end());
    }
    Ok(())
}
