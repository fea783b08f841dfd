//! Covering problems as they are published: PACE's hitting sets, and the OR-Library's set covering
//! and set partitioning. Each is a table in which a row is an item and a column is an option.

use std::io::Read;

use super::draft::{Draft, check_size};
use super::error::quote;
use super::input::{Lines, bare_words, cost, natural, ordinal};
use super::{Loaded, ReadError};
use crate::problem::Item;

/// Reads a [hitting-set problem](crate::format#covering-problems) in PACE's format (`.hgr`).
/// Option 0 is vertex 1, and each option costs 1.
///
/// ```
/// let sets = quadrille::format::read_hgr("p hs 3 2\n1 2\n2 3\n".as_bytes())?.into_problem();
/// assert!(sets.check(&[1]).is_ok());
/// assert_eq!(sets.solver().count()?, 5);
/// # Ok::<(), quadrille::Error>(())
/// ```
///
/// # Errors
/// If the text is wrong, cut short or past the [`limits`](crate::limits), or if `source` fails.
#[doc(alias = "pace")]
pub fn read_hgr(mut source: impl Read) -> Result<Loaded, ReadError> {
    hitting_set(Lines::new(&mut source)?)
}

/// Reads a [set-covering problem](crate::format#covering-problems) in the OR-Library's format.
/// Option 0 is column 1.
///
/// ```
/// // Two rows; three columns that cost 4, 9 and 4; then the two columns of each row.
/// let text = "2 3\n4 9 4\n2 1 2\n2 2 3\n";
/// let problem = quadrille::format::read_scp(text.as_bytes())?.into_problem();
/// assert!(problem.check(&[0, 1]).is_ok());
/// assert_eq!(problem.cost(1), Some(9));
/// # Ok::<(), quadrille::Error>(())
/// ```
///
/// # Errors
/// If the text is wrong, cut short or past the [`limits`](crate::limits), or if `source` fails.
pub fn read_scp(mut source: impl Read) -> Result<Loaded, ReadError> {
    covering(Numbers::new(Lines::new(&mut source)?))
}

/// Reads a [set-partitioning problem](crate::format#covering-problems) in the OR-Library's format.
/// Option 0 is column 1.
///
/// ```
/// // Two rows and three columns; then each column's cost, number of rows, and rows.
/// let text = "2 3\n4 1 1\n9 2 1 2\n4 1 2\n";
/// let problem = quadrille::format::read_spp(text.as_bytes())?.into_problem();
/// assert!(problem.check(&[0, 2]).is_ok());
/// assert!(problem.check(&[0, 1]).is_err());
/// # Ok::<(), quadrille::Error>(())
/// ```
///
/// # Errors
/// If the text is wrong, cut short or past the [`limits`](crate::limits), or if `source` fails.
pub fn read_spp(mut source: impl Read) -> Result<Loaded, ReadError> {
    by_columns(Numbers::new(Lines::new(&mut source)?), Item::ONCE)
}

/// Reads a [set-covering problem](crate::format#covering-problems) by columns, as in the
/// OR-Library's `rail` files. It is laid out as for [`read_spp`], and each row is covered at least once.
///
/// ```
/// let text = "2 3\n4 1 1\n9 2 1 2\n4 1 2\n";
/// let problem = quadrille::format::read_rail(text.as_bytes())?.into_problem();
/// assert!(problem.check(&[0, 1]).is_ok());
/// # Ok::<(), quadrille::Error>(())
/// ```
///
/// # Errors
/// If the text is wrong, cut short or past the [`limits`](crate::limits), or if `source` fails.
pub fn read_rail(mut source: impl Read) -> Result<Loaded, ReadError> {
    by_columns(Numbers::new(Lines::new(&mut source)?), Item::AT_LEAST_ONCE)
}

