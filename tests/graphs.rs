//! Boards, graphs and pictures, against their definitions.

mod moves;

use std::collections::BTreeSet;

use quadrille::graph::Piece::{Bishop, King, Knight, Queen, Rook};
use quadrille::graph::Topology::{Cylinder, Flat, Torus};
use quadrille::graph::{Board, Graph, GraphError, Picture};
use quadrille::limits;
use quickcheck::{Gen, QuickCheck};

fn board(size: &str) -> Board {
    size.parse().unwrap()
}

fn small_boards() -> impl Iterator<Item = Board> {
    let sizes = (1..=8).flat_map(|rows| (1..=8).map(move |c| Board::new(rows, c).unwrap()));
    sizes
        .flat_map(|board| [Queen, King, Rook, Bishop, Knight].map(|piece| board.with_piece(piece)))
        .flat_map(|board| [Flat, Cylinder, Torus].map(|topology| board.with_topology(topology)))
}

/// The squares that a piece attacks: every multiple of every step, wrapped as the board wraps.
fn attacked(board: Board, from: usize) -> BTreeSet<usize> {
    let (rows, columns) = (board.rows() as i64, board.columns() as i64);
    let (lengths, reach) = moves::of(board);
    let steps = (-2..=2).flat_map(|a| (-2..=2).map(move |b| (a, b)));
    (steps.filter(|(a, b)| lengths.contains(&(a * a + b * b))))
        .flat_map(|(a, b)| (1..=reach).map(move |k| (k * a, k * b)))
        .map(|(a, b)| (from as i64 / columns + a, from as i64 % columns + b))
        .map(|(row, column)| match board.topology() {
            Torus => (row.rem_euclid(rows), column.rem_euclid(columns)),
            Cylinder => (row, column.rem_euclid(columns)),
            _ => (row, column),
        })
        .filter(|(row, column)| (0..rows).contains(row) && (0..columns).contains(column))
        .map(|(row, column)| (row * columns + column) as usize)
        .filter(|&square| square != from)
        .collect()
}

fn is_connected_without(neighbours: &[BTreeSet<usize>], removed: Option<usize>) -> bool {
    let mut seen = BTreeSet::from_iter(removed);
    let mut pending = vec![usize::from(removed == Some(0))];
    while let Some(vertex) = pending.pop() {
        if seen.insert(vertex) {
            pending.extend(&neighbours[vertex]);
        }
    }
    seen.len() == neighbours.len()
}

fn check(graph: &Graph, neighbours: &[BTreeSet<usize>]) {
    let n = neighbours.len();
    assert_eq!(graph.vertex_count(), n);
    let mut edges = Vec::new();
    for (u, expected) in neighbours.iter().enumerate() {
        assert!(graph.neighbours(u).eq(expected.iter().copied()), "{graph:?} {u}");
        assert_eq!(graph.degree(u), expected.len());
        assert!((0..=n).all(|v| graph.is_adjacent(u, v) == expected.contains(&v)), "{graph:?} {u}");
        edges.extend(expected.range(u..).map(|&v| (u, v)));
    }
    assert_eq!(graph.edges().collect::<Vec<_>>(), edges);
    assert_eq!(graph.edge_count(), edges.len() as u64, "{graph:?}");
    assert_eq!(graph.is_complete(), neighbours.iter().all(|set| set.len() == n - 1));
    let biconnected = n > 1
        && is_connected_without(neighbours, None)
        && (0..n).all(|vertex| is_connected_without(neighbours, Some(vertex)));
    assert_eq!(graph.is_biconnected(), biconnected, "{graph:?}");
    for outside in [n, usize::MAX] {
        assert_eq!((graph.neighbours(outside).len(), graph.degree(outside)), (0, 0));
        assert!(!graph.is_adjacent(outside, 0));
    }
}

#[test]
fn every_small_board_matches_the_definition() {
    for board in small_boards() {
        let squares = board.rows() * board.columns();
        let neighbours: Vec<_> = (0..squares).map(|from| attacked(board, from)).collect();
        let graph = Graph::from(board);
        assert_eq!(graph.board(), Some(board));
        check(&graph, &neighbours);
    }
}

