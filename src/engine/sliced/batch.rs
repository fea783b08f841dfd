//! Evaluating a circuit for 512 nodes at once.
//!
//! A *plane* holds one bit for each node of the batch: that of node `8r + j` is bit `r` of word `j`.
//! A number is a few planes, the least significant first. Nothing here jumps on what a node holds.
//!
//! Loops store in order, or else read several inputs first: where a processor may not run a load
//! ahead of a store whose address is unknown, as in many virtual machines, others are latency bound.

use super::circuit::{Circuit, Demand};
use super::gates::Output;
use crate::bitset::Ones;
use crate::engine::simd::{Bitwise, Plane};

/// The nodes in a full batch.
pub(in crate::engine) const WIDTH: usize = 512;

/// The nodes of a plane.
pub(super) fn nodes_of(plane: &Plane) -> impl Iterator<Item = usize> {
    Ones::new(&plane.0).map(|bit| 8 * (bit % 64) + bit / 64)
}

/// A node that is to be made: its parent's place in the batch, and a move.
#[derive(Clone, Copy, Default)]
pub(super) struct Child(u32);

impl Child {
    #[inline(always)]
    pub fn parent(self) -> usize {
        self.0 as usize % WIDTH
    }

    #[inline(always)]
    pub fn step(self) -> usize {
        self.0 as usize / WIDTH
    }
}

#[derive(Default)]
pub(super) struct Batch {
    /// By word of the state, and then by node.
    pub states: Vec<[Plane; 64]>,
    /// The nodes at which every item is met.
    pub solved: Plane,
    /// Whether only forced moves are made.
    pub probing: bool,
    /// The nodes at which an item cannot be met.
    pub dead: Plane,
    /// By bit of the state.
    bits: Vec<[Plane; 64]>,
    /// By move: where it is made, and which words of that are not zero. Until the moves are known,
    /// the first planes say where each option is live. An empty plane follows.
    planes: Vec<Plane>,
    marks: Vec<u8>,
    /// By demand: where it is branched on.
    branched: Vec<Plane>,
    /// The branching degree of the item that is branched on. It may be too high, and is, if the top digit is set.
    degree: [Plane; 8],
    /// The places of the words of `planes` that are not zero, and what is left of those words.
    places: Vec<u32>,
    words: Vec<u64>,
    /// The first `born` are the children of the batch.
    children: Vec<Child>,
    born: usize,
}

/// By byte: the places of its bits.
static PLACES: [[u32; 8]; 256] = {
    let mut places = [[0; 8]; 256];
    let mut byte = 0;
    while byte < 256 {
        let mut bits = byte as u32;
        let mut at = 0;
        while bits != 0 {
            places[byte][at] = bits.trailing_zeros();
            bits &= bits - 1;
            at += 1;
        }
        byte += 1;
    }
    places
};

/// Turns where an option is barred into where it is live, given the nodes that are present.
#[derive(Clone, Copy)]
struct Live(Plane);

impl Output for Live {
    #[inline(always)]
    fn put(self, simd: impl Bitwise, barred: Plane, live: &mut Plane, _: &mut u8) {
        *live = simd.and_not(self.0, barred);
    }
}

/// Keeps the nodes of a live option that branch on one of its items.
#[derive(Clone, Copy)]
struct Called;

impl Output for Called {
    #[inline(always)]
    fn put(self, simd: impl Bitwise, called: Plane, live: &mut Plane, mark: &mut u8) {
        let nodes = simd.and(called, *live);
        *live = nodes;
        *mark = simd.occupied(nodes);
    }
}

impl Batch {
    pub fn prepare(&mut self, circuit: &Circuit) {
        fn grow<T: Clone>(values: &mut Vec<T>, length: usize, value: T) {
            values.resize(values.len().max(length), value);
        }
        grow(&mut self.states, circuit.root.len(), [Plane::EMPTY; 64]);
        grow(&mut self.bits, circuit.root.len(), [Plane::EMPTY; 64]);
        grow(&mut self.branched, circuit.demands.len(), Plane::EMPTY);
        let moves = circuit.moves.len();
        grow(&mut self.planes, moves + 1, Plane::EMPTY);
        grow(&mut self.places, 8 * moves + 72, 0);
        grow(&mut self.words, 8 * moves + 8, 0);
        self.planes[moves] = Plane::EMPTY;
        self.marks.clear();
        self.marks.resize(moves.next_multiple_of(8), 0);
    }

