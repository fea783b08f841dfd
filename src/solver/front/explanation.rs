//! The reason why a question has no solution, in the user's own items.

use std::collections::BTreeMap;
use std::fmt;

use crate::Problem;
use crate::engine::Decision;
use crate::solver::goals::Reason;

/// The most items of one kind that the text names.
const NAMED: usize = 24;

/// Why there is no solution. See [`Solver::explain`](crate::Solver::explain).
///
/// It has [`weights`](Self::weights), or else is a *core*: some [`items`](Self::items) and givens that
/// cannot be met together, even if no other item need be. It displays as a few lines for a person.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Explanation<'p, I> {
    items: Vec<&'p I>,
    weights: Option<Vec<i64>>,
    modulus: Option<u64>,
    /// With weights: the most that the items can take in, and whether every option sums to just 0.
    total: i128,
    is_even: bool,
    given: Vec<usize>,
    forbidden: Vec<usize>,
}

impl<'p, I> Explanation<'p, I> {
    pub(super) fn new<P, C>(problem: &'p Problem<I, P, C>, reason: Reason) -> Self {
        let (items, given, forbidden) = Default::default();
        let mut new = Explanation {
            items,
            weights: None,
            modulus: None,
            total: 0,
            is_even: false,
            given,
            forbidden,
        };
        match reason {
            Reason::Weights((mut weights, modulus)) => {
                let model = &problem.model;
                new.total = model.capacity(&weights).unwrap_or_default();
                new.is_even =
                    model.options().all(|option| model.weight(option, &weights) == Some(0));
                let weighed = problem.items().zip(&weights).filter(|(_, weight)| **weight != 0);
                new.items = weighed.map(|((item, _), _)| item).collect();
                weights.retain(|&weight| weight != 0);
                new.weights = Some(weights);
                new.modulus = modulus;
            }
            Reason::Core(items, givens) => {
                new.items = items.iter().map(|&item| &problem.items[item as usize]).collect();
                for given in givens {
                    match given {
                        Decision::In(option) => new.given.push(option as usize),
                        Decision::Out(option) => new.forbidden.push(option as usize),
                        Decision::Gives(_) | Decision::Withholds(_) => {}
                    }
                }
            }
        }
        new
    }

    /// The items that have a weight, or else the primary items of the core.
    pub fn items(&self) -> &[&'p I] {
        &self.items
    }

    /// A weight for each of the [`items`](Self::items), which [`Problem::is_refuted_by`] accepts.
    pub fn weights(&self) -> Option<impl Iterator<Item = (&'p I, i64)>> {
        Some(self.items.iter().copied().zip(self.weights.as_ref()?.iter().copied()))
    }

    /// The number modulo which the weights are summed, if any.
    pub fn modulus(&self) -> Option<u64> {
        self.modulus
    }

    /// The given options of a core.
    pub fn given(&self) -> &[usize] {
        &self.given
    }

    /// The forbidden options of a core.
    pub fn forbidden(&self) -> &[usize] {
        &self.forbidden
    }
}

impl<I: fmt::Debug> fmt::Display for Explanation<'_, I> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(weights) = self.weights() else {
            write!(f, "These cannot be met together:")?;
            list(f, "items", &self.items)?;
            list(f, "given options", &self.given)?;
            return list(f, "forbidden options", &self.forbidden);
        };
        let total = self.total;
        let mut kinds = BTreeMap::<_, Vec<_>>::new();
        match self.modulus.map(i128::from) {
            Some(m) => {
                write!(f, "Modulo {m}, each option weighs 0 and the items {}", total.rem_euclid(m))
            }
            None if self.is_even => {
                write!(f, "Each option weighs 0, and the items at most {total}")
            }
            None => write!(f, "Each option weighs 0 or more, and the items at most {total}"),
        }?;
        write!(f, ", with these weights:")?;
        for (item, weight) in weights {
            kinds.entry(weight).or_default().push(item);
        }
        for (weight, items) in kinds.iter().rev() {
            list(f, &format!("{weight:+}"), items)?;
        }
        Ok(())
    }
}

fn list(f: &mut fmt::Formatter<'_>, title: &str, members: &[impl fmt::Debug]) -> fmt::Result {
    let Some((first, rest)) = members.split_first() else { return Ok(()) };
    write!(f, "\n  {title}: {first:?}")?;
    for member in rest.iter().take(NAMED - 1) {
        write!(f, ", {member:?}")?;
    }
    match members.len().checked_sub(NAMED) {
        Some(more @ 1..) => write!(f, " and {more} more"),
        _ => Ok(()),
    }
}
