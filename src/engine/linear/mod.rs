//! Branch and bound on the linear programme (Land and Doig).
//!
//! Dancing links keeps each node and makes its forced moves. The simplex method then proposes prices,
//! and what those prove in integers cuts the node off or fixes some of its options. Its fractions only
//! guide the branching. It takes no hook and no projection.

mod branching;
mod preparation;
mod run;
mod separation;

pub(crate) use branching::Pseudocosts;
use preparation::{Cutting, Dive};
pub(crate) use run::Run;
use separation::Separation;
pub(crate) use separation::Solved;

use super::{Branching, Cube, Decision, Halt, Links, Sense, Step};
use crate::analysis::linear::{Basis, Matrix, Outcome, Proof, Simplex, add_cuts};
use crate::problem::Model;

/// A fraction this near to 0 or 1 is taken for whole.
pub(crate) const WHOLE: f64 = 1e-5;

/// The pivots of one node, for each row and option, after which the simplex method is taken to cycle.
pub(crate) const PATIENCE: u64 = 20;

/// The most bytes of all the bases that are kept for going back to, and the bytes of one for each row.
const SAVED_BYTES: usize = 48 << 20;
const ROW_BYTES: usize = 12;

/// From this many fractions at the root, branching alone will not soon close the gap, and cuts are added.
const MANY_FRACTIONS: usize = 160;

/// The work of following a decision on an option, for each of its entries.
const ENTRY_WORK: u64 = 24;

/// What a tree is searched for.
#[derive(Clone)]
pub(crate) struct Terms {
    pub sense: Option<Sense>,
    /// Whether one solution will do, if no other is cheaper. It may then be offered twice.
    pub is_single: bool,
    /// See [`Tuning::least_credit`](crate::engine::Tuning::least_credit).
    pub least_credit: f64,
    pub memory: usize,
    pub solved: Solved,
}

/// What a search keeps from one run to the next, besides its cube.
pub(crate) struct Tree {
    terms: Terms,
    simplex: Option<Simplex>,
    proof: Proof,
    pseudocosts: Pseudocosts,
    separation: Separation,
    /// The nodes on the path at which it has branched.
    forks: Vec<Fork>,
    /// The number of pivots at which the present node is given up.
    last_pivot: Option<u64>,
    dive: Option<Dive>,
    cutting: Cutting,
    stamp: usize,
}

struct Fork {
    depth: usize,
    basis: Option<Basis>,
    bound: i128,
    objective: f64,
    /// The option that is branched on, and its fraction.
    option: (u32, f64),
}

/// What became of a node.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Visit {
    Closed,
    /// The cube has grown, or the programme has.
    Deepened,
    Suspended,
}

/// A problem, and a subproblem of it that the links have followed.
struct Place<'a, 'p> {
    model: &'p Model,
    links: &'a mut Links<'p>,
    cube: &'a mut Cube,
}

impl Place<'_, '_> {
    /// Adds a decision that loses nothing of interest. If the result is false, it clashes.
    fn force(&mut self, decision: Decision) -> bool {
        self.cube.push(Step::forced(decision));
        self.links.apply(decision)
    }

    /// Makes the forced moves, and gives what is to be done then.
    fn propagate(&mut self) -> Branching {
        loop {
            if let Err(item) = self.links.settle_sums(self.cube) {
                return Branching::Dead(item);
            }
            let choice = self.links.quick_choice(None);
            let Branching::Item { item, degree: 1 } = choice else { return choice };
            let forced = self.links.column(item).next();
            if let Some(option) = forced {
                self.force(Decision::In(option));
            }
        }
    }
}

impl Tree {
    /// With this many `dead_ends`, it first dives for a good solution.
    pub fn new(terms: Terms, dead_ends: u32) -> Tree {
        Tree {
            dive: (terms.is_single && dead_ends > 0).then(|| Dive::first(dead_ends)),
            terms,
            simplex: None,
            proof: Proof::default(),
            pseudocosts: Pseudocosts::default(),
            separation: Separation::default(),
            forks: Vec::new(),
            last_pivot: None,
            cutting: Cutting::default(),
            stamp: 0,
        }
    }

