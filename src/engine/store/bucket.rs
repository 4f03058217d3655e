//! Eight slots of an index, compared with one word at once.

use std::sync::atomic::AtomicU32;

/// The slots in a bucket: half a cache line.
pub(super) const SLOTS: usize = 8;

/// Slots fill from the first, and a free one is zero.
pub(super) type Bucket = [AtomicU32; SLOTS];

/// A way to read a bucket. Holding a value proves that the CPU has its instructions.
pub(super) trait Reader: Copy {
    /// Each slot as it was at some moment, although other threads may be filling them.
    type Snapshot: Copy;

    fn read(self, bucket: &Bucket) -> Self::Snapshot;

    /// A bit for each slot that is `value` under `mask`.
    fn find(self, slots: Self::Snapshot, mask: u32, value: u32) -> u32;
}

/// One slot after another.
#[cfg(any(test, not(target_arch = "x86_64")))]
#[derive(Clone, Copy)]
pub(super) struct Portable;

#[cfg(any(test, not(target_arch = "x86_64")))]
impl Reader for Portable {
    type Snapshot = [u32; SLOTS];

    #[inline(always)]
    fn read(self, bucket: &Bucket) -> Self::Snapshot {
        bucket.each_ref().map(|slot| slot.load(std::sync::atomic::Ordering::Relaxed))
    }

    #[inline(always)]
    fn find(self, slots: Self::Snapshot, mask: u32, value: u32) -> u32 {
        slots.iter().rev().fold(0, |found, slot| 2 * found + u32::from(slot & mask == value))
    }
}

#[cfg(not(target_arch = "x86_64"))]
pub(super) use Portable as Baseline;
#[cfg(target_arch = "x86_64")]
pub(super) use x86::{Avx2, Sse2 as Baseline};

// The loads are assembly because Rust has no atomic load of a vector; x86 reads each aligned word
// of one whole.
#[cfg(target_arch = "x86_64")]
mod x86 {
    use super::{Bucket, Reader};
    use std::arch::asm;
    use std::arch::x86_64::*;

    #[derive(Clone, Copy)]
    pub struct Sse2;

    impl Reader for Sse2 {
        type Snapshot = [__m128i; 2];

        #[inline(always)]
        fn read(self, bucket: &Bucket) -> Self::Snapshot {
            let (low, high);
            // SAFETY: SSE2 is part of x86-64, and the two loads cover the bucket.
            unsafe {
                asm!(
                    "movdqu {low}, [{bucket}]",
                    "movdqu {high}, [{bucket} + 16]",
                    bucket = in(reg) bucket,
                    low = out(xmm_reg) low,
                    high = out(xmm_reg) high,
                    options(nostack, readonly, preserves_flags),
                );
            }
            [low, high]
        }

        #[inline(always)]
        fn find(self, slots: Self::Snapshot, mask: u32, value: u32) -> u32 {
            // SAFETY: SSE2 is part of x86-64.
            unsafe {
                let (mask, value) = (_mm_set1_epi32(mask as i32), _mm_set1_epi32(value as i32));
                let [low, high] = slots.map(|slots| _mm_cmpeq_epi32(_mm_and_si128(slots, mask), value));
                _mm_movemask_epi8(_mm_packs_epi16(_mm_packs_epi32(low, high), _mm_setzero_si128())) as u32
            }
        }
    }

    #[derive(Clone, Copy)]
    pub struct Avx2(());

    impl Avx2 {
        /// Code that holds one may also use BMI1 and POPCNT, which come with AVX2.
        pub fn detect() -> Option<Self> {
            let has_bit_counts = is_x86_feature_detected!("bmi1") && is_x86_feature_detected!("popcnt");
            (is_x86_feature_detected!("avx2") && has_bit_counts).then_some(Self(()))
        }
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    fn read_wide(bucket: &Bucket) -> __m256i {
        let slots;
        // SAFETY: the load covers the bucket.
        unsafe {
            asm!(
                "vmovdqu {slots}, [{bucket}]",
                bucket = in(reg) bucket,
                slots = out(ymm_reg) slots,
                options(nostack, readonly, preserves_flags),
            );
        }
        slots
    }

    impl Reader for Avx2 {
        type Snapshot = __m256i;

        #[inline(always)]
        fn read(self, bucket: &Bucket) -> __m256i {
            // SAFETY: `self` came from `detect`.
            unsafe { read_wide(bucket) }
        }

        #[inline(always)]
        fn find(self, slots: __m256i, mask: u32, value: u32) -> u32 {
            // SAFETY: as above.
            unsafe {
                let masked = _mm256_and_si256(slots, _mm256_set1_epi32(mask as i32));
                let equal = _mm256_cmpeq_epi32(masked, _mm256_set1_epi32(value as i32));
                _mm256_movemask_ps(_mm256_castsi256_ps(equal)) as u32
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn agrees(reader: impl Reader) {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..1000 {
            let bucket = std::array::from_fn(|_| AtomicU32::new(random.u32(..) * u32::from(random.bool())));
            let (mask, value) = (3 << 30, random.u32(0..4) << 30);
            let expected = Portable.find(Portable.read(&bucket), mask, value);
            assert_eq!(reader.find(reader.read(&bucket), mask, value), expected);
        }
    }

    #[test]
    fn a_bucket_reads_the_same_on_every_cpu() {
        agrees(Baseline);
        #[cfg(target_arch = "x86_64")]
        Avx2::detect().into_iter().for_each(agrees);
    }
}
