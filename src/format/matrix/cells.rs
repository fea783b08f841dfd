//! Records, the cells in them, and what a cell means.

use std::borrow::Cow;

use crate::format::ReadError;
use crate::format::input::{LONGEST_LINE, Lines, is_comment, is_space, trim};

/// A line that is not blank, or several if a quoted cell holds line ends.
pub(super) struct Record {
    pub line: usize,
    pub text: String,
}

impl Record {
    pub fn read(lines: &mut Lines<'_>) -> Result<Option<Record>, ReadError> {
        let mut record = loop {
            match lines.next()? {
                None => return Ok(None),
                Some((_, text)) if trim(text).is_empty() => {}
                Some((line, text)) => break Record { line, text: text.to_owned() },
            }
        };
        let mut open = !record.is_comment() && ends_in_quotes(&record.text, false);
        while open {
            let Some((_, text)) = lines.next()?.filter(|_| record.text.len() < LONGEST_LINE) else {
                return Err(ReadError::at(record.line, "a quotation mark is never closed"));
            };
            open = ends_in_quotes(text, true);
            record.text.extend([" ", text]);
        }
        Ok(Some(record))
    }

    pub fn is_comment(&self) -> bool {
        let start = self.text.trim_start_matches(is_space);
        is_comment(start) || start.strip_prefix('#').is_some_and(|rest| !is_sheet_error(rest))
    }
}

/// Whether the text after a `#` makes it a spreadsheet's error value, such as `#REF!` or `#N/A`.
fn is_sheet_error(rest: &str) -> bool {
    let cell = rest.split([',', ';', '\t', ' ']).next().unwrap_or(rest);
    let is_code = |code: &str| code.chars().all(|c| c.is_uppercase() || matches!(c, '/' | '0'));
    matches!(cell, "N/A" | "NV" | "N/D") || cell.strip_suffix(['!', '?']).is_some_and(is_code)
}

/// Whether a quoted cell is still open at the end of a line, whatever the separator is.
fn ends_in_quotes(line: &str, mut open: bool) -> bool {
    if !line.contains('"') {
        return open;
    }
    // A mark opens a cell at its start, or straight after the first of a doubled pair.
    let mut may_open = true;
    for character in line.chars() {
        if character == '"' && (open || may_open) {
            open = !open;
            may_open = true;
        } else {
            may_open = matches!(character, ',' | ';') || is_space(character);
        }
    }
    open
}

/// What stands between two cells.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Separator {
    /// One ASCII character.
    Mark(u8),
    /// Any run of spaces, so that no cell is blank.
    Spaces,
}

impl Separator {
    /// The cells of a record, without their quotes and the spaces round them.
    pub fn split(self, text: &str) -> impl Iterator<Item = Cow<'_, str>> {
        let mut rest = Some(if self == Separator::Spaces { trim(text) } else { text });
        std::iter::from_fn(move || {
            let text = rest?.trim_start_matches(|c| match self {
                Separator::Mark(mark) => is_space(c) && c != char::from(mark),
                Separator::Spaces => is_space(c),
            });
            let from = quoted_length(text);
            let end = match self {
                Separator::Mark(mark) => text[from..].bytes().position(|byte| byte == mark),
                Separator::Spaces => text[from..].find(is_space),
            };
            let (cell, tail) = text.split_at(end.map_or(text.len(), |end| from + end));
            let mut tail = tail.chars();
            rest = tail.next().map(|_| tail.as_str());
            Some(match trim(cell) {
                cell if from > 0 && cell.len() == from => {
                    Cow::Owned(trim(&cell[1..from - 1]).replace("\"\"", "\""))
                }
                cell => Cow::Borrowed(cell),
            })
        })
    }
}

/// The length of the quoted text at the start, with its marks, or 0 if there is none.
fn quoted_length(text: &str) -> usize {
    let mut length = 0;
    while let Some(close) = text[length..].strip_prefix('"').and_then(|inner| inner.find('"')) {
        length += close + 2;
    }
    length
}

/// Truth values, as spreadsheets write them in English, German, French, Spanish and Italian.
const TRUE: [&str; 5] = ["true", "wahr", "vrai", "verdadero", "vero"];
const FALSE: [&str; 4] = ["false", "falsch", "faux", "falso"];

/// The value of a cell that is some spelling of 0 or 1.
#[inline]
pub(super) fn bit(cell: &str) -> Option<bool> {
    let among = |words: &[&str]| words.iter().any(|word| word.eq_ignore_ascii_case(cell));
    match cell {
        "0" | "0.0" | "0.000000000000000000e+00" => Some(false),
        "1" | "1.0" | "1.000000000000000000e+00" => Some(true),
        _ if among(&FALSE) => Some(false),
        _ if among(&TRUE) => Some(true),
        // `001` is more likely three cells than one.
        _ if matches!(cell.as_bytes(), [b'0', b'0'..=b'9', ..]) => None,
        _ => number(cell).filter(|&value| value == 0.0 || value == 1.0).map(|value| value == 1.0),
    }
}

/// The value of a cell that is a number, with a decimal point or a decimal comma.
pub(super) fn number(cell: &str) -> Option<f64> {
    let value: Option<f64> = match cell.split_once(',') {
        Some((whole, fraction)) if !whole.is_empty() && !fraction.is_empty() => {
            format!("{whole}.{fraction}").parse().ok()
        }
        _ => cell.parse().ok(),
    };
    value.filter(|value| value.is_finite())
}
