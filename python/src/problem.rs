//! A problem, whose items and colours are numbers.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use num_bigint::BigUint;
use pyo3::prelude::*;
use quadrille::{Builder, Error, Goal, Settings, Solver, Uniqueness};

use crate::call::{Range, Terms, bounds, integer, raise};
use crate::diagram::Diagram;
use crate::stream::{Found, Stream};

/// An item's number, and how Python shows it.
#[derive(Clone)]
struct Item(usize, Arc<str>);

type Numbered = quadrille::Problem<Item, (), usize>;

/// An item, and its amount if it is primary, or else its colour from 1, or 0 for none.
type Entry = (usize, usize);

/// The given options, the forbidden ones, and whether classes are asked for.
#[derive(Clone, FromPyObject)]
pub struct Narrowing(Vec<usize>, Vec<usize>, bool);

/// The text, the items, their weights, the modulus, and the given and the forbidden options.
type Explanation = (String, Vec<usize>, Option<Vec<i64>>, Option<u64>, Vec<usize>, Vec<usize>);

#[pyclass(frozen, module = "quadrille._native")]
pub struct Problem(Arc<Numbered>);

#[pymethods]
impl Problem {
    /// An item without bounds is secondary.
    #[new]
    fn new(
        py: Python<'_>,
        items: Vec<(String, Option<Range>)>,
        options: Vec<Vec<Entry>>,
        costs: Vec<i64>,
    ) -> PyResult<Problem> {
        let build = || {
            let mut builder = Builder::with_colours();
            let mut names = Vec::new();
            for (number, (name, range)) in items.iter().enumerate() {
                names.push(Item(number, name.as_str().into()));
                match range {
                    Some(range) => builder.primary_times([names[number].clone()], bounds(*range)),
                    None => builder.secondary([names[number].clone()]),
                };
            }
            for (number, entries) in options.iter().enumerate() {
                let mut option =
                    builder.option((), []).cost(costs.get(number).copied().unwrap_or(0));
                for &(item, value) in entries {
                    let name = names[item].clone();
                    option = match (items[item].1, value) {
                        (Some(_), amount) => option.amount(name, amount),
                        (None, 0) => option.items([name]),
                        (None, colour) => option.colour(name, colour),
                    };
                }
            }
            builder.build()
        };
        Ok(Problem(Arc::new(py.detach(build).map_err(raise)?)))
    }

    fn first(
        &self,
        py: Python<'_>,
        narrowing: Narrowing,
        terms: Terms,
    ) -> PyResult<Option<Vec<usize>>> {
        terms.run(py, |settings| {
            Ok(solver(&self.0, &narrowing, settings).first()?.map(|s| s.options().to_vec()))
        })
    }

    fn count(&self, py: Python<'_>, narrowing: Narrowing, terms: Terms) -> PyResult<BigUint> {
        terms.run(py, |settings| Ok(integer(&solver(&self.0, &narrowing, settings).count()?)))
    }

    fn is_unique(&self, py: Python<'_>, narrowing: Narrowing, terms: Terms) -> PyResult<bool> {
        let is_one = |uniqueness| matches!(uniqueness, Uniqueness::One(_));
        terms.run(py, |settings| solver(&self.0, &narrowing, settings).uniqueness().map(is_one))
    }

    fn best(
        &self,
        py: Python<'_>,
        most: usize,
        maximises: bool,
        narrowing: Narrowing,
        terms: Terms,
    ) -> PyResult<Vec<(i128, Vec<usize>)>> {
        terms.run(py, |settings| {
            let solver = solver(&self.0, &narrowing, settings);
            let solver = if maximises { solver.maximise() } else { solver.minimise() };
            let report = solver.solve(Goal::Best(most))?.complete()?;
            Ok(report
                .solutions()
                .iter()
                .map(|found| (found.cost(), found.options().to_vec()))
                .collect())
        })
    }

