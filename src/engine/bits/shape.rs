//! The widths of a table. The kernel is compiled for each of a few, so that its loops unroll.

use std::ops::{Deref, DerefMut};

use smallvec::SmallVec;

use super::simd::Block;

/// Room for 64 options in each word, and 64 lanes in each block.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Size {
    pub words: usize,
    pub blocks: usize,
}

/// Calls a macro with the fixed shapes, cheapest first.
macro_rules! fixed_shapes {
    ($then:ident) => {
        $then!((1, 1), (2, 1), (4, 1), (2, 2), (8, 1), (4, 2), (3, 3), (8, 2), (4, 4), (8, 4))
    };
}
pub(super) use fixed_shapes;

impl Size {
    /// The cheapest size that holds so much.
    #[inline]
    pub fn of(options: usize, lanes: usize) -> Size {
        macro_rules! first_fit {
            ($(($words:literal, $blocks:literal)),*) => {$(
                if options <= 64 * $words && lanes <= 64 * $blocks {
                    return Size { words: $words, blocks: $blocks };
                }
            )*};
        }
        fixed_shapes!(first_fit);
        Size { words: options.div_ceil(64).max(1), blocks: lanes.div_ceil(64).max(1) }
    }

    /// About how many cycles a node takes.
    #[inline(always)]
    pub fn node_work(self) -> u64 {
        let flexible = self.words > 8 || self.blocks > 4;
        (32 + 10 * self.words + 24 * self.blocks + 64 * usize::from(flexible)) as u64
    }
}

pub(super) trait Shape: Copy {
    const SIZE: Option<Size>;
    /// A bit, and a byte, for each option.
    type Set: Buffer<u64>;
    type ByOption: Buffer<Block>;
    /// A bit, and a byte, for each lane.
    type Mask: Buffer<u64>;
    type ByLane: Buffer<Block>;
}

#[derive(Clone, Copy)]
pub(super) struct Fixed<const WORDS: usize, const BLOCKS: usize>;

impl<const WORDS: usize, const BLOCKS: usize> Shape for Fixed<WORDS, BLOCKS> {
    const SIZE: Option<Size> = Some(Size { words: WORDS, blocks: BLOCKS });
    type Set = Array<u64, WORDS>;
    type ByOption = Array<Block, WORDS>;
    type Mask = Array<u64, BLOCKS>;
    type ByLane = Array<Block, BLOCKS>;
}

/// Any size.
#[derive(Clone, Copy)]
pub(super) struct Flexible;

impl Shape for Flexible {
    const SIZE: Option<Size> = None;
    type Set = SmallVec<[u64; 32]>;
    type ByOption = SmallVec<[Block; 8]>;
    type Mask = SmallVec<[u64; 16]>;
    type ByLane = SmallVec<[Block; 8]>;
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
