//! Which items of a residual problem need a column, and which search can take them.

use foldhash::{HashSet, HashSetExt};

use super::claims::{self, Cell};
use super::shape::Kind;
use crate::engine::Guide;
use crate::problem::{Entry, Model, NO_COLOUR, Remainder};
use crate::{bitset, sort};

/// Colours get columns if an item needs at least this many options, and there are not too many.
pub(super) const MANY: u8 = 3;
const MOST_COLOURS: usize = 512;

/// What is left of a problem at a node.
pub(in crate::engine) struct Remains<'a> {
    /// The live options, ascending.
    pub options: Vec<u32>,
    /// By item: its chosen options. It may be empty if there are none.
    pub used: &'a [u64],
    /// The number of items that are short of their lower bounds.
    pub unmet: usize,
    /// The promised colours that no chosen option gives.
    pub debts: Vec<Entry>,
}

/// A column in the making.
#[derive(Clone, Copy)]
pub(super) struct Column<'c> {
    pub entry: Entry,
    pub need: u32,
    pub room: u32,
    pub cells: &'c [Cell],
    /// All the cells of its item.
    pub item: &'c [Cell],
}

pub(super) struct Survey<'c> {
    pub columns: Vec<Column<'c>>,
    /// The cells of each item that two options cannot share without a common colour.
    pub exclusive: Vec<&'c [Cell]>,
    /// Whether an option rules out more options than there are columns, on average.
    pub dense: bool,
}

impl<'c> Survey<'c> {
    /// `cells` are those of the live options.
    pub fn new(
        model: &Model,
        guide: &Guide,
        cells: &'c [Cell],
        remains: &Remains<'_>,
    ) -> Survey<'c> {
        let Remains { ref options, used, unmet, ref debts } = *remains;
        let options = options.len();
        let mut columns = Vec::new();
        let mut exclusive = Vec::new();
        for item in cells.chunk_by(|a, b| a.0.item == b.0.item) {
            let entry = Entry { item: item[0].0.item, colour: NO_COLOUR };
            let used = used.get(entry.item as usize).copied().unwrap_or(0);
            let Remainder { need, room } =
                model.items[entry.item as usize].left_among(used, item.len() as u32);
            if room == 1 && item.len() > 1 {
                exclusive.push(item);
            }
            if need > 0 || 1 < room && room < u32::MAX {
                columns.push(Column { entry, need, room, cells: item, item });
            }
        }
        if columns.iter().filter(|column| column.need > 0).count() < unmet {
            // An item has no option at all. One column that says so is enough.
            let entry = Entry { item: 0, colour: NO_COLOUR };
            columns = vec![Column { entry, need: 1, room: 1, cells: &[], item: &[] }];
        }
        drop_redundant(&mut columns, guide);
        let rivals = rivals(&exclusive, options);
        add_colours(&mut columns, cells, &rivals, debts, guide);
        let dense = rivals.iter().sum::<u64>() > (options * columns.len()) as u64;
        if guide.is_blank() {
            // A tie goes to the first column, and it is best to rule out the most.
            sort::by_number(&mut columns, |column| {
                let total: u64 = column.cells.iter().map(|cell| rivals[cell.1 as usize]).sum();
                !(16 * total / column.cells.len().max(1) as u64)
            });
        }
        Survey { columns, exclusive, dense }
    }
}

/// By option: about how many others it rules out. A pair counts once for each item that parts it.
fn rivals(exclusive: &[&[Cell]], options: usize) -> Vec<u64> {
    let mut rivals = vec![0; options];
    for item in exclusive {
        for claim in claims::on_item(item) {
            let friends = if claim[0].0.colour == NO_COLOUR { 1 } else { claim.len() };
            for cell in claim {
                rivals[cell.1 as usize] += (item.len() - friends) as u64;
            }
        }
    }
    rivals
}

