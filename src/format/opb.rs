//! A problem as linear constraints over 0 and 1, in the OPB format.
//!
//! An item is a constraint as it stands. A colour that several options give has a variable, which is 1
//! just if one of them is chosen, so the formula has one model for each solution.

use std::fmt::{self, Debug};
use std::io::{self, BufWriter, Write};

use foldhash::HashMap;

use crate::Problem;
use crate::problem::{Entry, Model, NO_COLOUR, Sense, UNBOUNDED};

/// A problem as [linear constraints](crate::format#opb), for pseudo-Boolean and integer-programming
/// solvers. Variable `x1` says that option 0 is chosen.
///
/// ```
/// use quadrille::format::{Opb, read_dlx};
///
/// let problem = read_dlx("5:|hours\nhours*2 |1\nhours*4 |3\n".as_bytes())?.into_problem();
/// let mut text = Vec::new();
/// Opb::new(&problem).minimise().write(&mut text)?;
/// assert!(String::from_utf8(text)?.contains("\n+2 x1 +4 x2 >= 5 ;\n"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[doc(alias = "pb", alias = "ilp", alias = "mip")]
#[must_use]
pub struct Opb<'p> {
    pub(crate) model: &'p Model,
    pub(crate) legend: Legend,
    pub(crate) sense: Option<Sense>,
    /// Options, each with whether it is forced in or out.
    pub(crate) forced: Vec<(usize, bool)>,
}

/// What the comments say of each item and each option.
#[derive(Clone)]
pub(crate) struct Legend {
    items: Vec<String>,
    options: Vec<String>,
}

/// The numbers that a formula has given, from 1.
#[derive(Default)]
pub(crate) struct Numbering {
    /// By item: the constraints of its lower and its upper bound, or 0 if it has none.
    pub bounds: Vec<[u64; 2]>,
    /// The variable of each colour. If just one option gives it, it is that option's.
    pub colours: HashMap<Entry, u32>,
    pub variables: u32,
    pub constraints: u64,
}

impl Legend {
    pub fn of<I: Debug, P: Debug, C>(problem: &Problem<I, P, C>) -> Legend {
        Legend {
            items: problem.items().map(|(item, _)| one_line(item)).collect(),
            options: problem.payloads().iter().map(|payload| one_line(payload)).collect(),
        }
    }
}

/// The `Debug` form of something, with nothing in it that could end a comment.
fn one_line(value: &dyn Debug) -> String {
    let mut line = String::new();
    for character in format!("{value:?}").chars() {
        if character.is_control() {
            line.extend(character.escape_default())
        } else {
            line.push(character)
        }
    }
    line
}

impl<'p> Opb<'p> {
    /// The constraints of `problem`. Comments show its items and payloads.
    pub fn new<I: Debug, P: Debug, C>(problem: &'p Problem<I, P, C>) -> Opb<'p> {
        Opb { model: &problem.model, legend: Legend::of(problem), sense: None, forced: Vec::new() }
    }

    /// Adds the objective of the least cost.
    pub fn minimise(self) -> Opb<'p> {
        Opb { sense: Some(Sense::Least), ..self }
    }

