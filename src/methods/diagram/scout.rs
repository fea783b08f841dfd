//! When to look ahead: only in a step with many states, and only while that drops some of them.

use std::sync::Arc;

use super::layout::Layout;
use super::lookahead::Lookahead;

#[derive(Default)]
pub(super) struct Scout {
    /// The lookahead of the step in hand, which may be empty.
    pub lookahead: Arc<Lookahead>,
    /// How many states it has tested and dropped.
    pub tested: u64,
    pub dropped: u64,
    /// The items that are open after the step in hand.
    open: Vec<u32>,
    /// The fewest records, and the first step, for which a lookahead is made.
    least_records: usize,
    next_try: usize,
}

/// Makes the lookahead of a step for some items, and gives the work.
pub(super) type Make<'m> = &'m dyn Fn(usize, &[u32]) -> (Lookahead, u64);

impl Scout {
    /// A scout for the steps from this one on.
    pub fn new(layout: &Layout, step: usize, least_records: usize) -> Scout {
        let mut open = Vec::new();
        for (item, field) in (0..).zip(&layout.fields) {
            if field.width > 0 && (field.first as usize) < step && step <= field.last as usize {
                open.push(item);
            }
        }
        Scout { open, least_records, ..Scout::default() }
    }

    /// Turns to the next step, which has this many records, and gives the work.
    pub fn begin_step(
        &mut self,
        layout: &Layout,
        step: usize,
        records: usize,
        make: Make<'_>,
    ) -> u64 {
        if self.lookahead.work() > 0 {
            self.next_try = step - 1 + if self.dropped * 64 < self.tested { 8 } else { 0 };
            self.lookahead = Arc::default();
        }
        self.tested = 0;
        self.dropped = 0;
        if step == layout.order.steps() {
            return 0;
        }
        for touch in layout.touches.of(step) {
            if layout.fields[touch.item as usize].first as usize == step {
                self.open.push(touch.item);
            }
        }
        self.open.retain(|&item| layout.fields[item as usize].last as usize > step);
        let work = 16 * layout.touches.of(step).len() as u64 + 2 * self.open.len() as u64;
        if step < self.next_try
            || records < self.least_records
            || layout.order.step(step).is_empty()
        {
            return work;
        }
        // An item that an earlier front has begun may be covered there.
        let front_start = layout.touches.front_starts[step];
        let mut own = self.open.clone();
        own.retain(|&item| layout.fields[item as usize].first >= front_start);
        let (lookahead, more) = make(step, &own);
        self.lookahead = Arc::new(lookahead);
        work + more
    }
}
