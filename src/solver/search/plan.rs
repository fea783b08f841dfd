//! The cubes with which a search begins.

use super::definition::Search;
use crate::digest::Digest;
use crate::engine::{Budget, Cube, Decision, Halt, Reply, Sink};
use crate::methods::{Engine, Goal, orbits};
use crate::solver::session::Session;
use crate::solver::store::{Cut, Splitter, Stage};

impl Search<'_> {
    /// Gives a new stage its cubes, unless a limit is reached. `key` is its name, if it is to be saved.
    pub(super) fn plan(&self, session: &mut Session, stage: &mut Stage, key: Option<u128>) {
        let is_empty = self.is_plainly_empty(session, stage);
        // Any other search looks for symmetry as it goes. Shards must agree on it beforehand.
        let detects = self.is_sharded && self.detects_at_once();
        let shared = session.store.checkpoint.as_ref().zip(key).filter(|_| detects);
        let shared = shared.and_then(|(file, key)| file.plan_of_a_sibling(key, &self.query));
        let Some(roots) = shared.or_else(|| self.root_cubes(detects)) else { return };
        if let Some(key) = key.filter(|_| self.is_sharded) {
            stage.cut = Some(self.cut(session.store.cuts, key, &roots));
            if detects {
                stage.plan.clone_from(&roots);
            }
        }
        stage.cubes = if is_empty { Some(Vec::new()) } else { self.split(session, roots) };
    }

    /// The cubes that are left once all symmetry has been used, the first of them last. The result is
    /// `None` if a limit was reached.
    pub fn final_cubes(&self, session: &Session) -> Option<Vec<Cube>> {
        self.split(session, self.root_cubes(self.detects_at_once())?)
    }

    /// Whether the cubes of a detected group can stand for the question.
    fn detects_at_once(&self) -> bool {
        let serves =
            orbits::serves(&self.task) && (self.goal() == Goal::Count || self.goal().is_single());
        self.detects && self.group.is_none() && serves
    }

    fn root_cubes(&self, detects: bool) -> Option<Vec<Cube>> {
        let root = self.query.root();
        if detects {
            return orbits::roots(&self.task.setup, &root, &mut || self.limits.reached().is_some());
        }
        Some(self.roots.clone().unwrap_or_else(|| vec![root]))
    }

    /// Cuts the roots for a shard, or for a listed group.
    fn split(&self, session: &Session, roots: Vec<Cube>) -> Option<Vec<Cube>> {
        let (group, shard) = (self.group.as_deref(), session.shard());
        if group.is_none() && shard.is_none() {
            return Some(roots);
        }
        let version = session.store.scheme.cut.version;
        let tuning = &session.settings.tuning;
        Splitter::new(&self.query, group, shard, version, &self.limits, tuning).pieces(&roots)
    }

    /// What a merge compares, for the session's sharded search of this number.
    fn cut(&self, number: u64, key: u128, roots: &[Cube]) -> Cut {
        let (name, size) = self.stored_goal();
        let mut role = Digest::new("role");
        role.number(number).text(name).number(size as u64).wide(self.cost_limit as u128);
        let mut whole = Digest::new("whole");
        for root in roots {
            whole.list(root.decisions().map(Decision::code)).number(root.mass.to_bits());
        }
        Cut { role: role.finish(), whole: whole.wide(key).finish() }
    }

    /// Whether a moment's search shows that there is no solution, for less than breaking the
    /// symmetry would cost.
    fn is_plainly_empty(&self, session: &mut Session, stage: &mut Stage) -> bool {
        let work = session.settings.tuning.first_slice;
        let has_nodes = session.account.budget().nodes > 16 * work;
        if self.group.is_none() || !has_nodes || !self.engines.allows(Engine::Backtracking) {
            return false;
        }
        let budget = Budget { work, nodes: work };
        let mut backtracker = self.task.backtracker();
        let spent = backtracker.run(&mut self.root(), budget, &mut UntilOne(self));
        if spent.finished {
            stage.totals.nodes += spent.nodes;
            session.account.spend(Engine::Backtracking.name(), spent.nodes, spent.work);
        }
        spent.finished
    }
}

/// A sink that ends the run at the first solution.
struct UntilOne<'s, 'p>(&'s Search<'p>);

impl Sink for UntilOne<'_, '_> {
    fn listens(&self) -> bool {
        true
    }

    fn found(&mut self, _: &[u32]) -> Reply {
        Reply::Refuse
    }

    fn poll(&mut self) -> Halt {
        self.0.limits.reached().map_or(Halt::No, |_| Halt::Now)
    }

    fn cost_limit(&self) -> i128 {
        self.0.cost_limit
    }
}
