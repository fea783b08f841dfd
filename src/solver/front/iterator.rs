//! The lazy iterators over solutions.

use std::fmt;
use std::iter::FusedIterator;

use crate::Problem;
use crate::methods::{Engine, Goal};
use crate::solver::api::{Error, Report, Settings, Solution, Stop};
use crate::solver::goals;
use crate::solver::query::Query;
use crate::solver::search::{Search, Steps};
use crate::solver::session::{Session, Subject};

/// The solutions of a problem, found as they are asked for. See
/// [`Solver::solutions`](crate::Solver::solutions).
#[must_use = "iterators are lazy"]
pub struct Solutions<'p, I, P = (), C = ()> {
    problem: &'p Problem<I, P, C>,
    listing: Listing<'p>,
}

/// The solutions of a problem, and then an error if a limit stopped them. See
/// [`Solver::try_solutions`](crate::Solver::try_solutions).
#[must_use = "iterators are lazy"]
pub struct TrySolutions<'p, I, P = (), C = ()> {
    problem: &'p Problem<I, P, C>,
    /// It is `None` after the last item.
    listing: Option<Listing<'p>>,
}

struct Listing<'p> {
    session: Session,
    /// It is `None` if there is plainly no solution, or the session has been stopped.
    steps: Option<Steps<'p>>,
    given: u64,
}

impl<'p, I, P, C> Solutions<'p, I, P, C> {
    pub(super) fn new(
        problem: &'p Problem<I, P, C>,
        query: Query<'p>,
        settings: &Settings,
    ) -> Result<Self, Error> {
        let may_stop = settings.time_limit.is_some()
            || settings.node_limit.or(settings.solution_limit).is_some()
            || settings.cancel.is_some();
        if may_stop {
            return Err(Error::invalid(
                "this iterator cannot say that it was stopped: use try_solutions or visit with limits",
            ));
        }
        // A list that any other engine leads may be given up half way.
        if !settings.engines.allows(Engine::Backtracking)
            && !settings.engines.names(Engine::Diagram)
        {
            return Err(Error::invalid(
                "this iterator needs the engine auto, or one that backtracks: use try_solutions",
            ));
        }
        Ok(Solutions { problem, listing: Listing::new(&query, settings)? })
    }
}

impl<'p, I, P, C> TrySolutions<'p, I, P, C> {
    pub(super) fn new(
        problem: &'p Problem<I, P, C>,
        query: Query<'p>,
        settings: &Settings,
    ) -> Result<Self, Error> {
        Ok(TrySolutions { problem, listing: Some(Listing::new(&query, settings)?) })
    }
}

impl<'p> Listing<'p> {
    fn new(query: &Query<'p>, settings: &Settings) -> Result<Listing<'p>, Error> {
        if settings.checkpoint.is_some() {
            return Err(Error::invalid("an iterator cannot be saved: use visit with checkpoints"));
        }
        let subject = Subject::new("cover", query.model.fingerprint());
        let mut session = Session::unsaved(settings, subject)?;
        let mut cost_limit = Some(i128::MAX);
        if query.sense.is_some() {
            let best = goals::best_for(query, &mut session, Goal::All)?;
            cost_limit = best.solution().map(|options| query.cost(options));
        }
        let mut steps = None;
        if let Some(limit) = cost_limit {
            match Steps::new(Search::new(query, &session, Goal::All, limit), &mut session) {
                Ok(new) => steps = Some(new),
                Err(Error::Stopped { reason, .. }) => session.account.stopped(reason),
                Err(error) => return Err(error),
            }
        }
        Ok(Listing { session, steps, given: 0 })
    }

    fn next(&mut self) -> Result<Option<Vec<u32>>, Error> {
        let account = &self.session.account;
        let is_enough = self.session.solution_limit() == Some(self.given);
        let stop = is_enough.then_some(Stop::Solutions).or(account.stop);
        if let Some(reason) = stop.or_else(|| account.limits.reached()) {
            return Err(self.stopped(reason));
        }
        let Some(steps) = &mut self.steps else { return Ok(None) };
        match steps.next(&mut self.session) {
            Err(Error::Stopped { reason, .. }) => Err(self.stopped(reason)),
            next => {
                self.given += 1;
                next
            }
        }
    }

    fn stopped(&self, reason: Stop) -> Error {
        let report = Report {
            stop: Some(reason),
            count: Some(self.given.into()),
            nodes: self.session.account.nodes,
            fingerprint: self.session.subject.problem,
            ..Report::default()
        };
        Error::Stopped { reason, report: Box::new(report) }
    }
}

impl<'p, I, P, C> Iterator for Solutions<'p, I, P, C> {
    type Item = Solution<'p, I, P, C>;

    fn next(&mut self) -> Option<Self::Item> {
        self.listing.next().ok()?.map(|options| Solution::new(self.problem, &options))
    }
}

impl<I, P, C> FusedIterator for Solutions<'_, I, P, C> {}

impl<I, P, C> fmt::Debug for Solutions<'_, I, P, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Solutions").field("problem", self.problem).finish_non_exhaustive()
    }
}

impl<'p, I, P, C> Iterator for TrySolutions<'p, I, P, C> {
    type Item = Result<Solution<'p, I, P, C>, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        match self.listing.as_mut()?.next() {
            Ok(Some(options)) => Some(Ok(Solution::new(self.problem, &options))),
            Ok(None) => self.listing.take().and(None),
            Err(error) => self.listing.take().and(Some(Err(error))),
        }
    }
}

impl<I, P, C> FusedIterator for TrySolutions<'_, I, P, C> {}

impl<I, P, C> fmt::Debug for TrySolutions<'_, I, P, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TrySolutions").field("problem", self.problem).finish_non_exhaustive()
    }
}
