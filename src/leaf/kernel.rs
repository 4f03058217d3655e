//! Steps windows by a rule, on the widest vectors that the CPU has.

use super::circuit::Circuit;
use super::gates::Signals;
use super::vector::{Portable, Vector};
use super::{Window, life};
use crate::rule::Rule;
use std::fmt;

/// The folded rows of a vector's windows, and a spare one beyond them.
pub(super) type Rows<V> = [V; 33];

/// A family of vector instructions, from the narrowest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Simd {
    /// What every CPU has: SSE2 on x86-64, NEON on ARM.
    Portable,
    /// 256-bit vectors on x86-64.
    Avx2,
    /// 512-bit vectors on x86-64.
    Avx512,
}

impl Simd {
    /// The widest family that this CPU has.
    pub fn detect() -> Self {
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx2") {
            let avx512 = is_x86_feature_detected!("avx512f") && is_x86_feature_detected!("avx512vl");
            return if avx512 { Self::Avx512 } else { Self::Avx2 };
        }
        Self::Portable
    }
}

impl fmt::Display for Simd {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Portable => "portable",
            Self::Avx2 => "avx2",
            Self::Avx512 => "avx512",
        })
    }
}

/// A rule, ready to run.
pub(crate) struct Kernel {
    /// Never more than the CPU has.
    simd: Simd,
    /// None for Life; otherwise one, or two that alternate from an even generation.
    circuits: Vec<Circuit>,
}

impl Kernel {
    pub fn new(rule: &Rule, cap: Simd) -> Self {
        let count = if rule.is_life() { 0 } else { 1 + usize::from(rule.alternates()) };
        let circuits = rule.tables()[..count].iter().map(Circuit::compile).collect();
        Self { simd: cap.min(Simd::detect()), circuits }
    }

    /// Advances each window by at most 16 generations, the first of them `odd` or even.
    /// Cells within `generations` of a window's border are left with no meaning.
    pub fn advance(&self, windows: &mut [Window], generations: u32, odd: bool) {
        let job = Job { circuits: &self.circuits, generations: generations as usize, odd };
        match self.simd {
            // SAFETY: `new` capped `simd` at what `Simd::detect` found.
            #[cfg(target_arch = "x86_64")]
            Simd::Avx512 => unsafe { job.run_avx512(windows) },
            // SAFETY: as above.
            #[cfg(target_arch = "x86_64")]
            Simd::Avx2 => unsafe { job.run_avx2(windows) },
            _ => _ = job.run(Portable::default(), windows),
        }
    }
}

struct Job<'a> {
    circuits: &'a [Circuit],
    generations: usize,
    odd: bool,
}

impl Job<'_> {
    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx512f,avx512vl")]
    fn run_avx512(&self, windows: &mut [Window]) {
        let windows = self.run(super::vector::Avx512::zero(), windows);
        let windows = self.run(super::vector::Avx2::zero(), windows);
        self.run(Portable::default(), windows);
    }

    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx2")]
    fn run_avx2(&self, windows: &mut [Window]) {
        let windows = self.run(super::vector::Avx2::zero(), windows);
        self.run(Portable::default(), windows);
    }

    /// Steps as many windows as fill whole vectors, and returns the rest.
    #[inline(always)]
    fn run<'w, V: Vector>(&self, zero: V, windows: &'w mut [Window]) -> &'w mut [Window] {
        if windows.len() < V::WINDOWS {
            return windows;
        }
        let mut signals = if self.circuits.is_empty() { None } else { Some(Signals::new(zero, self.circuits)) };
        let mut rows: Rows<V> = [zero; 33];
        let mut groups = windows.chunks_exact_mut(V::WINDOWS);
        for group in &mut groups {
            for (r, row) in rows[..32].iter_mut().enumerate() {
                *row = zero.load(group, r);
            }
            for done in 0..self.generations {
                match &mut signals {
                    None => life::generation(&mut rows, 31 - done),
                    Some(signals) => {
                        let circuit = &self.circuits[(done + usize::from(self.odd)) % self.circuits.len()];
                        signals.generation(circuit, &mut rows, 31 - done);
                    }
                }
            }
            for (r, row) in rows[..32 - self.generations].iter().enumerate() {
                row.store(group, r);
            }
        }
        groups.into_remainder()
    }
}
