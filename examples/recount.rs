//! Confirms the values in `docs/results.md` by plain searches on bitsets, with no part of the crate.
//!
//! `recount irredundant 7` counts the irredundant sets of queens on 7x7, the maximal ones and the dominating
//! ones. `recount total 9` counts the smallest total dominating sets, and `recount connected 9` the smallest
//! connected ones.

use std::ops::{BitAnd, BitOr, Not};

#[derive(Clone, Copy, Default, PartialEq)]
struct Squares([u128; 2]);

/// By square: those that a queen there attacks, and with `own` that square too.
fn attacks(n: usize, own: bool) -> Vec<Squares> {
    let hits = |a: usize, b: usize| {
        let up = (a / n).abs_diff(b / n);
        let right = (a % n).abs_diff(b % n);
        (up == 0 || right == 0 || up == right) && (a != b || own)
    };
    (0..n * n)
        .map(|a| (0..n * n).filter(|&b| hits(a, b)).map(Squares::of).fold(NONE, BitOr::bitor))
        .collect()
}

/// Counts the irredundant sets that extend one by later squares: all, the maximal, and the dominating. The
/// queens have the `private` squares from `start` on, and could be joined on any `free` one.
fn irredundant(
    reach: &[u128],
    (private, start): (&mut Vec<u128>, usize),
    open: u128,
    free: u128,
    later: u128,
    counts: &mut [u64; 3],
) {
    *counts = [counts[0] + 1, counts[1] + u64::from(free == 0), counts[2] + u64::from(open == 0)];
    let end = private.len();
    let mut untried = free & later;
    while untried != 0 {
        let queen = reach[untried.trailing_zeros() as usize];
        let mut free = free & !(untried & untried.wrapping_neg());
        let mut near = 0;
        untried &= untried - 1;
        let mut rest = open & !queen;
        while rest != 0 {
            near |= reach[rest.trailing_zeros() as usize];
            rest = rest & (rest - 1);
        }
        free &= near;
        for place in start..=end {
            let mut own = if place == end { queen & open } else { private[place] & !queen };
            private.push(own);
            // A newcomer must not attack all the private squares of a queen.
            let mut robbers = free;
            while own != 0 && robbers != 0 {
                robbers &= reach[own.trailing_zeros() as usize];
                own = own & (own - 1);
            }
            free &= !robbers;
        }
        irredundant(reach, (private, end), open & !queen, free, untried, counts);
        private.truncate(end);
    }
}

/// Shows each way to attack the open squares with so many more queens on `allowed` ones.
fn cover(
    reach: &[Squares],
    open: Squares,
    mut allowed: Squares,
    left: usize,
    queens: Squares,
    show: &mut dyn FnMut(Squares),
) {
    if left == 0 {
        return if open == NONE {
            show(queens)
        };
    }
    let mut choices = allowed;
    if left == 1 {
        choices = open
            .members()
            .try_fold(allowed, |rest, v| Some(rest & reach[v]).filter(|&rest| rest != NONE))
            .unwrap_or(NONE);
    } else if open != NONE {
        // A queen must attack what the best others cannot.
        let gain = |queen: usize| (reach[queen] & open).len();
        let mut best = [0; 16];
        for mut gain in allowed.members().map(gain) {
            for best in &mut best[..left - 1] {
                (*best, gain) = (gain.max(*best), gain.min(*best));
            }
        }
        let least = open.len().saturating_sub(best.iter().sum());
        allowed = allowed
            .members()
            .filter(|&queen| gain(queen) >= least)
            .map(Squares::of)
            .fold(NONE, BitOr::bitor);
        if allowed == NONE {
            return;
        }
        choices = open
            .members()
            .map(|square| reach[square] & allowed)
            .min_by_key(|all| all.len())
            .unwrap_or(NONE);
    }
    let mut choices: Vec<usize> = choices.members().collect();
    choices.sort_by_key(|&queen| !(reach[queen] & open).len());
    for queen in choices {
        allowed = allowed & !Squares::of(queen);
        cover(reach, open & !reach[queen], allowed, left - 1, queens | Squares::of(queen), show);
    }
}

