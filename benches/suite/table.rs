//! The table of ratios with which a run ends.

use crate::peers::PEERS;
use crate::race::{Race, median};

/// How many times as fast an engine is as the faster peer.
fn ratio(race: &Race, engine: &str) -> Option<f64> {
    let peer = PEERS.iter().filter_map(|(peer, _)| race.median(peer)).min_by(f64::total_cmp)?;
    Some(peer / race.median(engine)?)
}

fn cell(value: Option<f64>) -> String {
    value.map_or("-".into(), |v| format!("{v:.*}", usize::from(v < 100.0) + usize::from(v < 1.0)))
}

pub fn print(races: &[Race]) {
    let rows: Vec<_> = races.iter().filter(|race| race.median("auto").is_some()).collect();
    if rows.is_empty() {
        return;
    }
    println!("\nMedian milliseconds on one thread, and the faster peer's time over ours.\n");
    let line = |name: &str, answer: &str, cells: [String; 6]| {
        let [auto, bits, dlx, covers, ratio, bits_ratio] = cells;
        print!("| {name:38} | {answer:>9} | {auto:>6} | {bits:>6} | {dlx:>6} | {covers:>12} ");
        println!("| {ratio:>6} | {bits_ratio:>11} |");
    };
    let heads = ["auto", "bits", "dlx", "exact-covers", "ratio", "ratio, bits"];
    line("benchmark", "answer", heads.map(String::from));
    line("---", "--:", heads.map(|_| "--:".into()));
    for race in &rows {
        let [a, b, c, d] = [0, 1, 2, 3].map(|i| race.median(heads[i]).map(|s| 1000.0 * s));
        let answer = match race.answer.parse::<f64>() {
            Ok(large) if large >= 1e9 => format!("{large:.2e}"),
            _ => race.answer.clone(),
        };
        line(&race.name, &answer, [a, b, c, d, ratio(race, "auto"), ratio(race, "bits")].map(cell));
    }
    println!();

    for race in races {
        let both =
            |a, b| Some((race.median(a)? / race.median(b)?, race.fastest(a)? / race.fastest(b)?));
        if let Some((median, fastest)) = both("auto", "two threads") {
            println!("Two threads: {median:.2} times as fast as one ({fastest:.2} by best runs).");
        }
        if let Some(ratios) = both("watched", "auto") {
            let [median, fastest] = [ratios.0, ratios.1].map(|ratio| 100.0 * (ratio - 1.0));
            println!("Progress and checkpoints: {median:+.1}% time ({fastest:+.1}% by best runs).");
        }
    }
    for engine in ["bits", "auto"] {
        let mut ratios: Vec<_> =
            rows.iter().filter_map(|race| Some((ratio(race, engine)?, &race.name))).collect();
        ratios.sort_by(|a, b| a.0.total_cmp(&b.0));
        if let Some(median) = median(&ratios.iter().map(|entry| entry.0).collect::<Vec<_>>()) {
            let count = ratios.len();
            let (least, name) = ratios[0];
            print!("Engine {engine} against the faster peer, on {count} benchmarks: ");
            println!("median {median:.1}, least {least:.1} ({name}).");
        }
    }
}
