//! JSON: the fields of an answer, and solutions as their values.

use quadrille::graph::Board;
use quadrille::{Count, Report, Stop};
use serde::Serialize;
use serde_json::{Map, Value, json};

use crate::console;

/// An object whose fields keep their order.
#[derive(Clone, Default, Serialize)]
pub struct Object(Map<String, Value>);

impl Object {
    /// An object with the fields that every answer has, but for its solution.
    pub fn new(complete: bool, value: Option<i64>, nodes: Value, problem: Option<u128>) -> Object {
        Object::default()
            .with("status", if complete { "complete" } else { "stopped" })
            .with("value", value)
            .with("nodes", nodes)
            .with("version", env!("CARGO_PKG_VERSION"))
            .with("fingerprint", problem.map(|fingerprint| format!("{fingerprint:032x}")))
    }

    /// The answer of a command that was stopped before it knew anything.
    pub fn stopped(reason: Stop) -> Object {
        let object = Object::new(false, None, Value::Null, None);
        object.with("reason", reason.to_string()).with("solution", ()).with_warnings()
    }

    /// An object with what a report says, but for its solutions.
    pub fn of<S>(report: &Report<S>) -> Object {
        let nodes = report.nodes().into();
        let problem = Some(report.fingerprint());
        Object::new(report.is_complete(), report.value(), nodes, problem)
            .maybe("count", report.count().map(ToString::to_string))
            .maybe("counts", report.counts().map(counts))
            .maybe("marginals", report.marginals())
            .maybe("reason", report.stop().map(|stop| stop.to_string()))
            .maybe("notes", Some(report.notes()).filter(|notes| !notes.is_empty()))
    }

    /// Adds the warnings that standard error has shown since the last answer.
    pub fn with_warnings(self) -> Object {
        self.maybe("warnings", console::take_warnings())
    }

    pub fn with(mut self, name: &str, value: impl Serialize) -> Object {
        self.0.insert(name.into(), json!(value));
        self
    }

    pub fn and(self, other: &Object) -> Object {
        other.fields().fold(self, |object, (name, value)| object.with(name, value))
    }

    pub fn fields(&self) -> impl Iterator<Item = (&String, &Value)> {
        self.0.iter()
    }

    /// Adds a field if it has a value.
    pub fn maybe(self, name: &str, value: Option<impl Serialize>) -> Object {
        value.into_iter().fold(self, |object, value| object.with(name, value))
    }
}

fn counts(counts: &[(i64, Count)]) -> Object {
    counts.iter().fold(Object::default(), |all, (key, count)| all.with(&key.to_string(), count))
}

/// An array that is made as it is written. Millions of solutions may be listed.
pub struct Array<I>(pub I);

impl<I: Iterator<Item: Serialize> + Clone> Serialize for Array<I> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.clone())
    }
}

#[derive(Serialize)]
#[serde(untagged)]
pub enum Either<A, B> {
    Left(A),
    Right(B),
}

/// Vertices: as `[row, column]` on a board, and otherwise as a graph's file numbers them.
pub fn vertices(board: Option<Board>, vertices: &[usize]) -> impl Serialize {
    Array(vertices.iter().map(move |&vertex| {
        let square = board.and_then(|board| board.position(vertex));
        square.map_or(Either::Right(vertex.saturating_add(1)), Either::Left)
    }))
}

pub fn groups(board: Option<Board>, groups: &[Vec<usize>]) -> impl Serialize {
    Array(groups.iter().map(move |group| vertices(board, group)))
}
