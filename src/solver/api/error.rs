//! The error of the crate's front door.

use std::path::{Path, PathBuf};

use super::report::{Report, Stop};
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
    /// A [`Diagram`](crate::Diagram) would pass the cap that [`Settings::memory`](crate::Settings::memory) sets.
    #[error("the diagram does not fit in {limit} bytes: allow more memory, or narrow the question")]
    #[non_exhaustive]
    OutOfMemory {
        /// The cap, in bytes.
        limit: usize,
    },
    /// A check of the crate's own work has failed. That is a bug, and no answer is given.
    #[error("internal error: {message}")]
    #[non_exhaustive]
    Internal {
        /// What is wrong.
        message: String,
    },
    /// A checkpoint could not be read, written or merged.
    #[error(transparent)]
    Checkpoint(#[from] CheckpointError),
    /// A file of a proof could not be written. No part of it is left.
    #[error("{}: cannot write it: {cause}", path.display())]
    #[non_exhaustive]
    Unwritten {
        /// The file.
        path: PathBuf,
        /// Why.
        cause: std::io::Error,
    },
    /// A problem could not be built.
    #[error(transparent)]
    Build(#[from] BuildError),
    /// A permutation is no symmetry.
    #[error(transparent)]
    Symmetry(#[from] SymmetryError),
    /// A board or a graph could not be made.
    #[error(transparent)]
    #[cfg(feature = "graph")]
    Graph(#[from] crate::graph::GraphError),
    /// A file could not be read.
    #[error(transparent)]
    #[cfg(feature = "formats")]
    Read(#[from] crate::format::ReadError),
}

impl Error {
    /// An [`Error::Invalid`], for an [adapter](crate::adapter) to refuse a question with.
    pub fn invalid(message: impl Into<String>) -> Error {
        Error::Invalid { message: message.into() }
    }

    /// An [`Error::Internal`], for an [adapter](crate::adapter) whose check of a solution has failed.
    pub fn internal(message: impl Into<String>) -> Error {
        Error::Internal { message: message.into() }
    }

    pub(in crate::solver) fn no_option(option: usize, count: usize) -> Error {
        Error::invalid(format!(
            "there is no option {option}: the problem has {count}, numbered from 0"
        ))
    }

    pub(in crate::solver) fn stopped(reason: Stop) -> Error {
        let report = Box::new(Report { stop: Some(reason), ..Report::default() });
        Error::Stopped { reason, report }
    }
}

impl<S> Report<S> {
    /// The report, if it is complete.
    ///
    /// # Errors
    /// [`Error::Stopped`], if it is not.
    pub fn complete(self) -> Result<Report<S>, Error> {
        match self.stop {
            Some(reason) => Err(Error::Stopped { reason, report: Box::new(self.map(drop)) }),
            None => Ok(self),
        }
    }
}

/// Why a checkpoint could not be read, written or merged.
#[derive(Debug, thiserror::Error)]
#[error("{}{message}", place(.path.as_deref(), *.line))]
pub struct CheckpointError {
    path: Option<PathBuf>,
    line: Option<usize>,
    message: String,
    writing: bool,
}

fn place(path: Option<&Path>, line: Option<usize>) -> String {
    match (path.map(Path::display), line) {
        (Some(path), Some(line)) => format!("{path}:{line}: "),
        (Some(path), None) => format!("{path}: "),
        (None, _) => String::new(),
    }
}

impl CheckpointError {
    pub(in crate::solver) fn new(
        path: Option<&Path>,
        message: impl Into<String>,
    ) -> CheckpointError {
        let path = path.map(Path::to_owned);
        let message = message.into();
        CheckpointError { path, line: None, message, writing: false }
    }

    pub(in crate::solver) fn at(self, line: Option<usize>) -> CheckpointError {
        CheckpointError { line, ..self }
    }

    pub(in crate::solver) fn of_writing(path: &Path, cause: std::io::Error) -> CheckpointError {
        let error = CheckpointError::new(Some(path), format!("cannot save: {cause}"));
        CheckpointError { writing: true, ..error }
    }

    /// The file at fault, if it is one file.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// Whether a save failed, as opposed to a file being refused.
    pub fn is_write_failure(&self) -> bool {
        self.writing
    }
}
