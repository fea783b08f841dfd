//! A method in a race, with its own cubes.

use super::definition::Search;
use super::methods::{Entrant, Style};
use super::open_cubes::OpenCubes;
use super::strides::Standing;
use crate::Count;
use crate::engine::Cube;
use crate::methods::{Method, Slice, Status, Task, cube_by_cube};

/// A guess is nearly met if it is less than this many times the work so far.
const NEARLY_MET: f64 = 16.0;

/// The cubes on which a contestant works.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Ground {
    /// The one cube of the whole question.
    Root,
    /// Those that the search began with.
    Plan,
    /// Those into which a method has split the root.
    Branches,
}

/// The work so far, and the part of the tree that it has done.
#[derive(Clone, Copy, Default)]
struct Milestone {
    work: u64,
    done: f64,
}

pub(super) struct Contestant<'p> {
    pub entrant: &'static Entrant,
    pub ground: Ground,
    pub cubes: OpenCubes,
    /// Whether its solutions are the search's. If not, it can only show that there is none.
    pub answers: bool,
    /// The instances that are not running, each with the thread that last ran it.
    pub resting: Vec<(usize, Box<dyn Method + 'p>)>,
    pub work: u64,
    /// The part of that which went into weighing solutions by a listed group.
    pub judging: u64,
    /// Its own guess at the work that the cube in hand still needs.
    pub guess: Option<f64>,
    /// The work of those that it has replaced, on earlier branches.
    pub earlier_work: u64,
    /// What it said beforehand that its cube would cost.
    pub cost: Option<f64>,
    /// It is false once it has retired.
    pub is_live: bool,
    /// The number of saves when its state was last asked for.
    pub saved: Option<u64>,
    /// Two earlier points of its way, the older first. Each is at twice the work or more of the one before.
    milestones: [Milestone; 2],
    /// On the root: whether an instance has said that all is done.
    has_finished: bool,
}

