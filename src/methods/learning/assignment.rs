//! A partial assignment, with the reason for each of its values.

use super::Literal;

/// Why a literal is true, or what is in conflict.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reason {
    Decision,
    /// This other literal is true.
    Implied(Literal),
    Clause(u32),
    Limit(u32),
    Sum(u32),
}

#[derive(Clone, Copy)]
pub(super) struct Conflict {
    pub reason: Reason,
    /// The false literal that the reason calls for, unless that names all the culprits itself.
    pub literal: Option<Literal>,
}

pub(super) struct Assignment {
    /// By literal: 1 if it is true, -1 if it is false, and otherwise 0.
    values: Vec<i8>,
    /// By variable.
    levels: Vec<u32>,
    reasons: Vec<Reason>,
    /// The true literals in order, and where each level begins.
    pub trail: Vec<Literal>,
    starts: Vec<u32>,
}

impl Assignment {
    pub fn new(variables: usize) -> Assignment {
        Assignment {
            values: vec![0; 2 * variables],
            levels: vec![0; variables],
            reasons: vec![Reason::Decision; variables],
            trail: Vec::new(),
            starts: Vec::new(),
        }
    }

    #[inline]
    pub fn is_true(&self, literal: Literal) -> bool {
        self.values[literal as usize] > 0
    }

    #[inline]
    pub fn is_false(&self, literal: Literal) -> bool {
        self.values[literal as usize] < 0
    }

    #[inline]
    pub fn is_free(&self, literal: Literal) -> bool {
        self.values[literal as usize] == 0
    }

    /// The number of decisions.
    #[inline]
    pub fn level(&self) -> usize {
        self.starts.len()
    }

    #[inline]
    pub fn level_of(&self, literal: Literal) -> usize {
        self.levels[literal as usize / 2] as usize
    }

    #[inline]
    pub fn reason_for(&self, literal: Literal) -> Reason {
        self.reasons[literal as usize / 2]
    }

    /// The length of the trail up to the end of a level.
    pub fn end_of(&self, level: usize) -> usize {
        self.starts.get(level).map_or(self.trail.len(), |&start| start as usize)
    }

    /// Opens a level with a free literal.
    pub fn decide(&mut self, literal: Literal) {
        self.starts.push(self.trail.len() as u32);
        self.set(literal, Reason::Decision);
    }

    /// Makes a literal true, unless it is false.
    #[inline]
    pub fn imply(&mut self, literal: Literal, reason: Reason) -> Result<(), Conflict> {
        if self.is_free(literal) {
            self.set(literal, reason);
        } else if self.is_false(literal) {
            return Err(Conflict { reason, literal: Some(literal) });
        }
        Ok(())
    }

    /// Makes a free literal true.
    #[inline]
    pub fn set(&mut self, literal: Literal, reason: Reason) {
        self.values[literal as usize] = 1;
        self.values[literal as usize ^ 1] = -1;
        self.levels[literal as usize / 2] = self.starts.len() as u32;
        self.reasons[literal as usize / 2] = reason;
        self.trail.push(literal);
    }

    pub fn undo_to(&mut self, level: usize) {
        let end = self.end_of(level);
        for &literal in &self.trail[end..] {
            self.values[literal as usize] = 0;
            self.values[literal as usize ^ 1] = 0;
        }
        self.trail.truncate(end);
        self.starts.truncate(level);
    }
}
