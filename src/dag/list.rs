//! The graph of a list of sets: their trie, in which equal subtrees are one.

use foldhash::HashMap;

use super::{Dag, Edge, LEAF, NO_OPTION};
use crate::work::WorkBudget;

/// The work of an option of a set.
const OPTION_WORK: usize = 200;

/// A trie in the making.
struct Trie {
    dag: Dag,
    nodes: HashMap<Vec<Edge>, u32>,
    /// By depth, along the last set: the edges that are done.
    open: Vec<Vec<Edge>>,
}

impl Dag {
    /// The graph of distinct sets. Each is ascending, and so is their list.
    pub fn of_sets<'s>(
        sets: impl IntoIterator<Item = &'s Vec<u32>>,
        budget: &mut WorkBudget,
    ) -> Option<Dag> {
        let mut trie = Trie { dag: Dag::new(), nodes: HashMap::default(), open: vec![Vec::new()] };
        let mut last: &[u32] = &[];
        for set in sets {
            budget.spend(OPTION_WORK * (set.len() + 1))?;
            let shared = set.iter().zip(last).take_while(|(new, old)| new == old).count();
            trie.close(&last[shared..]);
            trie.open.resize(set.len() + 1, Vec::new());
            trie.open[set.len()].push(Edge { option: NO_OPTION, children: [LEAF, LEAF] });
            last = set;
        }
        trie.close(last);
        if trie.open[0].is_empty() {
            return Some(Dag::empty());
        }
        let root = trie.end_node();
        trie.dag.below(root, &|_| true, budget)
    }
}

impl Trie {
    /// Ends the nodes that the last options of the last set lead to.
    fn close(&mut self, options: &[u32]) {
        for &option in options.iter().rev() {
            let node = self.end_node();
            let depth = self.open.len() - 1;
            self.open[depth].push(Edge { option, children: [node, LEAF] });
        }
    }

    /// Ends the deepest open node.
    fn end_node(&mut self) -> u32 {
        let edges = self.open.pop().unwrap_or_default();
        if let Some(&node) = self.nodes.get(&edges) {
            return node;
        }
        for &edge in &edges {
            self.dag.add_edge(edge);
        }
        let node = self.dag.end_node();
        self.nodes.insert(edges, node);
        node
    }
}
