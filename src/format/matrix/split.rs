//! From lines to rows.

use std::collections::VecDeque;

use csv_core::{ReadRecordResult, ReaderBuilder};

use super::row::Row;
use crate::format::ReadError;
use crate::format::input::{LONGEST_LINE, Lines, is_comment, is_space, trim, words};
use crate::limits;

/// The first lines, which show the separator.
const SAMPLE_LINES: usize = 64;

const UNENDING: &str = "a quotation mark is never closed, or the row is past the limits";

/// A CSV parser for one separator. A space stands for any run of spaces.
pub(super) struct Splitter {
    separator: u8,
    csv: csv_core::Reader,
}

impl Splitter {
    pub fn new(separator: u8) -> Splitter {
        Splitter { separator, csv: ReaderBuilder::new().delimiter(separator).build() }
    }

    /// The cells of one line, or none if it leaves a quotation open.
    pub fn split(&mut self, line: usize, text: &str) -> Row {
        let mut row = Row { line, ..Row::default() };
        if !self.extend(&mut row, text) {
            self.csv.reset();
            row.ends.clear();
        }
        row
    }

    /// Adds a line to a row, and returns whether that ends it.
    fn extend(&mut self, row: &mut Row, text: &str) -> bool {
        let mark = char::from(self.separator);
        let text = if mark == ' ' {
            words(text).collect::<Vec<_>>().join(" ") + "\n"
        } else if !text.contains('"') {
            [text, "\n"].concat()
        } else {
            // People put a space between the separator and a quotation mark.
            let parts = text.split('"').map(|part| {
                let tight = part.trim_end_matches(|c| c != mark && is_space(c));
                if tight.is_empty() || tight.ends_with(mark) { tight } else { part }
            });
            parts.collect::<Vec<_>>().join("\"") + "\n"
        };
        let width = row.width();
        let marks = text.bytes().filter(|&b| b == self.separator).count();
        // A row that is wider than any problem is cut short here, and so never ends.
        row.ends.resize((width + marks).min(limits::ITEMS) + 2, 0);
        let mut out = vec![0; text.len() + 1];
        let (result, _, bytes, cells) =
            self.csv.read_record(text.as_bytes(), &mut out, &mut row.ends[width..]);
        row.text.push_str(str::from_utf8(&out[..bytes]).unwrap_or_default());
        row.ends.truncate(width + cells);
        result == ReadRecordResult::Record
    }
}

/// The rows of a file. Blank lines are none, and a quoted cell may hold line ends.
pub(super) struct Rows<'r> {
    /// The lines that showed the separator, which come before the rest.
    sample: VecDeque<(usize, String)>,
    lines: Lines<'r>,
    pub splitter: Splitter,
}

impl<'r> Rows<'r> {
    /// The separator is the tab, semicolon or comma that finds the most values, or else spaces.
    pub fn new(mut lines: Lines<'r>) -> Result<Rows<'r>, ReadError> {
        let mut sample = VecDeque::new();
        while sample.len() < SAMPLE_LINES {
            let Some((line, text)) = lines.next()? else { break };
            match declared_separator(text) {
                Some(mark) if sample.is_empty() => {
                    return Ok(Rows { sample, lines, splitter: Splitter::new(mark) });
                }
                _ if trim(text).is_empty() => {}
                _ => sample.push_back((line, text.to_owned())),
            }
        }
        let split_by = |mark: u8| -> Vec<Row> {
            let mut splitter = Splitter::new(mark);
            sample.iter().map(|(line, text)| splitter.split(*line, text)).collect()
        };
        let values = |rows: &[Row]| -> usize {
            rows.iter().filter(|row| row.is_values()).map(Row::bits).sum()
        };
        let cells = |rows: &[Row]| -> usize { rows.iter().map(Row::width).sum() };
        let marks = [b',', b';', b'\t'].map(|mark| (mark, split_by(mark)));
        let best = marks.iter().max_by_key(|(_, rows)| (values(rows), cells(rows)));
        let (mark, marked) = best.expect("there are three marks");
        let spaced = split_by(b' ');
        // Spaces may stand beside a mark, or in a label, so they must find what the mark does not.
        let finds_more = |(spaced, marked): (&Row, &Row)| {
            spaced.bits() == spaced.width() && spaced.bits() > marked.bits()
        };
        let is_spaced = match values(marked) {
            0 => values(&spaced) > 0 || cells(marked) == marked.len(),
            _ => spaced.iter().zip(marked).any(finds_more),
        };
        Ok(Rows { sample, lines, splitter: Splitter::new(if is_spaced { b' ' } else { *mark }) })
    }

    pub fn next(&mut self) -> Result<Option<Row>, ReadError> {
        let mut open: Option<Row> = None;
        loop {
            let held = self.sample.pop_front();
            let held = held.as_ref().map(|(line, text)| (*line, &text[..]));
            let next = if held.is_some() { held } else { self.lines.next()? };
            let (mut row, text) = match (open.take(), next) {
                (None, None) => return Ok(None),
                (None, Some((_, text))) if trim(text).is_empty() => continue,
                (None, Some((line, text))) if begins_comment(text) => {
                    let comment = Some(text.trim_start_matches(is_space).into());
                    return Ok(Some(Row { comment, ..self.splitter.split(line, text) }));
                }
                (None, Some((line, text))) => (Row { line, ..Row::default() }, text),
                (Some(row), Some((_, text))) if row.text.len() < LONGEST_LINE => (row, text),
                (Some(row), _) => return Err(ReadError::at(row.line, UNENDING)),
            };
            if self.splitter.extend(&mut row, text) {
                return Ok(Some(row));
            }
            open = Some(row);
        }
    }
}

/// The separator that a line such as `sep=;` declares.
fn declared_separator(text: &str) -> Option<u8> {
    let (key, rest) = text.trim_start_matches(['\u{FEFF}', '"']).split_at_checked(4)?;
    let mark = rest.bytes().next().filter(|&mark| mark.is_ascii() && !b"|\"".contains(&mark));
    mark.filter(|_| key.eq_ignore_ascii_case("sep="))
}

/// Whether a line begins as a comment, and not with a spreadsheet's error such as `#REF!`.
fn begins_comment(text: &str) -> bool {
    let text = text.trim_start_matches(is_space);
    let Some(rest) = text.strip_prefix('#') else { return is_comment(text) };
    let cell = rest.split([',', ';', '\t', ' ']).next().unwrap_or(rest);
    let is_code = |code: &str| code.chars().all(|c| c.is_uppercase() || matches!(c, '/' | '0'));
    !matches!(cell, "N/A" | "NV" | "N/D") && !cell.strip_suffix(['!', '?']).is_some_and(is_code)
}
