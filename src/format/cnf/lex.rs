//! Lex-leader clauses: a solution must be no smaller than its image under a symmetry.
//!
//! Solutions are compared as strings of bits, option 0 first. The greatest of each class passes
//! every such comparison, so it also passes any selection of them, and any of them cut short.

use super::clauses::{Clauses, Literal, chosen};
use crate::sort;

/// The most pairs of options that are compared, over all elements. Each takes a variable.
pub(super) const MOST_PAIRS: usize = 250_000;

/// The most elements that are used.
const MOST_ELEMENTS: usize = 2_000;

/// Breaks a group of permutations of the options.
pub(super) fn encode<'g>(clauses: &mut Clauses<'_>, group: impl Iterator<Item = &'g [u32]>) {
    // An element that moves few options rules out the most for its size.
    let mut elements: Vec<_> = group.map(|element| (pairs(element).count(), element)).collect();
    elements.retain(|&(length, _)| length > 0);
    sort::by_key(&mut elements, |&(length, _)| length);
    elements.truncate(MOST_ELEMENTS);
    for &(length, element) in &elements {
        let length = length.min(MOST_PAIRS / elements.len());
        // The literal that says that an earlier pair has settled the comparison.
        let mut settled: Option<Literal> = None;
        for (place, (option, image)) in pairs(element).take(length).enumerate() {
            let x = chosen(option);
            let y = chosen(image);
            clauses.add(settled.into_iter().chain([x, -y]));
            if place + 1 < length {
                let tied = clauses.fresh();
                clauses.add(settled.into_iter().chain([x, tied]));
                clauses.add(settled.into_iter().chain([-y, tied]));
                settled = Some(-tied);
            }
        }
    }
}

/// Each option with its image, but for pairs that must be equal if all earlier ones are.
fn pairs(element: &[u32]) -> impl Iterator<Item = (u32, u32)> {
    let all = (0..).zip(element.iter().copied());
    all.filter(|&(option, image)| image > option || element[image as usize] != option)
}
