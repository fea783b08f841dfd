//! What every method does, and what it answers.

use super::task::Task;
use crate::Count;
use crate::engine::{Budget, Cube, Sink, Spent};
use crate::problem::Model;

/// Makes an instance of a method.
pub(crate) type Start = for<'p> fn(&Task<'p>) -> Box<dyn Method + 'p>;

/// One thread's instance of a way to work on cubes.
pub(crate) trait Method: Send {
    /// Works on a cube for about a budget, and polls the sink every fraction of a millisecond.
    ///
    /// A depth-first method leaves in the cube exactly what it has not searched, as open steps. Any
    /// other leaves the cube as it is, and keeps its own account. Such an instance is given the same
    /// cube, with no open step, until it has finished.
    fn run(&mut self, cube: &mut Cube, budget: Budget, sink: &mut dyn Sink) -> Slice;

    /// For a method that keeps its own account: how many instances could share its cube just now. The
    /// cube is finished when one has said so, and none is running.
    fn threads(&self) -> usize {
        1
    }

    /// The work that the whole of its cube will cost, if it can tell that before it searches.
    fn cost(&self) -> Option<f64> {
        None
    }

    /// What a later run would otherwise have to work out again. A checkpoint keeps it.
    fn save(&self) -> Option<Vec<u64>> {
        None
    }

    /// Takes up what was saved, before the first `run`. It must ignore what it cannot vouch for,
    /// since another release may have written it.
    fn restore(&mut self, _saved: &[u64]) {}
}

/// The account of one call of [`Method::run`].
pub(crate) struct Slice {
    pub work: u64,
    pub nodes: u64,
    /// The solutions that were met or counted, less one that the sink refused.
    pub solutions: Count,
    pub status: Status,
}

pub(crate) enum Status {
    /// With a guess at the work still needed, unless the cube tells how much is left.
    Running(Option<f64>),
    /// Nothing remains of the cube. The race takes this for proof, so a heuristic never says it.
    Finished,
    /// These cubes, with their weights, stand for the one that was given. Their masses are parts of
    /// it. The method may be run again, and offer better ones.
    Split(Vec<Cube>),
    /// The method is of no more use to this search.
    GaveUp,
}

impl Slice {
    /// Work that met no node and no solution.
    pub fn of(work: u64, status: Status) -> Slice {
        Slice { work, nodes: 0, solutions: Count::ZERO, status }
    }
}

impl From<Spent> for Slice {
    fn from(Spent { work, nodes, solutions, finished }: Spent) -> Slice {
        let status = if finished { Status::Finished } else { Status::Running(None) };
        Slice { work, nodes, solutions, status }
    }
}

/// The steps after which a local search gives up looking for a solution, since there may be none.
pub(super) fn most_steps(model: &Model) -> u64 {
    (model.option_count() as u64).pow(2).saturating_mul(64)
}
