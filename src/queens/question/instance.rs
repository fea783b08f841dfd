//! From a question to searches, and from their solutions to checked placements.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::{Choice, Groups, Label, Levels, Placement, Plan, Purpose, Query, Rules, migration};
use crate::adapter::{Ladder, Rung, Sense, Session, Subject};
use crate::digest::Digest;
use crate::graph::Graph;
use crate::{Count, Error, Estimate, Goal, Report, Settings, Solution, Solver};

/// The level that stands for [`Levels::Size`]. No graph has this many vertices.
const EVERY_SIZE: usize = usize::MAX >> 4;

const UNSOUND: &str = "a solution of the encoding is no answer to the question";

pub(super) type Visitor<'v> = dyn FnMut(&Placement) -> ControlFlow<()> + Send + 'v;

/// A question that has been checked, whatever its kind.
#[derive(Clone)]
pub(super) struct Instance {
    pub rules: Arc<dyn Rules>,
    pub query: Query,
}

impl Instance {
    /// The same, with what the encodings must know of the goal.
    pub fn pursuing(mut self, goal: Goal) -> Instance {
        let query = &mut self.query;
        query.ranked = matches!(goal, Goal::Best(_));
        query.spans_sizes = matches!(goal, Goal::BySize | Goal::ByCost) && query.size.is_none();
        query.is_single = goal == Goal::First;
        query.is_weighted &= goal != Goal::BySize;
        self
    }

    /// Pursues a goal. With a visitor, the placements of a list or of a sample are shown to it.
    pub fn run(
        mut self,
        settings: &Settings,
        goal: Goal,
        mut visitor: Option<&mut Visitor<'_>>,
    ) -> Result<Report<Placement>, Error> {
        self.check_breakdown(goal)?;
        self.start()?;
        let question = self.question_hash(goal, visitor.is_some());
        let mut session = Session::open(settings, self.subject().question(question))?;
        // Draws are not saved as searches, and another release may draw others.
        let keeps_draws = matches!(goal, Goal::Sample(_)) && visitor.is_none();
        if let Some(saved) = session.saved().filter(|_| keeps_draws) {
            return checked(saved.map(|groups| self.check(groups)));
        }
        self.join(&session);
        let (ladder, costs) = match self.rules.levels(&self.query)? {
            _ if self.query.spans_sizes => (Ladder::at(0), None),
            Levels::Fixed(level) => (Ladder::at(level), None),
            Levels::Ladder(ladder) => (ladder, None),
            Levels::Cost(sense, level) => (Ladder::at(level), Some(sense)),
            Levels::Size(sense) => (Ladder::at(EVERY_SIZE), Some(sense)),
        };
        let is_better = |value: i64, other: i64| match costs {
            Some(Sense::Least) => value < other,
            Some(Sense::Most) => value > other,
            None => ladder.is_better(value, other),
        };
        self.take_best_start(&mut session, &is_better)?;
        if self.query.start.is_none() && matches!(self.rules.levels(&self.query)?, Levels::Size(_))
        {
            let known = self.rules.construct(&self.query, &mut session)?.map(|known| known.groups);
            self.query.start = known.filter(|groups| self.check(groups.clone()).is_some());
        }
        let construct = |session: &mut Session| match costs {
            None => self.construct(session),
            Some(_) => Ok(Report::default()),
        };
        let mut level = self.clone();
        let mut is_exact = self.query.techniques.exact_ranks;
        let mut report = session.search(&ladder, goal, construct, |session, rung| {
            level.query.exact = rung.is_exact() && is_exact;
            let report = level.search(session, rung, costs, visitor.as_deref_mut())?;
            is_exact |= report.solution().is_some();
            Ok(report)
        })?;
        // A search that was stopped may have found nothing as good as its start.
        if let Some(start) = self.start()?.filter(|_| costs.is_some() && goal == Goal::First)
            && report.value().is_none_or(|value| is_better(start.value, value))
        {
            report = report.with_best(start).valued(0, Placement::value);
        }
        session.close(self.break_down(report, goal), |placement| placement.groups.clone())
    }

