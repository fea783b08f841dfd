//! How much of the work each method gets.
//!
//! No method is best for every problem, and none can tell beforehand, so they race. One *leads*, on
//! all threads. The others are *challengers*, each with a share: a multiple of the lead's work.
//! Shares go by work and not by clocks, so on one thread every run is the same.

use crate::engine::Tuning;
use crate::methods::{self, Goal};

/// What a method gets while nothing speaks for it: so little that all of them cost a few percent.
pub(super) const IDLE: f64 = 1.0 / 128.0;

/// What it gets if it often wins, if it may well win, and at most. The lead's guess may be far too high.
const SMALL: f64 = 1.0 / 32.0;
const MODEST: f64 = 1.0 / 8.0;
const MOST: f64 = 8.0;

/// A method that cannot say what it needs is a *bet*. It may have this part of what the lead still needs.
const STAKE: f64 = 1.0 / 64.0;

/// A challenger is *hopeful* if it expects to need this many times less work than the lead.
const HOPEFUL: f64 = 3.0;

/// It is *promising* if it does so by this much, with what it has already spent counted against
/// it, since its guess may be far too low.
const PROMISING: f64 = 12.0;
const PROMISING_SHARE: f64 = 1.0 / 4.0;

/// It takes the lead if it does so by this much. Guesses from a tree's shape are often out by less.
const DECISIVE: f64 = 8.0;

/// A guess from a tree's shape means little until this part of the tree is done.
const TELLING: f64 = 0.001;

/// Before the lead has done this much work, about a tenth of a second, its guesses are wild.
const SETTLED: f64 = (1u64 << 28) as f64;

/// The work in which a diagram usually finds its order, and in which arithmetic settles most of what it can.
const PLANNING: f64 = 1e8;
const ARITHMETIC_GRACE: f64 = 1e8;

/// A large problem takes this much longer to plan for each entry.
const PLANNING_ENTRY: f64 = 4000.0;

/// Its share while it plans grows by 1 with this much of the lead's work, about a millisecond, since
/// a search that is over in a few may seem vast at first.
const PLANNING_RAMP: f64 = 3e6;

/// A lead that expects to need this much work, a thousand years, does not merely seem vast.
const ENDLESS: f64 = 1e20;

/// A promising diagram gets an equal share once the lead has done this many times less work than it needs.
const TRUST: f64 = 256.0;

/// A diagram must reach every solution to find one, so then it is trusted this many times less.
const DISTRUST: f64 = 16.0;

/// Restarts get an equal share for this much work. If they have not won by then, they seldom do.
const RESTARTS_GRACE: f64 = 1e8;

/// Learning's share grows by 1 with this much of the lead's work, since what backtracking finds, it finds soon.
const LEARNING_RAMP: f64 = 2e7;

/// So does that of a method that improves solutions, since most optima that can be proved are proved soon.
const IMPROVING_RAMP: f64 = 3e8;

/// What looking for symmetry gets while the lead needs far more than that has cost. It is large, since
/// all that the lead does meanwhile is lost if there is any.
const ORBITS_SHARE: f64 = 4.0;

/// Where there is no other hope, it is taken to need this many times the work of finding one group.
const EXPECTED_STEPS: f64 = 1024.0;

/// Split cubes take the place of the lead's if they are at most this part of what it has left.
pub(super) const WORTH_SPLITTING: f64 = 0.75;

/// How a challenger stands beside the lead. Guesses that are not yet known are infinite.
pub(super) struct Standing {
    pub goal: Goal,
    pub has_costs: bool,
    pub has_group: bool,
    /// Whether a solution has been met.
    pub has_met: bool,
    /// The size of the problem.
    pub entries: f64,
    pub lead_work: f64,
    pub lead_needs: f64,
    pub lead_needs_lately: f64,
    /// The least work in all that any method expects to cost, of those that make their own guess.
    pub least_cost: f64,
    pub work: f64,
    pub needs: f64,
    /// The part of its tree that it has done.
    pub done: f64,
}

impl Standing {
    /// The share of a bet that gets at most this much.
    fn bet(&self, most: f64) -> f64 {
        (STAKE * self.lead_needs.max(self.lead_needs_lately) / self.lead_work)
            .clamp(IDLE, most.max(IDLE))
    }

    fn is_hopeful(&self) -> bool {
        HOPEFUL * self.needs.max(self.work) < self.lead_needs
    }

    fn is_promising(&self) -> bool {
        PROMISING * (self.work + self.needs) < self.lead_needs
    }

