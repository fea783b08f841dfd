//! A row of cells, and what a cell means.

use foldhash::HashSet;

use crate::format::input::{BYTE_A0, natural, number, trim};

/// Truth values, as spreadsheets write them in English, German, French, Spanish and Italian.
const TRUE: [&str; 5] = ["true", "wahr", "vrai", "verdadero", "vero"];
const FALSE: [&str; 4] = ["false", "falsch", "faux", "falso"];

#[derive(Default)]
pub(super) struct Row {
    pub line: usize,
    /// The cells end to end, without their quotes, and where each ends.
    pub text: String,
    pub ends: Vec<usize>,
    /// The line as it was written, if it begins as a comment does.
    pub comment: Option<String>,
    /// Whether any whole number is a value, and not only 0 and 1.
    pub has_amounts: bool,
}

impl Row {
    pub fn width(&self) -> usize {
        self.ends.len()
    }

    /// A cell without the spaces round it. Past the end of the row, cells are blank.
    #[inline]
    pub fn cell(&self, column: usize) -> &str {
        let Some(&end) = self.ends.get(column) else { return "" };
        let start = if column == 0 { 0 } else { self.ends[column - 1] };
        match &self.text[start..end] {
            cell @ ("0" | "1") => cell,
            cell => trim(cell.trim_start_matches(BYTE_A0).trim_end_matches(BYTE_A0)),
        }
    }

    pub fn cells(&self) -> impl Iterator<Item = &str> {
        (0..self.width()).map(|column| self.cell(column))
    }

    /// The cells that are not blank.
    pub fn filled(&self) -> Vec<&str> {
        self.cells().filter(|cell| !cell.is_empty()).collect()
    }

    /// The first column that is not blank.
    pub fn start(&self) -> Option<usize> {
        self.cells().position(|cell| !cell.is_empty())
    }

    /// What one of its cells says, if it is a value.
    #[inline]
    pub fn value(&self, cell: &str) -> Option<u64> {
        if self.has_amounts { amount(cell) } else { bit(cell).map(u64::from) }
    }

    /// What is wrong with a cell that is no value.
    pub fn complaint(&self, cell: &str) -> &'static str {
        match amount(cell) {
            _ if self.has_amounts => "is not a whole number in plain digits",
            Some(_) => "is not 0 or 1 (--amounts reads it as an amount)",
            None => "is not 0 or 1",
        }
    }

    /// The number of cells that are values.
    pub fn bits(&self) -> usize {
        self.cells().filter_map(|cell| self.value(cell)).count()
    }

    /// Whether it is values, after at most one label.
    pub fn is_values(&self) -> bool {
        self.bits() > 0 && self.filled()[1..].iter().all(|cell| self.value(cell).is_some())
    }

    /// Whether it is neither blank nor a comment.
    pub fn is_content(&self) -> bool {
        self.comment.is_none() && self.start().is_some()
    }

    /// Whether it is a comment that could also be a row, with a label that begins with `#`.
    pub fn is_hashed(&self) -> bool {
        let label = self.cell(0);
        self.comment.is_some() && label.starts_with('#') && label.len() > 1 && self.bits() > 0
    }
}

/// The value of a cell that is some spelling of 0 or 1.
#[inline]
pub(super) fn bit(cell: &str) -> Option<bool> {
    let is_among = |words: &[&str]| words.iter().any(|word| word.eq_ignore_ascii_case(cell));
    match cell {
        "" => None,
        "0" | "0.0" | "0.000000000000000000e+00" => Some(false),
        "1" | "1.0" | "1.000000000000000000e+00" => Some(true),
        _ if is_among(&FALSE) => Some(false),
        _ if is_among(&TRUE) => Some(true),
        // `001` is more likely three cells than one.
        _ if matches!(cell.as_bytes(), [b'0', b'0'..=b'9', ..]) => None,
        _ => number(cell).filter(|&value| value == 0.0 || value == 1.0).map(|value| value == 1.0),
    }
}

/// A whole number in digits, or as a floating-point number that can hold it exactly.
fn amount(cell: &str) -> Option<u64> {
    const EXACT: f64 = (1u64 << 53) as f64;
    let is_whole = |number: &f64| (0.0..EXACT).contains(number) && number.fract() == 0.0;
    // `1,000` and `1.000` may be thousands.
    let is_doubtful = cell.rsplit_once([',', '.']).is_some_and(|(_, digits)| digits.len() == 3);
    match natural(cell) {
        _ if bit(cell) == Some(false) => Some(0),
        _ if is_doubtful || cell.starts_with('0') => None,
        Some(amount) => Some(amount as u64),
        None if bit(cell) == Some(true) => Some(1),
        None => number(cell).filter(is_whole).map(|amount| amount as u64),
    }
}

/// Whether no cell is blank or repeated.
pub(super) fn all_differ(cells: &[&str]) -> bool {
    let distinct: HashSet<&str> = cells.iter().copied().collect();
    distinct.len() == cells.len() && !distinct.contains("")
}

/// Whether the cells are whole numbers that count up from `first`.
pub(super) fn count_from(first: usize, cells: &[&str]) -> bool {
    !cells.is_empty() && cells.iter().zip(first..).all(|(cell, n)| *cell == n.to_string())
}
