//! What every engine is handed for one run: where solutions go, and when to stop.

use super::node::{Hook, Live, Node, RuledOut};
use super::{FailureWeights, Guide, LagrangianBound, Sense, Tuning};
use crate::Count;
use crate::problem::Model;

/// The receiver of a search.
pub(crate) trait Sink {
    /// Whether the sink must see solutions, or is content with their number.
    fn listens(&self) -> bool;

    /// Whether a sink that does not listen would still like to see one solution.
    fn wants_witness(&self) -> bool {
        false
    }

    /// Offers a solution, with its options in no set order.
    fn found(&mut self, options: &[u32]) -> Reply;

    /// Is told of solutions that were counted and not offered: their number, and how many there are
    /// of each size, cost or option, if the search wants that.
    fn tallied(&mut self, _count: &Count, _tally: &[(i128, Count)]) {}

    /// Asks whether to go on. It is called every fraction of a millisecond.
    fn poll(&mut self) -> Halt {
        Halt::No
    }

    /// The highest oriented cost that is still of interest. It never rises.
    fn cost_limit(&self) -> i128 {
        i128::MAX
    }

    /// Whether it keeps or shows solutions just now. If not, all that it can use is that there is none.
    fn takes_solutions(&self) -> bool {
        true
    }

    /// Whether it must see each solution of this cube, to weigh it for a listed group.
    fn weighs_each(&self) -> bool {
        false
    }

    /// The cheapest solution that any method has found.
    fn best(&self) -> Option<Vec<u32>> {
        None
    }
}

/// A sink's answer to a solution.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reply {
    /// Taken. Go on.
    More,
    /// Taken. From now on, only count.
    Count,
    /// Taken. End the run.
    Pause,
    /// Not taken. End the run, and leave this solution among those that remain.
    Refuse,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Halt {
    No,
    /// End the run at the next point where no work is lost.
    Soon,
    /// End the run at once.
    Now,
}

/// How much one run may do.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Budget {
    pub work: u64,
    pub nodes: u64,
}

impl Budget {
    pub fn work(work: u64) -> Budget {
        Budget { work, nodes: u64::MAX }
    }
}

/// The account of one run.
pub(crate) struct Spent {
    pub work: u64,
    pub nodes: u64,
    /// The solutions met, less one that the sink refused.
    pub solutions: Count,
    /// Whether nothing remains of the cube.
    pub finished: bool,
}

/// The least work that a node is charged.
pub(super) const NODE_WORK: u64 = 32;

/// What a call of the user's hook is charged, so that a slow hook does not delay a stop for long.
const HOOK_WORK: u64 = 1 << 12;

/// The nodes past its limit that a run may spend on completing a projected solution.
const COMPLETION_NODES: u64 = 64;

pub(crate) struct Context<'a, 'h> {
    pub model: &'a Model,
    pub guide: &'a Guide,
    pub tuning: &'a Tuning,
    pub sink: &'a mut dyn Sink,
    pub hook: Option<&'a mut Hook<'h>>,
    /// A hook that sees solutions alone.
    pub filter: Option<&'a mut Hook<'h>>,
    pub(super) ruled_out: RuledOut,
    /// The live options of the last node that its hook, or its costs, have ruled out.
    pub dropped: Vec<u32>,
    pub bound: Option<&'a mut LagrangianBound>,
    pub weights: Option<&'a mut FailureWeights>,
    /// Whether each solution must be reported, and whether it then goes to the sink.
    pub listing: bool,
    pub(super) offers: bool,
    /// The solutions so far are `found + multiplied`.
    pub found: u64,
    pub multiplied: Count,
    pub cost_limit: i128,
    pub meter: Meter,
}

/// The account of a run's work. Work is granted in portions, so a node pays with one subtraction.
pub(crate) struct Meter {
    budget: Budget,
    pub nodes: u64,
    /// The work granted so far, and what is left of it.
    granted: u64,
    left: i64,
    /// Set while stopping would lose work: only the node limit and `Halt::Now` end the run.
    pub patient: bool,
    /// Set while a projected solution is being completed. That is like being patient.
    pub completing: bool,
    /// Whether the run ended while a projected solution was being completed.
    pub lost_completion: bool,
}

impl Meter {
    pub fn new(budget: Budget) -> Meter {
        let patient = false;
        let completing = false;
        let lost_completion = false;
        Meter { budget, nodes: 0, granted: 0, left: 0, patient, completing, lost_completion }
    }

    pub fn work(&self) -> u64 {
        self.granted.wrapping_add_signed(-self.left)
    }

    #[inline(always)]
    pub fn charge(&mut self, work: u64) {
        self.left -= work as i64;
    }

    pub fn nodes_left(&self) -> u64 {
        self.budget.nodes.saturating_sub(self.nodes)
    }

    /// Makes the next node end the run.
    fn exhaust(&mut self) {
        self.granted = self.work();
        self.left = 0;
        self.budget.work = 0;
    }
}

