//! One line of DLX text: the items, or an option.

use super::{dialects, hides_a_cost, suggest};
use crate::Bounds;
use crate::format::draft::Draft;
use crate::format::error::quote;
use crate::format::input::{cost, is_comment, is_integer, natural, number, words};
use crate::problem::Item;

pub(super) fn read_items(draft: &mut Draft, text: &str) -> Result<(), String> {
    let words = words(text).take_while(|&word| word != "//");
    draft.reserve(words.clone().filter(|&word| word != "|").count())?;
    let has_one_bar = words.clone().flat_map(|word| word.matches('|')).count() == 1;
    let mut primary = true;
    for word in words {
        match word.split_once('|') {
            Some((before, after))
                if before.is_empty() || has_one_bar && dialects::is_name(before) =>
            {
                if !std::mem::replace(&mut primary, false) {
                    return Err(
                        "the line of items has a second `|`; a comment here needs `//`".into()
                    );
                }
                read_item(draft, before, true)?;
                read_item(draft, after, false)?;
            }
            _ => read_item(draft, word, primary)?,
        }
    }
    Ok(())
}

fn read_item(draft: &mut Draft, word: &str, primary: bool) -> Result<(), String> {
    let (bounds, name) = match (word.split_once('|'), dialects::trailing_bounds(word)) {
        _ if word.is_empty() => return Ok(()),
        (Some((bounds, name)), _) => (Some(read_bounds(word, bounds)?), name),
        (None, Some((name, lower, upper))) => (Some((lower..=upper).into()), name),
        (None, None) => (None, word),
    };
    let fault = |fault| Err(format!("{}{fault}", quote(word)));
    let item = match bounds.map(Bounds::item) {
        None if primary => Item::ONCE,
        None => Item::SECONDARY,
        Some(_) if !primary => return fault(": a secondary item takes no bounds"),
        Some(None) => return fault(" has a lower bound above its upper bound"),
        Some(Some(item)) => item,
    };
    if name.is_empty() {
        fault(" has bounds but no name; `|` alone needs spaces")
    } else if name.contains([':', '|']) {
        fault(": an item's name cannot hold `:` or `|`; the first line lists the items")
    } else if is_comment(name) {
        fault(" is no name; a comment needs a space after `//`")
    } else {
        draft.declare(name, item).map(drop)
    }
}

/// Reads the `2`, `1:3` or `1:` that stands before the bar in `word`.
fn read_bounds(word: &str, bounds: &str) -> Result<Bounds, String> {
    let (lower, upper) = bounds.split_once(':').unwrap_or((bounds, bounds));
    match (natural(lower), natural(upper)) {
        (Some(lower), Some(upper)) => Ok((lower..=upper).into()),
        (Some(lower), None) if upper.is_empty() => Ok((lower..).into()),
        _ => Err(format!(
            "{}: bounds read `2|name`, `1:3|name` or `1:|name`, and the `|` before the secondary \
             items needs a space before it",
            quote(word)
        )),
    }
}

pub(super) fn read_option(draft: &mut Draft, line: usize, text: &str) -> Result<(), String> {
    let mut total = 0i128;
    let mut words = words(text).take_while(|word| !word.starts_with("//"));
    draft.prefetch(words.clone().map(|word| split_colour(word).0));
    while let Some(word) = words.next() {
        if word == "|" {
            read_remark(draft, line, words)?;
            break;
        } else if let Some(digits) = word.strip_prefix('|').or_else(|| priced(draft, word)) {
            total += i128::from(cost(digits)?);
        } else {
            read_entry(draft, word)?;
        }
    }
    let total = total.try_into().map_err(|_| "the sum of the costs does not fit in 64 bits")?;
    draft.end_option(line, total)
}

/// The number in miniexact's `$7`, unless that is the name of an item.
fn priced<'w>(draft: &Draft, word: &'w str) -> Option<&'w str> {
    word.strip_prefix('$').filter(|rest| number(rest).is_some() && draft.find(word).is_none())
}

