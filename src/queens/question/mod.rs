//! What all questions share: how they are narrowed, searched and answered.

#[cfg(feature = "proof")]
pub(crate) mod definition;
mod encoding;
mod group;
mod instance;
mod migration;
mod placement;
mod plan;
#[cfg(feature = "proof")]
mod proof;
mod query;
mod rules;
mod techniques;
mod terms;

use std::fmt;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

pub use encoding::Encoding;
pub(crate) use group::Group;
pub(crate) use instance::place_of;
use instance::{Instance, Listing, Visitor};
pub use placement::Placement;
pub(crate) use plan::{Hook, HookMaker, Plan};
pub(crate) use query::{Draft, Query, check_size};
#[cfg(feature = "proof")]
pub(crate) use rules::undefined;
pub(crate) use rules::{Groups, Known, Levels, Purpose, Relabelling, Rules, gather};
pub(crate) use techniques::Techniques;
pub use terms::{Choice, Label};

use crate::adapter::{Session, Subject};
use crate::graph::Graph;
use crate::{Count, Error, Estimate, Goal, Report, Settings};

/// A kind of [`Question`], for code that takes any of them. It cannot be implemented elsewhere.
#[expect(private_bounds, reason = "the supertrait seals it")]
pub trait Kind: Rules + Clone {}

/// A question about a board or a graph, such as a [`Domination`](super::Domination).
///
/// With a [`size`](Self::size) it is about the placements of that size. Without one, the optimum
/// is found and proved, and it is about the optimal placements. Every placement is checked from
/// the definition before it is handed over.
///
/// ```
/// use quadrille::Goal;
/// use quadrille::graph::Board;
/// use quadrille::queens::Domination;
///
/// let board = Board::square(8)?;
/// let corner = board.parse_square("a1")?;
/// let report = Domination::new(board).given([corner]).solve(Goal::Count)?;
/// assert_eq!((report.value(), report.bound()), (Some(5), Some(5)));
/// assert_eq!(report.solution().map(|queens| queens.vertices()[0]), Some(corner));
/// # Ok::<(), quadrille::Error>(())
/// ```
///
/// # Errors
/// Narrowing a question never fails. Mistakes surface from the call that answers it: a vertex that
/// is not in the graph, an encoding past the [`limits`](crate::limits), or [`Settings`] that cannot
/// be honoured. A search that stops early is [`Error::Stopped`], unless the call gives a [`Report`].
#[derive(Clone)]
#[must_use]
pub struct Question<K> {
    kind: K,
    graph: Graph,
    size: Option<usize>,
    given: Vec<usize>,
    forbidden: Vec<usize>,
    start: Option<Groups>,
    /// A piece must be in each of these sets.
    within: Vec<Vec<usize>>,
    up_to_symmetry: bool,
    /// Whether a graph that is no board has its automorphisms as symmetries.
    detects: bool,
    settings: Settings,
    /// Where a proof is to be written.
    proof: Option<PathBuf>,
    /// The problem that iterators borrow.
    listing: OnceLock<Arc<Listing>>,
}

impl<K: Kind> Question<K> {
    pub(crate) fn of(graph: Graph, kind: K) -> Question<K> {
        Question {
            kind,
            graph,
            size: None,
            given: Vec::new(),
            forbidden: Vec::new(),
            start: None,
            within: Vec::new(),
            up_to_symmetry: false,
            detects: false,
            settings: Settings::new(),
            proof: None,
            listing: OnceLock::new(),
        }
    }

    /// The graph that the question is about.
    pub fn graph(&self) -> &Graph {
        &self.graph
    }

    /// Asks for exactly this many pieces, or at most this many colours.
    pub fn size(self, size: usize) -> Self {
        self.change(|question| question.size = Some(size))
    }

    /// Puts pieces on these vertices in advance. They count towards the size.
    pub fn given(self, vertices: impl IntoIterator<Item = usize>) -> Self {
        self.change(|question| question.given.extend(vertices))
    }

    /// Keeps these vertices empty.
    pub fn forbid(self, vertices: impl IntoIterator<Item = usize>) -> Self {
        self.change(|question| question.forbidden.extend(vertices))
    }

    /// Begins the search for an optimum from a known placement, which is checked: its
    /// [`groups`](Placement::groups).
    pub fn incumbent(self, groups: impl IntoIterator<Item = Vec<usize>>) -> Self {
        self.change(|question| question.start = Some(groups.into_iter().collect()))
    }

    /// Keeps all but these vertices empty.
    pub fn within(self, vertices: impl IntoIterator<Item = usize>) -> Self {
        self.change(|question| question.within.push(vertices.into_iter().collect()))
    }

