//! A solver without the user's types, so that what follows is compiled once.

use std::borrow::Cow;
use std::sync::Arc;

use super::automorphisms::Automorphisms;
use crate::Count;
use crate::engine::Compiled;
use crate::methods::Goal;
use crate::problem::Model;
use crate::solver::api::{Error, Report, Settings};
use crate::solver::goals;
use crate::solver::limits::Limits;
use crate::solver::query::{Query, Request};
use crate::solver::search::Visitor;
use crate::solver::session::{Session, Subject};

pub(super) struct Question<'s, 'p> {
    pub model: &'p Model,
    pub compiled: Arc<Compiled>,
    pub request: &'s Request<'p>,
    pub settings: &'s Settings,
}

impl<'s, 'p> Question<'s, 'p> {
    pub fn query(&self) -> Result<Query<'p>, Error> {
        #[cfg(feature = "proof")]
        if self.request.proof.is_some() {
            return Err(Error::invalid(
                "only a solution or the lack of one, an optimum and a plain count can be proved",
            ));
        }
        Query::new(self.model, self.compiled.clone(), self.request)
    }

    /// The query, with the whole group if that is asked for, and the settings for what time is left.
    pub fn prepare(&self, needs_list: bool) -> Result<(Query<'p>, Cow<'s, Settings>), Error> {
        let mut query = self.query()?;
        let settings = self.settings;
        if !self.request.isomorphism {
            return Ok((query, Cow::Borrowed(settings)));
        }
        let limits = Limits::start(settings);
        let group = Automorphisms::of(&query, settings, &limits)?;
        group.apply(&mut query, needs_list || settings.is_stored(), &limits)?;
        Ok((query, Cow::Owned(limits.apply(settings.clone()))))
    }

    /// The query, for one of the searches of a session.
    pub fn query_in(&self, session: &Session, needs_list: bool) -> Result<Query<'p>, Error> {
        if !self.request.isomorphism {
            return self.query();
        }
        let settings = &session.limits().apply(session.settings.clone());
        let question = Question { settings, compiled: self.compiled.clone(), ..*self };
        Ok(question.prepare(needs_list)?.0)
    }

    /// Pursues a goal in a session of its own.
    pub fn run(
        &self,
        goal: Goal,
        visitor: Option<&mut Visitor<'_>>,
        wants_witness: bool,
    ) -> Result<Report<Vec<u32>>, Error> {
        #[cfg(feature = "proof")]
        if let Some(proof) = self.request.proof.as_ref().filter(|_| !self.request.isomorphism) {
            let query = Query::new(self.model, self.compiled.clone(), self.request)?;
            return goals::proved::run(&query, self.settings, goal, proof);
        }
        let report = self.prepare(ranks(goal)).and_then(|(query, settings)| {
            goals::run(&Query { wants_witness, ..query }, &settings, goal, visitor)
        });
        let Err(Error::Stopped { reason, .. }) = report else { return report };
        Ok(Report {
            stop: Some(reason),
            count: goal.counts().then(Count::default),
            fingerprint: self.model.fingerprint(),
            ..Report::default()
        })
    }

    pub fn compile(&self) -> Result<goals::Ranked, Error> {
        if self.settings.is_stored() {
            return Err(Error::invalid("a diagram cannot be saved or sharded"));
        }
        let (query, settings) = self.prepare(false)?;
        let subject = Subject::new("cover", self.model.fingerprint());
        goals::compile(&query, &mut Session::unsaved(&settings, subject)?)
    }

    /// Pursues a goal in a session that has other searches.
    pub fn answer(
        &self,
        session: &mut Session,
        goal: Goal,
        visitor: Option<&mut Visitor<'_>>,
    ) -> Result<Report<Vec<u32>>, Error> {
        goals::answer(&self.query_in(session, ranks(goal))?, session, goal, visitor)
    }
}

/// A ranking of classes needs a list of the group's elements.
fn ranks(goal: Goal) -> bool {
    matches!(goal, Goal::Best(2..))
}
