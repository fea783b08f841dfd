//! Exact counts of any size.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::fmt;
use std::ops::{Add, AddAssign, Mul};
use std::str::FromStr;

use num_bigint::BigUint;
use smallvec::SmallVec;

/// A number of solutions, exact at any size.
///
/// It compares with a `u64`, and prints and parses in decimal.
///
/// ```
/// use quadrille::Count;
///
/// let large = Count::from(u64::MAX) * Count::from(u64::MAX) * Count::from(2);
/// assert_eq!(large.to_string(), "680564733841876926852962238568698216450");
/// assert_eq!(large.to_u128(), None);
/// assert_eq!(Count::from(92), 92);
/// ```
#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Count(Repr);

/// `Big` holds only what `Small` cannot, so the derived comparisons are right.
#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
enum Repr {
    Small(u128),
    Big(BigUint),
}

impl Count {
    pub(crate) const ZERO: Count = Count(Repr::Small(0));

    /// Whether the count is 0.
    pub fn is_zero(&self) -> bool {
        matches!(self.0, Repr::Small(0))
    }

    /// The count, if it fits.
    pub fn to_u64(&self) -> Option<u64> {
        self.to_u128()?.try_into().ok()
    }

    /// The count, if it fits.
    pub fn to_u128(&self) -> Option<u128> {
        match self.0 {
            Repr::Small(small) => Some(small),
            Repr::Big(_) => None,
        }
    }

    /// The count, rounded. It is infinite past the range of `f64`.
    pub fn to_f64(&self) -> f64 {
        self.limbs().iter().rev().fold(0.0, |high, &limb| high * 2f64.powi(64) + limb as f64)
    }

    pub(crate) fn power_of_two(exponent: usize) -> Count {
        let mut limbs = vec![0; exponent / 64];
        limbs.push(1 << (exponent % 64));
        Count::from_limbs(&limbs)
    }

    /// The number of subsets of `fewest` to `most` out of `n` things.
    pub(crate) fn subsets(n: usize, fewest: usize, most: usize) -> Count {
        if most >= n && 2 * fewest <= n {
            let smaller = fewest.checked_sub(1).map(|most| Count::subsets(n, 0, most));
            return Count::power_of_two(n)
                .checked_sub(&smaller.unwrap_or_default())
                .unwrap_or_default();
        }
        let mut ways = Count::from(1);
        let mut total = Count::ZERO;
        for size in 0..=most.min(n) {
            if size >= fewest {
                total += &ways;
            }
            ways = match (ways * Count::from((n - size) as u64)).0 {
                Repr::Small(small) => Count(Repr::Small(small / (size as u128 + 1))),
                Repr::Big(big) => Count::from_limbs(&(big / (size + 1)).to_u64_digits()),
            };
        }
        total
    }

    /// The digits in base 2^64, least first, without leading zeros.
    pub(crate) fn limbs(&self) -> SmallVec<[u64; 4]> {
        match &self.0 {
            Repr::Small(small) => {
                let length = (128 - small.leading_zeros()).div_ceil(64) as usize;
                SmallVec::from_slice(&[*small as u64, (small >> 64) as u64][..length])
            }
            Repr::Big(big) => big.iter_u64_digits().collect(),
        }
    }

    pub(crate) fn from_limbs(limbs: &[u64]) -> Count {
        match *limbs {
            [] => Count::ZERO,
            [low] => low.into(),
            [low, high] => Count(Repr::Small(u128::from(high) << 64 | u128::from(low))),
            _ => {
                let halves = limbs.iter().flat_map(|&limb| [limb as u32, (limb >> 32) as u32]);
                Count::from_big(BigUint::new(halves.collect()))
            }
        }
    }

    /// `self - other`, or `None` if that is negative.
    pub(crate) fn checked_sub(&self, other: &Count) -> Option<Count> {
        match (&self.0, &other.0) {
            (Repr::Small(a), Repr::Small(b)) => a.checked_sub(*b).map(|c| Count(Repr::Small(c))),
            _ => (self >= other).then(|| Count::from_big(&*self.to_big() - &*other.to_big())),
        }
    }

