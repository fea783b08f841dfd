//! The sink of a thread: it applies the symmetry, and hands solutions to whoever wants them.

use super::definition::Search;
use super::methods::Style;
use super::race::Turn;
use super::shared::Shared;
use super::tally::Tallier;
use super::visitor::Shown;
use crate::Count;
use crate::engine::{Cube, Halt, Reply, Sink};
use crate::methods::Goal;
use crate::solver::api::Stop;
use crate::solver::query::Judge;
use crate::solver::store::{Tally, Totals};

pub(in crate::solver) struct Collector<'c, 's, 'p> {
    search: &'c Search<'p>,
    /// Without it, solutions are only counted.
    shared: Option<&'c Shared<'s, 'p>>,
    judge: Option<Judge>,
    tallier: Option<Tallier<'p>>,
    // The turn in hand.
    method: &'static str,
    /// Whether its solutions are wanted. If not, they are only counted.
    offers: bool,
    leads: bool,
    is_depth_first: bool,
    wants_witness: bool,
    cost_limit: i128,
    /// The work that the judge may take. The method knows nothing of that, so it is paused.
    judging_budget: u64,
    /// The weight of the cube in hand, or `None` if the judge weighs its solutions.
    weight: Option<Count>,
    /// What the solutions seen in this slice add to the count.
    seen: u64,
    /// What a method has tallied in this slice without offering it.
    unseen: Count,
    /// If the query tallies classes: those of this slice, by their sizes.
    classes: Tally,
}

impl<'c, 's, 'p> Collector<'c, 's, 'p> {
    /// A sink that only counts, outside any race.
    pub fn counting(search: &'c Search<'p>) -> Self {
        Collector::new(search, None)
    }

    pub(super) fn new(search: &'c Search<'p>, shared: Option<&'c Shared<'s, 'p>>) -> Self {
        let goal = search.goal();
        // Any solution will do for a first or a cheapest one, whether or not it is canonical.
        let group = search.group.clone().filter(|_| !goal.is_single());
        Collector {
            search,
            shared,
            judge: group.map(|group| Judge::new(group, search.query.guide.clone())),
            tallier: goal.is_breakdown().then(|| Tallier::new(&search.query, goal)),
            method: "",
            offers: true,
            leads: true,
            is_depth_first: true,
            wants_witness: false,
            cost_limit: search.cost_limit,
            judging_budget: u64::MAX,
            weight: None,
            seen: 0,
            unseen: Count::ZERO,
            classes: Tally::default(),
        }
    }

    pub(super) fn begin_turn(&mut self, turn: &Turn<'_>, totals: &Totals) {
        let list = self.shared.and_then(|shared| shared.list.as_ref());
        self.method = turn.entrant.engine.name();
        self.leads = turn.leads;
        self.judging_budget = turn.work;
        self.is_depth_first = turn.entrant.style == Style::DepthFirst;
        self.offers = turn.answers && list.is_none_or(|(list, _)| turn.leads || list.is_open());
        self.wants_witness = self.offers && totals.kept.is_empty();
        self.cost_limit = self.search.cost_limit_after(totals);
    }

    /// Prepares for a slice.
    pub fn begin(&mut self, cube: &Cube) {
        self.seen = 0;
        self.weight = match &mut self.judge {
            Some(judge) if self.offers && cube.weight.is_none() => {
                judge.begin(cube);
                None
            }
            _ => Some(cube.weight.clone().unwrap_or(1.into())),
        };
    }

    /// What a slice adds to the count, given the number of solutions that the method met.
    pub fn end(&mut self, met: Count) -> Count {
        if self.listens() {
            let count = std::mem::take(&mut self.unseen) + self.seen.into();
            return count * self.weight.clone().unwrap_or(1.into());
        }
        let order = self.judge.as_ref().map_or(1, Judge::order);
        if self.tallies_classes() && !met.is_zero() {
            self.classes.add(order as i128, &met);
        }
        met * self.weight.clone().unwrap_or_else(|| self.worth(order).into())
    }

    /// What the last slice counted, broken down.
    pub(super) fn take_tally(&mut self) -> Tally {
        let Some(tallier) = &mut self.tallier else { return std::mem::take(&mut self.classes) };
        let mut tally = tallier.take();
        if let Some(weight) = &self.weight {
            for count in tally.0.values_mut() {
                *count = count.times(weight);
            }
        }
        tally
    }

    /// The judge's work in the last slice.
    pub(super) fn take_judging(&mut self) -> u64 {
        self.judge.as_mut().map_or(0, |judge| std::mem::take(&mut judge.work))
    }

    /// The judge, if it weighs the solutions of the cube in hand.
    fn judge(&self) -> Option<&Judge> {
        self.judge.as_ref().filter(|_| self.weight.is_none())
    }

    /// Only the judge knows the class of a solution.
    fn tallies_classes(&self) -> bool {
        self.search.query.tallies_classes && self.judge().is_some()
    }

