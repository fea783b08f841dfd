//! The front door: how a question is narrowed.

use std::fmt::{self, Debug};
use std::hash::Hash;
use std::marker::PhantomData;
use std::sync::Arc;

use crate::engine::{Decision, Hook, Tier};
use crate::methods::{Factory, Pruner};
use crate::problem::Sense;
use crate::solver::api::{Error, Settings};
use crate::solver::query::Request;
use crate::{Node, Problem, Symmetry};

/// A question about a [`Problem`]: under which givens, up to which symmetry, towards which optimum.
///
/// Start with [`Problem::solver`], narrow the question, and then ask it as often as you like. A
/// mistake on the way, such as an option number that the problem lacks, is the error of that last
/// call.
///
/// | to get | call |
/// | --- | --- |
/// | one solution | [`first`](Self::first) |
/// | their number | [`count`](Self::count) |
/// | each in turn | [`solutions`](Self::solutions), [`try_solutions`](Self::try_solutions) under limits, or [`visit`](Self::visit) for speed |
/// | none, one or several? | [`uniqueness`](Self::uniqueness) |
/// | the options in all of them, and in none | [`backbone`](Self::backbone) |
/// | why there is none | [`explain`](Self::explain) |
/// | uniformly random ones, one at a time | [`sample`](Self::sample) |
/// | a quick random one, the k cheapest, counts by size, cost or option, or whatever a stopped search found | [`solve`](Self::solve) |
/// | all of them at once, to count, rank, sample and optimise under any givens | [`diagram`](Self::diagram) |
/// | how long it would take | [`estimate`](Self::estimate) |
///
/// ```
/// use quadrille::Builder;
///
/// // Pair off four players. Each pair has a cost.
/// let mut builder = Builder::new();
/// builder.primary('a'..='d');
/// for (pair, cost) in [("ab", 1), ("cd", 9), ("ac", 4), ("bd", 4), ("ad", 7), ("bc", 2)] {
///     builder.option(pair, pair.chars()).cost(cost);
/// }
/// let problem = builder.build()?;
///
/// assert_eq!(problem.solver().count()?, 3);
/// assert_eq!(problem.solver().forbid_where(|&pair| pair == "ab").count()?, 2);
/// let cheapest = problem.solver().minimise().first()?.expect("there are pairings");
/// assert!(cheapest.payloads().eq(&["ac", "bd"]));
/// # Ok::<(), quadrille::Error>(())
/// ```
///
/// # Resource usage
///
/// Dancing links takes about 12 bytes for each entry, on each thread. The bitset kernel's tables
/// take a few megabytes as a rule, and up to about 100 MB on each thread. The first is kept in the
/// problem, so later solvers start at once.
/// Counting may merge states in tables, which [`Settings::memory`] caps.
#[must_use]
pub struct Solver<'p, I, P = (), C = ()> {
    pub(super) problem: &'p Problem<I, P, C>,
    pub(super) request: Request<'p>,
    pub(super) settings: Settings,
}

impl<I, P, C> Problem<I, P, C> {
    /// Starts a question about this problem.
    pub fn solver(&self) -> Solver<'_, I, P, C> {
        Solver { problem: self, request: Request::default(), settings: Settings::new() }
    }
}

impl<'p, I, P, C> Solver<'p, I, P, C> {
    /// Asks only about solutions that hold the options with these numbers. Givens that clash leave
    /// no solution.
    pub fn given(self, options: impl IntoIterator<Item = usize>) -> Self {
        self.force(options, Decision::In)
    }

    /// Asks only about solutions that hold none of the options with these numbers.
    pub fn forbid(self, options: impl IntoIterator<Item = usize>) -> Self {
        self.force(options, Decision::Out)
    }

    /// Like [`given`](Self::given), for every option whose payload passes the test. So two options
    /// that pass but clash leave no solution, and if none passes, nothing is given.
    pub fn given_where(self, test: impl FnMut(&P) -> bool) -> Self {
        let options = passing(self.problem.payloads(), test);
        self.given(options)
    }

    /// Like [`forbid`](Self::forbid), for every option whose payload passes the test.
    pub fn forbid_where(self, test: impl FnMut(&P) -> bool) -> Self {
        let options = passing(self.problem.payloads(), test);
        self.forbid(options)
    }

    /// Asks only about the cheapest solutions.
    #[doc(alias = "minimize", alias = "cheapest")]
    pub fn minimise(mut self) -> Self {
        self.request.sense = Some(Sense::Least);
        self
    }

    /// Asks only about the costliest solutions.
    #[doc(alias = "maximize", alias = "dearest")]
    pub fn maximise(mut self) -> Self {
        self.request.sense = Some(Sense::Most);
        self
    }