    /// The quotient, rounded down. The divisor must not be 0.
    pub(crate) fn divided_by(&self, divisor: &Count) -> Count {
        match (&self.0, &divisor.0) {
            (Repr::Small(a), Repr::Small(b)) => Count(Repr::Small(a / b)),
            _ => Count::from_big(&*self.to_big() / &*divisor.to_big()),
        }
    }

    /// Leaves the quotient, and gives the remainder.
    pub(crate) fn divide(&mut self, divisor: &Count) -> Count {
        let quotient = self.divided_by(divisor);
        let remainder = self.checked_sub(&quotient.times(divisor)).unwrap_or_default();
        *self = quotient;
        remainder
    }

    pub(crate) fn times(&self, other: &Count) -> Count {
        match self.to_u128().zip(other.to_u128()).and_then(|(a, b)| a.checked_mul(b)) {
            Some(product) => Count(Repr::Small(product)),
            None => Count::from_big(&*self.to_big() * &*other.to_big()),
        }
    }

    /// The number of its binary digits.
    pub(crate) fn bits(&self) -> usize {
        match &self.0 {
            Repr::Small(small) => 128 - small.leading_zeros() as usize,
            Repr::Big(big) => big.bits() as usize,
        }
    }

    /// About the bytes that it takes besides its own.
    pub(crate) fn heap_bytes(&self) -> usize {
        if self.bits() > 128 { 16 + self.bits() / 8 } else { 0 }
    }

    fn from_big(big: BigUint) -> Count {
        Count(u128::try_from(&big).map_or(Repr::Big(big), Repr::Small))
    }

    fn to_big(&self) -> Cow<'_, BigUint> {
        match &self.0 {
            Repr::Small(small) => Cow::Owned((*small).into()),
            Repr::Big(big) => Cow::Borrowed(big),
        }
    }
}

impl Default for Count {
    fn default() -> Count {
        Count::ZERO
    }
}

impl From<u64> for Count {
    fn from(count: u64) -> Count {
        Count(Repr::Small(count.into()))
    }
}

impl AddAssign<&Count> for Count {
    fn add_assign(&mut self, other: &Count) {
        match (&mut self.0, &other.0) {
            (Repr::Small(a), Repr::Small(b)) if a.checked_add(*b).is_some() => *a += b,
            (Repr::Big(a), Repr::Small(b)) => *a += *b,
            (Repr::Big(a), Repr::Big(b)) => *a += b,
            (Repr::Small(a), _) => *self = Count(Repr::Big(other.to_big().into_owned() + *a)),
        }
    }
}

impl Add for Count {
    type Output = Count;

    fn add(mut self, other: Count) -> Count {
        self += &other;
        self
    }
}

impl std::iter::Sum for Count {
    fn sum<I: Iterator<Item = Count>>(counts: I) -> Count {
        counts.fold(Count::ZERO, Add::add)
    }
}

impl Mul for Count {
    type Output = Count;

    fn mul(self, other: Count) -> Count {
        self.times(&other)
    }
}

impl PartialEq<u64> for Count {
    fn eq(&self, other: &u64) -> bool {
        self.to_u64() == Some(*other)
    }
}

impl PartialOrd<u64> for Count {
    fn partial_cmp(&self, other: &u64) -> Option<Ordering> {
        Some(self.cmp(&Count::from(*other)))
    }
}

impl fmt::Display for Count {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Repr::Small(small) => fmt::Display::fmt(small, f),
            Repr::Big(big) => fmt::Display::fmt(big, f),
        }
    }
}

impl fmt::Debug for Count {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl FromStr for Count {
    type Err = std::num::ParseIntError;

    fn from_str(text: &str) -> Result<Count, Self::Err> {
        text.parse().map(|small| Count(Repr::Small(small))).or_else(|error| {
            let digits = text.bytes().all(|byte| byte.is_ascii_digit());
            text.parse().ok().filter(|_| digits).map(Count::from_big).ok_or(error)
        })
    }
}

/// A count is a decimal string, since few formats have numbers of any size.
#[cfg(feature = "serde")]
impl serde::Serialize for Count {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

#[cfg(feature = "serde")]
impl<'de> serde::Deserialize<'de> for Count {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Count, D::Error> {
        use serde::de::{Error, Unexpected};
        let text = String::deserialize(deserializer)?;
        text.parse().map_err(|_| Error::invalid_value(Unexpected::Str(&text), &"decimal digits"))
    }
}
