//! Running a search so that other threads go on, and Ctrl-C stops it.
//!
//! Python looks for signals only on its main thread, so that must wait while another searches. Most calls
//! are over in less time than a thread takes to start, so each is first tried for a moment without one.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use num_bigint::BigUint;
use pyo3::exceptions::{PyMemoryError, PyOverflowError, PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use quadrille::{Count, Error, Settings};

/// The time of the first try, and between two looks for signals.
const MOMENT: Duration = Duration::from_millis(1);
const LOOK: Duration = Duration::from_millis(20);

/// The stack of a searching thread, as large as that of a main thread.
pub const STACK: usize = 8 << 20;

pyo3::create_exception!(
    quadrille,
    Stopped,
    PyRuntimeError,
    "The time limit came before the answer."
);

/// A time limit in seconds, a number of threads, and a seed.
#[derive(Clone, Copy, FromPyObject)]
pub struct Terms(Option<f64>, Option<usize>, u64);

impl Terms {
    pub fn settings(self) -> PyResult<Settings> {
        let mut settings = Settings::new().seed(self.2);
        if let Some(threads) = self.1 {
            settings = settings.threads(threads);
        }
        match self.0 {
            Some(seconds) if seconds >= 0.0 => {
                Ok(settings
                    .time_limit(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX)))
            }
            Some(seconds) => {
                Err(PyValueError::new_err(format!("a time limit cannot be {seconds}")))
            }
            None => Ok(settings),
        }
    }

    /// Runs a search, which may be begun twice.
    pub fn run<T: Send>(
        self,
        py: Python<'_>,
        search: impl Fn(Settings) -> Result<T, Error> + Sync,
    ) -> PyResult<T> {
        let settings = self.settings()?;
        if self.0.is_none_or(|seconds| seconds > MOMENT.as_secs_f64()) {
            match py.detach(|| search(settings.clone().time_limit(MOMENT))) {
                Err(Error::Stopped { .. }) => {}
                answer => return answer.map_err(raise),
            }
        }
        self.run_once(py, search)
    }

    pub fn run_once<T: Send>(
        self,
        py: Python<'_>,
        search: impl Fn(Settings) -> Result<T, Error> + Sync,
    ) -> PyResult<T> {
        let cancel = Arc::new(AtomicBool::new(false));
        let settings = self.settings()?.cancel_on(cancel.clone());
        py.detach(|| {
            std::thread::scope(|scope| {
                let (sender, receiver) = mpsc::channel();
                let search = &search;
                let thread = std::thread::Builder::new().stack_size(STACK);
                thread.spawn_scoped(scope, move || drop(sender.send(search(settings))))?;
                let answer = wait(&receiver);
                cancel.store(true, Ordering::Relaxed);
                answer?
                    .ok_or_else(|| PyRuntimeError::new_err("the search has failed"))?
                    .map_err(raise)
            })
        })
    }
}

/// Waits, detached from the interpreter, for a message or a signal. It is `None` if the sender has gone.
pub fn wait<T>(receiver: &Receiver<T>) -> PyResult<Option<T>> {
    loop {
        match receiver.recv_timeout(LOOK) {
            Ok(message) => return Ok(Some(message)),
            Err(RecvTimeoutError::Disconnected) => return Ok(None),
            Err(RecvTimeoutError::Timeout) => Python::attach(|py| py.check_signals())?,
        }
    }
}

pub fn raise(error: impl Into<Error>) -> PyErr {
    match error.into() {
        error @ Error::Stopped { .. } => Stopped::new_err(error.to_string()),
        error @ Error::Overflow { .. } => PyOverflowError::new_err(error.to_string()),
        error @ Error::OutOfMemory { .. } => PyMemoryError::new_err(error.to_string()),
        error @ Error::Internal { .. } => PyRuntimeError::new_err(error.to_string()),
        error => PyValueError::new_err(error.to_string()),
    }
}

pub fn integer(count: &Count) -> BigUint {
    count.to_u128().map_or_else(|| count.to_string().parse().unwrap_or_default(), BigUint::from)
}

/// The least and the most times, if there is a most.
pub type Range = (usize, Option<usize>);

pub fn bounds((least, most): Range) -> quadrille::Bounds {
    most.map_or((least..).into(), |most| (least..=most).into())
}
