//! The vector types that the kernel is written over.
//!
//! A vector holds one folded row (two 64-bit lanes) of each of `WINDOWS` windows. Holding a
//! value of a type proves that the CPU has its instructions: the first value comes from an
//! `unsafe` constructor, and all others from that one.

use super::Window;
use std::ops::{BitAnd, BitOr, BitXor, Not};

pub(super) trait Vector:
    Copy + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self> + Not<Output = Self>
{
    const WINDOWS: usize;
    /// Whether [`Vector::ternary`] is a single instruction.
    const TERNARY: bool = false;

    /// Folded row `r` of the first `WINDOWS` windows. If there are fewer, the last one repeats.
    fn load(self, windows: &[Window], r: usize) -> Self;
    fn store(self, windows: &mut [Window], r: usize);
    /// Each cell's neighbour to the west.
    fn west(self) -> Self;
    fn east(self) -> Self;
    /// Exchanges each window's upper and lower rows.
    fn swap_halves(self) -> Self;
    /// The upper rows of `self` with the lower rows of `other`.
    fn with_lower(self, other: Self) -> Self;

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

/// Plain words in pairs, which the compiler turns into SSE2 or NEON.
#[derive(Clone, Copy, Default)]
#[repr(align(16))]
pub(super) struct Portable(pub [u64; 2]);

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

#[cfg(target_arch = "x86_64")]
pub(super) use x86::{Avx2, Avx512};

// SAFETY, for every `unsafe` block in this module: a value of the type exists, so its `zero`
// ran with the target feature that the intrinsic needs. Loads and stores are unaligned, and
// each covers exactly one `[u64; 2]` that the function has borrowed.
#[cfg(target_arch = "x86_64")]
mod x86 {
    use super::{BitAnd, BitOr, BitXor, Not, Vector, Window};
    use std::arch::x86_64::*;

    #[derive(Clone, Copy)]
    pub struct Avx2(__m256i);

    impl Avx2 {
        #[target_feature(enable = "avx2")]
        pub fn zero() -> Self {
            Self(_mm256_setzero_si256())
        }
    }

    operators!(
        Avx2,
        |a, b| unsafe { _mm256_and_si256(a, b) },
        unsafe { _mm256_or_si256(a, b) },
        unsafe { _mm256_xor_si256(a, b) },
        unsafe { _mm256_xor_si256(a, _mm256_set1_epi64x(-1)) }
    );

    impl Vector for Avx2 {
        const WINDOWS: usize = 2;

        #[inline(always)]
        fn load(self, windows: &[Window], r: usize) -> Self {
            let second = 1.min(windows.len() - 1);
            Self(unsafe { _mm256_loadu2_m128i(windows[second].0[r].as_ptr().cast(), windows[0].0[r].as_ptr().cast()) })
        }
        #[inline(always)]
        fn store(self, windows: &mut [Window], r: usize) {
            let second = 1.min(windows.len() - 1);
            unsafe {
                _mm_storeu_si128(windows[0].0[r].as_mut_ptr().cast(), _mm256_castsi256_si128(self.0));
                _mm_storeu_si128(windows[second].0[r].as_mut_ptr().cast(), _mm256_extracti128_si256::<1>(self.0));
            }
        }
        #[inline(always)]
        fn west(self) -> Self {
            Self(unsafe { _mm256_add_epi64(self.0, self.0) })
        }
        #[inline(always)]
        fn east(self) -> Self {
            Self(unsafe { _mm256_srli_epi64::<1>(self.0) })
        }
        #[inline(always)]
        fn swap_halves(self) -> Self {
            Self(unsafe { _mm256_shuffle_epi32::<0b0100_1110>(self.0) })
        }
        #[inline(always)]
        fn with_lower(self, other: Self) -> Self {
            Self(unsafe { _mm256_blend_epi32::<0b1100_1100>(self.0, other.0) })
        }
    }

    #[derive(Clone, Copy)]
    pub struct Avx512(__m512i);

    impl Avx512 {
        #[target_feature(enable = "avx512f")]
        pub fn zero() -> Self {
            Self(_mm512_setzero_si512())
        }
    }

    operators!(
        Avx512,
        |a, b| unsafe { _mm512_and_si512(a, b) },
        unsafe { _mm512_or_si512(a, b) },
        unsafe { _mm512_xor_si512(a, b) },
        unsafe { _mm512_xor_si512(a, _mm512_set1_epi64(-1)) }
    );

    // AVX-512F implies AVX2, so each half is loaded and stored as an `Avx2`.
    impl Vector for Avx512 {
        const WINDOWS: usize = 4;
        const TERNARY: bool = true;

        #[inline(always)]
        fn load(self, windows: &[Window], r: usize) -> Self {
            let half = Avx2(unsafe { _mm512_castsi512_si256(self.0) });
            let (low, high) = (half.load(windows, r), half.load(&windows[2.min(windows.len() - 1)..], r));
            Self(unsafe { _mm512_inserti64x4::<1>(_mm512_castsi256_si512(low.0), high.0) })
        }
        #[inline(always)]
        fn store(self, windows: &mut [Window], r: usize) {
            Avx2(unsafe { _mm512_castsi512_si256(self.0) }).store(windows, r);
            let third = 2.min(windows.len() - 1);
            Avx2(unsafe { _mm512_extracti64x4_epi64::<1>(self.0) }).store(&mut windows[third..], r);
        }
        #[inline(always)]
        fn west(self) -> Self {
            Self(unsafe { _mm512_add_epi64(self.0, self.0) })
        }
        #[inline(always)]
        fn east(self) -> Self {
            Self(unsafe { _mm512_srli_epi64::<1>(self.0) })
        }
        #[inline(always)]
        fn swap_halves(self) -> Self {
            Self(unsafe { _mm512_shuffle_epi32::<0b0100_1110>(self.0) })
        }
        #[inline(always)]
        fn with_lower(self, other: Self) -> Self {
            Self(unsafe { _mm512_mask_blend_epi64(0b1010_1010, self.0, other.0) })
        }
        #[inline(always)]
        fn ternary<const TABLE: i32>(self, b: Self, c: Self) -> Self {
            Self(unsafe { _mm512_ternarylogic_epi64::<TABLE>(self.0, b.0, c.0) })
        }
    }
}
