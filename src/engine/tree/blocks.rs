//! Trees that go down to blocks of 4x4 cells, which is how rule files step them.
//!
//! Only the engine holds such a tree. It takes a pattern's leaves apart before a step, and puts
//! them together afterwards. A memo of no generations remembers each leaf's other form, so what a
//! step has not changed is not converted again.

use super::Tree;
use super::rebuild::{Recipe, rebuild};
use crate::base::error::Halt;
use crate::engine::kernel::Patch;
use crate::engine::store::{Id, Memo, Quad, Store};
use std::array::from_fn;

/// Turns leaves into nodes of blocks, and those back into leaves.
struct Conversion;

impl Recipe for Conversion {
    type Key = Id;

    fn shortcut(&self, square: Id, _: u32) -> Option<Id> {
        square.is_empty().then_some(square)
    }

    fn leaf(&self, store: &mut Store, square: Id) -> Result<Id, Halt> {
        let memo = other_form(store, square)?;
        let known = store.memos.get(memo).value.result(0);
        if known.is_known() {
            return Ok(known);
        }
        let converted = if square.is_leaf() {
            let patch = store.patch(square);
            take_apart(store, &patch, (0, 0), 32)?
        } else {
            let mut patch = [[0; 32]; 32];
            put_together(store, square, &mut patch, (0, 0), 32);
            store.leaf_of(&patch)?
        };
        for (memo, form) in [(memo, converted), (other_form(store, converted)?, square)] {
            let results = &store.memos.get(memo).value;
            results.set_result(0, form);
            results.set_result(1, Id::EMPTY);
        }
        Ok(converted)
    }

    fn quadrants(&self, store: &Store, square: Id, _: u32) -> Quad {
        store.children(square)
    }
}

fn other_form(store: &mut Store, square: Id) -> Result<Id, Halt> {
    store.memos.intern(&Memo { layers: [square, Id::EMPTY], step: 0 })
}

/// The same cells with blocks in place of leaves, or the reverse.
pub(crate) fn convert(store: &mut Store, tree: Tree) -> Result<Tree, Halt> {
    let [id] = rebuild(store, &Conversion, [tree.id], tree.level)?;
    Ok(Tree { id, ..tree })
}

fn take_apart(store: &mut Store, patch: &Patch, (x, y): (usize, usize), side: usize) -> Result<Id, Halt> {
    if side == 4 {
        return store.blocks.intern(&from_fn(|cell| patch[y + cell / 4][x + cell % 4]));
    }
    let mut quadrants = [Id::EMPTY; 4];
    for (id, corner) in quadrants.iter_mut().zip(corners((x, y), side / 2)) {
        *id = take_apart(store, patch, corner, side / 2)?;
    }
    store.node(quadrants)
}

fn put_together(store: &Store, square: Id, patch: &mut Patch, (x, y): (usize, usize), side: usize) {
    if side == 4 {
        let rows = store.blocks.get(square).key.chunks(4);
        patch[y..].iter_mut().zip(rows).for_each(|(row, states)| row[x..x + 4].copy_from_slice(states));
    } else if !square.is_empty() {
        for (quadrant, corner) in store.children(square).into_iter().zip(corners((x, y), side / 2)) {
            put_together(store, quadrant, patch, corner, side / 2);
        }
    }
}

/// The corners of four quadrants of one `side`.
pub(crate) fn corners((x, y): (usize, usize), side: usize) -> [(usize, usize); 4] {
    [(x, y), (x + side, y), (x, y + side), (x + side, y + side)]
}
