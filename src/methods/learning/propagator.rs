//! A partial assignment, and what the clauses and the limits make of it.
//!
//! A long clause is watched by its first two literals. A limit is applied directly, and its reason is
//! made only when a conflict asks for it.

use super::Literal;
use super::formula::Formula;
use super::sums::Sums;
use crate::analysis::Lists;

/// In the arena, a clause is its length, its glue, how lately it was used, and where the last search for
/// a watch ended, and then its literals.
const HEADER: usize = 4;

/// Clauses of this glue are kept for good, and those of this one for longer than the rest.
const LASTING_GLUE: u32 = 2;
const GOOD_GLUE: u32 = 6;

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

/// A reason, and the false literal that it calls for, unless it names all the culprits itself.
pub(super) type Conflict = (Reason, Option<Literal>);

#[derive(Clone, Copy)]
struct Watch {
    clause: u32,
    /// If it is true, the clause need not be looked at.
    blocker: Literal,
}

pub(super) struct Assignment {
    /// By literal: 1 if it is true, -1 if it is false, and otherwise 0.
    pub values: Vec<i8>,
    /// By variable.
    pub levels: Vec<u32>,
    pub reasons: Vec<Reason>,
    /// The true literals in order, and where each level begins.
    pub trail: Vec<Literal>,
    pub starts: Vec<u32>,
}

impl Assignment {
    /// Makes a literal true, unless it is false.
    #[inline]
    pub fn imply(&mut self, literal: Literal, reason: Reason) -> Result<(), Conflict> {
        match self.values[literal as usize] {
            0 => {
                (self.values[literal as usize], self.values[literal as usize ^ 1]) = (1, -1);
                self.levels[literal as usize / 2] = self.starts.len() as u32;
                self.reasons[literal as usize / 2] = reason;
                self.trail.push(literal);
                Ok(())
            }
            1 => Ok(()),
            _ => Err((reason, Some(literal))),
        }
    }
}

pub(super) struct Propagator {
    pub now: Assignment,
    /// The literals of the trail that have been propagated.
    head: usize,
    /// By literal: those that it implies, its limits, and the clauses that watch its negation.
    implied: Vec<Vec<Literal>>,
    limits: Lists,
    watches: Vec<Vec<Watch>>,
    members: Lists,
    /// By limit: how many more of its literals may be true, or `None` for a limit of 1.
    rooms: Vec<Option<i32>>,
    has_counters: bool,
    sums: Sums,
    arena: Vec<u32>,
    /// Where the learnt clauses begin.
    first_learnt: usize,
    pub work: u64,
    /// For a proof: the clauses that have been learnt (`true`) and forgotten, in order; and how much of
    /// level 0 has been noted there.
    pub journal: Option<Vec<(bool, Vec<Literal>)>>,
    noted_units: usize,
}

impl Propagator {
    /// The result is `None` if the formula is plainly false.
    pub fn new(Formula { variables, clauses, members, most, sums }: Formula) -> Option<Propagator> {
        let (values, levels) = (vec![0; 2 * variables], vec![0; variables]);
        let reasons = vec![Reason::Decision; variables];
        let mut propagator = Propagator {
            now: Assignment { values, levels, reasons, trail: Vec::new(), starts: Vec::new() },
            head: 0,
            implied: vec![Vec::new(); 2 * variables],
            limits: members.transposed(2 * variables),
            watches: vec![Vec::new(); 2 * variables],
            work: 40 * (clauses.entries() + members.entries() + variables) as u64,
            members,
            rooms: most.iter().map(|&most| (most != 1).then_some(most as i32)).collect(),
            has_counters: most.iter().any(|&most| most != 1),
            sums: Sums::new(sums, variables),
            arena: Vec::new(),
            first_learnt: 0,
            journal: None,
            noted_units: 0,
        };
        for clause in (0..clauses.len() as u32).map(|clause| &clauses[clause]) {
            match *clause {
                [] => return None,
                [unit] => propagator.now.imply(unit, Reason::Decision).ok()?,
                _ => _ = propagator.add(clause, 0),
            }
        }
        propagator.first_learnt = propagator.arena.len();
        Some(propagator)
    }

    /// Adds a clause that is watched by its first two literals, and gives the reason for the first.
    pub fn add(&mut self, clause: &[Literal], glue: u32) -> Reason {
        if let [a, b] = *clause {
            self.implied[a as usize ^ 1].push(b);
            self.implied[b as usize ^ 1].push(a);
            return Reason::Implied(b ^ 1);
        }
        let start = self.arena.len() as u32;
        self.arena.extend([clause.len() as u32, glue, 1 + u32::from(glue <= GOOD_GLUE), 2]);
        self.arena.extend(clause);
        self.watch(start);
        Reason::Clause(start)
    }

