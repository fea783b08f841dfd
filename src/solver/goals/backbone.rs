//! The options that are in every solution, and those in none.

use super::answer::answer;
use super::within;
use crate::engine::Decision;
use crate::methods::Goal;
use crate::solver::api::Error;
use crate::solver::query::Query;
use crate::solver::session::Session;

/// What all solutions agree on. See [`Solver::backbone`](crate::Solver::backbone).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Backbone {
    always: Vec<usize>,
    never: Vec<usize>,
}

impl Backbone {
    /// The numbers of the options that every solution holds, ascending.
    pub fn always(&self) -> &[usize] {
        &self.always
    }

    /// The numbers of the options that no solution holds, ascending.
    pub fn never(&self) -> &[usize] {
        &self.never
    }
}

/// Looks for a counterexample to each claim that the solutions seen so far leave standing.
pub(in crate::solver) fn backbone(
    query: &Query<'_>,
    session: &mut Session,
) -> Result<Option<Backbone>, Error> {
    if session.shard().is_some() {
        return Err(Error::invalid("the search for a backbone cannot be sharded"));
    }
    let mut base = query.narrowed([]);
    if base.guide.projects() {
        base = base.unprojected();
    }
    let Some(first) = answer(&base, session, Goal::First, None)?.complete()?.solutions.pop() else {
        return Ok(None);
    };
    let limit = base.cost(&first);
    let few = within::search(&base, session, Goal::Several(2), limit)?.complete()?.solutions;
    // By option: how many of the solutions seen hold it.
    let mut times = vec![0; query.model.option_count()];
    let mut seen = few.len();
    for &option in few.iter().flatten() {
        times[option as usize] += 1;
    }
    let mut backbone = Backbone { always: Vec::new(), never: Vec::new() };
    for option in query.model.options() {
        let (claim, list) = match times[option as usize] {
            0 => (Decision::Out(option), &mut backbone.never),
            all if all == seen => (Decision::In(option), &mut backbone.always),
            _ => continue,
        };
        base.givens.push(claim.opposite());
        let other = match few.len() {
            1 => None,
            _ => within::search(&base, session, Goal::First, limit)?.complete()?.solutions.pop(),
        };
        base.givens.pop();
        if let Some(options) = other {
            for &option in &options {
                times[option as usize] += 1;
            }
            seen += 1;
        } else {
            list.push(option as usize);
            // What is proved makes the later searches shorter.
            base.givens.push(claim);
        }
    }
    Ok(Some(backbone))
}
