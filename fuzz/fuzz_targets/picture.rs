//! The reader of pictures. A region that it accepts is tiled by itself, and that prints as the same shape.

#![no_main]

use quadrille::tiling::{Piece, Pieces, Puzzle, Shape};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let pieces = Pieces::read(bytes);
    let Ok(region) = Shape::read(bytes) else { return };
    assert_eq!(pieces.unwrap().as_slice()[0].shape(), &region);
    if bytes.len() > 200 {
        return;
    }
    let itself = [Piece::new("<all>", region.clone())].into_iter().collect();
    let tiling = Puzzle::new(region.clone(), itself).encode().unwrap().first().unwrap().unwrap();
    assert_eq!(tiling.to_string().parse::<Shape>().unwrap(), region);
    assert_eq!(tiling.to_string().replace('\n', " \r\n").parse::<Shape>().unwrap(), region);
    assert!(!tiling.svg().contains("<all>"));
});
