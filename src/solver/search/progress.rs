//! What the user's observer is told of a search, and when.

use std::time::Duration;

use super::definition::Search;
use super::race::Race;
use crate::solver::api::Progress;
use crate::solver::limits::Clock;
use crate::solver::session::{Known, Session};

/// Without a clock, the observer is called after every slice.
const INTERVAL: Duration = if Clock::RUNS { Duration::from_millis(100) } else { Duration::ZERO };

pub(super) struct Reporter {
    /// What the session knew before this search.
    known: Known,
    /// Whether the options of a solution mean anything to the user.
    shows_options: bool,
    clock: Clock,
    /// When the observer is to be called next. It is `None` while a thread is doing so.
    due: Option<Duration>,
    /// The last fraction that was reported. The next is no smaller.
    fraction: f64,
}

impl Reporter {
    pub fn new(session: &Session) -> Reporter {
        Reporter {
            known: session.known,
            shows_options: session.subject.is_cover(),
            clock: Clock::start(),
            due: Some(INTERVAL),
            fraction: 0.0,
        }
    }

    pub fn is_due(&self) -> bool {
        self.due.is_some_and(|due| due <= self.clock.elapsed())
    }

    /// A report, if one is due. There is no other until it has [rested](Self::rest).
    pub fn take(&mut self, search: &Search<'_>, race: &Race<'_>, nodes: u64) -> Option<Progress> {
        let now = self.clock.elapsed();
        self.due.take_if(|due| *due <= now)?;
        let (done, lately, count) = race.progress();
        self.fraction = done.clamp(self.fraction, 1.0);
        let totals = &race.stage.totals;
        let sense = search.query.sense;
        let best = totals.kept.first();
        let value = |cost: i128| sense?.orient(cost.max(-i128::MAX)).try_into().ok();
        let limit = search.cost_limit_after(totals).saturating_add(1);
        let bound = best.map_or(limit, |best| best.cost.min(limit)).min(race.bound);
        let solution = best.filter(|_| self.shows_options && sense.is_some());
        let seconds_left = now.as_secs_f64() * (1.0 - done) / lately;
        Some(Progress {
            fraction: self.fraction,
            count,
            value: self.known.value.or_else(|| value(best?.cost)),
            bound: self.known.bound.or(value(bound)),
            solution: solution.map(|best| best.options.iter().map(|&o| o as usize).collect()),
            nodes,
            seconds_left: Some(seconds_left).filter(|left| left.is_finite() && *left > 0.0),
        })
    }

    pub fn rest(&mut self) {
        self.due = Some(self.clock.elapsed() + INTERVAL);
    }
}
