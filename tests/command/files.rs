//! The files that the command reads and writes.

use std::fs::File;

use serde_json::json;

use crate::shell::{Ran, Shell};

#[test]
fn the_format_follows_the_name_unless_it_is_given() {
    let shell = Shell::new();
    for name in ["rows.csv", "ROWS.TSV", "rows.txt"] {
        shell.write(name, "a,b\n1,0\n0,1\n1,1\n");
    }
    shell.write("menu.csv", shell.read("menu.dlx"));
    for file in ["rows.csv", "ROWS.TSV", "rows.txt --format matrix"] {
        assert_eq!(shell.text(&format!("cover {file} --given 2")), "2: a b\n");
    }
    assert_eq!(shell.text("cover menu.csv --format dlx --count"), "3\n");
    shell.refuses("cover rows.txt", "matrix");
}

#[test]
fn published_formats_are_read() {
    let shell = Shell::new();
    shell.write("path.gr", "p ds 6 6\n1 2\n2 3\n3 4\n4 5\n5 6\n6 6\n");
    let loop_left_out = shell.run("dominate --graph path.gr --json").ends(0).says("path.gr:7: ");
    assert_eq!(loop_left_out.answer()["solution"], json!([[2, 5]]));
    shell.refuses("cover path.gr", "another format");
    for (name, flags, text, cheapest) in [
        ("sets.HGR", "", "p hs 3 2\n1 2\n2 3\n", json!([1])),
        ("sets.txt", "--format hgr", "p hs 3 2\n1 2\n2 3\n", json!([1])),
        ("scp.txt", "--format scp", "2 3\n4 9 4\n2 1 2\n2 2 3\n", json!([0, 2])),
        ("spp.txt", "--format spp", "2 3\n4 1 1\n7 2 1 2\n4 1 2\n", json!([1])),
    ] {
        shell.write(name, text);
        assert_eq!(shell.json(&format!("cover {name} {flags} --min"))["solution"], cheapest);
    }
}

#[test]
fn flags_settle_a_doubtful_matrix() {
    let shell = Shell::new();
    shell.write("m.csv", "0,1\n1,0\n0,1\n1,1\n");
    shell.refuses("cover m.csv --count", "--header");
    for (flags, count) in [("--header yes", "2\n"), ("--header no --index no", "3\n")] {
        assert_eq!(shell.text(&format!("cover m.csv --count {flags}")), count);
    }
    assert_eq!(shell.text("cover m.csv --header yes --index yes --given 1"), "1: 1\n");
    shell.refuses("cover menu.dlx --index no", "go with --format matrix");
}

#[test]
fn a_dash_is_standard_input() {
    let shell = Shell::new();
    let fed = |line, file| {
        let input = File::open(shell.path(file)).unwrap();
        Ran::new(line, shell.command(line).stdin(input).output().unwrap())
    };
    assert_eq!(fed("cover - --count", "menu.dlx").ends(0).out, "3\n");
    assert_eq!(fed("independent --graph - --count", "pentagon.col").ends(0).out, "5\n");
    fed("graph --graph -", "menu.dlx").ends(2).says("<stdin>:1: ");
}

#[test]
fn a_message_gives_the_file_and_the_line() {
    let shell = Shell::new();
    shell.write("typo.dlx", "north south\nnorth\nsuoth\n");
    shell.refuses("cover typo.dlx", "typo.dlx:3: unknown item \"suoth\"; did you mean \"south\"?");
    shell.write("wide.csv", "1,0\n0,1\n0,1,1\n");
    shell.refuses("cover wide.csv", "wide.csv:3: ");
    shell.write("far.col", "p edge 2 1\ne 1 3\n");
    shell.refuses("colour --graph far.col", "far.col:2: ");
    shell.refuses("cover absent.dlx", "absent.dlx: ");

    shell.write("idle.dlx", "a b | x\nx\na\n");
    let warned = shell.run("cover idle.dlx --count").ends(0).says("warning: idle.dlx:2: ");
    assert_eq!(warned.says("warning: idle.dlx:1: no option covers item \"b\"").out, "0\n");
}

