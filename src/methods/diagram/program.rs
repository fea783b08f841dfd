//! An order of the options, compiled into operations on states of `W` words.

use std::array::from_fn;
use std::ops::Range;

use super::bit_field::{BitField, colour_bits};
use super::join::Table;
use super::layout::Layout;
use super::order::Move;
use crate::problem::{NO_COLOUR, UNBOUNDED};

#[inline(always)]
pub(super) fn meets<const W: usize>(a: &[u64; W], b: &[u64; W]) -> bool {
    (0..W).fold(0, |common, word| common | a[word] & b[word]) != 0
}

/// One step: a state takes one of its rows, or none.
struct Stage<const W: usize> {
    /// A state with any of these bits can take no row.
    busy: [u64; W],
    /// The bits that must be on afterwards, and those that are then cleared for other items.
    due: [u64; W],
    closed: [u64; W],
    checks: Range<u32>,
    /// The highest that the first word may be afterwards.
    ceiling: u64,
}

/// What a step does to a counted item that its rows hold.
struct Check {
    word: u8,
    shift: u8,
    /// The bit that marks the item as full, before shifting. The number lies below it.
    full: u64,
    /// Smaller numbers can no longer reach the lower bound.
    least: u64,
    /// The numbers from `lo` to `safe` can no longer break a bound, and are all written as `lo`.
    lo: u64,
    safe: u64,
    hi: u64,
}

pub(super) struct Program<const W: usize> {
    pub layout: Layout,
    /// By row: its place in the order.
    pub places: Vec<u32>,
    /// By place: the bits that rule the row out, those that it sets, and what it adds to numbers.
    pub clashes: Vec<[u64; W]>,
    effects: Vec<([u64; W], [u64; W])>,
    stages: Vec<Stage<W>>,
    checks: Vec<Check>,
}

impl<const W: usize> Program<W> {
    pub fn new(layout: Layout) -> Program<W> {
        let mut program = Program {
            places: vec![0; layout.order.rows.len()],
            clashes: Vec::new(),
            effects: Vec::new(),
            stages: Vec::new(),
            checks: Vec::new(),
            layout,
        };
        for step in 0..program.layout.order.steps() {
            let mut stage = program.ending(step);
            if program.layout.order.moves[step] == Move::Rows {
                stage.busy = [u64::MAX; W];
            }
            for place in program.span(step) {
                let clash = program.add_row(program.layout.order.rows[place]);
                stage.busy = from_fn(|w| stage.busy[w] & clash[w]);
            }
            program.stages.push(stage);
        }
        program
    }

    /// Compiles what is done at the end of a step.
    fn ending(&mut self, step: usize) -> Stage<W> {
        let Layout { residual, touches, fields, state_weight, .. } = &self.layout;
        let mut due = [0; W];
        let mut closed = [0; W];
        let first_check = self.checks.len() as u32;
        for touch in touches.of(step) {
            let demand = residual.demand(touch.item);
            let field @ BitField { word, shift, width, .. } = fields[touch.item as usize];
            if touch.outside == 0 {
                closed[usize::from(word)] |= field.mask();
            }
            if demand.is_counted() {
                let lo = demand.lo;
                let hi = demand.hi;
                let least = lo.saturating_sub(touch.outside);
                let safe = hi.saturating_sub(touch.outside);
                self.checks.push(Check {
                    word,
                    shift,
                    full: 1 << (width - 1),
                    least,
                    lo,
                    safe,
                    hi,
                });
            } else if touch.outside == 0 && demand.lo > 0 {
                due[usize::from(word)] |= field.mask();
            }
        }
        let checks = first_check..self.checks.len() as u32;
        Stage { busy: [0; W], due, closed, checks, ceiling: state_weight.ceiling(step) }
    }

    /// Compiles the next row, and gives the bits that rule it out.
    fn add_row(&mut self, row: u32) -> [u64; W] {
        let Layout { residual, fields, state_weight, .. } = &self.layout;
        let mut clash = [0; W];
        let mut set = [0; W];
        let mut add = [0; W];
        add[0] = state_weight.addend(row);
        for entry in residual.row(row) {
            let demand = residual.demand(entry.item);
            let field @ BitField { shift, width, .. } = fields[entry.item as usize];
            let word = usize::from(field.word);
            if demand.is_counted() {
                clash[word] |= 1 << (shift + width - 1);
                add[word] |= residual.amount(*entry) << shift;
            } else if demand.colours > 0 && entry.colour != NO_COLOUR {
                let bits = colour_bits(width.into(), entry.colour) << shift;
                clash[word] |= field.mask() & !bits;
                set[word] |= bits;
            } else {
                clash[word] |= if demand.hi == UNBOUNDED { 0 } else { field.mask() };
                set[word] |= field.mask();
            }
        }
        self.places[row as usize] = self.clashes.len() as u32;
        self.clashes.push(clash);
        self.effects.push((set, add));
        clash
    }

