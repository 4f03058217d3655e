//! Patterns as quadtrees: building, combining, moving and measuring them.
//!
//! A [`Tree`] of level L covers x from -2^(L-1) to 2^(L-1) - 1, and y from -2^(L-1) + 1 to
//! 2^(L-1). The extra row is Golly's alignment: with it, a macrocell file's nodes are our
//! nodes, and loading or saving never has to shift the tree.
//!
//! Nothing here collects, and nothing recurses on the call stack. An operation that runs out of
//! room returns [`Halt::Full`], and its caller collects and tries again.

mod blocks;
mod canvas;
mod edit;
mod fingerprint;
mod fold;
mod ink;
mod measure;
mod raster;
mod rebuild;
mod recut;
mod replica;
mod scale;
mod scan;
mod sift;
mod states;
mod stencil;
pub(crate) mod tiling;
pub(crate) mod torus;

pub(crate) use blocks::{convert, corners};
pub(crate) use canvas::Canvas;
pub(crate) use edit::{Op, among_sixteen, combine, crop, rectangle, shift, transform};
pub(crate) use fingerprint::Fingerprinter;
pub(crate) use fold::{Fold, Part};
pub(crate) use ink::{Brush, Palette, Plain};
pub(crate) use measure::{bounds, check_coordinates, checksum, digest, population};
pub(crate) use raster::raster;
pub(crate) use recut::Recutter;
pub(crate) use replica::{PICTURE_BITS, Replica};
pub(crate) use scale::{block_corners, substitute};
pub(crate) use scan::{for_each_cell, for_each_run, for_each_state_run};
pub(crate) use sift::sift;
pub(crate) use states::{highest_state, paint, recolour, state, state_counts};
pub(crate) use stencil::{Stencil, of_parity, places, stamp};

use crate::base::error::Halt;
use crate::engine::kernel::Leaf;
use crate::engine::store::{Id, Root, Store};
use num_bigint::{BigInt, BigUint};
use num_traits::One;

/// A pattern on the plane. Once [`trim`]med, equal patterns are equal trees.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Tree {
    pub id: Id,
    pub level: u32,
}

impl Tree {
    /// The level of the smallest node: four leaves.
    pub const LOWEST: u32 = Leaf::LEVEL + 1;
    pub const EMPTY: Self = Self { id: Id::EMPTY, level: Self::LOWEST };

    pub fn is_empty(self) -> bool {
        self.id.is_empty()
    }

    /// The top-left cell.
    fn corner(self) -> (BigInt, BigInt) {
        let half = BigInt::one() << (self.level - 1);
        (-&half, 1 - half)
    }

    /// Where a cell lies from the top-left one, if the tree covers it.
    fn offset_of(self, x: &BigInt, y: &BigInt) -> Option<(BigUint, BigUint)> {
        let (left, top) = self.corner();
        let within = |offset: BigInt| offset.to_biguint().filter(|offset| offset.bits() <= self.level.into());
        within(x - left).zip(within(y - top))
    }
}

/// A tree that survives collections.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Held {
    root: Root,
    level: u32,
}

impl Held {
    pub fn new(store: &mut Store, tree: Tree) -> Self {
        Self { root: store.root(tree.id), level: tree.level }
    }

    pub fn tree(&self) -> Tree {
        Tree { id: self.root.id(), level: self.level }
    }
}

/// The same pattern in a tree of at least `level`.
pub(crate) fn expand(store: &mut Store, tree: Tree, level: u32) -> Result<Tree, Halt> {
    if level <= tree.level || tree.is_empty() {
        return Ok(Tree { level: level.max(tree.level), ..tree });
    }
    let mut quadrants = store.children(tree.id);
    for _ in tree.level..level {
        for (index, quadrant) in quadrants.iter_mut().enumerate() {
            let mut children = [Id::EMPTY; 4];
            children[3 - index] = *quadrant;
            *quadrant = store.node(children)?;
        }
    }
    Ok(Tree { id: store.node(quadrants)?, level })
}

/// The same pattern in the smallest tree that covers it.
pub(crate) fn trim(store: &mut Store, tree: Tree) -> Result<Tree, Halt> {
    if tree.is_empty() {
        return Ok(Tree::EMPTY);
    }
    let (mut quadrants, mut level) = (store.children(tree.id), tree.level);
    let only_inner = |index: usize, quadrant: Id| {
        store.children(quadrant).iter().enumerate().all(|(at, child)| at == 3 - index || child.is_empty())
    };
    while level > Tree::LOWEST && (0..4).all(|index| only_inner(index, quadrants[index])) {
        (quadrants, level) = (store.inner(quadrants), level - 1);
    }
    Ok(if level == tree.level { tree } else { Tree { id: store.node(quadrants)?, level } })
}
