//! A residual problem as a Boolean circuit over the *state* of a node.
//!
//! A state is a few words, made of flags and counters:
//!
//! - An item with room for one option has a flag for each *claim* on it (with a colour, or with
//!   none), which is set once a chosen option denies that claim.
//! - An item with room for several has a counter, which starts so that its top bit is set when the
//!   item is full. Likewise a flag or the top bit of a counter says that an item is met.
//! - An option that nothing else would keep out of later branches has a flag of its own.
//!
//! Invariant: an option is live exactly if none of its *guards*, the bits of that kind that concern
//! it, is set. A *move* chooses an option, by adding its effect to the words of counters and ORing
//! it into the words of flags. No counter overflows, since a full item has no live option and no
//! option is chosen twice.

use std::ops::Range;

use super::gates::{Gates, UNROLLED};
use crate::problem::{Model, NO_COLOUR, Remainder};

/// No bit of the state.
const NONE: u32 = u32::MAX;

/// Beyond these, a circuit would not stay in the cache, or its counts would say too little.
const MOST_EFFECTS: usize = 1 << 20;
const MOST_NEED: u32 = 64;

/// An item that is unmet at the root.
pub(super) struct Demand {
    pub item: u32,
    /// Its branching degree, if above 1, is doubled this many times before it is compared.
    pub handicap: u32,
    /// The bit that says that it is met. The `digits` below it are the complement of its need less 1.
    pub met: u32,
    pub digits: u32,
    /// Its options in `columns`, which are padded to a multiple of four with one that is never live.
    pub column: Range<usize>,
    /// If a solution may hold several of its options: the moves that branch on it. Each excludes
    /// the options of the earlier ones.
    pub moves: Range<usize>,
}

#[derive(Default)]
pub(super) struct Circuit {
    /// By option: its number in the problem. Options with gates of the same widths lie together.
    pub options: Vec<u32>,
    /// By word: its value at the root, and whether it holds counters.
    pub root: Vec<u64>,
    pub adds: Vec<bool>,
    /// By option: its guards. Then, its demands that have room for one option only.
    pub guards: Gates,
    pub exact: Gates,
    /// In the order in which ties are broken.
    pub demands: Vec<Demand>,
    pub columns: Vec<u32>,
    /// By move: its option. The first moves are the options themselves, and exclude no other.
    pub moves: Vec<u32>,
    /// The moves that branch once every item is met.
    pub free_moves: Range<usize>,
    /// By word, and then by move.
    pub effects: Vec<u64>,
    /// Whether small counts are enough to find the item with the least branching degree.
    pub narrow: bool,
}

/// An entry of a live option, by its places here.
#[derive(Clone, Copy)]
struct Cell {
    option: u32,
    item: u32,
    colour: u32,
    guard: u32,
}

/// An item of some live option.
struct Column {
    item: u32,
    used: u32,
    left: Remainder<u32>,
    /// Its cells are `members[start..start + size]`.
    start: u32,
    size: u32,
    /// Its place among the demands, if it is one and has room for one option only.
    exact: u32,
    met: u32,
    digits: u32,
}

impl Column {
    fn span(&self) -> Range<usize> {
        self.start as usize..(self.start + self.size) as usize
    }

    fn is_shared(&self) -> bool {
        self.left.need > 0 && self.left.room > 1
    }
}

/// Scratch space for making circuits. It takes time for the live options alone.
#[derive(Default)]
pub(super) struct Compiler {
    /// By item of the problem: its place in `columns` plus one, or 0.
    places: Vec<u32>,
    /// By colour: its flag on the item in hand, or `NONE`.
    flags: Vec<u32>,
    columns: Vec<Column>,
    cells: Vec<Cell>,
    members: Vec<u32>,
    /// The options of the demands.
    slots: Vec<u32>,
    /// By option: its own flag or `NONE`, and about how many others it rules out.
    own: Vec<u32>,
    rivals: Vec<u32>,
    /// The next free bit for a flag, and for a counter. A multiple of 64 calls for a new word.
    next: [u32; 2],
    order: Vec<u64>,
    /// By option: where the inputs of its two gates start, and its final place.
    inputs: [Vec<u32>; 2],
    starts: Vec<[u32; 2]>,
    ranks: Vec<u32>,
    spare: Vec<u32>,
}

