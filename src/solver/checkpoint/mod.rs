//! Checkpoint files: what they hold, and how they are opened and saved.

mod merge;
mod read;
mod write;

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

pub use merge::{Merged, merge};
#[cfg(fuzzing)]
pub use write::seal;

use super::query::Query;
use super::settings::Shard;
use super::splitter::SPLITTER;
use super::tally::Tally;
use super::{Report, Sense};
use crate::engine::{Decision, Trail};

/// The start of a file's first line, which ends with the format's version.
const MAGIC: &str = "quadrille checkpoint ";
const VERSION: u32 = 1;

/// Why a checkpoint could not be read, written or merged.
#[derive(Debug, thiserror::Error)]
#[error("{}{message}", place(.path.as_deref(), *.line))]
pub struct CheckpointError {
    path: Option<PathBuf>,
    line: Option<usize>,
    message: String,
    writing: bool,
}

fn place(path: Option<&Path>, line: Option<usize>) -> String {
    match (path.map(Path::display), line) {
        (Some(path), Some(line)) => format!("{path}:{line}: "),
        (Some(path), None) => format!("{path}: "),
        (None, _) => String::new(),
    }
}

impl CheckpointError {
    fn new(path: Option<&Path>, message: impl Into<String>) -> CheckpointError {
        let (path, message) = (path.map(Path::to_owned), message.into());
        CheckpointError { path, line: None, message, writing: false }
    }

    /// The file at fault, if it is one file.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// Whether a save failed, as opposed to a file being refused.
    pub fn is_write_failure(&self) -> bool {
        self.writing
    }
}

/// The state of one stage.
#[derive(Clone, Debug)]
pub(super) struct Record {
    pub tally: Tally,
    /// What remains to be searched, or `None` if the stage is done.
    pub trails: Option<Vec<Trail>>,
}

/// The complete answer of a job, as `merge` needs it.
#[derive(Clone, Debug)]
pub(super) struct Answer {
    pub subject: String,
    pub sense: Option<Sense>,
    pub keep: usize,
    pub report: Report<Vec<Vec<usize>>>,
}

/// All that a file holds.
#[derive(Clone, Debug)]
struct Contents {
    question: u128,
    /// With the version of the splitter that cut it.
    shard: Option<(Shard, u32)>,
    stages: BTreeMap<u128, Record>,
    answer: Option<Answer>,
}

impl Contents {
    /// The contents of a file, or `None` if there is no such file.
    fn load(path: &Path) -> Result<Option<Contents>, CheckpointError> {
        let read = || {
            let (mut file, mut bytes) = (File::open(path)?, Vec::new());
            // Any other kind of file may be huge, or endless.
            Read::take(&mut file, MAGIC.len() as u64).read_to_end(&mut bytes)?;
            if bytes == MAGIC.as_bytes() {
                file.read_to_end(&mut bytes)?;
            }
            io::Result::Ok(bytes)
        };
        match read() {
            Ok(bytes) => read::parse(&bytes).map(Some).map_err(|(line, message)| CheckpointError {
                line,
                ..CheckpointError::new(Some(path), message)
            }),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            Err(error) => Err(CheckpointError::new(Some(path), format!("cannot read it: {error}"))),
        }
    }
}

/// The file of a running job.
pub(super) struct Checkpoint<'s> {
    path: &'s Path,
    contents: Contents,
    /// Whether the file is behind `contents`.
    changed: bool,
}

impl<'s> Checkpoint<'s> {
    /// Loads the file, or creates it, so that a path that cannot be written is known at once.
    pub fn open(
        path: &'s Path,
        question: u128,
        shard: Option<Shard>,
    ) -> Result<Self, CheckpointError> {
        let shard = shard.map(|shard| (shard, SPLITTER));
        let Some(contents) = Contents::load(path)? else {
            let contents = Contents { question, shard, stages: BTreeMap::new(), answer: None };
            let mut checkpoint = Checkpoint { path, contents, changed: true };
            return checkpoint.save().map(|()| checkpoint);
        };
        let fault = match contents.shard {
            _ if contents.question != question => "it is from another problem or question".into(),
            saved if saved == shard => return Ok(Checkpoint { path, contents, changed: false }),
            Some((_, version)) if version != SPLITTER => "a later release cut its shard".into(),
            Some((Shard { part, parts }, _)) => format!("it is from shard {part}/{parts}"),
            None => "it is from a search without shards".into(),
        };
        Err(CheckpointError::new(Some(path), format!("cannot resume: {fault}")))
    }

    /// The saved state of a stage, checked to fit the query.
    pub fn stage(&self, key: u128, query: &Query<'_>) -> Result<Option<Record>, CheckpointError> {
        let Some(record) = self.contents.stages.get(&key) else { return Ok(None) };
        let is_option = |option: u32| (option as usize) < query.model.option_count();
        let is_valid = |decision| match decision {
            Decision::In(option) | Decision::Out(option) => is_option(option),
            Decision::Gives(entry) | Decision::Withholds(entry) => {
                query.model.items.get(entry.item as usize).is_some_and(|item| !item.primary)
            }
        };
        let members = query.group.as_ref().map_or(&[][..], |group| group.members());
        let fits = |trail: &Trail| {
            trail.decisions().all(is_valid)
                && trail.ties.prefix <= trail.len()
                && trail.ties.elements.iter().all(|element| members.binary_search(element).is_ok())
        };
        if record.trails.iter().flatten().all(fits)
            && record.tally.kept.iter().all(|kept| {
                kept.options.iter().all(|&o| is_option(o)) && kept.cost == query.cost(&kept.options)
            })
        {
            return Ok(Some(record.clone()));
        }
        Err(CheckpointError::new(Some(self.path), "cannot resume: it does not fit the problem"))
    }

    pub fn put(&mut self, key: u128, record: Record) {
        self.contents.stages.insert(key, record);
        self.changed = true;
    }

    pub fn finish(&mut self, answer: Answer) {
        self.changed |= self.contents.answer.is_none();
        self.contents.answer = Some(answer);
    }

    /// Replaces the file in one step, once the new one is safely on disk.
    pub fn save(&mut self) -> Result<(), CheckpointError> {
        if !self.changed {
            return Ok(());
        }
        // A link stays a link.
        let target = fs::canonicalize(self.path).unwrap_or_else(|_| self.path.to_owned());
        let mut draft = target.clone().into_os_string();
        draft.push(".saving");
        let write = || {
            let mut file = File::create(&draft)?;
            file.write_all(write::text(&self.contents).as_bytes())?;
            file.sync_all()?;
            fs::rename(&draft, &target)
        };
        if let Err(error) = write() {
            let _ = fs::remove_file(&draft);
            let error = CheckpointError::new(Some(self.path), format!("cannot save: {error}"));
            return Err(CheckpointError { writing: true, ..error });
        }
        // Not every system can sync a folder. Without it, a power cut may bring back the last file.
        let folder = target.parent().filter(|folder| !folder.as_os_str().is_empty());
        let _ = File::open(folder.unwrap_or(Path::new("."))).and_then(|folder| folder.sync_all());
        self.changed = false;
        Ok(())
    }
}
