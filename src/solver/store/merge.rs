//! Adding up the checkpoints of shards.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::contents::{Answer, Contents};
use super::{migration, read};
use crate::Count;
use crate::solver::api::{CheckpointError, Error, Report, Shard};
use crate::sort;

/// The whole answer to a question that was searched in shards. See [`merge`].
#[derive(Clone, Debug)]
pub struct Merged {
    subject: String,
    is_ranking: bool,
    report: Report<Vec<Vec<usize>>>,
}

impl Merged {
    /// What was asked about: `cover` for a [`Problem`](crate::Problem), and otherwise the name of
    /// the question and its board or graph.
    pub fn subject(&self) -> &str {
        &self.subject
    }

    /// The answer. A solution is one group of option numbers, or a question's groups of vertices.
    pub fn report(&self) -> &Report<Vec<Vec<usize>>> {
        &self.report
    }

    /// Whether the shards were asked for the [best](crate::Goal::Best) solutions.
    pub fn is_ranking(&self) -> bool {
        self.is_ranking
    }

    /// In a ranking, the value of each solution.
    pub fn values(&self) -> &[i64] {
        &self.report.costs
    }
}

/// Puts together the checkpoint files of the finished [shards](crate::Settings::shard) of one
/// question. Counts are added. For an optimum, the best value is taken, and only the counts of the
/// shards that attain it are added.
///
/// # Errors
/// If a file is damaged, repeated, from another question or cut in another way, or if shards are
/// missing or unfinished. The message names them.
pub fn merge<P: AsRef<Path>>(paths: impl IntoIterator<Item = P>) -> Result<Merged, Error> {
    Ok(combine(gather(paths.into_iter().map(|path| path.as_ref().to_owned()).collect())?))
}

/// The answer of every shard.
fn gather(paths: Vec<PathBuf>) -> Result<Vec<Answer>, CheckpointError> {
    let mut identity = None;
    let mut searches = Searches::default();
    let mut shards: Vec<Option<(&Path, Option<Answer>)>> = Vec::new();
    for path in &paths {
        let refuse = |why: String| CheckpointError::new(Some(path), why);
        let contents = read::load(path)?.ok_or_else(|| refuse("there is no such file".into()))?;
        let Shard { part, parts } = contents.shard.unwrap_or(Shard { part: 1, parts: 1 });
        let (question, whole, scheme) =
            identity.get_or_insert_with(|| (contents.question, parts, contents.scheme.clone()));
        let first = paths[0].display();
        if *question != contents.question {
            return Err(refuse(format!("it is from another problem or question than {first}")));
        } else if *whole != parts {
            return Err(refuse(format!("it is shard {part}/{parts} of another cut than {first}")));
        } else if let Some((kind, [ours, theirs])) = contents.scheme.difference(scheme) {
            return Err(refuse(format!(
                "its {kind} is {ours}, but that of {first} is {theirs}, so their parts do not fit \
                 together: move it away, and run its shard again beside the others"
            )));
        } else if let Err(other) = searches.add(&contents, path) {
            return Err(refuse(format!(
                "it searched another encoding or cut of the question than {}, so their parts do \
                 not fit together",
                other.display()
            )));
        }
        shards.resize(parts, None);
        if let Some((other, _)) = shards[part - 1].replace((path, contents.answer)) {
            return Err(refuse(format!("shard {part}/{parts} is repeated: {}", other.display())));
        }
    }
    let faults = [
        ("missing", ranges(shards.iter().map(Option::is_none))),
        ("unfinished", ranges(shards.iter().map(|shard| matches!(shard, Some((_, None)))))),
    ];
    let faults = faults.iter().filter(|(_, parts)| !parts.is_empty());
    let faults: Vec<_> = faults.map(|(fault, parts)| format!("{fault}: {parts}")).collect();
    match shards.len() {
        0 => Err(CheckpointError::new(None, "there are no files to merge")),
        _ if faults.is_empty() => Ok(shards.into_iter().filter_map(|shard| shard?.1).collect()),
        parts => {
            Err(CheckpointError::new(None, format!("of {parts} shards, {}", faults.join("; "))))
        }
    }
}

