//! An encoded problem, with all that a solver should be told about it.

use std::sync::Arc;

use super::{Choice, Draft, Label, Query};
use crate::adapter::Sense;
use crate::{Error, Node, Problem, Settings, Solver, Symmetry};

/// A pruning hook with the state of one worker. True cuts the node off.
pub(crate) type Hook = Box<dyn FnMut(&Node<'_>) -> bool + Send>;

pub(crate) type HookMaker = Box<dyn Fn() -> Hook + Send + Sync>;

/// Unasked, symmetry is used only on problems of at most this many entries.
const CHEAP_ENTRIES: usize = 400_000;

/// Unasked, shifts are used only if the group's order times the options is at most this.
const CHEAP_CELLS: usize = 1 << 22;

pub(crate) struct Plan {
    pub problem: Problem<Label, Choice, u32>,
    /// Items to branch on first, and last.
    pub first: Vec<Label>,
    pub last: Vec<Label>,
    pub projection: Option<Vec<Label>>,
    /// A name, and a maker of hooks. They must respect the symmetries.
    pub hook: Option<(&'static str, HookMaker)>,
    /// A maker of hooks that reject the solutions which are no placements.
    pub filter: Option<HookMaker>,
    /// Levels may differ in their hooks alone, so a checkpoint needs this to tell them apart.
    pub level: usize,
    /// Whether [`Choice::moved`] makes each of the query's symmetries one of the problem. If not,
    /// then to count or list up to symmetry the hook must let only one of each class through.
    pub symmetric: bool,
    /// Ascending vertices that name the first tags. Only symmetries that keep this set are used,
    /// and they permute those tags as they do the vertices.
    pub anchors: Vec<u32>,
    /// Symmetries beyond the board's, such as swapping two armies.
    pub swaps: Vec<fn(&Choice) -> Choice>,
    /// With costs: a solution's value less its cost, and the options of a known solution.
    pub offset: i64,
    pub incumbent: Option<Vec<usize>>,
    /// Theorems that the encoding rests on, for the report.
    pub notes: Vec<String>,
}

impl Plan {
    pub fn new(draft: Draft) -> Result<Plan, Error> {
        Ok(Plan {
            problem: draft.build()?,
            first: Vec::new(),
            last: Vec::new(),
            projection: None,
            hook: None,
            filter: None,
            level: 0,
            symmetric: true,
            anchors: Vec::new(),
            swaps: Vec::new(),
            offset: 0,
            incumbent: None,
            notes: Vec::new(),
        })
    }

    /// A problem with no solution, for a level that a theorem refutes.
    pub fn refuted(theorem: String) -> Result<Plan, Error> {
        let mut draft = Draft::with_colours();
        draft.primary([Label::new("refuted", 0)]);
        Ok(Plan { notes: vec![theorem], symmetric: false, ..Plan::new(draft)? })
    }

    /// A solver with the branching order, the projection and the hook. It has the symmetry if the
    /// query is up to symmetry, and with `prune` also if the group is cheap to build.
    pub fn solver(
        &self,
        query: &Query,
        prune: bool,
    ) -> Result<Solver<'_, Label, Choice, u32>, Error> {
        let mut solver = self.problem.solver();
        solver = solver.branch_first(self.first.clone()).branch_last(self.last.clone());
        if let Some(items) = &self.projection {
            solver = solver.project(items.clone());
        }
        if let Some((name, make)) = &self.hook {
            solver = solver.prune(&format!("{name} at level {}", self.level), make);
        }
        if let Some(make) = &self.filter {
            solver =
                solver.prune_solutions(&format!("the definition at level {}", self.level), make);
        }
        if query.has_vast_group() {
            return Ok(if self.symmetric { solver.up_to_isomorphism() } else { solver });
        } else if query.group.is_some() && self.symmetric {
            return Ok(solver.symmetry(&self.symmetry(query, true)?).up_to_symmetry());
        }
        if prune && self.symmetric && self.entries() <= CHEAP_ENTRIES {
            let most = 16 * query.graph.vertex_count() * self.problem.option_count();
            let symmetry = self.symmetry(query, most <= CHEAP_CELLS)?;
            if symmetry.order() > 1 {
                solver = solver.symmetry(&symmetry);
            }
        }
        Ok(solver)
    }

    /// The same with the graph's edges as items that ask nothing, so that the problem's own
    /// automorphisms are those of the query. That is checked.
    pub(super) fn with_graph(self, query: &Query) -> Result<Plan, Error> {
        let graph = &query.graph;
        let vertices = query.graph.vertex_count();
        let Some(group) = query.group.as_ref().filter(|_| self.problem.option_count() > 0) else {
            return Ok(Plan { symmetric: false, ..self });
        };
        let edge = |u: usize, v: usize| Label::new("graph", u.min(v) * vertices + u.max(v));
        let pieces: Vec<_> = self.problem.payloads().iter().map(Choice::vertex).collect();
        let mut draft = self.problem.into_builder();
        draft.primary_times(graph.edges().map(|(u, v)| edge(u, v)), ..);
        draft.primary_times((0..vertices).map(|v| edge(v, v)), ..=1);
        for (option, vertex) in (0..).zip(pieces).filter_map(|(o, vertex)| Some((o, vertex?))) {
            draft.amend(option).items(graph.closed_neighbours(vertex).map(|v| edge(vertex, v)));
        }
        // A forbidden vertex has no piece, so an option that cannot be chosen stands for it.
        let never = Label::new("never", 0);
        draft.primary_times([never], 0);
        for vertex in query.forbidden() {
            let edges = graph.closed_neighbours(vertex).map(|v| edge(vertex, v));
            draft
                .option(Choice::helper("forbidden"), edges)
                .items([never])
                .cost(query.weight(vertex) - 1);
        }
        let plan = Plan { problem: draft.build()?, ..self };
        let all =
            plan.problem.solver().with(query.limits.apply(Settings::new())).automorphisms()?;
        let is_exact = plan.symmetric
            && plan.hook.is_none()
            && plan.filter.is_none()
            && all.order() == group.order(vertices);
        if is_exact { Ok(plan) } else { Err(group.too_large(vertices)) }
    }

    /// Keeps only the solutions whose sets of pieces pass a test. `make` gives one to each worker.
    pub fn keeping<T>(self, make: impl Fn() -> T + Send + Sync + 'static) -> Plan
    where
        T: FnMut(&[usize]) -> bool + Send + 'static,
    {
        let pieces: Arc<[_]> = self.problem.payloads().iter().map(Choice::vertex).collect();
        let make = move || -> Hook {
            let pieces = pieces.clone();
            let mut test = make();
            let mut set = Vec::new();
            Box::new(move |node| {
                set.clear();
                set.extend(node.chosen().filter_map(|option| pieces[option]));
                !test(&set)
            })
        };
        Plan { filter: Some(Box::new(make)), ..self }
    }

    /// The same with its offset as the cost of an option that every solution has.
    pub(super) fn without_offset(self) -> Result<Plan, Error> {
        if self.offset == 0 {
            return Ok(self);
        }
        let constant = Label::new("constant", 0);
        let mut draft = self.problem.into_builder();
        draft.primary([constant]);
        draft.option(Choice::helper("constant"), [constant]).cost(self.offset);
        Ok(Plan { problem: draft.build()?, offset: 0, ..self })
    }

    fn entries(&self) -> usize {
        let options = (0..self.problem.option_count()).filter_map(|o| self.problem.option(o));
        options.map(|items| items.len()).sum()
    }

    /// The [`solver`](Plan::solver) for the main search, which optimises costs if there is a sense.
    pub(super) fn optimiser(
        &self,
        query: &Query,
        sense: Option<Sense>,
    ) -> Result<Solver<'_, Label, Choice, u32>, Error> {
        let solver = match sense {
            None => return self.solver(query, true),
            Some(Sense::Least) => self.solver(query, true)?.minimise(),
            Some(Sense::Most) => self.solver(query, true)?.maximise(),
        };
        Ok(self.incumbent.iter().fold(solver, |solver, known| solver.incumbent(known.clone())))
    }

    pub(super) fn symmetry(&self, query: &Query, shifts: bool) -> Result<Symmetry, Error> {
        let mut group = self.problem.symmetry();
        if self.symmetric {
            let mut query = query.clone();
            query.given.extend(self.anchors.iter().map(|&vertex| vertex as usize));
            for images in query.symmetries(shifts) {
                let renamed = |tag: usize| {
                    let image = self.anchors.get(tag).map(|&vertex| images[vertex as usize]);
                    image.and_then(|image| self.anchors.binary_search(&image).ok()).unwrap_or(tag)
                };
                group = group.map_payloads(|choice| {
                    choice.moved(&images).tagged(renamed(choice.tag as usize))
                });
            }
            group = self.swaps.iter().fold(group, |group, swap| group.map_payloads(swap));
        }
        Ok(group.build()?)
    }
}
