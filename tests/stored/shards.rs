//! Sets of shards that were stored half done.

use crate::cases::{Case, each_case};

/// The names of all the shards of a case.
fn stems(case: &Case) -> Vec<String> {
    (1..=case.shards).map(|part| part.to_string()).collect()
}

/// Keeps some of the stored shards, finishes them all, in several ways, and merges them.
fn finish(case: &Case, kept: &[impl AsRef<str>]) {
    case.restore(kept);
    let mut listed: Vec<_> = kept.iter().flat_map(|stem| case.printed(stem.as_ref())).collect();
    let ways = case.ways();
    for (place, stem) in stems(case).iter().enumerate().rev() {
        listed.extend(case.ask(stem, ways[place % ways.len()]).listed);
    }
    case.check(&case.shell.json(&case.merging(&stems(case))));
    if case.asks("all") {
        case.check_listing(&listed);
    }
}

#[test]
fn stored_shards_finish_and_merge() {
    each_case(
        |case| case.shards > 0,
        |case| {
            finish(case, &stems(case));
            assert_eq!(std::fs::read_to_string(case.path("1")).ok(), case.stored("1.ckpt"));
        },
    );
}

#[test]
fn new_shards_fit_a_finished_one_in_their_folder() {
    each_case(|case| case.shards > 0, |case| finish(case, &["1"]));
}

#[test]
fn new_shards_fit_a_stopped_one_in_their_folder() {
    each_case(|case| case.shards == 3 && case.has("2"), |case| finish(case, &["2"]));
}

#[test]
fn half_done_shards_are_not_merged() {
    each_case(
        |case| case.shards == 3 && case.has("2"),
        |case| {
            case.restore(&stems(case));
            case.shell.refuses(&case.merging(&["1", "2"]), "missing: 3; unfinished: 2");
        },
    );
}
