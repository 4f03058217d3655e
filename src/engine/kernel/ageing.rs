//! Generations. The first slice of a square is its occupied cells, and the others are their ages, in binary.

use super::binary::{Kernel, RowStepper, Rows, Task};
use super::vector::Vector;
use super::{SLICES, Window};

/// Advances squares that are each `depth` slices in a row.
pub(super) struct Ageing<'a> {
    pub kernel: &'a Kernel,
    pub squares: &'a mut [Window],
    pub depth: usize,
    /// The highest state.
    pub last: u8,
    pub generations: usize,
    pub odd: bool,
}

impl Task for Ageing<'_> {
    /// The usual depths have code of their own.
    #[inline(always)]
    fn run<V: Vector>(self, zero: V) {
        match self.depth {
            2 => self.run_with::<V, 1>(zero),
            3 => self.run_with::<V, 2>(zero),
            4 | 5 => self.run_with::<V, 4>(zero),
            _ => self.run_with::<V, { SLICES - 1 }>(zero),
        }
    }
}

impl Ageing<'_> {
    /// An age has at most so many `DIGITS`.
    #[inline(always)]
    fn run_with<V: Vector, const DIGITS: usize>(self, zero: V) {
        let Self { kernel, squares, depth, last, generations, odd } = self;
        let mut stepper = RowStepper::new(kernel, zero);
        let mut oldest = [zero; DIGITS];
        for (place, digit) in oldest.iter_mut().enumerate() {
            *digit = if (last - 1) >> place & 1 == 1 { !zero } else { zero };
        }
        let (mut live, mut occupied, mut ages): (Rows<V>, _, _) = ([zero; 33], [zero; 32], [[zero; DIGITS]; 32]);
        for group in squares.chunks_mut(depth * V::WINDOWS) {
            // From one slice of the first square to the same slice of the last.
            let span = group.len() - depth + 1;
            for r in 0..32 {
                occupied[r] = zero.load(&group[..span], depth, r);
                live[r] = occupied[r];
                for (slice, digit) in (1..depth).zip(&mut ages[r]) {
                    *digit = zero.load(&group[slice..][..span], depth, r);
                    live[r] = live[r] & !*digit;
                }
            }
            for done in 0..generations {
                stepper.generation(&mut live, 31 - done, done + usize::from(odd));
                for r in 0..31 - done {
                    age(&mut live[r], &mut occupied[r], &mut ages[r], &oldest);
                }
            }
            for r in 0..32 - generations {
                occupied[r].store(&mut group[..span], depth, r);
                for (slice, digit) in (1..depth).zip(ages[r]) {
                    digit.store(&mut group[slice..][..span], depth, r);
                }
            }
        }
    }
}

/// Brings a row up to date with the cells that the two-state rule calls `live`, of which the dying are not.
#[inline(always)]
fn age<V: Vector, const DIGITS: usize>(live: &mut V, occupied: &mut V, ages: &mut [V; DIGITS], oldest: &[V; DIGITS]) {
    let mut expiring = *occupied;
    for (&digit, &oldest) in ages.iter().zip(oldest) {
        (*live, expiring) = (*live & !digit, expiring & !(digit ^ oldest));
    }
    let mut carry = *occupied & !*live;
    for digit in ages {
        (*digit, carry) = ((*digit ^ carry) & !expiring, *digit & carry);
    }
    *occupied = (*occupied & !expiring) | *live;
}
