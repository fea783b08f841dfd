//! What the shared flags do to any problem.

use std::ops::ControlFlow;

use quadrille::{Count, Error, Estimate, Goal, Report, Settings};
use serde::Serialize;

use crate::answer::{Answer, SHEET, Scene, conclude};
use crate::explanation::Why;
use crate::failure::{Ending, Failure};
use crate::flags::Flags;
use crate::json::Object;
use crate::watch::{attend, awaited, watched};
use crate::{console, estimate};

pub type Visitor<'v, S> = &'v mut (dyn FnMut(&S) -> ControlFlow<()> + Send);

/// The calls that a solver and a question about a board have in common.
pub trait Search: Scene<Solution: Clone + Send> {
    /// The value of one solution, unless it overflows.
    fn value(solution: &Self::Solution) -> Option<i64>;

    fn solve(&self, settings: Settings, goal: Goal) -> Result<Report<Self::Solution>, Error>;

    /// Shows every solution, or else this many draws.
    fn visit(
        &self,
        settings: Settings,
        draws: Option<usize>,
        visitor: Visitor<'_, Self::Solution>,
    ) -> Result<Report<Self::Solution>, Error>;

    fn estimate(&self, settings: Settings, goal: Goal) -> Result<Estimate, Error>;

    /// Why a search with these notes has found no solution.
    fn explain(&self, settings: Settings, notes: &[String]) -> Result<Option<Why>, Error>;

    /// The question, for JSON.
    fn echo(&self) -> &Object;

    /// The order of the group, if classes are asked for.
    fn group_order(&self, settings: Settings) -> Result<Option<Count>, Error>;
}

#[derive(Serialize)]
struct Listed<S> {
    solution: S,
    #[serde(skip_serializing_if = "Option::is_none")]
    class_size: Option<Count>,
}

pub fn run<S: Search>(
    search: &S,
    optimises: bool,
    Flags { action, output, run }: &Flags,
    threads: Option<usize>,
) -> Result<Ending, Failure> {
    if action.estimate {
        // One solution of a plain problem is a matter of luck, so there the count is predicted.
        let goal = match action.goal() {
            Goal::First if !optimises => Goal::Count,
            goal => goal,
        };
        let estimate = watched(run, threads, None, |settings| search.estimate(settings, goal));
        return estimate::print(estimate, output.json);
    }
    let order = match watched(run, threads, None, |settings| search.group_order(settings)) {
        Err(Error::Stopped { .. }) => None,
        order => order?,
    };
    // A checkpoint holds a finished sample, so only without one are the draws shown as they come.
    let draws = action.sample.filter(|_| run.checkpoint.is_none());
    let goal = action.goal();
    let mut first = None;
    let mut drawn = Vec::new();
    let mut text = String::new();
    let mut sheet = Vec::new();
    let mut show = |solution: &S::Solution| {
        if first.is_none() {
            attend();
        }
        let written = match (output.json, draws) {
            (false, _) => {
                text.clear();
                search.describe(&mut text, solution);
                text.push('\n');
                console::write(text.as_bytes())
            }
            (true, None) => {
                let class_size = search.class_size(solution);
                console::print_json(&Listed { solution: search.json(solution), class_size })
            }
            (true, Some(_)) => {
                drawn.push(S::value(solution));
                let before: &[u8] = if first.is_none() { b"{\"solutions\":[" } else { b"," };
                console::write(before).and_then(|()| console::write_json(&search.json(solution)))
            }
        };
        first.get_or_insert_with(|| solution.clone());
        if output.svg.is_some() && draws.is_none() && sheet.len() <= SHEET {
            sheet.push(solution.clone());
        }
        confirm(written, run.checkpoint.is_some())
    };
    let report = watched(run, threads, action.limit, |settings| match goal {
        _ if goal == Goal::All || draws.is_some() => search.visit(settings, draws, &mut show),
        _ => search.solve(settings, goal),
    })?;
    let is_none = report.is_complete() && first.is_none() && report.solution().is_none();
    let explain = |settings| search.explain(settings, report.notes());
    let mut why = None;
    let mut unexplained = None;
    if action.explain && is_none && report.count().is_none_or(Count::is_zero) {
        match awaited(run, threads, None, explain) {
            Err(Error::Stopped { reason, .. }) => unexplained = Some(reason),
            explained => why = explained?,
        }
    }
    let seed = report.seed().filter(|_| matches!(goal, Goal::Sample(_) | Goal::Random));
    let is_streamed = draws.is_some() && first.is_some();
    let values =
        drawn.into_iter().chain(report.solutions().iter().skip(is_streamed.into()).map(S::value));
    let answer = Answer {
        scene: search,
        report: &report,
        goal,
        solution: first.as_ref().or(report.solution()),
        values: values.collect(),
        optimises,
        shard: run.shard,
        is_streamed,
        sheet,
        reason_svg: why.as_mut().and_then(|why| why.svg.take()),
        more: Object::default()
            .with("question", search.echo().clone().maybe("seed", seed))
            .maybe("status", unexplained.map(|_| "stopped"))
            .maybe("reason", unexplained.map(|reason| reason.to_string()))
            .maybe("explanation", why.as_ref().map(|why| &why.json))
            .maybe("proof", action.proof.as_ref().map(|_| report.has_proof()))
            .maybe("group_order", order)
            .maybe("method", run.stats.then(|| report.method())),
    };
    let mut printed = answer.print(output);
    if let Some(Why { text, .. }) = why.filter(|_| !output.json) {
        // A count or a list has standard output to itself.
        match report.count() {
            Some(_) => text.lines().for_each(console::tell),
            None => printed = printed.and_then(|()| console::print(text)),
        }
    }
    let ending = printed.and(conclude(&report, run))?;
    match action.proof.as_ref().map(|stem| stem.display()) {
        Some(stem) if report.has_proof() => {
            console::tell(format_args!("to check the proof: veripb {stem}.opb {stem}.pbp"));
        }
        Some(_) => console::tell("no proof was written"),
        None => {}
    }
    let Some(reason) = unexplained else { return Ok(ending) };
    console::tell(format_args!("stopped: {reason} before there was an explanation"));
    Ok(Ending::Stopped)
}

/// Follows the writing of a listed solution. A checkpoint must never count as listed one that was
/// not. So it is flushed at once, it is refused if the reader is not there for it, and any other failure
/// ends the process before the search can save again.
fn confirm(written: Result<(), Failure>, is_saved: bool) -> ControlFlow<()> {
    match written.and_then(|()| if is_saved { console::flush() } else { Ok(()) }) {
        Ok(()) => ControlFlow::Continue(()),
        Err(Failure::Blocked) => ControlFlow::Break(()),
        Err(failure) => console::fail(failure),
    }
}
