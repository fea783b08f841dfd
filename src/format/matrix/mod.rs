//! 0/1 matrices as NumPy, pandas, R and spreadsheets save them.

mod columns;
mod layout;
mod row;
mod split;

use std::io::Read;

use super::draft::Draft;
use super::input::Lines;
use super::{Loaded, ReadError};
use crate::Bounds;
use columns::Columns;
use row::Row;
use split::Rows;

/// The layout of a matrix is decided by its first cells, and by at least its first rows.
const HEAD_CELLS: usize = 1 << 18;
const HEAD_ROWS: usize = 16;

/// Reads a [0/1 matrix](crate::format#01-matrices): each row is an option, and each column an item
/// to be covered exactly once.
///
/// The separator, a header, row labels and titles are found from the text. What is in doubt is
/// an error, and a [`MatrixReader`] can settle it.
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
pub fn read_matrix(source: impl Read) -> Result<Loaded, ReadError> {
    MatrixReader::new().read(source)
}

/// [`read_matrix`], told what the text cannot show. Messages name the command's flags.
///
/// ```
/// let reader = quadrille::format::MatrixReader::new().header(true);
/// assert_eq!(reader.read("0,1\n1,0\n1,1\n".as_bytes())?.problem().option_count(), 2);
/// # Ok::<(), quadrille::format::ReadError>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct MatrixReader {
    header: Option<bool>,
    index: Option<bool>,
    blank_is_zero: bool,
    has_amounts: bool,
    times: Option<Bounds>,
}

impl MatrixReader {
    /// A reader that goes by the text.
    pub fn new() -> MatrixReader {
        MatrixReader::default()
    }

    /// Says whether a row names the items.
    pub fn header(self, present: bool) -> MatrixReader {
        MatrixReader { header: Some(present), ..self }
    }

    /// Says whether the first column holds row labels.
    pub fn index(self, present: bool) -> MatrixReader {
        MatrixReader { index: Some(present), ..self }
    }

    /// Reads a blank or missing cell as 0, even where other zeros are written.
    pub fn blank_is_zero(self) -> MatrixReader {
        MatrixReader { blank_is_zero: true, ..self }
    }

    /// Reads a covering problem: each column is covered once or more.
    pub fn at_least_once(self) -> MatrixReader {
        self.times(1..)
    }

    /// Has each column covered this many times, and not exactly once.
    pub fn times(self, times: impl Into<Bounds>) -> MatrixReader {
        MatrixReader { times: Some(times.into()), ..self }
    }

    /// Reads each entry as an [amount](crate::OptionBuilder::amount): a whole number, or 0 for none.
    pub fn amounts(self) -> MatrixReader {
        MatrixReader { has_amounts: true, ..self }
    }

    /// Reads a matrix, with the errors of [`read_matrix`].
    pub fn read(&self, mut source: impl Read) -> Result<Loaded, ReadError> {
        self.read_rows(Rows::new(Lines::new(&mut source)?)?)
    }

    fn next_row(&self, rows: &mut Rows<'_>) -> Result<Option<Row>, ReadError> {
        Ok(rows.next()?.map(|row| Row { has_amounts: self.has_amounts, ..row }))
    }

    fn read_rows(&self, mut rows: Rows<'_>) -> Result<Loaded, ReadError> {
        let mut head = Vec::new();
        let mut cells = 0;
        while cells < HEAD_CELLS || head.len() < HEAD_ROWS {
            let Some(row) = self.next_row(&mut rows)? else { break };
            cells += row.width() + 1;
            head.push(row);
        }
        let mut draft = Draft::new();
        let header = self.take_header(&mut head, &mut rows, &mut draft)?;
        let mut columns = Columns::new(self, header.as_ref(), &options(&head), &mut draft)?;

        let mut head = head.into_iter();
        let mut blank_line = None;
        while let Some(row) =
            head.next().map_or_else(|| self.next_row(&mut rows), |row| Ok(Some(row)))?
        {
            if row.comment.is_none() && row.start().is_none() {
                blank_line = blank_line.or(Some(row.line).filter(|&line| line > columns.line));
                continue;
            }
            if let Some(line) = blank_line.take() {
                draft.warn(line, "this row is blank, so it is skipped and gets no option number");
            }
            columns.read(&row, &mut draft)?;
        }
        columns.finish(&draft)?;
        draft.finish(columns.line)
    }

    /// Takes the titles and the header from the start of `head`.
    fn take_header(
        &self,
        head: &mut Vec<Row>,
        rows: &mut Rows<'_>,
        draft: &mut Draft,
    ) -> Result<Option<Row>, ReadError> {
        let content: Vec<&Row> =
            head.iter().filter(|row| row.is_content() || row.is_hashed()).collect();
        // A line that begins with `#` says nothing of the header, unless all rows do.
        let has_plain_row = content.iter().skip(1).any(|row| row.is_content() && row.bits() > 0);
        let content: Vec<&Row> =
            content.into_iter().filter(|row| row.is_content() || !has_plain_row).collect();
        let top = layout::find_header(&content, self.header)?;
        for title in &content[..top.titles] {
            draft.warn(title.line, "this line is skipped as a title");
        }
        let mut header = None;
        if let Some(first) = content.get(top.titles)
            && !top.has_header
            && self.header != Some(false)
        {
            header = layout::commented_header(head, first, &mut rows.splitter);
        }
        let taken = &content[..top.titles + usize::from(top.has_header)];
        let last_line = taken.last().map_or(0, |row| row.line);
        let end = head.partition_point(|row| row.line <= last_line);
        let last = head.drain(..end).next_back();
        Ok(if top.has_header { last } else { header })
    }
}

/// The rows that are surely options. Those that begin with `#` are, if there are no others.
fn options(rows: &[Row]) -> Vec<&Row> {
    let plain: Vec<&Row> = rows.iter().filter(|row| row.is_content()).collect();
    if plain.is_empty() { rows.iter().filter(|row| row.is_hashed()).collect() } else { plain }
}
