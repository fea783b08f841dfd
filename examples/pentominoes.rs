//! Packs the twelve pentominoes into each rectangle that they can fill, and counts the packings up
//! to rotation and reflection.

use quadrille::Error;
use quadrille::tiling::{Pieces, Puzzle, Shape};

fn main() -> Result<(), Error> {
    for (rows, columns) in [(3, 20), (4, 15), (5, 12), (6, 10)] {
        let packing =
            Puzzle::new(Shape::rectangle(rows, columns)?, Pieces::pentominoes()).encode()?;
        println!("{rows} x {columns}: {} packings, such as\n", packing.classes()?.count()?);
        println!("{}\n", packing.first()?.expect("each rectangle has some"));
    }
    Ok(())
}
