//! Counting one thread's solutions by size, by cost or by option.

use foldhash::HashMap;

use crate::engine::Guide;
use crate::methods::Goal;
use crate::problem::Model;
use crate::solver::query::Query;
use crate::solver::store::Tally;

pub(in crate::solver) struct Tallier<'a> {
    model: &'a Model,
    guide: Guide,
    /// One of the breakdowns.
    goal: Goal,
    /// By size or by option.
    dense: Vec<u64>,
    costs: HashMap<i128, u64>,
    /// What a method has counted without listing.
    pub unlisted: Tally,
}

impl<'a> Tallier<'a> {
    pub fn new(query: &Query<'a>, goal: Goal) -> Tallier<'a> {
        let dense = vec![0; if goal == Goal::ByCost { 0 } else { query.model.option_count() + 1 }];
        Tallier {
            model: query.model,
            guide: query.guide.clone(),
            goal,
            dense,
            costs: HashMap::default(),
            unlisted: Tally::default(),
        }
    }

    /// Counts a solution this many times. Options outside a projection are no part of it.
    pub fn add(&mut self, options: &[u32], times: u64) {
        let shown = options.iter().filter(|&&option| self.guide.shows(option));
        match self.goal {
            Goal::BySize => self.dense[shown.count()] += times,
            Goal::ByCost => *self.costs.entry(self.model.total_cost(options)).or_default() += times,
            _ => {
                for &option in shown {
                    self.dense[option as usize] += times;
                }
            }
        }
    }

    /// All that was counted since the last call.
    pub fn take(&mut self) -> Tally {
        let mut tally = std::mem::take(&mut self.unlisted);
        let dense = (0..).zip(self.dense.iter_mut().map(std::mem::take));
        for (key, count) in dense.chain(self.costs.drain()).filter(|&(_, count)| count > 0) {
            tally.add(key, &count.into());
        }
        tally
    }
}
