//! Who works next: the strides with which each contestant enters the rule of `strides`.
//!
//! They are those of its method for the kind of search, and longer for one that only stands by in case a better
//! placed contestant has had a bad start.

use super::Race;
use crate::solver::search::contestant::{Contestant, Ground};
use crate::solver::search::definition::Search;
use crate::solver::search::methods::{METHODS, Style};
use crate::solver::search::strides::Prospect;

/// A copy of a method that works through branches or a plan cube by cube has this many times its stride.
const COPY_STRIDES: f64 = 32.0;

/// One that refutes or splits the root, and so does without the listed group that the lead has, has this many times.
const GROUPLESS_STRIDES: f64 = 3.0;

/// The listed group serves the lead well while no more than this share of its work goes into judging.
const LITTLE_JUDGING: f64 = 1.0 / 8.0;

/// One that goes on with the plan, though the root has been split for symmetry, has this many times.
/// In a search with costs it has fewer, since it alone can soon bound the whole.
const UNSPLIT_STRIDES: f64 = 32.0;
const UNSPLIT_COST_STRIDES: f64 = 2.0;

/// Once a count has taken this much work, a depth-first challenger is on trial. It has the lead's stride until
/// it has had this part of what the lead still needs, or expects to need this many times more.
const LONG_COUNT: u64 = 1 << 32;
const TRIAL: f64 = 1.0 / 32.0;
const OUTCLASSED: f64 = 16.0;

impl<'p> Race<'p> {
    /// Who is to work next, and for how long: the contestant with the least pass, of those that have
    /// room for a thread. A depth-first lead can always make room, so it is waited for.
    pub fn pick(&self, search: &Search<'p>) -> Option<(usize, u64)> {
        let mut next = None;
        let mut least = f64::INFINITY;
        for (place, contestant) in self.contestants.iter().enumerate() {
            let leads = place == self.lead;
            let is_able = contestant.has_room(leads) || leads && contestant.is_depth_first();
            if contestant.is_live && is_able {
                let pass = self.pass(search, place);
                if pass < least {
                    next = Some(place);
                    least = pass;
                }
            }
        }
        let place = next.filter(|&place| self.contestants[place].has_room(place == self.lead))?;
        // Turns start short, so that a small search meets its challengers and its threads early. The lead's
        // grow faster, since the kernel must find its way back down after each.
        let work = self.contestants[place].work / if place == self.lead { 1 } else { 4 };
        let tuning = &search.task.setup.tuning;
        Some((place, work.clamp(tuning.first_slice, tuning.last_slice)))
    }

    fn pass(&self, search: &Search<'p>, place: usize) -> f64 {
        let contestant = &self.contestants[place];
        let prospect = self.prospect(search, place).times(self.handicap(search, contestant));
        let mut standing = contestant.standing(search);
        if search.query.sense.is_none() && self.outbids_every_tree(contestant) {
            standing.needs = 0.0;
        }
        let tuning = &search.task.setup.tuning;
        let pass = prospect.pass(standing, tuning.longest_stride);
        if place == self.lead { pass * tuning.lead_strides } else { pass }
    }

    /// How its method fares in this kind of search.
    fn prospect(&self, search: &Search<'p>, place: usize) -> Prospect {
        let contestant = &self.contestants[place];
        let leads = place == self.lead;
        let is_list_under_way = self.listing.is_some() && self.leader().has_met_a_solution();
        if is_list_under_way && !leads {
            Prospect::POOR
        } else if search.query.sense.is_some() {
            contestant.entrant.optimising
        } else if search.goal().finds() && !is_list_under_way {
            contestant.entrant.finding
        } else if contestant.is_depth_first() && (leads || self.is_worth_a_trial(contestant)) {
            // Whichever tree leads a count does so on the terms of the first.
            METHODS[0].counting
        } else {
            contestant.entrant.counting
        }
    }

    /// The factor on its strides for the ground on which it works.
    fn handicap(&self, search: &Search<'p>, contestant: &Contestant<'_>) -> f64 {
        let has_costs = search.query.sense.is_some();
        let is_group_enough = search.group.is_some()
            && !self.has_split
            && self.leader().judging_share() < LITTLE_JUDGING;
        match (contestant.ground, contestant.entrant.style) {
            (Ground::Root, Style::Refuting) if search.group.is_some() => GROUPLESS_STRIDES,
            (Ground::Root, Style::Splitting) if is_group_enough => GROUPLESS_STRIDES,
            (Ground::Root, _) => 1.0,
            (Ground::Plan, Style::DepthFirst) if self.has_split && has_costs => {
                UNSPLIT_COST_STRIDES
            }
            (Ground::Plan, Style::DepthFirst) if self.has_split => UNSPLIT_STRIDES,
            (_, Style::DepthFirst) => 1.0,
            (Ground::Plan, _) if search.is_sharded => 1.0,
            (Ground::Plan | Ground::Branches, _) => COPY_STRIDES,
        }
    }

    /// Whether a depth-first challenger is still to be tried on equal terms, since the lead has far to go.
    fn is_worth_a_trial(&self, contestant: &Contestant<'_>) -> bool {
        let lead = self.leader();
        let is_outclassed =
            contestant.cubes.done > 0.0 && contestant.needs_at_worst() > OUTCLASSED * lead.needs();
        self.work > LONG_COUNT && (contestant.work as f64) < TRIAL * lead.needs() && !is_outclassed
    }

    /// Whether even the bound that it has worked out is less than any depth-first method expects to need.
    fn outbids_every_tree(&self, contestant: &Contestant<'_>) -> bool {
        let mut trees =
            self.contestants.iter().filter(|rival| rival.is_live && rival.is_depth_first());
        contestant.cost.is_some_and(|cost| trees.all(|tree| cost < tree.needs()))
    }
}
