//! Every engine, on one thread and several, against brute force on seeded random problems.

mod breakdowns;
mod cases;
mod detection;
mod diagrams;
mod long_runs;
mod memoising;
mod methods;
#[cfg(feature = "proof")]
mod proofs;
mod racing;
mod sampling;
mod solving;
mod symmetry;
mod wide;

use quickcheck::{Gen, QuickCheck, Testable};

/// Checks a property of seeds. `QUICKCHECK_TESTS` sets their number, for a longer hunt.
fn check(tests: u64, property: impl Testable) {
    let tests = std::env::var("QUICKCHECK_TESTS").map_or(tests, |n| n.parse().unwrap());
    let seeds = Gen::from_size_and_seed(100, 1);
    QuickCheck::new().rng(seeds).tests(tests).max_tests(tests).quickcheck(property);
}
