//! Finds every place where a small arrangement of live and dead cells occurs.

use super::edit::straddling_quadrants;
use super::rebuild::{Recipe, rebuild};
use super::{Tree, expand, trim};
use crate::base::error::Halt;
use crate::engine::kernel::Leaf;
use crate::engine::store::{Id, Quad, Store};

/// Cells that must be live (at least one) or dead, at offsets from 0 to 32.
pub(crate) struct Stencil(pub Vec<((u32, u32), bool)>);

/// The key is a square with its neighbours to the east, south and south-east.
impl Recipe for Stencil {
    type Key = Quad;

    fn shortcut(&self, four: Quad, _: u32) -> Option<Id> {
        (four == [Id::EMPTY; 4]).then_some(Id::EMPTY)
    }

    fn leaf(&self, store: &mut Store, four: Quad) -> Result<Id, Halt> {
        let mut places = Leaf([!0; 32]);
        for &((x, y), live) in &self.0 {
            let there = Leaf::straddling(store.bitmaps(four), x, y as usize);
            places = places.zip(&there, |places, there| places & if live { there } else { !there });
            if places == Leaf::EMPTY {
                break;
            }
        }
        store.leaf(&places)
    }

    fn quadrants(&self, store: &Store, four: Quad, _: u32) -> [Quad; 4] {
        straddling_quadrants(store, four, 0, 0)
    }
}

/// A live cell wherever the stencil fits with its offset (0, 0) on that cell.
pub(crate) fn places(store: &mut Store, tree: Tree, stencil: &Stencil) -> Result<Tree, Halt> {
    let tree = expand(store, tree, tree.level + 1)?;
    let [id] = rebuild(store, stencil, [[tree.id, Id::EMPTY, Id::EMPTY, Id::EMPTY]], tree.level)?;
    trim(store, Tree { id, ..tree })
}