#[test]
fn random_graphs_match_their_edges() {
    fn property(vertices: u8, edges: Vec<(u8, u8)>) {
        let n = usize::from(vertices % 14) + 1;
        let edges = edges.iter().map(|&(u, v)| (usize::from(u) % n, usize::from(v) % n));
        let mut neighbours = vec![BTreeSet::new(); n];
        for (u, v) in edges.clone().filter(|(u, v)| u != v) {
            neighbours[u].insert(v);
            neighbours[v].insert(u);
        }
        let graph = Graph::from_edges(n, edges).unwrap();
        assert_eq!(graph.board(), None);
        check(&graph, &neighbours);
    }
    QuickCheck::new()
        .rng(Gen::from_size_and_seed(50, 1))
        .tests(3000)
        .quickcheck(property as fn(_, _));
}

#[test]
fn the_largest_graphs_answer() {
    let n = limits::BOARD_SIDE as u64;
    let queens = Graph::from(board("1024"));
    assert_eq!(queens.edge_count(), n * (n - 1) * (5 * n - 1) / 3);
    assert!(queens.is_biconnected() && !queens.is_complete());
    assert!(Graph::from(board("1023x1024").with_topology(Torus)).is_complete());
    assert!(!Graph::from(board("1024").with_topology(Cylinder)).is_complete());
    assert!(Graph::from(board("1023").with_piece(Bishop).with_topology(Cylinder)).is_biconnected());

    let n = limits::VERTICES;
    let ring = Graph::from_edges(n, (0..n).map(|v| (v, (v + 1) % n))).unwrap();
    assert!(ring.is_biconnected() && ring.is_adjacent(n - 1, 0) && !ring.is_adjacent(0, 2));
    assert!(!Graph::from_edges(n, ring.edges().skip(1)).unwrap().is_biconnected());
}

#[test]
fn a_graph_is_shared_between_threads() {
    let graph = Graph::from_edges(2, [(0, 1)]).unwrap();
    let degree = std::thread::scope(|scope| scope.spawn(|| Graph::from(&graph).degree(0)).join());
    assert_eq!(degree.unwrap(), 1);
}

#[test]
fn bad_graphs_are_refused() {
    assert_eq!(Graph::from_edges(0, []).unwrap_err(), GraphError::EmptyGraph);
    assert_eq!(Graph::from_edges(usize::MAX, []).unwrap_err(), GraphError::TooManyVertices);
    let endless = std::iter::repeat((0, 1));
    assert_eq!(Graph::from_edges(2, endless).unwrap_err(), GraphError::TooManyEdges);
    let outside = Graph::from_edges(2, [(2, 0)]);
    assert!(matches!(outside, Err(GraphError::UnknownVertex { vertex: 2, .. })));
}

#[test]
fn sizes_are_read_and_written() {
    assert_eq!((board("8x12").rows(), board("8x12").columns()), (8, 12));
    assert_eq!(board(" 8 X 12 ").to_string(), "8x12");
    assert_eq!(board("8"), Board::square(8).unwrap());
    for text in ["", "x", "8x", "-3", "8x8x8", "8.0", "eight"] {
        assert!(matches!(text.parse::<Board>(), Err(GraphError::BadSize { .. })), "{text}");
    }
    for text in ["1025", "2x100000", "99999999999999999999999999"] {
        assert_eq!(text.parse::<Board>(), Err(GraphError::BoardTooLarge));
    }
    assert_eq!("0x3".parse::<Board>(), Err(GraphError::EmptyBoard));
}

#[test]
fn squares_are_named_and_read() {
    let wide = board("12x1024");
    for vertex in 0..12 * 1024 {
        let (row, column) = wide.position(vertex).unwrap();
        assert_eq!(wide.vertex(row, column), Some(vertex));
        assert_eq!(wide.parse_square(&wide.name(vertex).unwrap()), Ok(vertex));
    }
    let names = [0, 25, 26, 27, 701, 702, 1024].map(|vertex| wide.name(vertex).unwrap());
    assert_eq!(names, ["a1", "z1", "aa1", "ab1", "zz1", "aaa1", "a2"]);

    let chess = board("8");
    assert_eq!(chess.parse_square(" D4 "), Ok(27));
    assert_eq!((chess.name(64), chess.position(64)), (None, None));
    assert_eq!((chess.vertex(0, 8), chess.vertex(usize::MAX, 0)), (None, None));
    for text in ["", "d", "4", "4d", "d-4", "é4", "d4x"] {
        assert!(matches!(chess.parse_square(text), Err(GraphError::BadSquare { .. })), "{text}");
    }
    for text in ["a0", "a9", "i1", "zzzzzzzzzzzzzzzzzzzzzzzz1", "a99999999999999999999999"] {
        assert!(matches!(chess.parse_square(text), Err(GraphError::OffBoard { .. })), "{text}");
    }
    let message = chess.parse_square("i1").unwrap_err().to_string();
    assert_eq!(message, "square i1 is off the 8x8 board, which runs from a1 to h8");
}

