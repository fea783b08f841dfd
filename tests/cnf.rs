//! The clauses for a problem, against brute force: through a small solver here, and through CaDiCaL.

use std::collections::BTreeSet;
use std::io::Write;
use std::process::{Command, Stdio};

use quadrille::format::{Cnf, CnfError, read_dlx};
use quadrille::{Builder, Problem};
use quickcheck::{Arbitrary, Gen};

type Clauses = Vec<Vec<i32>>;
type Puzzle = Problem<usize, (), usize>;

/// Takes clauses, and gives what a SAT solver prints.
type Sat = fn(&Clauses) -> String;

fn clauses(cnf: &Cnf<'_, usize, (), usize>) -> Clauses {
    let mut text = Vec::new();
    cnf.write(&mut text).unwrap();
    let text = String::from_utf8(text).unwrap();
    let mut lines = text.lines().filter(|line| !line.starts_with('c'));
    let numbers = |line: &str| line.split(' ').map(|x| x.parse().unwrap()).collect::<Vec<i32>>();
    let header = numbers(lines.next().unwrap().strip_prefix("p cnf ").unwrap());
    let mut clauses: Clauses = lines.map(numbers).collect();
    assert!(clauses.iter_mut().all(|clause| clause.pop() == Some(0)));
    assert!(clauses.len() == header[1] as usize && variables(&clauses) <= header[0] as usize);
    clauses
}

fn variables(clauses: &Clauses) -> usize {
    clauses.iter().flatten().map(|x| x.unsigned_abs() as usize).max().unwrap_or(0)
}

/// Unit propagation, and splitting on options first. `known[v]` is `v`, `-v`, or 0 while it is open.
fn extend(clauses: &Clauses, mut known: Vec<i32>) -> Option<Vec<i32>> {
    let place = |x: i32| x.unsigned_abs() as usize;
    loop {
        let (mut settled, mut forced) = (true, false);
        for clause in clauses {
            if clause.iter().any(|&x| known[place(x)] == x) {
                continue;
            }
            let mut open = clause.iter().copied().filter(|&x| known[place(x)] == 0);
            match (open.next()?, open.next()) {
                (unit, None) => (known[place(unit)], forced) = (unit, true),
                _ => settled = false,
            }
        }
        if !forced {
            if settled {
                return Some(known);
            }
            let x = (1..known.len()).find(|&v| known[v] == 0)? as i32;
            return [x, -x].into_iter().find_map(|x| {
                known[place(x)] = x;
                extend(clauses, known.clone())
            });
        }
    }
}

/// Answers as MiniSat does.
fn dpll(clauses: &Clauses) -> String {
    let Some(known) = extend(clauses, vec![0; variables(clauses) + 1]) else {
        return "UNSAT".into();
    };
    let model: String = known.iter().filter(|&&x| x != 0).map(|x| format!("{x} ")).collect();
    format!("SAT\n{model}0\n")
}

fn run_cadical(text: &[u8]) -> String {
    let command = Command::new("cadical").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
    let mut child = command.expect("cadical is installed");
    child.stdin.take().unwrap().write_all(text).unwrap();
    String::from_utf8(child.wait_with_output().unwrap().stdout).unwrap()
}

fn cadical(clauses: &Clauses) -> String {
    let mut text = format!("p cnf {} {}\n", variables(clauses), clauses.len());
    for clause in clauses {
        text.extend(clause.iter().map(|x| format!("{x} ")).chain(["0\n".into()]));
    }
    run_cadical(text.as_bytes())
}

/// Every solution that the clauses allow, each ruled out once it is found.
fn models(cnf: &Cnf<'_, usize, (), usize>, options: usize, sat: Sat) -> BTreeSet<Vec<usize>> {
    let (mut clauses, mut found) = (clauses(cnf), BTreeSet::new());
    while let Some(solution) = cnf.read_solution(sat(&clauses).as_bytes()).unwrap() {
        let other = |o: usize| (o as i32 + 1) * if solution.contains(&o) { -1 } else { 1 };
        clauses.push((0..options).map(other).collect());
        assert!(found.insert(solution));
    }
    found
}

/// A random problem that is unchanged by turning every run of `order` items, and of options.
fn random_problem(order: usize, below: &mut impl FnMut(usize) -> usize) -> Puzzle {
    let turn = |x: usize, by: usize| x - x % order + (x + by) % order;
    let (primary, secondary) = (order * (1 + below(3 / order)), order * below(3));
    let mut builder = Builder::with_colours();
    for first in (0..primary).step_by(order) {
        let (items, lo) = (first..first + order, below(3));
        match below(4) {
            0 => builder.primary(items),
            1 => builder.primary_times(items, lo..),
            _ => builder.primary_times(items, lo..=lo + below(4)),
        };
    }
    builder.secondary(primary..primary + secondary);
    for _ in 0..=below(9 / order) {
        let items = (0..primary + secondary).map(|item| (item, below(3), below(4)));
        let items: Vec<_> =
            items.filter(|&(i, odds, _)| odds <= usize::from(i < primary)).collect();
        for by in 0..order {
            let mut option = builder.option((), []);
            for &(item, _, colour) in &items {
                option = if item < primary || colour == 0 {
                    option.items([turn(item, by)])
                } else {
                    option.colour(turn(item, by), colour % 2)
                };
            }
        }
    }
    builder.build().unwrap()
}

