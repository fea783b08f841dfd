//! A guess at the size of a subtree, from those that had about as many live options.

/// Sixteen classes for each doubling of the number of live options, up to 2^16.
const CLASSES: usize = 256;

pub(super) struct Forecast {
    /// By class: a running mean of the nodes in a subtree, or -1 before the first has ended.
    means: [f32; CLASSES],
}

impl Default for Forecast {
    fn default() -> Forecast {
        Forecast { means: [-1.0; CLASSES] }
    }
}

impl Forecast {
    #[inline(always)]
    pub fn class(live: usize) -> usize {
        ((live as f32).to_bits() as usize >> 19).wrapping_sub(127 << 4) % CLASSES
    }

    /// With nothing to go by, a subtree is taken to be as large as the search `so_far`. So the start
    /// of a search risks at most as much as it has already spent.
    #[inline(always)]
    pub fn nodes(&self, class: usize, so_far: u64) -> f32 {
        if self.means[class] < 0.0 { so_far as i64 as f32 } else { self.means[class] }
    }

    #[inline(always)]
    pub fn record(&mut self, class: usize, nodes: u64) {
        let (mean, nodes) = (&mut self.means[class], nodes as i64 as f32);
        *mean = if *mean < 0.0 { nodes } else { *mean + (nodes - *mean) / 16.0 };
    }
}