/// What the shards read so far say about the searches that were dealt out among them.
#[derive(Default)]
struct Searches<'f> {
    /// By role: what was cut, and a file that says so.
    wholes: BTreeMap<u128, (u128, &'f Path)>,
    keys: migration::Keys<'f>,
}

impl<'f> Searches<'f> {
    /// Adds a shard, or gives a file with whose searches it does not fit.
    fn add(&mut self, contents: &Contents, path: &'f Path) -> Result<(), &'f Path> {
        for cut in contents.stages.values().filter_map(|stage| stage.cut) {
            let (whole, other) = *self.wholes.entry(cut.role).or_insert((cut.whole, path));
            if whole != cut.whole {
                return Err(other);
            }
        }
        self.keys.add(contents, path)
    }
}

/// The places, from 1, that are marked, such as "2, 5-9".
fn ranges(marks: impl Iterator<Item = bool>) -> String {
    let places: Vec<usize> = (1..).zip(marks).filter(|mark| mark.1).map(|mark| mark.0).collect();
    let runs = places.chunk_by(|a, b| a + 1 == *b).map(|run| match run {
        [first, _, _, .., last] => format!("{first}-{last}"),
        _ => run.iter().map(usize::to_string).collect::<Vec<_>>().join(", "),
    });
    runs.collect::<Vec<_>>().join(", ")
}

fn combine(answers: Vec<Answer>) -> Merged {
    let subject = answers[0].subject.clone();
    let sense = answers[0].sense;
    let rank = |value: Option<i64>| match (sense, value) {
        (Some(sense), Some(value)) => sense.orient(value.into()),
        (Some(_), None) => i128::MAX,
        (None, _) => 0,
    };
    let best = answers.iter().map(|answer| rank(answer.report.value)).min();
    let ranks = answers.iter().filter_map(|answer| answer.ranks).max();
    let mut whole = Report { fingerprint: answers[0].report.fingerprint, ..Report::default() };
    let mut solutions = Vec::new();
    for Answer { report, .. } in answers {
        whole.nodes = whole.nodes.saturating_add(report.nodes);
        for (place, groups) in report.solutions.into_iter().enumerate() {
            let cost = report.costs.get(place).copied();
            solutions.push((rank(cost.or(report.value)), cost, groups));
        }
        if Some(rank(report.value)) == best {
            whole.value = whole.value.or(report.value);
            whole.bound = whole.bound.or(report.bound);
            if let Some(count) = &report.count {
                *whole.count.get_or_insert(Count::ZERO) += count;
            }
            if let Some(counts) = report.counts {
                let mut all: BTreeMap<_, _> = whole.counts.into_iter().flatten().collect();
                for (key, count) in &counts {
                    *all.entry(*key).or_default() += count;
                }
                whole.counts = Some(all.into_iter().collect());
            }
            if let Some(marginals) = &report.marginals {
                let all = whole.marginals.get_or_insert_with(|| vec![Count::ZERO; marginals.len()]);
                for (sum, count) in all.iter_mut().zip(marginals) {
                    *sum += count;
                }
            }
            whole = whole.with_notes(report.notes);
        }
    }
    sort::by_key(&mut solutions, |&(rank, ..)| rank);
    // Shards that rank may meet a placement at several levels.
    let mut seen = BTreeSet::new();
    solutions.retain(|(_, cost, groups)| cost.is_none() || seen.insert(groups.clone()));
    for (_, cost, groups) in solutions.into_iter().take(ranks.unwrap_or(1)) {
        whole.costs.extend(cost);
        whole.solutions.push(groups);
    }
    Merged { subject, is_ranking: ranks.is_some(), report: whole }
}
