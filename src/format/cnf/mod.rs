//! A problem as clauses for a SAT solver, and the solver's answer as a solution.

mod answer;
mod clauses;
mod count;
mod cover;
mod lex;

use std::collections::BTreeSet;
use std::fmt::{self, Debug};
use std::hash::Hash;
use std::io::{self, BufWriter, Read, Write};

use super::ReadError;
use super::input::Lines;
use crate::{Problem, Symmetry};
use clauses::{Clauses, Literal, chosen};

/// SAT solvers keep a literal in 32 bits. Room is left for breaking symmetry.
const MOST_VARIABLES: Literal = i32::MAX as Literal - lex::MOST_PAIRS as Literal;

/// Why a problem cannot be put as clauses.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum CnfError {
    /// The problem has no option with this number.
    #[error("there is no option {option}")]
    #[non_exhaustive]
    UnknownOption {
        /// The number.
        option: usize,
    },
    /// The problem has no such primary item.
    #[error("there is no primary item {item}")]
    #[non_exhaustive]
    UnknownItem {
        /// The item, in its `Debug` form.
        item: String,
    },
    /// The symmetry group was made for another problem.
    #[error("the symmetry group belongs to another problem")]
    #[non_exhaustive]
    ForeignSymmetry,
    /// The clauses need more variables than SAT solvers can number.
    #[error("the clauses need more variables than fit in 31 bits")]
    #[non_exhaustive]
    TooLarge,
}

/// A problem as [clauses](crate::format#cnf) in DIMACS CNF, for a second opinion from a SAT solver.
///
/// Variable `o + 1` says that option `o` is chosen. Later variables are auxiliary, and several
/// models can stand for one solution, so a line `c p show` tells a model counter which variables
/// to count over. Costs are left out.
///
/// ```
/// use quadrille::format::{Cnf, read_dlx};
///
/// let problem = read_dlx("a b\na\nb\na b\n".as_bytes())?.into_problem();
/// let cnf = Cnf::new(&problem)?.forbid([2])?;
///
/// let mut text = Vec::new();
/// cnf.write(&mut text)?;
/// assert!(String::from_utf8(text)?.contains("p cnf 3 5\n"));
///
/// // What a solver prints for that text:
/// let answer = "s SATISFIABLE\nv 1 2 -3 0\n";
/// assert_eq!(cnf.read_solution(answer.as_bytes())?, Some(vec![0, 1]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[doc(alias = "sat", alias = "dimacs")]
#[must_use]
pub struct Cnf<'p, I, P = (), C = ()> {
    problem: &'p Problem<I, P, C>,
    /// Options, each with whether it is forced in or out.
    forced: BTreeSet<(u32, bool)>,
    symmetry: Option<Symmetry>,
    /// The items whose options are shown. Without any, all options are.
    projection: Option<BTreeSet<u32>>,
}

impl<'p, I, P, C> Cnf<'p, I, P, C> {
    /// The clauses whose models are the solutions of `problem`.
    ///
    /// # Errors
    /// If they need more variables than SAT solvers can number.
    pub fn new(problem: &'p Problem<I, P, C>) -> Result<Self, CnfError> {
        let cnf = Cnf { problem, forced: BTreeSet::new(), symmetry: None, projection: None };
        if cnf.encode(None).variables > MOST_VARIABLES { Err(CnfError::TooLarge) } else { Ok(cnf) }
    }

    /// Forces these options into the solution. Givens that clash leave no solution.
    ///
    /// # Errors
    /// If there is no such option.
    pub fn given(self, options: impl IntoIterator<Item = usize>) -> Result<Self, CnfError> {
        self.force(options, true)
    }

    /// Keeps these options out of the solution.
    ///
    /// # Errors
    /// If there is no such option.
    pub fn forbid(self, options: impl IntoIterator<Item = usize>) -> Result<Self, CnfError> {
        self.force(options, false)
    }

    /// Adds clauses that rule out symmetric copies of solutions, in place of any earlier group's.
    ///
    /// At least one solution of each class remains. Only those elements are used that preserve the
    /// given and the forbidden options, whether these are named before this call or after it.
    ///
    /// # Errors
    /// If the group was made for another problem.
    pub fn break_symmetry(mut self, symmetry: &Symmetry) -> Result<Self, CnfError> {
        if symmetry.problem != self.problem.fingerprint() {
            return Err(CnfError::ForeignSymmetry);
        }
        self.symmetry = Some(symmetry.clone());
        Ok(self)
    }

