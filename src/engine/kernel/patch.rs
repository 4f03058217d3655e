//! Squares of more than two states: as a byte for each cell, and as bitmaps.
//!
//! A tree keeps such a square in *slices*. The first is the cells that are not 0, and the others
//! are the bits of one less than each of their states. So a square of states 0 and 1 is just its
//! first slice, an ordinary leaf, and whatever asks only which cells are occupied reads only that.

use super::Leaf;
use std::array::from_fn;

/// The most slices in a square.
pub(crate) const SLICES: usize = 9;

/// The states of 32 rows from the top, each from the left.
pub(crate) type Patch = [[u8; 32]; 32];

/// The states of 4x4 cells in reading order: the leaf of the trees that rule files step.
pub(crate) type Block = [u8; 16];

/// The lowest bit of each byte.
const ONES: u64 = u64::MAX / 255;

/// The slices needed for states below `states`.
pub(crate) fn depth_for(states: u32) -> usize {
    1 + (u32::BITS - (states - 2).leading_zeros()) as usize
}

/// The patch whose first slices these are.
pub(crate) fn joined<'a>(slices: impl IntoIterator<Item = &'a Leaf>) -> Patch {
    let mut eights = [0u64; 128];
    for (number, slice) in slices.into_iter().enumerate() {
        for (eights, row) in eights.as_chunks_mut::<4>().0.iter_mut().zip(slice.0) {
            for (eight, bits) in eights.iter_mut().zip(row.to_le_bytes()) {
                *eight += SPREAD[usize::from(bits)] << number.saturating_sub(1);
            }
        }
    }
    let mut patch = [[0; 32]; 32];
    for (states, eight) in patch.as_flattened_mut().as_chunks_mut().0.iter_mut().zip(eights) {
        *states = eight.to_le_bytes();
    }
    patch
}

pub(crate) fn sliced(patch: &Patch) -> [Leaf; SLICES] {
    let occupied = patch.map(|row| row.map(|state| u8::from(state != 0)));
    let less_one = patch.map(|row| row.map(|state| state.saturating_sub(1)));
    let used = less_one.as_flattened().iter().fold(0, |all, state| all | state);
    from_fn(|number| match number.checked_sub(1) {
        None => bitmap(&occupied, 0),
        Some(bit) if used >> bit & 1 == 1 => bitmap(&less_one, bit),
        Some(_) => Leaf::EMPTY,
    })
}

/// One bit of each byte.
fn bitmap(bytes: &Patch, bit: usize) -> Leaf {
    // The product adds up a copy of each byte's bit, each at its own place in the top byte.
    let gather =
        |eight: [u8; 8]| ((u64::from_le_bytes(eight) >> bit & ONES).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8;
    Leaf(from_fn(|y| u32::from_le_bytes(from_fn(|part| gather(bytes[y].as_chunks().0[part])))))
}

/// Eight bits, each as a byte.
static SPREAD: [u64; 256] = {
    let mut all = [0; 256];
    let mut bits = 1;
    while bits < 256 {
        all[bits] = all[bits / 2] << 8 | bits as u64 & 1;
        bits += 1;
    }
    all
};
