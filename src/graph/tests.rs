//! Tests of what only the crate sees. They trust adjacency, which `tests/graphs.rs` checks.

use std::collections::BTreeSet;

use quickcheck::{Gen, QuickCheck};

use super::Piece::{Bishop, King, Knight, Queen, Rook};
use super::Topology::{Cylinder, Flat, Torus};
use super::{Board, Graph};

fn small_boards() -> impl Iterator<Item = Board> {
    let sizes = (1..=8).flat_map(|rows| (1..=8).map(move |c| Board::new(rows, c).unwrap()));
    sizes
        .flat_map(|board| [Queen, King, Rook, Bishop, Knight].map(|piece| board.with_piece(piece)))
        .flat_map(|board| [Flat, Cylinder, Torus].map(|topology| board.with_topology(topology)))
}

fn listed(graph: &Graph) -> Graph {
    Graph::from_edges(graph.vertex_count(), graph.edges()).unwrap()
}

/// The edges of what must be a sorted clique.
fn edges_of(graph: &Graph, clique: &[u32]) -> Vec<(usize, usize)> {
    let pairs = clique
        .iter()
        .enumerate()
        .flat_map(|(i, &v)| clique[..i].iter().map(move |&u| (u as usize, v as usize)));
    pairs
        .inspect(|&(u, v)| assert!(u < v && graph.is_adjacent(u, v), "{graph:?} {clique:?}"))
        .collect()
}

fn check_cliques(graph: &Graph) {
    let cliques = graph.cliques();
    assert!(cliques.iter().all(|clique| clique.len() > 1));
    assert_eq!(cliques.iter().collect::<BTreeSet<_>>().len(), cliques.len(), "{graph:?}");
    let covered: BTreeSet<_> = cliques.iter().flat_map(|c| edges_of(graph, c)).collect();
    assert!(covered.into_iter().eq(graph.edges()), "{graph:?}");

    let partitions = graph.clique_partitions();
    assert!(!partitions.is_empty());
    for partition in partitions {
        assert!(partition.iter().all(|part| part.len() == 1 || !edges_of(graph, part).is_empty()));
        let mut vertices = partition.concat();
        vertices.sort_unstable();
        assert!(vertices.into_iter().eq(0..graph.vertex_count() as u32), "{graph:?}");
    }

    let large = graph.large_clique();
    assert_eq!(edges_of(graph, &large).is_empty(), graph.edge_count() == 0);
    assert!(!large.is_empty());
    if graph.board().is_some() {
        assert!(cliques.iter().all(|clique| clique.len() <= large.len()), "{graph:?}");
    }
}

#[test]
fn cliques_cover_and_partition_every_small_board() {
    for graph in small_boards().map(Graph::from) {
        check_cliques(&graph);
        check_cliques(&listed(&graph));
    }
}

#[test]
fn cliques_cover_and_partition_random_graphs() {
    fn property(vertices: u8, edges: Vec<(u8, u8)>) {
        let n = usize::from(vertices % 30) + 1;
        let edges = edges.into_iter().map(|(u, v)| (usize::from(u) % n, usize::from(v) % n));
        check_cliques(&Graph::from_edges(n, edges).unwrap());
    }
    QuickCheck::new()
        .rng(Gen::from_size_and_seed(200, 1))
        .tests(500)
        .quickcheck(property as fn(_, _));
}

#[test]
fn a_hub_does_not_slow_the_greedy_cliques() {
    let rim = 100_000;
    let edges = (1..=rim).flat_map(|v| [(0, v), (v, v % rim + 1)]);
    let wheel = Graph::from_edges(rim + 1, edges).unwrap();
    check_cliques(&wheel);
    assert_eq!(wheel.large_clique().len(), 3);
}

#[test]
fn lines_come_in_order() {
    let lines = Graph::from(Board::new(2, 3).unwrap()).cliques();
    let expected: [&[u32]; 9] =
        [&[0, 1, 2], &[3, 4, 5], &[0, 3], &[1, 4], &[2, 5], &[0, 4], &[1, 5], &[1, 3], &[2, 4]];
    assert_eq!(lines, expected);
}

#[test]
fn partitions_are_tight_where_the_independence_number_is_known() {
    let bound = |board: Board| Graph::from(board).clique_partitions().iter().map(Vec::len).min();
    for (rows, columns) in (3..=20).flat_map(|rows| (3..=20).map(move |columns| (rows, columns))) {
        let board = Board::new(rows, columns).unwrap();
        assert_eq!(bound(board.with_piece(Rook)), Some(rows.min(columns)));
        assert_eq!(bound(board.with_piece(King)), Some(rows.div_ceil(2) * columns.div_ceil(2)));
        assert_eq!(bound(board.with_piece(Knight)), Some((rows * columns).div_ceil(2)), "{board}");
    }
    assert_eq!(bound(Board::new(6, 9).unwrap().with_topology(Torus)), Some(3));
    assert_eq!(listed(&Board::square(13).unwrap().into()).clique_partitions()[0].len(), 13);
}

