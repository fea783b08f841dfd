//! The command, run as a user runs it.
//!
//! No test needs a search to be slow: one that must be stopped would never end.

mod answers;
mod checkpoints;
mod contract;
mod defaults;
mod files;
#[cfg(unix)]
mod interruptions;
mod manual;
mod proofs;
mod shards;
mod shell;
mod structure;
