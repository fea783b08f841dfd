//! Stored work is not done again: a marker that is put into a file shows in the answer.

use std::fs;

use quadrille::Engine;
use serde_json::{Value, json};
use xxhash_rust::xxh3::xxh3_128;

use crate::cases::{AS_SAVED, Case, each_case};
use crate::shell::count;

/// More than any case's true count or nodes.
const MARKER: u64 = 1_000_000_000_000;

/// A stored checkpoint as the words of its lines, without the checksum.
struct Forgery(Vec<Vec<String>>);

/// The places of numbers in the lines of formats 1 and 2.
const STAGE_COUNT: usize = 3;
const STAGE_NODES: usize = 4;
const ANSWER_NODES: usize = 4;
const ANSWER_COUNT: usize = 5;

fn number(word: &str) -> u64 {
    word.parse().unwrap()
}

fn raise(word: &mut String, by: u64) {
    *word = (number(word) + by).to_string();
}

impl Forgery {
    fn of(case: &Case, stem: &str) -> Forgery {
        let text = case.stored(&format!("{stem}.ckpt")).unwrap();
        let lines = text.lines().filter(|line| !line.starts_with("checksum "));
        Forgery(lines.map(|line| line.split(' ').map(String::from).collect()).collect())
    }

    fn lines(&mut self, kind: &str) -> impl Iterator<Item = &mut Vec<String>> {
        self.0.iter_mut().filter(move |words| words[0] == kind)
    }

    /// Marks the largest count, and says whether there is one. A refutation must stay one.
    fn mark_count(&mut self) -> bool {
        let largest = self.lines("stage").max_by_key(|words| number(&words[STAGE_COUNT]));
        let Some(largest) = largest.filter(|words| words[STAGE_COUNT] != "0") else { return false };
        raise(&mut largest[STAGE_COUNT], MARKER);
        self.lines("answer").for_each(|words| raise(&mut words[ANSWER_COUNT], MARKER));
        true
    }

    /// Marks the nodes of every stage, and says how many stages there are.
    fn mark_stages(&mut self) -> u64 {
        let stages = self.lines("stage").map(|words| raise(&mut words[STAGE_NODES], MARKER));
        let stages = stages.count() as u64;
        self.lines("answer").for_each(|words| raise(&mut words[ANSWER_NODES], stages * MARKER));
        stages
    }

    fn save(&self, case: &Case, stem: &str) {
        let text: String = self.0.iter().map(|words| words.join(" ") + "\n").collect();
        let checksum = xxh3_128(text.as_bytes());
        fs::write(case.path(stem), format!("{text}checksum {checksum:032x}\n")).unwrap();
    }
}

fn counts(case: &Case) -> bool {
    // These counts are too long for a marker, or are sums that are then divided by a group's order.
    let is_apart = ["front", "detected-classes"].contains(&case.name)
        || case.format > 1 && case.name.ends_with("classes");
    case.expected.get("count").is_some() && !is_apart
}

fn stems(case: &Case, wanted: &[&'static str]) -> Vec<&'static str> {
    wanted.iter().copied().filter(|stem| case.has(stem)).collect()
}

#[test]
fn a_saved_count_is_added_to() {
    each_case(counts, |case| {
        // The marked count of one factor is multiplied by the 300 solutions of the other.
        let markers = if case.name == "cover-factors" { &[1, 300][..] } else { &[1] };
        for stem in stems(case, &["stopped", "finished"]) {
            let mut forgery = Forgery::of(case, stem);
            if !forgery.mark_count() {
                continue;
            }
            for way in case.ways() {
                forgery.save(case, stem);
                let answer = case.ask(stem, way).answer;
                let total = count(&answer);
                // A diagram and the branches of a group start from nothing, and may overtake the rest.
                let has_rival = way.0 != Some(Engine::Links) || case.name == "detected-many";
                if stem == "stopped" && has_rival && total < MARKER {
                    assert_eq!(total, count(&case.expected), "{way:?}");
                    continue;
                }
                assert_eq!(total % MARKER, count(&case.expected), "{stem}, {way:?}");
                assert!(markers.contains(&(total / MARKER)), "{stem}, {way:?}: {total}");
            }
        }
    });
}

#[test]
fn the_saved_count_of_a_shard_is_added_to() {
    each_case(
        |case| case.shards > 0 && counts(case),
        |case| {
            for (stem, way) in stems(case, &["1", "2", "3"]).into_iter().zip(case.ways()) {
                let mut forgery = Forgery::of(case, stem);
                if !forgery.mark_count() {
                    continue;
                }
                forgery.save(case, stem);
                assert_eq!(count(&case.ask(stem, way).answer) / MARKER, 1, "{stem}");
            }
        },
    );
}

/// A refutation leaves nothing but its nodes, which an answer reports over all runs.
#[test]
fn every_saved_stage_is_recalled() {
    each_case(
        // Two answers have no nodes. The check of an incumbent is made anew by each run.
        |case| !case.asks("backbone") && !case.asks("uniqueness") && !case.asks("incumbent"),
        |case| {
            for stem in stems(case, &["stopped", "finished", "1", "2"]) {
                let mut forgery = Forgery::of(case, stem);
                let stages = forgery.mark_stages();
                forgery.save(case, stem);
                let nodes = case.ask(stem, AS_SAVED).answer["nodes"].as_u64().unwrap();
                assert_eq!(nodes / MARKER, stages, "{stem}: {nodes}");
            }
        },
    );
}

#[test]
fn a_ranking_searches_only_what_its_file_leaves_open() {
    each_case(
        |case| ["cover-min", "cover-best"].contains(&case.name),
        |case| {
            let mut forgery = Forgery::of(case, "stopped");
            let kept: Vec<u64> = forgery.lines("kept").map(|words| number(&words[1])).collect();
            assert_ne!(json!(kept[0]), case.expected["value"]);
            // These two options clash, so nothing is left.
            forgery
                .lines("trail")
                .for_each(|words| _ = words.splice(4.., ["+0".into(), "+1".into()]));
            forgery.save(case, "stopped");
            let answer = case.ask("stopped", AS_SAVED).answer;
            let values = answer.get("values").cloned();
            assert_eq!(values.unwrap_or(json!([answer["value"]])), Value::from(kept));
        },
    );
}
