//! The least and greatest boundaries of a set of this many vertices.

mod edge;
mod inner;
mod outer;
mod unattacked;

pub use unattacked::{Unattacked, UnattackedKind};

use super::DominationKind;
use super::armies;
use super::question::{
    Choice, Groups, Kind, Levels, Plan, Purpose, Query, Question, Rules, check_size,
};
use crate::Error;
use crate::adapter::{Ladder, Sense};
use crate::graph::Graph;

/// The least or the greatest boundary that a set of this many pieces can have.
///
/// It is the least unless you call [`maximise`](Boundary::maximise). The value is the size of the
/// boundary, and counts and lists range over the sets that attain it.
///
/// ```
/// use quadrille::graph::Board;
/// use quadrille::queens::Boundary;
///
/// let board = Board::square(8)?;
/// assert_eq!(Boundary::edge(board, 8).optimum()?, Some(112));
/// assert_eq!(Boundary::outer(board, 4).maximise().optimum()?, Some(58));
/// # Ok::<(), quadrille::Error>(())
/// ```
#[doc(alias = "isoperimetric")]
pub type Boundary = Question<BoundaryKind>;

/// The [`Kind`] of [`Boundary`].
#[derive(Clone, Debug)]
pub struct BoundaryKind {
    measure: Measure,
    sense: Sense,
}

#[derive(Clone, Copy, Debug)]
enum Measure {
    Edge,
    Outer,
    Inner,
}

impl Kind for BoundaryKind {}

impl Boundary {
    /// Measures a set of `size` vertices by the edges that leave it.
    pub fn edge(graph: impl Into<Graph>, size: usize) -> Boundary {
        Boundary::measuring(Measure::Edge, graph.into(), size)
    }

    /// Measures a set of `size` vertices by the vertices outside it that have a neighbour inside.
    pub fn outer(graph: impl Into<Graph>, size: usize) -> Boundary {
        Boundary::measuring(Measure::Outer, graph.into(), size)
    }

    /// Measures a set of `size` vertices by its members that have a neighbour outside.
    pub fn inner(graph: impl Into<Graph>, size: usize) -> Boundary {
        Boundary::measuring(Measure::Inner, graph.into(), size)
    }

    /// Asks for the least boundary, which is the default.
    #[doc(alias = "minimize")]
    pub fn minimise(self) -> Boundary {
        self.amend(|kind| kind.sense = Sense::Least)
    }

    /// Asks for the greatest boundary.
    #[doc(alias = "maximize")]
    pub fn maximise(self) -> Boundary {
        self.amend(|kind| kind.sense = Sense::Most)
    }

    fn measuring(measure: Measure, graph: Graph, size: usize) -> Boundary {
        Question::of(graph, BoundaryKind { measure, sense: Sense::Least }).size(size)
    }
}

impl BoundaryKind {
    /// The optimum, if it is plain beforehand. Then the sets that attain it are found without costs,
    /// which lets the solver count them in bulk.
    fn plateau(&self, query: &Query) -> Result<Option<usize>, Error> {
        let graph = &query.graph;
        Ok(match (self.measure, self.sense) {
            (Measure::Inner, _) => {
                check_size(0, 0, 2 * graph.edge_count())?;
                let is_exposed = |vertex| graph.degree(vertex) >= size(query);
                (0..graph.vertex_count()).all(is_exposed).then_some(size(query))
            }
            (Measure::Outer, Sense::Most) if !query.ranked => {
                check_size(0, 0, 2 * graph.edge_count())?;
                DominationKind::PLAIN.is_easy(query).then_some(outside(query))
            }
            _ => None,
        })
    }
}

impl Rules for BoundaryKind {
    fn subject(&self) -> String {
        let measure = match self.measure {
            Measure::Edge => "edge",
            Measure::Outer => "outer",
            Measure::Inner => "inner",
        };
        format!("boundary {measure} {}", if self.sense == Sense::Least { "min" } else { "max" })
    }

    fn version(&self) -> u32 {
        3
    }