    /// What a canonical solution counts for, if its class has this size.
    fn worth(&self, class: usize) -> u64 {
        if self.search.query.classes { 1 } else { class as u64 }
    }

    /// Weighs a solution, and counts it or passes it on.
    fn collect(&mut self, options: &[u32]) -> Reply {
        let judge = self.judge.as_mut().filter(|_| self.weight.is_none());
        let Some(class) = judge.map_or(Some(1), |judge| judge.class_size(options)) else {
            return Reply::More;
        };
        let worth = self.worth(class);
        let goal = self.search.goal();
        let Some(shared) = self.shared.filter(|_| self.offers && goal != Goal::Count) else {
            self.seen += worth;
            if self.tallies_classes() && self.listens() {
                self.classes.add(class as i128, &1.into());
            }
            if let Some(shared) = self.shared.filter(|_| self.wants_witness) {
                shared.keep(self.method, options);
                self.wants_witness = false;
            }
            return if self.listens() { Reply::More } else { Reply::Count };
        };
        // The solutions of a class have one size and one cost.
        if let Some(tallier) = self.tallier.as_mut().filter(|_| goal != Goal::Marginals) {
            tallier.add(options, worth);
            self.seen += worth;
            return Reply::More;
        }
        let reply = self.deliver(shared, options);
        if reply == Reply::Refuse {
            return reply;
        }
        let wants_more = worth == 1 || self.deliver_images(shared, options);
        if wants_more && !shared.has_ended() { reply } else { Reply::Pause }
    }

    /// Passes on one solution.
    fn deliver(&mut self, shared: &Shared<'s, 'p>, options: &[u32]) -> Reply {
        if let Some(tallier) = &mut self.tallier {
            tallier.add(options, 1);
            self.seen += 1;
            return Reply::More;
        }
        let Some((listing, receiver)) = &shared.list else {
            self.cost_limit = shared.keep(self.method, options);
            return Reply::More;
        };
        let shown = if self.leads {
            listing.show_in_turn(&self.search.query, options, *receiver)
        } else {
            listing.show_ahead(&self.search.query, options, *receiver)
        };
        match shown {
            Shown::Refused => shared.stop(self.search.limits.reached().unwrap_or(Stop::Visitor)),
            Shown::Last(stop) => shared.stop(stop),
            Shown::Yes | Shown::Enough | Shown::No => {}
        }
        if !shown.is_taken() {
            return Reply::Refuse;
        }
        self.seen += 1;
        // A visitor may be slow, so the limits are looked at after each call.
        if matches!(shown, Shown::Enough) || shared.is_stopped() {
            Reply::Pause
        } else {
            Reply::More
        }
    }

    /// Passes on the other solutions in the class of one that the judge has just accepted, and says
    /// whether more are wanted.
    fn deliver_images(&mut self, shared: &Shared<'s, 'p>, options: &[u32]) -> bool {
        let Some(mut judge) = self.judge.take() else { return true };
        let mut wants_more = true;
        judge.other_images(options, |image| {
            wants_more &= self.deliver(shared, image) == Reply::More
        });
        self.judge = Some(judge);
        wants_more
    }
}

impl Sink for Collector<'_, '_, '_> {
    fn listens(&self) -> bool {
        self.offers && self.search.goal() != Goal::Count
            || self.judge().is_some_and(Judge::has_ties)
    }

    fn wants_witness(&self) -> bool {
        self.wants_witness
    }

    fn found(&mut self, options: &[u32]) -> Reply {
        let reply = self.collect(options);
        let is_over_budget = self.judge().is_some_and(|judge| judge.work > self.judging_budget);
        if reply == Reply::More && is_over_budget { Reply::Pause } else { reply }
    }

    fn tallied(&mut self, count: &Count, tally: &[(i128, Count)]) {
        if let Some(tallier) = self.tallier.as_mut().filter(|_| self.offers) {
            for (key, count) in tally {
                tallier.unlisted.add(*key, count);
            }
            self.unseen += count;
        }
    }

    fn poll(&mut self) -> Halt {
        let Some(shared) = self.shared else {
            return self.search.limits.reached().map_or(Halt::No, |_| Halt::Now);
        };
        if matches!(self.search.goal(), Goal::Best(_)) {
            self.cost_limit = shared.cost_limit().unwrap_or(self.cost_limit);
        }
        shared.poll(self.leads, self.is_depth_first)
    }

    fn cost_limit(&self) -> i128 {
        self.cost_limit
    }

    fn takes_solutions(&self) -> bool {
        self.offers
    }

    fn weighs_each(&self) -> bool {
        self.judge().is_some_and(|judge| judge.has_ties() || self.search.goal() != Goal::Count)
    }

    fn best(&self) -> Option<Vec<u32>> {
        Some(self.shared?.lock().race.stage.totals.kept.first()?.options.clone())
    }
}
