//! A program of any width. Only what is behind this trait is compiled once for each.

use super::bit_field::MOST_WORDS;
use super::lookahead::Lookahead;
use super::program::{Layout, Program};
use super::worker::{Done, Shift, Worker};

/// Is given the option taken, if any, and then the step and the state that this leads to.
pub(super) type Follower<'f> = dyn FnMut(Option<u32>, usize, &[u64]) + 'f;

pub(super) trait Stepper: Send + Sync {
    fn layout(&self) -> &Layout;

    /// The words of a state.
    fn width(&self) -> usize;

    /// See [`Lookahead::new`].
    fn lookahead(&self, step: usize, open: &[u32]) -> (Lookahead, u64);

    fn run(&self, worker: &mut Worker, shift: &Shift<'_>) -> Done;

    /// Lists what follows a state: first without a row, and then with each in turn. The result is
    /// the work.
    fn follow(&self, step: usize, state: &[u64], follower: &mut Follower<'_>) -> u64;
}

/// Compiles a layout whose fields take this many words, if that fits in the memory, and takes its
/// bytes from there.
pub(super) fn compile(
    layout: Layout,
    words: usize,
    memory: &mut usize,
) -> Option<Box<dyn Stepper>> {
    *memory = memory.checked_sub(layout.bytes(words.next_power_of_two()))?;
    Some(match words {
        1 => Box::new(Program::<1>::new(layout)),
        2 => Box::new(Program::<2>::new(layout)),
        3..=4 => Box::new(Program::<4>::new(layout)),
        5..=8 => Box::new(Program::<8>::new(layout)),
        _ => Box::new(Program::<MOST_WORDS>::new(layout)),
    })
}

impl<const W: usize> Stepper for Program<W> {
    fn layout(&self) -> &Layout {
        &self.layout
    }

    fn width(&self) -> usize {
        W
    }

    fn lookahead(&self, step: usize, open: &[u32]) -> (Lookahead, u64) {
        Lookahead::new(self, step, open)
    }

    fn run(&self, worker: &mut Worker, shift: &Shift<'_>) -> Done {
        worker.run(self, shift)
    }

    fn follow(&self, step: usize, state: &[u64], follower: &mut Follower<'_>) -> u64 {
        let Layout { residual, order, .. } = &self.layout;
        let option = |place: usize| residual.options[order.rows[place] as usize];
        let emit =
            |place: Option<_>, next, state: [u64; W]| follower(place.map(option), next, &state);
        self.expand(step, &std::array::from_fn(|word| state[word]), |_| true, emit)
    }
}