impl Compiler {
    /// Makes the circuit of a node whose live options are in `circuit.options`. Every unmet item must
    /// have one. If the result is false, the node is too large for a circuit.
    /// `failures` are by item, and those that have more are branched on sooner.
    pub fn compile(
        &mut self,
        model: &Model,
        chosen: &[u32],
        failures: Option<&[u32]>,
        circuit: &mut Circuit,
    ) -> bool {
        self.gather(model, chosen, &circuit.options);
        let options = circuit.options.len();
        circuit.root.clear();
        circuit.adds.clear();
        circuit.effects.clear();
        circuit.moves.clear();
        circuit.moves.extend(0..options as u32);
        match failures {
            Some(failures) => self.order_by_failures(failures),
            None => self.order_by_rivals(),
        }
        self.list_moves(failures, circuit);
        if self.columns.iter().any(|column| column.left.need > MOST_NEED) {
            return false;
        }
        self.next = [0; 2];
        for place in 0..self.columns.len() {
            if circuit.effects.len() > MOST_EFFECTS {
                return false;
            } else if self.columns[place].left.room == 1 {
                self.add_claims(place, circuit);
            } else {
                self.add_counters(place, circuit);
            }
        }
        for option in 0..options {
            if circuit.effects.len() > MOST_EFFECTS {
                return false;
            } else if self.own[option] != NONE {
                self.own[option] = self.allocate(circuit, 1, false);
                circuit.apply(option as u32, self.own[option]);
            }
        }
        if circuit.effects.len() > MOST_EFFECTS {
            return false;
        }
        for (demand, &key) in circuit.demands.iter_mut().zip(&self.order) {
            let column = &self.columns[key as u32 as usize];
            demand.met = column.met;
            demand.digits = column.digits;
        }
        self.add_exclusions(circuit);
        self.add_gates(circuit);
        true
    }

    /// The entries of the last node's live options.
    pub fn entries(&self) -> usize {
        self.cells.len()
    }

    /// Lists the cells by option, and by item.
    fn gather(&mut self, model: &Model, chosen: &[u32], options: &[u32]) {
        let Compiler { places, columns, cells, members, .. } = self;
        places.resize(model.items.len(), 0);
        columns.clear();
        cells.clear();
        for (option, &number) in (0..).zip(options) {
            cells.extend(model.row(number).iter().map(|entry| {
                let place = &mut places[entry.item as usize];
                if *place == 0 {
                    let item = entry.item;
                    let left = Remainder { need: 0, room: 1 };
                    let used = 0;
                    let start = 0;
                    let size = 0;
                    let digits = 0;
                    columns.push(Column {
                        item,
                        used,
                        left,
                        start,
                        size,
                        exact: NONE,
                        met: NONE,
                        digits,
                    });
                    *place = columns.len() as u32;
                }
                columns[*place as usize - 1].size += 1;
                Cell { option, item: *place - 1, colour: entry.colour, guard: NONE }
            }));
        }
        for entry in chosen.iter().flat_map(|&option| model.row(option)) {
            if let Some(place) = places[entry.item as usize].checked_sub(1) {
                columns[place as usize].used += 1;
            }
        }
        let mut end = 0;
        for column in columns.iter_mut() {
            places[column.item as usize] = 0;
            column.left =
                model.items[column.item as usize].left_among(column.used.into(), column.size);
            end += column.size;
            column.start = end;
        }
        members.resize(cells.len(), 0);
        for (number, cell) in cells.iter().enumerate().rev() {
            let column = &mut columns[cell.item as usize];
            column.start -= 1;
            members[column.start as usize] = number as u32;
        }
    }

