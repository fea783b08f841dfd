//! Clauses that bound how many of some literals are true, in size linear in their number.
//!
//! A totaliser counts in unary, so that unit propagation sees every consequence of a bound, but it
//! takes about `n * k` clauses to count to `k`. Where that is too many, adders count in binary. So
//! they do for amounts.

use std::collections::VecDeque;

use super::clauses::{Clauses, Literal};

/// Up to this many literals, "at most one" is a clause for each pair.
const MOST_PAIRWISE: usize = 5;

/// A totaliser is used for counts up to this, and for higher ones while `n * k <= UNARY_CELLS`.
const UNARY_REACH: usize = 8;
const UNARY_CELLS: usize = 100_000;

/// The amounts of the true literals add up to something from `lo` to `hi`.
pub(super) fn sum_between(clauses: &mut Clauses<'_>, terms: &[(Literal, u64)], lo: u64, hi: u64) {
    let supply: u64 = terms.iter().map(|&(_, amount)| amount).sum();
    if lo > supply {
        clauses.add([]);
    } else if supply == terms.len() as u64 {
        let literals: Vec<_> = terms.iter().map(|&(literal, _)| literal).collect();
        between(clauses, &literals, lo as usize, hi.min(supply) as usize);
    } else if lo > 0 || hi < supply {
        add_up(clauses, terms, lo, hi.min(supply));
    }
}

/// From `lo` to `hi` of the literals are true.
fn between(clauses: &mut Clauses<'_>, literals: &[Literal], lo: usize, hi: usize) {
    let n = literals.len();
    if lo > n {
        return clauses.add([]);
    }
    let hi = hi.min(n);
    if reach(n, n - hi, n - lo) < reach(n, lo, hi) {
        let negated: Vec<_> = literals.iter().map(|&literal| -literal).collect();
        return between(clauses, &negated, n - hi, n - lo);
    }
    if lo == 1 {
        clauses.add(literals.iter().copied());
    }
    match hi {
        0 => {
            for &literal in literals {
                clauses.add([-literal]);
            }
        }
        1 => at_most_one(clauses, literals),
        _ if lo <= 1 && hi == n => {}
        _ if reach(n, lo, hi) <= UNARY_REACH.max(UNARY_CELLS / n) => {
            unary(clauses, literals, lo, hi)
        }
        _ => binary(clauses, literals, lo, hi),
    }
}

/// How far one must count to check the bounds.
fn reach(n: usize, lo: usize, hi: usize) -> usize {
    if hi < n { hi + 1 } else { lo }
}

/// Small groups exclude each other in pairs, and one new variable stands for a group in the next.
pub(super) fn at_most_one(clauses: &mut Clauses<'_>, literals: &[Literal]) {
    let mut group: Vec<Literal> = Vec::new();
    for (place, &literal) in literals.iter().enumerate() {
        if group.len() == 3 && group.len() + literals.len() - place > MOST_PAIRWISE {
            let any = clauses.fresh();
            for member in group.drain(..) {
                clauses.add([-member, any]);
            }
            group.push(any);
        }
        for &member in &group {
            clauses.add([-member, -literal]);
        }
        group.push(literal);
    }
}

fn unary(clauses: &mut Clauses<'_>, literals: &[Literal], lo: usize, hi: usize) {
    let floor = lo > 1;
    let ceiling = hi < literals.len();
    let total = totalise(clauses, literals, reach(literals.len(), lo, hi), floor, ceiling);
    if floor {
        clauses.add([total[lo - 1]]);
    }
    if ceiling {
        clauses.add([-total[hi]]);
    }
}

/// Literals of which number `i` says "more than `i` are true", for `i < reach`. For a `floor` it
/// is true only if that is so, and for a `ceiling` it is true whenever that is so.
fn totalise(
    clauses: &mut Clauses<'_>,
    literals: &[Literal],
    reach: usize,
    floor: bool,
    ceiling: bool,
) -> Vec<Literal> {
    if literals.len() == 1 {
        return literals.to_vec();
    }
    let (left, right) = literals.split_at(literals.len() / 2);
    let [left, right] = [left, right].map(|half| totalise(clauses, half, reach, floor, ceiling));
    let total: Vec<_> = (0..reach.min(literals.len())).map(|_| clauses.fresh()).collect();
    let below = |side: &[Literal], count: usize| count.checked_sub(1).map(|i| -side[i]);
    for i in 0..=left.len() {
        for j in 0..=right.len().min(total.len() - i) {
            if ceiling && i + j > 0 {
                let clause = [below(&left, i), below(&right, j), Some(total[i + j - 1])];
                clauses.add(clause.into_iter().flatten());
            }
            if floor && i + j < total.len() {
                let clause = [left.get(i).copied(), right.get(j).copied(), Some(-total[i + j])];
                clauses.add(clause.into_iter().flatten());
            }
        }
    }
    total
}

