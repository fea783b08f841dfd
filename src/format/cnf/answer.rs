//! What a SAT solver prints: `s` and `v` lines as in the competitions, or MiniSat's result file.

use crate::format::ReadError;
use crate::format::error::quote;
use crate::format::input::{Lines, is_comment, natural, words};

/// Which of the first `variables` are true, or `None` if the solver found that there is no model.
/// A variable that the solver does not mention is false.
pub(super) fn read(mut lines: Lines<'_>, variables: usize) -> Result<Option<Vec<bool>>, ReadError> {
    let mut satisfiable = None;
    let mut values = vec![None; variables];
    let mut begun = false;
    let mut ended = false;
    while let Some((line, text)) = lines.next()? {
        let fail = |cause: &str| Err(ReadError::at(line, cause));
        if words(text).next().is_none_or(|first| first.starts_with('c') || is_comment(first)) {
            continue;
        }
        let mut words = words(text).peekable();
        words.next_if(|&tag| tag == "s" || tag == "v");
        for word in words {
            match word {
                "SAT" | "SATISFIABLE" | "UNSAT" | "UNSATISFIABLE" => {
                    if satisfiable.replace(word.starts_with('S')).is_some() {
                        return fail("the solver gives a second verdict");
                    }
                    continue;
                }
                "UNKNOWN" | "INDET" | "INDETERMINATE" => {
                    return fail("the solver stopped without an answer");
                }
                _ => {}
            }
            let value = !word.starts_with('-');
            let Some(variable) = natural(word.strip_prefix('-').unwrap_or(word)) else {
                return fail(&format!("{} is neither a verdict nor a literal", quote(word)));
            };
            if ended {
                return fail("the model goes on after its closing 0");
            }
            begun = true;
            ended = variable == 0;
            let known = variable.checked_sub(1).and_then(|option| values.get_mut(option));
            if known.is_some_and(|known| known.replace(value) == Some(!value)) {
                return fail(&format!("variable {variable} is both true and false"));
            }
        }
    }
    Err(ReadError::whole(match satisfiable {
        Some(true) if ended => return Ok(Some(values.iter().map(|&v| v == Some(true)).collect())),
        Some(false) if !begun => return Ok(None),
        Some(true) if begun => "the model is cut short: it has no closing 0",
        Some(true) => "the solver says SATISFIABLE, but gives no model",
        Some(false) => "the solver says UNSATISFIABLE, but gives a model",
        None => "the solver gives no verdict: neither SATISFIABLE nor UNSATISFIABLE",
    }))
}