    /// Shows a model counter only the options that hold one of these primary items, so that it
    /// counts as [`Solver::project`](crate::Solver::project) does. The clauses stay as they are.
    ///
    /// # Errors
    /// If there is no such primary item.
    pub fn project<'i>(mut self, items: impl IntoIterator<Item = &'i I>) -> Result<Self, CnfError>
    where
        I: Eq + Hash + Debug + 'i,
    {
        let projection = self.projection.get_or_insert_default();
        for item in items {
            let number = self.problem.item_number(item);
            let number = number.filter(|&number| self.problem.model.items[number as usize].primary);
            let unknown = || CnfError::UnknownItem { item: format!("{item:?}") };
            projection.insert(number.ok_or_else(unknown)?);
        }
        Ok(self)
    }

    /// Writes the clauses in DIMACS CNF.
    ///
    /// # Errors
    /// If `out` fails.
    pub fn write(&self, out: impl Write) -> io::Result<()> {
        let mut out = BufWriter::new(out);
        let Clauses { variables, count, .. } = self.encode(None);
        let options = self.problem.option_count();
        writeln!(out, "c variable v is option v - 1, for v up to {options}")?;
        writeln!(out, "p cnf {variables} {count}")?;
        write!(out, "c t pmc\nc p show")?;
        let shown = self.problem.model.options().filter(|&option| self.shows(option));
        for variable in shown.map(chosen) {
            write!(out, " {variable}")?;
        }
        writeln!(out, " 0")?;
        self.encode(Some(&mut out)).finish()
    }

    /// Reads what a SAT solver printed for these clauses: the numbers of the options of a
    /// solution, in ascending order, or `None` if the solver found that there is none.
    ///
    /// A solution is checked against the problem and the givens. `None` rests on the solver's word.
    ///
    /// # Errors
    /// If the solver gave no answer, its model is cut short or is no solution, or `source` fails.
    pub fn read_solution(&self, mut source: impl Read) -> Result<Option<Vec<usize>>, ReadError>
    where
        I: Debug,
    {
        let values = answer::read(Lines::new(&mut source)?, self.problem.option_count())?;
        let Some(values) = values else { return Ok(None) };
        let wrong = |cause| ReadError::whole(format!("the model is not a solution: {cause}"));
        let options: Vec<_> = (0..values.len()).filter(|&option| values[option]).collect();
        self.problem.check(&options).map_err(|violation| wrong(violation.to_string()))?;
        match self.forced.iter().find(|&&(option, value)| values[option as usize] != value) {
            Some((option, true)) => Err(wrong(format!("it lacks the given option {option}"))),
            Some((option, false)) => Err(wrong(format!("it has the forbidden option {option}"))),
            None => Ok(Some(options)),
        }
    }

    fn shows(&self, option: u32) -> bool {
        let mut row = self.problem.model.row(option).iter();
        self.projection.as_ref().is_none_or(|items| row.any(|entry| items.contains(&entry.item)))
    }

    fn force(
        mut self,
        options: impl IntoIterator<Item = usize>,
        value: bool,
    ) -> Result<Self, CnfError> {
        for option in options {
            if option >= self.problem.option_count() {
                return Err(CnfError::UnknownOption { option });
            }
            self.forced.insert((option as u32, value));
        }
        Ok(self)
    }

    fn encode<'w>(&self, out: Option<&'w mut dyn Write>) -> Clauses<'w> {
        let mut clauses = Clauses::new(self.problem.option_count(), out);
        for &(option, value) in &self.forced {
            clauses.add([if value { chosen(option) } else { -chosen(option) }]);
        }
        cover::encode(&mut clauses, &self.problem.model);
        if let Some(symmetry) = &self.symmetry {
            let preserves = |element: &&[u32]| {
                let mut images = self.forced.iter().map(|&(o, value)| (element[o as usize], value));
                images.all(|image| self.forced.contains(&image))
            };
            lex::encode(
                &mut clauses,
                symmetry.elements.iter().map(Vec::as_slice).filter(preserves),
            );
        }
        clauses
    }
}

impl<I, P, C> Clone for Cnf<'_, I, P, C> {
    fn clone(&self) -> Self {
        Cnf {
            problem: self.problem,
            forced: self.forced.clone(),
            symmetry: self.symmetry.clone(),
            projection: self.projection.clone(),
        }
    }
}

impl<I, P, C> Debug for Cnf<'_, I, P, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Cnf").field("problem", self.problem).finish_non_exhaustive()
    }
}
