//! Independence: no piece attacks another.
//!
//! A piece takes the cliques through its vertex, and the cliques cover the edges. Where `p` of them
//! partition the vertices, `k` pieces leave exactly `p - k` empty. So those cliques are primary
//! items, each with an option that leaves it empty, and an item counts these options. With `k = p`
//! there are none: for queens that is the classic encoding, rows and columns primary.

use foldhash::fast::FixedState;
use indexmap::IndexSet;

use super::DominationKind;
use super::cliques::Cliques;
use super::periodic::periodic_colour;
#[cfg(feature = "proof")]
use super::question::definition;
use super::question::{Choice, Kind, Known, Label, Levels, Plan, Purpose, Query, Question, Rules};
use crate::Error;
use crate::adapter::{Ladder, Sense, Session};
use crate::graph::{Board, Graph, Piece, Topology};
use crate::sort;

/// The maximal independent sets are the independent dominating ones.
const MAXIMAL: DominationKind = DominationKind::INDEPENDENT;

/// The most partitions that are used together, to keep the board's symmetry.
const MOST_PARTITIONS: usize = 16;

/// Sets of pieces of which none attacks another, as in the N-queens problem. Without a size, the
/// largest, or in a graph with [weights](Graph::with_weights) the heaviest.
///
/// ```
/// use quadrille::graph::{Board, Piece};
/// use quadrille::queens::Independence;
///
/// let board = Board::square(8)?;
/// assert_eq!(Independence::new(board).count()?, 92);
/// assert_eq!(Independence::new(board).given([board.parse_square("a1")?]).count()?, 4);
/// assert_eq!(Independence::new(board.with_piece(Piece::Bishop)).optimum()?, Some(14));
/// # Ok::<(), quadrille::Error>(())
/// ```
#[doc(alias = "NQueens")]
pub type Independence = Question<IndependenceKind>;

/// The [`Kind`] of an [`Independence`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct IndependenceKind {
    maximal: bool,
    sense: Sense,
}

impl Independence {
    /// Asks for the independent sets of a board or a graph.
    pub fn new(graph: impl Into<Graph>) -> Independence {
        Question::of(graph.into(), IndependenceKind { maximal: false, sense: Sense::Most })
    }

    /// No piece can be added, even on a forbidden vertex: the set dominates.
    pub fn maximal(self) -> Independence {
        self.amend(|kind| kind.maximal = true)
    }

    /// Without a size, asks for the smallest sets, which is of use for [`maximal`](Self::maximal) ones.
    #[doc(alias = "minimize")]
    pub fn minimise(self) -> Independence {
        self.amend(|kind| kind.sense = Sense::Least)
    }
}

impl Kind for IndependenceKind {}

impl Rules for IndependenceKind {
    fn subject(&self) -> String {
        let maximal = if self.maximal { " maximal" } else { "" };
        format!("independent{maximal}{}", if self.sense == Sense::Least { " min" } else { "" })
    }

    fn version(&self) -> u32 {
        3
    }

    fn is_set(&self) -> bool {
        true
    }

    fn takes_weights(&self) -> bool {
        true
    }

    fn levels(&self, query: &Query) -> Result<Levels, Error> {
        if let Some(size) = query.size {
            return Ok(Levels::Fixed(size));
        } else if query.is_weighted {
            return Ok(Levels::Size(self.sense));
        } else if self.sense == Sense::Least {
            let given = Ladder::new(Sense::Least, query.given.len(), query.given.len());
            return if self.maximal { MAXIMAL.levels(query) } else { Ok(Levels::Ladder(given)) };
        }
        let cliques = query.graph.independence_bound();
        let room = query.allowed().count();
        // A board's bound is tight or nearly so.
        let climbs = query.graph.board().is_none() && !self.dominates(query);
        let (bound, why) = theorem(query)
            .filter(|theorem| query.techniques.theorems && theorem.0 < cliques)
            .unzip();
        let (cliques, why) = (bound.unwrap_or(cliques), why.unwrap_or_else(|| too_few(cliques)));
        let is_hooked = is_dense(query) && query.techniques.clique_hook.is_some();
        let has_costs = query.techniques.sizes_as_costs && !is_hooked;
        if climbs && has_costs && construct(query).groups[0].len() < cliques.min(room) {
            return Ok(Levels::Size(Sense::Most));
        }
        let ladder = Ladder::new(Sense::Most, cliques.min(room), query.given.len());
        Ok(Levels::Ladder(ladder.climbing(climbs).because((cliques < room).then_some(why))))
    }

