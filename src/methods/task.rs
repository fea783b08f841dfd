//! What a method is told about a search.

use std::any::Any;
use std::sync::{Arc, Mutex, PoisonError};

use super::engine::Engine;
use super::goal::Goal;
use crate::Node;
use crate::analysis::Part;
use crate::engine::{Backtracker, Cube, Hook, Links, Setup};
use crate::random::Random;

/// A problem and a goal. With the cube that [`run`](super::Method::run) is given, that is all that a
/// method knows.
#[derive(Clone)]
pub(crate) struct Task<'p> {
    pub setup: Setup<'p>,
    pub pruners: Vec<Pruner<'p>>,
    pub goal: Goal,
    /// Whether a method may [split](super::Status::Split) its cube.
    pub may_split: bool,
    /// The bytes that one method may use, over all its instances.
    pub memory: usize,
    pub seed: u64,
    pub shared: Arc<Mutex<Vec<Arc<dyn Any + Send + Sync>>>>,
}

impl<'p> Task<'p> {
    /// A backtracker, with its own copy of the user's hooks.
    pub fn backtracker(&self) -> Backtracker<'p> {
        // A projected solution must be completed in a way that the hooks accept.
        let hooks = |filters: bool| {
            let is_filter = |pruner: &Pruner<'_>| pruner.is_filter && !self.setup.guide.projects();
            self.pruners.iter().filter(move |p| is_filter(p) == filters).map(|p| p.factory.make())
        };
        let both = |mut one: Hook<'p>, mut other: Hook<'p>| -> Hook<'p> {
            Box::new(move |node: &Node| one(node) || other(node))
        };
        Backtracker::new(self.setup.clone(), hooks(false).reduce(both))
            .filtering(hooks(true).reduce(both))
    }

    /// What is left to decide in a cube, after the forced moves. It is `None` if there is plainly no solution.
    pub fn residual(&self, cube: &Cube) -> Option<Residual> {
        let Setup { model, guide, .. } = &self.setup;
        let mut links = Links::new(model, guide);
        if !links.follow(cube.steps()) || !links.make_forced_moves() {
            return None;
        }
        let part = Part::residual(model, &links.live_options(), links.used());
        Some(Residual { chosen: links.chosen().to_vec(), part })
    }

    /// The oriented cost of some options.
    pub fn cost(&self, options: &[u32]) -> i128 {
        self.setup.sense.map_or(0, |sense| sense.orient(self.setup.model.total_cost(options)))
    }

    /// Random numbers from the seed, which differ for each instance of a method that asks. They do not
    /// depend on the other methods, so a method goes the same way in a race as on its own.
    pub fn random(&self, method: Engine) -> Random {
        let sources = self.shared(|| Mutex::new(vec![Random::new(self.seed); Engine::ALL.len()]));
        let mut sources = sources.lock().unwrap_or_else(PoisonError::into_inner);
        Random::new(sources[method as usize].next())
    }

    /// The value of this type that all instances of a method share in this search.
    pub fn shared<T: Any + Send + Sync>(&self, make: impl FnOnce() -> T) -> Arc<T> {
        let mut values = self.shared.lock().unwrap_or_else(PoisonError::into_inner);
        values.iter().find_map(|value| value.clone().downcast().ok()).unwrap_or_else(|| {
            let value = Arc::new(make());
            values.push(value.clone());
            value
        })
    }
}

/// The options that a cube holds, and the problem of choosing the rest.
pub(crate) struct Residual {
    pub chosen: Vec<u32>,
    pub part: Part,
}

impl Residual {
    /// The solution of the whole problem that one of the part makes.
    pub fn solution(&self, options: &[u32]) -> Vec<u32> {
        self.chosen.iter().copied().chain(self.part.lift(options)).collect()
    }
}

/// A named source of pruning hooks.
#[derive(Clone)]
pub(crate) struct Pruner<'p> {
    pub name: String,
    /// Whether its hooks cut off nothing but solutions.
    pub is_filter: bool,
    pub factory: Arc<dyn Factory + 'p>,
}

pub(crate) trait Factory: Send + Sync {
    fn make<'p>(&self) -> Hook<'p>
    where
        Self: 'p;
}
