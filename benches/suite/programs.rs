//! The command, beside whichever other programs are on PATH. It prints a table for each kind of task.
//!
//! `cargo bench --features cli --bench programs` runs all of it, and with `-- queens` the problems whose
//! names match. Each time is that of a whole process on one thread, and all answers must agree.

mod hard;
#[allow(dead_code, reason = "the other benchmark uses the rest")]
mod instance;
#[allow(dead_code, reason = "the other benchmark uses the rest")]
mod problems;
mod random;
mod rivals;
#[allow(dead_code, reason = "the other benchmark uses the rest")]
mod sudoku;

use std::time::Duration;

use hard::*;
use instance::Instance;
use problems::*;
use rivals::{Files, Task};

/// No program is given longer, nor more than this many times as long as the command.
const PATIENCE: Duration = Duration::from_secs(10);
const ENOUGH: u32 = 100;

type Row = (&'static str, fn() -> Instance);

const COUNTS: &[Row] = &[
    ("14 queens", || queens(14)),
    ("Langford pairs, n = 12", || langford(12)),
    ("pentominoes in 6 x 10", || pentominoes(6, 10)),
    ("Y pentominoes in 10 x 20", || tiling("####/.#..", 10, 20)),
    ("two of each tetromino in 5 x 8", || tetrominoes(5, 8)),
    ("partitions of 13 things", || partitions(13)),
    ("a random problem of 70 items", || planted(70, 340)),
    ("a Sudoku of side 36", || sudoku::large(6, 575)),
    ("word squares of side 4", || word_square(4, 600)),
    ("all-interval series of 15", || all_interval(15)),
    ("3-SAT, 75 variables", || satisfiability(75)),
    ("16 queens, at most two in a line", || two_per_line(8)),
    ("5 queens that dominate 8 x 8", || domination(8, 5)),
    ("armies of 9 on 8 x 8", || armies(8, 9)),
    ("dominoes in 12 x 12", || tiling("##", 12, 12)),
];

const SOLUTIONS: &[Row] = &[
    ("100 Langford pairs", || langford(100)),
    ("21 Langford pairs", || langford(21)),
    ("300 queens", || queens(300)),
    ("a Steiner triple system of 45", || steiner(45)),
    ("a Latin square of side 35", || latin_completion(35, 500, 1)),
    ("a Sudoku of side 25", || sudoku::large(5, 360)),
    ("3-SAT, 200 variables", || satisfiability(200)),
    ("three colours for 400 vertices", || colouring(400)),
    ("a mutilated board of side 32", || mutilated(32)),
    ("40 pigeons in 39 holes", || pigeons(39)),
    ("T tetrominoes in 18 x 18", || tiling("###/.#.", 18, 18)),
];

const OPTIMA: &[Row] = &[
    ("assignment, n = 150", || assignment(150, 2)),
    ("assignment in three dimensions, n = 20", || assignment(20, 3)),
    ("set cover, 200 items", || set_cover(200)),
    ("set cover, 400 items", || set_cover(400)),
    ("auction, 80 goods", || auction(80)),
    ("18 priced queens", || priced(queens(18))),
    ("a priced partition of 60 items", || priced(planted(60, 600))),
];

fn main() {
    let filter = std::env::args().skip(1).find(|word| !word.starts_with('-')).unwrap_or_default();
    for (task, rows) in [(Task::Count, COUNTS), (Task::Find, SOLUTIONS), (Task::Optimise, OPTIMA)] {
        println!("\n| problem | answer | seconds | peer | its seconds | ratio |");
        println!("| --- | ---: | ---: | --- | ---: | ---: |");
        let mut ratios = Vec::new();
        for (name, make) in rows.iter().filter(|(name, _)| name.contains(&filter)) {
            ratios.extend(race(task, name, &make()));
        }
        ratios.sort_by(f64::total_cmp);
        if let Some(least) = ratios.first() {
            let median = (ratios[ratios.len() / 2] + ratios[(ratios.len() - 1) / 2]) / 2.0;
            println!("\nThe median ratio is {median:.1}, and the least is {least:.1}.");
        }
    }
}

/// Prints a row, and gives the fastest peer's time over ours, if there is a peer.
fn race(task: Task, name: &str, instance: &Instance) -> Option<f64> {
    let files = Files::of(instance, task);
    let ours = || rivals::ours(task).run(&files, 10 * PATIENCE).expect("the command answers");
    let (time, answer) = ours().min(ours()).min(ours());
    print!("| {name} | {answer} | {:.3} ", time.as_secs_f64());
    let peers = rivals::peers(task, instance);
    if peers.is_empty() {
        println!("| none on PATH | | |");
        return None;
    }
    let mut least = PATIENCE.min(ENOUGH * time);
    let mut winner = None;
    for peer in peers {
        if let Some((time, theirs)) = peer.run(&files, least) {
            assert_eq!(theirs, answer, "{name}: {} disagrees", peer.program);
            least = least.min(time);
            winner = Some(peer.program);
        }
    }
    let ratio = least.as_secs_f64() / time.as_secs_f64();
    let (peer, over) = winner.map_or(("none finished", "> "), |winner| (winner, ""));
    println!("| {peer} | {:.2} | {over}{ratio:.1} |", least.as_secs_f64());
    Some(ratio)
}
