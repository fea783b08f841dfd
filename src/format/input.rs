//! From bytes to numbered lines and words: the one way in for every reader.

use std::io::{self, BufRead, BufReader, Read};

use encoding_rs::{UTF_16BE, UTF_16LE, WINDOWS_1252};
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::ReadError;
use super::error::quote;

/// How many bytes are decoded at a time, besides the rest of their last line.
const BLOCK: u64 = 1 << 16;

/// The longest line, in bytes. It has room for the most items that a problem can have.
pub(super) const LONGEST_LINE: usize = 1 << 30;

/// Stands for the byte 0xA0, which is a space in Windows-1252 but a letter in other code pages.
pub(super) const BYTE_A0: &str = "\u{237D}";

const NOT_TEXT: &str = "a zero byte is not text: save a workbook as CSV, an array with \
    numpy.savetxt and UTF-32 as UTF-8, and unpack an archive";

/// The lines of a file, in memory no larger than the longest of them and a block.
pub(super) struct Lines<'r> {
    source: Box<dyn BufRead + 'r>,
    /// Whole lines. What lies before `start` has been handed out.
    text: String,
    start: usize,
    number: usize,
}

impl<'r> Lines<'r> {
    pub fn new(source: &'r mut dyn Read) -> Result<Self, ReadError> {
        let mut head = Vec::new();
        source.take(BLOCK).read_to_end(&mut head).map_err(|error| ReadError::io(&error))?;
        // In UTF-16 without a byte-order mark, a space, like any ASCII, has a zero beside it.
        let space = head.iter().position(u8::is_ascii_whitespace);
        let ascii = space.or_else(|| head.iter().position(u8::is_ascii_graphic));
        let ascii = ascii.filter(|at| head.get(at ^ 1) == Some(&0));
        let decoded = DecodeReaderBytesBuilder::new()
            .encoding(ascii.map(|at| [UTF_16LE, UTF_16BE][at % 2]))
            .bom_override(true)
            .utf8_passthru(true)
            .strip_bom(true)
            .build(io::Cursor::new(head).chain(source));
        Ok(Lines {
            source: Box::new(BufReader::new(decoded)),
            text: String::new(),
            start: 0,
            number: 0,
        })
    }

    /// The next line, with its number from 1 and without its end.
    pub fn next(&mut self) -> Result<Option<(usize, &str)>, ReadError> {
        if self.start >= self.text.len() {
            self.text = self.block().map_err(|error| ReadError::io(&error))?;
            self.start = 0;
        }
        let rest = &self.text[self.start..];
        let end = memchr::memchr3(b'\n', b'\r', 0, rest.as_bytes()).unwrap_or(rest.len());
        self.start += end + 1 + usize::from(rest[end..].starts_with("\r\n"));
        self.number += 1;
        if rest[end..].starts_with('\0') {
            Err(ReadError::at(self.number, NOT_TEXT))
        } else if self.text.len() > LONGEST_LINE {
            Err(ReadError::at(self.number, "a line is past the limit of 1 GiB"))
        } else {
            Ok((!rest.is_empty()).then(|| (self.number, &rest[..end])))
        }
    }

    fn block(&mut self) -> io::Result<String> {
        let mut bytes = Vec::new();
        let source = &mut self.source;
        if source.take(BLOCK).read_to_end(&mut bytes)? == BLOCK as usize && !bytes.contains(&0) {
            source.take(LONGEST_LINE as u64).read_until(b'\n', &mut bytes)?;
        }
        let text = String::from_utf8(bytes).unwrap_or_else(|error| spell(error.as_bytes()));
        Ok(if text.is_ascii() {
            text
        } else {
            text.replace(['\u{85}', '\u{2028}', '\u{2029}'], "\n")
        })
    }
}

/// A name is any bytes, and is held as a string. Bytes that are not UTF-8 get their letters in
/// Windows-1252, one run at a time, so that a name is spelt alike wherever it stands.
fn spell(bytes: &[u8]) -> String {
    let runs = bytes.chunk_by(|a, b| a.is_ascii() == b.is_ascii());
    let letters = |run| WINDOWS_1252.decode_without_bom_handling(run).0.replace('\u{A0}', BYTE_A0);
    runs.map(|run| str::from_utf8(run).map_or_else(|_| letters(run), str::to_owned)).collect()
}

/// Whether a character parts words. Besides white space, these do: the byte-order mark, the
/// zero-width space, and the Ctrl-Z with which DOS ends a file.
#[inline]
pub(super) fn is_space(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\u{FEFF}' | '\u{200B}' | '\u{1A}')
}

pub(super) fn trim(text: &str) -> &str {
    text.trim_matches(is_space)
}

pub(super) fn words(line: &str) -> impl Iterator<Item = &str> + Clone {
    line.split(is_space).filter(|word| !word.is_empty())
}

/// Whether a line that begins with this text is a comment in every format.
pub(super) fn is_comment(start: &str) -> bool {
    start.starts_with('|') || start.starts_with("//")
}

/// The words before any comment, in a format that has no names and so can spare `#` and `%`.
pub(super) fn bare_words(line: &str) -> impl Iterator<Item = &str> + Clone {
    words(line).take_while(|word| !is_comment(word) && !word.starts_with(['#', '%']))
}

/// A number in decimal digits alone. One that is too large becomes `usize::MAX`.
pub(super) fn natural(word: &str) -> Option<usize> {
    let digits = !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit());
    digits.then(|| word.parse().unwrap_or(usize::MAX))
}

/// The number from 0 of one of `count` things that a file numbers from 1.
pub(super) fn ordinal(word: &str, thing: &str, count: usize) -> Result<u32, String> {
    match natural(word) {
        Some(number) if (1..=count).contains(&number) => Ok(number as u32 - 1),
        _ => Err(format!("{} is not a {thing}: they run from 1 to {count}", quote(word))),
    }
}

pub(super) fn is_integer(word: &str) -> bool {
    natural(word.strip_prefix(['-', '+']).unwrap_or(word)).is_some()
}

/// The value of a word that is a number, with a decimal point or a decimal comma.
pub(super) fn number(word: &str) -> Option<f64> {
    let value: Option<f64> = match word.split_once(',') {
        Some((whole, fraction)) if !whole.is_empty() && !fraction.is_empty() => {
            format!("{whole}.{fraction}").parse().ok()
        }
        _ => word.parse().ok(),
    };
    value.filter(|value| value.is_finite())
}

pub(super) fn cost(word: &str) -> Result<i64, String> {
    word.parse().map_err(|_| match (quote(word), number(word)) {
        (cost, _) if is_integer(word) => format!("the cost {cost} does not fit in 64 bits"),
        (cost, Some(_)) => format!(
            "a cost is a whole number in digits alone, and {cost} is not: scale the costs, by \
             multiplying all of them by one power of 10, and divide the result by it"
        ),
        (cost, None) => format!("a cost is a whole number, and {cost} is not"),
    })
}