    pub fn note(&mut self, is_learnt: bool, clause: &[Literal]) {
        if let Some(journal) = &mut self.journal {
            journal.push((is_learnt, clause.to_vec()));
        }
    }

    pub fn bytes(&self) -> usize {
        4 * (self.arena.len() - self.first_learnt)
    }

    fn watch(&mut self, clause: u32) {
        let [a, b] = [0, 1].map(|place| self.arena[clause as usize + HEADER + place]);
        self.watches[a as usize ^ 1].push(Watch { clause, blocker: b });
        self.watches[b as usize ^ 1].push(Watch { clause, blocker: a });
    }

    fn literals(&self, clause: usize) -> &[Literal] {
        &self.arena[clause + HEADER..][..self.arena[clause] as usize]
    }

    /// Shows the true literals that a reason rests on, until the visitor says no. `variable` is the one
    /// that it implies, if any.
    #[inline]
    pub fn causes(
        &self,
        reason: Reason,
        variable: u32,
        mut visit: impl FnMut(Literal) -> bool,
    ) -> bool {
        match reason {
            Reason::Decision => false,
            Reason::Implied(cause) => visit(cause),
            Reason::Clause(clause) => {
                self.literals(clause as usize).iter().all(|&l| l / 2 == variable || visit(l ^ 1))
            }
            Reason::Limit(limit) => {
                self.members[limit].iter().all(|&l| self.now.values[l as usize] != 1 || visit(l))
            }
            Reason::Sum(sum) => self.sums.causes(sum, variable).iter().all(|&cause| visit(cause)),
        }
    }

    /// Notes that a reason took part in a conflict.
    pub fn touch(&mut self, reason: Reason) {
        if let Reason::Clause(clause) = reason {
            let glue = self.arena[clause as usize + 1];
            self.arena[clause as usize + 2] = 1 + u32::from(glue <= GOOD_GLUE);
        }
    }

    /// Undoes all levels past this one, and shows each literal that is undone.
    pub fn undo_to(&mut self, level: usize, mut undone: impl FnMut(Literal)) {
        let Some(start) = self.now.starts.get(level).map(|&start| start as usize) else { return };
        for &literal in
            self.now.trail[start..self.head.max(start)].iter().filter(|_| self.has_counters)
        {
            for &limit in &self.limits[literal] {
                self.rooms[limit as usize].iter_mut().for_each(|room| *room += 1);
            }
        }
        if !self.sums.all.is_empty() {
            for &literal in &self.now.trail[start..self.head.max(start)] {
                self.sums.remove(literal);
            }
        }
        for literal in self.now.trail.drain(start..) {
            (self.now.values[literal as usize], self.now.values[literal as usize ^ 1]) = (0, 0);
            undone(literal);
        }
        self.now.starts.truncate(level);
        self.head = self.head.min(start);
    }

    pub fn propagate(&mut self) -> Result<(), Conflict> {
        while let Some(&literal) = self.now.trail.get(self.head) {
            self.head += 1;
            if self.sums.all.is_empty() {
                self.apply_limits(literal)?;
            } else {
                // Both kinds must count the literal before either can fail.
                self.sums.add(literal);
                self.apply_limits(literal)?;
                self.apply_sums(literal)?;
            }
            let implied = &self.implied[literal as usize];
            self.work += 60 + 6 * implied.len() as u64;
            implied
                .iter()
                .try_for_each(|&other| self.now.imply(other, Reason::Implied(literal)))?;
            if !self.watches[literal as usize].is_empty() {
                self.apply_clauses(literal)?;
            }
        }
        Ok(())
    }

    #[inline]
    fn apply_limits(&mut self, literal: Literal) -> Result<(), Conflict> {
        let Propagator { now, limits, members, rooms, work, .. } = self;
        for &limit in limits[literal].iter().filter(|_| self.has_counters) {
            rooms[limit as usize].iter_mut().for_each(|room| *room -= 1);
        }
        for &limit in &limits[literal] {
            let (members, room) = (&members[limit], rooms[limit as usize]);
            if room.is_some_and(|room| room > 0) {
                continue;
            }
            *work += 4 * members.len() as u64;
            let mut others = members.iter().filter(|&&other| other != literal);
            let Some(room) = room else {
                others.try_for_each(|&other| now.imply(other ^ 1, Reason::Implied(literal)))?;
                continue;
            };
            if room < 0 {
                return Err((Reason::Limit(limit), None));
            }
            // If one more is true already, its turn will come, and that is the conflict.
            others.for_each(|&other| _ = now.imply(other ^ 1, Reason::Limit(limit)));
        }
        Ok(())
    }

