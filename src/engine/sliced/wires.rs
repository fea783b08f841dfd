//! Lists of places in an array of planes, which are checked once and then followed many times.
//!
//! Following a wire is nearly all that a circuit does, and a bounds check would double its
//! instructions. The gain of this unsafe code is measured in `docs/performance.md`.
//!
//! Safety: every offset in a [`Wires`] is that of a plane below its `end`, and an [`Inputs`] is only
//! made from a part of those offsets and an array with that many planes.
#![allow(unsafe_code)]

use std::ops::Range;

use crate::engine::simd::Plane;

#[derive(Default)]
pub(super) struct Wires {
    /// In bytes.
    offsets: Vec<u32>,
    end: usize,
}

impl Wires {
    pub fn clear(&mut self) {
        self.offsets.clear();
        self.end = 0;
    }

    pub fn len(&self) -> usize {
        self.offsets.len()
    }

    #[inline]
    pub fn extend(&mut self, places: &[u32]) {
        for &place in places {
            self.end = self.end.max((place as usize).saturating_add(1));
            // If this wraps, it is still a whole number of planes, and fewer.
            self.offsets.push(place.wrapping_mul(size_of::<Plane>() as u32));
        }
    }

    #[inline(always)]
    pub fn connect<'a>(&'a self, planes: &'a [Plane]) -> Inputs<'a> {
        assert!(self.end <= planes.len());
        Inputs { offsets: &self.offsets, planes }
    }
}

/// The planes that some wires lead to.
#[derive(Clone, Copy)]
pub(super) struct Inputs<'a> {
    offsets: &'a [u32],
    planes: &'a [Plane],
}

impl<'a> Inputs<'a> {
    #[inline(always)]
    pub fn part(self, range: Range<usize>) -> Inputs<'a> {
        Inputs { offsets: &self.offsets[range], ..self }
    }

    /// Takes off the first this many, if there are that many.
    #[inline(always)]
    pub fn take(&mut self, count: usize) -> Option<Inputs<'a>> {
        let first;
        (first, self.offsets) = self.offsets.split_at_checked(count)?;
        Some(Inputs { offsets: first, ..*self })
    }

    #[inline(always)]
    pub fn get(self, at: usize) -> Plane {
        unsafe { *self.planes.as_ptr().byte_add(self.offsets[at] as usize) }
    }
}
