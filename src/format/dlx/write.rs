//! Writing DLX text. Everything is checked before the first byte is written.

use std::fmt::{self, Debug, Display};
use std::io::{self, BufWriter, Write};

use foldhash::{HashMap, HashMapExt};

use super::{dialects, hides_a_cost};
use crate::Problem;
use crate::format::error::quote;
use crate::format::input::{is_comment, is_space};
use crate::problem::{Entry, Model, NO_COLOUR, Names, UNBOUNDED};

/// Why a problem was not written. Unless `out` itself failed, nothing has been written to it.
#[derive(Debug)]
pub struct WriteError {
    message: String,
    io: Option<io::ErrorKind>,
}

impl WriteError {
    /// The kind of failure, if it was the writer that failed and not the format that fell short.
    pub fn io_error_kind(&self) -> Option<io::ErrorKind> {
        self.io
    }

    fn unsayable(cause: impl Display) -> WriteError {
        WriteError { message: format!("cannot write the problem as DLX text: {cause}"), io: None }
    }
}

impl Display for WriteError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for WriteError {}

/// Writes a problem as [DLX text](crate::format#dlx-text), under its own names.
///
/// Reading it back gives the same solutions, costs and option numbers. An item is named by its
/// `Display` form. A colour is named by its `Debug` form, which `()` has too; a string or a
/// character loses its quotes. For other types, or for Knuth's programs, see
/// [`write_dlx_numbered`].
///
/// ```
/// let mut builder = quadrille::Builder::new();
/// builder.primary(["a"]).primary_times(["b"], 1..);
/// builder.option((), ["a", "b"]).cost(5);
/// builder.option((), ["b"]);
///
/// let mut text = Vec::new();
/// quadrille::format::write_dlx(&builder.build()?, &mut text)?;
/// assert_eq!(text, b"a 1:|b\na b |5\nb\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// If a name would not read back as itself, two items or two colours print alike, an option is
/// empty, there is no primary item, or `out` fails.
pub fn write_dlx<I: Display, P, C: Debug>(
    problem: &Problem<I, P, C>,
    mut out: impl Write,
) -> Result<(), WriteError> {
    let items = checked_names("item", problem.items.iter().map(I::to_string), |name| {
        if name.contains([':', '|']) {
            Some("holds `:` or `|`")
        } else {
            is_comment(name).then_some("would begin a comment")
        }
    })?;
    for (entry, &amount) in problem.model.entries.iter().zip(&problem.model.amounts) {
        let word = format!("{}*{amount}", items[entry.item as usize]);
        if amount > 1 && items.contains(&word) {
            let cause = format!("{} would be both an item and an amount", quote(&word));
            return Err(WriteError::unsayable(cause));
        }
    }
    let colours = problem.colours.iter().map(|colour| unquote(format!("{colour:?}")));
    let colours = checked_names("colour", colours, |c| hides_a_cost(c).then_some("holds `|`"))?;
    let first = problem.model.items.iter().position(|item| item.primary);
    let is_doubtful = first.is_some_and(|first| dialects::is_doubtful(&items[first]))
        || items.len() == 4
            && dialects::is_foreign_header(&items.iter().cloned().collect::<Vec<_>>().join(" "));
    write(
        &problem.model,
        &mut out,
        Style::Named { is_doubtful },
        |out, item| out.write_all(items[item as usize].as_bytes()),
        |out, entry| out.write_all(colours[entry.colour as usize - 1].as_bytes()),
    )
}

/// Writes any problem as [DLX text](crate::format#dlx-text), under names that are short enough
/// for Knuth's programs.
///
/// An item is named by its place in [`Problem::items`], from 0. The first 92 colours of each item
/// get one character each, and any further ones a number. An item with no upper bound gets one
/// that it cannot exceed. Reading the text back gives the same solutions, costs and option numbers.
///
/// ```
/// let mut builder = quadrille::Builder::with_colours();
/// builder.primary([(0, 0), (0, 1)]).secondary([(9, 9)]);
/// builder.option((), [(0, 0)]).colour((9, 9), "pale blue");
/// builder.option((), [(0, 1)]).colour((9, 9), "pale blue");
///
/// let mut text = Vec::new();
/// quadrille::format::write_dlx_numbered(&builder.build()?, &mut text)?;
/// assert_eq!(text, b"0 1 | 2\n0 2:a\n1 2:a\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// If an option is empty, there is no primary item, or `out` fails.
pub fn write_dlx_numbered<I, P, C>(
    problem: &Problem<I, P, C>,
    mut out: impl Write,
) -> Result<(), WriteError> {
    const LETTERS: &[u8; 92] = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789\
        !\"#$%&'()*+,-./;<=>?@[\\]^_`{}~";
    let mut used = vec![0u32; problem.model.items.len()];
    let mut numbers = HashMap::new();
    write(
        &problem.model,
        &mut out,
        Style::Numbered { supplies: problem.model.supplies() },
        |out, item| write!(out, "{item}"),
        |out, entry| {
            let number = *numbers.entry(entry).or_insert_with(|| {
                used[entry.item as usize] += 1;
                used[entry.item as usize] - 1
            });
            match LETTERS.get(number as usize) {
                Some(&letter) => out.write_all(&[letter]),
                None => write!(out, "{number}"),
            }
        },
    )
}