    /// Each demand's item, and at how many of a sample of the nodes it could not be met.
    pub fn failures(&self, circuit: &Circuit) -> impl Iterator<Item = (u32, u32)> {
        let demands = circuit.demands.iter().zip(&self.branched);
        demands.map(|(demand, nodes)| (demand.item, (nodes.0[0] & self.dead.0[0]).count_ones()))
    }

    pub fn children(&self) -> &[Child] {
        &self.children[..self.born]
    }

    /// Finds the solutions among the first this many `states`, and the children of them all.
    pub fn evaluate<X: Bitwise>(&mut self, simd: X, circuit: &Circuit, nodes: usize) {
        let present = Plane(std::array::from_fn(|word| {
            !u64::MAX.unbounded_shl((nodes + 7 - word) as u32 / 8)
        }));
        macro_rules! stage {
            ($($method:tt)*) => {
                simd.call(
                    #[inline(always)]
                    |batch: &mut Batch, circuit, present| batch.$($method)*(simd, circuit, present),
                    &mut *self,
                    circuit,
                    &present,
                )
            };
        }
        stage!(find_live);
        if circuit.narrow {
            stage!(choose_items::<5>);
        } else {
            stage!(choose_items::<8>);
        }
        stage!(find_moves);
        simd.call(
            #[inline(always)]
            |batch: &mut Batch, (), ()| batch.list_children(),
            self,
            (),
            (),
        );
    }

    #[inline(always)]
    fn find_live(&mut self, simd: impl Bitwise, circuit: &Circuit, present: &Plane) {
        for (states, bits) in self.states[..circuit.root.len()].iter().zip(&mut self.bits) {
            transpose(simd, states, bits);
        }
        let outputs = (&mut self.planes[..], &mut self.marks[..]);
        circuit.guards.evaluate(simd, self.bits.as_flattened(), outputs, Live(*present));
    }

    /// Finds each node's first unmet item with the least branching degree, counting to `DIGITS` digits.
    #[inline(always)]
    fn choose_items<const DIGITS: usize>(
        &mut self,
        simd: impl Bitwise,
        circuit: &Circuit,
        present: &Plane,
    ) {
        let bits = self.bits.as_flattened();
        let branched = &mut self.branched[..circuit.demands.len()];
        let mut fewest = [Plane::FULL; DIGITS];
        let mut solved = *present;
        for (demand, better) in circuit.demands.iter().zip(branched.iter_mut()) {
            let met = bits[demand.met as usize];
            if simd.occupied(simd.and_not(*present, met)) == 0 {
                *better = Plane::EMPTY;
                continue;
            }
            let options = &circuit.columns[demand.column.clone()];
            let mut degree = count::<DIGITS>(simd, &self.planes, options);
            if demand.digits > 0 {
                subtract_need(simd, &mut degree, bits, demand);
            }
            for _ in 0..demand.handicap {
                double(simd, &mut degree);
            }
            let mut less = Plane::EMPTY;
            for digit in 0..DIGITS {
                less = simd.borrow(degree[digit], fewest[digit], less);
            }
            *better = simd.and_not(simd.or(less, solved), met);
            solved = simd.and(solved, met);
            for digit in 0..DIGITS {
                fewest[digit] = simd.select(*better, degree[digit], fewest[digit]);
            }
        }
        let mut several = Plane::EMPTY;
        for &digit in &fewest[1..] {
            several = simd.or(several, digit);
        }
        self.dead = simd.and_not(*present, simd.or(several, fewest[0]));
        let mut open = if self.probing { simd.and_not(*present, several) } else { *present };
        for better in branched.iter_mut().rev() {
            (*better, open) = (simd.and(*better, open), simd.and_not(open, *better));
        }
        self.degree = [Plane::EMPTY; 8];
        self.degree[..DIGITS - 1].copy_from_slice(&fewest[..DIGITS - 1]);
        self.degree[7] = fewest[DIGITS - 1];
        self.solved = solved;
    }

