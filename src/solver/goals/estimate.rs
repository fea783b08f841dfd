//! Predicting the size of a search by random probes, after Knuth (1975).
//!
//! A probe searches for a moment, picks one of the open cubes, and goes on in that
//! alone, until one is finished. What it meets is weighted by the inverse of the chance of getting
//! there, so its total is an unbiased estimate. Probes use the real engine, with all its pruning.

use std::ops::ControlFlow;

use crate::engine::{Budget, Cube};
use crate::methods::Goal;
use crate::random::Random;
use crate::solver::api::{Error, Settings};
use crate::solver::limits::Clock;
use crate::solver::query::Query;
use crate::solver::search::{Collector, OneAtATime, Outcome, Search, threads};
use crate::solver::session::{Session, Subject};

/// A prediction of a search. See [`Solver::estimate`](crate::Solver::estimate).
///
/// It comes from a moment of the real search, and then from random probes of backtracking's tree. For
/// an optimum it is rough, since it assumes the best value found in that moment.
#[derive(Clone, Debug, PartialEq)]
pub struct Estimate {
    nodes: f64,
    nodes_error: f64,
    solutions: f64,
    solutions_error: f64,
    seconds: Option<f64>,
    probes: u64,
    pub(in crate::solver) fingerprint: u128,
}

impl Estimate {
    /// The number of nodes.
    pub fn nodes(&self) -> f64 {
        self.nodes
    }

    /// The standard error of [`nodes`](Self::nodes) and of [`seconds`](Self::seconds), as a
    /// fraction of them. A lopsided tree can be much larger than its probes suggest.
    pub fn nodes_error(&self) -> f64 {
        self.nodes_error
    }

    /// The number of solutions.
    pub fn solutions(&self) -> f64 {
        self.solutions
    }

    /// The standard error of [`solutions`](Self::solutions), as a fraction of it. It is infinite if
    /// no probe met a solution, since rare ones are easily missed.
    pub fn solutions_error(&self) -> f64 {
        self.solutions_error
    }

    /// The time on this machine with all its threads, or `None` without the feature `clock`.
    pub fn seconds(&self) -> Option<f64> {
        self.seconds
    }

    /// The number of probes. It is 0 if the search was so short that it was run, and all is exact.
    pub fn probes(&self) -> u64 {
        self.probes
    }

    /// A hash of the problem.
    pub fn fingerprint(&self) -> u128 {
        self.fingerprint
    }

    /// The same, with the solutions that another estimate predicts. It is for an
    /// [adapter](crate::adapter) whose searches have [found](Session::spent) an optimum.
    pub fn with_solutions_of(self, other: &Estimate) -> Estimate {
        let Estimate { solutions, solutions_error, probes, .. } = *other;
        Estimate { solutions, solutions_error, probes, ..self }
    }

    fn exact(nodes: u64, seconds: Option<f64>, fingerprint: u128) -> Estimate {
        let nodes = nodes as f64;
        let nodes_error = 0.0;
        let solutions = 0.0;
        let solutions_error = 0.0;
        Estimate { nodes, nodes_error, solutions, solutions_error, seconds, probes: 0, fingerprint }
    }
}

impl Session {
    /// The nodes and the time that it has spent, as an exact estimate with no solutions.
    pub fn spent(&self) -> Estimate {
        Estimate::exact(self.account.nodes, self.account.seconds(), self.subject.problem)
    }
}

/// The sum and the sum of squares of some estimates.
#[derive(Default)]
struct Moments(f64, f64);

impl Moments {
    fn add(&mut self, value: f64) {
        self.0 += value;
        self.1 += value * value;
    }

    /// The mean, and its relative standard error.
    fn mean(&self, n: u64) -> (f64, f64) {
        let n = n as f64;
        let Moments(sum, squares) = self;
        let error = ((n * squares / (sum * sum) - 1.0).max(0.0) / (n - 1.0)).sqrt();
        (sum / n, if *sum > 0.0 && squares.is_finite() { error } else { f64::INFINITY })
    }
}

/// Predicts the pursuit of a goal: the first solution, or any goal that goes through them all.
pub(in crate::solver) fn estimate(
    query: &Query,
    settings: &Settings,
    goal: Goal,
) -> Result<Estimate, Error> {
    if goal != Goal::First && !goal.counts() {
        return Err(Error::invalid("only a first solution, a count or a list can be estimated"));
    }
    settings.check()?;
    super::breakdown::check(query, goal)?;
    let threads = threads::count(settings.threads);
    let session = &mut Session::unsaved(&settings.clone().threads(1), Subject::new("estimate", 0))?;
    let mut limit = i128::MAX;
    let mut first = None;
    if query.sense.is_some() || goal == Goal::First {
        let one = if query.sense.is_some() { Goal::Best(1) } else { Goal::First };
        let Outcome { totals, stop, .. } = pilot(query, session, one, limit)?;
        if let Some(best) = totals.kept.first().filter(|_| query.sense.is_some()) {
            limit = best.cost;
        }
        let is_settled = stop.is_none() && session.shard().is_none();
        first = is_settled.then(|| session.spent());
    }
    let pass = if goal == Goal::First { Goal::Count } else { goal };
    let mut whole = whole_pass(query, session, (pass, limit), threads)?;
    match first {
        Some(first) if goal == Goal::First => whole = first.with_solutions_of(&whole),
        Some(first) => {
            whole.nodes += first.nodes;
            whole.seconds = whole.seconds.zip(first.seconds).map(|(pass, first)| pass + first);
        }
        // The solutions are taken to be spread evenly through the tree.
        None if goal == Goal::First && query.sense.is_none() => {
            whole.nodes /= whole.solutions + 1.0;
            whole.seconds = whole.seconds.map(|seconds| seconds / (whole.solutions + 1.0));
            whole.nodes_error += if whole.solutions > 0.0 { 1.0 } else { 0.0 };
        }
        None => {}
    }
    Ok(Estimate { fingerprint: query.model.fingerprint(), ..whole })
}

