//! What each subcommand and each flag prints.

use std::collections::BTreeSet;

use serde_json::json;

use crate::shell::{QUESTIONS, Shell, count};

#[test]
fn every_question_is_solved_counted_listed_and_sampled() {
    let shell = Shell::new();
    for (question, value, solutions) in QUESTIONS {
        assert_eq!(shell.text(&format!("{question} --count")), format!("{solutions}\n"));
        let listing = shell.run(&format!("{question} --all --json")).ends(0);
        let all = BTreeSet::from_iter(listing.listed());
        assert_eq!([all.len(), listing.out.lines().count() - 1], [solutions as usize; 2]);

        let [first, counted, sampled] =
            ["", "--count", "--sample 3"].map(|flag| shell.json(&format!("{question} {flag}")));
        assert_eq!([count(&counted), count(&listing.answer())], [solutions; 2], "{question}");
        for answer in [&first, &counted, &sampled, &listing.answer()] {
            assert_eq!(answer["status"], "complete", "{question}");
            assert_eq!(answer["value"], json!(value), "{question}");
            assert_eq!(answer["solution"].is_null(), solutions == 0, "{question}");
            assert_eq!(answer["fingerprint"], first["fingerprint"], "{question}");
            assert_eq!(answer["version"], env!("CARGO_PKG_VERSION"));
        }
        let samples = sampled["solutions"].as_array().unwrap();
        assert_eq!(samples.len(), if solutions == 0 { 0 } else { 3 }, "{question}");
        if !question.contains("--up-to-symmetry") {
            assert!(samples.iter().all(|sample| all.contains(&sample.to_string())), "{question}");
        }
    }
}

#[test]
fn engines_threads_and_memory_change_no_count() {
    let shell = Shell::new();
    for engine in ["auto", "links", "bits", "memo"] {
        for flags in ["--threads 1", "--threads 3 --memory 4K"] {
            let line = format!("dominate 6 --size 4 --count --engine {engine} {flags}");
            assert_eq!(shell.text(&line), shell.text("dominate 6 --size 4 --count"), "{line}");
        }
    }
    shell.refuses("cover menu.dlx --count --engine orbits", "no engine of orbits");
}

#[test]
fn solutions_are_squares_vertices_or_options() {
    let shell = Shell::new();
    let solution = |line| shell.json(line)["solution"].clone();
    assert_eq!(solution("independent 4 --given b1"), json!([[[0, 1], [1, 3], [2, 0], [3, 2]]]));
    assert_eq!(solution("independent --graph pentagon.col --given 1 --forbid 3"), json!([[1, 4]]));
    assert_eq!(solution("cover menu.dlx --given 3"), json!([1, 3]));
    assert_eq!(solution("cover menu.dlx --given 0,2"), json!(null));
    assert_eq!(solution("armies 3").as_array().unwrap().len(), 2);
    assert_eq!(solution("colour 5").as_array().unwrap().len(), 5);
}

#[test]
fn a_person_sees_a_diagram_or_the_items() {
    let shell = Shell::new();
    let centre = "3 . . .\n2 . Q .\n1 . . .\n  a b c\n1 queen: proved optimal.\n";
    assert_eq!(shell.text("dominate 3"), centre);
    assert_eq!(shell.text("dominate 4 --size 1"), "No solution.\n");
    let cheapest = "1: b x:red |4\n3: a |-1\ncost 3: proved optimal.\n";
    assert_eq!(shell.text("cover menu.dlx --min"), cheapest);
    shell.run("independent 200").ends(0).says("note: the placement comes from a construction");
}

#[test]
fn the_best_come_in_order() {
    let shell = Shell::new();
    let cheapest = shell.json("cover menu.dlx --best 2");
    assert_eq!(cheapest["solutions"], json!([[1, 3], [2]]));
    assert_eq!(cheapest["values"], json!([3, 6]));
    assert_eq!(shell.json("cover menu.dlx --best 9 --max")["values"], json!([7, 6, 3]));
}

#[test]
fn a_seed_decides_the_sample() {
    let shell = Shell::new();
    let sample = |seed| shell.text(&format!("independent 8 --sample 9 --seed {seed}"));
    assert_eq!(sample(1), sample(1));
    assert_ne!(sample(1), sample(2));
}

