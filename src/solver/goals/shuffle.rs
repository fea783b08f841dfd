//! A solution that depends on the seed: the first one of the problem with its options shuffled.

use std::sync::Arc;

use super::within;
use crate::engine::{Decision, Hook, Node};
use crate::methods::{Factory, Goal, Pruner};
use crate::problem::Model;
use crate::random::Random;
use crate::solver::api::{Error, Report};
use crate::solver::query::Query;
use crate::solver::session::Session;

/// One of the solutions whose oriented cost is at most `limit`.
pub(super) fn find(
    query: &Query<'_>,
    session: &mut Session,
    limit: i128,
) -> Result<Report<Vec<u32>>, Error> {
    let whole = query.model;
    let mut random = Random::new(session.settings.seed);
    let mut options: Vec<u32> = whole.options().collect();
    random.shuffle(&mut options);
    let mut model = Model::new();
    let mut places = vec![0; options.len()];
    model.items.clone_from(&whole.items);
    for (place, &option) in (0..).zip(&options) {
        places[option as usize] = place;
        for (entry, amount) in whole.terms(option) {
            model.push_term(entry, amount);
        }
        model.end_option();
        if !whole.costs.is_empty() {
            model.costs.push(whole.cost(option));
        }
    }
    let moved = |given: &Decision| match *given {
        Decision::In(option) => Decision::In(places[option as usize]),
        Decision::Out(option) => Decision::Out(places[option as usize]),
        other => other,
    };
    let options: Arc<[u32]> = options.into();
    let shuffled = Query {
        model: &model,
        givens: query.givens.iter().map(moved).collect(),
        pruners: (query.pruners.iter())
            .map(|pruner| Pruner {
                name: pruner.name.clone(),
                is_filter: pruner.is_filter,
                factory: Arc::new(Renumbered(pruner.factory.clone(), options.clone())),
            })
            .collect(),
        ..query.narrowed([]).unprojected()
    };
    let report = session.aside(|side| within::search(&shuffled, side, Goal::First, limit))?;
    Ok(report.map(|found| {
        let found = found.iter().map(|&place| options[place as usize]).collect();
        if query.pruners.is_empty() { thinned(query, found, &mut random) } else { found }
    }))
}

/// A search takes every option that fits. This leaves out each that nothing calls for, at even odds.
fn thinned(query: &Query<'_>, solution: Vec<u32>, random: &mut Random) -> Vec<u32> {
    let model = query.model;
    let mut spare: Vec<i64> = model.items.iter().map(|item| -(item.lo as i64)).collect();
    for (entry, amount) in solution.iter().flat_map(|&option| model.terms(option)) {
        spare[entry.item as usize] += amount as i64;
    }
    let mut kept = Vec::new();
    for option in solution {
        let goes =
            model.terms(option).all(|(entry, amount)| spare[entry.item as usize] >= amount as i64)
                && query.cost(&[option]) == 0
                && query.givens.binary_search(&Decision::In(option)).is_err()
                && random.below(2) == 0;
        if !goes {
            kept.push(option);
            continue;
        }
        for (entry, amount) in model.terms(option) {
            spare[entry.item as usize] -= amount as i64;
        }
    }
    kept
}

/// Makes hooks that see the options under their first numbers.
struct Renumbered<'p>(Arc<dyn Factory + 'p>, Arc<[u32]>);

impl Factory for Renumbered<'_> {
    fn make<'p>(&self) -> Hook<'p>
    where
        Self: 'p,
    {
        Node::renumbering(self.0.make(), self.1.clone())
    }
}
