//! The programs that `programs` races: what each is given, and how its answer is read.

use std::fmt::Write;
use std::fs::{self, File};
use std::process::Command;
use std::time::{Duration, Instant};

use quadrille::format::{Cnf, write_dlx_numbered};
use tempfile::TempDir;

use crate::instance::Instance;

#[derive(Clone, Copy, PartialEq)]
pub enum Task {
    Count,
    Find,
    Optimise,
}

/// A folder with a problem as `p.dlx`, and as `p.cnf` and `p.lp` where a peer may need those.
pub struct Files(TempDir);

pub struct Rival {
    pub program: &'static str,
    arguments: &'static str,
    /// The answer, from all that it has printed: a number, `yes` or `no`.
    answer: fn(&str) -> Option<String>,
}

/// The word that follows some text.
fn after(output: &str, text: &str) -> Option<String> {
    Some(output.split_once(text)?.1.split([' ', ',', '\n', '"']).find(|w| !w.is_empty())?.into())
}

fn verdict(has_solution: bool) -> Option<String> {
    Some(if has_solution { "yes" } else { "no" }.into())
}

pub fn ours(task: Task) -> Rival {
    let rival =
        |arguments, answer| Rival { program: env!("CARGO_BIN_EXE_quadrille"), arguments, answer };
    match task {
        Task::Count => rival("cover - --threads 1 --json --count", |out| after(out, "\"count\":")),
        Task::Find => {
            rival("cover - --threads 1 --json", |out| verdict(!out.contains("\"solution\":null")))
        }
        Task::Optimise => rival("cover - --threads 1 --json --min", |out| after(out, "\"value\":")),
    }
}

/// Those that are on PATH, and can state the problem.
pub fn peers(task: Task, instance: &Instance) -> Vec<Rival> {
    let knuth = |program| Rival { program, arguments: "", answer: |out| after(out, "Altogether") };
    let highs = |answer| Rival {
        program: "highs",
        arguments: "--parallel off --options_file o p.lp",
        answer,
    };
    let mut peers = match task {
        Task::Count if instance.has_multiplicities() => {
            ["ssmcc", "ssmcc-frb", "ssmcc-wtd"].map(knuth).into()
        }
        Task::Count => ["ssxcc", "ssxcc-frb", "ssxcc-wtd", "xccdc-frb", "dlx6"].map(knuth).into(),
        Task::Find => vec![
            Rival {
                program: "cadical",
                arguments: "-q -n p.cnf",
                answer: |out| verdict(after(out, "s ")? == "SATISFIABLE"),
            },
            highs(|out| verdict(after(out, "  Status  ")? == "Optimal")),
        ],
        Task::Optimise => vec![highs(|out| {
            Some((after(out, "  Primal bound  ")?.parse::<f64>().ok()?.round() as i64).to_string())
        })],
    };
    let path = std::env::var_os("PATH").unwrap_or_default();
    peers.retain(|peer| {
        std::env::split_paths(&path).any(|folder| folder.join(peer.program).exists())
    });
    peers.retain(|peer| peer.program != "highs" || !instance.has_colours());
    peers
}

impl Rival {
    /// Its time and its answer, unless it takes too long or gives none.
    pub fn run(&self, files: &Files, patience: Duration) -> Option<(Duration, String)> {
        let folder = files.0.path();
        let output = File::create(folder.join("output")).unwrap();
        let mut command = Command::new(self.program);
        command.args(self.arguments.split_whitespace()).current_dir(folder);
        command.stdin(File::open(folder.join("p.dlx")).unwrap());
        command.stdout(output.try_clone().unwrap()).stderr(output);
        let start = Instant::now();
        let mut child = command.spawn().unwrap();
        while child.try_wait().unwrap().is_none() {
            if start.elapsed() > patience {
                child.kill().and_then(|()| child.wait()).unwrap();
                return None;
            }
            std::thread::sleep(Duration::from_micros(200));
        }
        let time = start.elapsed();
        Some((time, (self.answer)(&fs::read_to_string(folder.join("output")).ok()?)?))
    }
}

impl Files {
    pub fn of(instance: &Instance, task: Task) -> Files {
        let folder = TempDir::new().unwrap();
        let create = |name| File::create(folder.path().join(name)).unwrap();
        let problem = instance.build();
        write_dlx_numbered(&problem, create("p.dlx")).unwrap();
        if task == Task::Find {
            Cnf::new(&problem).unwrap().write(create("p.cnf")).unwrap();
        }
        fs::write(folder.path().join("p.lp"), linear_programme(instance)).unwrap();
        fs::write(folder.path().join("o"), "threads = 1\nmip_rel_gap = 0\n").unwrap();
        Files(folder)
    }
}

/// A problem without colours, in CPLEX's LP format.
fn linear_programme(instance: &Instance) -> String {
    let mut objective = String::new();
    let mut variables = String::new();
    let mut sums = vec![String::new(); instance.items()];
    for (option, entries) in instance.options.iter().enumerate() {
        writeln!(objective, " {:+} x{option}", instance.costs.get(option).unwrap_or(&0)).unwrap();
        writeln!(variables, " x{option}").unwrap();
        for &(item, _) in entries {
            writeln!(sums[item], " + x{option}").unwrap();
        }
    }
    let mut rows = String::new();
    for (item, sum) in sums.iter().enumerate().filter(|(_, sum)| !sum.is_empty()) {
        match instance.bounds.get(item).copied().unwrap_or((0, 1)) {
            (least, most) if least == most => writeln!(rows, "{sum} = {most}"),
            (0, most) => writeln!(rows, "{sum} <= {most}"),
            (least, most) => writeln!(rows, "{sum} >= {least}\n{sum} <= {most}"),
        }
        .unwrap();
    }
    format!("minimize\n{objective}subject to\n{rows}binary\n{variables}end\n")
}
