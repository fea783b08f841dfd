//! All that gives a state its meaning.

use std::sync::OnceLock;

use super::bit_field::{self, BitField};
use super::order::{Move, Order, Touches};
use super::residual::Residual;
use super::weight::StateWeight;
use crate::digest::Digest;

pub(super) struct Layout {
    pub residual: Residual,
    pub order: Order,
    pub touches: Touches,
    /// By item.
    pub fields: Vec<BitField>,
    /// The words that the fields take.
    pub words: usize,
    pub state_weight: StateWeight,
    fingerprint: OnceLock<u128>,
}

impl Layout {
    /// The result is `None` if a state would be too wide.
    pub fn new(residual: Residual, order: Order, state_weight: StateWeight) -> Option<Layout> {
        let touches = Touches::new(&residual, &order);
        let (fields, words) =
            bit_field::lay_out(&residual, &touches, order.steps(), state_weight.width)?;
        let fingerprint = OnceLock::new();
        Some(Layout { residual, order, touches, fields, words, state_weight, fingerprint })
    }

    /// About the bytes that its program takes, with states of this many words.
    pub fn bytes(&self, words: usize) -> usize {
        let Layout { residual, order, .. } = self;
        let masks = 24 * words * (order.rows.len() + order.steps());
        masks + 24 * (residual.columns.len() + 2 * order.rows.len()) + 36 * residual.demands.len()
    }

    /// Saved fronts are sealed with it, so what goes into it must never change.
    pub fn fingerprint(&self) -> u128 {
        *self.fingerprint.get_or_init(|| {
            let Layout { residual, order, state_weight, .. } = self;
            let mut digest = Digest::new("layout");
            digest.number(state_weight.start()).number(state_weight.ignored);
            digest.number(state_weight.width.into());
            for (demand, field) in residual.demands.iter().zip(&self.fields) {
                digest
                    .pair(demand.lo as u32, demand.hi as u32)
                    .pair(demand.colours, field.word.into());
                digest.number(field.mask());
                if demand.largest > 1 {
                    digest.number(demand.lo).number(demand.hi);
                }
            }
            for &amount in &residual.amounts {
                digest.number(amount);
            }
            for step in 0..order.steps() {
                digest.number(state_weight.ceiling(step)).number(order.step(step).len() as u64);
                if let Move::Branch(join) = order.moves[step] {
                    digest.number(join.into());
                }
                for &row in order.step(step) {
                    digest.number(state_weight.addend(row)).number(residual.row(row).len() as u64);
                    for entry in residual.row(row) {
                        digest.pair(entry.item, entry.colour);
                    }
                }
            }
            digest.finish()
        })
    }
}
