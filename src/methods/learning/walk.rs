//! Local search on the clauses, by the rule of probSAT (Balint and Schöning): flip a variable of a false
//! clause, the more likely the fewer clauses that breaks.

use super::Literal;
use super::formula::Formula;
use crate::analysis::Lists;
use crate::random::Random;

/// Each clause that a flip would break makes it this many times less likely.
const BASE: f64 = 2.5;

pub(super) struct Walk {
    clauses: Lists,
    /// By literal: its clauses.
    holders: Lists,
    /// By variable: its true literal, and the clauses in which no other is true.
    pub phases: Vec<Literal>,
    breaks: Vec<u32>,
    /// By clause: how many literals are true, and the exclusive or of their variables, or if there is none,
    /// its place among the false ones.
    states: Vec<(u32, u32)>,
    false_ones: Vec<u32>,
    chances: [f64; 32],
    sums: Vec<f64>,
}

impl Walk {
    /// It serves only a formula that is all clauses.
    pub fn new(formula: &Formula, random: &mut Random) -> Option<Walk> {
        (formula.most.is_empty() && formula.sums.is_empty()).then_some(())?;
        let mut chance = BASE;
        let mut walk = Walk {
            clauses: formula.clauses.clone(),
            holders: formula.clauses.transposed(2 * formula.variables),
            phases: (0..formula.variables as u32)
                .map(|v| 2 * v + (random.next() & 1) as u32)
                .collect(),
            breaks: vec![0; formula.variables],
            states: Vec::new(),
            false_ones: Vec::new(),
            chances: [(); 32].map(|()| {
                chance /= BASE;
                chance
            }),
            sums: Vec::new(),
        };
        for clause in 0..walk.clauses.len() as u32 {
            let is_true = |&&literal: &&Literal| walk.phases[literal as usize / 2] == literal;
            let mut state = walk.clauses[clause]
                .iter()
                .filter(is_true)
                .fold((0, 0), |(n, x), l| (n + 1, x ^ (l / 2)));
            if state.0 == 0 {
                state.1 = walk.false_ones.len() as u32;
                walk.false_ones.push(clause);
            } else if state.0 == 1 {
                walk.breaks[state.1 as usize] += 1;
            }
            walk.states.push(state);
        }
        Some(walk)
    }

    pub fn is_satisfied(&self) -> bool {
        self.false_ones.is_empty()
    }

    /// Makes one flip, and gives its work. Some clause must be false, and none empty.
    pub fn flip(&mut self, random: &mut Random) -> usize {
        let Walk { clauses, holders, phases, breaks, states, false_ones, chances, sums } = self;
        let clause = &clauses[false_ones[random.below(false_ones.len())]];
        sums.clear();
        sums.extend(clause.iter().scan(0.0, |sum, &literal| {
            *sum += chances[breaks[literal as usize / 2].min(31) as usize];
            Some(*sum)
        }));
        let drawn = random.fraction() * sums[sums.len() - 1];
        let literal = clause[sums.iter().filter(|&&sum| sum < drawn).count().min(clause.len() - 1)];
        let variable = literal / 2;
        phases[variable as usize] = literal;
        for &clause in &holders[literal] {
            let (count, mut others) = states[clause as usize];
            if count == 0 {
                false_ones.swap_remove(others as usize);
                false_ones
                    .get(others as usize)
                    .inspect(|&&moved| states[moved as usize].1 = others);
                (others, breaks[variable as usize]) = (0, breaks[variable as usize] + 1);
            } else if count == 1 {
                breaks[others as usize] -= 1;
            }
            states[clause as usize] = (count + 1, others ^ variable);
        }
        for &clause in &holders[literal ^ 1] {
            let state = &mut states[clause as usize];
            *state = (state.0 - 1, state.1 ^ variable);
            if state.0 == 0 {
                (state.1, breaks[variable as usize]) =
                    (false_ones.len() as u32, breaks[variable as usize] - 1);
                false_ones.push(clause);
            } else if state.0 == 1 {
                breaks[state.1 as usize] += 1;
            }
        }
        100 + 8 * clause.len() + 16 * (holders[literal].len() + holders[literal ^ 1].len())
    }
}