#[test]
fn large_cliques_beat_the_lines_of_tiny_boards() {
    let size = |n| Graph::from(Board::square(n).unwrap()).large_clique().len();
    assert_eq!([1, 2, 3, 4, 5, 8, 40].map(size), [1, 4, 5, 5, 5, 8, 40]);
    assert_eq!(listed(&Board::square(12).unwrap().into()).large_clique().len(), 12);
}

#[test]
fn symmetries_keep_the_edges_and_the_cliques() {
    for board in small_boards() {
        let graph = Graph::from(board);
        let cliques: BTreeSet<_> = graph.cliques().into_iter().collect();
        for map in board.stabiliser(&vec![0; board.squares()], true) {
            let image =
                |set: &Vec<u32>| set.iter().map(|&v| map[v as usize]).collect::<BTreeSet<_>>();
            assert!(BTreeSet::from_iter(map.clone()).into_iter().eq(0..board.squares() as u32));
            assert!(
                graph.edges().all(|(u, v)| graph.is_adjacent(map[u] as usize, map[v] as usize))
            );
            assert!(
                cliques.iter().all(|c| cliques.contains(&Vec::from_iter(image(c)))),
                "{board:?}"
            );
        }
    }
}

#[test]
fn symmetries_generate_the_whole_group() {
    let order = |board: Board, generators: Vec<Vec<u32>>| {
        let mut group = BTreeSet::new();
        let mut pending = vec![Vec::from_iter(0..board.squares() as u32)];
        while let Some(element) = pending.pop() {
            if group.insert(element.clone()) {
                let times = |map: &Vec<u32>| element.iter().map(|&v| map[v as usize]).collect();
                pending.extend(generators.iter().map(times));
            }
        }
        group.len()
    };
    for (size, topology, point, whole) in [
        ("1", Torus, 1, 1),
        ("1x4", Flat, 2, 2),
        ("4x5", Flat, 4, 4),
        ("5", Flat, 8, 8),
        ("5", Cylinder, 4, 20),
        ("4x5", Torus, 4, 80),
        ("2x5", Torus, 4, 20),
        ("5", Torus, 8, 200),
    ] {
        let board = size.parse::<Board>().unwrap().with_topology(topology);
        assert_eq!(
            order(board, board.stabiliser(&vec![0; board.squares()], false)),
            point,
            "{board:?}"
        );
        assert_eq!(
            order(board, board.stabiliser(&vec![0; board.squares()], true)),
            whole,
            "{board:?}"
        );
    }
}

#[test]
fn cycles_are_constructed_for_queens_rooks_and_kings() {
    for board in small_boards() {
        let graph = Graph::from(board);
        let cycle = graph.constructed_cycle();
        if matches!(board.piece(), Queen | Rook | King) {
            assert_eq!(cycle.is_some(), board.squares() > 2 && graph.is_biconnected(), "{board:?}");
        }
        if let Some(mut cycle) = cycle {
            let n = board.squares();
            assert!((0..n).all(|i| graph.is_adjacent(cycle[i], cycle[(i + 1) % n])));
            cycle.sort_unstable();
            assert!(cycle.into_iter().eq(0..n));
        }
    }
    let largest = Graph::from(Board::square(1024).unwrap());
    assert_eq!(largest.constructed_cycle().map(|cycle| cycle.len()), Some(1 << 20));
}

#[test]
fn false_cycles_are_rejected() {
    let square = Graph::from_edges(4, [(0, 1), (1, 2), (2, 3), (3, 0)]).unwrap();
    assert!(square.is_hamiltonian_cycle(&[2, 1, 0, 3]));
    for wrong in
        [&[][..], &[0, 1, 2], &[0, 1, 0, 1], &[0, 2, 1, 3], &[9, 1, 2, 3], &[0, 1, 2, 3, 0]]
    {
        assert!(!square.is_hamiltonian_cycle(wrong), "{wrong:?}");
    }
    assert!(!Graph::from_edges(2, [(0, 1)]).unwrap().is_hamiltonian_cycle(&[0, 1]));
}

#[test]
fn fingerprints_tell_graphs_apart_and_stay_the_same() {
    let words = |graph: Graph| graph.fingerprint_words().collect::<Vec<_>>();
    let distinct: BTreeSet<_> = small_boards().map(|board| words(board.into())).collect();
    assert_eq!(distinct.len(), small_boards().count());
    assert_eq!(words(Board::new(8, 12).unwrap().into()), [1, 1, 8, 12]);
    let path = Graph::from_edges(3, [(2, 1), (0, 1), (1, 2)]).unwrap();
    assert_eq!(words(path), [0, 0, 3, 2, 1, 1 << 32 | 2]);
}
