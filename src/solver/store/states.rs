//! The states of methods that are too large for a checkpoint's text. They lie in a file beside it.
//!
//! That file is little-endian 64-bit words. After [`MAGIC`], each state has the two halves of its
//! stage's key, the lengths of its method's name and of itself, a word for each byte of the name, and
//! then its own words. A method vouches for what it takes up, so the file may be stale or missing.

use std::fs::File;
use std::io::{self, BufReader, BufWriter, Read, Write};
use std::path::Path;
use std::sync::Arc;

use super::contents::{Contents, SavedState};

const MAGIC: u64 = u64::from_le_bytes(*b"quadrst1");

/// The most words of a state that is written in the text.
pub(super) const MOST_INLINE: usize = 1 << 12;

/// The key of a stage, the name of a method, and its state.
pub(super) type Large = (u128, String, SavedState);

pub(super) fn large_ones(contents: &Contents) -> Vec<Large> {
    let mut large = Vec::new();
    for (&key, stage) in &contents.stages {
        for (name, state) in &stage.hints.states {
            if state.len() > MOST_INLINE {
                large.push((key, name.clone(), state.clone()));
            }
        }
    }
    large
}

pub(super) fn write(file: &mut File, states: &[Large]) -> io::Result<()> {
    let mut out = BufWriter::with_capacity(1 << 20, file);
    let mut put = |word: u64| out.write_all(&word.to_le_bytes());
    put(MAGIC)?;
    for (key, name, state) in states {
        let head = [(key >> 64) as u64, *key as u64, name.len() as u64, state.len() as u64];
        head.into_iter().chain(name.bytes().map(u64::from)).try_for_each(&mut put)?;
        state.iter().copied().try_for_each(&mut put)?;
    }
    out.flush()
}

/// The whole states in a file, or `None` if there is no such file of states.
pub(super) fn read(path: &Path) -> Option<Vec<Large>> {
    let mut source = BufReader::with_capacity(1 << 20, File::open(path).ok()?);
    if words(&mut source, 1)? != [MAGIC] {
        return None;
    }
    Some(std::iter::from_fn(|| state(&mut source)).collect())
}

fn state(source: &mut impl Read) -> Option<Large> {
    let [high, low, letters, length] = words(source, 4)?.try_into().ok()?;
    let name = words(source, letters)?.into_iter().map(|byte| char::from(byte as u8)).collect();
    Some((u128::from(high) << 64 | u128::from(low), name, Arc::new(words(source, length)?)))
}

fn words(source: &mut impl Read, count: u64) -> Option<Vec<u64>> {
    let mut words = Vec::new();
    let mut bytes = [0; 8];
    for _ in 0..count {
        source.read_exact(&mut bytes).ok()?;
        words.push(u64::from_le_bytes(bytes));
    }
    Some(words)
}