    /// Prunes the search by a group of symmetries. No count and no list of solutions changes.
    ///
    /// Only the elements that respect the givens and the projection are used. A search without hooks
    /// finds symmetry by itself, so give one for its classes, or to go with a hook.
    pub fn symmetry(mut self, symmetry: &Symmetry) -> Self {
        if symmetry.problem != self.problem.fingerprint() {
            self.request.reject("the symmetry belongs to another problem".into());
        }
        self.request.symmetry = Some(symmetry.clone());
        self
    }

    /// Counts and lists one solution from each class under the [`symmetry`](Self::symmetry).
    pub fn up_to_symmetry(mut self) -> Self {
        self.request.classes = true;
        self
    }

    /// Counts and lists one solution from each class under all the problem's
    /// [`automorphisms`](Self::automorphisms), which it finds by itself. It takes no hook.
    ///
    /// Those are all the permutations of the options that keep the problem. A puzzle may have more than
    /// its turns and mirrors, such as a part that can be flipped on its own. For the classes of a
    /// geometry, give its [`symmetry`](Self::symmetry), and count [up to that](Self::up_to_symmetry).
    ///
    /// ```
    /// use quadrille::Builder;
    ///
    /// // Cut a necklace of six beads into runs of one to three.
    /// let mut builder = Builder::new();
    /// builder.primary(0..6);
    /// for (start, length) in (0..6).flat_map(|start| (1..=3).map(move |length| (start, length))) {
    ///     builder.option((), (start..start + length).map(|bead| bead % 6));
    /// }
    /// let necklaces = builder.build()?;
    ///
    /// assert_eq!(necklaces.solver().count()?, 39);
    /// assert_eq!(necklaces.solver().up_to_isomorphism().count()?, 8);
    /// assert_eq!(necklaces.solver().automorphisms()?.order(), 12);
    /// # Ok::<(), quadrille::Error>(())
    /// ```
    ///
    /// Checkpoints, shards, estimates, iterators and [`Goal::Best`](crate::Goal::Best) need a group
    /// within [`limits::GROUP_CELLS`](crate::limits::GROUP_CELLS). All else takes any.
    #[doc(alias = "orbits", alias = "classes")]
    pub fn up_to_isomorphism(mut self) -> Self {
        self.request.isomorphism = true;
        self
    }

