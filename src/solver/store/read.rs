//! Reading a checkpoint's text.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::str::{FromStr, Split};
use std::sync::Arc;

use xxhash_rust::xxh3::xxh3_128;

use super::contents::{Answer, Contents, Cut, MAGIC, Stage, VERSION};
use super::migration;
use super::scheme::{Scheme, Versioned};
use super::totals::{Found, Totals};
use crate::engine::{Cube, Decision, Step, Ties};
use crate::problem::{Entry, NO_COLOUR, Sense};
use crate::solver::api::{CheckpointError, Report, Shard};

/// The lines before the first stage fit in this many bytes.
const HEADER_BYTES: u64 = 1024;

/// The contents of a file, or `None` if there is no such file.
pub(super) fn load(path: &Path) -> Result<Option<Contents>, CheckpointError> {
    let refuse = |why| CheckpointError::new(Some(path), why);
    match bytes(path, u64::MAX) {
        Ok(bytes) => parse(&bytes).map(Some).map_err(|(line, why)| refuse(why).at(line)),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(error) => Err(refuse(format!("cannot read it: {error}"))),
    }
}

/// What a file says that it belongs to, if it starts as a checkpoint does.
pub(super) fn header(path: &Path) -> Option<Contents> {
    let bytes = bytes(path, HEADER_BYTES).ok()?;
    let mut reader = Reader::new(format(&bytes)?);
    for line in String::from_utf8_lossy(&bytes).lines().skip(1) {
        if reader.read(line).is_none() {
            break;
        }
    }
    Some(reader.contents)
}

fn bytes(path: &Path, most: u64) -> io::Result<Vec<u8>> {
    let mut file = File::open(path)?;
    let mut bytes = Vec::new();
    // Any other kind of file may be huge, or endless.
    Read::take(&mut file, MAGIC.len() as u64).read_to_end(&mut bytes)?;
    if bytes == MAGIC.as_bytes() {
        file.take(most).read_to_end(&mut bytes)?;
    }
    Ok(bytes)
}

/// The contents of a file, or the line at fault and what is wrong.
fn parse(bytes: &[u8]) -> Result<Contents, (Option<usize>, String)> {
    let Some(format) = format(bytes) else {
        return Err((None, "it is not a checkpoint, or it is damaged".into()));
    };
    if format > VERSION {
        let why = format!("it is in format {format}, and this release reads up to {VERSION}");
        return Err((Some(1), why));
    }
    let Some(body) = str::from_utf8(bytes).ok().and_then(unseal) else {
        return Err((None, "it is damaged: its checksum is wrong or missing".into()));
    };
    let mut reader = Reader::new(format);
    for (number, line) in (1..).zip(body.split_terminator('\n')).skip(1) {
        reader
            .read(line)
            .ok_or((Some(number), "it is damaged: this line makes no sense".into()))?;
    }
    Ok(reader.contents)
}

/// The number on a checkpoint's first line.
fn format(bytes: &[u8]) -> Option<u32> {
    let line = bytes.strip_prefix(MAGIC.as_bytes())?.split(|&byte| byte == b'\n').next()?;
    str::from_utf8(line).ok()?.trim_end().parse().ok()
}

/// The text before the last line, if that holds its checksum.
fn unseal(text: &str) -> Option<&str> {
    let (body, last) = text.split_at(text.strip_suffix('\n')?.rfind('\n')? + 1);
    (last == format!("checksum {:032x}\n", xxh3_128(body.as_bytes()))).then_some(body)
}

struct Reader {
    format: u32,
    contents: Contents,
    /// The key of the last stage.
    stage: u128,
}

impl Reader {
    fn new(format: u32) -> Reader {
        Reader { format, contents: Contents::new(0, Scheme::new("-", 1, 1, true), None), stage: 0 }
    }

    /// Takes in a line of the file. The result is `None` if that makes no sense.
    fn read(&mut self, line: &str) -> Option<()> {
        for line in migration::upgrade(self.format, line).split('\n') {
            let (kind, rest) = line.split_once(' ')?;
            let mut words = Words(rest.split(' '));
            let contents = &mut self.contents;
            match kind {
                "question" => contents.question = words.hash()?,
                "encoding" => contents.scheme.encoding = words.versioned()?,
                "cut" => contents.scheme.cut = words.versioned()?,
                "group" => contents.scheme.group = words.versioned()?,
                "shard" => contents.shard = Some(words.shard()?),
                "start" => contents.start = Some(words.groups()?),
                "stage" => {
                    self.stage = words.hash()?;
                    contents.stages.insert(self.stage, words.stage()?);
                }
                "answer" => contents.answer = Some(words.answer()?),
                _ => match &mut contents.answer {
                    Some(answer) => add_to_answer(answer, kind, &mut words)?,
                    None => add_to_stage(contents.stages.get_mut(&self.stage)?, kind, &mut words)?,
                },
            }
            if words.0.next().is_some() {
                return None;
            }
        }
        Some(())
    }
}

