//! The readers of the OR-Library's problems by columns.

#![no_main]

use quadrille_fuzz::text::{exercise, is_modest};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if is_modest(bytes) {
        exercise(bytes, |source| quadrille::format::read_spp(source));
        exercise(bytes, |source| quadrille::format::read_rail(source));
    }
});