    fn levels(&self, query: &Query) -> Result<Levels, Error> {
        Ok(match (self.measure, self.sense) {
            (Measure::Outer, sense @ Sense::Least) if !unattacked::are_few(query) => {
                let worst = outside(query);
                let bound = worst - unattacked::most_spared(query);
                Levels::Ladder(
                    Ladder::new(sense, bound, worst).climbing(true).because(unattacked::why(query)),
                )
            }
            (_, sense) => match self.plateau(query)? {
                Some(value) => Levels::Ladder(Ladder::new(sense, value, value)),
                None => Levels::Cost(sense, size(query)),
            },
        })
    }

    fn encode(&self, query: &Query, level: usize, purpose: Purpose) -> Result<Plan, Error> {
        let is_flat = purpose != Purpose::Export && self.plateau(query)?.is_some();
        match (self.measure, self.sense) {
            (Measure::Inner, _) if is_flat => inner::any_set(query),
            (Measure::Outer, _) if is_flat => {
                DominationKind::PLAIN.encode(query, size(query), purpose)
            }
            // The same edges leave a set and its complement, and fewer pieces are placed sooner.
            (Measure::Edge, sense) if purpose != Purpose::Export && is_majority(query) => {
                edge::encode(&query.complement(), sense)
            }
            (Measure::Edge, sense) => edge::encode(query, sense),
            (Measure::Inner, sense) => inner::encode(query, sense),
            // The vertices that are neither in the set nor on its boundary make a second army.
            (Measure::Outer, Sense::Least)
                if purpose != Purpose::Export && unattacked::are_few(query) =>
            {
                outer::sparing(query, -1)
            }
            (Measure::Outer, Sense::Least) if purpose != Purpose::Export => {
                unattacked::encode(query, outside(query).saturating_sub(level), purpose)
            }
            (Measure::Outer, _) => outer::encode(query, purpose),
        }
    }

    fn export(&self, query: &Query) -> Result<Plan, Error> {
        self.encode(query, size(query), Purpose::Export)
    }

    fn decode(&self, query: &Query, choices: &[&Choice]) -> Groups {
        let mut groups = armies::first_army(query, size(query), choices);
        if let (Measure::Edge, [set]) = (self.measure, &mut groups[..])
            && is_majority(query)
            && set.len() == outside(query)
        {
            set.sort_unstable();
            *set = (0..query.graph.vertex_count()).filter(|v| is_outside(set, v)).collect();
        }
        groups
    }

    fn score(&self, query: &Query, groups: &[Vec<usize>]) -> Option<i64> {
        let set = query.set_of(groups)?;
        let leaving = |&v: &usize| query.graph.neighbours(v).filter(|u| is_outside(set, u)).count();
        let boundary = match self.measure {
            Measure::Edge => set.iter().map(leaving).sum(),
            Measure::Outer => outside(query) - unattacked::spared(&query.graph, set),
            Measure::Inner => set.iter().filter(|v| leaving(v) > 0).count(),
        };
        Some(boundary as i64)
    }
}

/// The size of the set, which the constructors always give. All sizes too large for the graph are
/// taken as one.
fn size(query: &Query) -> usize {
    query.size.unwrap_or(0).min(query.graph.vertex_count() + 1)
}

/// The number of vertices outside the set.
fn outside(query: &Query) -> usize {
    query.graph.vertex_count().saturating_sub(size(query))
}

/// Whether the set has more vertices than it leaves, and no more than there are.
fn is_majority(query: &Query) -> bool {
    (outside(query) + 1..=query.graph.vertex_count()).contains(&size(query))
}

fn is_outside(set: &[usize], vertex: &usize) -> bool {
    set.binary_search(vertex).is_err()
}

/// The sum of the `count` largest numbers, or `None` if there are fewer. It reorders them.
fn sum_of_largest(numbers: &mut [i64], count: usize) -> Option<i64> {
    let start = numbers.len().checked_sub(count)?;
    if count > 0 {
        numbers.select_nth_unstable(start);
    }
    Some(numbers[start..].iter().sum())
}
