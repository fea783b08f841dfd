//! The benchmarks, beside the crates `dlx` and `exact-covers`. A run ends with a table of ratios.
//!
//! `cargo bench` runs them all, and `cargo bench -- sudoku` those whose names match.
//!
//! Every time includes building the solver's structures from the same lists of numbers, and all
//! answers must agree. Sizes were chosen by the peers' times alone, so that a run takes minutes.

mod instance;
mod peers;
mod problems;
mod race;
mod random;
mod sudoku;
mod table;

use std::cell::LazyCell;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use criterion::Criterion;
use quadrille::{Engine, Goal, Settings, Uniqueness, format};

use instance::Instance;
use peers::{PEERS, Peer};
use problems::*;
use race::{Contestant, Race, contestant};

const ENGINES: [(&str, Engine); 2] = [("auto", Engine::Auto), ("bits", Engine::Bits)];

fn main() {
    let criterion = Criterion::default()
        .sample_size(race::SAMPLES)
        .warm_up_time(Duration::from_millis(100))
        .measurement_time(Duration::from_millis(500))
        .nresamples(2000)
        .configure_from_args();
    let mut suite = Suite { criterion, races: Vec::new() };

    suite.count("kernel/queens-13", queens(13));
    suite.count("kernel/langford-11", langford(11));
    suite.count("kernel/pentominoes-4x15", pentominoes_with_x_confined(4, 15));
    suite.count("kernel/partitions-11", partitions(11));
    suite.count("kernel/random-60x280", planted(60, 280));
    suite.list("kernel/list-queens-12", queens(12), u64::MAX);
    suite.count("colours/word-square-4", word_square(4, 400));
    suite.count("colours/all-interval-13", all_interval(13));
    suite.count("sparse/y-pentominoes-10x15", tiling("####/.#..", 10, 15));
    suite.count("sparse/sudoku-36x36", sudoku::large(6, 575));
    suite.list("sparse/list-latin-squares-30", latin_square(30), 50_000);
    suite.count("multiplicities/two-per-line-7", two_per_line(7));
    suite.count("multiplicities/tetrominoes-5x8", tetrominoes(5, 8));
    suite.count("multiplicities/domination-7", domination(7, 4));
    suite.count("multiplicities/armies-7", armies(7, 7));
    suite.count("learning/3-sat-75", satisfiability(75));
    suite.first("learning/latin-completion-27", (0..8).map(|s| latin_completion(27, 320, s)));
    suite.count("simplification/pentominoes-3x20", pentominoes(3, 20));
    suite.count("memo/dominoes-7x8", tiling("##", 7, 8));
    suite.memo("memo/dominoes-14x14", tiling("##", 14, 14));
    suite.sample("memo/sample-dominoes-12x12", tiling("##", 12, 12), 1000);
    suite.cheapest("costs/queens-18", priced(queens(18)));
    suite.cheapest("costs/two-per-line-18", priced(two_per_line(18)));
    suite.cheapest("costs/random-60x600", priced(planted(60, 600)));
    suite.sudokus("sudoku/hard-100", sudoku::hard(100));
    suite.sudokus("sudoku/minimal-200", sudoku::minimal(200));
    suite.load("load/options-200000", 200_000, true);
    suite.load("load/options-1000000", 1_000_000, false);
    suite.long_run("long/queens-17", queens(17));

    table::print(&suite.races);
}

struct Suite {
    criterion: Criterion,
    races: Vec<Race>,
}

fn alone(engine: Engine) -> Settings {
    Settings::new().threads(1).engine(engine)
}

/// Each peer that can state these problems, adding up their solutions, to a most for each.
fn peers_on(instances: &[Instance], most: u64) -> Vec<Contestant<'static>> {
    let enter = |(name, prepare): (_, Peer)| {
        let counters: Vec<_> = instances.iter().map(prepare).collect::<Option<_>>()?;
        Some(contestant(name, move || counters.iter().map(|count| count(most)).sum::<u64>()))
    };
    PEERS.into_iter().filter_map(enter).collect()
}

