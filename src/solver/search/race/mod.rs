//! The race between the methods of one search: whose turn it is, and what a turn has shown.
//!
//! Each contestant has cubes of its own, so the first to finish has the whole answer. To take the lead
//! is only to be given the threads, and to have one's cubes saved.
//!
//! This file hands turns out and takes them back. `field` says who takes part, and `shares` who works next.

mod field;
mod reports;
mod shares;

use std::sync::Arc;

use super::contestant::{Contestant, Ground, SliceEnd};
use super::definition::Search;
use super::listing::Listing;
use super::methods::{self, Entrant, Style};
use super::open_cubes::OpenCubes;
use crate::Count;
use crate::engine::Cube;
use crate::methods::{Goal, Method, Slice, Status};
use crate::solver::api::{Error, Settings};
use crate::solver::store::{SavedState, Stage, Tally};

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
    /// The thread leaves here what the slice has counted, broken down, and how much of its work
    /// went into weighing solutions by a listed group.
    pub tally: Tally,
    pub judging: u64,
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
        if let Some(entrant) = field::first_lead(search, race.stage.hints.lead.as_deref()) {
            race.contestants.push(Contestant::on(entrant, Ground::Plan, &race.plan, search));
            return Ok(race);
        }
        race.admit_challengers(search);
        race.lead = race.successor().ok_or_else(|| cannot_answer(search))?;
        if race.would_never_end(search, settings) {
            let engines = search.engines;
            return Err(Error::invalid(format!(
                "no engine of {engines:?} can prove an optimum: add another, or give a time limit"
            )));
        }
        Ok(race)
    }

    /// Whether heuristics would go on improving a solution, with no limit and no method to prove it the best.
    fn would_never_end(&self, search: &Search<'p>, settings: &Settings) -> bool {
        let has_limit = settings.time_limit.is_some() || settings.node_limit.is_some();
        let proves = methods::entrants(search).any(|entrant| entrant.style == Style::Complete);
        let improves = self.contestants.iter().any(|rival| rival.entrant.style == Style::Heuristic);
        matches!(search.goal(), Goal::Best(_)) && improves && !proves && !has_limit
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
            judging: 0,
        })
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
        contestant.judging += turn.judging;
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

fn cannot_answer(search: &Search<'_>) -> Error {
    let engines = search.engines;
    Error::invalid(format!(
        "no engine of {engines:?} can answer this question: use the engine auto"
    ))
}