fn hitting_set(mut lines: Lines<'_>) -> Result<Loaded, ReadError> {
    const HEADER: &str = "`p hs VERTICES SETS`";
    let mut table = None::<Table>;
    let mut sets = 0;
    while let Some((line, text)) = lines.next()? {
        let at = |cause: String| ReadError::at(line, cause);
        match (bare_words(text).next(), &mut table) {
            (None, _) => {}
            (Some(word), _) if word.starts_with(['c', 'C']) => {}
            (Some("p" | "P"), _) | (_, None) => {
                let words: Vec<_> = bare_words(text).take(5).collect();
                let ["p" | "P", "hs" | "HS", columns, rows] = words[..] else {
                    return Err(at(format!("the header should read {HEADER}")));
                };
                let this = Table::new(line, size(rows).map_err(at)?, size(columns).map_err(at)?)?;
                let sizes = (this.rows, this.columns);
                let known = table.get_or_insert(this);
                if (known.rows, known.columns) != sizes {
                    return Err(at(format!(
                        "this second `p` line differs from line {}",
                        known.line
                    )));
                }
            }
            (_, Some(table)) if sets == table.rows => {
                return Err(at(format!("the header promises {sets} sets, and this is one more")));
            }
            (_, Some(table)) => {
                for word in bare_words(text) {
                    let vertex = ordinal(word, "vertex", table.columns).map_err(at)?;
                    table.add(vertex, sets as u32).map_err(at)?;
                }
                sets += 1;
            }
        }
    }
    let table = table.ok_or(ReadError::whole(format!("there is no line {HEADER}")))?;
    if sets < table.rows {
        let rows = table.rows;
        let cause = format!("the header promises {rows} sets, but the file is cut short at {sets}");
        return Err(ReadError::at(table.line, cause));
    }
    // Vertices have no lines. Counting on from the header gives the draft nothing to store.
    let mut draft = Draft::new();
    let vertices = (table.line..).take(table.columns);
    draft.expects_equals = true;
    table.finish(draft, Item::AT_LEAST_ONCE, vertices.map(|line| (line, 1)))
}

fn covering(mut numbers: Numbers<'_>) -> Result<Loaded, ReadError> {
    let mut table = numbers.table()?;
    let mut columns = Vec::new();
    for column in 1..=table.columns {
        let cost = numbers.next(("the cost of column", column), cost)?;
        columns.push((numbers.line, cost));
    }
    for row in 0..table.rows {
        let place = ("row", row + 1);
        for _ in 0..numbers.next(place, size)? {
            numbers.next(place, |word| {
                table.add(ordinal(word, "column", table.columns)?, row as u32)
            })?;
        }
    }
    numbers.end("row")?;
    table.finish(Draft::new(), Item::AT_LEAST_ONCE, columns.into_iter())
}

fn by_columns(mut numbers: Numbers<'_>, bounds: Item) -> Result<Loaded, ReadError> {
    let mut table = numbers.table()?;
    let mut columns = Vec::new();
    for column in 0..table.columns {
        let place = ("column", column + 1);
        let start = table.ones.len();
        let cost = numbers.next(place, cost)?;
        columns.push((numbers.line, cost));
        for _ in 0..numbers.next(place, size)? {
            numbers
                .next(place, |word| table.add(column as u32, ordinal(word, "row", table.rows)?))?;
        }
        // To cover a row twice is not to cover it once, so this repeat cannot be passed over.
        table.ones[start..].sort_unstable();
        let repeat = table.ones[start..].windows(2).find(|pair| pair[0] == pair[1]);
        if let Some(pair) = repeat.filter(|_| bounds == Item::ONCE) {
            let cause = format!("column {} lists row {} twice", column + 1, pair[0].1 + 1);
            return Err(ReadError::at(numbers.line, cause));
        }
    }
    numbers.end("column")?;
    table.finish(Draft::new(), bounds, columns.into_iter())
}

fn size(word: &str) -> Result<usize, String> {
    natural(word).ok_or_else(|| format!("{} is not a count", quote(word)))
}

