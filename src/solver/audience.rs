//! The user's visitor, shared between threads.

use std::ops::ControlFlow;
use std::sync::Mutex;

use super::Stop;

pub(super) type Visitor<'v> = dyn FnMut(&[u32]) -> ControlFlow<()> + Send + 'v;

/// What became of a solution that was offered.
pub(super) enum Shown {
    Yes,
    /// It was the last that is wanted.
    Last(Stop),
    No,
}

pub(super) trait Audience: Sync {
    fn show(&self, options: &[u32]) -> Shown;
}

pub(super) struct OneAtATime<'v>(Mutex<Turn<'v>>);

struct Turn<'v> {
    visitor: &'v mut Visitor<'v>,
    /// How many more solutions may be shown.
    left: u64,
}

impl<'v> OneAtATime<'v> {
    pub fn new(visitor: &'v mut Visitor<'v>, limit: Option<u64>) -> OneAtATime<'v> {
        OneAtATime(Mutex::new(Turn { visitor, left: limit.unwrap_or(u64::MAX) }))
    }
}

impl Audience for OneAtATime<'_> {
    fn show(&self, options: &[u32]) -> Shown {
        // The lock is poisoned if the visitor has panicked.
        let Some(mut turn) = self.0.lock().ok().filter(|turn| turn.left > 0) else {
            return Shown::No;
        };
        turn.left -= 1;
        if (turn.visitor)(options).is_break() {
            turn.left = 0;
            Shown::Last(Stop::Visitor)
        } else if turn.left == 0 {
            Shown::Last(Stop::Solutions)
        } else {
            Shown::Yes
        }
    }
}
