//! A puzzle as an exact-cover problem, and the way back from its solutions.

use std::fmt;
use std::sync::Arc;

use super::motion::{Motion, distinct};
use super::obstacle::Obstacle;
use super::shape::{Cell, Shape};
use super::solution::{Item, Placement, Tiling};
use crate::{Bounds, Builder, Error, Problem, Settings, Solver, Symmetry, sort};

/// A [`Puzzle`](super::Puzzle) as an exact-cover problem. Ask its [`solver`](Self::solver) anything, and turn a
/// solution into a [`tiling`](Self::tiling).
pub struct Packing {
    pub(super) problem: Problem<Item, Placement>,
    pub(super) region: Arc<Shape>,
    pub(super) kinds: Vec<Kind>,
    pub(super) empty: Bounds,
    /// The options that are placed in advance.
    pub(super) given: Vec<usize>,
}

/// All that matters of a piece.
pub(super) struct Kind {
    pub name: Arc<str>,
    /// Ascending.
    pub orientations: Vec<Shape>,
    pub copies: Bounds,
}

impl Packing {
    /// A solver, with the pieces that are placed in advance as its givens.
    pub fn solver(&self) -> Solver<'_, Item, Placement> {
        self.problem.solver().given(self.given.iter().copied())
    }

    /// A solver that takes one tiling from each class under the [`symmetry`](Self::symmetry).
    ///
    /// # Errors
    /// Those of that call.
    pub fn classes(&self) -> Result<Solver<'_, Item, Placement>, Error> {
        Ok(self.solver().symmetry(&self.symmetry()?).up_to_symmetry())
    }

    /// A tiling, or `None` if there is none.
    ///
    /// # Errors
    /// Those of [`Solver::first`].
    pub fn first(&self) -> Result<Option<Tiling>, Error> {
        Ok(self.solver().first()?.map(|solution| self.tiling(solution.options())))
    }

    /// The tiling that some options stand for. Options that you added are ignored.
    pub fn tiling(&self, options: &[usize]) -> Tiling {
        let placements = options.iter().filter_map(|&option| self.problem.payloads().get(option));
        Tiling::new(self.region.clone(), placements.cloned().collect())
    }

    /// Says why there is no tiling, or gives `None` if there is one.
    ///
    /// # Errors
    /// Those of [`Solver::explain`].
    pub fn explain(&self, settings: Settings) -> Result<Option<Obstacle<'_>>, Error> {
        let size = |kind: &Kind| (kind.orientations[0].cells().len(), kind.copies);
        let sizes: Vec<_> = self.kinds.iter().map(size).chain([(1, self.empty)]).collect();
        let mut misfits: Vec<_> =
            self.kinds.iter().filter(|kind| kind.copies.lower() > 0).collect();
        for placement in self.problem.payloads() {
            misfits.retain(|kind| placement.piece() != Some(&kind.name));
        }
        let misfits: Vec<&str> = misfits.iter().map(|kind| &*kind.name).collect();
        let obstacle = Obstacle::of_areas(&self.region, &sizes);
        if let Some(obstacle) = obstacle.or_else(|| Obstacle::of_misfits(&self.region, &misfits)) {
            return Ok(Some(obstacle));
        }
        Ok(self.solver().with(settings).explain()?.map(|why| Obstacle::of(&self.region, why)))
    }

    /// The problem, without what is placed in advance.
    pub fn problem(&self) -> &Problem<Item, Placement> {
        &self.problem
    }

    /// The region that is tiled.
    pub fn region(&self) -> &Shape {
        &self.region
    }

    /// A copy of the problem, to add constraints to. What is placed in advance is part of it.
    pub fn to_builder(&self) -> Builder<Item, Placement> {
        let mut builder = self.problem.clone().into_builder();
        for &option in &self.given {
            builder.primary([Item::Placed(option)]).amend(option).items([Item::Placed(option)]);
        }
        builder
    }

    /// The rotations and reflections of the region that map the set of pieces to itself. So a mirror
    /// counts only if the image of each piece is a piece, with as many copies.
    ///
    /// # Errors
    /// If the group is past the [`limits`](crate::limits).
    pub fn symmetry(&self) -> Result<Symmetry, Error> {
        let corner = self.region.far_corner();
        let mut group = self.problem.symmetry();
        // A motion that earlier ones have been seen to give is left out. They are told apart by a corner's
        // three neighbours.
        let probes = [[0, 0, 1], [0, 1, 0], [1, 0, 0]].map(Cell::at);
        let mut reached = vec![probes];
        let mut generators = Vec::new();
        for motion in Motion::all() {
            let moved =
                |motion: Motion, cells: [Cell; 3]| cells.map(|cell| motion.cell(cell, [3; 3]));
            if reached.contains(&moved(motion, probes))
                || motion.shape(&self.region) != *self.region
            {
                continue;
            }
            let Some(images) = self.images(motion) else { continue };
            group = group.map_payloads(|placement| {
                let mut cells: Vec<_> =
                    placement.cells.iter().map(|&cell| motion.cell(cell, corner)).collect();
                sort::by(&mut cells, Cell::cmp);
                let image = placement.piece.as_ref().map(|&(piece, _)| images[piece]);
                Placement {
                    piece: image.map(|piece| (piece, self.kinds[piece].name.clone())),
                    cells,
                }
            });
            generators.push(motion);
            let mut next = 0;
            while let Some(&cells) = reached.get(next) {
                for &generator in &generators {
                    if !reached.contains(&moved(generator, cells)) {
                        reached.push(moved(generator, cells));
                    }
                }
                next += 1;
            }
        }
        Ok(group.build()?)
    }

    /// By piece: the one that a motion turns it into. Pieces that are alike keep their order.
    fn images(&self, motion: Motion) -> Option<Vec<usize>> {
        let mut is_taken = vec![false; self.kinds.len()];
        let mut images = Vec::new();
        for kind in &self.kinds {
            let moved =
                distinct(kind.orientations.iter().map(|shape| motion.shape(shape)).collect());
            let fits = |&other: &usize| {
                !is_taken[other]
                    && self.kinds[other].copies == kind.copies
                    && self.kinds[other].orientations == moved
            };
            let image = (0..self.kinds.len()).find(fits)?;
            is_taken[image] = true;
            images.push(image);
        }
        Some(images)
    }
}

impl fmt::Debug for Packing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Packing").field(&self.problem).finish()
    }
}