#[test]
fn a_total_cost_that_overflows_is_an_error() {
    let shell = Shell::new();
    shell.write("dear.dlx", format!("a b\na |{}\nb |1\n", i64::MAX));
    shell.refuses("cover dear.dlx --min", "overflows");
}

#[test]
fn a_count_past_64_bits_keeps_every_digit() {
    let shell = Shell::new();
    shell.write("subsets.dlx", format!("0:130|a\n{}", "a\n".repeat(130)));
    let subsets = "1361129467683753853853498429727072845824";
    assert_eq!(shell.text("cover subsets.dlx --count").trim(), subsets);
    assert_eq!(shell.json("cover subsets.dlx --count")["count"], json!(subsets));
}

#[test]
fn names_cannot_disturb_a_terminal() {
    let shell = Shell::new();
    shell.write("odd.csv", "two words,\u{1b}[2J\n1,1\n");
    assert_eq!(shell.text("cover odd.csv"), "0: \"two words\" \"\\u{1b}[2J\"\n");
    let numbered = shell.run("cover odd.csv --emit dlx").ends(0).says("items are numbered");
    shell.write("odd.dlx", numbered.out);
    assert_eq!(shell.text("cover odd.dlx --count"), "1\n");
}

#[cfg(target_os = "linux")]
#[test]
fn huge_claims_are_refused_before_any_allocation() {
    let shell = Shell::new();
    shell.write("huge.col", "p edge 4000000000 1\ne 1 2\n");
    for line in ["dominate 100000", "dominate 1000", "colour 1000", "graph --graph huge.col"] {
        shell.script(&format!("ulimit -v 1000000; $0 {line}")).ends(2).says("limit");
    }
}

#[test]
fn an_emitted_problem_has_the_same_count() {
    let shell = Shell::new();
    for question in [
        "cover menu.dlx",
        "independent 6 --size 6",
        "dominate 5 --size 3 --given a1 --forbid c3",
        "colour 3 --size 7",
        "armies 4 --size 2",
    ] {
        let emitted = shell.run(&format!("{question} --emit dlx")).ends(0);
        assert_eq!(emitted.err.is_empty(), question != "cover menu.dlx", "{question}");
        shell.write("emitted.dlx", emitted.out);
        let count = shell.text(&format!("{question} --count"));
        assert_eq!(shell.text("cover emitted.dlx --count"), count, "{question}");
    }
    shell.refuses("irredundant 4 --size 3 --emit dlx", "--emit cnf");
}

#[test]
fn emitted_text_says_which_optimum_is_wanted() {
    let shell = Shell::new();
    for (question, flag) in [
        ("cover menu.dlx --min", "--min"),
        ("cover menu.dlx --max", "--max"),
        ("unattacked 4 --size 2", "--max"),
        ("boundary 4 --size 2 --kind edge --max", "--max"),
        ("boundary 4 --size 2 --kind outer --min", "--min"),
        ("boundary 4 --size 3 --kind outer --max", "--max"),
        ("boundary 4 --size 3 --kind inner --min", "--min"),
    ] {
        let emitted = shell.run(&format!("{question} --emit dlx")).ends(0).says(flag);
        assert!(emitted.out.lines().next().is_some_and(|top| top.contains(flag)), "{question}");
        shell.write("emitted.dlx", emitted.out);
        let count = shell.text(&format!("{question} --count"));
        assert_eq!(shell.text(&format!("cover emitted.dlx {flag} --count")), count, "{question}");
        let value = &shell.json(question)["value"];
        assert_eq!(&shell.json(&format!("cover emitted.dlx {flag}"))["value"], value, "{question}");
    }
}

