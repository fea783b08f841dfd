//! The reader of 0/1 matrices.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    quadrille_fuzz::text::exercise(bytes, |source| quadrille::format::read_matrix(source));
});
