//! `cover`: a problem from a file.

use std::fmt::Write;
use std::sync::OnceLock;

use quadrille::format::Opb;
use quadrille::{
    Automorphisms, Count, Error, Estimate, Goal, Report, Settings, Solution, Solver, Violation,
};
use serde::Serialize;

use crate::answer::Scene;
use crate::arguments::Cover;
use crate::emit::{self, Optimum};
use crate::explanation::Why;
use crate::failure::{Ending, Failure};
use crate::flags::Emit;
use crate::input::{self, TextProblem};
use crate::json::Object;
use crate::search::{self, Search, Visitor};
use crate::{console, echo, values};

pub const NO_PICTURE: &str = "--svg draws boards and graphs, and a problem from a file has neither";
pub const NO_OPTIONS: &str = "(no options)\n";

pub fn run(cover: &Cover, threads: Option<usize>) -> Result<Ending, Failure> {
    let Cover { flags, given, forbid, .. } = cover;
    if flags.output.svg.is_some() {
        return Err(Failure::input(NO_PICTURE));
    } else if flags.action.emit == Some(Emit::Dlx) && given.len() + forbid.len() > 0 {
        return Err(Failure::input("DLX text cannot hold --given or --forbid; --emit cnf can"));
    } else if cover.numbered && flags.action.emit != Some(Emit::Dlx) {
        return Err(Failure::input("--numbered goes with --emit dlx"));
    }
    let problem = &input::problem(cover)?;
    let given = given.iter().copied();
    let forbid = forbid.iter().copied();
    let optimum = Optimum::of(cover.min, cover.max);
    let optimises = optimum.is_some() || flags.action.best.is_some();
    if optimises && !emit::has_costs(problem) {
        let file = input::name(&cover.file);
        console::warn(format_args!("{file}: no option has a cost, so every solution is optimal"));
    }
    match flags.action.emit {
        Some(Emit::Dlx) if cover.numbered => emit::dlx_numbered(problem, optimum),
        Some(Emit::Dlx) => emit::dlx(problem, optimum),
        Some(Emit::Cnf) => emit::cnf(problem, optimum, |cnf| cnf.given(given)?.forbid(forbid)),
        Some(Emit::Opb) => emit::opb(Opb::new(problem).given(given).forbid(forbid), optimum),
        None => {
            let solver = problem.solver().given(given).forbid(forbid);
            let solver = if cover.min { solver.minimise() } else { solver };
            let solver = if cover.max { solver.maximise() } else { solver };
            let solver = start(problem, cover)?.into_iter().fold(solver, Solver::incumbent);
            let solver = if cover.up_to_symmetry { solver.up_to_isomorphism() } else { solver };
            let solver = flags.action.proof.iter().fold(solver, Solver::proof);
            let group = cover.up_to_symmetry.then(OnceLock::new);
            search::run(
                &File { problem, solver, group, echo: echo::cover(cover) },
                optimises,
                flags,
                threads,
            )
        }
    }
}

/// The solution to begin from. If it is none, the error says all that is wrong with it.
fn start(problem: &TextProblem, cover: &Cover) -> Result<Option<Vec<usize>>, Failure> {
    const MOST_FAULTS: usize = 20;
    let Some(start) = &cover.flags.action.start else { return Ok(None) };
    let options = start.iter().filter(|text| !text.is_empty()).map(|text| values::option(text));
    let options = options
        .collect::<Result<Vec<_>, _>>()
        .map_err(|why| Failure::Input(format!("--start: {why}")))?;
    let faults = problem.violations(&options);
    if !faults.is_empty() {
        let mut lines: Vec<_> = faults.iter().take(MOST_FAULTS).map(ToString::to_string).collect();
        if faults.len() > MOST_FAULTS {
            lines.push(format!("and {} more", faults.len() - MOST_FAULTS));
        }
        return Err(Failure::Faults("--start is no solution:".into(), lines));
    } else if !cover.min && !cover.max && cover.flags.action.best.is_none() {
        return Err(Failure::input("--start goes with --min or --max"));
    }
    Ok(Some(options))
}

struct File<'p> {
    problem: &'p TextProblem,
    solver: Solver<'p, String, (), String>,
    /// If classes are asked for: the group, once it is found.
    group: Option<OnceLock<Automorphisms>>,
    echo: Object,
}

impl<'p> Scene for File<'p> {
    type Solution = Solution<'p, String, (), String>;

    /// A line for each option: its number, its items and its cost.
    fn text(&self, out: &mut String, solution: &Self::Solution) {
        if solution.options().is_empty() {
            out.push_str(NO_OPTIONS);
        }
        for option in solution.options() {
            let _ = write!(out, "{option}:");
            let entries = self.problem.option(*option).into_iter().flatten();
            for ((item, colour), amount) in
                entries.zip(self.problem.amounts(*option).into_iter().flatten())
            {
                name(out, ' ', item);
                if let Some(colour) = colour {
                    name(out, ':', colour);
                } else if amount > 1 {
                    let _ = write!(out, "*{amount}");
                }
            }
            if let Some(cost) = self.problem.cost(*option).filter(|&cost| cost != 0) {
                out.push_str(&format!(" |{cost}"));
            }
            out.push('\n');
        }
    }

    fn json(&self, solution: &Self::Solution) -> impl Serialize {
        solution.options()
    }

    fn words(&self, value: i64) -> String {
        values::words("cover", None, value)
    }

    fn name(&self, option: usize) -> String {
        option.to_string()
    }

    fn class_size(&self, solution: &Self::Solution) -> Option<Count> {
        Some(self.group.as_ref()?.get()?.class_size(solution.options()))
    }
}

/// Appends a name, in quotes if it would pass for two or would disturb a terminal.
fn name(out: &mut String, before: char, name: &str) {
    out.push(before);
    if name.contains(|letter: char| letter == ' ' || letter.is_control()) {
        out.push_str(&format!("{name:?}"));
    } else {
        out.push_str(name);
    }
}

impl Search for File<'_> {
    fn value(solution: &Self::Solution) -> Option<i64> {
        solution.cost().try_into().ok()
    }

    fn solve(&self, settings: Settings, goal: Goal) -> Result<Report<Self::Solution>, Error> {
        self.solver.clone().with(settings).solve(goal)
    }

    fn visit(
        &self,
        settings: Settings,
        draws: Option<usize>,
        visitor: Visitor<'_, Self::Solution>,
    ) -> Result<Report<Self::Solution>, Error> {
        let solver = self.solver.clone().with(settings);
        match draws {
            Some(draws) => solver.sample(draws, visitor),
            None => solver.visit(visitor),
        }
    }

    fn explain(&self, settings: Settings, _: &[String]) -> Result<Option<Why>, Error> {
        let Some(reason) = self.solver.clone().with(settings).explain()? else { return Ok(None) };
        let mut why = Why::of(&reason);
        let clashes = self.problem.violations(reason.given()).into_iter();
        let clashes = clashes.filter(|fault| matches!(fault, Violation::Clash { .. }));
        why.text.extend(clashes.map(|clash| format!("\n  {clash}")));
        Ok(Some(why))
    }

    fn echo(&self) -> &Object {
        &self.echo
    }

    fn group_order(&self, settings: Settings) -> Result<Option<Count>, Error> {
        let Some(group) = &self.group else { return Ok(None) };
        let found = self.solver.clone().with(settings).automorphisms()?;
        Ok(Some(group.get_or_init(|| found).order()))
    }

    fn estimate(&self, settings: Settings, goal: Goal) -> Result<Estimate, Error> {
        self.solver.clone().with(settings).estimate_for(goal)
    }
}
