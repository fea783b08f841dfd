//! The reader of 0/1 matrices, with and without its settings.

#![no_main]

use quadrille::format::{MatrixReader, read_matrix};
use quadrille_fuzz::text::exercise;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    exercise(bytes, |source| read_matrix(source));
    let told = MatrixReader::new().header(bytes.len() & 1 == 0).index(bytes.len() & 2 == 0);
    exercise(bytes, |source| told.read(source));
    exercise(bytes, |source| told.clone().blank_is_zero().at_least_once().read(source));
});
