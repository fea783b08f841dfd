//! Writing a problem in place of solving it.

use std::io;

use quadrille::Problem;
use quadrille::format::{self, Cnf, CnfError, WriteError};

use crate::console;
use crate::failure::{Ending, Failure};
use crate::input::TextProblem;

/// Writes a problem under its own names, if the format can hold them.
pub fn dlx(problem: &TextProblem) -> Result<Ending, Failure> {
    match format::write_dlx(problem, io::stdout().lock()) {
        // Such a fault is noticed before anything is written.
        Err(obstacle) if obstacle.io_error_kind().is_none() => {
            let ending = dlx_numbered(problem)?;
            console::warn(format_args!("items are numbered, not named: {obstacle}"));
            Ok(ending)
        }
        written => finish(written),
    }
}

/// Writes a problem under names that are short enough for Knuth's programs.
pub fn dlx_numbered<I, P, C>(problem: &Problem<I, P, C>) -> Result<Ending, Failure> {
    finish(format::write_dlx_numbered(problem, io::stdout().lock()))
}

fn finish(written: Result<(), WriteError>) -> Result<Ending, Failure> {
    written.map(|()| Ending::Finished).map_err(|error| match error.io_error_kind() {
        Some(kind) => Failure::output(kind, error),
        None => Failure::input(error),
    })
}

/// Writes a problem's clauses, with whatever `amend` adds to them.
pub fn cnf<'p, I, P, C>(
    problem: &'p Problem<I, P, C>,
    amend: impl FnOnce(Cnf<'p, I, P, C>) -> Result<Cnf<'p, I, P, C>, CnfError>,
) -> Result<Ending, Failure> {
    let cnf = Cnf::new(problem).and_then(amend).map_err(Failure::input)?;
    if (0..problem.option_count()).any(|option| problem.cost(option) != Some(0)) {
        console::warn("clauses cannot hold costs, so every solution is a model, whatever it costs");
    }
    cnf.write(io::stdout().lock()).map_err(|error| Failure::output(error.kind(), error))?;
    Ok(Ending::Finished)
}
