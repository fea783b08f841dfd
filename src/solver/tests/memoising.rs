//! The solver finds out by itself where counting without listing pays.

use super::cases::{Case, Draft, Seed, settings};
use super::check;
use crate::random::Random;
use crate::{Count, Engine, Goal, Settings, Stop};

/// A board of `rows` by `columns` cells, to be covered by dominoes.
pub fn dominoes(rows: usize, columns: usize) -> Draft {
    let across = (0..rows * columns).filter(|cell| (cell + 1) % columns != 0).map(|c| (c, c + 1));
    let pairs = across.chain((columns..rows * columns).map(|cell| (cell - columns, cell)));
    let options = pairs.map(|(a, b)| (vec![(a, None), (b, None)], 0)).collect();
    Draft { items: vec![Some(1.into()); rows * columns], rows: options }
}

fn side_by_side(mut first: Draft, mut second: Draft) -> Draft {
    for e in second.rows.iter_mut().flat_map(|row| &mut row.0) {
        e.0 += first.items.len();
    }
    first.items.append(&mut second.items);
    first.rows.append(&mut second.rows);
    first
}

fn limited(nodes: u64) -> Settings {
    Settings::new().threads(1).node_limit(nodes)
}

#[test]
fn problems_side_by_side_have_the_product_of_their_counts() {
    fn property(seed: Seed) {
        let mut random = Random::new(seed.0);
        let drafts = [(); 3].map(|()| {
            let mut drafts =
                std::iter::repeat_with(|| Case::new(Seed(random.next())).draft).take(3);
            drafts.find(|draft| !draft.solutions().is_empty()).unwrap_or_else(|| dominoes(3, 3))
        });
        let expected: usize = drafts.iter().map(|draft| draft.solutions().len()).product();
        let problem = drafts.into_iter().reduce(side_by_side).unwrap().build();
        for engine in [Engine::Diagram, Engine::Memo] {
            let solver = problem.solver().with(settings(&mut random, engine).memory(1 << 24));
            let report = solver.solve(Goal::Count).unwrap();
            assert_eq!(*report.count().unwrap(), expected as u64);
            assert_eq!(report.solution().is_some(), expected > 0);
            assert!(report.solution().is_none_or(|found| problem.check(found.options()).is_ok()));
        }
    }
    check(200, property as fn(Seed));
}

#[test]
fn a_product_that_is_stopped_reports_no_more_than_its_count() {
    let problem = side_by_side(dominoes(8, 8), dominoes(6, 8)).build();
    let total = Count::from(12_988_816 * 167_089);
    assert_eq!(problem.solver().count().unwrap(), total);
    for nodes in [1, 40, 300] {
        let report = problem.solver().with(limited(nodes)).solve(Goal::Count).unwrap();
        assert_eq!(report.stop(), Some(Stop::Nodes));
        assert!(*report.count().unwrap() < total);
    }
}

#[test]
fn auto_counts_what_could_never_be_listed() {
    let count = dominoes(12, 12).build().solver().with(limited(1_000_000)).count();
    assert_eq!(count.unwrap(), 53_060_477_521_960_000);
}

#[test]
fn auto_refutes_what_a_search_never_could() {
    // Two opposite corners have the same colour, and every domino covers one cell of each colour.
    let mut draft = dominoes(14, 14);
    draft.items[0] = Some(0.into());
    draft.items[195] = Some(0.into());
    let problem = draft.build();
    assert!(problem.solver().with(limited(100_000_000)).first().unwrap().is_none());
}
