//! The clauses, given and learnt. A long one is watched by its first two literals.
//!
//! A learnt clause's *glue* is the number of its levels, less one (Audemard and Simon). That puts it in one of
//! Chanseok Oh's three tiers: it is kept for good, or survives two rounds of forgetting without being used, or one.

use super::Literal;
use super::assignment::{Assignment, Conflict, Reason};

/// The header of a clause in the arena: its length, its glue, the rounds of forgetting that it is still
/// to survive, and where the last search for a watch ended. Its literals follow.
const LENGTH: usize = 0;
const GLUE: usize = 1;
const LIVES: usize = 2;
const CURSOR: usize = 3;
const HEADER: usize = 4;

/// The glue of a clause that is given, and the most of the first two tiers.
pub(super) const GIVEN: u32 = 0;
const LASTING_GLUE: u32 = 2;
const GOOD_GLUE: u32 = 6;

/// A change to the learnt clauses, for a proof.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Change {
    Learnt,
    Forgotten,
}

#[derive(Clone, Copy)]
struct Watch {
    clause: u32,
    /// If it is true, the clause need not be looked at.
    blocker: Literal,
}

pub(super) struct Clauses {
    /// By literal: those that it implies by clauses of two, and the clauses that watch its negation.
    implied: Vec<Vec<Literal>>,
    watches: Vec<Vec<Watch>>,
    arena: Vec<u32>,
    /// The bytes of the long learnt clauses.
    pub learnt_bytes: usize,
    /// If there is to be a proof: the changes that it has not yet been told.
    pub journal: Option<Vec<(Change, Vec<Literal>)>>,
    /// How much of level 0 has been noted there.
    noted_units: usize,
}

impl Clauses {
    pub fn new(variables: usize) -> Clauses {
        Clauses {
            implied: vec![Vec::new(); 2 * variables],
            watches: vec![Vec::new(); 2 * variables],
            arena: Vec::new(),
            learnt_bytes: 0,
            journal: None,
            noted_units: 0,
        }
    }

    /// Adds a clause of two literals or more, and gives the reason for the first.
    pub fn add(&mut self, clause: &[Literal], glue: u32) -> Reason {
        let first = clause[0];
        let second = clause[1];
        if clause.len() == 2 {
            self.implied[first as usize ^ 1].push(second);
            self.implied[second as usize ^ 1].push(first);
            return Reason::Implied(second ^ 1);
        }
        let start = self.arena.len() as u32;
        self.arena.extend_from_slice(&[clause.len() as u32, glue, lives(glue), 2]);
        self.arena.extend_from_slice(clause);
        self.watches[first as usize ^ 1].push(Watch { clause: start, blocker: second });
        self.watches[second as usize ^ 1].push(Watch { clause: start, blocker: first });
        if glue != GIVEN {
            self.learnt_bytes += size_of::<u32>() * (HEADER + clause.len());
        }
        Reason::Clause(start)
    }

    pub fn note(&mut self, change: Change, clause: &[Literal]) {
        if let Some(journal) = &mut self.journal {
            journal.push((change, clause.to_vec()));
        }
    }

    #[inline]
    pub fn literals(&self, clause: u32) -> &[Literal] {
        literals(&self.arena, clause as usize)
    }

    /// Whether a lower glue could put a clause in a better tier.
    #[inline]
    pub fn may_rise(&self, clause: u32) -> bool {
        self.arena[clause as usize + GLUE] > LASTING_GLUE
    }

    /// Notes that a clause which [may rise](Self::may_rise) took part in a conflict, and had this glue then.
    pub fn touch(&mut self, clause: u32, glue: u32) {
        let header = &mut self.arena[clause as usize..];
        header[GLUE] = glue.clamp(1, header[GLUE]);
        header[LIVES] = lives(header[GLUE]);
    }

    /// Makes true what the clauses call for, now that this literal is.
    #[inline]
    pub fn propagate(
        &mut self,
        literal: Literal,
        now: &mut Assignment,
        work: &mut u64,
    ) -> Result<(), Conflict> {
        let implied = &self.implied[literal as usize];
        *work += 6 * implied.len() as u64;
        for &other in implied {
            now.imply(other, Reason::Implied(literal))?;
        }
        if self.watches[literal as usize].is_empty() {
            return Ok(());
        }
        let mut watches = std::mem::take(&mut self.watches[literal as usize]);
        let mut result = Ok(());
        let mut seen = 0;
        let mut kept = 0;
        while seen < watches.len() {
            let mut watch = watches[seen];
            seen += 1;
            if !now.is_true(watch.blocker) {
                *work += 24;
                match self.rewatch(watch.clause, literal ^ 1, now) {
                    Rewatch::Moved => {
                        *work += 30;
                        continue;
                    }
                    Rewatch::Satisfied(blocker) => watch.blocker = blocker,
                    Rewatch::Unit(last) => {
                        *work += 2 * self.literals(watch.clause).len() as u64;
                        watch.blocker = last;
                        result = now.imply(last, Reason::Clause(watch.clause));
                    }
                }
            }
            watches[kept] = watch;
            kept += 1;
            if result.is_err() {
                break;
            }
        }
        *work += 6 * seen as u64;
        watches.copy_within(seen.., kept);
        watches.truncate(watches.len() - (seen - kept));
        self.watches[literal as usize] = watches;
        result
    }