#[test]
fn reaching_the_limit_is_a_stop_but_no_failure() {
    let ran = Shell::new().run("independent 8 --limit 5 --json").ends(0);
    assert_eq!(ran.listed().len(), 5);
    assert_eq!(ran.answer()["status"], "stopped");
}

#[test]
fn only_an_optimum_has_a_bound() {
    let shell = Shell::new();
    let least = shell.json("dominate 5");
    assert_eq!((&least["bound"], &least["optimal"]), (&json!(3), &json!(true)));
    for line in ["dominate 5 --size 3 --best 2", "dominate 4 --total --independent"] {
        let answer = shell.json(line);
        assert_eq!(answer.get("bound").or(answer.get("optimal")), None, "{line}");
    }
}

#[test]
fn the_pursuit_has_a_winner() {
    let shell = Shell::new();
    for (board, winner, plies) in [("5", "white", 9), ("4x7", "black", 16)] {
        let answer = shell.json(&format!("pursuit {board}"));
        assert_eq!((&answer["winner"], &answer["value"]), (&json!(winner), &json!(plies)));
    }
    assert!(shell.text("pursuit 5").ends_with("White wins in 9 plies.\n"));
}

#[test]
fn a_graph_has_its_facts() {
    let shell = Shell::new();
    let facts = |place| {
        let answer = shell.json(&format!("graph {place}"));
        let cycle = answer["hamiltonian_cycle"].as_array().map(Vec::len);
        json!([
            answer["vertices"],
            answer["edges"],
            answer["complete"],
            answer["biconnected"],
            cycle
        ])
    };
    assert_eq!(facts("8"), json!([64, 728, false, true, 64]));
    assert_eq!(facts("3 --piece knight"), json!([9, 8, false, false, null]));
    assert_eq!(facts("1x3 --cylinder --piece king"), json!([3, 3, true, true, 3]));
    assert_eq!(facts("--graph pentagon.col"), json!([5, 5, false, true, 5]));
}

#[test]
fn an_estimate_is_exact_for_a_short_search_and_quick_for_an_endless_one() {
    let shell = Shell::new();
    let short = &shell.json("independent 6 --estimate")["estimate"];
    assert_eq!((&short["solutions"], &short["probes"]), (&json!(4.0), &json!(0)));
    let endless = &shell.json("independent 24 --size 24 --estimate")["estimate"];
    assert!((1e13..4e15).contains(&endless["solutions"].as_f64().unwrap()), "{endless}");
    assert!(endless["nodes"].as_f64() > Some(1e10) && endless["seconds"].as_f64() > Some(100.0));
}

#[test]
fn bad_usage_is_refused_with_its_cause() {
    let shell = Shell::new();
    for (line, cause) in [
        ("", "Usage"),
        ("dominate", "<BOARD>"),
        ("dominate 0", "at least one row"),
        ("dominate 8x", "not a board size"),
        ("dominate 8 --graph pentagon.col", "cannot be used with"),
        ("dominate 8 --torus --cylinder", "cannot be used with"),
        ("dominate 8 --count --all", "cannot be used with"),
        ("dominate 5 --given z9", "off the 5x5 board"),
        ("dominate 5 --threads 0", "from 1 to"),
        ("dominate 5 --time-limit soon", "number of seconds"),
        ("dominate 5 --memory lots", "give a size"),
        ("dominate 5 --shard 0/4", "from 1 to N"),
        ("dominate 5 --shard 5/4", "from 1 to N"),
        ("dominate 5 --shard 1/2 --size 3 --sample 1", "cannot be sharded"),
        ("dominate 5 --checkpoint-every 1", "--checkpoint <FILE>"),
        ("dominate 5 --svg -", "name a file"),
        ("dominate 5 --emit dlx", "needs --size"),
        ("dominate 5 --break-symmetry", "goes with --emit cnf"),
        ("dominate --graph pentagon.col --given 6", "give 1 to 5"),
        ("dominate --graph pentagon.col --size 2 --emit cnf --break-symmetry", "goes with a board"),
        ("colour 4 --given a1", "none can be given"),
        ("unattacked 5", "--size"),
        ("boundary 4 --size 2 --kind edge", "--min|--max"),
        ("pursuit 1000", "too large"),
        ("cover menu.dlx --given 4", "no option 4"),
        ("cover menu.dlx --min --max", "cannot be used with"),
        ("cover menu.dlx --svg menu.svg", "--svg draws boards"),
    ] {
        shell.refuses(line, cause);
    }
}
