//! What a set of vertices attacks, and colourings that need no search.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use bitvec::vec::BitVec;

use super::{Graph, Vertices};

/// In a set of at most this many vertices, it is quickest to test every pair.
const FEW: usize = 32;

impl Graph {
    /// A vertex, then its neighbours.
    pub(crate) fn closed_neighbours(&self, vertex: usize) -> Vertices {
        let mut vertices = Vec::with_capacity(8);
        vertices.push(vertex);
        vertices.extend(self.neighbours(vertex));
        vertices.into_iter()
    }

    /// The mean degree, rounded down. On a board it is known without visiting the squares.
    pub(crate) fn mean_degree(&self) -> u64 {
        2 * self.edge_count() / self.vertex_count() as u64
    }

    /// Whether no two vertices of an ascending list are adjacent.
    pub(crate) fn is_independent(&self, set: &[usize]) -> bool {
        let few = self
            .board()
            .filter(|board| board.piece().slides())
            .map_or(FEW, |board| FEW.max(2 * board.rows().max(board.columns())));
        if set.len() <= few {
            (0..set.len()).all(|i| set[..i].iter().all(|&u| !self.is_adjacent(u, set[i])))
        } else {
            set.iter().all(|&u| self.neighbours(u).all(|v| set.binary_search(&v).is_err()))
        }
    }

    /// The independent set that results from taking each of these vertices in turn, if it fits.
    pub(crate) fn first_fit(&self, order: impl IntoIterator<Item = usize>) -> Vec<usize> {
        let mut barred: BitVec = BitVec::repeat(false, self.vertex_count());
        let mut set = Vec::new();
        for vertex in order {
            if !barred[vertex] {
                set.push(vertex);
                for other in self.closed_neighbours(vertex) {
                    barred.set(other, true);
                }
            }
        }
        set
    }

    /// Each vertex with a colour from 0, by Brélaz's rule: the vertex that sees the most colours
    /// takes the least one that it does not see. A connected bipartite graph gets two.
    pub(crate) fn greedy_colours(&self) -> impl Iterator<Item = (usize, usize)> {
        let vertices = self.vertex_count();
        let degrees: Vec<usize> = (0..vertices).map(|v| self.degree(v)).collect();
        let mut colours = vec![usize::MAX; vertices];
        // Ascending.
        let mut seen: Vec<Vec<u32>> = vec![Vec::new(); vertices];
        let mut queue: BinaryHeap<_> = (0..vertices).map(|v| (0, degrees[v], Reverse(v))).collect();
        std::iter::from_fn(move || {
            let mut popped = std::iter::from_fn(|| queue.pop()).map(|(_, _, Reverse(v))| v);
            let vertex = popped.find(|&v| colours[v] == usize::MAX)?;
            let taken = std::mem::take(&mut seen[vertex]);
            let colour = (0..).zip(taken).take_while(|(least, colour)| least == colour).count();
            colours[vertex] = colour;
            for v in self.neighbours(vertex).filter(|&v| colours[v] == usize::MAX) {
                if let Err(place) = seen[v].binary_search(&(colour as u32)) {
                    seen[v].insert(place, colour as u32);
                    queue.push((seen[v].len(), degrees[v], Reverse(v)));
                }
            }
            Some((vertex, colour))
        })
    }
}
