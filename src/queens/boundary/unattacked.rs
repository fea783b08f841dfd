//! Unattacked squares, as unequal armies: the pieces are one army, the squares they spare the other.

use std::sync::Arc;

use super::{outer, outside, size};
use crate::Error;
use crate::adapter::{Ladder, Sense};
use crate::graph::Graph;
use crate::queens::armies::{self, Second};
use crate::queens::question::{
    Choice, Groups, Hook, Kind, Levels, Plan, Purpose, Query, Question, Rules,
};

/// The most sets that are gone through one by one.
const FEW_SETS: u64 = 1 << 31;

/// On a larger graph the degrees are not looked at.
const SURVEYED_VERTICES: usize = 4096;

/// The most empty squares that this many pieces can leave unattacked.
///
/// The value is that number of squares, and a placement holds the pieces alone.
///
/// ```
/// use quadrille::graph::Board;
/// use quadrille::queens::Unattacked;
///
/// let turton = Unattacked::new(Board::square(8)?, 8);
/// assert_eq!(turton.optimum()?, Some(11));
/// assert_eq!(turton.up_to_symmetry().count()?, 7);
/// # Ok::<(), quadrille::Error>(())
/// ```
#[doc(alias = "Turton")]
pub type Unattacked = Question<UnattackedKind>;

/// The [`Kind`] of [`Unattacked`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct UnattackedKind;

impl Kind for UnattackedKind {}

impl Unattacked {
    /// Asks where `size` pieces should stand on a board or a graph.
    pub fn new(graph: impl Into<Graph>, size: usize) -> Unattacked {
        Question::of(graph.into(), UnattackedKind).size(size)
    }
}

impl Rules for UnattackedKind {
    fn subject(&self) -> String {
        "unattacked".into()
    }

    fn version(&self) -> u32 {
        3
    }

    fn levels(&self, query: &Query) -> Result<Levels, Error> {
        if are_few(query) {
            return Ok(Levels::Cost(Sense::Most, 0));
        }
        let bound = most_spared(query);
        Ok(Levels::Ladder(Ladder::new(Sense::Most, bound, 0).climbing(true).because(why(query))))
    }

    fn encode(&self, query: &Query, spared: usize, purpose: Purpose) -> Result<Plan, Error> {
        if are_few(query) { outer::sparing(query, 1) } else { encode(query, spared, purpose) }
    }

    fn export(&self, query: &Query) -> Result<Plan, Error> {
        outer::with_skips(query, 1)
    }

    fn decode(&self, query: &Query, choices: &[&Choice]) -> Groups {
        armies::first_army(query, size(query), choices)
    }

    fn score(&self, query: &Query, groups: &[Vec<usize>]) -> Option<i64> {
        Some(spared(&query.graph, query.set_of(groups)?) as i64)
    }
}

/// Whether the sets are so few that it is quickest to go through them.
pub(super) fn are_few(query: &Query) -> bool {
    let vertices = query.graph.vertex_count();
    let sets = (0..size(query)).try_fold(1, |sets: u64, k| {
        Some(sets.checked_mul((vertices - k.min(vertices)) as u64)? / (k as u64 + 1))
    });
    query.techniques.few_sets
        && (65..=SURVEYED_VERTICES).contains(&vertices)
        && sets.is_some_and(|sets| sets <= FEW_SETS)
}

/// The sets that spare at least this many vertices, or just this many if the query is exact. A set
/// comes up once if the second army is all that it spares, and otherwise once for each choice.
pub(super) fn encode(query: &Query, army: usize, purpose: Purpose) -> Result<Plan, Error> {
    let size = size(query);
    let mut plan = armies::encode(query, [size, army], Second::Spared, purpose)?;
    if query.exact {
        let piece = |choice: &Choice| choice.group().and(choice.vertex());
        let pieces: Arc<[_]> = plan.problem.payloads().iter().map(piece).collect();
        let graph = query.graph.clone();
        let bound = plan.hook.take();
        let make = move || -> Hook {
            let graph = graph.clone();
            let pieces = pieces.clone();
            let mut set = Vec::new();
            let mut bound = bound.as_ref().map(|(_, make)| make());
            Box::new(move |node| {
                set.clear();
                set.extend(node.chosen().filter_map(|option| pieces[option]));
                (set.len() == size && spared(&graph, &set) > army)
                    || bound.as_mut().is_some_and(|refutes| refutes(node))
            })
        };
        plan.hook = Some(("no more spared", Box::new(make)));
    }
    Ok(plan)
}

/// The number of vertices that are neither in a set nor next to it.
pub(super) fn spared(graph: &Graph, set: &[usize]) -> usize {
    let mut reached = vec![false; graph.vertex_count()];
    for vertex in set.iter().flat_map(|&v| graph.closed_neighbours(v)) {
        reached[vertex] = true;
    }
    reached.iter().filter(|&&reached| !reached).count()
}

/// The note for [`most_spared`], if that is less than all the other vertices.
pub(super) fn why(query: &Query) -> Option<String> {
    let most = Some(most_spared(query)).filter(|&most| most < outside(query))?;
    Some(format!("a single piece leaves at most {most} vertices unattacked"))
}

/// No set of the query's size spares more vertices.
pub(super) fn most_spared(query: &Query) -> usize {
    let graph = &query.graph;
    let vertices = query.graph.vertex_count();
    if size(query) == 0 || vertices > SURVEYED_VERTICES {
        return outside(query);
    }
    let least_degree = (0..vertices).map(|vertex| graph.degree(vertex)).min().unwrap_or(0);
    outside(query).min(vertices - least_degree - 1)
}