/// Collects names that are distinct words, and in which `fault` finds nothing else wrong.
fn checked_names(
    kind: &str,
    names: impl Iterator<Item = String>,
    fault: impl Fn(&str) -> Option<&'static str>,
) -> Result<Names<String>, WriteError> {
    let mut checked = Names::default();
    for name in names {
        let fault = if name.is_empty() {
            Some("is empty")
        } else if name.contains(|c: char| is_space(c) || c.is_control()) {
            Some("holds a space or a control character")
        } else if checked.contains(&name) {
            Some("is used twice")
        } else {
            fault(&name)
        };
        if let Some(fault) = fault {
            return Err(WriteError::unsayable(format!("the {kind} name {} {fault}", quote(&name))));
        }
        checked.insert(name);
    }
    Ok(checked)
}

/// The string or character whose `Debug` form this is. Any other form is returned as it is.
fn unquote(debug: String) -> String {
    let inner = ['"', '\''].iter().find_map(|&mark| debug.strip_prefix(mark)?.strip_suffix(mark));
    inner.and_then(unescape).unwrap_or(debug)
}

fn unescape(mut rest: &str) -> Option<String> {
    let mut plain = String::new();
    while let Some((before, escape)) = rest.split_once('\\') {
        let mut tail = escape.chars();
        let character = match tail.next()? {
            'u' => {
                let (code, after) = tail.as_str().strip_prefix('{')?.split_once('}')?;
                tail = after.chars();
                char::from_u32(u32::from_str_radix(code, 16).ok()?)?
            }
            'n' => '\n',
            'r' => '\r',
            't' => '\t',
            '0' => '\0',
            other => other,
        };
        plain.push_str(before);
        plain.push(character);
        rest = tail.as_str();
    }
    Some(plain + rest)
}

type Out<'w> = BufWriter<&'w mut dyn Write>;

/// How bounds are written.
enum Style {
    /// A line of items that could pass for something else begins with its `1|`.
    Named { is_doubtful: bool },
    /// Every item gets an upper bound, from what all its options add up to.
    Numbered { supplies: Vec<u64> },
}

fn write(
    model: &Model,
    out: &mut dyn Write,
    style: Style,
    item: impl Fn(&mut Out<'_>, u32) -> io::Result<()>,
    colour: impl FnMut(&mut Out<'_>, Entry) -> io::Result<()>,
) -> Result<(), WriteError> {
    if !model.items.iter().any(|item| item.primary) {
        return Err(WriteError::unsayable("it has no primary item"));
    }
    if let Some(option) = model.options().find(|&option| model.row(option).is_empty()) {
        return Err(WriteError::unsayable(format!("option {option} is empty")));
    }
    let mut out = BufWriter::with_capacity(1 << 16, out);
    write_items(model, &mut out, style, &item)
        .and_then(|()| write_options(model, &mut out, &item, colour))
        .and_then(|()| out.flush())
        .map_err(|error| WriteError { message: error.to_string(), io: Some(error.kind()) })
}

fn write_items(
    model: &Model,
    out: &mut Out<'_>,
    style: Style,
    name: impl Fn(&mut Out<'_>, u32) -> io::Result<()>,
) -> io::Result<()> {
    let of_kind = |primary| (0..).zip(&model.items).filter(move |(_, i)| i.primary == primary);
    for (place, (number, item)) in of_kind(true).enumerate() {
        out.write_all(if place == 0 { b"" } else { b" " })?;
        let hi = match &style {
            // No solution holds an item more often than that. Knuth refuses a bound of 0.
            Style::Numbered { supplies } if item.hi == UNBOUNDED => {
                supplies[number as usize].max(item.lo).max(1)
            }
            _ => item.hi,
        };
        match (item.lo, hi) {
            (1, 1) if place > 0 || !matches!(style, Style::Named { is_doubtful: true }) => {}
            (lo, UNBOUNDED) => write!(out, "{lo}:|")?,
            (lo, hi) if lo == hi => write!(out, "{hi}|")?,
            (lo, hi) => write!(out, "{lo}:{hi}|")?,
        }
        name(out, number)?;
    }
    for (place, (number, _)) in of_kind(false).enumerate() {
        out.write_all(if place == 0 { b" | " } else { b" " })?;
        name(out, number)?;
    }
    out.write_all(b"\n")
}

fn write_options(
    model: &Model,
    out: &mut Out<'_>,
    name: impl Fn(&mut Out<'_>, u32) -> io::Result<()>,
    mut colour: impl FnMut(&mut Out<'_>, Entry) -> io::Result<()>,
) -> io::Result<()> {
    for option in model.options() {
        for (place, (entry, amount)) in model.terms(option).enumerate() {
            out.write_all(if place == 0 { b"" } else { b" " })?;
            name(out, entry.item)?;
            if entry.colour != NO_COLOUR {
                out.write_all(b":")?;
                colour(out, entry)?;
            } else if amount > 1 {
                write!(out, "*{amount}")?;
            }
        }
        match model.cost(option) {
            0 => out.write_all(b"\n")?,
            cost => writeln!(out, " |{cost}")?,
        }
    }
    Ok(())
}
