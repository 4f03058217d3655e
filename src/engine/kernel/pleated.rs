//! Steps one window at a time, which wastes no lanes where windows are few.
//!
//! The folded rows are *pleated* to fill the vectors. With four to a vector, vector k holds the rows k, 15 - k, 16 + k
//! and 31 - k. So a row has its neighbours in the same lanes of the next vectors, or at a crease in other lanes of its own.

use super::binary::{Kernel, Rows, Task};
use super::gates::Signals;
use super::room::Room;
use super::vector::Vector;
use super::{Window, life};

/// Advances squares that are each `depth` slices in a row. With more than one the rule is Generations: the first slice
/// is the occupied cells, and the others are their ages, in binary.
pub(super) struct Pleated<'a> {
    pub kernel: &'a Kernel,
    pub squares: &'a mut [Window],
    pub depth: usize,
    /// The age after which a cell is gone.
    pub oldest: u8,
    pub generations: usize,
    pub odd: bool,
}

impl Task for Pleated<'_> {
    #[inline(always)]
    fn run<V: Vector>(self, zero: V) {
        if self.depth == 1 && self.kernel.programs.is_empty() { self.run_life(zero) } else { self.run_any(zero) }
    }
}

impl Pleated<'_> {
    /// The widest vectors keep a window in registers here.
    #[inline(always)]
    fn run_life<V: Vector>(self, zero: V) {
        for window in self.squares {
            let mut rows = [zero; 32];
            pleat(zero, window, &mut rows);
            for _ in 0..self.generations {
                life::pleated_generation(&mut rows);
            }
            unpleat(&mut rows, window);
        }
    }

    #[inline(always)]
    fn run_any<V: Vector>(self, zero: V) {
        let (programs, height) = (&self.kernel.programs, 32 / V::WINDOWS);
        let mut signals = Signals::new(zero, programs);
        let (mut live, mut slices): (Rows<V>, _) = ([zero; 33], Room::new(zero, self.depth * height));
        let slices = slices.vectors();
        for square in self.squares.chunks_mut(self.depth) {
            for (window, rows) in square.iter().zip(slices.chunks_mut(height)) {
                pleat(zero, window, rows);
            }
            let (occupied, ages) = slices.split_at_mut(height);
            live[..height].copy_from_slice(occupied);
            leave_out(&mut live, ages);
            for done in 0..self.generations {
                if programs.is_empty() {
                    life::pleated_generation(&mut live);
                } else {
                    live[height] = live[height - 1].across_last_crease();
                    let program = &programs[(done + usize::from(self.odd)) % programs.len()];
                    signals.generation(program, live[0].across_first_crease(), &mut live, height);
                }
                if !ages.is_empty() {
                    leave_out(&mut live, ages);
                    age(&live, occupied, ages, self.oldest);
                }
            }
            if ages.is_empty() {
                occupied.copy_from_slice(&live[..height]);
            }
            for (window, rows) in square.iter_mut().zip(slices.chunks_mut(height)) {
                unpleat(rows, window);
            }
        }
    }
}

/// The first folded row of the run that these vectors, counted in groups, hold in one pleat.
#[inline(always)]
fn start<V: Vector>(group: usize, pleat: usize) -> usize {
    let (height, passed) = (32 / V::WINDOWS, group * V::WINDOWS);
    pleat * height + if pleat.is_multiple_of(2) { passed } else { height - V::WINDOWS - passed }
}

#[inline(always)]
fn pleat<V: Vector>(zero: V, window: &Window, rows: &mut [V]) {
    for group in 0..32 / V::WINDOWS / V::WINDOWS {
        let rows = &mut rows[group * V::WINDOWS..][..V::WINDOWS];
        for (pleat, row) in rows.iter_mut().enumerate() {
            let run = zero.load_run(&window.0[start::<V>(group, pleat)..]);
            *row = if pleat.is_multiple_of(2) { run } else { run.reversed() };
        }
        V::transpose(rows);
    }
}

/// It spoils the rows.
#[inline(always)]
fn unpleat<V: Vector>(rows: &mut [V], window: &mut Window) {
    for group in 0..32 / V::WINDOWS / V::WINDOWS {
        let rows = &mut rows[group * V::WINDOWS..][..V::WINDOWS];
        V::transpose(rows);
        for (pleat, &row) in rows.iter().enumerate() {
            let run = if pleat.is_multiple_of(2) { row } else { row.reversed() };
            run.store_run(&mut window.0[start::<V>(group, pleat)..]);
        }
    }
}

/// Takes the cells that have an age out of the `live` ones.
#[inline(always)]
fn leave_out<V: Vector>(live: &mut Rows<V>, ages: &[V]) {
    for digits in ages.chunks_exact(32 / V::WINDOWS) {
        for (live, &digit) in live.iter_mut().zip(digits) {
            *live = *live & !digit;
        }
    }
}

/// Makes each occupied cell that is not `live` a generation older, and occupies the live ones.
#[inline(always)]
fn age<V: Vector>(live: &Rows<V>, occupied: &mut [V], ages: &mut [V], oldest: u8) {
    /// So many rows stay in registers.
    const BLOCK: usize = 8;
    let height = 32 / V::WINDOWS;
    for first in (0..height).step_by(BLOCK) {
        let (live, occupied) = (&live[first..][..BLOCK], &mut occupied[first..][..BLOCK]);
        let mut lasting = [live[0].filled(0); BLOCK];
        for (place, digits) in ages.chunks_exact(height).enumerate() {
            let of_oldest = live[0].filled(0u64.wrapping_sub((oldest >> place & 1).into()));
            for r in 0..BLOCK {
                lasting[r] = lasting[r] | (digits[first + r] ^ of_oldest);
            }
        }
        let mut carry = lasting;
        for r in 0..BLOCK {
            carry[r] = occupied[r] & !live[r];
            occupied[r] = (occupied[r] & lasting[r]) | live[r];
        }
        for digits in ages.chunks_exact_mut(height) {
            for r in 0..BLOCK {
                let digit = &mut digits[first + r];
                (*digit, carry[r]) = ((*digit ^ carry[r]) & lasting[r], *digit & carry[r]);
            }
        }
    }
}
