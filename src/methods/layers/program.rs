//! An order of the options, compiled into operations on states of `W` words.

use std::array::from_fn;
use std::ops::Range;
use std::sync::OnceLock;

use super::bit_field::{BitField, colour_bits};
use super::order::Order;
use super::residual::Residual;
use super::weight::StateWeight;
use crate::digest::Digest;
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
    full: u32,
    /// Smaller numbers can no longer reach the lower bound.
    least: u32,
    /// The numbers from `lo` to `safe` can no longer break a bound, and are all written as `lo`.
    lo: u32,
    safe: u32,
    hi: u32,
}

/// All that gives a state its meaning.
pub(super) struct Layout {
    pub residual: Residual,
    pub order: Order,
    pub fields: Vec<BitField>,
    pub state_weight: StateWeight,
    fingerprint: OnceLock<u128>,
}

impl Layout {
    pub fn new(
        residual: Residual,
        order: Order,
        fields: Vec<BitField>,
        state_weight: StateWeight,
    ) -> Layout {
        Layout { residual, order, fields, state_weight, fingerprint: OnceLock::new() }
    }

    /// About the bytes that its program takes, with states of this many words.
    pub fn bytes(&self, words: usize) -> usize {
        let Layout { residual, order, .. } = self;
        let masks = 24 * words * (order.rows.len() + order.steps());
        masks + 16 * (residual.columns.len() + 2 * order.rows.len()) + 36 * residual.demands.len()
    }

    pub fn fingerprint(&self) -> u128 {
        *self.fingerprint.get_or_init(|| {
            let (Layout { residual, order, state_weight, .. }, mut digest) =
                (self, Digest::new("layout"));
            digest
                .number(state_weight.start())
                .number(state_weight.ignored)
                .number(state_weight.width.into());
            for (demand, field) in residual.demands.iter().zip(&self.fields) {
                digest.pair(demand.lo, demand.hi).pair(demand.colours, field.word.into());
                digest.number(field.mask());
            }
            for step in 0..order.steps() {
                digest.number(state_weight.ceiling(step)).number(order.step(step).len() as u64);
                for &row in order.step(step) {
                    digest.number(state_weight.addend(row)).number(residual.row(row).len() as u64);
                    residual
                        .row(row)
                        .iter()
                        .for_each(|entry| _ = digest.pair(entry.item, entry.colour));
                }
            }
            digest.finish()
        })
    }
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
        let Layout { residual, order, fields, state_weight, .. } = &layout;
        let mut places = vec![0; order.rows.len()];
        let (mut clashes, mut effects) = (Vec::new(), Vec::new());
        let (mut stages, mut checks) = (Vec::new(), Vec::new());
        // By item: its steps still to come, and the last step that was counted off.
        let mut ahead: Vec<_> = fields.iter().map(|field| (field.steps, usize::MAX)).collect();
        for step in 0..order.steps() {
            let (mut busy, mut due, mut closed) = ([u64::MAX; W], [0; W], [0; W]);
            let first_check = checks.len() as u32;
            for &row in order.step(step) {
                let (mut clash, mut set, mut add) = ([0; W], [0; W], [0; W]);
                add[0] = state_weight.addend(row);
                for entry in residual.row(row) {
                    let demand = residual.demand(entry.item);
                    let field @ BitField { word, shift, width, .. } = fields[entry.item as usize];
                    let (w, mask) = (word as usize, field.mask());
                    let closes = field.last as usize == step;
                    closed[w] |= if closes { mask } else { 0 };
                    if demand.is_counted() {
                        let full = 1 << (width - 1);
                        clash[w] |= u64::from(full) << shift;
                        add[w] |= 1 << shift;
                        let (steps, counted) = &mut ahead[entry.item as usize];
                        if std::mem::replace(counted, step) != step {
                            *steps -= 1;
                            let (lo, hi) = (demand.lo, demand.hi);
                            let (least, safe) =
                                (lo.saturating_sub(*steps), hi.saturating_sub(*steps));
                            checks.push(Check { word, shift, full, least, lo, safe, hi });
                        }
                    } else if demand.colours > 0 && entry.colour != NO_COLOUR {
                        let bits = colour_bits(width.into(), entry.colour) << shift;
                        clash[w] |= mask & !bits;
                        set[w] |= bits;
                    } else {
                        clash[w] |= if demand.hi == UNBOUNDED { 0 } else { mask };
                        set[w] |= mask;
                        due[w] |= if closes && demand.lo > 0 { mask } else { 0 };
                    }
                }
                busy = from_fn(|w| busy[w] & clash[w]);
                places[row as usize] = clashes.len() as u32;
                clashes.push(clash);
                effects.push((set, add));
            }
            let (checks, ceiling) = (first_check..checks.len() as u32, state_weight.ceiling(step));
            stages.push(Stage { busy, due, closed, checks, ceiling });
        }
        Program { layout, places, clashes, effects, stages, checks }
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
        let (stage, span) = (&self.stages[step], self.span(step));
        let mut work = 12 + (span.len() * (W + 1)) as u64;
        let mut follow = |place, state| {
            work += 16 + 8 * stage.checks.len() as u64;
            let mut state = self.close(stage, state).filter(&mut viable)?;
            let mut next = step + 1;
            while let Some(stage) = self.stages.get(next).filter(|s| meets(&s.busy, &state)) {
                work += 8 + 8 * stage.checks.len() as u64;
                (state, next) = (self.close(stage, state)?, next + 1);
            }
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

    /// Ends a step, unless it leaves an item short for good, or the weight too high.
    #[inline(always)]
    fn close(&self, stage: &Stage<W>, mut state: [u64; W]) -> Option<[u64; W]> {
        if meets(&stage.due, &state.map(|word| !word)) || state[0] > stage.ceiling {
            return None;
        }
        for check in stage.checks.clone().map(|check| &self.checks[check as usize]) {
            let word = &mut state[check.word as usize % W];
            let old = (*word >> check.shift) as u32 & (2 * check.full - 1);
            let number = old & !check.full;
            if number < check.least {
                return None;
            }
            let new = match number {
                _ if number <= check.safe => number.min(check.lo),
                _ if number == check.hi => number | check.full,
                _ => number,
            };
            *word ^= u64::from(old ^ new) << check.shift;
        }
        Some(from_fn(|w| state[w] & !stage.closed[w]))
    }
}
