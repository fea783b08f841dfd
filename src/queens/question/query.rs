//! The part of a question that every kind shares, checked.

use std::sync::Arc;

use bitvec::vec::BitVec;
use foldhash::fast::FixedState;
use indexmap::IndexSet;

use super::{Choice, Group, Groups, Label, Purpose, Techniques};
use crate::adapter::Limits;
use crate::digest::Digest;
use crate::graph::{Graph, GraphError};
use crate::{BuildError, Builder, Error, OptionBuilder};

/// Up to this many vertices, even a stopped session encodes its next level, to report its bound.
const QUICKLY_ENCODED: usize = 1024;

/// An encoding while it is being written.
pub(crate) type Draft = Builder<Label, Choice, u32>;

#[derive(Clone, Debug)]
pub(crate) struct Query {
    pub graph: Graph,
    pub size: Option<usize>,
    /// The vertices that must hold a piece, of any group. Ascending and distinct.
    pub given: Vec<usize>,
    /// A placement to begin from, which has yet to be checked.
    pub start: Option<Groups>,
    /// By vertex: whether it may hold a piece.
    allowed: BitVec,
    /// The group under which a class counts as one placement, if there is to be one.
    pub group: Option<Arc<Group>>,
    /// Whether placements short of the optimum may be wanted too, in order of value.
    pub ranked: bool,
    /// Whether the sets of every size are counted.
    pub spans_sizes: bool,
    /// Whether one placement is all that is wanted.
    pub is_single: bool,
    /// Whether the encoding of a level must leave out the placements that are better than it.
    pub exact: bool,
    /// Whether the value of a set is its total weight, and not its size.
    pub is_weighted: bool,
    pub techniques: Techniques,
    /// The user's limits, for work that may take long.
    pub limits: Limits,
}

impl Query {
    /// A query with no givens.
    pub fn new(graph: Graph, size: Option<usize>) -> Query {
        Query {
            allowed: BitVec::repeat(true, graph.vertex_count()),
            is_weighted: graph.weights().is_some(),
            graph,
            size,
            given: Vec::new(),
            start: None,
            spans_sizes: false,
            is_single: false,
            group: None,
            ranked: false,
            exact: false,
            techniques: Techniques::ALL,
            limits: Limits::default(),
        }
    }

    pub(super) fn give(&mut self, vertices: &[usize]) -> Result<(), Error> {
        self.given = self.set(vertices)?.iter_ones().collect();
        Ok(())
    }

    pub(super) fn forbid(&mut self, vertices: &[usize]) -> Result<(), Error> {
        for vertex in self.set(vertices)?.iter_ones() {
            self.allowed.set(vertex, false);
        }
        Ok(())
    }

    pub(super) fn confine(&mut self, vertices: &[usize]) -> Result<(), Error> {
        for vertex in self.set(vertices)?.iter_zeros() {
            self.allowed.set(vertex, false);
        }
        Ok(())
    }

    /// The query whose sets are the complements of this one's, which has at most all the vertices.
    pub fn complement(&self) -> Query {
        let mut allowed: BitVec = BitVec::repeat(true, self.allowed.len());
        for &vertex in &self.given {
            allowed.set(vertex, false);
        }
        let size = self.size.map(|size| allowed.len() - size);
        Query { size, given: self.forbidden().collect(), allowed, ..self.clone() }
    }

    pub fn allows(&self, vertex: usize) -> bool {
        self.allowed[vertex]
    }

    /// The vertices that may hold a piece, ascending.
    pub fn allowed(&self) -> impl Iterator<Item = usize> {
        self.allowed.iter_ones()
    }

    pub fn forbidden(&self) -> impl Iterator<Item = usize> {
        self.allowed.iter_zeros()
    }

    pub fn is_given(&self, vertex: usize) -> bool {
        self.given.binary_search(&vertex).is_ok()
    }

    /// Whether no vertex is given or forbidden.
    pub fn is_free(&self) -> bool {
        self.given.is_empty() && self.allowed.all()
    }

    /// Fails once a limit is reached, unless the graph is small. Each long loop calls it.
    pub fn heed(&self) -> Result<(), Error> {
        if self.graph.vertex_count() > QUICKLY_ENCODED { self.limits.check() } else { Ok(()) }
    }

    /// Starts an encoding of at most this size, with an item for each given vertex.
    pub fn draft(&self, items: u64, options: u64, entries: u64) -> Result<Draft, Error> {
        check_size(items, options, entries)?;
        let mut draft = Builder::with_colours();
        draft.primary(self.given.iter().map(|&vertex| Label::new("given", vertex)));
        Ok(draft)
    }