    /// The places of a step's rows.
    #[inline]
    fn span(&self, step: usize) -> Range<usize> {
        let end = self.layout.order.ends[step] as usize;
        end - self.layout.order.step(step).len()..end
    }

    /// Lists the states that follow a state, each with the place of the row taken, if any. A
    /// state that `viable` refuses is dropped. The others pass over the steps at which they have
    /// no choice, and come with the step at which they next have one. The result is the work.
    #[inline(always)]
    pub fn expand(
        &self,
        step: usize,
        state: &[u64; W],
        mut viable: impl FnMut(&[u64; W]) -> bool,
        mut emit: impl FnMut(Option<usize>, usize, [u64; W]),
    ) -> u64 {
        let stage = &self.stages[step];
        let span = self.span(step);
        let mut work = 12 + (span.len() * (W + 1)) as u64;
        let mut follow = |place, state| {
            work += 16 + 8 * stage.checks.len() as u64;
            let state = self.close(stage, state).filter(&mut viable)?;
            let (next, state) = self.pass_over(step + 1, state, &mut work)?;
            emit(place, next, state);
            Some(())
        };
        if (0..W).all(|w| stage.due[w] & !state[w] == 0) {
            follow(None, *state);
        }
        for (block, clashes) in self.clashes[span.clone()].chunks(64).enumerate() {
            let fit = |fits, clash| fits << 1 | u64::from(!meets(clash, state));
            let mut fits: u64 = clashes.iter().rev().fold(0, fit);
            while fits != 0 {
                let place = span.start + 64 * block + fits.trailing_zeros() as usize;
                let (set, add) = &self.effects[place];
                follow(Some(place), from_fn(|w| (state[w] | set[w]).wrapping_add(add[w])));
                fits &= fits - 1;
            }
        }
        work
    }

    /// Like `expand`, for a step that joins: each state comes with the value of the record that it took.
    #[inline(always)]
    pub fn join(
        &self,
        step: usize,
        state: &[u64; W],
        table: &Table,
        mut emit: impl FnMut(&[u64], usize, [u64; W]),
    ) -> u64 {
        let stage = &self.stages[step];
        let mut work = 60;
        for record in table.candidates(state) {
            work += 24 + 16 * stage.checks.len() as u64;
            if let Some(joined) = table.combine(state, record)
                && let Some(joined) = self.close(stage, joined)
                && let Some((next, joined)) = self.pass_over(step + 1, joined, &mut work)
            {
                emit(&record[W..], next, joined);
            }
        }
        work
    }

    /// Takes a state to the first step, from this one on, at which it has a choice.
    #[inline(always)]
    fn pass_over(
        &self,
        mut step: usize,
        mut state: [u64; W],
        work: &mut u64,
    ) -> Option<(usize, [u64; W])> {
        while let Some(stage) = self.stages.get(step).filter(|stage| meets(&stage.busy, &state)) {
            *work += 8 + 8 * stage.checks.len() as u64;
            state = self.close(stage, state)?;
            step += 1;
        }
        Some((step, state))
    }

    /// Ends a step, unless it leaves an item short for good, or the weight too high.
    #[inline(always)]
    fn close(&self, stage: &Stage<W>, mut state: [u64; W]) -> Option<[u64; W]> {
        if meets(&stage.due, &state.map(|word| !word)) || state[0] > stage.ceiling {
            return None;
        }
        for check in stage.checks.clone().map(|check| &self.checks[check as usize]) {
            let word = &mut state[check.word as usize % W];
            let old = (*word >> check.shift) & (2 * check.full - 1);
            let number = old & !check.full;
            if number < check.least || number > check.hi {
                return None;
            }
            let new = match number {
                _ if number <= check.safe => number.min(check.lo),
                _ if number == check.hi => number | check.full,
                _ => number,
            };
            *word ^= (old ^ new) << check.shift;
        }
        Some(from_fn(|w| state[w] & !stage.closed[w]))
    }
}
