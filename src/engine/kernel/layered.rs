//! Rules that are a two-state rule with something on top, stepped a slice at a time.
//!
//! Each generation, the kernel runs the two-state rule on the cells that count as live. Logic on
//! whole windows then works out the other states.

use super::marked::{Cells, investigator, marked};
use super::{Kernel, Window};

/// What lies on top of the two-state rule. Neighbours are bits of a [`Table`](crate::rule::Table).
#[derive(Clone, Copy)]
pub(crate) enum Layered {
    /// Cells that die go through the states up to this one.
    Ageing {
        last: u8,
    },
    /// History and Super.
    Marked {
        neighbours: u16,
    },
    Investigator {
        neighbours: u16,
    },
}

impl Layered {
    /// As [`Kernel::advance`], for squares that are each `depth` slices in a row.
    pub fn advance(self, kernel: &Kernel, squares: &mut [Window], depth: usize, generations: u32, odd: bool) {
        // Investigator's live cells are not the same for births as for survivals.
        let views = if matches!(self, Self::Investigator { .. }) { 2 } else { 1 };
        let mut live = vec![Window::EMPTY; squares.len() / depth * views];
        kernel.vectorised(
            #[inline(always)]
            || {
                for done in 0..generations {
                    for (slices, live) in squares.chunks(depth).zip(live.chunks_mut(views)) {
                        self.find_live(slices, live);
                    }
                    kernel.advance(&mut live, 1, odd != (done % 2 == 1));
                    for (slices, live) in squares.chunks_mut(depth).zip(live.chunks(views)) {
                        self.follow(slices, live);
                    }
                }
            },
        );
    }

    #[inline(always)]
    fn find_live(self, slices: &[Window], live: &mut [Window]) {
        match self {
            Self::Ageing { .. } => live[0] = slices[0] & !aged(slices),
            // One less than an odd state is even.
            Self::Marked { .. } => live[0] = slices[0] & !slices[1],
            Self::Investigator { .. } => live.copy_from_slice(&Cells::new(slices).investigated()),
        }
    }

    /// Brings the slices up to date with the cells that the two-state rule calls `live`.
    #[inline(always)]
    fn follow(self, slices: &mut [Window], live: &[Window]) {
        match self {
            Self::Ageing { last } => age(slices, live[0], last - 1),
            Self::Marked { neighbours } => marked(slices, live[0], neighbours),
            Self::Investigator { neighbours } => investigator(slices, [live[0], live[1]], neighbours),
        }
    }
}

/// The cells above state 1.
#[inline(always)]
fn aged(slices: &[Window]) -> Window {
    let mut any = Window::EMPTY;
    for &slice in &slices[1..] {
        any = any | slice;
    }
    any
}

/// A generation of Generations. The slices after the first are a cell's age, in binary.
#[inline(always)]
fn age(slices: &mut [Window], called_live: Window, oldest: u8) {
    let live = called_live & !aged(slices);
    let (occupied, digits) = slices.split_first_mut().expect("there is always a first slice");
    let ageing = *occupied & !live;
    let mut expiring = ageing;
    for (place, &digit) in digits.iter().enumerate() {
        expiring = expiring & if oldest >> place & 1 == 1 { digit } else { !digit };
    }
    let mut carry = ageing;
    for digit in digits {
        (*digit, carry) = ((*digit ^ carry) & !expiring, *digit & carry);
    }
    *occupied = (*occupied & !expiring) | live;
}
