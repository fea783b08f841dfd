//! A list that is searched one turn at a time, on the thread that asks for its next solution.

use std::collections::VecDeque;
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::definition::Search;
use super::race::Race;
use super::scheduler;
use super::shared::{End, Shared};
use super::visitor::{Receiver, Shown};
use crate::solver::api::Error;
use crate::solver::session::Session;
use crate::solver::store::Stage;

/// The most options that are held in solutions found ahead of need.
const MOST_BUFFERED: usize = 1 << 16;

pub(in crate::solver) struct Steps<'p> {
    search: Search<'p>,
    /// It is `None` once the list is complete.
    race: Option<Race<'p>>,
    buffer: Mutex<Buffer>,
}

/// A turn has a price, so solutions that come thick and fast are found in batches.
#[derive(Default)]
struct Buffer {
    solutions: VecDeque<Vec<u32>>,
    /// The options in this batch, and the number at which it ends.
    options: usize,
    most: usize,
}

impl<'p> Steps<'p> {
    pub fn new(search: Search<'p>, session: &mut Session) -> Result<Steps<'p>, Error> {
        let mut stage = Stage::default();
        search.plan(session, &mut stage, None);
        if stage.cubes.is_none() {
            return Err(search.limits.halted());
        }
        let race = Some(Race::new(&search, stage, &session.settings, false)?);
        Ok(Steps { search, race, buffer: Mutex::default() })
    }

    /// The next solution, or `None` if there is no other.
    pub fn next(&mut self, session: &mut Session) -> Result<Option<Vec<u32>>, Error> {
        loop {
            let buffer = self.buffer.get_mut().unwrap_or_else(PoisonError::into_inner);
            if let Some(options) = buffer.solutions.pop_front() {
                return Ok(Some(options));
            }
            let Some(race) = &mut self.race else { return Ok(None) };
            if let Some(stop) = session.account.check() {
                return Err(Error::stopped(stop));
            }
            buffer.most = (2 * buffer.options).min(MOST_BUFFERED);
            buffer.options = 0;
            let shared = Shared::new(&self.search, session, race, None, Some(&self.buffer));
            shared.begin();
            scheduler::until_one_is_waiting(&shared);
            match shared.into_end() {
                Some(End::Answered(_)) => self.race = None,
                Some(End::Stopped(stop)) => session.account.stopped(stop),
                Some(End::Failed(error)) => return Err(error),
                _ => {}
            }
        }
    }
}

fn lock(buffer: &Mutex<Buffer>) -> MutexGuard<'_, Buffer> {
    buffer.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Receiver for Mutex<Buffer> {
    fn show(&self, options: &[u32]) -> Shown {
        let mut buffer = lock(self);
        buffer.solutions.push_back(options.to_vec());
        buffer.options += options.len() + 1;
        if buffer.options > buffer.most { Shown::Enough } else { Shown::Yes }
    }

    fn is_waiting(&self) -> bool {
        !lock(self).solutions.is_empty()
    }
}