fn add_to_stage(stage: &mut Stage, kind: &str, words: &mut Words<'_>) -> Option<()> {
    match kind {
        "side" => stage.is_side = words.0.next()? == "yes",
        "part" => stage.cut = Some(Cut { role: words.hash()?, whole: words.hash()? }),
        "plan" => stage.plan.push(words.cube()?),
        "cube" => stage.cubes.as_mut()?.push(words.cube()?),
        "kept" => {
            stage.totals.kept.insert(Found { cost: words.value()?, options: words.list()? });
        }
        "tally" => stage.totals.tally.add(words.value()?, &words.value()?),
        "lead" => stage.hints.lead = Some(words.value()?),
        "scale" => stage.hints.scale = Some(words.value()?),
        "state" => {
            let name = words.value()?;
            let state = words.0.by_ref().map(|word| u64::from_str_radix(word, 16).ok());
            stage.hints.states.insert(name, Arc::new(state.collect::<Option<_>>()?));
        }
        _ => return None,
    }
    Some(())
}

fn add_to_answer(answer: &mut Answer, kind: &str, words: &mut Words<'_>) -> Option<()> {
    let report = &mut answer.report;
    match kind {
        "subject" => answer.subject = words.text(),
        "seed" => report.seed = Some(words.value()?),
        "note" => report.notes.push(words.text()),
        "counts" => report.counts = Some(words.list()?.into_iter().zip(words.list()?).collect()),
        "marginals" => report.marginals = Some(words.list()?),
        "solution" => {
            report.costs.extend(words.maybe::<i64>()?);
            report.solutions.push(words.groups()?);
        }
        _ => return None,
    }
    Some(())
}

struct Words<'t>(Split<'t, char>);

impl Words<'_> {
    fn value<T: FromStr>(&mut self) -> Option<T> {
        self.0.next()?.parse().ok()
    }

    /// A number of nodes, which leaves room for more.
    fn nodes(&mut self) -> Option<u64> {
        self.value().filter(|&nodes| nodes < 1 << 63)
    }

    fn versioned(&mut self) -> Option<Versioned> {
        Some(Versioned { name: self.value()?, version: self.value()? })
    }

    fn hash(&mut self) -> Option<u128> {
        u128::from_str_radix(self.0.next()?, 16).ok()
    }

    fn maybe<T: FromStr>(&mut self) -> Option<Option<T>> {
        match self.0.next()? {
            "-" => Some(None),
            word => word.parse().ok().map(Some),
        }
    }

    fn list<T: FromStr>(&mut self) -> Option<Vec<T>> {
        list(self.0.next()?)
    }

    /// The rest of the line, as lists.
    fn groups(&mut self) -> Option<Vec<Vec<usize>>> {
        self.0.by_ref().map(list).collect()
    }

    /// The rest of the line, as it is.
    fn text(&mut self) -> String {
        self.0.by_ref().collect::<Vec<_>>().join(" ")
    }

    fn shard(&mut self) -> Option<Shard> {
        let shard = Shard { part: self.value()?, parts: self.value()? };
        shard.is_valid().then_some(shard)
    }

    fn stage(&mut self) -> Option<Stage> {
        let cubes = match self.0.next()? {
            "open" => Some(Vec::new()),
            "done" => None,
            _ => return None,
        };
        let totals = Totals { count: self.value()?, nodes: self.nodes()?, ..Totals::default() };
        Some(Stage { totals, cubes, ..Stage::default() })
    }

    fn cube(&mut self) -> Option<Cube> {
        let weight = self.maybe()?;
        let mass = self.value().filter(|mass: &f64| mass.is_finite() && *mass >= 0.0)?;
        let ties = Ties { prefix: self.value()?, elements: self.list()?.into() };
        let steps: Vec<Step> = self.0.by_ref().map(step).collect::<Option<_>>()?;
        let is_fixed = steps.get(..ties.prefix)?.iter().all(|step| !step.open);
        if !is_fixed || weight.is_some() && !ties.elements.is_empty() {
            return None;
        }
        let mut cube = Cube::new(steps, mass, ties);
        cube.weight = weight;
        Some(cube)
    }

    fn answer(&mut self) -> Option<Answer> {
        let fingerprint = self.hash()?;
        let sense = match self.0.next()? {
            "-" => None,
            "least" => Some(Sense::Least),
            "most" => Some(Sense::Most),
            _ => return None,
        };
        let ranks = self.maybe()?;
        let nodes = self.nodes()?;
        let count = self.maybe()?;
        let value = self.maybe()?;
        let bound = self.maybe()?;
        let report = Report { fingerprint, nodes, count, value, bound, ..Report::default() };
        Some(Answer { subject: String::new(), sense, ranks, report })
    }
}

fn list<T: FromStr>(word: &str) -> Option<Vec<T>> {
    if word == "-" { Some(Vec::new()) } else { word.split(',').map(|n| n.parse().ok()).collect() }
}

fn step(word: &str) -> Option<Step> {
    let (head, share) = word.split_once(['?', '*']).unwrap_or((word, "1"));
    let share = share.parse().ok().filter(|share| (0.0..=1.0).contains(share))?;
    let (sign, subject) = head.split_at_checked(1)?;
    let decision = match subject.split_once(':') {
        None => Decision::In(subject.parse().ok()?),
        Some((item, colour)) => {
            let colour = colour.parse().ok().filter(|&colour| colour != NO_COLOUR)?;
            Decision::Gives(Entry { item: item.parse().ok()?, colour })
        }
    };
    let decision = match sign {
        "+" => decision,
        "-" => decision.opposite(),
        _ => return None,
    };
    Some(Step { decision, open: word.contains('?'), share })
}
