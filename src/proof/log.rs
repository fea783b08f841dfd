//! The lines of a proof, in VeriPB's format 3.0.
//!
//! | a prover does | the log says |
//! | --- | --- |
//! | backs up from a node, or learns a clause | `rup`: the clause follows by unit propagation |
//! | cuts by prices, or refutes by weights | `pol`: a sum of constraints, perhaps divided |
//! | meets a solution | `solx` in a list, `soli` for an optimum, and otherwise `sol` |
//! | leaves a subtree, or forgets a clause | `wiplvl`, `del` |

use std::fmt;
use std::io::{self, Write};

use crate::format::opb::Numbering;
use crate::problem::{Entry, Model};

/// A variable of the formula, from 1, and whether it is 1.
pub(super) type Literal = (u32, bool);

pub(crate) enum Conclusion {
    /// After a contradiction.
    NoSolution,
    NoOtherSolution,
    /// After a solution.
    SomeSolution,
    /// The least oriented cost lies within these. The lower one is the last constraint, or that is a
    /// contradiction.
    Bounds(i128, Option<i128>),
}

/// The default is silent.
#[derive(Default)]
pub(crate) struct Log<'w> {
    /// It is absent after a failure too.
    out: Option<&'w mut dyn Write>,
    failure: Option<io::Error>,
    numbering: Numbering,
    /// The number of the objective's limit.
    objective: u64,
    /// The level of the lines to come, the one that the checker was last told, and the highest that has lines.
    level: usize,
    told_level: usize,
    highest_level: usize,
    /// The options that the others of a solution may not rule out by propagation.
    loose_options: Vec<u32>,
}

