//! A sweep that keeps how each state was reached, which makes the graph of all solutions.
//!
//! Each state becomes a node, whose sets are the choices that lead to it. Under a weight, only the
//! lightest ways to a state are kept. One thread does it all, so the graph is the same on every run.

use std::collections::VecDeque;

use super::forecast::{self, Forecast, STEP_WORK};
use super::join::Table;
use super::order::Move;
use super::scout::Scout;
use super::stepper::Stepper;
use super::store::hash;
use crate::dag::{Dag, Edge, LEAF, NO_OPTION};
use crate::engine::Budget;

/// The work of making a node, and of an edge that leads to one.
const NODE_WORK: u64 = 40;
const EDGE_WORK: u64 = 80;

const NONE: u32 = u32::MAX;

/// The states that wait for one step.
#[derive(Default)]
struct Layer {
    /// Each record is a state, and then the place of the last edge to it.
    records: Vec<u64>,
    /// Open addressing. A slot is the place of a record, or `NONE`.
    slots: Vec<u32>,
    /// Each with the place of the one before it that leads to the same state.
    edges: Vec<(Edge, u32)>,
}

pub(super) struct Builder {
    pub program: Box<dyn Stepper>,
    /// Whether one way to each state is enough.
    is_single: bool,
    memory: usize,
    pub dag: Dag,
    step: usize,
    layer: Layer,
    /// The words of the layer's records that are done.
    done: usize,
    /// By step, the next one first.
    later: VecDeque<Layer>,
    /// The states that are being set aside, each followed by its node.
    pub ends: Vec<u64>,
    tables: Vec<Table>,
    scout: Scout,
    forecast: Forecast,
    step_work: u64,
}

/// How a build stands.
pub(super) enum Build {
    /// With a guess at the work still needed.
    Running(f64),
    /// The `ends` are those after the last step.
    Ended,
    OutOfMemory,
}

impl Builder {
    pub fn new(
        program: Box<dyn Stepper>,
        is_single: bool,
        memory: usize,
        lookahead: usize,
    ) -> Self {
        let mut builder = Builder {
            scout: Scout::new(program.layout(), 0, lookahead),
            forecast: Forecast::new(&program.layout().order.doubts),
            program,
            is_single,
            memory,
            dag: Dag::new(),
            step: 0,
            layer: Layer::default(),
            done: 0,
            later: VecDeque::new(),
            ends: Vec::new(),
            tables: Vec::new(),
            step_work: 0,
        };
        builder.layer = builder.first_layer();
        builder.program.begin_step(&mut builder.scout, 0, 1);
        builder
    }

    /// Goes on for about a budget, and adds what it spends to `spent`.
    pub fn advance(&mut self, budget: Budget, spent: &mut Budget) -> Build {
        while spent.work < budget.work && spent.nodes < budget.nodes {
            if self.done < self.layer.records.len() {
                let work = self.expand_next();
                self.step_work += work;
                spent.work += work;
                spent.nodes += 1;
            } else if let Some(work) = self.next_step() {
                spent.work += work;
            } else {
                return Build::Ended;
            }
        }
        let (left, peak) = self.forecast.guess();
        let bytes = self.bytes();
        let is_too_large = bytes > self.memory || self.dag.edge_count() > i32::MAX as usize;
        if is_too_large || forecast::is_hopeless(bytes, peak, self.memory) {
            return Build::OutOfMemory;
        }
        Build::Running(left)
    }

    /// What it holds, with the room to copy the graph once more.
    fn bytes(&self) -> usize {
        let mut bytes = 2 * self.dag.bytes() + self.layer.bytes() + 8 * self.ends.capacity();
        for layer in &self.later {
            bytes += layer.bytes();
        }
        for table in &self.tables {
            bytes += table.bytes();
        }
        bytes
    }

    /// The one state before any row is taken.
    fn first_layer(&self) -> Layer {
        let mut layer = Layer::default();
        let edge = Edge { option: NO_OPTION, children: [LEAF, LEAF] };
        layer.add(&self.program.start(), edge, 0, true);
        layer
    }

