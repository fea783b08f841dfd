//! What one search is to do. Nothing here changes while it runs.

use std::sync::Arc;

use crate::engine::Cube;
use crate::methods::{Engine, Engines, Goal, Task};
use crate::solver::limits::Limits;
use crate::solver::query::{Group, Query};
use crate::solver::session::Session;
use crate::solver::store::Totals;

pub(in crate::solver) struct Search<'p> {
    pub query: Query<'p>,
    pub task: Task<'p>,
    pub engines: Engines,
    /// No solution of a higher oriented cost is of interest.
    pub cost_limit: i128,
    /// The search for one cheapest solution ends once that is within this fraction of the bound. If it
    /// `skips`, it does not look for those that are better by less.
    pub gap: f64,
    pub skips: bool,
    /// The listed group by which the search is pruned.
    pub group: Option<Arc<Group>>,
    /// Whether symmetry may be looked for.
    pub detects: bool,
    /// The cubes to list, if not the whole question. They may overlap.
    pub roots: Option<Vec<Cube>>,
    pub is_sharded: bool,
    pub limits: Limits,
}

impl<'p> Search<'p> {
    pub fn new(query: &Query<'p>, session: &Session, goal: Goal, cost_limit: i128) -> Search<'p> {
        let mut engines = session.settings.engines;
        // A diagram can show only as many solutions as a list remembers.
        if goal == Goal::All && engines.names(Engine::Diagram) {
            engines = engines.with(Engine::Backtracking);
        }
        let is_sharded = session.shard().is_some();
        // The cubes of a saved or sharded search must not depend on the engine.
        let is_stored = session.store.is_saved() || is_sharded;
        let listers = [Engine::Backtracking, Engine::Simplex];
        let prunes = match goal {
            _ if query.classes => true,
            _ if !session.store.scheme.prunes() => false,
            // A visit could be stopped in the middle of a class, which no checkpoint can say.
            Goal::All => !is_stored,
            _ => is_stored || listers.iter().any(|&lister| engines.allows(lister)),
        };
        Search {
            query: query.clone(),
            task: query.task(&session.settings, engines, goal),
            engines,
            cost_limit,
            gap: 0.0,
            skips: false,
            group: query.group.clone().filter(|_| prunes),
            detects: query.detects && session.store.scheme.detects(),
            roots: None,
            is_sharded,
            limits: session.account.limits.clone(),
        }
    }

    pub fn goal(&self) -> Goal {
        self.task.goal
    }

    /// The goal, in the words and numbers that the key of a stage hashes.
    pub fn stored_goal(&self) -> (&'static str, usize) {
        match self.goal() {
            Goal::Best(k) => ("cheapest", k),
            goal => goal.stored(),
        }
    }

    /// The name of its stage in a checkpoint, or `None` if a limit was reached. What goes into it must
    /// never change.
    pub fn key(&self) -> Option<u128> {
        let goal = self.stored_goal();
        let mut digest = self.limits.analyse(u64::MAX, |budget| self.query.digest(goal, budget))?;
        Some(digest.wide(self.cost_limit as u128).number(self.is_sharded.into()).finish())
    }

    /// Whether the session's checkpoint has this search.
    pub fn is_saved(&self, session: &Session) -> bool {
        let checkpoint = session.store.checkpoint.as_ref();
        checkpoint.is_some_and(|checkpoint| self.key().is_some_and(|key| checkpoint.has(key)))
    }

    /// The whole question, without symmetry or shards.
    pub fn root(&self) -> Cube {
        let mut root = self.query.root();
        root.weight = self.group.as_ref().map(|_| 1.into());
        root
    }

    /// Whether a search of the [root](Self::root) gives just what is wanted. A list drops the solutions
    /// of a class that it has shown, but a count of classes cannot.
    pub fn is_whole(&self) -> bool {
        let takes_any = self.goal().is_single() || self.goal() == Goal::All;
        !self.is_sharded && (!self.query.classes || takes_any)
    }

    /// The number of solutions that are kept.
    pub fn most_kept(&self) -> usize {
        match self.goal() {
            Goal::Several(most) | Goal::Best(most) => most,
            _ => 1,
        }
    }

    /// How far below a cost the bound may be, within the gap.
    pub fn slack(&self, cost: i128) -> i128 {
        (self.gap * cost.abs() as f64).min(1e30) as i128
    }

    /// The highest oriented cost that is of interest, once this much has been found.
    pub fn cost_limit_after(&self, totals: &Totals) -> i128 {
        match (self.goal(), totals.kept.last()) {
            (Goal::Best(k), Some(last)) if totals.kept.len() >= k => {
                last.cost - 1 - if self.skips { self.slack(last.cost) } else { 0 }
            }
            _ => self.cost_limit,
        }
    }
}
