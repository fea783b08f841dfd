//! Which items of a residual problem need a lane, and which search can take them.

use std::cmp::Reverse;

use foldhash::{HashSet, HashSetExt};

use super::allies::{self, Cell};
use super::set;
use super::shape::Kind;
use crate::engine::Guide;
use crate::problem::{Entry, Model, NO_COLOUR};

/// Colours get lanes if an item needs at least this many options, and there are not too many.
pub(super) const MANY: u8 = 3;
const MOST_COLOURS: usize = 512;

/// A lane in the making.
pub(super) struct Lane<'c> {
    pub entry: Entry,
    pub need: u32,
    pub room: u32,
    pub cells: &'c [Cell],
    /// All the cells of its item.
    pub item: &'c [Cell],
}

pub(super) struct Survey<'c> {
    pub lanes: Vec<Lane<'c>>,
    /// The cells of each item that two options cannot share without a common colour.
    pub exclusive: Vec<&'c [Cell]>,
    /// Whether an option rules out more options than there are lanes, on average.
    pub dense: bool,
}

impl<'c> Survey<'c> {
    /// `cells` are those of so many live `options`. `used` is by item, and may be empty.
    pub fn new(
        model: &Model,
        guide: &Guide,
        cells: &'c [Cell],
        options: usize,
        used: &[u32],
        unmet: usize,
        debts: &[Entry],
    ) -> Survey<'c> {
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
        let rivals = rivals(&exclusive, options);
        add_colours(&mut lanes, cells, &rivals, debts, guide);
        let dense = rivals.iter().sum::<u64>() > (options * lanes.len()) as u64;
        if guide.is_blank() {
            // A tie goes to the first lane, and it is best to rule out the most.
            lanes.sort_by_cached_key(|lane| {
                let total: u64 = lane.cells.iter().map(|cell| rivals[cell.1 as usize]).sum();
                Reverse(16 * total / lane.cells.len().max(1) as u64)
            });
        }
        Survey { lanes, exclusive, dense }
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

pub(super) fn classify(lanes: &[Lane<'_>], options: usize, guide: &Guide) -> Kind {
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
pub(super) fn cells(model: &Model, options: &[u32]) -> Vec<Cell> {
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
fn add_colours<'c>(
    lanes: &mut Vec<Lane<'c>>,
    cells: &'c [Cell],
    rivals: &[u64],
    debts: &[Entry],
    guide: &Guide,
) {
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
        // A branch on a colour has to rule out about as much as one on an option.
        let contested = colours.filter(|lane| {
            let (friends, foes) = (lane.cells.len(), lane.item.len() - lane.cells.len());
            foes > 0 && (2 * friends * foes) as u64 >= rivals[lane.cells[0].1 as usize]
        });
        let contested: Vec<_> = contested.take(MOST_COLOURS + 1).collect();
        if contested.len() <= MOST_COLOURS {
            lanes.extend(contested);
        }
    }
    lanes.extend(debts.iter().map(|&debt| lane(debt, 1)));
}
