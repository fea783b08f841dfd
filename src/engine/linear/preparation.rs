//! What comes before the search proper: rounds of cuts for a tight bound, and dives for a good solution.

use crate::engine::{Cube, Decision};

/// The most rounds of cuts, and the most in a row that may leave the bound as it was.
const CUT_ROUNDS: u32 = 40;
const IDLE_ROUNDS: u32 = 4;

/// The dead ends that an aimed dive may meet. The first aims this many times nearer to the bound than that is to 0.
const AIMED_DEAD_ENDS: u32 = 200;
const FIRST_AIM: i128 = 512;

/// The rounds of cuts so far, the last that raised the bound, and that bound.
#[derive(Default)]
pub(super) struct Cutting {
    rounds: u32,
    last_gain: u32,
    bound: Option<i128>,
}

impl Cutting {
    /// Whether to have another round, now that the bound is this.
    pub fn goes_on(&mut self, bound: i128) -> bool {
        if self.rounds == CUT_ROUNDS {
            return false;
        } else if Some(bound) > self.bound {
            self.last_gain = self.rounds;
            self.bound = Some(bound);
        }
        let goes_on = self.rounds < self.last_gain + IDLE_ROUNDS;
        self.rounds = if goes_on { self.rounds + 1 } else { CUT_ROUNDS };
        goes_on
    }

    pub fn bound(&self) -> Option<i128> {
        self.bound
    }
}

/// A short search on a copy of the cube. It ends at its first solution.
pub(super) struct Dive {
    /// The decisions from which it began, and where it has come to.
    pub start: Vec<Decision>,
    pub path: Option<Cube>,
    /// The dead ends that it may still meet.
    pub dead_ends: u32,
    /// If it is *aimed*: the oriented cost past which it cuts off, as if it had a solution that good.
    pub ceiling: Option<i128>,
}

impl Dive {
    /// It takes the option with the largest fraction, again and again.
    pub fn first(dead_ends: u32) -> Dive {
        Dive { start: Vec::new(), path: None, dead_ends, ceiling: None }
    }

    /// Under a tight bound, the optimum is near. So each dive aims twice as far from it as the last, until
    /// a solution is that good.
    pub fn aimed(bound: i128, last: Option<i128>, limit: i128) -> Option<Dive> {
        let gap = last.map_or(bound.abs() / FIRST_AIM, |last| 2 * (last - bound)).max(1);
        let is_of_use = gap <= bound.abs() / 4 && bound + gap < limit;
        is_of_use.then_some(Dive {
            start: Vec::new(),
            path: None,
            dead_ends: AIMED_DEAD_ENDS,
            ceiling: Some(bound + gap),
        })
    }
}
