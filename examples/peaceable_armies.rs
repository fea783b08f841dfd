//! Nine white and nine black queens can share a chessboard in peace, and ten and ten cannot.
//!
//! The question is asked of the adapter, and then of its plain encoding, to show what symmetry
//! saves. An argument changes the side of the board.

use std::error::Error;
use std::time::Instant;

use quadrille::graph::Board;
use quadrille::queens::Armies;
use quadrille::{Goal, Settings};

fn main() -> Result<(), Box<dyn Error>> {
    let side = std::env::args().nth(1).map_or(Ok(8), |side| side.parse())?;
    let settings = Settings::new().threads(1);
    let armies = Armies::new(Board::square(side)?).with(settings.clone());

    let report = armies.solve(Goal::First)?;
    let placement = report.solution().ok_or("even empty armies are peaceable")?;
    let best = placement.vertices().len();
    let nodes = report.nodes();
    println!("{placement}\nArmies of {best} are the largest, proved in {nodes} nodes.\n");

    for size in [best, best + 1] {
        let encoding = armies.clone().size(size).encode()?;
        let symmetry = encoding.symmetry()?;
        let plain = || encoding.problem().solver().with(settings.clone());
        for (solver, order) in [(plain(), 1), (plain().symmetry(&symmetry), symmetry.order())] {
            let start = Instant::now();
            let report = solver.solve(Goal::First)?;
            let answer = if report.solution().is_some() { "found" } else { "refuted" };
            let nodes = report.nodes();
            let time = start.elapsed();
            println!("size {size}, group of order {order}: {answer} in {nodes} nodes, {time:.1?}");
        }
    }
    Ok(())
}