fn agrees_with_brute_force(sat: Sat, rounds: usize) {
    let mut random = Gen::from_size_and_seed(100, 7);
    let mut below = |n: usize| usize::from(u8::arbitrary(&mut random)) % n;
    let (mut solvable, mut reduced) = (0, 0);
    for round in 0..rounds {
        let order = 1 + round % 3;
        let turn = |o: usize, by: usize| o - o % order + (o + by) % order;
        let problem = random_problem(order, &mut below);
        let n = problem.option_count();
        // No option, one, or a whole orbit.
        let [given, forbidden] = [(); 2].map(|()| {
            let (option, count) = (below(n), [0, 0, 0, 0, 1, order][below(6)]);
            (0..count).map(|by| turn(option, by)).collect::<Vec<_>>()
        });
        let expected: BTreeSet<Vec<usize>> = (0..1u32 << n)
            .map(|set| (0..n).filter(|o| set >> o & 1 == 1).collect::<Vec<_>>())
            .filter(|set| problem.check(set).is_ok())
            .filter(|set| given.iter().all(|o| set.contains(o)))
            .filter(|set| !forbidden.iter().any(|o| set.contains(o)))
            .collect();
        let cnf = Cnf::new(&problem).unwrap().given(given.clone()).unwrap();
        assert_eq!(models(&cnf.clone().forbid(forbidden.clone()).unwrap(), n, sat), expected);

        // The group comes after some of the givens, and before others.
        let group = problem.symmetry().map_options(|o| turn(o, 1)).build().unwrap();
        let cnf = cnf.break_symmetry(&group).unwrap().forbid(forbidden.clone()).unwrap();
        let kept = models(&cnf, n, sat);
        let turns =
            if given.len() % order == 0 && forbidden.len() % order == 0 { order } else { 1 };
        for solution in &expected {
            let class: BTreeSet<Vec<usize>> = (0..turns)
                .map(|by| solution.iter().map(|&o| turn(o, by)).collect::<BTreeSet<_>>())
                .map(|image| image.into_iter().collect())
                .collect();
            assert_eq!(class.intersection(&kept).count(), 1, "round {round}: {solution:?}");
        }
        solvable += usize::from(!expected.is_empty());
        reduced += usize::from(kept.len() < expected.len());
    }
    assert!(solvable > rounds / 4 && solvable < rounds && reduced > rounds / 20);
}

#[test]
fn random_problems() {
    agrees_with_brute_force(dpll, 500);
}

#[test]
#[ignore = "needs cadical"]
fn random_problems_through_cadical() {
    agrees_with_brute_force(cadical, 120);
}

#[test]
fn sums_of_amounts() {
    let mut random = Gen::from_size_and_seed(100, 8);
    let mut below = |n: usize| usize::from(u8::arbitrary(&mut random)) % n;
    for round in 0..200 {
        let unit = [1, 3, 1 << 33][round % 3];
        let amounts: Vec<usize> =
            (0..=below(7)).map(|_| (1 + below(9)) * unit + below(2)).collect();
        let least = below(20) * unit;
        let bounds = least..=least + below(5) * unit + below(3);
        let mut builder = Builder::with_colours();
        builder.primary_times([0], bounds.clone());
        for &amount in &amounts {
            builder.option((), []).amount(0, amount);
        }
        let n = amounts.len();
        let expected: BTreeSet<Vec<usize>> = (0..1u32 << n)
            .map(|set| (0..n).filter(|o| set >> o & 1 == 1).collect::<Vec<_>>())
            .filter(|set| bounds.contains(&set.iter().map(|&o| amounts[o]).sum()))
            .collect();
        assert_eq!(models(&Cnf::new(&builder.build().unwrap()).unwrap(), n, dpll), expected);
    }
}

/// Choose from `lo` to `hi` of `n` options.
fn choice(n: usize, lo: usize, hi: usize) -> Puzzle {
    let mut builder = Builder::with_colours();
    builder.primary_times([0], lo..=hi);
    for _ in 0..n {
        builder.option((), [0]);
    }
    builder.build().unwrap()
}

fn large_bounds_hold(sat: Sat) {
    for (n, lo, hi) in [(1_000, 300, 317), (200, 20, 31), (1_000, 990, 995)] {
        let problem = choice(n, lo, hi);
        for size in [0, lo - 1, lo, hi, hi + 1, n] {
            let cnf = Cnf::new(&problem).unwrap().given(0..size).unwrap().forbid(size..n).unwrap();
            let answer = cnf.read_solution(sat(&clauses(&cnf)).as_bytes()).unwrap();
            assert_eq!(answer.is_some(), (lo..=hi).contains(&size), "{size} of {n}");
        }
    }
}

