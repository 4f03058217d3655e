//! Steps windows by a rule, on the widest vectors that the CPU has.

use super::gates::Signals;
use super::pleated::Pleated;
use super::program::Program;
use super::vector::{Portable, Vector};
use super::{Lattice, Leaf, Window, life, prefetch};
use crate::base::answer::choices;
use crate::rule::Table;

/// The folded rows of a vector's windows, and a spare one beyond them.
pub(super) type Rows<V> = [V; 33];

choices! {
    /// A family of vector instructions, from the narrowest.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
    #[non_exhaustive]
    pub enum Simd {
        /// What every CPU has: SSE2 on x86-64, NEON on ARM.
        Portable = "portable",
        /// 256-bit vectors on x86-64.
        Avx2 = "avx2",
        /// 512-bit vectors on x86-64.
        Avx512 = "avx512",
    }
}

impl Simd {
    /// The widest family that this CPU has.
    pub fn detect() -> Self {
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx2") && is_x86_feature_detected!("popcnt") {
            let avx512 = is_x86_feature_detected!("avx512f") && is_x86_feature_detected!("avx512vl");
            return if avx512 { Self::Avx512 } else { Self::Avx2 };
        }
        Self::Portable
    }
}

/// A rule, ready to run.
pub(crate) struct Kernel {
    /// Never more than the CPU has.
    simd: Simd,
    /// None for Life; otherwise one, or two that alternate from an even generation.
    pub(super) programs: Vec<Program>,
}

impl Kernel {
    /// The tables are for steps from even and from odd generations.
    pub fn of_tables(tables: &[Table; 2], cap: Simd) -> Self {
        let count = if *tables == [Table::LIFE; 2] { 0 } else { 1 + usize::from(tables[0] != tables[1]) };
        Self { simd: cap.min(Simd::detect()), programs: tables[..count].iter().map(Program::compile).collect() }
    }

    /// Runs `work`, which if it is inlined is compiled once more for AVX2.
    #[inline(always)]
    pub fn vectorised<T>(&self, work: impl FnOnce() -> T) -> T {
        #[cfg(target_arch = "x86_64")]
        if self.simd >= Simd::Avx2 {
            #[target_feature(enable = "avx2,popcnt")]
            fn with_avx2<T>(work: impl FnOnce() -> T) -> T {
                work()
            }
            // SAFETY: `of_tables` capped `simd` at what `Simd::detect` found.
            return unsafe { with_avx2(work) };
        }
        work()
    }

    /// Runs a task on the widest vectors.
    #[inline(always)]
    pub fn perform(&self, task: impl Task) {
        #[cfg(target_arch = "x86_64")]
        {
            #[target_feature(enable = "avx512f,avx512vl,popcnt")]
            fn on_avx512(task: impl Task) {
                task.run(super::x86::Avx512::zero());
            }
            #[target_feature(enable = "avx2,popcnt")]
            fn on_avx2(task: impl Task) {
                task.run(super::x86::Avx2::zero());
            }
            match self.simd {
                // SAFETY: `of_tables` capped `simd` at what `Simd::detect` found.
                Simd::Avx512 => return unsafe { on_avx512(task) },
                // SAFETY: as above.
                Simd::Avx2 => return unsafe { on_avx2(task) },
                Simd::Portable => {}
            }
        }
        task.run(Portable::default());
    }

    /// Advances each window by at most 16 generations, the first of them `odd` or even.
    /// Cells within `generations` of a window's border are left with no meaning.
    pub fn advance(&self, windows: &mut [Window], generations: u32, odd: bool) {
        self.advance_ageing(windows, 1, 0, generations, odd);
    }

    /// As [`Self::advance`] in Generations, for squares that are each `depth` slices in a row.
    pub(super) fn advance_ageing(&self, squares: &mut [Window], depth: usize, oldest: u8, generations: u32, odd: bool) {
        self.perform(Pleated { kernel: self, squares, depth, oldest, generations: generations as usize, odd });
    }

    /// As [`Self::advance`], from the quadrants of each square to its centre.
    pub fn advance_squares(
        &self,
        squares: &[[&Leaf; 4]],
        centres: &mut [Leaf],
        lattice: Lattice,
        generations: u32,
        odd: bool,
    ) {
        self.perform(Squares {
            programs: &self.programs,
            squares,
            centres,
            lattice,
            generations: generations as usize,
            odd,
        });
    }
}

