//! Backtracking for *packing* problems: those that only ask for many options, or for valuable ones, of
//! which no two conflict.
//!
//! At each node the live options are covered greedily by *cliques*, in each of which all conflict. A
//! solution takes at most one of each. So it must take one from past the first few cliques, and those are
//! tried, the last first (Tomita and Seki). The sets are bitsets, as in San Segundo's clique solvers.

use std::sync::Arc;

use super::method::{Method, Slice};
use super::task::Task;
use crate::analysis::Lists;
use crate::bitset;
use crate::engine::{Budget, Context, Cube, Decision, Links, Setup, Sink, Step};
use crate::problem::{Entry, Item, Model, NO_COLOUR};

/// The work, for each entry, of setting up.
pub(crate) const ENTRY_WORK: u64 = 100;

/// The most options, since there is a bit for each pair.
const MOST_OPTIONS: usize = 1 << 13;

/// Unless about one pair in this many conflicts, the cliques are too small to cut much.
const SPARSEST: u64 = 16;

/// The conflicts between options. Here those are *vertices*, numbered from the one with the fewest.
struct Graph {
    /// By vertex: its option, and how much it lowers the oriented cost.
    options: Vec<u32>,
    gains: Vec<i128>,
    /// By option: its vertex.
    vertices: Vec<u32>,
    words: usize,
    /// By vertex: the set of the others with which it conflicts.
    conflicts: Vec<u64>,
    /// The bounds on the number of options.
    size: Item,
}

#[derive(Default)]
struct Node {
    /// The live vertices, less those that have been tried.
    live: Vec<u64>,
    /// The vertices to try, of which the last `tried` have been.
    branches: Vec<Branch>,
    tried: usize,
    /// The oriented cost of what is chosen.
    cost: i128,
}

#[derive(Clone, Copy)]
struct Branch {
    vertex: u32,
    /// The most that its clique and the earlier ones can gain.
    most_gain: i128,
}

struct Cliques<'p> {
    setup: Setup<'p>,
    graph: Arc<Graph>,
    links: Links<'p>,
    /// The path, and after it nodes that are only kept for their memory.
    nodes: Vec<Node>,
    chosen: Vec<u32>,
    // Scratch space: the vertices in no clique yet, and those that can join the one in hand.
    uncovered: Vec<u64>,
    candidates: Vec<u64>,
    stamp: usize,
}

pub(crate) fn serves(task: &Task<'_>) -> bool {
    let model = task.setup.model;
    let options = model.option_count() as u64;
    let is_plain = task.pruners.is_empty() && !task.setup.guide.projects() && !model.has_amounts();
    let needy = model.items.iter().filter(|item| item.lo > 0).take(2).count();
    if !is_plain
        || options > MOST_OPTIONS as u64
        || needy > 1
        || needy == 0 && task.setup.sense.is_none()
    {
        return false;
    }
    let mut pairs = 0;
    for (item, size) in model.items.iter().zip(model.supplies()) {
        if item.lo == 0 && item.hi == 1 {
            pairs += size * size;
        } else if !(item.lo == 0 && item.hi >= size || size == options) {
            return false;
        }
    }
    SPARSEST * pairs >= options * options
}

pub(crate) fn start<'p>(task: &Task<'p>) -> Box<dyn Method + 'p> {
    let setup = task.setup.clone();
    Box::new(Cliques {
        graph: task.shared(|| Graph::new(&setup)),
        links: Links::new(setup.model, &setup.guide),
        setup,
        nodes: vec![Node::default()],
        chosen: Vec::new(),
        uncovered: Vec::new(),
        candidates: Vec::new(),
        stamp: 0,
    })
}