    fn encode(&self, query: &Query, size: usize, purpose: Purpose) -> Result<Plan, Error> {
        if self.dominates(query) {
            return MAXIMAL.encode(query, size, purpose);
        } else if let Some((most, note)) = theorem(query)
            && size > most
            && purpose != Purpose::Export
        {
            return Plan::refuted(note);
        }
        let optimises = query.size.is_none() && purpose != Purpose::AllSizes;
        let is_packing = is_dense(query)
            && query.graph.board().is_none()
            && !query.is_weighted
            && !query.has_vast_group()
            && (purpose == Purpose::Exists || optimises);
        match query.techniques.clique_hook {
            _ if !is_packing => encode(query, size, purpose, |_| false),
            // The solver finds better cliques at each node than a partition has.
            None => encode_by(query, size, purpose, (Vec::new(), true), |_| false),
            Some(hook) => {
                let plan = encode(query, size, purpose, |_| false)?;
                let hook = hook(query, plan.problem.payloads(), size);
                Ok(Plan { hook: hook.map(|hook| ("cover by cliques", hook)), ..plan })
            }
        }
    }

    fn construct(&self, query: &Query, session: &mut Session) -> Result<Option<Known>, Error> {
        match self.sense {
            Sense::Least if self.maximal => MAXIMAL.construct(query, session),
            _ => Ok(Some(construct(query))),
        }
    }

    #[cfg(feature = "proof")]
    fn define(&self, query: &Query, _: usize) -> Result<definition::Definition, Error> {
        let dominates = self.maximal;
        let sense = self.sense;
        definition::set(
            query,
            definition::SetRules { is_independent: true, dominates, is_total: false, sense },
        )
    }

    fn score(&self, query: &Query, groups: &[Vec<usize>]) -> Option<i64> {
        if self.maximal {
            return MAXIMAL.score(query, groups);
        }
        let set = query.set_of(groups)?;
        query.graph.is_independent(set).then(|| query.value(set))
    }
}

impl IndependenceKind {
    /// Whether the encoding must ask for maximality. The largest sets have it anyway, unless vertices are
    /// forbidden.
    fn dominates(&self, query: &Query) -> bool {
        let is_largest = self.sense == Sense::Most
            && query.size.is_none()
            && !query.ranked
            && !query.spans_sizes
            && !query.is_weighted;
        self.maximal && !(is_largest && query.forbidden().next().is_none())
    }
}

/// A number of pieces that theory says is the most, and why.
fn theorem(query: &Query) -> Option<(usize, String)> {
    let board = query.graph.board()?;
    let m = board.rows();
    let n = board.columns();
    if query.techniques.theorems
        && (board.piece(), board.topology()) == (Piece::King, Topology::Torus)
        && m.min(n) > 1
    {
        let most = (m * (n / 2) / 2).min(n * (m / 2) / 2);
        return Some((
            most,
            format!(
                "at most {most} kings fit, since two adjacent lines hold only half their length"
            ),
        ));
    }
    let most = most_on_torus(&query.graph)?;
    Some((most, format!("at most {most} queens fit, by the theorems of Pólya and Monsky")))
}

/// No more queens fit on a square torus, if it is one that holds fewer than its side. Summing the
/// coordinates of the queens and their squares modulo `n` refutes `n` queens where 2 or 3 divides
/// `n` (Pólya), and `n - 1` where 3 or 4 does (Monsky).
fn most_on_torus(graph: &Graph) -> Option<usize> {
    let board = graph.board().filter(|board| board.piece() == Piece::Queen)?;
    match board.rows() {
        n if board.topology() == Topology::Flat || board.columns() != n => None,
        n if n % 3 == 0 || n % 4 == 0 => Some(n - 2),
        n => (n % 2 == 0).then_some(n - 1),
    }
}

