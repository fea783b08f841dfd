//! What an adapter may use, beyond its plain encoding.

use super::{Choice, Groups, HookMaker, Query};
use crate::Error;
use crate::adapter::Session;
use crate::graph::Graph;

/// A search for a colouring that goes through the session.
pub(crate) type ColouringSearch = fn(&Graph, &mut Session) -> Result<Option<Groups>, Error>;

/// The hook for an encoding with these options and this size, if the graph suits it.
pub(crate) type CliqueHook = fn(&Query, &[Choice], usize) -> Option<HookMaker>;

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
    /// The least sum of a board's sides from which it has frames.
    pub frames_from: usize,
    /// The same for loose frames around independent or totally dominating queens.
    pub loose_frames_from: usize,
    /// The most colour classes that are listed, where one colouring will do.
    pub most_classes: u64,
    /// Leaving the symmetry of rooks and bishops to the solver, which finds more than the board has.
    pub detected_lines: bool,
    /// One item for all the lines of rooks or bishops that are crossed by the same others.
    pub bundles: bool,
    /// Going through all the sets of a size, where those are few.
    pub few_sets: bool,
    /// A shard's ranking leaves out the placements that are better than a level, from its first level on.
    pub exact_ranks: bool,
    /// The encoding of minimal dominating sets that needs no hook.
    pub swept_minimal_sets: bool,
    /// A hook to take the place of the solver's own bound on the independent sets of a dense graph.
    pub clique_hook: Option<CliqueHook>,
    /// A search to take the place of that among symmetric colourings.
    pub colouring_search: Option<ColouringSearch>,
}

impl Techniques {
    pub const ALL: Techniques = Techniques {
        theorems: true,
        constructions: true,
        sizes_as_costs: true,
        frames_from: 29,
        loose_frames_from: 32,
        most_classes: 80_000,
        detected_lines: true,
        bundles: true,
        few_sets: true,
        exact_ranks: true,
        swept_minimal_sets: true,
        clique_hook: None,
        colouring_search: None,
    };
}
