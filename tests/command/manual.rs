//! The manual, held against the command.

use crate::shell::Shell;

const MANUAL: &str = include_str!("../../docs/command.md");

#[test]
fn the_examples_print_what_they_show() {
    let (shell, mut examples) = (Shell::new(), 0);
    for example in MANUAL.split("\n$ quadrille ").skip(1) {
        let (line, rest) = example.split_once('\n').unwrap();
        let shown = rest.split("```").next().unwrap();
        assert_eq!(shell.text(line).trim_end(), shown.trim_end(), "{line}");
        examples += 1;
    }
    assert!(examples > 0);
}

#[test]
fn every_subcommand_and_flag_is_described() {
    let shell = Shell::new();
    let help = shell.text("--help");
    let listed = help.lines().skip_while(|&line| line != "Commands:").skip(1);
    let names: Vec<_> = listed.map_while(|line| line.split_whitespace().next()).collect();
    assert!(names.contains(&"cover"));
    for name in names.into_iter().filter(|&name| name != "help") {
        assert!([' ', '`'].iter().any(|end| MANUAL.contains(&format!("`{name}{end}"))), "{name}");
        let help = shell.text(&format!("{name} --help"));
        let words = help.split(|letter: char| letter != '-' && !letter.is_alphabetic());
        for flag in words.filter(|word| word.starts_with("--")) {
            assert!(MANUAL.contains(flag), "{flag}");
        }
    }
}