    fn apply_sums(&mut self, literal: Literal) -> Result<(), Conflict> {
        let Sums { all, holders, depths } = &mut self.sums;
        for &(number, _) in &holders[literal as usize] {
            let sum = &all[number as usize];
            let too_large = sum.too_large().ok_or((Reason::Sum(number), None))?;
            self.work += 20 + 4 * too_large.len() as u64;
            // If one is true and not yet counted, its turn will come, and that is the conflict.
            for &(other, _) in too_large {
                if self.now.values[other as usize] == 0 {
                    depths[other as usize / 2] = sum.counted().len() as u32;
                    self.now.imply(other ^ 1, Reason::Sum(number))?;
                }
            }
        }
        Ok(())
    }

    #[inline]
    fn apply_clauses(&mut self, literal: Literal) -> Result<(), Conflict> {
        let mut watches = std::mem::take(&mut self.watches[literal as usize]);
        let (mut next, mut kept, mut result, falsified) = (0, 0, Ok(()), literal ^ 1);
        while let Some(&watch) = watches.get(next) {
            (watches[kept], next, kept) = (watch, next + 1, kept + 1);
            let values = &self.now.values;
            if values[watch.blocker as usize] == 1 {
                continue;
            }
            let (header, rest) = self.arena[watch.clause as usize..].split_at_mut(HEADER);
            let clause = &mut rest[..header[0] as usize];
            let other = clause[0] ^ clause[1] ^ falsified;
            watches[kept - 1].blocker = other;
            self.work += 24;
            if values[other as usize] == 1 {
                continue;
            }
            let (middle, is_open) = (header[3] as usize, |l: &Literal| values[*l as usize] >= 0);
            let later = clause[middle..].iter().position(is_open).map(|place| middle + place);
            let found = later.or_else(|| clause[2..middle].iter().position(is_open).map(|p| p + 2));
            let Some(place) = found else {
                self.work += 2 * clause.len() as u64;
                result = self.now.imply(other, Reason::Clause(watch.clause));
                if result.is_err() {
                    break;
                }
                continue;
            };
            let new = clause[place];
            header[3] = place as u32;
            if values[new as usize] == 1 {
                watches[kept - 1].blocker = new;
            } else {
                (clause[0], clause[1], clause[place]) = (other, new, falsified);
                self.watches[new as usize ^ 1].push(Watch { clause: watch.clause, blocker: other });
                (kept, self.work) = (kept - 1, self.work + 30);
            }
        }
        self.work += 6 * next as u64;
        watches.drain(kept..next);
        self.watches[literal as usize] = watches;
        result
    }

    /// At level 0: forgets three quarters of the learnt clauses that have not been used lately, those of
    /// most glue first (Audemard and Simon).
    pub fn forget(&mut self) {
        let next = |&clause: &usize| Some(clause + HEADER + *self.arena.get(clause)? as usize);
        let all =
            std::iter::successors(Some(0), next).take_while(|&start| start < self.arena.len());
        let mut clauses: Vec<usize> = all.collect();
        let is_idle = |&&clause: &&usize| {
            self.arena[clause + 1] > LASTING_GLUE && self.arena[clause + 2] == 0
        };
        let rank = |&clause: &usize| {
            (u64::from(self.arena[clause + 1]) << 32) + u64::from(self.arena[clause])
        };
        let mut ranks: Vec<u64> = clauses.iter().filter(is_idle).map(rank).collect();
        ranks.sort_unstable();
        let worst = ranks.get(ranks.len() / 4).copied().unwrap_or(u64::MAX);
        let stays = |clause: &usize| !is_idle(&clause) || rank(clause) < worst;
        if let Some(journal) = &mut self.journal {
            // What is true at level 0 must not rest on a clause that goes.
            journal
                .extend(self.now.trail[self.noted_units..].iter().map(|&unit| (true, vec![unit])));
            self.noted_units = self.now.trail.len();
            for &clause in clauses.iter().filter(|clause| !stays(clause)) {
                let literals = &self.arena[clause + HEADER..][..self.arena[clause] as usize];
                journal.push((false, literals.to_vec()));
            }
        }
        clauses.retain(stays);
        self.watches.iter_mut().for_each(Vec::clear);
        let mut end = 0;
        for clause in clauses {
            let length = HEADER + self.arena[clause] as usize;
            self.arena.copy_within(clause..clause + length, end);
            self.arena[end + 2] = self.arena[end + 2].saturating_sub(1);
            self.watch(end as u32);
            end += length;
        }
        self.work += 4 * (self.arena.len() + self.watches.len()) as u64;
        self.arena.truncate(end);
    }
}
