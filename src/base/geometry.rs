//! Rectangles, the eight symmetries of the square, and coordinates of any size.
//!
//! x grows rightwards and y downwards.

use super::answer::{answer, choices};
use num_bigint::{BigInt, BigUint};
use num_traits::{One, ToPrimitive, Zero};
use std::fmt;

answer! {
    /// A rectangle of cells.
    #[derive(Clone, Debug, PartialEq, Eq, Hash)]
    pub struct Rect {
        /// The leftmost column.
        pub x: BigInt,
        /// The top row.
        pub y: BigInt,
        /// The number of columns.
        pub width: BigUint,
        /// The number of rows.
        pub height: BigUint,
    }
}

impl Rect {
    /// The rectangle whose top-left cell is (`x`, `y`).
    pub fn new(
        x: impl Into<BigInt>,
        y: impl Into<BigInt>,
        width: impl Into<BigUint>,
        height: impl Into<BigUint>,
    ) -> Self {
        Self { x: x.into(), y: y.into(), width: width.into(), height: height.into() }
    }

    /// The first column to the right of the rectangle.
    pub(crate) fn right(&self) -> BigInt {
        &self.x + BigInt::from(self.width.clone())
    }

    /// The first row below the rectangle.
    pub(crate) fn bottom(&self) -> BigInt {
        &self.y + BigInt::from(self.height.clone())
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.width.is_zero() || self.height.is_zero()
    }

    /// The smallest rectangle that holds both.
    pub(crate) fn union(&self, other: &Self) -> Self {
        let (x, y) = ((&self.x).min(&other.x).clone(), (&self.y).min(&other.y).clone());
        let (right, bottom) = (self.right().max(other.right()), self.bottom().max(other.bottom()));
        Self { width: (right - &x).into_parts().1, height: (bottom - &y).into_parts().1, x, y }
    }

    pub(crate) fn grown(&self, margin: u32) -> Self {
        Self::new(&self.x - margin, &self.y - margin, &self.width + 2 * margin, &self.height + 2 * margin)
    }

    /// Whether the two have a cell in common.
    pub(crate) fn meets(&self, other: &Self) -> bool {
        let across = (&self.x).max(&other.x) < &self.right().min(other.right());
        across && (&self.y).max(&other.y) < &self.bottom().min(other.bottom())
    }

    /// The most bits in any coordinate of its edges.
    pub(crate) fn bits(&self) -> u64 {
        self.x.bits().max(self.y.bits()).max(self.right().bits()).max(self.bottom().bits())
    }
}

impl fmt::Display for Rect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {} {} {}", self.x, self.y, self.width, self.height)
    }
}

choices! {
    /// A rotation or reflection about the cell (0, 0).
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub enum Transform {
        /// A quarter turn clockwise: (x, y) goes to (-y, x).
        RotateCw = "rcw",
        /// A quarter turn anticlockwise: (y, -x).
        RotateCcw = "rccw",
        /// A half turn: (-x, -y).
        Rotate180 = "rot180",
        /// (-x, y).
        FlipX = "flip_x",
        /// (x, -y).
        FlipY = "flip_y",
        /// (y, x).
        SwapXy = "swap_xy",
        /// (-y, -x).
        SwapXyFlip = "swap_xy_flip",
        /// (x, y) stays.
        Identity = "identity",
    }
}

impl Transform {
    pub(crate) const ALL: [Self; 8] = [
        Self::Identity,
        Self::RotateCw,
        Self::RotateCcw,
        Self::Rotate180,
        Self::FlipX,
        Self::FlipY,
        Self::SwapXy,
        Self::SwapXyFlip,
    ];

    /// The transform as three moves, in order: swap the axes, negate x, negate y.
    pub(crate) fn moves(self) -> (bool, bool, bool) {
        match self {
            Self::Identity => (false, false, false),
            Self::RotateCw => (true, true, false),
            Self::RotateCcw => (true, false, true),
            Self::Rotate180 => (false, true, true),
            Self::FlipX => (false, true, false),
            Self::FlipY => (false, false, true),
            Self::SwapXy => (true, false, false),
            Self::SwapXyFlip => (true, true, true),
        }
    }

    pub(crate) fn apply(self, (x, y): (i64, i64)) -> (i64, i64) {
        let (swap, negate_x, negate_y) = self.moves();
        let (x, y) = if swap { (y, x) } else { (x, y) };
        (if negate_x { -x } else { x }, if negate_y { -y } else { y })
    }
}

/// A coordinate that costs a machine word until it outgrows one.
///
/// `Big` never holds a value that fits `Small`, so equality is structural.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Coord {
    Small(i64),
    Big(BigInt),
}

impl Coord {
    #[inline]
    pub fn plus(&self, amount: u128) -> Self {
        if let (Self::Small(value), Ok(amount)) = (self, i64::try_from(amount))
            && let Some(sum) = value.checked_add(amount)
        {
            return Self::Small(sum);
        }
        self.plus_big(amount.into())
    }

    #[cold]
    fn plus_big(&self, amount: BigInt) -> Self {
        (self.to_big() + amount).into()
    }

    /// This coordinate plus 2^`exponent`.
    #[inline]
    pub fn plus_power(&self, exponent: u32) -> Self {
        match 1u128.checked_shl(exponent) {
            Some(amount) => self.plus(amount),
            None => self.plus_big(BigInt::one() << exponent),
        }
    }

    /// How far this lies beyond `earlier`, unless that is negative or 2^128 or more.
    #[inline]
    pub fn beyond(&self, earlier: &Self) -> Option<u128> {
        match (self, earlier) {
            (Self::Small(a), Self::Small(b)) => u128::try_from(i128::from(*a) - i128::from(*b)).ok(),
            _ => (self.to_big() - earlier.to_big()).to_u128(),
        }
    }

    /// Where this lies from `origin`, if that is less than 2^60 either way.
    #[inline]
    pub fn near_offset_from(&self, origin: &Self) -> Option<i64> {
        let near = |distance: Option<u128>| distance.filter(|&distance| distance < 1 << 60).map(|near| near as i64);
        near(self.beyond(origin)).or_else(|| near(origin.beyond(self)).map(|back| -back))
    }

    pub fn to_big(&self) -> BigInt {
        match self {
            Self::Small(value) => (*value).into(),
            Self::Big(value) => value.clone(),
        }
    }
}

impl From<BigInt> for Coord {
    fn from(value: BigInt) -> Self {
        value.to_i64().map_or(Self::Big(value), Self::Small)
    }
}

impl fmt::Display for Coord {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Small(value) => value.fmt(f),
            Self::Big(value) => value.fmt(f),
        }
    }
}

/// How far apart two numbers are.
pub(crate) fn abs_diff(a: &BigUint, b: &BigUint) -> BigUint {
    a.max(b) - a.min(b)
}
