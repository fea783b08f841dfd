//! The kernel's policy for tests and fuzzers: every path by turns, whatever it costs.

use super::descent::Descent;
use super::policy::{MOST_WORK, Policy};
use crate::random::Random;

impl Policy {
    pub const BY_TURNS: Policy = Policy {
        small: -1.0,
        probes_root: |_, _| true,
        probes: |descent, _, _| turn(descent).is_multiple_of(3),
        slicing_work: |descent, _, _| [0, MOST_WORK, 0, 0, 1, 0, 0, MOST_WORK][turn(descent) % 8],
        shrinks: |descent, table, outline| {
            turn(descent).is_multiple_of(2) && outline.options < table.options.len()
        },
    };
}

/// A number that looks random.
fn turn(descent: &Descent<'_, '_, '_>) -> usize {
    Random::new(descent.effort().work).below(24)
}
