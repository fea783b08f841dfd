//! The ways in which the command ends, and the exit status of each.

use std::fmt::Display;
use std::{io, panic, process};

use quadrille::Error;
use quadrille::graph::GraphError;

/// Makes a panic on any thread end the command as another internal error does.
pub fn exit_on_panic() {
    let report = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        // The console is not used, since this thread may hold its locks.
        report(panic);
        process::exit(1)
    }));
}

/// How a command that gave its answer ends.
#[derive(Clone, Copy)]
pub enum Ending {
    /// All that was asked for was done.
    Finished,
    /// A time limit or a signal came first.
    Stopped,
}

impl Ending {
    pub fn exit(self) -> ! {
        process::exit(match self {
            Ending::Finished => 0,
            Ending::Stopped => 3,
        })
    }
}

/// Why a command gave no answer.
pub enum Failure {
    /// The input or the usage is bad.
    Input(String),
    /// The same, with a line for each fault.
    Faults(String, Vec<String>),
    /// The system let the command down, or the command is itself at fault.
    System(String),
    /// Whoever read the results wants no more.
    ClosedPipe,
    /// The command was told to stop while nobody read the results.
    Blocked,
}

impl Failure {
    pub fn input(cause: impl Display) -> Failure {
        Failure::Input(cause.to_string())
    }

    /// A failure to write to standard output.
    pub fn output(kind: io::ErrorKind, cause: impl Display) -> Failure {
        match kind {
            io::ErrorKind::BrokenPipe => Failure::ClosedPipe,
            io::ErrorKind::TimedOut => Failure::Blocked,
            _ => Failure::System(format!("cannot write to standard output: {cause}")),
        }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Failure {
        match &error {
            Error::Checkpoint(cause) if cause.is_write_failure() => {
                Failure::System(error.to_string())
            }
            Error::Internal { .. } | Error::Unwritten { .. } => Failure::System(error.to_string()),
            _ => Failure::input(error),
        }
    }
}

impl From<GraphError> for Failure {
    fn from(error: GraphError) -> Failure {
        Failure::input(error)
    }
}
