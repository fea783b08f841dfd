//! The calls that ask a solver's question.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::automorphisms::Automorphisms;
use super::diagram::Diagram;
use super::explanation::Explanation;
use super::iterator::{Solutions, TrySolutions};
use super::question::Question;
use super::solver::Solver;
use crate::engine::Compiled;
use crate::methods::Goal;
use crate::solver::api::{Error, Report, Solution, Uniqueness};
use crate::solver::goals::{self, Backbone, Estimate};
use crate::solver::limits::Limits;
use crate::solver::session::{Session, Subject};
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
        let report = self.question().run(Goal::Count, None, false)?;
        Ok(report.complete()?.count.unwrap_or_default())
    }

    /// Whether there is no solution, exactly one, or more.
    ///
    /// # Errors
    /// Those of [`solve`](Self::solve), and [`Error::Stopped`] at a limit.
    pub fn uniqueness(&self) -> Result<Uniqueness<Solution<'p, I, P, C>>, Error> {
        let mut found = self.solve(Goal::Several(2))?.complete()?.solutions.into_iter();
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
        let query = self.question().query()?;
        let subject = goals::subject(&query, &self.settings, ("backbone", 0))?;
        goals::backbone(&query, &mut Session::open(&self.settings, subject)?)
    }

    /// Says why there is no solution, or gives `None` if there is one.
    ///
    /// The reason is a weight for each item where arithmetic is enough, and otherwise a few items and
    /// givens that cannot be met together. Making those fewer takes up to a second or two more than
    /// a few refutations would, and ends at a limit.
    ///
    /// ```
    /// let mut builder = quadrille::Builder::new();
    /// builder.primary(["Ann", "Bob", "Cy"]).secondary(["desk", "bench"]);
    /// for who in ["Ann", "Bob", "Cy"] {
    ///     builder.option((), [who, "desk"]);
    ///     builder.option((), [who, "bench"]);
    /// }
    /// let seats = builder.build()?;
    ///
    /// let why = seats.solver().explain()?.expect("there are too few seats");
    /// assert!(why.to_string().ends_with(r#"-1: "Ann", "Bob", "Cy""#));
    /// assert!(seats.is_refuted_by(why.weights().expect("it is a count"), why.modulus()));
    /// # Ok::<(), quadrille::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the question has a mistake in it, and [`Error::Stopped`] at a limit that comes before any reason.
    #[doc(alias = "why", alias = "core", alias = "infeasible")]
    pub fn explain(&self) -> Result<Option<Explanation<'p, I>>, Error> {
        let query = self.question().query()?;
        let subject = Subject::new("cover", 0);
        let reason = goals::explain(&query, &mut Session::unsaved(&self.settings, subject)?)?;
        Ok(reason.map(|reason| Explanation::new(self.problem, reason)))
    }

    /// Pursues a goal. If a limit stops it, the report says so and keeps what was found.
    ///
    /// # Errors
    /// If the question has a mistake in it, a forced engine cannot answer it, a best cost
    /// overflows, or a checkpoint cannot be used.
    pub fn solve(&self, goal: Goal) -> Result<Report<Solution<'p, I, P, C>>, Error> {
        Ok(self.dress(self.question().run(goal, None, true)?))
    }

    /// A lazy iterator over the solutions. It searches on the calling thread.
    ///
    /// # Errors
    /// Those of [`solve`](Self::solve). An iterator could not say that it was stopped, so limits,
    /// cancellation and checkpoints are refused: use [`try_solutions`](Self::try_solutions) or
    /// [`visit`](Self::visit) with them.
    pub fn solutions(&self) -> Result<Solutions<'p, I, P, C>, Error> {
        let (query, settings) = self.question().prepare(true)?;
        Solutions::new(self.problem, query, &settings)
    }

    /// Like [`solutions`](Self::solutions), but it obeys limits and cancellation: its last item is
    /// then [`Error::Stopped`]. A time limit runs from this call.
    ///
    /// ```
    /// use quadrille::{Builder, Error, Settings};
    ///
    /// let mut builder = Builder::new();
    /// builder.primary_times(["any"], ..);
    /// for option in 0..64 {
    ///     builder.option(option, ["any"]);
    /// }
    /// let subsets = builder.build()?;
    ///
    /// let solver = subsets.solver().with(Settings::new().node_limit(1000));
    /// assert!(matches!(solver.try_solutions()?.last(), Some(Err(Error::Stopped { .. }))));
    /// # Ok::<(), quadrille::Error>(())
    /// ```
    ///
    /// # Errors
    /// Those of [`solve`](Self::solve). A checkpoint is refused.
    pub fn try_solutions(&self) -> Result<TrySolutions<'p, I, P, C>, Error> {
        let (query, settings) = self.question().prepare(true)?;
        TrySolutions::new(self.problem, query, &settings)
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
        Ok(self.dress(self.question().run(Goal::All, Some(&mut self.adapt(visitor)), true)?))
    }

    /// Shows `visitor` the draws of [`Goal::Sample`] as they are made, until it breaks. They are not
    /// kept, so there may be any number. A seed gives the same draws under any engine and threads,
    /// and a longer sample begins with a shorter one.
    ///
    /// A checkpoint saves the count that comes first. A run that resumes shows every draw again.
    ///
    /// # Errors
    /// Those of [`solve`](Self::solve).
    pub fn sample(
        &self,
        draws: usize,
        visitor: impl FnMut(&Solution<'p, I, P, C>) -> ControlFlow<()> + Send,
    ) -> Result<Report<Solution<'p, I, P, C>>, Error>
    where
        Problem<I, P, C>: Sync,
    {
        let visitor = &mut self.adapt(visitor);
        Ok(self.dress(self.question().run(Goal::Sample(draws), Some(visitor), true)?))
    }

    /// Compiles all the solutions into a [`Diagram`].
    ///
    /// Its size goes with the problem's *width*: how much must be known of one part of a solution in
    /// order to complete it. A problem that is too wide for that is listed, as is one with a hook, a
    /// projection or classes, and so must have few enough solutions.
    ///
    /// # Errors
    /// If the question has a mistake in it, or has a checkpoint or a shard. [`Error::OutOfMemory`] if the
    /// diagram would pass [`Settings::memory`](crate::Settings::memory), and [`Error::Stopped`] at a limit.
    #[doc(alias = "zdd", alias = "compile")]
    pub fn diagram(&self) -> Result<Diagram<P>, Error>
    where
        P: Clone,
    {
        let graph = self.question().compile()?;
        Ok(Diagram::new(graph, self.problem.payloads().into(), &self.problem.model.costs))
    }

    /// Finds every symmetry of the question, for its order and the sizes of its classes.
    ///
    /// # Errors
    /// If the question has a mistake in it, or the whole group is too hard to find, and
    /// [`Error::Stopped`] at a limit.
    pub fn automorphisms(&self) -> Result<Automorphisms, Error> {
        Automorphisms::of(&self.question().query()?, &self.settings, &Limits::start(&self.settings))
    }

    /// Predicts the search for a [count](Self::count), from about a second of seeded random probes.
    ///
    /// # Errors
    /// Those of [`solve`](Self::solve), and [`Error::Stopped`] at a limit.
    pub fn estimate(&self) -> Result<Estimate, Error> {
        self.estimate_for(Goal::Count)
    }

    /// Like [`estimate`](Self::estimate), for the first solution, a list, or any kind of count.
    ///
    /// # Errors
    /// The same, and if it is another goal.
    pub fn estimate_for(&self, goal: Goal) -> Result<Estimate, Error> {
        let (query, settings) = self.question().prepare(true)?;
        goals::estimate(&query, &settings, goal)
    }

    fn question(&self) -> Question<'_, 'p> {
        let kept = self.problem.compiled.get_or_init(|| Arc::new(Compiled::default()));
        Question {
            model: &self.problem.model,
            compiled: kept.clone().downcast().unwrap_or_default(),
            request: &self.request,
            settings: &self.settings,
        }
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
        let mut solution = Solution::new(self.problem, &[]);
        let mut last = Vec::new();
        move |options| {
            solution.change(&mut last, options);
            visitor(&solution)
        }
    }
}

