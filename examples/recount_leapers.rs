//! Confirms the values for leapers in `docs/results.md` by a plain search, with no part of the crate.
//!
//! `recount_leapers minimal 1 2 6` counts the minimal dominating sets of knights, which leap 1 by 2, on 6x6.
//! `recount_leapers total 2 3 8` counts the smallest total dominating sets of zebras on 8x8.

/// A set of the squares of a board of up to 11x11.
type Squares = u128;

fn members(mut set: Squares) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let square = (set != 0).then_some(set.trailing_zeros() as usize)?;
        set &= set - 1;
        Some(square)
    })
}

/// By square: those that a piece there attacks, and with `own` that square too.
fn attacks(legs: (usize, usize), n: usize, own: bool) -> Vec<Squares> {
    let hits = |a: usize, b: usize| {
        let up = (a / n).abs_diff(b / n);
        let right = (a % n).abs_diff(b % n);
        (up, right) == legs || (right, up) == legs || own && a == b
    };
    (0..n * n).map(|a| (0..n * n).filter(|&b| hits(a, b)).map(|b| 1 << b).sum()).collect()
}

/// Counts the minimal ways to cover the open squares with up to `left` more pieces, on allowed squares.
/// Each piece so far has some `private` squares, and must keep one.
fn covers(
    reach: &[Squares],
    open: Squares,
    mut allowed: Squares,
    left: u32,
    private: &[Squares],
) -> u64 {
    let Some(choices) =
        members(open).map(|square| reach[square] & allowed).min_by_key(|all| all.count_ones())
    else {
        return 1;
    };
    // Squares of which no piece reaches two need a piece each.
    let mut needed = 0;
    let mut taken = 0;
    for square in members(open) {
        if reach[square] & allowed & taken == 0 {
            needed += 1;
            taken |= reach[square];
        }
    }
    if needed > left {
        return 0;
    }
    let mut count = 0;
    for piece in members(choices) {
        allowed &= !(1 << piece);
        let mut private: Vec<Squares> = private.iter().map(|own| own & !reach[piece]).collect();
        private.push(reach[piece] & open);
        if !private.contains(&0) {
            count += covers(reach, open & !reach[piece], allowed, left - 1, &private);
        }
    }
    count
}

fn minimal_dominating(legs: (usize, usize), n: usize) -> u64 {
    let all = (1 << (n * n)) - 1;
    covers(&attacks(legs, n, true), all, all, u32::MAX, &[])
}

/// The least size, and the count, if there is such a set. A piece attacks squares of one colour only, so
/// the two colours are covered apart.
fn least_total_dominating(legs: (usize, usize), n: usize) -> Option<(u32, u64)> {
    let reach = attacks(legs, n, false);
    let [dark, light] = [0, 1].map(|colour| {
        let open = (0..n * n).filter(|a| (a / n + a % n) % 2 == colour).map(|a| 1 << a).sum();
        let mut counts =
            (0..=(n * n) as u32).map(|size| (size, covers(&reach, open, !0, size, &[])));
        counts.find(|&(_, count)| count > 0)
    });
    Some((dark?.0 + light?.0, dark?.1 * light?.1))
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let words: Vec<String> = std::env::args().skip(1).collect();
    let numbers =
        words.iter().skip(1).map(|word| word.parse()).collect::<Result<Vec<usize>, _>>()?;
    match (words.first().map(String::as_str), &numbers[..]) {
        (None, _) => println!("{}", minimal_dominating((1, 2), 6)),
        (Some("minimal"), &[a, b, n @ 1..=11]) => println!("{}", minimal_dominating((a, b), n)),
        (Some("total"), &[a, b, n @ 1..=11]) => match least_total_dominating((a, b), n) {
            Some((size, count)) => println!("{count} sets of {size} pieces"),
            None => println!("none"),
        },
        _ => return Err("ask for minimal or total, then two legs, and a side up to 11".into()),
    }
    Ok(())
}

#[test]
fn agrees_with_the_known_values() {
    assert_eq!([4, 5, 6].map(|n| minimal_dominating((1, 2), n)), [243, 2686, 161_458]);
    assert_eq!(
        [6, 7, 8].map(|n| least_total_dominating((2, 3), n).unwrap().1),
        [144, 11_616, 30_976]
    );
}