impl<'w> Log<'w> {
    pub fn new(out: &'w mut dyn Write, model: &Model, numbering: Numbering) -> Log<'w> {
        let is_exact = |entry: &Entry| {
            let item = model.items[entry.item as usize];
            item.lo == item.hi
        };
        let loose_options =
            model.options().filter(|&o| !model.row(o).iter().any(is_exact)).collect();
        let constraints = numbering.constraints;
        let mut log = Log { out: Some(out), numbering, loose_options, ..Log::default() };
        log.put(format_args!("pseudo-Boolean proof version 3.0\nf {constraints};\n"));
        log
    }

    pub fn has_failed(&self) -> bool {
        self.failure.is_some()
    }

    /// Ends the proof, and gives the first failure to write.
    pub fn conclude(mut self, conclusion: Conclusion) -> io::Result<()> {
        let conclusion = match conclusion {
            Conclusion::NoSolution => "UNSAT : -1".into(),
            Conclusion::NoOtherSolution => {
                // The format has no conclusion for a count, so this checks the contradiction.
                self.put(format_args!("e >= 1 : -1;\n"));
                "SAT".into()
            }
            Conclusion::SomeSolution => "SAT".into(),
            Conclusion::Bounds(lower, None) => format!("BOUNDS {lower} INF"),
            Conclusion::Bounds(lower, Some(upper)) => format!("BOUNDS {lower} {upper}"),
        };
        self.put(format_args!(
            "output NONE;\nconclusion {conclusion};\nend pseudo-Boolean proof;\n"
        ));
        self.failure.map_or(Ok(()), Err)
    }

    pub fn solution(&mut self, options: &[u32]) {
        self.assignment("sol", options);
    }

    /// Logs a solution, so that only cheaper ones are left.
    pub fn best_solution(&mut self, options: &[u32], grain: i128) {
        self.assignment("soli", options);
        self.numbering.constraints += 1;
        self.take_limit(grain);
    }

    /// Logs a solution, so that only others are left. That lasts, whatever the level.
    pub(super) fn listed_solution(&mut self, options: &[u32]) {
        let level = std::mem::take(&mut self.level);
        self.begin_constraint();
        self.assignment("solx", options);
        self.level = level;
    }

    /// Supposes that the oriented cost is below `bound`, until [`discharge`](Self::discharge).
    pub(super) fn suppose_below(&mut self, costs: &[i128], grain: i128, bound: i128) {
        self.put(format_args!("pbc"));
        for (variable, cost) in (1..).zip(costs).filter(|(_, cost)| **cost != 0) {
            self.put(format_args!(" {} x{variable}", cost * grain));
        }
        self.put(format_args!(" >= {bound} : subproof\n"));
        self.numbering.constraints += 1;
        self.take_limit(grain);
    }

    /// Ends the supposition, which has led to a contradiction.
    pub(super) fn discharge(&mut self) {
        self.put(format_args!("qed : -1;\n"));
        self.numbering.constraints += 1;
    }

    /// Derives a clause by unit propagation. An empty one is the contradiction.
    pub(super) fn clause(&mut self, literals: impl IntoIterator<Item = Literal>) {
        if self.out.is_some() {
            self.begin_constraint();
            self.write_clause("rup", &mut literals.into_iter());
        }
    }

    pub(super) fn forget(&mut self, literals: impl IntoIterator<Item = Literal>) {
        self.write_clause("del spec", &mut literals.into_iter());
    }

    /// Derives the sum of a multiple of the objective's limit and, by item, of its lower bound where its
    /// price is positive and of its upper where that is negative; and divides it.
    pub(super) fn sum(&mut self, prices: &[i128], objective: i128, divisor: u64) {
        if self.out.is_none() {
            return;
        }
        let mut terms = vec![(self.objective, objective)];
        for (&price, bounds) in prices.iter().zip(&self.numbering.bounds) {
            terms.push((bounds[usize::from(price < 0)], price.abs()));
        }
        terms.retain(|&(constraint, times)| constraint != 0 && times != 0);
        if terms.is_empty() {
            return;
        }
        self.begin_constraint();
        self.put(format_args!("pol"));
        for (place, (constraint, times)) in terms.into_iter().enumerate() {
            let plus = if place == 0 { "" } else { " +" };
            match times {
                1 => self.put(format_args!(" {constraint}{plus}")),
                _ => self.put(format_args!(" {constraint} {times} *{plus}")),
            }
        }
        match divisor {
            1 => self.put(format_args!(";\n")),
            _ => self.put(format_args!(" {divisor} d;\n")),
        }
    }

    pub(super) fn add_last_two(&mut self) {
        self.begin_constraint();
        self.put(format_args!("pol -1 -2 +;\n"));
    }

    /// Gives the lines that follow a level.
    pub(super) fn set_level(&mut self, level: usize) {
        self.level = level;
    }

    /// Drops the constraints of all higher levels.
    pub(super) fn wipe_above(&mut self) {
        let level = self.level;
        if self.highest_level > level {
            self.put(format_args!("wiplvl {};\n", level + 1));
            self.highest_level = level;
        }
    }

    /// The variable of a colour. In silence any will do.
    pub(super) fn colour(&self, entry: Entry) -> u32 {
        self.numbering.colours.get(&entry).copied().unwrap_or(0)
    }

    /// Makes the last constraint the objective's limit, in units of the grain.
    fn take_limit(&mut self, grain: i128) {
        if grain > 1 {
            self.put(format_args!("pol -1 {grain} d;\n"));
            self.numbering.constraints += 1;
        }
        self.objective = self.numbering.constraints;
    }

    fn begin_constraint(&mut self) {
        let level = self.level;
        if self.told_level != level {
            self.put(format_args!("setlvl {level};\n"));
            self.told_level = level;
        }
        self.highest_level = self.highest_level.max(level);
        self.numbering.constraints += 1;
    }

    fn assignment(&mut self, rule: &str, options: &[u32]) {
        if self.out.is_none() {
            return;
        }
        let mut chosen = options.to_vec();
        chosen.sort_unstable();
        self.put(format_args!("{rule} "));
        for option in &chosen {
            self.put(format_args!("x{} ", option + 1));
        }
        for place in 0..self.loose_options.len() {
            let option = self.loose_options[place];
            if chosen.binary_search(&option).is_err() {
                self.put(format_args!("~x{} ", option + 1));
            }
        }
        self.put(format_args!(";\n"));
    }

    fn write_clause(&mut self, rule: &str, literals: &mut dyn Iterator<Item = Literal>) {
        self.put(format_args!("{rule}"));
        for (variable, is_true) in literals {
            self.put(format_args!(" 1 {}x{variable}", if is_true { "" } else { "~" }));
        }
        self.put(format_args!(" >= 1;\n"));
    }

    fn put(&mut self, text: fmt::Arguments<'_>) {
        if let Some(Err(error)) = self.out.as_mut().map(|out| out.write_fmt(text)) {
            self.out = None;
            self.failure = Some(error);
        }
    }
}
