//! Making a table from a residual problem.

use super::claims::{self, Cell, Claims};
use super::shape::{Kind, Size};
use super::survey::{Column, Remains, Survey, cells, classify};
use super::table::{self, MOST, Table, UNLIMITED};
use crate::bitset;
use crate::engine::simd::{Block, Portable, byte_mut};
use crate::engine::{Guide, Tuning};
use crate::problem::{Model, NO_COLOUR};

/// The most bytes in a table's rows, and in its claims.
const MOST_BYTES: usize = 1 << 24;

impl Table {
    /// Whether the kernel is the better engine for a problem of this size. For each option that it
    /// rules out, it reads a byte for every column, where dancing links pay for every entry.
    pub(in crate::engine) fn suits(
        options: usize,
        columns: usize,
        entries: usize,
        tuning: &Tuning,
    ) -> bool {
        let bytes = options.saturating_mul(columns.max(1).next_multiple_of(64));
        options <= tuning.table_options
            && bytes <= MOST_BYTES
            && bytes / 64 <= 8 * options + 2 * entries
    }

    /// About how many cycles it takes to build a table.
    pub(in crate::engine) fn build_work(
        options: usize,
        columns: usize,
        entries: usize,
        tuning: &Tuning,
    ) -> u64 {
        let options = options as u64;
        let columns = columns as u64;
        let entries = entries as u64;
        let square = if options <= tuning.square_options as u64 { options / 64 } else { 0 };
        let work =
            10_000 + 80 * entries + (entries / 2 + 8 * options) * square + options * (64 + columns);
        tuning.table_price * work
    }

    /// The table of a whole problem, if one suits it and is cheap enough to build on the off chance.
    pub(in crate::engine) fn of_problem(
        model: &Model,
        guide: &Guide,
        tuning: &Tuning,
    ) -> Option<Table> {
        let options = model.option_count();
        let entries = model.entries.len();
        let unmet = model.items.iter().filter(|item| item.lo > 0).count();
        let cheap =
            Table::build_work(options, unmet, entries, tuning) <= (1 << 22) + 400 * entries as u64;
        let usable = || model.options().filter(|&option| model.is_usable(option)).collect();
        let remains = || Remains { options: usable(), used: &[], unmet, debts: Vec::new() };
        let build = || Table::of_node(model, guide, remains(), tuning);
        (cheap && Table::suits(options, unmet, entries, tuning)).then(build).flatten()
    }

    /// The table of what is left at a node, unless its bounds or its columns are too many for one. It
    /// takes time for the live options alone.
    pub(in crate::engine) fn of_node(
        model: &Model,
        guide: &Guide,
        remains: Remains<'_>,
        tuning: &Tuning,
    ) -> Option<Table> {
        let cells = cells(model, &remains.options);
        let Survey { columns, exclusive, dense } = Survey::new(model, guide, &cells, &remains);
        let options = remains.options;
        let small = |column: &Column| {
            column.need <= MOST && (column.room <= MOST || column.room == u32::MAX)
        };
        if !columns.iter().all(small)
            || !Table::suits(options.len(), columns.len(), cells.len(), tuning)
        {
            return None;
        }
        let kind = classify(&columns, options.len(), guide).with(columns.len(), dense);
        let claims: usize = exclusive.iter().map(|item| claims::on_item(item).count()).sum();
        let few_claims = claims * options.len().div_ceil(8) <= MOST_BYTES;
        let wide = options.len() > tuning.square_options && few_claims;
        if !wide && options.len() > 4 * tuning.square_options {
            return None;
        }
        let size = if wide {
            Kind::wide_size(options.len(), columns.len())
        } else {
            kind.size(options.len(), columns.len())
        };
        let conflict_free = exclusive.is_empty();
        let mut table =
            Table { size, kind, options, dense, wide, conflict_free, ..Table::default() };
        table.entries_per_option = cells.len().div_ceil(table.options.len().max(1));
        if wide {
            table.claims = Claims::new(&exclusive, table.options.len(), size.words);
        } else {
            table.fill_fits(&exclusive);
        }
        table.price_nodes();
        table.fill_columns(&columns, guide);
        Some(table)
    }

    fn fill_fits(&mut self, exclusive: &[&[Cell]]) {
        let words = self.size.words;
        let mut others = vec![0; words];
        bitset::fill(&mut others, self.options.len());
        self.fits = others.repeat(self.options.len());
        for (option, fits) in self.fits.chunks_exact_mut(words).enumerate() {
            bitset::remove(fits, option);
        }
        claims::for_each_claim(exclusive, words, |cells, rivals, span| {
            for &(_, place) in cells {
                let fits = &mut self.fits[place as usize * words..];
                bitset::subtract(&mut fits[span.clone()], &rivals[span.clone()]);
            }
        });
    }

    fn fill_columns(&mut self, columns: &[Column<'_>], guide: &Guide) {
        let Size { words, blocks } = self.size;
        let has_colours = columns.iter().any(|column| column.entry.colour != NO_COLOUR);
        self.columns = columns.iter().map(|column| column.entry).collect();
        self.members = vec![0; 64 * blocks * words];
        self.clashes = vec![0; if has_colours { columns.len() * words } else { 0 }];
        self.holds = vec![0; self.options.len() * blocks];
        self.need = vec![Block::default(); blocks];
        self.room = vec![Block([UNLIMITED; 64]); blocks];
        self.ranks =
            vec![Block::default(); if has_colours || !guide.is_blank() { blocks } else { 0 }];
        for (number, column) in columns.iter().enumerate() {
            for &(_, place) in column.cells {
                bitset::insert(&mut self.members[number * words..], place as usize);
                bitset::insert(&mut self.holds[place as usize * blocks..], number);
            }
            let is_colour = column.entry.colour != NO_COLOUR;
            for cell in column.item.iter().filter(|cell| is_colour && cell.0 != column.entry) {
                bitset::insert(&mut self.clashes[number * words..], cell.1 as usize);
            }
            *byte_mut(&mut self.need, number) = column.need as u8;
            *byte_mut(&mut self.room, number) = column.room.min(UNLIMITED.into()) as u8;
            if !self.ranks.is_empty() {
                let rank =
                    if is_colour { Guide::RANKS as u8 } else { guide.rank(column.entry.item) };
                *byte_mut(&mut self.ranks, number) = rank;
            }
        }
        if guide.projects() {
            self.shown = vec![0; words];
            for (place, _) in self.options.iter().enumerate().filter(|(_, o)| guide.shows(**o)) {
                bitset::insert(&mut self.shown, place);
            }
        }
        self.find_crowded();
        self.mark_columns();
        self.find_budget();
        table::spread(Portable, &self.holds, blocks, words, &mut self.rows);
        if self.kind == Kind::Covering {
            self.mark_urgent(columns.len());
            table::spread(Portable, &self.members, words, blocks, &mut self.spans);
        }
    }
}