    /// Adds the objective of the greatest cost, as the least of the negated costs.
    pub fn maximise(self) -> Opb<'p> {
        Opb { sense: Some(Sense::Most), ..self }
    }

    /// Forces these options into the solution.
    pub fn given(mut self, options: impl IntoIterator<Item = usize>) -> Opb<'p> {
        self.forced.extend(options.into_iter().map(|option| (option, true)));
        self
    }

    /// Keeps these options out of the solution.
    pub fn forbid(mut self, options: impl IntoIterator<Item = usize>) -> Opb<'p> {
        self.forced.extend(options.into_iter().map(|option| (option, false)));
        self
    }

    /// Writes the formula.
    ///
    /// # Errors
    /// If `out` fails; or, of the kind `InvalidInput` and before anything is written, if an option that is
    /// given or forbidden does not exist.
    pub fn write(&self, mut out: impl Write) -> io::Result<()> {
        self.write_numbered(&mut out).map(drop)
    }

    pub(crate) fn write_numbered(&self, out: &mut dyn Write) -> io::Result<Numbering> {
        let options = self.model.option_count();
        if let Some((option, _)) = self.forced.iter().find(|&&(option, _)| option >= options) {
            let cause = format!("there is no option {option}");
            return Err(io::Error::new(io::ErrorKind::InvalidInput, cause));
        }
        let Numbering { variables, constraints, .. } = self.write_body(&mut io::sink())?;
        let out = &mut BufWriter::with_capacity(1 << 16, out);
        writeln!(out, "* #variable= {variables} #constraint= {constraints}")?;
        writeln!(
            out,
            "* Up to x{options}, a variable is 1 if its option is chosen: x1 for option 0."
        )?;
        for (variable, payload) in (1..).zip(&self.legend.options) {
            if payload != "()" {
                writeln!(out, "* x{variable}: {payload}")?;
            }
        }
        if let Some(sense) = self.sense {
            write!(out, "min:")?;
            for option in self.model.options().filter(|&option| self.model.cost(option) != 0) {
                write!(out, " {:+} x{}", sense.orient(self.model.cost(option).into()), option + 1)?;
            }
            writeln!(out, " ;")?;
        }
        let numbering = self.write_body(out)?;
        out.flush()?;
        Ok(numbering)
    }

    fn write_body(&self, out: &mut dyn Write) -> io::Result<Numbering> {
        let model = self.model;
        let numbering = Numbering { variables: model.option_count() as u32, ..Default::default() };
        let mut writer = Writer { out, numbering };
        // By item: its entries, each with its variable and its amount.
        let mut columns = vec![Vec::new(); model.items.len()];
        for option in model.options() {
            for (entry, amount) in model.terms(option) {
                columns[entry.item as usize].push((entry, option + 1, amount));
            }
        }
        for ((item, name), column) in model.items.iter().zip(&self.legend.items).zip(&mut columns) {
            writeln!(writer.out, "* {name}")?;
            let terms = writer.uses(column)?;
            let mut bounds = [0; 2];
            if item.lo > 0 || item.hi == UNBOUNDED && !terms.is_empty() {
                bounds[0] = writer.at_least(&terms, 1, item.lo.into())?;
            }
            if item.hi != UNBOUNDED && !terms.is_empty() {
                bounds[1] = writer.at_least(&terms, -1, -i128::from(item.hi))?;
            }
            writer.numbering.bounds.push(bounds);
        }
        for option in model.options().filter(|&option| !model.is_choosable(option)) {
            writeln!(writer.out, "* an option with no primary item is never chosen")?;
            writer.at_least(&[(-1, option + 1)], 1, 0)?;
        }
        for &(option, is_in) in &self.forced {
            writeln!(writer.out, "* {}", if is_in { "given" } else { "forbidden" })?;
            writer.at_least(&[(1, option as u32 + 1)], if is_in { 1 } else { -1 }, is_in.into())?;
        }
        Ok(writer.numbering)
    }
}

/// A coefficient and a variable.
type Term = (i64, u32);

struct Writer<'w> {
    out: &'w mut dyn Write,
    numbering: Numbering,
}

impl Writer<'_> {
    /// The terms that use an item up. It defines the variables of its colours.
    fn uses(&mut self, column: &mut [(Entry, u32, u64)]) -> io::Result<Vec<Term>> {
        crate::sort::by_key(column, |term| term.0.colour);
        let mut terms = Vec::new();
        for givers in column.chunk_by(|a, b| a.0 == b.0 && a.0.colour != NO_COLOUR) {
            let (entry, mut variable, amount) = givers[0];
            if givers.len() > 1 {
                self.numbering.variables += 1;
                variable = self.numbering.variables;
                writeln!(self.out, "* x{variable} is 1 just if it has the colour that these give")?;
                let mut any = vec![(-1, variable)];
                for &(_, giver, _) in givers {
                    self.at_least(&[(1, variable), (-1, giver)], 1, 0)?;
                    any.push((1, giver));
                }
                self.at_least(&any, 1, 0)?;
            }
            if entry.colour != NO_COLOUR {
                self.numbering.colours.insert(entry, variable);
            }
            terms.push((amount as i64, variable));
        }
        Ok(terms)
    }

    /// Writes that `sign` times a sum is at least `degree`, and gives the number of that constraint.
    fn at_least(&mut self, terms: &[Term], sign: i64, degree: i128) -> io::Result<u64> {
        if terms.is_empty() {
            // The format has no empty sum.
            self.numbering.variables = self.numbering.variables.max(1);
            write!(self.out, "+0 x1 ")?;
        }
        for &(coefficient, variable) in terms {
            write!(self.out, "{:+} x{variable} ", sign * coefficient)?;
        }
        writeln!(self.out, ">= {degree} ;")?;
        self.numbering.constraints += 1;
        Ok(self.numbering.constraints)
    }
}

impl Debug for Opb<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Opb").field("sense", &self.sense).finish_non_exhaustive()
    }
}
