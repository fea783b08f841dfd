//! Five queens can attack or occupy every square of a chessboard, and four cannot.
//!
//! Give a file name to save the picture as SVG.

use quadrille::graph::Board;
use quadrille::queens::Domination;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let queens = Domination::new(Board::square(8)?);
    let four = queens.clone().size(4);
    let five = queens.size(5);

    println!("Sets of four queens that dominate the chessboard: {}", four.count()?);
    println!("Sets of five queens that dominate the chessboard: {}", five.count()?);

    let set = five.first()?.ok_or("five queens should be enough")?;
    println!("\n{set}");
    if let Some(path) = std::env::args_os().nth(1) {
        std::fs::write(path, set.picture().with_title("Five queens dominate the board").svg())?;
    }
    Ok(())
}
