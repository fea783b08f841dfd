//! An optimum as a sequence of levels.
//!
//! The best solution so far and the proved bound close in on each other. *Climbing* asks for a
//! better solution until there is none. *Descending* pursues the goal itself at the bound, and gives
//! up one level each time that finds nothing, so a count needs no separate proof.
//!
//! A shard always descends. Each level is split in its own way, so a shard knows nothing of the
//! optimum; but every shard gets as far as the optimal level, and does its part of that. One that lists
//! must not go past it, so it first finds the optimum of the whole.

use crate::Count;
use crate::engine::Budget;
use crate::methods::Goal;
use crate::problem::Sense;
use crate::solver::api::{Error, Report};
use crate::solver::session::Session;

/// A climb has stalled after this many nodes, and the bound is then tried for this much work.
const STALL_NODES: u64 = 300_000;
const PROBE_WORK: u64 = 1 << 33;

/// The *levels* at which a question may be searched. A level is the number that an encoding is made
/// for, such as a size. See [`Session::search`].
#[derive(Clone, Debug)]
#[must_use]
pub struct Ladder {
    /// `None` for a single level, which is not optimised.
    sense: Option<Sense>,
    bound: i64,
    worst: i64,
    climbs: bool,
    probes: bool,
    /// How near to the bound, as a fraction of its value, a solution will do.
    gap: f64,
    reason: Option<String>,
}

impl Ladder {
    /// This level alone.
    pub fn at(level: usize) -> Ladder {
        Ladder { sense: None, ..Ladder::new(Sense::Least, level, level) }
    }

    /// The best level that has a solution, whose value is its level. None is better than `bound`,
    /// or worse than `worst`.
    pub fn new(sense: Sense, bound: usize, worst: usize) -> Ladder {
        let [bound, worst] = [bound, worst].map(|level| level.min(i64::MAX as usize >> 1) as i64);
        Ladder {
            sense: Some(sense),
            bound,
            worst,
            climbs: false,
            probes: false,
            gap: 0.0,
            reason: None,
        }
    }

    /// Whether to improve on the best solution until that fails, rather than refute levels from the
    /// bound until one has a solution. Then a refuted level must refute all better ones, and a first
    /// solution may be better than its level.
    pub fn climbing(self, climbs: bool) -> Ladder {
        Ladder { climbs, ..self }
    }

    /// Makes a climb that stalls try the bound itself for a few seconds. A tight level leaves the least
    /// choice, and can be far easier than the next.
    pub fn probing(self) -> Ladder {
        Ladder { probes: true, ..self }
    }

    /// Says why the bound holds. An answer that rests on it has this note.
    pub fn because(self, reason: impl Into<Option<String>>) -> Ladder {
        Ladder { reason: reason.into(), ..self }
    }

    /// What to add to a level to make it one worse.
    fn step(&self) -> i64 {
        if self.sense == Some(Sense::Most) { -1 } else { 1 }
    }

    fn is_near_enough<S>(&self, best: &Report<S>) -> bool {
        let is_near =
            |(value, bound): (i64, i64)| value.abs_diff(bound) as f64 <= self.gap * value as f64;
        self.gap > 0.0 && best.value.zip(best.bound).is_some_and(is_near)
    }

    /// Whether one level is better than another.
    pub fn is_better(&self, level: i64, other: i64) -> bool {
        if self.sense == Some(Sense::Most) { level > other } else { level < other }
    }
}

/// What [`Session::search`] asks for at one level of a [`Ladder`].
#[derive(Clone, Copy, Debug)]
pub struct Rung {
    level: i64,
    goal: Goal,
    is_exact: bool,
}

impl Rung {
    /// The level.
    pub fn level(self) -> usize {
        self.level as usize
    }

    /// The goal of the whole ladder, or [`Goal::First`].
    pub fn goal(self) -> Goal {
        self.goal
    }

    /// Whether better solutions than the level may exist, and must be left out.
    pub fn is_exact(self) -> bool {
        self.is_exact
    }
}

type LevelSearch<'s, S> = dyn FnMut(&mut Session, Rung) -> Result<Report<S>, Error> + 's;

