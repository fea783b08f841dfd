//! Who is in the race: who enters, who leads, who starts again on branches, and who retires.

use super::Race;
use crate::Count;
use crate::engine::Cube;
use crate::methods::{Engine, Goal};
use crate::solver::search::contestant::{Contestant, Ground};
use crate::solver::search::definition::Search;
use crate::solver::search::methods::{self, Entrant, METHODS, Style};
use crate::solver::search::open_cubes::OpenCubes;

/// A depth-first challenger takes the lead if it expects to need this many times less work, once it has
/// done this part of its tree.
const DECISIVE: f64 = 2.0;
const BORNE_OUT: f64 = 1.0 / 64.0;

/// Split cubes take the place of the lead's if they are at most this part of what it has left.
const WORTH_SPLITTING: f64 = 0.75;

impl<'p> Race<'p> {
    /// A depth-first method works on the plan. Any other works on the root if that will do, since it
    /// then has one cube to set up, and otherwise goes through the plan cube by cube.
    pub(super) fn admit_challengers(&mut self, search: &Search<'p>) {
        if self.has_challengers {
            return;
        }
        self.has_challengers = true;
        let lead = self.contestants.first().map(|lead| lead.entrant.engine);
        for entrant in methods::entrants(search).filter(|entrant| Some(entrant.engine) != lead) {
            let (on_root, on_plan) = match entrant.style {
                Style::DepthFirst => (false, true),
                _ if search.is_whole() => (true, false),
                // If the root has no solution, no part of it has.
                Style::Refuting => (true, search.goal().finds() || search.goal().is_single()),
                Style::Splitting => (false, false),
                Style::Complete | Style::Heuristic => (false, true),
            };
            if on_plan {
                self.contestants.push(Contestant::on(entrant, Ground::Plan, &self.plan, search));
            }
            if on_root {
                self.contestants.push(Contestant::on_root(entrant, search));
            }
        }
        self.retire_the_futile(search);
    }

    /// Retires those that could only show that there is no solution, once there is one; and in a list
    /// that has closed, those that cannot take the lead.
    pub(super) fn retire_the_futile(&mut self, search: &Search<'p>) {
        let has_met = self.has_met_a_solution();
        let is_closed = self.listing.as_ref().is_some_and(|listing| !listing.is_open());
        let is_listing_some = self.listing.is_some() && has_met;
        for place in 0..self.contestants.len() {
            let rival = &self.contestants[place];
            let is_futile = match rival.entrant.style {
                _ if !rival.answers => rival.has_met_a_solution() || is_listing_some,
                Style::DepthFirst => false,
                Style::Splitting => is_listing_some,
                Style::Refuting if rival.entrant.engine == Engine::Arithmetic => has_met,
                Style::Refuting if !search.goal().finds() => has_met,
                _ => is_closed && is_listing_some,
            };
            if is_futile && rival.is_live {
                self.retire(place);
            }
        }
    }

    /// The contestant that is best fitted to lead, where no depth-first one is there to do so.
    pub(super) fn successor(&self) -> Option<usize> {
        let merit = |&(_, rival): &(usize, &Contestant<'_>)| match rival.entrant.style {
            _ if !rival.answers => 4,
            Style::DepthFirst => 0,
            Style::Complete => 1,
            Style::Refuting => 2,
            Style::Heuristic | Style::Splitting => 3,
        };
        let is_able = |(_, rival): &(usize, &Contestant<'_>)| {
            rival.is_live && rival.entrant.style != Style::Splitting
        };
        Some(self.contestants.iter().enumerate().filter(is_able).min_by_key(merit)?.0)
    }

