//! The names by which a user picks methods.

use std::fmt;

/// A method, or a set of them, to [force](crate::Settings::engines). All give the same answers.
///
/// It displays as the name that the command and [`Report::method`](crate::Report::method) use.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Engine {
    /// Every method, in a race. This is nearly always the best choice.
    #[default]
    Auto,
    /// Backtracking by dancing links alone, whose memory is linear in the problem, with `Orbits`.
    Links,
    /// `Backtracking` and `Orbits`.
    Bits,
    /// `Cached`, `Layers` and `Orbits`. It only counts and samples, and takes no cost, projection,
    /// pruning hook or classes under symmetry.
    Memo,
    /// Depth-first search on the item with the fewest options, by the bitset kernel where that fits.
    Backtracking,
    /// Depth-first search that prefers the items which have often failed.
    Weighted,
    /// Short weighted searches for a solution, in random orders.
    Restarts,
    /// Counting by independent parts, whose counts are cached.
    Cached,
    /// Counting and optimising breadth first in a narrow order, like a transfer matrix.
    Layers,
    /// Branch and bound on the linear programme.
    Simplex,
    /// Conflict-driven clause learning, which finds and refutes.
    Learning,
    /// Refutation by the items' equations, modulo a number and as a linear programme.
    Arithmetic,
    /// Finds the symmetry, and leaves one branch of each orbit to the other methods.
    Orbits,
    /// Looks for a solution among those that a subgroup of the symmetries fixes.
    Fixed,
    /// Improves the best solution by searching a part of it again. It proves nothing.
    Neighbourhood,
    /// Improves a cover by local search with weights on the items. It proves nothing.
    Weighting,
}

impl Engine {
    /// Every engine.
    pub const ALL: &[Engine] = &[
        Engine::Auto,
        Engine::Links,
        Engine::Bits,
        Engine::Memo,
        Engine::Backtracking,
        Engine::Weighted,
        Engine::Restarts,
        Engine::Cached,
        Engine::Layers,
        Engine::Simplex,
        Engine::Learning,
        Engine::Arithmetic,
        Engine::Orbits,
        Engine::Fixed,
        Engine::Neighbourhood,
        Engine::Weighting,
    ];

    /// Its name, in lower case.
    pub fn name(self) -> &'static str {
        self.words().0
    }

    /// What it does, in a few words.
    pub fn description(self) -> &'static str {
        self.words().1
    }

    fn words(self) -> (&'static str, &'static str) {
        match self {
            Engine::Auto => ("auto", "every method, in a race; nearly always the best choice"),
            Engine::Links => ("links", "backtracking by dancing links alone, with orbits"),
            Engine::Bits => ("bits", "backtracking by the bitset kernel, with orbits"),
            Engine::Memo => ("memo", "cached and layers, with orbits; it only counts and samples"),
            Engine::Backtracking => ("backtracking", "branch on the item with the fewest options"),
            Engine::Weighted => ("weighted", "weigh that by how often each item has failed"),
            Engine::Restarts => {
                ("restarts", "find a solution by short weighted searches in random orders")
            }
            Engine::Cached => {
                ("cached", "count by multiplying independent parts, and caching their counts")
            }
            Engine::Layers => (
                "layers",
                "count or optimise breadth first in a narrow order, like a transfer matrix",
            ),
            Engine::Simplex => ("simplex", "branch and bound on the linear programme"),
            Engine::Learning => {
                ("learning", "find or refute by learning a clause from each conflict")
            }
            Engine::Arithmetic => ("arithmetic", "refute by the items' equations"),
            Engine::Orbits => (
                "orbits",
                "find the symmetry, and leave one branch of each orbit to the other methods",
            ),
            Engine::Fixed => ("fixed", "find a solution among those that a subgroup fixes"),
            Engine::Neighbourhood => {
                ("neighbourhood", "improve the best solution by searching a part of it again")
            }
            Engine::Weighting => {
                ("weighting", "improve a cover by local search with weights on the items")
            }
        }
    }
}

impl fmt::Display for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// A set of engines, as the user named them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Engines(u32);

impl Engines {
    pub const AUTO: Engines = Engines::only(Engine::Auto);

    pub const fn only(engine: Engine) -> Engines {
        Engines(1 << engine as u32)
    }

    pub fn with(self, engine: Engine) -> Engines {
        Engines(self.0 | Engines::only(engine).0)
    }

    pub fn of(engines: &[Engine]) -> Engines {
        engines.iter().copied().fold(Engines(0), Engines::with)
    }

    /// Whether it has this very name.
    pub fn names(self, engine: Engine) -> bool {
        self.with(engine) == self
    }

    /// Whether a method may take part, by its own name or by that of a set.
    pub fn allows(self, method: Engine) -> bool {
        let sets: &[Engine] = match method {
            Engine::Backtracking => &[Engine::Links, Engine::Bits],
            Engine::Cached | Engine::Layers => &[Engine::Memo],
            Engine::Orbits => &[Engine::Links, Engine::Bits, Engine::Memo],
            _ => &[],
        };
        self.names(method) || self.names(Engine::Auto) || sets.iter().any(|&set| self.names(set))
    }

    /// Whether backtracking may use the bitset kernel.
    pub fn uses_kernel(self) -> bool {
        !self.names(Engine::Links) || self.names(Engine::Bits) || self.names(Engine::Auto)
    }
}

/// The names, parted by commas.
impl fmt::Debug for Engines {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let named = Engine::ALL.iter().filter(|&&engine| self.names(engine));
        f.write_str(&named.map(|engine| engine.name()).collect::<Vec<_>>().join(","))
    }
}
