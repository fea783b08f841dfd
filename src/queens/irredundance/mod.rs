//! Irredundance: each piece has a private vertex, which it alone attacks or occupies. A minimal dominating
//! set is an irredundant one that dominates, so the encodings here serve that question too.
//!
//! On a graph small enough to exhaust, the problem only chooses pieces, and a hook judges them (see
//! `room`). Elsewhere, and for export, it is spelt out.
//!
//! Then each vertex is in or out, and says which by the colour of a secondary item. A vertex that is in
//! also needs a witness: an option that names its private vertex, and colours "out" all the others
//! that would dominate that one. A set may have many witnesses, so solutions are projected on the
//! vertices.

mod room;

use super::independence;
use super::question::{
    Choice, Draft, Kind, Known, Label, Levels, Plan, Purpose, Query, Question, Rules, check_size,
};
use crate::Error;
use crate::adapter::{Ladder, Sense, Session};
use crate::graph::Graph;

/// A graph is narrow up to this mean degree. Below this many vertices, the hook is quicker all the same.
const NARROW_DEGREE: u64 = 8;
const NARROW_VERTICES: usize = 50;

const OUT: u32 = 0;
const IN: u32 = 1;
const PIECES: Label = Label::new("pieces", 0);

/// Sets of pieces in which each has a square, perhaps its own, that no other attacks or occupies.
/// Without a size, the largest.
///
/// ```
/// use quadrille::graph::Board;
/// use quadrille::queens::Irredundance;
///
/// assert_eq!(Irredundance::new(Board::square(5)?).optimum()?, Some(5));
/// # Ok::<(), quadrille::Error>(())
/// ```
pub type Irredundance = Question<IrredundanceKind>;

/// The [`Kind`] of an [`Irredundance`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct IrredundanceKind {
    maximal: bool,
    sense: Sense,
}

impl Irredundance {
    /// Asks for the irredundant sets of a board or a graph.
    pub fn new(graph: impl Into<Graph>) -> Irredundance {
        Question::of(graph.into(), IrredundanceKind { maximal: false, sense: Sense::Most })
    }

    /// No piece can be added, even on a forbidden vertex, and leave the set irredundant.
    pub fn maximal(self) -> Irredundance {
        self.amend(|kind| kind.maximal = true)
    }

    /// Without a size, asks for the smallest sets. Of [`maximal`](Self::maximal) ones, that is lower
    /// irredundance.
    #[doc(alias = "minimize", alias = "lower")]
    pub fn minimise(self) -> Irredundance {
        self.amend(|kind| kind.sense = Sense::Least)
    }
}

/// What an encoding asks of its irredundant sets.
#[derive(Clone, Copy, Default)]
pub(super) struct Terms {
    pub dominates: bool,
    /// Whether a piece does not reach its own vertex.
    pub is_open: bool,
    /// Whether a set may be larger than its level.
    pub at_least: bool,
}

impl Terms {
    fn reach(self, graph: &Graph, vertex: usize) -> impl Iterator<Item = usize> + use<> {
        graph.closed_neighbours(vertex).skip(self.is_open.into())
    }

    /// Declares the item that counts the pieces, and those that ask for domination.
    fn declare(self, draft: &mut Draft, graph: &Graph, size: usize, purpose: Purpose) {
        let sizes = if self.at_least { (size..).into() } else { purpose.sizes(size) };
        draft.primary_times([PIECES], sizes);
        draft.primary_times(
            Label::range("covered", graph.vertex_count()).filter(|_| self.dominates),
            1..,
        );
    }

    fn covered(self, graph: &Graph, vertex: usize) -> impl Iterator<Item = Label> {
        self.reach(graph, vertex).filter(move |_| self.dominates).map(|v| Label::new("covered", v))
    }
}

impl Kind for IrredundanceKind {}

impl Rules for IrredundanceKind {
    fn subject(&self) -> String {
        let maximal = if self.maximal { " maximal" } else { "" };
        format!("irredundant{maximal}{}", if self.sense == Sense::Least { " min" } else { "" })
    }

    fn version(&self) -> u32 {
        2
    }

    fn is_set(&self) -> bool {
        true
    }

    fn levels(&self, query: &Query) -> Result<Levels, Error> {
        check_entries(&query.graph)?;
        Ok(match (query.size, self.sense) {
            (Some(size), _) => Levels::Fixed(size),
            (_, Sense::Least) => Levels::Ladder(Ladder::new(
                Sense::Least,
                query.given.len(),
                query.allowed().count(),
            )),
            _ if is_narrow(query) && (!self.maximal || query.is_free()) => {
                Levels::Size(Sense::Most)
            }
            // Where a vertex is forbidden, a set need not grow into a maximal one.
            _ => Levels::Ladder(ladder(query, false).climbing(!self.maximal || query.is_free())),
        })
    }

    fn encode(&self, query: &Query, size: usize, purpose: Purpose) -> Result<Plan, Error> {
        let at_least = self.maximal
            && purpose == Purpose::Exists
            && query.size.is_none()
            && self.sense == Sense::Most;
        let plan = encode(query, size, purpose, Terms { at_least, ..Terms::default() })?;
        // A largest set is maximal anyway.
        match (self.maximal && (purpose != Purpose::AllSizes || query.spans_sizes), purpose) {
            (false, _) => Ok(plan),
            (_, Purpose::Export) => Err(Error::invalid(
                "maximal irredundant sets have no encoding that stands without a hook",
            )),
            _ => Ok(room::keep_maximal(plan, &query.graph)),
        }
    }

    /// In an independent set, each piece's own vertex is private.
    fn construct(&self, query: &Query, _: &mut Session) -> Result<Option<Known>, Error> {
        Ok(Some(independence::construct(query)))
    }

