//! Which row is the header, and whether the first column holds labels.
//!
//! What cannot be 0s and 1s is taken for names. What can be both is refused.

use foldhash::HashSet;

use super::row::{Row, all_differ, bit, count_from};
use super::split::Splitter;
use crate::format::ReadError;
use crate::format::error::quote;
use crate::format::input::{natural, number};

const HEADER_FLAG: &str = "--header says whether this row holds names";
const INDEX_FLAG: &str = "--index says whether the first column holds row labels";

/// How a matrix begins: with some titles, and then perhaps a header.
pub(super) struct Top {
    pub titles: usize,
    pub has_header: bool,
}

/// Looks for the header among rows that are neither blank nor comments. `told` is `--header`.
pub(super) fn find_header(rows: &[&Row], told: Option<bool>) -> Result<Top, ReadError> {
    // The rows above the first that has a 0 or a 1 are text.
    let first = rows.iter().position(|row| row.bits() > 0).unwrap_or(rows.len());
    let is_narrow = rows.get(first).is_some_and(|row| row.width() <= 2);
    let names = rows[..first].iter().rposition(|row| row.filled().len() > 1).or_else(|| {
        let last = first.checked_sub(1)?;
        let is_lone = rows[last].start() == Some(rows[last].width() - 1);
        (is_narrow && is_lone && rows[last].width() == rows[first].width()).then_some(last)
    });
    let headless = Top { titles: first, has_header: false };
    let place = match (names, told) {
        (Some(place), Some(false)) if rows.get(first).is_none_or(|row| fits(rows[place], row)) => {
            return Err(not_a_bit(rows[place], &format!("and {HEADER_FLAG}")));
        }
        (_, Some(false)) => return Ok(headless),
        (Some(place), _) => place,
        (None, _) if first == rows.len() => return Ok(headless),
        (None, Some(true)) => first,
        (None, None) if is_numbered_header(rows[first], &rows[first + 1..])? => first,
        (None, None) => return Ok(headless),
    };
    match rows[..place].last() {
        Some(above) if above.filled().len() > 1 && fits(above, rows[place]) => {
            let cause = format!("so this row and line {} both look like the header", above.line);
            Err(not_a_bit(rows[place], &cause))
        }
        _ => Ok(Top { titles: place, has_header: true }),
    }
}

/// Whether a row of text has as many cells as the row below it.
fn fits(text: &Row, below: &Row) -> bool {
    text.filled().len() == below.filled().len()
}

/// Whether the first row that has a 0 or a 1 is a header all the same, such as pandas' `0,1,2`.
fn is_numbered_header(row: &Row, below: &[&Row]) -> Result<bool, ReadError> {
    let cells = row.filled();
    let numbers = if number(cells[0]).is_some() { &cells[..] } else { &cells[1..] };
    let labels: Vec<&str> = below.iter().map(|row| row.cell(0)).collect();
    let has_corner = row.start() == Some(1) && !below.is_empty() && all_differ(&labels);
    if row.has_amounts && row.is_values() && numbers.len() > 1 && all_differ(numbers) {
        return if has_corner { Ok(true) } else { Err(header_or_option(row)) };
    } else if !row.is_values() {
        let is_names = 2 * row.bits() < cells.len() || has_corner;
        if all_differ(&cells) && (is_names || count_from(0, numbers) || count_from(1, numbers)) {
            return Ok(true);
        }
        return Err(not_a_bit(row, &format!("and {HEADER_FLAG}")));
    }
    if !count_from(0, numbers) {
        // Its first cell may be a name and not a label, as in `,3,1`.
        return Ok(has_corner && bit(cells[0]).is_none());
    }
    let is_spelt_otherwise = |row: &&Row| row.filled().last().is_some_and(|c| natural(c).is_none());
    let is_over_numbers = numbers.len() < cells.len() && count_from(0, &labels);
    if has_corner || is_over_numbers || below.first().is_some_and(is_spelt_otherwise) {
        return Ok(true);
    } else if numbers.len() < cells.len() && labels.iter().all(|label| number(label).is_none()) {
        return Ok(false);
    }
    Err(header_or_option(row))
}

fn header_or_option(row: &Row) -> ReadError {
    ReadError::at(row.line, format!("this may be a header or an option: {HEADER_FLAG}"))
}

fn not_a_bit(row: &Row, sequel: &str) -> ReadError {
    let odd = row.filled().into_iter().rfind(|cell| row.value(cell).is_none()).unwrap_or_default();
    ReadError::at(row.line, format!("{} {}, {sequel}", quote(odd), row.complaint(odd)))
}

/// The header that NumPy writes as a comment, if the last one before `first` names every column.
pub(super) fn commented_header(head: &[Row], first: &Row, splitter: &mut Splitter) -> Option<Row> {
    let above = head.iter().rfind(|row| row.line < first.line && row.bits() == 0)?;
    let text = above.comment.as_ref()?.strip_prefix('#')?;
    let splits = [Splitter::new(b',').split(above.line, text), splitter.split(above.line, text)];
    splits.into_iter().find(|row| {
        let names = row.filled();
        row.width() == first.width() && names.len() + 1 >= row.width() && all_differ(&names)
    })
}

/// Whether a column of `rows` holds their labels. Its heading is `None` if there is no header.
pub(super) fn are_labels(
    rows: &[&Row],
    column: usize,
    heading: Option<&str>,
) -> Result<bool, ReadError> {
    let Some(first) = rows.first().filter(|row| row.width() > column + 1) else { return Ok(false) };
    let doubt = |what: &str| Err(ReadError::at(first.line, format!("{what}: {INDEX_FLAG}")));
    let cells: Vec<&str> = rows.iter().map(|row| row.cell(column)).collect();
    let texts = cells.iter().filter(|cell| !cell.is_empty() && first.value(cell).is_none()).count();
    if all_differ(&cells) {
        let counts_up = count_from(0, &cells) || count_from(1, &cells);
        // One stray cell among 0s and 1s is more likely a slip.
        let is_lone_word = cells.len() == 1 && number(cells[0]).is_none();
        if texts > 1 || texts == 1 && (counts_up || is_lone_word) || heading == Some("") {
            return Ok(true);
        } else if cells == ["0", "1"] || first.has_amounts && cells.len() > 1 {
            return doubt("the first column may number the rows, or be an item");
        }
        return Ok(false);
    }
    if texts < cells.len() {
        return match heading {
            Some("") if texts > 0 => Ok(true),
            Some("") => doubt("the first column has no heading, and may be labels or an item"),
            _ => Ok(false),
        };
    }
    // Labels that repeat may have a second part, such as the turn of a piece.
    let pairs: HashSet<_> =
        rows.iter().map(|row| (row.cell(column), row.cell(column + 1))).collect();
    if pairs.len() == rows.len() {
        let cause = "the labels repeat, so the second column may be a label or an item: remove it, \
            or give --index yes if only the first holds labels";
        return Err(ReadError::at(first.line, cause));
    }
    Ok(true)
}