    /// Searches a cube until the run is over, and says whether nothing remains of it. The links must
    /// be new, or as the last call left them.
    pub fn run<'p>(
        &mut self,
        (model, links): (&'p Model, &mut Links<'p>),
        cube: &mut Cube,
        run: &mut Run<'_>,
    ) -> bool {
        while let Some(dive) = self.dive.as_mut().filter(|_| run.is_ample()) {
            let ceiling = dive.ceiling;
            let mut path = dive.path.take().unwrap_or_else(|| {
                dive.start = cube.decisions().collect();
                Cube::of(cube.decisions())
            });
            let is_whole = ceiling.is_none()
                && cube.steps().iter().all(|step| !step.open)
                && cube.decisions().eq(dive.start.iter().copied());
            run.ceiling = ceiling;
            let is_finished = self.search(Place { model, links, cube: &mut path }, run);
            run.ceiling = None;
            if is_whole && is_finished {
                return true;
            } else if is_whole {
                cube.bound = cube.bound.max(path.bound);
            }
            if let Some(dive) = &mut self.dive {
                dive.path = Some(path);
                return false;
            }
            self.forks.truncate(1);
            self.go_back();
            if ceiling.is_some() {
                // Its bound holds only under that ceiling.
                self.forks.clear();
            }
            self.dive =
                self.cutting.bound().and_then(|bound| Dive::aimed(bound, ceiling, run.limit()));
        }
        if self.dive.take().is_some_and(|dive| dive.ceiling.is_some()) {
            self.forks.clear();
        }
        self.search(Place { model, links, cube }, run)
    }

    fn search(&mut self, mut place: Place<'_, '_>, run: &mut Run<'_>) -> bool {
        place.cube.claim(&mut self.stamp);
        let unchanged = place.cube.take_unchanged();
        place.links.undo_to(unchanged);
        self.forks.retain(|fork| fork.depth < unchanged);
        let is_diving = self.dive.is_some();
        let is_finished = loop {
            match self.visit(&mut place, run) {
                Visit::Suspended => break false,
                Visit::Deepened => continue,
                Visit::Closed => self.last_pivot = None,
            }
            if !place.cube.backtrack(0) {
                self.dive = None;
                break true;
            }
            self.forks.retain(|fork| fork.depth < place.cube.len());
            self.dive.take_if(|dive| {
                dive.dead_ends -= 1;
                dive.dead_ends == 0 || std::mem::take(&mut run.has_improved)
            });
            if is_diving && self.dive.is_none() {
                break false;
            }
            place.links.undo_to(place.cube.len() - 1);
            self.go_back();
        };
        let cube = place.cube;
        place.links.undo_to(cube.len());
        cube.take_unchanged();
        let open = cube.steps().iter().position(|step| step.open).unwrap_or(usize::MAX);
        let above = self.forks.iter().take_while(|fork| fork.depth <= open);
        cube.bound = above.map(|fork| fork.bound).fold(cube.bound, i128::max);
        is_finished
    }

    fn go_back(&mut self) {
        let basis = self.forks.last().and_then(|fork| fork.basis.as_ref());
        for (simplex, basis) in self.simplex.iter_mut().zip(basis) {
            simplex.restore(basis);
        }
    }

    fn visit(&mut self, place: &mut Place<'_, '_>, run: &mut Run<'_>) -> Visit {
        if !run.goes_on() {
            return Visit::Suspended;
        }
        let fork = self.forks.last().filter(|fork| fork.depth + 1 == place.cube.len());
        let branch = fork.zip(place.cube.steps().last()).map(|(fork, step)| {
            (fork.option, matches!(step.decision, Decision::In(_)), fork.objective)
        });
        let is_costly = self.forks.last().is_some_and(|fork| fork.bound > run.limit());
        let is_open = !is_costly && place.links.follow(place.cube.steps());
        let choice = if is_open { place.propagate() } else { Branching::Dead(0) };
        run.work += 64 + ENTRY_WORK * place.links.take_updates() / 2;
        let visit = match choice {
            Branching::Dead(_) => Visit::Closed,
            Branching::Leaf if place.links.debts().next().is_some() => Visit::Closed,
            Branching::Leaf => {
                run.report(self.cost(place.model, place.links.chosen()), place.links.chosen())
            }
            _ if self.separation.comes_first(&self.terms, place) => self.separate(place, run),
            _ => self.relax(place, run, branch),
        };
        run.nodes += u64::from(visit != Visit::Suspended);
        visit
    }

    fn cost(&self, model: &Model, options: &[u32]) -> i128 {
        self.terms.sense.map_or(0, |sense| sense.orient(model.total_cost(options)))
    }

    /// Solves a node's programme, and acts on it. `branch` is the way there from the last fork.
    fn relax(
        &mut self,
        place: &mut Place<'_, '_>,
        run: &mut Run<'_>,
        branch: Option<((u32, f64), bool, f64)>,
    ) -> Visit {
        let new = || Simplex::new(Matrix::new(place.model, self.terms.sense, true));
        let simplex = self.simplex.get_or_insert_with(new);
        simplex.load(place.links.chosen(), place.links.live());
        let size = (simplex.matrix.rows.len() + simplex.node().1.len()) as u64;
        let last_pivot = *self.last_pivot.get_or_insert(simplex.pivots + PATIENCE * size);
        let mut cutoff = cutoff(&simplex.matrix, run.limit());
        let bound = loop {
            let outcome = run.analyse(|budget| simplex.solve(cutoff, budget));
            if outcome == Outcome::Unfinished && simplex.pivots < last_pivot {
                return Visit::Suspended;
            }
            if let Some((option, is_in, before)) = branch.filter(|_| outcome != Outcome::Infeasible)
            {
                self.pseudocosts.note(option, is_in, simplex.objective - before);
            }
            if outcome == Outcome::Infeasible
                && self.proof.refutes(&simplex.matrix, simplex.ray(), simplex.node())
            {
                return Visit::Closed;
            }
            let (prices, simplex) = simplex.prices();
            self.proof.of_costs(&simplex.matrix, prices, simplex.node());
            let bound = self.proof.bound(&simplex.matrix);
            if bound > run.limit() {
                return Visit::Closed;
            } else if outcome != Outcome::Costly {
                break bound;
            }
            cutoff = f64::INFINITY;
        };
        self.last_pivot = None;
        let is_root = self.forks.is_empty();
        if is_root && run.ceiling.is_none() && place.cube.steps().iter().all(|step| !step.open) {
            place.cube.bound = place.cube.bound.max(bound);
        }
        let is_fraction = |&option: &u32| (WHOLE..1.0 - WHOLE).contains(&simplex.value(option));
        let mut fractions: Vec<u32> =
            simplex.node().1.iter().copied().filter(is_fraction).collect();
        // Cuts change the rows, so they come before any basis is kept. They are not saved.
        let needs_cuts = place.model.has_amounts() || fractions.len() >= MANY_FRACTIONS;
        if is_root
            && needs_cuts
            && !simplex.matrix.is_free
            && run.is_ample()
            && self.cutting.goes_on(bound)
            && run.analyse(|budget| add_cuts(simplex, budget))
        {
            return Visit::Deepened;
        }
        let (chosen, live) = simplex.node();
        if fractions.is_empty() && self.terms.is_single {
            let taken = live.iter().filter(|&&option| simplex.value(option) > 0.5);
            let options: Vec<u32> = chosen.iter().chain(taken).copied().collect();
            if place.model.is_solution(&options) {
                let cost =
                    self.terms.sense.map_or(0, |s| s.orient(place.model.total_cost(&options)));
                if run.report(cost, &options) == Visit::Suspended {
                    return Visit::Suspended;
                } else if bound >= cost || bound > run.limit() {
                    return Visit::Closed;
                }
            }
        }
        if self.terms.sense.is_some() {
            for (&option, is_in) in
                live.iter().zip(self.proof.fixings(&simplex.matrix, run.limit()))
            {
                let decide =
                    |is_in| if is_in { Decision::In(option) } else { Decision::Out(option) };
                if is_in.is_some_and(|is_in| !place.force(decide(is_in))) {
                    return Visit::Closed;
                }
            }
        }
        let before = place.links.chosen().len();
        let count = fractions.len();
        let choice = place.propagate();
        fractions.retain(|&option| place.links.is_live(option));
        let is_moved = |&option: &u32| simplex.value(option) < 1.0 - WHOLE;
        if matches!(choice, Branching::Dead(_) | Branching::Leaf)
            || fractions.len() < count
            || place.links.chosen()[before..].iter().any(is_moved)
        {
            return Visit::Deepened;
        } else if self.separation.is_due(&self.terms, place, run)
            && let visit @ (Visit::Closed | Visit::Suspended) = self.separate(place, run)
        {
            return visit;
        } else if fractions.iter().any(|&option| !place.links.is_live(option)) {
            return Visit::Deepened;
        }
        self.fork(place, run, &fractions, bound)
    }

    fn fork(
        &mut self,
        place: &mut Place<'_, '_>,
        run: &mut Run<'_>,
        fractions: &[u32],
        bound: i128,
    ) -> Visit {
        let Some(simplex) = &mut self.simplex else { return Visit::Deepened };
        let basis = simplex.basis();
        let objective = simplex.objective;
        let mut fractions: Vec<_> = fractions.iter().map(|&o| (o, simplex.value(o))).collect();
        if fractions.is_empty() {
            let options: Vec<u32> = match place.links.quick_choice(None) {
                Branching::Item { item, .. } => place.links.column(item).collect(),
                Branching::Free(option) => vec![option],
                Branching::Dead(_) | Branching::Leaf => return Visit::Deepened,
            };
            let all = options.into_iter().map(|option| (option, simplex.value(option)));
            fractions.extend(all.min_by(|a, b| b.1.total_cmp(&a.1)));
        }
        let is_greedy = self.dive.as_ref().is_some_and(|dive| dive.ceiling.is_none());
        let option = if is_greedy || self.terms.sense.is_none() || fractions.len() == 1 {
            fractions.into_iter().min_by(|a, b| b.1.total_cmp(&a.1))
        } else {
            let cutoff = cutoff(&simplex.matrix, run.limit());
            run.analyse(|budget| {
                self.pseudocosts.choose(simplex, &basis, (fractions, cutoff), budget)
            })
        };
        let Some(option) = option else { return Visit::Deepened };
        let saved_bytes = ROW_BYTES * self.forks.len() * simplex.matrix.rows.len();
        let has_room = saved_bytes < SAVED_BYTES.min(self.terms.memory / 8);
        let depth = place.cube.len();
        let basis = has_room.then_some(basis);
        self.forks.push(Fork { depth, basis, bound, objective, option });
        // To take an option settles the most. But after cuts the fractions are near a solution.
        let is_out = !is_greedy && self.cutting.bound().is_some() && option.1 < 0.5;
        let decision = if is_out { Decision::Out(option.0) } else { Decision::In(option.0) };
        place.cube.push(Step::first_of(2, decision));
        Visit::Deepened
    }

    fn separate(&mut self, place: &mut Place<'_, '_>, run: &mut Run<'_>) -> Visit {
        let visit = self.separation.apply(&self.terms, place, run);
        // The parts in hand are not saved, so a run that ends here must advance in another way.
        if visit == Visit::Suspended
            && (run.sink.poll() == Halt::Now || !run.has_nodes())
            && let Some(option) = place.links.live().next()
        {
            place.cube.push(Step::first_of(2, Decision::In(option)));
        }
        visit
    }
}

/// The objective past which prices are likely to prove that a node is over a cost limit.
pub(crate) fn cutoff(matrix: &Matrix, limit: i128) -> f64 {
    let limit = limit - limit.rem_euclid(matrix.grain);
    let cutoff = (limit as f64 + 0.01 * matrix.grain as f64) / matrix.scale;
    if matrix.is_free { f64::INFINITY } else { cutoff }
}
