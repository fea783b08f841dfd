//! The most queens that fit on a board with none attacking another, and in how many ways.

use quadrille::graph::Board;
use quadrille::queens::Independence;
use quadrille::{Error, Goal};

fn main() -> Result<(), Error> {
    println!(" n  queens  placements  up to symmetry");
    for n in 1..=12 {
        let queens = Independence::new(Board::square(n)?);
        let all = queens.solve(Goal::Count)?;
        if let Some((most, count)) = all.value().zip(all.count()) {
            println!("{n:2}  {most:6}  {count:10}  {:14}", queens.up_to_symmetry().count()?);
        }
    }

    let board = Board::square(8)?;
    let corner = Independence::new(board).given([board.parse_square("a1")?]);
    println!("\nEight queens, one of them on a1:");
    for placement in corner.solutions()? {
        println!("\n{placement}");
    }
    Ok(())
}
