//! Exact cover with colours, multiplicities and costs, and the classic problems of the queen's graph.
//!
//! State a problem as *items*, which are its constraints, and *options*, each of which holds some
//! items. A [`Builder`] makes the [`Problem`], from your own types, and a [`Solver`] finds, lists,
//! counts, samples or optimises its solutions, or says why there are none. It finds the problem's
//! symmetry and structure by itself.
//!
//! ```
//! use quadrille::Builder;
//!
//! // Lay dominoes on a board of 8 by 8 cells, so that each cell is covered once.
//! let cells = || (0..8).flat_map(|row| (0..8).map(move |column| (row, column)));
//! let mut builder = Builder::new();
//! builder.primary(cells());
//! for (r, c) in cells().filter(|&(_, c)| c < 7) {
//!     builder.option(("across", r, c), [(r, c), (r, c + 1)]);
//!     builder.option(("down", c, r), [(c, r), (c + 1, r)]);
//! }
//! let tilings = builder.build()?;
//!
//! assert_eq!(tilings.solver().count()?, 12_988_816);
//! let tiling = tilings.solver().first()?.expect("there are many");
//! assert_eq!(tiling.payloads().len(), 32);
//! # Ok::<(), quadrille::Error>(())
//! ```
//!
//! # Where to look
//!
//! | for | see |
//! | --- | --- |
//! | how to state a problem, and what to try when it is slow | [`modelling`] |
//! | what can be asked of a problem | [`Solver`] |
//! | threads, limits, progress, checkpoints and shards | [`Settings`] |
//! | N-queens, domination, colouring and peaceable armies | [`queens`], [`graph`] |
//! | pentominoes, the Soma cube and any other shapes | [`tiling`] |
//! | a family of questions of your own, searched size by size | [`adapter`] |
//! | Knuth's DLX text, 0/1 matrices, covering problems, graphs and CNF | [`format`](mod@format) |
//!
//! # What a solution is
//!
//! A solution is a set of options such that
//!
//! - each *primary* item is held as many times as its [`Bounds`] allow, which is exactly once unless
//!   stated. An option holds an item once, or by some [amount](OptionBuilder::amount);
//! - each *secondary* item is in at most one of them, or in several that all give it one colour.
//!
//! Options are numbered from 0 as they are added, and equal options are different options. One that
//! has no primary item is never chosen. Counts are exact at any size, and a search that was stopped
//! never passes for a complete one.
//!
//! # Features
//!
//! | feature | default | gives |
//! | --- | --- | --- |
//! | `parallel` | yes | search on several threads, through rayon |
//! | `clock` | yes | time limits, timed checkpoints and predicted seconds |
//! | `formats` | yes | [`format`](mod@format): problem files in and out |
//! | `graph` | yes | [`graph`]: boards, graphs and pictures |
//! | `queens` | yes | [`queens`]: the questions about them |
//! | `tiling` | yes | [`tiling`]: packing shapes into a region |
//! | `proof` | no | `Solver::proof`: answers that VeriPB checks; and problems as OPB |
//! | `serde` | no | [`Serialize` and `Deserialize`](mod@format#serde) for problems, solutions and counts |
//! | `cli` | no | the `quadrille` command |
//!
//! With none of them, the library builds for targets such as WebAssembly.

#![cfg_attr(
    not(all(feature = "formats", feature = "queens")),
    allow(dead_code, unused_imports, reason = "some tools of the lower floors serve only those")
)]

mod analysis;
mod bitset;
mod count;
mod dag;
mod digest;
mod engine;
mod methods;
mod problem;
#[cfg(feature = "proof")]
mod proof;
mod random;
mod solver;
mod sort;
#[cfg(any(feature = "graph", feature = "tiling"))]
mod svg;
mod work;

pub mod adapter;
#[cfg(feature = "formats")]
pub mod format;
#[cfg(feature = "graph")]
pub mod graph;
pub mod limits;
#[cfg(feature = "queens")]
pub mod queens;
#[cfg(feature = "tiling")]
pub mod tiling;

// A page of the documentation, and no part of the API.
#[cfg(any(doc, doctest))]
#[doc = include_str!("../docs/modelling.md")]
pub mod modelling {}

#[cfg(all(feature = "proof", any(doc, doctest)))]
#[doc = include_str!("../docs/proofs.md")]
pub mod proofs {}

pub use count::Count;
pub use engine::Node;
pub use methods::{Engine, Goal};
pub use problem::{
    Bounds, BuildError, Builder, OptionBuilder, Problem, Symmetry, SymmetryBuilder, SymmetryError,
    Violation, Warning,
};
#[cfg(fuzzing)]
#[doc(hidden)]
pub use solver::seal;
pub use solver::{
    Automorphisms, Backbone, CheckpointError, Diagram, Error, Estimate, Explanation, Merged,
    OwnedSolution, Progress, Report, Settings, Solution, Solutions, Solver, Stop, TrySolutions,
    Uniqueness, merge,
};

#[cfg(doctest)]
#[doc = include_str!("../docs/long-runs.md")]
struct LongRuns;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
