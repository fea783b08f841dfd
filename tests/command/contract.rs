//! The flags, exit statuses and JSON fields that the manual promises.

use serde_json::{Value, json};

use crate::shell::{ENDLESS, Shell};

const OUTPUT: &str = "--json --svg --threads --help";
const RUN: &str = "--engine --memory --seed --time-limit --checkpoint --checkpoint-every --shard";
const TASK: &str = "--count --all --limit --sample --best --estimate --emit";
const MOVES: &str = "--piece --torus --cylinder";
const ASKED: &str = "--graph --size --up-to-symmetry --break-symmetry";
const GIVENS: &str = "--given --forbid";

#[test]
fn every_subcommand_keeps_its_flags() {
    let question = [OUTPUT, RUN, TASK, MOVES, ASKED].join(" ");
    let subcommands: [(&str, &[&str]); 12] = [
        ("cover", &[RUN, TASK, GIVENS, "--json --threads --format --min --max"]),
        ("independent", &[&question, GIVENS]),
        ("dominate", &[&question, GIVENS, "--independent --total --diagonal"]),
        ("colour", &[&question]),
        ("color", &[&question]),
        ("irredundant", &[&question, GIVENS]),
        ("armies", &[&question, GIVENS, "--black"]),
        ("unattacked", &[&question, GIVENS]),
        ("boundary", &[&question, GIVENS, "--kind --min --max"]),
        ("pursuit", &[OUTPUT, MOVES]),
        ("graph", &[OUTPUT, RUN, MOVES, "--graph"]),
        ("merge", &[OUTPUT]),
    ];
    let shell = Shell::new();
    for (name, flags) in subcommands {
        let help = shell.text(&format!("{name} --help"));
        let words: Vec<_> = help.split(|c: char| c != '-' && !c.is_alphabetic()).collect();
        for flag in flags.join(" ").split(' ') {
            assert!(words.contains(&flag), "{name} {flag}");
        }
    }
}

#[test]
fn flags_keep_their_values() {
    let shell = Shell::new();
    shell.write("matrix.txt", "1 0\n0 1\n1 1\n");
    let counts = [
        ("cover menu.dlx --format dlx --engine auto --memory 512M --seed 7", 3),
        ("cover menu.dlx --engine links --time-limit 600.5 --given 1 --forbid 0,2", 1),
        ("cover menu.dlx --engine bits --checkpoint a.ckpt --checkpoint-every 0.5 --shard 1/1", 3),
        ("cover matrix.txt --format matrix --engine memo --memory 1G", 2),
        ("--threads 2 independent 4 --piece queen", 2),
        ("independent 3 --piece king", 1),
        ("independent 2x3 --piece rook", 6),
        ("independent 3 --piece bishop", 8),
        ("independent 3 --piece knight", 2),
        ("independent 5 --cylinder --given a1 --forbid c2,d5", 1),
        ("dominate 3 --diagonal", 1),
        ("boundary 3 --size 1 --kind outer --max", 1),
    ];
    for (line, count) in counts {
        assert_eq!(shell.text(&format!("{line} --count")), format!("{count}\n"), "{line}");
    }
    assert!(shell.text("--version").starts_with("quadrille "));
    assert!(shell.text("independent 4 --size 4 --emit cnf --break-symmetry").contains("p cnf "));
    shell.write("four.dlx", shell.text("independent 4 --size 4 --emit dlx"));
    assert_eq!(shell.text("cover four.dlx --count"), "2\n");
}

/// Stands for any value of its type, where a release is free to give another.
fn any(kind: &str) -> Value {
    json!(format!("any {kind}"))
}

fn fits(value: &Value, pattern: &Value) -> bool {
    match (pattern.as_str(), pattern.as_object()) {
        (Some("any number"), _) => value.is_number(),
        (Some("any string"), _) => value.is_string(),
        (Some("any array"), _) => value.is_array(),
        (_, Some(fields)) => {
            fields.iter().all(|(name, field)| value.get(name).is_some_and(|own| fits(own, field)))
        }
        _ => value == pattern,
    }
}

