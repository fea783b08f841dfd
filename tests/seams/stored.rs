//! A checkpoint says what it belongs to, and is never misread or shared.

use std::fs;
use std::ops::ControlFlow;
use std::path::Path;

use quadrille::adapter::{Session, Subject};
use quadrille::{Builder, Count, Engine, Error, Goal, Report, Settings, Stop, merge};

use crate::{pairings, queens};

/// Counts ten queens as an adapter would, which claims this version for its encoding.
fn ten_queens(settings: &Settings, version: u32, is_altered: bool) -> Result<Report<()>, Error> {
    let mut session = Session::open(settings, Subject::new("queens 10", 10).encoding(version))?;
    let step = if is_altered || session.encoding() > 1 { 37 } else { 1 };
    let problem = queens(10, (0..100).map(|place| place * step % 100));
    let report = session.solve(&problem.solver(), Goal::Count)?.map(drop);
    session.close(report, |()| Vec::new())
}

fn saved(path: &Path) -> Settings {
    Settings::new().checkpoint(path)
}

#[track_caller]
fn assert_refused<T>(result: Result<T, Error>, cause: &str) {
    let Err(Error::Checkpoint(error)) = result else { panic!("it was not refused") };
    assert!(error.to_string().contains(cause) && !error.is_write_failure(), "{error}");
}

#[test]
fn an_altered_encoding_does_not_resume() {
    for nodes in [500, u64::MAX] {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("saved");
        let _ = ten_queens(&saved(&file).node_limit(nodes), 1, false).unwrap();
        let before = fs::read(&file).unwrap();
        assert_refused(ten_queens(&saved(&file), 1, true), "unknown stage");
        assert_eq!(fs::read(&file).unwrap(), before);
    }
}

#[test]
fn a_new_version_resumes_an_old_one_and_not_the_reverse() {
    let folder = tempfile::tempdir().unwrap();
    let [old, new] = ["old", "new"].map(|name| saved(&folder.path().join(name)));
    assert!(!ten_queens(&old.clone().node_limit(500), 1, false).unwrap().is_complete());
    assert_eq!(*ten_queens(&old, 2, false).unwrap().count().unwrap(), 724);
    assert!(ten_queens(&new, 2, false).unwrap().is_complete());
    assert_refused(ten_queens(&new, 1, false), "its encoding is queens 2");
}

#[test]
fn shards_of_different_encodings_do_not_merge() {
    let merged = |version, is_altered, is_beside: bool| {
        let folders = [(); 2].map(|()| tempfile::tempdir().unwrap());
        let files =
            [folders[0].path().join("1"), folders[usize::from(!is_beside)].path().join("2")];
        assert!(ten_queens(&saved(&files[0]).shard(1, 2), 1, false)?.is_complete());
        assert!(ten_queens(&saved(&files[1]).shard(2, 2), version, is_altered)?.is_complete());
        merge(&files)
    };
    assert_refused(merged(1, true, true), "another encoding or cut");
    assert_refused(merged(2, false, false), "its encoding is queens 2, but that of");
    // A new shard takes up the encoding of those beside it.
    assert_eq!(*merged(2, false, true).unwrap().report().count().unwrap(), 724);
}

#[test]
fn many_shards_share_out_the_solutions_and_each_cuts_only_its_own() {
    let problem = queens(9, 0..81);
    let mirror = problem.symmetry().map_payloads(|&square| 80 - square).build().unwrap();
    for parts in [33, 1000] {
        for solver in [problem.solver(), problem.solver().symmetry(&mirror)] {
            let part =
                |part| solver.clone().with(Settings::new().shard(part, parts)).count().unwrap();
            assert_eq!((1..=parts).map(part).fold(Count::default(), |sum, n| sum + n), 352);
        }
    }
    // Cutting all of this tree for a million shards would take minutes.
    let problem = queens(16, 0..256);
    let settings = Settings::new().shard(7, 1_000_000);
    assert!(problem.solver().with(settings).count().unwrap() < 1000);
}

/// Stored shards rest on this: a change needs a new version of the cut.
#[test]
fn many_shards_are_cut_as_they_were() {
    let problem = queens(11, 0..121);
    let counts = [1, 20, 40].map(|part| {
        let settings = Settings::new().no_symmetry().shard(part, 40);
        problem.solver().with(settings).count().unwrap().to_string()
    });
    assert_eq!(counts, ["64", "75", "67"]);
}

