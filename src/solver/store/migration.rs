//! The files of earlier releases. Nothing else knows of their formats.
//!
//! Their lines are rewritten as those of the present format, and then read in the usual way.
//!
//! | format | differs from the next in that |
//! | --- | --- |
//! | 1 | it names no scheme, but for the version of the cut on the line `shard`; it has no line `part` |
//! | 2 | a cube is a `trail`, or with a weight an `orbit`; side searches are not marked; the method `diagram` is `layers`; an answer that is no ranking says that it keeps 1 solution |

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::contents::Contents;
use super::scheme::Scheme;
use crate::problem::{Entry, Item, Model, NO_COLOUR};
use crate::solver::query::Query;

/// The lines of the present format that a line of a file stands for.
pub(super) fn upgrade(format: u32, line: &str) -> Cow<'_, str> {
    match format {
        1 => Cow::Owned(from_format_1(line)),
        2 => Cow::Owned(from_format_2(line)),
        _ => Cow::Borrowed(line),
    }
}

/// The count of all solutions with which a count of classes begins. Before version 3 of the group, it does
/// without the listed one.
pub(in crate::solver) fn identity_query<'p>(scheme: &Scheme, query: &Query<'p>) -> Query<'p> {
    if scheme.group.version < 3 {
        return query.narrowed([]);
    }
    Query { classes: false, tallies_classes: true, ..query.clone() }
}

/// The problem of the solutions that a symmetry fixes, as the stages of a scheme know it.
///
/// Under version 1 of the group it has no amounts. An option that has some is cut into *pieces*. Each piece has
/// an item of its own, and one more option holds all of those: a solution takes that, or every piece.
pub(in crate::solver) fn fixed_problem(scheme: &Scheme, whole: &Model, fixed: Model) -> Model {
    if scheme.group.version > 1 || whole.has_amounts() {
        return fixed;
    }
    let mut model = Model::new();
    model.items = fixed.items.clone();
    for option in fixed.options() {
        let pieces = fixed.terms(option).map(|(_, amount)| amount).max().unwrap_or(1);
        let first = model.items.len() as u32;
        let own = |piece: u64| Entry { item: first + piece as u32, colour: NO_COLOUR };
        for piece in 0..pieces {
            let held = fixed.terms(option).filter(|&(_, amount)| amount > piece);
            model.entries.extend(held.map(|(entry, _)| entry));
            if pieces > 1 {
                model.entries.push(own(piece));
            }
            model.end_option();
        }
        if pieces > 1 {
            model.items.extend((0..pieces).map(|_| Item { lo: 1, hi: 1, primary: true }));
            model.entries.extend((0..pieces).map(own));
            model.end_option();
        }
    }
    model
}

fn from_format_1(line: &str) -> String {
    match line.split(' ').collect::<Vec<_>>()[..] {
        ["question", _] => format!("{line}\nencoding - 1\ncut splitter 1\ngroup listed 1"),
        ["shard", part, parts, cut] => format!("shard {part} {parts}\ncut splitter {cut}"),
        _ => from_format_2(line),
    }
}

fn from_format_2(line: &str) -> String {
    let Some((kind, rest)) = line.split_once(' ') else { return line.into() };
    match kind {
        "state" | "lead" if rest.starts_with("layers") => line.replacen("layers", "diagram", 1),
        "trail" => format!("cube - {rest}"),
        "orbit" => format!("cube {rest}"),
        // Nothing is lost if a search that is done is not asked for again.
        "stage" if rest.contains(" done ") => format!("{line}\nside yes"),
        "answer" => match rest.splitn(4, ' ').collect::<Vec<_>>()[..] {
            [problem, sense, "1", totals] => format!("answer {problem} {sense} - {totals}"),
            _ => line.into(),
        },
        _ => line.into(),
    }
}

/// The check of a merge for shards of format 1, which do not say what was cut, but only have keys.
#[derive(Default)]
pub(super) struct Keys<'f> {
    /// By the value that a finished shard came to, and whether it is of format 1.
    seen: BTreeMap<(Option<i64>, bool), Shard<'f>>,
}

/// The keys of a shard's searches, and its file.
type Shard<'f> = (BTreeSet<u128>, &'f Path);

impl<'f> Keys<'f> {
    /// Adds a shard, or gives a file with whose searches it does not fit.
    ///
    /// All shards begin with the same search. Those that come to the same value make the same ones, but
    /// for one that may be needed to show a solution, and the side searches of later releases.
    pub fn add(&mut self, contents: &Contents, path: &'f Path) -> Result<(), &'f Path> {
        let stages = &contents.stages;
        let is_old = stages.values().all(|stage| stage.cut.is_none());
        let dealt = stages.iter().filter(|(_, stage)| is_old || stage.cut.is_some());
        let keys: BTreeSet<u128> = dealt.map(|(&key, _)| key).collect();
        let Some(answer) = contents.answer.as_ref().filter(|_| !keys.is_empty()) else {
            return Ok(());
        };
        for (&(value, is_other_old), (theirs, other)) in &self.seen {
            let is_alike = value == answer.report.value && is_old == is_other_old;
            let is_nested = keys.is_subset(theirs) || theirs.is_subset(&keys);
            if (is_old || is_other_old) && (keys.is_disjoint(theirs) || is_alike && !is_nested) {
                return Err(other);
            }
        }
        self.seen.entry((answer.report.value, is_old)).or_insert((keys, path));
        Ok(())
    }
}