#[test]
fn answers_keep_their_fields() {
    let [number, string, array] = &["number", "string", "array"].map(any);
    let estimate = json!({
        "nodes": number, "nodes_error": 0.0, "solutions": 3.0, "solutions_error": 0.0,
        "seconds": number, "probes": 0,
    });
    let answers = [
        (
            "cover menu.dlx --min",
            json!({ "value": 3, "bound": 3, "optimal": true, "solution": [1, 3] }),
        ),
        (
            "cover menu.dlx --count",
            json!({ "value": null, "count": "3", "fingerprint": "95ec0f3ed94ea61f9b7237456971d1cb" }),
        ),
        ("cover menu.dlx --best 2", json!({ "solutions": [[1, 3], [2]], "values": [3, 6] })),
        (
            "cover menu.dlx --given 2 --sample 2",
            json!({ "solution": [2], "solutions": [[2], [2]], "values": [6, 6] }),
        ),
        ("cover menu.dlx --estimate", json!({ "solution": null, "estimate": estimate })),
        (
            "cover menu.dlx --count --shard 1/1 --checkpoint 1.ckpt",
            json!({ "count": "3", "shard": "1/1" }),
        ),
        ("merge 1.ckpt", json!({ "value": null, "count": "3", "solution": array })),
        ("dominate 3", json!({ "value": 1, "bound": 1, "optimal": true, "solution": [[[1, 1]]] })),
        ("independent 4 --given a2", json!({ "solution": [[[0, 2], [1, 0], [2, 3], [3, 1]]] })),
        ("independent 3 --size 3", json!({ "value": null, "solution": null })),
        ("independent 30", json!({ "value": 30, "notes": array })),
        ("independent --graph pentagon.col --given 1,3", json!({ "solution": [[1, 3]] })),
        ("armies 3 --given a1 --forbid c2", json!({ "solution": [[[0, 0]], [[2, 1]]] })),
        ("colour 1x2", json!({ "value": 2, "solution": [[[0, 0]], [[0, 1]]] })),
        (
            "boundary 3 --size 1 --kind edge --max --best 1",
            json!({ "solutions": [[[[1, 1]]]], "values": [8] }),
        ),
        (
            "pursuit 4",
            json!({
                "value": 7, "winner": "white", "solution": array,
                "fingerprint": "8fc58422ef5dd1d94895ba9cfd9f57a1",
            }),
        ),
        (
            "graph --graph pentagon.col",
            json!({
                "vertices": 5, "edges": 5, "complete": false, "biconnected": true,
                "hamiltonian_cycle": array, "solution": array,
            }),
        ),
    ];
    let always = json!({ "status": "complete", "nodes": number, "version": string });
    let shell = Shell::new();
    for (line, pattern) in answers {
        let answer = shell.json(line);
        assert!(fits(&answer, &always) && fits(&answer, &pattern), "{line}: {answer}");
    }
}

#[test]
fn listings_and_stops_keep_their_lines_and_statuses() {
    let shell = Shell::new();
    let stopped = json!({ "status": "stopped", "reason": any("string"), "count": any("string") });
    let all = shell.run("cover menu.dlx --given 2 --all --json").ends(0);
    assert_eq!((all.listed(), &all.answer()["count"]), (vec!["[2]".into()], &json!("1")));
    let limited = shell.run("cover menu.dlx --limit 1 --json").ends(0);
    assert!(limited.listed().len() == 1 && fits(&limited.answer(), &stopped), "{limited:?}");
    let timed = shell.run(&format!("{ENDLESS} --time-limit 0.05 --json")).ends(3);
    assert!(fits(&timed.answer(), &stopped), "{timed:?}");
    shell.refuses("cover nowhere.dlx", "nowhere.dlx");
    shell.run("dominate 3 --svg nowhere/a.svg").ends(1);
}
