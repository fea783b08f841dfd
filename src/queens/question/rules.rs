//! What a kind of question supplies: an encoding, a definition, and perhaps a construction.

use std::fmt::Debug;

use super::{Choice, Plan, Query};
use crate::adapter::{Ladder, Sense, Session};
use crate::graph::{Graph, GraphError, Picture};
use crate::{Bounds, Error};

/// Vertices by group: one group for a set, two for armies, one for each colour.
pub(crate) type Groups = Vec<Vec<usize>>;

/// What is to be searched. A *level* is the number that an encoding is made for: as a rule, a size.
#[derive(Clone, Debug)]
pub(crate) enum Levels {
    /// This level alone.
    Fixed(usize),
    /// The best level that has a solution. A solution's score is its level.
    Ladder(Ladder),
    /// The best cost in the encoding of this level.
    Cost(Sense, usize),
    /// The best value of a set, as the cost in the encoding of [all sizes](Purpose::AllSizes).
    Size(Sense),
}

/// What an encoding is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Purpose {
    /// It has a solution exactly if the level has one. On a ladder it may decode to a better one.
    Exists,
    /// Its solutions, after any projection, are the placements of the level, once each. Past the
    /// optimum it may have the better ones too, unless the query is [`exact`](Query::exact).
    All,
    /// As `All`, for the user: it is right without its hook, and places by [`Choice::piece`].
    Export,
    /// As `All`, for the [sets](Rules::is_set) of every size at once. Each piece costs its weight, and the
    /// level is 0.
    AllSizes,
}

impl Purpose {
    /// The numbers of pieces that a set may have at a level.
    pub fn sizes(self, level: usize) -> Bounds {
        if self == Purpose::AllSizes { (..).into() } else { level.into() }
    }
}

/// Which changes to the numbers of a placement's groups are symmetries.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Relabelling {
    None,
    /// That of two armies.
    Swap,
    /// All, and they give the same placement.
    Any,
}

/// A placement that was found without the main search.
pub(crate) struct Known {
    pub groups: Groups,
    /// Where it comes from, for the report.
    pub note: String,
}

pub(crate) trait Rules: Debug + Send + Sync + 'static {
    /// The question's name with every parameter that [`Query`] does not hold, such as
    /// `dominate total`. Checkpoints store it, so it must never change.
    fn subject(&self) -> String;

    /// The newest version of the encodings. Whatever changes a problem that is searched, its hook's
    /// name, its group or the order of the searches takes a new one, and a switch in
    /// [`Techniques`](super::Techniques).
    fn version(&self) -> u32 {
        1
    }

    /// Whether a placement is one set, whose value is its size or its weight, and which every encoding places by
    /// [`Choice::piece`]. Only then is [`Purpose::AllSizes`] asked for.
    fn is_set(&self) -> bool {
        false
    }

    /// Whether its optimum can be that of a graph's vertex weights.
    fn takes_weights(&self) -> bool {
        false
    }

    fn relabelling(&self, _query: &Query) -> Relabelling {
        Relabelling::None
    }

    /// The vertices to which pieces are confined, if they are.
    fn confines(&self, _graph: &Graph) -> Result<Option<Vec<usize>>, Error> {
        Ok(None)
    }

    /// What to search. It runs first, so it is the place to refuse what is wrong or too large.
    fn levels(&self, query: &Query) -> Result<Levels, Error>;

    fn encode(&self, query: &Query, level: usize, purpose: Purpose) -> Result<Plan, Error>;

    /// The encoding that the user gets.
    fn export(&self, query: &Query) -> Result<Plan, Error> {
        match self.levels(query)? {
            Levels::Fixed(level) | Levels::Cost(_, level) => {
                self.encode(query, level, Purpose::Export)
            }
            Levels::Ladder(_) | Levels::Size(_) => Err(Error::invalid("an encoding needs a size")),
        }
    }

    /// The problem that a proof is about. Without a size, no placement has more than `groups` groups.
    #[cfg(feature = "proof")]
    fn define(
        &self,
        _query: &Query,
        _groups: usize,
    ) -> Result<super::definition::Definition, Error> {
        Err(undefined())
    }

    /// The groups that a placement has even if they are empty.
    #[cfg(feature = "proof")]
    fn least_groups(&self) -> usize {
        1
    }

    /// A good placement, by a construction or a side search. It is dropped unless it passes
    /// [`score`](Rules::score) and agrees with the givens.
    fn construct(&self, _query: &Query, _job: &mut Session) -> Result<Option<Known>, Error> {
        Ok(None)
    }

    /// The placement that these options stand for. Groups need not be sorted.
    fn decode(&self, _query: &Query, choices: &[&Choice]) -> Groups {
        gather(choices, 1)
    }

    /// The definition: the value of a placement, or `None` if it breaks the rules or has the wrong
    /// size. The groups are sorted and disjoint, and agree with the givens.
    fn score(&self, query: &Query, groups: &[Vec<usize>]) -> Option<i64>;

    fn picture(&self, graph: &Graph, groups: &[Vec<usize>]) -> Result<Picture, GraphError> {
        Picture::pieces(graph, &groups[0])
    }
}

/// The pieces among some choices, in at least this many groups.
pub(crate) fn gather(choices: &[&Choice], least: usize) -> Groups {
    let mut groups = vec![Vec::new(); least];
    for (vertex, group) in choices.iter().filter_map(|choice| choice.vertex().zip(choice.group())) {
        groups.resize(groups.len().max(group + 1), Vec::new());
        groups[group].push(vertex);
    }
    groups
}

#[cfg(feature = "proof")]
pub(crate) fn undefined() -> Error {
    Error::invalid(
        "this question cannot be proved: independence, colouring and armies can, and domination unless \
         it is connected or minimal",
    )
}
