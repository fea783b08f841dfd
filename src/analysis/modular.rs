//! Weights on the items under which every option sums to 0 modulo some number, and the whole does not.
//!
//! Only items that are held a fixed number of times can have weights. The weightings under which all
//! options so far sum to 0 form a module. Each further option is eliminated from its generators, with
//! the pivot that has the fewest factors of the prime.

use crate::problem::{Entry, Model};
use crate::work::WorkBudget;

/// The powers of primes that are tried. A refutation modulo a lower power is one modulo these too.
pub(crate) const MODULI: [(u16, u16); 4] = [(2, 256), (3, 243), (5, 125), (7, 49)];

/// The bytes that the generators take.
pub(crate) fn bytes(model: &Model) -> usize {
    model.items.iter().filter(|item| item.lo == item.hi).count().saturating_pow(2)
}

/// By item: weights that refute the problem modulo a power of the prime, and the least such power. The
/// result is `None` if the budget runs out.
pub(crate) fn refute(
    model: &Model,
    (prime, modulus): (u16, u16),
    budget: &mut WorkBudget,
) -> Option<Option<(Vec<i64>, u64)>> {
    let is_exact = |&item: &usize| model.items[item].lo == model.items[item].hi;
    let items: Vec<usize> = (0..model.items.len()).filter(is_exact).collect();
    let mut places = vec![None; model.items.len()];
    for (place, &item) in items.iter().enumerate() {
        places[item] = Some(place);
    }
    budget.spend(items.len() * items.len() / 8)?;
    let mut module = Module::new(items.len(), (prime, modulus));
    for option in model.options() {
        let term = |(entry, amount): (Entry, u64)| {
            Some((places[entry.item as usize]?, (amount % u64::from(modulus)) as u16))
        };
        module.sum(model.terms(option).filter_map(term));
        module.eliminate();
        budget.spend(std::mem::take(&mut module.work))?;
        if module.rank == 0 {
            return Some(None);
        }
    }
    let needs = items.iter().map(|&item| (model.items[item].lo % u64::from(modulus)) as u16);
    module.sum(needs.enumerate());
    let weights = |generator: usize| (0..items.len()).map(move |place| (place, generator));
    let weight = |(place, generator)| module.weights[place * module.items + generator];
    let variety = |&generator: &usize| {
        let mut is_seen = [false; 256];
        weights(generator)
            .filter(|&at| !std::mem::replace(&mut is_seen[weight(at) as usize], true))
            .count()
    };
    let best =
        (0..module.rank).filter(|&generator| module.sums[generator] != 0).min_by_key(variety);
    Some(best.map(|generator| {
        let mut all = vec![0; model.items.len()];
        for at in weights(generator) {
            all[items[at.0]] = i64::from(weight(at));
        }
        tidy(all, (prime.into(), modulus.into()), module.sums[generator].into())
    }))
}

/// Lowers the modulus as far as the total allows, and brings the weights near to 0.
fn tidy(
    mut weights: Vec<i64>,
    (prime, mut modulus): (i64, i64),
    mut total: i64,
) -> (Vec<i64>, u64) {
    while weights.iter().all(|weight| weight % prime == 0) {
        for weight in &mut weights {
            *weight /= prime;
        }
        modulus /= prime;
        total /= prime;
    }
    while total % (modulus / prime) != 0 {
        modulus /= prime;
    }
    let near = |weight: i64| (weight + (modulus - 1) / 2) % modulus - (modulus - 1) / 2;
    let size = |unit: &i64| weights.iter().map(|weight| near(weight * unit).abs()).sum::<i64>();
    let unit = (1..modulus).filter(|unit| unit % prime != 0).min_by_key(size).unwrap_or(1);
    (weights.iter().map(|weight| near(weight * unit)).collect(), modulus as u64)
}

struct Module {
    prime: u16,
    modulus: u16,
    /// At `item * items + generator`, for the first `rank` generators.
    weights: Vec<u8>,
    items: usize,
    rank: usize,
    /// By generator: what the option in hand sums to.
    sums: Vec<u16>,
    work: usize,
}

impl Module {
    fn new(items: usize, (prime, modulus): (u16, u16)) -> Module {
        let mut weights = vec![0; items * items];
        for item in 0..items {
            weights[item * items + item] = 1;
        }
        Module { prime, modulus, weights, items, rank: items, sums: Vec::new(), work: 0 }
    }

    /// The remainder, by a multiplication that the compiler can do for many numbers at once.
    fn remainder(&self) -> impl Fn(u16) -> u16 + use<> {
        let modulus = self.modulus;
        let reciprocal = (0x10000 / u32::from(self.modulus)) as u16;
        move |number| {
            let rest =
                number - ((u32::from(number) * u32::from(reciprocal)) >> 16) as u16 * modulus;
            rest.min(rest.wrapping_sub(modulus))
        }
    }

    /// Adds up some items, each this many times.
    fn sum(&mut self, items: impl Iterator<Item = (usize, u16)>) {
        let remainder = self.remainder();
        self.sums.clear();
        self.sums.resize(self.rank, 0);
        for (item, times) in items {
            let weights = &self.weights[item * self.items..];
            for (sum, &w) in self.sums.iter_mut().zip(weights) {
                *sum = remainder(*sum + times * u16::from(w));
            }
            self.work += 20 + self.rank / 2;
        }
    }

    /// Makes every generator sum to 0.
    fn eliminate(&mut self) {
        let prime = self.prime;
        let modulus = self.modulus;
        let remainder = self.remainder();
        if self.sums.iter().fold(0, |any, sum| any | sum) == 0 {
            return;
        }
        let others: Vec<usize> = (0..self.rank).filter(|&other| self.sums[other] != 0).collect();
        let mut powers = std::iter::successors(Some(1), |power| Some(power * prime));
        let pivot_of = |power: u16| {
            others.iter().find(|&&other| !(self.sums[other] / power).is_multiple_of(prime))
        };
        let Some((power, &pivot)) = powers.find_map(|power| Some((power, pivot_of(power)?))) else {
            return;
        };
        let inverse = (1..modulus)
            .find(|inverse| remainder(inverse * (self.sums[pivot] / power)) == 1)
            .unwrap_or(0);
        for &other in &others {
            self.sums[other] = remainder((modulus - inverse) * (self.sums[other] / power));
        }
        self.work += 400 + self.rank + 8 * self.items;
        for weights in self.weights.chunks_exact_mut(self.items) {
            let old = u16::from(weights[pivot]);
            let add = |weight: &mut u8, times| {
                *weight = remainder(u16::from(*weight) + old * times) as u8
            };
            if old != 0 && 8 * others.len() < self.rank {
                for &other in &others {
                    add(&mut weights[other], self.sums[other]);
                }
                self.work += 4 * others.len();
            } else if old != 0 {
                for (weight, &times) in weights.iter_mut().zip(&self.sums) {
                    add(weight, times);
                }
                self.work += self.rank / 2;
            }
            weights[pivot] = match power {
                1 => weights[self.rank - 1],
                _ => remainder(old * (modulus / power)) as u8,
            };
        }
        self.rank -= usize::from(power == 1);
    }
}
