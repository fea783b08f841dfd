//! The time, on targets that have one.

use std::time::Duration;

/// A stopwatch. Without the feature `clock` it stands at zero.
#[derive(Clone, Copy, Debug)]
pub(super) struct Clock {
    #[cfg(feature = "clock")]
    start: std::time::Instant,
}

impl Clock {
    pub const RUNS: bool = cfg!(feature = "clock");

    pub fn start() -> Clock {
        Clock {
            #[cfg(feature = "clock")]
            start: std::time::Instant::now(),
        }
    }

    pub fn elapsed(self) -> Duration {
        #[cfg(feature = "clock")]
        return self.start.elapsed();
        #[cfg(not(feature = "clock"))]
        Duration::ZERO
    }
}
