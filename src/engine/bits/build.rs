//! Making a table from a residual problem.

use super::allies::{self, Allies, Cell};
use super::set;
use super::shape::{Kind, Size};
use super::simd::{Block, Portable, byte_mut};
use super::survey::{Lane, Survey, cells, classify};
use super::table::{self, MOST, Table, UNLIMITED};
use crate::engine::{Guide, Links, Tuning};
use crate::problem::{Entry, Model, NO_COLOUR};

/// The most bytes in a table's rows, and in its allies.
const MOST_BYTES: usize = 1 << 24;

impl Table {
    /// Whether the kernel is the better engine for a problem of this size. For each option that it
    /// rules out, it reads a byte for every lane, where dancing links pay for every entry.
    pub(in crate::engine) fn suits(
        options: usize,
        lanes: usize,
        entries: usize,
        tuning: &Tuning,
    ) -> bool {
        let bytes = options.saturating_mul(lanes.max(1).next_multiple_of(64));
        options <= tuning.table_options
            && bytes <= MOST_BYTES
            && bytes / 64 <= 8 * options + 2 * entries
    }

    /// About how many cycles it takes to build a table.
    pub(in crate::engine) fn build_work(
        options: usize,
        lanes: usize,
        entries: usize,
        tuning: &Tuning,
    ) -> u64 {
        let (options, lanes, entries) = (options as u64, lanes as u64, entries as u64);
        let square = if options <= tuning.square_options as u64 { options / 64 } else { 0 };
        let work =
            10_000 + 80 * entries + (entries / 2 + 8 * options) * square + options * (64 + lanes);
        if tuning.eager { 0 } else { work }
    }

    /// The table of a whole problem, if one suits it and is cheap enough to build on the off chance.
    pub(in crate::engine) fn of_problem(
        model: &Model,
        guide: &Guide,
        tuning: &Tuning,
    ) -> Option<Table> {
        let (options, entries) = (model.option_count(), model.entries.len());
        let unmet = model.items.iter().filter(|item| item.lo > 0).count();
        let cheap =
            Table::build_work(options, unmet, entries, tuning) <= (1 << 22) + 400 * entries as u64;
        let usable = || model.options().filter(|&option| model.is_usable(option)).collect();
        let build = || Table::build(model, guide, usable(), &[], unmet, &[], tuning);
        (cheap && Table::suits(options, unmet, entries, tuning)).then(build).flatten()
    }

    /// The table of what is left at a node, unless its bounds or its lanes are too many for one.
    pub(in crate::engine) fn of_node(
        model: &Model,
        guide: &Guide,
        links: &Links<'_>,
        tuning: &Tuning,
    ) -> Option<Table> {
        let debts: Vec<_> = links.debts().collect();
        Table::build(
            model,
            guide,
            links.live_options(),
            links.used(),
            links.unmet(),
            &debts,
            tuning,
        )
    }

    /// It takes time for the live `options` alone. `used` is by item, and may be empty.
    fn build(
        model: &Model,
        guide: &Guide,
        options: Vec<u32>,
        used: &[u32],
        unmet: usize,
        debts: &[Entry],
        tuning: &Tuning,
    ) -> Option<Table> {
        let cells = cells(model, &options);
        let Survey { lanes, exclusive, dense } =
            Survey::new(model, guide, &cells, options.len(), used, unmet, debts);
        let small = |lane: &Lane| lane.need <= MOST && (lane.room <= MOST || lane.room == u32::MAX);
        if !lanes.iter().all(small)
            || !Table::suits(options.len(), lanes.len(), cells.len(), tuning)
        {
            return None;
        }
        let kind = classify(&lanes, options.len(), guide).with(lanes.len(), dense);
        let claims: usize = exclusive.iter().map(|item| allies::claims(item).count()).sum();
        let few_claims = claims * options.len().div_ceil(8) <= MOST_BYTES;
        let wide = options.len() > tuning.square_options && few_claims;
        if !wide && options.len() > 4 * tuning.square_options {
            return None;
        }
        let size = if wide {
            Kind::wide_size(options.len(), lanes.len())
        } else {
            kind.size(options.len(), lanes.len())
        };
        let peaceful = exclusive.is_empty();
        let mut table = Table { size, kind, options, dense, wide, peaceful, ..Table::default() };
        if wide {
            table.allies = Allies::new(&exclusive, table.options.len(), size.words);
        } else {
            table.fill_fits(&exclusive);
        }
        table.price_nodes();
        table.fill_lanes(&lanes, guide);
        Some(table)
    }

    fn fill_fits(&mut self, exclusive: &[&[Cell]]) {
        let words = self.size.words;
        let mut others = vec![0; words];
        set::fill(&mut others, self.options.len());
        self.fits = others.repeat(self.options.len());
        for (option, fits) in self.fits.chunks_exact_mut(words).enumerate() {
            set::remove(fits, option);
        }
        allies::for_each_claim(exclusive, words, |cells, rivals, span| {
            for &(_, place) in cells {
                let fits = &mut self.fits[place as usize * words..];
                set::subtract(&mut fits[span.clone()], &rivals[span.clone()]);
            }
        });
    }

    fn fill_lanes(&mut self, lanes: &[Lane<'_>], guide: &Guide) {
        let Size { words, blocks } = self.size;
        let has_colours = lanes.iter().any(|lane| lane.entry.colour != NO_COLOUR);
        self.lanes = lanes.iter().map(|lane| lane.entry).collect();
        self.columns = vec![0; 64 * blocks * words];
        self.clashes = vec![0; if has_colours { lanes.len() * words } else { 0 }];
        self.holds = vec![0; self.options.len() * blocks];
        self.need = vec![Block::default(); blocks];
        self.room = vec![Block([UNLIMITED; 64]); blocks];
        self.ranks =
            vec![Block::default(); if has_colours || !guide.is_blank() { blocks } else { 0 }];
        for (number, lane) in lanes.iter().enumerate() {
            for &(_, place) in lane.cells {
                set::insert(&mut self.columns[number * words..], place as usize);
                set::insert(&mut self.holds[place as usize * blocks..], number);
            }
            let is_colour = lane.entry.colour != NO_COLOUR;
            for cell in lane.item.iter().filter(|cell| is_colour && cell.0 != lane.entry) {
                set::insert(&mut self.clashes[number * words..], cell.1 as usize);
            }
            *byte_mut(&mut self.need, number) = lane.need as u8;
            *byte_mut(&mut self.room, number) = lane.room.min(UNLIMITED.into()) as u8;
            if !self.ranks.is_empty() {
                let rank = if is_colour { Guide::RANKS as u8 } else { guide.rank(lane.entry.item) };
                *byte_mut(&mut self.ranks, number) = rank;
            }
        }
        if guide.projects() {
            self.shown = vec![0; words];
            for (place, _) in self.options.iter().enumerate().filter(|(_, o)| guide.shows(**o)) {
                set::insert(&mut self.shown, place);
            }
        }
        self.counts_fit = lanes.iter().all(|lane| lane.cells.len() < 255);
        self.mark_lanes();
        self.find_budget();
        table::spread(Portable, &self.holds, blocks, words, &mut self.rows);
        if self.kind == Kind::Covering {
            table::spread(Portable, &self.columns, words, blocks, &mut self.spans);
        }
    }
}
