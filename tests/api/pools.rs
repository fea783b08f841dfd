//! A search keeps to the threads that its caller allows.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::sync::{Barrier, Mutex};
use std::thread::{self, ThreadId};

use quadrille::{Node, Settings};
use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::{on_a_new_thread, pairings};

fn pool(threads: usize) -> (ThreadPool, HashSet<ThreadId>) {
    let pool = ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    let members = pool.broadcast(|_| thread::current().id()).into_iter().collect();
    (pool, members)
}

/// The threads of an endless search, which is stopped some time after `expected` have joined it.
fn searchers(settings: Settings, expected: usize) -> HashSet<ThreadId> {
    let (mut seen, mut encore) = (HashSet::new(), 200_000);
    let problem = pairings(40);
    let report = problem.solver().with(settings).visit(|_| {
        seen.insert(thread::current().id());
        encore -= u32::from(seen.len() >= expected && encore > 0);
        if encore == 0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    assert!(!report.unwrap().is_complete());
    seen
}

#[test]
fn a_search_uses_the_whole_of_the_callers_pool_and_nothing_else() {
    on_a_new_thread(|| {
        for threads in [1, 3] {
            let (pool, members) = pool(threads);
            assert_eq!(pool.install(|| searchers(Settings::new(), threads)), members);
        }
    });
}

#[test]
fn a_smaller_number_of_threads_is_taken_from_the_pool() {
    on_a_new_thread(|| {
        let (pool, members) = pool(4);
        let seen = pool.install(|| searchers(Settings::new().threads(2), 2));
        assert!(seen.len() == 2 && seen.is_subset(&members));
    });
}

#[test]
fn one_thread_is_the_callers() {
    assert_eq!(searchers(Settings::new().threads(1), 1), [thread::current().id()].into());
}

#[test]
fn a_tiny_search_stays_on_the_callers_thread() {
    let (problem, seen) = (pairings(6), Mutex::new(HashSet::new()));
    let watch = || {
        seen.lock().unwrap().insert(thread::current().id());
        |_: &Node| false
    };
    let solver = problem.solver().with(Settings::new().threads(4));
    assert_eq!(solver.prune("watch", watch).count().unwrap(), 15);
    assert_eq!(seen.into_inner().unwrap(), [thread::current().id()].into());
}

/// A count that is long enough to ask for help. Its hook keeps it from being memoised.
fn slow_count(problem: &quadrille::Problem<usize, (usize, usize)>) -> quadrille::Count {
    problem.solver().prune("nothing", || |_: &Node| false).count().unwrap()
}

#[test]
fn searches_nest_in_a_parallel_iterator() {
    on_a_new_thread(|| {
        let problem = pairings(14);
        pool(3).0.install(|| {
            (0..8).into_par_iter().for_each(|_| assert_eq!(slow_count(&problem), 135_135));
        });
    });
}

#[test]
fn a_pool_whose_other_threads_are_blocked_holds_nothing_up() {
    on_a_new_thread(|| {
        let (problem, gate) = (pairings(14), Barrier::new(2));
        pool(2).0.broadcast(|context| {
            gate.wait();
            let count = (context.index() == 0).then(|| slow_count(&problem));
            gate.wait();
            assert!(count.is_none_or(|count| count == 135_135));
        });
    });
}
