//! One question on each board of a range, printed as the b-file of a sequence.

use std::ops::RangeInclusive;

use quadrille::Goal;

use crate::answer::conclude;
use crate::console;
use crate::failure::{Ending, Failure};
use crate::flags::Flags;
use crate::search::{self, Search};
use crate::watch::watched;

pub fn run<S: Search>(
    sides: RangeInclusive<usize>,
    pose: impl Fn(usize) -> Result<S, Failure>,
    optimises: bool,
    flags @ Flags { action, output, run }: &Flags,
    threads: Option<usize>,
) -> Result<Ending, Failure> {
    let is_one_number =
        matches!(action.goal(), Goal::First | Goal::Count | Goal::BySize | Goal::ByCost);
    let needs_one_board = [
        (run.checkpoint.is_some(), "--checkpoint"),
        (run.shard.is_some(), "--shard"),
        (output.svg.is_some(), "--svg"),
        (action.emit.is_some(), "--emit"),
        (action.start.is_some(), "--start"),
        (
            !output.json
                && (action.estimate || action.explain || run.gap.is_some() || !is_one_number),
            "without --json, this",
        ),
    ];
    if let Some((_, what)) = needs_one_board.iter().find(|flag| flag.0) {
        return Err(Failure::Input(format!("{what} goes with one board, and not with a range")));
    }
    for side in sides {
        let search = pose(side)?;
        let ending = match Some(action.goal()).filter(|_| !output.json) {
            None => search::run(&search, optimises, flags, threads)?,
            Some(goal) => {
                let report = watched(run, threads, None, |settings| search.solve(settings, goal))?;
                match report
                    .count()
                    .map(ToString::to_string)
                    .or(report.value().map(|v| v.to_string()))
                {
                    _ if !report.is_complete() => {}
                    Some(number) => console::print(format_args!("{side} {number}"))?,
                    // A b-file has comments, and no way to say that a term is missing.
                    None => console::print(format_args!("# {side} has no solution"))?,
                }
                console::flush()?;
                for note in report.notes() {
                    console::tell(format_args!("note: {side}: {note}"));
                }
                conclude(&report, run)?
            }
        };
        if let Ending::Stopped = ending {
            return Ok(ending);
        }
    }
    Ok(Ending::Finished)
}