    /// Counts and lists one placement of each class under the board's rotations and reflections,
    /// and its shifts where it wraps. Only those that keep the given and the forbidden squares
    /// apply. For a graph that is not a board, see [`up_to_isomorphism`](Self::up_to_isomorphism).
    pub fn up_to_symmetry(self) -> Self {
        self.change(|question| question.up_to_symmetry = true)
    }

    /// Like [`up_to_symmetry`](Self::up_to_symmetry), and a graph that is not a board has all its
    /// automorphisms as symmetries.
    ///
    /// ```
    /// use quadrille::graph::Graph;
    /// use quadrille::queens::Independence;
    ///
    /// let ring = Graph::from_edges(7, (0..7).map(|v| (v, (v + 1) % 7)))?;
    /// let pairs = Independence::new(ring).size(2).up_to_isomorphism();
    /// assert_eq!((pairs.count()?, pairs.group_order()?), (2.into(), 14.into()));
    /// assert!(pairs.solutions()?.all(|pair| pair.class_size() == Some(7.into())));
    /// # Ok::<(), quadrille::Error>(())
    /// ```
    pub fn up_to_isomorphism(self) -> Self {
        self.change(|question| (question.up_to_symmetry, question.detects) = (true, true))
    }

    /// The order of the group under which placements are counted: 1, unless that is up to symmetry.
    /// It is doubled where two armies may swap colours.
    pub fn group_order(&self) -> Result<Count, Error> {
        let Query { group, graph, .. } = self.instance()?.query;
        Ok(group.map_or(1.into(), |group| group.order(graph.vertex_count())))
    }

    /// Sets threads, limits, progress, a checkpoint or a shard. They cover the whole search for an
    /// optimum, through all its sizes.
    pub fn with(self, settings: Settings) -> Self {
        self.change(|question| question.settings = settings)
    }

    /// Also writes the question's definition to `STEM.opb`, and to `STEM.pbp` a proof of the answer. See
    /// [`Solver::proof`](crate::Solver::proof).
    ///
    /// That goes for independence, colouring, armies, and domination that is neither connected nor minimal.
    #[cfg(feature = "proof")]
    pub fn proof(self, stem: impl Into<PathBuf>) -> Self {
        self.change(|question| question.proof = Some(stem.into()))
    }

    /// Writes that definition alone, as [OPB](crate::format#opb). Variable `x1` is about vertex 0.
    ///
    /// # Errors
    /// The outer one if it is another question, and the inner one if `out` fails.
    #[cfg(feature = "proof")]
    pub fn write_opb(&self, mut out: impl std::io::Write) -> Result<std::io::Result<()>, Error> {
        self.instance()?.write_opb(&mut out)
    }

    /// Searches, and reports all that was found, even if the search stops early.
    ///
    /// The report's value is that of the best placement found. For an optimum, its bound is what
    /// has been proved. Its notes name any construction that was used.
    ///
    /// Independent, dominating and irredundant sets can also be counted in more detail. Without a
    /// size, [`Goal::BySize`] ranges over all sizes, and [`Goal::ByCost`] over all total weights.
    /// [`Goal::Marginals`] is by vertex.
    pub fn solve(&self, goal: Goal) -> Result<Report<Placement>, Error> {
        self.run(goal, None)
    }

    /// Shows each placement to `visitor`, one at a time, until it breaks.
    pub fn visit(
        &self,
        mut visitor: impl FnMut(&Placement) -> ControlFlow<()> + Send,
    ) -> Result<Report<Placement>, Error> {
        self.run(Goal::All, Some(&mut visitor))
    }

    /// Shows `visitor` the draws of [`Goal::Sample`] as they are made, until it breaks. See
    /// [`Solver::sample`](crate::Solver::sample).
    pub fn sample(
        &self,
        draws: usize,
        mut visitor: impl FnMut(&Placement) -> ControlFlow<()> + Send,
    ) -> Result<Report<Placement>, Error> {
        self.run(Goal::Sample(draws), Some(&mut visitor))
    }

    /// A placement, or `None` if there is none.
    pub fn first(&self) -> Result<Option<Placement>, Error> {
        Ok(self.solve(Goal::First)?.complete()?.into_solutions().pop())
    }

    /// The number of placements.
    pub fn count(&self) -> Result<Count, Error> {
        Ok(self.solve(Goal::Count)?.complete()?.count().cloned().unwrap_or_default())
    }

    /// The [`value`](Placement::value) of the [`first`](Self::first) placement: without a size, the
    /// proved optimum.
    pub fn optimum(&self) -> Result<Option<i64>, Error> {
        Ok(self.first()?.map(|placement| placement.value()))
    }

