//! The fewest queens that dominate a board with none attacking another, and in how many ways.

use quadrille::graph::Board;
use quadrille::queens::Domination;
use quadrille::{Error, Goal};

fn main() -> Result<(), Error> {
    println!(" n  queens  placements");
    for n in 1..=12 {
        let report = Domination::new(Board::square(n)?).independent().solve(Goal::Count)?;
        if let Some((fewest, count)) = report.value().zip(report.count()) {
            println!("{n:2}  {fewest:6}  {count:10}");
        }
    }
    if let Some(queens) = Domination::new(Board::square(11)?).independent().first()? {
        println!("\n{} queens are still enough on 11x11:\n\n{queens}", queens.value());
    }
    Ok(())
}
