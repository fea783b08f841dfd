//! The DLX text of the packages xcover and miniexact, where it differs from Knuth's.

use foldhash::HashSet;

use crate::format::input::{is_comment, natural, words};

/// Whether a line may be one of xcover's comments, or may open miniexact's list of items. Either
/// could be Knuth's line of items too.
pub(super) fn is_doubtful(first_word: &str) -> bool {
    first_word.starts_with(['/', '<'])
}

/// Whether `text` is an option over the names on the line `items`, which settles that doubt.
pub(super) fn is_option_over(items: &str, text: &str) -> bool {
    let names: HashSet<_> = words(items).filter_map(|word| word.rsplit('|').next()).collect();
    let mut entries = words(text).take_while(|word| !is_comment(word));
    let is_named = |name: &str| {
        names.contains(name) || name.rsplit_once('*').is_some_and(|(name, _)| names.contains(name))
    };
    entries.all(|word| word.split(':').next().is_some_and(is_named))
}

/// Whether the text before a bar is a name that xcover lets touch it, and no attempt at bounds.
pub(super) fn is_name(text: &str) -> bool {
    !text.contains(':') && !text.chars().all(|c| c.is_ascii_digit() || "+-.,;".contains(c))
}

/// The name and the bounds in miniexact's `a:1;3`, `a:1:3` or `a:2`.
pub(super) fn trailing_bounds(word: &str) -> Option<(&str, usize, usize)> {
    let (name, bounds) = word.split_once(':')?;
    let (lower, upper) = match bounds.split_once([';', ':']) {
        Some(pair) => pair,
        // `1:3` is more likely Knuth's bounds, parted from their name.
        None if natural(name).is_some() => return None,
        None => (bounds, bounds),
    };
    Some((name, natural(lower)?, natural(upper)?))
}

/// Whether a line is a header such as `p xcc 2 1` or `p hs 5 3`, which belongs to another format.
pub(super) fn is_foreign_header(text: &str) -> bool {
    let words: Vec<_> = words(text).take(5).collect();
    matches!(words[..], ["p", "xc" | "xcc" | "hs" | "ds" | "tw" | "edge" | "col" | "cnf", m, n]
        if natural(m).and(natural(n)).is_some())
}
