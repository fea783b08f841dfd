//! What each column is, and reading a row under those columns.

use super::MatrixReader;
use super::layout::are_labels;
use super::row::{Row, bit};
use crate::Bounds;
use crate::format::ReadError;
use crate::format::draft::Draft;
use crate::format::error::quote;
use crate::format::input::{natural, number, trim};
use crate::problem::Item;

const SETTLE: &str = "; --header and --index say whether the first row and column hold names";

#[derive(Clone, Copy, PartialEq)]
enum Column {
    Item(u32),
    Label,
    /// It has no heading and no value.
    Margin,
}

pub(super) struct Columns<'r> {
    reader: &'r MatrixReader,
    bounds: Item,
    columns: Vec<Column>,
    /// The line that fixes the columns: the header, or else the first row.
    pub line: usize,
    has_header: bool,
    /// The first label, which shows what the others look like.
    first_label: String,
    /// Whether a 0 has been written, and the error that the first missing cell would then be.
    has_zero: bool,
    gap: Option<ReadError>,
    /// The item of the rows that cover nothing, once one is needed.
    spare: Option<u32>,
}

impl<'r> Columns<'r> {
    /// Declares the items of a matrix whose first options are `rows`.
    pub fn new(
        reader: &'r MatrixReader,
        header: Option<&Row>,
        rows: &[&Row],
        draft: &mut Draft,
    ) -> Result<Columns<'r>, ReadError> {
        let top = header.or(rows.first().copied());
        let top = top.ok_or(ReadError::whole("there is no row of 0s and 1s"))?;
        let is_used = |column: usize| rows.iter().any(|row| !row.cell(column).is_empty());
        let mut headings: Vec<&str> = header.iter().flat_map(|header| header.cells()).collect();
        let width = top.width();
        // R leaves out the cell above the labels.
        let is_short =
            header.is_some() && is_used(width) && rows.iter().all(|row| row.width() == width + 1);
        if is_short && reader.index.map_or_else(|| are_labels(rows, 0, None), Ok)? {
            headings.insert(0, "");
        }
        let width = width.max(headings.len());
        let heading = |column: usize| headings.get(column).copied();
        let is_named = |column: usize| heading(column).is_some_and(|name| !name.is_empty());
        let first = (0..width).find(|&column| is_used(column) || is_named(column)).unwrap_or(0);
        let has_labels =
            reader.index.map_or_else(|| are_labels(rows, first, heading(first)), Ok)?;
        if has_labels && reader.index.is_none() && is_named(first) {
            draft.warn(top.line, format_args!("column {} is read as row labels", first + 1));
        }
        // Labels may take several columns, if none of them has a heading.
        let first_named = (0..width).find(|&column| is_named(column)).unwrap_or(0);
        let labels = if has_labels { first..first_named.max(first + 1) } else { 0..0 };
        let writes_zeros =
            rows.iter().any(|row| row.cells().skip(labels.end).any(|c| bit(c) == Some(false)));