    /// The placements, found as they are asked for. An optimum is proved first.
    ///
    /// This iterator cannot tell that it was stopped, so limits and checkpoints are refused.
    pub fn solutions(&self) -> Result<impl Iterator<Item = Placement>, Error> {
        // The solver of an empty problem refuses such settings before any time is spent.
        let _ = Draft::with_colours().build()?.solver().with(self.settings.clone()).solutions()?;
        let listing = self.listing(&self.settings)?;
        let solutions = listing.solver()?.with(self.settings.clone()).solutions()?;
        Ok(solutions.map(|found| listing.decode(&found).expect("encodings are sound")))
    }

    /// Like [`solutions`](Self::solutions), but it obeys limits and cancellation: its last item is
    /// then [`Error::Stopped`]. A checkpoint is refused.
    pub fn try_solutions(&self) -> Result<impl Iterator<Item = Result<Placement, Error>>, Error> {
        let limits = Session::unsaved(&self.settings, Subject::new("listing", 0))?.limits();
        let listing = self.listing(&self.settings)?;
        let solutions =
            listing.solver()?.with(limits.apply(self.settings.clone())).try_solutions()?;
        Ok(solutions.map(|found| listing.decode(&found?)))
    }

    /// Predicts the work of counting the placements.
    ///
    /// Without a size, a short search for the optimum comes first. If that does not settle it, the
    /// prediction is for the next size that would be searched, and others may have to follow.
    pub fn estimate(&self) -> Result<Estimate, Error> {
        self.estimate_for(Goal::Count)
    }

    /// Like [`estimate`](Self::estimate), for the first placement, a list, or any kind of count.
    pub fn estimate_for(&self, goal: Goal) -> Result<Estimate, Error> {
        self.instance()?.pursuing(goal).estimate(&self.settings, goal)
    }

    /// The exact-cover problem, to export or to add constraints to. It needs a size, and includes
    /// the given and the forbidden vertices.
    pub fn encode(&self) -> Result<Encoding, Error> {
        Encoding::new(self.instance()?)
    }

    fn run(
        &self,
        goal: Goal,
        visitor: Option<&mut Visitor<'_>>,
    ) -> Result<Report<Placement>, Error> {
        let instance = match self.instance() {
            Err(Error::Stopped { report, .. }) => {
                return Ok(report.map(|()| unreachable!("it is empty")));
            }
            instance => instance?,
        };
        #[cfg(feature = "proof")]
        if let Some(stem) = &self.proof {
            return instance.prove(&self.settings, goal, stem);
        }
        instance.pursuing(goal).run(&self.settings, goal, visitor)
    }

    /// The problem of the optimal level, or of the size that was asked for.
    fn listing(&self, settings: &Settings) -> Result<&Listing, Error> {
        if self.proof.is_some() {
            return Err(Error::invalid("a list cannot be proved: prove its count"));
        } else if let Some(listing) = self.listing.get() {
            return Ok(listing);
        }
        let listing = Arc::new(self.instance()?.into_listing(settings)?);
        Ok(self.listing.get_or_init(|| listing))
    }

    pub(crate) fn amend(self, amend: impl FnOnce(&mut K)) -> Self {
        self.change(|question| amend(&mut question.kind))
    }

    fn change(mut self, change: impl FnOnce(&mut Self)) -> Self {
        change(&mut self);
        self.listing.take();
        self
    }

    fn instance(&self) -> Result<Instance, Error> {
        if self.graph.weights().is_some() && (self.size.is_some() || !self.kind.takes_weights()) {
            return Err(Error::invalid(
                "the graph has vertex weights, which only the optimum of an independent or a \
                 dominating set can use: --unweighted, or read_unweighted_graph, leaves them out",
            ));
        }
        let mut query = Query::new(self.graph.clone(), self.size);
        query.start.clone_from(&self.start);
        query.give(&self.given)?;
        query.forbid(&self.forbidden)?;
        for vertices in self.within.iter().chain(&self.kind.confines(&self.graph)?) {
            query.confine(vertices)?;
        }
        if self.up_to_symmetry {
            query.limits = Session::unsaved(&self.settings, Subject::new("group", 0))?.limits();
            query.group = Some(Group::of(&query, self.kind.relabelling(&query), self.detects)?);
        }
        Ok(Instance { rules: Arc::new(self.kind.clone()), query })
    }
}

impl<K: fmt::Debug> fmt::Debug for Question<K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Question")
            .field("kind", &self.kind)
            .field("graph", &self.graph)
            .field("size", &self.size)
            .field("given", &self.given)
            .field("forbidden", &self.forbidden)
            .field("within", &self.within)
            .field("up_to_symmetry", &self.up_to_symmetry)
            .finish_non_exhaustive()
    }
}
