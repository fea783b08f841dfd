//! All the solutions of a problem. Each call is a pass or two over them, so none is stopped.

use num_bigint::BigUint;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use quadrille::{Count, OwnedSolution};

use crate::call::{Terms, integer, raise};
use crate::stream::{Found, Stream};

#[pyclass(frozen, module = "quadrille._native")]
pub struct Diagram(pub quadrille::Diagram);

#[pymethods]
impl Diagram {
    fn count(&self) -> BigUint {
        integer(self.0.count())
    }

    fn narrowed(
        &self,
        py: Python<'_>,
        given: Vec<usize>,
        forbidden: Vec<usize>,
    ) -> PyResult<Diagram> {
        py.detach(|| self.0.given(given)?.forbid(forbidden)).map(Diagram).map_err(raise)
    }

    fn with_costs(&self, costs: Vec<i64>) -> PyResult<Diagram> {
        self.check_length(costs.len())?;
        Ok(Diagram(self.0.with_costs(|option, ()| costs[option])))
    }

    fn by_size(&self, py: Python<'_>) -> Vec<(usize, BigUint)> {
        py.detach(|| self.0.by_size().iter().map(|(size, count)| (*size, integer(count))).collect())
    }

    fn by_cost(&self, py: Python<'_>) -> Vec<(i128, BigUint)> {
        py.detach(|| self.0.by_cost().iter().map(|(cost, count)| (*cost, integer(count))).collect())
    }

    fn marginals(&self, py: Python<'_>) -> Vec<BigUint> {
        py.detach(|| self.0.marginals().iter().map(integer).collect())
    }

    fn nth(&self, rank: BigUint) -> Option<Vec<usize>> {
        self.0.nth(&rank.to_string().parse::<Count>().ok()?).map(options)
    }

    fn rank(&self, py: Python<'_>, options: Vec<usize>) -> Option<BigUint> {
        py.detach(|| self.0.rank(&options).as_ref().map(integer))
    }

    fn best(&self, py: Python<'_>, most: usize) -> Vec<(i128, Vec<usize>)> {
        py.detach(|| {
            self.0.best(most).into_iter().map(|found| (found.cost(), options(found))).collect()
        })
    }

    fn solutions(&self, terms: Terms) -> PyResult<Stream> {
        let diagram = self.0.clone();
        Stream::new(terms, move |_, show| {
            let _ = diagram.iter().try_for_each(|found| show(Found::Options(options(found))));
            Ok(())
        })
    }

    fn samples(&self, weights: Option<Vec<u64>>, seed: u64, terms: Terms) -> PyResult<Stream> {
        weights.iter().try_for_each(|weights| self.check_length(weights.len()))?;
        let diagram = self.0.clone();
        Stream::new(terms, move |_, show| {
            let show = |found| show(Found::Options(options(found)));
            let _ = match weights {
                Some(weights) => {
                    diagram.weighted_samples(|option, ()| weights[option], seed).try_for_each(show)
                }
                None => diagram.samples(seed).try_for_each(show),
            };
            Ok(())
        })
    }
}

impl Diagram {
    fn check_length(&self, length: usize) -> PyResult<()> {
        match self.0.payloads().len() {
            options if options == length => Ok(()),
            options => Err(PyValueError::new_err(format!(
                "there are {options} options, and {length} numbers"
            ))),
        }
    }
}

fn options(solution: OwnedSolution) -> Vec<usize> {
    solution.options().to_vec()
}
