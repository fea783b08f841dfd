//! From bytes to numbered lines and words: the one way in for every reader.

use std::io::Read;

use super::ReadError;

/// How many bytes are decoded at a time.
const CHUNK: usize = 1 << 16;

/// The longest line, in bytes. It has room for the most items that a problem can have.
pub(super) const LONGEST_LINE: usize = 1 << 30;

const NOT_UTF8: &str = "the text is not valid UTF-8; save the file as UTF-8 or UTF-16";
const NOT_UTF16: &str = "the text is not valid UTF-16; the file may be damaged or cut short";
const NOT_TEXT: &str = "this is not text in UTF-8 or UTF-16: it holds a zero byte";

#[derive(Clone, Copy)]
enum Encoding {
    Utf8,
    Utf16(fn([u8; 2]) -> u16),
}

impl Encoding {
    /// Without a byte-order mark, UTF-16 gives itself away by the zero half of each ASCII character.
    fn detect(start: &[u8]) -> Result<Encoding, ReadError> {
        let zeros = |from| start.iter().skip(from).step_by(2).filter(|&&byte| byte == 0).count();
        let refuse = |cause| Err(ReadError::whole(cause));
        match start {
            [0xFF, 0xFE, 0, 0, ..] | [0, 0, 0xFE, 0xFF, ..] => {
                refuse("the file is in UTF-32; save it as UTF-8 or UTF-16")
            }
            [b'P', b'K', 3, 4, ..] | [0xD0, 0xCF, 0x11, 0xE0, ..] => {
                refuse("the file is a workbook or an archive, not text; save the sheet as CSV")
            }
            [0x1F, 0x8B, ..] => refuse("the file is compressed with gzip; unpack it first"),
            [0x93, b'N', b'U', b'M', b'P', b'Y', ..] => {
                refuse("the file is a binary NumPy array; write it with numpy.savetxt")
            }
            [0xFF, 0xFE, ..] => Ok(Encoding::Utf16(u16::from_le_bytes)),
            [0xFE, 0xFF, ..] => Ok(Encoding::Utf16(u16::from_be_bytes)),
            _ => Ok(match (zeros(0), zeros(1), is_single_byte_text(start)) {
                (even, odd, false) if odd > even => Encoding::Utf16(u16::from_le_bytes),
                (even, odd, false) if even > odd => Encoding::Utf16(u16::from_be_bytes),
                _ => Encoding::Utf8,
            }),
        }
    }

    /// Appends the valid start of `raw` to `text`. Returns the number of bytes used, and whether
    /// the rest is wrong, as opposed to unfinished.
    fn decode(self, raw: &[u8], text: &mut String) -> (usize, bool) {
        let Encoding::Utf16(unit) = self else {
            let error = match str::from_utf8(raw) {
                Ok(all) => {
                    text.push_str(all);
                    return (raw.len(), false);
                }
                Err(error) => error,
            };
            text.push_str(&String::from_utf8_lossy(&raw[..error.valid_up_to()]));
            return (error.valid_up_to(), error.error_len().is_some());
        };
        let mut used = 0;
        for decoded in char::decode_utf16(raw.chunks_exact(2).map(|b| unit([b[0], b[1]]))) {
            let Ok(character) = decoded else { return (used, raw.len() - used >= 4) };
            text.push(character);
            used += 2 * character.len_utf16();
        }
        (used, false)
    }

    fn complaint(self) -> &'static str {
        match self {
            Encoding::Utf8 => NOT_UTF8,
            Encoding::Utf16(_) => NOT_UTF16,
        }
    }
}

/// Tells UTF-8 with a stray zero byte from UTF-16, in which every space has a zero beside it.
fn is_single_byte_text(start: &[u8]) -> bool {
    let zeros = start.iter().filter(|&&byte| byte == 0).count();
    let bare = start.windows(3).filter(|w| w[1].is_ascii_whitespace() && w[0] != 0 && w[2] != 0);
    bare.count() >= zeros
}

/// The lines of a file, in memory no larger than the longest of them and a chunk.
pub(super) struct Lines<'r> {
    source: &'r mut dyn Read,
    encoding: Option<Encoding>,
    /// Bytes that are not yet decoded.
    raw: Vec<u8>,
    /// Decoded text. What lies before `start` has been handed out.
    text: String,
    start: usize,
    number: usize,
    /// The last line ended in CR, so an LF that follows belongs to it.
    after_cr: bool,
    exhausted: bool,
    /// What is wrong just past the end of `text`.
    fault: Option<&'static str>,
}

impl<'r> Lines<'r> {
    pub fn new(source: &'r mut dyn Read) -> Self {
        Lines {
            source,
            encoding: None,
            raw: Vec::new(),
            text: String::new(),
            start: 0,
            number: 0,
            after_cr: false,
            exhausted: false,
            fault: None,
        }
    }

    /// The next line, with its number from 1 and without its end.
    pub fn next(&mut self) -> Result<Option<(usize, &str)>, ReadError> {
        let mut searched = 0;
        let end = loop {
            if self.after_cr && self.start < self.text.len() {
                self.start += usize::from(self.text.as_bytes()[self.start] == b'\n');
                self.after_cr = false;
            }
            let rest = &self.text.as_bytes()[self.start..];
            if let Some(offset) = memchr::memchr2(b'\n', b'\r', &rest[searched..]) {
                self.after_cr = rest[searched + offset] == b'\r';
                break self.start + searched + offset;
            }
            searched = rest.len();
            if let Some(fault) = self.fault {
                return Err(ReadError::at(self.number + 1, fault));
            } else if searched > LONGEST_LINE {
                return Err(ReadError::at(self.number + 1, "the line is past the limit of 1 GiB"));
            } else if !self.exhausted {
                self.refill()?;
            } else if searched == 0 {
                return Ok(None);
            } else {
                break self.text.len();
            }
        };
        let start = std::mem::replace(&mut self.start, self.text.len().min(end + 1));
        self.number += 1;
        Ok(Some((self.number, &self.text[start..end])))
    }

    fn refill(&mut self) -> Result<(), ReadError> {
        self.text.drain(..std::mem::take(&mut self.start));
        let read = self.source.take(CHUNK as u64).read_to_end(&mut self.raw);
        self.exhausted = read.map_err(|error| ReadError::io(&error))? < CHUNK;
        let encoding = match self.encoding {
            Some(encoding) => encoding,
            None => *self.encoding.insert(Encoding::detect(&self.raw)?),
        };
        let old = self.text.len();
        let (used, wrong) = encoding.decode(&self.raw, &mut self.text);
        self.raw.drain(..used);
        if wrong || (self.exhausted && !self.raw.is_empty()) {
            self.fault = Some(encoding.complaint());
        }
        if let Some(zero) = memchr::memchr(0, &self.text.as_bytes()[old..]) {
            self.text.truncate(old + zero);
            self.fault = Some(NOT_TEXT);
        }
        if !self.text[old..].is_ascii() {
            let fresh = self.text.split_off(old);
            self.text.push_str(&fresh.replace(['\u{85}', '\u{2028}', '\u{2029}'], "\n"));
        }
        Ok(())
    }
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

/// A number in decimal digits alone. One that is too large becomes `usize::MAX`.
pub(super) fn natural(word: &str) -> Option<usize> {
    let digits = !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit());
    digits.then(|| word.parse().unwrap_or(usize::MAX))
}
