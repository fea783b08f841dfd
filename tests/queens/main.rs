//! The questions about boards and graphs, against their definitions and against published values.

mod brute;
mod facts;
mod long_runs;
mod properties;
mod rankings;
mod usage;
mod variants;
mod weights;
