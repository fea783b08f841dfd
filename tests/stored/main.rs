//! The work that earlier releases stored.
//!
//! Commit bb81bbf wrote everything under `tests/fixtures/format-1`, and commit 9d16af6 everything
//! under `tests/fixtures/format-2`. Nothing there may change.

mod cases;
mod library;
mod markers;
mod resuming;
mod shards;
#[path = "../command/shell.rs"]
#[allow(dead_code, reason = "the tests of the command use the rest")]
mod shell;