    fn score(&self, query: &Query, groups: &[Vec<usize>]) -> Option<i64> {
        let graph = &query.graph;
        let set = query.set_of(groups)?;
        let valid = is_irredundant(graph, set) && (!self.maximal || is_maximal(graph, set));
        valid.then_some(set.len() as i64)
    }
}

fn is_irredundant(graph: &Graph, set: &[usize]) -> bool {
    let mut times = vec![0u32; graph.vertex_count()];
    for v in set.iter().flat_map(|&piece| graph.closed_neighbours(piece)) {
        times[v] += 1;
    }
    set.iter().all(|&piece| graph.closed_neighbours(piece).any(|v| times[v] == 1))
}

/// Whether no piece can join an irredundant set. One that could would be next to an undominated vertex.
fn is_maximal(graph: &Graph, set: &[usize]) -> bool {
    let mut is_open = vec![true; graph.vertex_count()];
    for v in set.iter().flat_map(|&piece| graph.closed_neighbours(piece)) {
        is_open[v] = false;
    }
    let mut newcomers =
        (0..is_open.len()).filter(|&v| is_open[v]).flat_map(|v| graph.closed_neighbours(v));
    !newcomers.any(|vertex| is_irredundant(graph, &[set, &[vertex]].concat()))
}

fn check_entries(graph: &Graph) -> Result<(), Error> {
    let entries = |degree: u64| (degree + 1) * (degree + 2) + 5;
    // The mean gives a lower bound at once, where the sum would take long.
    check_size(0, 0, graph.vertex_count() as u64 * entries(graph.mean_degree()))?;
    check_size(0, 0, (0..graph.vertex_count()).map(|v| entries(graph.degree(v) as u64)).sum())
}

/// Whether one largest set is wanted, on a graph so sparse that a diagram may find it.
pub(super) fn is_narrow(query: &Query) -> bool {
    let graph = &query.graph;
    query.techniques.sizes_as_costs
        && query.is_single
        && graph.mean_degree() <= NARROW_DEGREE
        && graph.vertex_count() >= NARROW_VERTICES
}

/// A problem whose costliest solutions are the largest sets, each once for every choice of its witnesses.
fn by_witnesses(query: &Query, terms: Terms) -> Result<Plan, Error> {
    let graph = &query.graph;
    let mut draft = query.draft(0, 0, 0)?;
    let [own, state] = ["vertex", "state"].map(|family| move |vertex| Label::new(family, vertex));
    check_entries(graph)?;
    draft
        .primary((0..graph.vertex_count()).map(own))
        .secondary((0..graph.vertex_count()).map(state));
    terms.declare(&mut draft, graph, 0, Purpose::AllSizes);
    for vertex in 0..graph.vertex_count() {
        query.limits.check()?;
        draft
            .option(Choice::helper("outside").at(vertex), [own(vertex)])
            .colour(state(vertex), OUT);
        for private in terms.reach(graph, vertex) {
            let others =
                terms.reach(graph, private).filter(|&v| v != vertex).map(|v| (state(v), OUT));
            if let Some(option) = query.place(&mut draft, vertex, 0)? {
                let option = option.items([own(vertex)]).items(terms.covered(graph, vertex));
                option.colour(state(vertex), IN).colours(others).cost(query.weight(vertex));
            }
        }
    }
    Ok(Plan { symmetric: false, ..Plan::new(draft)? })
}

/// The climb to the largest sets.
pub(super) fn ladder(query: &Query, is_open: bool) -> Ladder {
    let graph = &query.graph;
    let room = query.allowed().count();
    let least = (0..graph.vertex_count()).map(|vertex| graph.degree(vertex)).min().unwrap_or(0);
    let most = graph.vertex_count() + usize::from(is_open) - least;
    let why = format!("at most {most} pieces fit, since a private vertex has only one around it");
    let ladder = Ladder::new(Sense::Most, most.min(room), query.given.len()).climbing(true);
    ladder.because((most < room).then_some(why))
}

pub(super) fn encode(
    query: &Query,
    size: usize,
    purpose: Purpose,
    terms: Terms,
) -> Result<Plan, Error> {
    let graph = &query.graph;
    let vertices = query.graph.vertex_count();
    if purpose == Purpose::AllSizes && query.is_single {
        return by_witnesses(query, terms);
    } else if purpose != Purpose::Export
        && !query.has_vast_group()
        && vertices <= room::MOST_VERTICES
    {
        return room::encode(query, size, purpose, terms);
    }
    check_entries(graph)?;
    let state = |vertex: usize| Label::new("state", vertex);
    let mut draft = query.draft(0, 0, 0)?;
    draft.primary(Label::range("vertex", vertices)).primary(Label::range("witness", vertices));
    terms.declare(&mut draft, graph, size, purpose);
    draft.secondary(Label::range("state", vertices));
    for vertex in 0..vertices {
        let items = [Label::new("vertex", vertex), Label::new("witness", vertex)];
        if let Some(option) = query.place(&mut draft, vertex, 0)? {
            let option = option.items([items[0], PIECES]).items(terms.covered(graph, vertex));
            option.colour(state(vertex), IN).cost(query.cost(vertex, purpose));
        }
        draft.option(Choice::helper("outside").at(vertex), items).colour(state(vertex), OUT);
    }
    for vertex in query.allowed() {
        query.limits.check()?;
        for private in terms.reach(graph, vertex) {
            let choice = Choice::helper("witness").at(vertex).over([private as u32]);
            let around = terms.reach(graph, private);
            draft
                .option(choice, [Label::new("witness", vertex)])
                .colours(around.map(|v| (state(v), if v == vertex { IN } else { OUT })));
        }
    }
    let projection = Some(Label::range("vertex", vertices).collect());
    Ok(Plan { projection, ..Plan::new(draft)? })
}
