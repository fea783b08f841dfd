//! Arithmetic on numbers that are slices of limbs, least first.

/// The number of bits, up to the highest that is set.
pub(super) fn bits(number: &[u64]) -> usize {
    match number.iter().rposition(|&limb| limb != 0) {
        Some(top) => 64 * (top + 1) - number[top].leading_zeros() as usize,
        None => 0,
    }
}

/// Writes `a * b` over `product`, which is given as many limbs as both have.
#[inline]
pub(super) fn multiply(product: &mut Vec<u64>, a: &[u64], b: &[u64]) {
    product.clear();
    product.resize(a.len() + b.len(), 0);
    for (shift, &factor) in a.iter().enumerate() {
        let mut carry = 0;
        for (limb, &other) in product[shift..].iter_mut().zip(b) {
            carry += u128::from(*limb) + u128::from(factor) * u128::from(other);
            *limb = carry as u64;
            carry >>= 64;
        }
        product[shift + b.len()] = carry as u64;
    }
}
