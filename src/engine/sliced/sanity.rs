//! The invariant of a circuit, checked against the problem itself where debug assertions are on.

use super::circuit::Circuit;
use super::gates::Output;
use crate::engine::sanity::all_fit;
use crate::engine::simd::{Bitwise, Plane, Portable};
use crate::problem::Model;

/// Marks the options that have a guard set.
#[derive(Clone, Copy)]
struct Barred;

impl Output for Barred {
    fn put(self, _: impl Bitwise, value: Plane, _: &mut Plane, mark: &mut u8) {
        *mark = u8::from(value != Plane::EMPTY);
    }
}

/// After one move, the options that the guards allow fit with the chosen ones, and a sample of the
/// others do not. The items that are said to be met are just those that are.
#[cold]
pub(super) fn check(model: &Model, chosen: &[u32], circuit: &Circuit) {
    let options = &circuit.options;
    let moves = circuit.moves.len();
    let step = chosen.len() % options.len();
    let word = |word: usize| circuit.root[word] + circuit.effects[word * moves + step];
    let is_set = |bit: usize| word(bit / 64) >> (bit % 64) & 1 == 1;
    let plane = |bit| if is_set(bit) { Plane::FULL } else { Plane::EMPTY };
    let bits: Vec<Plane> = (0..64 * circuit.root.len()).map(plane).collect();
    let mut planes = vec![Plane::EMPTY; options.len()];
    let mut barred = vec![0; options.len()];
    circuit.guards.evaluate(Portable, &bits, (&mut planes, &mut barred), Barred);
    let chosen = [chosen, &options[step..=step]].concat();
    let marked =
        |mark| options.iter().zip(&barred).filter(move |pair| *pair.1 == mark).map(|pair| *pair.0);
    assert!(all_fit(model, &chosen, &mut marked(0)));
    assert!(marked(1).take(2).all(|option| !all_fit(model, &chosen, &mut std::iter::once(option))));
    for demand in circuit.demands.iter().take(8) {
        let used = chosen
            .iter()
            .flat_map(|&option| model.row(option))
            .filter(|entry| entry.item == demand.item);
        let left = model.items[demand.item as usize].after(used.count() as u64);
        assert_eq!(is_set(demand.met as usize), left.need == 0);
    }
}
