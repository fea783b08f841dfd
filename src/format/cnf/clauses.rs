//! Where clauses go. They are made twice, to be counted and to be written, and are never stored.

use std::io::{self, BufWriter, Write};

/// A variable's number from 1, or its negation.
pub(super) type Literal = i64;

/// The literal that says that an option is chosen.
pub(super) fn chosen(option: u32) -> Literal {
    Literal::from(option) + 1
}

pub(super) struct Clauses<'w> {
    pub variables: Literal,
    pub count: u64,
    /// Absent while counting, and after a failure.
    out: Option<BufWriter<&'w mut dyn Write>>,
    failure: Option<io::Error>,
}

impl<'w> Clauses<'w> {
    /// Starts with a variable for each of this many options.
    pub fn new(options: usize, out: Option<&'w mut dyn Write>) -> Self {
        let out = out.map(|out| BufWriter::with_capacity(1 << 16, out));
        Clauses { variables: options as Literal, count: 0, out, failure: None }
    }

    pub fn fresh(&mut self) -> Literal {
        self.variables += 1;
        self.variables
    }

    pub fn add(&mut self, clause: impl IntoIterator<Item = Literal>) {
        self.count += 1;
        let Some(out) = &mut self.out else { return };
        let written = clause.into_iter().try_for_each(|literal| write!(out, "{literal} "));
        if let Err(error) = written.and_then(|()| out.write_all(b"0\n")) {
            self.out = None;
            self.failure = Some(error);
        }
    }

    pub fn finish(self) -> io::Result<()> {
        self.failure.map_or(Ok(()), Err)?;
        self.out.map_or(Ok(()), |mut out| out.flush())
    }
}
