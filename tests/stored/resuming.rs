//! Whole searches that were stored, stopped or finished.

use std::fs;

use quadrille::Engine;
use serde_json::json;

use crate::cases::{AS_SAVED, Case, Way, each_case};
use crate::shell::Shell;

#[test]
fn a_stopped_search_goes_on_to_the_right_answer_in_any_way() {
    each_case(
        |case| case.has("stopped"),
        |case| {
            for way in case.ways() {
                case.restore(&["stopped"]);
                let run = case.ask("stopped", way);
                case.check(&run.answer);
                if case.asks("all") {
                    case.check_listing(&[case.printed("stopped"), run.listed].concat());
                }
                // What that run saved holds the answer too.
                let again = case.ask("stopped", AS_SAVED);
                case.check(&again.answer);
                assert!(again.listed.is_empty());
            }
        },
    );
}

/// The nodes of all the searches in a checkpoint.
fn stored_nodes(text: &str) -> u64 {
    let stages = text.lines().filter(|line| line.starts_with("stage "));
    stages.map(|line| line.rsplit(' ').next().unwrap().parse::<u64>().unwrap()).sum()
}

#[test]
fn a_saved_front_is_not_swept_again() {
    each_case(
        |case| case.name == "front",
        |case| {
            case.restore(&["stopped"]);
            let before = stored_nodes(&case.stored("stopped.ckpt").unwrap());
            let by_diagram = Way(Some(Engine::Diagram), 1);
            let nodes = |stem| case.ask(stem, by_diagram).answer["nodes"].as_u64().unwrap();
            let (rest, whole) = (nodes("stopped") - before, nodes("new"));
            assert!(rest < whole / 10 * 9, "{before} and {rest} nodes, for {whole}");
        },
    );
}

#[test]
fn a_finished_search_gives_its_answer_and_is_not_rewritten() {
    each_case(
        |_| true,
        |case| {
            case.restore(&["finished"]);
            let written = || fs::metadata(case.path("finished")).unwrap().modified().unwrap();
            let before = written();
            for way in case.ways() {
                let run = case.ask("finished", way);
                case.check(&run.answer);
                assert!(run.listed.is_empty());
                let text = fs::read_to_string(case.path("finished")).ok();
                assert_eq!((text, written()), (case.stored("finished.ckpt"), before), "{way:?}");
            }
        },
    );
}

#[test]
fn a_finished_search_merges_alone_and_keeps_its_solution() {
    each_case(
        |case| !case.is_of_library() && !case.asks("sample"),
        |case| {
            case.restore(&["finished"]);
            let merged = case.shell.json(&case.merging(&["finished"]));
            case.check(&merged);
            let resumed = case.ask("finished", AS_SAVED).answer;
            // A finished listing shows no solution again.
            for field in ["fingerprint", "solution", "solutions"] {
                if case.asks("all") && field == "solution" {
                    continue;
                }
                assert_eq!(resumed[field], merged[field], "{field}");
            }
        },
    );
}

#[test]
fn a_stored_sample_keeps_its_size() {
    each_case(
        |case| case.asks("sample") && !case.is_of_library(),
        |case| {
            let size = case.arguments.rsplit(' ').next().unwrap().parse().ok();
            case.restore(&["stopped", "finished"]);
            for stem in ["stopped", "finished"] {
                let answer = case.ask(stem, AS_SAVED).answer;
                assert_eq!(answer["solutions"].as_array().map(Vec::len), size);
            }
        },
    );
}

/// The hash that a finished file has for its problem.
fn stored_fingerprint(case: &Case) -> Option<String> {
    let text = case.stored("finished.ckpt")?;
    Some(text.split_once("\nanswer ")?.1.split(' ').next()?.into())
}

#[test]
fn a_new_search_has_the_stored_answer_and_fingerprint() {
    each_case(
        |_| true,
        |case| {
            let answer = case.ask("new", Way(None, 2)).answer;
            case.check(&answer);
            if !case.is_of_library() {
                assert_eq!(answer["fingerprint"], stored_fingerprint(case).unwrap());
            }
        },
    );
}

/// Commit bb81bbf ended this ranking at the optimum, four short.
#[test]
fn a_ranking_that_was_cut_short_goes_on() {
    let shell = Shell::new();
    shell.write("short.ckpt", include_str!("../fixtures/format-1/short-ranking.ckpt"));
    let line = "boundary 4 --size 2 --kind outer --min --best 20 --checkpoint short.ckpt";
    let expected = json!([[11; 16].as_slice(), &[12; 4]].concat());
    assert_eq!(shell.json(line)["values"], expected);
    assert_eq!(shell.json("merge short.ckpt")["values"], expected);
}

/// Under version 2 of the group `orbits`, its first search did without the board's group.
#[test]
fn a_count_of_classes_goes_on_as_it_began() {
    let shell = Shell::new();
    shell.write("classes.ckpt", include_str!("../fixtures/format-3/classes-of-orbits-2.ckpt"));
    let line = "dominate 8 --count --up-to-symmetry --checkpoint classes.ckpt";
    assert_eq!(shell.json(line)["count"], "638");
}
