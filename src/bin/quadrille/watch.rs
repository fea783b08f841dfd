//! What goes on beside a search: signals and progress.

use std::io::{self, IsTerminal};
use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;
use std::thread;
use std::time::{Duration, Instant};

use quadrille::{Progress, Settings};

use crate::console::{self, lock};
use crate::failure::{Ending, Failure};
use crate::flags::Run;
use crate::json::Object;
use crate::stopping::{self, CANCELLED, IMPATIENT};
use crate::values::{duration, rounded};

const TICK: Duration = Duration::from_millis(25);

/// The ticks that a stop waits for a search to begin, which can save and report.
const GRACE: u32 = 4;

static LATEST: Mutex<Option<Progress>> = Mutex::new(None);
/// Whether the command has come so far that it looks at the signals and the time itself.
static IS_ATTENTIVE: Mutex<bool> = Mutex::new(false);

/// Starts the thread that draws the bar. Until the command [attends](attend), it also ends the process
/// at a signal or at the time limit: there is nothing to save while a problem is read or prepared.
pub fn begin(time_limit: Option<Duration>, as_json: bool) -> Result<(), Failure> {
    stopping::listen(time_limit)
        .map_err(|error| Failure::System(format!("cannot catch signals: {error}")))?;
    let start = Instant::now();
    let has_bar = io::stderr().is_terminal();
    // A search is none the worse if this thread cannot be had.
    let _ = thread::Builder::new().stack_size(1 << 18).spawn(move || {
        let mut late = 0;
        for tick in 1u64.. {
            thread::sleep(TICK);
            let reason = stopping::reason();
            late += u32::from(reason.is_some());
            // Programs such as `timeout` send each signal twice, which is not a second Ctrl-C.
            IMPATIENT.store(late > GRACE && CANCELLED.load(Relaxed), Relaxed);
            let is_attentive = lock(&IS_ATTENTIVE);
            if let Some(reason) = reason.filter(|_| late > GRACE && !*is_attentive) {
                if as_json {
                    _ = console::print_json(&Object::stopped(reason)).and(console::flush());
                }
                console::tell(format_args!("stopped: {reason} before there was an answer"));
                Ending::Stopped.exit();
            } else if has_bar && tick % 4 == 0 && reason.is_none() {
                draw(start.elapsed());
            }
        }
    });
    Ok(())
}

pub fn attend() {
    *lock(&IS_ATTENTIVE) = true;
}

/// Runs a search under the settings that the flags ask for. Without a checkpoint, a stop need not wait
/// for it until it has shown progress or a solution.
pub fn watched<T>(
    run: &Run,
    threads: Option<usize>,
    limit: Option<u64>,
    search: impl FnOnce(Settings) -> T,
) -> T {
    *lock(&IS_ATTENTIVE) = run.checkpoint.is_some();
    awaited(run, threads, limit, search)
}

/// Like [`watched`], but a stop waits for it if the command attends.
pub fn awaited<T>(
    run: &Run,
    threads: Option<usize>,
    limit: Option<u64>,
    search: impl FnOnce(Settings) -> T,
) -> T {
    *lock(&LATEST) = None;
    if io::stderr().is_terminal() {
        console::begin_bar();
    }
    let settings = settings(run, threads, limit).break_refuses();
    let result = search(settings.cancel_on(CANCELLED.clone()).progress(observe));
    attend();
    console::end_bar();
    result
}

fn settings(run: &Run, threads: Option<usize>, limit: Option<u64>) -> Settings {
    fn set<T>(settings: Settings, value: Option<T>, how: fn(Settings, T) -> Settings) -> Settings {
        value.into_iter().fold(settings, how)
    }
    let settings = set(Settings::new(), threads, Settings::threads);
    let settings = set(settings, limit, Settings::solution_limit);
    let settings = if run.engine.is_empty() { settings } else { settings.engines(&run.engine) };
    let settings = set(settings, run.memory, Settings::memory);
    let settings = set(settings, run.gap, Settings::gap);
    let settings = set(settings, run.seed, Settings::seed);
    let settings = set(settings, stopping::time_left(), Settings::time_limit);
    let settings = set(settings, run.node_limit, Settings::node_limit);
    let settings = set(settings, run.checkpoint.clone(), Settings::checkpoint);
    let settings = set(settings, run.checkpoint_every, Settings::checkpoint_every);
    let settings = if run.no_symmetry { settings.no_symmetry() } else { settings };
    set(settings, run.shard, |settings, shard| settings.shard(shard.part, shard.parts))
}

fn observe(progress: &Progress) {
    attend();
    *lock(&LATEST) = Some(progress.clone());
    // A rare solution must not wait in the buffer for others.
    match console::flush() {
        Ok(()) | Err(Failure::Blocked) => {}
        Err(failure) => console::fail(failure),
    }
}

fn draw(elapsed: Duration) {
    let progress = lock(&LATEST).clone();
    let fraction = progress.as_ref().map_or(0.0, Progress::fraction);
    let mut parts =
        vec![format!("{:.1}% in {}", 100.0 * fraction, duration(elapsed.as_secs_f64()))];
    if let Some(progress) = progress {
        let count = Some(progress.count().to_f64()).filter(|&count| count > 0.0);
        parts.extend(progress.seconds_left().map(|left| format!("{} left", duration(left))));
        parts.extend(progress.value().map(|value| format!("best {value}")));
        parts.extend(progress.bound().map(|bound| format!("bound {bound}")));
        parts.extend(progress.gap().map(|gap| format!("gap {:.1}%", 100.0 * gap)));
        parts.extend(count.map(|count| format!("{} found", rounded(count))));
        parts.push(format!("{} nodes", rounded(progress.nodes() as f64)));
    }
    console::draw_bar(fraction, parts.join(", "));
}
