//! Signals, crashes, pipes and terminals.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::process::{Child, Command};
use std::thread::sleep;
use std::time::{Duration, Instant};

use quickcheck::{Arbitrary, Gen};
use rustix::process::{Pid, Signal, kill_process};
use rustix::pty::{OpenptFlags, grantpt, openpt, ptsname, unlockpt};

use crate::shell::{ENDLESS, Ran, Shell, count, output};

/// A process that does not outlive a failed test.
struct Running(Option<Child>);

impl Running {
    fn start(command: &mut Command) -> Running {
        Running(Some(command.spawn().unwrap()))
    }

    fn child(&mut self) -> &mut Child {
        self.0.as_mut().unwrap()
    }

    /// Waits until something holds, and says whether that came before the end of the process.
    fn reaches(&mut self, holds: impl Fn() -> bool) -> bool {
        let deadline = Instant::now() + Duration::from_secs(300);
        while self.child().try_wait().unwrap().is_none() {
            if holds() {
                return true;
            }
            assert!(Instant::now() < deadline, "the command hangs");
            sleep(Duration::from_millis(1));
        }
        false
    }

    fn signal(mut self, signal: Signal) -> Ran {
        kill_process(Pid::from_child(self.child()), signal).unwrap();
        self.wait()
    }

    fn wait(mut self) -> Ran {
        Ran::new("", output(self.0.take().unwrap()))
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.as_mut().map(|child| child.kill().and_then(|()| child.wait()));
    }
}

#[test]
fn a_signal_stops_the_search_and_saves_it() {
    let (shell, line) = (Shell::new(), format!("{ENDLESS} --json --checkpoint saved"));
    // Under `nohup` the command would inherit the ignoring of SIGHUP. It does not inherit a handler.
    signal_hook::flag::register(signal_hook::consts::SIGHUP, Default::default()).unwrap();
    for signal in [Signal::INT, Signal::TERM, Signal::HUP] {
        let before = shell.read("saved");
        let mut running = Running::start(shell.command(&line).args(["--checkpoint-every", "0.2"]));
        let has_saved = |now: String| now != before && now.contains("\ncube ");
        assert!(running.reaches(|| has_saved(shell.read("saved"))));
        let stopped = running.signal(signal).ends(3).says("saved in saved").answer();
        assert_eq!(stopped["status"], "stopped");
        let resumed = shell.run(&format!("{line} --time-limit 0")).ends(3).answer();
        assert_eq!((count(&resumed), &resumed["nodes"]), (count(&stopped), &stopped["nodes"]));
    }
}

/// The board grows until its count outlasts the kills, so this holds however fast the search is.
#[test]
fn a_count_killed_at_twenty_random_moments_is_exact() {
    const QUEENS: [u64; 8] =
        [14200, 73712, 365596, 2279184, 14772512, 95815104, 666090624, 4968057848];
    let (shell, mut random) = (Shell::new(), Gen::from_size_and_seed(1, 1));
    for (n, total) in (12..).zip(QUEENS) {
        let file = format!("{n}.ckpt");
        let line = format!("independent {n} --count --checkpoint {file}");
        let kill = |run: &usize| {
            let (threads, engine) = (1 + run % 4, ["auto", "links", "bits"][run % 3]);
            let flags = format!("--checkpoint-every 0 --threads {threads} --engine {engine}");
            let before = shell.read(&file);
            let mut running = Running::start(&mut shell.command(&format!("{line} {flags}")));
            let has_saved = |now: String| now != before && now.contains("\ncube ");
            if !running.reaches(|| has_saved(shell.read(&file))) {
                assert_eq!(running.wait().ends(0).out, format!("{total}\n"));
                return false;
            }
            sleep(Duration::from_micros(u64::arbitrary(&mut random) % 10_000));
            running.signal(Signal::KILL).out.is_empty()
        };
        let kills = (0..20).take_while(kill).count();
        assert_eq!(shell.text(&line), format!("{total}\n"), "after {kills} kills");
        if kills == 20 {
            return;
        }
    }
    panic!("every count ended before its twentieth kill");
}

