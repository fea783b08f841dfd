//! Rough powers and logarithms for guesses, from arithmetic that is the same on every machine.

/// About `2^x`.
pub(super) fn exp2(x: f64) -> f64 {
    let x = x.clamp(0.0, 900.0);
    f64::from_bits((x as u64 + 1023) << 52) * (1.0 + x.fract() * (0.66 + 0.34 * x.fract()))
}

/// About the logarithm to base 2 of a number that is at least 1.
pub(super) fn log2(x: f64) -> f64 {
    let fraction = f64::from_bits(x.to_bits() << 12 >> 12 | 1023 << 52) - 1.0;
    (x.to_bits() >> 52) as f64 - 1023.0 + fraction * (1.34 - 0.34 * fraction)
}
