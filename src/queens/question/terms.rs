//! The items and payloads that every encoding is written in.

use std::fmt;

use smallvec::SmallVec;

/// An item of an [`Encoding`](super::Encoding): a family, such as `"vertex"`, and a number in it.
///
/// It displays as `vertex_17`. For items of your own, take a family that the encoding does not use.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Label {
    family: &'static str,
    number: usize,
}

impl Label {
    /// The item with this number in this family.
    pub const fn new(family: &'static str, number: usize) -> Label {
        Label { family, number }
    }

    /// The family.
    pub fn family(self) -> &'static str {
        self.family
    }

    /// The number within the family.
    pub fn number(self) -> usize {
        self.number
    }

    /// The first `count` items of a family.
    pub(crate) fn range(family: &'static str, count: usize) -> impl Iterator<Item = Label> {
        (0..count).map(move |number| Label::new(family, number))
    }
}

impl fmt::Display for Label {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}_{}", self.family, self.number)
    }
}

impl fmt::Debug for Label {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// The payload of an option of an [`Encoding`](super::Encoding): what choosing it means.
///
/// The default places nothing, and suits an option of your own.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Choice {
    pub(crate) role: &'static str,
    /// The group of a piece. In other roles, any number that symmetries leave alone.
    pub(crate) tag: u32,
    /// A symmetry of the board moves this vertex, and those of `set`.
    pub(crate) vertex: Option<u32>,
    /// Ascending.
    pub(crate) set: SmallVec<[u32; 4]>,
}

const PIECE: &str = "piece";

impl Choice {
    /// The vertex on which the option puts a piece, or to which it gives a colour, if any.
    pub fn vertex(&self) -> Option<usize> {
        self.vertex.filter(|_| self.role == PIECE).map(|vertex| vertex as usize)
    }

    /// The army or the colour, from 0, that the [`vertex`](Self::vertex) joins. A set is group 0.
    pub fn group(&self) -> Option<usize> {
        self.vertex().map(|_| self.tag as usize)
    }

    pub(crate) fn piece(vertex: usize, group: usize) -> Choice {
        Choice::helper(PIECE).at(vertex).tagged(group)
    }

    /// An option that places nothing.
    pub(crate) fn helper(role: &'static str) -> Choice {
        Choice { role, ..Choice::default() }
    }

    pub(crate) fn at(self, vertex: usize) -> Choice {
        Choice { vertex: Some(vertex as u32), ..self }
    }

    pub(crate) fn over(self, set: impl IntoIterator<Item = u32>) -> Choice {
        let mut set: SmallVec<_> = set.into_iter().collect();
        set.sort_unstable();
        Choice { set, ..self }
    }

    pub(crate) fn tagged(self, tag: usize) -> Choice {
        Choice { tag: tag as u32, ..self }
    }

    /// The image under a permutation of the vertices.
    pub(crate) fn moved(&self, images: &[u32]) -> Choice {
        let vertex = self.vertex.map(|v| images[v as usize]);
        Choice { role: self.role, tag: self.tag, vertex, set: SmallVec::new() }
            .over(self.set.iter().map(|&v| images[v as usize]))
    }
}