impl Suite {
    fn race(&mut self, name: &str, contestants: &[Contestant<'_>]) {
        self.races.push(Race::run(&mut self.criterion, name, contestants));
    }

    /// Races our engines against others.
    fn engines<T: ToString>(
        &mut self,
        name: &str,
        others: Vec<Contestant<'_>>,
        run: impl Fn(Settings) -> T,
    ) {
        let run = &run;
        let ours = ENGINES.map(|(name, engine)| contestant(name, move || run(alone(engine))));
        let mut all = Vec::from(ours);
        for (name, run) in others {
            all.push((name, run));
        }
        self.race(name, &all);
    }

    fn count(&mut self, name: &str, instance: Instance) {
        self.engines(name, peers_on(std::slice::from_ref(&instance), u64::MAX), |settings| {
            instance.build().solver().with(settings).count().unwrap()
        });
    }

    /// Visits solutions, up to a most. Ours come as sorted lists; the peers' are not read out.
    fn list(&mut self, name: &str, instance: Instance, most: u64) {
        self.engines(name, peers_on(std::slice::from_ref(&instance), most), |settings| {
            let problem = instance.build();
            let mut seen = 0;
            let report = problem.solver().with(settings).visit(|solution| {
                std::hint::black_box(solution);
                seen += 1;
                if seen == most { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            });
            assert_eq!(report.unwrap().is_complete(), seen < most);
            seen
        });
    }

    /// One solution for each of several problems, since the time for any one is a matter of luck.
    fn first(&mut self, name: &str, instances: impl Iterator<Item = Instance>) {
        let instances: Vec<_> = instances.collect();
        self.engines(name, peers_on(&instances, 1), |settings| {
            let is_solved = |instance: &&Instance| {
                let problem = instance.build();
                let solution = problem.solver().with(settings.clone()).first().unwrap();
                solution.is_some_and(|solution| problem.check(solution.options()).is_ok())
            };
            instances.iter().filter(is_solved).count()
        });
    }

    /// Proves each solution unique. The peers have no givens, so each puzzle reaches them as a
    /// problem of its own, already rid of all that its clues rule out.
    fn sudokus(&mut self, name: &str, puzzles: Vec<Vec<usize>>) {
        let rules = sudoku::rules(3);
        let reduced: Vec<_> = puzzles.iter().map(|clues| rules.after(clues)).collect();
        self.engines(name, peers_on(&reduced, 2), |settings| {
            let problem = rules.build();
            let is_unique = |clues: &&Vec<usize>| {
                let solver = problem.solver().with(settings.clone()).given(clues.iter().copied());
                matches!(solver.uniqueness().unwrap(), Uniqueness::One(_))
            };
            puzzles.iter().filter(is_unique).count()
        });
    }

    /// A count that no peer could finish.
    fn memo(&mut self, name: &str, instance: Instance) {
        let count = || instance.build().solver().with(alone(Engine::Auto)).count().unwrap();
        self.race(name, &[contestant("auto", count)]);
    }

    fn sample(&mut self, name: &str, instance: Instance, samples: usize) {
        let sample = || {
            let problem = instance.build();
            let report = problem.solver().with(alone(Engine::Auto)).solve(Goal::Sample(samples));
            report.unwrap().solutions().len()
        };
        self.race(name, &[contestant("auto", sample)]);
    }

    /// The least cost. The peers have no costs, so our dancing links is the second opinion.
    fn cheapest(&mut self, name: &str, instance: Instance) {
        let least = |settings| {
            instance.build().solver().with(settings).minimise().first().unwrap().unwrap().cost()
        };
        self.engines(name, vec![contestant("links", || least(alone(Engine::Links)))], least);
    }

    /// From DLX text in memory to a problem. Of the peers, only `dlx` reads text.
    fn load(&mut self, name: &str, options: usize, with_peer: bool) {
        let text = LazyCell::new(|| {
            let mut text = Vec::new();
            format::write_dlx_numbered(&planted(options / 10, options).build(), &mut text).unwrap();
            String::from_utf8(text).unwrap()
        });
        let read = || format::read_dlx(text.as_bytes()).unwrap().problem().option_count();
        let both = [contestant("auto", read), contestant("dlx", || peers::dlx_load(&text))];
        self.race(name, &both[..1 + usize::from(with_peer)]);
    }

    /// Two threads against one, and the price of a progress callback with a save every second.
    /// The count must take long enough for both to happen.
    fn long_run(&mut self, name: &str, instance: Instance) {
        let problem = instance.build();
        let folder = tempfile::tempdir().unwrap();
        let count = |settings| problem.solver().with(settings).count().unwrap();
        let watched = || {
            let path = folder.path().join("checkpoint");
            let nodes = Arc::new(AtomicU64::new(0));
            let shown = nodes.clone();
            let settings = alone(Engine::Auto)
                .progress(move |progress| shown.store(progress.nodes(), Ordering::Relaxed))
                .checkpoint(&path)
                .checkpoint_every(Duration::from_secs(1));
            let count = count(settings);
            assert!(nodes.load(Ordering::Relaxed) > 0, "progress was reported");
            std::fs::remove_file(path).unwrap();
            count
        };
        let contestants = [
            contestant("two threads", || count(Settings::new().threads(2))),
            contestant("auto", || count(alone(Engine::Auto))),
            contestant("watched", watched),
        ];
        self.race(name, &contestants);
    }
}
