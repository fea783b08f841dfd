//! Showing each solution of a list once, whichever method finds it.
//!
//! The lead goes through the solutions *in turn*, and a checkpoint holds how far it has come. But it
//! may be stuck where a challenger is not. So while the list is *open*, which is until the lead has
//! shown a few itself, challengers show what they find *ahead* of it. The lead then passes over those.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::visitor::{Receiver, Shown};
use crate::solver::query::Query;

/// A list closes when the lead has come to this many solutions, or when those ahead of it hold this
/// many options.
const MOST_IN_TURN: usize = 64;
const MOST_OPTIONS_AHEAD: usize = 1 << 22;

/// What is the same for all the solutions that count as one.
pub(super) type Key = Vec<u32>;

pub(super) struct Listing {
    /// It is held from the look at a solution until that has been shown and noted.
    turnstile: Mutex<()>,
    /// This lock is never held while the user's code runs.
    shown: Mutex<Keys>,
    is_open: AtomicBool,
    /// Whether it is closed, and no solution is ahead.
    is_plain: AtomicBool,
    most_options_ahead: usize,
}

struct Keys {
    ahead: BTreeSet<Key>,
    /// Those that the lead has come to while the list was open.
    in_turn: BTreeSet<Key>,
    options_ahead: usize,
}

impl Listing {
    /// A list of which an earlier run may have shown some ahead. It can be open only if the lead has come
    /// to none.
    pub fn new(ahead: BTreeSet<Key>, is_open: bool, memory: usize) -> Listing {
        let options_ahead = ahead.iter().map(|key| key.len() + 16).sum();
        Listing {
            turnstile: Mutex::new(()),
            is_open: is_open.into(),
            is_plain: (!is_open && ahead.is_empty()).into(),
            shown: Mutex::new(Keys { ahead, in_turn: BTreeSet::new(), options_ahead }),
            most_options_ahead: (memory / 16).clamp(1 << 16, MOST_OPTIONS_AHEAD),
        }
    }

    pub fn is_open(&self) -> bool {
        self.is_open.load(Relaxed)
    }

    /// The solutions that have been shown, and that the lead has yet to come to.
    pub fn ahead(&self) -> Vec<Key> {
        self.keys().ahead.iter().cloned().collect()
    }

    pub fn count_ahead(&self) -> u64 {
        self.keys().ahead.len() as u64
    }

    /// The number of solutions shown, if the list is open.
    pub fn count(&self) -> Option<u64> {
        let keys = self.keys();
        self.is_open().then_some((keys.ahead.len() + keys.in_turn.len()) as u64)
    }

    /// Shows a solution that the lead has come to, unless it has been shown ahead.
    #[inline]
    pub fn show_in_turn(&self, query: &Query<'_>, options: &[u32], to: &dyn Receiver) -> Shown {
        if self.is_plain.load(Relaxed) {
            return to.show(options);
        }
        let key = key(query, options);
        let _turn = self.turnstile.lock().unwrap_or_else(PoisonError::into_inner);
        let is_ahead = self.keys().ahead.contains(&key);
        let shown = if is_ahead { Shown::Yes } else { to.show(options) };
        if shown.is_taken() {
            let mut keys = self.keys();
            keys.ahead.remove(&key);
            if self.is_open() {
                keys.in_turn.insert(key);
            }
            self.review(&keys);
        }
        shown
    }

    /// Shows a solution that a challenger has found, if it is new and the list is open.
    pub fn show_ahead(&self, query: &Query<'_>, options: &[u32], to: &dyn Receiver) -> Shown {
        let key = key(query, options);
        let _turn = self.turnstile.lock().unwrap_or_else(PoisonError::into_inner);
        let keys = self.keys();
        if !self.is_open() || keys.ahead.contains(&key) || keys.in_turn.contains(&key) {
            return Shown::Yes;
        }
        drop(keys);
        let shown = to.show(options);
        if shown.is_taken() {
            let mut keys = self.keys();
            keys.options_ahead += key.len() + 16;
            keys.ahead.insert(key);
            self.review(&keys);
        }
        shown
    }

    fn review(&self, keys: &Keys) {
        if keys.in_turn.len() >= MOST_IN_TURN || keys.options_ahead > self.most_options_ahead {
            self.is_open.store(false, Relaxed);
        }
        self.is_plain.store(!self.is_open() && keys.ahead.is_empty(), Relaxed);
    }

    fn keys(&self) -> MutexGuard<'_, Keys> {
        self.shown.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn key(query: &Query<'_>, options: &[u32]) -> Key {
    let mut shown: Key = options.iter().copied().filter(|&o| query.guide.shows(o)).collect();
    match query.group.as_ref().filter(|_| query.classes) {
        Some(group) => group.least_image(&shown),
        None => {
            shown.sort_unstable();
            shown
        }
    }
}
