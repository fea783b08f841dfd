//! Where threads come from.

/// Runs `lead` on the calling thread, and `help` with 1, 2, and so on, on the others.
///
/// With no number given, the others are those of the current rayon pool. A helper that the pool is
/// too busy to start holds nothing up, since `lead` alone can finish the job.
#[cfg(feature = "parallel")]
pub(super) fn together(threads: Option<usize>, lead: impl FnOnce(), help: impl Fn(usize) + Sync) {
    let help = &help;
    let in_pool = rayon::current_thread_index().is_some();
    match threads {
        Some(threads) if !in_pool || threads > rayon::current_num_threads() => {
            match rayon::ThreadPoolBuilder::new().num_threads(threads - 1).build() {
                Ok(pool) => pool.in_place_scope(|scope| {
                    (1..threads).for_each(|id| scope.spawn(move |_| help(id)));
                    lead();
                }),
                // The system has no threads to give.
                Err(_) => lead(),
            }
        }
        _ => rayon::in_place_scope(|scope| {
            (1..count(threads)).for_each(|id| scope.spawn(move |_| help(id)));
            lead();
        }),
    }
}

#[cfg(not(feature = "parallel"))]
pub(super) fn together(_: Option<usize>, lead: impl FnOnce(), _: impl Fn(usize) + Sync) {
    lead();
}

/// The number of threads that a long search has.
pub(super) fn count(threads: Option<usize>) -> usize {
    #[cfg(feature = "parallel")]
    return threads.unwrap_or_else(rayon::current_num_threads);
    #[cfg(not(feature = "parallel"))]
    threads.map_or(1, |_| 1)
}
