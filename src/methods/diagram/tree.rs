//! A tree decomposition of the items and the rows, and the sweep that follows it.
//!
//! The graph has a vertex for each item and each row, and an edge for each entry. So a row with many
//! items is no harder than an item with many rows. Each entry is decided in the bag of whichever of its
//! ends is eliminated first.
//!
//! A row that goes before all its items is decided whole. Any other is cut into *pieces*: one for each
//! earlier item, and one for the rest. A piece is a step that says whether the row is in or out, by the
//! colour of a *link*: a secondary item that all its pieces share.

use super::order::{Move, Order, step_cost};
use super::residual::{Demand, Residual};
use crate::analysis::elimination::{Elimination, Rule};
use crate::dag::NO_OPTION;
use crate::problem::{Entry, NO_COLOUR};

/// The most vertices in a bag, besides its own.
const MOST_NEIGHBOURS: usize = 48;

/// The weight of a vertex that doubles the number of states.
const BIT: u32 = 8;

/// The colours of a link.
const IN: u32 = 1;
const OUT: u32 = 2;

const NONE: u32 = u32::MAX;

/// The search for one decomposition. It can be paused after any vertex.
pub(super) struct TreePlanner {
    elimination: Elimination,
    /// By vertex. Those of the rows come first.
    weights: Vec<u32>,
    /// The rows whose edges are there.
    rows_added: u32,
    /// It is given up at this cost.
    to_beat: f64,
    pub tree: Tree,
}

#[derive(Default)]
pub(super) struct Tree {
    /// In the order of elimination.
    bags: Vec<Bag>,
    /// A guess at the work of a sweep.
    pub cost: f64,
}

struct Bag {
    vertex: u32,
    neighbours: Vec<u32>,
    /// The logarithm of the number of its states.
    doubt: f32,
    /// What it adds to its parent's doubt in a join. An item may be covered on either side.
    join_doubt: f32,
}

pub(super) enum Growth {
    Running,
    Done,
    TooWide,
}

impl TreePlanner {
    pub fn new(residual: &Residual, rule: Rule, to_beat: f64) -> TreePlanner {
        let mut weights = vec![BIT; residual.options.len()];
        for demand in &residual.demands {
            weights.push((BIT as f32 * demand.bits()) as u32);
        }
        let elimination = Elimination::new(&weights, rule);
        TreePlanner { elimination, weights, rows_added: 0, to_beat, tree: Tree::default() }
    }

    pub fn work(&self) -> u64 {
        self.elimination.work
    }

    pub fn advance(&mut self, residual: &Residual) -> Growth {
        let rows = residual.options.len() as u32;
        if self.rows_added < rows {
            for entry in residual.row(self.rows_added) {
                if !residual.demand(entry.item).is_idle() {
                    self.elimination.add_edge(self.rows_added, rows + entry.item);
                }
            }
            self.rows_added += 1;
            return Growth::Running;
        }
        if self.elimination.prepare() {
            return Growth::Running;
        }
        let Some((vertex, neighbours)) = self.elimination.next() else { return Growth::Done };
        let mut weight = self.weights[vertex as usize];
        let mut item_weight = 0;
        for &other in &neighbours {
            weight += self.weights[other as usize];
            item_weight += if other < rows { 0 } else { self.weights[other as usize] };
        }
        let doubt = weight as f32 / BIT as f32;
        let join_doubt = item_weight as f32 / (2 * BIT) as f32;
        self.tree.cost += step_cost(doubt + join_doubt / 2.0);
        if neighbours.len() > MOST_NEIGHBOURS || self.tree.cost > self.to_beat {
            return Growth::TooWide;
        }
        self.elimination.eliminate(vertex, &neighbours);
        self.tree.bags.push(Bag { vertex, neighbours, doubt, join_doubt });
        Growth::Running
    }
}

/// What is left to do in a postorder.
enum Visit {
    /// Sweep the subtree of a bag, and go on from the front in hand.
    Subtree(u32),
    /// Decide a bag's own entries, in a front of this doubt.
    Own(u32, f32),
    Branch,
    Join(f32),
}

/// Writes the rows and the steps of a tree.
struct Writer<'t> {
    whole: &'t Residual,
    bags: &'t [Bag],
    /// By vertex: the place of its bag.
    places: Vec<u32>,
    /// By bag, and then for the root: the children that are whole rows, and the other children.
    whole_rows: Vec<Vec<u32>>,
    children: Vec<Vec<u32>>,
    /// By row: its link, if it is cut.
    links: Vec<u32>,
    /// The entries of the rows that are cut, by the bag of an earlier item.
    pieces: Vec<Vec<(u32, Entry)>>,
    cut: Residual,
    order: Order,
}

impl Tree {
    /// The problem with its rows cut into pieces, and the order in which to decide those.
    pub fn sweep(&self, residual: &Residual) -> (Residual, Order) {
        let mut writer = Writer::new(&self.bags, residual);
        let sizes = writer.subtree_sizes();
        let root = self.bags.len() as u32;
        let mut visits = vec![Visit::Subtree(root)];
        let mut branches = Vec::new();
        while let Some(visit) = visits.pop() {
            match visit {
                Visit::Subtree(bag) => writer.unfold(bag, &sizes, &mut visits),
                Visit::Own(bag, doubt) => writer.write_own(bag, doubt),
                Visit::Branch => {
                    branches.push(writer.order.steps());
                    writer.order.end_step(Move::Branch(NONE), 0.0);
                }
                Visit::Join(doubt) => {
                    let branch = branches.pop().unwrap_or(0);
                    writer.order.moves[branch] = Move::Branch(writer.order.steps() as u32);
                    writer.order.end_step(Move::Join, doubt);
                }
            }
        }
        writer.cut.index_columns();
        (writer.cut, writer.order)
    }
}