/// Stored shards rest on this: a change needs a new version of the group `orbits`, or of the cut.
#[test]
fn shards_under_a_detected_group_are_cut_as_they_were() {
    let folder = tempfile::tempdir().unwrap();
    let cuts = [queens(10, 0..100), queens(11, (0..121).rev())].map(|problem| {
        let file = folder.path().join(problem.option_count().to_string());
        let count = problem.solver().with(saved(&file).shard(2, 3)).count().unwrap();
        let text = fs::read_to_string(file).unwrap();
        assert!(text.contains("\ncut splitter 1\ngroup orbits 1\n"), "{text}");
        let cut = text.lines().find_map(|line| line.strip_prefix("part "));
        format!("{count} {}", &cut.unwrap()[33..])
    });
    assert_eq!(
        cuts,
        ["232 3a58da848c47b57ca4c8ad44c6ada2e8", "932 456fff61e6deb69e19a1e720767a061c"]
    );
}

/// Stored counts of classes rest on this: a change needs a new version of the group `orbits`.
#[test]
fn classes_are_counted_in_the_stages_that_they_were() {
    let folder = tempfile::tempdir().unwrap();
    let problem = queens(8, 0..64);
    let stages = |engine: Engine| {
        let file = folder.path().join(engine.name());
        let solver = problem.solver().up_to_isomorphism().with(saved(&file).engine(engine));
        assert_eq!(solver.count().unwrap(), 12);
        let text = fs::read_to_string(file).unwrap();
        let keys = text.lines().filter_map(|line| Some(&line.strip_prefix("stage ")?[..8]));
        Vec::from_iter(keys.map(String::from))
    };
    assert_eq!(stages(Engine::Backtracking), ["83d30c3c"]);
    // A diagram meets no class, so it also counts what each symmetry fixes.
    assert_eq!(
        stages(Engine::Diagram),
        ["6b625c60", "83d30c3c", "a56da6b9", "be0b620d", "d4480283"]
    );
}

#[test]
fn a_factored_count_goes_on_under_any_engine() {
    let mut builder = Builder::new();
    builder.primary(0..26);
    for players in [0..12, 12..26] {
        for (a, b) in players.clone().flat_map(|b| (players.start..b).map(move |a| (a, b))) {
            builder.option((), [a, b]);
        }
    }
    let problem = builder.build().unwrap();
    for [first, then] in [[Engine::Auto, Engine::Links], [Engine::Links, Engine::Auto]] {
        let folder = tempfile::tempdir().unwrap();
        let count = |engine, nodes| {
            let settings = saved(&folder.path().join("saved")).engine(engine).node_limit(nodes);
            problem.solver().with(settings.threads(1)).solve(Goal::Count).unwrap()
        };
        let (stopped, recalled) = (count(first, 300), count(then, 0));
        assert_eq!(stopped.stop(), Some(Stop::Nodes));
        assert_eq!((recalled.nodes(), recalled.count()), (stopped.nodes(), stopped.count()));
        let last = if first == Engine::Auto { Engine::Bits } else { then };
        assert_eq!(*count(last, u64::MAX).count().unwrap(), 10_395 * 135_135);
    }
}

#[test]
fn two_searches_cannot_share_a_checkpoint() {
    let (problem, folder) = (pairings(6), tempfile::tempdir().unwrap());
    let solver = problem.solver().with(saved(&folder.path().join("saved")));
    let meanwhile = solver.visit(|_| {
        assert_refused(solver.visit(|_| ControlFlow::Continue(())), "another search is using it");
        ControlFlow::Break(())
    });
    assert_eq!(meanwhile.unwrap().stop(), Some(Stop::Visitor));
    assert!(solver.visit(|_| ControlFlow::Continue(())).unwrap().is_complete());
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1, "the lock is gone");
}

#[test]
fn a_checkpoint_that_cannot_be_saved_is_noticed_before_it_is_resumed() {
    let (problem, folder) = (pairings(40), tempfile::tempdir().unwrap());
    let settings = saved(&folder.path().join("saved"));
    let visit = |settings, visitor: fn() -> ControlFlow<()>| {
        problem.solver().with(settings).visit(|_| visitor()).map(drop)
    };
    visit(settings.clone(), || ControlFlow::Break(())).unwrap();
    fs::create_dir(folder.path().join("saved.saving")).unwrap();
    let resumed = visit(settings, || panic!("the search has begun"));
    assert!(matches!(resumed, Err(Error::Checkpoint(error)) if error.is_write_failure()));
}

#[test]
fn a_finished_sample_is_the_saved_one() {
    let (problem, folder) = (pairings(10), tempfile::tempdir().unwrap());
    let draw = |seed| {
        let solver = problem.solver().with(saved(&folder.path().join("saved")).seed(seed));
        let report = solver.solve(Goal::Sample(5)).unwrap();
        (report.seed(), report.into_solutions())
    };
    let drawn = draw(1);
    assert_eq!(drawn.0, Some(1));
    assert_eq!(draw(2), drawn);
}