    fn sample(
        &self,
        py: Python<'_>,
        draws: usize,
        narrowing: Narrowing,
        terms: Terms,
    ) -> PyResult<Vec<Vec<usize>>> {
        terms.run(py, |settings| {
            let report =
                solver(&self.0, &narrowing, settings).solve(Goal::Sample(draws))?.complete()?;
            Ok(report.solutions().iter().map(|found| found.options().to_vec()).collect())
        })
    }

    fn solutions(&self, narrowing: Narrowing, terms: Terms) -> PyResult<Stream> {
        let problem = self.0.clone();
        Stream::new(terms, move |settings, show| {
            let solver = solver(&problem, &narrowing, settings);
            solver
                .visit(|found| show(Found::Options(found.options().to_vec())))?
                .complete()
                .map(drop)
        })
    }

    fn explain(
        &self,
        py: Python<'_>,
        narrowing: Narrowing,
        terms: Terms,
    ) -> PyResult<Option<Explanation>> {
        // An explanation that is cut short is true but long, so it gets no first try.
        terms.run_once(py, |settings| {
            Ok(solver(&self.0, &narrowing, settings).explain()?.map(|why| {
                let items = why.items().iter().map(|item| item.0).collect();
                let weights = why.weights().map(|all| all.map(|(_, weight)| weight).collect());
                (
                    why.to_string(),
                    items,
                    weights,
                    why.modulus(),
                    why.given().into(),
                    why.forbidden().into(),
                )
            }))
        })
    }

    fn diagram(&self, py: Python<'_>, narrowing: Narrowing, terms: Terms) -> PyResult<Diagram> {
        terms.run(py, |settings| solver(&self.0, &narrowing, settings).diagram().map(Diagram))
    }

    fn violations(&self, options: Vec<usize>) -> Vec<String> {
        self.0.violations(&options).iter().map(ToString::to_string).collect()
    }
}

fn solver<'p>(
    problem: &'p Numbered,
    narrowing: &Narrowing,
    settings: Settings,
) -> Solver<'p, Item, (), usize> {
    let Narrowing(given, forbidden, has_classes) = narrowing;
    let solver = problem
        .solver()
        .given(given.iter().copied())
        .forbid(forbidden.iter().copied())
        .with(settings);
    if *has_classes { solver.up_to_isomorphism() } else { solver }
}

/// The items with their bounds; each option's items with their colours and amounts; the costs; and the warnings.
type Parts = (
    Vec<(String, Option<Range>)>,
    Vec<Vec<(String, Option<String>, usize)>>,
    Vec<i64>,
    Vec<String>,
);

#[pyfunction]
pub fn read_dlx(py: Python<'_>, bytes: &[u8]) -> PyResult<Parts> {
    let loaded = py
        .detach(|| quadrille::format::read_dlx(bytes))
        .map_err(|error| raise(Error::from(error)))?;
    let problem = loaded.problem();
    let range = |bounds: quadrille::Bounds| (bounds.lower(), bounds.upper());
    let items = problem.items().map(|(name, bounds)| (name.clone(), bounds.map(range))).collect();
    let mut options = Vec::new();
    let mut costs = Vec::new();
    for option in 0..problem.option_count() {
        let terms = problem
            .option(option)
            .into_iter()
            .flatten()
            .zip(problem.amounts(option).into_iter().flatten());
        options.push(
            terms.map(|((item, colour), amount)| (item.clone(), colour.cloned(), amount)).collect(),
        );
        costs.extend(problem.cost(option));
    }
    Ok((items, options, costs, loaded.warnings().iter().map(ToString::to_string).collect()))
}

impl PartialEq for Item {
    fn eq(&self, other: &Item) -> bool {
        self.0 == other.0
    }
}

impl Eq for Item {}

impl Hash for Item {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.hash(state);
    }
}

impl fmt::Debug for Item {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.1)
    }
}