struct Table {
    /// The line that gives the sizes.
    line: usize,
    rows: usize,
    columns: usize,
    /// Each column that covers a row, with that row.
    ones: Vec<(u32, u32)>,
}

impl Table {
    fn new(line: usize, rows: usize, columns: usize) -> Result<Table, ReadError> {
        check_size(rows, columns, 0).map_err(|cause| ReadError::at(line, cause))?;
        Ok(Table { line, rows, columns, ones: Vec::new() })
    }

    fn add(&mut self, column: u32, row: u32) -> Result<(), String> {
        self.ones.push((column, row));
        check_size(0, 0, self.ones.len())
    }

    /// Makes the problem, given the bounds of a row, and the line and the cost of each column.
    fn finish(
        mut self,
        mut draft: Draft,
        bounds: Item,
        columns: impl Iterator<Item = (usize, i64)>,
    ) -> Result<Loaded, ReadError> {
        let at = |cause| ReadError::at(self.line, cause);
        draft.reserve(self.rows).map_err(at)?;
        for row in 1..=self.rows {
            draft.declare(&row.to_string(), bounds).map_err(at)?;
        }
        self.ones.sort_unstable();
        self.ones.dedup();
        let mut groups = self.ones.chunk_by(|a, b| a.0 == b.0).peekable();
        // A column that covers nothing may still be taken, so it needs a primary item.
        if groups.clone().count() < self.columns {
            draft.declare("spare", Item::ANY).map_err(at)?;
        }
        for (column, (line, cost)) in (0..).zip(columns) {
            let spare = [(column, self.rows as u32)];
            for &(_, row) in groups.next_if(|ones| ones[0].0 == column).unwrap_or(&spare) {
                draft.entry(row, None).map_err(at)?;
            }
            draft.end_option(line, cost).map_err(at)?;
        }
        draft.finish(self.line)
    }
}

/// The words of a file in which line ends mean nothing.
struct Numbers<'r> {
    lines: Lines<'r>,
    line: usize,
    /// What is left of that line, the last word first, each after a space.
    rest: String,
}

impl<'r> Numbers<'r> {
    fn new(lines: Lines<'r>) -> Self {
        Numbers { lines, line: 0, rest: String::new() }
    }

    fn has_more(&mut self) -> Result<bool, ReadError> {
        while self.rest.is_empty() {
            let Some((line, text)) = self.lines.next()? else { return Ok(false) };
            let words: Vec<_> = bare_words(text).collect();
            self.rest.extend(words.into_iter().rev().flat_map(|word| [" ", word]));
            self.line = line;
        }
        Ok(true)
    }

    /// Reads the next word, which belongs to `place`, such as row 3.
    fn next<T>(
        &mut self,
        (part, number): (&str, usize),
        read: impl FnOnce(&str) -> Result<T, String>,
    ) -> Result<T, ReadError> {
        let value = if self.has_more()? {
            let start = self.rest.rfind(' ').unwrap_or(0);
            read(&self.rest.drain(start..).as_str()[1..])
        } else {
            Err("the file is cut short, or in another format".into())
        };
        value.map_err(|cause| ReadError::at(self.line, format!("{part} {number}: {cause}")))
    }

    fn table(&mut self) -> Result<Table, ReadError> {
        if !self.has_more()? {
            return Err(ReadError::whole(
                "there is no line `ROWS COLUMNS`, only comments or nothing",
            ));
        }
        let rows = self.next(("`ROWS COLUMNS`, word", 1), size)?;
        let columns = self.next(("`ROWS COLUMNS`, word", 2), size)?;
        Table::new(self.line, rows, columns)
    }

    fn end(&mut self, part: &str) -> Result<(), ReadError> {
        if !self.has_more()? {
            return Ok(());
        }
        let cause = format!(
            "the file goes on after its last {part}: a count is wrong, or the format (scp goes by rows, and spp and rail by columns)"
        );
        Err(ReadError::at(self.line, cause))
    }
}