/// The searches of a session. Its settings take the place of the solver's.
impl Session {
    /// Like [`Solver::solve`].
    ///
    /// # Errors
    /// The same.
    pub fn solve<'p, I, P, C>(
        &mut self,
        solver: &Solver<'p, I, P, C>,
        goal: Goal,
    ) -> Result<Report<Solution<'p, I, P, C>>, Error> {
        Ok(solver.dress(solver.question().answer(self, goal, None)?))
    }

    /// Like [`Solver::visit`].
    ///
    /// # Errors
    /// The same.
    pub fn visit<'p, I, P, C>(
        &mut self,
        solver: &Solver<'p, I, P, C>,
        visitor: impl FnMut(&Solution<'p, I, P, C>) -> ControlFlow<()> + Send,
    ) -> Result<Report<Solution<'p, I, P, C>>, Error>
    where
        Problem<I, P, C>: Sync,
    {
        let visitor = &mut solver.adapt(visitor);
        Ok(solver.dress(solver.question().answer(self, Goal::All, Some(visitor))?))
    }

    /// Like [`Solver::sample`].
    ///
    /// # Errors
    /// The same.
    pub fn sample<'p, I, P, C>(
        &mut self,
        solver: &Solver<'p, I, P, C>,
        draws: usize,
        visitor: impl FnMut(&Solution<'p, I, P, C>) -> ControlFlow<()> + Send,
    ) -> Result<Report<Solution<'p, I, P, C>>, Error>
    where
        Problem<I, P, C>: Sync,
    {
        let visitor = &mut solver.adapt(visitor);
        Ok(solver.dress(solver.question().answer(self, Goal::Sample(draws), Some(visitor))?))
    }

    /// Like [`Solver::estimate`], in the time that is left.
    ///
    /// # Errors
    /// The same.
    pub fn estimate<I, P, C>(&self, solver: &Solver<'_, I, P, C>) -> Result<Estimate, Error> {
        self.estimate_for(solver, Goal::Count)
    }

    /// Like [`Solver::estimate_for`], in the time that is left.
    ///
    /// # Errors
    /// The same.
    pub fn estimate_for<I, P, C>(
        &self,
        solver: &Solver<'_, I, P, C>,
        goal: Goal,
    ) -> Result<Estimate, Error> {
        let settings = self.limits().apply(self.settings.clone());
        let query = solver.question().query_in(self, true)?;
        let mut estimate = goals::estimate(&query, &settings, goal)?;
        estimate.fingerprint = self.subject.problem;
        Ok(estimate)
    }
}
