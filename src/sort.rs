//! Stable sorts that are compiled once.
//!
//! Each call of a standard sort with a closure of its own adds 0.1 to 0.2 s to a release build.
//! Here one routine sorts the places of the values, which then follow their places.

use std::cmp::Ordering;

/// Each key is computed once.
pub(crate) fn by_key<T, K: Ord>(values: &mut [T], key: impl FnMut(&T) -> K) {
    if values.len() > 1 {
        let keys: Vec<K> = values.iter().map(key).collect();
        arrange(values, order_by(keys.len(), &|a, b| keys[a].cmp(&keys[b])));
    }
}

pub(crate) fn by<T>(values: &mut [T], compare: impl Fn(&T, &T) -> Ordering) {
    let order = order_by(values.len(), &|a, b| compare(&values[a], &values[b]));
    arrange(values, order);
}

/// Like `by_key`, in linear time.
pub(crate) fn by_number<T: Copy>(values: &mut [T], key: impl FnMut(&T) -> u64) {
    let keys: Vec<u64> = values.iter().map(key).collect();
    // To follow cycles would be to wait for one read after another.
    let old = values.to_vec();
    for (value, source) in values.iter_mut().zip(order_of(&keys)) {
        *value = old[source];
    }
}

/// Moves to each place the value that `order` names there.
fn arrange<T>(values: &mut [T], mut order: Vec<usize>) {
    // Each cycle of the permutation is followed once.
    for start in 0..order.len() {
        let mut place = start;
        loop {
            let source = std::mem::replace(&mut order[place], place);
            if source == start || source == place {
                break;
            }
            values.swap(place, source);
            place = source;
        }
    }
}

fn order_by(length: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut order: Vec<usize> = (0..length).collect();
    order.sort_by(|&a, &b| compare(a, b));
    order
}

/// The places of some keys in ascending order of key, and then of place.
fn order_of(keys: &[u64]) -> Vec<usize> {
    if keys.len() < 32 {
        return order_by(keys.len(), &|a, b| keys[a].cmp(&keys[b]));
    }
    let mut order: Vec<usize> = (0..keys.len()).collect();
    // A radix sort, on those bytes in which some keys differ.
    let differing = keys.iter().fold(0, |bits, key| bits | key ^ keys[0]);
    let mut sorted = order.clone();
    for shift in (0..64).step_by(8).filter(|shift| (differing >> shift) as u8 != 0) {
        let digit = |key: u64| usize::from((key >> shift) as u8);
        let mut starts = [0; 257];
        for &key in keys {
            starts[digit(key) + 1] += 1;
        }
        for digit in 0..256 {
            starts[digit + 1] += starts[digit];
        }
        for &place in &order {
            let next = &mut starts[digit(keys[place])];
            sorted[*next] = place;
            *next += 1;
        }
        std::mem::swap(&mut order, &mut sorted);
    }
    order
}

#[cfg(test)]
mod tests {
    use crate::random::Random;

    #[test]
    fn it_agrees_with_the_standard_stable_sort() {
        let mut random = Random::new(1);
        for length in 0..200 {
            let mask = random.next() & random.next() >> random.below(64);
            let mut values: Vec<_> = (0..length).map(|n| (random.next() & mask, n)).collect();
            let mut expected = values.clone();
            let mut again = values.clone();
            expected.sort();
            super::by_number(&mut values, |value| value.0);
            super::by_key(&mut again, |value| value.0);
            assert!(values == expected && again == expected);
        }
    }
}
