//! A hash of a pattern that does not depend on where it lies, and needs no shifted copy of it.
//!
//! A cell at (x, y) counts as A^x B^y, modulo a prime. Moving the cells multiplies their sum by a
//! known factor, so a square's sum follows from those of its quadrants.

use super::{Fold, Part, Tree};
use crate::base::budget::Monitor;
use crate::base::error::Halt;
use crate::engine::kernel::Leaf;
use crate::engine::store::Store;
use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::ToPrimitive;
use std::iter::successors;
use std::sync::LazyLock;

const PRIME: u64 = (1 << 61) - 1;
/// A and B. Any large numbers would do, as a match is always checked.
const BASES: [u64; 2] = [0x1b87_3593_cc9e_2d51, 0x0e65_46b6_4c2b_2ae3];
/// Each slice of a leaf counts this many times the one before.
const SLICE_BASE: u64 = 0x1656_67b1_27d4_eb2f;

/// The sum for each value of each of a row's four bytes.
static BYTES: LazyLock<[[u64; 256]; 4]> = LazyLock::new(|| {
    let columns: [u64; 32] = std::array::from_fn(|x| power(BASES[0], x as u64));
    let sum = |first: usize, byte: usize| {
        (0..8).filter(|bit| byte >> bit & 1 == 1).fold(0, |sum, bit| (sum + columns[first + bit]) % PRIME)
    };
    std::array::from_fn(|index| std::array::from_fn(|byte| sum(8 * index, byte)))
});
static ROWS: LazyLock<[u64; 32]> = LazyLock::new(|| std::array::from_fn(|y| power(BASES[1], y as u64)));

/// Takes the fingerprints of one tree after another, and visits only the squares that are new to it.
pub(crate) struct Fingerprinter {
    sums: Fold<u64>,
    /// The squares visited so far.
    pub visits: u64,
}

impl Fingerprinter {
    pub fn new(monitor: &Monitor) -> Self {
        Self { sums: Fold::new(monitor), visits: 0 }
    }

    /// The same for any two trees whose cells lie alike around their `origin`s.
    pub fn fingerprint(&mut self, store: &Store, tree: Tree, origin: &(BigInt, BigInt)) -> Result<u64, Halt> {
        // For each level from the leaves', the factors of a move by its side.
        let sides = successors(Some(BASES.map(|base| power(base, 32))), |side| Some(side.map(|by| times(by, by))));
        let sides: Vec<[u64; 2]> = sides.take((tree.level - Leaf::LEVEL) as usize).collect();
        let sum = self.sums.value(store, tree.id, tree.level, |part| {
            self.visits += 1;
            Ok::<u64, Halt>(match part {
                Part::Leaf(_, id) => {
                    let slices = (0..store.depth(id)).rev().map(|number| bitmap_sum(store.slice(id, number)));
                    slices.fold(0, |higher, sum| reduced((times(higher, SLICE_BASE) + sum).into()))
                }
                Part::Node(level, [nw, ne, sw, se]) => {
                    let [east, south] = sides[(level - Tree::LOWEST) as usize];
                    reduced((nw + times(ne, east) + times(sw + times(se, east), south)).into())
                }
            })
        })?;
        let (left, top) = tree.corner();
        let exponent = |offset: BigInt| offset.mod_floor(&(PRIME - 1).into()).to_u64().expect("it is below the prime");
        let (across, down) = (power(BASES[0], exponent(left - &origin.0)), power(BASES[1], exponent(top - &origin.1)));
        Ok(times(sum, times(across, down)))
    }
}

fn bitmap_sum(leaf: &Leaf) -> u64 {
    let (bytes, rows) = (&*BYTES, &*ROWS);
    let along = |row: u32| row.to_le_bytes().iter().zip(bytes).map(|(&byte, sums)| sums[usize::from(byte)]).sum();
    let lines = leaf.0.iter().zip(rows).filter(|(row, _)| **row != 0);
    reduced(lines.map(|(&row, &factor)| u128::from(times(along(row), factor))).sum())
}

/// A number below 2^124, modulo the prime.
#[inline]
fn reduced(number: u128) -> u64 {
    let folded = (number as u64 & PRIME) + (number >> 61) as u64;
    let folded = (folded & PRIME) + (folded >> 61);
    if folded >= PRIME { folded - PRIME } else { folded }
}

#[inline]
fn times(a: u64, b: u64) -> u64 {
    reduced(u128::from(a) * u128::from(b))
}

fn power(base: u64, exponent: u64) -> u64 {
    let bits = (0..u64::BITS - exponent.leading_zeros()).rev();
    bits.fold(1, |so_far, bit| times(times(so_far, so_far), if exponent >> bit & 1 == 1 { base } else { 1 }))
}
