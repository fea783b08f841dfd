//! The group under which a question's placements fall into classes.

use std::fmt;
use std::sync::Arc;

use super::{Groups, Query, Relabelling};
use crate::graph::Motion;
use crate::{Automorphisms, Builder, Count, Error, Settings, Symmetry, limits};

/// The permutations of the vertices that keep the graph, its weights, the given vertices and the allowed ones.
pub(crate) struct Group {
    pub generators: Vec<Vec<u32>>,
    elements: Elements,
    relabelling: Relabelling,
}

enum Elements {
    Identity,
    /// On a tiny board some are there several times, and all equally often.
    Motions(Vec<Motion>),
    Listed(Symmetry, Automorphisms),
    /// Too many to list.
    Generated(Automorphisms),
}

/// A permutation of the vertices.
pub(crate) type Map<'m> = &'m dyn Fn(usize) -> usize;

/// The options of an encoding, for each vertex, that a listed group must leave room for.
const OPTIONS_PER_VERTEX: usize = 4;

impl Group {
    /// A board has its geometric group. Any other graph has its automorphisms if it `detects`.
    pub fn of(query: &Query, relabelling: Relabelling, detects: bool) -> Result<Arc<Group>, Error> {
        let (generators, elements) = match query.graph.board() {
            Some(board) => {
                let keeps = |motion: &Motion| {
                    query.given.iter().all(|&v| query.is_given(motion.image(v)))
                        && query.forbidden().all(|v| !query.allows(motion.image(v)))
                };
                (query.symmetries(true), Elements::Motions(board.motions().filter(keeps).collect()))
            }
            None if detects => automorphisms(query)?,
            None => (Vec::new(), Elements::Identity),
        };
        Ok(Arc::new(Group { generators, elements, relabelling }))
    }

    pub fn is_listed(&self) -> bool {
        !matches!(self.elements, Elements::Generated(_))
    }

    /// Shows each element of a listed group until one passes the test.
    pub fn any(&self, mut test: impl FnMut(Map<'_>) -> bool) -> bool {
        match &self.elements {
            Elements::Identity => test(&|vertex| vertex),
            Elements::Motions(motions) => motions.iter().any(|motion| test(&|v| motion.image(v))),
            Elements::Listed(symmetry, _) => {
                symmetry.elements.iter().any(|map| test(&|vertex| map[vertex] as usize))
            }
            Elements::Generated(_) => false,
        }
    }

    /// The swap of two armies counts.
    pub fn order(&self, vertices: usize) -> Count {
        let order = match &self.elements {
            Elements::Identity | Elements::Motions(_) => {
                self.index(|map| (0..vertices).all(|v| map(v) == v)).into()
            }
            Elements::Listed(_, all) | Elements::Generated(all) => all.order(),
        };
        order * (1 + u64::from(self.relabelling == Relabelling::Swap)).into()
    }

    /// The number of distinct images of a placement.
    pub fn class_size(&self, vertices: usize, groups: &Groups) -> Option<Count> {
        if let Elements::Generated(all) = &self.elements {
            return (groups.len() == 1).then(|| all.class_size(&groups[0]));
        }
        let mut label = vec![None; vertices];
        for (number, group) in groups.iter().enumerate() {
            for &vertex in group {
                label[vertex] = Some(number);
            }
        }
        let sends = |map: Map<'_>, target: &dyn Fn(usize) -> Option<usize>| {
            let lands = |number, v: usize| label[map(v)].is_some_and(|l| Some(l) == target(number));
            groups.iter().enumerate().all(|(number, all)| all.iter().all(|&v| lands(number, v)))
        };
        let size = self.index(|map| match self.relabelling {
            Relabelling::Any => sends(map, &|number| label[map(groups[number][0])]),
            _ => sends(map, &Some),
        });
        let doubles = self.relabelling == Relabelling::Swap
            && !self.any(|map| sends(map, &|army| Some(1 - army)));
        Some((size << u64::from(doubles)).into())
    }

    /// The index of the subgroup whose elements pass a test.
    fn index(&self, test: impl Fn(Map<'_>) -> bool) -> u64 {
        let mut all = 0;
        let mut passed = 0;
        self.any(|map| {
            all += 1;
            passed += u64::from(test(map));
            false
        });
        all / passed
    }

    /// The error for a question that cannot do without a list of the elements.
    pub fn too_large(&self, vertices: usize) -> Error {
        let order = self.order(vertices);
        Error::invalid(format!("this question has no classes under a group as large as {order}"))
    }
}

/// Those of a problem with an option for each vertex and an item for each edge.
fn automorphisms(query: &Query) -> Result<(Vec<Vec<u32>>, Elements), Error> {
    let graph = &query.graph;
    let mut builder = Builder::new();
    let edge = |u: usize, v: usize| (u.min(v), u.max(v));
    builder.primary_times(graph.edges(), ..).primary((0..graph.vertex_count()).map(|v| (v, v)));
    for vertex in 0..graph.vertex_count() {
        let edges = graph.closed_neighbours(vertex).map(|v| edge(vertex, v));
        builder.option((), edges).cost(query.weight(vertex));
    }
    let problem = builder.build()?;
    let solver = problem.solver().given(query.given.iter().copied()).forbid(query.forbidden());
    let all = solver.with(query.limits.apply(Settings::new())).automorphisms()?;
    let narrow = |map: Vec<usize>| map.into_iter().map(|vertex| vertex as u32).collect();
    let generators: Vec<Vec<u32>> = all.generators().map(narrow).collect();
    let cells = 2 * OPTIONS_PER_VERTEX * graph.vertex_count();
    if all.order() > (limits::GROUP_CELLS / cells) as u64 {
        return Ok((generators, Elements::Generated(all)));
    }
    let listed = (generators.iter())
        .fold(problem.symmetry(), |group, map| group.map_options(|v| map[v] as usize));
    Ok((generators, Elements::Listed(listed.build()?, all)))
}

impl fmt::Debug for Group {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Group").field("generators", &self.generators.len()).finish_non_exhaustive()
    }
}
