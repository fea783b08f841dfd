//! How a search runs, as opposed to what it asks.

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use super::error::Error;
use super::progress::Progress;
use crate::engine::Tuning;
use crate::limits;
use crate::methods::{Engine, Engines};

/// Threads, memory, limits, progress, checkpoints and shards, for any search.
///
/// Give them to [`Solver::with`](crate::Solver::with), or to a question in
/// [`queens`](crate::queens). A limit is noticed within about a tenth of a second, and applies to
/// one call: a run that resumes from a checkpoint has the whole limit again.
///
/// ```
/// use quadrille::{Builder, Goal, Settings, Stop};
///
/// let mut builder = Builder::new();
/// builder.primary(0..12);
/// for (a, b) in (0..12).flat_map(|a| (0..a).map(move |b| (a, b))) {
///     builder.option((), [a, b]);
/// }
/// let pairings = builder.build()?;
///
/// let report = pairings.solver().with(Settings::new().node_limit(10)).solve(Goal::Count)?;
/// assert_eq!(report.stop(), Some(Stop::Nodes));
/// # Ok::<(), quadrille::Error>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct Settings {
    pub(in crate::solver) engines: Engines,
    pub(in crate::solver) threads: Option<usize>,
    pub(in crate::solver) memory: usize,
    pub(in crate::solver) seed: u64,
    pub(in crate::solver) symmetry: bool,
    pub(in crate::solver) refuses: bool,
    pub(in crate::solver) gap: f64,
    pub(in crate::solver) time_limit: Option<Duration>,
    pub(in crate::solver) node_limit: Option<u64>,
    pub(in crate::solver) solution_limit: Option<u64>,
    pub(in crate::solver) cancel: Option<Arc<AtomicBool>>,
    pub(in crate::solver) progress: Option<Arc<Observer>>,
    pub(in crate::solver) checkpoint: Option<PathBuf>,
    pub(in crate::solver) checkpoint_every: Duration,
    pub(in crate::solver) shard: Option<Shard>,
    pub(in crate::solver) tuning: Tuning,
}

type Observer = dyn Fn(&Progress) + Send + Sync;

/// Part `part` of `parts`, from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::solver) struct Shard {
    pub part: usize,
    pub parts: usize,
}

impl Shard {
    pub fn is_valid(self) -> bool {
        (1..=self.parts).contains(&self.part) && self.parts <= limits::SHARDS
    }
}

impl Default for Settings {
    fn default() -> Settings {
        Settings::new()
    }
}

impl Settings {
    pub(in crate::solver) const USUAL_MEMORY: usize = 1 << 30;

    /// Every thread of the current rayon pool, [`Engine::Auto`], tables of up to 1 GiB, seed 0,
    /// and no limit.
    pub fn new() -> Settings {
        Settings {
            engines: Engines::AUTO,
            threads: None,
            memory: Settings::USUAL_MEMORY,
            seed: 0,
            symmetry: true,
            refuses: false,
            gap: 0.0,
            time_limit: None,
            node_limit: None,
            solution_limit: None,
            cancel: None,
            progress: None,
            checkpoint: None,
            checkpoint_every: Duration::from_secs(60),
            shard: None,
            tuning: Tuning::default(),
        }
    }

    /// Forces an engine. A question that it cannot answer is then an error.
    pub fn engine(self, engine: Engine) -> Settings {
        self.engines(&[engine])
    }

    /// Lets only these engines race. A question that none of them can answer is then an error.
    pub fn engines(self, engines: &[Engine]) -> Settings {
        Settings { engines: Engines::of(engines), ..self }
    }

    /// Searches on this many threads, the caller's among them. They come from the caller's rayon
    /// pool if it runs in one that is large enough, and are otherwise started for the search. The
    /// caller never waits for a busy pool.
    ///
    /// On one thread, solutions come in the same order on every run and every processor. A search
    /// of under a millisecond starts no thread. Without the feature `parallel`, none ever does.
    pub fn threads(self, threads: usize) -> Settings {
        Settings { threads: Some(threads), ..self }
    }

    /// Caps what a method may keep, such as a diagram, learnt clauses or a group, in bytes. Answers
    /// are exact under any cap.
    pub fn memory(self, bytes: usize) -> Settings {
        Settings { memory: bytes, ..self }
    }

    /// Seeds samples, random solutions, estimates and the methods that draw lots.
    pub fn seed(self, seed: u64) -> Settings {
        Settings { seed, ..self }
    }

    /// Searches every copy: no symmetry is looked for, and none that is given prunes the search. No
    /// answer changes, so it serves to confirm one. Classes are still classes.
    pub fn no_symmetry(self) -> Settings {
        Settings { symmetry: false, ..self }
    }

