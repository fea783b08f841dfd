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
        let mut products = Vec::new();
        for clause in &clauses {
            for &literal in cube {
                add_product(&mut products, clause, literal);
                if products.len() > MOST_CLAUSES {
                    return None;
                }
            }
        }
        clauses = products;
    }
    let literals: usize = cubes.iter().map(Vec::len).sum();
    (clauses.len() <= literals + 1).then_some(clauses)
}

/// Adds a clause with one more literal, unless that is always true or another implies it.
fn add_product(products: &mut Vec<Vec<Literal>>, clause: &[Literal], literal: Literal) {
    let mut new = clause.to_vec();
    new.retain(|&other| other != literal);
    new.push(literal);
    if !clause.contains(&(literal ^ 1)) && !products.iter().any(|old| subsumes(old, &new)) {
        products.retain(|old| !subsumes(&new, old));
        products.push(new);
    }
}

fn subsumes(clause: &[Literal], other: &[Literal]) -> bool {
    clause.iter().all(|literal| other.contains(literal))
}
