//! The reader of DIMACS and PACE graphs. It gives a simple graph, which survives being written out.

#![no_main]

use std::fmt::Write;

use quadrille::format::read_graph;
use quadrille::graph::Graph;
use quadrille_fuzz::text::read_every_way;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let size = |graph: &Graph| (graph.vertex_count(), graph.edge_count());
    let Some(graph) = read_every_way(bytes, |source| Ok(read_graph(source)?.0), size) else {
        return;
    };
    // A few bytes can declare a million vertices, and walking them would starve the fuzzer.
    if graph.vertex_count() > 1000 {
        return;
    }
    let mut text = format!("p edge {} {}\n", graph.vertex_count(), graph.edge_count());
    for (u, v) in graph.edges() {
        assert!(u < v && v < graph.vertex_count() && graph.is_adjacent(v, u));
        writeln!(text, "e {} {}", v + 1, u + 1).unwrap();
    }
    assert!(read_graph(text.as_bytes()).unwrap().0.edges().eq(graph.edges()));
});
