//! Graphs in the formats of DIMACS and PACE.

use quadrille::format::{read_graph, read_unweighted_graph};

#[test]
fn spellings_of_a_path() {
    for (text, warned) in [
        ("c a path\np edge 4 2\ne 3 2\ne 1 2", &[][..]),
        ("p col 4 4\r\ne 1 2\r\ne 2 1\r\n\r\ne 2 3\r\ne 3 2\r\n", &[]),
        ("\u{FEFF}p edge 4 2\nn 1 9\nn 2 9\ne\t1\t2 // first\ne 2 1\n# note\ne 2 3\n", &[]),
        ("p edge 4 2\ne 1 2\np col 4 2\ne 2 3\n", &[]),
        // A header counts loops as lines, as edges, or not at all.
        ("p edge 4 4\ne 1 2\ne 4 4\ne 4 4\ne 2 3\n", &[3, 4]),
        ("p edge 4 3\ne 1 2\ne 4 4\ne 4 4\ne 2 3\n", &[3, 4]),
        ("p edge 4 2\ne 1 2\ne 4 4\ne 2 3\n", &[3]),
        ("c PACE\np ds 4 2\n2 1\nc between\n2 3\n", &[]),
        ("p tw 4 3\n1 1\n1 2\n3 2\n", &[2]),
    ] {
        let (graph, warnings) = read_graph(text.as_bytes()).unwrap();
        assert!(graph.vertex_count() == 4 && graph.edges().eq([(0, 1), (1, 2)]), "{text:?}");
        assert!(warnings.iter().map(|w| w.line()).eq(warned.iter().copied()), "{text:?}");
    }
}

#[test]
fn mistakes_have_a_line_and_a_cause() {
    for (text, line, cause) in [
        ("c nothing\n", None, "no line `p edge"),
        ("e 1 2\n", Some(1), "before"),
        ("p edge 0 0\n", Some(1), "at least one vertex"),
        ("p cnf 2 1\n", Some(1), "should read"),
        ("p edge 4000000000 1\n", Some(1), "limit"),
        ("p edge 5 99999999999999999999999\n", Some(1), "limit"),
        ("p edge 3 2\ne 1 2\n", Some(1), "cut short"),
        ("p ds 3 2\n1 2\n", Some(1), "cut short"),
        ("p edge 3 1\ne 1 2\ne 1 3\n", Some(1), "lists 2"),
        ("p edge 3 1\np edge 4 1\n", Some(2), "differs from line 1"),
        ("p edge 3 1\ne 0 1\n", Some(2), "from 1 to 3"),
        ("p ds 3 1\n1 4\n", Some(2), "from 1 to 3"),
        ("p edge 3 1\ne 2\n", Some(2), "two vertices"),
        ("p ds 3 1\n1 2 7\n", Some(2), "two vertices"),
        ("p edge 3 1\n1 2\n", Some(2), "begins with"),
        ("p edge 3 0\nn 1 2.5\n", Some(2), "--unweighted"),
        ("p edge 3 0\nn 4 1\n", Some(2), "from 1 to 3"),
        ("p edge 3 0\nn 1 5\nn 1 6\n", Some(3), "already has the weight 5"),
        ("p edge 2 0\nn 1 9223372036854775807\n", None, "64 bits"),
    ] {
        let error = read_graph(text.as_bytes()).unwrap_err();
        assert!(error.line() == line && error.message().contains(cause), "{text:?}: {error}");
    }
}

#[test]
fn a_vertex_weighs_1_unless_a_line_says_otherwise() {
    let weights = |text: &str| read_graph(text.as_bytes()).unwrap().0.weights().map(Vec::from);
    assert_eq!(weights("p edge 3 0\nn 3 -4\nn 1 7\n"), Some(vec![7, 1, -4]));
    assert_eq!(weights("p edge 2 0\nn 1 1\n"), None);
    let (graph, _) = read_unweighted_graph("p edge 2 0\nn 1 0.5\n".as_bytes()).unwrap();
    assert_eq!(graph.weights(), None);
}
