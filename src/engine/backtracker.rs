//! One thread's engines, and the choice between them.

use std::sync::{Arc, OnceLock};

use super::bits::{Kernel, Outcome, Table};
use super::node::RuledOut;
use super::{
    Branching, Budget, Context, Cube, Decision, Ending, FailureWeights, Guide, Hook,
    LagrangianBound, Links, Sense, Sink, Spent, Step, Tuning,
};
use crate::problem::Model;
use crate::random::Random;

/// The most options that a hook can rule out at one node.
const MOST_RULED_OUT: usize = 1 << 12;

/// What is built from a problem once, for all workers and all later searches.
#[derive(Default)]
pub(crate) struct Compiled {
    table: OnceLock<Option<Arc<Table>>>,
}

/// A problem, and how it is to be searched.
#[derive(Clone)]
pub(crate) struct Setup<'a> {
    pub model: &'a Model,
    pub guide: Guide,
    pub compiled: Arc<Compiled>,
    pub tuning: Tuning,
    /// Whether the bitset kernel may search, or only dancing links.
    pub uses_kernel: bool,
    pub sense: Option<Sense>,
}

pub(crate) struct Backtracker<'a> {
    setup: Setup<'a>,
    hook: Option<Hook<'a>>,
    filter: Option<Hook<'a>>,
    bound: Option<LagrangianBound>,
    weights: Option<FailureWeights>,
    searchers: Searchers<'a>,
    /// The stamp of the last run.
    following: usize,
}

/// Each is made when it is first needed.
#[derive(Default)]
struct Searchers<'a> {
    links: Option<Links<'a>>,
    kernel: Kernel,
    /// The kernel's table, and the decisions that lead to its root.
    table: Option<(Arc<Table>, Vec<Decision>)>,
}

impl<'a> Backtracker<'a> {
    pub fn new(mut setup: Setup<'a>, hook: Option<Hook<'a>>) -> Backtracker<'a> {
        // An option of the kernel holds an item once.
        setup.uses_kernel &= !setup.model.has_amounts();
        let bound = setup.sense.map(|sense| LagrangianBound::new(setup.model, sense));
        let Setup { model, guide, tuning, compiled, uses_kernel, .. } = &setup;
        let wanted = *uses_kernel && model.option_count() <= tuning.table_options;
        let build = || Table::of_problem(model, guide, tuning).map(Arc::new);
        let table = wanted.then(|| compiled.table.get_or_init(build).clone()).flatten();
        let searchers = Searchers { table: table.map(|t| (t, Vec::new())), ..Searchers::default() };
        Backtracker { setup, hook, filter: None, bound, weights: None, searchers, following: 0 }
    }

    /// Adds a hook that sees solutions alone. There must be no projection.
    pub fn filtering(self, filter: Option<Hook<'a>>) -> Backtracker<'a> {
        Backtracker { filter, ..self }
    }

    /// Prepares a restart: options are tried in a new random order, and from now on the items that have often
    /// failed are branched on sooner.
    pub fn shake(&mut self, random: Random) {
        let items = self.setup.model.items.len();
        self.weights.get_or_insert_with(|| FailureWeights::new(items)).shake(random);
        if let Some(links) = &mut self.searchers.links {
            links.reweigh();
        }
    }

    /// From now on the items that have often failed are branched on sooner, and no failure fades. Options are
    /// tried in a random order if there is a `shuffle`.
    pub fn weigh(&mut self, shuffle: Option<Random>) {
        let items = self.setup.model.items.len();
        self.weights.get_or_insert_with(|| FailureWeights::new(items)).shuffle = shuffle;
    }

    /// Searches a cube until it is finished, the budget is spent or the sink says so. The cube
    /// is left holding exactly what has not been searched.
    pub fn run(&mut self, cube: &mut Cube, budget: Budget, sink: &mut dyn Sink) -> Spent {
        let Setup { model, guide, tuning, .. } = &self.setup;
        let weights = self.weights.as_mut();
        let hook = self.hook.as_mut();
        let bound = self.bound.as_mut();
        let has_filter = self.filter.is_some();
        let mut context =
            Context { hook, bound, weights, ..Context::new((model, guide, tuning), budget, sink) };
        context.filter = self.filter.as_mut();
        context.listing = context.listing || has_filter;
        context.ruled_out = RuledOut::new(
            context.hook.as_ref().map_or(0, |_| model.option_count().min(MOST_RULED_OUT)),
        );
        cube.claim(&mut self.following);
        let mut completion = cube.completion(guide);
        let finished = loop {
            completion.take_if(|&mut depth| cube.len() <= depth);
            let mut ending = self.searchers.run(&self.setup, &mut context, cube);
            if let Some(depth) = completion.filter(|_| context.found > 0) {
                cube.truncate(depth);
                ending = Some(Ending::Done);
            }
            match ending {
                Some(Ending::Done) if !cube.backtrack(0) => break true,
                Some(Ending::Suspended) => break false,
                _ => {}
            }
        };
        if context.meter.lost_completion && !finished {
            self.searchers.branch_once(&self.setup, cube);
        }
        context.spent(finished)
    }
}

