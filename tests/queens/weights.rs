//! Graphs whose vertices have weights, against brute force.

use quadrille::graph::Graph;
use quadrille::queens::{Colouring, Domination, Independence};
use quadrille::{Goal, Settings};

use crate::brute::{Attacks, Random, graphs, members};

/// The best total weight of a valid set, and the number of sets that have it.
fn optimum(weights: &[i64], sign: i64, is_valid: impl Fn(u32) -> bool) -> (Option<i64>, u64) {
    let valid = (0..1 << weights.len()).filter(|&set| is_valid(set));
    let totals: Vec<i64> = valid.map(|set| members(set).map(|v| weights[v]).sum()).collect();
    let best = totals.iter().copied().min_by_key(|total| sign * total);
    (best, totals.iter().filter(|&&total| Some(total) == best).count() as u64)
}

#[test]
fn the_total_weight_is_optimised() {
    let mut random = Random(30);
    for (round, graph) in graphs(10).into_iter().enumerate() {
        let weights: Vec<i64> =
            (0..graph.vertex_count()).map(|_| random.below(8) as i64 - 2).collect();
        let attacks = Attacks::new(&graph);
        let graph = graph.with_weights(weights.clone()).unwrap();
        let settings = Settings::new().threads(1 + round % 2);
        let dominates = |set| attacks.by(set) | set == attacks.all();
        let independent = |set| attacks.is_independent(set);

        let domination = Domination::new(&graph).with(settings.clone());
        for (report, expected) in [
            (domination.solve(Goal::Count), optimum(&weights, 1, dominates)),
            (
                domination.clone().independent().solve(Goal::Count),
                optimum(&weights, 1, |set| dominates(set) && independent(set)),
            ),
            (
                Independence::new(&graph).with(settings).solve(Goal::Count),
                optimum(&weights, -1, independent),
            ),
        ] {
            let report = report.unwrap();
            assert_eq!(report.value(), expected.0, "{graph:?}");
            assert_eq!(report.count().unwrap().to_string(), expected.1.to_string(), "{graph:?}");
        }
    }
}

#[test]
fn a_question_that_cannot_use_weights_refuses_them() {
    let path = Graph::from_edges(3, [(0, 1), (1, 2)]).unwrap().with_weights([1, 100, 1]).unwrap();
    assert_eq!(Domination::new(&path).solve(Goal::First).unwrap().value(), Some(2));
    for refused in [
        Domination::new(&path).size(1).solve(Goal::First),
        Colouring::new(&path).solve(Goal::First),
    ] {
        assert!(refused.unwrap_err().to_string().contains("weight"));
    }
}
