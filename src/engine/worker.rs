//! The seam: one thread's engines, and the choice between them.

use std::sync::Arc;

use super::links::Ending;
use super::memo::Counter;
use super::pass::{Meter, Pass};
use super::{
    Budget, Cache, Engine, Guide, Hook, Learning, Links, Pricing, Sense, Sink, Trail, Tuning,
};
use crate::Count;
use crate::problem::Model;
use crate::random::Random;

/// What is built from a problem once, for all workers and all later searches.
#[derive(Default)]
pub(crate) struct Compiled {}

/// All that a worker is told.
pub(crate) struct Plan<'a> {
    pub model: &'a Model,
    pub guide: Guide,
    pub compiled: Arc<Compiled>,
    pub tuning: Tuning,
    pub engine: Engine,
    pub sense: Option<Sense>,
    pub cache: Option<&'a Cache>,
}

/// A way of searching. It may change from one run to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mode {
    /// Branch on the item with the fewest options.
    Plain,
    /// Weigh that by how often each item has failed.
    Learning,
    /// Cache counts. It is the same as `Plain` while the sink listens.
    Memo,
}

/// The account of one run.
pub(crate) struct Spent {
    pub work: u64,
    pub nodes: u64,
    /// The solutions met, less one that the sink refused.
    pub solutions: Count,
    /// Whether nothing remains of the trail.
    pub finished: bool,
}

pub(crate) struct Worker<'a> {
    plan: Plan<'a>,
    hook: Option<Hook<'a>>,
    pricing: Option<Pricing>,
    learning: Option<Learning>,
    links: Option<Links<'a>>,
    counter: Option<Counter<'a>>,
    mode: Mode,
    /// The stamp of the last run.
    following: usize,
}

impl<'a> Worker<'a> {
    pub fn new(plan: Plan<'a>, hook: Option<Hook<'a>>) -> Worker<'a> {
        let pricing = plan.sense.map(|sense| Pricing::new(plan.model, sense));
        let (learning, links, counter) = (None, None, None);
        Worker { plan, hook, pricing, learning, links, counter, mode: Mode::Plain, following: 0 }
    }

    /// Prepares a restart in `Mode::Learning`.
    pub fn shake(&mut self, random: Random) {
        let items = self.plan.model.items.len();
        self.learning.get_or_insert_with(|| Learning::new(items)).shake(random);
        self.links.iter_mut().for_each(Links::reweigh);
    }

    /// Searches a trail until it is finished, the budget is spent or the sink says so. The trail
    /// is left holding exactly what has not been searched.
    pub fn run(
        &mut self,
        trail: &mut Trail,
        mode: Mode,
        budget: Budget,
        sink: &mut dyn Sink,
    ) -> Spent {
        let Plan { model, guide, tuning, cache, .. } = &self.plan;
        if std::mem::replace(&mut self.mode, mode) != mode {
            self.links.iter_mut().for_each(Links::reweigh);
        }
        let learning = (mode == Mode::Learning)
            .then(|| self.learning.get_or_insert_with(|| Learning::new(model.items.len())));
        let mut pass = Pass {
            model,
            guide,
            tuning,
            listing: sink.listens(),
            cost_limit: sink.cost_limit(),
            sink,
            hook: self.hook.as_mut(),
            pricing: self.pricing.as_mut(),
            learning,
            found: 0,
            multiplied: Count::ZERO,
            meter: Meter::new(budget),
        };
        trail.claim(&mut self.following);
        let links = self.links.get_or_insert_with(|| Links::new(model, guide));
        let finished = loop {
            links.undo_to(trail.take_unchanged());
            let ending = match cache.filter(|_| mode == Mode::Memo && !pass.listing) {
                Some(_) if !links.follow(trail.steps()) => Ending::Done,
                Some(cache) => {
                    let counter = self.counter.get_or_insert_with(|| Counter::new(model, cache));
                    counter.run(links, &mut pass, trail)
                }
                None => links.run(&mut pass, trail, false),
            };
            links.undo_to(trail.len());
            trail.take_unchanged();
            if ending != Ending::Done {
                break false;
            } else if !trail.backtrack(0) {
                break true;
            }
        };
        let Pass { found, multiplied, meter, .. } = pass;
        Spent {
            work: meter.work(),
            nodes: meter.nodes,
            solutions: multiplied + found.into(),
            finished,
        }
    }
}
