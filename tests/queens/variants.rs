//! Minimal, maximal and connected sets, counts in detail, and classes on graphs, against brute force.

use std::collections::BTreeSet;

use quadrille::graph::{Board, Graph, Topology};
use quadrille::queens::{
    Armies, Colouring, Domination, Independence, Irredundance, Kind, Question,
};
use quadrille::{Count, Engine, Goal, Settings};

use crate::brute::{Attacks, Groups, Random, classes, graphs, members};
use crate::properties::{compare_sets, visited};

fn is_connected(attacks: &Attacks, set: u32) -> bool {
    let first = set & set.wrapping_neg();
    members(set).fold(first, |part, _| part | attacks.by(part) & set) == set
}

#[test]
fn minimal_and_connected_domination_agree_with_their_definitions() {
    let mut random = Random(20);
    for graph in graphs(12) {
        for _ in 0..2 {
            let [independent, total, connected, minimal, most] =
                [6, 4, 2, 2, 2].map(|odds| random.below(odds) == 0);
            let changes = [
                (independent, Domination::independent as fn(_) -> _),
                (total, Domination::total),
                (connected, Domination::connected),
                (minimal, Domination::minimal),
                (most, Domination::maximise),
            ];
            let changes = changes.iter().filter(|change| change.0);
            let question =
                changes.fold(Domination::new(&graph), |question, change| change.1(question));
            let holds = |attacks: &Attacks, set: u32| {
                attacks.by(set) | if total { 0 } else { set } == attacks.all()
                    && (!independent || attacks.is_independent(set))
                    && (!connected || is_connected(attacks, set))
            };
            let is_valid = |attacks: &Attacks, set: u32| {
                holds(attacks, set)
                    && !(minimal && members(set).any(|v| holds(attacks, set ^ 1 << v)))
            };
            compare_sets(&question, most, !0, is_valid, &mut random);
        }
    }
}

#[test]
fn maximal_sets_agree_with_their_definitions() {
    let mut random = Random(21);
    for graph in graphs(12) {
        let maximal = |holds: fn(&Attacks, u32) -> bool| {
            move |attacks: &Attacks, set: u32| {
                holds(attacks, set)
                    && !members(attacks.all() & !set).any(|v| holds(attacks, set | 1 << v))
            }
        };
        let (independent, irredundant) =
            (Independence::new(&graph).maximal(), Irredundance::new(&graph).maximal());
        let largest = random.below(2) == 0;
        let independent = if largest { independent } else { independent.minimise() };
        let irredundant = if largest { irredundant } else { irredundant.minimise() };
        compare_sets(&independent, largest, !0, maximal(Attacks::is_independent), &mut random);
        compare_sets(&irredundant, largest, !0, maximal(Attacks::is_irredundant), &mut random);
    }
}

#[test]
fn leapers_attack_by_their_legs() {
    let mut random = Random(22);
    for (short, long) in [(0, 1), (0, 2), (1, 1), (1, 3), (2, 2), (2, 3), (2, 6)] {
        for topology in [Topology::Flat, Topology::Cylinder, Topology::Torus] {
            let board =
                Board::new(3, 4).unwrap().with_leaper(long, short).unwrap().with_topology(topology);
            let graph = Graph::from(board);
            let reaches = |from: usize, to: usize, leg: usize, side: usize, wraps: bool| {
                if wraps {
                    (from + leg) % side == to || (to + leg) % side == from
                } else {
                    from.abs_diff(to) == leg
                }
            };
            let attacks = |u: usize, v: usize| {
                [(short, long), (long, short)].iter().any(|&(up, right)| {
                    reaches(u / 4, v / 4, up, 3, topology == Topology::Torus)
                        && reaches(u % 4, v % 4, right, 4, topology != Topology::Flat)
                })
            };
            let edges = (0..12)
                .flat_map(|u| (u + 1..12).map(move |v| (u, v)))
                .filter(|&(u, v)| attacks(u, v));
            assert!(
                graph.edges().eq(edges.clone()) && graph.edge_count() == edges.count() as u64,
                "{board:?}"
            );
            compare_sets(&Independence::new(board), true, !0, Attacks::is_independent, &mut random);
            assert!(Colouring::new(board).optimum().unwrap().is_some());
        }
    }
    assert!(Board::square(8).unwrap().with_leaper(0, 0).is_err());
}

