//! `graph`: a graph's properties, and a Hamiltonian cycle.

use quadrille::graph::Picture;
use quadrille::queens::hamiltonian_cycle;

use crate::answer::{Drawing, conclude};
use crate::console::{self, print};
use crate::failure::{Ending, Failure};
use crate::flags::{Output, Place, Run};
use crate::json::{self, Object};
use crate::watch::watched;
use crate::{echo, input};

pub fn run(
    place: &Place,
    output: &Output,
    run: &Run,
    threads: Option<usize>,
) -> Result<Ending, Failure> {
    if run.shard.is_some() {
        return Err(Failure::input("the search for a Hamiltonian cycle takes no --shard"));
    }
    // Weights have no bearing on these properties.
    let graph = &input::graph(place, false)?;
    let report = watched(run, threads, None, |settings| hamiltonian_cycle(graph, &settings))?;
    let picture = report.solution().map(|cycle| Picture::cycle(graph, cycle)).transpose()?;
    let drawing =
        Drawing::new(output, || Some(picture.clone()?.with_title("A Hamiltonian cycle").svg()));
    if output.json {
        let cycle = report.solution().map(|stops| json::vertices(graph.board(), stops));
        let answer = Object::of(&report)
            .with("question", echo::place("graph", place, graph.board()))
            .maybe("method", run.stats.then(|| report.method()))
            .with("vertices", graph.vertex_count())
            .with("edges", graph.edge_count())
            .with("complete", graph.is_complete())
            .with("biconnected", graph.is_biconnected())
            .with("hamiltonian_cycle", &cycle)
            .with("solution", cycle.map(|cycle| [cycle]))
            .with_warnings();
        console::print_json(&answer)?;
    } else {
        let answer = |holds| if holds { "yes" } else { "no" };
        let is_known = report.is_complete() || report.solution().is_some();
        let has_cycle = if is_known { answer(report.solution().is_some()) } else { "unknown" };
        print(format_args!("vertices     {}", graph.vertex_count()))?;
        print(format_args!("edges        {}", graph.edge_count()))?;
        print(format_args!("complete     {}", answer(graph.is_complete())))?;
        print(format_args!("biconnected  {}", answer(graph.is_biconnected())))?;
        print(format_args!("Hamiltonian  {has_cycle}"))?;
        picture.iter().try_for_each(print)?;
        console::flush()?;
        for note in report.notes() {
            console::tell(format_args!("note: {note}"));
        }
    }
    drawing.save()?;
    conclude(&report, run)
}
