//! The vectors of x86-64.

// SAFETY, for every `unsafe` block in this module: a value of the type exists, so its `zero`
// ran with the target feature that the intrinsic needs. Loads and stores are unaligned, and
// each covers exactly the words that the function has borrowed for it.

use super::Window;
use super::vector::{Vector, operators};
use std::arch::x86_64::*;
use std::ops::{BitAnd, BitOr, BitXor, Not};

#[derive(Clone, Copy)]
pub(super) struct Avx2(__m256i);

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
    fn load_run(self, rows: &[[u64; 2]]) -> Self {
        Self(unsafe { _mm256_loadu_si256(rows[..2].as_ptr().cast()) })
    }
    #[inline(always)]
    fn store_run(self, rows: &mut [[u64; 2]]) {
        unsafe { _mm256_storeu_si256(rows[..2].as_mut_ptr().cast(), self.0) }
    }
    #[inline(always)]
    fn filled(self, word: u64) -> Self {
        Self(unsafe { _mm256_set1_epi64x(word as i64) })
    }
    #[inline(always)]
    fn shifted_left(self, bits: u32) -> Self {
        Self(unsafe { _mm256_sllv_epi64(self.0, self.filled(bits.into()).0) })
    }
    #[inline(always)]
    fn shifted_right(self, bits: u32) -> Self {
        Self(unsafe { _mm256_srlv_epi64(self.0, self.filled(bits.into()).0) })
    }
    #[inline(always)]
    fn reversed(self) -> Self {
        Self(unsafe { _mm256_permute4x64_epi64::<0b00_01_10_11>(self.0) })
    }
    #[inline(always)]
    fn union(self) -> [u64; 2] {
        unsafe {
            let both = _mm_or_si128(_mm256_castsi256_si128(self.0), _mm256_extracti128_si256::<1>(self.0));
            [_mm_cvtsi128_si64(both) as u64, _mm_extract_epi64::<1>(both) as u64]
        }
    }
    #[inline(always)]
    fn transpose(vectors: &mut [Self]) {
        let (a, b) = (vectors[0].0, vectors[1].0);
        vectors[0] = Self(unsafe { _mm256_permute2x128_si256::<0x20>(a, b) });
        vectors[1] = Self(unsafe { _mm256_permute2x128_si256::<0x31>(a, b) });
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
pub(super) struct Avx512(__m512i);

impl Avx512 {
    #[target_feature(enable = "avx512f")]
    pub fn zero() -> Self {
        Self(_mm512_setzero_si512())
    }

    /// The rows of even number in both, and those of odd number.
    #[inline(always)]
    fn dealt(self, other: Self) -> [Self; 2] {
        unsafe {
            [
                Self(_mm512_shuffle_i64x2::<0b10_00_10_00>(self.0, other.0)),
                Self(_mm512_shuffle_i64x2::<0b11_01_11_01>(self.0, other.0)),
            ]
        }
    }

    /// Each lane becomes the one of this number.
    #[inline(always)]
    fn permuted(self, lanes: &[i64; 8]) -> Self {
        Self(unsafe { _mm512_permutexvar_epi64(_mm512_loadu_epi64(lanes.as_ptr()), self.0) })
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
    fn load_run(self, rows: &[[u64; 2]]) -> Self {
        Self(unsafe { _mm512_loadu_si512(rows[..4].as_ptr().cast()) })
    }
    #[inline(always)]
    fn store_run(self, rows: &mut [[u64; 2]]) {
        unsafe { _mm512_storeu_si512(rows[..4].as_mut_ptr().cast(), self.0) }
    }
    #[inline(always)]
    fn filled(self, word: u64) -> Self {
        Self(unsafe { _mm512_set1_epi64(word as i64) })
    }
    #[inline(always)]
    fn shifted_left(self, bits: u32) -> Self {
        Self(unsafe { _mm512_sllv_epi64(self.0, self.filled(bits.into()).0) })
    }
    #[inline(always)]
    fn shifted_right(self, bits: u32) -> Self {
        Self(unsafe { _mm512_srlv_epi64(self.0, self.filled(bits.into()).0) })
    }
    #[inline(always)]
    fn reversed(self) -> Self {
        self.permuted(&[7, 6, 5, 4, 3, 2, 1, 0])
    }
    #[inline(always)]
    fn union(self) -> [u64; 2] {
        Avx2(unsafe { _mm256_or_si256(_mm512_castsi512_si256(self.0), _mm512_extracti64x4_epi64::<1>(self.0)) }).union()
    }
    #[inline(always)]
    fn transpose(vectors: &mut [Self]) {
        let (upper, lower) = (vectors[0].dealt(vectors[1]), vectors[2].dealt(vectors[3]));
        [vectors[0], vectors[2]] = upper[0].dealt(lower[0]);
        [vectors[1], vectors[3]] = upper[1].dealt(lower[1]);
    }
    #[inline(always)]
    fn across_first_crease(self) -> Self {
        self.permuted(&[1, 0, 5, 4, 3, 2, 6, 7])
    }
    #[inline(always)]
    fn across_last_crease(self) -> Self {
        self.permuted(&[3, 2, 1, 0, 7, 6, 5, 4])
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
