//! Printing an estimate.

use quadrille::{Error, Estimate};
use serde_json::json;

use crate::console::{self, print as line};
use crate::failure::{Ending, Failure};
use crate::json::Object;
use crate::values::{duration, rounded};

pub fn print(estimate: Result<Estimate, Error>, as_json: bool) -> Result<Ending, Failure> {
    match estimate {
        Ok(estimate) if as_json => console::print_json(&object(&estimate))?,
        Ok(estimate) => print_text(&estimate)?,
        Err(Error::Stopped { reason, .. }) => {
            if as_json {
                console::print_json(&Object::stopped(reason))?;
            }
            console::tell(format_args!("stopped: {reason} before there was an estimate"));
            return Ok(Ending::Stopped);
        }
        Err(error) => return Err(error.into()),
    }
    Ok(Ending::Finished)
}

fn object(estimate: &Estimate) -> Object {
    let whole = |n: f64| if n < 1e18 { json!(n.round() as u64) } else { json!(n) };
    let details = json!({
        "nodes": whole(estimate.nodes()),
        "nodes_error": estimate.nodes_error(),
        "solutions": estimate.solutions(),
        "solutions_error": estimate.solutions_error(),
        "seconds": estimate.seconds(),
        "probes": estimate.probes(),
    });
    Object::new(true, None, whole(estimate.nodes()), Some(estimate.fingerprint()))
        .with("solution", ())
        .with("estimate", details)
        .with_warnings()
}

fn print_text(estimate: &Estimate) -> Result<(), Failure> {
    let about = |figure: String, error: f64| match error {
        0.0 => figure,
        _ if error.is_finite() => format!("about {figure} (standard error {:.0}%)", 100.0 * error),
        _ => format!("about {figure} (very uncertain)"),
    };
    let solutions = if estimate.probes() > 0 && estimate.solutions() == 0.0 {
        "unknown: no probe met one".into()
    } else {
        about(rounded(estimate.solutions()), estimate.solutions_error())
    };
    line(format_args!("nodes      {}", about(rounded(estimate.nodes()), estimate.nodes_error())))?;
    line(format_args!("solutions  {solutions}"))?;
    if let Some(seconds) = estimate.seconds() {
        line(format_args!("time       {}", about(duration(seconds), estimate.nodes_error())))?;
    }
    match estimate.probes() {
        0 => line("The search was short enough to run, so these figures are exact."),
        probes => line(format_args!("From {probes} random probes.")),
    }
}