fn binary(clauses: &mut Clauses<'_>, literals: &[Literal], lo: usize, hi: usize) {
    let terms: Vec<_> = literals.iter().map(|&literal| (literal, 1)).collect();
    add_up(clauses, &terms, lo as u64, hi as u64);
}

/// The bounds must be at most the sum of all the amounts.
fn add_up(clauses: &mut Clauses<'_>, terms: &[(Literal, u64)], lo: u64, hi: u64) {
    let largest = terms.iter().fold(0, |largest, &(_, amount)| amount.max(largest));
    // The digits of the sum, lowest first. Adders reduce each column to one, and fill the next.
    let mut digits = Vec::new();
    let mut column = VecDeque::new();
    while !column.is_empty() || largest.unbounded_shr(digits.len() as u32) > 0 {
        let has_digit = |term: &&(Literal, u64)| term.1.unbounded_shr(digits.len() as u32) & 1 == 1;
        column.extend(terms.iter().filter(has_digit).map(|term| term.0));
        if column.is_empty() {
            let zero = clauses.fresh();
            clauses.add([-zero]);
            column.push_back(zero);
        }
        let mut carries = VecDeque::new();
        while column.len() > 1 {
            let inputs: Vec<_> = column.drain(..column.len().min(3)).collect();
            let (sum, carry) = add(clauses, &inputs);
            column.push_back(sum);
            carries.push_back(carry);
        }
        digits.push(column[0]);
        column = carries;
    }
    at_most(clauses, &digits, hi.into());
    // Inverting every digit reverses the order of the numbers.
    let inverted: Vec<_> = digits.iter().map(|&digit| -digit).collect();
    at_most(clauses, &inverted, !i128::from(lo));
}

/// The two binary digits of the sum of two or three literals.
fn add(clauses: &mut Clauses<'_>, inputs: &[Literal]) -> (Literal, Literal) {
    let sum = clauses.fresh();
    let carry = clauses.fresh();
    for set in 0..1u32 << inputs.len() {
        let has = |place: usize| set >> place & 1 == 1;
        let differs = inputs.iter().enumerate().map(|(place, &x)| if has(place) { -x } else { x });
        clauses.add(differs.clone().chain([if set.count_ones() % 2 == 1 { sum } else { -sum }]));
        // Any two true inputs make a carry, and there is none if all but one are false.
        if set.count_ones() == 2 {
            clauses
                .add(differs.clone().enumerate().filter(|x| has(x.0)).map(|x| x.1).chain([carry]));
        }
        if set.count_ones() == 1 {
            clauses.add(differs.enumerate().filter(|x| !has(x.0)).map(|x| x.1).chain([-carry]));
        }
    }
    (sum, carry)
}

/// The number with these digits is at most as many low digits of `bound`.
fn at_most(clauses: &mut Clauses<'_>, digits: &[Literal], bound: i128) {
    let is_one = |place: &usize| bound >> place & 1 == 1;
    for place in (0..digits.len()).filter(|place| !is_one(place)) {
        let higher = (place + 1..digits.len()).filter(is_one);
        clauses.add(higher.chain([place]).map(|place| -digits[place]));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Whether the clauses hold when the first `n` variables are the bits of `set`. Unit
    /// propagation must decide that.
    fn allows(text: &str, n: usize, set: u32) -> bool {
        let mut known: Vec<Literal> =
            (0..n as Literal).map(|v| (v + 1) * (i64::from(set >> v & 1) * 2 - 1)).collect();
        let clauses: Vec<Vec<Literal>> = text
            .lines()
            .map(|line| line.split(' ').map(|x| x.parse().unwrap()).filter(|&x| x != 0).collect())
            .collect();
        loop {
            let before = known.len();
            for clause in &clauses {
                let open: Vec<_> = clause.iter().filter(|&&x| !known.contains(&-x)).collect();
                match open[..] {
                    [] => return false,
                    [unit] if !known.contains(unit) => known.push(*unit),
                    _ => {}
                }
            }
            if known.len() == before {
                return true;
            }
        }
    }

    #[test]
    fn every_encoding_allows_exactly_the_counts_within_its_bounds() {
        for n in 1..=8 {
            let literals: Vec<_> = (0..n as u32).map(super::super::clauses::chosen).collect();
            for (lo, hi) in (0..=n).flat_map(|lo| (lo..=n).map(move |hi| (lo, hi))) {
                for encode in [between, binary] {
                    let mut text = Vec::new();
                    let mut clauses = Clauses::new(n, Some(&mut text));
                    encode(&mut clauses, &literals, lo, hi);
                    clauses.finish().unwrap();
                    let text = String::from_utf8(text).unwrap();
                    for set in 0..1u32 << n {
                        let within = (lo..=hi).contains(&(set.count_ones() as usize));
                        assert_eq!(allows(&text, n, set), within, "{lo}..={hi} of {n}: {set:b}");
                    }
                }
            }
        }
    }
}
