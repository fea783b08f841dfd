//! The whole group of a question, for those who ask for it.

use std::fmt;
use std::sync::Arc;

use crate::analysis::symmetry::Isomorphisms;
use crate::engine::Decision;
use crate::solver::api::{Error, Settings};
use crate::solver::limits::Limits;
use crate::solver::query::{Group, Query};
use crate::work::WorkBudget;
use crate::{Count, Symmetry};

/// The work, about half a minute and a little for each entry, after which a group is given up.
const WORK: u64 = 1 << 36;
const ENTRY_WORK: u64 = 1 << 12;

/// Up to this order, a list of the elements tells classes apart faster than canonical images do.
const LISTED: u64 = 512;

/// Every permutation of the options that keeps a problem, with its costs, and a solver's givens and
/// projection. See [`Solver::automorphisms`](crate::Solver::automorphisms).
///
/// Its size costs nothing, since it is held by generators. It is cheap to clone.
#[derive(Clone)]
pub struct Automorphisms {
    group: Arc<Isomorphisms>,
    /// By option: whether it is projected.
    shown: Arc<[bool]>,
}

impl Automorphisms {
    pub(super) fn of(
        query: &Query<'_>,
        settings: &Settings,
        limits: &Limits,
    ) -> Result<Automorphisms, Error> {
        let Query { model, guide, givens, .. } = query;
        let has = |decision| u8::from(givens.binary_search(&decision).is_ok());
        let mark = |option| {
            let given = has(Decision::In(option)) + 2 * has(Decision::Out(option));
            (model.cost(option), given + 4 * u8::from(guide.shows(option)))
        };
        let halt = &mut || limits.check().is_err();
        let work = WORK + ENTRY_WORK * model.entries.len() as u64;
        // The generators are held twice, with their inverses.
        let budget = &mut WorkBudget::new(work, halt).with_memory(settings.memory / 4);
        let Some(group) = Isomorphisms::of(model, &mark, budget).map(Arc::new) else {
            limits.check()?;
            let cause = if budget.is_out_of_memory {
                "its generators need more memory than is allowed"
            } else {
                "it is too hard to find"
            };
            return Err(Error::invalid(format!(
                "the whole group of symmetries was not found, so the classes under it are unknown: {cause}"
            )));
        };
        Ok(Automorphisms { group, shown: model.options().map(|o| guide.shows(o)).collect() })
    }

    /// Makes a query count classes under this group. Some uses need a list of its elements.
    pub(super) fn apply(
        self,
        query: &mut Query<'_>,
        needs_list: bool,
        limits: &Limits,
    ) -> Result<(), Error> {
        let options = query.model.option_count();
        let order = self.order();
        let fits = order <= Symmetry::most_elements(options) as u64;
        if fits && (needs_list || order <= LISTED) {
            let generators: Vec<Vec<u32>> = self.group.generators().collect();
            let group = limits.analyse(u64::MAX, |budget| {
                let symmetry = Symmetry::generated(query.model, &generators, budget)?;
                let group = Group::new(&symmetry, &query.givens, &query.guide, budget);
                (!budget.is_halted).then_some(group)
            });
            query.group = group.ok_or_else(|| limits.halted())?.map(Arc::new);
            query.classes = query.group.is_some();
        } else if needs_list {
            return Err(Error::invalid(format!(
                "classes under a group of order {order} can be counted, visited and sampled, but not \
                 saved, sharded, ranked, estimated or iterated over"
            )));
        } else {
            query.group = None;
            query.classes = false;
            query.unlisted = Some(self.group);
        }
        Ok(())
    }

    /// The number of permutations, the identity included.
    pub fn order(&self) -> Count {
        self.group.order()
    }

    /// Permutations that generate the group, each as the list of the images of the options.
    pub fn generators(&self) -> impl Iterator<Item = Vec<usize>> {
        self.group.generators().map(|map| map.into_iter().map(|option| option as usize).collect())
    }

    /// The number of distinct images of a set of options, such as a solution. Options that the problem
    /// lacks, or that are outside the projection, are ignored.
    pub fn class_size(&self, options: &[usize]) -> Count {
        self.classify(options).1
    }

    /// One image of such a set, ascending, which is the same for all the sets of its class. Another
    /// release may pick another.
    pub fn canonical(&self, options: &[usize]) -> Vec<usize> {
        self.classify(options).0.into_iter().map(|option| option as usize).collect()
    }

    fn classify(&self, options: &[usize]) -> (Vec<u32>, Count) {
        let shown = options.iter().filter(|&&option| self.shown.get(option) == Some(&true));
        let mut set: Vec<u32> = shown.map(|&option| option as u32).collect();
        set.sort_unstable();
        set.dedup();
        let found = self.group.class(&set, &mut WorkBudget::new(u64::MAX, &mut || false));
        found.map(|class| (class.image, class.size)).expect("the budget is endless")
    }
}

impl fmt::Debug for Automorphisms {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Automorphisms").field("order", &self.order()).finish_non_exhaustive()
    }
}