pub(super) fn classify(columns: &[Column<'_>], options: usize, guide: &Guide) -> Kind {
    // By option: how many columns it holds.
    let mut held = vec![0u32; options];
    for cell in columns.iter().flat_map(|column| column.cells) {
        held[cell.1 as usize] += 1;
    }
    let is_shared = |column: &&Column| (2..u32::MAX).contains(&column.room);
    let (shared, others): (Vec<_>, Vec<_>) = columns.iter().partition(is_shared);
    let is_plain = |column: &&Column| column.need == 1 && column.entry.colour == NO_COLOUR;
    match shared[..] {
        _ if guide.projects() || !others.iter().all(is_plain) => Kind::General,
        [] if guide.is_blank()
            && others.iter().all(|column| column.room == 1)
            && !held.contains(&0) =>
        {
            Kind::Exact
        }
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
    sort::by_number(&mut cells, |cell| u64::from(cell.0.item) << 32 | u64::from(cell.0.colour));
    cells
}

/// Lifts the bounds that the widest shared column already enforces, and drops the columns that then ask
/// for nothing, or for the same as another.
fn drop_redundant(columns: &mut Vec<Column<'_>>, guide: &Guide) {
    let shared = (0..columns.len()).filter(|&column| (2..u32::MAX).contains(&columns[column].room));
    if let Some(budget) =
        shared.max_by_key(|&column| (columns[column].cells.len(), !columns[column].room))
    {
        let Column { cells, room, .. } = columns[budget];
        let mut spending = vec![0; cells[cells.len() - 1].1 as usize / 64 + 1];
        for cell in cells {
            bitset::insert(&mut spending, cell.1 as usize);
        }
        let spends = |&(_, place): &Cell| {
            place as usize / 64 < spending.len() && bitset::has(&spending, place as usize)
        };
        for (number, column) in columns.iter_mut().enumerate() {
            if number != budget && column.room >= room && column.cells.iter().all(spends) {
                column.room = u32::MAX;
            }
        }
    }
    let mut seen = HashSet::with_capacity(columns.len());
    columns.retain(|column| {
        let places: Vec<u32> = column.cells.iter().map(|cell| cell.1).collect();
        let asks = column.need > 0 || column.room < u32::MAX;
        // A second copy is a weight for the budget rule, if the order of branching asks for one.
        let weighs = !guide.is_blank() && column.room == u32::MAX;
        asks && (weighs
            || seen.insert((column.need, column.room, guide.rank(column.entry.item), places)))
    });
}

/// Adds a column for each promised colour, and for those that the slack rule may branch on.
fn add_colours<'c>(
    columns: &mut Vec<Column<'c>>,
    cells: &'c [Cell],
    rivals: &[u64],
    debts: &[Entry],
    guide: &Guide,
) {
    let column = |entry: Entry, need| {
        let within = |cells: &'c [Cell], key: &dyn Fn(Entry) -> u32| {
            let start = cells.partition_point(|cell| key(cell.0) < key(entry));
            &cells[start..cells.partition_point(|cell| key(cell.0) <= key(entry))]
        };
        let item = within(cells, &|entry| entry.item);
        Column { entry, need, room: u32::MAX, cells: within(item, &|entry| entry.colour), item }
    };
    // Under a projection, two branches on a colour could hold the same solution.
    if !guide.projects() && columns.iter().any(|column| column.need >= MANY.into()) {
        let colours = claims::on_item(cells).map(|alike| alike[0].0);
        let colours =
            colours.filter(|entry| entry.colour != NO_COLOUR).map(|entry| column(entry, 0));
        // A branch on a colour has to rule out about as much as one on an option.
        let contested = colours.filter(|column| {
            let friends = column.cells.len();
            let foes = column.item.len() - column.cells.len();
            foes > 0 && (2 * friends * foes) as u64 >= rivals[column.cells[0].1 as usize]
        });
        let contested: Vec<_> = contested.take(MOST_COLOURS + 1).collect();
        if contested.len() <= MOST_COLOURS {
            columns.extend(contested);
        }
    }
    columns.extend(debts.iter().map(|&debt| column(debt, 1)));
}
