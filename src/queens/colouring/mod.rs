//! Colouring: a partition of the vertices into independent sets.

mod classes;
mod construct;
mod direct;
mod symmetric;

#[cfg(feature = "proof")]
use super::question::definition;
use super::question::{
    Choice, Groups, Kind, Known, Levels, Plan, Purpose, Query, Question, Relabelling, Rules,
    check_size, gather,
};
use crate::Error;
use crate::adapter::{Ladder, Sense, Session};
use crate::graph::{Graph, GraphError, Picture};
use crate::sort;

/// Colourings in which no two squares of one colour attack each other. The size is the most
/// colours that may be used; without one, the fewest possible.
///
/// Colourings that differ only in the names of their colours are the same. A [`Placement`] has one
/// group for each colour that is used, in the order of their first vertices. Squares cannot be
/// given or forbidden.
///
/// ```
/// use quadrille::graph::Board;
/// use quadrille::queens::Colouring;
///
/// assert_eq!(Colouring::new(Board::square(6)?).optimum()?, Some(7));
/// assert_eq!(Colouring::new(Board::square(5)?).size(5).count()?, 2);
/// # Ok::<(), quadrille::Error>(())
/// ```
///
/// [`Placement`]: super::Placement
#[doc(alias = "Coloring", alias = "color", alias = "chromatic")]
pub type Colouring = Question<ColouringKind>;

/// The [`Kind`] of a [`Colouring`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ColouringKind;

impl Colouring {
    /// Asks for the colourings of a board or a graph.
    pub fn new(graph: impl Into<Graph>) -> Colouring {
        Question::of(graph.into(), ColouringKind)
    }
}

impl Kind for ColouringKind {}

impl Rules for ColouringKind {
    fn subject(&self) -> String {
        "colour".into()
    }

    fn version(&self) -> u32 {
        3
    }

    fn relabelling(&self, _: &Query) -> Relabelling {
        Relabelling::Any
    }

    fn levels(&self, query: &Query) -> Result<Levels, Error> {
        let graph = &query.graph;
        let vertices = query.graph.vertex_count();
        if !query.is_free() {
            return Err(Error::invalid(
                "a colouring has every vertex: none can be given or forbidden",
            ));
        }
        // The constructions visit every edge from both ends.
        check_size(0, 0, 2 * graph.edge_count())?;
        if let Some(size) = query.size {
            return Ok(Levels::Fixed(size.min(vertices)));
        }
        let (bound, why) = fewest(graph);
        let climbs = graph.board().is_none();
        let ladder = Ladder::new(Sense::Least, bound, vertices).climbing(climbs).probing();
        Ok(Levels::Ladder(ladder.because(why)))
    }

    fn encode(&self, query: &Query, colours: usize, purpose: Purpose) -> Result<Plan, Error> {
        let mut plan = match classes::encode(query, colours, purpose)? {
            Some(plan) => plan,
            None => direct::encode(query, colours, purpose)?,
        };
        // Either encoding leaves out what the bound rules out.
        let (bound, why) = fewest(&query.graph);
        if colours < bound {
            plan.notes.push(why);
        }
        Ok(plan)
    }

    fn construct(&self, query: &Query, session: &mut Session) -> Result<Option<Known>, Error> {
        construct::best(query, session).map(Some)
    }

    fn decode(&self, _: &Query, choices: &[&Choice]) -> Groups {
        let mut groups = gather(choices, 0);
        groups.extend(choices.iter().filter_map(|choice| classes::decode(choice)));
        tidy(groups)
    }

    #[cfg(feature = "proof")]
    fn define(&self, query: &Query, groups: usize) -> Result<definition::Definition, Error> {
        definition::colouring(query, query.size.unwrap_or(groups).min(query.graph.vertex_count()))
    }

    #[cfg(feature = "proof")]
    fn least_groups(&self) -> usize {
        0
    }

    fn score(&self, query: &Query, groups: &[Vec<usize>]) -> Option<i64> {
        let valid = groups.iter().map(Vec::len).sum::<usize>() == query.graph.vertex_count()
            && groups.iter().all(|group| query.graph.is_independent(group))
            && query.size.is_none_or(|size| groups.len() <= size);
        valid.then_some(groups.len() as i64)
    }

    fn picture(&self, graph: &Graph, groups: &[Vec<usize>]) -> Result<Picture, GraphError> {
        Picture::colouring(graph, groups)
    }
}

/// A number of colours that no colouring does with less than, and why.
fn fewest(graph: &Graph) -> (usize, String) {
    let clique = graph.large_clique().len();
    let class = graph.independence_bound();
    let (fewest, why) = match graph.vertex_count().div_ceil(class) {
        classes if classes > clique => (classes, format!("{class} cliques hold every vertex")),
        _ => (clique, format!("{clique} vertices form a clique")),
    };
    (fewest, format!("at least {fewest} colours are needed, since {why}"))
}

/// The groups that are not empty, sorted, in the order of their first vertices.
fn tidy(mut groups: Groups) -> Groups {
    groups.retain(|group| !group.is_empty());
    for group in &mut groups {
        group.sort_unstable();
    }
    sort::by(&mut groups, Vec::cmp);
    groups
}
