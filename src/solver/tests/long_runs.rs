//! Limits, checkpoints and shards.

use std::ops::ControlFlow;

use super::cases::{Case, Seed, iterated, settings, visited};
use super::check;
use super::detection::planted_case;
use super::symmetry::symmetric_case;
use crate::{Engine, Goal, Report, Settings, Solver, Stop, Symmetry, merge};

/// A case, and what kind of question to ask of it.
struct Question {
    case: Case,
    group: Option<Symmetry>,
    projection: Option<Vec<usize>>,
    classes: bool,
    minimise: bool,
    goal: Goal,
}

impl Question {
    fn new(seed: Seed) -> Question {
        let (mut case, group) = match seed.0 % 3 {
            0 => (Case::new(seed), None),
            1 => (planted_case(seed).0, None),
            _ => Some(symmetric_case(seed)).map(|(case, group)| (case, Some(group))).unwrap(),
        };
        let projects = case.random.below(4) == 0;
        let projection = projects.then(|| case.draft.some_primary_items(&mut case.random));
        let classes = group.is_some() && case.random.below(2) == 0;
        let goals = [Goal::BySize, if classes { Goal::BySize } else { Goal::Marginals }];
        let goal = goals.get(case.random.below(7)).copied().unwrap_or(Goal::Count);
        Question { minimise: case.random.below(3) == 0, case, group, projection, classes, goal }
    }

    fn settings(&mut self, counts: bool) -> Settings {
        let counts = counts && self.goal == Goal::Count;
        let memo = counts && !self.minimise && !self.classes && self.projection.is_none();
        let engines = [Engine::Auto, Engine::Links, Engine::Bits, Engine::Memo];
        let engine = engines[self.case.random.below(3 + usize::from(memo))];
        settings(&mut self.case.random, engine)
    }

    fn solver(&self, settings: Settings) -> Solver<'_, usize, (), usize> {
        let mut solver = self.case.solver(settings);
        if let Some(group) = &self.group {
            solver = solver.symmetry(group);
        }
        if let Some(items) = &self.projection {
            solver = solver.project(items.clone());
        }
        solver = if self.classes { solver.up_to_symmetry() } else { solver };
        if self.minimise { solver.minimise() } else { solver }
    }

    fn count(&self, settings: Settings) -> Report<()> {
        self.solver(settings).solve(self.goal).unwrap().map(drop)
    }
}

/// A folder in memory if there is one, since every save is synced.
fn folder() -> tempfile::TempDir {
    tempfile::tempdir_in("/dev/shm").or_else(|_| tempfile::tempdir()).unwrap()
}

#[test]
fn a_count_resumed_at_node_limits_is_exact() {
    fn property(seed: Seed) {
        let mut question = Question::new(seed);
        let folder = folder();
        let whole = question.count(Settings::new());
        let most = 1 + question.case.random.below(12) + whole.nodes as usize / 20;
        // This threshold decides what a factor is, so all runs must share it.
        let least_factor = question.settings(true).tuning.least_factor;
        for run in 0.. {
            let nodes = 1 + question.case.random.below(most) as u64;
            let mut settings = question.settings(true).node_limit(nodes);
            settings.tuning.least_factor = least_factor;
            let report = question.count(settings.checkpoint(folder.path().join("saved")));
            if report.is_complete() {
                assert_eq!((report.counts, report.marginals), (whole.counts, whole.marginals));
                return assert_eq!((report.count, report.value), (whole.count, whole.value));
            }
            assert!(report.count <= whole.count && run < 100_000);
            assert!(report.bound.zip(whole.value).is_none_or(|(bound, best)| bound <= best));
        }
    }
    check(1000, property as fn(Seed));
}

#[test]
fn a_visit_resumed_at_any_limit_repeats_nothing() {
    fn property(seed: Seed) {
        let mut question = Question::new(seed);
        let folder = folder();
        let whole = visited(&question.solver(Settings::new()));
        let mut seen = Vec::new();
        loop {
            let random = &mut question.case.random;
            let [nodes, limit] = [20, 3].map(|n| 1 + random.below(n + whole.len() / 10) as u64);
            let settings = question.settings(false).node_limit(nodes).solution_limit(limit);
            let solver = question.solver(settings.checkpoint(folder.path().join("saved")));
            let before = seen.len();
            let report = solver.visit(|solution| {
                seen.push(solution.options().to_vec());
                ControlFlow::Continue(())
            });
            let report = report.unwrap();
            assert_eq!(*report.count().unwrap(), seen.len() as u64);
            assert!(seen.len() - before <= limit as usize);
            assert!(
                report.stop() != Some(Stop::Solutions) || seen.len() - before == limit as usize
            );
            if report.is_complete() {
                break;
            }
        }
        seen.sort();
        assert!(seen.len() == whole.len() && seen.windows(2).all(|pair| pair[0] != pair[1]));
        assert!(seen == whole || question.projection.is_some() || question.classes);
    }
    check(600, property as fn(Seed));
}

#[test]
fn a_shards_iterator_gives_what_its_visit_shows() {
    fn property(seed: Seed) {
        let mut question = Question::new(seed);
        let parts = [2, 3, 40][question.case.random.below(3)];
        let settings = question.settings(false).shard(1 + question.case.random.below(2), parts);
        let solver = question.solver(settings);
        let visited = visited(&solver);
        let iterated = iterated(&solver);
        assert!(
            visited == iterated || question.projection.is_some() && visited.len() == iterated.len()
        );
    }
    check(2000, property as fn(Seed));
}

#[test]
fn shards_merge_to_the_whole_answer() {
    fn property(seed: Seed) {
        let mut question = Question::new(seed);
        let folder = folder();
        let whole = question.count(Settings::new());
        // Many shards are cut by another rule than few.
        let parts = if seed.0.is_multiple_of(31) { 33 } else { 1 + question.case.random.below(5) };
        let files: Vec<_> = (1..=parts).map(|part| folder.path().join(part.to_string())).collect();
        let lists = question.case.random.below(3) == 0;
        // This threshold shapes the cut, so all shards must share it.
        let symmetry_share = question.settings(false).tuning.symmetry_share;
        for (part, file) in (1..).zip(&files) {
            let mut settings = question.settings(!lists).shard(part, parts).checkpoint(file);
            settings.tuning.symmetry_share = symmetry_share;
            let solver = question.solver(settings);
            let visit = || solver.visit(|_| ControlFlow::Continue(()));
            let report = if lists { visit() } else { solver.solve(question.goal) };
            assert!(report.unwrap().is_complete());
        }
        let merged = merge(&files).unwrap();
        let report = merged.report();
        assert_eq!((&report.count, report.value), (&whole.count, whole.value));
        assert!(lists || (&report.counts, &report.marginals) == (&whole.counts, &whole.marginals));
        let counts = !lists && question.goal == Goal::Count;
        assert!(!counts || report.solutions.len() == whole.solutions.len());
        assert!(
            report.solution().is_none_or(|groups| question.case.solutions.contains(&groups[0]))
        );
    }
    check(2000, property as fn(Seed));
}
