//! Sorting one solution after another, without allocating.
//!
//! A search's next solution differs from its last only at the end of the list, so a long one is
//! mended and not sorted anew.

use smallvec::SmallVec;

/// Up to this length, an option's place is found by counting the smaller ones, which takes no jump.
const SHORT: usize = 32;

/// The most options at the end of a list that are mended one by one.
const MOST_MENDED: usize = 128;

/// `sorted` holds the options of `old`. Both are made to hold those of `new`, which are distinct.
pub(super) fn resort(sorted: &mut Vec<usize>, old: &mut Vec<u32>, new: &[u32]) {
    let runs = old.as_chunks::<16>().0.iter().zip(new.as_chunks::<16>().0);
    let same = 16 * runs.take_while(|(old, new)| old == new).count();
    if new.len() <= SHORT {
        sorted.resize(new.len(), 0);
        for &option in new {
            let place: u32 = new.iter().map(|&other| u32::from(other < option)).sum();
            sorted[place as usize] = option as usize;
        }
    } else if old.len().max(new.len()) - same <= MOST_MENDED.min(new.len() / 4) {
        mend(sorted, &old[same..], &new[same..]);
    } else {
        sorted.clear();
        sorted.extend(new.iter().map(|&option| option as usize));
        sorted.sort_unstable();
    }
    old.truncate(same);
    old.extend(&new[same..]);
}

/// The options of one list that another lacks.
fn difference(list: &[u32], other: &[u32]) -> impl Iterator<Item = usize> {
    let lacks = |&&option: &&u32| !other.iter().fold(false, |any, &held| any | (held == option));
    list.iter().filter(lacks).map(|&option| option as usize)
}

fn mend(sorted: &mut Vec<usize>, old: &[u32], new: &[u32]) {
    let mut gone: SmallVec<[usize; MOST_MENDED]> = difference(old, new).collect();
    for option in difference(new, old) {
        // Rival options tend to have close numbers, so often one can just overwrite another.
        let place = sorted.partition_point(|&other| other < option);
        let mut beside = place.saturating_sub(1)..sorted.len().min(place + 1);
        match beside.find_map(|at| Some((at, gone.iter().position(|&gone| gone == sorted[at])?))) {
            Some((at, which)) => {
                sorted[at] = option;
                gone.swap_remove(which);
            }
            None => sorted.insert(place, option),
        }
    }
    for option in gone {
        sorted.remove(sorted.partition_point(|&other| other < option));
    }
}

#[cfg(test)]
mod tests {
    use crate::random::Random;

    #[test]
    fn a_list_stays_sorted_whatever_happens_to_its_end() {
        let mut random = Random::new(1);
        let mut list = Vec::<u32>::new();
        let mut sorted = Vec::new();
        let mut old = Vec::new();
        for round in 0..3000 {
            let reach = if round % 100 == 0 { 600 } else { 30 };
            list.truncate(list.len().saturating_sub(random.below(reach)));
            for _ in 0..random.below(45) {
                let option = random.below(700) as u32;
                if !list.contains(&option) {
                    list.push(option);
                }
            }
            super::resort(&mut sorted, &mut old, &list);
            let mut expected: Vec<usize> = list.iter().map(|&option| option as usize).collect();
            expected.sort_unstable();
            assert_eq!((&sorted, &old), (&expected, &list));
        }
    }
}