    /// Starts the option that puts a piece of a group on a vertex, unless that is forbidden.
    pub fn place<'d>(
        &self,
        draft: &'d mut Draft,
        vertex: usize,
        group: usize,
    ) -> Result<Option<OptionBuilder<'d, Label, Choice, u32>>, Error> {
        self.heed()?;
        let given = self.is_given(vertex).then_some(Label::new("given", vertex));
        Ok(self.allows(vertex).then(|| draft.option(Choice::piece(vertex, group), given)))
    }

    /// What a piece adds to the value of a set.
    pub fn weight(&self, vertex: usize) -> i64 {
        self.graph.weights().filter(|_| self.is_weighted).map_or(1, |weights| weights[vertex])
    }

    /// The value of a set.
    pub fn value(&self, set: &[usize]) -> i64 {
        set.iter().map(|&vertex| self.weight(vertex)).sum()
    }

    /// The cost of a piece of a set, in an encoding for some purpose.
    pub fn cost(&self, vertex: usize, purpose: Purpose) -> i64 {
        if purpose == Purpose::AllSizes { self.weight(vertex) } else { 0 }
    }

    /// The only group, if there is only one and it has the size that was asked for.
    pub fn set_of<'g>(&self, groups: &'g [Vec<usize>]) -> Option<&'g [usize]> {
        let [set] = groups else { return None };
        self.size.is_none_or(|size| size == set.len()).then_some(set)
    }

    /// Whether groups are disjoint sets of allowed vertices that hold all the given ones.
    pub(super) fn admits(&self, groups: &[Vec<usize>]) -> bool {
        let mut held: BitVec = BitVec::repeat(false, self.allowed.len());
        for &vertex in groups.iter().flatten() {
            if vertex >= held.len() || !self.allows(vertex) || held[vertex] {
                return false;
            }
            held.set(vertex, true);
        }
        self.given.iter().all(|&v| held[v])
    }

    /// Whether classes are wanted under a group that is too large to list. An encoding must then do
    /// without a hook.
    pub fn has_vast_group(&self) -> bool {
        self.group.as_ref().is_some_and(|group| !group.is_listed())
    }

    /// Cliques that cover every edge, and that the [`symmetries`](Self::symmetries) map to each other.
    pub fn cliques(&self) -> Vec<Vec<u32>> {
        let Some(group) = self.group.as_ref().filter(|_| self.graph.board().is_none()) else {
            return self.graph.cliques();
        };
        let mut cliques: IndexSet<_, FixedState> = self.graph.cliques().into_iter().collect();
        let mut next = 0;
        while next < cliques.len() {
            for map in &group.generators {
                let mut image: Vec<u32> = cliques[next].iter().map(|&v| map[v as usize]).collect();
                image.sort_unstable();
                cliques.insert(image);
            }
            if cliques.len() as u64 > self.graph.edge_count() {
                return self.graph.edges().map(|(u, v)| vec![u as u32, v as u32]).collect();
            }
            next += 1;
        }
        cliques.into_iter().collect()
    }

    /// Generators of the known symmetries that keep the given and the allowed vertices.
    pub fn symmetries(&self, shifts: bool) -> Vec<Vec<u32>> {
        let Some(board) = self.graph.board() else {
            return self.group.as_ref().map_or(Vec::new(), |group| group.generators.clone());
        };
        let mut marks: Vec<u8> =
            (0..self.allowed.len()).map(|v| u8::from(self.allows(v))).collect();
        for &vertex in &self.given {
            marks[vertex] += 2;
        }
        board.stabiliser(&marks, shifts)
    }

    pub(super) fn digest(&self, digest: &mut Digest) {
        digest.list(self.graph.fingerprint_words());
        digest.list(self.size.map(|size| size as u64));
        digest.list(self.given.iter().map(|&vertex| vertex as u64));
        digest.list(self.forbidden().map(|vertex| vertex as u64));
    }

    fn set(&self, members: &[usize]) -> Result<BitVec, GraphError> {
        let vertices = self.allowed.len();
        let mut set: BitVec = BitVec::repeat(false, vertices);
        for &vertex in members {
            if vertex >= vertices {
                return Err(GraphError::UnknownVertex { vertex, vertices });
            }
            set.set(vertex, true);
        }
        Ok(set)
    }
}

/// Refuses an encoding of this size if it is past the limits.
pub(crate) fn check_size(items: u64, options: u64, entries: u64) -> Result<(), Error> {
    let narrow = |size: u64| usize::try_from(size).unwrap_or(usize::MAX);
    Ok(BuildError::check_size(narrow(items), narrow(options), narrow(entries))?)
}
