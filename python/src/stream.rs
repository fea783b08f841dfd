//! A lazy iterator over what a search shows, on a thread that goes on only as far as it is asked to.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex};

use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use quadrille::{Error, Settings};

use crate::call::{STACK, Terms, raise, wait};
use crate::queens::Placement;
use crate::tiling::Tiling;

/// It asks for as many as it has given, up to this many, so the search is never far ahead.
const MOST_AHEAD: usize = 1 << 12;

pub enum Found {
    Options(Vec<usize>),
    Placement(Placement),
    Tiling(Tiling),
}

pub type Show<'s> = &'s mut (dyn FnMut(Found) -> ControlFlow<()> + Send);

enum Message {
    Found(Found),
    End(Result<(), Error>),
}

#[pyclass(frozen, module = "quadrille._native")]
pub struct Stream {
    state: Mutex<State>,
    cancel: Arc<AtomicBool>,
}

struct State {
    requests: Sender<usize>,
    /// It is `None` after the end.
    messages: Option<Receiver<Message>>,
    given: usize,
    asked: usize,
}

impl Stream {
    /// The search begins with the first request.
    pub fn new(
        terms: Terms,
        search: impl FnOnce(Settings, Show<'_>) -> Result<(), Error> + Send + 'static,
    ) -> PyResult<Stream> {
        let cancel = Arc::new(AtomicBool::new(false));
        let settings = terms.settings()?.cancel_on(cancel.clone());
        let (requests, requested) = mpsc::channel::<usize>();
        let (sender, messages) = mpsc::channel();
        std::thread::Builder::new().stack_size(STACK).spawn(move || {
            let Ok(mut wanted) = requested.recv() else { return };
            let out = sender.clone();
            let mut show = move |found| {
                let _ = out.send(Message::Found(found));
                wanted -= 1;
                if wanted == 0 {
                    wanted = requested.recv().unwrap_or(0);
                }
                if wanted == 0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            };
            let _ = sender.send(Message::End(search(settings, &mut show)));
        })?;
        let state = State { requests, messages: Some(messages), given: 0, asked: 0 };
        Ok(Stream { state: Mutex::new(state), cancel })
    }
}

#[pymethods]
impl Stream {
    fn __iter__(stream: PyRef<'_, Self>) -> PyRef<'_, Self> {
        stream
    }

    fn __next__(&self, py: Python<'_>) -> PyResult<Option<Py<PyAny>>> {
        let busy = |_| PyRuntimeError::new_err("another thread is using this iterator");
        let state = &mut *self.state.try_lock().map_err(busy)?;
        let Some(messages) = &mut state.messages else { return Ok(None) };
        if state.given == state.asked {
            let more = state.given.clamp(1, MOST_AHEAD);
            let _ = state.requests.send(more);
            state.asked += more;
        }
        // Code in C, such as `list`, looks for no signal between two items.
        py.check_signals()?;
        let message = match messages.try_recv() {
            Ok(message) => Some(message),
            Err(_) => py.detach(move || wait(messages))?,
        };
        let end = match message {
            Some(Message::Found(found)) => {
                state.given += 1;
                return Ok(Some(match found {
                    Found::Options(options) => options.into_py_any(py)?,
                    Found::Placement(placement) => placement.into_py_any(py)?,
                    Found::Tiling(tiling) => tiling.into_py_any(py)?,
                }));
            }
            Some(Message::End(end)) => end.map_err(raise),
            None => Err(PyRuntimeError::new_err("the search ended before it was complete")),
        };
        // A search that was stopped must not seem complete to whoever asks again.
        if end.is_ok() {
            state.messages = None;
        }
        end.map(|()| None)
    }
}

impl Drop for Stream {
    fn drop(&mut self) {
        self.cancel.store(true, Ordering::Relaxed);
    }
}
