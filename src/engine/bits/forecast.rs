//! A guess at the size of a subtree, from the last few whose roots had about as many live options.
//!
//! It only decides how a subtree is searched, and never what is found there.

/// Sixteen classes for each doubling of the number of live options, up to 2^20.
const CLASSES: usize = 320;

/// The effort of a subtree, or of all that a kernel has done.
#[derive(Clone, Copy, Default)]
pub(super) struct Effort<T> {
    /// Nodes and rounds of forced moves: all of them, and those that were not sliced.
    pub nodes: T,
    pub unsliced: T,
    pub work: T,
}

impl Effort<u64> {
    #[inline(always)]
    pub fn since(self, before: Effort<u64>) -> Effort<f32> {
        let part = |now: u64, before: u64| now.wrapping_sub(before) as i64 as f32;
        Effort {
            nodes: part(self.nodes, before.nodes),
            unsliced: part(self.unsliced, before.unsliced),
            work: part(self.work, before.work),
        }
    }
}

pub(super) struct Forecast {
    /// By class: running means. The work is negative until the first subtree has ended.
    means: Box<[Effort<f32>; CLASSES]>,
}

impl Default for Forecast {
    fn default() -> Forecast {
        let unknown = Effort { nodes: f32::MAX, unsliced: f32::MAX, work: -1.0 };
        Forecast { means: Box::new([unknown; CLASSES]) }
    }
}

impl Forecast {
    #[inline(always)]
    pub fn class(live: usize) -> usize {
        ((live as f32).to_bits() as usize >> 19).saturating_sub(127 << 4).min(CLASSES - 1)
    }

    /// Whether subtrees of this class are known to have no more than this many nodes.
    #[inline(always)]
    pub fn is_within(&self, class: usize, nodes: f32) -> bool {
        self.means[class].nodes <= nodes
    }

    /// The means of this class, or else of a neighbour.
    pub fn guess(&self, class: usize) -> Option<Effort<f32>> {
        let near = [0, 1, -1, 2, -2, 3].into_iter().filter_map(|by| class.checked_add_signed(by));
        near.filter_map(|class| self.means.get(class)).find(|mean| mean.work >= 0.0).copied()
    }

    #[inline(always)]
    pub fn record(&mut self, class: usize, effort: Effort<f32>) {
        let mean = &mut self.means[class];
        if mean.work < 0.0 {
            *mean = effort;
        }
        mean.nodes += (effort.nodes - mean.nodes) / 8.0;
        mean.unsliced += (effort.unsliced - mean.unsliced) / 8.0;
        mean.work += (effort.work - mean.work) / 8.0;
    }
}

/// What has been learned about probing and slicing.
pub(super) struct Experience {
    /// By the number of bits in the count of live options: a running mean of the share of them that
    /// a probe drops.
    pub yields: [f32; 32],
    /// A running mean of a probe's work, over that of one pass through all its options.
    pub passes: f32,
    /// The work of the sliced searches that were given up.
    pub wasted: u64,
    /// How often the kernel did what the sliced search cannot: cut by a rule, branch on a colour, or
    /// count solutions without a visit.
    pub shortcuts: u64,
}

impl Default for Experience {
    fn default() -> Experience {
        Experience { yields: [0.25; 32], passes: 3.0, wasted: 0, shortcuts: 0 }
    }
}
