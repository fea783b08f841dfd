//! Counting a problem that is several problems side by side.
//!
//! Each is counted as a question of its own, by whichever way suits it, and on every thread.

use std::sync::Arc;

use super::goals::Task;
use super::query::Query;
use super::{Error, Job, Report};
use crate::Count;
use crate::engine::{Engine, Guide};
use crate::problem::{Entry, Model};

/// The fewest options of a factor. Smaller components are left together, to the memo engine.
const SMALLEST: usize = 64;

/// Some items and options that share nothing with the others.
pub(super) struct Factor {
    model: Model,
    /// By option: its number in the whole problem.
    options: Vec<u32>,
}

impl Query<'_> {
    /// The factors, smallest first, if there are several and the question lets them part.
    pub fn factors(&self, job: &Job<'_>) -> Option<Vec<Factor>> {
        let plain = self.is_memoisable() && self.givens.is_empty() && self.guide.is_blank();
        let whole = !job.is_sharded() && job.solution_limit().is_none();
        let smallest = if job.watch.settings.tuning.eager { 1 } else { SMALLEST };
        let wanted = plain && whole && matches!(job.engine(), Engine::Auto | Engine::Memo);
        wanted.then(|| split(self.model, smallest)).flatten()
    }

    pub fn multiply(
        &self,
        job: &mut Job<'_>,
        factors: &[Factor],
    ) -> Result<Report<Vec<u32>>, Error> {
        let ask = |job: &mut Job<'_>, factor: &Factor, task| {
            let (model, compiled, guide) = (&factor.model, Arc::default(), Guide::default());
            let query = Query { model, compiled, guide, incumbent: None, ..self.narrowed([]) };
            query.within(job, task, i128::MAX)
        };
        // A factor without a solution must be met before any long count is begun.
        let mut witness = Vec::new();
        for factor in factors {
            let found = ask(job, factor, Task::Find(1))?;
            let Some(options) = found.solution() else {
                return Ok(Report {
                    stop: found.stop,
                    count: Some(Count::ZERO),
                    ..Report::default()
                });
            };
            witness.extend(options.iter().map(|&option| factor.options[option as usize]));
        }
        witness.sort_unstable();
        // Every factor has a solution, so at any stop the product is a true lower bound.
        let (mut product, mut stop) = (Count::from(1), None);
        for factor in factors {
            let counted = ask(job, factor, Task::Count { witness: false })?;
            product = product * counted.count.unwrap_or_default().max(1.into());
            stop = counted.stop;
            if stop.is_some() {
                break;
            }
        }
        Ok(Report { stop, count: Some(product), solutions: vec![witness], ..Report::default() })
    }
}

/// By item: the least item of its component.
fn components(model: &Model) -> Vec<u32> {
    let mut parents: Vec<u32> = (0..model.items.len() as u32).collect();
    for row in model.options().map(|option| model.row(option)) {
        let mut joined = None;
        for &Entry { mut item, .. } in row {
            while parents[item as usize] != item {
                parents[item as usize] = parents[parents[item as usize] as usize];
                item = parents[item as usize];
            }
            let other = joined.unwrap_or(item);
            parents[item.max(other) as usize] = item.min(other);
            joined = Some(item.min(other));
        }
    }
    (0..parents.len()).for_each(|item| parents[item] = parents[parents[item] as usize]);
    parents
}

fn split(model: &Model, smallest: usize) -> Option<Vec<Factor>> {
    let roots = components(model);
    let root_of = |option| Some(roots[model.row(option).first()?.item as usize] as usize);
    let mut homes = vec![0; roots.len()];
    model.options().filter_map(root_of).for_each(|root| homes[root] += 1);
    // Sizes give way to the numbers of factors. Factor 0 takes all the small components.
    let mut large = 0;
    for home in &mut homes {
        large += usize::from(*home >= smallest);
        *home = if *home >= smallest { large } else { 0 };
    }
    if large < 2 {
        return None;
    }
    let empty = |_| Factor { model: Model::new(), options: Vec::new() };
    let mut factors: Vec<_> = (0..=large).map(empty).collect();
    let mut numbers = Vec::with_capacity(roots.len());
    for (&item, &root) in model.items.iter().zip(&roots) {
        let items = &mut factors[homes[root as usize]].model.items;
        numbers.push(items.len() as u32);
        items.push(item);
    }
    for option in model.options() {
        let Factor { model: part, options } = &mut factors[root_of(option).map_or(0, |r| homes[r])];
        let renumber = |entry: &Entry| Entry { item: numbers[entry.item as usize], ..*entry };
        part.entries.extend(model.row(option).iter().map(renumber));
        part.starts.push(part.entries.len() as u32);
        options.push(option);
    }
    factors.sort_by_key(|factor| factor.options.len());
    Some(factors)
}