    fn order_by_failures(&mut self, failures: &[u32]) {
        let demands = (0..).zip(&self.columns).filter(|(_, column)| column.left.need > 0);
        self.order.clear();
        self.order.extend(
            demands.map(|(place, column)| u64::from(!failures[column.item as usize]) << 32 | place),
        );
        self.order.sort_unstable();
    }

    /// A tie goes to the first demand, and it is best to rule out the most.
    fn order_by_rivals(&mut self) {
        let Compiler { columns, cells, members, rivals, order, .. } = self;
        rivals.clear();
        rivals.resize(cells.last().map_or(0, |cell| cell.option as usize + 1), 0);
        for cell in cells.iter() {
            let column = &columns[cell.item as usize];
            let rivals = &mut rivals[cell.option as usize];
            *rivals = rivals.saturating_add(if column.left.room == 1 { column.size } else { 0 });
        }
        order.clear();
        for (place, column) in columns.iter().enumerate().filter(|(_, c)| c.left.need > 0) {
            let rivals = |&cell: &u32| u64::from(rivals[cells[cell as usize].option as usize]);
            let total: u64 = members[column.span()].iter().map(rivals).sum();
            let mean = (16 * total / u64::from(column.size)).min(u32::MAX.into());
            order.push(!mean << 32 | place as u64);
        }
        order.sort_unstable();
    }

    /// Lists the demands and the moves, and marks the options that need a flag of their own.
    fn list_moves(&mut self, failures: Option<&[u32]>, circuit: &mut Circuit) {
        let Compiler { columns, cells, members, order, own, slots, spare: bounded, .. } = self;
        let options = circuit.options.len();
        circuit.demands.clear();
        slots.clear();
        own.clear();
        own.resize(options, NONE);
        // By option: whether it holds an item that is full as soon as it is met.
        bounded.clear();
        bounded.resize(options, 0);
        let mut fewest = u32::MAX;
        let mut neediest = 0;
        let mut most_failures = 0;
        for &key in order.iter() {
            let column = &mut columns[key as u32 as usize];
            let start = slots.len();
            let first = circuit.moves.len();
            slots.resize(start + column.size.next_multiple_of(4) as usize, NONE);
            for (slot, &cell) in slots[start..].iter_mut().zip(&members[column.span()]) {
                *slot = cells[cell as usize].option;
                bounded[*slot as usize] |= u32::from(column.left.need == column.left.room);
                if column.is_shared() {
                    own[*slot as usize] = 0;
                    circuit.moves.push(*slot);
                }
            }
            if !column.is_shared() {
                column.exact = circuit.demands.len() as u32;
            }
            fewest = fewest.min(column.size);
            neediest = neediest.max(column.left.need);
            // Ways are divided by about the square root of the failures, but by no more than 4.
            let failures = failures.map_or(1, |failures| failures[column.item as usize]);
            most_failures = most_failures.max(failures);
            let item = column.item;
            let handicap = ((most_failures / failures).ilog2() / 2).min(2);
            let column = start..slots.len();
            let moves = first..circuit.moves.len();
            circuit.demands.push(Demand { item, handicap, met: NONE, digits: 0, column, moves });
        }
        circuit.narrow = fewest <= 12 && neediest <= 8 && failures.is_none();
        let first = circuit.moves.len();
        for option in (0..options).filter(|&option| bounded[option] == 0) {
            own[option] = 0;
            circuit.moves.push(option as u32);
        }
        circuit.free_moves = first..circuit.moves.len();
    }

