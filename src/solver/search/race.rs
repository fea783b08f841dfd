//! The race between the methods of one search: whose turn it is, and what a turn has shown.
//!
//! Each contestant has cubes of its own, so the first to finish has the whole answer. To take the lead
//! is only to be given the threads, and to have one's cubes saved.

use std::sync::Arc;

use super::contestant::{Contestant, Ground, SliceEnd};
use super::definition::Search;
use super::listing::Listing;
use super::methods::{self, Entrant, METHODS, Style};
use super::open_cubes::OpenCubes;
use super::strides::Prospect;
use crate::Count;
use crate::engine::Cube;
use crate::methods::{Engine, Goal, Method, Slice, Status};
use crate::solver::api::{Error, Settings};
use crate::solver::store::{Found, SavedState, Stage, Tally, Totals};

/// A copy of a method that works through branches or a plan cube by cube has this many times its stride.
const COPY_STRIDES: f64 = 32.0;

/// One that refutes the root, and so does without the listed group that the lead has, has this many times.
const GROUPLESS_STRIDES: f64 = 3.0;

/// One that goes on with the plan, though the root has been split for symmetry, has this many times.
/// In a search with costs it has fewer, since it alone can soon bound the whole.
const UNSPLIT_STRIDES: f64 = 32.0;
const UNSPLIT_COST_STRIDES: f64 = 2.0;

/// A depth-first challenger takes the lead if it expects to need this many times less work, once it has
/// done this part of its tree.
const DECISIVE: f64 = 2.0;
const BORNE_OUT: f64 = 1.0 / 64.0;

/// Once a count has taken this much work, a depth-first challenger is on trial. It has the lead's stride until
/// it has had this part of what the lead still needs, or expects to need this many times more.
const LONG_COUNT: u64 = 1 << 32;
const TRIAL: f64 = 1.0 / 32.0;
const OUTCLASSED: f64 = 16.0;

/// Split cubes take the place of the lead's if they are at most this part of what it has left.
const WORTH_SPLITTING: f64 = 0.75;

pub(super) struct Race<'p> {
    contestants: Vec<Contestant<'p>>,
    lead: usize,
    /// The work of all the contestants.
    work: u64,
    /// The cubes as the search began, and whether the challengers have entered.
    plan: OpenCubes,
    has_challengers: bool,
    has_split: bool,
    /// An oriented cost that no solution beats, unless it was over the cost limit.
    pub bound: i128,
    /// The nodes, the solutions that are kept and the hints. The counts are the contestants' own.
    pub stage: Stage,
    pub listing: Option<Arc<Listing>>,
    /// The number of times that the search has been saved, if it has a checkpoint.
    saves: Option<u64>,
}

/// One slice of work, while a thread has it.
pub(super) struct Turn<'p> {
    contestant: usize,
    pub entrant: &'static Entrant,
    pub ground: Ground,
    /// The thread makes one if there is none, and restores it to the state.
    pub method: Option<Box<dyn Method + 'p>>,
    pub state: Option<SavedState>,
    /// Whether the thread is to leave the method's new state there.
    pub saves: bool,
    pub cube: Cube,
    pub work: u64,
    pub answers: bool,
    /// Whether it is of a depth-first lead, which shares its work out and lists in turn.
    pub leads: bool,
    /// The thread leaves here what the slice has counted, broken down.
    pub tally: Tally,
}

/// A finished search: who finished it, and its count, whole and broken down.
pub(super) struct Answer {
    pub method: &'static str,
    count: Count,
    tally: Tally,
}

