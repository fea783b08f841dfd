//! The table of stored questions, and asking them again.
//!
//! A case's folder has `stopped.ckpt` if the search could be stopped, `finished.ckpt`, and perhaps
//! the first few shards of a set, of which `1.ckpt` is finished. `NAME.printed` is what a run had listed.

use std::collections::HashSet;
use std::fs;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;

use quadrille::format::read_dlx;
use quadrille::{Engine, Settings};
use serde_json::Value;

use crate::library;
use crate::shell::Shell;

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures");
const TABLES: [(u32, &str); 2] = [
    (1, include_str!("../fixtures/format-1/cases.tsv")),
    (2, include_str!("../fixtures/format-2/cases.tsv")),
];

/// An engine, unless the case's own is kept, and a number of threads.
#[derive(Clone, Copy, Debug)]
pub struct Way(pub Option<Engine>, pub usize);

pub const AS_SAVED: Way = Way(None, 1);

/// A stored question, with a copy of its files.
pub struct Case {
    pub format: u32,
    pub name: &'static str,
    pub arguments: &'static str,
    /// The size of its set of shards, or 0.
    pub shards: usize,
    /// Some fields of the right answer.
    pub expected: Value,
    pub shell: Shell,
}

/// What a run gave: the solutions that it listed, and then its answer.
pub struct Run {
    pub listed: Vec<Value>,
    pub answer: Value,
}

/// Runs a test on each case that is wanted, and names all those that fail.
pub fn each_case(is_wanted: impl Fn(&Case) -> bool, test: impl Fn(&Case)) {
    let (mut tested, mut failed) = (0, Vec::new());
    for (format, table) in TABLES {
        for case in table.lines().skip(1).map(|row| Case::new(format, row)).filter(&is_wanted) {
            tested += 1;
            if catch_unwind(AssertUnwindSafe(|| test(&case))).is_err() {
                eprintln!("that was {} of format {format}: {}", case.name, case.arguments);
                failed.push((format, case.name));
            }
        }
    }
    assert!(tested > 0 && failed.is_empty(), "of {tested} cases, these fail: {failed:?}");
}

impl Case {
    fn new(format: u32, row: &'static str) -> Case {
        let [name, arguments, shards, expected] = row.split('\t').collect::<Vec<_>>()[..] else {
            panic!("{row} is no case");
        };
        let shell = Shell::new();
        for word in arguments.split(' ').filter(|word| word.contains('.')) {
            // A later format may ask about an earlier one's file.
            let paths = (1..=format).map(|format| format!("{FIXTURES}/format-{format}/{word}"));
            let path = paths.rev().find(|path| fs::exists(path).unwrap()).unwrap();
            fs::copy(path, shell.path(word)).unwrap();
        }
        fs::create_dir(shell.path(name)).unwrap();
        let expected = serde_json::from_str(expected).unwrap();
        // The table of format 1 lists the stored shards, always of a set of three.
        let shards = match shards {
            "none" => 0,
            _ if format == 1 => 3,
            number => number.parse().unwrap(),
        };
        Case { format, name, arguments, shards, expected, shell }
    }

    /// The text of one of the case's fixtures.
    pub fn stored(&self, file: &str) -> Option<String> {
        fs::read_to_string(format!("{FIXTURES}/format-{}/{}/{file}", self.format, self.name)).ok()
    }

    /// Where the runs keep a checkpoint.
    pub fn path(&self, stem: &str) -> PathBuf {
        self.shell.path(&format!("{}/{stem}.ckpt", self.name))
    }

    /// Leaves these checkpoints in the runs' folder, as they were stored, and nothing else.
    pub fn restore(&self, stems: &[impl AsRef<str>]) {
        fs::remove_dir_all(self.shell.path(self.name)).unwrap();
        fs::create_dir(self.shell.path(self.name)).unwrap();
        for stem in stems.iter().map(AsRef::as_ref) {
            if let Some(text) = self.stored(&format!("{stem}.ckpt")) {
                fs::write(self.path(stem), text).unwrap();
            }
        }
    }

    pub fn has(&self, stem: &str) -> bool {
        self.stored(&format!("{stem}.ckpt")).is_some()
    }

