//! Rules that are a two-state rule with something on top, stepped a slice at a time.
//!
//! Each generation, the kernel runs the two-state rule on the cells that count as live. Logic on
//! whole windows then works out the other states. Generations does [both at once](super::pleated).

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
        let (neighbours, views) = match self {
            Self::Ageing { last } => return kernel.advance_ageing(squares, depth, last - 1, generations, odd),
            Self::Marked { neighbours } => (neighbours, 1),
            Self::Investigator { neighbours } => (neighbours, 2),
        };
        let mut live = vec![Window::EMPTY; squares.len() / depth * views];
        kernel.vectorised(
            #[inline(always)]
            || {
                for done in 0..generations {
                    for (slices, live) in squares.chunks(depth).zip(live.chunks_mut(views)) {
                        match live {
                            // One less than an odd state is even.
                            [live] => *live = slices[0] & !slices[1],
                            both => both.copy_from_slice(&Cells::new(slices).investigated()),
                        }
                    }
                    kernel.advance(&mut live, 1, odd != (done % 2 == 1));
                    for (slices, live) in squares.chunks_mut(depth).zip(live.chunks(views)) {
                        match live {
                            [live] => marked(slices, *live, neighbours),
                            both => investigator(slices, [both[0], both[1]], neighbours),
                        }
                    }
                }
            },
        );
    }
}
