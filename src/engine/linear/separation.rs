//! Where one optimum will do: dropping what is dominated at a node, and solving its parts one by one.
//!
//! Each part but the largest gets a search of its own, whose optimum is then forced on the cube.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use foldhash::HashMap;

use super::{Place, Run, Terms, Tree, Visit};
use crate::analysis::{Part, Reduced, parts, reduce};
use crate::engine::{Best, Budget, Cube, Decision, Guide, Halt, Links};
use crate::work::WorkBudget;

/// The work, for each entry, of making a node's problem, and the most for reducing it.
const ENTRY_WORK: u64 = 40;
const REDUCTION_WORK: u64 = 2000;

/// The work, for each entry, that a part gets before the whole has a bound.
const FIRST_WORK: u64 = 1 << 14;

/// It has paid if it removed one in this many of the live options.
const WORTH: usize = 8;

/// Its share of all work, besides the part of its tries that have paid.
const IDLE_SHARE: f64 = 1.0 / 64.0;

/// The most parts that are remembered.
const MOST_PARTS: usize = 1 << 16;

/// The searches of parts, by their fingerprints. All threads share them.
#[derive(Clone, Default)]
pub(crate) struct Solved(Arc<Mutex<HashMap<u128, Search>>>);

struct Search {
    /// Until it is finished.
    rest: Option<Box<(Tree, Cube)>>,
    limit: i128,
    best: Option<Vec<u32>>,
}

#[derive(Default)]
pub(super) struct Separation {
    tries: u64,
    gains: u64,
    /// The work that it may still spend, and the work of the run when that was last added to.
    credit: f64,
    last_work: u64,
    /// The length of the cube when it last went through, and whether it was suspended instead.
    depth: Option<usize>,
    is_suspended: bool,
    /// Whether it has passed over a part.
    is_owed: bool,
}

impl Separation {
    /// Whether it is to come before the linear programme: at the root, or to go on with a part.
    pub fn comes_first(&self, terms: &Terms, place: &Place<'_, '_>) -> bool {
        (self.tries == 0 || self.is_suspended) && self.may_run(terms, place)
    }

    pub fn is_due(&mut self, terms: &Terms, place: &Place<'_, '_>, run: &Run<'_>) -> bool {
        let share = IDLE_SHARE + self.gains as f64 / (self.tries + 1) as f64 / 2.0;
        let before = std::mem::replace(&mut self.last_work, run.work);
        self.credit += share * run.work.saturating_sub(before) as f64;
        (self.is_owed || self.credit > terms.least_credit) && self.may_run(terms, place)
    }

    fn may_run(&self, terms: &Terms, place: &Place<'_, '_>) -> bool {
        terms.is_single
            && self.depth != Some(place.cube.len())
            && place.links.debts().next().is_none()
    }

    pub fn apply(&mut self, terms: &Terms, place: &mut Place<'_, '_>, run: &mut Run<'_>) -> Visit {
        let live = place.links.live_options();
        let before = run.work;
        let node = Part::residual(place.model, &live, place.links.used());
        let entries = (node.model.entries.len() + live.len()) as u64;
        let halt = &mut || run.sink.poll() == Halt::Now;
        let mut work_budget = WorkBudget::new(REDUCTION_WORK * entries, halt);
        let reduced = reduce(&node.model, terms.sense, &mut work_budget);
        run.work += work_budget.spent + ENTRY_WORK * (entries + place.model.items.len() as u64 / 8);
        self.credit -= (run.work - before) as f64;
        self.tries += 1;
        self.is_suspended = false;
        let Some(Reduced { mut chosen, rest }) = reduced else { return Visit::Closed };

        let mut parts = parts::split(&rest.model);
        let largest = (0..parts.len()).max_by_key(|&part| parts[part].options.len());
        let mut left: Vec<u32> = match largest.map(|largest| parts.swap_remove(largest)) {
            Some(largest) => rest.lift(&largest.options).collect(),
            None => rest.options.clone(),
        };
        // At first a hard part is passed over, so that the whole gets its bound and its dive.
        let is_first = self.tries == 1;
        let mut is_partial = false;
        for part in &parts {
            let most_work =
                if is_first { FIRST_WORK * part.model.entries.len() as u64 } else { u64::MAX };
            match solve(part, terms, most_work, run) {
                Some(Some(best)) => chosen.extend(rest.lift(&Vec::from_iter(part.lift(&best)))),
                Some(None) => return Visit::Closed,
                None if is_first && run.sink.poll() != Halt::Now && run.has_nodes() => {
                    left.extend(rest.lift(&part.options));
                    is_partial = true;
                }
                None => {
                    self.is_suspended = true;
                    return Visit::Suspended;
                }
            }
        }
        left.sort_unstable();
        self.gains += u64::from(is_partial || WORTH * (live.len() - left.len()) >= live.len());
        if !node.lift(&chosen).all(|option| place.force(Decision::In(option))) {
            return Visit::Closed;
        }
        let mut left = node.lift(&left).peekable();
        for option in live {
            if left.next_if_eq(&option).is_none() && place.links.is_live(option) {
                place.force(Decision::Out(option));
            }
        }
        self.depth = (!is_partial).then(|| place.cube.len());
        self.is_owed = is_partial;
        self.last_work = run.work;
        Visit::Deepened
    }
}

/// A part's optimum or lack of a solution, unless the run ends first.
fn solve(
    Part { model, .. }: &Part,
    terms: &Terms,
    most_work: u64,
    run: &mut Run<'_>,
) -> Option<Option<Vec<u32>>> {
    let saved = terms.solved.lock().remove(&model.fingerprint());
    let Search { mut rest, limit, best } = saved.unwrap_or_else(|| {
        // A search that is remembered must not keep the memory alive.
        let terms = Terms { solved: Solved::default(), ..terms.clone() };
        Search {
            rest: Some(Box::new((Tree::new(terms, 0), Cube::of([])))),
            limit: i128::MAX,
            best: None,
        }
    });
    let mut sink = Best { outer: run.sink, model, sense: terms.sense, limit, options: best };
    let work =
        run.budget.work.saturating_sub(run.work).max(64 * ENTRY_WORK * model.entries.len() as u64);
    let budget =
        Budget { work: work.min(most_work), nodes: run.budget.nodes.saturating_sub(run.nodes) };
    let mut inner = Run::new(&mut sink, budget);
    rest.take_if(|rest| {
        let links = &mut Links::new(model, &Guide::default());
        rest.0.run((model, links), &mut rest.1, &mut inner)
    });
    run.work = run.work + inner.work + 500;
    run.nodes += inner.nodes;
    let answer = rest.is_none().then(|| sink.options.clone());
    let mut solved = terms.solved.lock();
    if solved.len() >= MOST_PARTS && answer.is_some() {
        solved.retain(|_, search| search.rest.is_some());
    }
    solved.insert(model.fingerprint(), Search { rest, limit: sink.limit, best: sink.options });
    answer
}

impl Solved {
    fn lock(&self) -> MutexGuard<'_, HashMap<u128, Search>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
