//! Hamiltonian cycles.
//!
//! Each vertex is an item to cover twice, and each edge an option. That gives disjoint cycles
//! through all the vertices, and a hook rejects any that closes early.

use super::question::{check_size, place_of};
use crate::adapter::{Session, Subject};
use crate::digest::Digest;
use crate::graph::Graph;
use crate::{Builder, Error, Goal, Node, Report, Settings};

/// Finds a cycle through every vertex, as the vertices in order from 0. A complete report with no
/// solution means that there is none; a cycle needs at least three vertices.
///
/// On a board for queens, rooks or kings it is constructed at once. Elsewhere it is searched for.
///
/// ```
/// use quadrille::Settings;
/// use quadrille::graph::{Board, Piece};
/// use quadrille::queens::hamiltonian_cycle;
///
/// let knights = Board::square(6)?.with_piece(Piece::Knight).into();
/// let report = hamiltonian_cycle(&knights, &Settings::new())?;
/// assert_eq!(report.solution().map(Vec::len), Some(36));
/// # Ok::<(), quadrille::Error>(())
/// ```
///
/// # Errors
/// If the search would be past the [`limits`](crate::limits), or its checkpoint cannot be used.
pub fn hamiltonian_cycle(graph: &Graph, settings: &Settings) -> Result<Report<Vec<usize>>, Error> {
    let fingerprint = Digest::new("cycle").list(graph.fingerprint_words()).finish();
    let subject = Subject::new(format!("graph on {}", place_of(graph)), fingerprint);
    let mut session = Session::open(settings, subject)?;
    let report = if let Some(cycle) = graph.constructed_cycle() {
        let note = "the cycle comes from a construction".into();
        Report::default().with_solution(cycle).with_notes([note])
    } else if let Some(obstacle) = obstacle(graph)? {
        Report::default().with_notes([format!("there is no cycle, because {obstacle}")])
    } else {
        search(graph, &mut session)?
    };
    session.close(report, |cycle| vec![cycle.clone()])
}

fn obstacle(graph: &Graph) -> Result<Option<&'static str>, Error> {
    if graph.vertex_count() < 3 {
        return Ok(Some("there are fewer than three vertices"));
    }
    if !graph.is_biconnected() {
        return Ok(Some("the graph is not biconnected"));
    }
    check_size(0, graph.edge_count(), 2 * graph.edge_count())?;
    // A cycle has another vertex between any two of an independent set.
    let mut sizes = vec![0; graph.vertex_count()];
    for (_, colour) in graph.greedy_colours() {
        sizes[colour] += 1;
    }
    let lopsided = sizes.iter().any(|&size| 2 * size > sizes.len());
    Ok(lopsided.then_some("more than half the vertices form an independent set"))
}

fn search(graph: &Graph, session: &mut Session) -> Result<Report<Vec<usize>>, Error> {
    let vertices = graph.vertex_count();
    let mut builder = Builder::new();
    builder.primary_times(0..vertices, 2);
    for (u, v) in graph.edges() {
        builder.option((u, v), [u, v]);
    }
    let problem = builder.build()?;
    let make = || {
        let edges = problem.payloads();
        let mut paths = Paths::new(vertices);
        move |node: &Node<'_>| paths.close_early(node.chosen().map(|option| edges[option]))
    };
    let report = session.solve(&problem.solver().prune("short cycles", make), Goal::First)?;
    let report = report.map(|solution| walk(vertices, solution.payloads().copied()));
    match report.solution() {
        Some(cycle) if !graph.is_hamiltonian_cycle(cycle) => {
            Err(Error::internal("the cycle found fails its check"))
        }
        _ => Ok(report),
    }
}

/// Disjoint paths. For the end of a path, or a lone vertex: the other end, and the path's vertices.
struct Paths(Vec<(usize, usize)>);

impl Paths {
    fn new(vertices: usize) -> Paths {
        Paths(vec![(0, 0); vertices])
    }

    /// Whether edges, at most two at any vertex, hold a cycle that misses a vertex.
    fn close_early(&mut self, mut edges: impl Iterator<Item = (usize, usize)>) -> bool {
        let ends = &mut self.0;
        for (vertex, end) in ends.iter_mut().enumerate() {
            *end = (vertex, 1);
        }
        edges.any(|(u, v)| {
            let (far_u, size_u) = ends[u];
            let (far_v, size_v) = ends[v];
            (ends[far_u], ends[far_v]) = ((far_v, size_u + size_v), (far_u, size_u + size_v));
            far_u == v && size_u < ends.len()
        })
    }
}

/// The vertices of a cycle in order from 0, given its edges.
fn walk(vertices: usize, edges: impl Iterator<Item = (usize, usize)>) -> Vec<usize> {
    // The exclusive or of a vertex's two neighbours leads from either to the other.
    let mut both = vec![0; vertices];
    let mut last = 0;
    for (u, v) in edges {
        (both[u], both[v]) = (both[u] ^ v, both[v] ^ u);
        last = if u == 0 { v } else { last };
    }
    let steps = std::iter::successors(Some((last, 0)), |&(from, at)| Some((at, both[at] ^ from)));
    steps.take(vertices).map(|(_, at)| at).collect()
}
