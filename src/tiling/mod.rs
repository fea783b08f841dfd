//! Packing shapes into a region: polyominoes, polycubes, and anything else that is made of cells.
//!
//! ```
//! use quadrille::tiling::{Pieces, Puzzle, Shape};
//!
//! let packing = Puzzle::new(Shape::rectangle(3, 20)?, Pieces::pentominoes()).encode()?;
//! assert_eq!(packing.solver().count()?, 8);
//! assert_eq!(packing.classes()?.count()?, 2);
//! let tiling = packing.first()?.expect("there are eight");
//! assert_eq!(tiling.placements().len(), 12);
//! # Ok::<(), quadrille::Error>(())
//! ```
//!
#![doc = include_str!("../../docs/tilings.md")]

mod drawing;
mod motion;
mod obstacle;
mod packing;
mod pieces;
mod puzzle;
mod shape;
mod solution;

pub use obstacle::Obstacle;
pub use packing::Packing;
pub use pieces::{Piece, Pieces};
pub use puzzle::Puzzle;
pub use shape::{Cell, Shape};
pub use solution::{Item, Placement, Tiling};
