//! The stored edges of a graph that is not a board.

use std::ops::Range;

use bitvec::vec::BitVec;

use super::GraphError;
use crate::limits;

/// The most vertices for which a bit matrix is kept too. It then takes 512 KiB.
const MATRIX_VERTICES: usize = 2048;

/// Sorted lists of neighbours, end to end. Each edge has two *slots*, one in the list of each end.
pub(super) struct Adjacency {
    /// The slots of vertex `v` are `starts[v]..starts[v + 1]`.
    starts: Vec<u32>,
    /// The neighbour in each slot.
    targets: Vec<u32>,
    /// Bit `u * vertices + v` says whether `u` and `v` are adjacent.
    matrix: Option<BitVec>,
}

impl Adjacency {
    pub fn new(
        vertices: usize,
        edges: impl Iterator<Item = (usize, usize)>,
    ) -> Result<Adjacency, GraphError> {
        let edges = distinct_edges(vertices, edges)?;
        let mut starts = vec![0; vertices + 1];
        for &(u, v) in &edges {
            starts[u as usize + 1] += 1;
            starts[v as usize + 1] += 1;
        }
        for v in 0..vertices {
            starts[v + 1] += starts[v];
        }
        let mut free = starts.clone();
        let mut targets = vec![0; 2 * edges.len()];
        let mut matrix =
            (vertices <= MATRIX_VERTICES).then(|| BitVec::repeat(false, vertices * vertices));
        // The edges are sorted, so each list fills in ascending order.
        for (u, v) in edges.into_iter().flat_map(|(u, v)| [(u as usize, v), (v as usize, u)]) {
            targets[free[u] as usize] = v;
            free[u] += 1;
            if let Some(matrix) = &mut matrix {
                matrix.set(u * vertices + v as usize, true);
            }
        }
        Ok(Adjacency { starts, targets, matrix })
    }

    pub fn vertex_count(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn slot_count(&self) -> usize {
        self.targets.len()
    }

    pub fn slots(&self, vertex: usize) -> Range<usize> {
        self.starts[vertex] as usize..self.starts[vertex + 1] as usize
    }

    pub fn neighbours(&self, vertex: usize) -> &[u32] {
        &self.targets[self.slots(vertex)]
    }

    /// The slot of an edge in the list of its lower end, if it is an edge.
    pub fn slot(&self, u: u32, v: u32) -> Option<usize> {
        let low = u.min(v) as usize;
        let place = self.neighbours(low).binary_search(&u.max(v)).ok()?;
        Some(self.starts[low] as usize + place)
    }

    pub fn is_adjacent(&self, u: usize, v: usize) -> bool {
        match &self.matrix {
            Some(matrix) => matrix[u * self.vertex_count() + v],
            None => self.slot(u as u32, v as u32).is_some(),
        }
    }
}

/// Checks a graph against the limits, and returns its edges, sorted, with the lower end first.
fn distinct_edges(
    vertices: usize,
    edges: impl Iterator<Item = (usize, usize)>,
) -> Result<Vec<(u32, u32)>, GraphError> {
    if vertices == 0 {
        return Err(GraphError::EmptyGraph);
    }
    if vertices > limits::VERTICES {
        return Err(GraphError::TooManyVertices);
    }
    if edges.size_hint().0 > limits::EDGES {
        return Err(GraphError::TooManyEdges);
    }
    let mut kept = Vec::with_capacity(edges.size_hint().0);
    for (earlier, (u, v)) in edges.enumerate() {
        if earlier == limits::EDGES {
            return Err(GraphError::TooManyEdges);
        }
        if u.max(v) >= vertices {
            return Err(GraphError::UnknownVertex { vertex: u.max(v), vertices });
        }
        if u != v {
            kept.push((u.min(v) as u32, u.max(v) as u32));
        }
    }
    kept.sort_unstable();
    kept.dedup();
    Ok(kept)
}