/// The independent sets of a size that meet every clique for which `must_meet` holds.
pub(super) fn encode(
    query: &Query,
    size: usize,
    purpose: Purpose,
    must_meet: impl Fn(&[u32]) -> bool,
) -> Result<Plan, Error> {
    encode_by(query, size, purpose, partitions(query), must_meet)
}

/// The same, by some [`partitions`].
fn encode_by(
    query: &Query,
    size: usize,
    purpose: Purpose,
    (mut partitions, mut symmetric): (Vec<Vec<Vec<u32>>>, bool),
    must_meet: impl Fn(&[u32]) -> bool,
) -> Result<Plan, Error> {
    let graph = &query.graph;
    // Few pieces on a board are better counted one by one than by all the lines that they leave.
    let is_loose = |partition: &Vec<_>| size <= partition.len() / 2;
    if purpose == Purpose::AllSizes || graph.board().is_some() && partitions.iter().all(is_loose) {
        partitions = Vec::new();
        symmetric = true;
    }
    // Middle lines come first: a piece there rules out the most.
    let mut parts: Vec<_> = (partitions.iter())
        .flat_map(|all| (0..).zip(all).map(|(i, part)| (all.len().abs_diff(2 * i + 1), part)))
        .collect();
    if graph.board().is_some_and(|board| board.piece() == Piece::Queen) {
        sort::by_key(&mut parts, |&(distance, _)| distance);
    }
    let mut cliques: IndexSet<Vec<u32>, FixedState> =
        parts.into_iter().map(|(_, part)| part.clone()).collect();
    let mut owners = vec![Vec::new(); cliques.len()];
    for (number, partition) in partitions.iter().enumerate() {
        let places = partition.iter().filter_map(|part| cliques.get_index_of(part));
        for place in places {
            owners[place].push(number);
        }
    }
    cliques.extend(query.cliques());
    let cliques = Cliques::new(graph, cliques.into_iter().collect());

    let mut draft = query.draft(cliques.len() as u64, 0, cliques.entries())?;
    for (number, clique) in cliques.members.iter().enumerate() {
        let item = [Label::new("clique", number)];
        if number < owners.len() || must_meet(clique) {
            draft.primary(item)
        } else {
            draft.secondary(item)
        };
    }
    let empties: Vec<usize> = partitions.iter().map(|all| all.len().saturating_sub(size)).collect();
    for (number, &empty) in empties.iter().enumerate().filter(|&(_, &empty)| empty > 0) {
        draft.primary_times([Label::new("empty", number)], empty);
    }
    // Where a partition is too small there is no solution. The solver is spared the proof, by an
    // item that no option holds; someone who asks for the encoding may want the proof.
    let fewest = partitions.iter().map(Vec::len).min().filter(|&parts| parts < size);
    let too_many = fewest.is_some();
    let counter = (too_many || partitions.is_empty()).then_some(Label::new("pieces", 0));
    draft.primary_times(counter, purpose.sizes(size));
    let counter = counter.filter(|_| !too_many || purpose == Purpose::Export);

    for vertex in query.allowed() {
        if let Some(option) = query.place(&mut draft, vertex, 0)? {
            let taken = cliques.through(vertex).map(|c| Label::new("clique", c));
            option.items(taken).items(counter).cost(query.cost(vertex, purpose));
        }
    }
    for (number, (owners, part)) in owners.iter().zip(&cliques.members).enumerate() {
        if owners.iter().all(|&owner| empties[owner] > 0) && !must_meet(part) {
            let choice = Choice::helper("empty").over(part.iter().copied());
            let counters = owners.iter().map(|&owner| Label::new("empty", owner));
            draft.option(choice, [Label::new("clique", number)]).items(counters);
        }
    }
    Ok(Plan { symmetric, notes: fewest.map(too_few).into_iter().collect(), ..Plan::new(draft)? })
}

fn is_dense(query: &Query) -> bool {
    const LEAST_MEAN_DEGREE: u64 = 8;
    query.graph.mean_degree() >= LEAST_MEAN_DEGREE
}

fn too_few(cliques: usize) -> String {
    format!("at most {cliques} pieces fit, since so many cliques hold every vertex")
}

