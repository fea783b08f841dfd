//! A program of any width. Only what is behind this trait is compiled once for each.

use std::array::from_fn;

use super::bit_field::MOST_WORDS;
use super::join::Table;
use super::layout::Layout;
use super::lookahead::Lookahead;
use super::order::Move;
use super::program::Program;
use super::scout::Scout;
use super::worker::{Done, Shift, Worker};
use crate::dag::{LEAF, NO_OPTION};

/// Is given an option and a node, either of which may be none, and then the step and the state that
/// taking those leads to.
pub(super) type Follower<'f> = dyn FnMut(u32, u32, usize, &[u64]) + 'f;

pub(super) trait Stepper: Send + Sync {
    fn layout(&self) -> &Layout;

    /// The words of a state.
    fn width(&self) -> usize;

    /// The state before any row is taken.
    fn start(&self) -> Vec<u64> {
        let mut state = vec![0; self.width()];
        state[0] = self.layout().state_weight.start();
        state
    }

    /// See [`Scout::begin_step`].
    fn begin_step(&self, scout: &mut Scout, step: usize, records: usize) -> u64;

    fn run(&self, worker: &mut Worker, shift: &Shift<'_>) -> Done;

    /// Lists what follows a state, and gives the work. A join takes the `table`, whose values are nodes.
    fn follow(
        &self,
        step: usize,
        state: &[u64],
        scout: &mut Scout,
        table: Option<&Table>,
        follower: &mut Follower<'_>,
    ) -> u64;
}

/// Compiles a layout, if that fits in the memory, and takes its bytes from there.
pub(super) fn compile(layout: Layout, memory: &mut usize) -> Option<Box<dyn Stepper>> {
    *memory = memory.checked_sub(layout.bytes(layout.words.next_power_of_two()))?;
    Some(match layout.words {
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

    fn begin_step(&self, scout: &mut Scout, step: usize, records: usize) -> u64 {
        let make = |step, items: &[u32]| Lookahead::new(self, step, items);
        scout.begin_step(&self.layout, step, records, &make)
    }

    fn run(&self, worker: &mut Worker, shift: &Shift<'_>) -> Done {
        worker.run(self, shift)
    }

    fn follow(
        &self,
        step: usize,
        state: &[u64],
        scout: &mut Scout,
        table: Option<&Table>,
        follower: &mut Follower<'_>,
    ) -> u64 {
        let Layout { residual, order, .. } = &self.layout;
        let state = &from_fn(|word| state[word]);
        if let Some(table) = table.filter(|_| order.moves[step] == Move::Join) {
            return self.join(step, state, table, |node, next, state| {
                follower(NO_OPTION, node[0] as u32, next, &state);
            });
        }
        let tested_before = scout.tested;
        let viable = |state: &[u64; W]| {
            let passes = scout.lookahead.passes(state);
            scout.tested += 1;
            scout.dropped += u64::from(!passes);
            passes
        };
        let work = self.expand(step, state, viable, |place, next, state| {
            let option = |place: usize| residual.options[order.rows[place] as usize];
            follower(place.map_or(NO_OPTION, option), LEAF, next, &state);
        });
        work + (scout.tested - tested_before) * scout.lookahead.work()
    }
}