#[test]
fn large_bounds() {
    large_bounds_hold(dpll);
}

#[test]
#[ignore = "needs cadical"]
fn large_bounds_through_cadical() {
    large_bounds_hold(cadical);
}

#[test]
#[ignore = "needs cadical"]
fn cadical_takes_the_text_as_written() {
    let empty = Builder::with_colours().build().unwrap();
    for (problem, size) in
        [(empty, Some(0)), (choice(2, 3, 3), None), (choice(900, 400, 400), Some(400))]
    {
        let (cnf, mut text) = (Cnf::new(&problem).unwrap(), Vec::new());
        cnf.write(&mut text).unwrap();
        let solution = cnf.read_solution(run_cadical(&text).as_bytes()).unwrap();
        assert_eq!(solution.map(|options| options.len()), size);
    }
}

#[test]
fn size_is_linear_whatever_the_bound() {
    let n = 20_000;
    for bound in [1, 7, 8, 1_000, n / 2, n - 2] {
        let size = clauses(&Cnf::new(&choice(n, bound, bound)).unwrap()).len();
        assert!(size < 30 * n, "{bound}: {size}");
    }
}

#[test]
fn a_large_group_takes_few_clauses() {
    let problem = choice(8, 3, 3);
    let swap = |o: usize| if o < 2 { 1 - o } else { o };
    let group = problem.symmetry().map_options(swap).map_options(|o| (o + 1) % 8).build().unwrap();
    let cnf = Cnf::new(&problem).unwrap().break_symmetry(&group).unwrap();
    assert!(clauses(&cnf).len() < group.order());
    assert_eq!(models(&cnf, 8, dpll), BTreeSet::from([vec![0, 1, 2]]));
}

#[test]
fn foreign_options_and_groups_are_refused() {
    let problem = choice(3, 1, 1);
    let cnf = Cnf::new(&problem).unwrap();
    assert!(matches!(cnf.clone().given([3]), Err(CnfError::UnknownOption { option: 3, .. })));
    let group = choice(3, 1, 2).symmetry().build().unwrap();
    assert!(matches!(cnf.break_symmetry(&group), Err(CnfError::ForeignSymmetry { .. })));
}

#[test]
fn a_model_counter_is_shown_the_options() {
    let problem = read_dlx("p q | s\np\nq\nq s\np q\n".as_bytes()).unwrap().into_problem();
    let shown = |items: Option<&[&str]>| {
        let (mut cnf, mut text) = (Cnf::new(&problem)?, Vec::new());
        if let Some(items) = items {
            cnf = cnf.project(&items.iter().map(|&item| item.to_owned()).collect::<Vec<_>>())?;
        }
        cnf.write(&mut text).unwrap();
        let text = String::from_utf8(text).unwrap();
        Ok(text.lines().filter_map(|line| line.strip_prefix("c p show ")).collect::<String>())
    };
    assert_eq!(shown(None), Ok("1 2 3 4 0".into()));
    assert_eq!(shown(Some(&["p"])), Ok("1 4 0".into()));
    assert_eq!(shown(Some(&[])), Ok("0".into()));
    for item in ["s", "t"] {
        assert!(matches!(shown(Some(&[item])), Err(CnfError::UnknownItem { .. })));
    }
}

#[test]
fn answers_are_read_and_checked() {
    let problem = read_dlx("p q\np\nq\np q\n".as_bytes()).unwrap().into_problem();
    let cnf = Cnf::new(&problem).unwrap().forbid([2]).unwrap();
    let read = |text: &str| cnf.read_solution(text.as_bytes());
    for text in ["c hello\r\ns SATISFIABLE\r\nv 1\r\nv 2 -3 9 0\r\nc bye", "SAT\n1 2 0\n"] {
        assert_eq!(read(text).unwrap(), Some(vec![0, 1]));
    }
    for text in ["s UNSATISFIABLE\n", "UNSAT"] {
        assert_eq!(read(text).unwrap(), None);
    }
    for (text, cause) in [
        ("", "no verdict"),
        ("v 1 2 0", "no verdict"),
        ("s UNKNOWN", "without an answer"),
        ("INDET", "without an answer"),
        ("Segmentation fault", "neither"),
        ("s SATISFIABLE", "no model"),
        ("s SATISFIABLE\nv 1 2", "cut short"),
        ("SAT\n1 2 0 3 0", "goes on"),
        ("SAT\n1 -1 0", "both true and false"),
        ("SAT\n1 2 0\nUNSAT", "second verdict"),
        ("UNSAT\n1 2 0", "gives a model"),
        ("SAT\n1 0", "item \"q\""),
        ("SAT\n3 0", "forbidden option 2"),
    ] {
        let error = read(text).unwrap_err();
        assert!(error.message().contains(cause), "{text:?}: {error}");
    }
}
