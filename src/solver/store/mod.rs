//! Stored work: checkpoints, shards and the files of proofs. `docs/long-runs.md` describes the first two.
//!
//! | files | job |
//! | --- | --- |
//! | `contents`, `totals`, `scheme` | what a checkpoint holds, and what that is relative to |
//! | `read`, `write`, `states`, `migration` | its text, the large states beside it, and earlier formats |
//! | `checkpoint`, `lock` | opening and saving one |
//! | `splitter`, `merge` | cutting shards, and adding them up |
//! | `proof_files` | writing a proof, whole or not at all |

mod checkpoint;
mod contents;
mod lock;
mod merge;
mod migration;
#[cfg(feature = "proof")]
mod proof_files;
mod read;
mod scheme;
mod splitter;
mod states;
mod totals;
mod write;

pub(super) use checkpoint::Checkpoint;
pub(super) use contents::{Answer, Cut, SavedState, Stage};
pub use merge::{Merged, merge};
pub(super) use migration::{fixed_problem, identity_query};
#[cfg(feature = "proof")]
pub(super) use proof_files::ProofFiles;
pub(super) use scheme::Scheme;
pub(super) use splitter::Splitter;
pub(super) use totals::{Found, Tally, Totals};
#[cfg(fuzzing)]
pub use write::seal;

use crate::problem::Sense;

/// What a session keeps for later runs, and for a merge.
pub(super) struct Store {
    pub checkpoint: Option<Checkpoint>,
    pub scheme: Scheme,
    /// The number of sharded searches so far.
    pub cuts: u64,
    /// Whether the answer is only within the gap, so that a later run may go on.
    pub is_approximate: bool,
    /// How the values of shards compare.
    pub sense: Option<Sense>,
    /// If the best solutions are asked for, how many.
    pub ranks: Option<usize>,
}

impl Store {
    pub fn new(scheme: Scheme) -> Store {
        Store { checkpoint: None, scheme, cuts: 0, is_approximate: false, sense: None, ranks: None }
    }

    pub fn is_saved(&self) -> bool {
        self.checkpoint.is_some()
    }
}