        let bounds = reader.times.map_or(Some(Item::ONCE), Bounds::item);
        let bounds = bounds.ok_or(ReadError::whole("the lower bound is above the upper bound"))?;
        let mut columns = Vec::new();
        for column in 0..width {
            let name = match heading(column) {
                _ if labels.contains(&column) => {
                    columns.push(Column::Label);
                    continue;
                }
                Some(name) => name.replace('\n', " "),
                None if column < labels.end || writes_zeros && !is_used(column) => String::new(),
                None => draft.names().len().to_string(),
            };
            if name.is_empty() {
                columns.push(Column::Margin);
            } else {
                let item = draft.declare(&name, bounds);
                columns.push(Column::Item(item.map_err(|cause| ReadError::at(top.line, cause))?));
            }
        }
        if draft.names().len() == 0 {
            return Err(ReadError::at(top.line, "there is no column of 0s and 1s"));
        }
        Ok(Columns {
            reader,
            bounds,
            columns,
            line: top.line,
            has_header: header.is_some(),
            first_label: rows.first().map_or("", |row| row.cell(0)).into(),
            has_zero: false,
            gap: None,
            spare: None,
        })
    }

    /// Adds a row that is not blank as an option, unless it is a comment.
    pub fn read(&mut self, row: &Row, draft: &mut Draft) -> Result<(), ReadError> {
        let at = |cause| ReadError::at(row.line, cause);
        if self.is_option(row).map_err(at)? {
            self.read_cells(row, draft).map_err(at)?;
        }
        match self.gap.take_if(|_| self.has_zero && !self.reader.blank_is_zero) {
            Some(error) => Err(error),
            None => Ok(()),
        }
    }

    /// Refuses a column that could be an item which no option covers, or a stray separator.
    pub fn finish(&self, draft: &Draft) -> Result<(), ReadError> {
        if self.has_header || self.has_zero || self.reader.blank_is_zero {
            return Ok(());
        }
        let sizes = draft.item_sizes();
        let is_blank =
            |column: &Column| matches!(*column, Column::Item(i) if sizes[i as usize] == 0);
        let Some(column) = self.columns.iter().position(is_blank) else { return Ok(()) };
        let cause = format!(
            "column {} is blank: remove it, or give --blank-is-zero if it is an item",
            column + 1
        );
        Err(ReadError::at(self.line, cause))
    }

    fn is_option(&self, row: &Row) -> Result<bool, String> {
        let label = row.cell(0);
        let has_label = self.columns[0] == Column::Label;
        let is_settled = self.reader.index == Some(true);
        if row.comment.is_none() {
            let is_total = ["total", "sum"].iter().any(|word| label.eq_ignore_ascii_case(word));
            if has_label && is_total && !is_settled {
                return Err(
                    "this may be a total or an option: remove it, or give --index yes".into()
                );
            }
            return Ok(true);
        }
        if !(has_label && row.is_hashed() && row.width() == self.columns.len()) {
            return Ok(false);
        }
        let is_numbered = natural(trim(&label[1..])).is_some();
        let is_unlike_the_rest = is_numbered && number(&self.first_label).is_none();
        if is_unlike_the_rest || self.first_label.starts_with('#') || is_settled {
            return Ok(true);
        }
        Err("this may be a comment or an option: begin it with `//`, or give --index yes".into())
    }

    fn read_cells(&mut self, row: &Row, draft: &mut Draft) -> Result<(), String> {
        let length = row.width();
        let width = self.columns.len();
        let top = self.line;
        let wrong_length = || {
            format!("this row's length is {length}, but line {top} makes the matrix {width} wide")
        };
        if (width..length).any(|column| !row.cell(column).is_empty()) {
            return Err(wrong_length() + SETTLE);
        }
        let mut is_empty = true;
        for (place, &column) in self.columns.iter().enumerate() {
            let cell = row.cell(place);
            let number = place + 1;
            match (column, row.value(cell)) {
                (Column::Item(item), Some(amount @ 1..)) => {
                    draft.term(item, amount)?;
                    is_empty = false;
                }
                (Column::Item(_), Some(0)) => self.has_zero = true,
                (Column::Item(_), None) if cell.is_empty() && self.gap.is_none() => {
                    let fault = if place < length {
                        format!("column {number} is blank, though other zeros are written")
                    } else {
                        wrong_length()
                    };
                    let cause = format!("{fault}; --blank-is-zero reads what is missing as 0");
                    self.gap = Some(ReadError::at(row.line, cause));
                }
                _ if column == Column::Label || cell.is_empty() => {}
                _ => {
                    let advice = if row.start() == Some(place) { SETTLE } else { "" };
                    let blank = format!("is under a blank on line {top}");
                    let fault = if column == Column::Margin { &blank } else { row.complaint(cell) };
                    return Err(format!("{} in column {number} {fault}{advice}", quote(cell)));
                }
            }
        }
        if is_empty && self.bounds == Item::AT_LEAST_ONCE {
            let spare = self.spare(draft)?;
            draft.entry(spare, None)?;
        }
        draft.end_option(row.line, 0)
    }

    /// In a covering problem a row that covers nothing may still be taken, so it needs an item.
    fn spare(&mut self, draft: &mut Draft) -> Result<u32, String> {
        if let Some(item) = self.spare {
            return Ok(item);
        }
        let mut name = String::from("spare");
        while draft.find(&name).is_some() {
            name.push('\'');
        }
        let item = draft.declare(&name, Item::ANY)?;
        Ok(*self.spare.insert(item))
    }
}
