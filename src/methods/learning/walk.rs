//! Local search on the clauses, by the rule of probSAT (Balint and Schöning): flip a variable of a false
//! clause, the more likely the fewer clauses that breaks.

use super::Literal;
use super::formula::Formula;
use crate::analysis::Lists;
use crate::random::Random;

/// Each clause that a flip would break makes it this many times less likely, up to this many clauses.
const BASE: f64 = 2.5;
const MOST_BREAKS: usize = 31;

/// It has a share equal to the learner's for this much work, and then less. It works in turns of this length.
const GRACE: u64 = 1 << 27;
const TURN: u64 = 1 << 17;

#[derive(Clone, Copy, Default)]
struct ClauseState {
    true_literals: u32,
    /// The exclusive or of their variables. If there is none, its place among the false clauses.
    witness: u32,
}

pub(super) struct Walk {
    clauses: Lists,
    /// By literal: its clauses.
    holders: Lists,
    /// By variable: its true literal, and the number of clauses in which no other is true.
    literals: Vec<Literal>,
    breaks: Vec<u32>,
    states: Vec<ClauseState>,
    false_clauses: Vec<u32>,
    /// By the number of clauses that a flip breaks: its odds.
    odds: [f64; MOST_BREAKS + 1],
    /// The work that the learner has done, and that which the walk has been allowed and has done.
    beside: u64,
    allowed: u64,
    work: u64,
}

impl Walk {
    /// It serves only a formula that is all clauses.
    pub fn new(formula: &Formula, random: &mut Random) -> Option<Walk> {
        if !formula.most.is_empty() || !formula.sums.is_empty() {
            return None;
        }
        let mut walk = Walk {
            clauses: formula.clauses.clone(),
            holders: formula.clauses.transposed(2 * formula.variables),
            literals: Vec::new(),
            breaks: vec![0; formula.variables],
            states: Vec::new(),
            false_clauses: Vec::new(),
            odds: [1.0; MOST_BREAKS + 1],
            beside: 0,
            allowed: 0,
            work: 0,
        };
        for breaks in 1..=MOST_BREAKS {
            walk.odds[breaks] = walk.odds[breaks - 1] / BASE;
        }
        for clause in 0..walk.clauses.len() as u32 {
            walk.states.push(ClauseState { true_literals: 0, witness: clause });
            walk.false_clauses.push(clause);
        }
        for variable in 0..formula.variables as u32 {
            let literal = 2 * variable + (random.next() & 1) as u32;
            walk.literals.push(literal);
            walk.make_true(literal);
        }
        Some(walk)
    }

    /// The true literals, if they satisfy every clause.
    pub fn solution(&self) -> Option<Vec<Literal>> {
        self.false_clauses.is_empty().then(|| self.literals.clone())
    }

    /// Takes a turn if it is owed one, now that the learner has done this much more. The result is its work.
    pub fn take_share(&mut self, beside: u64, random: &mut Random) -> u64 {
        self.beside += beside;
        self.allowed += if self.beside < GRACE { beside } else { beside / 8 };
        let start = self.work;
        if self.allowed > start + TURN {
            while self.work < start + TURN && !self.false_clauses.is_empty() {
                let literal = self.pick(random);
                self.literals[literal as usize / 2] = literal;
                self.make_true(literal);
                self.make_false(literal ^ 1);
            }
        }
        self.work - start
    }

    /// A literal of a false clause.
    fn pick(&mut self, random: &mut Random) -> Literal {
        let clause = &self.clauses[self.false_clauses[random.below(self.false_clauses.len())]];
        self.work += 100 + 8 * clause.len() as u64;
        let odds_of = |literal: Literal| {
            self.odds[MOST_BREAKS.min(self.breaks[literal as usize / 2] as usize)]
        };
        let total: f64 = clause.iter().map(|&literal| odds_of(literal)).sum();
        let mut drawn = random.fraction() * total;
        let mut place = 0;
        for &literal in &clause[..clause.len() - 1] {
            drawn -= odds_of(literal);
            place += usize::from(drawn > 0.0);
        }
        clause[place]
    }

    fn make_true(&mut self, literal: Literal) {
        let variable = literal / 2;
        for &clause in &self.holders[literal] {
            let ClauseState { true_literals, mut witness } = self.states[clause as usize];
            if true_literals == 0 {
                self.false_clauses.swap_remove(witness as usize);
                if let Some(&moved) = self.false_clauses.get(witness as usize) {
                    self.states[moved as usize].witness = witness;
                }
                witness = 0;
                self.breaks[variable as usize] += 1;
            } else if true_literals == 1 {
                self.breaks[witness as usize] -= 1;
            }
            self.states[clause as usize] =
                ClauseState { true_literals: true_literals + 1, witness: witness ^ variable };
        }
        self.work += 16 * self.holders[literal].len() as u64;
    }

    fn make_false(&mut self, literal: Literal) {
        let variable = literal / 2;
        for &clause in &self.holders[literal] {
            let state = &mut self.states[clause as usize];
            state.true_literals -= 1;
            state.witness ^= variable;
            if state.true_literals == 0 {
                state.witness = self.false_clauses.len() as u32;
                self.false_clauses.push(clause);
                self.breaks[variable as usize] -= 1;
            } else if state.true_literals == 1 {
                self.breaks[state.witness as usize] += 1;
            }
        }
        self.work += 16 * self.holders[literal].len() as u64;
    }
}
