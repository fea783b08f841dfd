//! The value that a variable is given when it is decided (Pipatsrisawat and Darwiche; Biere and Fleury).

use super::Literal;
use crate::random::Random;

pub(super) struct Phases {
    /// By variable, as literals: its last value, and that in the longest assignment that met no conflict.
    saved: Vec<Literal>,
    target: Vec<Literal>,
    target_length: usize,
}

impl Phases {
    /// At first each variable is tried true, since to choose an option settles more than to drop one.
    pub fn new(variables: usize) -> Phases {
        Phases::of((0..variables as u32).map(|variable| 2 * variable).collect())
    }

    pub fn of(literals: Vec<Literal>) -> Phases {
        Phases { saved: literals.clone(), target: literals, target_length: 0 }
    }

    pub fn literal(&self, variable: u32, is_stable: bool) -> Literal {
        if is_stable { self.target[variable as usize] } else { self.saved[variable as usize] }
    }

    #[inline]
    pub fn save(&mut self, literal: Literal) {
        self.saved[literal as usize / 2] = literal;
    }

    /// Makes an assignment the target, if it is the longest so far.
    pub fn aim_at(&mut self, literals: &[Literal]) {
        if literals.len() > self.target_length {
            self.target_length = literals.len();
            for &literal in literals {
                self.target[literal as usize / 2] = literal;
            }
        }
    }

    /// Starts again: by turns from the first phases, the target, random ones, and the target.
    pub fn reset(&mut self, round: u64, random: &mut Random) {
        for (saved, target) in self.saved.iter_mut().zip(&mut self.target) {
            *saved = match round % 4 {
                0 => *saved & !1,
                2 => *saved ^ (random.next() & 1) as u32,
                _ => *target,
            };
            *target = *saved;
        }
        self.target_length = 0;
    }
}
