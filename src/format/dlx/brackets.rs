//! miniexact's text with brackets: `< primary items > [ secondary items ]`, then options that each
//! end in `;`. Line ends mean nothing, so each part is gathered and read as a line of Knuth's.

use super::line::{read_items, read_option};
use crate::format::draft::Draft;
use crate::format::input::{LONGEST_LINE, Lines, is_comment, trim, words};
use crate::format::{Loaded, ReadError};

const FORM: &str = "text that begins with `<` should read `< ITEMS > [ ITEMS ] OPTION; OPTION;`";

enum Stage {
    Primary,
    /// The primary items are known, and secondary ones may follow.
    Secondary(String),
    Options,
}

struct Reader {
    draft: Draft,
    stage: Stage,
    item_line: usize,
    /// The part so far, and the line on which it began.
    part: String,
    line: usize,
}

/// Reads a file whose first lines, `head`, have been taken from `lines` already.
pub(super) fn read(head: &[(usize, String)], mut lines: Lines<'_>) -> Result<Loaded, ReadError> {
    let draft = Draft::new();
    let line = head[0].0;
    let mut reader =
        Reader { draft, stage: Stage::Primary, item_line: line, part: String::new(), line };
    for (line, text) in head {
        reader.take(*line, text)?;
    }
    while let Some((line, text)) = lines.next()? {
        reader.take(line, text)?;
    }
    // The last option needs no `;`.
    reader.close(';')?;
    match reader.stage {
        Stage::Options => reader.draft.finish(line),
        _ => Err(ReadError::at(line, FORM)),
    }
}

impl Reader {
    fn take(&mut self, line: usize, text: &str) -> Result<(), ReadError> {
        if is_comment(trim(text)) {
            return Ok(());
        }
        for word in words(text).take_while(|word| !word.starts_with("//")) {
            // Spaces round the marks within an item or a cost mean nothing.
            if !self.part.ends_with([':', ';', '$']) && !word.starts_with([':', ';']) {
                self.part.push(' ');
            }
            for character in word.chars() {
                if self.part.len() <= 1 {
                    self.line = line;
                }
                match character {
                    '>' | ']' | ';' => self.close(character)?,
                    '$' => self.part.push_str(" $"),
                    _ => self.part.push(character),
                }
            }
        }
        if self.part.len() > LONGEST_LINE { Err(ReadError::at(self.line, FORM)) } else { Ok(()) }
    }

    /// Reads the part that `mark` ends.
    fn close(&mut self, mark: char) -> Result<(), ReadError> {
        if let (Stage::Primary, ';') = (&self.stage, mark) {
            self.part.push(mark);
            return Ok(());
        }
        let part = std::mem::take(&mut self.part);
        let line = self.line;
        let item_line = self.item_line;
        let inside = |opener| {
            let inside = trim(&part).strip_prefix(opener).filter(|s| !s.contains(['<', '[', '|']));
            inside.ok_or_else(|| ReadError::at(line, FORM))
        };
        let mut declare = |items: &str| {
            read_items(&mut self.draft, items).map_err(|e| ReadError::at(item_line, e))
        };
        match (std::mem::replace(&mut self.stage, Stage::Options), mark) {
            (Stage::Primary, '>') => self.stage = Stage::Secondary(inside('<')?.into()),
            (Stage::Secondary(primary), ']') => declare(&format!("{primary} | {}", inside('[')?))?,
            (Stage::Secondary(primary), ';') => declare(&primary)?,
            (Stage::Options, ';') => {}
            _ => return Err(ReadError::at(line, FORM)),
        }
        if mark == ';' && !trim(&part).is_empty() {
            read_option(&mut self.draft, line, &part).map_err(|e| ReadError::at(line, e))?;
        }
        Ok(())
    }
}