    /// Adds a bound of your own. `make` is called once for each worker, and gives a hook that may
    /// keep state. Where the hook returns true, the search below that [`Node`] is cut off.
    ///
    /// The hook sees every solution, and most nodes at which the search branches. If it rejects a
    /// node it must also reject every solution below it, and under a symmetry it must treat a
    /// solution and its images alike. `name` goes into a checkpoint's fingerprint, so change it
    /// whenever the hook comes to reject other solutions.
    ///
    /// ```
    /// use quadrille::{Builder, Node};
    ///
    /// let mut builder = Builder::new();
    /// builder.primary_times(["crew"], ..);
    /// for weight in [60, 70, 80, 90] {
    ///     builder.option(weight, ["crew"]);
    /// }
    /// let crews = builder.build()?;
    ///
    /// let too_heavy = |node: &Node| node.chosen().map(|o| crews.payloads()[o]).sum::<u32>() > 150;
    /// assert_eq!(crews.solver().prune("at most 150", || too_heavy).count()?, 9);
    /// # Ok::<(), quadrille::Error>(())
    /// ```
    #[doc(alias = "hook", alias = "bound")]
    pub fn prune<H>(mut self, name: &str, make: impl Fn() -> H + Send + Sync + 'p) -> Self
    where
        H: FnMut(&Node<'_>) -> bool + Send + 'p,
    {
        let factory = Arc::new(Closure(make, PhantomData));
        self.request.pruners.push(Pruner { name: name.into(), is_filter: false, factory });
        self
    }

    /// Like [`prune`](Self::prune), for a hook that judges whole solutions alone. The search is then
    /// several times as fast for each node.
    #[doc(alias = "filter")]
    pub fn prune_solutions<H>(self, name: &str, make: impl Fn() -> H + Send + Sync + 'p) -> Self
    where
        H: FnMut(&Node<'_>) -> bool + Send + 'p,
    {
        let mut solver = self.prune(name, move || {
            let mut hook = make();
            move |node: &Node<'_>| node.live().next().is_none() && hook(node)
        });
        if let Some(last) = solver.request.pruners.last_mut() {
            last.is_filter = true;
        }
        solver
    }

    /// Sets the threads, limits, checkpoint and so on, in place of any earlier settings.
    pub fn with(mut self, settings: Settings) -> Self {
        self.settings = settings;
        self
    }

    fn force(mut self, options: impl IntoIterator<Item = usize>, how: fn(u32) -> Decision) -> Self {
        let count = self.problem.option_count();
        for option in options {
            if option >= count {
                self.request.reject(Error::no_option(option, count).to_string());
                break;
            }
            self.request.givens.push(how(option as u32));
        }
        self
    }
}

impl<I: Eq + Hash + Debug, P, C> Solver<'_, I, P, C> {
    /// Branches on these primary items before any other. It changes speed and order alone.
    ///
    /// Where this many options must cover all other items, the earliest of those that are unmet also get a
    /// bound of their own: the options that hold the most of them must be enough.
    pub fn branch_first(self, items: impl IntoIterator<Item = I>) -> Self {
        self.branch(items, Tier::First)
    }

    /// Branches on these primary items after every other. It changes speed and order alone.
    pub fn branch_last(self, items: impl IntoIterator<Item = I>) -> Self {
        self.branch(items, Tier::Last)
    }

    /// Tells solutions apart only by their options that hold one of these primary items. Those that
    /// agree on such options count as one, and one of them stands for the rest.
    ///
    /// ```
    /// use quadrille::Builder;
    ///
    /// let mut builder = Builder::new();
    /// builder.primary(["dish", "waiter"]);
    /// for item in ["dish", "dish", "waiter", "waiter", "waiter"] {
    ///     builder.option((), [item]);
    /// }
    /// let problem = builder.build()?;
    ///
    /// assert_eq!(problem.solver().count()?, 6);
    /// assert_eq!(problem.solver().project(["dish"]).count()?, 2);
    /// # Ok::<(), quadrille::Error>(())
    /// ```
    pub fn project(mut self, items: impl IntoIterator<Item = I>) -> Self {
        let items = self.primary_numbers(items);
        self.request.projection.get_or_insert_default().extend(items);
        self
    }

    /// Starts [`minimise`](Self::minimise) or [`maximise`](Self::maximise) from a known solution,
    /// which is checked. It is ignored if the givens or a hook rule it out.
    pub fn incumbent(mut self, options: impl IntoIterator<Item = usize>) -> Self {
        let options: Vec<usize> =
            options.into_iter().take(self.problem.option_count() + 1).collect();
        match self.problem.check(&options) {
            Ok(()) => self.request.incumbent = Some(options.iter().map(|&o| o as u32).collect()),
            Err(why) => self.request.reject(format!("the incumbent is no solution: {why}")),
        }
        self
    }

    fn branch(mut self, items: impl IntoIterator<Item = I>, tier: Tier) -> Self {
        let items = self.primary_numbers(items);
        self.request.tiers.extend(items.into_iter().map(|item| (item, tier)));
        self
    }

    fn primary_numbers(&mut self, items: impl IntoIterator<Item = I>) -> Vec<u32> {
        let Solver { problem, request, .. } = self;
        let number = |item: I| {
            let number = problem.item_number(&item);
            let primary = number.filter(|&number| problem.model.items[number as usize].primary);
            if primary.is_none() {
                request.reject(format!("{item:?} is not a primary item of the problem"));
            }
            primary
        };
        items.into_iter().map_while(number).collect()
    }
}

/// A factory that names the type of its hooks, so that they are known to live as long as it does.
struct Closure<F, H>(F, PhantomData<fn() -> H>);

impl<F, H> Factory for Closure<F, H>
where
    F: Fn() -> H + Send + Sync,
    H: FnMut(&Node<'_>) -> bool + Send,
{
    fn make<'p>(&self) -> Hook<'p>
    where
        Self: 'p,
    {
        Box::new(self.0())
    }
}

fn passing<P>(payloads: &[P], mut test: impl FnMut(&P) -> bool) -> impl Iterator<Item = usize> {
    (0..payloads.len()).filter(move |&option| test(&payloads[option]))
}

impl<I, P, C> Clone for Solver<'_, I, P, C> {
    fn clone(&self) -> Self {
        Solver { request: self.request.clone(), settings: self.settings.clone(), ..*self }
    }
}

impl<I, P, C> Debug for Solver<'_, I, P, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Solver")
            .field("problem", self.problem)
            .field("settings", &self.settings)
            .finish_non_exhaustive()
    }
}

#[cfg(feature = "proof")]
impl<I: Debug, P: Debug, C> Solver<'_, I, P, C> {
    /// Also writes the problem to `STEM.opb`, and to `STEM.pbp` a [proof](crate::proofs) of the answer of
    /// [`first`](Self::first) or [`count`](Self::count), which VeriPB checks. It needs the feature `proof`.
    ///
    /// Any other call is then an error, as is a count of optimal solutions, of classes or of more than
    /// [`PROVED_SOLUTIONS`](crate::limits::PROVED_SOLUTIONS), and a hook, a projection, a checkpoint or a
    /// shard. If a search for an optimum is stopped, the proof is of its value and its bound. Any other that
    /// is stopped writes nothing.
    #[doc(alias = "certify", alias = "veripb")]
    pub fn proof(mut self, stem: impl Into<std::path::PathBuf>) -> Self {
        let legend = crate::format::opb::Legend::of(self.problem);
        let request = crate::solver::query::ProofRequest { stem: stem.into(), legend };
        self.request.proof = Some(Arc::new(request));
        self
    }
}