impl<'p> Contestant<'p> {
    pub fn on_root(entrant: &'static Entrant, search: &Search<'_>) -> Contestant<'p> {
        let cubes = OpenCubes::new(vec![search.root()], Count::ZERO);
        Contestant { answers: search.is_whole(), ..Contestant::new(entrant, Ground::Root, cubes) }
    }

    /// It gets its own copy of some cubes that are not running.
    pub fn on(
        entrant: &'static Entrant,
        ground: Ground,
        cubes: &OpenCubes,
        search: &Search,
    ) -> Self {
        match entrant.style {
            Style::DepthFirst => Contestant::new(entrant, ground, cubes.clone()),
            _ => Contestant::new(entrant, ground, cubes.unfolded(&search.query.guide)),
        }
    }

    fn new(entrant: &'static Entrant, ground: Ground, cubes: OpenCubes) -> Contestant<'p> {
        Contestant {
            entrant,
            ground,
            answers: true,
            resting: Vec::new(),
            work: 0,
            judging: 0,
            guess: None,
            earlier_work: 0,
            cost: None,
            is_live: true,
            saved: None,
            milestones: [Milestone::default(); 2],
            has_finished: false,
            cubes,
        }
    }

    pub fn name(&self) -> &'static str {
        self.entrant.engine.name()
    }

    pub fn is_depth_first(&self) -> bool {
        self.entrant.style == Style::DepthFirst
    }

    pub fn has_met_a_solution(&self) -> bool {
        !self.cubes.counted.is_zero()
    }

    /// Whether one more thread could work for it. Only a depth-first lead has several cubes in hand,
    /// or a method whose instances share the root.
    pub fn has_room(&self, leads: bool) -> bool {
        let takes_many = self.ground == Ground::Root || leads && self.is_depth_first();
        self.cubes.available() > 0 && (takes_many || !self.cubes.is_busy())
    }

    /// The instance that a thread is to run, unless it must make one. Each thread has its own instance
    /// of a depth-first lead, while any other contestant has as few as will do.
    pub fn take_instance(&mut self, thread: usize, leads: bool) -> Option<Box<dyn Method + 'p>> {
        let own = self.resting.iter().position(|&(last, _)| last == thread);
        let any = self.resting.len().checked_sub(1).filter(|_| !(leads && self.is_depth_first()));
        Some(self.resting.swap_remove(own.or(any)?).1)
    }

    /// Takes back a cube after a slice that did this part of the tree. Up to `spare` cubes are split
    /// off it for idle threads.
    pub fn give_back(&mut self, thread: usize, mut cube: Cube, end: SliceEnd<'_, '_>) {
        let SliceEnd { search, slice, done, spare, threads } = end;
        self.work += slice.work.max(1);
        self.cubes.counted += &slice.solutions;
        let mut rest = Vec::new();
        if let Status::Running(guess) = slice.status {
            self.guess = guess;
            while rest.len() < spare
                && let Some(part) = cube.split(&search.query.guide)
            {
                rest.push(part);
            }
        }
        if !matches!(slice.status, Status::Finished) {
            rest.push(cube);
        }
        self.cubes.give_back(thread, rest, done);
        if self.work >= 2 * self.milestones[1].work {
            self.milestones =
                [self.milestones[1], Milestone { work: self.work, done: self.cubes.done }];
        }
        if self.ground == Ground::Root {
            self.has_finished |= matches!(slice.status, Status::Finished);
            self.cubes.offer(&search.root(), if self.has_finished { 0 } else { threads });
        }
    }

    /// The share of its work that branches with weights would save, since they need no listed group to weigh each
    /// solution. It is more than went into that, since they need not visit the solutions either.
    pub fn judging_share(&self) -> f64 {
        let rest = 1.0 - self.judging as f64 / self.work.max(1) as f64;
        1.0 - rest * rest
    }

    /// A guess at the work that it still needs.
    pub fn needs(&self) -> f64 {
        let OpenCubes { done, left, .. } = self.cubes;
        let goes_by_tree = self.is_depth_first() || self.ground != Ground::Root && done > 0.0;
        if goes_by_tree && self.work > 0 {
            return self.work as f64 * left / done.max(1e-30);
        }
        let cubes = if self.ground == Ground::Root { 1 } else { self.cubes.available().max(1) };
        self.guess.map_or(f64::INFINITY, |guess| guess * cubes as f64)
    }

    /// For a tree: the same, or what it needs at its recent pace if that is more. A few branches that failed
    /// at once would otherwise flatter it for ever.
    pub fn needs_at_worst(&self) -> f64 {
        let then = self.milestones[0];
        let pace = (self.work - then.work) as f64 / (self.cubes.done - then.done).max(1e-30);
        self.needs().max(pace * self.cubes.left)
    }

    /// The same, or what it needs at its pace before that, if that is more. One branch that ended by luck says
    /// little of the others.
    pub fn needs_for_certain(&self) -> f64 {
        let [first, second] = self.milestones;
        let pace = (second.work - first.work) as f64 / (second.done - first.done).max(1e-30);
        self.needs_at_worst().max(pace * self.cubes.left)
    }

    /// Its standing in the race.
    pub fn standing(&self, search: &Search<'_>) -> Standing {
        let setup = (self.entrant.setup * search.query.model.entries.len() as u64) as f64;
        // No turn is shorter than this.
        let work = (self.earlier_work + self.work).max(search.task.setup.tuning.first_slice) as f64;
        let guess = self.needs();
        let optimises = search.query.sense.is_some();
        let needs = match self.cost {
            _ if self.work == 0 => f64::INFINITY,
            // The cost is a bound, and the guess is too hopeful until the hardest part has been met.
            Some(cost) if guess.is_finite() => {
                let mean = (cost * guess).sqrt().max(guess);
                // The bound knows nothing of what costs cut off, so a guess that is nearly met counts twice.
                if optimises && guess < NEARLY_MET * work { (mean * guess).sqrt() } else { mean }
            }
            Some(cost) => (cost * work).sqrt(),
            None if self.is_depth_first() && (search.goal().finds() || optimises) => {
                self.needs_at_worst()
            }
            None => guess,
        };
        Standing { setup, work, needs, extrapolates: self.cost.is_none() }
    }
}

/// How a slice has ended.
pub(super) struct SliceEnd<'e, 'p> {
    pub search: &'e Search<'p>,
    pub slice: &'e Slice,
    /// The part of the tree that it did.
    pub done: f64,
    /// The number of cubes that idle threads could use.
    pub spare: usize,
    /// The number of instances that could share the root.
    pub threads: usize,
}

/// Makes an instance of a method for some ground.
pub(super) fn start<'p>(
    entrant: &Entrant,
    ground: Ground,
    search: &Search<'p>,
) -> Box<dyn Method + 'p> {
    let task = &search.task;
    match ground {
        _ if entrant.style == Style::DepthFirst => (entrant.start)(task),
        Ground::Root => (entrant.start)(&Task { may_split: search.is_whole(), ..task.clone() }),
        Ground::Plan => cube_by_cube::start(task, entrant.start),
        // The same method is at work on the root, and has first call on the memory.
        Ground::Branches => {
            cube_by_cube::start(&Task { memory: task.memory / 4, ..task.clone() }, entrant.start)
        }
    }
}
