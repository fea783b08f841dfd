//! A search from its start, or from its checkpoint, to its end.

use super::definition::Search;
use super::race::Race;
use super::scheduler;
use super::shared::{End, Shared};
use super::visitor::Receiver;
use crate::solver::api::{Error, Stop};
use crate::solver::limits::Clock;
use crate::solver::session::Session;
use crate::solver::store::{Found, Stage, Totals};

pub(in crate::solver) struct Outcome {
    pub totals: Totals,
    pub stop: Option<Stop>,
    /// An oriented cost that nothing beats among what was left unsearched.
    pub bound: i128,
    /// Whether some was left because the best solution is within the gap.
    pub is_approximate: bool,
    /// The time of the race, without that of its plan.
    pub seconds: Option<f64>,
    /// If it was stopped: the least work that a method expects to need for all of it, by its own guess.
    pub forecast: Option<f64>,
}

impl Outcome {
    fn of(totals: Totals, stop: Option<Stop>) -> Outcome {
        Outcome {
            totals,
            stop,
            bound: i128::MIN,
            is_approximate: false,
            seconds: None,
            forecast: None,
        }
    }
}

impl Search<'_> {
    /// Searches until all is done or the session is stopped. `start` is a solution to beat, and a list
    /// is shown to the `receiver`.
    pub fn run(
        &self,
        session: &mut Session,
        start: Option<Found>,
        receiver: Option<&dyn Receiver>,
    ) -> Result<Outcome, Error> {
        let key = session.store.is_saved().then(|| self.key());
        let mut stage = Stage::default();
        session.store.cuts += u64::from(self.is_sharded);
        session.known.method = None;
        if let Some(saved) = self.claim(session, key.flatten())? {
            if saved.cubes.is_none() {
                return Ok(Outcome::of(saved.totals, None));
            }
            stage = saved;
        }
        stage.is_side = session.is_side();
        if let Some(start) = start {
            stage.totals.keep(&self.query, start, 1);
        }
        if stage.cubes.is_none() && key != Some(None) && session.account.check().is_none() {
            self.plan(session, &mut stage, key.flatten());
        }
        let stop = match &stage.cubes {
            Some(cubes) if cubes.is_empty() => None,
            Some(_) => session.account.check(),
            // Work is given up only at a limit, but a cancellation flag can be cleared again.
            None => session.account.check().or(Some(Stop::Cancelled)),
        };
        if let Some(stop) = stop {
            return Ok(Outcome::of(stage.totals, Some(stop)));
        }
        let outcome = self.race(session, &mut stage, key.flatten(), receiver)?;
        if let Some(stop) = outcome.stop {
            session.account.stopped(stop);
        }
        if let Some((checkpoint, key)) = session.store.checkpoint.as_mut().zip(key.flatten()) {
            checkpoint.put(key, stage);
            if session.account.stop.is_some() || checkpoint.is_due() {
                checkpoint.save()?;
            }
        }
        Ok(outcome)
    }

    /// The stage that the checkpoint has under this key, if any.
    fn claim(&self, session: &mut Session, key: Option<u128>) -> Result<Option<Stage>, Error> {
        let is_side = session.is_side();
        let (Some(checkpoint), Some(key)) = (&mut session.store.checkpoint, key) else {
            return Ok(None);
        };
        let is_of_earlier_run = checkpoint.is_unclaimed(key);
        let stage = checkpoint.claim(key, &self.query, is_side)?;
        if let Some(stage) = stage.as_ref().filter(|_| is_of_earlier_run) {
            session.account.recall(stage.totals.nodes);
        }
        Ok(stage)
    }

    /// Searches the cubes of a stage, and leaves in it what is left.
    fn race(
        &self,
        session: &mut Session,
        stage: &mut Stage,
        key: Option<u128>,
        receiver: Option<&dyn Receiver>,
    ) -> Result<Outcome, Error> {
        let clock = Clock::start();
        let mut race = Race::new(self, std::mem::take(stage), &session.settings, key.is_some())?;
        let shared = Shared::new(self, session, &mut race, key, receiver);
        shared.begin();
        scheduler::schedule(&shared);
        let mut outcome = Outcome::of(Totals::default(), None);
        match shared.into_end() {
            Some(End::Answered(answer)) => {
                session.known.method = Some(answer.method);
                *stage = race.finished_stage(answer);
            }
            Some(End::NearEnough(method)) => {
                session.known.method = Some(method);
                outcome.is_approximate = true;
                *stage = race.open_stage(self, true);
            }
            Some(End::Stopped(stop)) => {
                outcome.stop = Some(stop);
                *stage = race.open_stage(self, true);
            }
            Some(End::Failed(error)) => return Err(error),
            Some(End::Panicked) | None => unreachable!("threads work until there is an end"),
        }
        outcome.totals = stage.totals.clone();
        outcome.bound = race.bound;
        outcome.seconds = clock.seconds();
        outcome.forecast = race.forecast();
        Ok(outcome)
    }
}