#[test]
fn counts_by_size_and_by_vertex_agree_with_brute_force() {
    fn compare<K: Kind>(question: Question<K>, sets: Vec<u32>) {
        let count = |test: &dyn Fn(u32) -> bool| {
            Count::from(sets.iter().filter(|&&set| test(set)).count() as u64)
        };
        let sizes = (0..32).map(|size| (size.into(), count(&|set| set.count_ones() == size)));
        let sizes: Vec<(i64, Count)> = sizes.filter(|(_, count)| !count.is_zero()).collect();
        assert_eq!(question.solve(Goal::BySize).unwrap().counts().unwrap(), sizes, "{question:?}");
        let holding = |v| count(&|set| set.count_ones() == 3 && set >> v & 1 == 1);
        let marginals: Vec<_> = (0..question.graph().vertex_count()).map(holding).collect();
        assert_eq!(
            question.size(3).solve(Goal::Marginals).unwrap().marginals().unwrap(),
            marginals
        );
    }
    for graph in graphs(10) {
        let attacks = Attacks::new(&graph);
        let sets =
            |test: &dyn Fn(u32) -> bool| (0..=attacks.all()).filter(|&set| test(set)).collect();
        let dominates = |set| attacks.by(set) | set == attacks.all();
        compare(Independence::new(&graph), sets(&|set| attacks.is_independent(set)));
        compare(Irredundance::new(&graph), sets(&|set| attacks.is_irredundant(set)));
        compare(Domination::new(&graph), sets(&dominates));
        compare(
            Domination::new(&graph).minimal(),
            sets(&|set| dominates(set) && attacks.is_irredundant(set)),
        );
        compare(
            Domination::new(&graph).connected(),
            sets(&|set| dominates(set) && is_connected(&attacks, set)),
        );
        compare(
            Independence::new(&graph).maximal(),
            sets(&|set| dominates(set) && attacks.is_independent(set)),
        );
    }
}

/// Every permutation of the vertices that keeps the edges.
fn automorphisms(graph: &Graph) -> Vec<Vec<usize>> {
    (0..graph.vertex_count()).fold(vec![Vec::new()], |maps: Vec<Vec<usize>>, next| {
        let fits = |map: &[usize], image: usize| {
            (0..next).all(|v| {
                map[v] != image && graph.is_adjacent(v, next) == graph.is_adjacent(map[v], image)
            })
        };
        let longer = |map: &Vec<usize>| {
            Vec::from_iter(
                (0..graph.vertex_count())
                    .filter(|&v| fits(map, v))
                    .map(|v| [&map[..], &[v]].concat()),
            )
        };
        maps.iter().flat_map(longer).collect()
    })
}

#[test]
fn classes_on_a_graph_are_those_under_its_automorphisms() {
    fn compare<K: Kind>(question: Question<K>, group: &[Vec<usize>], swaps: u64) {
        let (all, reduced) = (visited(&question), question.up_to_isomorphism());
        let shown: Vec<_> = reduced.solutions().unwrap().collect();
        let groups: Vec<Groups> =
            shown.iter().map(|placement| placement.groups().to_vec()).collect();
        let expected = classes(&all, group);
        assert_eq!(reduced.count().unwrap(), expected.len() as u64, "{reduced:?}");
        assert_eq!(
            (groups.len(), classes(&groups, group)),
            (expected.len(), expected),
            "{reduced:?}"
        );
        let total: u64 =
            shown.iter().map(|each| each.class_size().unwrap().to_u64().unwrap()).sum();
        assert_eq!(
            (total, reduced.group_order().unwrap()),
            (all.len() as u64, (group.len() as u64 * swaps).into())
        );
    }
    for graph in graphs(6)
        .iter()
        .map(|graph| Graph::from_edges(graph.vertex_count(), graph.edges()).unwrap())
    {
        let group = automorphisms(&graph);
        compare(Independence::new(&graph), &group, 1);
        compare(Domination::new(&graph).independent(), &group, 1);
        compare(Irredundance::new(&graph).size(2), &group, 1);
        compare(Colouring::new(&graph).size(4), &group, 1);
        compare(Armies::new(&graph).size(1), &group, 2);
    }
}

