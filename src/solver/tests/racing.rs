//! Problems that only one method can answer soon, which the default race must let it do.

use super::cases::{Draft, plain};
use crate::random::Random;
use crate::{Bounds, Engine, Goal, Settings};

fn alone(nodes: u64) -> Settings {
    Settings::new().threads(1).node_limit(nodes)
}

/// The cells that have been emptied in a shuffled cyclic Latin square.
fn latin_holes(side: usize, holes: usize, random: &mut Random) -> Draft {
    let mut cells: Vec<usize> = (0..side * side).collect();
    random.shuffle(&mut cells);
    let lines = |cell: usize, symbol: usize| {
        [cell / side * side + symbol, (side + cell % side) * side + symbol]
    };
    let mut numbers = vec![None; 2 * side * side];
    for (hole, &cell) in cells[..holes].iter().enumerate() {
        let [row, column] = lines(cell, (cell / side + cell) % side);
        numbers[row] = Some(holes + hole);
        numbers[column] = Some(2 * holes + hole);
    }
    let mut rows = Vec::new();
    for (hole, &cell) in cells[..holes].iter().enumerate() {
        for symbol in 0..side {
            if let [Some(row), Some(column)] = lines(cell, symbol).map(|line| numbers[line]) {
                rows.push(plain([hole, row, column]));
            }
        }
    }
    Draft { items: vec![Some(1.into()); 3 * holes], rows }
}

#[test]
fn tabu_search_completes_a_large_latin_square() {
    let problem = latin_holes(40, 640, &mut Random::new(1)).build();
    for engine in [Engine::Tabu, Engine::Auto] {
        let solver = problem.solver().with(alone(20_000_000).engine(engine));
        let report = solver.solve(Goal::First).unwrap();
        assert!(problem.check(report.solution().unwrap().options()).is_ok());
    }
}

#[test]
fn a_local_search_alone_gives_up_where_there_is_no_solution() {
    let rows = vec![plain([0, 1]), plain([1, 2]), plain([0, 2])];
    let exact = Draft { items: vec![Some(1.into()); 3], rows }.build();
    let rows = vec![plain([0, 3]), plain([1, 3]), plain([2, 3])];
    let items = vec![Some((1..).into()), Some((1..).into()), Some((1..).into()), Some(2.into())];
    let covering = Draft { items, rows }.build();
    for (problem, engine) in [(exact, Engine::Tabu), (covering, Engine::Weighting)] {
        let error = problem.solver().with(Settings::new().engine(engine)).first().unwrap_err();
        assert!(error.to_string().contains("no engine"), "{error}");
    }
}

#[test]
fn weighting_finds_a_planted_cover_within_a_budget() {
    let mut random = Random::new(2);
    let mut rows = Vec::new();
    for part in 0..40 {
        rows.push(plain((10 * part..10 * part + 10).chain([400])));
        for _ in 0..10 {
            let mut items = Vec::new();
            for item in 0..400 {
                if random.below(40) == 0 {
                    items.push(item);
                }
            }
            items.push(400);
            rows.push(plain(items));
        }
    }
    random.shuffle(&mut rows);
    let mut items: Vec<Option<Bounds>> = vec![Some((1..).into()); 400];
    items.push(Some((..=55).into()));
    let problem = Draft { items, rows }.build();
    let solver = problem.solver().with(Settings::new().engine(Engine::Weighting));
    assert!(problem.check(solver.first().unwrap().unwrap().options()).is_ok());
}

/// Many switches, each of which has fewer options than any of seven pigeons in six holes.
#[test]
fn weighted_branching_finds_the_few_items_that_fail() {
    let switches = 40;
    let mut rows = Vec::new();
    for switch in 0..switches {
        rows.extend([plain([switch]), plain([switch])]);
    }
    for pigeon in switches..switches + 7 {
        for hole in switches + 7..switches + 13 {
            rows.push(plain([pigeon, hole]));
        }
    }
    let mut items = vec![Some(1.into()); switches + 7];
    items.resize(switches + 13, None);
    let problem = Draft { items, rows }.build();
    let list =
        |engine| problem.solver().with(alone(1_000_000).engine(engine)).solve(Goal::All).unwrap();
    assert!(!list(Engine::Backtracking).is_complete());
    let report = list(Engine::Weighted);
    assert!(report.is_complete() && report.solutions().is_empty());
}

/// Chains of nearby items, which are numbered at random. One partition is planted, at 10 for each item, and
/// the other chains cost 11 or more for each.
#[test]
fn beam_search_finds_a_planted_partition_along_a_hidden_line() {
    let mut random = Random::new(3);
    let mut names: Vec<usize> = (0..240).collect();
    random.shuffle(&mut names);
    let mut rows = Vec::new();
    for start in (0..240).filter(|start| start % 12 < 4) {
        rows.push((plain([0, 4, 8].map(|step| names[start + step])).0, 30));
    }
    for _ in 0..3000 {
        let start = random.below(225);
        let second = start + 1 + random.below(7);
        let third = second + 1 + random.below(7);
        let chain = [start, second, third].map(|place| names[place]);
        rows.push((plain(chain).0, 33 + random.below(30) as i64));
    }
    let problem = Draft { items: vec![Some(1.into()); 240], rows }.build();
    let solver = problem.solver().minimise().with(alone(12).engine(Engine::Beam));
    let report = solver.solve(Goal::First).unwrap();
    assert!(problem.check(report.solution().unwrap().options()).is_ok());
    assert_eq!(report.value(), Some(2400));
}

/// Two separate copies of a hard cover, which have a symmetry. One is a part that is never solved.
#[test]
fn a_hard_part_does_not_keep_the_bound_from_the_whole() {
    let mut random = Random::new(4);
    let mut reached: Vec<Vec<usize>> = (0..900).map(|vertex| vec![vertex]).collect();
    for _ in 0..1700 {
        let [a, b] = [random.below(900), random.below(900)];
        if !reached[a].contains(&b) {
            reached[a].push(b);
            reached[b].push(a);
        }
    }
    let cover = |copies: usize| {
        let mut rows = Vec::new();
        for first in (0..copies).map(|copy| 900 * copy) {
            rows.extend(reached.iter().map(|set| (plain(set.iter().map(|v| first + v)).0, 1)));
        }
        Draft { items: vec![Some((1..).into()); 900 * copies], rows }.build()
    };
    let bound = |copies, engines: &[Engine], nodes| {
        let problem = cover(copies);
        let solver = problem.solver().minimise().with(alone(nodes).engines(engines));
        solver.solve(Goal::First).unwrap().bound().unwrap()
    };
    let of_one = bound(1, &[Engine::Simplex], 50);
    assert!(bound(2, &[Engine::Simplex, Engine::Orbits], 600) >= 2 * of_one - 2);
}
