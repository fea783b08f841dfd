//! The time, on targets that have one.

use std::time::{Duration, Instant};

/// A stopwatch. It stands at zero without the feature `clock`, and on bare WebAssembly, where
/// asking for the time would trap.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::solver) struct Clock(Option<Instant>);

impl Clock {
    pub const RUNS: bool =
        cfg!(all(feature = "clock", not(all(target_family = "wasm", target_os = "unknown"))));

    pub fn start() -> Clock {
        Clock(Clock::RUNS.then(Instant::now))
    }

    pub fn seconds(self) -> Option<f64> {
        Clock::RUNS.then(|| self.elapsed().as_secs_f64())
    }

    pub fn elapsed(self) -> Duration {
        self.0.map_or(Duration::ZERO, |start| start.elapsed())
    }
}
