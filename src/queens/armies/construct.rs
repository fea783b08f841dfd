//! Good armies without a search: Ainley's, or those on the two sides of a front that sweeps the graph.

use super::ainley;
use crate::graph::{Graph, Piece, Topology};
use crate::queens::question::{Groups, Known, Query};
use crate::sort;

/// Beyond this many edges, only Ainley's armies are tried, as they stand.
const MOST_EDGES: u64 = 1 << 20;

/// The best armies that are tried, against this many black pieces or else as many as White's. Each
/// lists its given vertices first.
pub(super) fn best(query: &Query, black: Option<usize>) -> Option<Known> {
    let worth = |whites: usize, blacks: usize| match black {
        Some(black) => (blacks >= black).then_some(whites),
        None => Some(whites.min(blacks)),
    };
    let is_small = query.graph.edge_count() <= MOST_EDGES;
    let mut tried = Vec::new();
    if let Some(board) = query.graph.board()
        && (board.piece(), board.topology()) == (Piece::Queen, Topology::Flat)
    {
        let armies = ainley::armies(board, query.techniques.constructions && board.rows() > 12);
        for motion in board.motions().take(if is_small { 8 } else { 1 }) {
            let moved = |army: &Vec<usize>| army.iter().map(|&v| motion.image(v)).collect();
            tried.push((armies.iter().map(moved).collect(), "Ainley's construction"));
        }
    }
    if is_small {
        let swept = orders(&query.graph).into_iter().map(|order| sweep(query, &order, worth));
        tried.extend(swept.map(|armies| (armies, "a greedy construction")));
    }
    let fitted = tried.into_iter().map(|(armies, source)| (fit(query, armies), source));
    let (groups, source) = fitted.rev().max_by_key(|(a, _)| worth(a[0].len(), a[1].len()))?;
    Some(Known { groups, note: format!("the armies come from {source}") })
}

/// Orders in which White may take the vertices.
fn orders(graph: &Graph) -> Vec<Vec<usize>> {
    let vertices = 0..graph.vertex_count();
    let Some(board) = graph.board() else { return vec![vertices.collect(), outward(graph)] };
    let keys: [fn((usize, usize)) -> usize; 4] =
        [|(r, _)| r, |(_, c)| c, |(r, c)| r + c, |(r, c)| r.max(c)];
    let sorted = |key: fn((usize, usize)) -> usize| {
        let mut order: Vec<usize> = vertices.clone().collect();
        sort::by_key(&mut order, |&vertex| board.position(vertex).map(key));
        order
    };
    keys.into_iter().map(sorted).chain([outward(graph)]).collect()
}

/// Breadth first, from a vertex of least degree in each component.
fn outward(graph: &Graph) -> Vec<usize> {
    let mut starts: Vec<usize> = (0..graph.vertex_count()).collect();
    sort::by_key(&mut starts, |&vertex| graph.degree(vertex));
    let mut seen = vec![false; starts.len()];
    let mut order = Vec::new();
    let mut next = 0;
    for start in starts {
        if !std::mem::replace(&mut seen[start], true) {
            order.push(start);
        }
        while let Some(&vertex) = order.get(next) {
            let neighbours = graph.neighbours(vertex);
            order.extend(neighbours.filter(|&v| !std::mem::replace(&mut seen[v], true)));
            next += 1;
        }
    }
    order
}

/// White takes the best prefix of an order, and Black all that it spares.
fn sweep(query: &Query, order: &[usize], worth: impl Fn(usize, usize) -> Option<usize>) -> Groups {
    let mut white: Vec<usize> = order.iter().copied().filter(|&v| query.allows(v)).collect();
    // By vertex: the first white piece that reaches it.
    let mut reached = vec![usize::MAX; order.len()];
    let mut blacks = white.len();
    let mut best = (worth(0, blacks), 0);
    for (turn, &piece) in white.iter().enumerate() {
        for vertex in query.graph.closed_neighbours(piece) {
            blacks -= usize::from(reached[vertex] == usize::MAX && query.allows(vertex));
            reached[vertex] = reached[vertex].min(turn);
        }
        best = best.max((worth(turn + 1, blacks), turn + 1));
    }
    white.truncate(best.1);
    vec![white, query.allowed().filter(|&vertex| reached[vertex] >= best.1).collect()]
}

/// Clears the forbidden vertices, and puts a piece on each given one where that costs least.
fn fit(query: &Query, mut armies: Groups) -> Groups {
    let mut army_at = vec![None; query.graph.vertex_count()];
    for (army, pieces) in armies.iter().enumerate() {
        for &v in pieces.iter().filter(|&&v| query.allows(v)) {
            army_at[v] = Some(army);
        }
    }
    for &vertex in &query.given {
        let near = || query.graph.closed_neighbours(vertex);
        let attackers = |army| near().filter(|&v| army_at[v] == Some(army)).count();
        let army = usize::from(attackers(1) > attackers(0));
        for v in near() {
            army_at[v] = army_at[v].filter(|&other| other == army);
        }
        army_at[vertex] = Some(army);
    }
    for (army, pieces) in armies.iter_mut().enumerate() {
        *pieces = (0..army_at.len()).filter(|&v| army_at[v] == Some(army)).collect();
        sort::by_key(pieces, |&vertex| !query.is_given(vertex));
    }
    armies
}
