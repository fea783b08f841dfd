//! When to restart, to forget and to change phases. Time goes in conflicts.
//!
//! As in Biere's CaDiCaL, two modes take turns. The *focused* one restarts whenever clauses get worse,
//! which suits refutations. The *stable* one seldom does, and heads for the longest assignment that has
//! met no conflict, which suits solutions.

use crate::random::luby;

/// The first turn of a mode, and the units of the times between stable restarts, between changes of
/// phase, and between rounds of forgetting.
const MODE: u64 = 1000;
const STABLE_RESTART: u64 = 256;
const REPHASE: u64 = 1000;
const FORGET: u64 = 25;

/// A stable turn is this many times as long as a focused one.
const STABLE_TURNS: u64 = 8;

/// A focused search restarts when recent glue exceeds the usual by this factor.
const MARGIN: f64 = 1.1;

/// What is to be done at a restart.
pub(super) struct Restart {
    pub forgets: bool,
    /// The number of a change of phases, if one is due.
    pub rephasing: Option<u64>,
}

pub(super) struct Schedule {
    pub conflicts: u64,
    /// Moving averages of the glue.
    recent: f64,
    usual: f64,
    mode_change: Event,
    restart: Event,
    rephasing: Event,
    forgetting: Event,
}

/// Something that happens again and again.
struct Event {
    times: u64,
    due: u64,
}

impl Event {
    /// Lets it happen if it is due, and says so. `wait` gives the time to the next, from its number.
    fn happens(&mut self, now: u64, wait: impl Fn(u64) -> u64) -> bool {
        let is_due = now >= self.due;
        if is_due {
            self.times += 1;
            self.due = now + wait(self.times);
        }
        is_due
    }
}

impl Schedule {
    /// Each event first happens after at most `first_conflicts`.
    pub fn new(first_conflicts: u64) -> Schedule {
        let after = |conflicts: u64| Event { times: 0, due: conflicts.min(first_conflicts) };
        Schedule {
            conflicts: 0,
            recent: 0.0,
            usual: 0.0,
            mode_change: after(MODE),
            restart: after(2),
            rephasing: after(REPHASE),
            forgetting: after(300),
        }
    }

    pub fn is_stable(&self) -> bool {
        self.mode_change.times % 2 == 1
    }

    pub fn note_conflict(&mut self, glue: u32) {
        self.conflicts += 1;
        self.recent += (f64::from(glue) - self.recent) / self.conflicts.min(32) as f64;
        self.usual += (f64::from(glue) - self.usual) / self.conflicts.min(16384) as f64;
    }

    /// Takes the restart that is due, if there is one.
    pub fn take_restart(&mut self) -> Option<Restart> {
        let now = self.conflicts;
        let may_restart = self.is_stable() || self.recent > MARGIN * self.usual;
        let next_event = self.mode_change.due.min(self.rephasing.due).min(self.forgetting.due);
        if now < next_event && !(may_restart && now >= self.restart.due) {
            return None;
        }
        if self.mode_change.happens(now, turn_length) {
            self.restart = Event { times: 0, due: 0 };
        }
        let is_stable = self.is_stable();
        self.restart.happens(now, |n| if is_stable { STABLE_RESTART * luby(n) } else { 2 });
        let forgets = self.forgetting.happens(now, |_| 300 + FORGET * now.isqrt());
        let rephases = self.rephasing.happens(now, |round| REPHASE * round);
        Some(Restart { forgets, rephasing: rephases.then_some(self.rephasing.times) })
    }
}

/// The odd turns are stable.
fn turn_length(turn: u64) -> u64 {
    let focused = MODE * (turn / 2 + 1).pow(2);
    if turn % 2 == 1 { STABLE_TURNS * focused } else { focused }
}