    /// The hash by which a checkpoint knows the question with its goal. It must never change.
    fn question_hash(&self, goal: Goal, is_shown: bool) -> u128 {
        let (name, size) = match goal {
            Goal::First => ("first", 0),
            Goal::Sample(n) if is_shown => ("draw", n),
            Goal::ByCost if !self.query.is_weighted => Goal::BySize.stored(),
            goal => goal.stored(),
        };
        let mut digest = self.digest();
        digest.text(name).number(size as u64).number(self.query.group.is_some().into());
        if self.query.graph.board().is_none() && !self.query.symmetries(true).is_empty() {
            digest.text("automorphisms");
        }
        digest.finish()
    }

    /// Starts from the better of the user's placement and the one that an earlier run was given.
    fn take_best_start(
        &mut self,
        session: &mut Session,
        is_better: &dyn Fn(i64, i64) -> bool,
    ) -> Result<(), Error> {
        let saved = session.saved_start().and_then(|groups| self.check(groups.into()));
        let best = match (self.start()?, saved) {
            (Some(own), Some(saved)) if is_better(own.value, saved.value) => own,
            (_, Some(start)) | (Some(start), None) => start,
            (None, None) => return Ok(()),
        };
        session.keep_start(&best.groups);
        self.query.start = Some(best.groups);
        Ok(())
    }

    pub fn estimate(mut self, settings: &Settings, goal: Goal) -> Result<Estimate, Error> {
        /// The nodes that may go into finding out which size to estimate.
        const PILOT_NODES: u64 = 300_000;

        self.check_breakdown(goal)?;
        let session = Session::unsaved(settings, self.subject())?;
        self.join(&session);
        let estimate = |level, costs, goal| {
            let (goal, purpose) = self.in_encoding(goal);
            session.estimate_for(&self.plan(level, purpose)?.optimiser(&self.query, costs)?, goal)
        };
        let ladder = match self.rules.levels(&self.query)? {
            _ if self.query.spans_sizes => return estimate(0, None, goal),
            Levels::Fixed(level) => return estimate(level, None, goal),
            Levels::Cost(sense, level) => return estimate(level, Some(sense), goal),
            Levels::Size(sense) => return estimate(EVERY_SIZE, Some(sense), goal),
            Levels::Ladder(ladder) => ladder,
        };
        let pilot = self.query.limits.apply(settings.clone().threads(1));
        let mut pilot = Session::unsaved(&pilot, self.subject())?;
        let (report, last) = self.optimum(&mut pilot, &ladder, PILOT_NODES)?;
        let bound = report.bound().map_or(0, |bound| bound as usize);
        if report.is_complete() && goal == Goal::First {
            let spent = pilot.spent();
            Ok(spent.with_solutions_of(&estimate(bound, None, Goal::Count)?))
        } else if report.is_complete() || bound == last {
            estimate(bound, None, goal)
        } else {
            // A climb stops short of the bound, at a level where one placement would do.
            estimate(last, None, Goal::First)
        }
    }

    /// The goal that an encoding is searched for, and the purpose of that encoding.
    fn in_encoding(&self, goal: Goal) -> (Goal, Purpose) {
        match goal {
            Goal::First => (Goal::First, Purpose::Exists),
            _ if self.query.spans_sizes => (Goal::ByCost, Purpose::AllSizes),
            Goal::BySize | Goal::ByCost => (Goal::Count, Purpose::All),
            goal => (goal, Purpose::All),
        }
    }

    pub fn into_listing(mut self, settings: &Settings) -> Result<Listing, Error> {
        self.join(&Session::unsaved(settings, self.subject())?);
        let (level, costs) = match self.rules.levels(&self.query)? {
            Levels::Fixed(level) => (level, None),
            Levels::Cost(sense, level) => (level, Some(sense)),
            Levels::Size(sense) => (EVERY_SIZE, Some(sense)),
            Levels::Ladder(ladder) => {
                // Where there is no placement at all, any level will do.
                let mut session = Session::unsaved(settings, self.subject())?;
                let best = self.optimum(&mut session, &ladder, u64::MAX)?.0.complete()?;
                (best.value().map_or(0, |value| value as usize), None)
            }
        };
        let plan = self.plan(level, Purpose::All)?;
        Ok(Listing { instance: self, costs, plan })
    }

