//! The name that a misspelt one was probably meant to be.

/// Longer names are not measured for edits, which takes time quadratic in their length.
const LONGEST: usize = 40;

/// Only this many names are measured for edits. Every name is compared for case.
const MOST_MEASURED: usize = 200_000;

/// A name that differs from `wrong` only in case, or else the first of those fewest edits away.
pub(super) fn nearest<'n>(
    wrong: &str,
    names: impl Iterator<Item = &'n str> + Clone,
) -> Option<&'n str> {
    fn folded(name: &str) -> impl Iterator<Item = char> {
        name.chars().flat_map(char::to_lowercase)
    }
    if let Some(name) = names.clone().find(|name| folded(name).eq(folded(wrong))) {
        return Some(name);
    }
    let length = wrong.chars().count();
    // One edit turns any single character into any other, which tells nothing.
    let allowed = match length {
        2..=5 => 1,
        6..=LONGEST => 2,
        _ => return None,
    };
    let wrong: String = folded(wrong).collect();
    names
        .filter(|name| name.chars().count().abs_diff(length) <= allowed)
        .take(MOST_MEASURED)
        .map(|name| (strsim::osa_distance(&wrong, &name.to_lowercase()), name))
        .filter(|&(edits, _)| edits <= allowed)
        .min_by_key(|&(edits, _)| edits)
        .map(|(_, name)| name)
}
