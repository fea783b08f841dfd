//! Shapes as people type them: a dot or a space is empty, and any other character a cell.

use std::io::Read;

use super::ReadError;
use super::error::quote;
use super::input::{BYTE_A0, Lines, is_space, natural, trim};
use crate::{Bounds, limits};

/// One shape of a file.
#[derive(Default)]
pub(crate) struct Picture {
    /// Where it begins.
    pub line: usize,
    pub name: Option<String>,
    pub copies: Option<Bounds>,
    /// Each as its layer, its row and its column, with its character.
    pub cells: Vec<([usize; 3], char)>,
}

#[derive(Default)]
struct Reader {
    pictures: Vec<Picture>,
    /// Where the next row of the last picture goes.
    layer: usize,
    row: usize,
    /// Whether a blank line has followed its last row.
    is_parted: bool,
    /// The white space before its first row, up to any last tab.
    tabs: Option<String>,
    cells: usize,
}

/// Reads pictures that are parted by blank lines, or by their names. There is at least one.
pub(crate) fn read_pictures(source: &mut dyn Read) -> Result<Vec<Picture>, ReadError> {
    let mut lines = Lines::new(source)?;
    let mut reader = Reader::default();
    let mut last_line = 0;
    while let Some((line, text)) = lines.next()? {
        let text = text.replace(BYTE_A0, " ").replace(takes_no_room, "");
        reader
            .take(line, text.trim_end_matches(is_space))
            .map_err(|cause| ReadError::at(line, cause))?;
        last_line = if trim(&text).is_empty() { last_line } else { line };
    }
    match reader.pictures.last() {
        None => return Err(ReadError::whole("there is no picture")),
        Some(_) if reader.row == 0 => {
            return Err(ReadError::at(last_line, "no picture follows this line"));
        }
        Some(_) => {}
    }
    for picture in &reader.pictures {
        if let Some(cause) = picture.fault() {
            return Err(ReadError::at(picture.line, cause));
        }
    }
    Ok(reader.pictures)
}

impl Picture {
    /// Why it is no shape, or may not be the one that was meant.
    fn fault(&self) -> Option<&'static str> {
        let characters = || self.cells.iter().map(|&(_, character)| character);
        let is_binary = characters().all(|character| "01".contains(character));
        let first_row = self.cells.partition_point(|&([layer, row, _], _)| layer + row == 0);
        let has_word = characters().take(first_row).all(char::is_alphabetic)
            && characters().skip(first_row).all(|character| character == '#');
        if self.cells.is_empty() {
            Some("this picture has no cell: a dot is empty")
        } else if is_binary && ['0', '1'].iter().all(|&digit| characters().any(|c| c == digit)) {
            Some("a 0 may be a cell, or a gap: write a gap as a dot")
        } else if has_word && self.name.is_none() && (1..self.cells.len()).contains(&first_row) {
            Some("this row may be cells, or a name: end a name with a colon")
        } else {
            None
        }
    }
}

/// The error for a second picture where there should be one.
pub(crate) fn second_picture(picture: &Picture) -> ReadError {
    let cause = "a second picture begins here: write an empty row as dots, and part layers by a line of dashes";
    ReadError::at(picture.line, cause)
}

pub(crate) fn second_name(picture: &Picture, name: &str) -> ReadError {
    ReadError::at(picture.line, format!("an earlier piece is also named {}", quote(name)))
}

impl Reader {
    fn take(&mut self, line: usize, text: &str) -> Result<(), String> {
        let content = trim(text);
        if content.is_empty() {
            self.is_parted = self.row > 0;
        } else if content
            .chars()
            .all(|character| matches!(character, '-' | '\u{2013}' | '\u{2014}'))
        {
            if self.row == 0 {
                return Err(
                    "a line of dashes parts two layers, and there is none above this one".into()
                );
            }
            self.layer += 1;
            self.row = 0;
            self.is_parted = false;
        } else if let Some((name, copies)) = heading(content) {
            if self.row == 0 && !self.pictures.is_empty() {
                return Err("a picture should come before this name".into());
            }
            self.begin(Picture {
                line,
                name: Some(name.into()),
                copies: read_copies(copies)?,
                cells: Vec::new(),
            });
        } else {
            if self.is_parted || self.pictures.is_empty() {
                self.begin(Picture { line, ..Picture::default() });
            }
            self.take_row(text)?;
        }
        Ok(())
    }

    fn begin(&mut self, picture: Picture) {
        self.pictures.push(picture);
        self.layer = 0;
        self.row = 0;
        self.is_parted = false;
        self.tabs = None;
    }

    fn take_row(&mut self, text: &str) -> Result<(), String> {
        let (margin, rest) = text.split_at(text.rfind('\t').map_or(0, |tab| tab + 1));
        if !trim(margin).is_empty() || self.tabs.get_or_insert_with(|| margin.into()) != margin {
            return Err("a tab has no fixed width: write spaces or dots".into());
        }
        for (column, character) in rest.chars().enumerate() {
            if character.is_control() {
                return Err(format!("{character:?} is a control character"));
            } else if character == '\u{2026}' {
                return Err(
                    "an ellipsis may be one cell or three dots: write the dots one by one".into()
                );
            } else if character != '.' && !is_space(character) {
                self.cells += 1;
                if self.cells > limits::CELLS {
                    return Err(format!(
                        "there are more than {} cells, which is the limit",
                        limits::CELLS
                    ));
                }
                if let Some(picture) = self.pictures.last_mut() {
                    picture.cells.push(([self.layer, self.row, column], character));
                }
            }
        }
        self.row += 1;
        Ok(())
    }
}

/// Accents, joiners, byte-order marks and the choice of an emoji's style belong to no column.
fn takes_no_room(character: char) -> bool {
    matches!(character, '\u{300}'..='\u{36F}' | '\u{200B}'..='\u{200D}' | '\u{FE00}'..='\u{FE0F}' | '\u{FEFF}')
}

/// The name and the rest of `NAME:` or `NAME: COPIES`.
fn heading(content: &str) -> Option<(&str, &str)> {
    let (name, copies) = content.split_once(':')?;
    name.contains(char::is_alphanumeric).then(|| (trim(name), trim(copies)))
}

fn read_copies(text: &str) -> Result<Option<Bounds>, String> {
    if text.is_empty() {
        return Ok(None);
    }
    let fault = || format!("{} is no number of copies: write `4`, `1..3` or `any`", quote(text));
    copies(text).map(Some).ok_or_else(fault)
}

/// Reads `4`, `any`, or a range with both its ends: `1..3`, `1-3` or `1:3`. The second may be left out.
pub(crate) fn copies(text: &str) -> Option<Bounds> {
    if text.eq_ignore_ascii_case("any") {
        return Some((..).into());
    }
    let range = ["..=", "..", "-", ":"].into_iter().find_map(|sign| text.split_once(sign));
    let (least, most) = range.unwrap_or((text, text));
    let least = natural(trim(least))?;
    match trim(most) {
        "" => Some((least..).into()),
        most => natural(most).filter(|&most| least <= most).map(|most| (least..=most).into()),
    }
}