    /// The share, but nothing until it would pay for a first step that costs this much for each entry.
    fn once_paid(&self, entry_work: u64, share: f64) -> f64 {
        if share * self.lead_work < entry_work as f64 * self.entries { 0.0 } else { share }
    }

    pub fn takes_the_lead(&self, tuning: &Tuning) -> bool {
        let is_proven = self.work > tuning.last_slice as f64 && self.done > TELLING;
        is_proven && DECISIVE * self.needs < self.lead_needs
    }
}

pub(super) fn arithmetic(now: &Standing) -> f64 {
    let share = match () {
        () if now.has_met => 0.0,
        // It has found no refutation, and is only looking for options to drop.
        () if now.needs == 0.0 => IDLE,
        () if now.goal.finds() && now.work < ARITHMETIC_GRACE => now.bet(1.0),
        () => now.bet(MODEST),
    };
    now.once_paid(methods::arithmetic::ENTRY_WORK, share)
}

pub(super) fn learning(now: &Standing) -> f64 {
    let share = match () {
        () if now.goal.finds() => {
            now.bet((now.lead_work / LEARNING_RAMP).clamp(1.0, MOST)).max(SMALL)
        }
        () if now.has_met => 0.0,
        () => now.bet(MODEST),
    };
    now.once_paid(2 * methods::learning::ENTRY_WORK, share)
}

pub(super) fn simplex(now: &Standing) -> f64 {
    let share = match () {
        () if now.has_costs => now.bet(1.0).max(MODEST),
        () if now.has_met && !now.is_hopeful() => 0.0,
        () => on_trial(now),
    };
    now.once_paid(10 * methods::arithmetic::ENTRY_WORK, share)
}

/// For a method that only improves on the best solution. It says that it needs nothing once it has stalled.
pub(super) fn local_search(now: &Standing) -> f64 {
    let most =
        if now.needs > 0.0 { (now.lead_work / IMPROVING_RAMP).clamp(MODEST, 4.0) } else { MODEST };
    now.once_paid(100, now.bet(most))
}

/// For a method whose progress through its cubes shows how it stands.
pub(super) fn on_trial(now: &Standing) -> f64 {
    match () {
        () if now.is_promising() => PROMISING_SHARE,
        () if now.is_hopeful() && now.lead_work > SETTLED => MODEST,
        () => IDLE,
    }
}

pub(super) fn diagram(now: &Standing) -> f64 {
    let planning = PLANNING + PLANNING_ENTRY * now.entries;
    let may_plan = now.needs.is_infinite() && now.work < planning.min(SMALL * now.lead_needs);
    let needs = if may_plan { planning } else { now.work + now.needs };
    let counts = now.goal == Goal::Count || now.goal.is_breakdown();
    let trust = TRUST * now.lead_work / needs;
    match () {
        () if counts && may_plan && now.lead_needs > ENDLESS => MOST,
        () if counts && may_plan => {
            let most = trust.min(now.lead_work / PLANNING_RAMP);
            (now.bet(MOST * MOST) / MOST).clamp(SMALL, most.max(SMALL))
        }
        () if counts && now.is_promising() => trust.clamp(SMALL, MOST),
        () if may_plan => SMALL,
        () if now.is_promising() => (trust / DISTRUST).clamp(SMALL, 1.0),
        () if counts && now.is_hopeful() && now.lead_work > SETTLED => 1.0,
        () if now.is_hopeful() => MODEST,
        () if now.lead_work < SETTLED => SMALL,
        () => IDLE,
    }
}

pub(super) fn orbits(now: &Standing) -> f64 {
    let step = methods::orbits::ENTRY_WORK as f64 * now.entries;
    let share = match () {
        // The first solution may come long before the tree is done.
        () if now.goal.finds() => now.bet(SMALL),
        // A listed group is usually the whole one, and costs usually break it.
        () if now.has_group || now.has_costs => now.bet(MODEST),
        () if now.lead_needs > ENDLESS && now.least_cost < EXPECTED_STEPS * step => 1.0,
        // Another method may well be done before the group is found.
        () if now.least_cost < ORBITS_SHARE * step => now.bet(1.0),
        () if now.work < 2.0 * step && PROMISING * step < now.lead_needs => ORBITS_SHARE,
        () => now.bet(ORBITS_SHARE),
    };
    now.once_paid(methods::orbits::ENTRY_WORK, share)
}

pub(super) fn restarts(now: &Standing) -> f64 {
    now.bet((RESTARTS_GRACE / now.lead_work).sqrt().clamp(SMALL, 1.0)).max(SMALL)
}
