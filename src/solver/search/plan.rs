//! The cubes with which a search begins.

use super::definition::Search;
use crate::digest::Digest;
use crate::engine::{Budget, Cube, Decision, Halt, Reply, Sink};
use crate::methods::{Engine, Goal, orbits};
use crate::solver::session::Session;
use crate::solver::store::{Cut, Splitter, Stage};

/// What a moment's search says of a problem with a listed group.
enum Look {
    /// It has no solution.
    Empty,
    /// Breaking its symmetry to the usual depth would cost more than that saves.
    Small,
    Large,
}

/// A small search expects to need at most this many first slices. Its symmetry is broken only until a cube
/// is this share of the tree.
const SMALL_SLICES: f64 = 128.0;
const SMALL_SHARE: f64 = 1.0 / 64.0;

/// Under a larger group, a search is taken for small only if the first look has finished it. A wrong guess would
/// leave each solution to be compared with very many images.
const SMALL_ORDER: usize = 64;

impl Search<'_> {
    /// Gives a new stage its cubes, unless a limit is reached. `key` is its name, if it is to be saved.
    pub(super) fn plan(&self, session: &mut Session, stage: &mut Stage, key: Option<u128>) {
        let look = self.first_look(session, stage);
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
        stage.cubes = match look {
            Look::Empty => Some(Vec::new()),
            Look::Small if !self.is_sharded => self.split(session, roots, Some(SMALL_SHARE)),
            Look::Small | Look::Large => self.split(session, roots, None),
        };
    }

    /// The cubes that are left once all symmetry has been used, the first of them last. The result is
    /// `None` if a limit was reached.
    pub fn final_cubes(&self, session: &Session) -> Option<Vec<Cube>> {
        self.split(session, self.root_cubes(self.detects_at_once())?, None)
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

    /// Cuts the roots for a shard, or for a listed group, which is followed down to a `share` of the tree.
    fn split(&self, session: &Session, roots: Vec<Cube>, share: Option<f64>) -> Option<Vec<Cube>> {
        let group = self.group.as_deref();
        let shard = session.shard();
        if group.is_none() && shard.is_none() {
            return Some(roots);
        }
        let version = session.store.scheme.cut.version;
        let share = session.settings.tuning.symmetry_share.or(share);
        Splitter::new(&self.query, group, shard, version, &self.limits, share).pieces(&roots)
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

    fn first_look(&self, session: &mut Session, stage: &mut Stage) -> Look {
        let work = session.settings.tuning.first_slice;
        let has_nodes = session.account.budget().nodes > 16 * work;
        if self.group.is_none() || !has_nodes || !self.engines.allows(Engine::Backtracking) {
            return Look::Large;
        }
        let budget = Budget { work, nodes: work };
        let mut backtracker = self.task.backtracker();
        let mut cube = self.root();
        let spent =
            backtracker.run(&mut cube, budget, &mut Glance { search: self, has_found: false });
        if spent.finished && spent.solutions.is_zero() {
            stage.totals.nodes += spent.nodes;
            session.account.spend(Engine::Backtracking.name(), spent.nodes, spent.work);
            return Look::Empty;
        }
        let done = if spent.finished { 1.0 } else { 1.0 - cube.remaining() };
        let is_small = (spent.work as f64) < done * SMALL_SLICES * work as f64;
        let has_small_group = self.group.as_ref().is_some_and(|group| group.order() <= SMALL_ORDER);
        if is_small && (has_small_group || spent.finished) { Look::Small } else { Look::Large }
    }
}

/// A sink that ends the run soon after the first solution.
struct Glance<'s, 'p> {
    search: &'s Search<'p>,
    has_found: bool,
}

impl Sink for Glance<'_, '_> {
    fn listens(&self) -> bool {
        true
    }

    fn found(&mut self, _: &[u32]) -> Reply {
        self.has_found = true;
        Reply::Count
    }

    fn poll(&mut self) -> Halt {
        if self.has_found || self.search.limits.reached().is_some() { Halt::Now } else { Halt::No }
    }

    fn cost_limit(&self) -> i128 {
        self.search.cost_limit
    }
}
