//! Why a file could not be read.

use std::{fmt, io};

/// Why a file could not be read, and where.
///
/// It displays as `line 3: cause`. To name the file as well, use the two parts:
///
/// ```
/// let error = quadrille::format::read_dlx("left right\nLeft\n".as_bytes()).unwrap_err();
/// assert_eq!(error.line(), Some(2));
/// assert_eq!(error.message(), r#"unknown item "Left"; did you mean "left"?"#);
/// ```
#[derive(Debug)]
pub struct ReadError {
    line: Option<usize>,
    message: String,
    io: Option<io::ErrorKind>,
}

impl ReadError {
    /// The line at fault, from 1, or `None` if the fault is with the whole file.
    pub fn line(&self) -> Option<usize> {
        self.line
    }

    /// The cause, without the line.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The kind of failure, if it was the reader that failed and not the text that was wrong.
    pub fn io_error_kind(&self) -> Option<io::ErrorKind> {
        self.io
    }

    pub(super) fn at(line: usize, cause: impl fmt::Display) -> ReadError {
        ReadError { line: Some(line), message: cause.to_string(), io: None }
    }

    pub(super) fn whole(cause: impl fmt::Display) -> ReadError {
        ReadError { line: None, message: cause.to_string(), io: None }
    }

    pub(super) fn io(error: &io::Error) -> ReadError {
        ReadError { line: None, message: error.to_string(), io: Some(error.kind()) }
    }
}

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "line {line}: {}", self.message),
            None => f.write_str(&self.message),
        }
    }
}

impl std::error::Error for ReadError {}

/// Text from a file as a message shows it: in quotes, escaped, and cut short if it is long.
pub(super) fn quote(text: &str) -> String {
    match text.char_indices().nth(60) {
        Some((end, _)) => format!("{:?}...", &text[..end]),
        None => format!("{text:?}"),
    }
}
