//! The user's visitor, shared between threads.

use std::ops::ControlFlow;
use std::sync::Mutex;

use crate::solver::api::Stop;

pub(in crate::solver) type Visitor<'v> = dyn FnMut(&[u32]) -> ControlFlow<()> + Send + 'v;

/// What became of a solution that was offered.
#[derive(Clone, Copy)]
pub(in crate::solver) enum Shown {
    Yes,
    /// It was taken, and is enough for this turn.
    Enough,
    /// It was the last that is wanted.
    Last(Stop),
    /// It was not taken, and no more are wanted.
    Refused,
    /// It came after the last.
    No,
}

impl Shown {
    pub fn is_taken(self) -> bool {
        !matches!(self, Shown::Refused | Shown::No)
    }
}

/// Whoever is shown the solutions of a list.
pub(in crate::solver) trait Receiver: Sync {
    fn show(&self, options: &[u32]) -> Shown;

    /// Whether it holds a solution that the user will not get until this turn has ended.
    fn is_waiting(&self) -> bool {
        false
    }
}

pub(in crate::solver) struct OneAtATime<'r, 'v>(Mutex<Guarded<'r, 'v>>);

struct Guarded<'r, 'v> {
    visitor: &'r mut Visitor<'v>,
    /// How many more solutions may be shown.
    left: u64,
    /// Whether a break means that the solution was not taken.
    refuses: bool,
}

impl<'r, 'v> OneAtATime<'r, 'v> {
    pub fn new(visitor: &'r mut Visitor<'v>, limit: Option<u64>, refuses: bool) -> Self {
        OneAtATime(Mutex::new(Guarded { visitor, left: limit.unwrap_or(u64::MAX), refuses }))
    }
}

impl Receiver for OneAtATime<'_, '_> {
    fn show(&self, options: &[u32]) -> Shown {
        // The lock is poisoned if the visitor has panicked.
        let Some(mut guarded) = self.0.lock().ok().filter(|guarded| guarded.left > 0) else {
            return Shown::No;
        };
        guarded.left -= 1;
        if (guarded.visitor)(options).is_break() {
            guarded.left = 0;
            if guarded.refuses { Shown::Refused } else { Shown::Last(Stop::Visitor) }
        } else if guarded.left == 0 {
            Shown::Last(Stop::Solutions)
        } else {
            Shown::Yes
        }
    }
}
