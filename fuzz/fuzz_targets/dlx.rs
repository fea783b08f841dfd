//! The DLX reader, and the round trip through both writers.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    quadrille_fuzz::text::exercise(bytes, |source| quadrille::format::read_dlx(source));
});