    #[inline(always)]
    fn find_moves(&mut self, simd: impl Bitwise, circuit: &Circuit, _: &Plane) {
        let options = circuit.options.len();
        let (live, planes) = self.planes.split_at_mut(options);
        let (marks, later_marks) = self.marks.split_at_mut(options);
        later_marks.fill(0);
        // An item that needs several options is not tried with the last few as its first.
        let mut left = self.degree;
        for (demand, &branched) in circuit.demands.iter().zip(&self.branched) {
            if demand.moves.is_empty() || simd.occupied(branched) == 0 {
                continue;
            }
            for step in demand.moves.clone() {
                let mut nodes = simd.and(branched, live[circuit.moves[step] as usize]);
                if demand.digits > 0 {
                    nodes = count_down(simd, &mut left, nodes);
                }
                planes[step - options] = nodes;
                later_marks[step - options] = simd.occupied(nodes);
            }
        }
        if !self.probing && simd.occupied(self.solved) != 0 {
            for step in circuit.free_moves.clone() {
                let nodes = simd.and(self.solved, live[circuit.moves[step] as usize]);
                planes[step - options] = nodes;
                later_marks[step - options] = simd.occupied(nodes);
            }
        }
        circuit.exact.evaluate(simd, &self.branched, (live, marks), Called);
    }

    /// Lists the words of `planes` that are not zero, and gives their number.
    #[inline(always)]
    fn list_words(&mut self) -> usize {
        let mut length = 0;
        for (first, &marks) in (0..).step_by(64).zip(self.marks.as_chunks::<8>().0) {
            let marks = u64::from_le_bytes(marks);
            if marks == 0 {
                continue;
            }
            let places = &mut self.places[length..length + 72];
            let mut at = 0;
            for byte in 0..8 {
                let mark = (marks >> (8 * byte)) as u8;
                let mut eight = PLACES[usize::from(mark)];
                for place in &mut eight {
                    *place += first + 8 * byte;
                }
                places[at % 64..][..8].copy_from_slice(&eight);
                at += mark.count_ones() as usize;
            }
            length += at;
        }
        let planes = &self.planes[..];
        for (word, &place) in self.words.iter_mut().zip(&mut self.places[..length].iter()) {
            *word = planes[place as usize / 8].0[place as usize % 8];
        }
        for place in &mut self.places[..length] {
            *place = *place / 8 * WIDTH as u32 + *place % 8;
        }
        length
    }

    /// Each round takes one bit from every word that has any left.
    #[inline(always)]
    fn list_children(&mut self) {
        let mut length = self.list_words();
        let places = &mut self.places[..];
        let words = &mut self.words[..];
        self.born = 0;
        while length > 0 {
            let end = self.born + length;
            if self.children.len() < end {
                self.children.resize(2 * end, Child::default());
            }
            let sources = places.iter().zip(&*words);
            for (child, (place, word)) in self.children[self.born..end].iter_mut().zip(sources) {
                *child = Child(place + 8 * word.trailing_zeros());
            }
            words[length..length + 4].fill(0);
            let mut kept = 0;
            for at in (0..length).step_by(4) {
                let mut four_words = [0; 4];
                let mut four_places = [0; 4];
                four_words.copy_from_slice(&words[at..at + 4]);
                four_places.copy_from_slice(&places[at..at + 4]);
                let words = &mut words[kept..kept + 4];
                let places = &mut places[kept..kept + 4];
                let mut to = 0;
                for from in 0..4 {
                    let rest = four_words[from] & four_words[from].wrapping_sub(1);
                    words[to % 4] = rest;
                    places[to % 4] = four_places[from];
                    to += usize::from(rest != 0);
                }
                kept += to;
            }
            self.born = end;
            length = kept;
        }
    }
}

/// Transposes eight squares of 64 by 64 bits, side by side (Warren, Hacker's Delight, section 7-3).
#[inline(always)]
fn transpose(simd: impl Bitwise, rows: &[Plane; 64], columns: &mut [Plane; 64]) {
    for first in 0..8 {
        let mut eight = [Plane::EMPTY; 8];
        for at in 0..8 {
            eight[at] = rows[first + 8 * at];
        }
        transpose_eight::<8>(simd, &mut eight);
        for at in 0..8 {
            columns[first + 8 * at] = eight[at];
        }
    }
    for eight in columns.as_chunks_mut::<8>().0 {
        transpose_eight::<1>(simd, eight);
    }
}

