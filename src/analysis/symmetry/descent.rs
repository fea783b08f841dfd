//! Canonical images by the stabiliser chain alone (Linton; Jefferson, Jonauskyte, Pfeiffer and Waldecker).
//!
//! Every element is a product of one coset representative from each link. The links are applied from the
//! top. After each, only the images are kept that meet the orbits of the group below in one way: the rarest.
//! That rule is the same for every set of a class, so all end at the same least image, and the number of ways
//! that lead there is the order of their stabilisers.
//!
//! It looks at no option outside the set, but it may keep very many images of a regular one.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashMapExt};

use super::group::Words;
use crate::Count;
use crate::work::WorkBudget;

/// The work of a step of one option towards its image.
const STEP_WORK: usize = 6;

type Set = Vec<u32>;

/// The canonical image of an ascending set, and the order of its stabiliser. Each link has, by vertex, a
/// random number for its orbit under the group below.
pub(super) fn least_image<'l>(
    set: Set,
    links: impl Iterator<Item = (&'l Words, &'l Vec<u64>)>,
    inverses: &[Vec<u32>],
    budget: &mut WorkBudget<'_>,
) -> Option<(Set, Count)> {
    let mut images = vec![(set, Count::from(1))];
    for (words, labels) in links {
        images = descend((words, labels), inverses, &images, budget)?;
    }
    images.into_iter().min()
}

/// The images to keep after one more link, each with the number of ways that lead to it.
fn descend(
    (words, labels): (&Words, &[u64]),
    inverses: &[Vec<u32>],
    sets: &[(Set, Count)],
    budget: &mut WorkBudget<'_>,
) -> Option<Vec<(Set, Count)>> {
    let image = |word: &[usize], point: u32| {
        word.iter().fold(point, |point, &inverse| inverses[inverse][point as usize])
    };
    let length: usize = words.iter().map(|(_, word)| word.len() + 4).sum();
    let mut patterns = Vec::new();
    let mut times = BTreeMap::<u64, Count>::new();
    for (set, ways) in sets {
        budget.spend(STEP_WORK * (set.len() + 8) * length)?;
        for (_, word) in words {
            let labels = set.iter().map(|&point| labels[image(word, point) as usize]);
            let pattern = labels.fold(0, u64::wrapping_add);
            *times.entry(pattern).or_default() += ways;
            patterns.push(pattern);
        }
    }
    let (&rarest, _) = times.iter().min_by_key(|&(_, times)| times)?;
    let mut images = HashMap::<Set, Count>::new();
    let pairs = sets.iter().flat_map(|set| words.iter().map(move |(_, word)| (set, word)));
    for (((set, ways), word), _) in pairs.zip(patterns).filter(|pair| pair.1 == rarest) {
        budget.spend(STEP_WORK * 16 * set.len())?;
        let mut set: Set = set.iter().map(|&point| image(word, point)).collect();
        set.sort_unstable();
        *images.entry(set).or_default() += ways;
    }
    Some(images.into_iter().collect())
}
