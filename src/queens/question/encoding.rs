//! A question as an exact-cover problem, for the user to export or extend.

use std::fmt;

use super::instance::Instance;
use super::{Choice, Label, Placement, Plan};
use crate::{Builder, Error, Problem, Symmetry};

/// The exact-cover problem of a [`Question`](super::Question), and the way back from its solutions.
///
/// ```
/// use quadrille::graph::Board;
/// use quadrille::queens::{Domination, Label};
///
/// // Five dominating queens, of which exactly two are in the first row.
/// let encoding = Domination::new(Board::square(8)?).size(5).encode()?;
/// let first_row = Label::new("first row", 0);
/// let mut builder = encoding.to_builder();
/// builder.primary_times([first_row], 2);
/// for (option, choice) in encoding.problem().payloads().iter().enumerate() {
///     if choice.vertex().is_some_and(|square| square < 8) {
///         builder.amend(option).items([first_row]);
///     }
/// }
/// let problem = builder.build()?;
///
/// let solution = problem.solver().first()?.expect("there is such a set");
/// let queens = encoding.decode(solution.options())?;
/// assert_eq!(queens.vertices().iter().filter(|&&square| square < 8).count(), 2);
/// # Ok::<(), quadrille::Error>(())
/// ```
pub struct Encoding {
    instance: Instance,
    plan: Plan,
}

impl Encoding {
    pub(super) fn new(instance: Instance) -> Result<Encoding, Error> {
        let plan = instance.rules.export(&instance.query)?.without_offset()?;
        Ok(Encoding { instance, plan })
    }

    /// The problem. Where the question has an optimum at every size, a solution costs its value.
    pub fn problem(&self) -> &Problem<Label, Choice, u32> {
        &self.plan.problem
    }

    /// A copy of the problem, to add items and options to.
    pub fn to_builder(&self) -> Builder<Label, Choice, u32> {
        self.plan.problem.clone().into_builder()
    }

    /// The items on which to [`project`](crate::Solver::project), if several solutions can stand
    /// for one placement.
    pub fn projection(&self) -> Option<&[Label]> {
        self.plan.projection.as_deref()
    }

    /// The symmetries of the question that this problem keeps. That of a colouring keeps none,
    /// since it fixes the colours of some vertices.
    ///
    /// # Errors
    /// If the group is past the [`limits`](crate::limits).
    pub fn symmetry(&self) -> Result<Symmetry, Error> {
        self.plan.symmetry(&self.instance.query, true)
    }

    /// The placement that a solution stands for. Options that you added are ignored.
    ///
    /// # Errors
    /// If the options do not give an answer to the question.
    pub fn decode(&self, options: &[usize]) -> Result<Placement, Error> {
        let choices = options.iter().filter_map(|&option| self.plan.problem.payloads().get(option));
        let placement = self.instance.decode(choices);
        placement.ok_or_else(|| Error::invalid("these options are no answer to the question"))
    }
}

impl fmt::Debug for Encoding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Encoding").field(self.problem()).finish()
    }
}
