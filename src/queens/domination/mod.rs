//! Domination: every vertex is attacked or occupied.
//!
//! Each vertex is an item to cover once or more. A piece covers what it dominates, and spends one
//! use of the item that counts the pieces. For an independent set it also takes its cliques, which
//! are secondary items.

mod bounds;
mod connected;
mod construct;
mod frames;
mod lines;
mod minimal;

use super::cliques::Cliques;
use super::irredundance;
#[cfg(feature = "proof")]
use super::question::definition;
use super::question::{
    Draft, Kind, Known, Label, Levels, Plan, Purpose, Query, Question, Rules, check_size,
};
use crate::Error;
use crate::adapter::{Ladder, Sense, Session};
use crate::graph::{Graph, Vertices};

impl DominationKind {
    /// The items and options, with frames where they help.
    fn covering(&self, query: &Query, size: usize, purpose: Purpose) -> Result<Plan, Error> {
        let graph = &query.graph;
        let pieces = Label::new("pieces", 0);
        let cliques = Cliques::new(graph, if self.independent { query.cliques() } else { vec![] });
        let mut draft: Draft = query.draft(0, 0, entries(query) + cliques.entries())?;
        draft.primary_times(Label::range("vertex", graph.vertex_count()), 1..);
        draft.primary_times([pieces], purpose.sizes(size));
        draft.secondary(Label::range("clique", cliques.len()));
        for vertex in query.allowed() {
            query.limits.check()?;
            if let Some(option) = query.place(&mut draft, vertex, 0)? {
                option
                    .items([pieces])
                    .cost(query.cost(vertex, purpose))
                    .items(self.reach(graph, vertex).map(|v| Label::new("vertex", v)))
                    .items(cliques.through(vertex).map(|c| Label::new("clique", c)));
            }
        }
        match frames::suit(query, size, purpose, self.independent || self.total) {
            Some(board) => {
                frames::add(draft, board, size, &|vertex| self.reach(graph, vertex).collect())
            }
            None => Plan::new(draft),
        }
    }
}

/// Sets of pieces that attack or occupy every square. Without a size, the smallest, or in a graph with
/// [weights](Graph::with_weights) the lightest.
///
/// ```
/// use quadrille::graph::Board;
/// use quadrille::queens::Domination;
///
/// let board = Board::square(8)?;
/// assert_eq!(Domination::new(board).optimum()?, Some(5));
/// assert_eq!(Domination::new(board).size(5).count()?, 4860);
/// assert_eq!(Domination::new(board).independent().up_to_symmetry().count()?, 91);
/// assert_eq!(Domination::new(board).connected().count()?, 132);
/// # Ok::<(), quadrille::Error>(())
/// ```
pub type Domination = Question<DominationKind>;

/// The [`Kind`] of a [`Domination`].
#[derive(Clone, Debug)]
pub struct DominationKind {
    independent: bool,
    total: bool,
    connected: bool,
    minimal: bool,
    sense: Sense,
    diagonal: Option<isize>,
}

impl Domination {
    /// Asks for the dominating sets of a board or a graph.
    pub fn new(graph: impl Into<Graph>) -> Domination {
        Question::of(graph.into(), DominationKind::PLAIN)
    }

    /// No piece may attack another.
    pub fn independent(self) -> Domination {
        self.amend(|kind| kind.independent = true)
    }

    /// Occupied squares must be attacked too, so that the pieces protect each other.
    pub fn total(self) -> Domination {
        self.amend(|kind| kind.total = true)
    }

    /// The pieces must form one component of the graph.
    pub fn connected(self) -> Domination {
        self.amend(|kind| kind.connected = true)
    }

    /// No piece may be spare: without any one of them, the set is no answer.
    pub fn minimal(self) -> Domination {
        self.amend(|kind| kind.minimal = true)
    }

    /// Without a size, asks for the largest sets. Of [`minimal`](Self::minimal) ones, that is upper
    /// domination.
    #[doc(alias = "maximize", alias = "upper")]
    pub fn maximise(self) -> Domination {
        self.amend(|kind| kind.sense = Sense::Most)
    }

    /// Pieces may stand only where the row less the column is `offset`: 0 is the main diagonal.
    /// It is an error on a graph that is not a board.
    pub fn diagonal(self, offset: isize) -> Domination {
        self.amend(|kind| kind.diagonal = Some(offset))
    }
}

impl Kind for DominationKind {}

/// From this many pieces on, costs find the fewest sooner than a ladder of sizes does, unless they slide.
const MANY_PIECES: usize = 8;

impl Rules for DominationKind {
    fn subject(&self) -> String {
        let flags = [
            (self.independent, " independent"),
            (self.total, " total"),
            (self.connected, " connected"),
            (self.minimal, " minimal"),
            (self.sense == Sense::Most, " max"),
        ];
        let flags = String::from_iter(flags.iter().filter(|flag| flag.0).map(|flag| flag.1));
        let diagonal = self.diagonal.map_or(String::new(), |offset| format!(" diagonal={offset}"));
        format!("dominate{flags}{diagonal}")
    }

    fn version(&self) -> u32 {
        3
    }

    fn confines(&self, graph: &Graph) -> Result<Option<Vec<usize>>, Error> {
        let Some(offset) = self.diagonal else { return Ok(None) };
        let board = graph.board().ok_or_else(|| Error::invalid("only a board has diagonals"))?;
        let square = |column: usize| board.vertex(column.checked_add_signed(offset)?, column);
        Ok(Some((0..board.columns()).filter_map(square).collect()))
    }

    fn is_set(&self) -> bool {
        true
    }

    fn takes_weights(&self) -> bool {
        true
    }