    /// Looks for a literal to watch in place of one that has become false.
    #[inline]
    fn rewatch(&mut self, clause: u32, falsified: Literal, now: &Assignment) -> Rewatch {
        let (header, rest) = self.arena[clause as usize..].split_at_mut(HEADER);
        let literals = &mut rest[..header[LENGTH] as usize];
        let other = literals[0] ^ literals[1] ^ falsified;
        if now.is_true(other) {
            return Rewatch::Satisfied(other);
        }
        let cursor = header[CURSOR] as usize;
        let is_open = |&place: &usize| !now.is_false(literals[place]);
        let later = (cursor..literals.len()).find(is_open);
        let Some(place) = later.or_else(|| (2..cursor).find(is_open)) else {
            return Rewatch::Unit(other);
        };
        header[CURSOR] = place as u32;
        let new = literals[place];
        if now.is_true(new) {
            return Rewatch::Satisfied(new);
        }
        literals[0] = other;
        literals[1] = new;
        literals[place] = falsified;
        self.watches[new as usize ^ 1].push(Watch { clause, blocker: other });
        Rewatch::Moved
    }

    /// Forgets the worse three quarters of the learnt clauses that have no lives left, with any that tie with
    /// those, and all that level 0 has settled. That level must be propagated, and no other open. The result is
    /// the work.
    pub fn forget(&mut self, now: &Assignment) -> u64 {
        // In a proof, what is true at level 0 must not rest on a clause that goes.
        for &unit in &now.trail[self.noted_units..] {
            self.note(Change::Learnt, &[unit]);
        }
        self.noted_units = now.trail.len();
        let old = std::mem::take(&mut self.arena);
        let worst = least_rank_to_forget(&old);
        self.learnt_bytes = 0;
        for watches in &mut self.watches {
            watches.clear();
        }
        let mut free = Vec::new();
        for start in starts(&old) {
            let clause = literals(&old, start);
            let glue = old[start + GLUE];
            let is_satisfied = clause.iter().any(|&literal| now.is_true(literal));
            free.clear();
            if !is_satisfied && rank(&old, start).is_none_or(|rank| rank < worst) {
                free.extend_from_slice(clause);
                free.retain(|&literal| now.is_free(literal));
                if let Reason::Clause(new) = self.add(&free, glue) {
                    self.arena[new as usize + LIVES] = old[start + LIVES].saturating_sub(1);
                }
            }
            if glue != GIVEN && free.len() < clause.len() {
                if !free.is_empty() {
                    self.note(Change::Learnt, &free);
                }
                self.note(Change::Forgotten, clause);
            }
        }
        6 * (old.len() + self.watches.len()) as u64
    }
}

enum Rewatch {
    Moved,
    /// This literal of the clause is true.
    Satisfied(Literal),
    /// All its literals but this one are false.
    Unit(Literal),
}

fn lives(glue: u32) -> u32 {
    if glue <= GOOD_GLUE { 2 } else { 1 }
}

#[inline]
fn literals(arena: &[u32], start: usize) -> &[Literal] {
    &arena[start + HEADER..][..arena[start + LENGTH] as usize]
}

/// Where each clause begins.
fn starts(arena: &[u32]) -> Vec<usize> {
    let mut starts = Vec::new();
    let mut start = 0;
    while start < arena.len() {
        starts.push(start);
        start += HEADER + arena[start + LENGTH] as usize;
    }
    starts
}

/// If a clause may be forgotten: its glue and then its length, as one number.
fn rank(arena: &[u32], start: usize) -> Option<u64> {
    let header = &arena[start..];
    let is_idle = header[GLUE] > LASTING_GLUE && header[LIVES] == 0;
    is_idle.then(|| u64::from(header[GLUE]) << 32 | u64::from(header[LENGTH]))
}

fn least_rank_to_forget(arena: &[u32]) -> u64 {
    let mut ranks = Vec::new();
    for start in starts(arena) {
        ranks.extend(rank(arena, start));
    }
    ranks.sort_unstable();
    ranks.get(ranks.len() / 4).copied().unwrap_or(u64::MAX)
}
