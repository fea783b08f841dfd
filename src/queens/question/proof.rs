//! Proofs of the answers to questions, about their [definitions](super::definition).

use std::io::{self, Write};
use std::path::Path;

use super::definition::Definition;
use super::instance::Instance;
use super::placement::Placement;
use super::rules::gather;
use crate::adapter::{Sense, Session, Subject};
use crate::format::Opb;
use crate::{Error, Goal, Report, Settings};

impl Instance {
    pub fn prove(
        self,
        settings: &Settings,
        goal: Goal,
        stem: &Path,
    ) -> Result<Report<Placement>, Error> {
        if self.query.group.is_some() {
            return Err(Error::invalid("a count of classes cannot be proved"));
        }
        self.rules.levels(&self.query)?;
        let limits = Session::unsaved(settings, Subject::new("proof", 0))?.limits();
        // What cannot be proved is refused before any search, here or by the solver below.
        let mut definition = self.rules.define(&self.query, 1)?;
        let mut best = None;
        if definition.sense.is_some() && goal == Goal::First && !settings.is_stored() {
            best = self.clone().pursuing(goal).run(settings, goal, None)?.into_solutions().pop();
            let groups =
                best.as_ref().map_or(self.query.graph.vertex_count(), |best| best.groups.len());
            definition = self.rules.define(&self.query, groups)?;
        }
        let Definition { problem, sense, given, forbidden } = &definition;
        let mut solver = problem.solver().given(given.clone()).forbid(forbidden.clone());
        solver = match sense {
            Some(Sense::Least) => solver.minimise(),
            Some(Sense::Most) => solver.maximise(),
            None => solver,
        };
        if let Some(options) = best.map(|best| options_of(&definition, &best)).transpose()? {
            solver = solver.incumbent(options);
        }
        let report = solver.with(limits.apply(settings.clone())).proof(stem).solve(goal)?;
        let report = report.map(|solution| {
            let choices: Vec<_> = solution.payloads().map(|meaning| &meaning.choice).collect();
            self.check(gather(&choices, self.rules.least_groups()))
        });
        Ok(super::instance::checked(report)?.valued(0, Placement::value))
    }

    pub fn write_opb(&self, out: &mut dyn Write) -> Result<io::Result<()>, Error> {
        self.rules.levels(&self.query)?;
        let graph = &self.query.graph;
        let colours = (0..graph.vertex_count()).map(|vertex| graph.degree(vertex) + 1).max();
        let Definition { problem, sense, given, forbidden } =
            self.rules.define(&self.query, colours.unwrap_or(0))?;
        let opb = Opb::new(&problem).given(given).forbid(forbidden);
        Ok(match sense {
            Some(Sense::Least) => opb.minimise().write(out),
            Some(Sense::Most) => opb.maximise().write(out),
            None => opb.write(out),
        })
    }
}

/// The solution of a definition that stands for a placement.
fn options_of(definition: &Definition, placement: &Placement) -> Result<Vec<usize>, Error> {
    let mut groups = placement.groups.clone();
    if placement.rules.least_groups() == 0 {
        // Colours are numbered by first appearance.
        groups.sort_unstable();
    }
    let mut given = Vec::new();
    let mut forbidden = Vec::new();
    for (option, meaning) in definition.problem.payloads().iter().enumerate() {
        let Some((vertex, group)) = meaning.choice.vertex().zip(meaning.choice.group()) else {
            continue;
        };
        if groups.get(group).is_some_and(|group| group.binary_search(&vertex).is_ok()) {
            given.push(option)
        } else {
            forbidden.push(option)
        }
    }
    let solution = definition.problem.solver().given(given).forbid(forbidden).first()?;
    let solution = solution.ok_or_else(|| Error::internal("a placement breaks its definition"))?;
    Ok(solution.options().to_vec())
}
