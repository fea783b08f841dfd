//! Working out from the first records which are titles, the header and the row labels.
//!
//! A wrong row must not pass for a title or a header, nor a wrong column for labels. So each rule
//! asks for positive signs, and one that could still be mistaken leaves a warning.

use std::borrow::Cow;

use foldhash::HashSet;

use super::cells::{Record, Separator, bit, number};
use crate::format::ReadError;
use crate::format::draft::{Draft, check_size};
use crate::format::error::quote;
use crate::format::input::{natural, trim};
use crate::problem::Item;

/// Headings that mark a first column as row labels, even if these are 0 and 1.
const LABEL_HEADINGS: [&str; 7] = ["id", "index", "row", "option", "name", "label", "unnamed: 0"];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Column {
    Item(u32),
    Label,
    /// It has no heading, and must stay blank.
    Margin,
}

pub(super) struct Layout {
    pub separator: Separator,
    pub columns: Vec<Column>,
    /// The fewest cells in a row. Where zeros are left blank, a row may stop early.
    pub shortest: usize,
    /// Whether zeros are written out, which makes a blank cell doubtful.
    pub has_zeros: bool,
    /// The line that fixes the columns: the header, or else the first row.
    pub item_line: usize,
    /// Records before this line are not options.
    pub first_line: usize,
}

struct Row<'t> {
    line: usize,
    cells: Vec<Cow<'t, str>>,
}

impl<'t> Row<'t> {
    fn new(line: usize, text: &'t str, separator: Separator) -> Result<Row<'t>, ReadError> {
        // The first cell may be a label.
        let items = separator.split(text).count() - 1;
        check_size(items, 0, 0).map_err(|cause| ReadError::at(line, cause))?;
        Ok(Row { line, cells: separator.split(text).collect() })
    }

    fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |cell| cell)
    }

    fn filled(&self) -> impl DoubleEndedIterator<Item = &str> {
        self.cells.iter().map(|cell| &**cell).filter(|cell| !cell.is_empty())
    }

    fn bits(&self) -> usize {
        self.filled().filter_map(bit).count()
    }

    fn is_numeric(&self) -> bool {
        self.filled().all(|cell| number(cell).is_some())
    }

    /// Whether the last value is spelt as a bare digit, as a default label would be.
    fn is_plain(&self) -> bool {
        self.filled().next_back().and_then(natural).is_some()
    }

    fn ambiguous(&self) -> ReadError {
        let odd = self.filled().rfind(|cell| bit(cell).is_none()).unwrap_or_default();
        let cause = format!("{} is not 0 or 1, and the row is no header or title", quote(odd));
        ReadError::at(self.line, cause)
    }
}

/// The number of values in a row, or 0 unless it is all values after at most one label.
fn values<S: AsRef<str>>(cells: impl Iterator<Item = S>) -> usize {
    let mut count = 0;
    for (place, cell) in cells.filter(|cell| !cell.as_ref().is_empty()).enumerate() {
        match bit(cell.as_ref()) {
            Some(_) => count += 1,
            None if place == 0 => {}
            None => return 0,
        }
    }
    count
}

/// Whether the cells count up from 0 or from 1, as far as 2 at least.
fn counts_up<'c>(cells: impl Iterator<Item = &'c str>) -> bool {
    let numbers: Vec<_> = cells.map(|cell| number(cell).unwrap_or(-1.0)).collect();
    matches!(numbers[..], [0.0 | 1.0, .., (2.0..)])
        && numbers.windows(2).all(|w| w[1] == w[0] + 1.0)
}

fn all_differ<'c>(mut cells: impl Iterator<Item = &'c str>) -> bool {
    let mut seen = HashSet::default();
    cells.all(|cell| !cell.is_empty() && seen.insert(cell))
}

fn is_label_heading(cell: &str) -> bool {
    LABEL_HEADINGS.iter().any(|heading| heading.eq_ignore_ascii_case(cell))
}

