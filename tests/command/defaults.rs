//! Without further flags, an answer is that of the question asked, and no work is lost.

use serde_json::json;

use crate::shell::{Shell, count};

/// Dominoes on a square board, less some cells.
fn dominoes(side: usize, holes: &[usize]) -> String {
    let cells: Vec<usize> = (0..side * side).filter(|cell| !holes.contains(cell)).collect();
    let mut text: String = cells.iter().map(|cell| format!("c{cell} ")).collect();
    for &cell in &cells {
        for next in [cell + 1, cell + side] {
            if cells.contains(&next) && (next == cell + side || next % side > 0) {
                text += &format!("\nc{cell} c{next}");
            }
        }
    }
    text
}

#[test]
fn a_graph_is_answered_by_its_weights() {
    let shell = Shell::new();
    shell.write("path.col", "p edge 3 2\nn 2 100\ne 1 2\ne 2 3\n");
    assert_eq!(shell.json("dominate --graph path.col")["value"], 2);
    assert_eq!(shell.json("independent --graph path.col")["value"], 100);
    assert_eq!(shell.json("dominate --graph path.col --unweighted")["value"], 1);
    shell.refuses("colour --graph path.col", "--unweighted");
}

#[test]
fn an_estimate_is_of_the_goal_that_was_asked() {
    let estimate = &Shell::new().json("dominate 4 --by-size --estimate")["estimate"];
    assert_eq!((&estimate["solutions"], &estimate["probes"]), (&json!(64903.0), &json!(0)));
}

#[test]
fn shards_list_only_the_optimal_placements() {
    let shell = Shell::new();
    let mut listed = Vec::new();
    for part in 1..=8 {
        listed.extend(shell.run(&format!("dominate 6 --all --json --shard {part}/8")).listed());
    }
    let mut whole = shell.run("dominate 6 --all --json").listed();
    listed.sort();
    whole.sort();
    assert_eq!((whole.len(), listed), (4, whole));
}

#[test]
fn a_merged_ranking_of_nothing_has_its_empty_lists() {
    let shell = Shell::new();
    shell.write("none.dlx", "a b c\na b |1\nb c |2\n");
    for part in 1..=2 {
        shell.text(&format!("cover none.dlx --best 2 --shard {part}/2 --checkpoint {part}"));
    }
    let merged = shell.json("merge 1 2");
    assert_eq!((&merged["solutions"], &merged["values"]), (&json!([]), &json!([])));
}

#[test]
fn a_checkpoint_keeps_its_start() {
    let shell = Shell::new();
    let question = "unattacked 14 --size 9 --threads 1 --checkpoint f --json --node-limit 50";
    let value = |start: &str| {
        shell.run(&format!("{question} {start}")).ends(3).answer()["value"].as_i64().unwrap()
    };
    let begun = value("--start b2,l2,n2,b12,l12,n12,b14,l14,n14");
    assert!(value("") >= begun);
}

#[test]
fn a_large_front_is_saved_beside_the_checkpoint() {
    let shell = Shell::new();
    shell.write("tiles.dlx", dominoes(20, &[]));
    let question = "cover tiles.dlx --count --engine diagram --threads 1";
    let whole = shell.json(question);
    let third = whole["nodes"].as_u64().unwrap() / 3;
    let part = || shell.run(&format!("{question} --json --checkpoint f --node-limit {third}"));
    part().ends(3);
    assert!(shell.path("f.state").exists());
    let last = (0..4).map(|_| part().answer()).find(|answer| answer["status"] == "complete");
    assert_eq!(last.unwrap()["count"], whole["count"]);
    assert!(!shell.path("f.state").exists());
}

#[test]
fn a_list_starts_and_ends_as_soon_as_a_first_solution_would() {
    let shell = Shell::new();
    shell.write("mutilated.dlx", dominoes(20, &[0, 399]));
    let none = shell.json("cover mutilated.dlx --all --node-limit 2000000");
    assert_eq!(count(&none), 0);

    let n = 60;
    let mut langford: String = (1..=n).map(|digit| format!("d{digit} ")).collect();
    langford.extend((0..2 * n).map(|slot| format!("s{slot} ")));
    for digit in 1..=n {
        for slot in 0..2 * n - digit - 1 {
            langford += &format!("\nd{digit} s{slot} s{}", slot + digit + 1);
        }
    }
    shell.write("langford.dlx", langford);
    let mut listed = shell.run("cover langford.dlx --limit 3 --json --node-limit 2000000").listed();
    listed.sort();
    listed.dedup();
    assert_eq!(listed.len(), 3);
}

#[test]
fn an_item_that_the_givens_leave_no_option_is_the_whole_explanation() {
    let shell = Shell::new();
    let mut rota = String::from("p0 p1 p2 p3 2|d0 2|d1");
    for person in 0..4 {
        rota += &format!("\np{person} d0\np{person} d1");
    }
    shell.write("rota.dlx", rota);
    let why = &shell.json("cover rota.dlx --explain --forbid 0,1")["explanation"];
    assert_eq!(why["items"], json!(["p0"]), "{why}");
}

#[test]
fn an_explanation_is_complete_only_if_it_is_there() {
    let shell = Shell::new();
    shell.write("none.dlx", "a b c | x y\na x:1\na y:1\nb x:2 y:2\nc\n");
    for limit in [1, 2, 3, 5, 8, 13, 100, 100_000] {
        let ran = shell.run(&format!("cover none.dlx --explain --json --node-limit {limit}"));
        let answer = ran.answer();
        assert_eq!(answer["status"] == "complete", answer["explanation"].is_object(), "{answer}");
    }
}

#[test]
fn a_stopped_connected_domination_has_a_solution() {
    let stopped = Shell::new().run("dominate 12 --connected --piece king --json --node-limit 10");
    assert!(stopped.ends(3).answer()["value"].is_i64());
}

#[test]
fn warnings_are_in_the_json_too() {
    let shell = Shell::new();
    shell.write("twice.dlx", "a\na\na\n");
    let ran = shell.run("cover twice.dlx --count --json").ends(0);
    let answer = ran.answer();
    let warning = answer["warnings"][0].as_str().unwrap();
    assert!(warning.starts_with("twice.dlx:3: ") && ran.err.contains(warning), "{ran:?}");
    assert!(shell.json("cover menu.dlx").get("warnings").is_none());
}

#[test]
fn a_file_name_cannot_disturb_a_terminal() {
    let ran = Shell::new().run("cover absent\u{1b}[2J.dlx").ends(2).says("absent\\u{1b}[2J.dlx");
    assert!(!ran.err.contains('\u{1b}'));
}

#[test]
fn each_listed_engine_answers_or_refuses() {
    let shell = Shell::new();
    let list = shell.text("engines");
    let names: Vec<_> = list.lines().map(|line| line.split_whitespace().next().unwrap()).collect();
    assert!(names.contains(&"diagram") && names.contains(&"learning"));
    for name in names {
        let ran = shell.run(&format!("cover menu.dlx --count --engine {name}"));
        let (status, out) = if ran.out.is_empty() { (2, "") } else { (0, "3\n") };
        assert_eq!(ran.ends(status).out, out);
        assert_eq!(shell.text(&format!("cover menu.dlx --count --engine {name},links")), "3\n");
    }
}

#[test]
fn a_narrow_count_is_left_to_the_diagram() {
    let answer = Shell::new().json("dominate 7 --by-size --threads 1 --stats");
    assert_eq!(answer["method"], "diagram");
}
