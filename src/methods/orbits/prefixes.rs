//! Subproblems that hold a solution of every class, under a group that is too large to list.
//!
//! Partial solutions are extended level by level, and only one of each class is kept. Each stands for
//! all the solutions that hold it, so the subproblems overlap, and their solutions must be told apart
//! by their canonical images.

use std::collections::{BTreeSet, VecDeque};

use crate::analysis::symmetry::{Class, Isomorphisms};
use crate::engine::{Branching, Cube, Decision, Guide, Links, Setup};
use crate::work::WorkBudget;

/// The most partial solutions that are met, and the work for each entry of reaching one.
const MOST: usize = 1 << 16;
const ENTRY_WORK: usize = 16;

/// The subproblems, the first of them last. They are the coarser, the less budget there is.
pub(crate) fn prefixes(
    setup: &Setup,
    root: &Cube,
    group: &Isomorphisms,
    budget: &mut WorkBudget,
) -> Vec<Cube> {
    let model = setup.model;
    let guide = &setup.guide;
    let mut links = Links::new(model, guide);
    let mut seen = BTreeSet::new();
    let mut waiting = VecDeque::from([root.decisions().collect::<Vec<_>>()]);
    let mut done = Vec::new();
    while let Some(path) = waiting.pop_front() {
        let mut extend = || {
            if seen.len() >= MOST {
                return None;
            }
            budget.spend(ENTRY_WORK * model.entries.len())?;
            links.undo_to(0);
            let is_consistent = path.iter().all(|&decision| links.apply(decision));
            if !is_consistent || matches!(links.least_degree(), Branching::Dead(_)) {
                return Some(());
            }
            let (options, is_needed) = next_options(setup, &links);
            if !is_needed {
                done.push(
                    path.iter().copied().chain(options.iter().map(|&o| Decision::Out(o))).collect(),
                );
            }
            let has_twins = links.live_options().into_iter().any(|option| group.has_twin(option));
            let shown = || links.chosen().iter().copied().filter(|&option| guide.shows(option));
            let class = group.class(&Vec::from_iter(shown()), budget)?;
            let orbit = group.orbits(&class);
            let mut tried = BTreeSet::new();
            for option in options.into_iter().filter(|&option| tried.insert(orbit(option))) {
                let Class { image, is_symmetric, .. } =
                    group.class(&Vec::from_iter(shown().chain([option])), budget)?;
                let path = [&path[..], &[Decision::In(option)]].concat();
                match seen.insert(image) {
                    true if is_symmetric || has_twins => waiting.push_back(path),
                    true => done.push(path),
                    false => {}
                }
            }
            Some(())
        };
        if extend().is_none() {
            done.push(path);
        }
    }
    let mass = 1.0 / done.len() as f64;
    let cube = |path| {
        let mut cube = Cube::of(path);
        cube.mass = mass;
        cube
    };
    done.into_iter().rev().map(cube).collect()
}

/// The options of the projected item that has fewest, or if none is unmet, and then the flag is false,
/// all the projected options.
fn next_options(Setup { model, guide, .. }: &Setup<'_>, links: &Links<'_>) -> (Vec<u32>, bool) {
    let is_unmet = |&item: &u32| links.need(item) > 0 && guide.rank(item) < Guide::HIDDEN;
    let unmet = (0..model.items.len() as u32).filter(is_unmet);
    match unmet.min_by_key(|&item| links.column(item).count()) {
        Some(item) => (links.column(item).collect(), true),
        None => (links.live_options().into_iter().filter(|&o| guide.shows(o)).collect(), false),
    }
}
