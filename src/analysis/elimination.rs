//! Elimination orders of a graph, which give its tree decompositions.
//!
//! To *eliminate* a vertex is to take it out and make its neighbours a clique. With those it makes a
//! *bag*, whose parent is the bag of the first of them to be eliminated. The greedy rules here keep the
//! bags light (see Bodlaender and Koster, "Treewidth computations I").

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use foldhash::HashSet;

use crate::random::Random;

/// The work of looking up or adding an edge, and of queueing a vertex.
const EDGE_WORK: u64 = 40;
const QUEUE_WORK: u64 = 100;

/// The fill of a vertex with more neighbours than this is not worked out.
const MOST_FOR_FILL: usize = 32;

/// Which vertex comes next.
pub(crate) enum Rule {
    /// That whose neighbours weigh least.
    LeastDegree,
    /// That which adds the fewest edges. Ties are broken at random.
    LeastFill(Random),
}

pub(crate) struct Elimination {
    rule: Rule,
    vertices: Vec<Vertex>,
    /// Each has its lower end in the high half.
    edges: HashSet<u64>,
    /// Keys, each with its vertex in the low half. One that is not the vertex's own is stale.
    queue: BinaryHeap<Reverse<u64>>,
    /// The vertices before this one have been queued.
    queued: u32,
    pub work: u64,
}

#[derive(Default)]
struct Vertex {
    weight: u32,
    /// Some of them may have been eliminated.
    neighbours: Vec<u32>,
    /// The number and the weight of those that have not.
    degree: usize,
    weight_around: u64,
    key: u64,
    is_eliminated: bool,
}

impl Elimination {
    /// A graph with no edge yet.
    pub fn new(weights: &[u32], rule: Rule) -> Elimination {
        let mut vertices = Vec::with_capacity(weights.len());
        for &weight in weights {
            vertices.push(Vertex { weight, ..Vertex::default() });
        }
        Elimination {
            rule,
            vertices,
            edges: HashSet::default(),
            queue: BinaryHeap::new(),
            queued: 0,
            work: EDGE_WORK * weights.len() as u64,
        }
    }

    pub fn add_edge(&mut self, one: u32, other: u32) {
        self.work += EDGE_WORK;
        if !self.edges.insert(edge(one, other)) {
            return;
        }
        self.work += EDGE_WORK;
        for (from, to) in [(one, other), (other, one)] {
            let weight = self.vertices[to as usize].weight;
            let vertex = &mut self.vertices[from as usize];
            vertex.neighbours.push(to);
            vertex.degree += 1;
            vertex.weight_around += u64::from(weight);
        }
    }

    /// Queues one more vertex, once all edges are there. The result is false if none is left.
    pub fn prepare(&mut self) -> bool {
        let has_more = (self.queued as usize) < self.vertices.len();
        if has_more {
            self.enqueue(self.queued);
            self.queued += 1;
        }
        has_more
    }

    /// The vertex that is to be eliminated next, and its neighbours.
    pub fn next(&mut self) -> Option<(u32, Vec<u32>)> {
        loop {
            let Reverse(key) = self.queue.pop()?;
            self.work += QUEUE_WORK;
            let vertex = &self.vertices[key as u32 as usize];
            if vertex.key == key && !vertex.is_eliminated {
                return Some((key as u32, self.neighbours(key as u32)));
            }
        }
    }

    pub fn eliminate(&mut self, vertex: u32, neighbours: &[u32]) {
        let gone = &mut self.vertices[vertex as usize];
        gone.is_eliminated = true;
        gone.neighbours = Vec::new();
        let weight = u64::from(gone.weight);
        for (place, &neighbour) in neighbours.iter().enumerate() {
            self.edges.remove(&edge(vertex, neighbour));
            self.vertices[neighbour as usize].degree -= 1;
            self.vertices[neighbour as usize].weight_around -= weight;
            for &other in &neighbours[..place] {
                self.add_edge(neighbour, other);
            }
        }
        for &neighbour in neighbours {
            self.enqueue(neighbour);
        }
    }

    fn neighbours(&mut self, vertex: u32) -> Vec<u32> {
        let mut neighbours = std::mem::take(&mut self.vertices[vertex as usize].neighbours);
        neighbours.retain(|&other| !self.vertices[other as usize].is_eliminated);
        self.vertices[vertex as usize].neighbours.clone_from(&neighbours);
        neighbours
    }

    fn enqueue(&mut self, vertex: u32) {
        let weight = self.vertices[vertex as usize].weight_around;
        let merit = match &mut self.rule {
            Rule::LeastDegree => weight.min(u32::MAX.into()),
            Rule::LeastFill(random) => {
                let tie = random.below(16) as u64;
                self.fill(vertex) << 16 | (weight + tie).min(0xffff)
            }
        };
        let key = merit << 32 | u64::from(vertex);
        self.vertices[vertex as usize].key = key;
        self.queue.push(Reverse(key));
        self.work += QUEUE_WORK;
    }

    /// The number of edges that a vertex would add.
    fn fill(&mut self, vertex: u32) -> u64 {
        if self.vertices[vertex as usize].degree > MOST_FOR_FILL {
            return 0xffff;
        }
        let neighbours = self.neighbours(vertex);
        let mut fill = 0;
        for (place, &neighbour) in neighbours.iter().enumerate() {
            for &other in &neighbours[..place] {
                fill += u64::from(!self.edges.contains(&edge(neighbour, other)));
            }
            self.work += EDGE_WORK / 2 * place as u64;
        }
        fill
    }
}

fn edge(one: u32, other: u32) -> u64 {
    u64::from(one.min(other)) << 32 | u64::from(one.max(other))
}
