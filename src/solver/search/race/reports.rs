//! The race as others see it: a checkpoint, a progress report and an estimate.

use std::sync::Arc;

use super::{Answer, Race};
use crate::Count;
use crate::solver::search::contestant::Ground;
use crate::solver::search::definition::Search;
use crate::solver::store::{Found, Stage, Totals};

impl<'p> Race<'p> {
    /// The search as a checkpoint holds it while it is open. It has each method's state as of the last
    /// save, or if the search `is_over`, as of now.
    pub fn open_stage(&mut self, search: &Search<'p>, is_over: bool) -> Stage {
        let is_saved = self.saves.is_some();
        self.saves = self.saves.map(|saves| saves + 1);
        if is_over && is_saved {
            for rival in &self.contestants {
                if rival.ground != Ground::Branches
                    && let Some((_, method)) = rival.resting.first()
                    && let Some(state) = method.save()
                {
                    self.stage.hints.states.insert(rival.name().into(), Arc::new(state));
                }
            }
        }
        let mut stage = self.stage.clone();
        let open = self.furthest();
        if self.work > 0 {
            stage.hints.lead = Some(self.leader().name().into());
        }
        stage.hints.scale = Some(open.scale);
        stage.totals.count = open.count();
        stage.totals.tally = open.tally.clone();
        stage.cubes = Some(if is_saved { open.cubes() } else { Vec::new() });
        if let Some(listing) = &self.listing {
            let ahead = listing.ahead().into_iter();
            stage.totals.kept = ahead.map(|key| Found::new(&search.query, &key)).collect();
        }
        stage
    }

    /// The search as a checkpoint holds it once it is done.
    pub fn finished_stage(&mut self, Answer { count, tally, .. }: Answer) -> Stage {
        let Stage { totals, is_side, cut, plan, .. } = std::mem::take(&mut self.stage);
        Stage { totals: Totals { count, tally, ..totals }, is_side, cut, plan, ..Stage::default() }
    }

    /// For progress reports, by whichever method is furthest: the part that is done, the part of
    /// that which this run did, and the count.
    pub fn progress(&self) -> (f64, f64, Count) {
        let open = self.furthest();
        let mut done = 1.0 - open.left;
        let mut lately = open.done;
        let mut count = open.count();
        if let Some(listing) = &self.listing {
            return (done, lately, count + listing.count_ahead().into());
        }
        for rival in self.contestants.iter().filter(|rival| rival.answers && rival.is_live) {
            count = count.max(rival.cubes.count());
            let Some(guess) = rival.guess.filter(|_| rival.ground == Ground::Root) else {
                continue;
            };
            let part = rival.work as f64 / (rival.work as f64 + guess + 1.0);
            if part > done {
                done = part;
                lately = part;
            }
        }
        (done, lately, count)
    }

    /// The least work that a method says the root will cost.
    pub fn forecast(&self) -> Option<f64> {
        let on_root = self.contestants.iter().filter(|rival| rival.ground == Ground::Root);
        on_root.filter_map(|rival| rival.resting.first()?.1.cost()).reduce(f64::min)
    }
}