impl<'a> Searchers<'a> {
    /// Splits the cube's current subproblem, so that a search advances even if every run is too
    /// short to complete a projected solution.
    fn branch_once(&mut self, setup: &Setup<'a>, cube: &mut Cube) {
        let links = self.links.get_or_insert_with(|| Links::new(setup.model, &setup.guide));
        links.undo_to(cube.take_unchanged());
        while links.follow(cube.steps()) {
            let (option, degree) = match links.least_degree() {
                Branching::Item { item, degree } => (links.column(item).next(), degree),
                Branching::Free(option) => (Some(option), 2),
                Branching::Dead(_) | Branching::Leaf => (None, 0),
            };
            if let Some(option) = option {
                cube.push(Step::first_of(degree, Decision::In(option)));
            }
            if degree != 1 {
                break;
            }
        }
    }

    /// Gives the cube's current subproblem to one engine. Unless it is then done, or the run is
    /// suspended, the cube holds what remains and another engine or table is to go on with it.
    fn run(
        &mut self,
        setup: &Setup<'a>,
        context: &mut Context<'_, '_>,
        cube: &mut Cube,
    ) -> Option<Ending> {
        let unchanged = cube.take_unchanged();
        if let Some(links) = &mut self.links {
            links.undo_to(unchanged);
        }
        self.table.take_if(|(_, root)| {
            unchanged < root.len() && !cube.decisions().take(root.len()).eq(root.iter().copied())
        });
        let mut hand_over = setup.uses_kernel;
        if let Some((table, root)) = &self.table {
            match self.kernel.run(table, root.len(), context, cube) {
                Outcome::Done => return Some(Ending::Done),
                Outcome::Suspended => return Some(Ending::Suspended),
                Outcome::Deepened => return None,
                // The run must not end before dancing links have had their turn.
                Outcome::Incomplete => (hand_over, context.meter.completing) = (false, true),
                Outcome::Declined => {
                    self.table = None;
                    if let Some(links) = &mut self.links {
                        links.refuse_handover();
                    }
                }
            }
        }
        let links = self.links.get_or_insert_with(|| Links::new(setup.model, &setup.guide));
        let ending = links.run(context, cube, hand_over);
        links.undo_to(cube.len());
        cube.take_unchanged();
        if let Ending::Handover(depth) = ending {
            links.undo_to(depth);
            let table = Table::of_node(setup.model, &setup.guide, links.remains(), &setup.tuning);
            self.table = table.map(|t| (Arc::new(t), cube.decisions().take(depth).collect()));
            match self.table {
                Some(_) => {
                    self.kernel.rebase(links.chosen());
                    links.accept_handover();
                }
                None => links.refuse_handover(),
            }
        }
        Some(ending)
    }
}
