//! Problems too large for brute force, which reach every shape of the kernel's tables. Dancing
//! links, which brute force vouches for elsewhere, is the reference.

use std::ops::ControlFlow;

use super::cases::{Draft, Seed, Sets, iterated, plain, settings, visited};
use super::check;
use crate::engine::Tuning;
use crate::random::Random;
use crate::{Bounds, Engine, Settings};

/// Several planted ways to cover each item `times` times with parts of about `length` items, and
/// then noise: rows with the items of a part, less one or plus one, or with another's colours.
fn planted(random: &mut Random, items: usize, length: usize, times: usize, noise: usize) -> Draft {
    let mut rows = Vec::new();
    let secondary = random.below(3) * random.below(20);
    let colours: Vec<usize> = (0..secondary).map(|_| random.below(3)).collect();
    for _ in 0..times + 1 + random.below(2) {
        let mut start = 0;
        while start < items {
            let end = items.min(start + length + random.below(3));
            rows.push(plain(start..end));
            start = end;
        }
    }
    if secondary > 0 {
        for row in rows.iter_mut() {
            let item = random.below(secondary);
            row.0.push((items + item, Some(colours[item])));
        }
    }
    for _ in 0..noise {
        let mut row = plain((0..items).filter(|_| random.below(items) < 2 * length + 2));
        if secondary > 0 {
            row.0.push((items + random.below(secondary), Some(random.below(3))));
        }
        rows.insert(random.below(rows.len()), row);
    }
    let bounds = |item| if item % 7 == 3 && times > 1 { (1..=times).into() } else { times.into() };
    let mut items: Vec<Option<Bounds>> = (0..items).map(|item| Some(bounds(item))).collect();
    items.resize(items.len() + secondary, None);
    Draft { items, rows }
}

/// A budget of about three options, of which some triples cover every item.
fn covering(random: &mut Random, items: usize, options: usize) -> Draft {
    let mut rows = Vec::new();
    let conflicts = random.below(2) * 30;
    let twice = random.below(4) == 0;
    while rows.len() < options {
        let owners: Vec<usize> = (0..=items).map(|_| random.below(3)).collect();
        for owner in 0..3 {
            let flaws = random.below(2);
            let holds = |&item: &usize| {
                item == 0 || (owners[item] == owner) != (random.below(items) < flaws)
            };
            let mut row = plain((0..=items).filter(holds));
            if conflicts > 0 {
                row.0.push((items + 1 + random.below(conflicts), None));
            }
            rows.push(row);
        }
    }
    let mut bounds: Vec<Option<Bounds>> = vec![Some((1..).into()); items + 1];
    bounds[0] = Some((random.below(4)..=3 + usize::from(options < 100)).into());
    bounds[1] = Some((1 + usize::from(twice)..).into());
    bounds.resize(items + 1 + conflicts, None);
    Draft { items: bounds, rows }
}

/// Cells to be covered by pieces of two kinds, each of which has more options than a byte can count.
fn crowded(random: &mut Random) -> Draft {
    let cells = 40 + random.below(60);
    let mut rows = Vec::new();
    let mut order: Vec<usize> = (2..cells + 2).collect();
    for _ in 0..110 + random.below(100) {
        for _ in 0..2 {
            order.swap(random.below(cells), random.below(cells));
        }
        for piece in order.chunks(cells.div_ceil(5)) {
            rows.push(plain(piece.iter().copied().chain([random.below(2)])));
        }
    }
    let mut items: Vec<Option<Bounds>> = vec![Some(1.into()); cells + 2];
    items[..2].fill(Some((2..=3).into()));
    Draft { items, rows }
}

#[test]
fn the_kernel_agrees_with_dancing_links_at_every_width() {
    fn property(seed: Seed) {
        let mut random = Random::new(seed.0);
        let most_items = [30, 60, 130, 260, 450][random.below(5)];
        let most_options = [100, 250, 600, 2400][random.below(4)];
        let items = 8 + random.below(most_items);
        let options = 20 + random.below(most_options);
        let draft = match random.below(6) {
            0 => covering(&mut random, items, options.min(450)),
            3 => crowded(&mut random),
            1 => planted(&mut random, items, items / 5 + 1, 2, options.min(900)),
            // Few options, each of which rules out few others.
            2 => planted(&mut random, items, 2 + items / 60, 1, options.min(items / 4)),
            _ => planted(&mut random, items, items / 8 + 1, 1, options),
        };
        let problem = draft.build();
        let nodes = 40_000_000 / (1000 + problem.model.entries.len() as u64);
        let links = Settings::new().engine(Engine::Links).threads(1).node_limit(nodes);
        let Ok(count) = problem.solver().with(links.clone()).count() else { return };
        let expected = visited(&problem.solver().with(links.node_limit(u64::MAX)));
        for round in 0..3 {
            let mut settings = settings(&mut random, Engine::Bits);
            if options >= 300 {
                settings.tuning = Tuning::resized(random.next());
            }
            settings.tuning.first_slice = settings.tuning.first_slice.max(20_000);
            settings.tuning.last_slice = 8 * settings.tuning.first_slice;
            settings.tuning.table_options = [1 << 14, 1 << 14, options / 2][round];
            settings.tuning.square_options = [1 << 13, options / 3][random.below(2)];
            // A hook sends any table to the general search.
            let solver = problem.solver().with(settings);
            let solver =
                if round == 1 { solver.prune("none", || |_: &crate::Node| false) } else { solver };
            assert_eq!(solver.count().unwrap(), count);
            assert!(visited(&solver) == expected);
        }
    }
    check(200, property as fn(Seed));
}