#[test]
fn diagrams_show_exactly_the_unattacked_squares() {
    for board in small_boards() {
        let squares = board.rows() * board.columns();
        let pieces = Vec::from_iter(BTreeSet::from([squares / 3, squares - 1]));
        let text = Picture::pieces(board, &pieces).unwrap().to_string();
        let cells = text.lines().rev().skip(1).flat_map(|line| line.split(' ').skip(1));
        let expected = (0..squares).map(|square| match board.piece() {
            Queen if pieces.contains(&square) => "Q",
            King if pieces.contains(&square) => "K",
            Rook if pieces.contains(&square) => "R",
            Bishop if pieces.contains(&square) => "B",
            Knight if pieces.contains(&square) => "N",
            _ if pieces.iter().any(|&piece| attacked(board, piece).contains(&square)) => ".",
            _ => "o",
        });
        assert!(cells.eq(expected), "{board:?}\n{text}");
    }
}

#[test]
fn diagrams_of_armies_colourings_and_routes() {
    let small = board("2x3");
    let text = |picture: Result<Picture, _>| picture.unwrap().to_string();
    assert_eq!(text(Picture::armies(small, &[0], &[5])), "2 . . q\n1 Q . .\n  a b c");
    assert_eq!(text(Picture::colouring(small, &[[0, 5], [1, 3]])), "2 2 . 1\n1 1 2 .\n  a b c");
    assert_eq!(text(Picture::cycle(small, &[0, 4, 2])), "2 . 2 .\n1 1 . 3\n  a b c");

    let wide = text(Picture::pieces(board("11x28"), &[27]));
    assert!(wide.lines().all(|line| line.len() == 2 + 28 * 3));
    assert!(wide.ends_with("  z aa ab") && wide.contains("  .  Q\n"));
    let tour = text(Picture::path(board("10"), &Vec::from_iter(0..100)));
    assert!(tour.lines().all(|line| line.len() == 2 + 10 * 4));
}

#[test]
fn other_graphs_are_listed_from_one() {
    let graph = Graph::from_edges(4, [(0, 1), (1, 2), (2, 0)]).unwrap();
    let text = |picture: Result<Picture, _>| picture.unwrap().to_string();
    assert_eq!(text(Picture::pieces(&graph, &[1])), "chosen: 2\nunattacked: 4");
    assert_eq!(text(Picture::armies(&graph, &[2, 0], &[])), "white: 1 3\nblack: none");
    let colours = [vec![3, 0], vec![], vec![1]];
    let expected = "colour 1: 1 4\ncolour 3: 2\nno colour: 3";
    assert_eq!(text(Picture::colouring(&graph, &colours)), expected);
    assert_eq!(text(Picture::cycle(&graph, &[2, 0, 1])), "cycle: 3 1 2 3");
    assert_eq!(text(Picture::path(&graph, &[2, 0, 1])), "path: 3 1 2");
    let svg = Picture::pieces(&graph, &[1]).unwrap().svg();
    assert_eq!((svg.matches("<circle").count(), svg.matches("<path").count()), (4, 3));
    assert!(svg.contains(">4</text>") && !svg.contains(">0</text>"));
}

#[test]
fn images_escape_their_titles_and_label_their_colours() {
    let colours: Vec<_> = (0..36).map(|square| [square]).collect();
    let svg = Picture::colouring(board("6"), &colours).unwrap().with_title("<b> & \0é").svg();
    assert!(svg.contains("<title>&lt;b&gt; &amp;  é</title>") && !svg.contains("<b>"));
    assert!((1..=36).all(|colour| svg.contains(&format!(">{colour}</text>"))));
    assert!(Picture::armies(board("3"), &[0], &[5]).unwrap().svg().is_ascii());
}

#[test]
fn pictures_refuse_bad_vertices() {
    let small = board("2");
    for picture in [
        Picture::pieces(small, &[4]),
        Picture::armies(small, &[0], &[usize::MAX]),
        Picture::colouring(small, &[[0], [4]]),
        Picture::cycle(small, &[0, 1, 4]),
    ] {
        assert!(matches!(picture, Err(GraphError::UnknownVertex { .. })));
    }
    let shared = Picture::armies(small, &[1], &[1]);
    assert!(matches!(shared, Err(GraphError::RepeatedVertex { vertex: 1, .. })));
}
