//! Problems as files: Knuth's DLX text, 0/1 matrices, covering problems, graphs, and clauses for a
//! SAT solver.
//!
//! ```
//! use quadrille::format;
//!
//! let text = "a b | x\na x:red\nb x:red |7\nb x:blue\n";
//! let problem = format::read_dlx(text.as_bytes())?.into_problem();
//! assert!(problem.check(&[0, 1]).is_ok());
//!
//! let mut copy = Vec::new();
//! format::write_dlx(&problem, &mut copy)?;
//! assert_eq!(copy, text.as_bytes());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Readers and writers do their own buffering.
//!
#![doc = include_str!("../../docs/formats.md")]

mod cnf;
mod dlx;
mod draft;
mod error;
#[cfg(feature = "graph")]
mod graph;
mod input;
mod loaded;
mod matrix;
#[cfg(feature = "proof")]
pub(crate) mod opb;
#[cfg(feature = "tiling")]
pub(crate) mod picture;
mod sets;

pub use cnf::{Cnf, CnfError};
pub use dlx::{WriteError, read_dlx, write_dlx, write_dlx_numbered};
pub use error::ReadError;
#[cfg(feature = "graph")]
pub use graph::{read_graph, read_unweighted_graph};
pub use loaded::{Loaded, ReadWarning};
pub use matrix::{MatrixReader, read_matrix};
#[cfg(feature = "proof")]
pub use opb::Opb;
pub use sets::{read_hgr, read_rail, read_scp, read_spp};