    pub fn is_of_library(&self) -> bool {
        self.arguments.starts_with("library ")
    }

    /// Whether the question has this flag, or in the library this word.
    pub fn asks(&self, word: &str) -> bool {
        self.arguments.split(' ').any(|own| own.trim_start_matches('-') == word)
    }

    /// Ways to go on with the search, of which the first is the one that began it.
    pub fn ways(&self) -> Vec<Way> {
        let engines = match self.name {
            // Listing the solutions one by one would take too long.
            "cover-memo" | "front" => &[Engine::Auto, Engine::Memo][..],
            "by-size" | "frames" | "frames-classes" | "frames-independent" => {
                &[Engine::Auto, Engine::Bits]
            }
            "cover-count" | "cover-factors" | "cover-given" | "cover-colours"
            | "independent-few" => &[Engine::Links, Engine::Bits, Engine::Memo],
            _ => &[Engine::Links, Engine::Bits],
        };
        let others = engines.iter().zip(2..).map(|(&engine, threads)| Way(Some(engine), threads));
        [AS_SAVED].into_iter().chain(others).collect()
    }

    /// Runs the question to its end with a checkpoint. A stem that is a number names a shard.
    pub fn ask(&self, stem: &str, Way(engine, threads): Way) -> Run {
        let part = stem.parse::<usize>().ok();
        let mut lines = if let Some(words) = self.arguments.strip_prefix("library ") {
            let settings = Settings::new().checkpoint(self.path(stem)).threads(threads);
            let settings = settings.engine(engine.unwrap_or_default());
            library::ask(words, part.into_iter().fold(settings, |all, i| all.shard(i, self.shards)))
        } else {
            let mut line = self.arguments.to_owned();
            if let Some(engine) = engine {
                line.truncate(line.find(" --engine").unwrap_or(line.len()));
                line += &format!(" --engine {engine:?}").to_lowercase();
            }
            line.extend(part.map(|part| format!(" --shard {part}/{}", self.shards)));
            line += &format!(" --json --threads {threads} --checkpoint {}/{stem}.ckpt", self.name);
            parse(&self.shell.text(&line))
        };
        let answer = lines.pop().unwrap();
        assert_eq!(answer["status"], "complete", "{stem}: {answer}");
        Run { listed: lines, answer }
    }

    /// The command line that merges these checkpoints.
    pub fn merging(&self, stems: &[impl AsRef<str>]) -> String {
        let files = stems.iter().map(|stem| format!(" {}/{}.ckpt", self.name, stem.as_ref()));
        format!("merge{}", String::from_iter(files))
    }

    /// What the run that stored a checkpoint had listed.
    pub fn printed(&self, stem: &str) -> Vec<Value> {
        parse(&self.stored(&format!("{stem}.printed")).unwrap_or_default())
    }

    #[track_caller]
    pub fn check(&self, answer: &Value) {
        for (field, expected) in self.expected.as_object().unwrap() {
            assert_eq!(answer.get(field), Some(expected), "{field} in {answer}");
        }
        // The product checks a placement against its definition, but not a cover.
        let file = self.arguments.strip_prefix("cover ").and_then(|rest| rest.split(' ').next());
        if let Some(file) = file.filter(|file| file.ends_with(".dlx")) {
            let loaded = read_dlx(self.shell.read(file).as_bytes()).unwrap();
            let others = answer["solutions"].as_array().into_iter().flatten();
            for found in others.chain([&answer["solution"]]).filter(|found| !found.is_null()) {
                let options: Vec<usize> = serde_json::from_value(found.clone()).unwrap();
                loaded.problem().check(&options).unwrap();
            }
        }
    }

    /// Asserts that the runs of a listing have shown each solution once.
    #[track_caller]
    pub fn check_listing(&self, listed: &[Value]) {
        let distinct: HashSet<_> = listed.iter().map(Value::to_string).collect();
        assert_eq!(distinct.len(), listed.len(), "a solution is repeated");
        assert_eq!(self.expected["count"], listed.len().to_string());
    }
}

fn parse(lines: &str) -> Vec<Value> {
    lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}