/// Short random options over a few items with all kinds of bounds, some of them high, and colours.
fn bushy(random: &mut Random) -> Draft {
    let primary = 2 + random.below(22);
    let secondary = random.below(3) * random.below(8);
    let most = [1, 1, 2, 3, 12][random.below(5)];
    let length = 1 + random.below(4);
    let mut items: Vec<Option<Bounds>> = Vec::new();
    for _ in 0..primary {
        let need = 1 + random.below(most);
        let slack = [(need - 1..=need).into(), (need..=need + 1).into(), (need..).into()];
        items.push(Some(slack.get(random.below(12)).copied().unwrap_or(need.into())));
    }
    items.resize(primary + secondary, None);
    let colours = [2, 4, 40][random.below(3)];
    let mut rows = Vec::new();
    for _ in 0..primary * (most + 1 + random.below(4)) / length + random.below(30) {
        let first = random.below(primary);
        let mut row =
            plain((0..primary).filter(|&item| item == first || random.below(primary) < length - 1));
        for item in primary..primary + secondary {
            if random.below(secondary) == 0 {
                row.0.push((item, Some(random.below(colours)).filter(|_| random.below(8) > 0)));
            }
        }
        rows.push(row);
    }
    Draft { items, rows }
}

#[test]
fn trees_of_many_batches_are_sliced_as_dancing_links_search_them() {
    fn property(seed: Seed) {
        let mut random = Random::new(seed.0);
        let problem = bushy(&mut random).build();
        let links = Settings::new().engine(Engine::Links).threads(1).node_limit(100_000);
        let Ok(count) = problem.solver().with(links.clone()).count() else { return };
        let expected = visited(&problem.solver().with(links.node_limit(u64::MAX)));
        for eager in [false, true] {
            let mut settings = Settings::new().engine(Engine::Bits).threads(1 + random.below(2));
            settings.tuning.portable = random.below(4) == 0;
            if eager {
                settings.tuning = settings.tuning.eager();
            }
            let solver = problem.solver().with(settings);
            assert_eq!(solver.count().unwrap(), count);
            assert!(visited(&solver) == expected);
            // An iterator pauses in the middle of what a sliced search has found.
            assert!(iterated(&solver) == expected);
        }
    }
    check(300, property as fn(Seed));
}

#[test]
fn the_options_of_one_huge_item_are_listed_in_linear_work() {
    let problem = Draft { items: vec![Some(1.into())], rows: vec![plain([0]); 300_000] }.build();
    for engine in [Engine::Links, Engine::Auto] {
        let solver = problem.solver().with(Settings::new().engine(engine).threads(1));
        assert_eq!(*solver.visit(|_| ControlFlow::Continue(())).unwrap().count().unwrap(), 300_000);
    }
}

#[test]
fn the_order_of_solutions_does_not_depend_on_the_processor() {
    let mut random = Random::new(5);
    for draft in [
        planted(&mut random, 40, 2, 1, 60),
        planted(&mut random, 24, 3, 2, 30),
        covering(&mut random, 70, 90),
    ] {
        let problem = draft.build();
        let [vectorised, portable] = [false, true].map(|portable| {
            let mut settings = Settings::new().threads(1);
            settings.tuning.portable = portable;
            let solutions = problem.solver().with(settings).solutions().unwrap();
            solutions.take(20_000).map(|solution| solution.options().to_vec()).collect::<Vec<_>>()
        });
        assert!(vectorised.len() > 10 && vectorised == portable);
    }
}

#[test]
fn bounds_beyond_a_byte_are_kept() {
    for (options, bounds, count) in
        [(300, 298..=299, 44_850 + 300), (260, 258..=258, 33_670), (400, 2..=2, 79_800)]
    {
        let problem =
            Draft { items: vec![Some(bounds.into())], rows: vec![plain([0]); options] }.build();
        assert_eq!(
            problem.solver().with(Settings::new().engine(Engine::Bits)).count().unwrap(),
            count
        );
    }
    let problem = Draft { items: vec![Some(100.into())], rows: vec![plain([0]); 200] }.build();
    let count = problem.solver().with(Settings::new().engine(Engine::Bits)).count().unwrap();
    assert_eq!(count.to_string(), "90548514656103281165404177077484163874504589675413336841320");
}

#[test]
fn a_visitor_sees_long_solutions_in_order() {
    let problem = super::memoising::dominoes(2, 400).build();
    let solver = problem.solver().with(Settings::new().threads(1));
    let mut seen = Sets::new();
    let report = solver.visit(|solution| {
        assert!(solution.options().is_sorted() && problem.check(solution.options()).is_ok());
        assert!(seen.insert(solution.options().to_vec()));
        if seen.len() < 3000 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    assert_eq!(*report.unwrap().count().unwrap(), 3000);
}