/// The separator that a record such as `sep=;` declares.
fn declared_separator(record: &Record) -> Option<Separator> {
    let text = record.text.trim_start_matches(['\u{FEFF}', '"']);
    match text.split_at_checked(4).filter(|(key, _)| key.eq_ignore_ascii_case("sep="))?.1.as_bytes()
    {
        [b' ', ..] => Some(Separator::Spaces),
        &[mark, ..] if mark.is_ascii() && mark != b'|' => Some(Separator::Mark(mark)),
        _ => None,
    }
}

/// The mark that finds the most values, unless spaces find more in most rows.
fn guess_separator(records: &[&Record]) -> Separator {
    let total = |separator: Separator| -> (usize, usize) {
        let found = records.iter().map(|r| values(separator.split(&r.text))).sum();
        (found, records.iter().map(|r| separator.split(&r.text).count()).sum())
    };
    let marks = [b',', b';', b'\t'].map(Separator::Mark).map(|mark| (total(mark), mark));
    let (score, mark) = marks.into_iter().max_by_key(|&(score, _)| score).unwrap_or(marks[0]);
    let (mut better, mut others) = (0, 0);
    for record in records {
        let by_mark = values(mark.split(&record.text));
        if values(Separator::Spaces.split(&record.text)) > by_mark {
            better += 1;
        } else if by_mark > 0 {
            others += 1;
        }
    }
    if better > others || score == (0, records.len()) { Separator::Spaces } else { mark }
}

impl Layout {
    /// Finds the layout of a file that begins with `head`, and declares its items.
    pub fn find(head: &[Record], draft: &mut Draft) -> Result<Layout, ReadError> {
        let mut records: Vec<_> = head.iter().filter(|record| !record.is_comment()).collect();
        let declared = records.first().and_then(|record| declared_separator(record));
        records.drain(..usize::from(declared.is_some()));
        let separator = declared.unwrap_or_else(|| guess_separator(&records));
        let rows = records.iter().map(|record| Row::new(record.line, &record.text, separator));
        let mut rows = rows.collect::<Result<Vec<_>, _>>()?;
        rows.retain(|row| row.filled().next().is_some());

        let header = take_header(&mut rows, draft)?;
        let header = header.or_else(|| commented_header(head, rows.first()?, separator, draft));
        let Some(item_line) = header.as_ref().or(rows.first()).map(|row| row.line) else {
            return Err(ReadError::whole("there is no row of 0s and 1s"));
        };
        let has_zeros = rows.iter().any(|row| row.filled().any(|cell| bit(cell) == Some(false)));
        let columns = match &header {
            Some(header) => named_columns(header, &rows, draft),
            None => numbered_columns(&rows, has_zeros, draft),
        };
        let columns = columns.map_err(|cause| ReadError::at(item_line, cause))?;
        let Some(last) = columns.iter().rposition(|column| matches!(column, Column::Item(_)))
        else {
            return Err(ReadError::at(item_line, "there is no column of 0s and 1s"));
        };
        let has_blanks = rows.iter().any(|row| row.cells.iter().take(last).any(|c| c.is_empty()));
        let shortest = if has_blanks && !has_zeros { 1 } else { last + 1 };
        let first_line = rows.first().map_or(item_line + 1, |row| row.line);
        Ok(Layout { separator, columns, shortest, has_zeros, item_line, first_line })
    }
}

