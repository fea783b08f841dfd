//! Running the command in a folder of its own.

use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Output, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use serde_json::Value;
use tempfile::TempDir;

pub const BINARY: &str = env!("CARGO_BIN_EXE_quadrille");

/// A count that no machine will finish.
pub const ENDLESS: &str = "independent 40 --size 40 --count";

/// Its solutions are `[0, 1]` at 7, `[2]` at 6 and `[1, 3]` at 3.
const MENU: &str = "a b | x\na x:red |3\nb x:red |2 |2\na b |6\na |-1\n";

const PENTAGON: &str = "p edge 5 5\ne 1 2\ne 2 3\ne 3 4\ne 4 5\ne 5 1\n";

/// A folder with `menu.dlx`, `pentagon.col` and a copy of the fixtures.
pub struct Shell(TempDir);

impl Shell {
    pub fn new() -> Shell {
        // Every save is synced, which is quicker in memory.
        let shell = Shell(TempDir::new_in("/dev/shm").or_else(|_| TempDir::new()).unwrap());
        shell.write("menu.dlx", MENU);
        shell.write("pentagon.col", PENTAGON);
        for entry in
            Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").read_dir().unwrap()
        {
            let entry = entry.unwrap();
            if entry.path().is_file() {
                fs::copy(entry.path(), shell.0.path().join(entry.file_name())).unwrap();
            }
        }
        shell
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    /// A file's text, which is empty if there is no such file.
    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_default()
    }

    /// The command with these arguments, and with pipes for its output.
    pub fn command(&self, line: &str) -> Command {
        let mut command = self.program(BINARY);
        command.args(line.split_whitespace());
        command
    }

    pub fn program(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command
            .current_dir(&self.0)
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        command
    }

    pub fn run(&self, line: &str) -> Ran {
        Ran::new(line, output(self.command(line).spawn().unwrap()))
    }

    /// Runs a line of `sh`, in which `$0` is the command.
    #[cfg(unix)]
    pub fn script(&self, line: &str) -> Ran {
        Ran::new(line, output(self.program("sh").args(["-c", line, BINARY]).spawn().unwrap()))
    }

    /// The standard output of a run that finishes.
    #[track_caller]
    pub fn text(&self, line: &str) -> String {
        self.run(line).ends(0).out
    }

    /// The answer of a run that finishes, with `--json`.
    #[track_caller]
    pub fn json(&self, line: &str) -> Value {
        self.run(&format!("{line} --json")).ends(0).answer()
    }

    /// Asserts that a run is refused as bad input, for this cause and with no results.
    #[track_caller]
    pub fn refuses(&self, line: &str, cause: &str) {
        assert_eq!(self.run(line).ends(2).says(cause).out, "", "{line}");
    }
}

/// Waits for a process, and kills it if it hangs.
pub fn output(mut child: Child) -> Output {
    const PATIENCE: Duration = Duration::from_secs(300);
    fn read(pipe: Option<impl Read + Send + 'static>) -> mpsc::Receiver<Vec<u8>> {
        let (sender, receiver) = mpsc::channel();
        thread::spawn(move || {
            let mut bytes = Vec::new();
            pipe.map(|mut pipe| pipe.read_to_end(&mut bytes));
            sender.send(bytes)
        });
        receiver
    }
    let deadline = Instant::now() + PATIENCE;
    let pipes = [read(child.stdout.take()), read(child.stderr.take())];
    let [stdout, stderr] = pipes.map(|pipe| pipe.recv_timeout(PATIENCE).unwrap_or_default());
    while Instant::now() < deadline {
        if let Some(status) = child.try_wait().unwrap() {
            return Output { status, stdout, stderr };
        }
        thread::sleep(Duration::from_micros(200));
    }
    child.kill().and_then(|()| child.wait()).unwrap();
    panic!("the command hangs");
}

/// What came of a run.
#[derive(Debug)]
pub struct Ran {
    line: String,
    status: Option<i32>,
    pub out: String,
    pub err: String,
}

impl Ran {
    pub fn new(line: &str, Output { status, stdout, stderr }: Output) -> Ran {
        let [out, err] = [stdout, stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Ran { line: line.into(), status: status.code(), out, err }
    }

    #[track_caller]
    pub fn ends(self, status: i32) -> Ran {
        assert_eq!(self.status, Some(status), "{self:?}");
        self
    }

    #[track_caller]
    pub fn says(self, text: &str) -> Ran {
        assert!(self.err.contains(text), "{text:?} is not in {self:?}");
        self
    }

    /// The last line as JSON, checked to have the fields that every answer has.
    #[track_caller]
    pub fn answer(&self) -> Value {
        let answer: Value = serde_json::from_str(self.out.lines().last().unwrap()).unwrap();
        for field in ["status", "value", "nodes", "version", "fingerprint", "solution"] {
            assert!(answer.get(field).is_some(), "{}: no {field} in {answer}", self.line);
        }
        answer
    }

    /// The solutions that were listed as JSON.
    pub fn listed(&self) -> Vec<String> {
        let lines = self.out.lines().filter_map(|line| line.strip_prefix("{\"solution\":"));
        lines.map(|line| line.strip_suffix('}').unwrap().to_owned()).collect()
    }
}

/// An answer's count.
#[track_caller]
pub fn count(answer: &Value) -> u64 {
    answer["count"].as_str().unwrap().parse().unwrap()
}

/// A question for each subcommand and each kind of encoding, its value, and its count.
pub const QUESTIONS: [(&str, Option<i64>, u64); 22] = [
    ("cover menu.dlx", None, 3),
    ("cover menu.dlx --min", Some(3), 1),
    ("cover menu.dlx --max --forbid 1", Some(6), 1),
    ("independent 6", Some(6), 4),
    ("independent 3 --size 3", None, 0),
    ("independent 5 --torus", Some(5), 10),
    ("independent 3x4 --piece rook", Some(3), 24),
    ("dominate 5", Some(3), 186),
    ("dominate 4 --size 5", Some(5), 4296),
    ("dominate 4 --independent --up-to-symmetry", Some(3), 2),
    ("dominate 8 --diagonal=1", Some(5), 1),
    ("dominate --graph pentagon.col --total", Some(3), 5),
    ("color 2", Some(4), 1),
    ("colour --graph pentagon.col", Some(3), 5),
    ("irredundant 4", Some(4), 18),
    ("armies 5", Some(4), 18),
    ("armies 4 --size 2", Some(2), 112),
    ("armies 5 --black 2", Some(7), 24),
    ("unattacked 5 --size 3", Some(5), 8),
    ("boundary 4 --size 3 --kind edge --min", Some(21), 28),
    ("boundary 4 --torus --size 4 --kind edge --max", Some(40), 24),
    ("boundary 4 --piece knight --size 6 --kind inner --min", Some(3), 4),
];
