//! Steps squares of 8x8 cells by a decision tree.
//!
//! Each cell costs a walk down the tree, so unlike the kernel this gains nothing from large
//! leaves. Small ones let Hashlife find many more squares that it has seen before.

use super::Block;
use crate::rule::DecisionTree;
use std::array::from_fn;

/// The states of a square in reading order.
type Square = [u8; 64];

pub(crate) struct TreeStepper {
    /// For each input, its distance in a [`Square`] from the cell's north-west neighbour.
    inputs: Vec<usize>,
    /// Any entry, or any root, plus any byte is the index of an entry.
    entries: Vec<u32>,
    /// The root of each cell of a square, in even and in odd generations.
    roots: [[u32; 64]; 2],
    alternates: bool,
}

impl TreeStepper {
    /// A block is 2^`LEVEL` cells wide.
    pub const LEVEL: u32 = 2;

    pub fn new(tree: &DecisionTree) -> Self {
        let inputs = tree.inputs.iter().map(|&(dx, dy)| (8 * (dy + 1) + dx + 1) as usize).collect();
        let mut entries = tree.entries.clone();
        let highest = entries.iter().chain(tree.roots.as_flattened()).copied().fold(0, u32::max);
        entries.resize(entries.len().max(highest as usize + 256), 0);
        // A tree's squares start at an even x and an odd y.
        let roots = [0, 1].map(|time| from_fn(|cell| tree.root(time, (cell as i64 % 8, cell as i64 / 8 + 1))));
        Self { inputs, entries, roots, alternates: roots[0] != roots[1] }
    }

    /// The centre of four blocks, two generations on from an even one, or one from an even or an `odd` one.
    #[inline]
    pub fn advance(&self, quadrants: [&Block; 4], generations: u32, odd: bool) -> Block {
        let mut square = [0; 64];
        for (index, row) in square.as_chunks_mut::<4>().0.iter_mut().enumerate() {
            *row = quadrants[index / 8 * 2 + index % 2].as_chunks().0[index / 2 % 4];
        }
        // A bit for each row in which the next generation may differ.
        let mut restless = u8::MAX;
        if generations == 2 {
            let before = square;
            restless = if self.alternates { u8::MAX } else { 0 };
            for y in 1..7 {
                let (first, row) = (8 * y + 1, self.next::<6>(&before, 8 * y + 1, false));
                restless |= if before[first..][..6] == row { 0 } else { 0b111 << (y - 1) };
                square[first..][..6].copy_from_slice(&row);
            }
        }
        let mut centre = [0; 16];
        for (y, row) in (2..6).zip(centre.as_chunks_mut().0) {
            let first = 8 * y + 2;
            *row = if restless >> y & 1 == 1 {
                self.next::<4>(&square, first, odd || generations == 2)
            } else {
                from_fn(|x| square[first + x])
            };
        }
        centre
    }

    /// The next states of `N` cells in a row. Their walks go side by side, so that none waits.
    #[inline(always)]
    fn next<const N: usize>(&self, square: &Square, first: usize, odd: bool) -> [u8; N] {
        let mut nodes: [u32; N] = from_fn(|x| self.roots[usize::from(odd)][first + x]);
        for &input in &self.inputs {
            let states: &[u8; N] = square[first - 9 + input..].first_chunk().expect("the cells are inside the border");
            for (node, &state) in nodes.iter_mut().zip(states) {
                // SAFETY: a node is a root or an entry, and `new` made room for any byte beyond those.
                *node = unsafe { *self.entries.get_unchecked(*node as usize + usize::from(state)) };
            }
        }
        nodes.map(|state| state as u8)
    }

    /// The block at the centre of four.
    #[inline]
    pub fn centre(quadrants: [&Block; 4]) -> Block {
        from_fn(|cell| {
            let (x, y) = (cell % 4 + 2, cell / 4 + 2);
            quadrants[y / 4 * 2 + x / 4][y % 4 * 4 + x % 4]
        })
    }
}
