//! Biconnectivity, by Hopcroft and Tarjan's depth-first search with an explicit stack.

use super::{Graph, Shape};

impl Graph {
    /// Whether the graph is connected, and stays so when any one vertex is removed.
    ///
    /// Two adjacent vertices are biconnected, and a single vertex is not. So every queen's graph
    /// but that of the 1x1 board is biconnected.
    pub fn is_biconnected(&self) -> bool {
        let vertices = self.vertex_count();
        match &self.shape {
            Shape::Listed(lists) => {
                search(vertices, |v, k| lists.neighbours(v).get(k).map(|&w| w as usize))
            }
            // A line that loses one square is still held together by moves of one or two steps,
            // so the longer moves need not be looked at.
            Shape::Board(board) => {
                let piece = board.piece();
                let mut steps: Vec<_> = board.steps().collect();
                if piece.slides() {
                    steps.extend(board.steps().map(|(up, right)| (2 * up, 2 * right)));
                }
                search(vertices, |v, k| steps.get(k).map(|&step| board.step(v, step).unwrap_or(v)))
            }
        }
    }
}

/// A vertex on the path from the root.
struct Visit {
    vertex: u32,
    /// How many of its links have been followed.
    followed: u32,
    /// The earliest arrival at any vertex that its subtree has a link to.
    low: u32,
}

/// `link(v, k)` is the `k`th neighbour of `v`, if it has this many. Loops and repeats do no harm.
fn search(vertices: usize, link: impl Fn(usize, usize) -> Option<usize>) -> bool {
    // When each vertex was reached, from 1; 0 if it has not been.
    let mut arrival = vec![0; vertices];
    arrival[0] = 1;
    let mut reached = 1;
    let mut path = vec![Visit { vertex: 0, followed: 0, low: 1 }];
    while let Some(visit) = path.last_mut() {
        if let Some(next) = link(visit.vertex as usize, visit.followed as usize) {
            visit.followed += 1;
            if arrival[next] == 0 {
                reached += 1;
                arrival[next] = reached;
                path.push(Visit { vertex: next as u32, followed: 0, low: reached });
            } else {
                visit.low = visit.low.min(arrival[next]);
            }
            continue;
        }
        let low = visit.low;
        path.pop();
        match &mut path[..] {
            // The root is isolated.
            [] => break,
            // The root's first subtree must hold every other vertex.
            [_] => return reached as usize == vertices,
            [.., parent] if low >= arrival[parent.vertex as usize] => return false,
            [.., parent] => parent.low = parent.low.min(low),
        }
    }
    false
}