/// Removes the titles and the header from the start of `rows`, and returns the header.
fn take_header<'t>(
    rows: &mut Vec<Row<'t>>,
    draft: &mut Draft,
) -> Result<Option<Row<'t>>, ReadError> {
    let is_wide = |row: &Row<'_>| row.filled().nth(1).is_some();
    let (titles, has_header) = match rows.iter().position(|row| values(row.cells.iter()) > 0) {
        None if rows.is_empty() => return Ok(None),
        None => (rows.iter().position(is_wide).ok_or_else(|| rows[0].ambiguous())?, true),
        Some(data) if is_default_header(&rows[data..], &rows[..data], draft) => (data, true),
        Some(data) => match rows[..data].iter().rposition(is_wide) {
            Some(header) => (header, true),
            // One name heads one column, which may follow a column of labels.
            None if data > 0 && is_lone_heading(&rows[data - 1], &rows[data]) => (data - 1, true),
            None => (data, false),
        },
    };
    if has_header && let [.., above, header] = &rows[..=titles] {
        let is_twin = is_wide(above) && above.filled().count() == header.filled().count();
        if is_wide(above) && header.bits() > 0 && !header.is_numeric() {
            return Err(header.ambiguous());
        } else if is_twin {
            let cause = format!("this row and line {} both look like the header", above.line);
            return Err(ReadError::at(header.line, cause));
        }
    }
    for title in rows.drain(..titles) {
        if title.bits() > 0 || title.is_numeric() {
            return Err(title.ambiguous());
        }
        draft.warn(title.line, "this line is skipped as a title");
    }
    if !has_header {
        return Ok(None);
    }
    let header = rows.remove(0);
    if header.bits() > 0 || header.is_numeric() {
        let names = header.filled().count() - header.bits();
        let numbered = || header.filled().skip_while(|cell| number(cell).is_none());
        let is_default = numbered().eq(["0"]) || numbered().eq(["0", "1"]);
        let enough = if header.is_numeric() { 2 } else { 3 * header.bits() };
        let is_data_with_a_slip = names < enough && header.bits() > 0 && !counts_up(numbered());
        if !all_differ(header.filled()) || (is_data_with_a_slip && !is_default) {
            return Err(header.ambiguous());
        }
        if !header.cell(0).is_empty() {
            draft.warn(header.line, "this row is read as the names of the columns");
        }
    }
    Ok(Some(header))
}

fn is_lone_heading(row: &Row<'_>, below: &Row<'_>) -> bool {
    matches!((row.cells.len(), below.cells.len()), (1, 1))
        || (row.cells.len() == 2 && below.cells.len() == 2 && row.cell(0).is_empty())
}

/// Whether the first of `rows` is the header `0` or `0,1` that pandas gives a narrow table. Only
/// a column of labels, or values that are spelt otherwise, can tell it from an option.
fn is_default_header(rows: &[Row<'_>], before: &[Row<'_>], draft: &mut Draft) -> bool {
    let [first, rest @ ..] = rows else { return false };
    let corner = first.cell(0);
    let numbers = || first.cells.iter().skip(usize::from(corner != "0"));
    let is_named = before.iter().any(|row| row.filled().nth(1).is_some());
    if is_named || corner == "1" || !(numbers().eq(["0"].iter()) || numbers().eq(["0", "1"].iter()))
    {
        return false;
    }
    let Some(second) = rest.first().filter(|_| corner == "0" || bit(corner).is_none()) else {
        return false;
    };
    let is_corner = corner.is_empty() || is_label_heading(corner);
    if !second.is_plain() || (is_corner && all_differ(rest.iter().map(|row| row.cell(0)))) {
        return true;
    }
    if before.is_empty() {
        draft.warn(first.line, "this row is read as an option; if it is a header, remove it");
    }
    false
}

/// The header that NumPy writes as a comment, if the last one before `first` names every column.
fn commented_header<'t>(
    head: &'t [Record],
    first: &Row<'_>,
    separator: Separator,
    draft: &mut Draft,
) -> Option<Row<'t>> {
    let record = head.iter().rfind(|record| record.line < first.line)?;
    let text = record.text.trim_start_matches([' ', '\u{FEFF}']).strip_prefix('#')?;
    let separators = [Separator::Mark(b','), separator].into_iter();
    let header = separators.filter_map(|s| Row::new(record.line, text, s).ok()).find(|row| {
        let names = row.cells.iter().skip(usize::from(row.cell(0).is_empty()));
        row.cells.len() == first.cells.len()
            && !trim(text).is_empty()
            && values(row.cells.iter()) == 0
            && all_differ(names.map(|name| &**name))
    })?;
    draft.warn(header.line, "this comment is read as the names of the columns");
    Some(header)
}