impl<'t> Writer<'t> {
    fn new(bags: &'t [Bag], whole: &'t Residual) -> Writer<'t> {
        let rows = whole.options.len() as u32;
        let mut writer = Writer {
            whole,
            bags,
            places: vec![0; bags.len()],
            whole_rows: vec![Vec::new(); bags.len() + 1],
            children: vec![Vec::new(); bags.len() + 1],
            links: vec![NONE; rows as usize],
            pieces: vec![Vec::new(); bags.len()],
            cut: Residual::without_rows(whole.demands.clone(), whole.amounts.clone()),
            order: Order::default(),
        };
        for (place, bag) in bags.iter().enumerate() {
            writer.places[bag.vertex as usize] = place as u32;
        }
        for row in 0..rows {
            for &entry in whole.row(row) {
                if let Some(bag) = writer.earlier_bag(row, entry) {
                    writer.pieces[bag as usize].push((row, entry));
                    if writer.links[row as usize] == NONE {
                        writer.links[row as usize] = writer.cut.add_item(Demand::LINK);
                    }
                }
            }
        }
        for (place, bag) in bags.iter().enumerate() {
            let parent = bag.neighbours.iter().map(|&other| writer.places[other as usize]).min();
            let parent = parent.map_or(bags.len(), |parent| parent as usize);
            if bag.vertex < rows && writer.links[bag.vertex as usize] == NONE {
                writer.whole_rows[parent].push(bag.vertex);
            } else if bag.vertex < rows || !whole.demand(bag.vertex - rows).is_idle() {
                writer.children[parent].push(place as u32);
            }
        }
        writer
    }

    /// The bag of an entry's item, if that is eliminated before the row.
    fn earlier_bag(&self, row: u32, entry: Entry) -> Option<u32> {
        let bag = self.places[self.whole.options.len() + entry.item as usize];
        (bag < self.places[row as usize] && !self.whole.demand(entry.item).is_idle()).then_some(bag)
    }

    fn subtree_sizes(&self) -> Vec<u32> {
        let mut sizes = vec![1; self.children.len()];
        for (bag, children) in self.children.iter().enumerate() {
            for &child in children {
                sizes[bag] += sizes[child as usize];
            }
        }
        sizes
    }

    /// Queues what a subtree takes, the first of it last. The largest child goes first, so that few
    /// fronts are ever set aside at once. A child with no children needs no front of its own.
    fn unfold(&self, bag: u32, sizes: &[u32], visits: &mut Vec<Visit>) {
        let doubt = self.bags.get(bag as usize).map_or(0.0, |bag| bag.doubt);
        let children = &self.children[bag as usize];
        let largest = children.iter().copied().max_by_key(|&child| sizes[child as usize]);
        visits.push(Visit::Own(bag, doubt));
        for &child in children {
            if Some(child) == largest {
                continue;
            }
            let below = &self.bags[child as usize];
            if sizes[child as usize] == 1 {
                visits.push(Visit::Own(child, doubt.max(below.doubt)));
            } else {
                let join = Visit::Join(doubt + below.join_doubt);
                visits.extend([join, Visit::Subtree(child), Visit::Branch]);
            }
        }
        visits.extend(largest.map(Visit::Subtree));
    }

    fn write_own(&mut self, bag: u32, doubt: f32) {
        let rows = self.whole.options.len() as u32;
        let vertex = self.bags.get(bag as usize).map(|bag| bag.vertex);
        if let Some(row) = vertex.filter(|&vertex| vertex < rows) {
            let mut rest = self.whole.row(row).to_vec();
            rest.retain(|&entry| self.earlier_bag(row, entry).is_none());
            return self.write_piece(row, self.whole.options[row as usize], rest, doubt);
        }
        let is_exclusive = vertex.is_some_and(|item| self.whole.demand(item - rows).is_exclusive());
        let whole_rows = std::mem::take(&mut self.whole_rows[bag as usize]);
        for (place, &row) in whole_rows.iter().enumerate() {
            self.write_row(self.whole.options[row as usize], self.whole.row(row));
            if !is_exclusive || place + 1 == whole_rows.len() {
                self.order.end_step(Move::Rows, doubt);
            }
        }
        let pieces = self.pieces.get_mut(bag as usize).map(std::mem::take);
        for (row, entry) in pieces.unwrap_or_default() {
            self.write_piece(row, NO_OPTION, vec![entry], doubt);
        }
    }

    /// Writes a step that takes some entries of a row, or says that it is out. An item of its own sees to
    /// it that one of the two is done.
    fn write_piece(&mut self, row: u32, option: u32, mut entries: Vec<Entry>, doubt: f32) {
        let link = self.links[row as usize];
        let own = Entry { item: self.cut.add_item(Demand::ONCE), colour: NO_COLOUR };
        entries.extend([own, Entry { item: link, colour: IN }]);
        self.write_row(option, &entries);
        self.write_row(NO_OPTION, &[own, Entry { item: link, colour: OUT }]);
        self.order.end_step(Move::Rows, doubt);
    }

    fn write_row(&mut self, option: u32, entries: &[Entry]) {
        self.order.rows.push(self.cut.options.len() as u32);
        self.cut.add_row(option, entries);
    }
}
