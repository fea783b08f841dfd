//! Where threads come from.

#[cfg(feature = "parallel")]
pub(in crate::solver) use many::{count, together};
#[cfg(not(feature = "parallel"))]
pub(in crate::solver) use one::{count, together};

#[cfg(feature = "parallel")]
mod many {
    use std::error::Error;
    use std::panic::{catch_unwind, resume_unwind};
    use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
    use std::sync::{OnceLock, RwLock};
    use std::thread;

    /// Runs `work` with 0 on the calling thread, and with 1, 2, and so on, on the others. The caller
    /// must be able to finish alone, since no other thread is waited for until it has started.
    ///
    /// A caller in a rayon pool has the help of that pool, if it is large enough. Any other gets
    /// threads of its own, since it could not take a job back from a pool that is busy.
    pub fn together(threads: Option<usize>, work: &(dyn Fn(usize) + Sync)) {
        let threads = count(threads);
        if rayon::current_thread_index().is_none() || threads > rayon::current_num_threads() {
            return chain(0, threads, &AtomicBool::new(false), work);
        }
        let helping = &RwLock::new(());
        rayon::in_place_scope(|scope| {
            for thread in 1..threads {
                scope.spawn(move |_| {
                    if let Ok(_helping) = helping.try_read() {
                        work(thread);
                    }
                });
            }
            work(0);
            // If the scope did the waiting, it might meanwhile take on a long job of the user's.
            drop(helping.write());
        });
    }

    /// Starts the next thread, which starts the one after it, and works.
    fn chain(thread: usize, threads: usize, is_over: &AtomicBool, work: &(dyn Fn(usize) + Sync)) {
        thread::scope(|scope| {
            let rest = || chain(thread + 1, threads, is_over, work);
            let is_wanted = thread + 1 < threads && !is_over.load(Relaxed);
            let next = is_wanted.then(|| thread::Builder::new().spawn_scoped(scope, rest));
            work(thread);
            is_over.store(true, Relaxed);
            // If the system has no thread to give, the search does without.
            if let Some(Ok(next)) = next {
                next.join().unwrap_or_else(|panic| resume_unwind(panic));
            }
        });
    }

    /// The number of threads that a long search has: unless it is given, that of the current pool.
    pub fn count(threads: Option<usize>) -> usize {
        static GLOBAL: OnceLock<usize> = OnceLock::new();
        // Rayon panics when it is asked about a global pool that could not be built.
        let global = || match rayon::ThreadPoolBuilder::new().build_global() {
            Err(error) if error.source().is_some() => 1,
            _ => catch_unwind(rayon::current_num_threads).unwrap_or(1),
        };
        threads.unwrap_or_else(|| match rayon::current_thread_index() {
            Some(_) => rayon::current_num_threads(),
            None => *GLOBAL.get_or_init(global),
        })
    }
}

#[cfg(not(feature = "parallel"))]
mod one {
    pub fn together(_: Option<usize>, work: &(dyn Fn(usize) + Sync)) {
        work(0);
    }

    pub fn count(_: Option<usize>) -> usize {
        1
    }
}
