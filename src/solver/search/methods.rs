//! The methods, and the terms on which each takes part in a search.

use super::definition::Search;
use super::shares::{self, Standing};
use crate::methods::{
    Engine, Start, arithmetic, backtracking, diagram, learning, neighbourhood, orbits, restarts,
    simplex, weighting,
};

pub(super) struct Entry {
    pub engine: Engine,
    pub start: Start,
    pub style: Style,
    pub serves: fn(&Search<'_>) -> bool,
    /// Its work as a challenger, as a multiple of the lead's.
    pub share: fn(&Standing) -> f64,
}

/// What can be expected of a method. All but the first keep their own account of a cube.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Style {
    /// It hands back open cubes, so its work can be shared out and saved at any time.
    DepthFirst,
    /// It finishes a cube, or gives up.
    Complete,
    /// The same, and it is good at showing that there is no solution, but cannot count.
    Refuting,
    /// It finds solutions, and proves nothing.
    Heuristic,
    /// It splits a cube for the others.
    Splitting,
}

/// The first that serves leads, except that [`Engine::Simplex`] leads an optimum.
pub(super) static METHODS: &[Entry] = &[
    Entry {
        engine: Engine::Backtracking,
        start: backtracking::start,
        style: Style::DepthFirst,
        serves: |_| true,
        share: shares::on_trial,
    },
    Entry {
        engine: Engine::Arithmetic,
        start: arithmetic::start,
        style: Style::Refuting,
        serves: |_| true,
        share: shares::arithmetic,
    },
    Entry {
        engine: Engine::Learning,
        start: learning::start,
        style: Style::Refuting,
        serves: |_| true,
        share: shares::learning,
    },
    Entry {
        engine: Engine::Orbits,
        start: orbits::start,
        style: Style::Splitting,
        serves: |search| search.detects && orbits::serves(&search.task),
        share: shares::orbits,
    },
    Entry {
        engine: Engine::Diagram,
        start: diagram::start,
        style: Style::Complete,
        serves: |search| diagram::serves(&search.task),
        share: shares::diagram,
    },
    Entry {
        engine: Engine::Restarts,
        start: restarts::start,
        style: Style::Complete,
        serves: |search| restarts::serves(&search.task),
        share: shares::restarts,
    },
    Entry {
        engine: Engine::Simplex,
        start: simplex::start,
        style: Style::DepthFirst,
        serves: |search| simplex::serves(&search.task),
        share: shares::simplex,
    },
    Entry {
        engine: Engine::Neighbourhood,
        start: neighbourhood::start,
        style: Style::Heuristic,
        serves: |search| neighbourhood::serves(&search.task),
        share: shares::local_search,
    },
    Entry {
        engine: Engine::Weighting,
        start: weighting::start,
        style: Style::Heuristic,
        serves: |search| weighting::serves(&search.task),
        share: shares::local_search,
    },
];

/// The methods that take part in a search.
pub(super) fn entries<'s>(search: &'s Search<'_>) -> impl Iterator<Item = &'static Entry> + 's {
    METHODS.iter().filter(|entry| search.engines.allows(entry.engine) && (entry.serves)(search))
}
