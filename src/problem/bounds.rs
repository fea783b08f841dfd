//! How many times a primary item is to be covered.

use std::fmt;
use std::ops::{Range, RangeFrom, RangeFull, RangeInclusive, RangeTo, RangeToInclusive};

use super::{Item, UNBOUNDED};
use crate::limits;

/// How many times a solution may hold a primary item: its multiplicity. Each option holds it once,
/// unless it has an [amount](crate::OptionBuilder::amount).
///
/// Write one as a number or a range: `2`, `1..=3`, `..=5` or `1..`.
///
/// ```
/// use quadrille::Bounds;
///
/// assert_eq!(Bounds::from(1..4), Bounds::from(1..=3));
/// assert_eq!(Bounds::from(1..).upper(), None);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[doc(alias = "multiplicity")]
pub struct Bounds {
    lower: usize,
    upper: Option<usize>,
}

impl Bounds {
    /// The fewest times.
    pub fn lower(self) -> usize {
        self.lower
    }

    /// The most times, or `None` if there is no limit.
    pub fn upper(self) -> Option<usize> {
        self.upper
    }

    /// Whether `times` is within the bounds.
    pub fn contains(self, times: usize) -> bool {
        self.lower <= times && self.upper.is_none_or(|upper| times <= upper)
    }

    /// The item with these bounds, or `None` if they are backwards. No solution reaches a bound past
    /// [`limits::AMOUNTS`], so all such bounds mean the same.
    pub(crate) fn item(self) -> Option<Item> {
        let lo = (self.lower as u64).min(limits::AMOUNTS + 1);
        let hi = self.upper.map(|upper| upper as u64).filter(|&upper| upper <= limits::AMOUNTS);
        let item = Item { lo, hi: hi.unwrap_or(UNBOUNDED), primary: true };
        self.contains(self.lower).then_some(item)
    }
}

impl Item {
    pub(crate) const ONCE: Item = Item { lo: 1, hi: 1, primary: true };
    pub(crate) const AT_LEAST_ONCE: Item = Item { lo: 1, hi: UNBOUNDED, primary: true };
    pub(crate) const ANY: Item = Item { lo: 0, hi: UNBOUNDED, primary: true };

    pub(crate) fn bounds(self) -> Option<Bounds> {
        let upper = (self.hi != UNBOUNDED).then_some(self.hi as usize);
        self.primary.then_some(Bounds { lower: self.lo as usize, upper })
    }
}

impl fmt::Display for Bounds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.upper {
            None => write!(f, "at least {}", self.lower),
            Some(upper) if upper == self.lower => write!(f, "exactly {upper}"),
            Some(upper) => write!(f, "from {} to {upper}", self.lower),
        }
    }
}

#[cfg(feature = "serde")]
impl<'de> serde::Deserialize<'de> for Bounds {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Bounds, D::Error> {
        #[derive(serde::Deserialize)]
        #[serde(rename = "Bounds", deny_unknown_fields)]
        struct Unchecked {
            lower: usize,
            upper: Option<usize>,
        }
        let Unchecked { lower, upper } = Unchecked::deserialize(deserializer)?;
        let bounds = Some(Bounds { lower, upper }).filter(|bounds| bounds.contains(lower));
        bounds.ok_or_else(|| serde::de::Error::custom("the lower bound is above the upper bound"))
    }
}

impl From<usize> for Bounds {
    fn from(times: usize) -> Bounds {
        (times..=times).into()
    }
}

impl From<RangeInclusive<usize>> for Bounds {
    fn from(range: RangeInclusive<usize>) -> Bounds {
        Bounds { lower: *range.start(), upper: Some(*range.end()) }
    }
}

impl From<Range<usize>> for Bounds {
    fn from(range: Range<usize>) -> Bounds {
        match range.end.checked_sub(1) {
            Some(last) => (range.start..=last).into(),
            None => Bounds { lower: range.start.max(1), upper: Some(0) },
        }
    }
}

impl From<RangeFrom<usize>> for Bounds {
    fn from(range: RangeFrom<usize>) -> Bounds {
        Bounds { lower: range.start, upper: None }
    }
}

impl From<RangeToInclusive<usize>> for Bounds {
    fn from(range: RangeToInclusive<usize>) -> Bounds {
        (0..=range.end).into()
    }
}

impl From<RangeTo<usize>> for Bounds {
    fn from(range: RangeTo<usize>) -> Bounds {
        (0..range.end).into()
    }
}

impl From<RangeFull> for Bounds {
    fn from(_: RangeFull) -> Bounds {
        (0..).into()
    }
}
