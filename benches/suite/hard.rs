//! Families of problems in which one solution is hard to find, to refute or to prove the cheapest.

use crate::instance::Instance;
use crate::problems::{grid, tiling};
use crate::random::Random;

/// Dominoes on a square board without two opposite corners.
pub fn mutilated(side: usize) -> Instance {
    let mut problem = tiling("##", side, side);
    let corners = [0, side * side - 1];
    problem.options.retain(|option| option.iter().all(|entry| !corners.contains(&entry.0)));
    for corner in corners {
        problem.option([corner]);
    }
    problem
}

/// One pigeon more than there are holes.
pub fn pigeons(holes: usize) -> Instance {
    let mut problem = Instance::default();
    problem.primary(holes + 1);
    let first = problem.secondary(holes);
    for (pigeon, hole) in grid(holes + 1, holes) {
        problem.option([pigeon, first + hole]);
    }
    problem
}

/// Three colours for a random graph with 2.35 edges for each vertex, which is near the threshold.
pub fn colouring(vertices: usize) -> Instance {
    let mut random = Random::new(1);
    let edges: Vec<_> = (0..vertices * 47 / 20).map(|_| random.distinct(2, vertices)).collect();
    let mut problem = Instance::default();
    problem.primary(vertices);
    let first = problem.secondary(3 * edges.len());
    for (vertex, colour) in grid(vertices, 3) {
        let own = (0..edges.len()).filter(|&edge| edges[edge].contains(&vertex));
        problem.option(own.map(|edge| first + 3 * edge + colour).chain([vertex]));
    }
    problem
}

/// Triples of points, with each pair in one.
pub fn steiner(points: usize) -> Instance {
    let pair = |a: usize, b: usize| b * (b - 1) / 2 + a;
    let mut problem = Instance::default();
    problem.primary(pair(0, points));
    for (a, b) in grid(points, points).filter(|(a, b)| a < b) {
        for c in b + 1..points {
            problem.option([pair(a, b), pair(a, c), pair(b, c)]);
        }
    }
    problem
}

/// Each of `n` places in each dimension is used once. Costs are random.
pub fn assignment(n: usize, dimensions: u32) -> Instance {
    let mut problem = Instance::default();
    problem.primary(n * dimensions as usize);
    for cell in 0..n.pow(dimensions) {
        problem.option((0..dimensions).map(|axis| n * axis as usize + cell / n.pow(axis) % n));
    }
    with_costs(problem, |_, random| 1 + random.below(1000) as i64)
}

/// Each item is covered at least once, by random sets of about a fiftieth of them.
pub fn set_cover(items: usize) -> Instance {
    let mut random = Random::new(1);
    let mut problem = Instance::default();
    problem.primary_times(items, 1, 5 * items);
    for _ in 0..5 * items {
        let size = 2 + random.below(items / 25);
        problem.option(random.distinct(size, items));
    }
    with_costs(problem, |_, random| 1 + random.below(100) as i64)
}

/// Each good is sold at most once, to bids for random bundles. A cost is a price, negated.
pub fn auction(goods: usize) -> Instance {
    let mut random = Random::new(1);
    let mut problem = Instance::default();
    problem.primary_times(goods, 0, 1);
    for _ in 0..5 * goods {
        let size = 2 + random.below(4);
        problem.option(random.distinct(size, goods));
    }
    with_costs(problem, |size, random| -((size * (80 + random.below(41))) as i64))
}

fn with_costs(mut problem: Instance, cost: fn(usize, &mut Random) -> i64) -> Instance {
    let mut random = Random::new(2);
    problem.costs = problem.options.iter().map(|option| cost(option.len(), &mut random)).collect();
    problem
}
