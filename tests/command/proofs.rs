//! Proofs: that VeriPB accepts them, rejects them once they are tampered with, and never sees half of one.

use crate::shell::{ENDLESS, Ran, Shell, output};

/// What the checker has verified of `p.opb` and `p.pbp`, if anything.
fn verdict(shell: &Shell) -> Option<String> {
    let checker = shell.program("veripb").args(["p.opb", "p.pbp"]).spawn();
    let ran = Ran::new("veripb", output(checker.expect("veripb is installed")));
    ran.out.lines().find_map(|line| Some(line.strip_prefix("s VERIFIED ")?.to_owned()))
}

fn listed(shell: &Shell) -> usize {
    shell.read("p.pbp").lines().filter(|line| line.starts_with("solx ")).count()
}

/// Whether the checker rejects the proof once the first `old` in one of its files is `new`.
fn rejects(shell: &Shell, file: &str, old: &str, new: &str) -> bool {
    let text = shell.read(file);
    assert!(text.contains(old), "{old:?}");
    shell.write(file, text.replacen(old, new, 1));
    let verdict = verdict(shell);
    shell.write(file, text);
    verdict.is_none()
}

#[test]
#[ignore = "needs veripb"]
fn five_queens_dominate_in_4860_ways() {
    let shell = Shell::new();
    assert_eq!(shell.text("dominate 8 --size 5 --count --proof p"), "4860\n");
    assert_eq!((verdict(&shell).unwrap(), listed(&shell)), ("SATISFIABLE".into(), 4860));
}

#[test]
#[ignore = "needs veripb"]
fn each_kind_of_question_is_certified() {
    let shell = Shell::new();
    for (question, expected) in [
        ("cover menu.dlx --min", "BOUNDS 3 <= obj <= 3"),
        ("cover menu.dlx --max", "BOUNDS -7 <= obj <= -7"),
        ("independent 6 --torus --size 6", "UNSATISFIABLE"),
        ("independent 7", "BOUNDS -7 <= obj <= -7"),
        ("dominate 6", "BOUNDS 3 <= obj <= 3"),
        ("dominate 6 --independent", "BOUNDS 4 <= obj <= 4"),
        ("dominate --graph pentagon.col --total", "BOUNDS 3 <= obj <= 3"),
        ("colour 4", "BOUNDS 5 <= obj <= 5"),
        ("armies 5", "BOUNDS -4 <= obj <= -4"),
        ("tile 3x3 --pieces dominoes --copies any", "UNSATISFIABLE"),
    ] {
        shell.text(&format!("{question} --proof p"));
        assert_eq!(verdict(&shell).as_deref(), Some(expected), "{question}");
    }
}

#[test]
#[ignore = "needs veripb"]
fn a_stopped_optimum_has_its_bounds_certified() {
    let shell = Shell::new();
    let answer = shell.run("dominate 12 --node-limit 500 --json --proof p").ends(3).answer();
    let most = answer["value"].as_i64().map_or("INF".into(), |value| value.to_string());
    assert_eq!(verdict(&shell), Some(format!("BOUNDS {} <= obj <= {most}", answer["bound"])));
}

#[test]
#[ignore = "needs veripb"]
fn a_proof_that_is_tampered_with_is_rejected() {
    let shell = Shell::new();
    shell.text("independent 6 --size 6 --count --proof p");
    let proof = shell.read("p.pbp");
    let solution = format!("{}\n", proof.lines().find(|line| line.starts_with("solx ")).unwrap());
    assert!(!rejects(&shell, "p.pbp", &solution, &solution));
    assert!(rejects(&shell, "p.pbp", &solution, ""), "a solution is dropped");
    assert!(rejects(&shell, "p.pbp", &solution, &solution.repeat(2)), "a solution is repeated");
    assert!(rejects(&shell, "p.opb", ">= 6 ;", ">= 5 ;"), "a constraint is weakened");

    shell.text("dominate 6 --proof p");
    assert!(rejects(&shell, "p.pbp", "BOUNDS 3", "BOUNDS 4"), "a bound is raised");
}

#[test]
fn what_cannot_be_proved_is_refused() {
    let shell = Shell::new();
    for question in [
        "dominate 5 --size 3 --count --up-to-symmetry",
        "dominate 5 --connected",
        "irredundant 4",
        "cover menu.dlx --min --count",
        "cover menu.dlx --all",
        "cover menu.dlx --checkpoint menu.ckpt",
        "tile 12x12 --pieces dominoes --copies any --count",
    ] {
        shell.run(&format!("{question} --proof p")).ends(2);
        assert!(!shell.path("p.opb").exists() && !shell.path("p.pbp").exists(), "{question}");
    }
}

#[test]
fn a_proof_takes_the_place_of_no_input_and_no_checkpoint() {
    let shell = Shell::new();
    shell.write("p.opb", shell.read("menu.dlx"));
    shell.refuses("cover p.opb --proof p", "overwrite");
    shell.text("independent 5 --count --checkpoint q.pbp");
    let saved = shell.read("q.pbp");
    shell.refuses("independent 5 --proof q", "overwrite");
    assert_eq!((shell.read("p.opb"), shell.read("q.pbp")), (shell.read("menu.dlx"), saved));
}

#[test]
fn a_stop_leaves_no_file() {
    let shell = Shell::new();
    let files = || shell.path("").read_dir().unwrap().count();
    let before = files();
    shell.run(&format!("{ENDLESS} --node-limit 1000 --proof p")).ends(3);
    assert_eq!(files(), before);
}

#[cfg(unix)]
#[test]
fn a_write_that_fails_is_an_error_and_leaves_no_file() {
    let shell = Shell::new();
    let files = || shell.path("").read_dir().unwrap().count();
    let before = files();
    let line = r#"trap '' XFSZ; ulimit -f 200; "$0" dominate 8 --size 5 --count --proof p"#;
    shell.script(line).ends(1).says("p.pbp");
    assert_eq!(files(), before);
}
