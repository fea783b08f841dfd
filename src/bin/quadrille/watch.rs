//! What goes on beside a search: signals and progress.

use std::io::{self, IsTerminal};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use quadrille::{Progress, Settings};
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

use crate::console::{self, lock};
use crate::failure::Failure;
use crate::flags::Run;
use crate::values::{duration, rounded};

const TICK: Duration = Duration::from_millis(100);

static LATEST: Mutex<Option<Progress>> = Mutex::new(None);

/// Runs a search under the settings that the flags ask for. Ctrl-C and SIGTERM cancel it.
pub fn watched<T>(
    run: &Run,
    threads: Option<usize>,
    limit: Option<u64>,
    search: impl FnOnce(Settings) -> T,
) -> Result<T, Failure> {
    let (cancelled, impatient) = <(Arc<AtomicBool>, Arc<AtomicBool>)>::default();
    flag::register_conditional_default(SIGINT, impatient.clone())
        .and_then(|_| flag::register(SIGINT, cancelled.clone()))
        .and_then(|_| flag::register(SIGTERM, cancelled.clone()))
        .map_err(|error| Failure::System(format!("cannot catch signals: {error}")))?;
    let settings = settings(run, threads, limit).cancel_on(cancelled.clone()).progress(observe);

    let has_bar = io::stderr().is_terminal();
    if has_bar {
        console::begin_bar();
    }
    let start = Instant::now();
    // A search is none the worse if this thread cannot be had.
    let _ = thread::Builder::new().stack_size(1 << 18).spawn(move || {
        while !cancelled.load(Relaxed) {
            if has_bar {
                draw(start.elapsed());
            }
            thread::sleep(TICK);
        }
        // Programs such as `timeout` send each signal twice, which is not a second Ctrl-C.
        thread::sleep(TICK / 2);
        impatient.store(true, Relaxed);
    });
    let result = search(settings);
    console::end_bar();
    Ok(result)
}

fn settings(run: &Run, threads: Option<usize>, limit: Option<u64>) -> Settings {
    fn set<T>(settings: Settings, value: Option<T>, how: fn(Settings, T) -> Settings) -> Settings {
        value.into_iter().fold(settings, how)
    }
    let settings = set(Settings::new(), threads, Settings::threads);
    let settings = set(settings, limit, Settings::solution_limit);
    let settings = set(settings, run.engine, Settings::engine);
    let settings = set(settings, run.memory, Settings::memory);
    let settings = set(settings, run.seed, Settings::seed);
    let settings = set(settings, run.time_limit, Settings::time_limit);
    let settings = set(settings, run.checkpoint.clone(), Settings::checkpoint);
    let settings = set(settings, run.checkpoint_every, Settings::checkpoint_every);
    set(settings, run.shard, |settings, shard| settings.shard(shard.part, shard.parts))
}

fn observe(progress: &Progress) {
    *lock(&LATEST) = Some(progress.clone());
    // A rare solution must not wait in the buffer for others.
    if let Err(failure) = console::flush() {
        failure.exit();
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
        parts.extend(count.map(|count| format!("{} found", rounded(count))));
        parts.push(format!("{} nodes", rounded(progress.nodes() as f64)));
    }
    console::draw_bar(fraction, parts.join(", "));
}
