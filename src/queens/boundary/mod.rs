//! The boundaries of sets of squares.
