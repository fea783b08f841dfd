//! An answer with a [proof](crate::proof): first the answer, by any means, and then the proof of it.

use super::answer::answer;
use crate::engine::{Decision, Tuning};
use crate::format::Opb;
use crate::limits;
use crate::methods::{Engine, Goal};
use crate::problem::Sense;
use crate::proof::{
    Claim, Conclusion, Log, Objective, Outcome, PROVERS, Prover, Start, prove_bound,
};
use crate::solver::api::{Error, Report, Settings};
use crate::solver::query::{ProofRequest, Query};
use crate::solver::session::{Session, Subject};
use crate::solver::store::ProofFiles;
use crate::work::WorkBudget;

type Answer = Report<Vec<u32>>;

/// What is left to do after the race.
enum Plan {
    /// This prover comes to a contradiction.
    Refute(Engine, Start),
    /// A solution is the whole proof.
    Show,
    /// Only the bounds of an optimum can be proved in time.
    Bound,
}

pub(in crate::solver) fn run(
    query: &Query<'_>,
    settings: &Settings,
    goal: Goal,
    request: &ProofRequest,
) -> Result<Answer, Error> {
    check(query, settings, goal)?;
    let mut session = Session::unsaved(settings, Subject::new("cover", query.model.fingerprint()))?;
    // A stem that cannot be written is an error before any search.
    drop(ProofFiles::create(&request.stem)?);
    let mut report = find(query, &mut session, goal)?;
    let mut plan = match (report.is_complete(), query.sense) {
        (true, None) if goal == Goal::First && report.solution().is_some() => Some(Plan::Show),
        (true, _) => race(query, &mut session, &mut report)?
            .map(|(engine, start)| Plan::Refute(engine, start)),
        (false, _) => None,
    };
    while !report.has_proof {
        let Some(next) = plan.take().or(query.sense.map(|_| Plan::Bound)) else { break };
        write(query, &mut session, request, next, &mut report)?;
    }
    report.stop = report.stop.or(session.account.stop).filter(|_| !is_settled(query, &report));
    session.close(report, |_| Vec::new())
}

fn check(query: &Query<'_>, settings: &Settings, goal: Goal) -> Result<(), Error> {
    let fault = if !matches!(goal, Goal::First | Goal::Count) {
        "only a solution or the lack of one, an optimum and a count can be proved"
    } else if goal == Goal::Count && query.sense.is_some() {
        "one proof cannot show both an optimum and a count: ask for each on its own, the count at a \
         fixed size"
    } else if !query.pruners.is_empty() || query.guide.projects() || query.has_classes() {
        "an answer under a hook, a projection or classes cannot be proved"
    } else if settings.is_stored() {
        "a search that is saved or sharded cannot be proved"
    } else if !PROVERS.iter().any(|&(engine, _, lists)| {
        settings.engines.allows(engine) && (lists || goal != Goal::Count)
    }) {
        "none of these engines can write this proof: use the engine auto"
    } else {
        return Ok(());
    };
    Err(Error::invalid(fault))
}

/// The answer that is to be proved. An incumbent is taken to be the best, until a prover beats it.
fn find(query: &Query<'_>, session: &mut Session, goal: Goal) -> Result<Answer, Error> {
    let obeys = |options: &&Vec<u32>| {
        query.givens.iter().all(|given| match given {
            Decision::In(option) => options.contains(option),
            Decision::Out(option) => !options.contains(option),
            Decision::Gives(_) | Decision::Withholds(_) => false,
        })
    };
    if let Some(start) = query.incumbent.as_ref().filter(obeys).filter(|_| query.sense.is_some()) {
        let value = query.model.total_cost(start).try_into().map_err(|_| Error::Overflow)?;
        return Ok(Report {
            solutions: vec![start.clone()],
            value: Some(value),
            ..Report::default()
        });
    }
    let most = limits::PROVED_SOLUTIONS;
    let own = session.settings.solution_limit;
    session.settings.solution_limit = own.into_iter().chain([most + 1]).min();
    session.settings.gap = 0.0;
    let report = session.assisted(|session| answer(query, session, goal, None))?;
    if report.count().is_some_and(|count| *count > most) {
        return Err(Error::invalid(format!(
            "there are more than {most} solutions, which is too many for a proof to list"
        )));
    }
    Ok(report)
}

/// That there is no solution but those of the report.
fn claim<'q>(query: &'q Query<'_>, tuning: &'q Tuning, report: &Answer) -> Claim<'q> {
    let best = query.sense.zip(report.solution());
    Claim {
        model: query.model,
        givens: &query.givens,
        objective: best.map(|(sense, best)| Objective::below(query.model, sense, query.cost(best))),
        lists: report.count().is_some_and(|count| !count.is_zero()),
        tuning,
    }
}