/// Work that is written once for every type of vector. All of it must be inlined, to be compiled for that type.
pub(crate) trait Task {
    fn run<V: Vector>(self, zero: V);
}

/// Steps a vector's worth of windows at a time, which lets it leave out the rows that are spoilt.
struct Squares<'a> {
    programs: &'a [Program],
    squares: &'a [[&'a Leaf; 4]],
    centres: &'a mut [Leaf],
    lattice: Lattice,
    generations: usize,
    odd: bool,
}

impl Task for Squares<'_> {
    #[inline(always)]
    fn run<V: Vector>(self, zero: V) {
        let Self { programs, squares, centres, lattice, generations, odd } = self;
        let mut signals = if programs.is_empty() { None } else { Some(Signals::new(zero, programs)) };
        let (mut rows, mut opened, side): (Rows<V>, _, _) = ([zero; 33], [Window::EMPTY; 4], lattice.side());
        for start in (0..squares.len()).step_by(V::WINDOWS) {
            let end = squares.len().min(start + V::WINDOWS);
            let (group, coming) = (&mut opened[..end - start], squares[end..].as_flattened());
            for (window, &square) in group.iter_mut().zip(&squares[start..end]) {
                lattice.as_constant(
                    #[inline(always)]
                    |lattice| window.set_leaves(square, lattice),
                );
            }
            for (r, row) in rows[..side].iter_mut().enumerate() {
                *row = zero.load(group, r);
            }
            for done in 0..generations {
                // One leaf a generation, so that the next windows arrive while the kernel runs.
                if let Some(leaf) = coming.get(done) {
                    leaf.0.chunks(16).for_each(|line| prefetch(line.as_ptr()));
                }
                match &mut signals {
                    None => life::generation(&mut rows, side - 1 - done),
                    Some(signals) => {
                        let program = &programs[(done + usize::from(odd)) % programs.len()];
                        signals.generation(program, rows[0].swap_halves(), &mut rows, side - 1 - done);
                    }
                }
            }
            for (r, row) in rows[..side - generations].iter().enumerate() {
                row.store(group, r);
            }
            for (centre, window) in centres[start..end].iter_mut().zip(&*group) {
                *centre = lattice.as_constant(
                    #[inline(always)]
                    |lattice| window.centre(lattice),
                );
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::geometry::Transform;

    #[test]
    fn any_table_steps_any_number_of_windows() {
        let mut random = fastrand::Rng::with_seed(1);
        for case in 0..240 {
            let density = random.u8(..);
            let answers: [bool; 512] = std::array::from_fn(|_| random.u8(..) < density);
            let mask = if case % 8 == 0 { 1 << random.u16(0..9) } else { random.u16(0..512) };
            let table = Table::from_fn(|cells| match case % 4 {
                0 => cells & mask != 0,
                1 => answers[(cells.count_ones() + u32::from(cells & 16)) as usize],
                2 => answers[usize::from(cells.min(cells >> 6 | cells & 56 | (cells & 7) << 6))],
                _ => answers[usize::from(cells)],
            });
            assert!(case % 4 != 2 || table.is_symmetric(Transform::FlipY));
            let mut before = vec![Window::EMPTY; 1 + case % 7];
            before.iter_mut().flat_map(Window::words_mut).for_each(|word| *word = random.u64(..));
            let mut kernel = Kernel { simd: Simd::Portable, programs: vec![Program::compile(&table)] };
            for cap in [Simd::Portable, Simd::Avx2, Simd::Avx512] {
                let mut after = before.clone();
                kernel.simd = cap.min(Simd::detect());
                kernel.advance(&mut after, 1, false);
                for (before, after) in before.iter().zip(&after) {
                    for (x, y) in (1..63).flat_map(|x| (1..63).map(move |y| (x, y))) {
                        let cell = |at: usize| (before.row(y + at / 3 - 1) >> (x + at % 3 - 1) & 1) as u16;
                        let cells = (0..9).fold(0, |cells, at| 2 * cells + cell(at));
                        assert_eq!(after.row(y) >> x & 1 == 1, table.next(cells), "case {case} on {cap}");
                    }
                }
            }
        }
    }
}