impl Session {
    /// Pursues a goal at the best level of a ladder that has a solution.
    ///
    /// `construct` gives a good solution with its [value](Report::valued), or else an empty report.
    /// `search` pursues a goal at one level. To list solutions, give [`Goal::All`] and let
    /// `search` [visit](Self::visit) for it. [`Goal::Best`] goes on past the best level.
    ///
    /// # Errors
    /// Those of the two closures, except that [`Error::Stopped`] becomes a stopped report.
    pub fn search<S>(
        &mut self,
        ladder: &Ladder,
        goal: Goal,
        construct: impl FnOnce(&mut Session) -> Result<Report<S>, Error>,
        mut search: impl FnMut(&mut Session, Rung) -> Result<Report<S>, Error>,
    ) -> Result<Report<S>, Error> {
        let mut best = Report::default();
        if let Goal::Best(k) = goal {
            self.store.ranks = Some(k);
        }
        if ladder.sense.is_some() || goal == Goal::First {
            best = construct(self).or_else(|error| self.stopped(error, goal))?;
        }
        if ladder.sense.is_none() {
            let is_known = best.solution().is_some() || best.stop.is_some();
            return if is_known {
                Ok(best)
            } else {
                self.level(ladder.bound, goal, false, &mut search)
            };
        }
        self.store.sense = ladder.sense;
        best.bound = Some(ladder.bound);
        self.known.value = best.value;
        self.known.bound = best.bound;
        let gap = if goal == Goal::First { self.gap() } else { 0.0 };
        let ladder = &Ladder { gap, ..ladder.clone() };
        let mut reason = ladder.reason.clone();
        if goal == Goal::All && self.shard().is_some() {
            best = self.attempt(u64::MAX, |side| side.optimum(ladder, best, &mut search))?;
            // It descends as the shards of a count do, and ends at that value.
            if best.value.is_some() && best.is_complete() {
                best.bound = Some(ladder.bound);
            }
        } else if ladder.climbs && self.shard().is_none() {
            // A probe is not saved, so no saved search may depend on it.
            if ladder.probes && (goal == Goal::First || !self.store.is_saved()) {
                best = self.attempt(STALL_NODES, |side| side.climb(ladder, best, &mut search))?;
                best = self.probe(ladder, best, &mut search)?;
            }
            best = self.attempt(u64::MAX, |side| side.climb(ladder, best, &mut search))?;
            reason = reason.filter(|_| best.bound == Some(ladder.bound));
        } else if matches!(goal, Goal::Sample(_)) && self.shard().is_none() {
            // A sample may be empty, and then it does not tell whether a level has a solution.
            let descend = |side: &mut Session| side.descend(ladder, best, Goal::First, &mut search);
            best = self.attempt(u64::MAX, descend)?;
        }
        let report = match goal {
            Goal::Best(k) => self.rank(ladder, best, k, &mut search)?,
            _ => self.descend(ladder, best, goal, &mut search)?,
        };
        Ok(report.with_notes(reason))
    }

    /// One best solution.
    fn optimum<S>(
        &mut self,
        ladder: &Ladder,
        best: Report<S>,
        search: &mut LevelSearch<'_, S>,
    ) -> Result<Report<S>, Error> {
        if ladder.climbs {
            self.climb(ladder, best, search)
        } else {
            self.descend(ladder, best, Goal::First, search)
        }
    }

    /// The `k` best solutions: those of the optimal level, and then of each worse one in turn.
    fn rank<S>(
        &mut self,
        ladder: &Ladder,
        best: Report<S>,
        k: usize,
        search: &mut LevelSearch<'_, S>,
    ) -> Result<Report<S>, Error> {
        let mut ranked = Report::default();
        let mut level = ladder.bound;
        // A shard does not know the optimum, so for it every level may be past it.
        if self.shard().is_none() {
            ranked = self.descend(ladder, best, Goal::Best(k), search)?;
            let Some(optimum) = ranked.value else { return Ok(ranked) };
            level = optimum + ladder.step();
        }
        // It is for the first search to refuse a `k` of 0.
        while let room @ 1.. = k.max(1).saturating_sub(ranked.solutions.len())
            && ranked.is_complete()
            && !ladder.is_better(ladder.worst, level)
        {
            let report = self.level(level, Goal::Best(k), true, search)?;
            ranked.solutions.extend(report.solutions.into_iter().take(room));
            ranked.costs.extend(report.costs.into_iter().take(room));
            ranked.stop = report.stop;
            ranked.value = ranked.value.or(report.value);
            ranked.bound = ranked.value.or(report.stop.map(|_| level));
            ranked = ranked.with_notes(report.notes);
            self.known.value = ranked.value;
            level += ladder.step();
        }
        Ok(ranked)
    }

