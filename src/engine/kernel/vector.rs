//! The vector types that the kernel is written over.
//!
//! A vector holds `WINDOWS` folded rows, each of two 64-bit lanes: one row of so many windows, or a *run* of rows
//! of one. Holding a value of a type proves that the CPU has its instructions: the first value comes from an
//! `unsafe` constructor, and all others from that one.

use super::Window;
use std::ops::{BitAnd, BitOr, BitXor, Not};

pub(crate) trait Vector:
    Copy + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self> + Not<Output = Self>
{
    const WINDOWS: usize;
    /// Whether [`Vector::ternary`] is a single instruction.
    const TERNARY: bool = false;

    /// Folded row `r` of `WINDOWS` windows. If there are fewer, the last one repeats.
    fn load(self, windows: &[Window], r: usize) -> Self;
    fn store(self, windows: &mut [Window], r: usize);
    /// The first `WINDOWS` of some folded rows.
    fn load_run(self, rows: &[[u64; 2]]) -> Self;
    fn store_run(self, rows: &mut [[u64; 2]]);
    /// One word in every lane.
    fn filled(self, word: u64) -> Self;
    fn shifted_left(self, bits: u32) -> Self;
    fn shifted_right(self, bits: u32) -> Self;
    /// Its lanes from the last to the first.
    fn reversed(self) -> Self;
    /// The bits that any of its upper rows has, and those of the lower.
    fn union(self) -> [u64; 2];
    /// Of `WINDOWS` vectors, row j of vector k becomes row k of vector j.
    fn transpose(vectors: &mut [Self]);
    /// Each cell's neighbour to the west.
    fn west(self) -> Self;
    fn east(self) -> Self;
    /// Exchanges each window's upper and lower rows.
    fn swap_halves(self) -> Self;
    /// The upper rows of `self` with the lower rows of `other`.
    fn with_lower(self, other: Self) -> Self;

    /// For the first vector of a [pleated](super::pleated) window: the rows that come before its own.
    #[inline(always)]
    fn across_first_crease(self) -> Self {
        self.swap_halves()
    }

    /// For the last: the rows that come after.
    #[inline(always)]
    fn across_last_crease(self) -> Self {
        self.reversed()
    }

    /// Any function of three bits: bit `4 * self + 2 * b + c` of `TABLE`.
    #[inline(always)]
    fn ternary<const TABLE: i32>(self, b: Self, c: Self) -> Self {
        // As `clear ^ (self & flips)`. With a constant table, the compiler drops what is not needed.
        let (clear, flips) = (TABLE & 15, (TABLE ^ TABLE >> 4) & 15);
        b.binary(clear, c) ^ (self & b.binary(flips, c))
    }

    /// Any function of two bits: bit `2 * self + other` of `table`.
    #[inline(always)]
    fn binary(self, table: i32, other: Self) -> Self {
        let value = match if table & 1 == 0 { table } else { 15 - table } {
            0 => self & !self,
            2 => !self & other,
            4 => self & !other,
            6 => self ^ other,
            8 => self & other,
            10 => other,
            12 => self,
            _ => self | other,
        };
        if table & 1 == 0 { value } else { !value }
    }

    /// The low and the high bit of the sum of three bits.
    #[inline(always)]
    fn add(self, b: Self, c: Self) -> (Self, Self) {
        if Self::TERNARY {
            // The instruction overwrites its first input. With the low bit standing in for `self`,
            // that needs no copy.
            let low = self.ternary::<0x96>(b, c);
            (low, b.ternary::<0xd4>(c, low))
        } else {
            let half = self ^ b;
            (half ^ c, (self & b) | (half & c))
        }
    }

    /// The number of live cells among each cell and its two neighbours in the row.
    #[inline(always)]
    fn row_sum(self) -> (Self, Self) {
        self.west().add(self.east(), self)
    }
}

/// Implements the bitwise operators from the four expressions given.
macro_rules! operators {
    ($type:ty, |$a:ident, $b:ident| $and:expr, $or:expr, $xor:expr, $not:expr) => {
        operators!(@binary $type, BitAnd, bitand, |$a, $b| $and);
        operators!(@binary $type, BitOr, bitor, |$a, $b| $or);
        operators!(@binary $type, BitXor, bitxor, |$a, $b| $xor);
        impl Not for $type {
            type Output = Self;
            #[inline(always)]
            fn not(self) -> Self {
                let $a = self.0;
                Self($not)
            }
        }
    };
    (@binary $type:ty, $trait:ident, $method:ident, |$a:ident, $b:ident| $body:expr) => {
        impl $trait for $type {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                let ($a, $b) = (self.0, other.0);
                Self($body)
            }
        }
    };
}

#[cfg(target_arch = "x86_64")]
pub(super) use operators;

/// Plain words in pairs, which the compiler turns into SSE2 or NEON.
#[derive(Clone, Copy, Default)]
#[repr(align(16))]
pub(crate) struct Portable(pub [u64; 2]);

operators!(
    Portable,
    |a, b| [a[0] & b[0], a[1] & b[1]],
    [a[0] | b[0], a[1] | b[1]],
    [a[0] ^ b[0], a[1] ^ b[1]],
    [!a[0], !a[1]]
);

impl Vector for Portable {
    const WINDOWS: usize = 1;

    #[inline(always)]
    fn load(self, windows: &[Window], r: usize) -> Self {
        Self(windows[0].0[r])
    }
    #[inline(always)]
    fn store(self, windows: &mut [Window], r: usize) {
        windows[0].0[r] = self.0;
    }
    #[inline(always)]
    fn load_run(self, rows: &[[u64; 2]]) -> Self {
        Self(rows[0])
    }
    #[inline(always)]
    fn store_run(self, rows: &mut [[u64; 2]]) {
        rows[0] = self.0;
    }
    #[inline(always)]
    fn filled(self, word: u64) -> Self {
        Self([word; 2])
    }
    #[inline(always)]
    fn shifted_left(self, bits: u32) -> Self {
        Self([self.0[0] << bits, self.0[1] << bits])
    }
    #[inline(always)]
    fn shifted_right(self, bits: u32) -> Self {
        Self([self.0[0] >> bits, self.0[1] >> bits])
    }
    #[inline(always)]
    fn reversed(self) -> Self {
        self.swap_halves()
    }
    #[inline(always)]
    fn union(self) -> [u64; 2] {
        self.0
    }
    #[inline(always)]
    fn transpose(_: &mut [Self]) {}
    #[inline(always)]
    fn west(self) -> Self {
        Self([self.0[0] << 1, self.0[1] << 1])
    }
    #[inline(always)]
    fn east(self) -> Self {
        Self([self.0[0] >> 1, self.0[1] >> 1])
    }
    #[inline(always)]
    fn swap_halves(self) -> Self {
        Self([self.0[1], self.0[0]])
    }
    #[inline(always)]
    fn with_lower(self, other: Self) -> Self {
        Self([self.0[0], other.0[1]])
    }
}
