//! Writing a checkpoint's text.

use std::fmt::{self, Display, Write};

use xxhash_rust::xxh3::xxh3_128;

use super::contents::{Answer, Contents, MAGIC, Stage, VERSION};
use super::states::MOST_INLINE;
use crate::engine::{Cube, Decision};
use crate::problem::Sense;

pub(super) fn text(contents: &Contents) -> String {
    seal(contents.to_string())
}

/// Ends a text with its checksum.
#[cfg_attr(fuzzing, doc(hidden))]
pub fn seal(text: String) -> String {
    format!("{text}checksum {:032x}\n", xxh3_128(text.as_bytes()))
}

impl Display for Contents {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{MAGIC}{VERSION}\nquestion {:032x}", self.question)?;
        for (kind, part) in &self.scheme.parts() {
            writeln!(f, "{kind} {part}")?;
        }
        if let Some(shard) = self.shard {
            writeln!(f, "shard {} {}", shard.part, shard.parts)?;
        }
        if let Some(start) = &self.start {
            write!(f, "start")?;
            write_groups(f, start)?;
        }
        for (&key, stage) in &self.stages {
            write_stage(f, key, stage)?;
        }
        if let Some(answer) = &self.answer {
            write_answer(f, answer)?;
        }
        Ok(())
    }
}

fn write_stage(f: &mut impl Write, key: u128, stage: &Stage) -> fmt::Result {
    let Stage { totals, cubes, is_side, cut, plan, hints } = stage;
    let state = if cubes.is_some() { "open" } else { "done" };
    writeln!(f, "stage {key:032x} {state} {} {}", totals.count, totals.nodes)?;
    if *is_side {
        writeln!(f, "side yes")?;
    }
    if let Some(cut) = cut {
        writeln!(f, "part {:032x} {:032x}", cut.role, cut.whole)?;
    }
    for cube in plan {
        write_cube(f, "plan", cube)?;
    }
    for kept in &totals.kept {
        writeln!(f, "kept {} {}", kept.cost, List(&kept.options))?;
    }
    for (key, count) in &totals.tally.0 {
        writeln!(f, "tally {key} {count}")?;
    }
    for cube in cubes.iter().flatten() {
        write_cube(f, "cube", cube)?;
    }
    if let Some(name) = &hints.lead {
        writeln!(f, "lead {name}")?;
    }
    if let Some(scale) = &hints.scale {
        writeln!(f, "scale {scale:e}")?;
    }
    for (name, state) in hints.states.iter().filter(|(_, state)| state.len() <= MOST_INLINE) {
        write!(f, "state {name}")?;
        for word in state.iter() {
            write!(f, " {word:x}")?;
        }
        writeln!(f)?;
    }
    Ok(())
}

fn write_cube(f: &mut impl Write, kind: &str, cube: &Cube) -> fmt::Result {
    write!(f, "{kind} {}", Maybe(cube.weight.as_ref()))?;
    write!(f, " {:e} {} {}", cube.mass, cube.ties.prefix, List(&cube.ties.elements))?;
    for step in cube.steps() {
        match step.decision {
            Decision::In(option) => write!(f, " +{option}"),
            Decision::Out(option) => write!(f, " -{option}"),
            Decision::Gives(entry) => write!(f, " +{}:{}", entry.item, entry.colour),
            Decision::Withholds(entry) => write!(f, " -{}:{}", entry.item, entry.colour),
        }?;
        if step.open || step.share != 1.0 {
            write!(f, "{}{}", if step.open { '?' } else { '*' }, step.share)?;
        }
    }
    writeln!(f)
}

fn write_answer(
    f: &mut impl Write,
    Answer { subject, sense, ranks, report }: &Answer,
) -> fmt::Result {
    let sense = sense.map(|sense| if sense == Sense::Least { "least" } else { "most" });
    write!(
        f,
        "answer {:032x} {} {} {}",
        report.fingerprint,
        Maybe(sense),
        Maybe(*ranks),
        report.nodes
    )?;
    writeln!(f, " {} {} {}", Maybe(report.count()), Maybe(report.value), Maybe(report.bound))?;
    writeln!(f, "subject {}", subject.replace('\n', " "))?;
    if let Some(seed) = report.seed {
        writeln!(f, "seed {seed}")?;
    }
    for note in &report.notes {
        writeln!(f, "note {}", note.replace('\n', " "))?;
    }
    if let Some(counts) = &report.counts {
        let (keys, counts): (Vec<_>, Vec<_>) = counts.iter().cloned().unzip();
        writeln!(f, "counts {} {}", List(&keys), List(&counts))?;
    }
    if let Some(counts) = &report.marginals {
        writeln!(f, "marginals {}", List(counts))?;
    }
    for (place, groups) in report.solutions.iter().enumerate() {
        write!(f, "solution {}", Maybe(report.costs.get(place)))?;
        write_groups(f, groups)?;
    }
    Ok(())
}

/// Ends a line with some lists.
fn write_groups(f: &mut impl Write, groups: &[Vec<usize>]) -> fmt::Result {
    for group in groups {
        write!(f, " {}", List(group))?;
    }
    writeln!(f)
}

/// A value, or a dash.
struct Maybe<T>(Option<T>);

impl<T: Display> Display for Maybe<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Some(value) => value.fmt(f),
            None => f.write_char('-'),
        }
    }
}

/// Values between commas, or a dash.
struct List<'a, T>(&'a [T]);

impl<T: Display> Display for List<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Maybe(self.0.first()).fmt(f)?;
        for value in self.0.iter().skip(1) {
            write!(f, ",{value}")?;
        }
        Ok(())
    }
}