    pub fn decode<'c>(&self, choices: impl Iterator<Item = &'c Choice>) -> Option<Placement> {
        self.check(self.rules.decode(&self.query, &choices.collect::<Vec<_>>()))
    }

    fn check_breakdown(&self, goal: Goal) -> Result<(), Error> {
        match goal {
            Goal::BySize | Goal::ByCost | Goal::Marginals if !self.rules.is_set() => {
                Err(Error::invalid(
                    "only independent, dominating and irredundant sets are counted by size, by \
                     cost or by vertex",
                ))
            }
            Goal::Marginals if self.query.group.is_some() => {
                Err(Error::invalid("marginals cannot be counted up to symmetry"))
            }
            _ => Ok(()),
        }
    }

    /// Gives a report the counts or the marginals of its goal, where no search has.
    fn break_down(&self, report: Report<Placement>, goal: Goal) -> Report<Placement> {
        match goal {
            Goal::BySize | Goal::ByCost if report.counts().is_none() => {
                let count = report.count().filter(|count| !count.is_zero()).cloned();
                let size = self.query.size.map(|size| size as i64);
                report.with_counts(size.zip(count).into_iter().collect())
            }
            Goal::Marginals if report.marginals().is_none() => {
                report.with_marginals(vec![Count::default(); self.query.graph.vertex_count()])
            }
            _ => report,
        }
    }

    /// Turns the marginals of options into those of vertices.
    fn by_vertex<S>(&self, report: Report<S>, plan: &Plan) -> Report<S> {
        let Some(marginals) = report.marginals() else { return report };
        let mut sums = vec![Count::default(); self.query.graph.vertex_count()];
        for (choice, count) in plan.problem.payloads().iter().zip(marginals) {
            if let Some(vertex) = choice.vertex() {
                sums[vertex] += count;
            }
        }
        report.with_marginals(sums)
    }

    fn join(&mut self, session: &Session) {
        self.query.techniques = migration::techniques(session.encoding());
        self.query.limits = session.limits();
    }

    /// Looks for the optimum of the whole question, and also gives the last level that was searched.
    fn optimum(
        &self,
        session: &mut Session,
        ladder: &Ladder,
        nodes: u64,
    ) -> Result<(Report<Placement>, usize), Error> {
        let mut last = 0;
        let search = |session: &mut Session, rung: Rung| {
            last = rung.level();
            self.search(session, rung, None, None)
        };
        let construct = |session: &mut Session| self.construct(session);
        let report =
            session.attempt(nodes, |side| side.search(ladder, Goal::First, construct, search))?;
        Ok((report, last))
    }

    /// A report of the construction, which has no solution if there is none.
    fn construct(&self, session: &mut Session) -> Result<Report<Placement>, Error> {
        let known = self.rules.construct(&self.query, session)?;
        let mut known = known.and_then(|known| Some((self.check(known.groups)?, known.note)));
        if let Some(start) = self.start()?
            && let Levels::Ladder(ladder) = self.rules.levels(&self.query)?
            && known.as_ref().is_none_or(|(known, _)| !ladder.is_better(known.value, start.value))
        {
            known = Some((start, "the placement is the one that was given as a start".into()));
        }
        let report =
            known.map(|(best, note)| Report::default().with_solution(best).with_notes([note]));
        Ok(report.unwrap_or_default().valued(0, Placement::value))
    }

    /// The user's placement to begin from, if there is one.
    fn start(&self) -> Result<Option<Placement>, Error> {
        let checked = |groups: &Groups| {
            self.check(groups.clone())
                .ok_or_else(|| Error::invalid("the start is no answer to the question"))
        };
        self.query.start.as_ref().map(checked).transpose()
    }

    fn plan(&self, level: usize, purpose: Purpose) -> Result<Plan, Error> {
        let (level, purpose) = if level == EVERY_SIZE && self.query.size.is_none() {
            (0, Purpose::AllSizes)
        } else {
            (level, purpose)
        };
        let mut plan = Plan { level, ..self.rules.encode(&self.query, level, purpose)? };
        if let Some([set]) = self.query.start.as_deref() {
            let holds =
                |&o: &usize| plan.problem.payloads()[o].vertex().is_some_and(|v| set.contains(&v));
            let options: Vec<usize> = (0..plan.problem.option_count()).filter(holds).collect();
            plan.incumbent =
                plan.problem.check(&options).map_or(plan.incumbent, |()| Some(options));
        }
        match self.query.has_vast_group() {
            true if purpose == Purpose::Exists || self.query.is_single => {
                Ok(Plan { symmetric: false, ..plan })
            }
            true => plan.with_graph(&self.query),
            false => Ok(plan),
        }
    }

    /// Searches the encoding of one level, and optimises its costs if they have a sense.
    fn search(
        &self,
        session: &mut Session,
        rung: Rung,
        costs: Option<Sense>,
        visitor: Option<&mut Visitor<'_>>,
    ) -> Result<Report<Placement>, Error> {
        self.query.heed()?;
        let (goal, purpose) = self.in_encoding(rung.goal());
        let plan = self.plan(rung.level(), purpose)?;
        let solver = plan.optimiser(&self.query, costs)?;
        let mut seen = None;
        let show = visitor.map(|visitor| {
            |solution: &Solution<'_, Label, Choice, u32>| {
                let placement = self.decode(solution.payloads());
                let flow = placement.as_ref().map_or(ControlFlow::Break(()), &mut *visitor);
                if seen.is_none() || placement.is_none() {
                    seen = Some(placement);
                }
                flow
            }
        });
        let report = match (goal, show) {
            (Goal::All, Some(show)) => session.visit(&solver, show)?,
            (Goal::Sample(draws), Some(show)) => session.sample(&solver, draws, show)?,
            _ => session.solve(&solver, goal)?,
        };
        let mut report = self.by_vertex(report, &plan).map(|found| self.decode(found.payloads()));
        if let Some(seen) = seen.filter(|seen| seen.is_none() || report.solution().is_none()) {
            report = report.with_solution(seen);
        }
        Ok(checked(report)?.valued(plan.offset, Placement::value).with_notes(plan.notes.clone()))
    }

    /// The placement, if the groups are one by the definition.
    pub fn check(&self, mut groups: Groups) -> Option<Placement> {
        for group in &mut groups {
            group.sort_unstable();
        }
        let value =
            self.query.admits(&groups).then(|| self.rules.score(&self.query, &groups))??;
        Some(Placement {
            groups,
            value,
            graph: self.query.graph.clone(),
            rules: self.rules.clone(),
            group: self.query.group.clone(),
        })
    }

    fn subject(&self) -> Subject {
        let name = format!("{} on {}", self.rules.subject(), place_of(&self.query.graph));
        Subject::new(name, self.digest().finish()).encoding(self.rules.version())
    }

    fn digest(&self) -> Digest {
        let mut digest = Digest::new("question");
        self.query.digest(digest.text(&self.rules.subject()));
        digest
    }
}

/// The report, unless one of its solutions has failed its check.
pub(super) fn checked(report: Report<Option<Placement>>) -> Result<Report<Placement>, Error> {
    if report.solutions().iter().all(Option::is_some) {
        Ok(report.map(|placement| placement.expect("all are there")))
    } else {
        Err(Error::internal(UNSOUND))
    }
}

/// The encoding whose solutions are a question's placements.
pub(super) struct Listing {
    instance: Instance,
    costs: Option<Sense>,
    plan: Plan,
}

impl Listing {
    pub fn solver(&self) -> Result<Solver<'_, Label, Choice, u32>, Error> {
        self.plan.optimiser(&self.instance.query, self.costs)
    }

    pub fn decode(&self, found: &Solution<'_, Label, Choice, u32>) -> Result<Placement, Error> {
        self.instance.decode(found.payloads()).ok_or_else(|| Error::internal(UNSOUND))
    }
}

/// A board or a graph as checkpoints name it, such as `8x8 queen flat`.
pub(crate) fn place_of(graph: &Graph) -> String {
    match graph.board() {
        Some(board) => board.description(),
        None => "a graph".into(),
    }
}
