//! Writing a problem in place of solving it.

use std::hash::Hash;
use std::io::{self, Write};

use quadrille::Problem;
use quadrille::format::{self, Cnf, CnfError, Opb, WriteError};

use crate::failure::{Ending, Failure};
use crate::input::TextProblem;
use crate::{console, knuth};

/// Which solutions of a problem with costs are asked for.
#[derive(Clone, Copy)]
pub enum Optimum {
    Least,
    Greatest,
}

impl Optimum {
    pub fn of(min: bool, max: bool) -> Option<Optimum> {
        if max { Some(Optimum::Greatest) } else { min.then_some(Optimum::Least) }
    }

    fn remark(self) -> &'static str {
        match self {
            Optimum::Least => "minimise the total cost: solve with `cover --min`",
            Optimum::Greatest => "maximise the total cost: solve with `cover --max`",
        }
    }
}

/// Writes a problem under its own names, if the format can hold them.
pub fn dlx(problem: &TextProblem, optimum: Option<Optimum>) -> Result<Ending, Failure> {
    if let Err(obstacle) = format::write_dlx(problem, io::sink()) {
        let ending = dlx_numbered(problem, optimum)?;
        console::warn(format_args!("items are numbered, not named: {obstacle}"));
        return Ok(ending);
    }
    write(optimum, |out| format::write_dlx(problem, out))?;
    knuth::warn_of_names(problem);
    knuth::warn_of_features(problem);
    Ok(Ending::Finished)
}

/// Writes a problem under names that are short enough for Knuth's programs.
pub fn dlx_numbered<I: Eq + Hash, P, C: Eq + Hash>(
    problem: &Problem<I, P, C>,
    optimum: Option<Optimum>,
) -> Result<Ending, Failure> {
    write(optimum, |out| format::write_dlx_numbered(problem, out))?;
    knuth::warn_of_palettes(problem);
    knuth::warn_of_features(problem);
    Ok(Ending::Finished)
}

/// Writes DLX text, under a comment that says which optimum is wanted.
fn write(
    optimum: Option<Optimum>,
    text: impl Fn(&mut dyn Write) -> Result<(), WriteError>,
) -> Result<(), Failure> {
    let failure = |error: WriteError| match error.io_error_kind() {
        Some(kind) => Failure::output(kind, error),
        None => Failure::input(error),
    };
    if let Some(remark) = optimum.map(Optimum::remark) {
        // A problem that is refused leaves no output.
        text(&mut io::sink()).map_err(failure)?;
        console::print(format_args!("| {remark}"))?;
        console::flush()?;
        console::warn(format_args!("DLX text holds the goal only as a comment; {remark}"));
    }
    text(&mut io::stdout().lock()).map_err(failure)
}

/// Writes a problem's clauses, with whatever `amend` adds to them.
pub fn cnf<'p, I, P, C>(
    problem: &'p Problem<I, P, C>,
    optimum: Option<Optimum>,
    amend: impl FnOnce(Cnf<'p, I, P, C>) -> Result<Cnf<'p, I, P, C>, CnfError>,
) -> Result<Ending, Failure> {
    if optimum.is_some() && has_costs(problem) {
        return Err(Failure::input(
            "clauses cannot hold the costs of an optimum; --emit dlx and --emit opb can",
        ));
    }
    let cnf = Cnf::new(problem).and_then(amend).map_err(Failure::input)?;
    cnf.write(io::stdout().lock()).map_err(|error| Failure::output(error.kind(), error))?;
    Ok(Ending::Finished)
}

/// Writes a problem's linear constraints, and its objective.
pub fn opb(opb: Opb<'_>, optimum: Option<Optimum>) -> Result<Ending, Failure> {
    let opb = match optimum {
        Some(Optimum::Least) => opb.minimise(),
        Some(Optimum::Greatest) => opb.maximise(),
        None => opb,
    };
    finish(opb.write(io::stdout().lock()))
}

pub fn finish(written: io::Result<()>) -> Result<Ending, Failure> {
    match written {
        Ok(()) => Ok(Ending::Finished),
        Err(error) if error.kind() == io::ErrorKind::InvalidInput => Err(Failure::input(error)),
        Err(error) => Err(Failure::output(error.kind(), error)),
    }
}

pub fn has_costs<I, P, C>(problem: &Problem<I, P, C>) -> bool {
    (0..problem.option_count()).any(|option| problem.cost(option) != Some(0))
}
