//! A tree as a grid of large tiles, and a tree of the tiles' numbers in their place.
//!
//! A number lies in a square of 8x8 bits, so a leaf holds 4x4 of them. The empty tile has the number 0.

use super::rebuild::{Recipe, rebuild};
use super::{Fold, Part, Tree, corners, expand, trim};
use crate::base::error::Halt;
use crate::engine::kernel::{Lattice, Leaf};
use crate::engine::store::{Cache, Id, Quad, Store};
use std::array::from_fn;

/// The level of the square that holds a number.
const NUMBER_LEVEL: u32 = 3;
/// The numbers along the side of a leaf.
pub(crate) const NUMBERS: usize = 1 << (Leaf::LEVEL - NUMBER_LEVEL);

/// The number in a column and row of a leaf.
#[inline]
pub(crate) fn number_at(leaf: &Leaf, x: usize, y: usize) -> u32 {
    u32::from_le_bytes(from_fn(|row| leaf.0[8 * y + row].to_le_bytes()[x]))
}

/// The leaf that has `number(x, y)` in each place.
#[inline]
pub(crate) fn leaf_of_numbers(number: impl Fn(usize, usize) -> u32) -> Leaf {
    let byte = |x: usize, row: usize| number(x, row / 8).to_le_bytes().get(row % 8).copied().unwrap_or(0);
    Leaf(from_fn(|row| u32::from_le_bytes(from_fn(|x| byte(x, row)))))
}

/// The tiles of a `level` below the tree's that have cells, and how often each occurs.
pub(crate) fn tiles(store: &Store, tree: Tree, level: u32) -> Result<Cache<Id, u64>, Halt> {
    let mut squares = Cache::new(&store.monitor);
    squares.insert(tree.id, 1)?;
    for _ in level..tree.level {
        let mut below = Cache::<Id, u64>::new(&store.monitor);
        for (&square, &times) in squares.iter() {
            for child in store.children(square).into_iter().filter(|child| !child.is_empty()) {
                let count = below.get_or_default(child)?;
                *count = count.saturating_add(times);
            }
        }
        squares = below;
    }
    Ok(squares)
}

/// The square at the centre of a `level`'s four quadrants, of two states.
pub(crate) fn centre(store: &mut Store, quadrants: Quad, level: u32) -> Result<Id, Halt> {
    if level == Tree::LOWEST {
        store.leaf(&Lattice::Plain.centre(store.bitmaps(quadrants)))
    } else {
        store.node(store.inner(quadrants))
    }
}

/// The same square of two states in another store. `copied` serves for more, until that store collects.
pub(crate) fn copy(from: &Store, square: Id, level: u32, to: &mut Store, copied: &mut Fold<Id>) -> Result<Id, Halt> {
    copied.value(from, square, level, |part| match part {
        Part::Leaf(leaf, _) => to.leaf(leaf),
        Part::Node(_, quadrants) => to.node(quadrants),
    })
}

/// Follows a tree down as far as a tree of numbers goes, and makes each square there by a function.
struct Replace<F>(F);

impl<F: Fn(&mut Store, Id) -> Result<Id, Halt>> Recipe for Replace<F> {
    type Key = Id;

    fn shortcut(&self, id: Id, _: u32) -> Option<Id> {
        id.is_empty().then_some(id)
    }

    fn leaf(&self, store: &mut Store, id: Id) -> Result<Id, Halt> {
        self.0(store, id)
    }

    fn quadrants(&self, store: &Store, id: Id, _: u32) -> Quad {
        store.children(id)
    }
}

/// The tree of the `number`s of the tiles of a `level`.
pub(crate) fn number_tiles(
    store: &mut Store,
    tree: Tree,
    level: u32,
    number: impl Fn(Id) -> u32,
) -> Result<Tree, Halt> {
    let tree = expand(store, tree, level + Tree::LOWEST - NUMBER_LEVEL)?;
    let leaf = |store: &mut Store, square: Id| {
        let towards = |x: usize, y: usize, bit: u32| (y >> bit & 1) * 2 + (x >> bit & 1);
        let tile = |x, y| (0..NUMBERS.ilog2()).rev().fold(square, |node, bit| store.children(node)[towards(x, y, bit)]);
        let numbers: [[u32; NUMBERS]; NUMBERS] = from_fn(|y| from_fn(|x| number(tile(x, y))));
        store.leaf(&leaf_of_numbers(|x, y| numbers[y][x]))
    };
    let level = tree.level - level + NUMBER_LEVEL;
    let [id] = rebuild(store, &Replace(leaf), [tree.id], level)?;
    Ok(Tree { id, level })
}

/// The reverse of [`number_tiles`].
pub(crate) fn lay_tiles(store: &mut Store, numbers: Tree, level: u32, tile: impl Fn(u32) -> Id) -> Result<Tree, Halt> {
    let lay_leaf = |store: &mut Store, leaf: Id| {
        let leaf = *store.bitmap(leaf);
        lay(store, &|(x, y)| tile(number_at(&leaf, x, y)), (0, 0), NUMBERS)
    };
    let [id] = rebuild(store, &Replace(lay_leaf), [numbers.id], numbers.level)?;
    trim(store, Tree { id, level: numbers.level + level - NUMBER_LEVEL })
}

/// The square that is so many tiles wide, from a corner.
fn lay(
    store: &mut Store,
    tile: &impl Fn((usize, usize)) -> Id,
    corner: (usize, usize),
    side: usize,
) -> Result<Id, Halt> {
    if side == 1 {
        return Ok(tile(corner));
    }
    let [nw, ne, sw, se] = corners(corner, side / 2).map(|corner| lay(store, tile, corner, side / 2));
    store.node([nw?, ne?, sw?, se?])
}
