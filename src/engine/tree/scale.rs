//! Between a cell and a block of 2^`zoom` cells a side.
//!
//! A tree with `zoom` more levels has a square wherever this one has a cell. Since trees are
//! centred between rows 0 and 1, the cell (0, 1) goes with the block whose corner is (0, 1).

use super::rebuild::{Recipe, rebuild};
use super::{Tree, expand, trim};
use crate::base::error::Halt;
use crate::engine::kernel::Leaf;
use crate::engine::store::{Id, Quad, Store};
use std::array::from_fn;

/// A square of the pattern that is being enlarged.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Square {
    Stored(Id),
    /// Smaller than a leaf: its rows, and its side.
    Small([u16; 16], usize),
}

impl Square {
    /// The cells of a leaf or a smaller square, in the corner of a bitmap, and its side.
    fn bitmap(self, store: &Store) -> (Leaf, usize) {
        match self {
            Self::Stored(leaf) => (*store.bitmap(leaf), 32),
            Self::Small(rows, side) => (Leaf(from_fn(|y| rows.get(y).map_or(0, |&row| row.into()))), side),
        }
    }
}

struct Substitution {
    /// What stands for a live cell. If it is smaller than a leaf, it is in the corner of one.
    block: Id,
    zoom: u32,
}

impl Recipe for Substitution {
    type Key = Square;

    fn shortcut(&self, square: Square, _: u32) -> Option<Id> {
        match square {
            Square::Stored(id) => id.is_empty().then_some(Id::EMPTY),
            Square::Small(rows, _) if rows == [0; 16] => Some(Id::EMPTY),
            Square::Small(_, side) => (side == 1).then_some(self.block),
        }
    }

    fn leaf(&self, store: &mut Store, square: Square) -> Result<Id, Halt> {
        let block = &store.bitmap(self.block).0[..1 << self.zoom];
        let mut leaf = Leaf::EMPTY;
        for (x, y) in square.bitmap(store).0.cells() {
            for (row, cells) in leaf.0[(y << self.zoom) as usize..].iter_mut().zip(block) {
                *row |= cells << (x << self.zoom);
            }
        }
        store.leaf(&leaf)
    }

    fn quadrants(&self, store: &Store, square: Square, _: u32) -> [Square; 4] {
        if let Square::Stored(node) = square
            && !node.is_leaf()
        {
            return store.children(node).map(Square::Stored);
        }
        let (bitmap, side) = square.bitmap(store);
        let half = side / 2;
        [(0, 0), (half, 0), (0, half), (half, half)].map(|(left, top)| {
            let row = |y: usize| if y < half { (bitmap.0[top + y] >> left) % (1 << half) } else { 0 };
            Square::Small(from_fn(|y| row(y) as u16), half)
        })
    }
}

/// Enlarges a pattern, with a copy of `block` for each live cell. The cells of `block` must lie
/// within the block whose corner is (0, 1).
pub(crate) fn substitute(store: &mut Store, tree: Tree, block: Tree, zoom: u32) -> Result<Tree, Halt> {
    let around_block = expand(store, block, zoom + 1)?;
    let [.., south_east] = store.children(around_block.id);
    let level = tree.level + zoom;
    let [id] = rebuild(store, &Substitution { block: south_east, zoom }, [Square::Stored(tree.id)], level)?;
    trim(store, Tree { id, level })
}

/// The key is the square that is `zoom` levels larger.
struct Corners {
    zoom: u32,
}

impl Recipe for Corners {
    type Key = Id;

    fn shortcut(&self, square: Id, _: u32) -> Option<Id> {
        (square.is_empty() || self.zoom == 0).then_some(square)
    }

    fn leaf(&self, store: &mut Store, square: Id) -> Result<Id, Halt> {
        let mut corners = Leaf::EMPTY;
        // Each square comes with the place of its first block, and its width in blocks.
        let mut squares = vec![(square, 0, 0, 32)];
        while let Some((square, left, top, blocks)) = squares.pop() {
            if square.is_empty() {
                continue;
            }
            if square.is_leaf() {
                let pitch = 32 / blocks;
                for (x, y) in store.bitmap(square).cells().filter(|(x, y)| x % pitch == 0 && y % pitch == 0) {
                    corners.0[(top + y / pitch) as usize] |= 1 << (left + x / pitch);
                }
                continue;
            }
            let [nw, ne, sw, se] = store.children(square);
            let half = blocks / 2;
            squares.push((nw, left, top, half.max(1)));
            if half > 0 {
                squares.push((ne, left + half, top, half));
                squares.push((sw, left, top + half, half));
                squares.push((se, left + half, top + half, half));
            }
        }
        store.leaf(&corners)
    }

    fn quadrants(&self, store: &Store, square: Id, _: u32) -> Quad {
        store.children(square)
    }
}

/// Shrinks a pattern, with the top-left cell of each block for the block.
pub(crate) fn block_corners(store: &mut Store, tree: Tree, zoom: u32) -> Result<Tree, Halt> {
    let large = expand(store, tree, Tree::LOWEST + zoom)?;
    let level = large.level - zoom;
    let [id] = rebuild(store, &Corners { zoom }, [large.id], level)?;
    trim(store, Tree { id, level })
}
