//! Finds every place where a small arrangement of live and dead cells occurs, and puts one at each of many places.

use super::edit::straddling_quadrants;
use super::rebuild::{Recipe, rebuild};
use super::{Op, Tree, combine, expand, paint, shift, trim};
use crate::base::cell::Cell;
use crate::base::error::Halt;
use crate::engine::kernel::Leaf;
use crate::engine::store::{Id, Quad, Store};
use std::collections::BTreeMap;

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

/// Offsets from 0 to 32. A cell is live if one at any of them is.
struct Spread(Vec<(u32, usize)>);

/// The key is as a [`Stencil`]'s.
impl Recipe for Spread {
    type Key = Quad;

    fn shortcut(&self, four: Quad, _: u32) -> Option<Id> {
        (four == [Id::EMPTY; 4]).then_some(Id::EMPTY)
    }

    fn leaf(&self, store: &mut Store, four: Quad) -> Result<Id, Halt> {
        let there = self.0.iter().map(|&(x, y)| Leaf::straddling(store.bitmaps(four), x, y));
        let any = there.fold(Leaf::EMPTY, |any, there| any.zip(&there, |any, there| any | there));
        store.leaf(&any)
    }

    fn quadrants(&self, store: &Store, four: Quad, _: u32) -> [Quad; 4] {
        straddling_quadrants(store, four, 0, 0)
    }
}

/// A live cell wherever the stencil fits with its offset (0, 0) on that cell.
pub(crate) fn places(store: &mut Store, tree: Tree, stencil: &Stencil) -> Result<Tree, Halt> {
    looking_ahead(store, tree, stencil)
}

/// A copy of `cells` with its (0, 0) on each live cell of `places`. Copies may overlap.
pub(crate) fn stamp(store: &mut Store, places: Tree, cells: &[Cell]) -> Result<Tree, Halt> {
    // Each piece looks ahead from the corner beyond it, so it finds the places that lie behind its cells.
    let mut pieces: BTreeMap<Cell, Vec<(u32, usize)>> = BTreeMap::new();
    for &cell in cells {
        let beyond = (cell.square(Leaf::LEVEL) + Cell::new(1, 1)) * (1 << Leaf::LEVEL);
        pieces
            .entry(beyond.in_state(cell.state))
            .or_default()
            .push(((beyond.x - cell.x) as u32, (beyond.y - cell.y) as usize));
    }
    pieces.into_iter().try_fold(Tree::EMPTY, |all, (beyond, offsets)| {
        let spread = looking_ahead(store, places, &Spread(offsets))?;
        let spread = if beyond.state == 1 { spread } else { paint(store, spread, beyond.state)? };
        let placed = shift(store, spread, &beyond.x.into(), &beyond.y.into())?;
        combine(store, Op::Or, all, placed)
    })
}

/// The cells of a leaf that stay.
struct Mask(Leaf);

impl Recipe for Mask {
    type Key = Id;

    fn shortcut(&self, square: Id, _: u32) -> Option<Id> {
        square.is_empty().then_some(square)
    }

    fn leaf(&self, store: &mut Store, leaf: Id) -> Result<Id, Halt> {
        store.leaf(&store.bitmap(leaf).zip(&self.0, |cells, mask| cells & mask))
    }

    fn quadrants(&self, store: &Store, square: Id, _: u32) -> Quad {
        store.children(square)
    }
}

/// The live cells that pass a test of the parities of their coordinates.
pub(crate) fn of_parity(store: &mut Store, tree: Tree, passes: impl Fn(Cell) -> bool) -> Result<Tree, Halt> {
    // A leaf starts at an even x and an odd y.
    let row = |y: usize| (0..32).map(|x| u32::from(passes(Cell::new(x, y as i64 + 1))) << x).sum();
    let [id] = rebuild(store, &Mask(Leaf(std::array::from_fn(row))), [tree.id], tree.level)?;
    trim(store, Tree { id, ..tree })
}

/// What a recipe makes of each square with its neighbours to the east, south and south-east.
fn looking_ahead(store: &mut Store, tree: Tree, recipe: &impl Recipe<Key = Quad>) -> Result<Tree, Halt> {
    let tree = expand(store, tree, tree.level + 1)?;
    let [id] = rebuild(store, recipe, [[tree.id, Id::EMPTY, Id::EMPTY, Id::EMPTY]], tree.level)?;
    trim(store, Tree { id, ..tree })
}
