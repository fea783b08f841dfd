//! Fingerprints, by which stored work is matched with its question.

use xxhash_rust::xxh3::Xxh3Default;

/// A 128-bit hash (XXH3) of a sequence of values, the same on every machine.
#[derive(Clone)]
pub(crate) struct Digest(Xxh3Default);

impl Digest {
    /// Starts a hash. Hashes of different kinds of thing take different labels.
    pub fn new(label: &str) -> Digest {
        let mut digest = Digest(Xxh3Default::new());
        digest.text(label);
        digest
    }

    pub fn number(&mut self, number: u64) -> &mut Digest {
        self.0.update(&number.to_le_bytes());
        self
    }

    pub fn pair(&mut self, high: u32, low: u32) -> &mut Digest {
        self.number(u64::from(high) << 32 | u64::from(low))
    }

    pub fn wide(&mut self, number: u128) -> &mut Digest {
        self.number((number >> 64) as u64).number(number as u64)
    }

    /// Adds a list, and where it ends.
    pub fn list(&mut self, numbers: impl IntoIterator<Item = u64>) -> &mut Digest {
        let mut length = 0;
        for number in numbers {
            self.number(number);
            length += 1;
        }
        self.number(length)
    }

    /// The same as [`list`](Self::list), and quicker for a long one.
    pub fn numbers(&mut self, numbers: &[u64]) -> &mut Digest {
        let mut bytes = Vec::new();
        for chunk in numbers.chunks(1 << 10) {
            bytes.clear();
            bytes.extend(chunk.iter().flat_map(|number| number.to_le_bytes()));
            self.0.update(&bytes);
        }
        self.number(numbers.len() as u64)
    }

    pub fn text(&mut self, text: &str) -> &mut Digest {
        self.number(text.len() as u64).0.update(text.as_bytes());
        self
    }

    pub fn finish(&self) -> u128 {
        self.0.digest128()
    }
}
