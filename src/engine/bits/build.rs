//! Making a table from a residual problem, and leaving out what cannot matter.

use std::cmp::Reverse;

use foldhash::{HashSet, HashSetExt};

use super::allies::{self, Allies, Cell};
use super::set;
use super::shape::{Kind, Size};
use super::simd::{Block, Portable, byte_mut};
use super::table::{self, MOST, Table, UNLIMITED};
use crate::engine::{Guide, Links, Tuning};
use crate::problem::{Entry, Model, NO_COLOUR};

/// The most bytes in a table's rows, and in its allies.
const MOST_BYTES: usize = 1 << 24;

/// Colours get lanes if an item needs at least this many options, and there are not too many.
pub(super) const MANY: u8 = 3;
const MOST_COLOURS: usize = 512;

/// A lane in the making.
struct Lane<'c> {
    entry: Entry,
    need: u32,
    room: u32,
    cells: &'c [Cell],
    /// All the cells of its item.
    item: &'c [Cell],
}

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
        let mut lanes = Vec::new();
        let mut exclusive = Vec::new();
        for item in cells.chunk_by(|a, b| a.0.item == b.0.item) {
            let entry = Entry { item: item[0].0.item, colour: NO_COLOUR };
            let bounds = model.items[entry.item as usize];
            let used = used.get(entry.item as usize).copied().filter(|_| bounds.primary);
            let (need, room) =
                (bounds.lo.saturating_sub(used.unwrap_or(0)), bounds.hi - used.unwrap_or(0));
            if room == 1 && item.len() > 1 {
                exclusive.push(item);
            }
            let room = if room > 1 && room as usize >= item.len() { u32::MAX } else { room };
            if need > 0 || 1 < room && room < u32::MAX {
                lanes.push(Lane { entry, need, room, cells: item, item });
            }
        }
        if lanes.iter().filter(|lane| lane.need > 0).count() < unmet {
            // An item has no option at all. One lane that says so is enough.
            let entry = Entry { item: 0, colour: NO_COLOUR };
            lanes = vec![Lane { entry, need: 1, room: 1, cells: &[], item: &[] }];
        }
        drop_redundant(&mut lanes, guide);
        add_colours(&mut lanes, &cells, debts, guide);
        let small = |lane: &Lane| lane.need <= MOST && (lane.room <= MOST || lane.room == u32::MAX);
        if !lanes.iter().all(small)
            || !Table::suits(options.len(), lanes.len(), cells.len(), tuning)
        {
            return None;
        }
        let rivals = rivals(&exclusive, options.len());
        let dense = rivals.iter().sum::<u64>() > (options.len() * lanes.len()) as u64;
        if guide.is_blank() {
            // A tie goes to the first lane, and it is best to rule out the most.
            lanes.sort_by_cached_key(|lane| {
                let total: u64 = lane.cells.iter().map(|cell| rivals[cell.1 as usize]).sum();
                Reverse(16 * total / lane.cells.len().max(1) as u64)
            });
        }
        let kind = classify(&lanes, options.len(), guide).with(lanes.len(), dense);
        let claims: usize = exclusive.iter().map(|item| allies::claims(item).count()).sum();
        let few_claims = claims * options.len().div_ceil(8) <= MOST_BYTES;
        let wide = options.len() > tuning.square_options && few_claims;
        if !wide && options.len() > 2 * tuning.square_options {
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

/// By option: about how many others it rules out. A pair counts once for each item that parts it.
fn rivals(exclusive: &[&[Cell]], options: usize) -> Vec<u64> {
    let mut rivals = vec![0; options];
    for item in exclusive {
        for claim in allies::claims(item) {
            let friends = if claim[0].0.colour == NO_COLOUR { 1 } else { claim.len() };
            claim.iter().for_each(|cell| rivals[cell.1 as usize] += (item.len() - friends) as u64);
        }
    }
    rivals
}

fn classify(lanes: &[Lane<'_>], options: usize, guide: &Guide) -> Kind {
    // By option: how many lanes it holds.
    let mut held = vec![0u32; options];
    lanes.iter().flat_map(|lane| lane.cells).for_each(|cell| held[cell.1 as usize] += 1);
    let is_shared = |lane: &&Lane| (2..u32::MAX).contains(&lane.room);
    let (shared, others): (Vec<_>, Vec<_>) = lanes.iter().partition(is_shared);
    let is_plain = |lane: &&Lane| lane.need == 1 && lane.entry.colour == NO_COLOUR;
    match shared[..] {
        _ if !guide.is_blank() || !others.iter().all(is_plain) => Kind::General,
        [] if others.iter().all(|lane| lane.room == 1) && !held.contains(&0) => Kind::Exact,
        [budget] if budget.cells.len() == options && held.iter().all(|&n| n < 255) => {
            Kind::Covering
        }
        _ => Kind::General,
    }
}

/// The entries of the options, in order of item, colour and option.
fn cells(model: &Model, options: &[u32]) -> Vec<Cell> {
    let row = |(place, &option)| model.row(option).iter().map(move |&entry| (entry, place));
    let mut cells: Vec<Cell> = (0..).zip(options).flat_map(row).collect();
    cells.sort_by_key(|cell| u64::from(cell.0.item) << 32 | u64::from(cell.0.colour));
    cells
}

/// Lifts the bounds that the widest shared lane already enforces, and drops the lanes that then ask
/// for nothing, or for the same as another.
fn drop_redundant(lanes: &mut Vec<Lane<'_>>, guide: &Guide) {
    let shared = (0..lanes.len()).filter(|&lane| (2..u32::MAX).contains(&lanes[lane].room));
    if let Some(budget) = shared.max_by_key(|&lane| (lanes[lane].cells.len(), !lanes[lane].room)) {
        let Lane { cells, room, .. } = lanes[budget];
        let mut spending = vec![0; cells[cells.len() - 1].1 as usize / 64 + 1];
        cells.iter().for_each(|cell| set::insert(&mut spending, cell.1 as usize));
        let spends = |&(_, place): &Cell| {
            place as usize / 64 < spending.len() && set::has(&spending, place as usize)
        };
        for (number, lane) in lanes.iter_mut().enumerate() {
            if number != budget && lane.room >= room && lane.cells.iter().all(spends) {
                lane.room = u32::MAX;
            }
        }
    }
    let mut seen = HashSet::with_capacity(lanes.len());
    lanes.retain(|lane| {
        let places: Vec<u32> = lane.cells.iter().map(|cell| cell.1).collect();
        let asks = lane.need > 0 || lane.room < u32::MAX;
        asks && seen.insert((lane.need, lane.room, guide.rank(lane.entry.item), places))
    });
}

/// Adds a lane for each promised colour, and for those that the slack rule may branch on.
fn add_colours<'c>(lanes: &mut Vec<Lane<'c>>, cells: &'c [Cell], debts: &[Entry], guide: &Guide) {
    let lane = |entry: Entry, need| {
        let within = |cells: &'c [Cell], key: &dyn Fn(Entry) -> u32| {
            let start = cells.partition_point(|cell| key(cell.0) < key(entry));
            &cells[start..cells.partition_point(|cell| key(cell.0) <= key(entry))]
        };
        let item = within(cells, &|entry| entry.item);
        Lane { entry, need, room: u32::MAX, cells: within(item, &|entry| entry.colour), item }
    };
    // Under a projection, two branches on a colour could hold the same solution.
    if !guide.projects() && lanes.iter().any(|lane| lane.need >= MANY.into()) {
        let colours = allies::claims(cells).map(|alike| alike[0].0);
        let colours = colours.filter(|entry| entry.colour != NO_COLOUR).map(|entry| lane(entry, 0));
        let contested = colours.filter(|lane| lane.cells.len() < lane.item.len());
        let contested: Vec<_> = contested.take(MOST_COLOURS + 1).collect();
        if contested.len() <= MOST_COLOURS {
            lanes.extend(contested);
        }
    }
    lanes.extend(debts.iter().map(|&debt| lane(debt, 1)));
}
