//! The methods, and the terms on which each takes part in a search.

use super::definition::Search;
use super::strides::Prospect;
use crate::methods::{
    Engine, Start, arithmetic, backtracking, beam, cliques, diagram, fixed, learning,
    neighbourhood, orbits, restarts, simplex, tabu, weighted, weighting,
};

pub(super) struct Entrant {
    pub engine: Engine,
    pub start: Start,
    pub style: Style,
    pub serves: fn(&Search<'_>) -> bool,
    /// The work of setting it up, for each entry of the problem.
    pub setup: u64,
    /// How it fares in a search for some solution, in a count, and in a search with costs.
    pub finding: Prospect,
    pub counting: Prospect,
    pub optimising: Prospect,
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

/// The first that serves leads, except that [`Engine::Simplex`] leads an optimum. A span of 3e8 is
/// about a tenth of a second. The strides and spans are fitted to the benchmarks, for the least regret.
pub(super) static METHODS: &[Entrant] = &[
    Entrant {
        engine: Engine::Backtracking,
        start: backtracking::start,
        style: Style::DepthFirst,
        serves: |_| true,
        setup: 0,
        finding: Prospect::new(8.0, 1e7, 128.0),
        counting: Prospect::new(8.0, 0.0, 12.0),
        optimising: Prospect::new(24.0, 5e6, 128.0),
    },
    Entrant {
        engine: Engine::Arithmetic,
        start: arithmetic::start,
        style: Style::Refuting,
        serves: |_| true,
        setup: arithmetic::ENTRY_WORK,
        finding: Prospect::new(1.5, 9e6, 96.0).with_setups(5.0),
        counting: Prospect::new(32.0, 1e7, 256.0),
        optimising: Prospect::POOR,
    },
    Entrant {
        engine: Engine::Learning,
        start: learning::start,
        style: Style::Refuting,
        serves: |_| true,
        setup: learning::ENTRY_WORK,
        finding: Prospect::lasting(6.0),
        counting: Prospect::new(128.0, 1e7, 256.0),
        optimising: Prospect::lasting(32.0),
    },
    Entrant {
        engine: Engine::Orbits,
        start: orbits::start,
        style: Style::Splitting,
        serves: |search| search.detects && orbits::serves(&search.task),
        setup: orbits::ENTRY_WORK,
        finding: Prospect::new(32.0, 2e7, 256.0),
        counting: Prospect::new(5.0, 2e7, 16.0).with_setups(4.0),
        optimising: Prospect::new(32.0, 1e8, 128.0),
    },
    Entrant {
        engine: Engine::Diagram,
        start: diagram::start,
        style: Style::Complete,
        serves: |search| diagram::serves(&search.task),
        setup: diagram::ENTRY_WORK,
        finding: Prospect::lasting(256.0),
        counting: Prospect::new(6.0, 2e7, 64.0).with_setups(32.0),
        optimising: Prospect::new(16.0, 1e7, 64.0).with_setups(16.0),
    },
    Entrant {
        engine: Engine::Restarts,
        start: restarts::start,
        style: Style::Complete,
        serves: |search| restarts::serves(&search.task),
        setup: restarts::ENTRY_WORK,
        finding: Prospect::new(12.0, 1e6, 96.0),
        counting: Prospect::POOR,
        optimising: Prospect::lasting(16.0),
    },
    Entrant {
        engine: Engine::Simplex,
        start: simplex::start,
        style: Style::DepthFirst,
        serves: |search| simplex::serves(&search.task),
        setup: simplex::ENTRY_WORK,
        finding: Prospect::lasting(160.0),
        counting: Prospect::POOR,
        optimising: Prospect::new(2.0, 2e8, 6.0).with_setups(16.0),
    },
    Entrant {
        engine: Engine::Cliques,
        start: cliques::start,
        style: Style::DepthFirst,
        serves: |search| cliques::serves(&search.task),
        setup: cliques::ENTRY_WORK,
        finding: Prospect::new(8.0, 2e7, 256.0),
        counting: Prospect::new(8.0, 2e7, 128.0),
        optimising: Prospect::new(2.0, 2e6, 128.0).with_setups(16.0),
    },
    Entrant {
        engine: Engine::Weighted,
        start: weighted::start,
        style: Style::DepthFirst,
        serves: |search| weighted::serves(&search.task),
        setup: weighted::ENTRY_WORK,
        finding: Prospect::POOR,
        counting: Prospect::new(48.0, 0.0, 96.0),
        optimising: Prospect::POOR,
    },
    Entrant {
        engine: Engine::Tabu,
        start: tabu::start,
        style: Style::Heuristic,
        serves: |search| tabu::serves(&search.task),
        setup: tabu::ENTRY_WORK,
        finding: Prospect::new(3.0, 4e7, 8.0).with_setups(16.0),
        counting: Prospect::POOR,
        optimising: Prospect::POOR,
    },
    Entrant {
        engine: Engine::Fixed,
        start: fixed::start,
        style: Style::Heuristic,
        serves: |search| search.detects && fixed::serves(&search.task),
        setup: fixed::ENTRY_WORK,
        finding: Prospect::new(8.0, 2e7, 10.0).with_setups(4.0),
        counting: Prospect::POOR,
        optimising: Prospect::POOR,
    },
    Entrant {
        engine: Engine::Neighbourhood,
        start: neighbourhood::start,
        style: Style::Heuristic,
        serves: |search| neighbourhood::serves(&search.task),
        setup: neighbourhood::ENTRY_WORK,
        finding: Prospect::POOR,
        counting: Prospect::POOR,
        optimising: Prospect::lasting(10.0),
    },
    Entrant {
        engine: Engine::Weighting,
        start: weighting::start,
        style: Style::Heuristic,
        serves: |search| weighting::serves(&search.task),
        setup: weighting::ENTRY_WORK,
        finding: Prospect::new(8.0, 2e7, 32.0),
        counting: Prospect::POOR,
        optimising: Prospect::lasting(7.0),
    },
    Entrant {
        engine: Engine::Beam,
        start: beam::start,
        style: Style::Heuristic,
        serves: |search| beam::serves(&search.task),
        setup: beam::ENTRY_WORK,
        finding: Prospect::POOR,
        counting: Prospect::POOR,
        optimising: Prospect::new(12.0, 4e9, 64.0),
    },
];

/// The methods that take part in a search.
pub(super) fn entrants<'s>(search: &'s Search<'_>) -> impl Iterator<Item = &'static Entrant> + 's {
    METHODS.iter().filter(|entrant| entrant.takes_part_in(search))
}

impl Entrant {
    pub fn takes_part_in(&self, search: &Search<'_>) -> bool {
        search.engines.allows(self.engine) && (self.serves)(search)
    }
}
