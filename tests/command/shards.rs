//! `--shard` and `merge`.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::shell::{QUESTIONS, Shell, count};

/// Runs three shards, each in its own way, into the files `1`, `2` and `3`.
fn sharded(line: &str) -> Shell {
    let shell = Shell::new();
    for (part, engine) in (1..).zip(["auto", "links", "bits"]) {
        let flags = format!("--shard {part}/3 --threads {part} --engine {engine}");
        shell.text(&format!("{line} {flags} --checkpoint {part}"));
    }
    shell
}

fn merged(line: &str) -> Value {
    sharded(line).json("merge 3 1 2")
}

#[test]
fn shards_merge_to_the_whole_answer() {
    for (question, value, solutions) in QUESTIONS {
        let first = merged(question);
        assert_eq!(first["value"], json!(value), "{question}");
        assert_eq!(first["solution"].is_null(), solutions == 0, "{question}");
        for flag in ["--count", "--all"] {
            let answer = merged(&format!("{question} {flag}"));
            assert_eq!(answer["value"], json!(value), "{question} {flag}");
            assert_eq!(count(&answer), solutions, "{question} {flag}");
        }
    }
}

#[test]
fn a_merge_prints_what_the_whole_search_would() {
    for line in ["dominate 3", "dominate 4 --size 1", "dominate 5 --count"] {
        let shell = sharded(line);
        assert_eq!(shell.text("merge 1 2 3"), shell.text(line));
    }
    let shell = sharded("dominate 3");
    shell.text("merge 1 2 3 --svg merged.svg");
    assert!(shell.read("merged.svg").contains("<svg "));
}

#[test]
fn the_best_of_all_shards_are_ranked_together() {
    let answer = merged("cover menu.dlx --best 2");
    assert_eq!(answer["solutions"], json!([[1, 3], [2]]));
    assert_eq!(answer["values"], json!([3, 6]));
}

#[test]
fn shards_share_no_solution_and_claim_no_optimum() {
    let shell = Shell::new();
    let parts = [1, 2, 3, 4].map(|part| {
        let ran = shell.run(&format!("dominate 5 --all --json --shard {part}/4")).ends(0);
        assert_eq!(ran.answer()["shard"], format!("{part}/4"));
        assert_eq!(ran.answer()["optimal"], false);
        ran.listed()
    });
    assert_eq!((parts.concat().len(), BTreeSet::from_iter(parts.concat()).len()), (186, 186));
}

#[test]
fn a_merge_names_what_is_wrong() {
    let shell = sharded("dominate 5 --count");
    shell.run("dominate 5 --count --shard 3/3 --checkpoint early --time-limit 0").ends(3);
    shell.text("dominate 5 --count --shard 3/9 --checkpoint ninth");
    for (files, cause) in [
        ("1 3", "of 3 shards, missing: 2"),
        ("ninth", "missing: 1, 2, 4-9"),
        ("2 early", "missing: 1; unfinished: 3"),
        ("1 2 3 2", "shard 2/3 is repeated"),
        ("1 2 ninth", "ninth: it is shard 3/9 of another cut"),
        ("shard-1.ckpt 2 3", "2: it is from another problem or question"),
        ("1 2 absent", "absent: there is no such file"),
    ] {
        shell.refuses(&format!("merge {files}"), cause);
    }
}
