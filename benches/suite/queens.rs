//! The questions about queens, beside a saved baseline.
//!
//! Each time is on one thread, and is divided by that of a peer on a fixed problem, so that the baseline holds
//! on another machine. `cargo bench --bench queens -- --save` makes this run the baseline.

#[allow(dead_code, reason = "the other benchmarks use the rest")]
mod instance;
#[allow(dead_code, reason = "the other benchmarks use the rest")]
mod peers;
#[allow(dead_code, reason = "the other benchmarks use the rest")]
mod problems;
#[allow(dead_code, reason = "the other benchmarks use the rest")]
mod random;

use std::fs;
use std::time::Instant;

use quadrille::graph::Board;
use quadrille::queens::{Armies, Colouring, Domination, Independence, Irredundance};
use quadrille::{Error, Settings};

const BASELINE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/queens.tsv");

/// Runs vary by less than this factor.
const NOISE: f64 = 1.5;

type Ask = fn(Board, Settings) -> Result<String, Error>;

/// Each question, and the sides of its boards.
const QUESTIONS: &[(&str, &[usize], Ask)] = &[
    ("dominate --count", &[8, 10, 11, 12, 13, 14], |board, settings| {
        Ok(Domination::new(board).with(settings).count()?.to_string())
    }),
    ("dominate --count --up-to-symmetry", &[11, 12, 13], |board, settings| {
        Ok(Domination::new(board).up_to_symmetry().with(settings).count()?.to_string())
    }),
    ("dominate --size 7 --count", &[8, 9], |board, settings| {
        Ok(Domination::new(board).size(7).with(settings).count()?.to_string())
    }),
    ("dominate --independent --count", &[12, 13], |board, settings| {
        Ok(Domination::new(board).independent().with(settings).count()?.to_string())
    }),
    ("dominate", &[14, 15, 16], |board, settings| {
        Ok(format!("{:?}", Domination::new(board).with(settings).optimum()?))
    }),
    ("independent --count", &[14, 16], |board, settings| {
        Ok(Independence::new(board).with(settings).count()?.to_string())
    }),
    ("colour", &[8, 9, 10], |board, settings| {
        Ok(format!("{:?}", Colouring::new(board).with(settings).optimum()?))
    }),
    ("armies", &[10, 12, 13], |board, settings| {
        Ok(format!("{:?}", Armies::new(board).with(settings).optimum()?))
    }),
    ("irredundant", &[6, 7], |board, settings| {
        Ok(format!("{:?}", Irredundance::new(board).with(settings).optimum()?))
    }),
];

/// The least of three times, in seconds.
fn seconds<T>(run: impl Fn() -> T) -> f64 {
    let once = |_| {
        let start = Instant::now();
        std::hint::black_box(run());
        start.elapsed().as_secs_f64()
    };
    (0..3).map(once).fold(f64::INFINITY, f64::min)
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (peer, prepare) = peers::PEERS[0];
    let count = prepare(&problems::queens(13)).expect("the peer takes this problem");
    let unit = seconds(|| count(u64::MAX));
    println!("The unit is {unit:.3} s, in which {peer} counts 13 queens.\n");

    let baseline = fs::read_to_string(BASELINE).unwrap_or_default();
    let mut saved = String::new();
    for (question, sides, ask) in QUESTIONS {
        for &side in *sides {
            let board = Board::square(side)?;
            let time = seconds(|| ask(board, Settings::new().threads(1)).expect("it is answered"));
            let name = format!("{question} {side}\t");
            let units = time / unit;
            saved += &format!("{name}{units:.4}\n");
            print!("{name:40}{time:8.3} s");
            if let Some(before) = baseline.lines().find_map(|line| line.strip_prefix(&name)) {
                let ratio = units / before.parse::<f64>()?;
                print!(
                    "{ratio:6.2} of the baseline{}",
                    if ratio > NOISE { ": SLOWER" } else { "" }
                );
            }
            println!();
        }
    }
    if std::env::args().any(|word| word == "--save") {
        fs::write(BASELINE, saved)?;
    }
    Ok(())
}
