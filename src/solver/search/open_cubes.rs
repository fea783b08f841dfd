//! The cubes that one method has yet to search, and what it has counted in the others.

use std::sync::Arc;

use crate::Count;
use crate::engine::{Cube, Guide};
use crate::solver::store::Tally;

#[derive(Clone)]
pub(super) struct OpenCubes {
    /// The cubes that it began with, of which the first `unopened` are untouched.
    pieces: Arc<[Cube]>,
    unopened: usize,
    /// Parts of those that have been opened. In both lists, the next to be searched is last.
    waiting: Vec<Cube>,
    running: Vec<Running>,
    /// The solutions counted before this run, and in it.
    recalled: Count,
    pub counted: Count,
    /// Both together, broken down, if that is wanted.
    pub tally: Tally,
    /// The parts of the tree that this run has done, and that are left.
    pub done: f64,
    pub left: f64,
    /// The part of a search without symmetry that its whole tree makes up.
    pub scale: f64,
}

/// A cube in a thread's hands.
#[derive(Clone)]
struct Running {
    thread: usize,
    bound: i128,
    /// The cube as it was when taken, if it may have to be saved.
    cube: Option<Cube>,
}

impl OpenCubes {
    pub fn new(pieces: Vec<Cube>, recalled: Count) -> OpenCubes {
        OpenCubes {
            left: pieces.iter().map(Cube::remaining).sum(),
            unopened: pieces.len(),
            pieces: pieces.into(),
            waiting: Vec::new(),
            running: Vec::new(),
            recalled,
            counted: Count::ZERO,
            tally: Tally::default(),
            done: 0.0,
            scale: 1.0,
        }
    }

    pub fn empty() -> OpenCubes {
        OpenCubes::new(Vec::new(), Count::ZERO)
    }

    pub fn count(&self) -> Count {
        self.recalled.clone() + self.counted.clone()
    }

    /// The number of cubes that a thread could take.
    pub fn available(&self) -> usize {
        self.unopened + self.waiting.len()
    }

    pub fn is_busy(&self) -> bool {
        !self.running.is_empty()
    }

    pub fn is_finished(&self) -> bool {
        self.available() == 0 && !self.is_busy()
    }

    /// Hands a cube to a thread. One must be available.
    pub fn take(&mut self, thread: usize, is_saved: bool) -> Cube {
        let cube = self.waiting.pop().unwrap_or_else(|| {
            self.unopened -= 1;
            self.pieces[self.unopened].clone()
        });
        self.running.push(Running {
            thread,
            bound: cube.bound,
            cube: is_saved.then(|| cube.clone()),
        });
        cube
    }

    /// Takes back what is left of a thread's cube, and notes the part of the tree that it did.
    pub fn give_back(&mut self, thread: usize, rest: impl IntoIterator<Item = Cube>, done: f64) {
        self.running.retain(|running| running.thread != thread);
        self.waiting.extend(rest);
        self.done += done;
        self.left = (self.left - done).max(0.0);
    }

    /// Lets this many threads have its one cube at once, those that are running included.
    pub fn offer(&mut self, cube: &Cube, threads: usize) {
        self.waiting.resize(threads.saturating_sub(self.running.len()), cube.clone());
    }

    /// An oriented cost that no solution of interest in what is left beats.
    pub fn bound(&self) -> i128 {
        let at_rest = self.pieces[..self.unopened].last().into_iter().chain(&self.waiting);
        let running = self.running.iter().map(|running| running.bound);
        at_rest.map(|cube| cube.bound).chain(running).min().unwrap_or(i128::MAX)
    }

    /// The same, with no open step, for a method that cannot hand any back.
    pub fn unfolded(&self, guide: &Guide) -> OpenCubes {
        let cubes = self.cubes().into_iter().flat_map(|cube| cube.unfolded(guide)).collect();
        OpenCubes {
            tally: self.tally.clone(),
            scale: self.scale,
            ..OpenCubes::new(cubes, self.count())
        }
    }

    /// All that has not been counted.
    pub fn cubes(&self) -> Vec<Cube> {
        let at_rest = self.pieces[..self.unopened].iter().chain(&self.waiting);
        at_rest.chain(self.running.iter().flat_map(|running| &running.cube)).cloned().collect()
    }
}
