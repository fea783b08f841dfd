//! Shrinking: going on with a narrower table, once few options are alive.
//!
//! Nearly all nodes are deep, so most of a search runs on sets of a word or two. Options and lanes
//! keep their order, so shrinking changes the speed of a search and hardly ever its course.

use super::pack::pack;
use super::run::{Flow, Run, Start};
use super::set::{self, Ones};
use super::shape::{Kind, Size};
use super::simd::{Block, Simd, byte, byte_mut};
use super::table::{self, Table, UNLIMITED};

/// A table that is filled again and again, and the places that it takes from its parent.
#[derive(Default)]
pub(super) struct Spare {
    table: Table,
    options: Vec<u32>,
    lanes: Vec<u32>,
    live: Vec<u64>,
}

fn work(from: Size, to: Size, options: usize, lanes: usize) -> u64 {
    let words = from.words.min(options);
    (400 + (options + lanes) * (8 + 3 * words) + options * (3 * from.blocks + 6 * to.blocks)) as u64
}

/// Whether a search of so many nodes would win back the cost of shrinking.
#[inline(always)]
pub(super) fn pays(table: &Table, kind: Kind, options: usize, lanes: usize, nodes: f32) -> bool {
    let smaller = kind.with(lanes, table.dense);
    let (from, to) = (table.size, smaller.size(options, lanes));
    if (smaller, to) == (kind, from) {
        return false;
    }
    // Adding up rows is slow where each step rules out many.
    let before = kind.work_with(from, lanes) * if smaller == kind { 1 } else { 3 };
    let saved = before.saturating_sub(smaller.work_with(to, lanes));
    16 * saved > before && nodes * saved as f32 > work(from, to, options, lanes) as f32
}

impl Run<'_, '_, '_> {
    /// Searches a node in a table of its own, which has only the lanes in `keep`.
    #[inline(never)]
    pub(super) fn shrink<X: Simd>(
        &mut self,
        simd: X,
        table: &Table,
        node: Start<'_>,
        keep: &[u64],
    ) -> Flow {
        let mut spare = self.kernel.spares.pop().unwrap_or_default();
        let kind = self.kind(table);
        simd.call(
            #[inline(always)]
            |spare: &mut Spare, table, (node, keep)| spare.refill(simd, table, kind, node, keep),
            &mut *spare,
            table,
            (node, keep),
        );
        let Spare { table: small, live, .. } = &*spare;
        self.pass.meter.charge(work(
            table.size,
            small.size,
            small.options.len(),
            small.lanes.len(),
        ));
        let flow = self.enter(simd, small, Start { live, need: &small.need, room: &small.room });
        self.kernel.spares.push(spare);
        flow
    }
}

impl Spare {
    #[inline(always)]
    fn refill(
        &mut self,
        simd: impl Simd,
        parent: &Table,
        kind: Kind,
        node: Start<'_>,
        keep: &[u64],
    ) {
        let Spare { table, options, lanes, live } = self;
        for (places, set) in [(&mut *options, node.live), (&mut *lanes, keep)] {
            places.clear();
            for place in Ones::new(set) {
                places.push(place as u32);
            }
        }
        let kind = kind.with(lanes.len(), parent.dense);
        let size @ Size { words, blocks } = kind.size(options.len(), lanes.len());
        (table.node_work, table.dense) = (kind.node_work(size), parent.dense);
        (table.size, table.kind, table.peaceful) = (size, kind, parent.peaceful);
        live.resize(words, 0);
        set::fill(live, options.len());
        pick(&parent.options, options, &mut table.options);
        pack(simd, &parent.fits, options, node.live, &mut table.fits, words);
        pack(simd, &parent.columns, lanes, node.live, &mut table.columns, words);
        pack(simd, &parent.holds, options, keep, &mut table.holds, blocks);
        if matches!(kind, Kind::Scan | Kind::Exact) {
            table.need.resize(blocks, Block::default());
            for (block, need) in table.need.iter_mut().enumerate() {
                let mut unmet = [0];
                set::fill(&mut unmet, lanes.len().saturating_sub(64 * block));
                *need = simd.min(simd.spread(unmet[0]), simd.splat(1));
            }
        } else {
            pick_bytes(node.need, lanes, 0, blocks, &mut table.need);
            pick_bytes(node.room, lanes, UNLIMITED, blocks, &mut table.room);
        }
        if kind == Kind::Scan {
            return table.columns.resize(64 * words, 0);
        }
        table.counts_fit = parent.counts_fit || options.len() < 255 || {
            let mut most = 0;
            for column in table.columns.chunks_exact(words) {
                most = most.max(set::size(column));
            }
            most < 255
        };
        if kind == Kind::Covering {
            table::spread(simd, &table.columns, words, blocks, &mut table.spans);
            table.budget =
                parent.budget.map(|budget| lanes.partition_point(|&l| (l as usize) < budget));
        } else {
            table::spread(simd, &table.holds, blocks, words, &mut table.rows);
        }
        if kind == Kind::General {
            pick(&parent.lanes, lanes, &mut table.lanes);
            table.mark_lanes();
            // A lane with room for one is only enforced by `fits` if it was so from the start.
            pack(simd, &parent.shared, &[0], keep, &mut table.shared, blocks);
            table.find_budget();
            let ranked = if parent.ranks.is_empty() { 0 } else { blocks };
            pick_bytes(
                &parent.ranks,
                &lanes[..lanes.len().min(64 * ranked)],
                0,
                ranked,
                &mut table.ranks,
            );
            let with_clashes = if set::is_empty(&table.colours) { &[][..] } else { lanes };
            pack(simd, &parent.clashes, with_clashes, node.live, &mut table.clashes, words);
            let shown = if parent.shown.is_empty() { &[][..] } else { &[0] };
            pack(simd, &parent.shown, shown, node.live, &mut table.shown, words);
        }
    }
}

#[inline(always)]
fn pick<T: Copy>(values: &[T], places: &[u32], picked: &mut Vec<T>) {
    picked.clear();
    picked.extend(places.iter().map(|&place| values[place as usize]));
}

#[inline(always)]
fn pick_bytes(
    bytes: &[Block],
    places: &[u32],
    padding: u8,
    blocks: usize,
    picked: &mut Vec<Block>,
) {
    picked.clear();
    picked.resize(blocks, Block([padding; 64]));
    for (at, &place) in places.iter().enumerate() {
        *byte_mut(picked, at) = byte(bytes, place as usize);
    }
}
