//! A panic in a callback reaches the caller, ends the search, and leaves the problem fit for use.
//!
//! These searches would last for years, so a thread that carried on would hang its test.

use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicU32, Ordering};

use quadrille::graph::Board;
use quadrille::queens::Independence;
use quadrille::{Goal, Node, Settings, Solver};

use crate::{LISTERS, on_a_new_thread, pairings};

struct Alarm;

/// Panics, without a message.
fn raise<T>() -> T {
    resume_unwind(Box::new(Alarm))
}

#[track_caller]
fn assert_raises<T>(call: impl FnOnce() -> T) {
    let panic = catch_unwind(AssertUnwindSafe(call)).err().expect("the panic was swallowed");
    assert!(panic.is::<Alarm>(), "another panic took its place");
}

/// Raises the alarm once, at a call so late that other threads are at work, or at the first.
struct Fuse(AtomicU32);

impl Fuse {
    fn both() -> [Fuse; 2] {
        [0, 30_000].map(|calls| Fuse(calls.into()))
    }

    fn burn(&self) -> ControlFlow<()> {
        if self.0.fetch_sub(1, Ordering::Relaxed) == 0 {
            raise()
        }
        ControlFlow::Continue(())
    }
}

fn on_every_engine(test: fn(Solver<'_, usize, (usize, usize)>, Settings)) {
    on_a_new_thread(move || {
        let problem = pairings(40);
        for (engine, threads) in LISTERS.into_iter().flat_map(|engine| [(engine, 1), (engine, 3)]) {
            let settings = Settings::new().engine(engine).threads(threads);
            test(problem.solver().with(settings.clone()), settings.clone());
            let rest = problem.solver().with(settings).given_where(|&(a, b)| a + b == 39 && a > 2);
            assert_eq!(rest.count().unwrap(), 15);
        }
    });
}

#[test]
fn in_a_visitor() {
    on_every_engine(|solver, _| {
        for fuse in Fuse::both() {
            assert_raises(|| solver.visit(|_| fuse.burn()));
        }
    });
}

#[test]
fn in_a_hook() {
    on_every_engine(|solver, _| {
        for ask in 0..3 {
            for fuse in Fuse::both() {
                let reject_none = |_: &Node| fuse.burn().is_break();
                let solver = solver.clone().prune("fuse", || reject_none);
                match ask {
                    0 => assert_raises(|| solver.count()),
                    1 => assert_raises(|| solver.solve(Goal::Best(usize::MAX))),
                    _ => assert_raises(|| solver.solutions().unwrap().count()),
                }
            }
        }
    });
}

#[test]
fn in_the_maker_of_a_hook() {
    on_every_engine(|solver, _| {
        assert_raises(|| solver.prune("never made", raise::<fn(&Node) -> bool>).count());
    });
}

#[cfg(feature = "parallel")]
#[test]
fn on_another_thread_than_the_callers() {
    on_every_engine(|solver, settings| {
        let caller = std::thread::current().id();
        let is_elsewhere = move || std::thread::current().id() != caller && raise();
        let solver = solver.with(settings.threads(3));
        assert_raises(|| solver.clone().prune("hook", || |_: &Node| is_elsewhere()).count());
        let make = || {
            is_elsewhere();
            |_: &Node| false
        };
        assert_raises(|| solver.clone().prune("maker", make).count());
        assert_raises(|| solver.visit(|_| ControlFlow::Continue(_ = is_elsewhere())));
    });
}

#[test]
fn in_a_progress_observer() {
    on_every_engine(|solver, settings| {
        let solver = solver.with(settings.progress(|_| raise()));
        assert_raises(|| solver.visit(|_| ControlFlow::Continue(())));
    });
}

#[test]
fn in_the_visitor_of_a_question() {
    on_a_new_thread(|| {
        let queens = Independence::new(Board::square(20).unwrap()).with(Settings::new().threads(3));
        let fuse = Fuse(300.into());
        assert_raises(|| queens.visit(|_| fuse.burn()));
    });
}
