//! The checkpoint of a running session: how it is opened, matched with its searches, and saved.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::contents::{Answer, Contents, Stage};
use super::lock::Lock;
use super::scheme::Scheme;
use super::{read, states, write};
use crate::engine::Cube;
use crate::solver::api::{CheckpointError, Settings, Shard};
use crate::solver::limits::Clock;
use crate::solver::query::Query;

/// The most files that a new shard looks into for a sibling, and the most siblings that it reads for
/// a plan.
const NEIGHBOURS: usize = 4096;
const SIBLINGS: usize = 64;

pub(in crate::solver) struct Checkpoint {
    path: PathBuf,
    contents: Contents,
    /// The keys of the stages in the file that no search of this run has asked for yet.
    unclaimed: BTreeSet<u128>,
    /// The problems, by fingerprint, of the searches that have found their stages.
    recognised: BTreeSet<u128>,
    /// The states in the file beside it, if there is one.
    large_states: Option<Vec<states::Large>>,
    /// Whether the file is behind `contents`.
    changed: bool,
    interval: Duration,
    since_save: Clock,
    _lock: Option<Lock>,
}

impl Checkpoint {
    /// Loads the file or creates it, so that a path that cannot be written is known at once.
    pub fn open(
        path: &Path,
        question: u128,
        settings: &Settings,
        newest: Scheme,
    ) -> Result<Checkpoint, CheckpointError> {
        let refuse = |why| CheckpointError::new(Some(path), format!("cannot resume: {why}"));
        let lock = Lock::take(beside(path, ".lock"));
        if matches!(lock, Ok(None)) {
            return Err(CheckpointError::new(Some(path), "another search is using it"));
        }
        let saved = read::load(path)?;
        let shard = settings.shard;
        let changed = saved.is_none();
        let mut contents = saved.unwrap_or_else(|| {
            // A new shard takes up the scheme of its set, which an earlier release may have begun.
            let new = Contents::new(question, newest.clone(), shard);
            let sibling = siblings(path, &new).next();
            Contents { scheme: sibling.map_or(newest.clone(), |(_, other)| other.scheme), ..new }
        });
        if contents.question != question {
            return Err(refuse("it is from another problem or question".into()));
        } else if contents.shard != shard {
            return Err(refuse(match contents.shard {
                Some(Shard { part, parts }) => format!("it is from shard {part}/{parts}"),
                None => "it is from a search without shards".into(),
            }));
        } else if let Some(why) = newest.cannot_follow(&contents.scheme) {
            return Err(refuse(why));
        }
        contents.scheme.encoding.name = newest.encoding.name;
        let draft = beside(path, ".saving");
        let can_save =
            |lock| File::create(&draft).and_then(|_| fs::remove_file(&draft)).and(Ok(lock));
        let lock = match lock.and_then(can_save) {
            Ok(lock) => lock,
            // A finished file is only read.
            Err(_) if contents.answer.is_some() => None,
            Err(error) => return Err(CheckpointError::of_writing(path, error)),
        };
        let large_states = states::read(&beside(path, ".state"));
        for (key, name, state) in large_states.iter().flatten() {
            if let Some(stage) = contents.stages.get_mut(key).filter(|stage| stage.cubes.is_some())
            {
                stage.hints.states.insert(name.clone(), state.clone());
            }
        }
        let mut checkpoint = Checkpoint {
            large_states,
            path: path.into(),
            unclaimed: contents.stages.keys().copied().collect(),
            recognised: BTreeSet::new(),
            contents,
            changed,
            interval: settings.checkpoint_every,
            since_save: Clock::start(),
            _lock: lock,
        };
        checkpoint.save().map(|()| checkpoint)
    }

    pub fn scheme(&self) -> &Scheme {
        &self.contents.scheme
    }

    pub fn answer(&self) -> Option<&Answer> {
        self.contents.answer.as_ref()
    }

    pub fn is_finished(&self) -> bool {
        self.answer().is_some()
    }

    pub fn start(&self) -> Option<&[Vec<usize>]> {
        self.contents.start.as_deref()
    }

    pub fn set_start(&mut self, start: &[Vec<usize>]) {
        if self.start() != Some(start) && !self.is_finished() {
            self.contents.start = Some(start.into());
            self.changed = true;
        }
    }

    /// The cubes from which another shard of the set has cut this search.
    pub fn plan_of_a_sibling(&self, key: u128, query: &Query) -> Option<Vec<Cube>> {
        let plan = |(path, _): (PathBuf, Contents)| {
            let stage = read::load(&path).ok()??.stages.remove(&key)?;
            (stage.fits(query) && !stage.plan.is_empty()).then_some(stage.plan)
        };
        siblings(&self.path, &self.contents).take(SIBLINGS).find_map(plan)
    }

    pub fn has(&self, key: u128) -> bool {
        self.contents.stages.contains_key(&key)
    }

