//! Memoised counting.

use super::links::Ending;
use super::pass::Pass;
use super::{Links, Trail};
use crate::Count;
use crate::problem::Model;

pub(crate) struct Layers;

pub(crate) enum Outlook {
    Running { left: f64 },
    Done(Count),
    GaveUp,
}

impl Layers {
    pub fn new(_: &Model, _: &Links<'_>, _memory: usize, _keep: bool) -> Layers {
        Layers
    }

    pub fn advance(&mut self, _work: u64) -> Outlook {
        Outlook::GaveUp
    }
}

pub(crate) struct Cache;

impl Cache {
    pub fn new(_memory: usize) -> Cache {
        Cache
    }
}

pub(super) struct Counter<'a>(&'a Cache);

impl<'a> Counter<'a> {
    pub fn new(_: &'a Model, cache: &'a Cache) -> Counter<'a> {
        Counter(cache)
    }

    pub fn run(
        &mut self,
        links: &mut Links<'_>,
        pass: &mut Pass<'_, '_>,
        trail: &mut Trail,
    ) -> Ending {
        links.run(pass, trail, false)
    }
}
