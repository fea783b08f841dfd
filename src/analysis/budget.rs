//! The budget rule: a few options must together do this much.
//!
//! Suppose that a solution holds at most `room` of some options, that each has a *gain*, and that
//! the gains of a solution add up to at least `need`. Then so do the `room` largest gains, and so
//! does the gain of any option of a solution together with the `room - 1` largest.

/// The least gain that an option of a solution can have, or `None` if there is no solution. No
/// option gains more than `best`. `reaching` is asked for each gain from `best` down, until it has
/// said enough: how many options gain at least this much.
#[inline(always)]
pub(crate) fn least_gain(
    need: usize,
    room: usize,
    best: usize,
    mut reaching: impl FnMut(usize) -> usize,
) -> Option<usize> {
    // The sum of the largest gains is the sum, over each `g`, of how many of them reach `g`.
    let mut gain = best;
    let mut total = 0;
    while gain > 0 {
        let strong = reaching(gain);
        if strong >= room {
            break;
        }
        total += strong;
        gain -= 1;
    }
    let spare = (total + room * gain).checked_sub(need)?;
    Some(gain.saturating_sub(spare))
}

/// The same, given how many options have each gain.
pub(crate) fn least_gain_among(need: usize, room: usize, by_gain: &[u32]) -> Option<usize> {
    let mut strong = 0;
    least_gain(need, room, by_gain.len().saturating_sub(1), |gain| {
        strong += by_gain[gain] as usize;
        strong
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Random;

    #[test]
    fn no_set_that_gains_enough_is_cut_off() {
        let mut random = Random::new(1);
        for _ in 0..2000 {
            let gains: Vec<usize> = (0..random.below(8)).map(|_| random.below(6)).collect();
            let need = random.below(16);
            let room = random.below(5);
            let mut by_gain = [0; 6];
            for &gain in &gains {
                by_gain[gain] += 1;
            }
            let sets = (0..1u32 << gains.len()).filter(|set| set.count_ones() as usize <= room);
            let members =
                |set: u32| (0..gains.len()).filter(move |o| set >> o & 1 == 1).map(|o| gains[o]);
            let enough: Vec<u32> =
                sets.filter(|&set| members(set).sum::<usize>() >= need).collect();
            let least = least_gain_among(need, room, &by_gain);
            assert_eq!(least.is_some(), !enough.is_empty());
            assert!(enough.iter().all(|&set| members(set).all(|gain| Some(gain) >= least)));
        }
    }
}
