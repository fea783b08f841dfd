//! The largest inputs that the crate accepts. Anything larger is refused before it is allocated.
//!
//! A later release may raise a limit, and never lowers one.

/// The most items in a problem.
pub const ITEMS: usize = 50_000_000;

/// The most options in a problem.
pub const OPTIONS: usize = 50_000_000;

/// The most entries in a problem. An entry is one item in one option.
pub const ENTRIES: usize = 250_000_000;

/// The most that the amounts of one item, over all its options, may add up to.
pub const AMOUNTS: u64 = 1 << 60;

/// The most that a symmetry group's order, times the problem's number of options, may be.
pub const GROUP_CELLS: usize = 64_000_000;

/// The most rows, and the most columns, of a board.
pub const BOARD_SIDE: usize = 1024;

/// The most vertices of a graph.
pub const VERTICES: usize = BOARD_SIDE * BOARD_SIDE;

/// The most edges of a graph that is given by its edges.
pub const EDGES: usize = 50_000_000;

/// The most cells of a shape that is tiled, or of all the pictures in a file.
pub const CELLS: usize = 1 << 22;

/// The most threads of a search.
pub const THREADS: usize = 4096;

/// The most shards of a search.
pub const SHARDS: usize = 1_000_000;

/// The most solutions in a random sample that is held. Draws that are shown have no limit.
pub const SAMPLES: usize = 10_000_000;

/// The most options in all the solutions of such a sample, with 16 more for each solution.
pub const SAMPLED_OPTIONS: usize = 250_000_000;

/// The most solutions in a count that is proved, since the proof lists them.
pub const PROVED_SOLUTIONS: u64 = 10_000_000;

/// The most squares of a board for the pursuit game, which takes up to about 30 bytes for each
/// ordered pair of them.
pub const PURSUIT_SQUARES: usize = 2500;
