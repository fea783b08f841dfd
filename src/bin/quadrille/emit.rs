//! Writing a problem in place of solving it.

use std::fmt::{Debug, Display};
use std::io;

use quadrille::Problem;
use quadrille::format::{self, Cnf, CnfError};

use crate::console;
use crate::failure::{Ending, Failure};

pub fn dlx<I: Display, P, C: Debug>(problem: &Problem<I, P, C>) -> Result<Ending, Failure> {
    let mut written = format::write_dlx(problem, io::stdout().lock());
    // A name that the format cannot hold is noticed before anything is written.
    if let Some(obstacle) = written.as_ref().err().filter(|error| error.io_error_kind().is_none()) {
        let warning = format!("{obstacle}; so items are numbered from 0 instead");
        written = format::write_dlx_numbered(problem, io::stdout().lock());
        written.iter().for_each(|()| console::warn(&warning));
    }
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
