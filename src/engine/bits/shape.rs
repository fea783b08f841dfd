//! The widths of a table. The kernel is compiled for each of a few, so that its loops unroll.

use std::ops::{Deref, DerefMut};

use smallvec::SmallVec;

use crate::engine::simd::Block;

/// Room for 64 options in each word, and 64 columns in each block.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Size {
    pub words: usize,
    pub blocks: usize,
}

/// Which search takes a table.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Kind {
    /// Every column needs one option and has room for one, and every option has a column.
    Exact,
    /// The same, but dense, and with no more than 64 columns.
    Scan,
    /// Every option spends the budget, and the other columns only ask to be covered.
    Covering,
    #[default]
    General,
}

/// Calls a macro with the (words, blocks) for which a search is compiled, cheapest first. Each pair
/// costs compile time, so there are only those that searches were seen to dwell in.
macro_rules! fixed_shapes {
    (Scan, $then:ident $(, $before:tt)*) => {
        $then!($($before,)* (1, 1), (2, 1), (4, 1))
    };
    (Exact, $then:ident $(, $before:tt)*) => {
        $then!($($before,)* (2, 2), (3, 3), (4, 4), (12, 6))
    };
    (Covering, $then:ident $(, $before:tt)*) => {
        $then!($($before,)* (1, 1), (2, 2), (4, 4), (6, 8), (8, 10))
    };
    (General, $then:ident $(, $before:tt)*) => {
        $then!($($before,)* (1, 1), (2, 2))
    };
}
pub(super) use fixed_shapes;

impl Kind {
    /// The kind of a table of this kind once it has this many columns.
    #[inline(always)]
    pub fn with(self, columns: usize, dense: bool) -> Kind {
        if self == Kind::Exact && dense && columns <= 64 { Kind::Scan } else { self }
    }

    #[inline(always)]
    fn shapes(self) -> &'static [(usize, usize)] {
        macro_rules! list {
            ($($shape:tt),*) => { &[$($shape),*] };
        }
        match self {
            Kind::Scan => fixed_shapes!(Scan, list),
            Kind::Exact => fixed_shapes!(Exact, list),
            Kind::Covering => fixed_shapes!(Covering, list),
            Kind::General => fixed_shapes!(General, list),
        }
    }

    /// The cheapest size that holds this much.
    #[inline(always)]
    pub fn size(self, options: usize, columns: usize) -> Size {
        let words = options.div_ceil(64);
        let blocks = columns.div_ceil(64).max(1);
        let fixed = self.shapes().iter().find(|shape| words <= shape.0 && blocks <= shape.1);
        let (words, blocks) = fixed.copied().unwrap_or((words.max(1).next_multiple_of(4), blocks));
        Size { words, blocks }
    }

    /// The size of a table that has claims, for which no fixed shape is compiled.
    pub fn wide_size(options: usize, columns: usize) -> Size {
        Size {
            words: options.div_ceil(64).max(33).next_multiple_of(4),
            blocks: columns.div_ceil(64).max(1),
        }
    }

    /// About how many cycles a node takes, in a subtree whose root has this many columns that matter.
    #[inline(always)]
    pub fn work_with(self, size: Size, columns: usize) -> u64 {
        match self {
            Kind::Scan => (64 + 2 * size.words + columns * (4 + size.words) / 4) as u64,
            _ => self.node_work(size),
        }
    }

    /// About how many cycles a node takes.
    #[inline(always)]
    pub fn node_work(self, Size { words, blocks }: Size) -> u64 {
        let work = match self {
            Kind::Scan => 64 + 10 * words,
            Kind::Exact => 48 + 8 * words + 24 * blocks,
            Kind::Covering => 32 + 8 * words + 8 * blocks,
            Kind::General => 96 + 12 * words + 32 * blocks,
        };
        (work + if self.shapes().contains(&(words, blocks)) { 0 } else { 128 }) as u64
    }
}

pub(super) trait Shape: Copy {
    const SIZE: Option<Size>;
    /// A bit, and a byte, for each option.
    type Set: Buffer<u64>;
    type ByOption: Buffer<Block>;
    /// A bit, and a byte, for each column.
    type Mask: Buffer<u64>;
    type ByColumn: Buffer<Block>;
}

#[derive(Clone, Copy)]
pub(super) struct Fixed<const WORDS: usize, const BLOCKS: usize>;

impl<const WORDS: usize, const BLOCKS: usize> Shape for Fixed<WORDS, BLOCKS> {
    const SIZE: Option<Size> = Some(Size { words: WORDS, blocks: BLOCKS });
    type Set = Array<u64, WORDS>;
    type ByOption = Array<Block, WORDS>;
    type Mask = Array<u64, BLOCKS>;
    type ByColumn = Array<Block, BLOCKS>;
}

/// Any size.
#[derive(Clone, Copy)]
pub(super) struct Flexible;

impl Shape for Flexible {
    const SIZE: Option<Size> = None;
    type Set = SmallVec<[u64; 32]>;
    type ByOption = SmallVec<[Block; 8]>;
    type Mask = SmallVec<[u64; 16]>;
    type ByColumn = SmallVec<[Block; 8]>;
}

pub(super) trait Buffer<T: Copy>: DerefMut<Target = [T]> + Sized {
    fn zeros(length: usize) -> Self;
    fn of(values: &[T]) -> Self;
}

pub(super) struct Array<T, const N: usize>([T; N]);

impl<T, const N: usize> Deref for Array<T, N> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<T, const N: usize> DerefMut for Array<T, N> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.0
    }
}

impl<T: Copy + Default, const N: usize> Buffer<T> for Array<T, N> {
    #[inline(always)]
    fn zeros(_: usize) -> Self {
        Array([T::default(); N])
    }

    #[inline(always)]
    fn of(values: &[T]) -> Self {
        let mut array = Self::zeros(N);
        array.0.copy_from_slice(&values[..N]);
        array
    }
}

impl<T: Copy + Default, const N: usize> Buffer<T> for SmallVec<[T; N]>
where
    [T; N]: smallvec::Array<Item = T>,
{
    #[inline(always)]
    fn zeros(length: usize) -> Self {
        SmallVec::from_elem(T::default(), length)
    }

    #[inline(always)]
    fn of(values: &[T]) -> Self {
        SmallVec::from_slice(values)
    }
}