    /// Searches the bound for a while, if a climb has stalled short of it.
    fn probe<S>(
        &mut self,
        ladder: &Ladder,
        mut best: Report<S>,
        search: &mut LevelSearch<'_, S>,
    ) -> Result<Report<S>, Error> {
        let is_stalled = best.stop.is_some() && self.account.check().is_none();
        best.stop = best.stop.filter(|_| !is_stalled);
        if is_stalled && best.value.is_some_and(|value| value - ladder.step() != ladder.bound) {
            let probe = |side: &mut Session| side.level(ladder.bound, Goal::First, false, search);
            let report = self.aside(|side| side.attempt_for(Budget::work(PROBE_WORK), probe))?;
            if report.value.is_some() {
                best = Report { bound: best.bound, ..report };
            }
        }
        Ok(best)
    }

    fn climb<S>(
        &mut self,
        ladder: &Ladder,
        mut best: Report<S>,
        search: &mut LevelSearch<'_, S>,
    ) -> Result<Report<S>, Error> {
        while best.is_complete() && best.bound.is_some() && !ladder.is_near_enough(&best) {
            let level = best.value.map_or(ladder.worst, |value| value - ladder.step());
            if ladder.is_better(level, best.bound.unwrap_or(ladder.bound)) {
                return Ok(Report { bound: best.value, ..best });
            }
            let report = self.level(level, Goal::First, false, search)?;
            match report.value {
                Some(value) if ladder.is_better(level, value) => {
                    return Err(Error::internal("a solution is below its level"));
                }
                Some(_) => best = Report { stop: None, bound: best.bound, ..report },
                None if report.stop.is_some() => best.stop = report.stop,
                None => return Ok(Report { bound: best.value, ..best }.with_notes(report.notes)),
            }
            self.known.value = best.value;
        }
        Ok(best)
    }

    /// Pursues the goal at the first level from `best.bound` on that has a solution.
    fn descend<S>(
        &mut self,
        ladder: &Ladder,
        mut best: Report<S>,
        goal: Goal,
        search: &mut LevelSearch<'_, S>,
    ) -> Result<Report<S>, Error> {
        let last = best.value.unwrap_or(ladder.worst);
        let mut theorems = Vec::new();
        let mut count = goal.counts().then_some(Count::ZERO);
        while let Some(level) = best.bound.filter(|&level| !ladder.is_better(last, level)) {
            let is_attained = best.value == Some(level);
            self.known.bound = Some(level);
            self.store.is_approximate |= !is_attained && ladder.is_near_enough(&best);
            if best.stop.is_some()
                || (is_attained && goal == Goal::First)
                || self.store.is_approximate
            {
                return Ok(Report { count, ..best }.with_notes(theorems));
            }
            let mut report = self.level(level, goal, false, search)?;
            theorems.append(&mut report.notes);
            if report.value.is_some()
                || is_attained && report.is_complete() && self.shard().is_none()
            {
                // In a shard, a solution can be better than its level. A count is of the level.
                let value = report.value.filter(|_| goal == Goal::First).or(Some(level));
                return Ok(Report { value, bound: value, ..report }.with_notes(theorems));
            }
            best.stop = report.stop;
            count = report.count.or(count);
            if best.is_complete() {
                best.bound = Some(level + ladder.step());
            }
        }
        Ok(Report { count, ..Report::default() }.with_notes(theorems))
    }

    fn level<S>(
        &mut self,
        level: i64,
        goal: Goal,
        is_exact: bool,
        search: &mut LevelSearch<'_, S>,
    ) -> Result<Report<S>, Error> {
        let report = match search(self, Rung { level, goal, is_exact }) {
            Ok(report) => report,
            Err(error) => return self.stopped(error, goal),
        };
        // An earlier run of the checkpoint may have shown them all.
        let is_counted = report.count().is_some_and(|count| !count.is_zero());
        // A distribution is of no one level.
        let is_counted = is_counted && report.counts.is_none();
        Ok(Report { value: report.value.or(is_counted.then_some(level)), ..report })
    }

    /// The report of a session that was stopped between its searches, if that is the error. It has
    /// the totals of the saved searches that were not reached.
    fn stopped<S>(&mut self, error: Error, goal: Goal) -> Result<Report<S>, Error> {
        let Error::Stopped { reason, .. } = error else { return Err(error) };
        let mut count = Count::ZERO;
        if self.account.stop.is_none() {
            for stage in self.store.checkpoint.iter().flat_map(|file| file.unclaimed()) {
                self.account.recall(stage.totals.nodes);
                count = count.max(stage.totals.count.clone());
            }
        }
        self.account.stop.get_or_insert(reason);
        let count = goal.counts().then_some(count);
        Ok(Report { stop: Some(reason), count, ..Report::default() })
    }
}