/// Whether a column that might be an item holds row labels instead.
fn holds_labels(rows: &[Row<'_>], column: usize, heading: &str, draft: &mut Draft) -> bool {
    let Some(first) = rows.first().filter(|row| row.cells.len() > column + 1) else { return false };
    let cells = || rows.iter().map(|row| row.cell(column));
    let is_text = |cell| bit(cell).is_none() && number(cell).is_none();
    let is_spelt_apart = || rows.iter().all(|row| !row.is_plain());
    let labels = (!heading.is_empty() && cells().all(|cell| !cell.is_empty() && is_text(cell)))
        || all_differ(cells())
            && (is_label_heading(heading)
                || cells().all(is_text)
                || (rows.len() > 1 && cells().all(|cell| bit(cell).is_none()))
                || counts_up(cells())
                || (cells().eq(["0", "1"]) && is_spelt_apart()));
    if labels {
        draft.warn(first.line, format_args!("column {} is read as row labels", column + 1));
    }
    labels
}

fn declare(draft: &mut Draft, name: &str) -> Result<Column, String> {
    draft.declare(name, Item { lo: 1, hi: 1, primary: true }).map(Column::Item)
}

fn named_columns(
    header: &Row<'_>,
    rows: &[Row<'_>],
    draft: &mut Draft,
) -> Result<Vec<Column>, String> {
    let is_used = |column| rows.iter().any(|row| !row.cell(column).is_empty());
    let width = header.cells.len();
    let first = header.cells.iter().position(|name| !name.is_empty()).unwrap_or(0);
    let mut columns = Vec::new();
    // R leaves out the cell above the labels.
    let is_shifted =
        first == 0 && is_used(width) && rows.iter().all(|r| r.cells.len() == width + 1);
    if is_shifted && holds_labels(rows, 0, "", draft) {
        columns.push(Column::Label);
    }
    let may_be_labels = columns.is_empty() && !(0..first).any(is_used);
    for (column, name) in header.cells.iter().enumerate() {
        let values = || rows.iter().map(|row| row.cell(column));
        columns.push(if column < first && is_used(column) {
            if !all_differ(values()) {
                draft
                    .warn(header.line, format_args!("column {} is read as row labels", column + 1));
            }
            Column::Label
        } else if name.is_empty() {
            Column::Margin
        } else if column == first && may_be_labels && holds_labels(rows, column, name, draft) {
            Column::Label
        } else {
            declare(draft, name)?
        });
    }
    Ok(columns)
}

/// Without a header, items are numbered from 0. A blank column is an item if zeros are left blank.
fn numbered_columns(
    rows: &[Row<'_>],
    has_zeros: bool,
    draft: &mut Draft,
) -> Result<Vec<Column>, String> {
    let width = rows.first().map_or(0, |row| row.cells.len());
    let is_used = |column| rows.iter().any(|row| !row.cell(column).is_empty());
    let first = (0..width).find(|&column| is_used(column)).unwrap_or(0);
    let last = (0..width).rfind(|&column| is_used(column)).unwrap_or(0);
    let has_labels = holds_labels(rows, first, "", draft);
    if has_zeros && (first > 0 || last + 1 < width) {
        draft.warn(rows[0].line, "blank columns at the edge are skipped");
    }
    let role = |column| {
        if column == first && has_labels {
            Ok(Column::Label)
        } else if (column < first && (has_zeros || has_labels)) || (column > last && has_zeros) {
            Ok(Column::Margin)
        } else {
            declare(draft, &draft.names().len().to_string())
        }
    };
    (0..width).map(role).collect()
}
