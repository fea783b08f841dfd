//! JSON: an object on one line, and solutions as its values.

use quadrille::Report;
use quadrille::graph::Board;
use serde_json::Value;

use crate::console;
use crate::failure::Failure;

/// An object whose fields keep their order.
pub struct Object(String);

impl Object {
    /// An object with the fields that every answer has, but for its solution.
    pub fn new(complete: bool, value: Option<i64>, nodes: Value, problem: Option<u128>) -> Object {
        Object(String::new())
            .with("status", if complete { "complete" } else { "stopped" })
            .with("value", value)
            .with("nodes", nodes)
            .with("version", env!("CARGO_PKG_VERSION"))
            .with("fingerprint", problem.map(|fingerprint| format!("{fingerprint:032x}")))
    }

    /// An object with what a report says, but for its solutions.
    pub fn of<S>(report: &Report<S>) -> Object {
        let (nodes, problem) = (report.nodes().into(), Some(report.fingerprint()));
        Object::new(report.is_complete(), report.value(), nodes, problem)
            .maybe("count", report.count().map(ToString::to_string))
            .maybe("reason", report.stop().map(|stop| stop.to_string()))
            .maybe("notes", Some(report.notes()).filter(|notes| !notes.is_empty()))
    }

    pub fn with(self, name: &str, value: impl Into<Value>) -> Object {
        self.raw(name, &value.into().to_string())
    }

    /// Adds a field if it has a value.
    pub fn maybe(self, name: &str, value: Option<impl Into<Value>>) -> Object {
        value.into_iter().fold(self, |object, value| object.with(name, value))
    }

    /// Adds a field whose value is JSON already.
    pub fn raw(mut self, name: &str, json: &str) -> Object {
        self.0.extend([if self.0.is_empty() { "{\"" } else { ",\"" }, name, "\":", json]);
        self
    }

    pub fn print(self) -> Result<(), Failure> {
        console::print(self.0 + "}")
    }
}

/// Appends an array. Millions of solutions may be listed, so they are never built as values.
pub fn array<T>(out: &mut String, values: &[T], mut each: impl FnMut(&mut String, &T)) {
    out.push('[');
    for (place, value) in values.iter().enumerate() {
        if place > 0 {
            out.push(',');
        }
        each(out, value);
    }
    out.push(']');
}

pub fn number(out: &mut String, &value: &usize) {
    if value >= 10 {
        number(out, &(value / 10));
    }
    out.push(char::from(b'0' + (value % 10) as u8));
}

/// Appends vertices: as `[row, column]` on a board, and otherwise as a DIMACS file numbers them.
pub fn vertices(out: &mut String, board: Option<Board>, vertices: &[usize]) {
    array(out, vertices, |out, &vertex| match board.and_then(|board| board.position(vertex)) {
        Some((row, column)) => array(out, &[row, column], number),
        None => number(out, &vertex.saturating_add(1)),
    });
}

pub fn groups(out: &mut String, board: Option<Board>, groups: &[Vec<usize>]) {
    array(out, groups, |out, group| vertices(out, board, group));
}