/// Counts the total dominating sets of a size that pass a test, which must treat a set's images alike.
///
/// The squares fall into orbits under the board's symmetries, and a set is counted at the first that it meets,
/// going outwards. One square stands for each orbit, so a set with `k` queens there is met `k` times too often.
fn count_covers(
    n: usize,
    reach: &[Squares],
    size: usize,
    keeps: impl Fn(Squares) -> bool,
) -> usize {
    let place = |square: usize| {
        let [up, right] = [square / n, square % n].map(|line| (2 * line).abs_diff(n - 1));
        (up.max(right), up.min(right))
    };
    let all = (0..n * n).map(Squares::of).fold(NONE, BitOr::bitor);
    let mut allowed = all;
    let mut by_queens = [0; 9];
    while let Some(first) = allowed.members().min_by_key(|&square| place(square)) {
        let alike = allowed.members().filter(|&square| place(square) == place(first));
        let orbit = alike.map(Squares::of).fold(NONE, BitOr::bitor);
        let queen = Squares::of(first);
        cover(reach, all & !reach[first], allowed & !queen, size - 1, queen, &mut |queens| {
            by_queens[(queens & orbit).len()] += orbit.len() * usize::from(keeps(queens));
        });
        allowed = allowed & !orbit;
    }
    (1..9).map(|k| by_queens[k] / k).sum()
}

fn is_connected(reach: &[Squares], queens: Squares) -> bool {
    let grow =
        |part: Squares| part.members().fold(part, |part, queen| part | reach[queen] & queens);
    let first = queens.members().take(1).map(Squares::of).fold(NONE, BitOr::bitor);
    queens.members().fold(first, |part, _| grow(part)) == queens
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut words = std::env::args().skip(1);
    let question = words.next().unwrap_or("irredundant".into());
    let n = words.next().map_or(Ok(6), |n| n.parse())?;
    match (question.as_str(), n) {
        ("irredundant", 1..=11) => {
            let reach = Vec::from_iter(attacks(n, true).iter().map(|set| set.0[0]));
            let mut counts = [0; 3];
            let all = (1 << (n * n)) - 1;
            irredundant(&reach, (&mut Vec::new(), 0), all, all, all, &mut counts);
            println!(
                "{} irredundant, {} maximal, {} minimal dominating",
                counts[0], counts[1], counts[2]
            );
        }
        ("total" | "connected", 4..=16) => {
            let reach = attacks(n, false);
            let keeps = |queens| question == "total" || is_connected(&reach, queens);
            for size in 1.. {
                let count = count_covers(n, &reach, size, keeps);
                println!("{count} sets of {size} queens");
                if count > 0 {
                    break;
                }
            }
        }
        _ => return Err("ask for irredundant 1 to 11, or total or connected 4 to 16".into()),
    }
    Ok(())
}

const NONE: Squares = Squares([0; 2]);

impl Squares {
    fn of(square: usize) -> Squares {
        Squares([0, 1].map(|half| u128::from(square / 128 == half) << (square % 128)))
    }

    fn len(self) -> usize {
        (self.0[0].count_ones() + self.0[1].count_ones()) as usize
    }

    fn members(mut self) -> impl Iterator<Item = usize> {
        std::iter::from_fn(move || {
            let half = self.0.iter().position(|&half| half != 0)?;
            let square = 128 * half + self.0[half].trailing_zeros() as usize;
            self.0[half] &= self.0[half] - 1;
            Some(square)
        })
    }
}

impl BitAnd for Squares {
    type Output = Squares;

    fn bitand(self, other: Squares) -> Squares {
        Squares([self.0[0] & other.0[0], self.0[1] & other.0[1]])
    }
}

impl BitOr for Squares {
    type Output = Squares;

    fn bitor(self, other: Squares) -> Squares {
        Squares([self.0[0] | other.0[0], self.0[1] | other.0[1]])
    }
}

impl Not for Squares {
    type Output = Squares;

    fn not(self) -> Squares {
        Squares(self.0.map(Not::not))
    }
}

#[test]
fn agrees_with_the_known_values() {
    let reach = Vec::from_iter(attacks(7, true).iter().map(|set| set.0[0]));
    let mut counts = [0; 3];
    let all = (1 << 49) - 1;
    irredundant(&reach, (&mut Vec::new(), 0), all, all, all, &mut counts);
    assert_eq!(counts, [4_230_944, 1_408_654, 1_023_698]);
    assert_eq!([5, 6].map(|size| count_covers(10, &attacks(10, false), size, |_| true)), [0, 216]);
}
