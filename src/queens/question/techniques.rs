//! What an adapter may use, beyond its plain encoding.

use super::Groups;
use crate::Error;
use crate::adapter::Session;
use crate::graph::Graph;

/// A search for a colouring that goes through the session.
pub(crate) type ColouringSearch = fn(&Graph, &mut Session) -> Result<Option<Groups>, Error>;

/// Each of these changes the problems that are searched, or their order. So a checkpoint that was begun
/// without one must go on without it. A new search has them all.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Techniques {
    /// The bounds on dominating queens, and those on independent pieces on a torus.
    pub theorems: bool,
    /// Witnesses on the even squares and along a spiral, and the better fit of Ainley's armies.
    pub constructions: bool,
    /// An optimum of many sizes, as one search in which each piece costs 1.
    pub sizes_as_costs: bool,
    pub frames: bool,
    /// Leaving the symmetry of rooks and bishops to the solver, which finds more than the board has.
    pub detected_lines: bool,
    /// Going through all the sets of a size, where those are few.
    pub few_sets: bool,
    /// A shard's ranking leaves out the placements that are better than a level, from its first level on.
    pub exact_ranks: bool,
    /// The encoding of minimal dominating sets that needs no hook.
    pub swept_minimal_sets: bool,
    /// A search to take the place of that among symmetric colourings.
    pub colouring_search: Option<ColouringSearch>,
}

impl Techniques {
    pub const ALL: Techniques = Techniques {
        theorems: true,
        constructions: true,
        sizes_as_costs: true,
        frames: true,
        detected_lines: true,
        few_sets: true,
        exact_ranks: true,
        swept_minimal_sets: true,
        colouring_search: None,
    };
}
