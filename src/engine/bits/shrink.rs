//! Shrinking: going on with a narrower table, once few options are alive.
//!
//! Nearly all nodes are deep, so most of a search runs on sets of a word or two. Options and columns
//! keep their order, so shrinking changes the speed of a search and hardly ever its course.

use super::pack::pack;
use super::shape::{Kind, Size};
use super::table::{self, Residual, Table, UNLIMITED};
use crate::bitset::{self, Ones};
use crate::engine::simd::{Block, Bytewise, byte, byte_mut};

/// A wide table does not fit in the cache, so each word that it loses saves a node about this much.
const WIDE_WORD_WORK: u64 = 160;

/// A table that is filled again and again, and the places that it takes from its parent.
#[derive(Default)]
pub(super) struct Shrunk {
    pub table: Table,
    options: Vec<u32>,
    columns: Vec<u32>,
    live: Vec<u64>,
}

/// The table that a node would get.
#[derive(Clone, Copy)]
pub(super) struct Layout {
    kind: Kind,
    size: Size,
    wide: bool,
    /// What it takes to make.
    pub work: u64,
}

impl Layout {
    /// For a search of this `kind`. Above `square` options, a wide table stays wide.
    pub fn new(table: &Table, kind: Kind, options: usize, columns: usize, square: usize) -> Layout {
        let kind = kind.with(columns, table.dense);
        let from = table.size;
        let wide = table.wide && options > square;
        let size =
            if wide { Kind::wide_size(options, columns) } else { kind.size(options, columns) };
        let mut sets = options;
        let mut each = 3 * from.blocks + 6 * size.blocks;
        if table.wide {
            let claims = table.claims.claims_per_option();
            sets = table.claims.claim_count(from.words).min(claims * options);
            each += claims * (8 + if wide { 0 } else { size.words / 2 });
        }
        let work = 400 + (sets + columns) * (8 + 3 * from.words.min(options)) + options * each;
        Layout { kind, size, wide, work: work as u64 }
    }

    /// Whether a search of this many nodes would win back the cost of leaving this table and kind.
    pub fn pays(self, table: &Table, kind: Kind, columns: usize, nodes: f32) -> bool {
        // Adding up rows is slow where each step rules out many.
        let mut before =
            kind.work_with(table.size, columns) * if self.kind == kind { 1 } else { 3 };
        if table.wide && !self.wide {
            before += table.node_work / 2;
        }
        if table.wide {
            before += WIDE_WORD_WORK * table.size.words.saturating_sub(self.size.words) as u64;
        }
        let saved = before.saturating_sub(self.kind.work_with(self.size, columns));
        (self.kind, self.size) != (kind, table.size)
            && 16 * saved > before
            && nodes * saved as f32 > self.work as f32
    }
}

impl Shrunk {
    pub fn root(&self) -> Residual<'_> {
        Residual { live: &self.live, need: &self.table.need, room: &self.table.room }
    }

    /// Becomes the table of a node, with only the columns in `keep`.
    pub fn refill(
        &mut self,
        simd: impl Bytewise,
        parent: &Table,
        layout: Layout,
        node: Residual<'_>,
        keep: &[u64],
    ) {
        let Shrunk { table, options, columns, live } = self;
        for (places, set) in [(&mut *options, node.live), (&mut *columns, keep)] {
            places.clear();
            for place in Ones::new(set) {
                places.push(place as u32);
            }
        }
        let Layout { kind, size: size @ Size { words, blocks }, wide, .. } = layout;
        table.size = size;
        table.kind = kind;
        table.wide = wide;
        table.dense = parent.dense;
        table.conflict_free = parent.conflict_free;
        table.entries_per_option = parent.entries_per_option;
        live.resize(words, 0);
        bitset::fill(live, options.len());
        pick(&parent.options, options, &mut table.options);
        if parent.wide {
            table.claims.shrink(simd, &parent.claims, options, node.live, words);
            if !wide {
                table.claims.tabulate(words, &mut table.fits);
            }
        } else {
            pack(simd, &parent.fits, options, node.live, &mut table.fits, words);
        }
        table.price_nodes();
        pack(simd, &parent.members, columns, node.live, &mut table.members, words);
        pack(simd, &parent.holds, options, keep, &mut table.holds, blocks);
        if matches!(kind, Kind::Scan | Kind::Exact) {
            table.need.resize(blocks, Block::default());
            for (block, need) in table.need.iter_mut().enumerate() {
                *need = Block::default();
                need.0[..columns.len().saturating_sub(64 * block).min(64)].fill(1);
            }
        } else {
            pick_bytes(node.need, columns, 0, blocks, &mut table.need);
            pick_bytes(node.room, columns, UNLIMITED, blocks, &mut table.room);
        }
        if kind == Kind::Scan {
            return table.members.resize(64 * words, 0);
        }
        if parent.crowded.is_empty() {
            table.crowded.clear();
        } else {
            table.find_crowded();
        }
        if kind == Kind::Covering {
            table::spread(simd, &table.members, words, blocks, &mut table.spans);
            table.budget =
                parent.budget.map(|budget| columns.partition_point(|&l| (l as usize) < budget));
            table.urgent.clear();
            if parent.kind != Kind::Covering {
                let ranked = if parent.ranks.is_empty() { 0 } else { blocks };
                pick_bytes(
                    &parent.ranks,
                    &columns[..columns.len().min(64 * ranked)],
                    0,
                    ranked,
                    &mut table.ranks,
                );
                table.mark_urgent(columns.len());
            } else if !parent.urgent.is_empty() {
                pack(simd, &parent.urgent, &[0], keep, &mut table.urgent, blocks);
            }
        } else {
            table::spread(simd, &table.holds, blocks, words, &mut table.rows);
        }
        if kind == Kind::General {
            pick(&parent.columns, columns, &mut table.columns);
            table.mark_columns();
            // A column with room for one is only enforced by `fits` if it was so from the start.
            pack(simd, &parent.shared, &[0], keep, &mut table.shared, blocks);
            table.find_budget();
            let ranked = if parent.ranks.is_empty() { 0 } else { blocks };
            pick_bytes(
                &parent.ranks,
                &columns[..columns.len().min(64 * ranked)],
                0,
                ranked,
                &mut table.ranks,
            );
            let with_clashes = if bitset::is_empty(&table.colours) { &[][..] } else { columns };
            pack(simd, &parent.clashes, with_clashes, node.live, &mut table.clashes, words);
            let shown = if parent.shown.is_empty() { &[][..] } else { &[0] };
            pack(simd, &parent.shown, shown, node.live, &mut table.shown, words);
        }
    }
}

fn pick<T: Copy>(values: &[T], places: &[u32], picked: &mut Vec<T>) {
    picked.clear();
    picked.extend(places.iter().map(|&place| values[place as usize]));
}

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