/// Transposes squares of eight by eight cells, of `CELL` bits each.
#[inline(always)]
fn transpose_eight<const CELL: u32>(simd: impl Bitwise, rows: &mut [Plane; 8]) {
    macro_rules! exchange {
        ($distance:literal: $($row:literal)*) => {
            let shift = CELL * $distance;
            let low = Plane([const { u64::MAX / ((1 << (CELL * $distance)) + 1) }; 8]);
            $(
                let (a, b) = (rows[$row], rows[$row + $distance]);
                rows[$row] = simd.select(low, a, simd.shift_up(b, shift));
                rows[$row + $distance] = simd.select(low, simd.shift_down(a, shift), b);
            )*
        };
    }
    exchange!(4: 0 1 2 3);
    exchange!(2: 0 1 4 5);
    exchange!(1: 0 2 4 6);
}

/// How many of some options are live. Once the top digit is set, it stays so.
#[inline(always)]
fn count<const DIGITS: usize>(
    simd: impl Bitwise,
    live: &[Plane],
    options: &[u32],
) -> [Plane; DIGITS] {
    let mut sum = [Plane::EMPTY; DIGITS];
    for &[a, b, c, d] in options.as_chunks().0 {
        let (ones, first) = simd.add_bits(sum[0], live[a as usize], live[b as usize]);
        let (ones, second) = simd.add_bits(ones, live[c as usize], live[d as usize]);
        let (twos, mut carry) = simd.add_bits(sum[1], first, second);
        sum[0] = ones;
        sum[1] = twos;
        for digit in &mut sum[2..DIGITS - 1] {
            (*digit, carry) = (simd.xor(*digit, carry), simd.and(*digit, carry));
        }
        sum[DIGITS - 1] = simd.or(sum[DIGITS - 1], carry);
    }
    sum
}

/// Turns a count into a branching degree, by taking off the need less 1, down to 0. Leaving out high digits of
/// the need, or keeping the top digit of the count, only leaves the degree too high.
#[inline(always)]
fn subtract_need<const DIGITS: usize>(
    simd: impl Bitwise,
    count: &mut [Plane; DIGITS],
    bits: &[Plane],
    demand: &Demand,
) {
    let counter = &bits[(demand.met - demand.digits) as usize..demand.met as usize];
    let mut carry = Plane::FULL;
    for digit in 0..DIGITS - 1 {
        let complement = if digit < counter.len() { counter[digit] } else { Plane::FULL };
        (count[digit], carry) = simd.add_bits(count[digit], complement, carry);
    }
    for digit in &mut count[..DIGITS - 1] {
        *digit = simd.and(*digit, carry);
    }
}

/// Doubles the degree, unless it is 1.
#[inline(always)]
fn double<const DIGITS: usize>(simd: impl Bitwise, degree: &mut [Plane; DIGITS]) {
    let mut doubled = [Plane::EMPTY; DIGITS];
    let mut several = degree[DIGITS - 1];
    for digit in 1..DIGITS - 1 {
        several = simd.or(several, degree[digit]);
        doubled[digit + 1] = degree[digit];
    }
    doubled[DIGITS - 1] = simd.or(doubled[DIGITS - 1], degree[DIGITS - 1]);
    doubled[0] = simd.and_not(degree[0], several);
    doubled[1] = simd.and(degree[0], several);
    *degree = doubled;
}

/// Takes one from the degree `left` at some nodes, and gives the nodes that had one to give.
#[inline(always)]
fn count_down(simd: impl Bitwise, left: &mut [Plane; 8], nodes: Plane) -> Plane {
    let mut any = left[7];
    for &digit in &left[..7] {
        any = simd.or(any, digit);
    }
    let nodes = simd.and(nodes, any);
    let mut borrow = nodes;
    for digit in &mut left[..7] {
        (*digit, borrow) = (simd.xor(*digit, borrow), simd.and_not(borrow, *digit));
    }
    nodes
}
