//! The promises of the public API: bad arguments, panicking callbacks, thread pools, deep solutions.

mod arguments;
mod callbacks;
mod depth;
#[cfg(feature = "parallel")]
mod pools;

use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use quadrille::{Builder, Engine, Problem};

/// The engines that can list solutions.
const LISTERS: [Engine; 3] = [Engine::Auto, Engine::Links, Engine::Bits];

/// The ways to pair off so many players. Past 30 or so, no test could list them all.
fn pairings(players: usize) -> Problem<usize, (usize, usize)> {
    let mut builder = Builder::new();
    builder.primary(0..players);
    for (a, b) in (0..players).flat_map(|b| (0..b).map(move |a| (a, b))) {
        builder.option((a, b), [a, b]).cost((a * b % 7) as i64);
    }
    builder.build().unwrap()
}

/// Runs a test on a new thread with the default stack of 2 MiB, and fails if it hangs.
fn on_a_new_thread(test: impl FnOnce() + Send + 'static) {
    let (alive, ended) = mpsc::channel::<()>();
    let thread = thread::Builder::new().stack_size(2 << 20).spawn(move || {
        let _alive = alive;
        test();
    });
    let outcome = ended.recv_timeout(Duration::from_secs(600));
    assert_eq!(outcome, Err(mpsc::RecvTimeoutError::Disconnected), "the test hangs");
    thread.unwrap().join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
}
