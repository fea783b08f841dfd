//! A family of cliques, indexed both ways.

use smallvec::SmallVec;

use crate::graph::Graph;

pub(super) struct Cliques {
    pub members: Vec<Vec<u32>>,
    /// By vertex: the cliques that hold it, ascending.
    through: Vec<SmallVec<[u32; 4]>>,
}

impl Cliques {
    pub fn new(graph: &Graph, members: Vec<Vec<u32>>) -> Cliques {
        let mut through = vec![SmallVec::new(); graph.vertex_count()];
        for (number, clique) in (0..).zip(&members) {
            for &vertex in clique {
                through[vertex as usize].push(number);
            }
        }
        Cliques { members, through }
    }

    pub fn len(&self) -> usize {
        self.members.len()
    }

    /// The sum of their sizes.
    pub fn entries(&self) -> u64 {
        self.members.iter().map(|clique| clique.len() as u64).sum()
    }

    pub fn through(&self, vertex: usize) -> impl Iterator<Item = usize> {
        self.through[vertex].iter().map(|&clique| clique as usize)
    }
}
