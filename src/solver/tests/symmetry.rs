//! Counting and listing under a group, on random problems that are made to have one.

use super::cases::{Case, Draft, Seed, Sets, iterated, visited};
use super::check;
use crate::random::Random;
use crate::{Engine, Goal, Settings, Symmetry};

/// Several copies of a random problem's items, with the orbits of its options under shifts of the
/// copies, and perhaps under a reflection. Some items are shared by all copies.
pub fn symmetric_case(seed: Seed) -> (Case, Symmetry) {
    let mut random = Random::new(seed.0);
    let base = Draft::random(&mut random, 6);
    let size = base.items.len().min(4);
    let copies = 2 + random.below(3);
    let mirrored = random.below(2);
    let shared = random.below(2);
    let mut items = base.items[..size].repeat(copies);
    items.extend(base.items[..shared].iter());
    let moved = |item: usize, shift: usize, flip: usize| match (item / size + shift) % copies {
        _ if item >= size * copies => item,
        copy => [copy, copies - 1 - copy][flip] * size + item % size,
    };
    let mut rows = Vec::new();
    for (row, cost) in &base.rows {
        let mut row: Vec<_> = row.iter().filter(|entry| entry.0 < size).copied().collect();
        for entry in &mut row {
            entry.0 += size * random.below(copies);
        }
        if random.below(2) < shared {
            row.push((size * copies, None));
        }
        let mut orbit = Vec::new();
        for (shift, flip) in (0..copies).flat_map(|shift| (0..=mirrored).map(move |f| (shift, f))) {
            let mut image: Vec<_> = row.iter().map(|e| (moved(e.0, shift, flip), e.1)).collect();
            image.sort_unstable();
            orbit.push((image, *cost));
        }
        orbit.sort();
        orbit.dedup();
        if rows.len() + orbit.len() <= 13 {
            rows.extend(orbit);
        }
    }
    let case = Case::of(Draft { items, rows }, random);
    let group = case.problem.symmetry().map_items(|&item| moved(item, 1, 0));
    let group = group.map_items(|&item| moved(item, 0, mirrored)).build().unwrap();
    (case, group)
}

/// The least image of a set of options, under the elements that respect the case's givens.
pub fn least_image(case: &Case, group: &Symmetry, shown: &[usize], set: &[usize]) -> Vec<usize> {
    let image = |map: &[u32], set: &[usize]| {
        let image: std::collections::BTreeSet<_> = set.iter().map(|&o| map[o] as usize).collect();
        Vec::from_iter(image)
    };
    let fixed = [&case.given[..], &case.forbidden, shown];
    let identity = &group.elements[0];
    let respects =
        |map: &&Vec<u32>| fixed.iter().all(|set| image(map, set) == image(identity, set));
    let set: Vec<usize> = set.iter().copied().filter(|option| shown.contains(option)).collect();
    group.elements.iter().filter(respects).map(|map| image(map, &set)).min().unwrap()
}

#[test]
fn symmetry_changes_no_answer() {
    fn property(seed: Seed) {
        let (mut case, group) = symmetric_case(seed);
        for settings in case.settings() {
            let solver = case.solver(settings).symmetry(&group);
            assert_eq!(solver.count().unwrap(), case.solutions.len() as u64);
            assert!(visited(&solver).iter().eq(&case.solutions));
            assert!(iterated(&solver).iter().eq(&case.solutions));
            assert_eq!(solver.first().unwrap().is_none(), case.solutions.is_empty());
            let mut costs: Vec<i128> =
                case.solutions.iter().map(|s| case.draft.cost(s).into()).collect();
            costs.sort_unstable();
            costs.truncate(5);
            let best = solver.solve(Goal::Best(5)).unwrap();
            assert!(best.solutions().iter().map(|solution| solution.cost()).eq(costs));
        }
    }
    check(1000, property as fn(Seed));
}

#[test]
fn each_class_is_listed_once_with_or_without_a_projection() {
    fn property(seed: Seed) {
        let (mut case, group) = symmetric_case(seed);
        let mut shown: Vec<usize> = (0..case.problem.option_count()).collect();
        let first = case.draft.items[0];
        let items = match case.random.below(3) {
            0 => Some(case.draft.some_primary_items(&mut case.random)),
            1 => Some(
                (0..case.draft.items.len()).filter(|&i| case.draft.items[i] == first).collect(),
            ),
            _ => None,
        };
        if let Some(items) = &items {
            shown = case.draft.project(&shown, items);
        }
        for settings in case.settings() {
            let mut solver = case.solver(settings).symmetry(&group);
            if let Some(items) = &items {
                solver = solver.project(items.clone());
                let images: Sets =
                    case.solutions.iter().map(|s| case.draft.project(s, items)).collect();
                assert_eq!(solver.count().unwrap(), images.len() as u64);
                assert_eq!(visited(&solver).len(), images.len());
            }
            let solver = solver.up_to_symmetry();
            let class = |set: &Vec<usize>| least_image(&case, &group, &shown, set);
            let classes: Sets = case.solutions.iter().map(class).collect();
            let listed = visited(&solver);
            assert!(listed.iter().all(|set| case.solutions.contains(set)));
            assert_eq!(listed.iter().map(class).collect::<Sets>(), classes);
            assert_eq!([listed.len(), iterated(&solver).len()], [classes.len(); 2]);
            assert_eq!(solver.count().unwrap(), classes.len() as u64);
            if items.is_none() {
                // A diagram knows no classes, so this goes by Burnside's lemma.
                let solver = solver.with(Settings::new().engine(Engine::Diagram));
                assert_eq!(solver.count().unwrap(), classes.len() as u64);
            }
        }
    }
    check(1000, property as fn(Seed));
}
