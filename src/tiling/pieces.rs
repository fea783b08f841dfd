//! Pieces: the user's own, and the named sets.

use std::io::Read;
use std::str::FromStr;

use super::motion::{Motion, distinct, orientations};
use super::shape::{Cell, Shape};
use crate::Bounds;
use crate::format::ReadError;
use crate::format::picture::{self, Picture, read_pictures, second_name};

/// A named shape, of which a tiling has some number of copies. Copies are alike.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Piece {
    pub(super) name: String,
    pub(super) shape: Shape,
    pub(super) copies: Option<Bounds>,
}

impl Piece {
    /// A piece with as many copies as its [puzzle](super::Puzzle::copies) says, which is otherwise one.
    pub fn new(name: impl Into<String>, shape: Shape) -> Piece {
        Piece { name: name.into(), shape, copies: None }
    }

    /// Gives it this many copies: `2`, `..=3`, or `..` for any number.
    #[must_use]
    pub fn copies(self, copies: impl Into<Bounds>) -> Piece {
        Piece { copies: Some(copies.into()), ..self }
    }

    /// Reads a number of copies as a file or the command has it: `4`, `1..3` with both ends, or `any`.
    pub fn parse_copies(text: &str) -> Option<Bounds> {
        picture::copies(text)
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its shape, as it was given.
    pub fn shape(&self) -> &Shape {
        &self.shape
    }
}

/// A set of pieces. It is collected from [`Piece`]s, or parsed from [pictures](crate::tiling#pictures).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pieces {
    pub(super) list: Vec<Piece>,
    /// Whether it is all the shapes of some kind, and so has both mirror images if they differ.
    is_complete: bool,
}

impl Pieces {
    /// The names that [`named`](Self::named) knows.
    pub const NAMES: [&str; 6] =
        ["dominoes", "trominoes", "tetrominoes", "pentominoes", "hexominoes", "soma"];

    /// The set with one of the [`NAMES`](Self::NAMES).
    pub fn named(name: &str) -> Option<Pieces> {
        Some(match Pieces::NAMES.iter().position(|&known| known == name)? {
            place @ ..5 => Pieces::polyominoes(place + 2),
            _ => Pieces::soma(),
        })
    }

    /// The twelve shapes of five squares, under their usual letters.
    pub fn pentominoes() -> Pieces {
        Pieces::polyominoes(5)
    }

    /// All the connected flat shapes of this many squares. Up to five they have their usual letters, and
    /// then numbers. There are about four times as many for each further square.
    pub fn polyominoes(squares: usize) -> Pieces {
        let letters = ["", "O", "I", "IV", "ILTOS", "ILYPUVTNFWZX"].get(squares).unwrap_or(&"");
        Pieces::lettered(connected(squares, true), letters)
    }

    /// The seven pieces of Hein's Soma cube: the shapes of three or four cubes that are not boxes.
    pub fn soma() -> Pieces {
        let mut shapes = [connected(3, false), connected(4, false)].concat();
        shapes.retain(|shape| {
            shape.far_corner().iter().map(|end| end + 1).product::<usize>() > shape.cells().len()
        });
        Pieces { is_complete: false, ..Pieces::lettered(shapes, "VLTPABZ") }
    }

    /// Reads [pictures](crate::tiling#pictures) that are parted by blank lines.
    ///
    /// # Errors
    /// If the text is wrong or ambiguous, or `source` fails.
    pub fn read(mut source: impl Read) -> Result<Pieces, ReadError> {
        let pictures = read_pictures(&mut source)?;
        let mut taken = std::collections::BTreeSet::new();
        for picture in &pictures {
            if let Some(name) = picture.name.as_ref().filter(|&name| !taken.insert(name.clone())) {
                return Err(second_name(picture, name));
            }
        }
        let mut list = Vec::new();
        for (number, picture) in (1..).zip(&pictures) {
            let name = picture.name.clone().unwrap_or_else(|| {
                let mut name = letter(picture)
                    .filter(|name| !taken.contains(name))
                    .unwrap_or(number.to_string());
                while !taken.insert(name.clone()) {
                    name.push('\'');
                }
                name
            });
            list.push(Piece { name, shape: Shape::pictured(picture), copies: picture.copies });
        }
        Ok(Pieces { list, is_complete: false })
    }

    /// The pieces, in order.
    pub fn as_slice(&self) -> &[Piece] {
        &self.list
    }

    /// The pieces of a one-sided puzzle. A mirror image is named by the small letter, or with a prime.
    pub(super) fn one_sided(&self) -> Vec<Piece> {
        let mut list = self.list.clone();
        if self.is_complete {
            for piece in &self.list {
                let shape = Motion::MIRROR.shape(&piece.shape);
                if !orientations(&piece.shape, true).contains(&shape) {
                    let small =
                        Some(piece.name.to_lowercase()).filter(|small| *small != piece.name);
                    list.push(Piece::new(small.unwrap_or(format!("{}'", piece.name)), shape));
                }
            }
        }
        list
    }

    fn lettered(shapes: Vec<Shape>, letters: &str) -> Pieces {
        let name =
            |place: usize| letters.get(place..=place).map_or((place + 1).to_string(), Into::into);
        let list =
            shapes.into_iter().enumerate().map(|(place, shape)| Piece::new(name(place), shape));
        Pieces { list: list.collect(), is_complete: true }
    }
}

/// The one letter or digit with which a picture is drawn.
fn letter(picture: &Picture) -> Option<String> {
    let (_, first) = *picture.cells.first()?;
    let is_alike = picture.cells.iter().all(|&(_, other)| other == first);
    (is_alike && first.is_alphanumeric()).then(|| first.into())
}

/// The connected shapes of some size, each in the first of its orientations, ascending.
fn connected(size: usize, is_flat: bool) -> Vec<Shape> {
    let mut shapes = Vec::from_iter((size > 0).then(|| Shape::of(vec![Cell::default()])));
    for _ in 1..size {
        let mut larger = Vec::new();
        for shape in &shapes {
            // Away from the corner, it can grow on every side.
            let cells: Vec<Cell> =
                shape.cells().iter().map(|cell| Cell::at(cell.axes().map(|n| n + 1))).collect();
            for cell in cells.iter().flat_map(|cell| cell.neighbours()) {
                if !cells.contains(&cell) && (!is_flat || cell.layer == 1) {
                    let grown = Shape::of([&cells[..], &[cell]].concat());
                    larger.push(orientations(&grown, false).swap_remove(0));
                }
            }
        }
        shapes = distinct(larger);
    }
    shapes
}

impl FromIterator<Piece> for Pieces {
    fn from_iter<T: IntoIterator<Item = Piece>>(pieces: T) -> Pieces {
        Pieces { list: pieces.into_iter().collect(), is_complete: false }
    }
}

impl FromStr for Pieces {
    type Err = ReadError;

    fn from_str(pictures: &str) -> Result<Pieces, ReadError> {
        Pieces::read(pictures.as_bytes())
    }
}
