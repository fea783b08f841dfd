//! Items whose options do nothing else but give colours.
//!
//! Such an item only asks that the colours of some option hold: a disjunction of *cubes*. If multiplying
//! that out gives few clauses, its options need no variables. This is variable elimination (Eén and Biere).

use super::Literal;

/// The most options of such an item, and the most clauses on the way.
pub(super) const MOST_CUBES: usize = 8;
const MOST_CLAUSES: usize = 16;

/// The clauses that say that some cube is true, unless they are too many.
pub(super) fn multiply_out(cubes: &[Vec<Literal>]) -> Option<Vec<Vec<Literal>>> {
    let mut clauses = vec![Vec::new()];
    for cube in cubes {
        let mut longer: Vec<Vec<Literal>> = Vec::new();
        for (clause, &literal) in clauses.iter().flat_map(|c| cube.iter().map(move |l| (c, l))) {
            let new: Vec<_> =
                clause.iter().copied().filter(|&l| l != literal).chain([literal]).collect();
            let is_within = |a: &[Literal], b: &[Literal]| a.iter().all(|l| b.contains(l));
            if !clause.contains(&(literal ^ 1)) && !longer.iter().any(|old| is_within(old, &new)) {
                longer.retain(|old| !is_within(&new, old));
                longer.push(new);
            }
            (longer.len() <= MOST_CLAUSES).then_some(())?;
        }
        clauses = longer;
    }
    (clauses.len() <= 1 + cubes.iter().map(Vec::len).sum::<usize>()).then_some(clauses)
}