impl Graph {
    fn new(setup: &Setup<'_>) -> Graph {
        let model = setup.model;
        let words = model.option_count().div_ceil(64).max(1);
        let by_option = conflicts(model, words);
        let row = |option: u32| &by_option[option as usize * words..][..words];
        let options = most_conflicts_last(&by_option, words);
        let mut vertices = vec![0; options.len()];
        for (vertex, &option) in (0..).zip(&options) {
            vertices[option as usize] = vertex;
        }
        let mut conflicts = vec![0; by_option.len()];
        for (set, &option) in conflicts.chunks_exact_mut(words).zip(&options) {
            for other in bitset::Ones::new(row(option)) {
                bitset::insert(set, vertices[other] as usize);
            }
        }
        let mut size = Item::ANY;
        for (item, holders) in model.items.iter().zip(model.item_sizes()) {
            if item.primary && holders as usize == options.len() {
                size = Item { lo: size.lo.max(item.lo), hi: size.hi.min(item.hi), ..size };
            }
        }
        let gain =
            |&option: &u32| setup.sense.map_or(0, |sense| -sense.orient(model.cost(option).into()));
        Graph {
            gains: options.iter().map(gain).collect(),
            options,
            vertices,
            words,
            conflicts,
            size,
        }
    }

    #[inline]
    fn conflicts(&self, vertex: usize) -> &[u64] {
        &self.conflicts[vertex * self.words..][..self.words]
    }
}

/// By option: the set of the others with which it shares an item that takes one.
fn conflicts(model: &Model, words: usize) -> Vec<u64> {
    let columns = Lists::columns(model);
    let mut sets = vec![0; model.option_count() * words];
    for (option, set) in model.options().zip(sets.chunks_exact_mut(words)) {
        for entry in
            model.row(option).iter().filter(|entry| model.items[entry.item as usize].hi == 1)
        {
            let agrees = |other: u32| entry.colour != NO_COLOUR && model.row(other).contains(entry);
            for &other in
                columns[entry.item].iter().filter(|&&other| other != option && !agrees(other))
            {
                bitset::insert(set, other as usize);
            }
        }
    }
    sets
}

/// The options in such an order that each has the most conflicts among those up to it.
fn most_conflicts_last(conflicts: &[u64], words: usize) -> Vec<u32> {
    let mut degrees: Vec<usize> = conflicts.chunks_exact(words).map(bitset::size).collect();
    let mut options: Vec<u32> = (0..degrees.len() as u32).collect();
    for last in (0..options.len()).rev() {
        let most = (0..=last).max_by_key(|&place| degrees[options[place] as usize]);
        options.swap(most.unwrap_or(last), last);
        for other in bitset::Ones::new(&conflicts[options[last] as usize * words..][..words]) {
            degrees[other] -= 1;
        }
    }
    options
}

impl Method for Cliques<'_> {
    fn run(&mut self, cube: &mut Cube, budget: Budget, sink: &mut dyn Sink) -> Slice {
        let Setup { model, guide, tuning, .. } = &self.setup.clone();
        let mut context = Context::new((model, guide, tuning), budget, sink);
        cube.claim(&mut self.stamp);
        let finished = loop {
            self.links.undo_to(cube.take_unchanged());
            let is_open = self.links.follow(cube.steps());
            context.meter.charge(8 * self.links.take_updates());
            if is_open && !self.search(&mut context, cube) {
                break false;
            } else if !cube.backtrack(0) {
                break true;
            }
        };
        context.spent(finished).into()
    }
}