impl<'a> Context<'a, '_> {
    /// A run with no hook, bound or weights, which has found nothing yet.
    pub fn new(
        (model, guide, tuning): (&'a Model, &'a Guide, &'a Tuning),
        budget: Budget,
        sink: &'a mut dyn Sink,
    ) -> Self {
        let offers = sink.listens() || sink.wants_witness();
        Context {
            model,
            guide,
            tuning,
            listing: offers,
            offers,
            cost_limit: sink.cost_limit(),
            sink,
            hook: None,
            filter: None,
            ruled_out: RuledOut::default(),
            dropped: Vec::new(),
            bound: None,
            weights: None,
            found: 0,
            multiplied: Count::ZERO,
            meter: Meter::new(budget),
        }
    }

    /// The account of the run, once it has ended.
    pub fn spent(self, finished: bool) -> Spent {
        let Context { found, multiplied, meter, .. } = self;
        let solutions = multiplied + found.into();
        Spent { work: meter.work(), nodes: meter.nodes, solutions, finished }
    }

    /// Pays for a node. If the result is false, the run must end instead.
    #[inline(always)]
    pub fn begin_node(&mut self, work: u64) -> bool {
        if self.meter.left <= 0 && !self.renew() {
            return false;
        }
        self.meter.charge(work);
        self.meter.nodes += 1;
        true
    }

    #[cold]
    fn renew(&mut self) -> bool {
        let halt = self.sink.poll();
        self.cost_limit = self.sink.cost_limit();
        let meter = &mut self.meter;
        let grace = if meter.completing { COMPLETION_NODES } else { 0 };
        let nodes_left = meter.budget.nodes.saturating_add(grace).saturating_sub(meter.nodes);
        let mut grant = self.tuning.poll.min(nodes_left.saturating_mul(NODE_WORK));
        // Every run gets its first node, so that a search always advances.
        if !meter.patient && !meter.completing && meter.nodes > 0 {
            let work_left = meter.budget.work.saturating_sub(meter.work());
            grant = if halt == Halt::Soon { 0 } else { grant.min(work_left) };
        }
        if halt == Halt::Now || grant == 0 {
            meter.lost_completion = meter.completing;
            return false;
        }
        meter.granted = meter.work() + grant;
        meter.left = grant as i64;
        true
    }

    /// Reports a solution. If the result is false it was refused, and the run must end.
    #[inline(always)]
    pub fn report(&mut self, options: &[u32]) -> bool {
        if self.filter.is_some() && self.is_rejected(options) {
            return true;
        }
        let taken = !self.offers || self.offer(options);
        self.found += u64::from(taken);
        taken
    }

    /// Whether the sink has asked for no more solutions in this run.
    pub fn is_paused(&self) -> bool {
        self.meter.budget.work == 0 && self.found > 0
    }

    fn is_rejected(&mut self, chosen: &[u32]) -> bool {
        let live = Live::Bits { set: &[], options: &[] };
        let ruled_out = &RuledOut::default();
        let node =
            Node { chosen, live, sense: self.sense(), cost_limit: self.cost_limit, ruled_out };
        self.meter.charge(HOOK_WORK / 4);
        self.filter.as_mut().is_some_and(|filter| filter(&node))
    }

    fn offer(&mut self, options: &[u32]) -> bool {
        self.meter.charge(NODE_WORK + 4 * options.len() as u64);
        let reply = self.sink.found(options);
        self.cost_limit = self.sink.cost_limit();
        match reply {
            Reply::More | Reply::Refuse => {}
            Reply::Count => (self.listing, self.offers) = (self.filter.is_some(), false),
            Reply::Pause => self.meter.exhaust(),
        }
        reply != Reply::Refuse
    }

    /// Which of some options to try next: the cheapest by reduced cost, one of the first `degree` at
    /// random in a restart, or else the first. `number` gives an option's number in the problem.
    #[inline]
    pub fn next_option<T: Copy>(
        &mut self,
        mut options: impl Iterator<Item = T>,
        degree: usize,
        number: impl Fn(T) -> u32,
    ) -> Option<T> {
        let shuffle = self.weights.as_mut().and_then(|weights| weights.shuffle.as_mut());
        match (&self.bound, shuffle) {
            (Some(bound), _) => options.min_by_key(|&option| bound.rank(number(option))),
            (_, Some(random)) => options.nth(random.below(degree)),
            _ => options.next(),
        }
    }

    /// Whether the user's hook cuts off this node. If not, `dropped` lists the options that it rules out.
    #[inline]
    pub(super) fn hook_prunes(&mut self, chosen: &[u32], live: Live<'_>) -> bool {
        self.dropped.clear();
        let sense = self.sense();
        let cost_limit = self.cost_limit;
        let Some(hook) = &mut self.hook else { return false };
        self.meter.charge(HOOK_WORK);
        let prunes = hook(&Node { chosen, live, sense, cost_limit, ruled_out: &self.ruled_out });
        self.dropped.extend(self.ruled_out.take().filter(|&option| live.contains(option)));
        prunes
    }

    /// Whether a solution is over the cost limit.
    #[inline]
    pub fn is_too_costly(&self, options: &[u32]) -> bool {
        let cost =
            |bound: &&mut LagrangianBound| bound.sense.orient(self.model.total_cost(options));
        self.bound.as_ref().is_some_and(|bound| cost(bound) > self.cost_limit)
    }

    /// Whether this node is too costly. If not, the options that are join `dropped`.
    #[inline]
    pub(super) fn cost_prunes(&mut self, chosen: &[u32], live: Live<'_>) -> bool {
        self.bound.as_mut().is_some_and(|bound| {
            let (prunes, work) = bound.examine(
                self.model,
                chosen,
                live.iter(),
                self.cost_limit,
                self.hook.is_some(),
            );
            self.meter.charge(work);
            self.dropped.extend(&bound.too_costly);
            prunes
        })
    }

    #[inline]
    fn sense(&self) -> Sense {
        self.bound.as_ref().map_or(Sense::Least, |bound| bound.sense)
    }
}