    /// Stops after this long. It needs the feature `clock`.
    #[cfg(feature = "clock")]
    pub fn time_limit(self, limit: Duration) -> Settings {
        Settings { time_limit: Some(limit), ..self }
    }

    /// Stops after about this many nodes of the search tree.
    pub fn node_limit(self, nodes: u64) -> Settings {
        Settings { node_limit: Some(nodes), ..self }
    }

    /// Stops a visit after exactly this many solutions, and a count soon after it has as many.
    pub fn solution_limit(self, solutions: u64) -> Settings {
        Settings { solution_limit: Some(solutions), ..self }
    }

    /// Ends the search for one best solution once its value is within this fraction of a proved bound:
    /// 0.01 is 1% of the value. The report is then complete, and its [`bound`](crate::Report::bound) may
    /// fall short of its value. Counts, lists and rankings stay exact.
    pub fn gap(self, fraction: f64) -> Settings {
        Settings { gap: fraction, ..self }
    }

    /// Stops once the flag is set, which another thread or a signal handler may do.
    #[doc(alias = "interrupt")]
    pub fn cancel_on(self, flag: Arc<AtomicBool>) -> Settings {
        Settings { cancel: Some(flag), ..self }
    }

    /// Calls `observer` about ten times a second, from one searching thread at a time.
    pub fn progress(self, observer: impl Fn(&Progress) + Send + Sync + 'static) -> Settings {
        Settings { progress: Some(Arc::new(observer)), ..self }
    }

    /// Saves the search to this file at intervals, when it is stopped and when it ends. If the
    /// file exists, the search resumes from it, with any engine and any number of threads.
    ///
    /// A file that is damaged, or that belongs to another question, is refused and left as it is.
    /// So is one that another search is using.
    #[doc(alias = "resume")]
    pub fn checkpoint(self, path: impl Into<PathBuf>) -> Settings {
        Settings { checkpoint: Some(path.into()), ..self }
    }

    /// Takes a visitor's break to mean that it could not take the solution, as when a write has failed.
    /// That solution is not counted, and a run that resumes from the checkpoint shows it again.
    pub fn break_refuses(self) -> Settings {
        Settings { refuses: true, ..self }
    }

    /// Sets the time between saves, which is otherwise a minute. It needs the feature `clock`.
    #[cfg(feature = "clock")]
    pub fn checkpoint_every(self, interval: Duration) -> Settings {
        Settings { checkpoint_every: interval, ..self }
    }

    /// Searches only part `part` of `parts`, numbered from 1. The parts share nothing, and depend
    /// on the question alone. Give each a [`checkpoint`](Self::checkpoint), and
    /// [`merge`](crate::merge) the files.
    pub fn shard(self, part: usize, parts: usize) -> Settings {
        Settings { shard: Some(Shard { part, parts }), ..self }
    }

    /// Lowers the search's thresholds, so that a fuzzer's small problems take its rare paths.
    #[cfg(fuzzing)]
    #[doc(hidden)]
    pub fn scramble(self, seed: u64) -> Settings {
        Settings { tuning: Tuning::scrambled(seed), ..self }
    }

    /// Whether the work is saved or sharded.
    pub(crate) fn is_stored(&self) -> bool {
        self.checkpoint.is_some() || self.shard.is_some()
    }

    pub(in crate::solver) fn check(&self) -> Result<(), Error> {
        if let Some(threads) = self.threads.filter(|n| !(1..=limits::THREADS).contains(n)) {
            let most = limits::THREADS;
            return Err(Error::invalid(format!("cannot use {threads} threads: give 1 to {most}")));
        }
        if !(self.gap >= 0.0 && self.gap.is_finite()) {
            return Err(Error::invalid(format!(
                "the gap is {}: give a fraction, such as 0.01",
                self.gap
            )));
        }
        match self.shard.filter(|shard| !shard.is_valid()) {
            Some(Shard { part, parts }) => Err(Error::invalid(format!(
                "there is no shard {part}/{parts}: parts are numbered from 1, and are at most {}",
                limits::SHARDS
            ))),
            None => Ok(()),
        }
    }
}

impl fmt::Debug for Settings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Settings")
            .field("engines", &self.engines)
            .field("threads", &self.threads)
            .field("memory", &self.memory)
            .field("seed", &self.seed)
            .field("symmetry", &self.symmetry)
            .field("time_limit", &self.time_limit)
            .field("node_limit", &self.node_limit)
            .field("solution_limit", &self.solution_limit)
            .field("checkpoint", &self.checkpoint)
            .field("shard", &self.shard)
            .finish_non_exhaustive()
    }
}
