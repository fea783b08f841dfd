//! Armies, unattacked squares and boundaries, against enumeration from their definitions.

mod boundaries;
mod cases;
mod peaceable;