/// The prover that proves the report soonest, or `None` if the session is stopped first.
fn race(
    query: &Query<'_>,
    session: &mut Session,
    report: &mut Answer,
) -> Result<Option<(Engine, Start)>, Error> {
    let tuning = session.settings.tuning.clone();
    let claim = claim(query, &tuning, report);
    let mut provers = Vec::new();
    for (engine, start, lists) in PROVERS {
        if session.settings.engines.allows(engine) && (lists || !claim.lists) {
            provers.push((engine, start, start(&claim)));
        }
    }
    // A race would list everything twice. The programme pays where the budget rule has no needs to price.
    let is_packing = query.model.items.iter().filter(|item| item.lo > 0).count() <= 1;
    let lister = if is_packing { provers.last() } else { provers.first() };
    if let Some(&(engine, start, _)) = lister.filter(|_| claim.lists) {
        return Ok(Some((engine, start)));
    }
    let mut work = tuning.first_slice;
    while !provers.is_empty() {
        for place in (0..provers.len()).rev() {
            let (engine, start, prover) = &mut provers[place];
            if session.account.check().is_some() {
                return Ok(None);
            }
            match turn(session, *engine, &mut **prover, &mut Log::default(), work) {
                None => {}
                Some(Outcome::GaveUp) => drop(provers.remove(place)),
                Some(Outcome::Proved(_)) => return Ok(Some((*engine, *start))),
                Some(Outcome::Counterexample(better)) if query.incumbent.is_some() => {
                    let from = Query { incumbent: Some(better), ..query.clone() };
                    *report = session.assisted(|all| answer(&from, all, Goal::Best(1), None))?;
                    let query = &Query { incumbent: None, ..query.clone() };
                    return if report.is_complete() {
                        race(query, session, report)
                    } else {
                        Ok(None)
                    };
                }
                Some(Outcome::Counterexample(_)) => {
                    return Err(Error::internal(
                        "a prover has found a solution that the search missed",
                    ));
                }
            }
        }
        work = work.saturating_add(work / 2 + 1);
    }
    Err(Error::invalid("none of these engines can write this proof: use the engine auto"))
}

fn turn(
    session: &mut Session,
    engine: Engine,
    prover: &mut dyn Prover,
    log: &mut Log<'_>,
    work: u64,
) -> Option<Outcome> {
    let mut nodes = 0;
    let (outcome, spent) = session.account.limits.analyse(work, |budget: &mut WorkBudget| {
        (prover.run(log, budget, &mut nodes), budget.spent)
    });
    session.account.spend(engine.name(), nodes, spent);
    session.known.method = Some(engine.name());
    outcome
}

/// Writes both files, and notes in the report what they prove, unless the session is stopped first.
fn write(
    query: &Query<'_>,
    session: &mut Session,
    request: &ProofRequest,
    plan: Plan,
    report: &mut Answer,
) -> Result<(), Error> {
    let tuning = session.settings.tuning.clone();
    let mut claim = claim(query, &tuning, report);
    let sense = query.sense.filter(|_| claim.objective.is_some() || matches!(plan, Plan::Bound));
    let mut files = ProofFiles::create(&request.stem)?;
    let numbering = formula(query, request, sense).write_numbered(&mut files.formula.out);
    let numbering = numbering.map_err(|cause| files.formula.error(cause))?;
    let mut log = Log::new(&mut files.proof.out, query.model, numbering);
    let best = report.solution().map(|options| (options, query.cost(options)));
    let conclusion = match plan {
        Plan::Show => {
            log.solution(best.map_or(&[], |(options, _)| options));
            Conclusion::SomeSolution
        }
        Plan::Bound => {
            let sense = sense.unwrap_or(Sense::Least);
            let costs = query.model.options().map(|option| query.cost(&[option]).max(0));
            claim
                .objective
                .get_or_insert_with(|| Objective::below(query.model, sense, costs.sum()));
            let bound = prove_bound(&claim, &mut log);
            if let Some((options, _)) = best {
                log.best_solution(options, 1);
            }
            Conclusion::Bounds(bound, best.map(|(_, cost)| cost))
        }
        Plan::Refute(engine, start) => {
            let Some(conclusion) =
                refute(&claim, session, (engine, start), &mut log, report, best)?
            else {
                return Ok(());
            };
            conclusion
        }
    };
    if let (Conclusion::Bounds(bound, _), Some(sense)) = (&conclusion, sense) {
        report.bound = sense.orient(*bound).try_into().ok();
    }
    log.conclude(conclusion).map_err(|cause| files.proof.error(cause))?;
    files.finish()?;
    report.has_proof = true;
    Ok(())
}

/// Runs a prover with the log open. The result is `None` if the session is stopped first.
fn refute(
    claim: &Claim<'_>,
    session: &mut Session,
    (engine, start): (Engine, Start),
    log: &mut Log<'_>,
    report: &Answer,
    best: Option<(&Vec<u32>, i128)>,
) -> Result<Option<Conclusion>, Error> {
    let best = best.zip(claim.objective.as_ref());
    if let Some(((options, _), objective)) = best {
        log.best_solution(options, objective.grain);
    }
    let mut prover = start(claim);
    let mut work = claim.tuning.first_slice;
    while !log.has_failed() {
        if session.account.check().is_some() {
            return Ok(None);
        }
        match turn(session, engine, &mut *prover, log, work) {
            None => work = work.saturating_add(work / 2 + 1),
            Some(Outcome::Proved(listed))
                if report.count().map_or(listed == 0, |n| *n == listed) =>
            {
                break;
            }
            Some(_) => return Err(Error::internal("the proof disagrees with the search")),
        }
    }
    Ok(Some(match best {
        Some(((_, cost), _)) => Conclusion::Bounds(cost, Some(cost)),
        None if claim.lists => Conclusion::NoOtherSolution,
        None => Conclusion::NoSolution,
    }))
}

fn formula<'q>(query: &'q Query<'_>, request: &ProofRequest, sense: Option<Sense>) -> Opb<'q> {
    let mut forced = Vec::new();
    for &given in &query.givens {
        if let Decision::In(option) | Decision::Out(option) = given {
            forced.push((option as usize, given == Decision::In(option)));
        }
    }
    Opb { model: query.model, legend: request.legend.clone(), sense, forced }
}

/// Whether the proof shows all that was asked.
fn is_settled(query: &Query<'_>, report: &Answer) -> bool {
    report.has_proof && (query.sense.is_none() || report.value == report.bound)
}
