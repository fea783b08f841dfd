//! Peaceable armies.
