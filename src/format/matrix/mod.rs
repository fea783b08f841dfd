//! 0/1 matrices as NumPy, pandas, R and spreadsheets save them.
//!
//! The first records decide the layout. Every later one must fit it.

mod cells;
mod layout;

use std::io::Read;

use super::draft::Draft;
use super::error::quote;
use super::input::Lines;
use super::{Loaded, ReadError};
use cells::{Record, bit};
use layout::{Column, Layout};

/// The layout is found from this many records, comments apart.
const HEAD_RECORDS: usize = 200;

/// Or from fewer, but at least `HEAD_LEAST`, if they fill this many bytes.
const HEAD_BYTES: usize = 1 << 18;
const HEAD_LEAST: usize = 8;

/// Reads a [0/1 matrix](crate::format#01-matrices): each row is an option, and each column an item
/// to be covered exactly once.
///
/// The separator, a header, row labels and titles are found from the text. Any guess that could
/// be wrong is among the [warnings](Loaded::warnings).
///
/// ```
/// let text = ",left,right\n0,True,False\n1,True,True\n2,False,True\n";
/// let problem = quadrille::format::read_matrix(text.as_bytes())?.into_problem();
/// assert!(problem.items().map(|(name, _)| name).eq(["left", "right"]));
/// assert!(problem.check(&[0, 2]).is_ok());
/// # Ok::<(), quadrille::format::ReadError>(())
/// ```
///
/// # Errors
/// If the text is wrong or ambiguous, the problem is past the [`limits`](crate::limits), or
/// `source` fails.
#[doc(alias = "csv", alias = "tsv")]
pub fn read_matrix(mut source: impl Read) -> Result<Loaded, ReadError> {
    read(Lines::new(&mut source))
}

fn read(mut lines: Lines<'_>) -> Result<Loaded, ReadError> {
    let head = read_head(&mut lines)?;
    let mut draft = Draft::new();
    let layout = Layout::find(&head, &mut draft)?;
    let rest = std::iter::from_fn(|| Record::read(&mut lines).transpose());
    let mut blank_row = None;
    for record in head.into_iter().map(Ok).chain(rest) {
        let record = record?;
        if record.is_comment() {
            if record.line > layout.item_line && could_be_row(&layout, &record) {
                draft.warn(record.line, "read as a comment; if it is a row, quote its first cell");
            }
        } else if record.line >= layout.first_line {
            let read = read_row(&layout, &record, &mut draft);
            if !read.map_err(|cause| ReadError::at(record.line, cause))? {
                blank_row.get_or_insert(record.line);
            } else if let Some(line) = blank_row.take() {
                draft.warn(line, "this row is blank, so it is skipped and gets no option number");
            }
        }
    }
    Ok(draft.finish(layout.item_line))
}

fn read_head(lines: &mut Lines<'_>) -> Result<Vec<Record>, ReadError> {
    let (mut head, mut rows, mut bytes) = (Vec::new(), 0, 0);
    while rows < HEAD_LEAST || (rows < HEAD_RECORDS && bytes < HEAD_BYTES) {
        let Some(record) = Record::read(lines)? else { break };
        let is_blank = record.text.chars().all(|c| matches!(c, ',' | ';' | '"' | ' ' | '\t'));
        if !record.is_comment() && !is_blank {
            rows += 1;
            bytes += record.text.len();
        }
        head.push(record);
    }
    Ok(head)
}

fn could_be_row(layout: &Layout, record: &Record) -> bool {
    !record.text.starts_with("# ")
        && layout.separator.split(&record.text).count() == layout.columns.len()
}

/// Adds a row as an option, and returns `false` if it is blank instead.
fn read_row(layout: &Layout, record: &Record, draft: &mut Draft) -> Result<bool, String> {
    let misfit = || {
        let cells = layout.separator.split(&record.text).count();
        let (columns, line) = (layout.columns.len(), layout.item_line);
        format!("this row's length is {cells}, but line {line} makes the matrix {columns} wide")
    };
    let (mut cells, mut filled, mut gap) = (0, false, None);
    for cell in layout.separator.split(&record.text) {
        cells += 1;
        if cell.is_empty() {
            if let Some(Column::Item(_)) = layout.columns.get(cells - 1) {
                gap.get_or_insert(cells);
            }
            continue;
        }
        filled = true;
        match *layout.columns.get(cells - 1).ok_or_else(misfit)? {
            Column::Label
                if cell.eq_ignore_ascii_case("total") || cell.eq_ignore_ascii_case("sum") =>
            {
                draft.warn(
                    record.line,
                    "this row is read as an option; if it is a total, remove it",
                );
            }
            Column::Label => {}
            Column::Item(item) => match bit(&cell) {
                Some(true) => draft.entry(item, None)?,
                Some(false) => {}
                None => return Err(format!("{} in column {cells} is not 0 or 1", quote(&cell))),
            },
            Column::Margin => {
                let (cell, line) = (quote(&cell), layout.item_line);
                return Err(format!("{cell} is in column {cells}, which is blank on line {line}"));
            }
        }
    }
    if filled && cells < layout.shortest {
        return Err(misfit());
    }
    if filled {
        if let Some(column) = gap.filter(|_| layout.has_zeros) {
            draft.warn(record.line, format_args!("the blank in column {column} is read as 0"));
        }
        draft.end_option(record.line, 0)?;
    }
    Ok(filled)
}
