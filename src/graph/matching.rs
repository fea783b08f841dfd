//! A large matching, by augmenting paths.
//!
//! Odd cycles are not contracted, so the matching is maximum on a bipartite graph, such as the
//! knight's on a flat board, and may fall a little short on others.

use bitvec::vec::BitVec;

use super::Graph;

const NONE: u32 = u32::MAX;

/// A partition of the vertices into matched pairs and single vertices.
pub(super) fn pairs(graph: &Graph) -> Vec<Vec<u32>> {
    let vertices = graph.vertex_count();
    let mut matching = Matching {
        mate: vec![NONE; vertices],
        parent: vec![NONE; vertices],
        seen: BitVec::repeat(false, vertices),
    };
    for u in 0..vertices {
        if matching.mate[u] == NONE
            && let Some(v) = graph.neighbours(u).find(|&v| matching.mate[v] == NONE)
        {
            matching.join(u as u32, v as u32);
        }
    }
    while matching.improve(graph) {}
    (0..)
        .zip(matching.mate)
        .filter(|&(u, v)| u < v)
        .map(|(u, v)| if v == NONE { vec![u] } else { vec![u, v] })
        .collect()
}

struct Matching {
    /// Each vertex's partner, or `NONE`.
    mate: Vec<u32>,
    /// For a vertex that a search entered by an unmatched edge, the other end of that edge.
    parent: Vec<u32>,
    /// The vertices that this round's searches have reached. They share none, so a round takes
    /// linear time.
    seen: BitVec,
}

impl Matching {
    fn join(&mut self, u: u32, v: u32) {
        self.mate[u as usize] = v;
        self.mate[v as usize] = u;
    }

    /// Searches from every single vertex, and says whether the matching grew.
    fn improve(&mut self, graph: &Graph) -> bool {
        self.seen.fill(false);
        let mut grew = false;
        for root in 0..self.mate.len() {
            if self.mate[root] == NONE
                && !self.seen[root]
                && let Some(mut end) = self.search(graph, root)
            {
                while end != NONE {
                    let parent = self.parent[end as usize];
                    let freed = self.mate[parent as usize];
                    self.join(parent, end);
                    end = freed;
                }
                grew = true;
            }
        }
        grew
    }

    /// The nearest single vertex that an alternating path from `root` leads to.
    fn search(&mut self, graph: &Graph, root: usize) -> Option<u32> {
        self.seen.set(root, true);
        let mut queue = std::collections::VecDeque::from([root]);
        while let Some(u) = queue.pop_front() {
            for v in graph.neighbours(u) {
                if self.seen.replace(v, true) {
                    continue;
                }
                self.parent[v] = u as u32;
                if self.mate[v] == NONE {
                    return Some(v as u32);
                }
                self.seen.set(self.mate[v] as usize, true);
                queue.push_back(self.mate[v] as usize);
            }
        }
        None
    }
}
