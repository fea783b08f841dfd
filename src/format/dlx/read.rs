//! Reading DLX text: which lines are comments, and which one lists the items.

use std::io::Read;

use super::line::{is_option_after_cost, read_items, read_option};
use super::{brackets, dialects};
use crate::format::draft::Draft;
use crate::format::input::{Lines, is_comment, is_integer, trim, words};
use crate::format::{Loaded, ReadError};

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
/// If the text is wrong or ambiguous, the problem is past the [`limits`](crate::limits), or
/// `source` fails.
pub fn read_dlx(mut source: impl Read) -> Result<Loaded, ReadError> {
    read(Lines::new(&mut source)?)
}

fn read(mut lines: Lines<'_>) -> Result<Loaded, ReadError> {
    let mut reader = Reader { draft: Draft::new(), item_line: None, like_a_cost: None };
    // The first lines, while it is in doubt whether they are Knuth's.
    let mut held: Vec<(usize, String)> = Vec::new();
    let mut doubtful_line = None;
    while let Some((line, text)) = lines.next()? {
        let Some(first) = words(text).next() else { continue };
        if is_comment(first) {
            if is_option_after_cost(&reader.draft, text) {
                let cause = "this may be a comment or an option: begin a comment with `//`, and \
                    put an option's cost last";
                return Err(ReadError::at(line, cause));
            }
            continue;
        }
        if let Some((start, items)) = held.first() {
            let is_bracket = items.starts_with('<');
            if !is_bracket && first.starts_with('/') {
                // Comments come in runs, and the line after the run decides.
            } else if dialects::is_option_over(items, text) {
                doubtful_line = (!is_bracket || words(items).next() == Some("<")).then_some(*start);
                for (line, text) in held.drain(..) {
                    reader.take(line, &text)?;
                }
            } else if is_bracket {
                held.push((line, text.into()));
                return brackets::read(&held, lines);
            } else {
                reader.draft.warn(*start, "read as a comment, since no option over it follows");
                held.clear();
            }
        }
        if reader.item_line.is_none() && dialects::is_doubtful(first) {
            held.push((line, trim(text).into()));
        } else {
            reader.take(line, text)?;
        }
    }
    if held.first().is_some_and(|(_, text)| text.starts_with('<') && text.contains(';')) {
        return brackets::read(&held, lines);
    }
    for (line, text) in &held {
        reader.take(*line, text)?;
    }
    if let Some(line) = doubtful_line.filter(|_| !reader.draft.is_held(0)) {
        let cause = "no option covers the first word, so this may not be the line of items; a \
            comment begins with `//`, and after `< ITEMS >` each option ends in `;`";
        return Err(ReadError::at(line, cause));
    }
    let Some(line) = reader.item_line else {
        return Err(ReadError::whole("there is no line of items, only comments or nothing"));
    };
    if let Some(item) = reader.like_a_cost.filter(|&item| !reader.draft.is_held(item)) {
        let name = reader.draft.names().get(item);
        let cause = format!(
            "`|{name}` may be a cost or a secondary item: the first line lists the items, and \
             `| {name}` declares one"
        );
        return Err(ReadError::at(line, cause));
    }
    reader.draft.finish(line)
}

struct Reader {
    draft: Draft,
    item_line: Option<usize>,
    /// A secondary item that was declared as `|7`.
    like_a_cost: Option<u32>,
}

impl Reader {
    /// Reads a line that is no comment.
    fn take(&mut self, line: usize, text: &str) -> Result<(), ReadError> {
        let read = if self.item_line.is_some() {
            read_option(&mut self.draft, line, text)
        } else if dialects::is_foreign_header(text) {
            Err("this is the header of another format; DLX text begins with its items".into())
        } else {
            self.item_line = Some(line);
            let read = read_items(&mut self.draft, text);
            let mut costs = words(text).filter_map(|word| word.strip_prefix('|'));
            self.like_a_cost = costs.find(|name| is_integer(name)).and_then(|n| self.draft.find(n));
            read
        };
        read.map_err(|cause| ReadError::at(line, cause))
    }
}
