//! The sink of a worker: it applies the symmetry, and hands solutions to whoever wants them.

use super::audience::Shown;
use super::crew::Crew;
use super::group::Judge;
use super::stage::{Stage, Want};
use super::tally::{Kept, Tally};
use crate::Count;
use crate::engine::{Halt, Mode, Reply, Sink, Trail};

pub(super) struct Collector<'a, 'c, 's> {
    stage: &'c Stage<'c>,
    /// Without a crew, solutions are only counted.
    crew: Option<&'a Crew<'c, 's>>,
    judge: Option<Judge>,
    /// Whether a count still lacks a solution to show.
    wants_witness: bool,
    cost_limit: i128,
    /// What the solutions seen in this slice add to the count.
    seen: u64,
}

impl<'a, 'c, 's> Collector<'a, 'c, 's> {
    pub fn new(stage: &'c Stage<'c>, crew: Option<&'a Crew<'c, 's>>) -> Self {
        // Any solution will do for a first or a cheapest one, whether or not it is canonical.
        let judges = !matches!(stage.want, Want::Find(1) | Want::Cheapest(1));
        let group = stage.group.clone().filter(|_| judges);
        let judge = group.map(|group| Judge::new(group, stage.query.guide.clone()));
        Collector {
            stage,
            crew,
            judge,
            wants_witness: false,
            cost_limit: stage.cost_limit,
            seen: 0,
        }
    }

    /// Prepares for a slice.
    pub fn begin(&mut self, trail: &Trail, mode: Mode, tally: &Tally) {
        self.judge.iter_mut().for_each(|judge| judge.begin(trail));
        self.wants_witness = self.crew.is_some() && tally.kept.is_empty() && mode != Mode::Memo;
        self.cost_limit = self.stage.cost_limit_after(tally);
        self.seen = 0;
    }

    /// What a slice adds to the count, given the number of solutions that the engine met.
    pub fn end(&mut self, met: Count) -> Count {
        match (&self.stage.want, &self.judge) {
            (Want::Count, None) => met,
            (Want::Count, Some(judge)) if !judge.has_ties() => {
                met * self.weight(judge.order()).into()
            }
            _ => self.seen.into(),
        }
    }

    /// What a canonical solution counts for, if its class has this size.
    fn weight(&self, class: usize) -> u64 {
        if self.stage.query.classes { 1 } else { class as u64 }
    }

    fn is_tied(&self) -> bool {
        self.judge.as_ref().is_some_and(Judge::has_ties)
    }

    /// Passes on one solution.
    fn deliver(&mut self, crew: &Crew<'c, 's>, options: &[u32]) -> Reply {
        let Want::Visit(audience) = self.stage.want else {
            self.cost_limit = crew.keep(Kept::new(self.stage.query, options));
            return Reply::More;
        };
        match audience.show(options) {
            Shown::No => return Reply::Refuse,
            Shown::Last(stop) => crew.stop(stop),
            Shown::Yes => {}
        }
        self.seen += 1;
        // A visitor may be slow, so the limits are looked at after each call.
        if crew.is_stopped() { Reply::Pause } else { Reply::More }
    }
}

impl Sink for Collector<'_, '_, '_> {
    fn listens(&self) -> bool {
        !matches!(self.stage.want, Want::Count) || self.wants_witness || self.is_tied()
    }

    fn found(&mut self, options: &[u32]) -> Reply {
        let class = match &mut self.judge {
            Some(judge) => judge.class_size(options),
            None => Some(1),
        };
        let Some(class) = class else { return Reply::More };
        let Some(crew) = self.crew.filter(|_| !matches!(self.stage.want, Want::Count)) else {
            self.seen += self.weight(class);
            if let Some(crew) = self.crew.filter(|_| std::mem::take(&mut self.wants_witness)) {
                crew.keep(Kept::new(self.stage.query, options));
            }
            return if self.listens() { Reply::More } else { Reply::Count };
        };
        let mut reply = self.deliver(crew, options);
        if self.weight(class) > 1
            && reply != Reply::Refuse
            && let Some(mut judge) = self.judge.take()
        {
            judge.other_images(options, |image| {
                if self.deliver(crew, image) != Reply::More {
                    reply = Reply::Pause;
                }
            });
            self.judge = Some(judge);
        }
        if reply == Reply::More && crew.has_ended() { Reply::Pause } else { reply }
    }

    fn poll(&mut self) -> Halt {
        let Some(crew) = self.crew else { return Halt::No };
        if matches!(self.stage.want, Want::Cheapest(_)) {
            self.cost_limit = crew.cost_limit().unwrap_or(self.cost_limit);
        }
        crew.poll()
    }

    fn cost_limit(&self) -> i128 {
        self.cost_limit
    }
}
