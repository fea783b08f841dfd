//! Turton's question: how many squares can eight queens leave unattacked, and in how many ways?

use quadrille::graph::Board;
use quadrille::queens::Unattacked;

fn main() -> Result<(), quadrille::Error> {
    let question = Unattacked::new(Board::square(8)?, 8);
    println!("There are {} best placements. Up to symmetry:", question.count()?);
    for placement in question.up_to_symmetry().solutions()? {
        println!("\n{} squares unattacked\n{placement}", placement.value());
    }
    Ok(())
}