    /// Whether an earlier run saved this search, and this one has not asked for it yet.
    pub fn is_unclaimed(&self, key: u128) -> bool {
        self.unclaimed.contains(&key)
    }

    /// The stages in the file that no search of this run has asked for yet.
    pub fn unclaimed(&self) -> impl Iterator<Item = &Stage> {
        self.unclaimed.iter().map(|key| &self.contents.stages[key])
    }

    /// The saved state of a search, or `None` if the search is new.
    ///
    /// A resumed session asks for its main searches in their old order. So if it asks for a new one
    /// while others wait, it no longer knows those. Only one that is done, of a problem that has been
    /// recognised, may simply not be needed again. Side searches may differ from run to run.
    pub fn claim(
        &mut self,
        key: u128,
        query: &Query,
        is_side: bool,
    ) -> Result<Option<Stage>, CheckpointError> {
        let problem = query.model.fingerprint();
        let is_lost = |stage: &Stage| {
            !stage.is_side && (stage.cubes.is_some() || !self.recognised.contains(&problem))
        };
        let fault = match self.contents.stages.get(&key) {
            Some(stage) if stage.fits(query) => {
                self.unclaimed.remove(&key);
                self.recognised.insert(problem);
                return Ok(Some(stage.clone()));
            }
            Some(_) => "it does not fit the problem",
            None if !is_side && self.unclaimed().any(is_lost) => {
                "it holds an unknown stage, so it was saved under another encoding of the question"
            }
            None => return Ok(None),
        };
        Err(CheckpointError::new(Some(&self.path), format!("cannot resume: {fault}")))
    }

    pub fn put(&mut self, key: u128, stage: Stage) {
        self.contents.stages.insert(key, stage);
        self.contents.answer = None;
        self.changed = true;
    }

    pub fn finish(&mut self, answer: Answer) {
        self.changed |= !self.is_finished();
        self.contents.answer = Some(answer);
    }

    pub fn is_due(&self) -> bool {
        self.since_save.elapsed() >= self.interval
    }

    pub fn save(&mut self) -> Result<(), CheckpointError> {
        if self.changed {
            self.write().map_err(|error| CheckpointError::of_writing(&self.path, error))?;
            self.changed = false;
            self.since_save = Clock::start();
        }
        Ok(())
    }

    fn write(&mut self) -> io::Result<()> {
        let text = write::text(&self.contents);
        self.replace("", &|file| file.write_all(text.as_bytes()))?;
        let large = states::large_ones(&self.contents);
        let written = self.large_states.iter().flatten().map(|(.., state)| Arc::as_ptr(state));
        if large.is_empty() {
            if self.large_states.take().is_some() {
                let _ = fs::remove_file(beside(&self.path, ".state"));
            }
        } else if !written.eq(large.iter().map(|(.., state)| Arc::as_ptr(state))) {
            self.replace(".state", &|file| states::write(file, &large))?;
            self.large_states = Some(large);
        }
        Ok(())
    }

    /// Replaces the file with this ending in one step, once the new one is safely on disk.
    fn replace(&self, ending: &str, fill: &dyn Fn(&mut File) -> io::Result<()>) -> io::Result<()> {
        let target = beside(&self.path, ending);
        let draft = beside(&self.path, ".saving");
        let written = File::create(&draft).and_then(|mut file| {
            fill(&mut file)?;
            file.sync_all()
        });
        if let Err(error) = written.and_then(|()| fs::rename(&draft, &target)) {
            let _ = fs::remove_file(&draft);
            return Err(error);
        }
        // Not every system can sync a folder. Without it, a power cut may bring back the last file.
        let _ = File::open(folder(&target)).and_then(|folder| folder.sync_all());
        Ok(())
    }
}

/// The file that a path leads to, with an ending added. So a link stays a link.
fn beside(path: &Path, ending: &str) -> PathBuf {
    let mut name = fs::canonicalize(path).unwrap_or_else(|_| path.into()).into_os_string();
    name.push(ending);
    name.into()
}

fn folder(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// The other shards of the same set in the same folder, each with the start of its contents.
fn siblings(path: &Path, own: &Contents) -> impl Iterator<Item = (PathBuf, Contents)> {
    let entries = own.shard.and_then(|_| fs::read_dir(folder(path)).ok());
    let files = entries.into_iter().flatten().flatten().map(|entry| entry.path());
    let files = files.filter(|file| file.extension() == path.extension() && file.is_file());
    let parts = |contents: &Contents| contents.shard.map(|shard| shard.parts);
    files.take(NEIGHBOURS).filter_map(move |file| {
        let other = read::header(&file)?;
        let is_sibling = other.question == own.question
            && parts(&other) == parts(own)
            && own.scheme.cannot_follow(&other.scheme).is_none();
        is_sibling.then_some((file, other))
    })
}