/// The list is longer than a pipe holds, so the command cannot end before it is killed.
#[test]
fn a_killed_listing_may_repeat_solutions_but_loses_none() {
    let shell = Shell::new();
    let line = "independent 12 --all --json --checkpoint saved --checkpoint-every 0";
    let mut seen = BTreeSet::new();
    for threads in 1..=4 {
        let mut running =
            Running::start(&mut shell.command(&format!("{line} --threads {threads}")));
        let mut lines = BufReader::new(running.child().stdout.take().unwrap()).lines();
        seen.extend(lines.by_ref().take(1000).map(Result::unwrap));
        running.signal(Signal::KILL);
        seen.extend(lines.map(Result::unwrap));
    }
    let last = shell.run(line).ends(0);
    seen.extend(last.listed().iter().map(|solution| format!("{{\"solution\":{solution}}}")));
    assert_eq!((seen.len(), count(&last.answer())), (14200, 14200));
}

/// Nobody reads until the command has ended, and the list is longer than a pipe holds.
#[test]
fn a_limit_holds_while_the_output_is_blocked_and_nothing_is_lost() {
    let (shell, line) = (Shell::new(), "independent 12 --all --json --checkpoint saved");
    let mut running = Running::start(shell.command(line).args(["--time-limit", "0.5"]));
    running.reaches(|| false);
    let (first, last) = (running.wait().ends(3), shell.run(line).ends(0));
    let whole = first.out.lines().chain(last.out.lines()).filter(|line| line.ends_with("]]]}"));
    assert_eq!((BTreeSet::from_iter(whole).len(), count(&last.answer())), (14200, 14200));
}

#[test]
fn a_limit_holds_outside_the_search() {
    let shell = Shell::new();
    let saved = ["colour 200 --checkpoint a", "dominate 200 --torus --count --checkpoint b"];
    let others =
        ["colour 300 --size 300 --count", "pursuit 50", "independent 8 --sample 99999999999"];
    for line in saved.iter().chain(&others) {
        let ran = shell.script(&format!("$0 {line} --time-limit 0.01 >/dev/null"));
        ran.ends(3).says("time limit");
    }
    assert!(shell.path("a").exists() && shell.path("b").exists());
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let shell = Shell::new();
    for line in ["independent 24 --all", "dominate 30 --size 20 --emit dlx", "independent 900"] {
        let mut running = Running::start(&mut shell.command(line));
        running.child().stdout.take().unwrap().read_exact(&mut [0; 100]).unwrap();
        assert_eq!(running.wait().ends(0).err, "", "{line}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn results_that_cannot_be_written_are_a_failure() {
    let shell = Shell::new();
    for flags in ["--count", "--all", "--json", "--emit dlx", "--emit cnf"] {
        let ran = shell.script(&format!("$0 independent 8 --size 8 {flags} >/dev/full"));
        ran.ends(1).says("cannot write to standard output");
    }
    assert_eq!(shell.script("$0 independent 8 --count 2>/dev/full").ends(0).out, "92\n");
}

#[test]
fn a_failed_save_is_reported_and_the_last_file_survives() {
    let (shell, line) = (Shell::new(), format!("{ENDLESS} --checkpoint saved"));
    shell.run(&format!("{line} --time-limit 0.1")).ends(3);
    let good = shell.read("saved");
    let failed = shell.script(&format!("ulimit -f 0; exec $0 {line} --checkpoint-every 0"));
    assert_eq!(failed.ends(1).says("saved: cannot save").out, "");
    assert!(shell.read("saved") == good && !shell.path("saved.saving").exists());
    shell.run(&format!("{ENDLESS} --checkpoint absent/saved")).ends(1).says("cannot save");
}

#[test]
fn only_a_terminal_gets_a_progress_bar() {
    let shell = Shell::new();
    let screen = openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY).unwrap();
    grantpt(&screen).and_then(|()| unlockpt(&screen)).unwrap();
    let name = ptsname(&screen, []).unwrap().into_string().unwrap();
    let terminal = File::options().write(true).open(name).unwrap();

    let line = format!("{ENDLESS} --threads 1 --time-limit");
    let piped = Running::start(shell.command(&line).arg("1.5"));
    let shown =
        Running::start(shell.command(&line).arg("60").env("TERM", "xterm").stderr(terminal));
    let mut drawn = BufReader::new(File::from(screen)).split(b'[').map(Result::unwrap);
    assert!(drawn.any(|bar| String::from_utf8_lossy(&bar).contains("% in ")));
    assert_eq!(shown.signal(Signal::INT).ends(3).out, "");
    assert_eq!(piped.wait().ends(3).says("stopped: ").err.lines().count(), 1);
}