    /// Gives the lead to a challenger that has earned it.
    pub(super) fn review(&mut self, search: &Search<'p>) {
        let last_slice = search.task.setup.tuning.last_slice;
        let has_earned = |rival: &Contestant<'_>| {
            let is_able = rival.is_depth_first() && rival.is_live && rival.answers;
            let is_borne_out = rival.work > last_slice / 8 && rival.cubes.done > BORNE_OUT;
            let is_faster = is_borne_out
                && DECISIVE * rival.needs_for_certain() < self.leader().needs_at_worst();
            is_able && (rival.cubes.is_finished() || is_faster)
        };
        let Some(best) = self.contestants.iter().position(has_earned) else { return };
        if self.listing.is_none() {
            self.lead = best;
        } else if !self.contestants[best].cubes.is_busy() {
            // It takes over the lead's cubes, since what has been shown must stay done.
            let resting = std::mem::take(&mut self.contestants[best].resting);
            let entrant = self.contestants[best].entrant;
            let lead = &mut self.contestants[self.lead];
            lead.entrant = entrant;
            lead.resting = resting;
            self.retire(best);
        }
    }

    /// Starts methods anew on cubes that stand for the root, if those are worth it. The first lead goes
    /// on as a challenger, in case they are a bad start.
    pub(super) fn split(&mut self, search: &Search<'p>, cubes: &[Cube]) {
        let mass: f64 = cubes.iter().map(|cube| cube.mass).sum();
        let old = self.furthest();
        if mass * (1.0 - self.leader().judging_share()) >= WORTH_SPLITTING * old.scale * old.left {
            return;
        }
        let mut cubes = cubes.to_vec();
        for cube in &mut cubes {
            cube.mass /= mass;
        }
        let mut branches = OpenCubes::new(cubes, Count::ZERO);
        branches.scale = mass;
        let is_first = !self.has_split;
        self.has_split = true;
        // The branches of a list lack some solutions, so there they can only show that there is none.
        let answers = self.listing.is_none();
        let old_lead = self.lead;
        let old_ground = if is_first { Ground::Plan } else { Ground::Branches };
        for place in 0..self.contestants.len() {
            let old = &mut self.contestants[place];
            let follows = match old.ground {
                _ if !old.is_live => false,
                Ground::Root => is_first && gains_by_branches(old.entrant, search.goal()),
                ground if old.is_depth_first() => {
                    ground == old_ground && (answers || !is_first || place == old_lead)
                }
                ground => ground == Ground::Branches,
            };
            if !follows {
                continue;
            }
            let mut new = Contestant::on(old.entrant, Ground::Branches, &branches, search);
            new.answers = answers;
            if old.ground == Ground::Branches {
                new.earlier_work = old.earlier_work + old.work;
            }
            let goes_on = old.ground == Ground::Root || is_first && place == old_lead;
            let keeps_its_bounds = goes_on && search.query.sense.is_some();
            if old.is_depth_first() && answers && !keeps_its_bounds {
                new.resting = std::mem::take(&mut old.resting);
            }
            if place == old_lead && (answers && old.is_depth_first() || !goes_on) {
                self.lead = self.contestants.len();
            }
            self.contestants.push(new);
            if !goes_on {
                self.retire(place);
            }
        }
    }

    pub(super) fn retire(&mut self, place: usize) {
        let contestant = &mut self.contestants[place];
        contestant.is_live = false;
        contestant.resting.clear();
        if contestant.ground != Ground::Branches {
            self.stage.hints.states.remove(contestant.name());
        }
    }
}

/// The depth-first method that is to lead: the one that led the last run, or else the usual one.
pub(super) fn first_lead(search: &Search<'_>, last: Option<&str>) -> Option<&'static Entrant> {
    let is_optimum = matches!(search.goal(), Goal::Best(_));
    let first = |test: &dyn Fn(&Entrant) -> bool| {
        METHODS.iter().find(|entrant| {
            entrant.style == Style::DepthFirst && test(entrant) && entrant.takes_part_in(search)
        })
    };
    first(&|entrant| last == Some(entrant.engine.name()))
        .or_else(|| first(&|entrant| is_optimum && entrant.engine == Engine::Simplex))
        .or_else(|| first(&|_| true))
}

/// Whether a method that is at work on the root is also to be tried on its branches.
fn gains_by_branches(entrant: &Entrant, goal: Goal) -> bool {
    match entrant.engine {
        Engine::Diagram => goal != Goal::All,
        Engine::Learning => goal == Goal::First,
        _ => false,
    }
}
