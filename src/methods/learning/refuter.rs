//! The learner for a proof: on a whole problem, and telling each clause that it learns or forgets.

use super::Literal;
use super::clauses::Change;
use super::elimination::multiply_out;
use super::formula::{Formula, Meaning};
use super::search::{Search, Verdict};
use crate::engine::{Decision, Tuning};
use crate::limits;
use crate::problem::{Entry, Item, Model};
use crate::random::Random;
use crate::work::WorkBudget;

/// What a variable is about.
#[derive(Clone, Copy)]
pub(crate) enum Subject {
    Option(u32),
    Colour(Entry),
}

/// A clause that is learnt or forgotten, by its literals.
pub(crate) type Lesson = (Change, Vec<(Subject, bool)>);

pub(crate) struct Refuter {
    /// It is `None` if the formula is plainly false.
    search: Option<Search>,
    meaning: Meaning,
    /// By variable.
    subjects: Vec<Subject>,
    /// The clauses that stand for eliminated items, until they have been told.
    first_lessons: Vec<(Change, Vec<Literal>)>,
}

impl Refuter {
    /// The `objective` is a cost for each option, and a limit on their sum. The result is `None` if those
    /// are too large.
    pub fn new(
        model: &Model,
        givens: &[Decision],
        objective: Option<(&[i128], i128)>,
        tuning: &Tuning,
    ) -> Option<Refuter> {
        let (mut formula, meaning) = Formula::new(model, givens.is_empty() && objective.is_none());
        let literal = |option: u32| meaning.options[option as usize];
        let unchoosable = model.options().filter(|&option| !model.is_choosable(option));
        for decision in unchoosable.map(Decision::Out).chain(givens.iter().copied()) {
            match decision {
                Decision::In(option) => formula.clauses.push(literal(option)),
                Decision::Out(option) => formula.clauses.push(literal(option).map(|l| l ^ 1)),
                Decision::Gives(_) | Decision::Withholds(_) => return None,
            }
        }
        if let Some((costs, limit)) = objective {
            add_limit(&mut formula, &meaning, costs, limit)?;
        }
        let mut subjects = vec![Subject::Option(0); formula.variables];
        for option in model.options() {
            if let Some(literal) = literal(option) {
                subjects[literal as usize / 2] = Subject::Option(option);
            }
        }
        for (&entry, &literal) in meaning.colours.iter().filter(|(_, literal)| *literal % 2 == 0) {
            subjects[literal as usize / 2] = Subject::Colour(entry);
        }
        let clauses = meaning.eliminated.iter().filter_map(|(_, cubes)| multiply_out(cubes));
        let first_lessons = clauses.flatten().map(|clause| (Change::Learnt, clause)).collect();
        let mut search = Search::new(formula, Random::new(0), tuning.first_conflicts);
        if let Some(search) = &mut search {
            search.propagator.clauses.journal = Some(Vec::new());
        }
        Some(Refuter { search, meaning, subjects, first_lessons })
    }

    /// Goes on until there is a verdict or the budget runs out, and counts its conflicts.
    pub fn run(&mut self, budget: &mut WorkBudget, conflicts: &mut u64) -> Verdict {
        let Some(search) = &mut self.search else { return Verdict::Refuted };
        let before = search.conflicts();
        let verdict = search.run(budget, u64::MAX);
        *conflicts += search.conflicts() - before;
        verdict
    }

    /// Those since the last call.
    pub fn take_lessons(&mut self) -> Vec<Lesson> {
        let mut lessons = std::mem::take(&mut self.first_lessons);
        if let Some(search) = &mut self.search
            && let Some(journal) = &mut search.propagator.clauses.journal
        {
            lessons.append(journal);
        }
        let meaning =
            |&literal: &Literal| (self.subjects[literal as usize / 2], literal.is_multiple_of(2));
        lessons
            .iter()
            .map(|(change, clause)| (*change, clause.iter().map(meaning).collect()))
            .collect()
    }

    /// Once it is satisfied.
    pub fn solution(&self) -> Vec<u32> {
        self.meaning
            .solution(&|literal| self.search.as_ref().is_some_and(|all| all.is_true(literal)))
    }
}

/// A negative cost is paid in advance, and paid back unless its option is chosen.
fn add_limit(
    formula: &mut Formula,
    meaning: &Meaning,
    costs: &[i128],
    mut limit: i128,
) -> Option<()> {
    if costs.iter().map(|cost| cost.abs()).sum::<i128>() > limits::AMOUNTS.into() {
        return None;
    }
    let mut literals = Vec::new();
    let mut amounts = Vec::new();
    for (&literal, &cost) in meaning.options.iter().zip(costs).filter(|(_, cost)| **cost != 0) {
        literals.push(literal? ^ u32::from(cost < 0));
        amounts.push(cost.unsigned_abs() as u64);
        limit -= cost.min(0);
    }
    match u64::try_from(limit) {
        Ok(hi) => formula.sum(&literals, &amounts, Item { hi, ..Item::ANY }),
        Err(_) => formula.clauses.push([]),
    }
    Some(())
}