    /// The first of this many bits within one word.
    fn allocate(&mut self, circuit: &mut Circuit, bits: u32, adds: bool) -> u32 {
        let next = &mut self.next[usize::from(adds)];
        if next.is_multiple_of(64) || *next % 64 + bits > 64 {
            *next = 64 * circuit.root.len() as u32;
            circuit.root.push(0);
            circuit.adds.push(adds);
            circuit.effects.resize(circuit.root.len() * circuit.moves.len(), 0);
        }
        *next += bits;
        *next - bits
    }

    /// Gives flags to an item with room for one option, unless no two options clash on it.
    fn add_claims(&mut self, place: usize, circuit: &mut Circuit) {
        let span = self.columns[place].span();
        let need = self.columns[place].left.need;
        let colour = |at: usize| self.cells[self.members[at] as usize].colour;
        let first = colour(span.start);
        let alike = span.clone().all(|at| colour(at) == first);
        if need == 0 && alike && (first != NO_COLOUR || span.len() == 1) {
            return;
        } else if alike {
            let flag = self.allocate(circuit, 1, false);
            self.columns[place].met = flag;
            for &cell in &self.members[span] {
                self.cells[cell as usize].guard = flag;
                circuit.apply(self.cells[cell as usize].option, flag);
            }
            return;
        }
        // The item's flags, as words and the bits in them.
        let mut claims: Vec<(usize, u64)> = Vec::new();
        for at in span.clone() {
            let colour = self.cells[self.members[at] as usize].colour as usize;
            if self.flags.len() <= colour {
                self.flags.resize(colour + 1, NONE);
            }
            if self.flags[colour] == NONE && circuit.effects.len() <= MOST_EFFECTS {
                let flag = self.allocate(circuit, 1, false);
                self.flags[colour] = flag;
                match claims.last_mut() {
                    Some((word, bits)) if *word == flag as usize / 64 => *bits |= 1 << (flag % 64),
                    _ => claims.push((flag as usize / 64, 1 << (flag % 64))),
                }
            }
            self.cells[self.members[at] as usize].guard = self.flags[colour];
        }
        for &cell in &self.members[span] {
            let Cell { option, colour, guard, .. } = self.cells[cell as usize];
            self.flags[colour as usize] = NONE;
            for &(word, bits) in &claims {
                let kept = u64::from(colour != NO_COLOUR && word == guard as usize / 64);
                circuit.effects[word * circuit.moves.len() + option as usize] |=
                    bits & !(kept << (guard % 64));
            }
        }
    }

    /// Gives an item with room for several options what tells when it is full, and when it is met.
    fn add_counters(&mut self, place: usize, circuit: &mut Circuit) {
        let Column { left: Remainder { need, room }, size, .. } = self.columns[place];
        let span = self.columns[place].span();
        // A counter whose top bit is set after `count` options: that bit, and the digits below it.
        let mut counter = |this: &mut Compiler, count: u32, adds: bool| {
            let digits =
                if adds { room.min(size).max(count).next_power_of_two().ilog2() } else { 0 };
            let low = this.allocate(circuit, digits + 1, adds);
            circuit.root[low as usize / 64] |= ((1 << digits) - u64::from(count)) << (low % 64);
            for &cell in &this.members[span.clone()] {
                circuit.apply(this.cells[cell as usize].option, low);
            }
            (low + digits, digits)
        };
        let full = (room < size).then(|| counter(self, room, true));
        let met = match full {
            _ if need == 0 => (NONE, 0),
            Some(full) if need == room => full,
            _ => counter(self, need, need > 1),
        };
        (self.columns[place].met, self.columns[place].digits) = met;
        for &cell in &self.members[span] {
            self.cells[cell as usize].guard = full.map_or(NONE, |(top, _)| top);
        }
    }