impl Cliques<'_> {
    /// Searches what the links have left, and says whether that is done. If not, the cube holds the rest.
    fn search(&mut self, context: &mut Context<'_, '_>, cube: &mut Cube) -> bool {
        let graph = self.graph.clone();
        let debts: Vec<Entry> = self.links.debts().collect();
        self.chosen = self.links.chosen().to_vec();
        let root = &mut self.nodes[0];
        root.cost = -self
            .chosen
            .iter()
            .map(|&o| graph.gains[graph.vertices[o as usize] as usize])
            .sum::<i128>();
        root.live = vec![0; graph.words];
        for option in self.links.live() {
            bitset::insert(&mut root.live, graph.vertices[option as usize] as usize);
        }
        let mut depth = 0;
        loop {
            let live = bitset::size(&self.nodes[depth].live) as u64;
            if !context.begin_node(40 + live * (12 + 2 * graph.words as u64)) {
                self.suspend(cube, depth);
                return false;
            }
            self.cover(depth, context.cost_limit);
            while !self.descend(depth, context.cost_limit) {
                // With every branch out, what is chosen is the one solution that may be left.
                let is_paid =
                    |debt| self.chosen.iter().any(|&o| self.setup.model.row(o).contains(debt));
                let is_solution = self.nodes[depth].cost <= context.cost_limit
                    && self.chosen.len() as u64 >= graph.size.lo
                    && debts.iter().all(is_paid);
                if is_solution && (context.is_paused() || !context.report(&self.chosen)) {
                    self.suspend(cube, depth);
                    self.put_out(cube, &self.nodes[depth], self.nodes[depth].tried);
                    return false;
                } else if depth == 0 {
                    return true;
                }
                depth -= 1;
                self.chosen.pop();
            }
            depth += 1;
        }
    }

    /// Covers a node's vertices by cliques, and lists those that are worth trying.
    fn cover(&mut self, depth: usize, cost_limit: i128) {
        let Cliques { graph, nodes, uncovered, candidates, chosen, .. } = self;
        let node = &mut nodes[depth];
        node.branches.clear();
        node.tried = 0;
        if chosen.len() as u64 >= graph.size.hi {
            return;
        }
        let gain_needed = node.cost.saturating_sub(cost_limit);
        let mut size = chosen.len() as u64;
        let mut gain = 0;
        uncovered.clone_from(&node.live);
        candidates.resize(graph.words, 0);
        while let Some(first) = uncovered.iter().position(|&word| word != 0) {
            size += 1;
            let least =
                if size >= graph.size.lo { gain_needed.saturating_sub(gain) } else { i128::MAX };
            let mut best = 0;
            candidates[first..].copy_from_slice(&uncovered[first..]);
            for word in first..graph.words {
                let mut members = candidates[word];
                let later = &mut candidates[word + 1..];
                while members != 0 {
                    let vertex = 64 * word + members.trailing_zeros() as usize;
                    let conflicts = graph.conflicts(vertex);
                    bitset::remove(uncovered, vertex);
                    members &= conflicts[word];
                    bitset::intersect(later, &conflicts[word + 1..]);
                    best = graph.gains[vertex].max(best);
                    if best >= least {
                        node.branches
                            .push(Branch { vertex: vertex as u32, most_gain: gain + best });
                    }
                }
            }
            gain += best;
        }
    }

    /// Makes the next child of a node, unless none is left that is worth it.
    fn descend(&mut self, depth: usize, cost_limit: i128) -> bool {
        if self.nodes.len() == depth + 1 {
            self.nodes.push(Node::default());
        }
        let [node, child, ..] = &mut self.nodes[depth..] else { return false };
        let next = node.branches.iter().rev().nth(node.tried);
        let Some(branch) = next.filter(|branch| node.cost - branch.most_gain <= cost_limit) else {
            return false;
        };
        let vertex = branch.vertex as usize;
        node.tried += 1;
        bitset::remove(&mut node.live, vertex);
        child.live.clone_from(&node.live);
        bitset::subtract(&mut child.live, self.graph.conflicts(vertex));
        child.cost = node.cost - self.graph.gains[vertex];
        self.chosen.push(self.graph.options[vertex]);
        true
    }

    /// Adds the way down to a node to the cube.
    fn suspend(&self, cube: &mut Cube, depth: usize) {
        for node in &self.nodes[..depth] {
            self.put_out(cube, node, node.tried - 1);
            let left = node.branches.len() - node.tried;
            let option = self.graph.options[node.branches[left].vertex as usize];
            // What is chosen may be a solution too, so the other side is open even after the last branch.
            cube.push(Step {
                decision: Decision::In(option),
                open: true,
                share: 1.0 / (left as f32 + 1.01),
            });
        }
    }

    /// Adds a node's first `done` branches to the cube, as out.
    fn put_out(&self, cube: &mut Cube, node: &Node, done: usize) {
        let mut left = node.branches.len() as f32 + 0.01;
        for branch in node.branches.iter().rev().take(done) {
            let decision = Decision::Out(self.graph.options[branch.vertex as usize]);
            cube.push(Step { decision, open: false, share: 1.0 - 1.0 / left });
            left -= 1.0;
        }
    }
}