fn read_entry(draft: &mut Draft, word: &str) -> Result<(), String> {
    let (name, colour) = split_colour(word);
    let Some(item) = draft.find(name) else {
        let Some((item, amount)) = split_amount(draft, name) else {
            return Err(unknown(draft, name));
        };
        return match (natural(amount), colour) {
            (Some(amount), None) => draft.term(item, amount as u64),
            (Some(_), Some(_)) => Err(format!("{} has both an amount and a colour", quote(word))),
            (None, _) => Err(format!("{}: an amount is a whole number, as in `a*3`", quote(word))),
        };
    };
    match colour {
        Some("") => Err(format!("{} has no colour after its colon", quote(word))),
        Some(colour) if hides_a_cost(colour) => {
            Err(format!("{} has `|` in its colour; a cost needs a space before it", quote(word)))
        }
        _ => draft.entry(item, colour),
    }
}

/// The item and the `3` of `a*3`.
fn split_amount<'w>(draft: &Draft, word: &'w str) -> Option<(u32, &'w str)> {
    let (name, amount) = word.rsplit_once('*')?;
    Some((draft.find(name)?, amount))
}

fn names_an_item(draft: &Draft, word: &str) -> bool {
    let name = split_colour(word).0;
    draft.find(name).is_some() || split_amount(draft, name).is_some()
}

fn split_colour(word: &str) -> (&str, Option<&str>) {
    match word.bytes().position(|byte| byte == b':') {
        Some(colon) => (&word[..colon], Some(&word[colon + 1..])),
        None => (word, None),
    }
}

/// Takes what follows a lone bar in an option as a comment, if it is several words of which none
/// could be meant as an item or a cost.
fn read_remark<'w>(
    draft: &mut Draft,
    line: usize,
    words: impl Iterator<Item = &'w str>,
) -> Result<(), String> {
    let words: Vec<&str> = words.collect();
    let Some(&first) = words.first() else { return Ok(()) };
    let is_entry = |word: &&str| {
        names_an_item(draft, word) || split_colour(word).1.is_some_and(|colour| !colour.is_empty())
    };
    let is_cost = |word: &&str| word.strip_prefix('|').and_then(number).is_some();
    let doubtful = words.iter().copied().find(|word| is_entry(word) || is_cost(word));
    if let Some(word) = doubtful.or((words.len() == 1 || is_integer(first)).then_some(first)) {
        return Err(format!(
            "{} follows a lone `|`; write an item with no bar, a cost as `|7`, and a comment \
             after `//`",
            quote(word)
        ));
    }
    draft.warn(line, "the text after `|` is read as a comment");
    Ok(())
}

/// Whether a comment would be an option if its first word, a cost, stood last.
pub(super) fn is_option_after_cost(draft: &Draft, text: &str) -> bool {
    let is_cost = |word: &str| word.strip_prefix('|').and_then(number).is_some();
    let mut items = words(text).take_while(|w| !w.starts_with("//")).filter(|w| !is_cost(w));
    words(text).next().is_some_and(is_cost)
        && items.clone().next().is_some()
        && items.all(|word| names_an_item(draft, word))
}

#[cold]
fn unknown(draft: &Draft, name: &str) -> String {
    let names = draft.names().iter();
    let is_foreign_comment = |word: &str| word.starts_with(['#', '%', ';']);
    let advice = if name.contains('|') {
        "; a cost needs a space before its `|`, and bounds belong on the line of items".into()
    } else if name.contains([',', ';']) {
        "; items are parted by spaces (is this a matrix?)".into()
    } else if let Some(near) = suggest::nearest(name, names.clone()) {
        format!("; did you mean {}?", quote(near))
    } else if is_foreign_comment(name) || names.take(1).any(is_foreign_comment) {
        "; a comment begins with `|` or `//`, and the first other line lists the items".into()
    } else {
        "; the first line that is not a comment must list every item".into()
    };
    format!("unknown item {}{advice}", quote(name))
}
