//! Limits on how many of some literals are true.
//!
//! A limit is applied directly, and its reason is made only when a conflict asks for it.

use super::Literal;
use super::assignment::{Assignment, Conflict, Reason};
use crate::analysis::Lists;

pub(super) struct Limits {
    /// By limit: its literals. By literal: its limits.
    pub members: Lists,
    holders: Lists,
    /// By limit: how many more of its literals may be true. A limit of 1 needs no counter.
    rooms: Vec<Option<i32>>,
    has_counters: bool,
}

impl Limits {
    pub fn new(members: Lists, most: &[u32], variables: usize) -> Limits {
        Limits {
            holders: members.transposed(2 * variables),
            members,
            rooms: most.iter().map(|&most| (most != 1).then_some(most as i32)).collect(),
            has_counters: most.iter().any(|&most| most != 1),
        }
    }

    /// Counts a literal that has become true.
    #[inline]
    pub fn add(&mut self, literal: Literal) {
        self.change_rooms(literal, -1);
    }

    /// Takes back some that were counted.
    pub fn remove(&mut self, literals: &[Literal]) {
        if self.has_counters {
            for &literal in literals {
                self.change_rooms(literal, 1);
            }
        }
    }

    #[inline]
    fn change_rooms(&mut self, literal: Literal, change: i32) {
        if self.has_counters {
            for &limit in &self.holders[literal] {
                if let Some(room) = &mut self.rooms[limit as usize] {
                    *room += change;
                }
            }
        }
    }

    /// Makes false the other literals of each limit that this one has filled.
    #[inline]
    pub fn propagate(
        &self,
        literal: Literal,
        now: &mut Assignment,
        work: &mut u64,
    ) -> Result<(), Conflict> {
        for &limit in &self.holders[literal] {
            let members = &self.members[limit];
            match self.rooms[limit as usize] {
                Some(1..) => continue,
                Some(..0) => return Err(Conflict { reason: Reason::Limit(limit), literal: None }),
                Some(0) => {
                    // If one more is true already, its turn will come, and that is the conflict.
                    for &other in members {
                        if now.is_free(other) {
                            now.set(other ^ 1, Reason::Limit(limit));
                        }
                    }
                }
                None => {
                    for &other in members {
                        if other != literal {
                            now.imply(other ^ 1, Reason::Implied(literal))?;
                        }
                    }
                }
            }
            *work += 4 * members.len() as u64;
        }
        Ok(())
    }
}
