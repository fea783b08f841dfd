//! Stopping, saving and resuming.
//!
//! The fixtures are files of format 1, saved in mid-search. Users have such files, so every later
//! release must resume them: never write them anew.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::shell::{ENDLESS, QUESTIONS, Shell, count};

#[test]
fn a_stopped_count_prints_no_number() {
    let shell = Shell::new();
    let line = format!("{ENDLESS} --time-limit 0.05");
    assert_eq!(shell.run(&line).ends(3).says("stopped: the time limit").out, "");
    assert_eq!(shell.run(&format!("{line} --json")).ends(3).answer()["status"], "stopped");
}

#[test]
fn a_stopped_optimum_is_found_but_not_proved() {
    let (shell, line) = (Shell::new(), "dominate 40 --time-limit 0.05");
    assert!(shell.run(line).ends(3).out.contains("found, but not proved optimal"));
    let answer = shell.run(&format!("{line} --json")).ends(3).answer();
    assert_eq!(answer["optimal"], false);
    assert!(answer["bound"].as_i64().unwrap() < answer["value"].as_i64().unwrap());
    assert_eq!(answer["value"], answer["solution"][0].as_array().unwrap().len());
}

#[test]
fn giving_up_is_not_taken_for_no_solution() {
    let shell = Shell::new();
    let ran = shell.run("dominate 40 --size 19 --time-limit 0").ends(3);
    assert_eq!(ran.out, "No solution was found before the search stopped.\n");
    assert!(shell.run("graph 20 --piece knight --time-limit 0").ends(3).out.contains("unknown"));
}

#[test]
fn a_checkpoint_changes_no_answer_and_keeps_a_finished_one() {
    for (question, value, solutions) in QUESTIONS {
        let (shell, line) = (Shell::new(), format!("{question} --count --checkpoint saved"));
        let (answer, saved) = (shell.json(&line), shell.read("saved"));
        assert_eq!((&answer["value"], count(&answer)), (&json!(value), solutions), "{question}");
        assert_eq!(shell.json(&line), answer, "{question}");
        assert_eq!(shell.read("saved"), saved, "{question}");
    }
}

#[test]
fn a_listing_that_was_stopped_repeats_nothing() {
    let shell = Shell::new();
    let page = |threads| {
        let line =
            format!("independent 8 --limit 25 --json --checkpoint saved --threads {threads}");
        shell.run(&line).ends(0).listed()
    };
    let pages = [1, 2, 3, 4, 1].map(page);
    assert_eq!(pages.each_ref().map(Vec::len), [25, 25, 25, 17, 0]);
    assert_eq!(BTreeSet::from_iter(pages.concat()).len(), 92);
}

/// Resumes a fixture with each engine, having checked that its work is taken up and not redone.
fn resumed(line: &str, nodes: u64, check: impl Fn(&Shell, Value)) {
    for flags in ["--engine links --threads 1", "--engine bits --threads 2", "--threads 3"] {
        let shell = Shell::new();
        let saved = shell.run(&format!("{line} --json --time-limit 0")).ends(3).answer();
        assert_eq!(saved["nodes"], nodes, "{line}");
        check(&shell, shell.json(&format!("{line} {flags}")));
    }
}

#[test]
fn a_count_of_format_1_resumes() {
    resumed("cover langford.dlx --count --checkpoint count.ckpt", 363213, |_, answer| {
        assert_eq!(count(&answer), 35584);
    });
}

#[test]
fn a_count_under_symmetry_of_format_1_resumes() {
    resumed("independent 12 --count --checkpoint queens.ckpt", 32538, |_, answer| {
        assert_eq!(count(&answer), 14200);
    });
}

#[test]
fn an_optimum_of_format_1_resumes() {
    resumed("cover langford.dlx --min --checkpoint optimum.ckpt", 126, |shell, answer| {
        assert_eq!(answer["value"], shell.json("cover langford.dlx --min")["value"]);
        assert_eq!(answer["optimal"], true);
    });
}

/// It also shows that this release cuts the shards as the first did.
#[test]
fn shards_of_format_1_merge_with_new_ones() {
    let shard = |part| {
        format!("cover langford.dlx --count --shard {part}/3 --checkpoint shard-{part}.ckpt")
    };
    resumed(&shard(2), 175600, |shell, _| {
        shell.text(&shard(3));
        assert_eq!(shell.text("merge shard-1.ckpt shard-2.ckpt shard-3.ckpt"), "35584\n");
    });
}

#[test]
fn a_damaged_file_is_refused_and_left_alone() {
    let shell = Shell::new();
    let good = shell.read("count.ckpt");
    let without_a_trail = good.lines().enumerate().filter(|&(number, _)| number != 4);
    for (text, cause) in [
        (String::new(), "not a checkpoint"),
        (shell.read("menu.dlx"), "not a checkpoint"),
        (good[..good.len() / 2].into(), "damaged"),
        (good.replacen(" open ", " open 1", 1), "damaged"),
        (without_a_trail.flat_map(|(_, line)| [line, "\n"]).collect(), "damaged"),
        (good.replacen("checkpoint 1", "checkpoint 4", 1), "bad:1: it is in format 4"),
    ] {
        shell.write("bad", &text);
        shell.refuses("cover langford.dlx --count --checkpoint bad", cause);
        shell.refuses("merge bad", cause);
        assert_eq!(shell.read("bad"), text);
    }
}

#[test]
fn a_file_of_another_search_is_refused_and_left_alone() {
    let shell = Shell::new();
    let good = shell.read("count.ckpt");
    for (line, cause) in [
        ("cover menu.dlx --count", "another problem or question"),
        ("cover langford.dlx", "another problem or question"),
        ("cover langford.dlx --all", "another problem or question"),
        ("cover langford.dlx --count --min", "another problem or question"),
        ("cover langford.dlx --count --forbid 0", "another problem or question"),
        ("dominate 5 --count", "another problem or question"),
        ("cover langford.dlx --count --shard 1/3", "without shards"),
    ] {
        shell.refuses(&format!("{line} --checkpoint count.ckpt"), cause);
        assert_eq!(shell.read("count.ckpt"), good);
    }
    shell.refuses("cover langford.dlx --count --shard 3/3 --checkpoint shard-2.ckpt", "shard 2/3");
}
