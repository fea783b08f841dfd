//! The fewest colours for a board on which no queen's move joins two squares of one colour.

use quadrille::graph::Board;
use quadrille::queens::Colouring;
use quadrille::{Error, Goal};

fn main() -> Result<(), Error> {
    let mut chessboard = None;
    println!(" n  colours  lower bound");
    for n in 1..=13 {
        let report = Colouring::new(Board::square(n)?).solve(Goal::First)?;
        if let Some((colours, bound)) = report.value().zip(report.bound()) {
            let line = format!("{n:2}  {colours:7}  {bound:11}  {}", report.notes().join("; "));
            println!("{}", line.trim_end());
        }
        if n == 8 {
            chessboard = report.into_solutions().pop();
        }
    }
    if let Some(colouring) = chessboard {
        println!("\nThe chessboard in {} colours:\n\n{colouring}", colouring.value());
    }
    Ok(())
}