/// Partitions into cliques, and whether the query's symmetries map that family to itself.
fn partitions(query: &Query) -> (Vec<Vec<Vec<u32>>>, bool) {
    let natural = query.graph.clique_partitions();
    let generators = query.symmetries(true);
    let sorted = |mut partition: Vec<Vec<u32>>| {
        for part in &mut partition {
            part.sort_unstable();
        }
        sort::by(&mut partition, Vec::cmp);
        partition
    };
    let mut orbit: IndexSet<_, FixedState> = natural.iter().cloned().map(sorted).collect();
    let mut next = 0;
    while next < orbit.len() && orbit.len() <= MOST_PARTITIONS {
        for images in &generators {
            let moved = |part: &Vec<u32>| part.iter().map(|&v| images[v as usize]).collect();
            orbit.insert(sorted(orbit[next].iter().map(moved).collect()));
        }
        next += 1;
    }
    match (orbit.len() <= MOST_PARTITIONS, query.group.is_some()) {
        (true, _) => (orbit.into_iter().collect(), true),
        (false, true) => (Vec::new(), true),
        (false, false) => (natural, false),
    }
}

/// An independent set, of at most the size asked for: the given vertices, then all that fit of a
/// pattern that suits the piece, then all that fit of the rest.
pub(super) fn construct(query: &Query) -> Known {
    let graph = &query.graph;
    let mut rest: Vec<usize> = (0..graph.vertex_count()).collect();
    let (pattern, source) = match graph.board() {
        Some(board) if board.piece() == Piece::Queen => {
            (knight_steps(board), "a construction in knight's moves")
        }
        Some(board) if board.piece() == Piece::Knight => {
            let dark = |&v: &usize| (v / board.columns() + v % board.columns()).is_multiple_of(2);
            (rest.iter().copied().filter(dark).collect(), "a construction on the dark squares")
        }
        Some(board)
            if (board.piece(), board.topology()) == (Piece::King, Topology::Torus)
                && query.techniques.constructions =>
        {
            (spiral(board), "a construction along a spiral")
        }
        Some(board) if board.piece() == Piece::Leaper => {
            let even = |&v: &usize| periodic_colour(board, v) == 0;
            (rest.iter().copied().filter(even).collect(), "a periodic construction")
        }
        Some(_) => (Vec::new(), "a greedy construction"),
        None => {
            sort::by_key(&mut rest, |&vertex| graph.degree(vertex));
            (Vec::new(), "a greedy construction")
        }
    };
    let order = query.given.iter().copied().chain(pattern).chain(rest);
    let mut set = graph.first_fit(order.filter(|&vertex| query.allows(vertex)));
    set.truncate(query.size.unwrap_or(usize::MAX));
    Known { groups: vec![set], note: format!("the placement comes from {source}") }
}

/// The most kings on a torus. They stand on every other square of a spiral that winds along the shorter side,
/// and rises by about two lines with each turn.
fn spiral(board: Board) -> Vec<usize> {
    let m = board.rows();
    let n = board.columns();
    let is_turned = m * (n / 2) / 2 > n * (m / 2) / 2;
    let (lines, length) = if is_turned { (n, m) } else { (m, n) };
    let each = (length / 2).max(1);
    let kings = lines * (length / 2) / 2;
    let square = |king: usize| {
        let line = 2 * king / each;
        let place = if lines % 2 == 0 { 2 * (king % each) } else { 2 * king % length };
        if is_turned { board.vertex(place, line) } else { board.vertex(line, place) }
    };
    (0..kings).filter_map(square).collect()
}

/// The classic `n` queens, on the largest square that fits, for any `n` but 2 and 3: the odd
/// columns and then the even ones, with a few moved where `n` is 2 or 3 modulo 6.
fn knight_steps(board: Board) -> Vec<usize> {
    let n = board.rows().min(board.columns());
    let mut odd: Vec<usize> = (1..n).step_by(2).collect();
    let mut even: Vec<usize> = (0..n).step_by(2).collect();
    if n > 3 && n % 6 == 2 {
        even.swap(0, 1);
        even[2..].rotate_left(1);
    } else if n > 3 && n % 6 == 3 {
        odd.rotate_left(1);
        even.rotate_left(2);
    }
    let columns = odd.into_iter().chain(even).enumerate();
    columns.filter_map(|(row, column)| board.vertex(row, column)).collect()
}