/// Runs the real search for a moment.
fn pilot(query: &Query, session: &mut Session, goal: Goal, limit: i128) -> Result<Outcome, Error> {
    let ignore = &mut |_: &[u32]| ControlFlow::Continue(());
    let receiver = OneAtATime::new(ignore, None, false);
    let run = |side: &mut Session| {
        let search = Search::new(query, side, goal, limit);
        search.run(side, None, (goal == Goal::All).then_some(&receiver as _))
    };
    let budget = Budget::work(session.settings.tuning.last_slice);
    session.attempt_for(budget, |side| side.assisted(run))
}

/// Predicts a search through all the solutions within a limit on cost.
fn whole_pass(
    query: &Query,
    session: &mut Session,
    (goal, limit): (Goal, i128),
    threads: usize,
) -> Result<Estimate, Error> {
    let clock = Clock::start();
    let work_before = session.account.total_work();
    let Outcome { totals, stop, seconds: racing, forecast, .. } =
        pilot(query, session, goal, limit)?;
    let mut estimate = Estimate::exact(totals.nodes, clock.seconds(), 0);
    estimate.solutions = totals.count.to_f64();
    if stop.is_none() && session.shard().is_none() {
        return Ok(estimate);
    }
    let work = (session.account.total_work() - work_before) as f64;
    let (nodes, solutions, probes) = probe(&Search::new(query, session, goal, limit), session)?;
    // The whole is this many times the pilot, by backtracking or by a method that expects to be quicker.
    let by_tree = nodes.0 / estimate.nodes.max(1.0);
    let by_forecast = forecast.filter(|_| session.shard().is_none()).map(|all| all / work);
    let times = match by_forecast {
        Some(times) if times < by_tree => times.max(1.0),
        _ => by_tree,
    };
    let planning = estimate.seconds.zip(racing).map(|(all, racing)| all - racing);
    Ok(Estimate {
        nodes: if times == by_tree { nodes.0 } else { times * estimate.nodes },
        nodes_error: if times == by_tree { nodes.1 } else { FORECAST_ERROR },
        solutions: solutions.0,
        solutions_error: solutions.1,
        seconds: planning.zip(racing).map(|(plan, racing)| plan + racing * times / threads as f64),
        probes,
        ..estimate
    })
}

/// A method's own forecast is often out by this fraction.
const FORECAST_ERROR: f64 = 1.0;

/// A mean, and its relative standard error.
type Mean = (f64, f64);

/// The nodes and the solutions of backtracking's tree, and the number of probes that they come from.
fn probe(search: &Search<'_>, session: &mut Session) -> Result<(Mean, Mean, u64), Error> {
    let tuning = &search.task.setup.tuning;
    let pieces = search.final_cubes(session).unwrap_or_default();
    let mut backtracker = search.task.backtracker();
    let mut collector = Collector::counting(search);
    let mut random = Random::new(session.settings.seed);
    let (mut nodes, mut solutions) = <(Moments, Moments)>::default();
    let mut probes = 0;
    let mut work = 0;
    while probes < 8 || work < 6 * tuning.last_slice && probes < 1 << 14 {
        let mut sums = (0.0, 0.0);
        let mut next = pick(&pieces, &mut random);
        while session.account.check().is_none()
            && let Some((mut cube, weight)) = next.take()
        {
            collector.begin(&cube);
            let budget = Budget { work: tuning.first_slice / 16 + 1, ..session.account.budget() };
            let spent = backtracker.run(&mut cube, budget, &mut collector);
            session.account.spend("probes", spent.nodes, spent.work);
            sums.0 += weight * spent.nodes as f64;
            sums.1 += weight * collector.end(spent.solutions).to_f64();
            work += spent.work;
            if !spent.finished {
                let chance = cube.narrow(&mut random);
                next = Some((cube, (weight / chance).min(f64::MAX)));
            }
        }
        if let Some(reason) = session.account.check() {
            return Err(Error::stopped(reason));
        }
        nodes.add(sums.0);
        solutions.add(sums.1);
        probes += 1;
    }
    Ok((nodes.mean(probes), solutions.mean(probes), probes))
}

/// A random piece, and the inverse of its chance. The pieces' shares add up to 1.
fn pick(pieces: &[Cube], random: &mut Random) -> Option<(Cube, f64)> {
    let mut point = random.fraction();
    let mut picked = pieces.last()?;
    for piece in pieces {
        point -= piece.mass;
        if point < 0.0 {
            picked = piece;
            break;
        }
    }
    Some((picked.clone(), 1.0 / picked.mass))
}
