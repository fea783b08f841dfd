//! A solver's question, without the user's types.

mod group;

use std::sync::Arc;

pub(super) use group::{Group, Judge};

use super::api::{Error, Settings};
use crate::Symmetry;
use crate::analysis::symmetry::Isomorphisms;
use crate::digest::Digest;
use crate::engine::{Compiled, Cube, Decision, Guide, Setup, Tier};
use crate::methods::{Engines, Goal, Pruner, Task};
use crate::problem::{Model, Sense};
use crate::work::WorkBudget;

/// What the user has said so far.
#[derive(Clone, Default)]
pub(super) struct Request<'p> {
    pub givens: Vec<Decision>,
    pub tiers: Vec<(u32, Tier)>,
    pub projection: Option<Vec<u32>>,
    pub symmetry: Option<Symmetry>,
    pub classes: bool,
    /// Whether classes are asked for under the whole group, which is still to be found.
    pub isomorphism: bool,
    pub pruners: Vec<Pruner<'p>>,
    pub sense: Option<Sense>,
    pub incumbent: Option<Vec<u32>>,
    #[cfg(feature = "proof")]
    pub proof: Option<Arc<ProofRequest>>,
    mistake: Option<String>,
}

#[cfg(feature = "proof")]
pub(super) struct ProofRequest {
    pub stem: std::path::PathBuf,
    pub legend: crate::format::opb::Legend,
}

impl Request<'_> {
    /// Keeps the first mistake.
    pub fn reject(&mut self, why: String) {
        self.mistake.get_or_insert(why);
    }
}

/// A request that has been checked and made ready for the engines.
#[derive(Clone)]
pub(super) struct Query<'p> {
    pub model: &'p Model,
    /// The tables for `model` under `guide`.
    pub compiled: Arc<Compiled>,
    pub guide: Guide,
    /// Sorted, so that the order in which they were given changes nothing.
    pub givens: Vec<Decision>,
    /// The symmetries that respect the question, unless the identity alone does.
    pub group: Option<Arc<Group>>,
    /// Whether a class under `group` counts as one solution.
    pub classes: bool,
    /// In their place: a group that is too large to list, under which a class counts as one.
    pub unlisted: Option<Arc<Isomorphisms>>,
    /// Whether symmetry may be looked for.
    pub detects: bool,
    /// Whether a count is to come with one of its solutions.
    pub wants_witness: bool,
    /// Whether a count of all solutions is also to tally, by their sizes, the classes under `group` that it meets.
    pub tallies_classes: bool,
    pub pruners: Vec<Pruner<'p>>,
    pub sense: Option<Sense>,
    pub incumbent: Option<Vec<u32>>,
}

impl<'p> Query<'p> {
    /// `compiled` is what the problem keeps for questions that do not guide the search.
    pub fn new(
        model: &'p Model,
        compiled: Arc<Compiled>,
        request: &Request<'p>,
    ) -> Result<Query<'p>, Error> {
        if let Some(mistake) = &request.mistake {
            return Err(Error::invalid(mistake));
        }
        if request.isomorphism && !request.pruners.is_empty() {
            return Err(Error::invalid(
                "a hook need not respect a group that it was not written for: give the symmetry, and count up to that",
            ));
        } else if request.classes && request.symmetry.is_none() && !request.isomorphism {
            return Err(Error::invalid("counting up to symmetry needs a symmetry"));
        }
        let guide = Guide::new(model, &request.tiers, request.projection.as_deref());
        let mut givens = request.givens.clone();
        givens.sort_unstable();
        givens.dedup();
        let group = match &request.symmetry {
            Some(symmetry) => {
                let never = &mut || false;
                Group::new(symmetry, &givens, &guide, &mut WorkBudget::new(u64::MAX, never))
            }
            None => None,
        };
        Ok(Query {
            model,
            compiled: if guide.is_blank() { compiled } else { Arc::default() },
            guide,
            givens,
            classes: request.classes && group.is_some(),
            group: group.map(Arc::new),
            unlisted: None,
            detects: true,
            wants_witness: true,
            tallies_classes: false,
            pruners: request.pruners.clone(),
            sense: request.sense,
            incumbent: request.incumbent.clone(),
        })
    }

    /// The same question, with more givens and no group.
    pub fn narrowed(&self, givens: impl IntoIterator<Item = Decision>) -> Query<'p> {
        let mut query = Query { group: None, classes: false, unlisted: None, ..self.clone() };
        query.givens.extend(givens);
        query
    }

    /// The same question, with every solution told apart.
    pub fn unprojected(&self) -> Query<'p> {
        Query { guide: self.guide.unprojected(), compiled: Arc::default(), ..self.clone() }
    }

    /// The whole question as one cube.
    pub fn root(&self) -> Cube {
        Cube::of(self.givens.iter().copied())
    }

    /// What the methods of one search are told.
    pub fn task(&self, settings: &Settings, engines: Engines, goal: Goal) -> Task<'p> {
        let setup = Setup {
            model: self.model,
            guide: self.guide.clone(),
            compiled: self.compiled.clone(),
            tuning: settings.tuning.clone(),
            uses_kernel: engines.uses_kernel(),
            sense: self.sense,
        };
        Task {
            setup,
            pruners: self.pruners.clone(),
            goal,
            may_split: false,
            memory: settings.memory,
            seed: settings.seed,
            shared: Arc::default(),
        }
    }

    /// Whether the number of solutions below a node depends on its residual problem alone.
    pub fn is_memoisable(&self) -> bool {
        self.is_plain() && !self.has_classes()
    }

    pub fn has_classes(&self) -> bool {
        self.classes || self.unlisted.is_some()
    }

    /// Whether no hook, cost or projection has a say in what a solution is.
    pub fn is_plain(&self) -> bool {
        self.pruners.is_empty() && self.sense.is_none() && !self.guide.projects()
    }

    /// Whether an option outside the projection has a cost.
    pub fn hides_costs(&self) -> bool {
        self.model.options().any(|o| self.model.cost(o) != 0 && !self.guide.shows(o))
    }

    /// The cost of a solution, oriented so that less is better.
    pub fn cost(&self, options: &[u32]) -> i128 {
        self.sense.map_or(0, |sense| sense.orient(self.model.total_cost(options)))
    }

    /// A hash of the question, with the name and the number of a goal. Checkpoints store it, so what
    /// goes into it must never change. The result is `None` if the budget runs out.
    pub fn digest(&self, (goal, size): (&str, usize), budget: &mut WorkBudget) -> Option<Digest> {
        let mut digest = Digest::new("query");
        digest.wide(self.model.fingerprint()).text(goal).number(size as u64);
        digest.list(self.givens.iter().copied().map(Decision::code));
        digest.list((0..self.model.items.len() as u32).map(|item| self.guide.rank(item).into()));
        let mut words = 0;
        if let Some(group) = &self.group {
            for &member in group.members() {
                let images = group.element(member);
                budget.spend(16 * images.len())?;
                digest.number(member.into());
                for &image in images {
                    digest.number(image.into());
                }
                words += 1 + images.len() as u64;
            }
        }
        digest.number(words).number(self.classes.into()).number(match self.sense {
            None => 0,
            Some(Sense::Least) => 1,
            Some(Sense::Most) => 2,
        });
        for pruner in &self.pruners {
            digest.text(&pruner.name);
        }
        Some(digest)
    }
}