impl<'p> Race<'p> {
    /// It is an error if the engines that were forced cannot answer.
    pub fn new(
        search: &Search<'p>,
        mut stage: Stage,
        settings: &Settings,
        is_saved: bool,
    ) -> Result<Race<'p>, Error> {
        let totals = &mut stage.totals;
        let mut plan = OpenCubes::new(stage.cubes.take().unwrap_or_default(), totals.count.clone());
        let order = search.group.as_ref().map_or(1, |group| group.order());
        plan.scale = stage.hints.scale.unwrap_or(1.0 / order as f64);
        plan.tally = std::mem::take(&mut totals.tally);
        let mut listing = None;
        if search.goal() == Goal::All {
            let ahead = std::mem::take(&mut totals.kept).into_iter().map(|kept| kept.options);
            // Overlapping cubes are listed for the sake of their solutions' classes, by the lead alone.
            let is_open = totals.count.is_zero() && search.roots.is_none();
            listing = Some(Arc::new(Listing::new(ahead.collect(), is_open, settings.memory)));
        }
        let mut race = Race {
            contestants: Vec::new(),
            lead: 0,
            work: 0,
            plan,
            has_challengers: false,
            has_split: false,
            bound: i128::MIN,
            stage,
            listing,
            saves: is_saved.then_some(0),
        };
        if let Some(entrant) = first_lead(search, race.stage.hints.lead.as_deref()) {
            race.contestants.push(Contestant::on(entrant, Ground::Plan, &race.plan, search));
            return Ok(race);
        }
        race.admit_challengers(search);
        race.lead = race.successor().ok_or_else(|| cannot_answer(search))?;
        let is_endless = settings.time_limit.is_none() && settings.node_limit.is_none();
        let proves = methods::entrants(search).any(|entrant| entrant.style == Style::Complete);
        if matches!(search.goal(), Goal::Best(_)) && is_endless && !proves {
            let is_heuristic = |rival: &Contestant<'_>| rival.entrant.style == Style::Heuristic;
            if race.contestants.iter().any(is_heuristic) {
                let engines = search.engines;
                return Err(Error::invalid(format!(
                    "no engine of {engines:?} can prove an optimum: add another, or give a time limit"
                )));
            }
        }
        Ok(race)
    }

    fn leader(&self) -> &Contestant<'p> {
        &self.contestants[self.lead]
    }

    /// The number of the lead's cubes that an idle thread could take.
    pub fn available(&self) -> usize {
        self.leader().cubes.available()
    }

    /// The open cubes that have come furthest, of those from which any method could go on.
    pub fn furthest(&self) -> &OpenCubes {
        let lead = self.leader();
        let mut furthest = if lead.is_depth_first() { &lead.cubes } else { &self.plan };
        if self.listing.is_none() {
            for rival in &self.contestants {
                let is_cube_by_cube = rival.ground == Ground::Plan && !rival.is_depth_first();
                if is_cube_by_cube && !self.has_split && rival.cubes.left < furthest.left - 1e-9 {
                    furthest = &rival.cubes;
                }
            }
        }
        furthest
    }

    /// The answer as it stands, for a method that has found enough.
    pub fn answer_by(&self, method: &'static str) -> Answer {
        Answer::of(method, self.furthest())
    }

    /// The answer, if there is nothing to search.
    pub fn answer_at_once(&self) -> Option<Answer> {
        self.plan.is_finished().then(|| self.answer_by(self.leader().name()))
    }

    /// A thread's next turn, or `None` if there is nothing for it to do just now.
    pub fn next_turn(&mut self, search: &Search<'p>, thread: usize) -> Option<Turn<'p>> {
        // Most searches are over before a challenger's first turn, and then none is set up.
        if self.work >= search.task.setup.tuning.first_slice {
            self.admit_challengers(search);
        }
        let (place, work) = self.pick(search)?;
        let leads = place == self.lead;
        let contestant = &mut self.contestants[place];
        let has_state = contestant.ground != Ground::Branches;
        let state = self.stage.hints.states.get(contestant.name());
        let saves = has_state && contestant.saved != self.saves;
        contestant.saved = self.saves;
        Some(Turn {
            contestant: place,
            entrant: contestant.entrant,
            ground: contestant.ground,
            method: contestant.take_instance(thread, leads),
            state: state.filter(|_| has_state && contestant.work == 0).cloned(),
            saves,
            cube: contestant.cubes.take(thread, self.saves.is_some()),
            work,
            answers: contestant.answers,
            leads: leads && contestant.is_depth_first(),
            tally: Tally::default(),
        })
    }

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

    /// Takes back a turn that did this part of the tree, while this many threads are idle.
    pub fn end_turn(
        &mut self,
        search: &Search<'p>,
        (thread, turn): (usize, Turn<'p>),
        (slice, done): (&Slice, f64),
        idle: usize,
    ) -> Result<Option<Answer>, Error> {
        let place = turn.contestant;
        let contestant = &mut self.contestants[place];
        self.stage.totals.nodes += slice.nodes;
        self.work += slice.work.max(1);
        let threads = turn.method.as_ref().map_or(1, |method| method.threads().max(1));
        contestant.cost = turn.method.as_ref().and_then(|method| method.cost());
        if contestant.is_live && std::ptr::eq(turn.entrant, contestant.entrant) {
            contestant.resting.extend(turn.method.map(|method| (thread, method)));
            if let Some(state) = turn.state.filter(|_| turn.saves) {
                self.stage.hints.states.insert(contestant.name().into(), state);
            }
        }
        for (&key, count) in &turn.tally.0 {
            contestant.cubes.tally.add(key, count);
        }
        let spare = if turn.leads { idle.saturating_sub(contestant.cubes.available()) } else { 0 };
        contestant.give_back(thread, turn.cube, SliceEnd { search, slice, done, spare, threads });
        if contestant.is_depth_first() && contestant.is_live {
            self.bound = self.bound.max(contestant.cubes.bound());
        }
        match &slice.status {
            Status::GaveUp => self.retire(place),
            Status::Split(cubes) if cubes.is_empty() => {
                return Ok(Some(Answer::of(turn.entrant.engine.name(), &OpenCubes::empty())));
            }
            Status::Split(cubes) => self.split(search, cubes),
            _ => {}
        }
        if let Some(answer) = self.answer_of(place) {
            return Ok(Some(answer));
        }
        self.retire_the_futile(search);
        if !self.leader().is_live {
            self.lead = self.successor().ok_or_else(|| cannot_answer(search))?;
        }
        self.review(search);
        Ok(None)
    }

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

    /// A depth-first method works on the plan. Any other works on the root if that will do, since it
    /// then has one cube to set up, and otherwise goes through the plan cube by cube.
    fn admit_challengers(&mut self, search: &Search<'p>) {
        if std::mem::replace(&mut self.has_challengers, true) {
            return;
        }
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

    fn answer_of(&self, place: usize) -> Option<Answer> {
        let rival = &self.contestants[place];
        if !rival.is_live || !rival.cubes.is_finished() {
            return None;
        }
        let name = rival.name();
        match &self.listing {
            _ if !rival.answers => (!rival.has_met_a_solution()).then(|| self.answer_by(name)),
            // While the list is open, all that a challenger has met has been shown.
            Some(listing) if place != self.lead || !rival.is_depth_first() => {
                let shown = listing.count().map(Count::from);
                let count = if rival.has_met_a_solution() { shown? } else { rival.cubes.count() };
                Some(Answer { method: name, count, tally: Tally::default() })
            }
            _ => Some(Answer::of(name, &rival.cubes)),
        }
    }

    /// Retires those that could only show that there is no solution, once there is one; and in a list
    /// that has closed, those that cannot take the lead.
    fn retire_the_futile(&mut self, search: &Search<'p>) {
        let has_met = self.has_met_a_solution();
        let is_closed = self.listing.as_ref().is_some_and(|listing| !listing.is_open());
        let is_listing_some = self.listing.is_some() && self.has_met_a_solution();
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
    fn successor(&self) -> Option<usize> {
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
    fn review(&mut self, search: &Search<'p>) {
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
    fn split(&mut self, search: &Search<'p>, cubes: &[Cube]) {
        let mass: f64 = cubes.iter().map(|cube| cube.mass).sum();
        let old = self.furthest();
        if mass >= WORTH_SPLITTING * old.scale * old.left {
            return;
        }
        let mut cubes = cubes.to_vec();
        for cube in &mut cubes {
            cube.mass /= mass;
        }
        let mut branches = OpenCubes::new(cubes, Count::ZERO);
        branches.scale = mass;
        let is_first = !std::mem::replace(&mut self.has_split, true);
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

    fn retire(&mut self, place: usize) {
        let contestant = &mut self.contestants[place];
        contestant.is_live = false;
        contestant.resting.clear();
        if contestant.ground != Ground::Branches {
            self.stage.hints.states.remove(contestant.name());
        }
    }

    /// See [`strides`](super::strides).
    fn pass(&self, search: &Search<'p>, place: usize) -> f64 {
        let contestant = &self.contestants[place];
        let Entrant { finding, counting, optimising, .. } = *contestant.entrant;
        let is_list_under_way = self.listing.is_some() && self.leader().has_met_a_solution();
        let mut prospect = match search.goal() {
            _ if is_list_under_way && place != self.lead => Prospect::POOR,
            _ if search.query.sense.is_some() => optimising,
            goal if goal.finds() && !is_list_under_way => finding,
            // Whichever tree leads a count does so on the terms of the first.
            _ if place == self.lead && contestant.is_depth_first() => METHODS[0].counting,
            _ if self.is_worth_a_trial(contestant) => METHODS[0].counting,
            _ => counting,
        };
        let is_copy = match contestant.ground {
            Ground::Root => false,
            Ground::Plan => !contestant.is_depth_first() && !search.is_sharded,
            Ground::Branches => !contestant.is_depth_first(),
        };
        if is_copy {
            prospect = prospect.times(COPY_STRIDES);
        }
        let is_refuting = contestant.entrant.style == Style::Refuting;
        if is_refuting && contestant.ground == Ground::Root && search.group.is_some() {
            prospect = prospect.times(GROUPLESS_STRIDES);
        }
        if self.has_split && contestant.ground == Ground::Plan && contestant.is_depth_first() {
            let has_costs = search.query.sense.is_some();
            prospect =
                prospect.times(if has_costs { UNSPLIT_COST_STRIDES } else { UNSPLIT_STRIDES });
        }
        let tuning = &search.task.setup.tuning;
        let mut standing = contestant.standing(search);
        if search.query.sense.is_none() && self.outbids_every_tree(contestant) {
            standing.needs = 0.0;
        }
        let pass = prospect.pass(standing, tuning.longest_stride);
        if place == self.lead { pass * tuning.lead_strides } else { pass }
    }

    /// Whether a depth-first challenger is still to be tried on equal terms, since the lead has far to go.
    fn is_worth_a_trial(&self, contestant: &Contestant<'_>) -> bool {
        let lead = self.leader();
        let is_outclassed =
            contestant.cubes.done > 0.0 && contestant.needs_at_worst() > OUTCLASSED * lead.needs();
        contestant.is_depth_first()
            && self.work > LONG_COUNT
            && (contestant.work as f64) < TRIAL * lead.needs()
            && !is_outclassed
    }

    /// Whether even the bound that it has worked out is less than any depth-first method expects to need.
    fn outbids_every_tree(&self, contestant: &Contestant<'_>) -> bool {
        let mut trees =
            self.contestants.iter().filter(|rival| rival.is_live && rival.is_depth_first());
        contestant.cost.is_some_and(|cost| trees.all(|tree| cost < tree.needs()))
    }

    fn has_met_a_solution(&self) -> bool {
        !self.stage.totals.kept.is_empty()
            || !self.plan.count().is_zero()
            || self.contestants.iter().any(Contestant::has_met_a_solution)
    }
}

impl Answer {
    fn of(method: &'static str, cubes: &OpenCubes) -> Answer {
        Answer { method, count: cubes.count(), tally: cubes.tally.clone() }
    }
}

/// The depth-first method that is to lead: the one that led the last run, or else the usual one.
fn first_lead(search: &Search<'_>, last: Option<&str>) -> Option<&'static Entrant> {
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

fn cannot_answer(search: &Search<'_>) -> Error {
    let engines = search.engines;
    Error::invalid(format!(
        "no engine of {engines:?} can answer this question: use the engine auto"
    ))
}
