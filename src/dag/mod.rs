//! A family of solutions as a directed acyclic graph of choices and products.
//!
//! A *node* is a family of sets of options: the union of those of its edges. An *edge* has at most one
//! option and two children, and stands for that option with any set of the one child and any set of the
//! other. This is a deterministic, decomposable circuit (Darwiche), suppressing zeros as Minato's
//! diagrams do. Where every second child is the leaf, it is a plain decision diagram.
//!
//! Invariants: children come before their parents, and the root is last. The two children of an edge
//! share no option, and no set arises in two ways. Every node but a root without edges has some set.

mod costs;
mod counts;
mod list;
mod walk;

use std::ops::Range;

pub(crate) use costs::Detours;
pub(crate) use counts::Counts;
pub(crate) use walk::Walk;

use crate::work::WorkBudget;

/// The option of an edge that takes none.
pub(crate) const NO_OPTION: u32 = u32::MAX;

/// The node whose only set is empty.
pub(crate) const LEAF: u32 = 0;

/// The work of an edge in a pass that does no long arithmetic.
const EDGE_WORK: usize = 16;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Edge {
    pub option: u32,
    pub children: [u32; 2],
}

pub(crate) struct Dag {
    /// Node `n` has the edges `starts[n]..starts[n + 1]`.
    starts: Vec<u32>,
    edges: Vec<Edge>,
}

impl Dag {
    /// The leaf alone.
    pub fn new() -> Dag {
        Dag { starts: vec![0, 0], edges: Vec::new() }
    }

    /// The family with no set.
    pub fn empty() -> Dag {
        Dag { starts: vec![0, 0, 0], edges: Vec::new() }
    }

    pub fn is_empty(&self) -> bool {
        self.root() != LEAF && self.span(self.root()).is_empty()
    }

    pub fn root(&self) -> u32 {
        self.starts.len() as u32 - 2
    }

    pub fn edge_count(&self) -> usize {
        self.edges.len()
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.starts[..]) + size_of_val(&self.edges[..])
    }

    /// Adds an edge to the node that is being made.
    #[inline]
    pub fn add_edge(&mut self, edge: Edge) {
        self.edges.push(edge);
    }

    /// Makes a node of the edges that were added since the last. If they only name an older node,
    /// that is the result.
    #[inline]
    pub fn end_node(&mut self) -> u32 {
        let start = self.starts[self.starts.len() - 1] as usize;
        if let [Edge { option: NO_OPTION, children: [node, LEAF] | [LEAF, node] }] =
            self.edges[start..]
        {
            self.edges.pop();
            return node;
        }
        self.starts.push(self.edges.len() as u32);
        self.root()
    }

    /// Takes away the nodes after this one.
    pub fn truncate(&mut self, root: u32) {
        self.starts.truncate(root as usize + 2);
        self.edges.truncate(self.starts[root as usize + 1] as usize);
    }

    /// A node whose sets are those of another, with these options added.
    pub fn with_options(&mut self, mut node: u32, options: &[u32]) -> u32 {
        for &option in options {
            self.add_edge(Edge { option, children: [node, LEAF] });
            node = self.end_node();
        }
        node
    }

    /// The part that lies below a node, along the edges whose numbers pass a test.
    pub fn below(
        &self,
        root: u32,
        keeps: &dyn Fn(usize) -> bool,
        budget: &mut WorkBudget,
    ) -> Option<Dag> {
        let mut is_reached = vec![false; root as usize + 1];
        is_reached[root as usize] = true;
        for node in (1..=root).rev() {
            budget.spend(EDGE_WORK)?;
            for number in self.span(node) {
                if is_reached[node as usize] && keeps(number) {
                    for child in self.edges[number].children {
                        is_reached[child as usize] = true;
                    }
                }
            }
        }
        let mut part = Dag::new();
        let mut renamed = vec![LEAF; is_reached.len()];
        for node in 1..=root {
            if !is_reached[node as usize] {
                continue;
            }
            budget.spend(EDGE_WORK * self.span(node).len())?;
            for number in self.span(node) {
                if keeps(number) {
                    let Edge { option, children: [first, second] } = self.edges[number];
                    let children = [renamed[first as usize], renamed[second as usize]];
                    part.add_edge(Edge { option, children });
                }
            }
            renamed[node as usize] = part.end_node();
        }
        Some(part)
    }

    /// The numbers of a node's edges.
    #[inline]
    fn span(&self, node: u32) -> Range<usize> {
        self.starts[node as usize] as usize..self.starts[node as usize + 1] as usize
    }

    /// The options on some edges.
    fn options(&self, edges: &[Step]) -> Vec<u32> {
        let mut options = Vec::new();
        for step in edges {
            if self.edges[step.edge].option != NO_OPTION {
                options.push(self.edges[step.edge].option);
            }
        }
        options
    }
}

/// A node, and the number of the edge that a set takes there. The steps of a set are listed with each
/// node before its children, and the first child before the second.
#[derive(Clone, Copy)]
pub(crate) struct Step {
    node: u32,
    edge: usize,
}