    fn levels(&self, query: &Query) -> Result<Levels, Error> {
        check_size(0, 0, entries(query))?;
        if let Some(size) = query.size {
            return Ok(Levels::Fixed(size));
        } else if query.is_weighted {
            return Ok(Levels::Size(self.sense));
        }
        let graph = &query.graph;
        let room = query.allowed().count();
        let worst = if self.independent { graph.independence_bound().min(room) } else { room };
        if self.sense == Sense::Most {
            return Ok(match self.is_irredundant() {
                true if irredundance::is_narrow(query) => Levels::Size(Sense::Most),
                true => Levels::Ladder(irredundance::ladder(query, self.total)),
                false => Levels::Ladder(Ladder::new(Sense::Most, worst, 0)),
            });
        }
        let (bound, why) = self.lower_bound(query).unwrap_or((worst + 1, None));
        let slides = graph.board().is_some_and(|board| board.piece().slides());
        let is_plain = !self.connected && !self.needs_minimality(query, Purpose::All);
        let is_loose = query.techniques.sizes_as_costs
            && is_plain
            && !slides
            && (MANY_PIECES..=worst).contains(&bound);
        if is_loose && self.greedy(query, || true).count_ones() > bound {
            return Ok(Levels::Size(Sense::Least));
        }
        Ok(Levels::Ladder(Ladder::new(Sense::Least, bound, worst).because(why)))
    }

    fn encode(&self, query: &Query, size: usize, purpose: Purpose) -> Result<Plan, Error> {
        let graph = &query.graph;
        let is_sized = matches!(purpose, Purpose::Exists | Purpose::All);
        let is_minimal = self.needs_minimality(query, purpose);
        if let Some((_, why)) = self.theorem(query).filter(|&(fewest, _)| is_sized && size < fewest)
        {
            return Plan::refuted(why);
        } else if self.connected {
            return connected::encode(self, query, size, purpose);
        } else if is_minimal && !self.independent && minimal::suits(query, purpose) {
            return minimal::encode(self, query, size, purpose);
        } else if is_minimal && !self.independent {
            let at_least =
                purpose == Purpose::Exists && query.size.is_none() && self.sense == Sense::Most;
            let terms = irredundance::Terms { dominates: true, is_open: self.total, at_least };
            return irredundance::encode(query, size, purpose, terms);
        } else if purpose != Purpose::Export && lines::suits(graph) && !self.total {
            return lines::encode(query, size, purpose, self.independent);
        }
        self.covering(query, size, purpose)
    }

    fn construct(&self, query: &Query, session: &mut Session) -> Result<Option<Known>, Error> {
        self.best_known(query, session).map(Some)
    }

    #[cfg(feature = "proof")]
    fn define(&self, query: &Query, _: usize) -> Result<definition::Definition, Error> {
        if self.connected || self.minimal {
            return Err(super::question::undefined());
        }
        let is_independent = self.independent;
        let is_total = self.total;
        let sense = self.sense;
        definition::set(
            query,
            definition::SetRules { is_independent, dominates: true, is_total, sense },
        )
    }

    fn score(&self, query: &Query, groups: &[Vec<usize>]) -> Option<i64> {
        let set = query.set_of(groups)?;
        let valid =
            self.holds(&query.graph, set) && !(self.minimal && self.has_spare(&query.graph, set));
        valid.then(|| query.value(set))
    }
}

impl DominationKind {
    pub(super) const PLAIN: Self = Self {
        independent: false,
        total: false,
        connected: false,
        minimal: false,
        sense: Sense::Least,
        diagonal: None,
    };
    pub(super) const INDEPENDENT: Self = Self { independent: true, ..Self::PLAIN };

    /// The definition, but for minimality.
    fn holds(&self, graph: &Graph, set: &[usize]) -> bool {
        !self.times_dominated(graph, set).contains(&0)
            && (!self.independent || graph.is_independent(set))
            && (!self.connected || connected::is_connected(graph, set))
    }

    /// Whether a set that [`holds`](Self::holds) still does without one of its pieces.
    fn has_spare(&self, graph: &Graph, set: &[usize]) -> bool {
        let times = self.times_dominated(graph, set);
        let without = |piece| Vec::from_iter(set.iter().copied().filter(|&v| v != piece));
        set.iter().any(|&piece| {
            self.reach(graph, piece).all(|v| times[v] > 1)
                && (!self.connected || connected::is_connected(graph, &without(piece)))
        })
    }

    /// By vertex: how many pieces of a set dominate it.
    fn times_dominated(&self, graph: &Graph, set: &[usize]) -> Vec<u32> {
        let mut times = vec![0; graph.vertex_count()];
        for &piece in set {
            for vertex in self.reach(graph, piece) {
                times[vertex] += 1;
            }
        }
        times
    }

    /// Whether its sets are just the irredundant dominating ones.
    fn is_irredundant(&self) -> bool {
        self.minimal && !self.independent && !self.connected
    }

    /// The smallest sets are minimal anyway, unless pieces are given.
    fn needs_minimality(&self, query: &Query, purpose: Purpose) -> bool {
        let is_smallest = self.sense == Sense::Least && query.size.is_none() && !query.ranked;
        self.minimal
            && !(is_smallest
                && query.given.is_empty()
                && !query.spans_sizes
                && !query.is_weighted
                && purpose != Purpose::Export)
    }

    /// What a piece dominates. These are also the vertices from which its own is dominated.
    fn reach(&self, graph: &Graph, vertex: usize) -> Vertices {
        let mut reached = graph.closed_neighbours(vertex);
        if self.total {
            reached.next();
        }
        reached
    }
}

/// About how many entries the encoding has without its cliques, going by the mean degree.
fn entries(query: &Query) -> u64 {
    query.allowed().count() as u64 * (query.graph.mean_degree() + 2)
}
