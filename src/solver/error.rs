//! The error of the crate's front door.

use super::{CheckpointError, Report, Stop};
use crate::format::ReadError;
use crate::graph::GraphError;
use crate::{BuildError, SymmetryError};

/// Why a question has no answer.
///
/// The errors of building a problem, a graph or a symmetry, and of reading a file, convert into it.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A call that promises a complete answer was stopped.
    #[error("the search is not complete: {reason}")]
    #[non_exhaustive]
    Stopped {
        /// Why.
        reason: Stop,
        /// The count, value and bound so far. To keep solutions too, call `solve`.
        report: Box<Report<()>>,
    },
    /// An argument makes no sense, or does not go with another.
    #[error("{message}")]
    #[non_exhaustive]
    Invalid {
        /// What is wrong.
        message: String,
    },
    /// The cost of a best solution does not fit in an `i64`.
    #[error("the total cost overflows 64 bits")]
    #[non_exhaustive]
    Overflow,
    /// A checkpoint could not be read, written or merged.
    #[error(transparent)]
    Checkpoint(#[from] CheckpointError),
    /// A problem could not be built.
    #[error(transparent)]
    Build(#[from] BuildError),
    /// A permutation is no symmetry.
    #[error(transparent)]
    Symmetry(#[from] SymmetryError),
    /// A board or a graph could not be made.
    #[error(transparent)]
    Graph(#[from] GraphError),
    /// A file could not be read.
    #[error(transparent)]
    Read(#[from] ReadError),
}

impl Error {
    pub(crate) fn invalid(message: impl Into<String>) -> Error {
        Error::Invalid { message: message.into() }
    }
}