#[test]
fn a_graph_with_a_vast_group_has_its_classes_too() {
    // Two stars of 20 leaves, whose centres are joined.
    let graph =
        Graph::from_edges(42, (2..42).map(|leaf| (leaf % 2, leaf)).chain([(0, 1)])).unwrap();
    let triples = Independence::new(&graph).size(3).up_to_isomorphism();
    assert_eq!(triples.count().unwrap(), 3);
    let factorial = (1..=20).fold(Count::from(1), |product, factor| product * factor.into());
    assert_eq!(triples.group_order().unwrap(), factorial.clone() * factorial * 2.into());
    assert_eq!(Domination::new(&graph).size(4).up_to_isomorphism().count().unwrap(), 2);
    assert_eq!(triples.forbid([0]).count().unwrap(), 5);
}

/// The exported problem has no frames, and no budget rule of theirs.
#[test]
fn frames_cut_off_no_dominating_set() {
    let mut random = Random(23);
    for (size, queens) in
        [("10", 5), ("11", 5), ("11", 6), ("12", 6), ("10x12", 6), ("10x13", 6), ("13", 7)]
    {
        let board: Board = size.parse().unwrap();
        for engine in [Engine::Auto, Engine::Bits] {
            let question =
                Domination::new(board).size(queens).forbid(random.vertices(&board.into(), 3));
            let plain = question.encode().unwrap().problem().solver().count().unwrap();
            assert_eq!(
                question.with(Settings::new().engine(engine)).count().unwrap(),
                plain,
                "{size}"
            );
        }
    }
}

/// With many pieces on a sparse graph, the optimum is found by costs and not size by size.
#[test]
fn costs_give_the_optimum_that_sizes_do() {
    fn compare<K: Kind>(question: Question<K>, better: i64) {
        let report = question.solve(Goal::Count).unwrap();
        let count = |size: i64| question.clone().size(size as usize).count().unwrap();
        let best = report.value().unwrap();
        assert_eq!(question.optimum().unwrap(), Some(best));
        assert_eq!(
            (count(best), count(best + better)),
            (report.count().unwrap().clone(), 0.into())
        );
    }
    let mut random = Random(24);
    for _ in 0..12 {
        let edges: BTreeSet<_> =
            (0..60).map(|edge| (edge % 44, (edge + 1 + random.below(6)) % 44)).collect();
        let graph = Graph::from_edges(44, edges).unwrap();
        compare(Domination::new(&graph), -1);
        compare(Domination::new(&graph).independent(), -1);
        compare(Independence::new(&graph).given([random.below(44)]), 1);
    }
    let ladder = Graph::from_edges(
        50,
        (0..48).map(|v| (v, v + 2)).chain((0..25).map(|v| (2 * v, 2 * v + 1))),
    )
    .unwrap();
    assert_eq!(Irredundance::new(&ladder).optimum().unwrap(), Some(25));
    assert_eq!(Domination::new(&ladder).minimal().maximise().optimum().unwrap(), Some(25));
}

#[test]
fn minimal_sets_of_a_sparse_graph_are_counted_without_meeting_each() {
    let by_size = |question: Domination| question.minimal().solve(Goal::BySize).unwrap();
    // Sixteen separate edges make a small graph large enough for that encoding.
    for (number, graph) in graphs(9).into_iter().enumerate() {
        let vertices = graph.vertex_count();
        let pairs = (0..16).map(|pair| (vertices + 2 * pair, vertices + 2 * pair + 1));
        let large = Graph::from_edges(vertices + 32, graph.edges().chain(pairs)).unwrap();
        let is_total = number % 2 == 0;
        let [small, large] = [graph, large].map(|graph| {
            let question = Domination::new(graph);
            by_size(if is_total { question.total() } else { question })
        });
        let (more, times) = if is_total { (32, 1) } else { (16, 1 << 16) };
        let grown = |(size, count): &(i64, Count)| (size + more, count.clone() * times.into());
        assert!(small.counts().unwrap().iter().map(grown).eq(large.counts().unwrap().to_vec()));
    }
    let edges = (0..80).flat_map(|v| [(v, v + 1), (v, v + 2)]).filter(|&(_, v)| v < 80);
    let report = by_size(Domination::new(Graph::from_edges(80, edges).unwrap()));
    assert_eq!(*report.count().unwrap(), 409_353_247_296);
}
