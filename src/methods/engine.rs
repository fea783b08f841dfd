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
    /// `Bits` and `Diagram`.
    Memo,
    /// Depth-first search on the item with the fewest options, by the bitset kernel where that fits.
    Backtracking,
    /// Short searches for a solution in random orders, which prefer the items that have often failed.
    Restarts,
    /// Dynamic programming along a tree decomposition, whose time goes with the problem's width.
    Diagram,
    /// Branch and bound on the linear programme.
    Simplex,
    /// Backtracking for the most options that do not conflict, bounded by cliques of those that do.
    Cliques,
    /// Conflict-driven clause learning, which finds and refutes.
    Learning,
    /// Refutation by the items' equations, modulo a number and as a linear programme.
    Arithmetic,
    /// Finds the symmetry, and leaves one branch of each orbit to the other methods.
    Orbits,
    /// Looks for a solution among those that some symmetry fixes. It proves nothing.
    Fixed,
    /// Improves the best solution by searching a part of it again. It proves nothing.
    Neighbourhood,
    /// Finds and improves a cover or a packing by local search with weights on the items. It proves nothing.
    Weighting,
    /// Looks for a solution by local search among partial ones. It proves nothing.
    Tabu,
    /// Backtracking for counts and lists, which prefers the items that have often failed.
    Weighted,
    /// Looks for a cheap partition or packing by beam search. It proves nothing.
    Beam,
}

impl Engine {
    /// Every engine.
    pub const ALL: &[Engine] = &[
        Engine::Auto,
        Engine::Links,
        Engine::Bits,
        Engine::Memo,
        Engine::Backtracking,
        Engine::Restarts,
        Engine::Diagram,
        Engine::Simplex,
        Engine::Cliques,
        Engine::Learning,
        Engine::Arithmetic,
        Engine::Orbits,
        Engine::Fixed,
        Engine::Neighbourhood,
        Engine::Weighting,
        Engine::Tabu,
        Engine::Weighted,
        Engine::Beam,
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
            Engine::Memo => ("memo", "bits, with diagram"),
            Engine::Backtracking => ("backtracking", "branch on the item with the fewest options"),
            Engine::Restarts => ("restarts", "find a solution by short searches in random orders"),
            Engine::Diagram => ("diagram", "merge equal states along a tree decomposition"),
            Engine::Simplex => ("simplex", "branch and bound on the linear programme"),
            Engine::Cliques => ("cliques", "bound a packing by cliques of options that conflict"),
            Engine::Learning => {
                ("learning", "find or refute by learning a clause from each conflict")
            }
            Engine::Arithmetic => ("arithmetic", "refute by the items' equations"),
            Engine::Orbits => (
                "orbits",
                "find the symmetry, and leave one branch of each orbit to the other methods",
            ),
            Engine::Fixed => ("fixed", "look for a solution that some symmetry fixes"),
            Engine::Neighbourhood => {
                ("neighbourhood", "improve the best solution by searching a part of it again")
            }
            Engine::Weighting => {
                ("weighting", "cover or pack by local search with weights on the items")
            }
            Engine::Weighted => {
                ("weighted", "count by branching on the items that have often failed")
            }
            Engine::Beam => ("beam", "look for a cheap partition or packing by beam search"),
            Engine::Tabu => ("tabu", "look for a solution by local search among partial ones"),
        }
    }
}

// An engine's number is its place in `ALL`, and its bit in `Engines`.
const _: () = {
    let mut place = 0;
    while place < Engine::ALL.len() {
        assert!(Engine::ALL[place] as usize == place && place < 32);
        place += 1;
    }
};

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
            Engine::Diagram => &[Engine::Memo],
            Engine::Backtracking | Engine::Orbits => &[Engine::Links, Engine::Bits, Engine::Memo],
            _ => &[],
        };
        self.names(method) || self.names(Engine::Auto) || sets.iter().any(|&set| self.names(set))
    }

    /// Whether backtracking may use the bitset kernel.
    pub fn uses_kernel(self) -> bool {
        let sets = [Engine::Bits, Engine::Memo, Engine::Auto];
        !self.names(Engine::Links) || sets.into_iter().any(|set| self.names(set))
    }
}

/// The names, parted by commas.
impl fmt::Debug for Engines {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let named = Engine::ALL.iter().filter(|&&engine| self.names(engine));
        f.write_str(&named.map(|engine| engine.name()).collect::<Vec<_>>().join(","))
    }
}
