//! The calls that ask a solver's question.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::goals::Task;
use super::query::Query;
use super::{
    Backbone, Error, Estimate, Goal, Job, Report, Solution, Solutions, Solver, Uniqueness,
};
use crate::engine::Compiled;
use crate::{Count, Problem};

impl<'p, I, P, C> Solver<'p, I, P, C> {
    /// One solution, or `None` if there is none.
    ///
    /// # Errors
    /// Those of [`solve`](Self::solve), and [`Error::Stopped`] at a limit.
    pub fn first(&self) -> Result<Option<Solution<'p, I, P, C>>, Error> {
        Ok(self.solve(Goal::First)?.complete()?.solutions.pop())
    }

    /// The exact number of solutions.
    ///
    /// # Errors
    /// Those of [`solve`](Self::solve), and [`Error::Stopped`] at a limit.
    pub fn count(&self) -> Result<Count, Error> {
        Ok(self.run(Task::Count { witness: false })?.complete()?.count.unwrap_or_default())
    }

    /// Whether there is no solution, exactly one, or more.
    ///
    /// # Errors
    /// Those of [`solve`](Self::solve), and [`Error::Stopped`] at a limit.
    pub fn uniqueness(&self) -> Result<Uniqueness<Solution<'p, I, P, C>>, Error> {
        let mut found = self.run(Task::Find(2))?.complete()?.solutions.into_iter();
        Ok(match (found.next(), found.next()) {
            (None, _) => Uniqueness::None,
            (Some(one), None) => Uniqueness::One(one),
            (Some(one), Some(other)) => Uniqueness::Several(one, other),
        })
    }

    /// The options that are in every solution and those in none, or `None` if there is no solution.
    ///
    /// # Errors
    /// Those of [`solve`](Self::solve), and [`Error::Stopped`] at a limit.
    #[doc(alias = "hint")]
    pub fn backbone(&self) -> Result<Option<Backbone>, Error> {
        let query = self.query()?;
        query.backbone(&mut query.open(&self.settings, "backbone", 0)?)
    }

    /// Pursues a goal. If a limit stops it, the report says so and keeps what was found.
    ///
    /// # Errors
    /// If the question has a mistake in it, a forced engine cannot answer it, a best cost
    /// overflows, or a checkpoint cannot be used.
    pub fn solve(&self, goal: Goal) -> Result<Report<Solution<'p, I, P, C>>, Error> {
        self.run(goal.into())
    }

    /// A lazy iterator over the solutions. It searches on the calling thread.
    ///
    /// # Errors
    /// Those of [`solve`](Self::solve). An iterator could not say that it was stopped, so limits,
    /// cancellation and checkpoints are refused: use [`visit`](Self::visit) with them.
    pub fn solutions(&self) -> Result<Solutions<'p, I, P, C>, Error> {
        Solutions::new(self.problem, self.query()?, &self.settings)
    }

    /// Shows each solution to `visitor`, until it breaks. Nothing is allocated for a solution. All
    /// threads search, and one at a time calls the visitor.
    ///
    /// After a crash, a run that resumes from a checkpoint repeats the solutions that were shown
    /// since the last save. After any other stop it repeats none.
    ///
    /// # Errors
    /// Those of [`solve`](Self::solve).
    pub fn visit(
        &self,
        visitor: impl FnMut(&Solution<'p, I, P, C>) -> ControlFlow<()> + Send,
    ) -> Result<Report<Solution<'p, I, P, C>>, Error>
    where
        Problem<I, P, C>: Sync,
    {
        self.run(Task::Visit(&mut self.adapt(visitor)))
    }

    /// Predicts the size of the whole search, from about a second of seeded random probes.
    ///
    /// # Errors
    /// Those of [`solve`](Self::solve), and [`Error::Stopped`] at a limit.
    pub fn estimate(&self) -> Result<Estimate, Error> {
        self.query()?.estimate(&self.settings)
    }

    /// Like `solve`, as a part of a larger job. The job's settings take the place of the solver's.
    pub(crate) fn solve_in(
        &self,
        job: &mut Job<'_>,
        goal: Goal,
    ) -> Result<Report<Solution<'p, I, P, C>>, Error> {
        Ok(self.dress(self.query()?.answer(job, goal.into())?))
    }

    /// Like `visit`, as a part of a larger job.
    pub(crate) fn visit_in(
        &self,
        job: &mut Job<'_>,
        visitor: impl FnMut(&Solution<'p, I, P, C>) -> ControlFlow<()> + Send,
    ) -> Result<Report<Solution<'p, I, P, C>>, Error>
    where
        Problem<I, P, C>: Sync,
    {
        Ok(self.dress(self.query()?.answer(job, Task::Visit(&mut self.adapt(visitor)))?))
    }

    fn run(&self, task: Task<'_>) -> Result<Report<Solution<'p, I, P, C>>, Error> {
        Ok(self.dress(self.query()?.run(&self.settings, task)?))
    }

    fn query(&self) -> Result<Query<'p>, Error> {
        let kept = self.problem.compiled.get_or_init(|| Arc::new(Compiled::default()));
        Query::new(&self.problem.model, kept.clone().downcast().unwrap_or_default(), &self.request)
    }

    fn dress(&self, report: Report<Vec<u32>>) -> Report<Solution<'p, I, P, C>> {
        report.map(|options| Solution::new(self.problem, &options))
    }

    fn adapt<V>(
        &self,
        mut visitor: V,
    ) -> impl FnMut(&[u32]) -> ControlFlow<()> + use<'p, I, P, C, V>
    where
        V: FnMut(&Solution<'p, I, P, C>) -> ControlFlow<()>,
    {
        let (mut solution, mut last) = (Solution::new(self.problem, &[]), Vec::new());
        move |options| {
            solution.change(&mut last, options);
            visitor(&solution)
        }
    }
}
