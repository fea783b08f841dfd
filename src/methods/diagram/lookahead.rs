//! Looking ahead: dropping the states in which an open item can no longer be covered.
//!
//! Each such item has a group of bits: one for "covered already", and one for each way to cover it
//! later. Each byte of a state looks up the ways that it leaves. One addition a word then tells
//! whether every group has a bit left, by carrying into a guard bit above it.

use std::array::from_fn;

use super::layout::Layout;
use super::program::{Program, meets};

/// The words that are looked up and tested together.
const LANES: usize = 4;
type Ways = [u64; LANES];

/// The most banks in a lookahead, and the most rows of an item that it watches.
const BANKS: usize = 4;
const MOST_ROWS: usize = 2048;

struct Bank {
    groups: Ways,
    guards: Ways,
    /// For the bytes of a state that matter: its place, and the ways that each value leaves.
    tables: Vec<(usize, [Ways; 256])>,
}

#[derive(Default)]
pub(super) struct Lookahead {
    banks: Vec<Bank>,
}

/// A bank in the making: for each bit of a state, the ways that it rules out when off and when on.
struct Draft {
    groups: Ways,
    guards: Ways,
    losses: Vec<[Ways; 2]>,
}

impl Lookahead {
    /// The lookahead for the states after a step, and the work of making it. `open` are the items
    /// that are open then.
    pub fn new<const W: usize>(
        program: &Program<W>,
        step: usize,
        open: &[u32],
    ) -> (Lookahead, u64) {
        let mut drafts = Vec::<Draft>::new();
        let mut work = 0;
        let mut lane = LANES - 1;
        let mut filled = u64::BITS;
        for &item in open {
            let Some(ways) = ways_to_cover(program, step, item, &mut work) else { continue };
            let length = ways.len() as u32 + 1;
            if filled + length >= u64::BITS {
                lane = (lane + 1) % LANES;
                filled = 0;
                if lane == 0 && drafts.len() == BANKS {
                    break;
                } else if lane == 0 {
                    let losses = vec![[[0; LANES]; 2]; 64 * W];
                    drafts.push(Draft { groups: [0; LANES], guards: [0; LANES], losses });
                }
            }
            let Some(draft) = drafts.last_mut() else { break };
            let field = program.layout.fields[item as usize];
            draft.losses[64 * field.word as usize + field.shift as usize][0][lane] |= 1 << filled;
            for (way, place) in ways.iter().zip(filled + 1..) {
                for bit in (0..64 * W).filter(|bit| way[bit / 64] >> (bit % 64) & 1 != 0) {
                    draft.losses[bit][1][lane] |= 1 << place;
                }
            }
            draft.groups[lane] |= ((1 << length) - 1) << filled;
            draft.guards[lane] |= 1 << (filled + length);
            filled += length + 1;
            work += 128 * (W * ways.len()) as u64;
        }
        let lookahead = Lookahead { banks: drafts.iter().map(Draft::tabulate).collect() };
        work += 512 * lookahead.work();
        (lookahead, work)
    }

    /// The work of one test.
    pub fn work(&self) -> u64 {
        self.banks.iter().map(|bank| 6 + 4 * bank.tables.len() as u64).sum()
    }

    #[inline(always)]
    pub fn passes<const W: usize>(&self, state: &[u64; W]) -> bool {
        self.banks.iter().all(|bank| {
            let mut left = bank.groups;
            for (byte, table) in &bank.tables {
                let ways = &table[usize::from((state[byte / 8 % W] >> (byte % 8 * 8)) as u8)];
                left = from_fn(|lane| left[lane] & ways[lane]);
            }
            !meets(&bank.guards, &from_fn(|lane| !(left[lane] + bank.groups[lane])))
        })
    }
}

impl Draft {
    fn tabulate(&self) -> Bank {
        let mut tables = Vec::new();
        for (byte, losses) in self.losses.chunks(8).enumerate() {
            if losses.iter().any(|loss| *loss != [[0; LANES]; 2]) {
                let mut table = [self.groups; 256];
                for (bit, [off, on]) in losses.iter().enumerate() {
                    for value in 0..1 << bit {
                        table[value | 1 << bit] = from_fn(|lane| table[value][lane] & !on[lane]);
                        table[value] = from_fn(|lane| table[value][lane] & !off[lane]);
                    }
                }
                tables.push((byte, table));
            }
        }
        Bank { groups: self.groups, guards: self.guards, tables }
    }
}

/// For each later row of an item that must be covered, the other bits that rule the row out, less
/// the rows that need more than another. The result is `None` if the item is not worth watching.
fn ways_to_cover<const W: usize>(
    program: &Program<W>,
    step: usize,
    item: u32,
    work: &mut u64,
) -> Option<Vec<[u64; W]>> {
    let Layout { residual, order, fields, .. } = &program.layout;
    let demand = residual.demand(item);
    let column = residual.column(item);
    if demand.lo == 0 || demand.is_counted() || column.len() > MOST_ROWS {
        return None;
    }
    let mut ways: Vec<[u64; W]> = Vec::new();
    for &row in column {
        let place = program.places[row as usize];
        if place < order.ends[step] {
            continue;
        }
        let mut way = [0; W];
        for entry in residual.row(row).iter().filter(|entry| entry.item != item) {
            let field = fields[entry.item as usize];
            let word = field.word as usize;
            if field.first as usize <= step {
                way[word] |= program.clashes[place as usize][word] & field.mask();
            }
        }
        *work += (8 * residual.row(row).len() + 4 * W * ways.len()) as u64;
        let within = |a: &[u64; W], b: &[u64; W]| (0..W).all(|w| a[w] & !b[w] == 0);
        if !ways.iter().any(|other| within(other, &way)) {
            ways.retain(|other| !within(&way, other));
            ways.push(way);
        }
        if way == [0; W] || ways.len() > 128 {
            return None;
        }
    }
    (ways.len() < 63).then_some(ways)
}
