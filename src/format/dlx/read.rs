//! Reading DLX text.

use std::io::Read;

use super::index::Index;
use super::{hides_a_cost, suggest};
use crate::format::draft::{Draft, check_size};
use crate::format::error::quote;
use crate::format::input::{Lines, is_comment, natural, words};
use crate::format::{Loaded, ReadError};
use crate::limits;
use crate::problem::{Item, UNBOUNDED};

/// Reads a problem in Knuth's [DLX text](crate::format#dlx-text), with colours, bounds and costs.
///
/// ```
/// let text = "
///     | One or two dishes, and one wine for all of them.
///     1:2|dish | wine
///     dish wine:white |12
///     dish wine:white |25
///     dish wine:red |22
/// ";
/// let menu = quadrille::format::read_dlx(text.as_bytes())?.into_problem();
/// assert!(menu.check(&[0, 1]).is_ok());
/// assert_eq!(menu.cost(2), Some(22));
/// # Ok::<(), quadrille::format::ReadError>(())
/// ```
///
/// # Errors
/// If the text is wrong or ambiguous, the problem is past the [`limits`], or `source` fails.
pub fn read_dlx(mut source: impl Read) -> Result<Loaded, ReadError> {
    read(Lines::new(&mut source))
}

fn read(mut lines: Lines<'_>) -> Result<Loaded, ReadError> {
    let mut draft = Draft::new();
    let (mut item_line, mut index) = (None, None);
    while let Some((line, text)) = lines.next()? {
        let Some(first) = words(text).next() else { continue };
        if is_comment(first) {
            if is_option_after_cost(&draft, text) {
                draft.warn(line, "read as a comment; if it is an option, put its cost last");
            }
        } else if item_line.is_some() {
            read_option(&mut draft, &mut index, line, text)
                .map_err(|cause| ReadError::at(line, cause))?;
        } else {
            read_items(&mut draft, line, text).map_err(|cause| ReadError::at(line, cause))?;
            (item_line, index) = (Some(line), Index::new(draft.names()));
        }
    }
    match item_line {
        Some(line) => Ok(draft.finish(line)),
        None => Err(ReadError::whole("there is no line of items, only comments or nothing")),
    }
}

fn read_items(draft: &mut Draft, line: usize, text: &str) -> Result<(), String> {
    let words = words(text).take_while(|&word| word != "//");
    check_size(words.clone().filter(|&word| word != "|").count(), 0, 0)?;
    let mut primary = true;
    for mut word in words {
        if let Some(rest) = word.strip_prefix('|') {
            if !std::mem::replace(&mut primary, false) {
                return Err("the line of items has a second `|`; a comment here needs `//`".into());
            }
            if is_integer(rest) {
                draft.warn(line, format_args!("{} is read as a secondary item", quote(word)));
            }
            word = rest;
        }
        let (item, name) = match word.split_once('|') {
            None if word.is_empty() => continue,
            None if primary => (Item { lo: 1, hi: 1, primary }, word),
            None => (Item::SECONDARY, word),
            Some((bounds, name)) if primary => (read_bounds(word, bounds)?, name),
            Some(_) => return Err(format!("{}: a secondary item takes no bounds", quote(word))),
        };
        if name.is_empty() {
            return Err(format!("{} has bounds but no name; `|` alone needs spaces", quote(word)));
        } else if name.contains([':', '|']) {
            return Err(format!(
                "{}: an item's name cannot hold `:` or `|`; the first line lists the items",
                quote(word)
            ));
        } else if is_comment(name) {
            return Err(format!("{} is no name; a comment needs a space after `//`", quote(name)));
        }
        draft.declare(name, item)?;
    }
    Ok(())
}

/// Reads the `2` or `1:3` that stands before the bar in `word`.
fn read_bounds(word: &str, bounds: &str) -> Result<Item, String> {
    let (lower, upper) = bounds.split_once(':').unwrap_or((bounds, bounds));
    let (Some(lower), Some(upper)) = (natural(lower), natural(upper)) else {
        return Err(format!(
            "{}: bounds read `2|name` or `1:3|name`, and the `|` before the secondary items needs \
             a space before it",
            quote(word)
        ));
    };
    if lower > upper {
        return Err(format!("{} has a lower bound above its upper bound", quote(word)));
    }
    // As in a builder, all bounds that no problem can reach mean the same.
    let hi = if upper > limits::OPTIONS { UNBOUNDED } else { upper as u32 };
    Ok(Item { lo: lower.min(limits::OPTIONS + 1) as u32, hi, primary: true })
}

fn read_option(
    draft: &mut Draft,
    index: &mut Option<Index>,
    line: usize,
    text: &str,
) -> Result<(), String> {
    let mut total = 0i128;
    let mut words = words(text);
    if let Some(index) = index {
        index.prefetch(words.clone().take(256).map(|word| split_colour(word).0));
    }
    while let Some(word) = words.next() {
        if word.starts_with("//") {
            break;
        } else if word == "|" {
            read_remark(draft, line, words.next())?;
            break;
        } else if let Some(cost) = word.strip_prefix('|') {
            total += i128::from(read_cost(cost)?);
        } else {
            read_entry(draft, index.as_ref(), word)?;
        }
    }
    let total = total.try_into().map_err(|_| "the sum of the costs does not fit in 64 bits")?;
    draft.end_option(line, total)
}

fn read_entry(draft: &mut Draft, index: Option<&Index>, word: &str) -> Result<(), String> {
    let (name, colour) = split_colour(word);
    let item = index.and_then(|index| index.get(name));
    let item = item.or_else(|| draft.names().get_index_of(name).map(|item| item as u32));
    let Some(item) = item else { return Err(unknown(draft, name)) };
    match colour {
        Some("") => Err(format!("{} has no colour after its colon", quote(word))),
        Some(colour) if hides_a_cost(colour) => {
            Err(format!("{} has `|` in its colour; a cost needs a space before it", quote(word)))
        }
        _ => draft.entry(item, colour),
    }
}

fn split_colour(word: &str) -> (&str, Option<&str>) {
    match word.bytes().position(|byte| byte == b':') {
        Some(colon) => (&word[..colon], Some(&word[colon + 1..])),
        None => (word, None),
    }
}

fn read_cost(cost: &str) -> Result<i64, String> {
    cost.parse().map_err(|_| match is_integer(cost) {
        true => format!("the cost {} does not fit in 64 bits", quote(cost)),
        false => format!("a cost is a whole number, as in `|7`, and {} is not", quote(cost)),
    })
}

/// Takes what follows a lone bar in an option as a comment, unless it could be meant otherwise.
fn read_remark(draft: &mut Draft, line: usize, first: Option<&str>) -> Result<(), String> {
    let Some(word) = first else { return Ok(()) };
    if draft.names().contains(split_colour(word).0) || is_integer(word) {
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
fn is_option_after_cost(draft: &Draft, text: &str) -> bool {
    let is_cost = |word: &str| word.strip_prefix('|').is_some_and(is_integer);
    let mut items = words(text).take_while(|w| !w.starts_with("//")).filter(|w| !is_cost(w));
    words(text).next().is_some_and(is_cost)
        && items.clone().next().is_some()
        && items.all(|word| draft.names().contains(split_colour(word).0))
}

fn is_integer(word: &str) -> bool {
    natural(word.strip_prefix(['-', '+']).unwrap_or(word)).is_some()
}

#[cold]
fn unknown(draft: &Draft, name: &str) -> String {
    let names = draft.names().iter().map(String::as_str);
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