#[test]
fn text_that_knuth_cannot_read_is_warned_of() {
    let shell = Shell::new();
    let palette: String = (0..93).map(|colour| format!("a x:{colour}\n")).collect();
    for (text, named, numbered) in [
        ("8letters | x\n8letters x:r |3\n", "", ""),
        ("1:2|a\na\n", "", ""),
        ("1:|a\na\n", "no upper bound", ""),
        ("9_letters\n9_letters\n", "longer than 8", ""),
        ("a | x\na x:red\n", "longer than one", ""),
        ("1:2|a\na |3\n", "bounds and costs", "bounds and costs"),
        ("a\na |-3\n", "negative", "negative"),
        ("a 0|b\na\n", "bound of 0", "bound of 0"),
        (&format!("a | x\n{palette}"), "longer than one", "92 colours"),
    ] {
        shell.write("p.dlx", text);
        for (flag, cause) in [("", named), ("--numbered", numbered)] {
            let ran = shell.run(&format!("cover p.dlx --emit dlx {flag}")).ends(0).says(cause);
            assert_eq!(ran.err.is_empty(), cause.is_empty(), "{ran:?}");
        }
    }
    assert!(shell.text("cover menu.dlx --emit dlx --numbered").starts_with("0 1 | 2\n0 2:a |3\n"));
    shell.refuses("cover menu.dlx --numbered", "goes with --emit dlx");
}

#[test]
fn an_optimum_without_costs_is_warned_of() {
    let shell = Shell::new();
    shell.write("free.dlx", "a\na\n");
    for flag in ["--min", "--max", "--best 2"] {
        shell.run(&format!("cover free.dlx {flag}")).ends(0).says("free.dlx: no option has a cost");
        assert_eq!(shell.run(&format!("cover menu.dlx {flag}")).ends(0).err, "");
    }
}

#[cfg(unix)]
#[test]
fn a_picture_overwrites_neither_input_nor_checkpoint() {
    let shell = Shell::new();
    let before = [shell.read("pentagon.col"), shell.read("shard-1.ckpt")];
    shell
        .script("mkdir in; ln pentagon.col hard; ln -s pentagon.col soft; ln -s ../new in/link")
        .ends(0);
    for svg in ["pentagon.col", "in/../pentagon.col", "hard", "soft"] {
        shell.refuses(&format!("graph --graph pentagon.col --svg {svg}"), "overwrite the input");
        shell.script(&format!("$0 colour --graph - --svg {svg} <pentagon.col")).ends(2);
    }
    for svg in ["new", "./new", "in/../new", "in/link"] {
        shell.refuses(&format!("dominate 4 --checkpoint new --svg {svg}"), "the checkpoint");
    }
    shell.refuses("merge shard-2.ckpt shard-1.ckpt --svg shard-1.ckpt", "overwrite the input");
    assert_eq!([shell.read("pentagon.col"), shell.read("shard-1.ckpt")], before);
    shell.text("dominate 4 --checkpoint new --svg in/new");
}

#[test]
fn emitted_clauses_hold_the_givens_and_break_the_symmetry() {
    let shell = Shell::new();
    let menu = shell.run("cover menu.dlx --given 3 --forbid 0 --emit cnf").ends(0);
    shell.refuses("cover menu.dlx --min --emit cnf", "cost");
    assert!(menu.out.contains("\np cnf "));
    assert!(["4 0", "-1 0"].iter().all(|unit| menu.out.lines().any(|line| line == *unit)));
    let clauses =
        |flag| shell.text(&format!("armies 4 --size 2 --emit cnf {flag}")).lines().count();
    assert!(clauses("--break-symmetry") > clauses(""));
}

#[test]
fn a_picture_is_written_beside_the_answer() {
    let shell = Shell::new();
    for line in ["dominate 5 --count", "colour --graph pentagon.col", "pursuit 4", "graph 3"] {
        shell.write("out.svg", "");
        assert_ne!(shell.text(&format!("{line} --svg out.svg")), "");
        let svg = shell.read("out.svg");
        assert!(svg.contains("<svg ") && svg.trim_end().ends_with("</svg>"), "{line}");
    }
    shell.run("dominate 4 --size 1 --svg none.svg").ends(0).says("nothing to draw");
    assert!(!shell.path("none.svg").exists());
    let failed = shell.run("dominate 5 --count --svg absent/out.svg").ends(1);
    assert_eq!(failed.says("absent/out.svg: cannot write").out, "186\n");
}