    /// Makes the node of the next state, passes it on to what follows, and gives the work.
    fn expand_next(&mut self) -> u64 {
        let Builder { program, dag, layer, later, is_single, .. } = self;
        let width = program.width();
        let (state, last_edge) = layer.records[self.done..][..=width].split_at(width);
        self.done += width + 1;
        let old_root = dag.root();
        let mut place = last_edge[0] as u32;
        while place != NONE {
            let (edge, earlier) = layer.edges[place as usize];
            dag.add_edge(edge);
            place = earlier;
        }
        let node = dag.end_node();

        let step = self.step;
        let layout = program.layout();
        if layout.order.sets_aside(step) {
            self.ends.extend_from_slice(state);
            self.ends.push(node.into());
            return NODE_WORK;
        }
        let mut edges = 0;
        let mut add = |option: u32, other: u32, next: usize, state: &[u64]| {
            if later.len() < next - step {
                later.resize_with(next - step, Layer::default);
            }
            let edge = Edge { option, children: [node, other] };
            later[next - step - 1].add(state, edge, layout.state_weight.ignored, *is_single);
            edges += 1;
        };
        let work = program.follow(step, state, &mut self.scout, self.tables.last(), &mut add);
        if edges == 0 {
            dag.truncate(old_root);
        }
        NODE_WORK + work + edges * (EDGE_WORK + 4 * width as u64)
    }

    /// Goes from a step that is done to the next, and gives the work. It is `None` at the end.
    fn next_step(&mut self) -> Option<u64> {
        let layout = self.program.layout();
        let mut work = STEP_WORK;
        match layout.order.moves.get(self.step)? {
            Move::Rows => {}
            Move::Branch(_) if self.ends.is_empty() => return None,
            Move::Branch(_) => {
                let table = Table::new(layout, self.step, self.program.width(), &[(1, &self.ends)]);
                work += table.work();
                self.tables.push(table);
                self.ends.clear();
                self.later.push_back(self.first_layer());
            }
            Move::Join => drop(self.tables.pop()),
        }
        self.layer = self.later.pop_front()?;
        self.layer.slots = Vec::new();
        self.done = 0;
        self.step += 1;
        let stride = self.program.width() + 1;
        let mut records = self.layer.records.len() / stride;
        work += self.program.begin_step(&mut self.scout, self.step, records);
        for layer in &self.later {
            records += layer.records.len() / stride;
        }
        self.forecast.note_step(
            layout.order.doubts[self.step - 1],
            std::mem::take(&mut self.step_work),
            records,
        );
        Some(work)
    }
}

impl Layer {
    fn bytes(&self) -> usize {
        8 * self.records.capacity() + 4 * self.slots.len() + 16 * self.edges.capacity()
    }

    /// Adds a way to a state. Of states that differ only in the `ignored` bits, the least is kept.
    #[inline]
    fn add(&mut self, state: &[u64], edge: Edge, ignored: u64, is_single: bool) {
        let stride = state.len() + 1;
        if 2 * self.records.len() >= self.slots.len() * stride {
            self.grow(stride, ignored);
        }
        let slot = self.slot(state, ignored);
        if self.slots[slot] == NONE {
            self.slots[slot] = (self.records.len() / stride) as u32;
            self.records.extend_from_slice(state);
            self.records.push(self.edges.len() as u64);
            self.edges.push((edge, NONE));
            return;
        }
        let record = &mut self.records[self.slots[slot] as usize * stride..][..stride];
        let last_edge = record[state.len()] as u32;
        if state[0] < record[0] {
            record[0] = state[0];
            self.edges[last_edge as usize] = (edge, NONE);
        } else if state[0] == record[0] && !is_single {
            record[state.len()] = self.edges.len() as u64;
            self.edges.push((edge, last_edge));
        }
    }

    /// The slot that has a state, or else the empty one where it belongs.
    #[inline]
    fn slot(&self, state: &[u64], ignored: u64) -> usize {
        let mask = self.slots.len() - 1;
        let mut slot = (hash(state, ignored) >> 32) as usize & mask;
        while self.slots[slot] != NONE {
            let held = &self.records[self.slots[slot] as usize * (state.len() + 1)..];
            let is_same_rest = || (1..state.len()).all(|word| held[word] == state[word]);
            if (held[0] ^ state[0]) & !ignored == 0 && is_same_rest() {
                break;
            }
            slot = (slot + 1) & mask;
        }
        slot
    }

    #[cold]
    fn grow(&mut self, stride: usize, ignored: u64) {
        self.slots = vec![NONE; (4 * self.slots.len()).max(16)];
        for place in 0..self.records.len() / stride {
            let slot = self.slot(&self.records[place * stride..][..stride - 1], ignored);
            self.slots[slot] = place as u32;
        }
    }
}
