//! Standard output, standard error, and the progress bar that must keep out of their way.
//!
//! The bar is taken down before anything is written that may reach the terminal, and comes back
//! after a second of quiet. Nothing here panics if a stream is closed or full.

use std::fmt::Display;
use std::io::{self, BufWriter, Write};
use std::process;
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use serde::Serialize;

use crate::failure::{Ending, Failure};
use crate::outlet;

const QUIET: Duration = Duration::from_secs(1);
const STEPS: u64 = 1000;

static RESULTS: LazyLock<Mutex<BufWriter<Stdout>>> =
    LazyLock::new(|| Mutex::new(BufWriter::with_capacity(1 << 16, Stdout)));
/// It is there while a search runs with a terminal on standard error.
static BAR: Mutex<Option<Bar>> = Mutex::new(None);

static WARNINGS: Mutex<Vec<String>> = Mutex::new(Vec::new());

struct Bar {
    shown: Option<ProgressBar>,
    quiet_since: Instant,
    /// Whether results go to a file, and so cannot collide with the bar.
    is_apart: bool,
}

impl Bar {
    fn hide(&mut self) {
        if let Some(bar) = self.shown.take() {
            bar.finish_and_clear();
        }
        self.quiet_since = Instant::now();
    }
}

/// Standard output, behind the bar.
struct Stdout;

impl Write for Stdout {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        lock(&BAR).iter_mut().filter(|bar| !bar.is_apart).for_each(Bar::hide);
        outlet::write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        io::stdout().flush()
    }
}

pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Adds to the results, which are buffered.
pub fn write(bytes: &[u8]) -> Result<(), Failure> {
    lock(&RESULTS).write_all(bytes).map_err(|error| Failure::output(error.kind(), error))
}

/// Adds a line to the results.
pub fn print(line: impl Display) -> Result<(), Failure> {
    write(format!("{line}\n").as_bytes())
}

pub fn write_json(value: &impl Serialize) -> Result<(), Failure> {
    let written = serde_json::to_writer(&mut *lock(&RESULTS), value).map_err(io::Error::from);
    written.map_err(|error| Failure::output(error.kind(), error))
}

/// Adds a line of JSON to the results.
pub fn print_json(value: &impl Serialize) -> Result<(), Failure> {
    write_json(value).and_then(|()| write(b"\n"))
}

pub fn flush() -> Result<(), Failure> {
    lock(&RESULTS).flush().map_err(|error| Failure::output(error.kind(), error))
}

/// Writes a line to standard error. Control characters, as a file's name may have, are escaped.
pub fn tell(line: impl Display) {
    let mut text = String::new();
    for character in line.to_string().chars() {
        if character.is_control() {
            text.extend(character.escape_default())
        } else {
            text.push(character)
        }
    }
    text.push('\n');
    lock(&BAR).iter_mut().for_each(Bar::hide);
    let _ = io::stderr().write_all(text.as_bytes());
}

pub fn warn(doubt: impl Display) {
    tell(format_args!("warning: {doubt}"));
    lock(&WARNINGS).push(doubt.to_string());
}

/// The warnings since the last call, for an answer in JSON.
pub fn take_warnings() -> Option<Vec<String>> {
    Some(std::mem::take(&mut *lock(&WARNINGS))).filter(|warnings| !warnings.is_empty())
}

/// Says why there is no answer, and ends the command.
pub fn fail(failure: Failure) -> ! {
    end_bar();
    let (status, message, details) = match failure {
        Failure::Input(message) => (2, message, Vec::new()),
        Failure::Faults(message, faults) => (2, message, faults),
        Failure::System(message) => (1, message, Vec::new()),
        Failure::ClosedPipe => process::exit(0),
        Failure::Blocked => {
            tell("standard output was blocked, so the results are cut short");
            Ending::Stopped.exit()
        }
    };
    // Solutions that were listed before the failure are still good.
    let _ = flush();
    tell(format_args!("error: {message}"));
    for detail in details {
        tell(format_args!("  {detail}"));
    }
    process::exit(status)
}

pub fn begin_bar() {
    let is_apart = outlet::is_file();
    *lock(&BAR) = Some(Bar { shown: None, quiet_since: Instant::now(), is_apart });
}

/// Draws the bar, if this is the time for one.
pub fn draw_bar(fraction: f64, message: String) {
    let mut bar = lock(&BAR);
    let Some(bar) = bar.as_mut().filter(|bar| bar.quiet_since.elapsed() >= QUIET) else { return };
    let shown = bar.shown.get_or_insert_with(|| {
        let style = ProgressStyle::with_template("[{bar:16}] {wide_msg}");
        let style = style.unwrap_or_else(|_| ProgressStyle::default_bar()).progress_chars("=> ");
        ProgressBar::with_draw_target(Some(STEPS), ProgressDrawTarget::stderr()).with_style(style)
    });
    shown.set_message(message);
    shown.set_position((fraction * STEPS as f64) as u64);
}

pub fn end_bar() {
    lock(&BAR).take().iter_mut().for_each(Bar::hide);
}
