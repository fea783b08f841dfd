//! The items and the options of a tiling, and a whole one.

use std::fmt;
use std::sync::Arc;

use super::drawing::{self, Face};
use super::shape::{Cell, Shape};
use crate::svg::{self, Document};

/// An item of a [`Packing`](super::Packing)'s problem.
#[derive(Clone, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Item {
    /// A cell of the region, which is covered once.
    Cell(Cell),
    /// The copies of the piece with this name.
    Piece(Arc<str>),
    /// The cells that are left empty.
    Empty,
    /// In a [copy](super::Packing::to_builder) of the problem: that this option is placed in advance.
    Placed(usize),
    /// For a constraint of your own.
    Own(usize),
}

/// A copy of a piece on some cells, or one cell that is left empty: the payload of an option.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Placement {
    pub(super) piece: Option<(usize, Arc<str>)>,
    pub(super) cells: Vec<Cell>,
}

impl Placement {
    /// The name of the piece, or `None` for an empty cell.
    pub fn piece(&self) -> Option<&str> {
        self.piece.as_ref().map(|(_, name)| &**name)
    }

    /// The cells, ascending.
    pub fn cells(&self) -> &[Cell] {
        &self.cells
    }
}

/// A solution of a [`Puzzle`](super::Puzzle).
///
/// It displays as letters, layer by layer. Those are the pieces' names if each is one letter and is used
/// once. Otherwise they are given out in turn, so that neighbours differ. An empty cell is `_`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tiling {
    region: Arc<Shape>,
    placements: Vec<Placement>,
}

const LETTERS: &[u8] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";

impl Tiling {
    pub(super) fn new(region: Arc<Shape>, mut placements: Vec<Placement>) -> Tiling {
        placements.retain(|placement| placement.piece.is_some());
        crate::sort::by(&mut placements, |a, b| a.cells.cmp(&b.cells));
        Tiling { region, placements }
    }

    /// The pieces, in the order of their first cells.
    pub fn placements(&self) -> &[Placement] {
        &self.placements
    }

    /// An SVG document, in which neighbours differ in colour. The layers of a solid lie side by side.
    pub fn svg(&self) -> String {
        self.document().text
    }

    /// One SVG document with several tilings, in rows.
    pub fn sheet<'t>(tilings: impl IntoIterator<Item = &'t Tiling>) -> String {
        svg::sheet(&Vec::from_iter(tilings.into_iter().map(Tiling::document)))
    }

    fn document(&self) -> Document {
        let owners = self.owners();
        let piece = |place: usize| self.placements[place].piece.as_ref().map_or(0, |piece| piece.0);
        let colours = self.colours(&owners, &|place| piece(place) % drawing::HUES, usize::MAX);
        let letters = self.letters(&owners);
        let face = |owner: &Option<usize>| match *owner {
            None => Face::plain(),
            // The same colour may stand for two pieces, so a solid is lettered too.
            Some(place) => Face {
                fill: drawing::hue(colours[place]),
                label: if self.region.is_flat() { String::new() } else { letters[place].into() },
                group: Some(place),
            },
        };
        drawing::document(&self.region, &Vec::from_iter(owners.iter().map(face)), &[])
    }

    /// By cell of the region: the place of its piece.
    fn owners(&self) -> Vec<Option<usize>> {
        let mut owners = vec![None; self.region.cells().len()];
        for (owner, placement) in self.placements.iter().enumerate() {
            for place in placement.cells.iter().filter_map(|&cell| self.region.place(cell)) {
                owners[place] = Some(owner);
            }
        }
        owners
    }

    /// By piece: the first colour from its `wish` on that no earlier neighbour has, among `count` in a ring.
    fn colours(
        &self,
        owners: &[Option<usize>],
        wish: &dyn Fn(usize) -> usize,
        count: usize,
    ) -> Vec<usize> {
        let mut colours: Vec<usize> = Vec::new();
        for (place, placement) in self.placements.iter().enumerate() {
            let near = placement.cells.iter().flat_map(|cell| cell.neighbours());
            let near =
                near.filter_map(|cell| colours.get(owners[self.region.place(cell)?]?).copied());
            let taken: Vec<usize> = near.collect();
            let mut ring = (0..=taken.len()).map(|turn| (wish(place) + turn) % count);
            colours.push(ring.find(|colour| !taken.contains(colour)).unwrap_or(0));
        }
        colours
    }

    fn letters(&self, owners: &[Option<usize>]) -> Vec<char> {
        let mut own = Vec::new();
        for name in self.placements.iter().filter_map(Placement::piece) {
            match name.parse::<char>() {
                Ok(letter) if letter.is_alphanumeric() && !own.contains(&letter) => {
                    own.push(letter)
                }
                _ => {
                    let turns = self.colours(owners, &|place| place, LETTERS.len());
                    return turns.into_iter().map(|turn| LETTERS[turn].into()).collect();
                }
            }
        }
        own
    }
}

impl fmt::Display for Tiling {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let owners = self.owners();
        let letters = self.letters(&owners);
        let label = |owner: &Option<usize>| owner.map_or('_', |place| letters[place]).to_string();
        f.write_str(&drawing::text(&self.region, &Vec::from_iter(owners.iter().map(label)), ""))
    }
}

impl fmt::Debug for Item {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl fmt::Display for Item {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Item::Cell(cell) => write!(f, "cell {}", Coordinates(cell)),
            Item::Piece(name) => write!(f, "piece {name:?}"),
            Item::Empty => write!(f, "empty cells"),
            Item::Placed(option) => write!(f, "option {option}, placed in advance"),
            Item::Own(number) => write!(f, "item {number}"),
        }
    }
}

impl fmt::Debug for Placement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.piece() {
            Some(name) => write!(f, "{name:?} on")?,
            None => write!(f, "nothing on")?,
        }
        for cell in &self.cells {
            write!(f, " {}", Coordinates(cell))?;
        }
        Ok(())
    }
}

/// A row and a column, and any layer but the first.
struct Coordinates<'c>(&'c Cell);

impl fmt::Display for Coordinates<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Cell { layer: 0, row, column } => write!(f, "({row}, {column})"),
            Cell { layer, row, column } => write!(f, "({row}, {column}, {layer})"),
        }
    }
}
