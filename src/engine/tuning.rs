//! The thresholds at which a search takes up its rarer means. No answer depends on them, so tests
//! lower them, and those means run on small problems.

use super::bits::Policy;

#[derive(Clone, Debug)]
pub(crate) struct Tuning {
    /// The most options in a table of the bitset kernel.
    pub table_options: usize,
    /// Up to about this many, the table has a bit for each pair of options.
    pub square_options: usize,
    /// The deepest that the bitset kernel recurses before it unwinds into open cubes.
    pub depth: u32,
    /// What the kernel does at a node, before it branches.
    pub policy: &'static Policy,
    /// Dancing links takes the work of building a table to be this many times its estimate.
    pub table_price: u64,
    /// The kernel branches on a colour only if that settles more pairs of options than this.
    pub least_dispute: usize,
    /// Leave the processor's vector instructions alone.
    pub portable: bool,
    /// The sliced search waits this many times its usual work between two trials of its other rule,
    /// and looks at the failures of one batch in `blame_every`.
    pub trial_spacing: u64,
    pub blame_every: u64,
    /// Branch and bound looks for independent parts while its credit of work is above this.
    pub least_credit: f64,
    /// The most conflicts before the clause learner first restarts, forgets and so on.
    pub first_conflicts: u64,
    /// The fewest options of a part that is counted on its own.
    pub least_factor: usize,
    /// The fewest options, on average, of the orbits by which marginals are counted.
    pub least_orbit: usize,
    /// A diagram takes a tree to cost this many times its guess, beside a path.
    pub tree_price: f64,
    /// It looks ahead from this many records, and gives each part of a step this many.
    pub lookahead_records: usize,
    pub part_records: usize,
    /// The most new records for which their buckets wait to be merged.
    pub crowd_records: usize,
    /// A tree of orbits stops growing when it could lose no more than this part of its mass.
    pub negligible_mass: f64,
    /// The least share of the tree that is split further for a listed group, if not the usual one.
    pub symmetry_share: Option<f64>,
    /// The work that may go into partial solutions, before their completions are told apart.
    pub prefix_work: u64,
    /// A sample gives a diagram this many times the work that a search expects to need.
    pub sweep_patience: f64,
    /// The most options in all the solutions that a sample lists.
    pub most_listed: usize,
    /// The work between two looks at the clock and at other threads.
    pub poll: u64,
    /// The least and the most work in a slice. Between them it grows with the contestant's work so far.
    pub first_slice: u64,
    pub last_slice: u64,
    /// The work done on the calling thread before any other is asked to help.
    pub solo: u64,
    /// The longest stride in the race as a multiple of the shortest, and a factor on that of the lead.
    pub longest_stride: f64,
    pub lead_strides: f64,
}

impl Default for Tuning {
    fn default() -> Tuning {
        Tuning {
            table_options: 1 << 18,
            square_options: 1 << 12,
            depth: 64,
            policy: &Policy::BY_FORECAST,
            table_price: 1,
            least_dispute: 1,
            portable: cfg!(quadrille_portable),
            trial_spacing: 1,
            blame_every: 4,
            least_credit: 0.0,
            first_conflicts: u64::MAX,
            least_orbit: 16,
            tree_price: 2.0,
            least_factor: 64,
            lookahead_records: 3 << 9,
            part_records: 1 << 13,
            crowd_records: usize::MAX,
            negligible_mass: 1.0 / 16.0,
            symmetry_share: None,
            prefix_work: 1 << 32,
            sweep_patience: 1.0,
            most_listed: 1 << 19,
            poll: 1 << 18,
            first_slice: 1 << 20,
            last_slice: 1 << 28,
            solo: 1 << 22,
            longest_stride: 512.0,
            lead_strides: 1.0,
        }
    }
}