    /// Fills in the effects of the moves that exclude other options.
    fn add_exclusions(&self, circuit: &mut Circuit) {
        let Circuit { demands, moves, free_moves, effects, .. } = circuit;
        for (word, effects) in effects.chunks_exact_mut(moves.len()).enumerate() {
            for span in demands.iter().map(|demand| &demand.moves).chain([&*free_moves]) {
                let mut earlier = 0;
                for number in span.clone() {
                    let option = moves[number] as usize;
                    effects[number] = effects[option] | earlier;
                    let flag = self.own[option];
                    earlier |= u64::from(flag as usize / 64 == word) << (flag % 64);
                }
            }
        }
    }

    /// Makes the gates, and numbers the options anew so that those fall into few runs.
    fn add_gates(&mut self, circuit: &mut Circuit) {
        const WIDTHS: usize = UNROLLED + 2;
        let Compiler {
            cells,
            columns,
            own,
            inputs: [guards, exact],
            starts,
            ranks,
            slots,
            spare,
            order,
            ..
        } = self;
        let options = circuit.options.len();
        let moves = circuit.moves.len();
        guards.resize(cells.len() + options, 0);
        exact.resize(cells.len(), 0);
        starts.clear();
        ranks.clear();
        let mut ends = [0; 2];
        let mut firsts = [0; WIDTHS * WIDTHS + 1];
        for (cells, &own) in cells.chunk_by(|a, b| a.option == b.option).zip(&*own) {
            let start = ends;
            guards[ends[0]] = own;
            ends[0] += usize::from(own != NONE);
            for cell in cells {
                let demand = columns[cell.item as usize].exact;
                guards[ends[0]] = cell.guard;
                exact[ends[1]] = demand;
                ends = [
                    ends[0] + usize::from(cell.guard != NONE),
                    ends[1] + usize::from(demand != NONE),
                ];
            }
            debug_assert!(ends[0] > start[0], "an option rules itself out");
            let [a, b] = [0, 1].map(|gate| (ends[gate] - start[gate]).min(WIDTHS - 1));
            starts.push(start.map(|start| start as u32));
            ranks.push((a * WIDTHS + b) as u32);
            firsts[a * WIDTHS + b + 1] += 1;
        }
        starts.push(ends.map(|end| end as u32));
        for class in 1..firsts.len() {
            firsts[class] += firsts[class - 1];
        }
        spare.resize(options, 0);
        for (option, rank) in ranks.iter_mut().enumerate() {
            let next = &mut firsts[*rank as usize];
            spare[*next as usize] = option as u32;
            *rank = *next;
            *next += 1;
        }
        circuit.guards.clear();
        circuit.exact.clear();
        for &option in spare.iter() {
            let span = |gate: usize| {
                starts[option as usize][gate] as usize..starts[option as usize + 1][gate] as usize
            };
            circuit.guards.push(&guards[span(0)]);
            circuit.exact.push(&exact[span(1)]);
        }
        for option in slots.iter_mut().chain(&mut circuit.moves[options..]) {
            *option = ranks.get(*option as usize).copied().unwrap_or(moves as u32);
        }
        circuit.columns.clear();
        circuit.columns.extend_from_slice(slots);
        for effects in circuit.effects.chunks_exact_mut(moves) {
            order.clear();
            order.extend(spare.iter().map(|&option| effects[option as usize]));
            effects[..options].copy_from_slice(order);
        }
        for option in spare.iter_mut() {
            *option = circuit.options[*option as usize];
        }
        std::mem::swap(spare, &mut circuit.options);
    }
}

impl Circuit {
    /// About how many cycles a batch takes, but for its children.
    pub fn batch_work(&self) -> u64 {
        let gates = self.guards.inputs() + self.exact.inputs();
        let rest = 8 * self.moves.len() + 3 * self.columns.len() / 2 + 16 * self.demands.len();
        (400 + 400 * self.root.len() + gates + rest) as u64
    }

    /// Makes an option set a flag, or add one to the counter that starts at this bit.
    fn apply(&mut self, option: u32, bit: u32) {
        self.effects[bit as usize / 64 * self.moves.len() + option as usize] |= 1 << (bit % 64);
    }
}
